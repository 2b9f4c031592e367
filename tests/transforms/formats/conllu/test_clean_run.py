"""Reading over arrays must give what reading row by row gives, however late it is asked."""

import copy
import gc
import pickle
import random
import weakref
from collections import Counter
from dataclasses import replace

import pytest
from jobs import TRAPS, corpus
from notations import written

from benchmarks.scoring_damage import as_text, damaged, made_up, scattered
from schemas.document import Document
from schemas.sentence import Sentence
from schemas.undecoded import COREFERENCE, LATER_COLUMNS, marker_count, mention_counts
from transforms.analysis.analyzers import analyze_documents
from transforms.analysis.markers import detect_markers_on_demand
from transforms.formats.conllu import corefud
from transforms.formats.conllu.row_arrays import Rows
from transforms.formats.registry import read_source
from transforms.formats.source import Source

TEXT = corpus("a", 2) + TRAPS + corpus("b")
SCRAPS = [*'\t\n #"_-.019()|<', "", "\n\n", "\n# newdoc\n", "\n#\tEntity=(x\n"]
BRACKETS = [
    *("(x)", "(x", "x)", "(x--1)", "(x--2", "(y-a-1-anchor:yes,mid:m)", "(x[1/2])", "(x[2/2])"),
    *(
        "(x(x)",
        "x)x)",
        "(",
        ")",
        "(-",
        "x",
        "|Entity=",
        "|Bridge=y<x",
        "|SplitAnte=y<x,z<x",
        "|a<b",
    ),
]


@pytest.fixture(autouse=True)
def arrays_for_any_size(monkeypatch):
    monkeypatch.setattr(corefud, "ARRAY_BYTES", 0)


def read(text):
    source = Source(text.encode())
    items = list(read_source(source, "corefud"))
    documents = [item for item in items if isinstance(item, Document)]
    for document in documents:
        detect_markers_on_demand(document)
    return items, documents, +source.repairs


def outcome(text):
    items, documents, repairs = read(text)
    undecoded = sum(COREFERENCE.decoder_of(each) is not None for each in documents)
    before = [(mention_counts(each), marker_count(each)) for each in documents]
    texts = [written("corefud", *documents)]
    lines = [list(sentence.lines) for document in documents for sentence in document.sentences]
    layers = [(each.mentions, each.markers, each.line) for each in documents]
    texts.append(written("corefud", *documents))
    return undecoded, (items, before, texts, lines, layers, repairs)


def compare(text, monkeypatch):
    """Gives the number of documents that were left undecoded."""
    undecoded, found = outcome(text)
    with monkeypatch.context() as patch:
        patch.setattr(corefud, "ARRAY_BYTES", 2 * len(text) + 1)
        assert outcome(text) == (0, found), text[:5000]
    return undecoded


def test_however_the_rows_are_damaged(monkeypatch):
    chance, taken = random.Random(1), Counter()
    for _ in range(300):
        at = chance.randrange(len(TEXT))
        text = TEXT[:at] + chance.choice(SCRAPS) + TEXT[at + chance.choice([0, 1, 1, 40]) :]
        taken[compare(text, monkeypatch) > 0] += 1
    assert min(taken[True], taken[False]) > 70


def test_whatever_the_brackets_say(monkeypatch):
    chance, taken = random.Random(2), Counter()
    for _ in range(400):
        rows = []
        for node in ("0.1", "1", "1.1", "1.2", "2", "3"):
            value = "".join(chance.choices(BRACKETS, [9] * 6 + [1] * 12, k=chance.randrange(2)))
            tags = f"_\t{chance.choice(['PRON', 'VERB'])}\t_\t_\t_\t_\t2:nsubj"
            rows.append(f"{node}\ta\t{tags}\tEntity={value}\n")
        at = chance.randrange(len(rows))
        rows[at] = rows[at][:-1] + chance.choice(["", "(z)|Bridge=x<z:part", "(x)"]) + "\n"
        taken[compare(f"{corpus()}# newdoc\n{''.join(rows)}\n{corpus('z')}", monkeypatch)] += 1
    assert taken[2] > 70 < taken[3]


def test_nested_crossing_and_broken_mentions(monkeypatch):
    chance = random.Random(3)
    documents = [damaged(chance, made_up(chance, 30, 12, f"d{n}"), 0.2) for n in range(20)]
    assert compare(as_text(scattered(chance, each) for each in documents), monkeypatch) > 10


@pytest.mark.parametrize("name", ["corefud/en_gum*", "corefud/es*", "corefud/ru*", "itcc/with*"])
def test_real_files(corpora, monkeypatch, name):
    text = next(corpora.glob(name)).read_text(encoding="utf-8")
    assert compare(text[: text.index("\n\n", 130_000) + 2], monkeypatch)


def test_a_document_is_analysed_counted_and_written_back_without_being_decoded():
    _, (document,), _ = read(corpus())
    analyze_documents([document := copy.copy(document)], Counter(), language="es")
    detect_markers_on_demand(document, "es")
    assert mention_counts(document) == (5, 3, 2) and marker_count(document) == 3
    assert written("corefud", document)[0] == corpus()
    assert COREFERENCE.decoder_of(document)
    assert all(map(LATER_COLUMNS.decoder_of, document.sentences))


@pytest.mark.parametrize("decoded", [False, True])
@pytest.mark.parametrize("column", ["forms", "lemmas", "feats", "deps", "misc", "comments"])
def test_a_change_in_place_is_written(column, decoded):
    _, (document,), _ = read(corpus())
    assert written("corefud", document)[0] == corpus()
    getattr(document.sentences[1], column)[-1] = "#Yeni=1"
    assert not decoded or document.mentions
    assert "#Yeni=1" in written("corefud", document)[0]


def test_a_sentence_of_another_document_is_written():
    _, (document, other), _ = read(corpus() + corpus().replace("\tgel\t", "\tgit\t"))
    document.sentences[0] = other.sentences[0]
    assert "\tgit\t" in written("corefud", document)[0]


def test_mentions_that_are_replaced_unseen_are_not_written():
    _, (one, other), _ = read(corpus(documents=2))
    one.mentions = []
    other = replace(other, mentions=[], markers=[], as_read=None)
    assert type(other) is Document and one.markers
    assert "Entity=(" not in written("corefud", one, other)[0]


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, replace, lambda each: pickle.loads(pickle.dumps(each))]
)
def test_copies_are_whole(duplicate):
    (document,), (twin,), (third,) = (read(TRAPS)[1] for _ in range(3))
    assert duplicate(third.sentences[0]) == twin.sentences[0]
    copied = duplicate(document)
    assert written("corefud", copied)[0] == TRAPS
    assert twin == copied == document and twin.mentions
    assert (type(copied), type(copied.sentences[0])) == (Document, Sentence)


def test_the_arrays_are_freed_without_the_collector(monkeypatch):
    made, init = [], Rows.__init__
    monkeypatch.setattr(Rows, "__init__", lambda *a: made.append(weakref.ref(a[0])) or init(*a))
    gc.disable()
    try:
        documents = read(TEXT)[1]
        assert documents[0].mentions and made[0]()
        del documents
        assert made[0]() is None
    finally:
        gc.enable()
