from dataclasses import replace

import pytest
from chains import chained

from schemas.document import Document
from schemas.errors import ProdropError
from schemas.sentence import Sentence
from transforms.scoring.pairing import pair_documents


def named(*names):
    return [chained("a b", name=name) for name in names]


def text(*sentences):
    return [Document("d", [Sentence.from_forms(each.split()) for each in sentences])]


def test_documents_pair_up_by_id_in_any_order():
    warnings = []
    pairs = pair_documents(named("x", "y", "z"), named("z", "x", "y"), warnings)
    assert [(key.id, response.id) for key, response in pairs] == [(n, n) for n in "xyz"]
    assert warnings == []


def test_an_id_that_two_files_share_pairs_up_by_file():
    key = [replace(chained("a b"), source=source) for source in ("one", "two")]
    pairs = pair_documents(key, key[::-1], [])
    assert all(gold is found for gold, found in pairs)


def test_documents_with_other_ids_pair_up_in_order_with_a_warning():
    warnings = []
    pairs = pair_documents(named("x", "y"), named("1", "2"), warnings)
    assert [response.id for _, response in pairs] == ["1", "2"]
    assert "paired by their order" in warnings[0]


@pytest.mark.parametrize(
    ("key", "response", "message"),
    [
        (named("x", "y", "z"), named("x", "z"), "the response lacks document 'y'"),
        (named("x", "y"), named("1"), "the response lacks document 'y'"),
        (named("x"), named("w", "x"), "the key lacks document 'w'"),
        (named("x"), [], "the response has no documents"),
        (named("d"), [Document("d", text="Geldi.")], "the response is plain text"),
        (
            text("a b", "c d"),
            text("a b"),
            "2 sentences and the response 1; they part at sentence 2",
        ),
        (text("a b"), text("a b", "c d"), "they part at sentence 2 of document 'd'"),
        (text("a b", "c d", "e f"), text("a b", "e f"), "they part at sentence 2 "),
        (text("a", "b c d"), text("a", "b d"), "sentence 2 .* part at word 2: 'c' against 'd'"),
        (text("a b c"), text("a b"), "word 3: 'c' against the end of the sentence"),
    ],
)
def test_texts_that_part_are_refused_at_the_first_difference(key, response, message):
    with pytest.raises(ProdropError, match=message):
        pair_documents(key, response, [])


def test_other_spellings_are_counted_in_a_warning():
    warnings = []
    pair_documents(text("a b", "c d"), text("a B", "C d"), warnings)
    assert warnings == [
        "words spelled differently in key and response: 2; "
        "the first is word 2 of sentence 1 of document 'd': 'b' against 'B'"
    ]
