"""Turns the rows of a user's table into documents, and cuts a long run of rows into slices.

A row is a document. With a speaker column it is a turn, and the rows of one id are a dialog.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from schemas.document import Document
from schemas.errors import FormatError, Reject, excerpt
from schemas.limits import MAX_DOCUMENT_BYTES
from transforms.formats.chats.turns import Message, document_of_messages
from transforms.formats.format import Slice
from transforms.formats.source import Source
from transforms.formats.tables.columns import Layout


class Row(NamedTuple):
    cells: list[str]
    line: int
    data: bytes = b""  # as a slice holds it
    fault: str | None = None
    is_blank: bool = False  # a spacer, which has no number

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Preamble(NamedTuple):
    """What a slice must know of the rows before it."""

    layout: Layout
    rows_before: int = 0
    separator: str = ""
    titles: int = 0  # rows above the header
    unread: Sequence[str] = ()  # columns that hold no plain values

    def to_json(self) -> str:
        return json.dumps(self)

    @classmethod
    def from_json(cls, text: str) -> "Preamble":
        layout, *others = json.loads(text)
        return cls(Layout(*layout), *others)


def _fault(row: Row, layout: Layout) -> str | None:
    if row.fault or row.is_blank:
        return row.fault
    if len(row.cells) <= layout.text or any(map(str.strip, row.cells[len(layout.names) :])):
        return (
            f"the row has {len(row.cells)} cells and the header {len(layout.names)}; a cell that "
            "holds the separator or a line break must be in double quotes"
        )
    return "the text holds a NUL character" if "\0" in row.cell(layout.text) else None


def slices_of(
    rows: Iterable[Row], preamble: Preamble, target: int, start: int | None
) -> Iterator[Slice]:
    """Cuts between documents. With no `start` in bytes, a slice's start counts rows."""
    layout = preamble.layout
    held, first_line, number, first_number = bytearray(), 0, 0, 0
    rows_seen = 0
    first_lines: dict[str, int] = {}  # of each dialog
    dialog = None

    def taken() -> Slice:
        at = preamble.rows_before if start is None else start
        return Slice(bytes(held), at, first_line or 1, first_number, preamble.to_json())

    for row in rows:
        is_fault = bool(_fault(row, layout))
        is_spoken = not is_fault and bool(row.cell(layout.text).strip())
        key = row.cell(layout.id).strip()
        opens = is_spoken and (layout.speaker is None or key not in first_lines)
        if opens and len(held) >= target:
            yield taken()
            start = None if start is None else start + len(held)
            preamble = preamble._replace(rows_before=rows_seen)
            held, first_line, first_number = bytearray(), 0, number
        first_line = first_line or row.line
        if is_spoken and layout.speaker is not None and key != dialog:
            dialog = key
            if first_lines.setdefault(key, row.line) < first_line:
                raise FormatError(
                    f"the dialog {excerpt(key)} began on line {first_lines[key]}, too far above; "
                    "sort the table so that each dialog's rows are together",
                    row.line,
                )
        held += row.data
        number += opens or is_fault
        rows_seen += not row.is_blank
        if len(held) > MAX_DOCUMENT_BYTES:
            limit = MAX_DOCUMENT_BYTES >> 20
            raise FormatError(f"a document is past the limit of {limit} MB", first_line)
    yield taken()


def documents_of(
    rows: Iterable[Row], preamble: Preamble, source: Source
) -> Iterator[Document | Reject]:
    layout = preamble.layout
    dialogs: dict[str, list[Row]] = {}
    numbered = enumerate((row for row in rows if not row.is_blank), preamble.rows_before + 1)
    for number, row in numbered:
        key = row.cell(layout.id).strip()
        if fault := _fault(row, layout):
            yield Reject(source.path, row.line, key or None, fault)
        elif not row.cell(layout.text).strip():
            source.repairs["rows with no text skipped"] += 1
        elif layout.speaker is None:
            name, meta = key or f"{source.stem}-{number}", _others(row, layout)
            yield Document(name, text=row.cell(layout.text), meta=meta, line=row.line)
        else:
            dialogs.setdefault(key, []).append(row)
    for key, turns in dialogs.items():
        try:
            yield _dialog(key or source.stem, turns, layout, source)
        except FormatError as error:
            yield Reject(source.path, turns[0].line, key or None, error.reason)


def _others(row: Row, layout: Layout) -> dict[str, str]:
    read = (layout.text, layout.id, layout.speaker, layout.time)
    meta: dict[str, str] = {}
    for at, name in enumerate(layout.names):
        if at not in read and row.cell(at):
            key = f"table.{name}"
            meta[key if name and key not in meta else f"{key}#{at + 1}"] = row.cell(at)
    return meta


def _dialog(name: str, rows: list[Row], layout: Layout, source: Source) -> Document:
    """Keeps the other columns that say the same of every turn."""
    messages = (
        Message(row.cell(layout.speaker), row.cell(layout.text), row.cell(layout.time) or None)
        for row in rows
    )
    document = document_of_messages(name, messages)
    others = [_others(row, layout) for row in rows]
    document.line = rows[0].line
    document.meta = {k: v for k, v in others[0].items() if all(o.get(k) == v for o in others)}
    for cells in others:
        source.losses.update(f"cells of {excerpt(key, 40)}" for key in cells.keys() - document.meta)
    return document
