"""Runs the networks on a document, whether they come from a file or are still being trained."""

import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch

from schemas.document import Document, Mention
from transforms.features.cues import Cues
from transforms.features.embeddings import NGRAM_BUCKETS, Embedder, windows
from transforms.features.words import Words, describe_words
from transforms.ranker.card import Card
from transforms.ranker.decoding import Choices, best_choices
from transforms.ranker.detection import find_mentions
from transforms.ranker.outcome import resolved_mentions
from transforms.ranker.problem import Detection, blocks, pose
from transforms.ranker.spans import edge_candidates

_HEADS_AT_ONCE = 2048
_WORDS_AT_ONCE = 4000
# The thread count is the process's, and an encoder is rewired while it runs.
_ONE_AT_A_TIME = threading.RLock()


class Text(NamedTuple):
    """A document's words, described and read."""

    words: Words
    states: torch.Tensor


@contextmanager
def one_thread() -> Iterator[None]:
    """Fixes the order of every sum: one thread, and no fusing once a method has run a few times."""
    with _ONE_AT_A_TIME, torch.jit.optimized_execution(False):
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        torch.set_flush_denormal(True)  # Products of small chances would take most of the time.
        try:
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


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def load_module(path: str, device: str = "cpu") -> Any:
    """Gives a file's networks, whose weights it stores in half precision."""
    with quietly():
        return torch.jit.load(path, map_location=device).float().eval()


def tensors(device: str | torch.device, *arrays: np.ndarray) -> list[torch.Tensor]:
    return [torch.from_numpy(array).to(device) for array in arrays]


def detection_of(
    words: Words, chances: torch.Tensor, edges: Callable[..., torch.Tensor] | None, card: Card
) -> Detection:
    """Finds the mentions, if there is a network's `edges` to tell where they end."""

    def edge_chances(heads: np.ndarray, side: int) -> np.ndarray:
        assert edges
        parts = []
        for some in np.split(heads, range(_HEADS_AT_ONCE, len(heads), _HEADS_AT_ONCE)):
            inputs = tensors(chances.device, some, *edge_candidates(words, some, side))
            parts.append(edges(*inputs, side).cpu().numpy())
        return np.concatenate(parts)

    array = chances.cpu().numpy()
    settings = (card.rules.threshold, card.head_final, card.rules.by_entity)
    return Detection(array, find_mentions(words, array, edge_chances, *settings) if edges else [])


@dataclass
class Ranker:
    module: Any  # an Ensemble, or its TorchScript
    card: Card
    embedder: Embedder
    name: str = ""
    device: str = "cpu"

    def resolve(
        self,
        document: Document,
        mode: str,
        window: int,
        loose: Sequence[Mention] = (),
        objects: bool = False,
        singletons: bool = False,
    ) -> list[Mention]:
        """Gives the mentions of a document that has words, once it is resolved."""
        with one_thread():
            text = self.read(describe_words(document), self.embedder.embed(document))
            detection = self.detect(text, find=mode != "links")
            detection = detection if objects else detection.without_objects()
            problem = pose(document, text.words, detection, mode, self.card, loose)
            if problem is None:
                return []
            choices = self.rank(text, problem.cues, window)
        return resolved_mentions(
            document, problem, choices, self.card.decoding[mode], self.card, singletons
        )

    @torch.no_grad()
    def read(self, words: Words, embedded: np.ndarray) -> Text:
        if not self.card.vector_width:
            embedded = embedded % NGRAM_BUCKETS[self.card.feature_version]
        codes, vectors = tensors(self.device, words.codes, embedded)
        if self.card.format_version == 1:  # Its detectors and rankers each read for themselves.
            return Text(words, vectors)
        parts = []
        for seen, kept in windows(len(codes), _WORDS_AT_ONCE, margin=50):
            states = self.module.read(codes[seen], vectors[seen])
            parts.append(states[kept.start - seen.start : kept.stop - seen.start])
        return Text(words, torch.cat(parts))

    @torch.no_grad()
    def detect(self, text: Text, find: bool = True) -> Detection:
        codes, parents = tensors(self.device, text.words.codes, text.words.parent)
        chances, states = self.module.detect(codes, text.states, parents)
        edges = partial(self.module.edges, states) if find else None
        return detection_of(text.words, chances, edges, self.card)

    @torch.no_grad()
    def rank(self, text: Text, cues: Cues, window: int) -> Choices:
        codes, features, places = tensors(self.device, text.words.codes, cues.codes, cues.places)
        some = zip(features.split(_HEADS_AT_ONCE), places.split(_HEADS_AT_ONCE), strict=True)
        if self.card.format_version == 1:
            some = zip([features], [places], strict=True)
        encoded = [self.module.encode(codes, text.states, *each) for each in some]
        mentions = [torch.cat(member) for member in zip(*encoded, strict=True)]
        parts = []
        for first, context, candidates, pairs in blocks(cues, window, self.card):
            chances = self.module(mentions, first, *tensors(self.device, candidates, pairs))
            parts.append(best_choices(candidates[context:], chances[context:].cpu().numpy()))
        return Choices(*map(np.concatenate, zip(*parts, strict=True)))
