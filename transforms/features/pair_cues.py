"""Compares each mention with its candidate antecedents, in named yes-or-no features.

A ranker file takes the features by their order. So a new one goes into a new group at the end of
`_GROUPS`, under a new feature version, and those before it never change.
"""

import numpy as np

from transforms.features.codes import Masks, ranges
from transforms.features.cues import BAG_WORDS, Arrays, Kind
from transforms.features.pairs import RELATIONS, agreement, holds, pair_features, same
from transforms.features.speech import NARRATION

_FAR = np.int32(1 << 30)
_PERSONS = {"1sg": 0, "2sg": 1, "1pl": 3, "2pl": 4, "3pl": 5}


def basic_features(arrays: Arrays, rows: np.ndarray, candidates: np.ndarray, version: int) -> Masks:
    """The features of the `candidates` table, one-hot."""
    pairs = pair_features(arrays, rows[:, None], candidates)
    signed = ("person_agreement", "number_agreement", "gender_agreement", "same_speaker")
    return {
        **ranges("mentions back", pairs["mention_distance"], 2, 3, 5, 9, 17, 33),
        **ranges("sentences back", pairs["sentence_distance"], 1, 2, 3, 4, 6, 10),
        **{f"{name} {sign}": pairs[name] == sign for name in signed for sign in (1, -1)},
        **{f"{n} match": pairs[f"{n}_match"] for n in ("string", "head", "lemma", "acronym")},
        "nested": pairs["nested"],
        **{name: pairs["relation"] == at for at, name in enumerate(RELATIONS) if at},
    }


class _Side(dict[str, np.ndarray]):
    """The arrays of one side of the pairs, gathered as they are asked for."""

    def __init__(self, arrays: Arrays, rows: np.ndarray) -> None:
        self._arrays, self._rows = arrays, rows
        self["exists"] = rows >= 0

    def __missing__(self, name: str) -> np.ndarray:
        self[name] = self._arrays[name].take(self._rows, axis=0)
        return self[name]


def rich_features(arrays: Arrays, rows: np.ndarray, candidates: np.ndarray, version: int) -> Masks:
    """Syntax, wording, salience, turn-taking and names. A candidate of -1 is none."""
    this, that = _Side(arrays, rows[:, None]), _Side(arrays, candidates)
    masks = basic_features(arrays, rows, candidates, version)
    for group, since in _GROUPS:
        if since <= version:
            masks |= {f"{group.__name__}: {name}": mask for name, mask in group(this, that).items()}
    return masks


def _candidate(this: Arrays, that: Arrays) -> Masks:
    kinds = (Kind.NAME, Kind.PRONOUN, Kind.AGREEMENT, Kind.POSSESSIVE)
    return {
        **{kind.name: that["kind"] == kind.value for kind in kinds},
        **{name: that["who"] == who for name, who in _PERSONS.items()},
        **{name: that[name] for name in ("subject", "nominative", "genitive", "human", "speaks")},
        **{name: that[name] for name in ("body_of_people", "place", "part_of_person")},
        "in a given chain": that["chain"] > 0,
        "doubtful": that["certainty"] < 0.5,
    }


def _syntax(this: Arrays, that: Arrays) -> Masks:
    siblings = same(this["above"], that["above"])
    same_clause = same(this["clause"], that["clause"])
    same_finite = same(this["finite_clause"], that["finite_clause"])
    in_outer = same(this["outer_clause"], that["clause"])
    return {
        "sibling": siblings,
        "sibling subject": siblings & that["subject"],
        "sibling genitive": siblings & that["genitive"],
        "parent": same(this["above"], that["node"]),
        "child": same(this["node"], that["above"]),
        "aunt": same(this["above2"], that["above"]),
        "niece": same(this["above"], that["above2"]),
        "grandparent": same(this["above2"], that["node"]),
        "cousin": same(this["above2"], that["above2"]),
        "in the clause": same_clause,
        "subject of the clause": same_clause & that["subject"],
        "in the finite clause": same_finite,
        "subject of the finite clause": same_finite & that["subject"],
        "in the outer clause": in_outer,
        "subject of the outer clause": in_outer & that["subject"],
        "in an inner clause": same(this["clause"], that["outer_clause"]),
        "on the same word": this["word"] == that["word"],
        "inside this": holds(this, that),
        "around this": holds(that, this),
        "just before this": this["first"] == that["last"] + 1,
        "starts with this": this["first"] == that["first"],
    }


def _shares(one: np.ndarray, bag: np.ndarray) -> np.ndarray:
    """Is true where a word is in a bag of words."""
    found = one == bag[..., 0]
    for slot in range(1, BAG_WORDS):
        found |= one == bag[..., slot]
    return found & (one != 0)


def _overlap(name: str, one: np.ndarray, other: np.ndarray) -> Masks:
    shared = [_shares(one[..., slot], other) for slot in range(BAG_WORDS)]
    some = np.any(shared, axis=0)
    covered = np.all([found | (one[..., slot] == 0) for slot, found in enumerate(shared)], axis=0)
    return {
        f"some {name} shared": some,
        f"all {name} shared": some & covered,
        f"{name} clash": ~some & (one[..., 0] != 0) & (other[..., 0] != 0),
    }


def _wording(this: Arrays, that: Arrays) -> Masks:
    both_overt = (this["length"] > 0) & (that["length"] > 0)
    alike = same(this["stem"], that["stem"]) | same(this["prefix"], that["prefix"])
    same_opening = same(this["first_stem"], that["first_stem"])
    sex = agreement(this["sex"], that["sex"])
    return {
        "heads alike": alike & both_overt,
        "owners alike": alike & ~both_overt,
        "heads and possessors alike": alike & both_overt & (this["owned"] == that["owned"]),
        "heads and first words alike": alike & same_opening,
        "first words alike": same_opening,
        "this head modifies that": _shares(this["stem"], that["modifiers"]),
        "that head modifies this": _shares(that["stem"], this["modifiers"]),
        **_overlap("modifiers", this["modifiers"], that["modifiers"]),
        **_overlap("names", this["names"], that["names"]),
        "last names alike": same(this["name"], that["name"]),
        "both human": this["human"] & that["human"],
        "synonyms": (this["senses"] & that["senses"] > 0) & ~alike,
        "same sex": sex == 1,
        "other sex": sex == -1,
        "same kind of thing": this["kinds_of_thing"] & that["kinds_of_thing"] > 0,
        "governors alike": same(this["above_stem"], that["above_stem"]),
        "shorter": this["length"] > that["length"],
        "same person and number": this["who"] == that["who"],
    }


def _nearest(distance: np.ndarray, among: np.ndarray) -> np.ndarray:
    masked = np.where(among, distance, _FAR)
    return among & (masked == masked.min(axis=1, keepdims=True))


def _between(this: Arrays, that: Arrays, name: str, *edges: int) -> Masks:
    return ranges(f"{name} between", abs(this[name] - that[name]), *edges, is_open=False)


def _salience(this: Arrays, that: Arrays) -> Masks:
    exists, distance = that["exists"], this["word"] - that["word"]
    sentences = this["sentence"] - that["sentence"]
    before, after = exists & (distance > 0), exists & (distance < 0)
    agrees = that["kind"] == Kind.AGREEMENT.value
    agreeing = before & agrees & (this["speech_role"] == that["speech_role"])
    last_agreement = _nearest(distance, agreeing)
    return {
        **ranges("words back", distance, -6, -2, 0, 2, 3, 5, 9, 17, 33, 65),
        **_between(this, that, "finites", 1, 2, 3, 5),
        **_between(this, that, "subjects", 1, 2, 3),
        **{f"no {n} between": this[n] == that[n] for n in ("nominatives", "genitives", "commas")},
        "last agreement": last_agreement,
        "last agreement but one": _nearest(distance, agreeing & ~last_agreement),
        "last of the person": _nearest(distance, before & (this["who"] == that["who"])),
        "last nominative": _nearest(distance, before & that["nominative"]),
        "last genitive": _nearest(distance, before & that["genitive"]),
        "last human": _nearest(distance, before & that["human"]),
        "last overt subject": _nearest(distance, before & that["subject"] & (that["length"] > 0)),
        "last agreement of a sentence before": _nearest(
            distance, before & agrees & (sentences > 0)
        ),
        "nearest alike": _nearest(abs(distance), exists & same(this["prefix"], that["prefix"])),
        "next agreement": _nearest(-distance, after & agrees),
        "next nominative": _nearest(-distance, after & that["nominative"]),
        "first nominative": _nearest(that["word"], exists & (sentences == 0) & that["nominative"]),
        "agreement in the sentence": agrees & (sentences == 0),
        "agreement in the sentence before": agrees & (sentences == 1),
        "same tense": this["tense"] == that["tense"],
    }


def _speech(this: Arrays, that: Arrays) -> Masks:
    sentences = this["sentence"] - that["sentence"]
    turns = abs(this["turn"] - that["turn"])
    is_spoken = that["voice"] != NARRATION
    same_voice = (this["voice"] != NARRATION) == is_spoken
    roles = {"I": that["speech_role"] == 1, "you": that["speech_role"] == 2}
    swapped = this["speech_role"] + that["speech_role"] == 3
    alike = (this["speech_role"] == that["speech_role"]) & (roles["I"] | roles["you"])
    speakers = agreement(this["speaker"], that["speaker"])
    same_side = (speakers > 0) | (same_voice & (speakers == 0) & (turns % 2 == 0))
    other_side = (speakers < 0) | (is_spoken & same_voice & (turns == 1))

    def since(name: str, *edges: int) -> Masks:
        return ranges(f"{name} since", this[name] - that[name], *edges, is_open=False)

    return {
        **since("paragraph", 1, 2, 3),
        **_between(this, that, "turn", 1, 2, 3),
        **since("reports", 1, 2),
        **since("questions", 1, 2),
        "spoken": is_spoken,
        "same voice": same_voice,
        "I and you": swapped,
        "I and you of two sides": swapped & other_side,
        "one person of one side": alike & same_side,
        "one person of the narration": alike & same_voice & ~is_spoken & (that["reporter"] == 0),
        **{
            f"{n}, {at} back": role & (sentences == at)
            for n, role in roles.items()
            for at in (0, 1)
        },
        **{f"speaks, {at} back": that["speaks"] & (sentences == at) for at in (0, 1)},
        "speaks in the paragraph": that["speaks"] & (this["paragraph"] == that["paragraph"]),
        "speaks in this report": that["speaks"] & (this["reports"] == that["reports"]),
        "speaks in the last report": that["speaks"] & (this["reports"] == that["reports"] + 1),
        "called nearby": that["called"] & (abs(sentences) < 2),
        "in a later sentence": sentences < 0,
        "in a report": that["reporter"] > 0,
        "in a question": that["asks"] % 2 == 1,
    }


def _given(this: Arrays, that: Arrays) -> Masks:
    return {"one chain": same(this["chain"], that["chain"])}


def _memory(this: Arrays, that: Arrays) -> Masks:
    names = agreement(this["full_name"], that["full_name"])
    one_is_short = (this["name_length"] == 1) != (that["name_length"] == 1)
    participants = agreement(this["participant"], that["participant"])
    distance = this["word"] - that["word"]
    return {
        "same name": names == 1,
        "other name": names == -1,
        "surname of the name": one_is_short & same(this["surname"], that["surname"]),
        "forename of the name": one_is_short & same(this["forename"], that["forename"]),
        "the most named": that["fame"] == 1,
        "the second most named": that["fame"] == 2,
        "in the opening": that["sentence"] < 2,
        "same participant": participants == 1,
        "other participant": participants == -1,
        **{f"over {words} words back": distance > words for words in (130, 260, 520)},
    }


def _grammar(this: Arrays, that: Arrays) -> Masks:
    return {
        "a dropped object": that["kind"] == Kind.OTHER.value,
        "accusative": that["accusative"],
        "oblique": that["oblique"],
        "reflexive": that["reflexive"],
        "coordination": that["coordination"],
        "one is a coordination": this["coordination"] != that["coordination"],
        "same stem": same(this["stem"], that["stem"]),
        "unsure": that["certainty"] < 0.85,
        "opens its sentence": that["opens"],
        "a comma follows": that["before_comma"],
        "last accusative": _nearest(
            this["word"] - that["word"],
            that["exists"] & that["accusative"] & (this["word"] > that["word"]),
        ),
    }


# Each with the feature version that brought it.
_GROUPS = (
    (_candidate, 1),
    (_syntax, 1),
    (_wording, 1),
    (_salience, 1),
    (_speech, 1),
    (_given, 1),
    (_memory, 2),
    (_grammar, 2),
)
