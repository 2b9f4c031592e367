import json
import shutil

import pytest
from jobs import convert, corpus, put, record

from pipelines.verify import main


@pytest.fixture
def out(tmp_path):
    assert convert(put(tmp_path / "a.conllu", corpus()), tmp_path / "out") == 0
    return tmp_path / "out"


def test_a_copy_of_a_folder_is_whole_and_may_hold_notes(out, capsys):
    copy = shutil.copytree(out, out.with_name("copy"))
    put(copy / "notes.txt", "mine")
    assert main([str(copy)]) == 0
    assert "is whole: 8 files" in capsys.readouterr().out


def _swap_a_letter(path):
    put(path, path.read_bytes().replace(b"Annem", b"Annen"))


def _set(out, **values):
    put(out / "manifest.json", json.dumps(record(out) | values))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda out: (out / "itcc/a.itcc").unlink(), "missing: itcc/a.itcc"),
        (lambda out: put(out / "itcc/a.itcc", "x"), "itcc/a.itcc has 1 bytes"),
        (lambda out: _swap_a_letter(out / "itcc/a.itcc"), "itcc/a.itcc has another checksum"),
        (lambda out: put(out / "parquet/markers/split=dev/x.parquet", "x"), "not in the manifest"),
        (lambda out: (out / "manifest.json").unlink(), "did not finish"),
        (lambda out: put(out / "manifest.json", "{"), "is damaged"),
        (lambda out: _set(out, format_version=9), "format version 9"),
        (lambda out: _set(out, files=[{"path": "../x", "size": 1, "sha256": ""}]), "outside"),
        (shutil.rmtree, "no such folder"),
    ],
)
def test_names_what_is_wrong(out, capsys, damage, message):
    damage(out)
    assert main([str(out)]) == 1
    assert message in capsys.readouterr().err
