"""Trains the built-in analyser: first the word model, then the network on that model's readings."""

from collections import Counter
from collections.abc import Callable, Sequence

from transforms.morphology.model_file import AnalyzerModel
from transforms.morphology.training.encoding import encode
from transforms.morphology.training.gold import Example
from transforms.morphology.training.torch_network import train_network
from transforms.morphology.training.word_model import train_word_model


def train_model(
    examples: list[Example],
    styles: Sequence[str],
    epochs: int,
    seed: int,
    on_epoch: Callable[[int, float], None],
) -> AnalyzerModel:
    """Learns from all the examples, and follows the named treebanks where they disagree."""
    reader, readings = train_word_model(token for each in examples for token in each.tokens)
    data = encode(examples, readings, reader.lexicon)
    tokens = Counter(example.style for example in examples for _ in example.tokens)
    return AnalyzerModel(
        {"tokens": tokens, "styles": list(styles), "epochs": epochs, "seed": seed},
        reader.lexicon,
        reader.weights,
        reader.weight_unit,
        data.feature_names,
        data.tag_count,
        data.deprels,
        train_network(data, styles, epochs, seed, on_epoch),
    )
