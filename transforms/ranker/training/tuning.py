"""Scores a ranker on the dev split, and chooses the thresholds of each mode there."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from schemas.document import Document
from transforms.ranker.card import Card, Decoding
from transforms.ranker.decoding import Choices
from transforms.ranker.outcome import resolved_mentions
from transforms.ranker.problem import Problem
from transforms.ranker.ranker import Ranker
from transforms.ranker.training.examples import DevCase
from transforms.scoring.scores import score_documents

# The default comes first, and another value must beat it by more than noise.
_GRID = {
    "new_weight": (0.25, 0.5, 0.75, 1.5, 2.0),
    "join": (0.3, 0.2, 0.1, 0.03, 0.01),
    "floor": (0.3, 0.4, 0.5),
}
_MARGIN = 0.05


class Ranked(NamedTuple):
    gold: Document
    problem: Problem
    choices: Choices


def rank_cases(ranker: Ranker, cases: Iterable[DevCase]) -> list[Ranked]:
    ranked = []
    for gold, text, problem, example in cases:
        choices = ranker.rank(text, problem.cues, (each.unpacked() for each in example.blocks))
        ranked.append(Ranked(gold, problem, choices))
    return ranked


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


def tune(ranked: list[Ranked], mode: str, card: Card) -> tuple[Decoding, float]:
    """Tries each threshold in turn. The paper's ranker has none."""
    best = Decoding()
    score = conll(ranked, best, card)
    for name, values in () if card.is_paper else _GRID.items():
        for value in () if (name, mode) == ("floor", "links") else values:
            settings = best._replace(**{name: value})
            if (tried := conll(ranked, settings, card)) > score + _MARGIN:
                best, score = settings, tried
    return best, score
