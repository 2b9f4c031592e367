"""Notes a document as it was read, so that the writer can give back what nothing has changed."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any

from schemas.document import Document, Mention
from schemas.sentence import Sentence

_facts = attrgetter(*sorted(set(Mention.__slots__) - {"tag", "tag_guessed", "attributes"}))
_attributes = attrgetter("attributes")
_COREFERENCE = ("misc", "empty_nodes")
WRITTEN = tuple(name for name in Sentence.__slots__ if name not in ("offsets", "lines"))

# Gives a field of each sentence as it was read, in lists that nothing changes.
ColumnAsRead = Callable[[str], list[Any]]


def has_columns(document: Document, names: Iterable[str], as_read: ColumnAsRead) -> bool:
    """The lists share their items, so they are quick to compare."""
    return all(list(map(attrgetter(name), document.sentences)) == as_read(name) for name in names)


class AsRead:
    def __init__(
        self,
        fields: tuple[str, ...],
        mentions: list[Mention],
        column: ColumnAsRead,
        text: str | None,
    ) -> None:
        self._text = text
        self._fields = fields
        self._facts = list(map(_facts, mentions))
        self._attributes = list(map(dict.copy, map(_attributes, mentions)))
        self._columns = {name: column(name) for name in (WRITTEN if text else _COREFERENCE)}

    @classmethod
    def of(cls, document: Document, text: str | None) -> "AsRead":
        def copies(name: str) -> list[Any]:
            return list(map(list.copy, map(attrgetter(name), document.sentences)))

        return cls(document.entity_fields, document.mentions, copies, text)

    def has_same_coreference(self, document: Document) -> bool:
        """Says whether MISC is still right."""
        return (
            self._fields == document.entity_fields
            and self._facts == list(map(_facts, document.mentions))
            and self._attributes == list(map(_attributes, document.mentions))
            and has_columns(document, _COREFERENCE, self._columns.__getitem__)
        )

    def text_of(self, document: Document) -> str | None:
        """Gives the text of a document with the same coreference, if all else is the same too."""
        is_same = self._text and has_columns(document, WRITTEN, self._columns.__getitem__)
        return self._text if is_same else None
