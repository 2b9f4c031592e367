"""The Read stage."""

from functools import partial
from typing import Any

import apache_beam as beam

from schemas.errors import Reject
from transforms.reading.chunk import Chunk, ChunkPlan
from transforms.reading.loading import load_piece
from transforms.stages.common import map_stage, timed


def read(plan: ChunkPlan) -> Chunk:
    """Reads a plan's documents; a broken one becomes a reject of the chunk."""
    return timed("Read", partial(_fill, plan), Chunk(plan.key, plan=plan))


def _fill(plan: ChunkPlan, chunk: Chunk) -> None:
    for piece in () if plan.receipt else plan.pieces:
        for item in load_piece(piece, plan.options, chunk.counts):
            if isinstance(item, Reject):
                chunk.rejects.append(item)
            else:
                chunk.documents.append(item)


class Read(beam.PTransform):
    """Turns each plan into a Chunk of documents."""

    def expand(self, plans: Any) -> Any:
        return map_stage(plans, read, Chunk)
