"""Each shortcut of the analyser, against the plain way to the same result."""

import random

import numpy as np
import pytest

from transforms.languages import language_of
from transforms.languages.turkish.morphology.cuts import cut
from transforms.languages.turkish.morphology.endings import SOUNDS, attach, read_ending
from transforms.languages.turkish.morphology.forms import FormTable
from transforms.languages.turkish.morphology.grammar import END, STATES
from transforms.languages.turkish.morphology.lexicon import UNKNOWN
from transforms.languages.turkish.morphology.model_file import parse_model
from transforms.languages.turkish.morphology.network import LSTM_LAYERS, Network, activate
from transforms.languages.turkish.morphology.readings import WordReader, stem_features
from transforms.languages.turkish.morphology.respelling import Speller, Typing
from transforms.languages.turkish.morphology.tails import states_before
from transforms.languages.turkish.morphology.word_features import (
    FULL_WEIGHT,
    inflection_tags,
    lexical_features,
    reading_weight,
)

STEMS = {"noun": "ev kitap göz okul su blorluk zırtçı", "verb": "gel oku gör yap zorkla"}


@pytest.fixture(scope="module")
def model():
    return parse_model(language_of("tr").analyzer_model.read_bytes())


@pytest.fixture(scope="module")
def reader(model):
    return WordReader(model.lexicon, model.reading_weights, model.reading_weight_unit)


def random_words(count):
    rng = random.Random(0)
    for _ in range(count):
        state = rng.choice(["noun", "verb", "verb", "clipped_verb", "irregular"])
        word = "" if state == "irregular" else rng.choice(STEMS.get(state, "başl").split())
        while state != END:
            suffix = rng.choice(STATES[state])
            if word[-1:] not in "aeıioöuü" or suffix.pattern[:1] != "V":
                word = attach(word, suffix.pattern.lstrip("^"))
            state = suffix.next_state
        yield word


def test_reading_backwards_misses_no_ending():
    endings = 0
    for word in random_words(400):
        found = dict(enumerate(states_before(word), 1))
        for size in range(1, len(word) + 1):
            for state in ("noun", "verb", "clipped_verb", "irregular"):
                if any(read_ending(state, word[-size:], each) for each in (*SOUNDS, "il", "ul")):
                    assert state in found[size], word
                    endings += 1
    assert endings > 400


def test_a_new_stem_weighs_the_sum_of_its_features(reader):
    for word in random_words(200):
        stems = [stem for stem, _ in cut(word)]
        for stem in (each for each in stems if reader.lexicon.get(each.key, UNKNOWN) == UNKNOWN):
            for shape, rival in (("lower", None), ("title", stems[-1]), ("lower", stem)):
                plain = reader._weigh(*stem_features(stem, shape, reader.lexicon, rival))
                quick = reader._weigh_new(stem, shape, rival)
                assert quick == plain or (quick is None and stem.kind == "verb")


def test_a_forms_vector_is_made_of_the_features_that_training_sees(model, reader):
    words = [(word, "lower", Typing.FULL) for word in (*random_words(100), "o", "ali'ye")]
    speller, arrays = Speller(reader, model.words), model.arrays
    table, known = FormTable(model, speller, len(words)), {*model.features}
    for word, row in zip(words, table.rows(words), strict=True):
        spelling, readings = speller.read(*word)
        weights = [*lexical_features(spelling, "lower", readings, model.lexicon).items()]
        for each in readings:
            tags = inflection_tags(each.ending.inflection)
            weights += [(tag, reading_weight(each)) for tag in tags]
        total = sum(
            arrays["embeddings"][model.features.index(name)] * np.float32(weight)
            for name, weight in weights
            if name in known
        )
        plain = activate(total * (arrays["embedding_scale"] / FULL_WEIGHT) + arrays["style"])
        assert (table.vectors[row] == plain).all()


def plain_lstm(arrays, name, words):
    def linear(part, inputs):
        weight, scale, bias = (arrays[f"{name}.{part}.{k}"] for k in ("weight", "scale", "bias"))
        return weight @ inputs * scale / 255 + bias

    state = cell = np.zeros(arrays[f"{name}.state.weight"].shape[1])
    for word in words.astype(float):
        gates = np.tanh(linear("input", word) + linear("state", state)).reshape(4, -1)
        entering, forgetting, leaving = (gates[:3] + 1) / 2
        cell = forgetting * cell + entering * gates[3]
        yield (state := np.rint(leaving * np.tanh(cell) * 255))


def test_sentences_in_a_batch_are_encoded_as_alone_and_as_by_the_textbook(model):
    lengths, network = np.array([3, 1, 9, 3, 6, 2, 9]), Network(model.arrays)
    words = np.random.default_rng(0).integers(-255, 256, (lengths.sum(), 96), np.int16)
    cuts = np.cumsum(lengths)[:-1]
    together = np.split(network.encode(words, lengths), cuts)
    for states, found in zip(np.split(words, cuts), together, strict=True):
        assert (network.encode(states, np.array([len(states)])) == found).all()
        for layer in range(LSTM_LAYERS):
            forward = [*plain_lstm(model.arrays, f"lstm{layer}.forward", states)]
            backward = [*plain_lstm(model.arrays, f"lstm{layer}.backward", states[::-1])]
            states = np.hstack([forward, backward[::-1]])
        assert abs(states - found).max() <= 2  # A rounding may fall the other way.
