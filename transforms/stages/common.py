"""What the Beam stages share."""

import json
import os
import pickle
import time
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import apache_beam as beam
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions

from schemas.document import Document
from transforms.reading.chunk import Chunk
from transforms.writing.destination import Destination

NAMESPACE = "prodrop"


class ChunkCoder(beam.coders.Coder):
    """Beam samples element sizes even between fused stages; pickling for that doubles a run."""

    def encode(self, chunk: Chunk) -> bytes:
        return pickle.dumps(chunk, pickle.HIGHEST_PROTOCOL)

    def decode(self, data: bytes) -> Chunk:
        return pickle.loads(data)

    def estimate_size(self, chunk: Chunk) -> int:
        return 100 * sum(document.word_count for document in chunk.documents)

    def is_deterministic(self) -> bool:
        return False


beam.coders.registry.register_coder(Chunk, ChunkCoder)


def deep_copy(document: Document) -> Document:
    return pickle.loads(pickle.dumps(document, pickle.HIGHEST_PROTOCOL))


def timed(
    stage: str,
    work: Callable[[Chunk], None],
    chunk: Chunk,
    copy: Callable[[Document], Document] = deep_copy,
) -> Chunk:
    """Does a stage's work on a copy of a chunk, and notes how long it took.

    Beam hands the same element to every branch. `copy` need only copy what `work` changes.
    """
    started = time.perf_counter()
    documents = list(map(copy, chunk.documents))
    own = replace(chunk, documents=documents, rejects=[*chunk.rejects], counts=chunk.counts.copy())
    work(own)
    own.seconds = chunk.seconds | {stage: time.perf_counter() - started}
    return own


def destination_of(output: str | os.PathLike[str] | Destination) -> Destination:
    return output if isinstance(output, Destination) else Destination(os.fspath(output))


def is_dask(pipeline: Any) -> bool:
    return type(pipeline.runner).__name__ == "DaskRunner"


@lru_cache(maxsize=1)
def _set_options(values: str) -> None:
    FileSystems.set_options(PipelineOptions([], **json.loads(values)))


def storage_setup(pipeline: Any) -> Callable[[], None]:
    """Gives what a worker must call before it opens a file. Dask hands its workers no options."""
    if not is_dask(pipeline):
        return lambda: None
    given = pipeline.options.get_all_options(drop_default=True)
    values = {name: value for name, value in given.items() if name.startswith(("s3_", "aws_"))}
    return partial(_set_options, json.dumps(values))


def map_stage(elements: Any, function: Callable[[Any], Any], output_type: Any) -> Any:
    """Maps a function that may open files."""
    setup = storage_setup(elements.pipeline)

    def apply(element: Any) -> Any:
        setup()
        return function(element)

    return elements | "Map" >> beam.Map(apply).with_output_types(output_type)
