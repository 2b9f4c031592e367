"""Chooses each mention's candidate antecedents, and compares it with them in yes-or-no features."""

import numpy as np

from transforms.features.codes import one_hot
from transforms.features.cues import AGREEMENT, BAG_WORDS, NAME, POSSESSIVE, PRONOUN, Arrays
from transforms.features.pairs import RELATIONS, agreement, holds, pair_features, same
from transforms.features.speech import NARRATION
from transforms.languages.turkish.word_classes import CLASSES

Masks = list[np.ndarray]

_FAR = np.int32(1 << 30)
_KINDS_OF_THING = ("group", "organisation", "place", "text", "event")


def far_candidates(arrays: Arrays, window: int) -> np.ndarray:
    """Gives, from before the window, the last mention with each of a few likenesses, or -1."""
    is_content = (arrays["length"] > 0) & (arrays["kind"] != PRONOUN)
    is_spoken = arrays["voice"] != NARRATION
    speaking = (arrays["speaker"] * 2 + is_spoken) * 8 + arrays["who"] + 1
    keys = (
        arrays["chain"],
        arrays["string"] * is_content,
        np.where(arrays["speech_role"] < 3, -speaking, arrays["prefix"] * is_content),
        arrays["name"],
    )
    count = len(is_content)
    rows = np.arange(count)
    found: Masks = []
    for key in keys:
        ranked = np.sort(key.astype(np.int64) * count + rows)
        at = np.searchsorted(ranked, key.astype(np.int64) * count + rows - window) - 1
        their_key, row = np.divmod(ranked[at], count)
        is_new = np.all([row != earlier for earlier in found], axis=0)
        fits = (at >= 0) & (their_key == key) & (key != 0) & (row < rows - window) & is_new
        found.append(np.where(fits, row, -1))
    return np.stack(found, axis=1)


def basic_features(arrays: Arrays, rows: np.ndarray, candidates: np.ndarray) -> Masks:
    """The features of the `candidates` table, one-hot."""
    pairs = pair_features(arrays, rows[:, None], candidates)
    signed = ("person_agreement", "number_agreement", "gender_agreement", "same_speaker")
    return [
        *one_hot(pairs["mention_distance"], 2, 3, 5, 9, 17, 33),
        *one_hot(pairs["sentence_distance"], 1, 2, 3, 4, 6, 10),
        *(pairs[name] == sign for name in signed for sign in (1, -1)),
        *(pairs[f"{name}_match"] for name in ("string", "head", "lemma", "acronym")),
        pairs["nested"],
        *(pairs["relation"] == number for number in range(1, len(RELATIONS))),
    ]


class _Side(dict[str, np.ndarray]):
    """The arrays of one side of the pairs, gathered as they are asked for."""

    def __init__(self, arrays: Arrays, rows: np.ndarray) -> None:
        self._arrays, self._rows = arrays, rows

    def __missing__(self, name: str) -> np.ndarray:
        self[name] = self._arrays[name][self._rows]
        return self[name]


def rich_features(arrays: Arrays, rows: np.ndarray, candidates: np.ndarray) -> Masks:
    """Syntax, wording, salience and turn-taking. A candidate of -1 is none."""
    this, that = _Side(arrays, rows[:, None]), _Side(arrays, candidates)
    return [
        *basic_features(arrays, rows, candidates),
        *_candidate(that),
        *_syntax(this, that),
        *_wording(this, that),
        *_salience(this, that, candidates >= 0),
        *_speech(this, that),
        same(this["chain"], that["chain"]),
    ]


def _candidate(that: Arrays) -> Masks:
    return [
        *(that["kind"] == kind for kind in (NAME, PRONOUN, AGREEMENT, POSSESSIVE)),
        *(that["who"] == who for who in (0, 1, 3, 4, 5)),
        *(that[name] for name in ("subject", "nominative", "genitive", "human", "speaks")),
        that["classes"] & (CLASSES["group"] | CLASSES["organisation"]) > 0,
        that["classes"] & (CLASSES["place"] | CLASSES["there"]) > 0,
        that["classes"] & (CLASSES["body"] | CLASSES["mind"]) > 0,
        that["chain"] > 0,
        that["certainty"] < 0.5,
    ]


def _syntax(this: Arrays, that: Arrays) -> Masks:
    siblings = same(this["above"], that["above"])
    same_clause = same(this["clause"], that["clause"])
    same_finite = same(this["finite_clause"], that["finite_clause"])
    in_outer = same(this["outer_clause"], that["clause"])
    return [
        siblings,
        siblings & that["subject"],
        siblings & that["genitive"],
        same(this["above"], that["node"]),
        same(this["node"], that["above"]),
        same(this["above2"], that["above"]),
        same(this["above"], that["above2"]),
        same(this["above2"], that["node"]),
        same(this["above2"], that["above2"]),
        same_clause,
        same_clause & that["subject"],
        same_finite,
        same_finite & that["subject"],
        in_outer,
        in_outer & that["subject"],
        same(this["clause"], that["outer_clause"]),
        this["word"] == that["word"],
        holds(this, that),
        holds(that, this),
        this["first"] == that["last"] + 1,
        this["first"] == that["first"],
    ]


def _shares(one: np.ndarray, bag: np.ndarray) -> np.ndarray:
    """Is true where a word is in a bag of words."""
    return np.any([one == bag[..., slot] for slot in range(BAG_WORDS)], axis=0) & (one != 0)


def _overlap(one: np.ndarray, other: np.ndarray) -> Masks:
    """Whether two bags share a word, whether the first has no other, and whether they clash."""
    shared = [_shares(one[..., slot], other) for slot in range(BAG_WORDS)]
    some = np.any(shared, axis=0)
    covered = np.all([found | (one[..., slot] == 0) for slot, found in enumerate(shared)], axis=0)
    return [some, some & covered, ~some & (one[..., 0] != 0) & (other[..., 0] != 0)]


def _wording(this: Arrays, that: Arrays) -> Masks:
    both_overt = (this["length"] > 0) & (that["length"] > 0)
    same_stem = same(this["stem"], that["stem"])
    alike = same_stem | same(this["prefix"], that["prefix"])
    things = sum(CLASSES[name] for name in _KINDS_OF_THING)
    return [
        alike & both_overt,
        alike & ~both_overt,
        alike & both_overt & (this["owned"] == that["owned"]),
        alike & same(this["first_stem"], that["first_stem"]),
        same(this["first_stem"], that["first_stem"]),
        _shares(this["stem"], that["modifiers"]),
        _shares(that["stem"], this["modifiers"]),
        *_overlap(this["modifiers"], that["modifiers"]),
        *_overlap(this["names"], that["names"]),
        same(this["name"], that["name"]),
        this["human"] & that["human"],
        (this["senses"] & that["senses"] > 0) & ~alike,
        *(agreement(this["sex"], that["sex"]) == sign for sign in (1, -1)),
        this["classes"] & that["classes"] & things > 0,
        same(this["above_stem"], that["above_stem"]),
        this["length"] > that["length"],
        this["who"] == that["who"],
    ]


def _nearest(distance: np.ndarray, among: np.ndarray) -> np.ndarray:
    masked = np.where(among, distance, _FAR)
    return among & (masked == masked.min(axis=1, keepdims=True))


def _salience(this: Arrays, that: Arrays, exists: np.ndarray) -> Masks:
    distance = this["word"] - that["word"]
    sentences = this["sentence"] - that["sentence"]
    before, after = exists & (distance > 0), exists & (distance < 0)
    same_person = this["speech_role"] == that["speech_role"]
    agrees = that["kind"] == AGREEMENT
    last_agreement = _nearest(distance, before & agrees & same_person)
    return [
        *one_hot(distance, -6, -2, 0, 2, 3, 5, 9, 17, 33, 65),
        *one_hot(abs(this["finites"] - that["finites"]), 1, 2, 3, 5)[:-1],
        *one_hot(abs(this["subjects"] - that["subjects"]), 1, 2, 3)[:-1],
        *(this[name] == that[name] for name in ("nominatives", "genitives", "commas")),
        last_agreement,
        _nearest(distance, before & agrees & same_person & ~last_agreement),
        _nearest(distance, before & (this["who"] == that["who"])),
        _nearest(distance, before & that["nominative"]),
        _nearest(distance, before & that["genitive"]),
        _nearest(distance, before & that["human"]),
        _nearest(distance, before & that["subject"] & (that["length"] > 0)),
        _nearest(distance, before & agrees & (sentences > 0)),
        _nearest(abs(distance), exists & same(this["prefix"], that["prefix"])),
        _nearest(-distance, after & agrees),
        _nearest(-distance, after & that["nominative"]),
        _nearest(that["word"], exists & (sentences == 0) & that["nominative"]),
        agrees & (sentences == 0),
        agrees & (sentences == 1),
        this["tense"] == that["tense"],
    ]


def _speech(this: Arrays, that: Arrays) -> Masks:
    sentences = this["sentence"] - that["sentence"]
    turns = abs(this["turn"] - that["turn"])
    is_spoken = that["voice"] != NARRATION
    same_voice = (this["voice"] != NARRATION) == is_spoken
    is_first, is_second = that["speech_role"] == 1, that["speech_role"] == 2
    swapped = this["speech_role"] + that["speech_role"] == 3
    alike = (this["speech_role"] == that["speech_role"]) & (is_first | is_second)
    speakers = agreement(this["speaker"], that["speaker"])
    return [
        *one_hot(this["paragraph"] - that["paragraph"], 1, 2, 3)[:-1],
        *one_hot(turns, 1, 2, 3)[:-1],
        *one_hot(this["reports"] - that["reports"], 1, 2)[:-1],
        *one_hot(this["questions"] - that["questions"], 1, 2)[:-1],
        is_spoken,
        same_voice,
        swapped,
        swapped & ((speakers < 0) | (is_spoken & same_voice & (turns == 1))),
        alike & ((speakers > 0) | (same_voice & (speakers == 0) & (turns % 2 == 0))),
        alike & same_voice & ~is_spoken & (that["reporter"] == 0),
        *(role & (sentences == n) for role in (is_first, is_second) for n in (0, 1)),
        *(that["speaks"] & (sentences == n) for n in (0, 1)),
        that["speaks"] & (this["paragraph"] == that["paragraph"]),
        that["speaks"] & (this["reports"] == that["reports"]),
        that["speaks"] & (this["reports"] == that["reports"] + 1),
        that["called"] & (abs(sentences) < 2),
        sentences < 0,
        that["reporter"] > 0,
        that["asks"] % 2 == 1,
    ]
