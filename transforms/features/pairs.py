"""The features of pairs of mentions that any language has. The tables and the ranker share them."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from transforms.features.profiles import codes

RELATIONS = ("none", "controller", "coargument", "governs", "depends")

_COMPARED = ("person", "number", "gender", "speaker", "string", "head_form", "head_lemma")
_COUNTED = ("sentence", "position", "last_position", "length", "head", "top", "governor")


def profile_arrays(columns: Mapping[str, Sequence]) -> dict[str, np.ndarray]:
    """Turns columns of profiles into numbers that can be compared; 0 is unknown."""
    arrays = {name: codes(columns[name]) for name in _COMPARED}
    arrays |= {name: np.array([n or 0 for n in columns[name]], np.int32) for name in _COUNTED}
    letters: dict[Hashable, int] = {}
    arrays |= {name: codes(columns[name], letters) for name in ("initials", "acronym")}
    arrays["controls"] = np.array([role in ("subj", "poss") for role in columns["role"]], bool)
    return arrays


def same(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Is true where both are known and equal."""
    return (one == other) & (one != 0)


def agreement(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Is 1 where both are equal, -1 where they differ, and 0 where one is unknown."""
    return ((one == other).view(np.int8) * np.int8(2) - np.int8(1)) * ((one != 0) & (other != 0))


def pair_features(
    arrays: Mapping[str, np.ndarray], mentions: np.ndarray, antecedents: np.ndarray
) -> dict[str, np.ndarray]:
    """Compares mentions with antecedents, both given as indices that broadcast together."""
    this = {name: values[mentions] for name, values in arrays.items()}
    that = {name: values[antecedents] for name, values in arrays.items()}
    together = this["sentence"] == that["sentence"]
    siblings = same(this["governor"], that["governor"])
    one_is_zero = (this["length"] == 0) != (that["length"] == 0)
    relation = np.select(
        [
            siblings & one_is_zero & this["controls"] & that["controls"],
            siblings,
            same(this["governor"], that["top"]),
            same(this["top"], that["governor"]),
        ],
        np.arange(1, len(RELATIONS), dtype=np.int8),
        np.int8(0),
    )
    return {
        "mention_distance": mentions - antecedents,
        "sentence_distance": this["sentence"] - that["sentence"],
        "word_distance": this["position"] - that["position"],
        "person_agreement": agreement(this["person"], that["person"]),
        "number_agreement": agreement(this["number"], that["number"]),
        "gender_agreement": agreement(this["gender"], that["gender"]),
        "string_match": same(this["string"], that["string"]),
        "head_match": same(this["head_form"], that["head_form"]),
        "lemma_match": same(this["head_lemma"], that["head_lemma"]),
        "acronym_match": same(this["acronym"], that["initials"])
        | same(this["initials"], that["acronym"]),
        "same_speaker": agreement(this["speaker"], that["speaker"]),
        "same_sentence": together,
        "nested": holds(this, that) | holds(that, this),
        "relation": relation * together,
    }


def holds(outer: Mapping[str, np.ndarray], inner: Mapping[str, np.ndarray]) -> np.ndarray:
    """Is true where the inner mention, or its owner, lies within the outer one's words."""
    return (
        (outer["length"] > 0)
        & (outer["position"] <= inner["position"])
        & (inner["last_position"] <= outer["last_position"])
    )
