"""What the networks take, with the right answers, kept on disk between epochs."""

import pickle
import tempfile
from collections.abc import Iterator
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from schemas.document import Document, Mention
from transforms.features.profiles import codes
from transforms.ranker.card import Card
from transforms.ranker.detection import Targets, detector_targets, sides_of, slot_of
from transforms.ranker.problem import Block, Problem, blocks
from transforms.ranker.ranker import Text
from transforms.ranker.spans import edge_candidates

T = TypeVar("T")


class Spool(Generic[T]):
    """A list in a temporary file, so that memory does not grow with the corpus."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="prodrop-")
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: int) -> T:
        with open(f"{self._folder.name}/{index}", "rb") as file:
            return pickle.load(file)

    def __iter__(self) -> Iterator[T]:
        return map(self.__getitem__, range(self._size))

    def append(self, item: T) -> int:
        with open(f"{self._folder.name}/{self._size}", "wb") as file:
            pickle.dump(item, file, pickle.HIGHEST_PROTOCOL)
        self._size += 1
        return self._size - 1

    def close(self) -> None:
        self._folder.cleanup()


class DetectorExample(NamedTuple):
    codes: np.ndarray
    embedded: np.ndarray
    parents: np.ndarray
    targets: Targets
    edges: dict[int, tuple[np.ndarray, np.ndarray]]  # candidates and features, by side


class PackedBlock(NamedTuple):
    """A block with its features as bits, and which of its choices are right."""

    block: Block
    features: int
    right: np.ndarray

    def unpacked(self) -> Block:
        pairs = np.unpackbits(self.block.pairs, axis=2, count=self.features)
        return self.block._replace(pairs=pairs)


class RankerExample(NamedTuple):
    codes: np.ndarray
    embedded: np.ndarray
    features: np.ndarray
    places: np.ndarray
    blocks: list[PackedBlock]


class DevCase(NamedTuple):
    """A gold document, posed as one mode's problem."""

    gold: Document
    text: Text
    problem: Problem
    example: RankerExample


def detector_example(gold: Document, text: Text, card: Card) -> DetectorExample:
    words = text.words
    targets = detector_targets(gold, words, card.head_final)
    edges = {
        side: edge_candidates(words, targets.heads, side) for side in sides_of(card.head_final)
    }
    return DetectorExample(words.codes, text.embedded, words.parent, targets, edges)


def ranker_case(gold: Document, text: Text, problem: Problem, card: Card, window: int) -> DevCase:
    cues = problem.cues
    entities = _gold_entities(gold, problem.mentions, card)
    packed = []
    for block in blocks(cues, window, card):
        own = entities[block.first : block.first + len(block.candidates), None]
        right = (entities[block.candidates] == own) & (own > 0) & (block.candidates >= 0)
        right = np.hstack([right, ~right.any(axis=1, keepdims=True)])
        bits = block._replace(pairs=np.packbits(block.pairs, axis=2))
        packed.append(PackedBlock(bits, block.pairs.shape[2], right))
    example = RankerExample(text.words.codes, text.embedded, cues.codes, cues.places, packed)
    return DevCase(gold, text, problem, example)


def _gold_entities(gold: Document, mentions: list[Mention], card: Card) -> np.ndarray:
    """A found mention has the entity of the gold one with its head, even if their spans differ."""
    by_slot = {slot_of(gold, each, card.head_final): each.entity for each in gold.mentions[::-1]}

    return codes(
        each.entity or by_slot.get(slot_of(gold, each, card.head_final)) for each in mentions
    )
