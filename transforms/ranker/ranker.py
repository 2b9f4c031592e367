"""Runs the networks on a document, whether they come from a file or are still being trained."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch

from schemas.document import Document, Mention
from transforms.features.cues import Cues
from transforms.features.embeddings import Embedder
from transforms.features.words import Words, describe_words
from transforms.ranker.card import Card
from transforms.ranker.decoding import Choices, best_choices
from transforms.ranker.detection import find_mentions
from transforms.ranker.outcome import resolved_mentions
from transforms.ranker.problem import Block, Detection, blocks, pose
from transforms.ranker.spans import REACH, edge_candidates

# The default ranker learns to leave false mentions unlinked, so it is offered doubtful ones too.
_THRESHOLDS = {"default": 0.2, "paper": 0.5}
_HEADS_AT_ONCE = 2048


class Text(NamedTuple):
    """A document's words, described and embedded."""

    words: Words
    embedded: np.ndarray


def read_text(document: Document, embedder: Embedder) -> Text:
    return Text(describe_words(document), embedder.embed(document))


@contextmanager
def one_thread() -> Iterator[None]:
    """Fixes the order of every sum: one thread, and no fusing once a method has run a few times."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # Products of small chances would take most of the time.
    try:
        with torch.jit.optimized_execution(False):
            yield
    finally:
        torch.set_num_threads(threads)
        torch.set_flush_denormal(False)


@contextmanager
def quietly() -> Iterator[None]:
    """TorchScript is deprecated, and a user can do nothing about its warnings."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=r".*torch\.jit.*")
        yield


def load_module(path: str) -> Any:
    with quietly():
        return torch.jit.load(path, map_location="cpu").eval()


@dataclass
class Ranker:
    module: Any  # an Ensemble, or its TorchScript
    card: Card
    embedder: Embedder
    name: str = ""
    device: str = "cpu"

    def resolve(self, document: Document, mode: str, window: int) -> list[Mention]:
        """Gives the mentions of a document that has words, once it is resolved."""
        with one_thread():
            text = read_text(document, self.embedder)
            detection = self.detect(text, find=mode != "links")
            problem = pose(document, text.words, detection, mode, self.card)
            if problem is None:
                return []
            choices = self.rank(text, problem.cues, blocks(problem.cues, window, self.card))
        return resolved_mentions(document, problem, choices, self.card.decoding[mode], self.card)

    def tensors(self, *arrays: np.ndarray) -> list[torch.Tensor]:
        return [torch.from_numpy(array).to(self.device) for array in arrays]

    @torch.no_grad()
    def detect(self, text: Text, find: bool = True) -> Detection:
        words = text.words
        scores, states = self.module.detect(*self.tensors(words.codes, text.embedded, words.parent))
        chances = scores.cpu().numpy()

        def edges(heads: np.ndarray, side: int) -> np.ndarray:
            parts = [np.zeros((0, REACH), np.float32)]
            for start in range(0, len(heads), _HEADS_AT_ONCE):
                some = heads[start : start + _HEADS_AT_ONCE]
                inputs = self.tensors(some, *edge_candidates(words, some, side))
                parts.append(self.module.edges(states, *inputs, side).cpu().numpy())
            return np.concatenate(parts)

        if not find:
            return Detection(chances, [])
        threshold, head_final = _THRESHOLDS[self.card.preset], self.card.head_final
        return Detection(chances, find_mentions(words, chances, edges, threshold, head_final))

    @torch.no_grad()
    def rank(self, text: Text, cues: Cues, paired: Iterable[Block]) -> Choices:
        inputs = self.tensors(text.words.codes, text.embedded, cues.codes, cues.places)
        mentions = self.module.encode(*inputs)
        parts = []
        for first, context, candidates, pairs in paired:
            chances = self.module(mentions, first, *self.tensors(candidates, pairs)).cpu().numpy()
            parts.append(best_choices(candidates[context:], chances[context:]))
        return Choices(*map(np.concatenate, zip(*parts, strict=True)))
