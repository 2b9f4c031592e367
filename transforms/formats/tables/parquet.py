"""The `documents` table, which holds the whole model, and the `markers` table."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from itertools import chain, starmap
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from schemas.batch import DocumentBatch, bounds_of
from schemas.document import Document, Mention, Turn
from schemas.document_table import DOCUMENTS, LAYER, MARKERS, MENTION, PAIRS, SENTENCE
from schemas.errors import FormatError
from schemas.limits import MAX_SHARD_BYTES
from schemas.sentence import EmptyNode, Multiword, Sentence
from schemas.tables import check_shard
from transforms.analysis.zero_tags import match_zeros

_Row = Mapping[str, Any]

_PLAIN = [each.name for each in fields(Document) if each.name in DOCUMENTS.names]
_REPETITIVE = ("upos", "xpos", "feats", "heads", "deprels", "deps")


class _Layer(NamedTuple):
    name: str
    mentions: list[Mention]


def shard_bytes(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    # Statistics let a query skip shards, which it cannot do by what lies inside a list.
    flat = [field.name for field in table.schema if not pa.types.is_nested(field.type)]
    pq.write_table(table, sink, compression="zstd", write_page_checksum=True, write_statistics=flat)
    return sink.getvalue().to_pybytes()


def documents_table(documents: list[Document]) -> pa.Table:
    batch = DocumentBatch.of(documents)
    columns = {name: list(map(attrgetter(name), documents)) for name in _PLAIN}
    columns["doc_id"] = [document.id for document in documents]
    columns["doc_key"] = [document.key for document in documents]
    columns["other_layers"] = [list(starmap(_Layer, d.other_layers.items())) for d in documents]
    sentences = [_of_sentences(batch, field) for field in SENTENCE]
    mentions = [_array(batch.of_mentions(field.name), field.type) for field in MENTION]
    ready = {
        "sentences": _lists(batch.sentence_bounds, _records(sentences, SENTENCE)),
        "mentions": _lists(batch.mention_bounds, _records(mentions, MENTION)),
    }
    arrays = [
        ready[field.name] if field.name in ready else _array(columns[field.name], field.type)
        for field in DOCUMENTS
    ]
    return pa.Table.from_arrays(arrays, schema=DOCUMENTS)


def _of_sentences(batch: DocumentBatch, field: pa.Field) -> pa.Array:
    if field.name in _REPETITIVE:
        values, codes = batch.coded(field.name)
        return _lists(batch.starts, pa.array(values, field.type.value_type).take(codes))
    return _array(batch.of_sentences(field.name), field.type)


def _lists(bounds: np.ndarray, items: pa.Array) -> pa.Array:
    return pa.ListArray.from_arrays(pa.array(bounds, pa.int32()), items)


def _records(columns: list[pa.Array], kind: pa.DataType) -> pa.Array:
    return pa.StructArray.from_arrays(columns, fields=list(kind))


def _array(values: list[Any], kind: pa.DataType) -> pa.Array:
    """Builds lists of records a field at a time, which is far quicker than row by row."""
    if kind == PAIRS:
        sides = (chain.from_iterable(values), chain.from_iterable(map(dict.values, values)))
        columns = [pa.array(list(side), pa.string()) for side in sides]
    elif pa.types.is_list(kind) and not any(values):
        return _lists(np.zeros(len(values) + 1, np.int32), pa.nulls(0, kind.value_type))
    elif pa.types.is_list(kind) and kind.value_type in (MENTION, LAYER):
        records, parts = list(chain.from_iterable(values)), list(kind.value_type)
        columns = [_array(list(map(attrgetter(part.name), records)), part.type) for part in parts]
    else:
        return pa.array(values, kind)  # Arrow takes a struct as a tuple, in its fields' order.
    return _lists(bounds_of(values), _records(columns, kind.value_type))


def markers_table(documents: list[Document]) -> pa.Table:
    rows = []
    for document in documents:
        given = [each for each in document.mentions if each.is_zero and not each.predicted]
        # MTCC labels no dropped pronoun, so its silence about a marker says nothing.
        is_labelled = document.mentions and not document.ranker and document.format != "mtcc"
        is_gold = given or is_labelled or document.reviewed
        referring = {marker for _, marker in match_zeros(document, given)}
        names = (document.source, document.id, document.key)
        for marker in document.markers:
            sentence, word, tag, status, inferred, predicate, span = marker
            form = document.sentences[sentence].forms[word - 1]
            refers = marker in referring if is_gold else None
            facts = (tag, status, refers, inferred, predicate, *(span or (None, None)))
            rows.append((*names, sentence, word, form, *facts))
    records = pa.array(rows, pa.struct(list(MARKERS)))
    return pa.Table.from_arrays(records.flatten(), schema=MARKERS)


def read_shard(data: bytes, columns: list[str] | None = None) -> pa.Table:
    try:
        file = pq.ParquetFile(pa.BufferReader(data), page_checksum_verification=True)
        check_shard(file.schema_arrow, "documents")
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        if sum(each.total_byte_size for each in groups) > MAX_SHARD_BYTES:
            raise FormatError(f"the shard unpacks past the limit of {MAX_SHARD_BYTES >> 20} MB")
        if not _fits(pa.struct(file.schema_arrow), pa.struct(DOCUMENTS)):
            raise FormatError("the shard's columns are not those of the documents table")
        if missing := {"source", "doc_id", "sentences"} - set(file.schema_arrow.names):
            raise FormatError(f"the shard lacks the column {min(missing)}")
        return file.read(columns, use_threads=False)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise FormatError(f"the Parquet file is damaged or cut off: {error}") from None


def _fits(stored: pa.DataType, ours: pa.DataType) -> bool:
    """Allows for an older shard, which lacks the newer fields and has maps for lists of pairs."""
    if pa.types.is_struct(stored) and pa.types.is_struct(ours):
        return all(f.name in ours.names and _fits(f.type, ours[f.name].type) for f in stored)
    if (pa.types.is_list(stored) or pa.types.is_map(stored)) and pa.types.is_list(ours):
        return _fits(stored.field(0).type, ours.value_type)
    return stored == ours


def documents_of(table: pa.Table | Iterable[_Row], split: str | None = None) -> list[Document]:
    """The inverse of `documents_table`, from a table or its rows. Other columns are passed over.

    A field of the model that has no column takes its default.
    """
    if isinstance(table, pa.Table):
        known = table.select([name for name in table.column_names if name in DOCUMENTS.names])
        table = (row for batch in known.to_batches(max_chunksize=16) for row in batch.to_pylist())
    try:
        return [_document(row, split) for row in table]
    except (KeyError, TypeError) as error:
        raise FormatError(f"a row of the documents table lacks a value: {error}") from None


def _document(row: _Row, split: str | None) -> Document:
    values = _decoded({name: row[name] for name in _PLAIN if name in row})
    return Document(row["doc_id"], split=split, **values)


def _decoded(row: _Row) -> dict[str, Any]:
    return {
        name: value if value is None or name not in _DECODERS else _DECODERS[name](value)
        for name, value in row.items()
    }


def _sentence(row: _Row) -> Sentence:
    values = {name: value for name, value in row.items() if name != "speaker"}
    values["multiwords"] = [Multiword(**token) for token in row["multiwords"]]
    values["empty_nodes"] = [EmptyNode(**n | {"id": _node(n["id"])}) for n in row["empty_nodes"]]
    values["offsets"] = list(map(_span, row["offsets"]))
    return Sentence(**values)


def _mentions(rows: list[_Row]) -> list[Mention]:
    return [Mention(**_decoded(row)) for row in rows]


def _pairs(items: list[Any]) -> dict[str, str]:
    """Takes a list of pairs, or a map of format version 1."""
    return dict(item if type(item) is tuple else (item["key"], item["value"]) for item in items)


_node, _span = itemgetter("word", "index"), itemgetter("start", "end")
# The fields of a document or a mention that Arrow does not give back in the model's own type.
_DECODERS: dict[str, Callable[[Any], object]] = {
    "sentences": lambda rows: list(map(_sentence, rows)),
    "mentions": _mentions,
    "repeats": _mentions,
    "other_layers": lambda layers: {each["name"]: _mentions(each["mentions"]) for each in layers},
    "turns": lambda turns: [Turn(**turn) for turn in turns],
    "entity_fields": tuple,
    "meta": _pairs,
    "words": tuple,
    "empty_nodes": lambda nodes: tuple(map(_node, nodes)),
    "head": _node,
    "attributes": _pairs,
    "split_antecedents": tuple,
    "bridges": lambda bridges: tuple(map(itemgetter("antecedent", "relation"), bridges)),
    "antecedents": tuple,
    "span": _span,
}
