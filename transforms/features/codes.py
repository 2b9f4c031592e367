"""Categorical features as small numbers, which need no vocabulary and are always the same."""

import zlib
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

CODE_COUNT = 1 << 17  # Code 0 is no feature.
# Raised whenever the ranker gains an input. Those of every earlier version can still be made.
RANKER_FEATURE_VERSION = 2

Masks = dict[str, np.ndarray]


@lru_cache(maxsize=1 << 14)
def code(feature: str) -> int:
    return zlib.crc32(feature.encode()) % (CODE_COUNT - 1) + 1


def number_codes(columns: Mapping[str, np.ndarray]) -> np.ndarray:
    """Codes named columns of small whole numbers, as a row for each item."""
    starts = np.array([code(name) for name in columns], np.int32)
    values = np.stack([np.asarray(column, np.int32) for column in columns.values()], axis=1)
    return (values + starts) % (CODE_COUNT - 1) + 1


def bucket(values: np.ndarray, *edges: float) -> np.ndarray:
    """Counts the edges that each value reaches."""
    return np.searchsorted(edges, values, side="right")


def ranges(name: str, values: np.ndarray, *edges: int, is_open: bool = True) -> Masks:
    """Gives a mask for each stretch that the edges cut; if `is_open`, the last has no end."""
    masks, reached = {}, None
    for edge in edges:
        is_under = values < edge
        masks[f"{name} under {edge}"] = is_under if reached is None else reached & is_under
        reached = ~is_under
    return masks | ({f"{name} from {edges[-1]}": values >= edges[-1]} if is_open else {})
