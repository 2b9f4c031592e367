import pytest
from generated import documents
from hypothesis import given
from hypothesis import strategies as st
from jobs import ROOT

import prodrop
from schemas.document import Document, Mention
from schemas.feature_tables import CANDIDATES, MENTIONS
from schemas.sentence import Sentence
from transforms.features.tables import feature_tables

NOM, GEN = "Case=Nom|Number=Sing|Person=3", "Case=Gen|Number=Sing|Person=3"


def sentence(speaker, *rows):
    forms, lemmas, upos, feats, heads, deprels = map(list, zip(*rows, strict=True))
    made = Sentence.from_forms(forms)
    made.lemmas, made.upos, made.feats = lemmas, upos, feats
    made.heads, made.deprels = heads, deprels
    made.set_comment("speaker", speaker)
    return made


@pytest.fixture(scope="module")
def tables():
    sentences = [
        sentence(
            "ayla",
            ("Dil", "dil", "PROPN", NOM, 2, "nmod:poss"),
            ("Kurumu'nun", "Kurum", "PROPN", GEN, 3, "nmod:poss"),
            ("üyeleri", "üye", "NOUN", "Case=Nom|Number=Plur|Person=3", 4, "nsubj"),
            ("geldiler", "gel", "VERB", "Number=Plur|Person=3", 0, "root"),
        ),
        sentence(
            "can",
            ("Ben", "ben", "PRON", "Case=Nom|Number=Sing|Person=1", 4, "nsubj"),
            ("DK'de", "DK", "PROPN", "Case=Loc|Number=Sing", 4, "obl"),
            ("ÜYELERİ", "üye", "NOUN", "Case=Acc|Number=Plur", 4, "obj"),
            ("gördüm", "gör", "VERB", "Number=Sing|Person=1", 0, "root"),
        ),
    ]
    mentions = [
        Mention("members", 0, (1, 2, 3)),
        Mention("body", 0, (1, 2)),
        Mention("members", 0, kind="zero", owner=4, tag="A3pl"),
        Mention("can", 1, (1,)),
        Mention("body", 1, (2,)),
        Mention("members", 1, (3,), predicted=True, confidence=0.5),
    ]
    made = feature_tables([Document("belge", sentences, mentions)], 50)
    return {name: table.to_pylist() for name, table in made.items()}


@pytest.mark.parametrize(
    ("column", "values"),
    {
        "kind": ["nominal", "name", "zero", "pronoun", "name", "nominal"],
        "person": [3, 3, 3, 1, 3, 3],
        "number": ["Plur", "Sing", "Plur", "Sing", "Sing", "Plur"],
        "case": ["Nom", "Gen", None, "Nom", "Loc", "Acc"],
        "role": ["subj", "poss", "subj", "subj", "other", "obj"],
        "head": [3, 2, 4, 1, 2, 3],
        "head_lemma": ["üye", "kurumu", None, "ben", "dk", "üye"],
        "length": [3, 2, 0, 1, 1, 1],
        "position": [0, 0, 3, 4, 5, 6],
        "speaker": ["ayla"] * 3 + ["can"] * 3,
        "confidence": [None] * 5 + [0.5],
    }.items(),
)
def test_mention_features(tables, column, values):
    assert [row[column] for row in tables["mentions"]] == values


@pytest.mark.parametrize(
    ("mention", "antecedent", "expected"),
    [
        (1, 0, {"nested": True, "same_sentence": True, "relation": "governs", "labels": False}),
        (2, 0, {"relation": "controller", "number_agreement": 1, "same_speaker": 1}),
        (3, 2, {"person_agreement": -1, "same_speaker": -1, "gender_agreement": 0}),
        (4, 1, {"acronym_match": True, "lemma_match": False, "labels": True}),
        (4, 3, {"relation": "coargument", "acronym_match": False, "nested": False}),
        (5, 0, {"head_match": True, "lemma_match": True, "string_match": False}),
        (5, 0, {"mention_distance": 5, "sentence_distance": 1, "word_distance": 6}),
    ],
)
def test_pair_features(tables, mention, antecedent, expected):
    row = tables["candidates"][mention]
    place = row["antecedents"].index(antecedent)
    assert {name: row[name][place] for name in expected} == expected


@given(st.lists(documents(), max_size=3), st.integers(1, 6))
def test_candidates_are_the_nearest_in_the_same_document(batch, window):
    tables = feature_tables(batch, window)
    assert (tables["mentions"].schema, tables["candidates"].schema) == (MENTIONS, CANDIDATES)
    rows = iter(tables["candidates"].to_pylist())
    for document in batch:
        entities = [each.entity for each in document.mentions]
        for place, entity in enumerate(entities):
            row, nearest = next(rows), list(range(place))[::-1][:window]
            assert row["antecedents"] == nearest
            assert row["labels"] == [entities[each] == entity for each in nearest]
            assert row["anaphoric"] == (entity in entities[:place])
    assert next(rows, None) is None


def test_another_language_has_its_own_casing():
    (document,) = prodrop.read(ROOT / "tests/cases/foreign-casing/red.conllu", language="es")
    tables = feature_tables([document], 50)
    assert tables["mentions"]["head_form"].to_pylist() == ["internet", "internet"]
    assert tables["candidates"]["head_match"].to_pylist() == [[], [True]]
