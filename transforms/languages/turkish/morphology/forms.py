"""What a model makes of each form out of context, worked out once and kept in arrays."""

import math
from collections.abc import Sequence

import numpy as np

from transforms.languages.turkish.morphology.endings import Inflection
from transforms.languages.turkish.morphology.model_file import AnalyzerModel
from transforms.languages.turkish.morphology.network import SCORE_STEPS, activate
from transforms.languages.turkish.morphology.readings import MAX_READINGS, Reading
from transforms.languages.turkish.morphology.respelling import Speller, Typing
from transforms.languages.turkish.morphology.word_features import (
    FULL_WEIGHT,
    UPOS_TAGS,
    inflection_tags,
    lemma_features,
    lemma_weight,
    letter_features,
    possible_upos,
    reading_weight,
)
from transforms.languages.turkish.spelling import fold

_MAX_TAGS = 20
_IMPOSSIBLE = -1e6

# A form, its shape where it stands, and how the text around it was typed.
Word = tuple[str, str, Typing]


class FormTable:
    """Has a row for each of up to `capacity` words, and one for each inflection among them."""

    def __init__(self, model: AnalyzerModel, speller: Speller, capacity: int) -> None:
        self._lexicon, self._speller = model.lexicon, speller
        self._feature_rows = {name: row for row, name in enumerate(model.features)}
        self._embeddings = model.arrays["embeddings"]
        self._embedding_scale = model.arrays["embedding_scale"] / np.float32(FULL_WEIGHT)
        self._style = model.arrays["style"]
        self._rows: dict[Word, int] = {}
        self._lemma_rows: dict[str, list[int]] = {}
        self._inflection_rows: dict[str, int] = {}
        # By word.
        self.words: list[Word] = []
        self.readings: list[list[Reading]] = []
        self.vectors = np.empty((capacity, len(self._style)), np.int16)
        self.inflections = np.empty((capacity, MAX_READINGS), np.int32)
        self.priors = np.empty((capacity, MAX_READINGS), np.float32)
        self.is_ambiguous = np.empty(capacity, bool)
        # By inflection.
        self.tags = np.zeros((0, _MAX_TAGS), np.intp)
        self.upos_masks = np.zeros((0, len(UPOS_TAGS)), np.float32)
        self._tag_vectors = np.zeros((0, len(self._style)), np.float32)

    def rows(self, words: Sequence[Word]) -> np.ndarray:
        """Returns the words' rows, after adding the new ones."""
        rows = list(map(self._rows.get, words))
        if None in rows:
            new = [index for index, row in enumerate(rows) if row is None]
            self._add_words(list(dict.fromkeys(map(words.__getitem__, new))))
            for index in new:
                rows[index] = self._rows[words[index]]
        return np.array(rows)

    def _add_words(self, words: list[Word]) -> None:
        added = slice(len(self.words), len(self.words) + len(words))
        # One kind of work at a time, since each has tables that fill the processor's cache.
        read = [self._speller.read(fold(form), shape, typing) for form, shape, typing in words]
        sums = self._lexical_sums(words, read)
        readings = [reading for _, each in read for reading in each]
        is_given = np.arange(MAX_READINGS) < np.array([len(each) for _, each in read])[:, None]
        inflections, priors = self.inflections[added], self.priors[added]
        inflections[:], priors[:] = 0, _IMPOSSIBLE
        inflections[is_given] = self._rows_of([each.ending.inflection for each in readings])
        priors[is_given] = [round(math.log(each.probability) * SCORE_STEPS) for each in readings]
        shares = np.zeros(is_given.shape, np.float32)
        shares[is_given] = list(map(reading_weight, readings))
        sums += (shares[:, None] @ self._tag_vectors[inflections])[:, 0]
        self.vectors[added] = activate(sums * self._embedding_scale + self._style)
        self.is_ambiguous[added] = is_given[:, 1]
        self.words += words
        self.readings += (each for _, each in read)
        self._rows.update(zip(words, range(added.start, added.stop), strict=True))

    def _lexical_sums(self, words: list[Word], read: list[tuple[str, list[Reading]]]) -> np.ndarray:
        """Sums the embeddings of each word's `lexical_features`."""
        features: list[int] = []
        weights: list[int] = []
        counts = []
        row_of = self._feature_rows.get
        for (_, shape, _), (spelling, readings) in zip(words, read, strict=True):
            start = len(features)
            for name in letter_features(spelling, shape):
                features.append(row_of(name, 0))
                weights.append(FULL_WEIGHT)
            for reading in readings:
                if weight := lemma_weight(reading):
                    if not (rows := self._lemma_rows.get(key := reading.stem.key)):
                        rows = [row_of(name, 0) for name in lemma_features(key, self._lexicon)]
                        self._lemma_rows[key] = rows
                    features += rows
                    weights += [weight] * len(rows)
            counts.append(len(features) - start)
        is_given = np.arange(max(counts)) < np.array(counts)[:, None]
        padded, shares = np.zeros(is_given.shape, np.intp), np.zeros(is_given.shape, np.float32)
        padded[is_given], shares[is_given] = features, weights
        return (shares[:, None] @ self._embeddings[padded].astype(np.float32))[:, 0]

    def _rows_of(self, inflections: list[Inflection]) -> list[int]:
        known = self._inflection_rows
        if new := {each.key: each for each in inflections if each.key not in known}:
            self._add_inflections(list(new.values()))
        return [known[each.key] for each in inflections]

    def _add_inflections(self, inflections: list[Inflection]) -> None:
        tags = np.zeros((len(inflections), _MAX_TAGS), np.intp)
        masks = np.full((len(inflections), len(UPOS_TAGS)), _IMPOSSIBLE, np.float32)
        for index, inflection in enumerate(inflections):
            rows = [self._feature_rows.get(tag, 0) for tag in inflection_tags(inflection)]
            tags[index, : len(rows)] = rows[:_MAX_TAGS]
            masks[index, [UPOS_TAGS.index(tag) for tag in possible_upos(inflection)]] = 0
            self._inflection_rows[inflection.key] = len(self.tags) + index
        vectors = self._embeddings[tags].sum(1, dtype=np.float32)
        self.tags = np.concatenate([self.tags, tags])
        self.upos_masks = np.concatenate([self.upos_masks, masks])
        self._tag_vectors = np.concatenate([self._tag_vectors, vectors])
