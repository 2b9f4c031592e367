"""Notes a document as it was read, so that the writer can give back what nothing has changed."""

from collections.abc import Sequence
from operator import attrgetter

from schemas.document import Document, Mention
from schemas.sentence import Sentence

_facts = attrgetter(*sorted(set(Mention.__slots__) - {"tag", "tag_guessed", "attributes"}))
_attributes = attrgetter("attributes")
_COREFERENCE = ("misc", "empty_nodes")
_OTHERS = sorted(set(Sentence.__slots__) - {*_COREFERENCE, "offsets", "lines"})


def _columns(document: Document, names: Sequence[str]) -> list[list[object]]:
    return [column for name in names for column in map(attrgetter(name), document.sentences)]


class AsRead:
    """Copies of the lists share their items, so they are quick to make and to compare."""

    def __init__(self, document: Document, text: str | None) -> None:
        self._text = text
        self._fields = document.entity_fields
        self._facts = list(map(_facts, document.mentions))
        self._attributes = list(map(dict.copy, map(_attributes, document.mentions)))
        self._coreference = list(map(list.copy, _columns(document, _COREFERENCE)))
        self._others = list(map(list.copy, _columns(document, _OTHERS))) if text else []

    def has_same_coreference(self, document: Document) -> bool:
        """Says whether MISC is still right."""
        return (
            self._fields == document.entity_fields
            and self._facts == list(map(_facts, document.mentions))
            and self._attributes == list(map(_attributes, document.mentions))
            and self._coreference == _columns(document, _COREFERENCE)
        )

    def text_of(self, document: Document) -> str | None:
        """Gives the text of a document with the same coreference, if all else is the same too."""
        return self._text if self._others == _columns(document, _OTHERS) else None
