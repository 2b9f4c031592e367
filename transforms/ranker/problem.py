"""A document as the networks take it. Training and inference both go through here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from schemas.document import Document, Mention
from transforms.features.cues import Cues, describe_mentions
from transforms.features.words import Words
from transforms.ranker.card import Card
from transforms.ranker.detection import Spans, slot_of, with_guessed_tags, with_persons_of_questions

# A long document is ranked a block at a time, each with some mentions of the block before.
_BLOCK_MENTIONS = 320
_CONTEXT_MENTIONS = 64


class Detection(NamedTuple):
    chances: np.ndarray  # by word, slot and choice
    mentions: list[Mention]

    def without_objects(self) -> "Detection":
        return self._replace(mentions=[each for each in self.mentions if each.tag != "Obj"])


class Block(NamedTuple):
    first: int  # the row of its first mention
    context: int  # how many of its mentions an earlier block has settled
    candidates: np.ndarray  # rows, or -1 for none
    pairs: np.ndarray  # features, by mention, candidate and feature


@dataclass(slots=True)
class Problem:
    """The mentions to be linked, in the order of resolution, and what is known of them."""

    mode: str
    mentions: list[Mention]
    cues: Cues


def pose(
    document: Document,
    words: Words,
    detection: Detection,
    mode: str,
    card: Card,
    loose: Sequence[Mention] = (),
) -> Problem | None:
    """Chooses the mentions that a mode links. `loose` are given zeros that are in no chain."""
    given = [each for each in document.mentions if mode != "all" or each.kind == "anchor"]
    given += loose
    found = [] if mode == "links" else with_persons_of_questions(document, detection.mentions)
    found = _not_given(document, given, found)
    mentions = sorted([*given, *found], key=lambda mention: mention.position)
    if not mentions:
        return None
    keeps = {id(m) for m in given if m.entity and (mode == "extend" or m.kind == "anchor")}
    cues = describe_mentions(
        document,
        words,
        with_guessed_tags(mentions, words, detection.chances),
        [each.entity if id(each) in keeps else None for each in mentions],
        [1.0 if each.entity or not each.predicted else each.confidence or 0.0 for each in mentions],
        in_text_order=card.rules.in_text_order,
        version=card.feature_version,
    )
    return Problem(mode, [mentions[index] for index in cues.order], cues)


def _not_given(document: Document, given: list[Mention], found: Iterable[Mention]) -> list[Mention]:
    taken = {slot_of(document, each) for each in given}
    # A given zero of unknown kind may be any of its owner's markers.
    unknown = {(m.sentence, m.owner) for m in given if m.is_zero and m.tag in (None, "Pro")}
    anchors = {each.sentence for each in given if each.kind == "anchor"}
    spans = Spans(given)
    return [
        each
        for each in found
        if slot_of(document, each) not in taken
        and (each.sentence, each.owner) not in unknown
        and each.sentence not in anchors
        and not (each.words and spans.clash_with(each))
    ]


def blocks(cues: Cues, window: int, card: Card) -> Iterator[Block]:
    """Pairs each mention with the `window` before it, and with a few like it from further back."""
    arrays, count = cues.arrays, len(cues.order)
    window = min(window, count)
    far = card.rules.far_candidates(arrays, window, card.feature_version)
    done = 0
    while done < count:
        first = max(done - _CONTEXT_MENTIONS, 0)
        rows = np.arange(first, min(first + _BLOCK_MENTIONS, count))
        near = np.maximum(rows[:, None] - np.arange(1, window + 1), -1)
        candidates = np.hstack([near, far[rows]])
        masks = card.rules.compare(arrays, rows, candidates, card.feature_version)
        pairs = np.stack(list(masks.values()), axis=1)
        pairs &= (candidates >= 0)[:, None]
        ours, theirs = arrays["chain"][rows, None], arrays["chain"][candidates]
        candidates[(ours != theirs) & (ours > 0) & (theirs > 0)] = -1
        yield Block(first, done - first, candidates, pairs.view(np.uint8).transpose(0, 2, 1))
        done = first + len(rows)
