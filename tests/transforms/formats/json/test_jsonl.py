import importlib.util
import json
import sys
from dataclasses import replace

import pytest
from notations import fairy_tale, shown, written
from raw_corpora import TANGRAM, read_one, rejection

import prodrop

FOREIGN = {
    "doc_key": "nw/1",
    "sentences": [["Ada", "geldi"], ["*pro*", "oturdu"]],
    "speakers": [["A", "A"], ["B", "B"]],
    "clusters": [[[0, 0], [2, 2]]],
}


def test_offsets_run_over_the_document_with_zeros_as_tokens():
    record = json.loads(written("jsonl", fairy_tale())[0])
    assert (record["doc_key"], record["doc_id"]) == ("nw/masal_0", "masal")
    assert record["sentences"][1] == ["*pro*", "Sonra", "*pro*", "sattı", "."]
    assert record["speakers"] == [["-"] * 7, ["-"] * 5]
    assert record["clusters"] == [[[0, 0], [1, 1], [2, 2], [7, 7]], [[3, 4], [9, 9]]]
    assert record["zeros"][-1] == {"token": 9, "owner": 10, "tag": "Obj", "given": False}


def test_fastcorefs_own_reader_loads_what_we_write(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    import datasets
    from tokenizers import Tokenizer, models
    from transformers import PreTrainedTokenizerFast

    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path)
    # The package's `__init__` loads its models, which the reader does not need.
    package = importlib.util.module_from_spec(importlib.util.find_spec("fastcoref"))
    monkeypatch.setitem(sys.modules, "fastcoref", package)
    reader = importlib.import_module("fastcoref.utilities.coref_dataset")
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=Tokenizer(models.WordLevel({"?": 0}, "?")))
    documents = [fairy_tale(), *prodrop.read(TANGRAM), replace(fairy_tale(), mentions=[])]
    prodrop.write(documents, tmp_path / "train.jsonl")
    rows = reader.create(str(tmp_path / "train.jsonl"), tokenizer, None)
    assert [row["num_clusters"] for row in rows] == [len(each.chains) for each in documents]
    assert [row["doc_key"][:3] for row in rows] == ["nw/", "tc/", "nw/"]
    first, last = rows[0]["clusters"][1][0]
    assert rows[0]["tokens"][first : last + 1] == ["kırık", "saatini"]


def test_a_foreign_record_gets_its_owners_by_rule():
    document, source = read_one("jsonl", FOREIGN | {"ner": []})
    assert shown(document) == [["Ada", "oturdu{Pro}"]]
    assert [each.speaker for each in document.sentences] == ["A", "B"]
    assert source.repairs["owner of a zero found by rule"] == 1
    assert source.losses == {"the key 'ner'": 1}


def test_layer_chooses_a_models_clusters():
    record = FOREIGN | {"predicted_clusters": [[[0, 1]]]}
    assert shown(read_one("jsonl", record)[0]) == [["Ada", "oturdu{Pro}"]]
    assert shown(read_one("jsonl", record, layer="predicted_clusters")[0]) == [["Ada geldi"]]


def test_a_token_cannot_break_a_row():
    document, source = read_one("jsonl", {"sentences": [["a\tb", "\n"], []]})
    assert [each.forms for each in document.sentences] == [["a b", "_"]]
    assert source.losses == {"white space in tokens": 2}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"sentences": None}, "has no `sentences`"),
        ({"sentences": [["a", 1]]}, "arrays of strings"),
        ({"speakers": [["A"]]}, "the shape of `sentences`"),
        ({"clusters": [[[0, 4]]]}, "out of range"),
        ({"clusters": [[[-1, 0]]]}, "out of range"),
        ({"clusters": [[[1, 0]]]}, "ends before it starts"),
        ({"clusters": [[0, 1]]}, "must be [first, last]"),
        ({"clusters": [[[0, 1]]] * 201}, "nest past the limit"),
        ({"zeros": [{"token": 1}]}, "not *pro*"),
        ({"zeros": [{"token": 2, "owner": 1}]}, "another sentence"),
        ({"zeros": [{"token": 2, "owner": 2}]}, "is no word"),
        ({"zeros": [{"token": 2, "tag": "A4"}]}, "unknown marker"),
    ],
)
def test_a_fault_is_named(change, reason):
    reject = rejection("jsonl", FOREIGN | change)
    assert (reject.line, reject.document) == (1, "nw/1") and reason in reject.reason
