"""Where each file lies in an output folder."""

import re
from collections.abc import Iterable

from schemas.manifest import STATE
from transforms.formats.registry import FORMATS, WRITABLE
from transforms.reading.planning import name_hash

OUTPUTS = (*WRITABLE, "parquet", "html")
DEFAULT_OUTPUTS = ("corefud", "itcc", "ontonotes", "clones", "parquet")
INDEX_PAGE = "html/index.html"
RECEIPTS = f"{STATE}/receipts"
SPOOL = f"{STATE}/spool"

_SHARD = re.compile(r"parquet/\w+/split=[^/]+/([^/]+)\.parquet").fullmatch
_PAGE = re.compile(r"html/(.+)/\d+(\.\d+)?\.html", re.DOTALL).fullmatch


def text_path(format_name: str, source: str) -> str:
    return f"{format_name}/{source}{FORMATS[format_name].extensions[0]}"


def shard_path(table: str, split: str, key: str) -> str:
    return f"parquet/{table}/split={split}/{key}.parquet"


def page_path(source: str, number: int, part: int) -> str:
    return f"html/{source}/{number + 1}" + (f".{part + 1}" if part else "") + ".html"


def receipt_path(key: str) -> str:
    return f"{RECEIPTS}/{key}.json"


def part_path(sha256: str) -> str:
    return f"{STATE}/parts/{sha256}"


def assembly_path(target: str) -> str:
    return f"{STATE}/assemblies/{name_hash(target)[:32]}.json"


def claim_of(path: str) -> str:
    """Gives a path without what only reading can tell: a shard's split, a page's number."""
    if shard := _SHARD(path):
        return shard_path("*", "*", shard[1])
    return f"html/{page[1]}/*.html" if (page := _PAGE(path)) else path


def claims(key: str, sources: list[str], outputs: Iterable[str]) -> set[str]:
    """Gives `claim_of` every file that a chunk may write."""
    paths = set()
    for output in outputs:
        if output == "parquet":
            paths.add(shard_path("documents", "train", key))
        elif output == "html":
            paths |= {INDEX_PAGE, *(page_path(source, 0, 0) for source in sources)}
        else:
            paths |= {text_path(output, source) for source in sources}
    return set(map(claim_of, paths))
