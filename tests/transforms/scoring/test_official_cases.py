import json
from functools import cache

import pytest

from transforms.reading.inputs import ReadOptions
from transforms.reading.loading import load_documents
from transforms.scoring.scores import score_documents


@cache
def read(path):
    return load_documents([str(path)], ReadOptions())


@pytest.mark.parametrize(
    ("scorer", "count", "tolerance"),
    # scorer.pl cuts off after two decimals, so its 75 can read 74.99.
    [("corefud", 162, 1e-4), ("conll", 36, 0.01 + 1e-9)],
)
def test_equals_the_official_figures(corpora, scorer, count, tolerance):
    folder = corpora / "scorer-cases"
    cases = json.loads((folder / f"expected-{scorer}.json").read_text())
    assert len(cases) == count
    for case in cases:
        scores = score_documents(
            read(folder / case["key"]),
            read(folder / case["response"]),
            match=case.get("match", "exact"),
            keep_singletons=case.get("keep_singletons", True),
            zero_match=case.get("zero_match", "dependent"),
        )
        for metric, expected in case["scores"].items():
            assert scores.metrics[metric] == pytest.approx(expected, abs=tolerance), (metric, case)
