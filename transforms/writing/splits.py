"""Assigns each document, whole, to a split."""

import csv
import re
import zlib
from collections.abc import Iterator, Mapping

from schemas.document import Document
from schemas.errors import FormatError, ProdropError, excerpt
from transforms.formats.source import Source

_NAMED = re.compile(r"(?<![^\W\d_])(train|dev|test)(?![^\W\d_])", re.IGNORECASE)
_IS_SPLIT = re.compile(r"[a-z0-9][a-z0-9_.-]*").fullmatch
_ID_COLUMNS = ("doc_id", "id", "document")
_HEADER_WITHIN_ROWS = 4
_LONGEST_LINE = 2_000


def parse_splits(data: bytes, path: str) -> dict[str, str]:
    """Reads lines of a document id and a split, or a table with a column named `split`."""
    try:
        rows = list(_rows(Source(data).text(), path))
    except FormatError as error:
        raise ProdropError(f"{path}:{error.line}: a splits file must be UTF-8") from None
    splits: dict[str, str] = {}
    for number, cells in _ids_and_splits(rows):
        if len(cells) != 2 or not cells[0] or not _IS_SPLIT(split := cells[1].lower()):
            raise ProdropError(
                f"{path}:{number}: expected a document id and a split, found "
                f"{excerpt(' | '.join(cells))}; other columns need a header that names `split`"
            )
        if splits.setdefault(name := cells[0], split) != split:
            raise ProdropError(f"{path}:{number}: {name} is in both {splits[name]} and {split}")
    if not splits:
        raise ProdropError(f"{path} names no document")
    return splits


def _rows(text: str, path: str) -> Iterator[tuple[int, list[str]]]:
    """Yields the cells of each line that has any, parted by what parts the last line."""
    lines = [
        (number, line)
        for number, line in enumerate(text.splitlines(), 1)
        if line.strip(' \t,;"') and not line.startswith(("#", "sep="))
    ]
    separator = next((each for each in "\t;," if lines and each in lines[-1][1]), None)
    for number, line in lines:
        if len(line) > _LONGEST_LINE:
            raise ProdropError(f"{path}:{number}: a line is past {_LONGEST_LINE:,} characters")
        parted = csv.reader([line], delimiter=separator or " ", skipinitialspace=True)
        cells = next(parted) if separator else line.rsplit(maxsplit=1)
        yield number, [" ".join(cell.split()) for cell in cells]


def _ids_and_splits(rows: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    """Leaves out a title, a header and the columns that it shows to be others."""
    for at, (_, cells) in enumerate(rows[:_HEADER_WITHIN_ROWS]):
        names = [cell.lower() for cell in cells]
        others = [name for name in names if name not in ("", "split")]
        if "split" in names and others:
            id_name = next((name for name in _ID_COLUMNS if name in names), others[0])
            columns = (names.index(id_name), names.index("split"))
            return [(n, [row[c] for c in columns if c < len(row)]) for n, row in rows[at + 1 :]]
    filled = [(number, list(filter(None, cells))) for number, cells in rows]
    has_title = len(filled) > 1 and len(filled[0][1]) == 1
    return filled[has_title:]


def split_of(document: Document, splits: Mapping[str, str]) -> str:
    """Takes `splits`, then the stored split, then the source's name, then a hash of the id."""
    if given := splits.get(document.id) or document.split:
        return given
    if named := _NAMED.findall(document.source):
        return named[-1].lower()
    return {0: "test", 1: "dev"}.get(zlib.crc32(document.id.encode()) % 10, "train")
