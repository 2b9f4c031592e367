"""A user's own Parquet table as input. A slice is some of its rows, as a JSON array a line.

Columns of lists, records or bytes are never read, so a table of embeddings costs only its text.
"""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import IO, TYPE_CHECKING

from schemas.document import Document
from schemas.errors import FormatError, Reject, excerpt
from schemas.limits import MAX_DOCUMENT_BYTES
from transforms.formats.format import Format, Opening, Slice, Slicing
from transforms.formats.source import Columns, Source
from transforms.formats.tables.columns import (
    SAMPLE_ROWS,
    NoTextError,
    choose_columns,
    plainly_has_text,
)
from transforms.formats.tables.rows import Preamble, Row, documents_of, slices_of

if TYPE_CHECKING:
    from pyarrow.parquet import ParquetFile

_BATCH_ROWS = 256
_BUFFER_BYTES = 1 << 20


@contextmanager
def _opened(stream: IO[bytes]) -> Iterator["ParquetFile"]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        yield pq.ParquetFile(stream, buffer_size=_BUFFER_BYTES, pre_buffer=False)
    except (pa.ArrowException, OSError, ValueError) as error:
        if getattr(error, "errno", None):  # The disk's or the network's fault, not the file's.
            raise
        raise FormatError(f"the Parquet file is damaged or cut off: {error}") from None


def is_foreign(stream: IO[bytes]) -> bool:
    """Says that prodrop did not write a file, even if another tool has since dropped our mark."""
    try:
        with _opened(stream) as file:
            schema = file.schema_arrow
    except FormatError:
        return False
    is_marked = b"prodrop.table" in (schema.metadata or {})
    return not is_marked and not {"doc_key", "sentences"} <= set(schema.names)


def _flat_columns(file: "ParquetFile") -> list[str]:
    import pyarrow as pa

    def is_flat(kind: pa.DataType) -> bool:
        is_bytes = "binary" in str(kind) or isinstance(kind, pa.BaseExtensionType)
        return str(kind) == "extension<arrow.uuid>" or not (pa.types.is_nested(kind) or is_bytes)

    return list(dict.fromkeys(field.name for field in file.schema_arrow if is_flat(field.type)))


def _rows(file: "ParquetFile", first: int = 0) -> Iterator[Row]:
    """Yields the rows from `first` on. A row's line is its number, from 1."""
    names, at = _flat_columns(file), 0
    for group in range(file.num_row_groups):
        if at + (size := file.metadata.row_group(group).num_rows) <= first:
            at += size
            continue
        for batch in file.iter_batches(_BATCH_ROWS, [group], names, use_threads=False):
            wanted = batch.slice(min(max(first - at, 0), len(batch)))
            at += len(batch)
            columns = [wanted.column(wanted.schema.names.index(name)) for name in names]
            rows = zip(*(map(_cell, column.to_pylist()) for column in columns), strict=True)
            for line, cells in enumerate(rows, at - len(wanted) + 1):
                yield Row(list(cells), line, json.dumps(cells, ensure_ascii=False).encode() + b"\n")


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # pandas makes floats of the ids in a column with a gap.
    return "" if value is None or value != value else str(value)


def _slices(stream: IO[bytes], source: Source, target: int) -> Iterator[Slice]:
    with _opened(stream) as file:
        names, rows = _flat_columns(file), _rows(file)
        unread = [name for name in file.schema_arrow.names if name not in names]
        if named := set(unread).intersection(source.columns):
            raise FormatError(f"the column {excerpt(min(named))} holds lists, records or bytes")
        sample = list(islice(rows, SAMPLE_ROWS))
        layout = choose_columns(names, [row.cells for row in sample], source.columns)
        preamble = Preamble(layout, unread=unread)
        yield from slices_of(chain(sample, rows), preamble, target, None)


def _again(stream: IO[bytes], start: int, size: int) -> bytes:
    data = bytearray()
    with _opened(stream) as file:
        rows = _rows(file, start)
        while len(data) < size and (row := next(rows, None)):
            data += row.data
    return bytes(data)


def read(source: Source) -> Iterator[Document | Reject]:
    if not source.preamble:
        for each in _slices(io.BytesIO(source.data), source, MAX_DOCUMENT_BYTES):
            yield from read(each.of(source))
        return
    preamble = Preamble.from_json(source.preamble)
    if not preamble.rows_before:
        source.losses.update(f"the column {excerpt(name, 40)}" for name in preamble.unread)
    lines = enumerate(source.data.splitlines(), source.first_line)
    yield from documents_of((Row(json.loads(data), n) for n, data in lines), preamble, source)


def _is_input(stream: IO[bytes], _: Opening) -> bool:
    try:
        with _opened(stream) as file:
            sample = [row.cells for row in islice(_rows(file), SAMPLE_ROWS)]
            return plainly_has_text(choose_columns(_flat_columns(file), sample, Columns()), sample)
    except FormatError as error:
        return not isinstance(error, NoTextError)


# Only a file's end says whose it is, so `reading` asks `is_foreign` of what looks like a shard.
FORMAT = Format(
    "parquet-table",
    (".parquet",),
    lambda _: False,
    read=read,
    bytes_per_word=15,
    is_guess=True,
    slicing=Slicing(_slices, _is_input, _again),
)
