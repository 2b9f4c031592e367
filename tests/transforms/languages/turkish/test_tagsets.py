import pytest

import prodrop
from schemas.document import PERSONS
from schemas.sentence import parse_pairs
from transforms.languages.turkish.tagsets import (
    from_columns,
    from_ud,
    relation_from_ud,
    relation_to_ud,
    to_columns,
    to_ud,
)

ANALYSES = [
    *(f"Noun+A3pl+P{person}+Dat" for person in PERSONS),
    *(f"Verb+Pos+Past+A{person}" for person in PERSONS),
    "Noun+Prop+A3sg+Pnon+Gen",
    "Pron+Pers+A1pl+Pnon+Acc",
    "Num+Ord",
    "Verb+Caus+Pass+Neg+Prog1+Past+A2sg",
    "Verb+Able+Pos+Aor+A1sg",
    "Verb+Pos+Narr+Past+A3pl",
    "Verb+Pos+Fut+Past+A1pl",
    "Verb+Pos+PastPart+A3sg+P1sg+Acc",
    "Noun+A3sg+P1pl+Nom^DB+Verb+Zero+Pres+A2sg",
]


@pytest.mark.parametrize("analysis", ANALYSES)
def test_an_analysis_comes_back_from_ud_and_from_columns(analysis):
    tags = to_ud(analysis)
    assert from_ud(*tags) == analysis
    assert from_columns(*to_columns(analysis, tags.xpos)) == analysis


@pytest.mark.parametrize(
    ("analysis", "upos", "features"),
    [
        ("Noun+A3sg+P1sg+Loc", "NOUN", "Case=Loc|Number[psor]=Sing|Person[psor]=1"),
        ("noun+prop+a3sg+pnon+nom", "PROPN", "Case=Nom|Number=Sing"),
        ("Verb+Neg+Narr+A2pl", "VERB", "Evident=Nfh|Number=Plur|Person=2|VerbForm=Fin"),
        ("Noun+A3sg+P1pl+Loc^DB+Adj+Rel", "ADJ", "Number[psor]=Plur|Person[psor]=1"),
        ("Verb+Pos^DB+Adj+PastPart+P2sg", "VERB", "Person[psor]=2|VerbForm=Part"),
        ("Adj^DB+Verb+Zero+Past+A1sg", "ADJ", "Person=1|Tense=Past|VerbForm=Fin"),
    ],
)
def test_oflazer_tags_become_ud(analysis, upos, features):
    tags = to_ud(analysis)
    assert tags.upos == upos
    assert parse_pairs(features).items() <= parse_pairs(tags.feats).items()


def test_a_nouns_own_number_is_no_agreement():
    assert "VerbForm" not in to_ud("Noun+A3pl+Pnon+Nom").feats


@pytest.mark.parametrize("relation", ["nsubj", "obj", "nmod:poss", "det", "conj", "appos"])
def test_relations_come_back(relation):
    assert relation_to_ud(relation_from_ud(relation), "NOUN", "NOUN") == relation


def test_a_treebank_keeps_its_possessives_and_cases(corpora):
    (document,) = prodrop.read(corpora / "itcc/with-trees.conllu")
    for word in (word for sentence in document.sentences for word in sentence.words):
        back = parse_pairs(to_ud(from_ud(word.upos, word.xpos, word.feats)).feats)
        for key in ("Person[psor]", "Number[psor]", "Case"):
            assert back.get(key) == word.features.get(key), word
