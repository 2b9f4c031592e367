import csv
import gzip
import io
import json
from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from notations import fairy_tale, read_all

import prodrop
from pipelines import convert
from schemas.document import Document
from transforms.reading import pieces
from transforms.reading.inputs import ReadOptions
from transforms.reading.loading import load

ROWS = [("a7", 'Elif geldi; "Açım,"\ndedi.'), ("007", "Çantasını açtı.")]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


CLEAN = as_csv([("id", "görüş"), *ROWS])
EXCEL = as_csv([("ID", "görüş"), *ROWS], delimiter=";")


def save(path, rows):
    if path.suffix == ".parquet":
        names, *others = rows
        table = pa.Table.from_pylist([dict(zip(names, row, strict=True)) for row in others])
        pq.write_table(table, path, row_group_size=37)
    else:
        data = as_csv(rows).encode()
        path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


def loaded(path, content=None, counts=None, **options):
    if content is not None:
        path.write_bytes(content.encode(options.get("encoding", "utf-8")))
    return list(load([str(path)], ReadOptions(**options), Counter() if counts is None else counts))


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.csv", CLEAN, {}),
        ("a.csv", CLEAN.replace("\r\n", "\r"), {}),
        ("a.CSV", f"\ufeff{EXCEL};\r\n\r\n", {}),
        ("a.csv", f"sep=;\r\n{EXCEL}", {}),
        ("a.csv", f"Görüşler, Mayıs;\r\n;\r\n{EXCEL}", {}),
        (
            "a.csv",
            ";Anket;\r\n"
            + as_csv([("id", "görüş", "kent"), *((*r, "Van") for r in ROWS)], delimiter=";"),
            {},
        ),
        ("a.csv", EXCEL, {"encoding": "cp1254", "text_column": "GÖRÜŞ"}),
        ("a.tsv", as_csv([("id", "text"), *ROWS], delimiter="\t"), {}),
        (
            "a.txt",
            as_csv([("no", "g"), *ROWS], delimiter="\t"),
            {"encoding": "utf-16", "id_column": "no"},
        ),
    ],
)
def test_a_table_as_spreadsheets_save_it(name, content, options, tmp_path):
    assert [(each.id, each.text) for each in loaded(tmp_path / name, content, **options)] == ROWS


@given(st.lists(st.text('aş ,;"\t\r\n').map("Ali{}".format), min_size=1), st.sampled_from(",;\t"))
def test_any_text_comes_back_from_its_cell(texts, separator):
    content = as_csv([("id", "text"), *enumerate(texts)], delimiter=separator)
    assert [each.text for each in read_all("csv", content)] == texts


def test_one_column_needs_no_quotes_and_rows_keep_their_numbers(tmp_path):
    found = loaded(tmp_path / "a.csv", 'görüş\nAli geldi, oturdu\n"Gel" dedi, gitti\n')
    assert [each.text for each in found] == ["Ali geldi, oturdu", '"Gel" dedi, gitti']
    counts = Counter()
    [last] = loaded(tmp_path / "a.csv", "puan,kent,yorum\n3,Van,\n5,Muş,Güzel\n", counts)
    assert (last.id, last.meta) == ("a-2", {"table.puan": "5", "table.kent": "Muş"})
    assert counts == {"repaired/rows with no text skipped": 1}


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("soru,cevap\nNe oldu?,Ali geldi.\n", {}, "soru, cevap'; name one with --text_column"),
        (
            CLEAN,
            {"text_column": "metin"},
            "no column is named 'metin'; the columns are 'id, görüş'",
        ),
        ("1,Ali geldi.\n2,Ece gitti.\n", {}, "the first row must name the columns"),
        ("Ali geldi.\nEce gitti.\n", {}, "the first row must name the columns"),
    ],
)
def test_a_table_that_is_unclear_is_refused(content, options, cause, tmp_path):
    [reject] = loaded(tmp_path / "a.csv", content, **options)
    assert (reject.line, cause in reject.reason) == (1, True), reject


def test_excels_other_files_name_their_cause(tmp_path):
    for name, data, cause in [
        ("a.csv", EXCEL.encode("cp1254"), "--encoding windows-1254"),
        ("a.xlsx", b"PK\3\4\0\0", "CSV UTF-8"),
    ]:
        (tmp_path / name).write_bytes(data)
        with pytest.raises(prodrop.ProdropError, match=cause):
            prodrop.read(tmp_path / name)


def test_a_broken_row_is_rejected_alone(tmp_path):
    found = loaded(tmp_path / "a.csv", 'id,text\n1,"Açık\n2,"İyi."\n3,Geldi, gitti.\n4,Son.\n')
    assert [(isinstance(each, Document), each.line) for each in found] == [
        (False, 2),
        (True, 3),
        (False, 4),
        (True, 5),
    ]


@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
def test_a_speaker_column_makes_turns(name, tmp_path):
    rows = [
        (1, "Ece", "Geldim.", "09:00"),
        (2, "Ali", "Gittim.", "10:00"),
        (1, "Can", "Peki.", "11:00"),
    ]
    path = save(tmp_path / name, [("çağrı", "kim", "söz", "zaman"), *rows])
    first, second = prodrop.read(path, id_column="çağrı", speaker_column="kim")
    assert (first.id, first.text, second.id) == ("1", "Ece: Geldim.\nCan: Peki.", "2")
    assert [turn.time for turn in first.turns] == ["09:00", "11:00"]


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.parquet"])
@pytest.mark.parametrize("options", [{}, {"id_column": "no", "speaker_column": "kim"}])
def test_a_large_table_is_cut_between_documents(name, options, tmp_path, monkeypatch):
    rows = [(n // 3, "AB"[n % 2], f'Geldi.\n{n},"x"\n\nGitti.' * bool(n % 7)) for n in range(300)]
    path = save(tmp_path / name, [("no", "kim", "text"), *rows])
    whole = loaded(path, **options)
    monkeypatch.setattr(pieces, "PIECE_WORDS", 40)
    cuts = []
    monkeypatch.setattr(pieces.storage, "checksum", lambda data: str(cuts.append(data)))
    cut = loaded(path, **options)
    assert len(cuts) > 20 and len(whole) == (100 if options else 257)
    assert (cut, [each.line for each in cut]) == (whole, [each.line for each in whole])


def test_a_dialog_whose_rows_lie_in_two_slices_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(pieces, "PIECE_WORDS", 5)
    rows = [("id", "kim", "text"), *((n % 20, "A", "Geldim.") for n in range(40))]
    [reject] = loaded(save(tmp_path / "a.csv", rows), speaker_column="kim")
    assert (reject.line, "sort the table" in reject.reason) == (22, True)


def test_a_folders_tables_convert_and_its_splits_and_links_are_skipped(tmp_path, capsys):
    folder, output = tmp_path / "in", tmp_path / "out"
    folder.mkdir()
    save(folder / "a.csv", [("id", "text"), ROWS[0]])
    save(folder / "a.parquet", [("id", "text"), ROWS[1]])
    (folder / "splits.tsv").write_text("a7\tdev\n007\ttest\n")
    prodrop.write(fairy_tale(), folder / "links.csv")
    assert convert.main(["--input", str(folder), "--output", str(output), "--to", "parquet"]) == 0
    assert "(name it with --text_column): 2" in capsys.readouterr().out
    inputs = json.loads((output / "manifest.json").read_bytes())["inputs"]
    assert [(each["source"], len(each["sha256"])) for each in inputs] == [("a", 1), ("a~2", 1)]
    found = [(each.source, each.id, each.text) for each in prodrop.read(output / "parquet")]
    assert found == [("a", *ROWS[0]), ("a~2", *ROWS[1])]
    with pytest.raises(prodrop.ProdropError, match="`links` table"):
        prodrop.read(folder / "links.csv")
