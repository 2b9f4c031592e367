from dataclasses import replace

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from generated import documents
from hypothesis import given
from jobs import ROOT, SAMPLES, convert, corpus, put, record, results

import prodrop
from schemas.tables import TABLES
from transforms.formats.source import Source
from transforms.formats.tables import parquet
from transforms.formats.tables.shards import read


@pytest.fixture(scope="module")
def shards(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shards")
    put(folder / "in/a-train.conllu", corpus("a", 3))
    put(folder / "in/b-dev.conllu", corpus("a", 2))
    assert convert(folder / "in", folder / "out") == 0
    return folder / "out/parquet"


@given(documents())
def test_a_document_comes_back_whole(document):
    data = parquet.shard_bytes(parquet.documents_table([document]))
    assert list(read(Source(data))) == [document]


@pytest.mark.parametrize(
    ("table", "rows"), [("documents", 5), ("markers", 15), ("mentions", 25), ("candidates", 25)]
)
def test_pyarrow_pandas_and_duckdb_load_each_table(shards, table, rows):
    assert pq.read_table(shards / table).num_rows == rows
    frame = pd.read_parquet(shards / table)
    assert (len(frame), frame["doc_id"].nunique(), frame["doc_key"].nunique()) == (rows, 3, 5)
    query = "select split, count(*) from read_parquet(?) group by split order by split"
    counts = duckdb.execute(query, [f"{shards / table}/*/*.parquet"]).fetchall()
    assert counts == [("dev", rows * 2 // 5), ("train", rows * 3 // 5)]


@pytest.mark.parametrize("table", TABLES)
def test_a_shard_is_versioned_described_and_zstd(shards, table):
    file = pq.ParquetFile(next((shards / table).glob("*/*.parquet")))
    assert file.schema_arrow.metadata[b"prodrop.format_version"] == b"2"
    assert all(field.metadata[b"description"] for field in file.schema_arrow)
    assert file.metadata.row_group(0).column(0).compression == "ZSTD"


def test_datasets_opens_each_table_though_a_split_has_no_mention(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    import datasets

    assert convert(ROOT / "tests/cases/parquet-shards/corpus", tmp_path / "out") == 0
    for table in TABLES:
        paths = sorted(map(str, (tmp_path / "out/parquet" / table).glob("*/*.parquet")))
        sizes = [pq.read_metadata(path).num_rows for path in paths]
        rows = datasets.load_dataset("parquet", data_files=paths, cache_dir=str(tmp_path))["train"]
        assert all(sizes) and len(rows) == sum(sizes)
        if table == "documents":
            assert [len(each.mentions) for each in parquet.documents_of(rows)] == [0, 2]


def test_other_columns_are_passed_over_and_a_missing_one_takes_its_default(shards):
    given = [replace(each, split=None, markers=[]) for each in prodrop.read(shards)]
    table = parquet.documents_table([replace(each, meta={"a.b": "c"}) for each in given])
    table = table.drop_columns("meta").append_column("fold", pa.array(range(len(given))))
    assert parquet.documents_of(table) == parquet.documents_of(table.to_pylist()) == given


def test_markers_say_what_they_are(shards):
    columns = ["sentence", "word", "tag", "status", "referential", "inferred"]
    rows = pq.read_table(shards / "markers", columns=columns).to_pylist()[:3]
    assert [tuple(row.values()) for row in rows] == [
        (0, 1, "P1sg", "dropped", True, False),
        (0, 2, "A3sg", "overt", True, False),
        (1, 2, "A1sg", "dropped", True, False),
    ]


def test_raw_text_and_dialogs_convert_the_same_from_their_shards(tmp_path):
    assert convert(SAMPLES, tmp_path / "first") == 0
    assert convert(tmp_path / "first/parquet", tmp_path / "second") == 0
    first, second = (results(tmp_path / name) for name in ("first", "second"))
    texts = [name for name in first if not name.startswith(("parquet", "manifest"))]
    assert len(texts) == 8
    assert [second[name] for name in texts] == [first[name] for name in texts]
    assert record(tmp_path / "second")["counts"] == record(tmp_path / "first")["counts"]
    assert set(pq.read_table(tmp_path / "first/parquet/markers")["referential"].to_pylist()) == {
        True,
        False,
        None,
    }


def test_every_real_file_comes_back_byte_for_byte_and_again_from_shards(corpora, tmp_path):
    patterns = ("corefud/*.conllu", "ud-turkish/*/*.conllu", "itcc/*.conllu")
    paths = [path for pattern in patterns for path in corpora.glob(pattern)]
    assert len(paths) == 19
    for path in paths:
        put(tmp_path / "in" / path.name, path.read_bytes())
    flags = ("--analyzer", "none", "--to")
    assert convert(tmp_path / "in", tmp_path / "first", *flags, "corefud,parquet") == 0
    assert convert(tmp_path / "first/parquet", tmp_path / "second", *flags, "corefud") == 0
    for name in ("first", "second"):
        assert results(tmp_path / name / "corefud") == results(tmp_path / "in")


def _newer(table):
    return table.replace_schema_metadata(table.schema.metadata | {b"prodrop.format_version": b"9"})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: parquet.shard_bytes(table)[:-40], "damaged or cut off"),
        (lambda table: parquet.shard_bytes(_newer(table)), "format version 9.*upgrade"),
        (lambda table: parquet.shard_bytes(pa.table({"a": [1]})), "no column plainly holds text"),
    ],
)
def test_a_bad_shard_is_named(shards, tmp_path, change, message):
    table = pq.ParquetFile(next(shards.glob("documents/*/*.parquet"))).read()
    with pytest.raises(prodrop.ProdropError, match=f"a.parquet.*{message}"):
        prodrop.read(put(tmp_path / "a.parquet", change(table)))


def test_a_stored_source_cannot_lead_out_of_the_folder(shards, tmp_path):
    document = replace(prodrop.read(shards)[0], source="../../elsewhere")
    path = put(tmp_path / "a.parquet", parquet.shard_bytes(parquet.documents_table([document])))
    with pytest.raises(prodrop.ProdropError, match="not a path below a folder"):
        prodrop.read(path)
