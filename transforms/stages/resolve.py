"""The Resolve stage."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import apache_beam as beam
from apache_beam.ml.inference.base import ModelHandler, RunInference

from transforms.languages import DEFAULT_LANGUAGE
from transforms.ranker.fetching import local_encoder, local_ranker
from transforms.ranker.loading import check_ranker, load_ranker
from transforms.ranker.resolve import resolve_documents
from transforms.reading.chunk import Chunk
from transforms.schemes import scheme_named
from transforms.stages.common import NAMESPACE, storage_setup, timed


def resolve(chunk: Chunk, ranker: Any, mode: str, window: int, scheme: str | None = None) -> None:
    """Resolves a chunk's documents in place."""
    counts: Counter[str] = Counter()
    counts["cuts in long documents, which only the chains of names and speakers cross"] = sum(
        document.continues for document in chunk.documents
    )
    resolve_documents(chunk.documents, ranker, mode, window, counts, scheme)
    chunk.count("resolution", counts)


# Dask sets a stage up anew for each partition, so Beam's own sharing would load it each time.
@lru_cache(maxsize=1)
def _ranker(path: str | None, language: str, encoder: str | None, fingerprint: str) -> Any:
    return load_ranker(local_ranker(path), language, local_encoder(encoder))


class _RankerHandler(ModelHandler):
    """From chunk to chunk, because Beam's tensor handler cannot batch unequal lengths."""

    def __init__(self, load: Callable[[], Any], mode: str, window: int, scheme: str | None) -> None:
        super().__init__()
        self._load, self._mode, self._window, self._scheme = load, mode, window, scheme

    def load_model(self) -> Any:
        return self._load()

    def run_inference(
        self, batch: Sequence[Chunk], model: Any, inference_args: Any = None
    ) -> list[Chunk]:
        work = partial(
            resolve, ranker=model, mode=self._mode, window=self._window, scheme=self._scheme
        )
        return [timed("Resolve", work, chunk) for chunk in batch]

    def get_num_bytes(self, batch: Sequence[Chunk]) -> int:
        return 0  # Beam would pickle the batch to measure it.

    def should_skip_batching(self) -> bool:
        return True


class Resolve(beam.PTransform):
    """Predicts chains with a ranker, loaded once a worker: missing, extend, links or all."""

    def __init__(
        self,
        mode: str = "missing",
        *,
        ranker: str | None = None,
        encoder: str | None = None,
        window: int = 50,
        language: str = DEFAULT_LANGUAGE,
        scheme: str | None = None,
    ) -> None:
        super().__init__()
        self._encoder = encoder
        self._mode, self._path, self._window, self._language = mode, ranker, window, language
        scheme_named(scheme)  # Refuses an unknown one before the job starts.
        self._scheme = scheme

    def expand(self, chunks: Any) -> Any:
        if self._mode == "none":
            return chunks
        path, language, setup = self._path, self._language, storage_setup(chunks.pipeline)
        encoder = self._encoder
        fingerprint = check_ranker(local_ranker(path), language, local_encoder(encoder))

        def load() -> Any:
            setup()
            return _ranker(path, language, encoder, fingerprint)

        handler = _RankerHandler(load, self._mode, self._window, self._scheme)
        batches = chunks | "Batch" >> beam.Map(lambda chunk: [chunk]).with_output_types(list[Chunk])
        resolved = batches | RunInference(handler, metrics_namespace=NAMESPACE)
        resolved.element_type = Chunk  # RunInference cannot tell, and the type picks the coder.
        return resolved
