"""Analyses tokenised sentences with a built-in model: readings, parts of speech and trees."""

from collections.abc import Iterator, Sequence
from itertools import chain, compress
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from transforms.languages.batches import in_batches
from transforms.languages.language import MAX_SENTENCE_TOKENS
from transforms.languages.turkish.morphology.columns import Columns, token_columns
from transforms.languages.turkish.morphology.forms import FormTable, Word
from transforms.languages.turkish.morphology.model_file import AnalyzerModel
from transforms.languages.turkish.morphology.network import SCORE_STEPS, Network
from transforms.languages.turkish.morphology.readings import MAX_READINGS, Reading, WordReader
from transforms.languages.turkish.morphology.respelling import Speller
from transforms.languages.turkish.morphology.trees import HEAD_FIRST_RELATIONS, to_head_first
from transforms.languages.turkish.morphology.word_features import UPOS_TAGS

# A step of the network is quickest with one to three hundred sentences.
_BATCH_TOKENS = 5000
_LEAST_SENTENCE_COST = 20
_MAX_CACHED_FORMS = 100_000
# The network is surer of a reading than its record on new text warrants.
_CONTEXT_WEIGHT = 0.625
_YOUR = frozenset(("senin", "Senin", "SENİN"))


class Token(NamedTuple):
    reading: Reading
    upos: str
    columns: Columns  # if it is one word


class Parse(NamedTuple):
    """A sentence's analysis, token by token. Heads count from 1, and 0 is the root."""

    tokens: list[Token]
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


def _as_yours(chosen: int, readings: list[Reading]) -> int:
    """Settles `evin` and `evini` after `senin`, which the treebanks have too seldom to teach."""
    yours = [n for n, each in enumerate(readings) if each.ending.inflection.possessive == "P2sg"]
    if chosen in yours:
        return chosen
    return next((n for n in yours if readings[n].stem == readings[chosen].stem), chosen)


def _cost(sentence: Sequence[Word]) -> int:
    return max(len(sentence), _LEAST_SENTENCE_COST)


class Tagger:
    """A loaded model, with a cache of what it has worked out for each form. Not thread-safe."""

    def __init__(self, model: AnalyzerModel) -> None:
        self.lexicon = model.lexicon
        self._model = model
        reader = WordReader(model.lexicon, model.reading_weights, model.reading_weight_unit)
        self._speller = Speller(reader, model.words)
        self._network = Network(model.arrays)
        self._deprels = np.array([*model.deprels, "root"], object)
        self._forget()

    def _forget(self) -> None:
        capacity = _MAX_CACHED_FORMS + _BATCH_TOKENS + MAX_SENTENCE_TOKENS
        self._forms = FormTable(self._model, self._speller, capacity)
        self._tokens: dict[int, Token] = {}  # by a number made of row, reading and part of speech

    def parse(self, sentences: Sequence[Sequence[Word]]) -> Iterator[Parse]:
        """Analyses sentences of surface tokens. One over the length limit is parsed in pieces."""
        cut = [
            sentence[start : start + MAX_SENTENCE_TOKENS]
            for sentence in sentences
            for start in range(0, len(sentence), MAX_SENTENCE_TOKENS)
        ]
        # Sentences of like length share their steps through the network and the chart.
        order = sorted(range(len(cut)), key=lambda index: len(cut[index]))
        batches = in_batches((cut[index] for index in order), _cost, _BATCH_TOKENS)
        parsed = dict(zip(order, chain.from_iterable(map(self._parse_batch, batches)), strict=True))
        pieces = map(parsed.__getitem__, range(len(cut)))
        for sentence in sentences:
            whole = next(pieces) if sentence else Parse([], [], [])
            while (done := len(whole.heads)) < len(sentence):
                root = whole.heads.index(0) + 1
                piece = next(pieces)
                whole.tokens.extend(piece.tokens)
                whole.heads.extend(head + done if head else root for head in piece.heads)
                whole.deprels.extend("parataxis" if d == "root" else d for d in piece.deprels)
            yield whole

    def _parse_batch(self, sentences: list[Sequence[Word]]) -> list[Parse]:
        if len(self._forms.words) > _MAX_CACHED_FORMS:
            self._forget()
        words = list(chain.from_iterable(sentences))
        rows = self._forms.rows(words)
        lengths = np.array(list(map(len, sentences)))
        ends = np.cumsum(lengths)
        states = self._network.encode(self._forms.vectors[rows], lengths)
        choices, upos = self._choose(rows, states)
        is_your = map(_YOUR.__contains__, map(itemgetter(0), words))
        for following in compress(range(1, len(words)), is_your):
            if following not in ends:
                readings = self._forms.readings[rows[following]]
                choices[following] = _as_yours(choices[following], readings)
        numbers = ((rows * MAX_READINGS + choices) * len(UPOS_TAGS) + upos).tolist()
        known = self._tokens.get
        tokens = [known(number) or self._new_token(number) for number in numbers]
        trees = self._network.parse(states, lengths)
        labels = self._network.label(states, np.repeat(ends - lengths - 1, lengths) + trees)
        labels[trees == 0] = len(self._deprels) - 1
        all_heads, all_deprels = trees.tolist(), self._deprels[labels].tolist()
        parses, start = [], 0
        for end in ends.tolist():
            heads, deprels = all_heads[start:end], all_deprels[start:end]
            for relation in HEAD_FIRST_RELATIONS:
                to_head_first(heads, deprels, relation)
            parses.append(Parse(tokens[start:end], heads, deprels))
            start = end
        return parses

    def _choose(self, rows: np.ndarray, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Returns the number of each word's reading, and of its part of speech."""
        forms = self._forms
        doubtful = np.flatnonzero(forms.is_ambiguous[rows])
        tag_scores, upos_scores = self._network.tag(states, doubtful)
        tag_scores *= SCORE_STEPS
        np.rint(tag_scores, out=tag_scores)
        tag_scores[:, 0] = 0  # The padding.
        tags = forms.tags[forms.inflections[rows[doubtful]]]
        tags += np.arange(len(doubtful))[:, None, None] * tag_scores.shape[1]
        scores = tag_scores.take(tags).sum(2)
        choices = np.zeros(len(rows), np.intp)
        choices[doubtful] = (scores * _CONTEXT_WEIGHT + forms.priors[rows[doubtful]]).argmax(1)
        upos_scores += forms.upos_masks[forms.inflections[rows, choices]]
        return choices, upos_scores.argmax(1)

    def _new_token(self, number: int) -> Token:
        rest, tag = divmod(number, len(UPOS_TAGS))
        row, choice = divmod(rest, MAX_READINGS)
        form, shape, _ = self._forms.words[row]
        reading, upos = self._forms.readings[row][choice], UPOS_TAGS[tag]
        if shape != "lower" and _is_spelled_as_name(form, shape, reading, upos):
            upos = "PROPN"
        token = Token(reading, upos, token_columns(form, reading, upos, self.lexicon))
        self._tokens[number] = token
        return token
