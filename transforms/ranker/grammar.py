"""What is not left to the network: mentions that must share an entity, and those that cannot."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from schemas.document import PERSONS
from transforms.features.cues import Arrays, Kind
from transforms.features.speech import NARRATION
from transforms.ranker.detection import SURE

Pairs = Iterator[tuple[int, int]]

_FIRST_SINGULAR, _SECOND_SINGULAR = PERSONS.index("1sg"), PERSONS.index("2sg")
_FEWEST_OF_A_NARRATOR, _FEWEST_SPOKEN = 20, 10  # mentions
_RIVAL_SPEAKERS = 50
_LONGEST_MODIFIER = 2  # words; further off, the tree is too often wrong


class Rules(NamedTuple):
    """By the rows of mentions, in the order of resolution."""

    bonds: dict[int, int]  # an earlier mention of the same entity
    rivals: dict[int, list[int]]  # mentions of other entities, earlier or later
    coarguments: dict[int, list[int]]  # the earlier rivals that are arguments of the same verb


def rules_of(arrays: Arrays) -> Rules:
    rules = Rules({}, {}, {})
    for find in BONDS:
        for pair in find(arrays):
            rules.bonds.setdefault(max(pair), min(pair))
    for find in RIVALS:
        for one, other in find(arrays):
            rules.rivals.setdefault(one, []).append(other)
            rules.rivals.setdefault(other, []).append(one)
            if find is _subject_and_object:
                rules.coarguments.setdefault(max(one, other), []).append(min(one, other))
    return rules


def _matches(arrays: Arrays, key: str, some: np.ndarray, others: np.ndarray) -> Pairs:
    """Pairs each of some mentions with each of the others that has the same value of `key`."""
    groups: dict[int, list[int]] = {}
    values = arrays[key].tolist()
    for row in np.flatnonzero(others & (arrays[key] > 0)).tolist():
        groups.setdefault(values[row], []).append(row)
    for row in np.flatnonzero(some).tolist():
        yield from ((row, other) for other in groups.get(values[row], ()) if other != row)


def _firsts(values: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Marks the first mention of each value."""
    marked = np.zeros(len(values), bool)
    marked[np.unique(values * among, return_index=True)[1]] = True
    return marked & among


def _is_sure(arrays: Arrays) -> np.ndarray:
    return arrays["certainty"] >= SURE


def _subjects(arrays: Arrays) -> np.ndarray:
    is_written = arrays["subject"] & arrays["nominative"]
    return (is_written | (arrays["kind"] == Kind.AGREEMENT)) & _is_sure(arrays)


def _objects(arrays: Arrays) -> np.ndarray:
    """An object with a verb between it and its own may be that verb's, whatever the tree says."""
    return (arrays["accusative"] | arrays["oblique"]) & arrays["beside_its_verb"]


def _one_participant(arrays: Arrays) -> Pairs:
    """A speaker's `I`, her name, and between two speakers the other's `you`."""
    says_you = (arrays["who"] == _SECOND_SINGULAR) & (arrays["speakers"] == 2)
    among = (arrays["says_i"] | says_you | (arrays["full_name"] > 0)) & _is_sure(arrays)
    return _matches(arrays, "participant", among, _firsts(arrays["participant"], among))


def _is_told(arrays: Arrays) -> np.ndarray:
    return (arrays["voice"] == NARRATION) & (arrays["speaker"] == 0)


def _narrators_i(arrays: Arrays) -> list[int]:
    """Only a long story that marks its speech shows that the rest is one person's."""
    is_i = (arrays["who"] == _FIRST_SINGULAR) & (arrays["reporter"] != 3) & _is_sure(arrays)
    rows = np.flatnonzero(_is_told(arrays) & is_i).tolist()
    marks_speech = np.count_nonzero(arrays["voice"] != NARRATION) >= _FEWEST_SPOKEN
    return rows if marks_speech and len(rows) >= _FEWEST_OF_A_NARRATOR else []


def _one_narrator(arrays: Arrays) -> Pairs:
    rows = _narrators_i(arrays)
    return ((row, rows[0]) for row in rows[1:])


def _narrator_and_others(arrays: Arrays) -> Pairs:
    others = _is_told(arrays) & (arrays["speech_role"] == 3) & ~arrays["reflexive"]
    return product(_narrators_i(arrays)[:1], np.flatnonzero(others).tolist())


def _one_name(arrays: Arrays) -> Pairs:
    among = _is_sure(arrays) & arrays["is_proper"]
    return _matches(arrays, "full_name", among, _firsts(arrays["full_name"], among))


def _an_acronym(arrays: Arrays) -> Pairs:
    spelt = _firsts(arrays["initials"], _is_sure(arrays) & (arrays["name_length"] > 1))
    is_short = arrays["name_length"] == 1
    letters = {"letters": np.where(is_short, arrays["acronym"], arrays["initials"])}
    return _matches(letters, "letters", is_short & _is_sure(arrays), spelt)


def _a_reflexive(arrays: Arrays) -> Pairs:
    reflexives = arrays["reflexive"] & _objects(arrays) & arrays["accusative"]
    pairs = _matches(arrays, "above", reflexives, _subjects(arrays) & (arrays["length"] == 0))
    person = arrays["speech_role"]  # `Kendisini uyardım` is "I warned him".
    return ((one, other) for one, other in pairs if person[one] == person[other])


def _two_speakers(arrays: Arrays) -> Pairs:
    """Each differs from the last few before her, which keeps the work linear."""
    first = np.flatnonzero(_firsts(arrays["participant"], arrays["says_i"])).tolist()
    return (
        (row, other)
        for at, row in enumerate(first)
        for other in first[max(at - _RIVAL_SPEAKERS, 0) : at]
    )


def _two_speakers_own(arrays: Arrays) -> Pairs:
    """One speaker's `annem` is not the other's."""
    possessor = arrays["possessor"] * ((arrays["speakers"] == 2) | (arrays["owned"] == 1))
    among = (possessor > 0) & (arrays["kind"] == Kind.NOMINAL)
    firsts = _firsts(arrays["stem"].astype(np.int64) * (possessor.max() + 1) + possessor, among)
    pairs = _matches(arrays, "stem", among, firsts)
    return ((one, other) for one, other in pairs if possessor[one] != possessor[other])


def _owner_and_owned(arrays: Arrays) -> Pairs:
    """`annem` is not its own "my", but `kendim` is."""
    owned = np.isin(arrays["kind"], (Kind.NAME, Kind.NOMINAL, Kind.AGREEMENT))
    return _matches(arrays, "word", owned, arrays["kind"] == Kind.POSSESSIVE)


def _subject_and_object(arrays: Arrays) -> Pairs:
    """A noun that looks like an object may be the subject (`notları`), unless another one is."""
    subjects = _subjects(arrays)
    is_known = (arrays["length"] > 0) | (arrays["speech_role"] < 3)
    has_subject = np.isin(arrays["above"], arrays["above"][subjects & is_known])
    objects = _objects(arrays) & ~arrays["reflexive"] & (arrays["is_pronoun"] | has_subject)
    objects = (objects | arrays["is_dropped_object"]) & (arrays["speech_role"] == 3)
    return _matches(arrays, "above", objects, subjects)


def _one_under_another(arrays: Arrays) -> Pairs:
    """The tree shows that `evin önündeki ev` nests, even if its span was cut short."""
    nouns, word = (arrays["kind"] == Kind.NOMINAL) & ~arrays["reflexive"], arrays["word"]
    for step in ("above", "above2"):
        is_near = arrays["genitive"] & (arrays[step] - word <= _LONGEST_MODIFIER)
        places = {"noun": np.where(is_near, arrays[step], arrays["node"])}
        pairs = _matches(places, "noun", is_near, nouns & ~is_near)
        yield from ((inner, outer) for inner, outer in pairs if word[inner] < word[outer])


def _one_inside_another(arrays: Arrays) -> Pairs:
    first, last, is_overt = arrays["first"].tolist(), arrays["last"].tolist(), arrays["length"] > 0
    is_plain = (~arrays["reflexive"]).tolist()
    around: list[int] = []
    for row in sorted(np.flatnonzero(is_overt).tolist(), key=lambda row: (first[row], -last[row])):
        around = [outer for outer in around if last[outer] >= first[row]]
        yield from ((row, outer) for outer in around if is_plain[row] and last[row] <= last[outer])
        around.append(row)


BONDS = (_one_participant, _one_narrator, _one_name, _an_acronym, _a_reflexive)
RIVALS = (
    _two_speakers,
    _two_speakers_own,
    _narrator_and_others,
    _owner_and_owned,
    _subject_and_object,
    _one_inside_another,
    _one_under_another,
)
