"""What a metric counts in a document, and the percentages that those counts add up to."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

METRICS = ("muc", "bcub", "ceafe", "ceafm", "blanc", "lea", "mor", "zero")
CONLL_METRICS = ("muc", "bcub", "ceafe")
# BLANC is the mean of two scores, which are counted apart.
LINKS, NON_LINKS = "blanc_links", "blanc_non_links"


class Score(NamedTuple):
    """Recall, precision and F1, in percent."""

    recall: float
    precision: float
    f1: float


class Counts(NamedTuple):
    """The numerators and denominators of recall and precision."""

    recalled: float = 0
    in_key: float = 0
    correct: float = 0
    in_response: float = 0

    def score(self) -> Score:
        recall = self.recalled / self.in_key if self.in_key else 0.0
        precision = self.correct / self.in_response if self.in_response else 0.0
        f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0.0
        return Score(100 * recall, 100 * precision, 100 * f1)


Tally = Mapping[str, Counts]


def add_up(tallies: Iterable[Tally]) -> dict[str, Counts]:
    """Sums the counts of documents, name by name."""
    columns: dict[str, list[Counts]] = {}
    for tally in tallies:
        for name, counts in tally.items():
            columns.setdefault(name, []).append(counts)
    return {name: Counts(*map(sum, zip(*rows, strict=True))) for name, rows in columns.items()}


def metric_score(tally: Tally, metric: str, conll_rules: bool) -> Score:
    """One metric's score; `conll_rules` asks for `scorer.pl`'s BLANC."""
    if metric != "blanc":
        return tally[metric].score()
    # scorer.pl leaves out a kind of link that the key lacks; corefud-scorer, one that both lack.
    scores = [
        counts.score()
        for counts in (tally[LINKS], tally[NON_LINKS])
        if counts.in_key or (counts.in_response and not conll_rules)
    ]
    if not scores:
        return Score(0.0, 0.0, 0.0)
    return Score(*(sum(values) / len(scores) for values in zip(*scores, strict=True)))


def conll_average(tally: Tally) -> float | None:
    """The mean F1 of MUC, B³ and CEAF-e, if all three were counted."""
    if not all(metric in tally for metric in CONLL_METRICS):
        return None
    return sum(tally[metric].score().f1 for metric in CONLL_METRICS) / len(CONLL_METRICS)
