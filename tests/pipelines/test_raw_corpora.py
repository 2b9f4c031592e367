"""METU, MTCC, XCES, text and dialogs, through the whole command."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from raw_corpora import CAT_CONLL, LABELBOX, MTCC, TANGRAM, TREEBANK, XCES, shown_chains

from pipelines.convert import main
from transforms.reading.inputs import ReadOptions
from transforms.reading.loading import load_documents
from transforms.writing import layout

INPUTS = {
    **{f"metu/{name}": data for name, data in TREEBANK.items()},
    "metu.conll": CAT_CONLL.encode(),
    "mtcc/00001111.xml": MTCC.encode(),
    "kış.xcs": XCES.encode("windows-1254"),
    "not.txt": "Annem geldi. Çantasını açtı.".encode(),
    "haber.jsonl": b'{"id": 7, "text": "Geldim."}\n{"text": "Gittin."}\n',
    "export.ndjson": (json.dumps(LABELBOX) + "\n").encode() * 2,
    "tangram.json": TANGRAM.read_bytes(),
}


def write_files(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return str(folder)


def convert(source, output, *flags):
    return main(["--input", str(source), "--output", str(output), *flags])


def load(path):
    return {each.key: each for each in load_documents([str(path)], ReadOptions())}


def files_of(folder):
    paths = (path for name in layout.OUTPUTS for path in (folder / name).rglob("*.*"))
    return {p.relative_to(folder): p.read_bytes() for p in paths if "parquet" not in p.parts[-4:]}


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    folder = tmp_path_factory.mktemp("raw")
    flags = ["--to", ",".join(layout.OUTPUTS), "--treebank", write_files(folder / "tb", TREEBANK)]
    assert convert(write_files(folder / "in", INPUTS), folder / "out", *flags) == 0
    return folder / "out"


def test_each_file_is_told_by_its_content_and_analysed(output):
    documents = load(output / "parquet")
    assert {key: (each.format, each.analyzer) for key, each in documents.items()} == {
        "metu/00001111#0": ("metu", None),
        "metu#0": ("itcc", None),
        "mtcc/00001111#0": ("mtcc", None),
        "kış#0": ("xces", "builtin"),
        "not#0": ("text", "builtin"),
        "haber#0": ("text", "builtin"),
        "haber#1": ("text", "builtin"),
        "export#0": ("labelbox", "builtin"),
        "export#1": ("labelbox", "builtin"),
        "tangram#0": ("dialog", "builtin"),
    }
    paragraphs = [each.id for each in documents["metu/00001111#0"].sentences]
    assert paragraphs == ["000011112.1", "0000111110.1"]


def test_their_corefud_is_valid(output):
    validator = [Path(sys.executable).parent / "udvalidate", "--lang", "tr", "--level", "2"]
    for path in (output / "corefud").rglob("*.conllu"):
        result = subprocess.run([*validator, "--coref", path], capture_output=True, text=True)
        assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("notation", ["corefud", "itcc", "ontonotes", "clones", "dialog"])
def test_each_notation_keeps_the_chains(output, notation):
    stored, written = load(output / "parquet"), load(output / notation)

    def chains(document):
        shown = shown_chains(document).values()
        return sorted(sorted(text.partition("{")[:2] for text in chain) for chain in shown)

    assert stored.keys() == written.keys()
    assert all(chains(stored[key]) == chains(written[key]) for key in stored)


def test_parquet_gives_every_output_again(output, tmp_path):
    assert convert(output / "parquet", tmp_path, "--to", ",".join(layout.OUTPUTS)) == 0
    assert files_of(tmp_path) == files_of(output)


def test_a_dialog_comes_back_whole_from_dialog(output, tmp_path):
    assert convert(output / "dialog", tmp_path, "--to", "parquet") == 0
    before, after = load(output / "parquet"), load(tmp_path / "parquet")
    for key in ("tangram#0", "export#0", "export#1"):
        assert before[key].other_layers
        assert replace(after[key], format=before[key].format) == before[key]


@pytest.mark.parametrize("notation", ["dialog", "parquet"])
def test_another_layer_can_be_chosen_later(output, tmp_path, notation):
    stored = load(output / "parquet")["tangram#0"]
    assert convert(TANGRAM, tmp_path / "first", "--to", notation) == 0
    assert convert(tmp_path / "first" / notation, tmp_path / "out", "--layer", "model-b") == 0
    (chosen,) = load(tmp_path / "out" / "parquet").values()
    assert (chosen.layer, chosen.mentions) == ("model-b", stored.other_layers["model-b"])
    assert chosen.other_layers == {"model-a": stored.mentions}


def test_encoding_reaches_the_reader(tmp_path):
    files = {"a.txt": "Işık yandı.".encode("windows-1254")}
    flags = ["--encoding", "windows-1254", "--analyzer", "none"]
    assert convert(write_files(tmp_path / "in", files), tmp_path / "out", *flags) == 0
    assert load(tmp_path / "out" / "parquet")["a#0"].text == "Işık yandı."


def test_mtcc_may_share_a_folder_with_its_treebank(tmp_path):
    folder = write_files(tmp_path, TREEBANK | {"gold/00001111.xml": MTCC.encode()})
    (document,) = load_documents([folder], ReadOptions(treebank=folder))
    assert (document.source, len(document.mentions)) == ("gold/00001111", 3)


def test_rejects_name_the_broken_paragraph_and_the_missing_flag(tmp_path):
    files = TREEBANK | {"000011113.xml": b'<Set sentences="1">\n<S', "chains.xml": MTCC.encode()}
    assert convert(write_files(tmp_path / "in", files), tmp_path / "out") == 3
    lines = (tmp_path / "out" / "rejects.jsonl").read_text("utf-8").splitlines()
    rejects = {each["file"]: each for each in map(json.loads, lines)}
    assert rejects["000011113.xml"]["line"] == 2
    assert "--treebank" in rejects["chains.xml"]["reason"]
