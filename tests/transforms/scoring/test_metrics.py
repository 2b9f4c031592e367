import random
from dataclasses import replace
from itertools import combinations, product

import pytest
from chains import chained

from benchmarks.scoring_damage import damaged, made_up
from transforms.scoring.scores import score_documents

BOTH_SCORERS = pytest.mark.parametrize("format", ["corefud", "ontonotes"])


def scored(key, response, format="corefud", **options):
    options = {"match": "exact", "keep_singletons": True} | options
    sides = ([chained(*chains, format=format)] for chains in (key, response))
    return score_documents(*sides, **options)


def shares(scores, metric):
    return pytest.approx((scores[metric]["recall"] / 100, scores[metric]["precision"] / 100))


@BOTH_SCORERS
@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        ("muc", (2 / 5, 2 / 5)),
        ("bcub", (5 / 12, 1 / 2)),
        ("ceafe", (1.3 / 2, 1.3 / 3)),
        ("ceafm", (4 / 7, 4 / 8)),
        ("blanc", ((2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2)),
        ("lea", (5 / 21, 1 / 3)),
        ("mor", (6 / 7, 6 / 8)),
    ],
)
def test_a_worked_example(format, metric, expected):
    assert (
        shares(scored(["a b c", "d e f g"], ["a b", "c d", "f g h i"], format), metric) == expected
    )


def test_the_conll_average_needs_its_three_metrics():
    chains = ["a b c", "d e"], ["a b", "c d e"]
    scores = scored(*chains)
    assert scores["conll"] == pytest.approx(
        sum(scores[m]["f1"] for m in ("muc", "bcub", "ceafe")) / 3
    )
    assert list(scored(*chains, metrics=["lea", "muc"])) == ["lea", "muc"]


def test_singletons_count_only_when_kept():
    chains = ["a b", "c"], ["a b", "d"]
    assert scored(*chains, keep_singletons=False)["bcub"]["f1"] == 100
    assert shares(scored(*chains), "bcub") == (2 / 3, 2 / 3)


@pytest.mark.parametrize(
    ("mention", "found_by"),
    [
        ("bCd", {"exact", "partial", "head"}),
        ("Bcd", {"exact", "partial"}),
        ("Cd", {"partial", "head"}),
        ("cD", {"partial"}),
        ("abCd", {"head"}),
        ("D", set()),
    ],
)
def test_what_each_match_accepts(mention, found_by):
    for match in ("exact", "partial", "head"):
        f1 = scored(["bCd g"], [f"{mention} g"], match=match)["muc"]["f1"]
        assert f1 == (100 if match in found_by else 0), match


def test_mentions_with_one_head_pair_up_by_overlap():
    assert scored(["abcD g", "cD h"], ["bcD g", "D h"], match="head")["conll"] == 100


def test_mention_overlap_counts_shared_words_whatever_the_entities():
    assert shares(scored(["abc", "ef"], ["bcd e"]), "mor") == (3 / 5, 3 / 4)


def test_the_zero_score_tells_right_wrong_missed_and_extra_apart():
    key = ["a c:A3sg d:A3sg e:A3sg", "b l"]
    response = ["a c:A3sg", "b d:A3sg f:A3sg g:A3sg l"]
    assert shares(scored(key, response), "zero") == (1 / 3, 1 / 4)


def test_the_two_scorers_differ_on_blanc_when_the_key_has_one_entity():
    chains = ["a b c"], ["a b", "c"]
    assert shares(scored(*chains), "blanc") == (1 / 6, 1 / 2)
    assert shares(scored(*chains, "ontonotes"), "blanc") == (1 / 3, 1)


def test_the_two_scorers_differ_on_a_span_in_two_entities():
    chains = ["a b", "c d"], ["a b", "b c d"]
    assert shares(scored(*chains), "muc") == (1 / 2, 2 / 3)
    assert shares(scored(*chains, "ontonotes"), "muc") == (1, 1)


def test_the_two_scorers_differ_on_a_repeat_that_the_key_lacks():
    chains = ["a b"], ["a b c c"]
    assert shares(scored(*chains), "muc") == (1, 1 / 2)
    assert shares(scored(*chains, "ontonotes"), "muc") == (1, 1 / 3)


def link_sets(chains):
    within = {frozenset(pair) for chain in chains for pair in combinations(chain, 2)}
    across = {frozenset(pair) for two in combinations(chains, 2) for pair in product(*two)}
    return within, across


def test_blanc_of_scorer_pl_counts_sets_of_links_when_the_key_repeats_spans():
    rng = random.Random(0)
    for _ in range(200):
        key = [rng.choices("abcdefg", k=rng.randint(2, 4)) for _ in range(3)]
        found = rng.sample("abcdefghi", 7)
        response = [found[:2], found[2:4], found[4:]]
        both = list(zip(link_sets(key), link_sets(response), strict=True))
        recall = sum(len(gold & ours) / len(gold) for gold, ours in both) / 2
        precision = sum(len(gold & ours) / len(ours) for gold, ours in both) / 2
        scores = scored(map(" ".join, key), map(" ".join, response), "ontonotes")
        assert shares(scores, "blanc") == (recall, precision)


def random_pair(seed):
    rng = random.Random(seed)
    key = made_up(rng, 60, 30)
    return key, damaged(rng, key, 0.3)


@pytest.mark.parametrize("match", ["exact", "partial", "head"])
def test_renaming_entities_changes_nothing(match):
    def renamed(document):
        mentions = [replace(each, entity=each.entity[::-1] + "x") for each in document.mentions]
        return replace(document, mentions=mentions)

    checked = 0
    for key, response in map(random_pair, range(60)):
        before = score_documents([key], [response], match=match)
        if not before.warnings:  # Officially, the ids decide where a repeated span belongs.
            assert score_documents([renamed(key)], [renamed(response)], match=match) == before
            checked += 1
    assert checked > 20


@pytest.mark.parametrize("keep_singletons", [False, True])
def test_swapping_the_sides_swaps_precision_and_recall(keep_singletons):
    options = {"match": "exact", "keep_singletons": keep_singletons}
    checked = 0
    for key, response in map(random_pair, range(60)):
        forth = score_documents([key], [response], **options)
        back = score_documents([response], [key], **options)
        if not forth.warnings:
            checked += 1
            # The zero score is not symmetric: it asks for an antecedent in the key's entity.
            for name in forth.metrics.keys() - {"zero"}:
                recall, precision, f1 = forth.metrics[name]
                assert back.metrics[name] == pytest.approx((precision, recall, f1)), name
    assert checked > 20
