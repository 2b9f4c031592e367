import random

import pytest

import prodrop
from benchmarks.scoring_damage import as_text, damaged, made_up
from transforms.reading.inputs import ReadOptions
from transforms.scoring import batches
from transforms.scoring.rules import make_request

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def texts(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_WORDS", 75)
    monkeypatch.setattr(batches, "LEAST_BYTES", 0)
    rng = random.Random(0)
    key = [made_up(rng, 60, 30, f"d{number}") for number in range(9)]
    return as_text(key), as_text(damaged(rng, each, 0.2, repeats=0.05) for each in key)


def in_batches(folder, key, response):
    paths = folder / "key.conllu", folder / "response.conllu"
    for path, text in zip(paths, (key, response), strict=True):
        path.write_bytes(text.encode())
    request = make_request(["all"], "head", False, "dependent")
    return batches.score_in_batches(*map(str, paths), ReadOptions(), request), paths


def declared_once(text):
    line = "# global.Entity = eid-etype-head-other\n"
    short = text.replace(line, "# global.Entity = eid-head\n", 1).replace(line, "")
    return short.replace("--", "-")


@pytest.mark.parametrize(
    "change",
    [
        str,
        declared_once,
        lambda text: text.replace("\n\n", "\n\n\n").replace("\n", "\r\n"),
        "\ufeff{}".format,
    ],
    ids=["as written", "fields declared once", "CRLF and stray lines", "BOM"],
)
def test_batches_give_the_scores_and_warnings_of_whole_files(tmp_path, texts, change):
    scores, paths = in_batches(tmp_path, texts[0], change(texts[1]))
    whole = prodrop.score(*paths)
    assert scores == whole
    assert scores.warnings == whole.warnings != []
    assert scores.intervals(20) == whole.intervals(20)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text[:-300],
        lambda text: text[: text.index("# newdoc id = d8")],
        lambda text: text.replace("newdoc id = d7", "newdoc id = other"),
        lambda text: text.replace("\tw3\t", "\tW3\t", 1),
    ],
    ids=["cut off", "document missing", "document renamed", "word respelled"],
)
def test_any_surprise_is_left_to_reading_the_files_whole(tmp_path, texts, change):
    assert in_batches(tmp_path, texts[0], change(texts[1]))[0] is None


@pytest.mark.parametrize("notation", ["itcc", "ontonotes"])
def test_the_response_may_be_in_another_notation(tmp_path, texts, notation):
    _, (_, response) = in_batches(tmp_path, *texts)
    scores, paths = in_batches(tmp_path, texts[0], as_text(prodrop.read(response), notation))
    whole = prodrop.score(*paths)
    assert (scores, scores.warnings) == (whole, whole.warnings)


def test_documents_in_another_order_are_not_paired_by_place(tmp_path, texts, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_WORDS", 1)
    swapped = texts[0].replace("id = d1\n", "id = x\n").replace("id = d2\n", "id = d1\n")
    assert in_batches(tmp_path, texts[0], swapped.replace("id = x\n", "id = d2\n"))[0] is None
