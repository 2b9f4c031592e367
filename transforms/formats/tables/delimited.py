"""CSV and TSV as input, with the separator, titles and blank rows that spreadsheets give them.

Lines are found in the bytes, so a slice is a stretch of the file and needs no copy.
"""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import IO, NamedTuple

from schemas.document import Document
from schemas.errors import FormatError, Reject, excerpt
from schemas.limits import MAX_DOCUMENT_BYTES, MAX_LINE_BYTES
from transforms.formats.format import Format, Opening, Slice, Slicing
from transforms.formats.source import Columns, Source
from transforms.formats.tables import links
from transforms.formats.tables.columns import (
    SAMPLE_ROWS,
    NoTextError,
    choose_columns,
    is_prose,
    names_text,
    plainly_has_text,
)
from transforms.formats.tables.rows import Preamble, Row, documents_of, slices_of

_SEPARATORS = "\t;,|"
_ONE_COLUMN = "\0"  # No text holds it, so it cuts no line.
_TITLE_ROWS = 10
_SAMPLE_LINES = 1000
_MOST_READINGS = 200  # of a line on average, in search of closing quotes
_STATED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE).fullmatch  # Excel's own hint


class _Line(NamedTuple):
    number: int
    data: bytes
    text: str


class _Header(NamedTuple):
    row: Row
    separator: str
    sample: list[list[str]]
    titles: int


def _lines(stream: IO[bytes], source: Source) -> Iterator[_Line]:
    # Latin-1 maps bytes to characters one to one, and the wrapper knows all three line ends.
    wrapper = io.TextIOWrapper(stream, "latin-1", newline="")
    number = source.first_line
    try:
        while data := wrapper.readline(MAX_LINE_BYTES + 1).encode("latin-1"):
            if len(data) > MAX_LINE_BYTES:
                raise FormatError(f"a line is past the limit of {MAX_LINE_BYTES >> 20} MB", number)
            try:
                text = codecs.decode(data, source.encoding or "utf-8")
            except UnicodeDecodeError:
                text = replace(source, data=data, first_line=number).text()  # Names the fault.
            yield _Line(number, data, text.removeprefix("\ufeff"))
            number += 1
    finally:
        if not stream.closed:
            wrapper.detach()


def _rows(lines: Iterator[_Line], separator: str) -> Iterator[Row]:
    """Yields every line in some row. After a broken quote, it goes on from the very next line."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))
    again: list[_Line] = []  # last first
    taken: list[_Line] = []

    def texts() -> Iterator[str]:
        while line := again.pop() if again else next(lines, None):
            taken.append(line)
            yield line.text

    def reader() -> Iterator[list[str]]:
        return csv.reader(texts(), delimiter=separator, skipinitialspace=True, strict=True)

    records, read_twice = reader(), 0
    while True:
        fault = None
        try:
            cells = next(records)
        except StopIteration:
            return
        except csv.Error:
            if (read_twice := read_twice + len(taken)) > _MOST_READINGS * taken[-1].number:
                raise FormatError("too many quotes are never closed", taken[0].number) from None
            again += reversed(taken[1:])
            del taken[1:]
            records, cells = reader(), taken[0].text.rstrip("\r\n").split(separator)
            if separator not in ("\t", _ONE_COLUMN):  # Those are often written with no quoting.
                fault = (
                    f'a cell of {excerpt(taken[0].text.strip())} opens with " and does not end '
                    'with one; inside a quoted cell, write it as ""'
                )
        data = b"".join([line.data for line in taken])
        yield Row(cells, taken[0].number, data, fault, not any(map(str.strip, cells)))
        taken.clear()


def _find_header(lines: list[_Line], wanted: Columns) -> _Header:
    """Takes the first row that names the text column, or else the first that the rest fit."""
    if lines and (stated := _STATED(lines[0].text)):
        lines, separators = lines[1:], stated[1]
    else:
        separators = _SEPARATORS + _ONE_COLUMN
    candidates = []
    for separator in separators:
        filled = (row for row in _rows(iter(lines), separator) if not row.is_blank)
        rows = list(islice(filled, _TITLE_ROWS + SAMPLE_ROWS))
        for at, row in enumerate(rows[:_TITLE_ROWS]):
            sample = [each.cells for each in rows[at + 1 :] if not each.fault]
            candidates.append(_Header(row, separator, sample, at))
    if not candidates:
        raise NoTextError("the table has no rows", 1)

    def rank(header: _Header) -> tuple[bool, bool, int, bool, float]:
        cells, sample = header.row.cells, header.sample
        has_columns = any(map(str.strip, cells[1:]))
        fit = sum(len(each) == len(cells) for each in sample) / len(sample) if sample else 0
        is_named = any(names_text(cell, wanted) for cell in cells)
        is_named = is_named and (has_columns or (header.separator == _ONE_COLUMN))
        # Below a title, a comma with a space behind it is a sentence's.
        is_cut_prose = header.titles and f"{header.separator} ".encode() in header.row.data
        fits = has_columns and fit > 0.5 and not is_cut_prose and not _holds_data(cells)
        fits = fits and not (sample and _heads_groups(cells, sample[0]))
        return is_named, fits and not is_named, -header.row.line, has_columns and fit > 0.5, fit

    return max(candidates, key=rank)


def _heads_groups(cells: list[str], below: list[str]) -> bool:
    """Says that a row has merged cells over the headings themselves."""
    has_gaps = any(
        not cell.strip() and name for cell, name in zip(cells[1:], below[1:], strict=False)
    )
    return has_gaps and not _holds_data(below) and not any(map(str.isdigit, below))


def _holds_data(cells: list[str]) -> bool:
    """A survey's headings are questions, and some tables are headed by years."""
    has_number = any(cell.strip().isdigit() for cell in cells[:1])
    return has_number or any(is_prose(cell) and cell.rstrip()[-1] in ".!…" for cell in cells)


def _preamble(header: _Header, wanted: Columns) -> Preamble:
    names = [name.strip() for name in header.row.cells]
    try:
        if tuple(names[: len(links.COLUMNS)]) == links.COLUMNS:
            raise NoTextError("this is a `links` table, which prodrop writes and does not read")
        if _holds_data(names) and not any(names_text(name, wanted) for name in names):
            error = FormatError if any(map(is_prose, names)) else NoTextError
            raise error(f"the first row must name the columns, but is {excerpt(', '.join(names))}")
        return Preamble(choose_columns(names, header.sample, wanted), 0, header.separator)
    except FormatError as error:
        raise type(error)(error.reason, header.row.line) from None


def _in_utf8(source: Source) -> Source:
    """Lines cannot be found in the bytes of UTF-16, so such a table is read whole."""
    if codecs.encode("\n#", source.encoding or "utf-8").endswith(b"\n#"):
        return source
    source.text()  # Names a fault of the encoding.
    text = codecs.decode(source.data, source.encoding or "utf-8")
    return replace(source, data=text.encode(), encoding=None)


def _slices(stream: IO[bytes], source: Source, target: int) -> Iterator[Slice]:
    lines = _lines(stream, source)
    opening: list[_Line] = []
    size = 0
    while len(opening) < _SAMPLE_LINES and size < MAX_LINE_BYTES and (line := next(lines, None)):
        opening.append(line)
        size += len(line.data)
    header = _find_header(opening, source.columns)
    preamble = _preamble(header, source.columns)._replace(titles=header.titles)
    start = sum(len(line.data) for line in opening[: header.row.line - 1]) + len(header.row.data)
    rows = _rows(chain(opening[header.row.line - 1 :], lines), header.separator)
    return slices_of(islice(rows, 1, None), preamble, target, start)


def read(source: Source) -> Iterator[Document | Reject]:
    if not source.preamble:
        source = _in_utf8(source)
        source.text()  # Names NUL bytes for what they are.
        for each in _slices(io.BytesIO(source.data), source, MAX_DOCUMENT_BYTES):
            yield from read(each.of(source))
        return
    preamble = Preamble.from_json(source.preamble)
    if not preamble.rows_before:
        source.repairs["rows above a table's header skipped"] += preamble.titles
    rows = _rows(_lines(io.BytesIO(source.data), source), preamble.separator)
    yield from documents_of(rows, preamble, source)


def _is_input(_: IO[bytes], opening: Opening) -> bool:
    lines = list(_lines(io.BytesIO(opening.text.encode()), Source(b"")))
    try:
        header = _find_header(lines[:_SAMPLE_LINES], Columns())
        return plainly_has_text(_preamble(header, Columns()).layout, header.sample)
    except FormatError as error:
        return "\0" in opening.text or not isinstance(error, NoTextError)


def _format(name: str) -> Format:
    def recognises(opening: Opening) -> bool:
        # A corpus in columns is sometimes named `.tsv`.
        return opening.extension == f".{name}" and not opening.has(r"\A\s*+(#\s*\w|1\t)")

    slicing = Slicing(_slices, _is_input)
    return Format(
        name, (f".{name}",), recognises, read=read, bytes_per_word=8, is_guess=True, slicing=slicing
    )


CSV, TSV = _format("csv"), _format("tsv")
