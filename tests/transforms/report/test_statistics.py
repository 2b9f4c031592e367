import statistics
from collections import Counter
from dataclasses import replace

import pytest
from generated import documents
from hypothesis import given
from reports import labelled, report_on
from udapi.block.corefud.stats import Stats
from udapi.core.document import Document as UdapiDocument

import prodrop
from transforms.features.tables import feature_tables

CORPORA = [
    *(
        f"corefud/{name}-corefud-dev"
        for name in ("es_ancora", "ru_rucor", "en_gum", "en_parcorfull")
    ),
    *(f"itcc/{name}" for name in ("gold", "llm", "with-trees")),
]


def story():
    return labelled(
        "Elif/PROPN/nsubj(e) defterini/NOUN/obj/P3sg,Case=Acc(d){P3sg:e} buldu/VERB/root{A3sg:e}",
        "Ali'ye/PROPN/obl/Case=Dat(a) verdi/VERB/root{A3sg:e}{Obj:d}",
    )


def test_a_story_counted_by_hand():
    report = report_on(story(), window=3)
    sizes = ("documents", "sentences", "words", "overt_mentions", "dropped_mentions", "entities")
    assert [report[name] for name in sizes] == [1, 2, 5, 3, 4, 3]
    assert (report["singletons"], report["multiply_annotated_words"]) == (1, 2)
    assert +Counter(report["dropped_by_tag"]) == {"A3sg": 2, "P3sg": 1, "Obj": 1}
    assert report["markers_by_tag"]["A3sg"] == {"dropped": 1, "overt": 1, "compound": 0}
    assert report["roles"]["subj"] == {"overt": 1, "dropped": 2}
    assert report["shares"] == pytest.approx(
        {
            "subject": 300 / 7,
            "null": 400 / 7,
            "null_among_subjects": 200 / 3,
            "null_among_non_subjects": 50,
        }
    )
    assert report["chain_lengths"]["counts"] == {"1": 1, "2": 1, "4": 1}
    distances = report["distances"]["dropped"]
    assert distances["in_mentions"]["counts"] == {"1": 1, "2": 2, "5": 1}
    assert distances["in_sentences"]["counts"] == {"0": 2, "1": 2}
    assert (distances["within_window_percent"], distances["window_for"]["90"]) == (75, 5)
    assert report["distances"]["overt"]["within_window_percent"] is None


def test_the_spread_is_over_documents():
    report = report_on(story(), story(), labelled("Geldi/VERB/root"))
    assert report["per_document"]["words"] == pytest.approx(
        {"mean": 11 / 3, "std": statistics.stdev([5, 5, 1]), "min": 1, "max": 5, "total": 11}
    )
    assert [row["mentions"] for row in report["document_counts"]] == [7, 7, 0]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1)])
def test_parts_in_any_order_are_one_document(order):
    report = report_on(*(replace(story(), part=part, continues=part < 2) for part in order))
    assert report["documents"] == 1
    assert [row["words"] for row in report["document_counts"]] == [15]


@given(documents())
def test_the_window_reaches_what_the_candidates_table_does(document):
    distances = report_on(document, window=2)["distances"]["all"]
    rows = feature_tables([document], 2)["candidates"].to_pylist()
    assert distances["anaphors"] == sum(row["anaphoric"] for row in rows)
    assert distances["within_window"] == sum(any(row["labels"]) for row in rows)


@pytest.mark.parametrize("name", CORPORA)
def test_counts_equal_udapi(corpora, name):
    path = corpora / f"{name}.conllu"
    stats = Stats(report_basics=True, report_details=False, m_len_max=10**6, e_len_max=10**6)
    stats.process_document(UdapiDocument(str(path)))
    report = report_on(*prodrop.read(path))
    theirs = stats.counter
    sizes = {"documents": "newdocs", "sentences": "sents", "words": "words", "empty_nodes": "empty"}
    assert {key: report[key] for key in sizes} == {key: theirs[n] for key, n in sizes.items()}
    for key in ("mentions", "entities", "singletons"):
        assert report[key] == getattr(stats, key)
    assert report["dropped_mentions"] + report["ellipses"] == theirs["m_len_0"]
    for key, prefix in (("chain_lengths", "c_len_"), ("mention_lengths", "m_len_")):
        lengths = {k.removeprefix(prefix): n for k, n in theirs.items() if k.startswith(prefix)}
        assert report[key]["counts"] == lengths
