"""Scores a ranker on the dev split, and there chooses thresholds and calibrates confidence."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from schemas.document import Document, Mention
from transforms.ranker.card import Card, Decoding
from transforms.ranker.decoding import Choices
from transforms.ranker.outcome import resolved_mentions
from transforms.ranker.problem import Problem
from transforms.ranker.training.losses import gold_entities
from transforms.scoring.scores import score_documents

# The default comes first, and another value must beat it by more than noise.
_GRID = {
    "new_weight": (0.5, 0.75, 1.5),
    "join": (0.3, 0.15, 0.05, 0.01),
    "floor": (0.3, 0.4, 0.5),
}
_MARGIN = 0.05
_LINKS_A_BIN = 200


class Ranked(NamedTuple):
    gold: Document
    problem: Problem
    choices: Choices


def conll(ranked: list[Ranked], settings: Decoding, card: Card) -> float:
    """The CoNLL score: exact match, no singletons, zeros by owner."""
    if not ranked:
        return 0.0
    keys = [replace(each.gold, id=str(number)) for number, each in enumerate(ranked)]
    responses = [
        replace(key, mentions=resolved_mentions(key, problem, choices, settings, card), repeats=[])
        for key, (_, problem, choices) in zip(keys, ranked, strict=True)
    ]
    metrics = ("muc", "bcub", "ceafe")
    return score_documents(keys, responses, metrics=metrics, match="exact", zero_match="owner")[
        "conll"
    ]


def tune(ranked: list[Ranked], mode: str, card: Card) -> Decoding:
    """Tries each threshold in turn. The paper's ranker has none."""
    best = Decoding()
    score = conll(ranked, best, card)
    for name, values in _GRID.items() if card.rules.by_entity else ():
        for value in () if (name, mode) == ("floor", "links") else values:
            settings = best._replace(**{name: value})
            if (tried := conll(ranked, settings, card)) > score + _MARGIN:
                best, score = settings, tried
    return best


def judged_links(gold: Document, response: list[Mention]) -> Iterator[tuple[float, bool]]:
    """Gives each link's confidence, and whether the chain's last mention before it corefers."""
    entities = gold_entities(gold, [replace(each, entity="") for each in response])
    last: dict[str, int] = {}
    for mention, entity in zip(response, entities.tolist(), strict=True):
        if mention.link_predicted and mention.entity in last:
            yield mention.confidence or 0.0, 0 < entity == last[mention.entity]
        last[mention.entity] = entity


def calibrate(
    ranked: list[Ranked], settings: Decoding, card: Card
) -> tuple[list[float], list[float]]:
    """Gives a rising curve from the network's chances to the share of such links that are right."""
    links = [
        link
        for gold, problem, choices in ranked
        for link in judged_links(gold, resolved_mentions(gold, problem, choices, settings, card))
    ]
    if len(links) < 2 * _LINKS_A_BIN:
        return [0.0, 1.0], [0.0, 1.0]
    chances, right = np.array(links, float).T
    edges = np.unique(
        np.quantile(chances, np.linspace(0, 1, min(len(links) // _LINKS_A_BIN, 20) + 1))
    )
    bins = np.unique(np.searchsorted(edges, chances, side="right"), return_inverse=True)[1]
    sizes = np.bincount(bins)
    shares = isotonic_regression(np.bincount(bins, right) / sizes, weights=sizes).x
    centres = np.bincount(bins, chances) / sizes
    return [0.0, *centres.round(4).tolist()], [0.0, *shares.round(4).tolist()]
