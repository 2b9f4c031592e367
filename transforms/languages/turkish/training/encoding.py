"""Turns training sentences into the arrays that the network learns from."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from transforms.languages.turkish.morphology.lexicon import Lexicon
from transforms.languages.turkish.morphology.readings import MAX_READINGS, Reading
from transforms.languages.turkish.morphology.word_features import (
    FULL_WEIGHT,
    UPOS_TAGS,
    inflection_tags,
    lexical_features,
    possible_upos,
    reading_weight,
)
from transforms.languages.turkish.training.conventions import harmonized_tree
from transforms.languages.turkish.training.gold import Example, best_matches
from transforms.languages.turkish.training.word_model import Observation, observe, selected_reading

IGNORED = -100
IMPOSSIBLE = -1e4
# A feature rarer than this gets no embedding. Words need more uses, since lemmas stand in for them.
_MIN_USES = {"w": 4, "b": 3, "e": 3, "d": 3, "l": 2}


@dataclass
class Encoded:
    """Word types by row, and sentences as rows of those with their trees."""

    feature_names: list[str]
    tag_count: int
    deprels: list[str]
    styles: list[str]
    # For each type: lexical features and their weights.
    features: np.ndarray
    weights: np.ndarray
    # For each type and reading: tags, their weight, the log prior, and whether the label fits.
    tags: np.ndarray
    reading_weights: np.ndarray
    priors: np.ndarray
    matches: np.ndarray
    upos: np.ndarray
    # For each sentence: types, head positions (its own for the root), relations and style, by row.
    sentences: list[np.ndarray]


def encode(
    examples: list[Example], readings: dict[Observation, list[Reading]], lexicon: Lexicon
) -> Encoded:
    """Encodes the examples, given the readings of each of their words."""
    counts = Counter(observe(token) for example in examples for token in example.tokens)
    matches = {
        seen: best_matches(seen.label, [(r.stem, r.ending.inflection) for r in readings[seen]])
        for seen in counts
    }
    chosen = {seen: selected_reading(seen.label, readings[seen]) for seen in counts}
    lexical = {}
    for seen in counts:
        # As in the word model, a stem that is seen only here counts as unknown.
        others = {
            key: entry._replace(uses=max(entry.uses - (reading is chosen[seen]), 0))
            for reading in readings[seen]
            if (entry := lexicon.get(key := reading.stem.key))
        }
        lexical[seen] = lexical_features(seen.word, seen.shape, readings[seen], others)
    uses: Counter[str] = Counter()
    for seen, named in lexical.items():
        uses.update({name: counts[seen] * weight for name, weight in named.items()})
    tags = {seen: [inflection_tags(r.ending.inflection) for r in readings[seen]] for seen in counts}
    tag_names = ["", *sorted({tag for lists in tags.values() for each in lists for tag in each})]
    kept = [n for n, weight in uses.items() if weight >= _MIN_USES.get(n[0], 1) * FULL_WEIGHT * 0.9]
    names = [*tag_names, *sorted(kept)]
    rows = {name: row for row, name in enumerate(names)}

    most_tags = max(len(each) for lists in tags.values() for each in lists)
    by_feature, by_reading = (
        (len(counts), max(map(len, lexical.values()))),
        (len(counts), MAX_READINGS),
    )
    encoded = Encoded(
        names,
        len(tag_names),
        deprels=[],
        styles=sorted({example.style for example in examples}),
        features=np.zeros(by_feature, np.int64),
        weights=np.zeros(by_feature, np.float32),
        tags=np.zeros((*by_reading, most_tags), np.int64),
        reading_weights=np.zeros(by_reading, np.float32),
        priors=np.full(by_reading, IMPOSSIBLE, np.float32),
        matches=np.zeros(by_reading, bool),
        upos=np.full(len(counts), IGNORED),
        sentences=[],
    )
    for index, seen in enumerate(counts):
        for column, (name, weight) in enumerate(lexical[seen].items()):
            encoded.features[index, column] = rows.get(name, 0)
            encoded.weights[index, column] = weight / FULL_WEIGHT if name in rows else 0
        for column, (reading, own_tags) in enumerate(zip(readings[seen], tags[seen], strict=True)):
            encoded.tags[index, column, : len(own_tags)] = [rows[tag] for tag in own_tags]
            encoded.reading_weights[index, column] = reading_weight(reading) / FULL_WEIGHT
            encoded.priors[index, column] = math.log(reading.probability)
            encoded.matches[index, column] = matches[seen][column]
        allowed = possible_upos(chosen[seen].ending.inflection)
        if len(allowed) == 1 or seen.label.upos in allowed:
            encoded.upos[index] = UPOS_TAGS.index(seen.label.upos if allowed[1:] else allowed[0])
    _add_sentences(encoded, examples, chosen)
    return encoded


def _add_sentences(
    encoded: Encoded, examples: list[Example], chosen: dict[Observation, Reading]
) -> None:
    type_rows = {seen: row for row, seen in enumerate(chosen)}
    trees = [harmonized_tree(e.tokens, [chosen[observe(t)] for t in e.tokens]) for e in examples]
    encoded.deprels = sorted({"dep", *(d for _, deprels in trees for d in deprels)} - {"root"})
    labels = {deprel: index for index, deprel in enumerate(encoded.deprels)}
    for example, (heads, deprels) in zip(examples, trees, strict=True):
        columns = (
            [type_rows[observe(token)] for token in example.tokens],
            [head - 1 if head else position for position, head in enumerate(heads)],
            [labels.get(deprel, IGNORED) for deprel in deprels],
            [encoded.styles.index(example.style)] * len(heads),
        )
        encoded.sentences.append(np.array(columns))
