"""Analyses tokenised sentences with a built-in model: readings, parts of speech and trees."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from transforms.languages.batches import in_batches
from transforms.languages.language import MAX_SENTENCE_TOKENS
from transforms.languages.turkish.morphology.endings import Inflection
from transforms.languages.turkish.morphology.model_file import AnalyzerModel
from transforms.languages.turkish.morphology.network import Network, activate
from transforms.languages.turkish.morphology.readings import MAX_READINGS, Reading, WordReader
from transforms.languages.turkish.morphology.respelling import Speller, Typing
from transforms.languages.turkish.morphology.trees import HEAD_FIRST_RELATIONS, to_head_first
from transforms.languages.turkish.morphology.word_features import (
    FULL_WEIGHT,
    UPOS_TAGS,
    inflection_tags,
    lexical_features,
    possible_upos,
    reading_weight,
)
from transforms.languages.turkish.spelling import fold

_BATCH_TOKENS = 2000
_MAX_CACHED_FORMS = 100_000
_MAX_TAGS = 20
_SCORE_STEPS = 256
_IMPOSSIBLE = -1e6
# The network is surer of a reading than its record on new text warrants.
_CONTEXT_WEIGHT = 0.625
_YOUR = ("senin", "Senin", "SENİN")


# A form, its shape where it stands, and how the text around it was typed.
Word = tuple[str, str, Typing]


class Parse(NamedTuple):
    """A sentence's analysis, token by token. Heads count from 1, and 0 is the root."""

    readings: list[Reading]
    upos: list[str]
    heads: list[int]
    deprels: list[str]


def _is_spelled_as_name(form: str, shape: str, reading: Reading, upos: str) -> bool:
    """Many names are also common words (`Sevda`), and only their spelling tells them apart."""
    inflection = reading.ending.inflection
    if inflection.kind != "noun" or inflection.possessive or not form[0].isupper():
        return False
    if reading.stem.change == "apostrophe":
        return upos in ("NOUN", "ADJ")
    return shape == "title" and upos == "NOUN" and not inflection.suffixes


def _as_yours(chosen: Reading, readings: list[Reading]) -> Reading:
    """Settles `evin` and `evini` after `senin`, which the treebanks have too seldom to teach."""
    if chosen.ending.inflection.possessive == "P2sg":
        return chosen
    yours = (r for r in readings if r.ending.inflection.possessive == "P2sg")
    return next((reading for reading in yours if reading.stem == chosen.stem), chosen)


class Tagger:
    """A loaded model, with a cache of what it has worked out for each form. Not thread-safe."""

    def __init__(self, model: AnalyzerModel) -> None:
        self.lexicon = model.lexicon
        reader = WordReader(model.lexicon, model.reading_weights, model.reading_weight_unit)
        self._speller = Speller(reader, model.words)
        self._network = Network(model.arrays)
        self._feature_rows = {name: row for row, name in enumerate(model.features)}
        self._embeddings = model.arrays["embeddings"]
        self._embedding_scale = model.arrays["embedding_scale"] / np.float32(FULL_WEIGHT)
        self._style = model.arrays["style"]
        self._tag_count = model.tag_count
        self._deprels = model.deprels
        self._forget()

    def _forget(self) -> None:
        self._inflection_rows: dict[str, int] = {}
        self._tags = np.zeros((0, _MAX_TAGS), np.intp)
        self._upos_masks = np.zeros((0, len(UPOS_TAGS)), np.float32)
        self._tag_vectors = np.zeros((0, len(self._style)), np.float32)
        self._form_rows: dict[Word, int] = {}
        self._readings: list[list[Reading]] = []
        capacity = _MAX_CACHED_FORMS + _BATCH_TOKENS + MAX_SENTENCE_TOKENS
        self._vectors = np.empty((capacity, len(self._style)), np.int16)
        self._inflections = np.empty((capacity, MAX_READINGS), np.int32)
        self._priors = np.empty((capacity, MAX_READINGS), np.float32)

    def parse(self, sentences: Sequence[Sequence[Word]]) -> Iterator[Parse]:
        """Analyses sentences of surface tokens. One over the length limit is parsed in pieces."""
        cut = [
            sentence[start : start + MAX_SENTENCE_TOKENS]
            for sentence in sentences
            for start in range(0, len(sentence), MAX_SENTENCE_TOKENS)
        ]
        # Sentences of like length share their steps through the network and the chart.
        order = sorted(range(len(cut)), key=lambda index: len(cut[index]))
        batches = in_batches((cut[index] for index in order), len, _BATCH_TOKENS)
        parsed = dict(zip(order, chain.from_iterable(map(self._parse_batch, batches)), strict=True))
        pieces = map(parsed.__getitem__, range(len(cut)))
        for sentence in sentences:
            whole = next(pieces) if sentence else Parse([], [], [], [])
            while (done := len(whole.heads)) < len(sentence):
                root = whole.heads.index(0) + 1
                piece = next(pieces)
                whole.readings.extend(piece.readings)
                whole.upos.extend(piece.upos)
                whole.heads.extend(head + done if head else root for head in piece.heads)
                whole.deprels.extend("parataxis" if d == "root" else d for d in piece.deprels)
            yield whole

    def _parse_batch(self, sentences: list[Sequence[Word]]) -> list[Parse]:
        words = list(chain.from_iterable(sentences))
        rows = self._rows(words)
        lengths = np.array([len(sentence) for sentence in sentences])
        states = self._network.encode(self._vectors[rows].astype(np.float32), lengths)
        readings, upos = self._choose(rows, states)
        starts = np.cumsum(lengths) - lengths
        for index, (form, shape, _) in enumerate(words):
            if form in _YOUR and index + 1 < len(words) and index + 1 not in starts:
                readings[index + 1] = _as_yours(
                    readings[index + 1], self._readings[rows[index + 1]]
                )
            if shape != "lower" and _is_spelled_as_name(form, shape, readings[index], upos[index]):
                upos[index] = "PROPN"
        trees = self._network.parse(states, lengths)
        head_positions = np.repeat(starts - 1, lengths) + np.concatenate(trees)
        labels = self._network.label(states, head_positions).tolist()
        parses = []
        for start, heads in zip(starts.tolist(), trees, strict=True):
            end = start + len(heads)
            deprels = [self._deprels[label] for label in labels[start:end]]
            deprels[heads.index(0)] = "root"
            for relation in HEAD_FIRST_RELATIONS:
                to_head_first(heads, deprels, relation)
            parses.append(Parse(readings[start:end], upos[start:end], heads, deprels))
        return parses

    def _choose(self, rows: np.ndarray, states: np.ndarray) -> tuple[list[Reading], list[str]]:
        tag_scores, upos_scores = self._network.tag(states)
        tag_scores = np.rint(tag_scores * _SCORE_STEPS)
        tag_scores[:, 0] = 0  # The padding.
        words = np.arange(len(rows))
        inflections = self._inflections[rows]
        scores = tag_scores[words[:, None, None], self._tags[inflections]].sum(2)
        choices = (scores * _CONTEXT_WEIGHT + self._priors[rows]).argmax(1)
        tags = (upos_scores + self._upos_masks[inflections[words, choices]]).argmax(1)
        return (
            [self._readings[r][c] for r, c in zip(rows.tolist(), choices.tolist(), strict=True)],
            [UPOS_TAGS[tag] for tag in tags.tolist()],
        )

    def _rows(self, forms: list[Word]) -> np.ndarray:
        """Returns the forms' places in the cache, after adding the new ones."""
        if len(self._readings) > _MAX_CACHED_FORMS:
            self._forget()
        if new := [form for form in dict.fromkeys(forms) if form not in self._form_rows]:
            self._add_forms(new)
        return np.array([self._form_rows[form] for form in forms])

    def _add_forms(self, forms: list[Word]) -> None:
        first = len(self._readings)
        features: list[int] = []
        weights: list[int] = []
        starts, inflections, reading_weights, priors = [], [], [], []
        new_inflections: list[Inflection] = []
        for form, shape, typing in forms:
            word, readings = self._speller.read(fold(form), shape, typing)
            self._form_rows[form, shape, typing] = len(self._readings)
            self._readings.append(readings)
            starts.append(len(features))
            named = lexical_features(word, shape, readings, self.lexicon)
            features += [self._feature_rows.get(name, 0) for name in named]
            weights += named.values()
            for reading in readings:
                inflection = reading.ending.inflection
                key = inflection.key
                if key not in self._inflection_rows:
                    self._inflection_rows[key] = len(self._inflection_rows)
                    new_inflections.append(inflection)
                inflections.append(self._inflection_rows[key])
                reading_weights.append(reading_weight(reading))
                priors.append(round(math.log(reading.probability) * _SCORE_STEPS))
            padding = MAX_READINGS - len(readings)
            inflections += [0] * padding
            reading_weights += [0] * padding
            priors += [int(_IMPOSSIBLE)] * padding
        self._add_inflections(new_inflections)
        added = slice(first, len(self._readings))
        self._inflections[added] = np.reshape(inflections, (-1, MAX_READINGS))
        self._priors[added] = np.reshape(priors, (-1, MAX_READINGS))
        weighted = self._embeddings[features] * np.array(weights, np.float32)[:, None]
        sums = np.add.reduceat(weighted, starts)
        shares = np.array(reading_weights, np.float32).reshape(-1, MAX_READINGS, 1)
        sums += (self._tag_vectors[self._inflections[added]] * shares).sum(1)
        self._vectors[added] = activate(sums * self._embedding_scale + self._style)

    def _add_inflections(self, inflections: list[Inflection]) -> None:
        tags = np.zeros((len(inflections), _MAX_TAGS), np.intp)
        masks = np.full((len(inflections), len(UPOS_TAGS)), _IMPOSSIBLE, np.float32)
        for index, inflection in enumerate(inflections):
            rows = [self._feature_rows.get(tag, 0) for tag in inflection_tags(inflection)]
            tags[index, : len(rows)] = rows[:_MAX_TAGS]
            masks[index, [UPOS_TAGS.index(tag) for tag in possible_upos(inflection)]] = 0
        vectors = self._embeddings[tags].sum(1, dtype=np.float32)
        self._tags = np.concatenate([self._tags, tags])
        self._upos_masks = np.concatenate([self._upos_masks, masks])
        self._tag_vectors = np.concatenate([self._tag_vectors, vectors])
