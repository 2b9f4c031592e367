"""Categorical features as small numbers, which need no vocabulary and are always the same."""

import zlib
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

CODE_COUNT = 1 << 17  # Code 0 is no feature.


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


def one_hot(values: np.ndarray, *edges: float) -> list[np.ndarray]:
    """Gives a mask for each stretch that the edges cut."""
    reached = [values >= edge for edge in edges]
    inner = [low & ~high for low, high in zip(reached, reached[1:], strict=False)]
    return [~reached[0], *inner, reached[-1]]
