"""Where each file lies in an output folder."""

import re

from schemas.manifest import STATE
from transforms.formats.registry import FORMATS, WRITABLE
from transforms.reading.names import name_hash

# Named as its table is in `schemas.tables`, which an unchanged run cannot afford to import.
EXAMPLES = "examples"
OUTPUTS = (*WRITABLE, "parquet", EXAMPLES, "html")
DEFAULT_OUTPUTS = ("corefud", "itcc", "ontonotes", "clones", "parquet")
INDEX_PAGE = "html/index.html"

RECEIPTS = f"{STATE}/receipts"
ASSEMBLIES = f"{STATE}/assemblies"
BATCHES = f"{STATE}/batches"
CLAIMS = f"{STATE}/claims"
PARTS = f"{STATE}/parts"
SPOOL = f"{STATE}/spool"

_LIKE_A_PAGE = re.compile(r"(?i)(?<![^/])(index|\d+(\.\d+)?)\.html_*(?![^/])")


def text_path(format_name: str, source: str) -> str:
    return f"{format_name}/{source}{FORMATS[format_name].extensions[0]}"


def shard_path(table: str, split: str, key: str) -> str:
    return f"parquet/{table}/split={split}/{key}.parquet"


def page_path(source: str, number: int, part: int) -> str:
    folder = _LIKE_A_PAGE.sub(r"\g<0>_", source)  # A folder cannot share its name with a page.
    return f"html/{folder}/{number + 1}" + (f".{part + 1}" if part else "") + ".html"


def assembly_name(target: str) -> str:
    return name_hash(target)[:32]
