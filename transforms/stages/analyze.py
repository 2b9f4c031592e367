"""The Analyze stage."""

from collections import Counter
from functools import partial
from typing import Any

import apache_beam as beam

from transforms import storage
from transforms.analysis.analyzers import analyze_documents
from transforms.languages import DEFAULT_LANGUAGE
from transforms.reading.chunk import Chunk
from transforms.stages.common import map_stage, timed


def analyze(chunk: Chunk, model: str | None, stanza_dir: str | None, **options: Any) -> None:
    """Analyses a chunk's documents in place."""
    counts: Counter[str] = Counter()
    model, stanza_dir = (path and storage.local_copy(path) for path in (model, stanza_dir))
    analyze_documents(chunk.documents, counts, model=model, stanza_dir=stanza_dir, **options)
    chunk.count("analysis", counts)


class Analyze(beam.PTransform):
    """Gives tokens, morphology and a tree to the documents that lack them, or to all."""

    def __init__(
        self,
        analyzer: str = "builtin",
        *,
        reanalyze: bool = False,
        language: str = DEFAULT_LANGUAGE,
        model: str | None = None,
        stanza_dir: str | None = None,
    ) -> None:
        super().__init__()
        self._work = partial(
            analyze,
            model=model,
            stanza_dir=stanza_dir,
            analyzer=analyzer,
            reanalyze=reanalyze,
            language=language,
        )

    def expand(self, chunks: Any) -> Any:
        return map_stage(chunks, partial(timed, "Analyze", self._work), Chunk)
