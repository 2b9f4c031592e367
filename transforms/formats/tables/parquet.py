"""The `documents` table, which holds the whole model, and the `markers` table."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from operator import attrgetter
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from schemas.document import Document, Mention, Turn
from schemas.document_table import DOCUMENTS, MARKERS, MENTION, SENTENCE
from schemas.errors import FormatError
from schemas.limits import MAX_SHARD_BYTES
from schemas.sentence import EmptyNode, Multiword, Sentence
from schemas.tables import check_shard
from transforms.analysis.zero_tags import match_zeros

# Arrow takes a struct as a tuple in the order of its fields.
_sentence_row = attrgetter(*SENTENCE.names)
_mention_row = attrgetter(*MENTION.names)
_PLAIN = [each.name for each in fields(Document) if each.name in DOCUMENTS.names]


def shard_bytes(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, compression="zstd", write_page_checksum=True)
    return sink.getvalue().to_pybytes()


def documents_table(documents: list[Document]) -> pa.Table:
    rows = [
        {name: getattr(document, name) for name in _PLAIN}
        | {
            "doc_id": document.id,
            "doc_key": document.key,
            "sentences": list(map(_sentence_row, document.sentences)),
            "mentions": list(map(_mention_row, document.mentions)),
            "repeats": list(map(_mention_row, document.repeats)),
            "other_layers": [
                (name, list(map(_mention_row, mentions)))
                for name, mentions in document.other_layers.items()
            ],
        }
        for document in documents
    ]
    return pa.Table.from_pylist(rows, DOCUMENTS)


def markers_table(documents: list[Document]) -> pa.Table:
    rows = []
    for document in documents:
        given = [each for each in document.mentions if each.is_zero and not each.predicted]
        # MTCC labels no dropped pronoun, so its silence about a marker says nothing.
        is_gold = given or (document.mentions and not document.ranker and document.format != "mtcc")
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
        without_language = DOCUMENTS.remove(DOCUMENTS.get_field_index("language"))
        if file.schema_arrow not in (DOCUMENTS, without_language):
            raise FormatError("the shard's columns are not those of the documents table")
        return file.read(columns, use_threads=False)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise FormatError(f"the Parquet file is damaged or cut off: {error}") from None


def documents_of(
    table: pa.Table | Iterable[Mapping[str, Any]], split: str | None = None
) -> list[Document]:
    """The inverse of `documents_table`, from a table or its rows. Other columns are passed over."""
    if isinstance(table, pa.Table):
        known = table.select([name for name in table.column_names if name in DOCUMENTS.names])
        table = (row for batch in known.to_batches(max_chunksize=16) for row in batch.to_pylist())
    return [_document(dict(row), split) for row in table]


def _document(row: dict[str, Any], split: str | None) -> Document:
    row |= {
        "sentences": list(map(_sentence, row["sentences"])),
        "mentions": list(map(_mention, row["mentions"])),
        "repeats": list(map(_mention, row["repeats"])),
        "other_layers": {
            layer["name"]: list(map(_mention, layer["mentions"])) for layer in row["other_layers"]
        },
        "turns": [Turn(**turn) for turn in row["turns"]],
        "entity_fields": tuple(row["entity_fields"]),
        "meta": dict(row["meta"]),
    }
    return Document(row["doc_id"], split=split, **{name: row.get(name) for name in _PLAIN})


def _pair(record: dict[str, Any] | None) -> Any:
    return record and tuple(record.values())


def _sentence(row: dict[str, Any]) -> Sentence:
    del row["speaker"]
    row["multiwords"] = [Multiword(**token) for token in row["multiwords"]]
    row["empty_nodes"] = [EmptyNode(**n | {"id": _pair(n["id"])}) for n in row["empty_nodes"]]
    row["offsets"] = list(map(_pair, row["offsets"]))
    return Sentence(**row)


def _mention(row: dict[str, Any]) -> Mention:
    for name in ("words", "split_antecedents", "antecedents"):
        row[name] = tuple(row[name])
    for name in ("empty_nodes", "bridges"):
        row[name] = tuple(map(_pair, row[name]))
    row["head"], row["span"] = _pair(row["head"]), _pair(row["span"])
    row["attributes"] = dict(row["attributes"])
    return Mention(**row)
