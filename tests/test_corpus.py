"""Checks the training corpus by the rules of corpus/README.md that a program can check."""

import re
from collections import Counter

import pytest
from labelled import CORPUS

import prodrop
from transforms.languages.turkish.spelling import fold

# What a word must hold to carry each marker. The third person and imperatives need no suffix.
SUFFIXES = {
    "A1sg": r".m",
    "A1pl": r".(z|k|l[iı]m)",
    "A2pl": r".([iıuü]n|n[iıuü]z)",
    "P1sg": r".m",
    "P2sg": r".n",
    "P3sg": r".[iıuü]",
    "P1pl": r".m[iıuü]z",
    "P2pl": r".n[iıuü]z",
    "P3pl": r".[iıuü]",  # The plural is often left unwritten.
}
PARTICLE = re.compile(r"m[iıuü]([dsy]\w+)?").fullmatch
NOT_AT_THE_END = {"de", "da", "ile", "için", "gibi", "ve", ",", ";", ":"}


@pytest.fixture(scope="module")
def corpus():
    return {split: prodrop.read(CORPUS / split) for split in ("train", "dev")}


def faults(corpus, is_faulty):
    return [
        f"{document.id}:{document.sentences[each.sentence].line_of(1)} {document.text_of(each)}"
        for documents in corpus.values()
        for document in documents
        for each in document.mentions
        if is_faulty(document, each, [fold(f) for f in document.sentences[each.sentence].forms])
    ]


def test_it_is_large_enough_and_each_split_has_each_genre(corpus):
    documents = corpus["train"] + corpus["dev"]
    assert len({each.id for each in documents}) == len(documents) >= 80
    assert sum(each.word_count for each in documents) >= 25_000
    for split in corpus.values():
        assert {"fiction", "news", "essay", "dialog"} <= {d.id.partition("_")[0] for d in split}


def test_no_long_sentence_is_in_two_documents(corpus):
    documents = corpus["train"] + corpus["dev"]
    texts = Counter(t for d in documents for t in {s.text for s in d.sentences if len(s) > 8})
    assert [text for text, count in texts.items() if count > 1] == []


def test_no_entity_has_one_mention(corpus):
    documents = corpus["train"] + corpus["dev"]
    assert [(d.id, e) for d in documents for e, chain in d.chains.items() if len(chain) < 2] == []


def test_no_span_or_marker_is_labelled_twice(corpus):
    for document in corpus["train"] + corpus["dev"]:
        places = Counter(
            (m.sentence, m.words, m.owner, (m.tag or " ")[0]) for m in document.mentions
        )
        assert [place for place, count in places.items() if count > 1] == [], document.id


def test_a_marker_is_on_a_word_that_can_carry_it(corpus):
    def is_faulty(document, zero, forms):
        if not zero.is_zero:
            return False
        owner, following = forms[zero.owner - 1], "".join(forms[zero.owner : zero.owner + 1])
        if zero.tag[0] == "A" and following in (",", "ve"):  # Only the last verb may show it.
            return False
        written = owner + following if PARTICLE(following) else owner
        return not re.search(SUFFIXES.get(zero.tag, r"\w"), written)

    assert faults(corpus, is_faulty) == []


def test_a_phrase_ends_in_no_postposition_clitic_or_comma(corpus):
    def is_faulty(document, mention, forms):
        return len(mention.words) > 1 and forms[mention.words[-1] - 1] in NOT_AT_THE_END

    assert faults(corpus, is_faulty) == []
