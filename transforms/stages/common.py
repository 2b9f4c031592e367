"""What the Beam stages share."""

import pickle
import time
from collections.abc import Callable
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions, S3Options

from transforms import storage
from transforms.reading.chunk import Chunk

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


def timed(stage: str, work: Callable[[Chunk], None], chunk: Chunk) -> Chunk:
    """Does a stage's work on a chunk, in place, and notes how long it took."""
    started = time.perf_counter()
    work(chunk)
    chunk.seconds[stage] = time.perf_counter() - started
    return chunk


def storage_setup(pipeline: Any) -> Callable[[], None]:
    """Gives what a worker must call before it opens a file. Dask hands its workers no options."""
    if type(pipeline.runner).__name__ != "DaskRunner":
        return lambda: None
    values = pipeline.options.view_as(S3Options).get_all_options(
        drop_default=True, current_only=True
    )
    return lambda: storage.configure(PipelineOptions([], **values))


def map_stage(elements: Any, function: Callable[[Any], Any], output_type: type) -> Any:
    """Maps a function that may open files."""
    setup = storage_setup(elements.pipeline)

    def apply(element: Any) -> Any:
        setup()
        return function(element)

    return elements | "Map" >> beam.Map(apply).with_output_types(output_type)
