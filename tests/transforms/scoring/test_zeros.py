import copy
import random
from dataclasses import replace
from itertools import product

import pytest
from chains import chained

import prodrop
from benchmarks.scoring_damage import as_text, damaged, made_up
from transforms.formats.zeros import place_zeros
from transforms.scoring.counts import CONLL_METRICS
from transforms.scoring.scores import score_documents

NOTATIONS = ("corefud", "itcc", "ontonotes", "clones")
ALL_NOTATIONS = (*NOTATIONS, "jsonl", "crac", "dialog")
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def placed(*chains, shift=0):
    """A CorefUD document whose zeros stand `shift` words behind their owners."""
    document = chained(*chains)
    sentence, mentions = place_zeros(
        document.sentences[0], document.mentions, lambda zero: zero.owner + shift
    )
    return replace(document, sentences=[sentence], mentions=mentions)


def muc(key, response, **options):
    return score_documents([key], [response], match="exact", **options)["muc"]["f1"]


def test_a_moved_zero_is_found_by_dependency_but_not_by_position():
    key, response = placed("a d:A3sg"), placed("a d:A3sg", shift=-1)
    assert muc(key, response) == 100
    assert muc(key, response, zero_match="linear") == 0


def test_two_zeros_of_one_owner_are_told_apart_by_relation():
    key = placed("a d:P3sg", "b d:A3sg")
    assert muc(key, placed("a d:P3sg", "b d:A3sg", shift=2)) == 100
    assert muc(key, placed("a d:A3sg", "b d:P3sg", shift=2)) == 0


def test_a_zero_of_the_wrong_kind_still_finds_its_owner():
    assert muc(chained("a d:P3sg"), chained("a d:A1pl")) == 100
    assert muc(chained("a d:P3sg"), chained("a e:P3sg")) == 0


def test_a_zero_inside_a_mention_is_part_of_it_only_as_placed():
    key, response = placed("abc g", "b:P3sg h"), placed("abc g")
    assert muc(key, response) == 0
    assert muc(key, response, zero_match="owner") == pytest.approx(200 / 3)
    assert muc(key, chained("abc g", format="itcc")) == pytest.approx(200 / 3)


@pytest.mark.parametrize("zero_match", ["dependent", "owner"])
def test_a_zero_without_deps_is_aligned_by_position(zero_match):
    key, response = placed("a d:A3sg", shift=-2), placed("a d:A3sg", shift=-2)
    nodes = response.sentences[0].empty_nodes
    nodes[0] = nodes[0]._replace(deps="_")
    response.mentions[1].owner = None
    assert muc(key, response, zero_match=zero_match) == 100
    scores = score_documents([response], [response], zero_match=zero_match)
    assert scores["zero"]["f1"] == 100
    assert "zeros without DEPS in the response, aligned by position: 1" in scores.warnings


def test_scoring_leaves_the_documents_as_they_were():
    key = placed("a d:A3sg")
    key.mentions[1].tag = None
    before = copy.deepcopy(key)
    assert score_documents([key], [chained("a d:A3sg")]).by_kind()["subject"].correct == 1
    assert key == before


def in_every_notation(documents, folder, name, notations=ALL_NOTATIONS):
    paths = {notation: folder / f"{name}-{notation}" for notation in notations}
    for notation, path in paths.items():
        path.write_text(as_text(documents, notation), encoding="utf-8")
    return {notation: prodrop.read(path) for notation, path in paths.items()}


def test_the_score_is_the_same_whichever_notation_either_side_is_in(tmp_path):
    rng = random.Random(3)
    key = [made_up(rng, 100, 40, f"d{number}") for number in range(3)]
    response = [damaged(rng, document, 0.2) for document in key]
    for document in response:  # The official scorers disagree on repeated spans.
        distinct = {(m.sentence, m.words, m.owner, (m.tag or " ")[0]): m for m in document.mentions}
        document.mentions = list(distinct.values())
    expected = score_documents(key, response, match="exact")
    assert 50 < expected["conll"] < 90
    keys = in_every_notation(key, tmp_path, "key", NOTATIONS)
    responses = in_every_notation(response, tmp_path, "response", NOTATIONS)
    for one, other in product(NOTATIONS, repeat=2):
        itself = score_documents(keys[one], keys[other])
        assert [score.f1 for score in itself.metrics.values()] == pytest.approx([100] * 8)
        zero_match = "owner" if one == other == "corefud" else "dependent"
        scores = score_documents(keys[one], responses[other], match="exact", zero_match=zero_match)
        for name, score in expected.metrics.items():
            assert scores.metrics[name] == pytest.approx(score), (one, other, name)


@pytest.mark.parametrize("analyzer", ["none", "builtin"])
def test_the_published_itcc_figure_in_every_notation(corpora, tmp_path, analyzer):
    gold, llm = (prodrop.read(corpora / f"itcc/{name}.conllu") for name in ("gold", "llm"))
    official = score_documents(gold, llm, match="exact")["conll"]
    assert round(official, 2) == 87.25
    keys, responses = (
        in_every_notation(prodrop.read(side[0].file, analyzer=analyzer), tmp_path, side[0].source)
        for side in (gold, llm)
    )
    for key, response in product([gold, *keys.values()], [llm, *responses.values()]):
        scores = score_documents(key, response, match="exact", metrics=CONLL_METRICS)
        assert scores["conll"] == pytest.approx(official), (key[0].format, response[0].format)


@pytest.mark.parametrize("name", ["gold", "with-trees"])
def test_itcc_gold_against_itself_is_100_in_every_notation(corpora, tmp_path, name):
    gold = prodrop.read(corpora / f"itcc/{name}.conllu")
    for twin in in_every_notation(gold, tmp_path, name).values():
        for key, response in ((gold, twin), (twin, gold), (twin, twin)):
            scores = score_documents(key, response, keep_singletons=True)
            f1 = [score.f1 for score in scores.metrics.values()]
            assert f1 == pytest.approx([100] * 8), (key[0].format, response[0].format)
