"""Trains the built-in analyser: first the word model, then the network on that model's readings."""

import random
from collections import Counter
from collections.abc import Callable, Sequence

from threadpoolctl import threadpool_limits

from transforms.languages.turkish.morphology.lexicon import Lexicon
from transforms.languages.turkish.morphology.model_file import AnalyzerModel
from transforms.languages.turkish.morphology.readings import Reading, WordReader
from transforms.languages.turkish.training.encoding import encode
from transforms.languages.turkish.training.gold import Example
from transforms.languages.turkish.training.torch_network import train_network
from transforms.languages.turkish.training.variants import variants
from transforms.languages.turkish.training.word_model import (
    Observation,
    observe,
    selected_reading,
    train_word_model,
)


def train_model(
    examples: list[Example],
    listed: Lexicon,
    styles: Sequence[str],
    epochs: int,
    seed: int,
    on_epoch: Callable[[int, float], None],
) -> AnalyzerModel:
    """Learns from examples and listed words, and follows the named treebanks where they differ."""
    # BLAS adds in another order for each number of threads.
    with threadpool_limits(1):
        reader, readings = train_word_model((t for each in examples for t in each.tokens), listed)
    data = encode(examples + _variants(examples, reader, readings, seed), readings, reader.lexicon)
    tokens = Counter(example.style for example in examples for _ in example.tokens)
    words = Counter(observe(token).word for each in examples for token in each.tokens)
    return AnalyzerModel(
        {"tokens": tokens, "styles": list(styles), "epochs": epochs, "seed": seed},
        reader.lexicon,
        reader.weights,
        reader.weight_unit,
        data.feature_names,
        data.tag_count,
        data.deprels,
        train_network(data, styles, epochs, seed, on_epoch),
        [word for word, count in words.most_common() if count > 1 and word.isalpha()],
    )


def _variants(
    examples: list[Example],
    reader: WordReader,
    readings: dict[Observation, list[Reading]],
    seed: int,
) -> list[Example]:
    """Returns variants of the examples, and adds the readings of their new words."""
    chance = random.Random(seed)
    made: list[Example] = []
    for example in examples:
        selected = [selected_reading(t.label, readings[observe(t)]) for t in example.tokens]
        made += variants(example, selected, reader.lexicon, chance)
    for seen in (observe(token) for example in made for token in example.tokens):
        if seen not in readings:
            readings[seen] = reader.read(seen.word, seen.shape)
    return made
