"""What training needs of a document and that depends on no trained weight.

Beam computes these once, as the `examples` table; `train` computes them where shards lack it.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from schemas.document import Document
from transforms.features.embeddings import hashed_ngrams
from transforms.features.pieces import Pieces
from transforms.features.words import Words, describe_words
from transforms.ranker.training.variants import bare, passages
from transforms.schemes import for_training

if TYPE_CHECKING:
    from transforms.features.encoder import Encoder


class Form(NamedTuple):
    """A passage as it stands, or without its layout."""

    gold: Document
    words: Words
    origins: np.ndarray  # each word's place in the passage as it stands, after 0 for no word


class Example(NamedTuple):
    forms: list[Form]
    labels_objects: bool  # whether its document's silence about a dropped object says anything
    ngrams: np.ndarray
    pieces: Pieces | None = None
    lower: np.ndarray | None = None  # each piece's state after an encoder's frozen layers

    @property
    def gold(self) -> Document:
        return self.forms[0].gold

    def encoded(self, encoder: "Encoder") -> "Example":
        from transforms.ranker.ranker import one_thread

        with one_thread():
            pieces = encoder.pieces(self.gold)
            return self._replace(pieces=pieces, lower=encoder.lower(pieces))


def has_links(document: Document) -> bool:
    return len(document.mentions) > len(document.chains)


def examples_of(document: Document, split: str) -> Iterator[Example]:
    """The train split is learnt in passages, and the others are scored whole."""
    document = for_training(document)
    labels_objects = any(each.tag == "Obj" for each in document.mentions)
    for passage in passages(document) if split == "train" else [document]:
        stripped, origins = bare(passage)
        forms = [
            Form(
                passage, describe_words(passage), np.arange(passage.word_count + 1, dtype=np.int32)
            ),
            Form(stripped, describe_words(stripped), np.array(origins, np.int32)),
        ]
        yield Example(forms, labels_objects, hashed_ngrams(passage))
