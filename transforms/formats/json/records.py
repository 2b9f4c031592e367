"""Reads a JSON file as records: one object, an array of them, or one a line.

Where each has a line of its own, a broken one is rejected alone, and a large file can be cut.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from schemas.document import Document
from schemas.errors import FormatError, Reject, excerpt
from transforms.formats.format import Cuts, Opening
from transforms.formats.source import Source

Record = dict[str, Any]
Values = Iterator[tuple[int, object]]  # each value or fault, after its line
Value = TypeVar("Value")

_STARTS_WITH_A_RECORD_LINE = re.compile(rb'(?:\xef\xbb\xbf)?\s*+\{ *"[^\r\n]*\}[ \t]*\r?\n')

# A title or a broken record may come first, but no line that a longer value would go on from.
_ONE_A_LINE = re.compile(
    r'\s*+(?:[^\[\s][^\n]*+(?<![\[{,])\n\s*+){0,3}?\{ *"[^\n]*\}[ \t]*$', re.MULTILINE
)
_FILLED_LINE = re.compile(rb"^(?:\xef\xbb\xbf)?+[ \t\r]*+[^\n]", re.MULTILINE)
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_SPACE = re.compile(r"\s*")
_SEPARATOR = re.compile(r"\s*(,?)\s*")
_UNWRITABLE = re.compile("[\0\ud800-\udfff]")
_ESCAPES_UNWRITABLE = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")
_TYPE_NAMES = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "an array",
    dict: "an object",
}
_DECODER = json.JSONDecoder()


def line_starts(block: bytes) -> Iterator[tuple[int, None]]:
    return ((match.start(), None) for match in _FILLED_LINE.finditer(block))


RECORD_LINES = Cuts(line_starts, only_if=_STARTS_WITH_A_RECORD_LINE)


def opens_with(opening: Opening, member: str) -> bool:
    """Says whether a file is JSON, and has a match of `member` near its start."""
    return opening.has(r"\A\s*+(?:(?:```|//).*\n\s*+)?[\[{]") and opening.has(member)


def read_records(
    source: Source,
    build: Callable[[Record, str, Source], Document],
    name_of: Callable[[Record], object],
    regroup: Callable[[Values], Values] = iter,
) -> Iterator[Document | Reject]:
    """Builds a document from each record. One with no name is named after its place in the file."""
    for number, (line, record) in enumerate(regroup(_values(source)), source.first_number + 1):
        name = None
        try:
            if isinstance(record, FormatError):
                raise record
            if not isinstance(record, dict):
                raise FormatError(f"expected a JSON object, but found {show(record)}")
            given = name_of(record)
            if given is not None and type(given) not in (str, int):
                raise FormatError(f"an id must be a string or a whole number, not {show(given)}")
            name = "" if given is None else str(given)
            if not name.strip():
                name = source.stem if number == 1 else f"{source.stem}-{number}"
            document = build(record, name, source)
            document.line = line
            yield document
        except FormatError as error:
            yield Reject(source.path, line, name, error.reason)


def _values(source: Source) -> Iterator[tuple[int, object]]:
    """Yields each value or fault with its line."""
    text = source.text()
    if "```" in text:
        text, fences = _FENCE.subn("", text)
        source.repairs["Markdown fence skipped"] += fences
    if source.first_line == 1 and not _ONE_A_LINE.match(text):
        yield from _stream(text)
        return
    for line, row in enumerate(text.split("\n"), source.first_line):
        if row.strip(" \t"):
            row = row.strip().removeprefix("\ufeff")  # Joined files may each have had a BOM.
            try:
                value, end = _decode(row, 0)
                if end < len(row):
                    raise FormatError(f"expected one JSON value a line, not {excerpt(row[end:])}")
            except FormatError as error:
                value = error
            yield line, value


def _stream(text: str) -> Iterator[tuple[int, object]]:
    """Reads values that may span lines. Nothing after a fault can be trusted."""
    line, counted, at = 1, 0, 0
    in_array = False
    while (at := _end_of(_SPACE, text, at)) < len(text):
        if text[at] == "[]"[in_array]:
            in_array, at = not in_array, at + 1
            continue
        line, counted = line + text.count("\n", counted, at), at
        value, at = _decode(text, at, line)
        at = _end_of(_SEPARATOR, text, at)
        yield line, value
    if in_array:
        raise FormatError("the file ends inside a JSON array", text.count("\n") + 1)


def _end_of(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at


def _decode(text: str, at: int, line: int = 1) -> tuple[object, int]:
    try:
        value, end = _DECODER.raw_decode(text, at)
        if _ESCAPES_UNWRITABLE.search(text, at, end):
            decoded = json.dumps(value, ensure_ascii=False).replace("\\\\", "")
            if "\\u0000" in decoded or _UNWRITABLE.search(decoded):
                return FormatError("a string holds \\u0000 or half of a surrogate pair"), end
        return value, end
    except json.JSONDecodeError as error:
        found = excerpt(text[error.pos : error.pos + 31], 30) if text[error.pos :] else "the end"
        reason = f"not JSON: {error.msg.removesuffix(' at')} at column {error.colno}, at {found}"
        raise FormatError(reason, error.lineno) from None
    except RecursionError:
        raise FormatError("the JSON is nested too deeply", line) from None
    except ValueError:
        raise FormatError("a JSON number has too many digits", line) from None


def decode_nested(text: str, where: str) -> Record:
    """Decodes an object that a record holds as a string."""
    try:
        value, _ = _decode(text.strip(), 0)
    except FormatError as error:
        value = error
    if not isinstance(value, dict):
        raise FormatError(f"{where}: {getattr(value, 'reason', 'expected a JSON object')}")
    return value


def show(value: object) -> str:
    """Names an offending value, without walking a nested one."""
    if isinstance(value, list | dict):
        return _TYPE_NAMES[type(value)]
    return excerpt(value) if isinstance(value, str) else json.dumps(value)[:60]


def optional(record: Record, key: str, kind: type[Value], where: str) -> Value | None:
    """Gives a member of the stated type, or None where it is absent or null."""
    value = record.get(key)
    if kind is int and type(value) is float and value.is_integer():
        value = int(value)  # JSON Schema takes 4.0 for an integer, and pandas writes it so.
    if value is not None and type(value) is not kind:
        raise FormatError(f"`{key}` of {where} must be {_TYPE_NAMES[kind]}, not {show(value)}")
    return value


def required(record: Record, key: str, kind: type[Value], where: str) -> Value:
    value = optional(record, key, kind, where)
    if value is None:
        keys = excerpt(", ".join(record), 100) if record else "none"
        raise FormatError(f"{where} has no `{key}`; its keys are {keys}")
    return value


def items(record: Record, key: str, kind: type[Value], where: str) -> list[Value]:
    """Gives an array whose items are all of one type; an absent one is empty."""
    values = optional(record, key, list, where) or []
    for value in values:
        if type(value) is not kind:
            raise FormatError(
                f"each item in `{key}` of {where} must be {_TYPE_NAMES[kind]}, not {show(value)}"
            )
    return values


def as_text(value: object) -> str:
    """Gives a string as it is, and any other value as JSON."""
    try:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    except RecursionError:
        raise FormatError("the JSON is nested too deeply") from None
