"""How likely a mention is to corefer with the one before it in its chain.

The network's own chances run high, and more so for some links than for others. So a logistic
regression, fitted on the dev split, weighs them with the kind of link. A ranker's card has its
weights by name, so evidence may be added but never renamed.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from transforms.features.cues import Arrays, Kind
from transforms.features.pairs import same

Evidence = dict[str, np.ndarray]


def _log_odds(chances: np.ndarray) -> np.ndarray:
    chances = chances.clip(0.01, 0.999)
    return np.log(chances / (1 - chances))


def evidence_of(
    arrays: Arrays, chances: Sequence[float], chains: Sequence[Sequence[int]]
) -> Evidence:
    """Describes the links of some chains, which are rows in the order of the text."""
    rows = np.array([row for chain in chains for row in chain[1:]], int)
    before = np.array([row for chain in chains for row in chain[:-1]], int)
    sizes = np.array([len(chain) for chain in chains for _ in chain[1:]], int)
    chance, certainty, kind = np.array(chances), arrays["certainty"], arrays["kind"]
    is_overt, person = arrays["length"] > 0, arrays["speech_role"]
    sentences = arrays["sentence"][rows] - arrays["sentence"][before]
    # Of two mentions, it is the one resolved later that chose the other.
    later, earlier = np.maximum(rows, before), np.minimum(rows, before)

    def alike(name: str) -> np.ndarray:
        return same(arrays[name][rows], arrays[name][before])

    both_overt = is_overt[rows] & is_overt[before]
    is_local = alike("above") & ~both_overt
    return {
        "always": np.ones(len(rows)),
        "all chances": _log_odds(
            chance[rows] * certainty[rows] * chance[before] * certainty[before]
        ),
        "the later's chance": _log_odds(chance[later]),
        "the earlier's chance": _log_odds(chance[earlier]),
        "the earlier's chance, in one clause": _log_odds(chance[earlier]) * is_local,
        "the lesser certainty": _log_odds(np.minimum(certainty[rows], certainty[before])),
        "the greater certainty": _log_odds(np.maximum(certainty[rows], certainty[before])),
        "one clause": is_local,
        "one sentence": sentences == 0,
        "sentences between": np.log1p(sentences),
        "one voice": arrays["turn"][rows] == arrays["turn"][before],
        "the same words": alike("string"),
        "the same stem": alike("stem") & both_overt,
        "the same name": alike("full_name"),
        "the same participant": alike("participant"),
        "another person": person[rows] != person[before],
        "another number": (person[rows] == person[before])
        & (arrays["who"][rows] != arrays["who"][before]),
        "I or you": (person[rows] < 3) & (person[before] < 3),
        "I or you, sentences apart": (person[rows] < 3) & (person[before] < 3) & (sentences > 0),
        "two phrases": both_overt,
        "a pair": sizes == 2,
        "the chain's size": np.log(sizes),
        **{f"is {each.name}": kind[rows] == each for each in Kind},
        **{f"after {each.name}": kind[before] == each for each in Kind},
    }


def confidences(evidence: Evidence, weights: Mapping[str, float] | None) -> np.ndarray:
    """Without weights, as for a ranker with a small dev split, they are the network's own."""
    weights = weights or {"all chances": 1.0}
    odds = sum(weight * evidence[name] for name, weight in weights.items())
    return 1 / (1 + np.exp(-odds))
