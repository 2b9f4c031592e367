"""Writers work on many documents at once, and must give what they give for each alone."""

import random
from collections import Counter

import numpy as np
import pytest
from generated import documents
from hypothesis import given, settings
from hypothesis import strategies as st
from notations import fairy_tale, written

from schemas.batch import DocumentBatch
from schemas.coded import Coded
from schemas.document import Document, Mention
from schemas.sentence import Sentence
from transforms.formats.bracket_cells import bracket_cells
from transforms.formats.brackets import CROSSING, bracket_chunks
from transforms.formats.registry import WRITERS


def test_cells_over_arrays_are_those_of_each_sentence():
    chance, crossings = random.Random(0), 0
    for _ in range(200):
        batch, expected = DocumentBatch([]), []
        for _ in range(chance.randrange(1, 4)):
            ends = [sorted(chance.choices(range(7), k=2)) for _ in range(chance.randrange(9))]
            spans = [(a, b, label := chance.choice("123"), label) for a, b in ends]
            mentions = [Mention(label, 0, tuple(range(a + 1, b + 2))) for a, b, label, _ in spans]
            batch.append(Document("a", [Sentence.from_forms("abcdefg")], mentions))
            chunks = bracket_chunks(spans, losses := Counter())
            expected.append(({at: "|".join(each) for at, each in chunks.items()}, losses[CROSSING]))
            crossings += losses[CROSSING]
        sizes, _, firsts, lasts = batch.extents
        assert bracket_cells(batch, sizes > 0, firsts, lasts, batch.word_bounds) == expected
    assert crossings > 30


@settings(max_examples=25)
@given(st.lists(documents(), max_size=3))
def test_a_document_is_written_the_same_among_others(some):
    some = [*some[:1], Document("empty"), fairy_tale(), *some[1:]]
    for name in ("itcc", "clones", "ontonotes", "jsonl"):
        losses = Counter()
        alone = "".join(WRITERS[name](document, losses) for document in some)
        assert written(name, *some) == (alone, losses)


@pytest.mark.parametrize("name", ["itcc", "ontonotes"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda document: document.mentions.append(Mention("1", 0, (6,))),
        lambda document: document.mentions.append(Mention("1", 2, (1,))),
        lambda document: document.sentences[0].lemmas.pop(),
        lambda document: document.sentences[0].heads.__setitem__(0, 6),
    ],
)
def test_a_fault_does_not_spill_into_the_next_sentence(name, damage):
    damage(document := fairy_tale())
    with pytest.raises(ValueError, match="sentence"):
        written(name, document, fairy_tale())


@pytest.mark.parametrize("values", [5, 2000])
def test_columns_are_combined_row_by_row(values):
    codes = np.random.default_rng(0).integers(values, size=(2, 300))
    one, other = (Coded(list(map(str, range(values))), each) for each in codes)
    both = Coded.together(one, other)
    assert both.cells() == list(zip(one.cells(), other.cells(), strict=True))
    assert sorted(both.values) == sorted(set(both.cells()))
