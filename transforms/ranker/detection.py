"""Turns the detector's scores into mentions, and gold mentions into what it should score.

For each word the detector says whether it heads an overt mention, and which zero, if any, it owns
in each of three slots: possessor, subject, and object or unknown. A last slot says whether the word
also ends a coordination around its own mention.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from schemas.document import MARKER_TAGS, PERSONS, Document, Marker, Mention
from transforms.features.words import Words
from transforms.languages import language_in
from transforms.ranker.spans import LEFT, OUTER, REACH, RIGHT

# Choice 0 of each slot is "none". The first slot is the overt mention's.
SLOTS = (
    ("overt",),
    tuple(f"P{person}" for person in PERSONS),
    tuple(f"A{person}" for person in PERSONS),
    ("Obj", "Pro"),
    ("outer",),
)
OVERT_SLOT, OBJECT_SLOT, OUTER_SLOT = 0, 3, 4
CHOICES = len(PERSONS) + 1
_PLACES = {tag: (slot, at) for slot, tags in enumerate(SLOTS) for at, tag in enumerate(tags, 1)}
SURE = 0.5  # A mention that the detector doubts binds nothing.
_OFTEN, _MOSTLY = 5, 0.6
_EDGES_TRIED = 4
_SHOWN = 0.99  # the certainty of a person that a word of its own spells out


class _Head(NamedTuple):
    priority: float
    chance: float
    sentence: int
    word: int
    lefts: list[int]  # steps to its left edge, the likeliest first
    right: int


class Targets(NamedTuple):
    choices: np.ndarray  # by word and slot
    edges: dict[int, tuple[np.ndarray, np.ndarray]]  # by side: heads, and the steps to their edges


def slot_of(document: Document, mention: Mention) -> tuple[int, int, int]:
    """Gives the sentence, word and slot in which the detector would find a mention."""
    if not mention.words:
        return mention.sentence, mention.owner or 0, _PLACES[mention.tag or "Pro"][0]
    head = language_in(document).head_of(document.sentences[mention.sentence], mention)
    return mention.sentence, head, OVERT_SLOT


def detector_targets(document: Document, words: Words, head_final: bool) -> Targets:
    choices = np.zeros((len(words.parent), len(SLOTS)), np.int64)
    steps: dict[int, dict[int, int]] = {LEFT: {}, RIGHT: {}, OUTER: {}}
    for mention in sorted(document.mentions, key=lambda each: len(each.words)):
        sentence, word, slot = slot_of(document, mention)
        if not word or mention.kind not in ("overt", "zero"):
            continue
        at = words.starts[sentence] + word
        if not mention.words:
            choices[at, slot] = _PLACES[mention.tag or "Pro"][1]
        elif not choices[at, OVERT_SLOT]:
            choices[at, OVERT_SLOT], steps[LEFT][at] = 1, word - mention.words[0]
            if not head_final:
                steps[RIGHT][at] = mention.words[-1] - word
        elif head_final:
            choices[at, OUTER_SLOT], steps[OUTER][at] = 1, word - mention.words[0]
    edges = {}
    for side, found in steps.items():
        if near := {head: count for head, count in found.items() if count < REACH}:
            edges[side] = (np.array(list(near), np.int32), np.array(list(near.values()), np.int64))
    return Targets(choices, edges)


def find_mentions(
    words: Words,
    chances: np.ndarray,
    edges: Callable[[np.ndarray, int], np.ndarray],
    threshold: float,
    head_final: bool,
    trusts_names: bool,
) -> list[Mention]:
    """Gives each mention that is likely enough. `edges` gives the chances of heads' edges."""
    certainty = (1 - chances[:, :, 0].astype(float)).clip(0, 0.999).round(3)
    certainty[0] = 0
    if trusts_names:
        certainty[:, OVERT_SLOT] = _with_repeated_names(words, certainty[:, OVERT_SLOT])
    best = chances[:, :, 1:].argmax(axis=2)
    local = (np.arange(len(certainty)) - words.starts[words.sentence]).tolist()
    sentences = words.sentence.tolist()
    overt, zeros = [], []
    for slot, tags in enumerate(SLOTS[: chances.shape[1]]):
        places = np.flatnonzero(certainty[:, slot] >= threshold).astype(np.int32)
        found = zip(places.tolist(), certainty[places, slot].tolist(), strict=True)
        if slot not in (OVERT_SLOT, OUTER_SLOT):
            zeros += [
                Mention(
                    "",
                    sentences[at],
                    kind="zero",
                    owner=local[at],
                    tag=tags[best[at, slot]],
                    predicted=True,
                    confidence=chance,
                )
                for at, chance in found
            ]
        elif len(places):
            lefts = edges(places, LEFT if slot == OVERT_SLOT else OUTER)
            rights = np.zeros_like(places) if head_final else edges(places, RIGHT).argmax(axis=1)
            likeliest = np.argsort(-lefts, axis=1, kind="stable")[:, :_EDGES_TRIED]
            sureness = lefts.max(axis=1).round(3).tolist()
            overt += [
                _Head(chance * sure, chance, sentences[at], local[at], steps, right)
                for (at, chance), sure, steps, right in zip(
                    found, sureness, likeliest.tolist(), rights.tolist(), strict=True
                )
            ]
    return sorted([*_nested(overt), *zeros], key=lambda mention: mention.position)


def _with_repeated_names(words: Words, certainty: np.ndarray) -> np.ndarray:
    """A name that is a mention again and again is one everywhere, as in `İstanbul Ligi`."""
    names = words.spelling * (words.has("capital") & words.has("name"))
    found = np.bincount(names, certainty >= SURE)
    is_known = (found >= _OFTEN) & (found >= _MOSTLY * np.bincount(names))
    is_known[0] = False
    return np.maximum(certainty, SURE * is_known[names])


class Spans:
    """Overt mentions, kept by the words that they hold, to find those that a new one crosses."""

    def __init__(self, mentions: Iterable[Mention] = ()) -> None:
        self._holding: dict[tuple[int, int], list[tuple[int, int]]] = {}
        for mention in mentions:
            self.add(mention)

    def add(self, mention: Mention) -> None:
        for word in mention.words:
            span = (mention.words[0], mention.words[-1])
            self._holding.setdefault((mention.sentence, word), []).append(span)

    def clash_with(self, mention: Mention) -> bool:
        """Says whether a mention would cross one of the spans, or repeat it."""
        first, last = mention.words[0], mention.words[-1]
        return any(
            (start, end) == (first, last)
            or start < first <= end < last
            or first < start <= last < end
            for word in (first, last)
            for start, end in self._holding.get((mention.sentence, word), ())
        )


def _nested(heads: list[_Head]) -> Iterator[Mention]:
    """Gives each head its likeliest span that crosses none of the surer ones."""
    kept = Spans()
    for _, chance, sentence, word, lefts, right in sorted(heads, key=lambda each: -each.priority):
        mention = Mention("", sentence, head=(word, 0), predicted=True, confidence=chance)
        for left in (each for each in lefts if each < word):
            mention.words = tuple(range(word - left, word + right + 1))
            if not kept.clash_with(mention):
                kept.add(mention)
                yield mention
                break


def with_guessed_tags(mentions: list[Mention], words: Words, chances: np.ndarray) -> list[Mention]:
    """Gives copies in which a zero of unknown kind has its owner's likeliest free marker."""
    taken = {(m.sentence, m.owner, _PLACES[m.tag][0]) for m in mentions if m.tag in MARKER_TAGS}
    guessed = []
    for mention in mentions:
        if mention.is_zero and mention.owner and mention.tag in (None, "Pro"):
            owner = (mention.sentence, mention.owner)
            scores = chances[words.starts[mention.sentence] + mention.owner]
            free = [tag for tag in MARKER_TAGS if (*owner, _PLACES[tag][0]) not in taken]
            tag = max([*free, "Pro"], key=lambda tag: scores[_PLACES[tag]])
            taken.add((*owner, _PLACES[tag][0]))
            mention = replace(mention, tag=tag)
        guessed.append(mention)
    return guessed


def with_persons_of_questions(document: Document, found: list[Mention]) -> list[Mention]:
    """In `biliyor musunuz` the particle shows the person, and the verb has the one zero."""
    language = language_in(document)
    asked: dict[tuple[int, int], Marker] = {}
    for marker in document.markers:
        form = language.lower(document.sentences[marker.sentence].forms[marker.word - 1])
        is_apart = marker.word > marker.predicate and marker.tag[0] == "A"
        if is_apart and marker.tag != "A3sg" and language.markers.is_question_particle(form):
            words = (marker.predicate, marker.word - 1, marker.word)
            asked |= {(marker.sentence, word): marker for word in words}
    if not asked:
        return found
    kept = [m for m in found if (m.sentence, m.owner) not in asked or (m.tag or "")[0] != "A"]
    zeros = [
        Mention(
            "",
            m.sentence,
            kind="zero",
            owner=m.word - 1,  # In `tamir eder misin` the tree's predicate is the noun.
            tag=m.tag,
            predicted=True,
            confidence=_SHOWN,
        )
        for m in dict.fromkeys(asked.values())
    ]
    return sorted(kept + zeros, key=lambda mention: mention.position)
