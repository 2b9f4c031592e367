"""Finds the few antecedents from before the window that a mention may well have."""

import numpy as np

from transforms.features.cues import Arrays, Kind
from transforms.features.speech import NARRATION

_PERSONS_AND_MORE = 8
_MOST_ANCHORS = 24


def no_candidates(arrays: Arrays, window: int, version: int) -> np.ndarray:
    return np.zeros((len(arrays["kind"]), 0), int)


def far_candidates(arrays: Arrays, window: int, version: int) -> np.ndarray:
    """Gives, for each likeness, the last mention before the window that has it, or -1.

    The things of a situation are always at hand, so its anchors are candidates too.
    """
    count = len(arrays["kind"])
    rows = np.arange(count)
    found: list[np.ndarray] = []
    for wanted, offered in _likenesses(arrays, version).values():
        ranked = np.sort(offered.astype(np.int64) * count + rows)
        at = np.searchsorted(ranked, wanted.astype(np.int64) * count + rows - window) - 1
        key, row = np.divmod(ranked[at], count)
        is_new = np.all([row != earlier for earlier in found], axis=0)
        fits = (at >= 0) & (key == wanted) & (wanted != 0) & (row < rows - window) & is_new
        found.append(np.where(fits, row, -1))
    for anchor in np.flatnonzero(arrays["is_anchor"])[:_MOST_ANCHORS] if version > 1 else ():
        is_new = np.all([earlier != anchor for earlier in found], axis=0)
        found.append(np.where((anchor < rows - window) & is_new, anchor, -1))
    return np.stack(found, axis=1)


def _likenesses(arrays: Arrays, version: int) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Gives the key that each mention looks for, and the key that it is found by; 0 is none."""
    is_content = (arrays["length"] > 0) & (arrays["kind"] != Kind.PRONOUN.value)
    voice = arrays["speaker"] * 2 + (arrays["voice"] != NARRATION)
    speaking = voice * _PERSONS_AND_MORE + arrays["who"] + 1
    is_third = arrays["speech_role"] == 3
    keys = {
        "given chain": arrays["chain"],
        "words": arrays["string"] * is_content,
        "stem or person": np.where(is_third, arrays["prefix"] * is_content, -speaking),
        "name": arrays["name"],
    }
    if version < 2:
        return {name: (key, key) for name, key in keys.items()}
    described = arrays["stem"].astype(np.int64) * (arrays["modifiers"].max() + 1)
    keys |= {
        "full name": arrays["full_name"],
        "forename": arrays["forename"],
        "participant": arrays["participant"],
        "stem and modifier": (described + arrays["modifiers"][:, 0]) * is_content,
    }
    return {name: (key, key) for name, key in keys.items()} | {
        "acronym": (arrays["acronym"], arrays["initials"]),
        "the most named": (np.ones_like(arrays["fame"]), arrays["fame"]),
    }
