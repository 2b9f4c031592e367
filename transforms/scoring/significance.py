"""How far a score can be trusted: intervals and a paired test, both by resampling documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from transforms.scoring.counts import Counts, Tally, conll_average, metric_score

Array = NDArray[np.float64]

# Sums taken in another order differ in their last digits, and that must not break a tie.
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Sample:
    """The counts of each document under one response, and how to turn sums into scores."""

    tallies: Sequence[Tally]
    metrics: Sequence[str]
    conll_rules: bool

    def table(self) -> Array:
        """A row of counts for each document."""
        names = list(self.tallies[0])
        rows = [[value for name in names for value in tally[name]] for tally in self.tallies]
        return np.array(rows, dtype=np.float64)

    def f1(self, sums: Array) -> dict[str, float]:
        """Every F1, and the CoNLL average, for a sum of rows of the table."""
        counts = map(Counts._make, sums.reshape(-1, len(Counts._fields)).tolist())
        tally = dict(zip(self.tallies[0], counts, strict=True))
        scores = {name: metric_score(tally, name, self.conll_rules).f1 for name in self.metrics}
        average = conll_average(tally)
        return scores if average is None else scores | {"conll": average}


def intervals(
    sample: Sample, resamples: int, confidence: float, seed: int
) -> dict[str, tuple[float, float]]:
    """The percentile bootstrap interval of each F1."""
    table = sample.table()
    scores = [sample.f1(weights @ table) for weights in _draws(len(table), resamples, seed)]
    return {name: _middle([row[name] for row in scores], confidence) for name in scores[0]}


def paired_test(
    first: Sample, second: Sample, resamples: int, confidence: float, seed: int
) -> dict[str, dict[str, float]]:
    """For each F1: second minus first, its bootstrap interval, and a two-sided p-value.

    If the two are equally good, either may have given each document's answer. The p-value is the
    share of such exchanges that leave a gap at least as wide as the real one.
    """
    ones, others = first.table(), second.table()

    def gaps(one: Array, other: Array) -> dict[str, float]:
        before, after = first.f1(one), second.f1(other)
        return {name: after[name] - before[name] for name in before}

    one, other, change = ones.sum(axis=0), others.sum(axis=0), others - ones
    drawn = [gaps(draw @ ones, draw @ others) for draw in _draws(len(ones), resamples, seed)]
    moves = (exchange @ change for exchange in _exchanges(len(ones), resamples, seed))
    by_chance = [gaps(_cleaned(one + move), _cleaned(other - move)) for move in moves]
    results = {}
    for name, gap in gaps(one, other).items():
        low, high = _middle([row[name] for row in drawn], confidence)
        as_wide = sum(abs(row[name]) >= abs(gap) - _ROUNDING for row in by_chance)
        results[name] = {"difference": gap, "low": low, "high": high, "p": as_wide / len(by_chance)}
    return results


def _draws(documents: int, resamples: int, seed: int) -> Iterator[Array]:
    """How often each document is drawn, for each resample."""
    generator = np.random.default_rng(seed)
    for _ in range(resamples):
        drawn = generator.integers(documents, size=documents)
        yield np.bincount(drawn, minlength=documents).astype(np.float64)


def _exchanges(documents: int, resamples: int, seed: int) -> Iterator[Array]:
    """Which documents change sides: every choice if they are few, else none and random ones."""
    if 2**documents <= resamples:
        yield from map(np.array, product((0.0, 1.0), repeat=documents))
        return
    generator = np.random.default_rng(seed)
    yield np.zeros(documents)
    for _ in range(resamples):
        yield generator.integers(2, size=documents).astype(np.float64)


def _cleaned(sums: Array) -> Array:
    return np.where(np.abs(sums) < _ROUNDING, 0.0, sums)


def _middle(values: Sequence[float], confidence: float) -> tuple[float, float]:
    low, high = np.quantile(values, [(1 - confidence) / 2, (1 + confidence) / 2])
    return float(low), float(high)
