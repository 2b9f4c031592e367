"""The WriteParts stage."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import apache_beam as beam
from apache_beam.metrics import Metrics

from schemas.errors import UsageError
from schemas.manifest import Receipt
from transforms.ranker.fetching import local_encoder
from transforms.reading.chunk import Chunk
from transforms.stages.common import NAMESPACE, destination_of, map_stage
from transforms.writing.destination import Destination
from transforms.writing.layout import DEFAULT_OUTPUTS, OUTPUTS
from transforms.writing.parts import write_parts


def _write_and_count(chunk: Chunk, encoder: str | None, **options: Any) -> Receipt:
    receipt = write_parts(chunk, encoder=local_encoder(encoder), **options)
    if not (chunk.plan and chunk.plan.receipt):
        counts = receipt.counts | {"chunks": 1, "rejects": len(receipt.rejects)}
        for name, count in counts.items():
            Metrics.counter(NAMESPACE, name.removeprefix("total/")).inc(count)
    return receipt


class WriteParts(beam.PTransform):
    """Writes each chunk's shards and text, and passes on a small receipt for Assemble."""

    def __init__(
        self,
        output: str | os.PathLike[str] | Destination,
        to: Sequence[str] = DEFAULT_OUTPUTS,
        *,
        splits: Mapping[str, str] | None = None,
        window: int = 50,
        encoder: str | None = None,
        min_confidence: float = 0.0,
    ) -> None:
        super().__init__()
        outputs = to.split(",") if isinstance(to, str) else list(to)
        if unknown := set(outputs) - set(OUTPUTS):
            raise UsageError(f"cannot write {sorted(unknown)}; choose from {', '.join(OUTPUTS)}")
        folder, splits = destination_of(output), splits or {}
        self._write = partial(
            _write_and_count,
            folder=folder,
            outputs=outputs,
            splits=splits,
            window=window,
            encoder=encoder,
            min_confidence=min_confidence,
        )

    def expand(self, chunks: Any) -> Any:
        return map_stage(chunks, self._write, Receipt)
