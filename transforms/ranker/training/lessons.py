"""The examples of a run, kept on disk so that memory does not grow with the corpus."""

import pickle
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import torch

from transforms.features.embeddings import Embedder
from transforms.ranker.training.examples import Example

if TYPE_CHECKING:
    from transforms.features.encoder import Encoder

_RAREST_FEATURE = 3
_MOST_FEATURES = 30_000


class Lesson(NamedTuple):
    example: Example
    embedded: np.ndarray  # as the reader takes it, while an encoder is frozen
    language: str
    is_taught: bool  # another ranker made its labels


class Lessons:
    """A list in temporary files, in an order that does not depend on how shards were packed."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="prodrop-")
        self._order: list[tuple[tuple[int, str], int]] = []
        self.counts: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, index: int) -> Lesson:
        with open(f"{self._folder.name}/{self._order[index][1]}", "rb") as file:
            return pickle.load(file)

    def __iter__(self) -> Iterator[Lesson]:
        return map(self.__getitem__, range(len(self)))

    def extend(self, lessons: Iterable[Lesson], rank: int) -> None:
        seen = set()
        for lesson in lessons:
            gold = lesson.example.gold
            with open(f"{self._folder.name}/{len(self)}", "wb") as file:
                pickle.dump(lesson, file, pickle.HIGHEST_PROTOCOL)
            self._order.append(((rank, gold.key), len(self)))
            kind = "taught " if lesson.is_taught else ""
            self.counts[f"{kind}documents"] += gold.key not in seen
            self.counts[f"{kind}words"] += gold.word_count
            self.counts[f"{kind}mentions"] += len(gold.mentions)
            self.counts[f"{kind}zeros"] += sum(each.is_zero for each in gold.mentions)
            seen.add(gold.key)
        self._order.sort()

    def close(self) -> None:
        self._folder.cleanup()


@torch.no_grad()
def embed(example: Example, embedder: Embedder, encoder: "Encoder | None") -> np.ndarray:
    if encoder and example.pieces and example.lower is not None:
        vectors = encoder.vectors(example.pieces, example.lower, example.gold.word_count)
        return vectors.half().cpu().numpy()
    return embedder.embed(example.gold) if embedder.width else example.ngrams


def known_codes(tables: Iterable[np.ndarray]) -> list[int]:
    """Gives the feature codes that are frequent enough to learn."""
    counts: Counter[int] = Counter()
    for table in tables:
        values, times = np.unique(table[table > 0], return_counts=True)
        counts.update(dict(zip(values.tolist(), times.tolist(), strict=True)))
    return sorted(code for code, n in counts.most_common(_MOST_FEATURES) if n >= _RAREST_FEATURE)
