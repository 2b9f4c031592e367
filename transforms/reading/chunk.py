"""The elements that flow through the pipeline."""

from collections import Counter
from dataclasses import dataclass, field

from schemas.document import Document
from schemas.errors import Reject
from schemas.manifest import Receipt
from transforms.reading.inputs import ReadOptions
from transforms.reading.pieces import Piece


@dataclass(frozen=True)
class ChunkPlan:
    """What to read for one chunk. It is small, so it is what gets shuffled."""

    key: str
    pieces: tuple[Piece, ...]
    options: ReadOptions
    shared: frozenset[str] = frozenset()  # its sources that other chunks hold a part of too
    fingerprint: str = ""
    receipt: Receipt | None = None  # set where an earlier run's work still stands

    @property
    def sources(self) -> list[str]:
        return [name for piece in self.pieces for name in piece.sources]


@dataclass
class Chunk:
    """A bounded list of documents, with its rejects and counts. Its key names its shards."""

    key: str
    documents: list[Document] = field(default_factory=list)
    rejects: list[Reject] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)  # by `group/kind`
    seconds: dict[str, float] = field(default_factory=dict)  # by stage
    plan: ChunkPlan | None = None

    def count(self, group: str, counts: Counter[str]) -> None:
        self.counts.update({f"{group}/{kind}": n for kind, n in counts.items() if n})
