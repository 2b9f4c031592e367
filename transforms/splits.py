"""Assigns each document, whole, to a split."""

import re
import zlib
from collections.abc import Mapping

from schemas.document import Document
from schemas.errors import FormatError, ProdropError, excerpt
from transforms.formats.source import Source

_NAMED = re.compile(r"(?<![^\W\d_])(train|dev|test)(?![^\W\d_])", re.IGNORECASE)
_LINE = re.compile(r'"?(.*?[^\s",;])"?[\s,;]+"?([A-Za-z0-9][A-Za-z0-9_.-]*)"?[,;]*').fullmatch


def parse_splits(data: bytes, path: str) -> dict[str, str]:
    """Reads lines of a document id and a split, parted by a tab, comma, semicolon or spaces."""
    try:
        lines = Source(data).text().split("\n")
    except FormatError as error:
        raise ProdropError(f"{path}:{error.line}: a splits file must be UTF-8") from None
    splits: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip(" \t,;") or line.startswith(("#", "sep=")):
            continue
        if len(line) > 2_000 or not (match := _LINE(line.strip())):
            raise ProdropError(
                f"{path}:{number}: expected a document id and a split, found {excerpt(line)}"
            )
        name, split = match[1], match[2].lower()
        if split == "split":  # a header row
            splits.clear()
        elif splits.setdefault(name, split) != split:
            raise ProdropError(f"{path}:{number}: {name} is in both {splits[name]} and {split}")
    if not splits:
        raise ProdropError(f"{path} names no document")
    return splits


def split_of(document: Document, splits: Mapping[str, str]) -> str:
    """Takes `splits`, then the stored split, then the source's name, then a hash of the id."""
    if given := splits.get(document.id) or document.split:
        return given
    if named := _NAMED.findall(document.source):
        return named[-1].lower()
    return {0: "test", 1: "dev"}.get(zlib.crc32(document.id.encode()) % 10, "train")
