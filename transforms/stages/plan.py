"""The Plan stage."""

import os
from collections.abc import Sequence
from typing import Any

import apache_beam as beam

from schemas.errors import ProdropError
from transforms.reading.chunk import ChunkPlan
from transforms.reading.inputs import ReadOptions, find_inputs
from transforms.reading.planning import plan_chunks


def spread(begin: Any, plans: list[ChunkPlan]) -> Any:
    """Deals plans out to the workers, the largest first so that they finish together."""
    ordered = sorted(plans, key=lambda plan: -sum(piece.words for piece in plan.pieces))
    created = begin | beam.Create(ordered, reshuffle=False).with_output_types(ChunkPlan)
    # Dask partitions a Create by itself, and more evenly than a shuffle would.
    is_dask = type(begin.pipeline.runner).__name__ == "DaskRunner"
    return created if is_dask else created | beam.Reshuffle()


class Plan(beam.PTransform):
    """Lists files, folders or globs as the pipeline is built, and gives a plan for each chunk."""

    def __init__(
        self,
        inputs: str | os.PathLike[str] | Sequence[str],
        *,
        format: str | None = None,
        encoding: str | None = None,
        treebank: str | None = None,
        layer: str | None = None,
    ) -> None:
        super().__init__()
        patterns = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
        self._inputs = list(map(str, patterns))
        self._options = ReadOptions(format, encoding, treebank, layer)

    def expand(self, begin: Any) -> Any:
        planned = plan_chunks(find_inputs(self._inputs, self._options), self._options)
        if planned.rejects:
            raise ProdropError(str(planned.rejects[0]))
        return spread(begin, planned.chunks)
