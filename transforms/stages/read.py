"""The Read stage."""

from functools import partial
from typing import Any

import apache_beam as beam

from schemas.errors import Reject
from transforms import storage
from transforms.reading.chunk import Chunk, ChunkPlan
from transforms.reading.loading import load_piece, piece_bytes
from transforms.stages.common import map_stage, timed


def read(plan: ChunkPlan) -> Chunk:
    """Reads a plan's documents; a broken one becomes a reject of the chunk."""
    return timed("Read", partial(_fill, plan), Chunk(plan.key, plan=plan))


def _fill(plan: ChunkPlan, chunk: Chunk) -> None:
    pieces = () if plan.receipt else plan.pieces
    contents = storage.map_files(piece_bytes, pieces, (piece.files[0].path for piece in pieces))
    for piece, data in zip(pieces, contents, strict=True):
        for item in load_piece(piece, data, plan.options, chunk.counts):
            if isinstance(item, Reject):
                chunk.rejects.append(item)
            else:
                chunk.documents.append(item)


class Read(beam.PTransform):
    """Turns each plan into a Chunk of documents."""

    def expand(self, plans: Any) -> Any:
        return map_stage(plans, read, Chunk)
