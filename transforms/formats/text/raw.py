"""Raw text: a document a file, or a document a JSON record.

A file is JSON if its extension says so or it starts with `{"`. A record has `text` and may have
`id`; its other keys go into `Document.meta` as `text.KEY`. A document has no sentences until an
analyser cuts them. A plain file is never cut into pieces, however long it is.
"""

import re
from collections.abc import Iterator

from schemas.document import Document
from schemas.errors import FormatError, Reject
from transforms.formats.chats.transcript import note_if_doubtful
from transforms.formats.format import Format
from transforms.formats.json import records as json_records
from transforms.formats.json.clusters import from_record
from transforms.formats.json.records import Record, as_text, read_records, required
from transforms.formats.json.shapes import chain_keys
from transforms.formats.source import Source

_JSON_NAME = re.compile(r"\.(jsonl?|ndjson)(\.gz)?\Z", re.IGNORECASE).search
_JSON_START = re.compile(r'\s*+\{\s*+"').match


def read(source: Source) -> Iterator[Document | Reject]:
    if source.first_line > 1 or _JSON_NAME(source.path) or _JSON_START(text := source.text()):
        yield from read_records(source, _from_record, lambda record: record.get("id"))
    else:
        note_if_doubtful(text, source, is_transcript=False)
        yield raw_document(source.stem, text)


def raw_document(name: str, text: str) -> Document:
    if not text.strip():
        raise FormatError("the document has no text", 1)
    return Document(name, text=text, line=1)


def _from_record(record: Record, name: str, source: Source) -> Document:
    if chain_keys(record):  # They lay too far into the file for its format to be told by them.
        return from_record(record, name, source)
    document = raw_document(name, required(record, "text", str, "the record"))
    others = (key for key in record if key not in ("id", "text"))
    document.meta = {f"text.{key}": as_text(record[key]) for key in others}
    return document


FORMAT = Format(
    "text",
    (".txt", ".jsonl", ".ndjson", ".json"),
    cuts=json_records.RECORD_LINES,
    read=read,
    bytes_per_word=8,
)
