import pytest
from treebank import PAST, document_of

import prodrop
from schemas.document import Mention
from schemas.sentence import EmptyNode, Multiword
from transforms.analysis.markers import detect_markers
from transforms.analysis.zero_tags import match_zeros

OURS = "Number[psor]=Plur|Person[psor]=1"
TEACHER = f"öğretmenimizdin VERB {PAST.format('Sing', 2)}|{OURS} 0 root"


def zero(**fields):
    return Mention("e", 0, kind="zero", **{"owner": 1, **fields})


def tags(document, *zeros):
    document.mentions = list(zeros)
    detect_markers(document)
    return [each.tag for each in zeros]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, "A2sg"),
        ({"role": "poss"}, "P1pl"),
        ({"role": "obj"}, "Obj"),
        ({"attributes": {"other": "mentionType:dPsor"}}, "P1pl"),
        ({"attributes": {"other": "mentionType:nSubj"}}, "A2sg"),
        ({"tag": "A3pl"}, "A3pl"),
        ({"owner": None}, "Pro"),
    ],
)
def test_a_zero_takes_its_owners_marker_of_its_kind(fields, expected):
    assert tags(document_of(TEACHER), zero(**fields)) == [expected]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"form": "onların"}, "P3pl"),
        ({"feats": "Number=Sing|Person=1", "deps": "1:nsubj"}, "A1sg"),
        ({"deps": "1:nmod:poss"}, "P1pl"),
        ({"form": "o", "deps": "1:obj"}, "Obj"),
        ({"feats": "Number=Sing|Person=3", "deps": "1:obl:arg"}, "Obj"),
        ({"feats": "Case=Dat|Number=Sing|Person=3", "deps": "1:dep"}, "Obj"),
    ],
)
def test_an_empty_nodes_own_columns_come_first(columns, expected):
    document = document_of(TEACHER)
    document.sentences[0].empty_nodes = [EmptyNode((1, 1), **columns)]
    assert tags(document, zero(empty_nodes=((1, 1),))) == [expected]


def test_each_marker_serves_one_zero():
    assert tags(document_of(TEACHER), zero(), zero(), zero()) == ["P1pl", "A2sg", "Pro"]


def test_a_participles_subject_is_its_possessive():
    document = document_of(f"geldiğimiz VERB {OURS}|Case=Nom|VerbForm=Part 0 root")
    assert tags(document, zero(role="subj")) == ["P1pl"]


def test_the_marker_may_be_on_another_word_of_the_token():
    document = document_of(f"evde NOUN Case=Loc 0 root\nydik AUX {PAST.format('Plur', 1)} 1 cop")
    document.sentences[0].multiwords = [Multiword(1, 2, "evdeydik")]
    assert tags(document, zero()) == ["A1pl"]
    assert [marker.word for _, marker in match_zeros(document, document.mentions)] == [2]


def test_a_czech_dative_is_no_subject():
    (document,) = prodrop.read("tests/cases/oblique-zeros/soused.conllu", language="cs")
    assert [mention.tag for mention in document.mentions if mention.is_zero] == ["Obj"]


@pytest.mark.parametrize("relation", ["compound", "compound:lvc", "aux"])
@pytest.mark.parametrize("heads", [("0 root", "1 {}"), ("2 {}", "0 root")])
def test_each_of_two_finite_verbs_keeps_its_person(heads, relation):
    first, second = (head.format(relation) for head in heads)
    document = document_of(
        f"Bırakın VERB Number=Plur|Person=2|VerbForm=Fin {first}\n"
        f"gideyim VERB Number=Sing|Person=1|VerbForm=Fin {second}"
    )
    assert tags(document, zero(owner=1), zero(owner=2)) == ["A2pl", "A1sg"]
    assert [marker.word for _, marker in match_zeros(document, document.mentions)] == [1, 2]


def test_every_layer_is_tagged():
    document = document_of(TEACHER)
    document.other_layers["second"] = [zero()]
    detect_markers(document)
    assert document.other_layers["second"][0].tag == "A2sg"
