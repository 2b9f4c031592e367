"""Turns the detector's scores into mentions, and gold mentions into what it should score.

For each word the detector says whether it heads an overt mention, and which zero, if any, it owns
in each of three slots: possessor, subject, and object or unknown.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from schemas.document import MARKER_TAGS, PERSONS, Document, Mention
from transforms.features.words import Words
from transforms.languages.heads import head_word
from transforms.ranker.spans import LEFT, REACH, RIGHT

# Choice 0 of each slot is "none". The first slot is the overt mention's.
SLOTS = (
    ("overt",),
    tuple(f"P{person}" for person in PERSONS),
    tuple(f"A{person}" for person in PERSONS),
    ("Obj", "Pro"),
)
CHOICES = len(PERSONS) + 1
_PLACES = {tag: (slot, at) for slot, tags in enumerate(SLOTS) for at, tag in enumerate(tags, 1)}


class Targets(NamedTuple):
    choices: np.ndarray  # by word and slot
    heads: np.ndarray
    steps: dict[int, np.ndarray]  # from each head to its mention's edge, by side


def sides_of(head_final: bool) -> tuple[int, ...]:
    return (LEFT,) if head_final else (LEFT, RIGHT)


def slot_of(document: Document, mention: Mention, head_final: bool) -> tuple[int, int, int]:
    """Gives the sentence, word and slot in which the detector would find a mention."""
    if not mention.words:
        return mention.sentence, mention.owner or 0, _PLACES[mention.tag or "Pro"][0]
    if head_final:
        return mention.sentence, mention.words[-1], 0
    if mention.head and mention.head[0] in mention.words and not mention.head[1]:
        return mention.sentence, mention.head[0], 0
    return mention.sentence, head_word(document.sentences[mention.sentence], mention.words), 0


def detector_targets(document: Document, words: Words, head_final: bool) -> Targets:
    choices = np.zeros((len(words.parent), len(SLOTS)), np.int64)
    spans: dict[int, tuple[int, int]] = {}
    for mention in document.mentions:
        sentence, word, slot = slot_of(document, mention, head_final)
        if not word or mention.kind not in ("overt", "zero"):
            continue
        at = words.starts[sentence] + word
        choices[at, slot] = _PLACES[mention.tag or "Pro"][1] if slot else 1
        if mention.words and max(word - mention.words[0], mention.words[-1] - word) < REACH:
            spans.setdefault(at, (word - mention.words[0], mention.words[-1] - word))
    left, right = np.array(list(spans.values()), np.int64).reshape(-1, 2).T
    return Targets(choices, np.array(list(spans), np.int32), {LEFT: left, RIGHT: right})


def find_mentions(
    words: Words,
    chances: np.ndarray,
    edges: Callable[[np.ndarray, int], np.ndarray],
    threshold: float,
    head_final: bool,
) -> list[Mention]:
    """Gives each mention that is likely enough. `edges` gives the chances of heads' edges."""
    certainty = (1 - chances[:, :, 0].astype(float)).clip(0, 0.999).round(3)
    certainty[0] = 0
    best = chances[:, :, 1:].argmax(axis=2)
    found = certainty >= threshold
    heads = np.flatnonzero(found[:, 0]).astype(np.int32)
    steps = {RIGHT: np.zeros_like(heads)}
    steps |= {side: edges(heads, side).argmax(axis=1) for side in sides_of(head_final)}
    local = (np.arange(len(found)) - words.starts[words.sentence]).tolist()
    sentences = words.sentence.tolist()
    overt = [
        Mention(
            "",
            sentences[at],
            tuple(range(local[at] - left, local[at] + right + 1)),
            head=(local[at], 0),
            predicted=True,
            confidence=float(certainty[at, 0]),
        )
        for at, left, right in np.stack([heads, steps[LEFT], steps[RIGHT]], axis=1).tolist()
    ]
    zeros = [
        Mention(
            "",
            sentences[at],
            kind="zero",
            owner=local[at],
            tag=SLOTS[slot][best[at, slot]],
            predicted=True,
            confidence=float(certainty[at, slot]),
        )
        for at, slot in np.argwhere(found).tolist()
        if slot
    ]
    return sorted([*_nested(overt), *zeros], key=lambda mention: mention.position)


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


def _nested(mentions: list[Mention]) -> Iterator[Mention]:
    """Keeps the surer of two spans that cross, and cuts the other back from its start."""
    kept = Spans()
    for mention in sorted(mentions, key=lambda each: -(each.confidence or 0)):
        while kept.clash_with(mention) and mention.head != (mention.words[0], 0):
            mention.words = mention.words[1:]
        if not kept.clash_with(mention):
            kept.add(mention)
            yield mention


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
