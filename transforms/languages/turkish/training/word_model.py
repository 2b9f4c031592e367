"""Learns the stem lexicon, and the weights that rank a word's readings out of context."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from importlib.resources import files
from itertools import compress
from typing import NamedTuple

import numpy as np
import scipy.optimize
import scipy.sparse

from transforms.languages.turkish.morphology.cuts import Stem, cut
from transforms.languages.turkish.morphology.endings import Inflection
from transforms.languages.turkish.morphology.lexicon import UNKNOWN, Lexicon
from transforms.languages.turkish.morphology.readings import (
    Reading,
    WordReader,
    ending_features,
    longest_known,
    paired_feature,
    stem_features,
)
from transforms.languages.turkish.spelling import fold
from transforms.languages.turkish.training.gold import Label, Token, best_matches

_WEIGHT_UNIT = 1 / 64
_L2_PENALTY = 0.3
_ITERATIONS = 100
_ROUNDS = 2
# Treebanks often give `kuşlar` as a lemma. Against a new lemma, a known stem keeps this credit.
_DOUBT = 0.1
# Our own list, by part of speech, of words that stories and talk need and small treebanks lack.
_EVERYDAY_STEMS = files(__package__) / "stems.txt"
_EVERYDAY_USES = 2


class Observation(NamedTuple):
    """A word with one of the labels that it was given."""

    word: str
    shape: str
    label: Label


def observe(token: Token) -> Observation:
    """Returns what the word model sees of a token."""
    return Observation(fold(token.form), token.shape, token.label)


def selected_reading(label: Label, readings: list[Reading]) -> Reading:
    """Returns the likeliest of the readings that fit a label best."""
    matches = best_matches(label, [(each.stem, each.ending.inflection) for each in readings])
    return readings[matches.index(True)]


class _Choice(NamedTuple):
    times: int
    readings: list[tuple[Stem, Inflection]]
    matches: list[bool]


def train_word_model(
    tokens: Iterable[Token], listed: Lexicon
) -> tuple[WordReader, dict[Observation, list[Reading]]]:
    """Returns the model, and the readings that it gives each training word as if it were new."""
    choices = {}
    for seen, count in Counter(map(observe, tokens)).items():
        readings = [(stem, e.inflection) for stem, endings in cut(seen.word) for e in endings]
        choices[seen] = _Choice(count, readings, best_matches(seen.label, readings))
    stems = {
        seen: stem
        for seen, choice in choices.items()
        for (stem, _), match in zip(choice.readings, choice.matches, strict=True)
        if match
        and (
            stem.key in seen.label.rivals
            or (stem.lemma == seen.label.lemma and not seen.label.rivals)
        )
    }
    # The second round knows the derived stems, which the first had to guess.
    for _ in range(_ROUNDS):
        weights, stems = _fit(choices, stems, _lexicon(choices, stems, listed))
    reader = WordReader(_lexicon(choices, stems, listed), weights, _WEIGHT_UNIT)
    held_out = {}
    for seen in choices:
        _recount(reader.lexicon, stems[seen], -1)
        held_out[seen] = reader.read(seen.word, seen.shape)
        _recount(reader.lexicon, stems[seen], +1)
    return reader, held_out


def _lexicon(
    choices: dict[Observation, _Choice], stems: dict[Observation, Stem], listed: Lexicon
) -> Lexicon:
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for upos, *lemmas in map(str.split, _EVERYDAY_STEMS.read_text("utf-8").split("\n\n")):
        for lemma in lemmas:
            uses[f"{lemma}-" if upos == "VERB" else lemma][upos] += _EVERYDAY_USES
    for seen, stem in stems.items():
        upos = "VERB" if stem.kind == "verb" else seen.label.upos.replace("VERB", "NOUN")
        uses[stem.key][upos] += choices[seen].times
    return listed | {
        key: listed.get(key, UNKNOWN)._replace(uses=tags.total(), upos=tags.most_common(1)[0][0])
        for key, tags in sorted(uses.items())
    }


def _recount(lexicon: Lexicon, stem: Stem | None, change: int) -> None:
    """Takes a word's own use out of the lexicon, or puts it back: new text has unknown stems."""
    if stem is not None:
        entry = lexicon[stem.key]
        lexicon[stem.key] = entry._replace(uses=entry.uses + change)


def _fit(
    choices: dict[Observation, _Choice], stems: dict[Observation, Stem], lexicon: Lexicon
) -> tuple[dict[str, int], dict[Observation, Stem]]:
    """Maximises the likelihood of the matching readings; returns weights and the best stems."""
    matrix, names, matches = _design_matrix(choices, stems, lexicon)
    sizes = [len(choice.readings) for choice in choices.values()]
    starts = np.cumsum([0, *sizes[:-1]])
    # Frequent words would otherwise drown out the rare ones, which are the hard ones.
    importance = np.sqrt([choice.times for choice in choices.values()])

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = matrix @ weights
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)) + 1e-30
        total, matching = np.add.reduceat(odds, starts), np.add.reduceat(odds * matches, starts)
        error = odds * (
            np.repeat(importance / total, sizes) - matches * np.repeat(importance / matching, sizes)
        )
        loss = np.sum(importance * np.log(total / matching)) + _L2_PENALTY * np.sum(weights**2) / 2
        return loss, matrix.T @ error + _L2_PENALTY * weights

    fitted = scipy.optimize.minimize(
        loss_and_gradient,
        np.zeros(len(names)),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": _ITERATIONS},
    ).x
    scores = matrix @ fitted + np.log(matches + 1e-300)
    best = {
        seen: choice.readings[scores[start : start + size].argmax()][0]
        for (seen, choice), start, size in zip(choices.items(), starts, sizes, strict=True)
    }
    rounded = np.rint(fitted / _WEIGHT_UNIT).astype(int).tolist()
    return {name: w for name, w in sorted(zip(names, rounded, strict=True)) if abs(w) > 1}, best


def _design_matrix(
    choices: dict[Observation, _Choice], stems: dict[Observation, Stem], lexicon: Lexicon
) -> tuple[scipy.sparse.csr_array, list[str], np.ndarray]:
    """Returns each reading's features, their names, and how far each reading counts as right."""
    columns: dict[str, int] = {}
    indices: list[int] = []
    row_ends = [0]
    credits: list[float] = []
    for seen, choice in choices.items():
        _recount(lexicon, stems.get(seen), -1)
        possible = [stem for stem, _ in choice.readings]
        rival = longest_known(possible, (lexicon.get(stem.key, UNKNOWN) for stem in possible))
        for stem, inflection in choice.readings:
            own, paired = stem_features(stem, seen.shape, lexicon, rival)
            own += [paired_feature(feature, inflection) for feature in paired]
            own += ending_features(inflection)
            indices += [columns.setdefault(feature, len(columns)) for feature in own]
            row_ends.append(len(indices))
        credits += _credits(seen, choice, lexicon)
        _recount(lexicon, stems.get(seen), +1)
    matrix = scipy.sparse.csr_array((np.ones(len(indices)), indices, row_ends))
    return matrix, list(columns), np.array(credits)


def _credits(seen: Observation, choice: _Choice, lexicon: Lexicon) -> list[float]:
    uses = [lexicon.get(stem.key, UNKNOWN).uses for stem, _ in choice.readings]
    is_sure = seen.label.upos == "PROPN" or max(compress(uses, choice.matches)) > 1
    return [
        1.0 if match else 0.0 if is_sure or count < 2 else _DOUBT
        for match, count in zip(choice.matches, uses, strict=True)
    ]
