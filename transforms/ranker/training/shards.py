"""The `examples` table: written by `convert --to examples`, and streamed by `train`."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import fields
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from schemas.document import Document
from schemas.errors import ProdropError, Reject
from schemas.example_table import EXAMPLE_COLUMNS
from schemas.tables import EXAMPLES
from transforms import storage
from transforms.analysis.markers import detect_markers
from transforms.features.codes import RANKER_FEATURE_VERSION
from transforms.features.pieces import EncoderSpec, Pieces
from transforms.features.speech import Speech
from transforms.features.words import Words
from transforms.formats.tables.parquet import documents_of, documents_table
from transforms.languages import language_in
from transforms.ranker.loading import load_encoder
from transforms.ranker.training.examples import Example, Form, examples_of, has_links
from transforms.reading.inputs import ReadOptions
from transforms.reading.loading import load

if TYPE_CHECKING:
    from transforms.features.encoder import Encoder

_SHARD = re.compile(rf"(?:^|/)(documents|{EXAMPLES})/split=([^/]+)/[^/.][^/]*\.parquet$")
_VERSION, _ENCODER = b"prodrop.ranker_feature_version", b"prodrop.encoder"
_OF_WORDS = [each.name for each in fields(Words) if each.name not in ("language", "speech")]


@lru_cache(maxsize=1)
def _frozen_encoder(name: str) -> "Encoder":
    from transforms.ranker.ranker import best_device

    return load_encoder(None, name, best_device())


def examples_table(
    documents: list[Document], split: str, encoder_name: str | None, losses: Counter[str]
) -> pa.Table:
    """Gives two rows for each passage of the documents that have links."""
    golds, rows = [], []
    encoder = _frozen_encoder(encoder_name) if encoder_name else None
    losses["documents without links"] += sum(not has_links(each) for each in documents)
    for document in filter(has_links, documents):
        for example in examples_of(document, split):
            example = example.encoded(encoder) if encoder else example
            for number, (gold, words, origins) in enumerate(example.forms):
                arrays = {name: getattr(words, name) for name in _OF_WORDS}
                arrays |= words.speech._asdict() | {"origins": origins}
                if not number:
                    arrays |= {"ngrams": example.ngrams}
                    arrays |= example.pieces._asdict() if example.pieces else {}
                states = None if number or example.lower is None else example.lower.tobytes()
                packed = [
                    (n, sum(a.shape[1:]), a.ravel().astype(np.int64)) for n, a in arrays.items()
                ]
                golds.append(gold)
                rows.append((number, example.labels_objects, packed, states))
    table = documents_table(golds)
    for at, column in enumerate(EXAMPLE_COLUMNS):
        table = table.append_column(column, pa.array([row[at] for row in rows], column.type))
    metadata = {
        b"prodrop.table": EXAMPLES,
        _VERSION: str(RANKER_FEATURE_VERSION),
        _ENCODER: json.dumps(encoder and encoder.spec),
    }
    return table.replace_schema_metadata(table.schema.metadata | metadata)


def find_shards(folder: str) -> dict[str, list[str]]:
    """Gives each split's shards of examples or, where there are none, of documents."""
    tables: dict[str, dict[str, list[str]]] = {"documents": {}, EXAMPLES: {}}
    for path in storage.list_files(folder):
        if match := _SHARD.search(path.replace(os.sep, "/")):
            tables[match[1]].setdefault(match[2], []).append(path)
    if not any(tables.values()):
        raise ProdropError(
            f"--shards {folder} holds no shard of the examples or documents table; "
            "write them with: python -m pipelines.convert --to examples"
        )
    return tables[EXAMPLES] or tables["documents"]


def stream(
    paths: list[str], split: str, language: str, encoder: "Encoder | None", counts: Counter[str]
) -> Iterator[Example]:
    """Gives the examples of some shards, each with the states of `encoder` if there is one."""
    for path in paths:
        match = _SHARD.search(path.replace(os.sep, "/"))
        is_ready = match and match[1] == EXAMPLES
        found = _stored(path, encoder) if is_ready else _computed(path, split, language, counts)
        for example in found:
            counts[f"passages {'read as examples' if is_ready else 'described anew'}"] += 1
            if encoder and example.lower is None:
                counts["passages encoded anew"] += 1
                example = example.encoded(encoder)
            yield example


def _computed(path: str, split: str, language: str, counts: Counter[str]) -> Iterator[Example]:
    for item in load([path], ReadOptions("parquet"), Counter()):
        if isinstance(item, Reject):
            raise ProdropError(str(item))
        if has_links(item):
            detect_markers(item, language)
            yield from examples_of(item, split)
        else:
            counts["documents without links, left out"] += 1


def _stored(path: str, encoder: "Encoder | None") -> Iterator[Example]:
    try:
        file = pq.ParquetFile(
            pa.BufferReader(storage.read_bytes(path)), page_checksum_verification=True
        )
        metadata = file.schema_arrow.metadata
        if int(metadata[_VERSION]) != RANKER_FEATURE_VERSION:
            raise ProdropError(f"{path} has the features of a newer release; upgrade prodrop")
        spec = json.loads(metadata[_ENCODER])
        keeps_states = not encoder or (bool(spec) and encoder.spec.is_like(EncoderSpec(*spec)))
        for batch in file.iter_batches(batch_size=2):
            yield _example(batch, keeps_states)
    except (pa.ArrowException, OSError, KeyError, TypeError, ValueError) as error:
        raise ProdropError(f"{path}: the Parquet file is damaged or cut off: {error}") from None


def _example(batch: pa.RecordBatch, keeps_states: bool) -> Example:
    rows = batch.drop_columns(["arrays"]).to_pylist()
    stored = [
        {each["name"].as_py(): _array(each) for each in row.values} for row in batch["arrays"]
    ]
    forms = [
        Form(
            gold,
            Words(
                language=language_in(gold).code,
                speech=Speech(*(arrays[name] for name in Speech._fields)),
                **{name: arrays[name] for name in _OF_WORDS},
            ),
            arrays["origins"],
        )
        for gold, arrays in zip(documents_of(rows), stored, strict=True)
    ]
    for form in forms:
        detect_markers(form.gold)
    example = Example(forms, rows[0]["labels_objects"], stored[0]["ngrams"])
    if not keeps_states or rows[0]["states"] is None:
        return example
    pieces = Pieces(*(stored[0][name] for name in Pieces._fields))
    lower = np.frombuffer(rows[0]["states"], np.float16).reshape(len(pieces.ids), -1)
    return example._replace(pieces=pieces, lower=lower.copy())


def _array(stored: pa.StructScalar) -> np.ndarray:
    values, width = stored["values"].values.to_numpy(), stored["width"].as_py()
    values = values.astype(np.int64 if stored["name"].as_py() == "senses" else np.int32)
    return values.reshape(-1, width) if width else values
