"""Documents side by side, so that a column of all their words is handled in one call."""

from collections.abc import Callable, Iterable, Sequence, Sized
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

import numpy as np

from schemas.coded import Coded
from schemas.document import Document, Mention
from schemas.sentence import Sentence

Result = TypeVar("Result")

NO_HEAD = -1


def bounds_of(groups: Sequence[Sized]) -> np.ndarray:
    """Gives where each group starts among the items of all, and where the last ends."""
    return np.cumsum(np.fromiter(chain([0], map(len, groups)), np.intp, len(groups) + 1))


def homes_in(bounds: np.ndarray) -> np.ndarray:
    """Gives each item's group."""
    return np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))


def sums(counts: np.ndarray, bounds: np.ndarray) -> list[int]:
    """Adds up the items of each group."""
    return np.diff(np.concatenate([[0], np.cumsum(counts)])[bounds]).tolist()


class Extents(NamedTuple):
    """One item a mention. Without words, `firsts` and `lasts` mean nothing."""

    sizes: np.ndarray
    sentences: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray


class DocumentBatch(list[Document]):
    """Neither the documents nor what is given out may change while the batch is in use.

    Sentences, words and mentions count from 0 through all the documents.
    """

    def __init__(self, documents: Iterable[Document]) -> None:
        super().__init__(documents)
        self._results: dict[tuple[Any, ...], Any] = {}

    @classmethod
    def of(cls, documents: Iterable[Document]) -> "DocumentBatch":
        return documents if isinstance(documents, DocumentBatch) else cls(documents)

    def once(self, function: Callable[..., Result], *arguments: str) -> Result:
        """Remembers `function(self, *arguments)`, which must not refer to the batch."""
        if (key := (function, *arguments)) not in self._results:
            self._results[key] = function(self, *arguments)
        return self._results[key]

    @cached_property
    def sentences(self) -> list[Sentence]:
        return list(chain.from_iterable(document.sentences for document in self))

    @cached_property
    def mentions(self) -> list[Mention]:
        return list(chain.from_iterable(document.mentions for document in self))

    @cached_property
    def sentence_bounds(self) -> np.ndarray:
        """Each document's sentences."""
        return bounds_of([document.sentences for document in self])

    @cached_property
    def mention_bounds(self) -> np.ndarray:
        """Each document's mentions."""
        return bounds_of([document.mentions for document in self])

    @cached_property
    def starts(self) -> np.ndarray:
        """Each sentence's first word, and the number of all."""
        return bounds_of(self.of_sentences("forms"))

    @cached_property
    def word_bounds(self) -> np.ndarray:
        """Each document's words."""
        return self.starts[self.sentence_bounds]

    def of_sentences(self, name: str) -> list[Any]:
        return self.once(_fields, "sentences", name)

    def of_mentions(self, name: str) -> list[Any]:
        return self.once(_fields, "mentions", name)

    def of_words(self, name: str) -> list[Any]:
        return self.once(_cells, name)

    def coded(self, name: str) -> Coded:
        """Gives a column of words, and is for those that have few distinct values."""
        return self.once(_coded, name)

    @cached_property
    def homes(self) -> np.ndarray:
        """Each word's sentence."""
        return homes_in(self.starts)

    @cached_property
    def heads(self) -> np.ndarray:
        heads = self.coded("heads").map(lambda head: NO_HEAD if head is None else head).array(int)
        if (heads > np.diff(self.starts)[self.homes]).any():
            raise ValueError("a word's head is not in its sentence")
        return heads

    @cached_property
    def extents(self) -> Extents:
        words = self.of_mentions("words")
        documents = homes_in(self.mention_bounds)
        own = np.array(self.of_mentions("sentence"), np.intp)
        firsts = np.array([each[0] if each else 1 for each in words], np.intp)
        lasts = np.array([each[-1] if each else 0 for each in words], np.intp)
        sentences = own + self.sentence_bounds[documents]
        if ((own < 0) | (sentences >= self.sentence_bounds[documents + 1])).any():
            raise ValueError("a mention's sentence is not in its document")
        if ((firsts < 1) | (lasts > np.diff(self.starts)[sentences])).any():
            raise ValueError("a mention's words are not in its sentence")
        before = self.starts[sentences] - 1
        return Extents(np.diff(bounds_of(words)), sentences, before + firsts, before + lasts)


def _fields(batch: DocumentBatch, records: str, name: str) -> list[Any]:
    return list(map(attrgetter(name), getattr(batch, records)))


def _cells(batch: DocumentBatch, name: str) -> list[Any]:
    columns = batch.of_sentences(name)
    if not np.array_equal(bounds_of(columns), batch.starts):
        raise ValueError(f"a sentence has more or fewer {name} than forms")
    cells: list[Any] = []
    for column in columns:
        cells += column
    return cells


def _coded(batch: DocumentBatch, name: str) -> Coded:
    return Coded.of(batch.of_words(name))
