"""What the CoNLL-like formats share: `#begin document` frames and the coreference column.

`#begin document (NAME); part 002` gives the id `NAME_part002`, and part 0 plain `NAME`, so that the
parts of one text stay apart in any format. In a coreference cell `(3` opens a mention, `3)` closes
it, `(3)` is one word and `(3{P1sg})` a marker. `|`, spaces or nothing stand between them. A bare
`3` inside a mention of entity 3 says nothing new.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from schemas.document import ZERO_TAGS, Document
from schemas.errors import FormatError, excerpt
from transforms.formats.brackets import OpenBrackets
from transforms.formats.losses import HEADING
from transforms.formats.source import Source

END = "#end document\n"
EMPTY_CELLS = frozenset(("", "-", "_", "*"))

BEGINS = re.compile(r"# ?begin document\b(.*)", re.IGNORECASE).match
ENDS = re.compile(r"# ?end document\b", re.IGNORECASE).match
_PART = re.compile(r";? *part +(\d{1,6})$", re.IGNORECASE | re.ASCII).search
_PART_OF_ID = re.compile(r"(.+)_part(?!000)(\d{3})", re.ASCII).fullmatch
# A copy from the paper's PDF has `l` for `|`.
_CHUNKS = re.compile(r"(\()?(e?\d{1,18})(?:\{(\w{1,9})\})?(\)l?)?|[| ]+|(.)", re.ASCII).findall
_TAGS = {tag.lower(): tag for tag in ZERO_TAGS}
_RESERVED = re.compile(r"[%|,\s]")
_TITLE_LINES = 3


class Bracketed(NamedTuple):
    """A mention as rows, counted from 0. A marker has a tag."""

    entity: str
    first: int
    last: int
    tag: str | None = None


def escape(cell: str) -> str:
    """Percent-encodes what would break a MISC value or a column."""
    return _RESERVED.sub(lambda match: "".join(f"%{b:02X}" for b in match[0].encode()), cell)


def unescape(value: str) -> str:
    """Undoes `escape`, but never gives a character that ends a cell or a line."""
    return re.sub(r"[\0\t\n\r]", " ", unquote(value))


@lru_cache(maxsize=1 << 8)
def numerals(count: int) -> tuple[str, ...]:
    """Gives `0` up to `count`, which is quicker than formatting each row's number."""
    return tuple(map(str, range(count + 1)))


def document_id(begin_line: str) -> str:
    """Gives the id in a `#begin document` line, which may be empty."""
    begin = BEGINS(begin_line)
    name = " ".join(begin[1].split()) if begin else ""
    part = _PART(name)
    name = (name[: part.start()] if part else name).rstrip("; ")
    name = name[1:-1] if name.startswith("(") and name.endswith(")") else name
    return with_part(name, int(part[1]) if part else 0)


def set_heading(document: Document, begin_line: str) -> None:
    """Names a document by its heading, which is kept if we would spell it otherwise.

    `scorer.pl` pairs documents by the exact heading.
    """
    if name := document_id(begin_line):
        document.id = document.id + name if name.startswith("_part") else name
        heading = begin_line[begin_line.lower().index("document") + len("document") :].strip()
        if document.id == name and heading != _heading(*name_and_part(document)):
            document.meta[HEADING] = heading


def _heading(name: str, part: int) -> str:
    return f"({name}); part {part:03}"


def with_part(name: str, part: int) -> str:
    return f"{name}_part{part:03}" if part else name


def name_and_part(document: Document) -> tuple[str, int]:
    """Undoes `with_part`. Unnamed documents of one file are numbered, since scorers go by name."""
    name = " ".join(document.id.split()) or "_"
    if match := _PART_OF_ID(name):
        return match[1], int(match[2])
    is_unnamed = document.id == document.source.rpartition("/")[2] and document.format == "corefud"
    return name, document.number if is_unnamed else 0


def framed(document: Document, body: str, name_part: tuple[str, int] | None = None) -> str:
    """Puts `#begin document` and `#end document` around a document's rows."""
    heading = document.meta.get(HEADING, "")
    if (
        name_part
        or not heading.isprintable()
        or document_id(f"#begin document {heading}") != document.id
    ):
        heading = ""
    heading = heading or _heading(*(name_part or name_and_part(document)))
    begin = "" if document.part else f"#begin document {heading}\n"
    return begin + body + ("" if document.continues else END)


def cut_lines(
    source: Source, starts: Iterable[int], data: bytes
) -> Iterator[tuple[list[str], int]]:
    """Yields the lines between the offsets, with the first one's number, and skips a title."""
    line = source.first_line
    for start, end in pairwise(sorted({0, len(data), *starts})):
        lines = data[start:end].decode().split("\n")
        if start == 0 and end < len(data) and not source.part and _is_title(lines):
            if any(each.strip() and each[0] != "#" for each in lines):
                source.repairs["title line skipped"] += 1
        else:
            yield lines, line
        line += len(lines) - 1


def _is_title(lines: list[str]) -> bool:
    written = [line for line in lines if line.strip() and line[0] != "#"]
    return len(written) <= _TITLE_LINES and not any("\t" in line.strip() for line in written)


def check_end(lines: list[str], first_line: int, *, is_required: bool) -> list[str]:
    """Gives the lines before `#end document`, after which only comments may follow."""
    ends = (index for index, line in enumerate(lines) if line[:1] == "#" and ENDS(line))
    end = next(ends, None)
    if end is None:
        if is_required:
            last = first_line + len(lines) - 1 - (not lines[-1])
            raise FormatError("the document ends before its #end document; is it cut off?", last)
        return lines
    for number, line in enumerate(lines[end:], first_line + end):
        if line.strip() and line[0] != "#":
            raise FormatError(f"{excerpt(line)} follows #end document, outside a document", number)
    return [*lines[:end], ""]


@lru_cache(maxsize=1 << 14)
def _chunks(cell: str) -> tuple[tuple[str, str, str | None, str], ...]:
    chunks = []
    for opens, entity, tag, closes, stray in _CHUNKS(cell):
        if stray:
            raise FormatError(f"expected brackets such as (3)|8) last, found {excerpt(cell)}")
        if tag and not (opens and closes):
            raise FormatError(f"unbalanced brackets around the marker in {excerpt(cell)}")
        if tag and tag.lower() not in _TAGS:
            raise FormatError(f"unknown marker {{{tag}}}; expected one of {', '.join(ZERO_TAGS)}")
        if entity:
            chunks.append((opens, entity, _TAGS.get(tag.lower()), closes))
    return tuple(chunks)


def read_cells(
    cells: Sequence[str], lines: Sequence[int], unit: str = "sentence"
) -> list[Bracketed]:
    """Reads the coreference column of a `unit`, in the order in which the mentions open."""
    found: list[Bracketed] = []
    brackets: OpenBrackets[int] = OpenBrackets()
    for row, cell in enumerate(cells):
        if cell in EMPTY_CELLS:
            continue
        try:
            chunks = _chunks(cell)
        except FormatError as error:
            raise FormatError(error.reason, lines[row]) from None
        for opens, entity, tag, closes in chunks:
            if not (opens or closes):
                if not (brackets.is_open(entity) or f"({entity}" in cell or f"{entity})" in cell):
                    reason = f"expected brackets such as (3)|8) last, found {excerpt(cell)}"
                    raise FormatError(reason, lines[row])
                continue
            if not opens:
                index = brackets.close(entity, lines[row])
                found[index] = Bracketed(entity, found[index].first, row)
                continue
            if not closes:
                brackets.open(entity, len(found), lines[row])
            found.append(Bracketed(entity, row, row, tag))
    brackets.finish(unit)
    return found
