import pytest
from treebank import tiny_treebank

import prodrop
from pipelines import convert, train_analyzer
from transforms.languages.turkish.morphology.model_file import parse_model


@pytest.fixture
def treebank(tmp_path):
    path = tmp_path / "tiny-train.conllu"
    path.write_text(tiny_treebank(), encoding="utf-8")
    return path


def train(treebank, output, *flags):
    return train_analyzer.main(["--input", str(treebank), "--output", str(output), *flags])


def test_the_seed_alone_decides_the_bytes(treebank, tmp_path):
    models = []
    for seed in "001":
        assert train(treebank, tmp_path / "model.npz", "--epochs", "2", "--seed", seed) == 0
        models.append((tmp_path / "model.npz").read_bytes())
    assert models[0] == models[1] != models[2]


def test_convert_uses_a_trained_model(treebank, tmp_path):
    model, text = tmp_path / "mine.npz", tmp_path / "a.txt"
    (tmp_path / "words.dict").write_text("ceket [A:NoVoicing]\n", encoding="utf-8")
    lexicon = ("--lexicon", str(tmp_path / "words.dict"))
    assert train(treebank, model, "--epochs", "10", "--style", "tiny", *lexicon) == 0
    assert parse_model(model.read_bytes()).lexicon["ceket"].sounds == "NoVoicing"
    text.write_text("Sen ceketimi getirdin.", encoding="utf-8")
    flags = ["--input", text, "--output", tmp_path / "out", "--analyzer_model", model]
    assert convert.main([*map(str, flags), "--to", "corefud"]) == 0
    (document,) = prodrop.read(tmp_path / "out/corefud/a.conllu")
    assert document.analyzer == "builtin mine.npz"
    assert document.sentences[0].deprels == ["nsubj", "obj", "root", "punct"]
    assert [(m.tag, m.status) for m in document.markers] == [("P1sg", "dropped"), ("A2sg", "overt")]


def test_sentences_without_a_tree_are_counted(treebank, tmp_path, capsys):
    treebank.write_text(tiny_treebank().replace("\t0\troot", "\t1\tdep"), encoding="utf-8")
    assert train(treebank, tmp_path / "model.npz") == 1
    message = capsys.readouterr().err
    assert "left out 72 sentences without a tree" in message
    assert "at least 20 sentences" in message


def test_wrong_usage_is_refused_before_training(treebank, tmp_path, capsys):
    assert train(treebank, tmp_path / "model.npz", "--style", "boun") == 2
    assert train(treebank, tmp_path) == 2
    assert train(treebank, treebank) == 2
    message = capsys.readouterr().err
    assert "choose from tiny" in message and "is a folder" in message and "an input" in message
    assert "epoch" not in message
    assert treebank.read_text(encoding="utf-8") == tiny_treebank()
