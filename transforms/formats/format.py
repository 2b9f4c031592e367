"""What the pipeline knows of a format. Each format's module ends with its `FORMAT`."""

import codecs
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import IO, NamedTuple

from schemas.document import Document
from schemas.errors import Reject
from transforms.formats.source import Source

OPENING_BYTES = 1 << 16

# Yields one item a document, in order. A FormatError that escapes rejects the rest of the source.
Reader = Callable[[Source], Iterator[Document | Reject]]
# Gives the text of one document, which it must not change, and counts what it cannot hold. A part
# of a long document has no opening where `part` is above 0, and no closing where `continues`.
Writer = Callable[[Document, Counter[str]], str]


@dataclass(frozen=True)
class Opening:
    """The start of a file, by which its format is told. It may end in the middle of a line."""

    extension: str  # in lower case, with its dot
    text: str  # without a BOM, and with every line end as `\n`

    @classmethod
    def of(cls, extension: str, head: bytes, encoding: str | None = None) -> "Opening":
        text = codecs.decode(head, encoding or "utf-8", "replace").lstrip("\ufeff")
        return cls(extension.lower(), text.replace("\r\n", "\n").replace("\r", "\n"))

    def has(self, pattern: str) -> bool:
        """Searches the text in any letter case, with `^` and `$` at each line."""
        return bool(re.search(pattern, self.text, re.MULTILINE | re.IGNORECASE))


@dataclass(frozen=True)
class Cuts:
    """Where a large file may be divided."""

    # Given whole lines, yields offsets with keys. A document starts at each offset whose key is
    # None or differs from the one before.
    document_starts: Callable[[bytes], Iterator[tuple[int, bytes | None]]]
    # Gives the lines of a block that `document_starts` must see again before the next block.
    context_after: Callable[[bytes], bytes] | None = None
    only_if: re.Pattern[bytes] | None = None  # a file that does not start so is never cut
    # A very long document with no match has no chains to break, and may be cut at blank lines.
    coreference: re.Pattern[bytes] | None = None
    preamble: re.Pattern[bytes] | None = None  # a line that holds for the documents after it


class Slice(NamedTuple):
    """Whole documents of a table, with all that its reader must know of what came before."""

    data: bytes
    start: int
    first_line: int
    first_number: int
    preamble: str

    def of(self, whole: Source) -> Source:
        return replace(
            whole,
            data=self.data,
            first_line=self.first_line,
            first_number=self.first_number,
            preamble=self.preamble,
        )


@dataclass(frozen=True)
class Slicing:
    """In place of `Cuts`, for a table: where its documents end cannot be seen from a few lines."""

    # Streams a file as slices of about so many bytes. The source has all but the data.
    slices: Callable[[IO[bytes], Source, int], Iterator[Slice]]
    # Says whether a file that was only met in a folder holds text, unlike a list of splits.
    is_input: Callable[[IO[bytes], Opening], bool]
    # Where a slice is not the file's own bytes: gives it again, from its start and size.
    again: Callable[[IO[bytes], int, int], bytes] | None = None


@dataclass(frozen=True)
class StoredSources:
    """For a format whose documents remember the sources that they came from."""

    names: Callable[[bytes], list[str]]  # the sources in one file
    folder: Callable[[str], str]  # what the paths of one table's files have in common


@dataclass(frozen=True)
class Format:
    name: str
    extensions: tuple[str, ...]  # that its files may have; we write the first
    # With None, it takes the files of its extensions that no other format claims.
    recognises: Callable[[Opening], bool] | None = None
    cuts: Cuts | None = None  # with None, a file is read whole
    read: Reader | None = None
    write: Writer | None = None
    # For a format that leaves doubtful links out: gives the writer for a least confidence.
    write_above: Callable[[float], Writer] | None = None
    header: str = ""  # a written file is this, and then its documents joined by nothing
    bytes_per_word: int = 60  # roughly; planning sizes chunks by it
    # Where several files make up one source: from a file's name, the source's and its place in it.
    group: Callable[[str], tuple[str, int | str]] | None = None
    stored: StoredSources | None = None
    also: str | None = None  # the format that reads a second form of the same corpus
    is_guess: bool = False  # `recognises` may be wrong either way, so --from overrules it
    slicing: Slicing | None = None
