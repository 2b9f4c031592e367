import random
from collections import Counter

import pytest
from jobs import TRAPS, corpus
from notations import written

from transforms.formats.conllu import corefud
from transforms.formats.conllu.row_arrays import parse_clean
from transforms.formats.registry import read_source
from transforms.formats.source import Source

TEXT = corpus("a", 2) + TRAPS + corpus("b")


def outcome(text, monkeypatch, array_bytes):
    monkeypatch.setattr(corefud, "ARRAY_BYTES", array_bytes)
    source = Source(text.encode())
    items = list(read_source(source, "corefud"))
    documents = [item for item in items if hasattr(item, "sentences")]
    lines = [list(sentence.lines) for document in documents for sentence in document.sentences]
    text = written("corefud", *documents)[0]
    return items, lines, +source.repairs, text


def test_arrays_give_what_rows_give_however_a_file_is_damaged(monkeypatch):
    chance, taken = random.Random(1), Counter()
    for _ in range(400):
        at = chance.randrange(len(TEXT))
        new = chance.choice([*'\t\n #"_-.019', "", "\n\n", "\n# newdoc\n"])
        text = TEXT[:at] + new + TEXT[at + chance.choice([0, 1, 1, 40]) :]
        taken[parse_clean(text.encode(), 1) is not None] += 1
        assert outcome(text, monkeypatch, 0) == outcome(text, monkeypatch, len(TEXT) * 2), text
    assert min(taken[True], taken[False]) > 100


@pytest.mark.parametrize("column", ["forms", "lemmas", "feats", "deps", "misc", "comments"])
def test_a_change_in_place_is_written(column):
    (document,) = read_source(Source(corpus().encode()), "corefud")
    assert written("corefud", document)[0] == corpus()
    getattr(document.sentences[1], column)[-1] = "#Yeni=1"
    assert "#Yeni=1" in written("corefud", document)[0]
