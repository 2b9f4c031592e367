import shutil
import subprocess
import sys
from unittest import mock

import numpy as np
import pytest
import torch
from encoders import WIDTH, tiny_encoder
from jobs import ROOT, convert, put, results, run
from labelled import STORY, analysed, shown_chains

import prodrop
from pipelines import train as command
from schemas.errors import ProdropError
from transforms.features.embeddings import load_embedder
from transforms.features.words import describe_words
from transforms.ranker.card import Recipe, read_card
from transforms.ranker.loading import check_ranker, load_ranker, load_start
from transforms.ranker.problem import blocks, pose
from transforms.ranker.ranker import tensors
from transforms.ranker.training.examples import examples_of
from transforms.ranker.training.saving import ranker_bytes
from transforms.ranker.training.train import Source, train_ranker
from transforms.ranker.training.variants import bare, passages

WITHOUT_PRODROP = """
import sys, torch
model, (codes, ngrams, mentions, block) = torch.jit.load("r.pt").float(), torch.load("in.pt")
torch.save(model(model.encode(codes, model.read(codes, ngrams), *mentions), 0, *block), "out.pt")
assert not {"prodrop", "transforms", "schemas"} & set(sys.modules)
"""


@pytest.fixture(scope="module")
def shards(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shards")
    for number, name in enumerate(["Aylin", "Selin", "Pelin", "Tülin", "Evin", "Berin"]):
        split = "train" if number else "dev"
        put(folder / "in" / split / f"{number}.txt", STORY.replace("Nermin", name))
    flags = ("--to", "parquet,examples", "--encoder", tiny_encoder(folder / "encoder"))
    assert convert(folder / "in", folder / "out", *flags) == 0
    return folder / "out"


def train(shards, output, *flags):
    return command.main(["--shards", str(shards), "--output", str(output), *map(str, flags)])


def test_a_trained_ranker_has_learnt_and_says_from_what(shards, tmp_path):
    assert train(shards, tmp_path / "r.pt", "--epochs", "8", "--label_agreement", "0.6") == 0
    put(tmp_path / "in.txt", STORY)
    flags = ("--resolve", "links", "--ranker", tmp_path / "r.pt", "--to", "corefud")
    assert convert(tmp_path / "in.txt", tmp_path / "out", *flags) == 0
    assert prodrop.score(tmp_path / "in.txt", tmp_path / "out/corefud", match="exact")["conll"] > 90
    [resolved] = prodrop.read(tmp_path / "out/corefud")
    assert 0.4 < max(m.confidence for chain in resolved.chains.values() for m in chain[1:]) <= 0.6
    assert read_card(tmp_path / "r.pt").trained_on["train"]["documents"] == 5
    assert not (tmp_path / "r.pt.checkpoint").exists()


def test_a_run_that_is_interrupted_resumes_to_the_same_bytes(shards, tmp_path, monkeypatch, capsys):
    def interrupt(epoch):
        if epoch.number == 1:
            raise KeyboardInterrupt

    def in_new_process(name):
        flags = ["--shards", shards, "--output", tmp_path / name, "--epochs", "2"]
        line = [sys.executable, "-m", "pipelines.train", *flags]
        return subprocess.run(line, cwd=ROOT, check=True, capture_output=True, text=True).stderr

    monkeypatch.setattr(command, "_report", interrupt)
    assert train(shards, tmp_path / "cut.pt", "--epochs", "2") == 130
    shutil.copy(tmp_path / "cut.pt.checkpoint", tmp_path / "other.pt.checkpoint")
    printed = in_new_process("cut.pt")
    assert "resuming" in printed
    assert [line[:7] for line in printed.splitlines() if "epoch" in line] == ["epoch 2"]
    in_new_process("whole.pt")  # TorchScript numbers its classes through a whole process.
    monkeypatch.undo()
    assert (tmp_path / "cut.pt").read_bytes() == (tmp_path / "whole.pt").read_bytes()
    train(shards, tmp_path / "other.pt", "--epochs", "1")
    assert "starting anew" in capsys.readouterr().err


def test_the_file_scores_without_prodrop_as_the_trained_model_does(tmp_path):
    document = analysed(STORY)
    recipe = Recipe(epochs=1, ensemble=2)
    examples, embedder = list(examples_of(document, "train")), load_embedder("hashed")
    ranker = train_ranker([Source(examples * 2, examples, "tr")], recipe, embedder)
    text = ranker.read(describe_words(document), embedder.embed(document))
    cues = pose(document, text.words, ranker.detect(text), "links", ranker.card).cues
    codes, ngrams, *mentions = tensors(
        "cpu", text.words.codes, examples[0].ngrams, cues.codes, cues.places
    )
    block = tensors("cpu", *next(blocks(cues, 50, ranker.card))[2:])
    expected = ranker.module(ranker.module.encode(codes, text.states, *mentions), 0, *block)
    torch.save((codes, ngrams, mentions, block), tmp_path / "in.pt")
    (tmp_path / "r.pt").write_bytes(ranker_bytes(ranker))
    subprocess.run([sys.executable, "-I", "-c", WITHOUT_PRODROP], cwd=tmp_path, check=True)
    assert torch.allclose(torch.load(tmp_path / "out.pt"), expected, atol=1e-6)


def test_stored_examples_teach_exactly_what_documents_do(shards, tmp_path, capsys):
    flags = ("--encoder", shards.parent / "encoder", "--epochs", "2", "--frozen_epochs", "1")
    assert train(shards, tmp_path / "a.pt", *flags) == 0
    assert "shards: 6 passages read as examples\n" in capsys.readouterr().out
    assert train(shards / "parquet/documents", tmp_path / "b.pt", *flags) == 0
    assert "6 passages described anew, 6 passages encoded anew" in capsys.readouterr().out
    one, other = (load_start(str(tmp_path / name)) for name in ("a.pt", "b.pt"))
    assert one.card == other.card
    torch.testing.assert_close(one.weights, other.weights, rtol=0, atol=0)


def test_a_fine_tuned_encoder_resolves_from_a_folder_and_trains_further(shards, tmp_path):
    first = tiny_encoder(tmp_path / "first")
    assert train(shards, tmp_path / "r.pt", "--encoder", first, "--epochs", "8") == 0
    moved = shutil.move(first, tmp_path / "moved")
    flags = ("--resolve", "links", "--ranker", tmp_path / "r.pt", "--to", "corefud")
    source = put(tmp_path / "in.txt", STORY)
    assert convert(source, tmp_path / "out", *flags) == 1
    assert convert(source, tmp_path / "out", *flags, "--encoder", moved) == 0
    assert prodrop.score(source, tmp_path / "out/corefud", match="exact")["conll"] > 90
    flags = ("--start_from", tmp_path / "r.pt", "--encoder", moved, "--epochs", "1")
    assert train(shards, tmp_path / "more.pt", *flags) == 0
    one, more = (load_ranker(str(tmp_path / f"{n}.pt"), "tr", str(moved)) for n in ("r", "more"))
    assert one.module.adapters.count_nonzero() > len(one.module.adapters) * 0.9
    assert 0 < (one.module.adapters - more.module.adapters).abs().max() < 0.01


def test_frozen_epochs_keep_the_adapters_that_they_start_from(shards, tmp_path):
    encoder = ("--encoder", shards.parent / "encoder", "--epochs", "1")
    assert train(shards, tmp_path / "r.pt", *encoder) == 0
    start = load_start(str(tmp_path / "r.pt"))
    other = start._replace(weights=start.weights | {"adapters": start.weights["adapters"] + 0.05})
    learnt = []
    for number, each in enumerate((start, other)):
        with mock.patch("pipelines.train.load_start", return_value=each):
            flags = ("--start_from", "r.pt", "--frozen_epochs", "1")
            assert train(shards, tmp_path / f"{number}.pt", *encoder, *flags) == 0
        learnt.append(load_start(str(tmp_path / f"{number}.pt")).weights)
    name = "members.0.reader.embedding.1.weight"
    assert not torch.equal(learnt[0][name], learnt[1][name])


def test_every_folder_of_shards_is_learnt_and_predictions_only_as_taught(shards, tmp_path):
    put(tmp_path / "raw/train.txt", "Nermin kalktı. Çantasını aldı.")
    assert convert(tmp_path / "raw", tmp_path / "told", "--to", "examples", "--resolve", "all") == 0
    more = ("--shards", shutil.copytree(shards, tmp_path / "copy"), "--taught", tmp_path / "told")
    assert train(shards, tmp_path / "r.pt", *more, "--epochs", "1") == 0
    learnt = read_card(tmp_path / "r.pt").trained_on["train"]
    assert (learnt["documents"], learnt["taught documents"]) == (10, 1)


def test_going_on_from_the_shipped_ranker_needs_no_dev_split(tmp_path, capsys):
    put(tmp_path / "in/train.txt", STORY)
    assert convert(tmp_path / "in", tmp_path / "out", "--to", "examples") == 0
    assert train(tmp_path / "out", tmp_path / "r.pt", "--start_from", "small") == 0
    shipped, ours, document = (
        load_ranker(None),
        load_ranker(str(tmp_path / "r.pt")),
        analysed(STORY),
    )
    assert ours.card.trained_on["started_from"] == shipped.name
    assert (ours.card.decoding, ours.card.surest) == (shipped.card.decoding, shipped.card.surest)
    document.mentions = ours.resolve(document, "all", 50)
    assert shown_chains(document) == shown_chains(analysed(STORY))
    assert train(tmp_path / "out", tmp_path / "r.pt", "--start_from", "small", "--ensemble", 2) == 2
    old = ROOT / "tests/released/v1/ranker.pt"
    assert train(tmp_path / "out", tmp_path / "r.pt", "--start_from", old) == 1
    assert "start from small" in capsys.readouterr().err


def test_one_worker_or_two_resolve_to_the_same_bytes(shards, tmp_path):
    source = shards.parent / "in"
    assert convert(source, tmp_path / "one", "--resolve", "all") == 0
    workers = ("--direct_num_workers=2", "--direct_running_mode=multi_processing")
    run(source, tmp_path / "two", "--resolve", "all", *workers)
    assert results(tmp_path / "one") == results(tmp_path / "two")


def test_the_papers_ranker_on_an_encoder(shards, tmp_path):
    flags = ("--preset", "paper", "--embeddings", f"hf:{shards.parent}/encoder", "--epochs", "20")
    assert train(shards, tmp_path / "r.pt", *flags) == 0
    ranker = load_ranker(str(tmp_path / "r.pt"))
    assert (ranker.card.preset, ranker.card.vector_width) == ("paper", WIDTH)
    gold, document = (analysed(STORY.replace("Nermin", "Aylin")) for _ in range(2))
    document.mentions = ranker.resolve(document, "links", 50)
    assert shown_chains(document) == shown_chains(gold)


def test_vectors_are_looked_for_beside_the_ranker(shards, tmp_path):
    vectors = put(tmp_path / "v.vec", "2 2\nçok 1 2\nsabah 3 1\n")
    flags = ("--preset", "paper", "--no_features", "--embeddings", f"fasttext:{vectors}")
    assert train(shards, tmp_path / "moved/r.pt", *flags, "--epochs", "1") == 0
    vectors.unlink()
    load_embedder.cache_clear()
    with pytest.raises(ProdropError, match="needs the embeddings"):
        check_ranker(str(tmp_path / "moved/r.pt"), "tr")
    put(tmp_path / "moved/v.vec", "1 2\nçok 1 2\n")
    fingerprint = check_ranker(str(tmp_path / "moved/r.pt"), "tr")
    put(tmp_path / "moved/v.vec", "1 2\nçok 2 2\n")
    assert check_ranker(str(tmp_path / "moved/r.pt"), "tr") != fingerprint
    load_embedder.cache_clear()
    put(tmp_path / "moved/v.vec", "1 3\nçok 1 2 3\n")
    with pytest.raises(ProdropError, match="vectors of 2 numbers"):
        check_ranker(str(tmp_path / "moved/r.pt"), "tr")


@pytest.mark.parametrize("mode", ["none", "all"])
def test_shards_without_gold_links_are_refused(tmp_path, capsys, mode):
    for split in ("train", "dev"):
        put(tmp_path / "in" / f"{split}.txt", "Nermin kalktı. Çantasını aldı.")
    assert convert(tmp_path / "in", tmp_path / "out", "--to", "parquet", "--resolve", mode) == 0
    assert train(tmp_path / "out", tmp_path / "r.pt") == 1
    assert "no document with gold links" in capsys.readouterr().err


def test_bad_shards_and_flags_say_what_is_wrong(shards, tmp_path, capsys):
    def refusal(folder, *flags):
        return train(folder, tmp_path / "r.pt", *flags), capsys.readouterr().err

    assert "no shard" in refusal(tmp_path)[1]
    assert refusal(shards, "--no_features")[0] == refusal(shards, "--embeddings", "elmo")[0] == 2
    copy = shutil.copytree(shards, tmp_path / "copy")
    for table in ("examples", "documents"):
        next(copy.glob(f"parquet/{table}/split=train/*")).write_bytes(b"PAR1 cut off")
        assert "damaged" in refusal(copy)[1]
        shutil.rmtree(copy / "parquet/examples", ignore_errors=True)
    shutil.rmtree(copy / "parquet/documents/split=dev")
    assert "no dev split" in refusal(copy)[1]


def test_passages_and_bare_text_keep_every_mention():
    document = analysed(('— "[Ali](a) geldi{A3sg a}," dedim{A1sg b}.\n\n' + STORY) * 60)
    shown = list(map(document.text_of, document.mentions))
    parts = list(passages(document))
    assert np.ptp([each.word_count for each in parts]) < 20 < len(parts) * 20
    assert [part.text_of(each) for part in parts for each in part.mentions] == shown
    plain, origins = bare(document)
    assert origins[:6] == [0, 3, 4, 5, 7, 8]
    assert plain.sentences[0].forms == ["Ali", "geldi", ",", "dedim", "."]
    assert list(map(plain.text_of, plain.mentions)) == shown
