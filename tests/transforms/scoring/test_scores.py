import random

import pytest
from chains import chained

from benchmarks.scoring_damage import damaged, made_up
from schemas.errors import ProdropError, UsageError
from transforms.scoring.counts import Counts
from transforms.scoring.scores import score_documents

KEY = chained("a c:A3sg d:P3sg e:A1pl i j", "b f:Obj", "g h")
RESPONSE = chained("a c:A3sg g k:A1pl", "b d:P3sg f:Obj", "i")


def test_each_mention_gets_a_verdict():
    ((key, _, outcomes),) = score_documents([KEY], [RESPONSE]).outcomes()
    assert [(key.text_of(each.span.mention), each.verdict) for each in outcomes] == [
        ("a", "first"),
        ("b", "first"),
        ("c{A3sg}", "correct"),
        ("d{P3sg}", "wrong_link"),
        ("e{A1pl}", "missed"),
        ("f{Obj}", "correct"),
        ("g", "false_link"),
        ("h", "missed"),
        ("i", "unlinked"),
        ("j", "missed"),
        ("k{A1pl}", "extra"),
    ]
    wrong = outcomes[3]
    assert key.text_of(wrong.key_antecedent.mention) == "c{A3sg}"
    assert key.text_of(wrong.response_antecedent.mention) == "b"


def test_singletons_have_outcomes_only_when_kept():
    def verdicts(**options):
        scores = score_documents([chained("a", "b")], [chained("a", "c")], **options)
        return [each.verdict for each in scores.outcomes()[0].outcomes]

    assert verdicts() == []
    assert verdicts(keep_singletons=True) == ["first", "missed", "extra"]


def test_links_are_counted_by_kind_and_person():
    scores = score_documents([KEY], [RESPONSE])
    assert scores.by_kind() == {
        "overt": Counts(0, 3, 0, 1),
        "dropped": Counts(2, 4, 2, 4),
        "subject": Counts(1, 2, 1, 2),
        "possessor": Counts(0, 1, 0, 1),
        "object": Counts(1, 1, 1, 1),
        "3sg": Counts(1, 2, 1, 2),
        "1pl": Counts(0, 1, 0, 1),
    }
    assert scores.by_kind()["dropped"].score() == scores.metrics["zero"]


def test_zero_detection_ignores_links():
    scores = score_documents([KEY], [chained("c:A3sg", "d:P3sg", "k:A3sg")])
    assert scores.zero_detection() == Counts(2, 4, 2, 3)


@pytest.mark.parametrize(
    ("response", "warning"),
    [
        (chained(), "the response has no mentions, so every score is 0"),
        (chained("a", "b"), "the response has no mentions but singletons"),
        (chained("a a b", "b c"), "response: 2 (1 within an entity, 1 in two entities)"),
        (
            chained("ab c", format="itcc"),
            "no mention heads in the response, so mentions are matched",
        ),
    ],
)
def test_what_is_odd_is_said(response, warning):
    assert warning in " ".join(score_documents([chained("aB c")], [response]).warnings)


def test_without_heads_mentions_are_matched_exactly():
    scores = score_documents([chained("Ab c")], [chained("a c", format="itcc")])
    assert (scores.rules.match, scores["muc"]["f1"]) == ("exact", 0)


@pytest.mark.parametrize("option", [{"match": "loose"}, {"metrics": ["f"]}, {"zero_match": "x"}])
def test_an_unknown_choice_is_refused(option):
    with pytest.raises(UsageError, match="choose from"):
        score_documents([KEY], [KEY], **option)


def corpus(documents, *rates):
    rng = random.Random(documents)
    key = [made_up(rng, 60, 30, f"d{number}") for number in range(documents)]
    return [score_documents(key, [damaged(rng, each, rate) for each in key]) for rate in rates]


def test_a_document_scores_as_it_would_alone():
    (scores,) = corpus(3, 0.3)
    alone = [score_documents([key], [response]) for key, response in scores.pairs]
    assert scores.per_document() == alone


def test_intervals_hold_the_score_repeat_and_narrow_with_more_documents():
    def width(scores, **options):
        low, high = scores.intervals(300, **options)["conll"]
        assert low < scores["conll"] < high
        return high - low

    (few,), (many,) = corpus(8, 0.3), corpus(80, 0.3)
    assert width(many) < width(few) / 2
    assert width(few, confidence=0.5) < width(few) == width(few) != width(few, seed=1)
    assert few.intervals(10).keys() == few.keys()


def test_a_response_does_not_differ_from_itself():
    (scores,) = corpus(12, 0.3)
    for result in scores.compare(scores, 100).values():
        assert result == {"difference": 0, "low": 0, "high": 0, "p": 1}


def test_few_documents_get_the_exact_p_value():
    worse, perfect = corpus(5, 0.5, 0)
    # Of the 32 exchanges, only none and all leave so wide a gap.
    assert worse.compare(perfect)["conll"]["p"] == 2 / 32


def test_only_a_real_difference_is_significant():
    worse, alike, better = corpus(30, 0.4, 0.4, 0.2)
    result = worse.compare(better, 300)["conll"]
    assert result["difference"] == pytest.approx(better["conll"] - worse["conll"])
    assert 0 < result["low"] < result["difference"] < result["high"]
    assert result["p"] == 1 / 301
    assert worse.compare(alike, 300)["conll"]["p"] > 0.05


def test_resampling_is_refused_where_it_would_mislead():
    (one,), (three,) = corpus(1, 0.3), corpus(3, 0.3)
    key, response = zip(*three.pairs, strict=True)
    for call, message in [
        (one.intervals, "only one"),
        (lambda: three.intervals(10**7), "resamples must be"),
        (lambda: three.intervals(confidence=95), "between 0 and 1"),
        (lambda: three.compare(one), "the same key"),
        (lambda: three.compare(score_documents(key, response, match="exact")), "not scored alike"),
    ]:
        with pytest.raises(ProdropError, match=message):
            call()
