"""Scores a ranker on the dev split, and there chooses thresholds and calibrates confidence."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from schemas.document import Document, Mention
from transforms.ranker.card import Card, Decoding
from transforms.ranker.confidence import evidence_of
from transforms.ranker.decoding import Choices
from transforms.ranker.outcome import decoded, is_kept, resolved_mentions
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
_FEWEST_LINKS = 400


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


def calibrate(ranked: list[Ranked], settings: Decoding, card: Card) -> dict[str, float]:
    """Weighs the evidence for a link by whether such links are right; too few give no weights."""
    tables, names = [], []
    outcomes: list[bool] = []
    for gold, problem, choices in ranked:
        _, chances, chains = decoded(problem, choices, settings, card)
        evidence = evidence_of(problem.cues.arrays, chances, list(chains.values()))
        entities = gold_entities(gold, [replace(each, entity="") for each in problem.mentions])
        links = [pair for rows in chains.values() for pair in pairwise(rows)]
        judged = [not is_kept(problem.mentions[row], problem.mode) for _, row in links]
        tables.append(np.stack(list(evidence.values()), axis=1)[judged])
        outcomes += compress((0 < entities[a] == entities[b] for a, b in links), judged)
        names = list(evidence)
    if len(outcomes) < _FEWEST_LINKS:
        return {}
    table, right = np.concatenate(tables), np.array(outcomes)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = table @ weights
        cost = np.logaddexp(0, odds).sum() - odds[right].sum() + weights @ weights / 2
        return cost, table.T @ (expit(odds) - right) + weights

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return dict(zip(names, best.round(3).tolist(), strict=True))
