import json
from dataclasses import replace

import pytest
from generated import documents
from hypothesis import given
from reports import labelled, report_on

import prodrop

TEXT = "Üçgeni aldım. Onu köşeye koydum."


def mention(name, start, end, antecedent=None, **facts):
    links = {"antecedents": [antecedent]} if antecedent else {}
    return {"id": name, "turn": 0, "start": start, "end": end, **links, **facts}


# `b` lacks `aldı[m]`, adds `köşeye` and an object of `koydum`, and links `Onu` and `koydu[m]`
# straight to their anchors.
A = [
    mention("üçgen", 0, 5, "pinktr", role="obj"),
    mention("m1", 11, 12, "operator", role="subj"),
    mention("onu", 14, 17, "üçgen", role="obj"),
    mention("m2", 30, 31, "m1", role="subj"),
]
B = [
    mention("üçgen", 0, 6, "pinktr", role="obj"),
    mention("onu", 14, 17, "pinktr", role="other"),
    mention("köşe", 18, 24),
    mention("nesne", 24, 25, "onu", role="obj"),
    mention("m2", 30, 31, "operator", role="subj"),
]


@pytest.fixture
def dialog(tmp_path):
    def dialog(**layers):
        turns = [{"speaker": "operator", "text": TEXT}]
        record = {"anchors": ["operator", "pinktr"], "turns": turns, "layers": layers}
        (path := tmp_path / "dialog.json").write_text(json.dumps(record))
        return prodrop.read(path)[0]

    return dialog


def scores(result):
    return [result[key] for key in ("first", "second", "both", "precision", "recall", "f1")]


def test_a_case_worked_out_by_hand(dialog):
    report = report_on(dialog(a=A, b=B))
    (pair,) = report["agreement"]
    assert (pair["first"], pair["second"]) == ("a", "b")
    # Both have `Üçgeni`, `Onu` and `koydu[m]`, but of the links only `Üçgeni` to its anchor.
    assert scores(pair["mentions"]) == pytest.approx([4, 5, 3, 60, 75, 600 / 9])
    assert scores(pair["links"]) == pytest.approx([4, 4, 1, 25, 25, 25])
    # One marks `Üçgen` and the other `Üçgeni`; they give `Onu` different roles.
    assert (pair["characters"]["both"], pair["roles"]["both"]) == (2, 2)
    listed = [(each["kind"], each["layer"], each["words"]) for each in report["disagreements"]]
    assert sorted(listed) == [
        ("characters", "a", "Üçgeni"),
        ("link", "a", "Onu"),
        ("link", "a", "koydum"),
        ("mention", "a", "aldım"),
        ("mention", "b", "koydum"),
        ("mention", "b", "köşeye"),
        ("role", "a", "Onu"),
    ]


def test_overall_scores_pool_the_counts_and_the_mean_does_not(dialog):
    report = report_on(dialog(a=A, b=B), dialog(a=A[:1], b=A[:1]))
    mentions = report["agreement"][0]["mentions"]
    assert [row["mentions"]["recall"] for row in report["document_agreement"]] == [75, 100]
    assert (mentions["recall"], mentions["mean"]["recall"]) == (80, 87.5)


def test_the_layer_that_is_asked_for_is_the_gold_standard(dialog):
    (pair,) = report_on(dialog(a=A, b=B), layer="b")["agreement"]
    assert (pair["first"], pair["mentions"]["precision"]) == ("b", 75)


@pytest.mark.parametrize(
    ("options", "pairs"),
    [
        ({}, ["ab", "ac", "bc"]),
        ({"compare_layer": "a"}, ["ba", "ca"]),
        ({"layer": "c", "compare_layer": "a"}, ["ca"]),
    ],
)
def test_three_labellers(dialog, options, pairs):
    report = report_on(dialog(a=A, b=B, c=[]), **options)
    assert [pair["first"] + pair["second"] for pair in report["agreement"]] == pairs


def test_chains_without_links_are_linked_to_the_nearest():
    words = ("Ali/PROPN/root", "O/PRON/root", "Adam/NOUN/root")
    document = labelled(*(f"{word}(a)" for word in words))
    other = labelled(*(f"{word}({entity})" for word, entity in zip(words, "xyy", strict=True)))
    document.layer, document.other_layers = "a", {"b": other.mentions}
    assert scores(report_on(document)["agreement"][0]["links"])[:5] == [2, 1, 1, 100, 50]


def test_zeros_of_different_kinds_on_one_word_disagree():
    word = "Öğretmenimsin/NOUN/root/P1sg,A2sg"
    document = labelled(word + "{P1sg:a}")
    document.layer, document.other_layers = "a", {"b": labelled(word + "{A2sg:a}").mentions}
    assert report_on(document)["agreement"][0]["mentions"]["f1"] == 0


@given(documents())
def test_a_layer_agrees_with_itself_under_other_names(document):
    renamed = [replace(each, entity=f"x{each.entity}") for each in document.mentions]
    document.layer, document.other_layers = "a", {"b": renamed}
    report = report_on(document)
    assert report["disagreements"] == []
    assert report["agreement"][0]["mentions"]["both"] == len(renamed)
