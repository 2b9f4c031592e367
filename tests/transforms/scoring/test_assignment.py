import random

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from transforms.scoring.assignment import best_matching, best_total

WEIGHTS = {
    "all equal": [1.0],
    "zeros by dependency": [1.0, 11.0, 11.0, 2 / 3, 20 / 3 + 2 / 3],
    "shares of a span": [part / whole for whole in range(1, 8) for part in range(1, whole + 1)],
}


@pytest.mark.parametrize("values", WEIGHTS.values(), ids=WEIGHTS)
def test_chooses_the_same_pairs_as_scipy_even_among_ties(values):
    rng = random.Random(0)
    for _ in range(1500):
        rows, columns = rng.randint(1, 12), rng.randint(1, 12)
        density = rng.choice([0.1, 0.25, 0.5, 1])
        weights = [
            {column: rng.choice(values) for column in range(columns) if rng.random() < density}
            for _ in range(rows)
        ]
        matrix = np.array([[row.get(column, 0.0) for column in range(columns)] for row in weights])
        dense = zip(*linear_sum_assignment(-matrix), strict=True)
        assert best_matching(weights, columns) == [pair for pair in dense if matrix[pair] > 0]


def test_gives_up_the_heaviest_pair_for_a_heavier_whole():
    assert best_total([{0: 3, 1: 2}, {0: 2}], 2) == 4


@pytest.mark.parametrize(("weights", "columns"), [([], 0), ([], 3), ([{}], 0), ([{}, {}], 2)])
def test_nothing_to_match(weights, columns):
    assert best_matching(weights, columns) == []
