"""Reads the documents of a large, clean run of CorefUD, and decodes only what is asked for."""

from dataclasses import dataclass
from typing import Any

from schemas.document import Document
from schemas.errors import FormatError
from schemas.undecoded import COREFERENCE, LATER_COLUMNS, Decoded, Undecoded
from transforms.formats.conllu.as_read import WRITTEN, AsRead, has_columns
from transforms.formats.conllu.entities import DEFAULT_FIELDS, id_first
from transforms.formats.conllu.mention_arrays import MentionArrays
from transforms.formats.conllu.sentence_arrays import SentenceArrays

_AT_ONCE = [name for name in WRITTEN if name not in LATER_COLUMNS.names]


class CleanRun:
    """Raises a FormatError, which is not for the user, if the rows need a repair or a message."""

    def __init__(self, data: bytes, first_line: int, *, may_be_written: bool) -> None:
        self._sentences = SentenceArrays(data, first_line)
        self._may_be_written = may_be_written
        self._first_line = first_line
        # The sentence that starts at a byte; the end counts as one more.
        self._sentence_at = {top: index for index, top in enumerate(self._sentences.rows.tops)}
        self._mentions: MentionArrays | None = None

    def line_at(self, offset: int) -> int | None:
        """Gives the line of a sentence that starts at this byte."""
        index = self._sentence_at.get(offset)
        return index and self._first_line + int(self._sentences.rows.top_lines[index])

    def fill(self, document: Document, text: str, start: int, stop: int) -> bool:
        """Fills the document between two bytes and says so, or leaves it to be read row by row."""
        arrays, fields = self._sentences, document.entity_fields or DEFAULT_FIELDS
        first, end = self._sentence_at.get(start), self._sentence_at.get(stop)
        try:
            if first is None or end is None or id_first(fields)[0]:
                return False
            self._mentions = mentions = self._mentions or MentionArrays(arrays.rows, fields)
            if mentions.fields != fields:
                return False
            counts = mentions.counts(first, end)
        except FormatError:
            return False
        # What is only scored or reported on needs every column, and no copy to compare with.
        build = arrays.sentences if self._may_be_written else arrays.whole_sentences
        document.sentences = build(first, end)
        decoders = list(map(LATER_COLUMNS.decoder_of, document.sentences))
        kept = text if self._may_be_written else None
        place = _Place(arrays, mentions, first, end, document.entity_fields, decoders, kept)
        COREFERENCE.defer(document, Undecoded(place.decode, counts, place.text_of))
        return True


@dataclass(frozen=True, slots=True)
class _Place:
    """Where one document lies in a run."""

    sentences: SentenceArrays
    mentions: MentionArrays
    first: int
    end: int
    declared: tuple[str, ...]
    decoders: list[Any]  # of its sentences; one that still has its own is untouched in those fields
    text: str | None

    def _column(self, name: str) -> list[Any]:
        return self.sentences.column(name)[self.first : self.end]

    def decode(self) -> Decoded:
        mentions = self.mentions.mentions(self.first, self.end)
        as_read = AsRead(self.declared, mentions, self._column, self.text) if self.text else None
        return mentions, [], as_read

    def text_of(self, document: Document) -> str | None:
        is_untouched = list(map(LATER_COLUMNS.decoder_of, document.sentences)) == self.decoders
        is_same = has_columns(document, _AT_ONCE if is_untouched else WRITTEN, self._column)
        return self.text if is_same and document.entity_fields == self.declared else None
