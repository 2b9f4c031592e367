"""The two ways to pose and decode the problem: ours, and that of the 2023 paper."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from transforms.features.candidates import far_candidates, no_candidates
from transforms.features.codes import Masks
from transforms.features.cues import Arrays
from transforms.features.pair_cues import basic_features, rich_features


@dataclass(frozen=True)
class Preset:
    threshold: float  # the chance from which a detected mention is offered to the ranker
    in_text_order: bool
    far_candidates: Callable[[Arrays, int, int], np.ndarray]
    compare: Callable[[Arrays, np.ndarray, np.ndarray, int], Masks]
    by_entity: bool  # it weighs whole entities, obeys the grammar, and has thresholds to tune
    lessons: dict[str, float]  # the share of training steps that each mode has


PRESETS = {
    # It learns to leave false mentions unlinked, so it is offered doubtful ones too.
    "default": Preset(
        threshold=0.2,
        in_text_order=False,
        far_candidates=far_candidates,
        compare=rich_features,
        by_entity=True,
        lessons={"all": 0.55, "links": 0.3, "extend": 0.15},
    ),
    "paper": Preset(
        threshold=0.5,
        in_text_order=True,
        far_candidates=no_candidates,
        compare=basic_features,
        by_entity=False,
        lessons={"links": 1.0},
    ),
}
