"""A JSON object: `document` is a row of the documents table, and `changes` is what was done to it.

The page carries the row as it was given and never alters it, so it needs to know no format, and
loses nothing that it does not show. A checksum tells a row that has been altered since.
"""

import hashlib
import json
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from schemas.document import Document
from schemas.errors import FormatError, Reject
from transforms.formats.conllu.corefud import declare_entities
from transforms.formats.corrected.changes import apply_changes
from transforms.formats.format import Format, Opening
from transforms.formats.json.records import (
    Record,
    items,
    opens_with,
    optional,
    read_records,
    required,
)
from transforms.formats.source import Source

VERSION = 2
_FILE = "the saved file"


class Original(NamedTuple):
    """A document as a saved file holds it."""

    json: bytes
    checksum: str


def original_of(document: Document) -> Original:
    from transforms.formats.tables.parquet import documents_table

    [row] = documents_table([document]).to_pylist()
    return _original(row)


def _original(row: Record) -> Original:
    data = json.dumps(row, ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode()
    return Original(data, hashlib.sha256(data).hexdigest()[:32])


def read(source: Source) -> Iterator[Document | Reject]:
    found = read_records(source, _document, _name)
    yield from islice(found, 1)
    for extra in islice(found, 1):
        raise FormatError("a saved file holds one document; keep each in its own", extra.line)


def _name(record: Record) -> object:
    return required(record, "document", dict, _FILE).get("doc_id")


def _document(record: Record, _: str, source: Source) -> Document:
    version = required(record, "prodrop_corrections", int, _FILE)
    if version != VERSION:
        raise FormatError(f"{_FILE} has version {version}, and this release reads {VERSION}")
    row = record["document"]
    if _original(row).checksum != required(record, "checksum", str, _FILE):
        raise FormatError(
            "`document` was altered after the page saved it; save it again, "
            "and to edit it as text, convert it --to inline or corefud first"
        )
    document = _decoded(row)
    # It keeps its number, which the ids of its entities are made with.
    document.source, document.part, document.continues = source.name, 0, False
    apply_changes(document, items(record, "changes", dict, _FILE), source.repairs)
    document.reviewed = bool(optional(record, "reviewed", bool, _FILE))
    declare_entities(document)
    return document


def _decoded(row: Record) -> Document:
    import pyarrow as pa

    from schemas.document_table import DOCUMENTS
    from transforms.formats.tables.parquet import documents_of

    try:
        table = pa.Table.from_pylist([row], DOCUMENTS)
    except (pa.ArrowException, OverflowError) as error:
        raise FormatError(f"`document` is no row of the documents table: {error}") from None
    return documents_of(table.select([name for name in DOCUMENTS.names if name in row]))[0]


def _recognises(opening: Opening) -> bool:
    return opens_with(opening, r'"prodrop_corrections"\s*:')


FORMAT = Format("corrected", (".json",), _recognises, read=read, bytes_per_word=300)
