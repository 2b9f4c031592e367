"""What a reader has checked and counted, but leaves to be built by whoever first asks for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from schemas.deferral import Deferral
from schemas.document import Document, Marker, Mention
from schemas.sentence import Sentence

# A document's `mentions`, `markers` and `as_read`.
Decoded = tuple[list[Mention], list[Marker], object]


class MentionCounts(NamedTuple):
    mentions: int
    zeros: int
    entities: int

    @classmethod
    def of(cls, mentions: list[Mention]) -> "MentionCounts":
        zeros = [mention.kind for mention in mentions].count("zero")
        return cls(len(mentions), zeros, len({mention.entity for mention in mentions}))


@dataclass(frozen=True, slots=True)
class Undecoded:
    """Stands for the mentions and markers of a document that has passed the readers' checks."""

    decode: Callable[[], Decoded]
    counts: MentionCounts
    # Gives the CoNLL-U that the document was read from, unless its sentences have changed.
    text_of: Callable[[Document], str | None]
    count_markers: Callable[[], int] = lambda: 0

    def __call__(self) -> Decoded:
        return self.decode()


COREFERENCE: Deferral[Document, Undecoded] = Deferral(Document, "mentions", "markers", "as_read")
# The other columns are looked at in every document, for its language and its markers.
LATER_COLUMNS: Deferral[Sentence, Callable[[], Sequence[Any]]] = Deferral(
    Sentence, "lemmas", "heads", "deprels", "deps", "misc", "lines"
)


def mention_counts(document: Document) -> MentionCounts:
    undecoded = COREFERENCE.decoder_of(document)
    return undecoded.counts if undecoded else MentionCounts.of(document.mentions)


def marker_count(document: Document) -> int:
    undecoded = COREFERENCE.decoder_of(document)
    return undecoded.count_markers() if undecoded else len(document.markers)
