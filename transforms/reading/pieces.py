"""Cuts a source into pieces of bounded size, at the document boundaries that its format allows."""

import codecs
import gzip
import hashlib
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import IO

from schemas.errors import FormatError, Reject
from schemas.limits import MAX_DECOMPRESSED_BYTES, MAX_DOCUMENT_BYTES, MAX_LINE_BYTES
from transforms import storage
from transforms.formats.format import Cuts, Slicing
from transforms.formats.registry import FORMATS
from transforms.formats.source import Source
from transforms.reading.inputs import ReadOptions, open_checked
from transforms.reading.listing import InputFile

PIECE_WORDS = 50_000
# A document is cut only past this many pieces' worth, since no chain can cross the cut.
LONG_DOCUMENT_PIECES = 2
_LINE_END_BYTES = 1 << 10  # enough of a line to tell whether a document starts there
_WORD_ROWS = re.compile(rb"^(?![#\r\n]|\d+[-.]\d+\t).", re.MULTILINE)

# Stores a piece's bytes, given their digest, and says where.
Spool = Callable[[str, bytes], str]


@dataclass(frozen=True)
class Piece:
    """Bytes to read in one go: whole files, or `size` bytes of one file from `start`."""

    files: tuple[InputFile, ...]
    digest: str
    size: int
    start: int | None = None
    first_line: int = 1
    first_number: int = 0
    part: int = 0
    continues: bool = False
    preamble: str = ""
    copy: str | None = None  # holds these bytes alone, where the file cannot seek
    # A shard's documents name their own sources: each stored name, and its name in this run.
    stored: tuple[tuple[str, str], ...] = ()
    refused: Reject | None = None  # stands for a document past a limit, which is never read

    @property
    def sources(self) -> list[str]:
        return [name for _, name in self.stored] or [self.files[0].name]

    @property
    def words(self) -> int:
        """A rough count, to size chunks by."""
        return self.size // FORMATS[self.files[0].format].bytes_per_word

    @staticmethod
    def digest_of(contents: list[bytes]) -> str:
        """Gives the SHA-256 of one file's bytes, or of the SHA-256s of several."""
        if len(contents) > 1:
            contents = [hashlib.sha256(data).digest() for data in contents]
        return storage.checksum(contents)


def _too_large(line: int) -> FormatError:
    return FormatError(f"a document is past the limit of {MAX_DOCUMENT_BYTES >> 20} MB", line)


def read_whole(path: str) -> bytes:
    """Reads a file that cannot be cut."""
    with open_checked(path) as file:
        blocks, size = [], 0
        while block := file.read(storage.BLOCK_BYTES):
            size += len(block)
            if size > MAX_DOCUMENT_BYTES:
                raise _too_large(1)
            blocks.append(block)
    return b"".join(blocks)


def cut_source(
    files: list[InputFile],
    options: ReadOptions,
    spool: Spool | None = None,
    also_before: Sequence[int] = (),
    words: int | None = None,
) -> list[Piece]:
    """Hashes a source and cuts it if it is large. `spool` takes the pieces of a `.gz` file.

    `also_before` numbers, in ascending order, documents that must each start a piece, and `words`
    asks for pieces of another size than the usual.
    """
    file = files[0]
    found = FORMATS[file.format]
    target = (words or PIECE_WORDS) * found.bytes_per_word
    if file.digest and len(files) == 1 and file.size < target and not found.stored:
        return [Piece((file,), file.digest, file.size)]
    # Boundaries are looked for in bytes, which only works where ASCII is itself.
    is_ascii_safe = codecs.encode("\n#", options.encoding or "utf-8").endswith(b"\n#")
    if found.slicing and (is_ascii_safe or found.slicing.again):
        return _sliced(file, found.slicing, target, options, spool)
    if len(files) > 1 or not is_ascii_safe or not found.cuts:
        contents = [read_whole(each.path) for each in files]
        names = sorted(set().union(*map(found.stored.names, contents))) if found.stored else []
        piece = Piece(tuple(files), Piece.digest_of(contents), sum(map(len, contents)))
        return [replace(piece, stored=tuple((name, name) for name in names))]
    pieces: list[Piece] = []
    cutter = _Cutter(file, found.cuts, target, options.whole_words, also_before)
    with open_checked(file.path) as stream:
        is_compressed = isinstance(stream, gzip.GzipFile)
        for piece, data in cutter.pieces(stream):
            if spool and is_compressed and data and (pieces or piece.size >= 1 << 20):
                piece = replace(piece, copy=spool(piece.digest, data))
            pieces.append(piece)
    if len(pieces) == 1 and (whole := pieces[0].refused):
        raise FormatError(whole.reason, whole.line)
    return pieces


def _sliced(
    file: InputFile, slicing: Slicing, target: int, options: ReadOptions, spool: Spool | None
) -> list[Piece]:
    source = Source(b"", file.relative, file.name, options.encoding, columns=options.columns)
    pieces: list[Piece] = []
    with open_checked(file.path) as stream:
        cannot_seek = slicing.again or isinstance(stream, gzip.GzipFile)
        for data, start, line, number, preamble in slicing.slices(stream, source, target):
            digest = storage.checksum([data])
            copy = spool(digest, data) if spool and cannot_seek and pieces and data else None
            piece = Piece((file,), digest, len(data), start, line, number)
            pieces.append(replace(piece, preamble=preamble, copy=copy))
    return pieces


def _blocks(stream: IO[bytes]) -> Iterator[tuple[bytes, int]]:
    """Yields whole lines, and whole sentences where there are blank lines.

    A line past the limit comes alone, as its two ends and the count of the bytes between them.
    """
    rest, total = b"", 0

    def counted(data: bytes) -> bytes:
        nonlocal total
        if (total := total + len(data)) > MAX_DECOMPRESSED_BYTES:
            raise FormatError(f"the file is past the limit of {MAX_DECOMPRESSED_BYTES >> 30} GB")
        return data

    while data := counted(stream.read(storage.BLOCK_BYTES)):
        rest += data
        if len(data) < storage.BLOCK_BYTES:
            continue
        if end := _sentence_end(rest, len(rest)) or rest.rfind(b"\n") + 1:
            block, rest = rest[:end], rest[end:]
            yield block, 0
        elif len(rest) > MAX_LINE_BYTES:
            size, head, tail, rest = len(rest), rest[:_LINE_END_BYTES], rest, b""
            while data := counted(stream.read(storage.BLOCK_BYTES)):
                data, line_end, rest = data.partition(b"\n")
                size, tail = size + len(data + line_end), tail[-_LINE_END_BYTES:] + data + line_end
                if line_end:
                    break
            yield head + tail[-_LINE_END_BYTES:], size - 2 * _LINE_END_BYTES
    if rest:
        yield rest, 0


def _sentence_end(data: bytes | bytearray, before: int) -> int:
    """Gives the offset after the last blank line, or 0."""
    if (at := data.rfind(b"\n\n", 0, before)) >= 0:
        return at + 2
    return at + 3 if (at := data.rfind(b"\n\r\n", 0, before)) >= 0 else 0


class _Cutter:
    """Holds the bytes since the last cut, and where in the file they are."""

    def __init__(
        self, file: InputFile, cuts: Cuts, target: int, whole_words: int, also_before: Sequence[int]
    ) -> None:
        self.also_before = also_before
        self.whole_words = whole_words
        self.cuts = cuts
        self.target = target  # bytes a piece
        self.held = bytearray()
        self.starts: list[int] = []  # of documents in `held`, but for one at its very start
        self.next = Piece((file,), "", 0, start=0)
        self.context = b""
        self.is_skipping = False  # until the document that was refused ends

    def pieces(self, stream: IO[bytes]) -> Iterator[tuple[Piece, bytes]]:
        last_key = None
        is_first = True
        cuttable = self.cuts.only_if
        may_cut = None
        for block, left_out in _blocks(stream):
            if may_cut is None:
                may_cut = not cuttable or bool(cuttable.match(block))
            offset = len(self.held)
            self.held += block
            for start, key in self._starts_in(block) if may_cut else ():
                if (key is None or key != last_key) and self.starts[-1:] != [offset + start]:
                    # What precedes the first start is a document only if it has rows.
                    is_inside = self.next.part or self.is_skipping
                    if not is_first or is_inside or _has_rows(self.held[: offset + start]):
                        self.starts.append(offset + start)
                    is_first = False
                last_key = key
            if self.is_skipping:
                self._skip()
            if left_out and not self.is_skipping:
                line = self.next.first_line + self.held.count(b"\n", 0, len(self.held) - 1)
                reason = f"a line is past the limit of {MAX_LINE_BYTES >> 20} MB"
                yield from self._refuse(FormatError(reason, line))
            self.next = replace(self.next, start=(self.next.start or 0) + left_out)
            yield from self._full_pieces()
        if not self.is_skipping:
            yield self._take(len(self.held))

    def _refuse(self, error: FormatError) -> Iterator[tuple[Piece, bytes]]:
        """Gives up the last document that is held, and keeps those before it."""
        if self.starts:
            yield self._take(self.starts[-1])
        reject = Reject(self.next.files[0].relative, error.line, None, error.reason)
        yield (
            replace(self.next, digest=storage.checksum([repr(reject).encode()]), refused=reject),
            b"",
        )
        self.is_skipping = True
        self._skip()

    def _skip(self) -> None:
        has_ended = bool(self.starts)
        self._take(self.starts[0] if has_ended else len(self.held))
        self.is_skipping = not has_ended

    def _starts_in(self, block: bytes) -> list[tuple[int, bytes | None]]:
        before, data = len(self.context), self.context + block
        if self.cuts.context_after:
            self.context = self.cuts.context_after(data)
        return [(at - before, key) for at, key in self.cuts.document_starts(data) if at >= before]

    def _full_pieces(self) -> Iterator[tuple[Piece, bytes]]:
        while self.starts and self.starts[-1] >= (enough := self._enough()):
            yield self._take(next(start for start in self.starts if start >= enough))
        if len(self.held) - (self.starts or [0])[-1] > LONG_DOCUMENT_PIECES * self.target:
            if self.starts:
                yield self._take(self.starts[-1])
            yield from self._parts()

    def _enough(self) -> int:
        """Gives the offset in `held` from which the next document's start ends the piece."""
        if self.next.part:
            return 0
        number = self.next.first_number
        at = bisect_right(self.also_before, number)
        asked = [wanted - number - 1 for wanted in self.also_before[at : at + 1]]
        return min([self.target, *(self.starts[n] for n in asked if n < len(self.starts))])

    def _parts(self) -> Iterator[tuple[Piece, bytes]]:
        """Cuts the one long document that is held, if it has no coreference."""
        coreference = self.cuts.coreference
        if coreference and not self._must_stay_whole() and not coreference.search(self.held):
            while len(self.held) > 2 * self.target:
                if not (end := _sentence_end(self.held, self.target)):
                    break
                yield self._take(end, continues=True)
        if len(self.held) > MAX_DOCUMENT_BYTES:
            yield from self._refuse(_too_large(self.next.first_line))

    def _must_stay_whole(self) -> bool:
        if not self.whole_words or self.next.part or len(self.held) > MAX_DOCUMENT_BYTES:
            return False
        has_few_lines = self.held.count(b"\n") <= self.whole_words
        return has_few_lines or len(_WORD_ROWS.findall(self.held)) <= self.whole_words

    def _take(self, size: int, *, continues: bool = False) -> tuple[Piece, bytes]:
        data = bytes(memoryview(self.held)[:size])
        del self.held[:size]
        piece = replace(self.next, digest=storage.checksum([data]), size=size, continues=continues)
        passed = sum(start <= size for start in self.starts)
        self.starts = [start - size for start in self.starts[passed:]]
        pattern = self.cuts.preamble
        preambles = []
        if pattern and (self.held or self.is_skipping):  # The last is mostly near the end.
            preambles = pattern.findall(data, size - size // 8) or pattern.findall(data)
        self.next = replace(
            self.next,
            start=(piece.start or 0) + size,
            first_line=piece.first_line + data.count(b"\n"),
            first_number=piece.first_number + passed,
            part=piece.part + 1 if continues else 0,
            preamble=preambles[-1].decode(errors="replace") if preambles else piece.preamble,
        )
        return piece, data


def _has_rows(data: bytearray) -> bool:
    return any(b"\t" in line.strip() and line[:1] != b"#" for line in data.splitlines())
