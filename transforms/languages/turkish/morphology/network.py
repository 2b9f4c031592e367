"""Runs the tagger and parser network in numpy: two BiLSTM layers with an output for each task.

Weights and activations are whole numbers, small enough for every matrix product to be exact in
floating point. So a result cannot depend on the order of the additions, which BLAS chooses by the
size of the batch and the number of threads.
"""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from transforms.languages.turkish.morphology.trees import best_trees

LSTM_LAYERS = 2
# With 8-bit weights and at most 512 inputs, a sum stays under 2**24.
ACTIVATION_STEPS = 255
MAX_INPUTS = 512
DISTANCE_BUCKETS = 19
_DISTANCE_EDGES = [1, 2, 3, 4, 5, 7, 10, 15, 25]
SCORE_STEPS = 256
_MAX_CHART_CELLS = 200_000


def distance_buckets(size: int) -> np.ndarray:
    """Returns, for each dependent and head, the class of their distance; zero has its own."""
    distance = np.arange(size)[None, :] - np.arange(size)[:, None]
    bucket = np.searchsorted(_DISTANCE_EDGES, np.abs(distance), side="right")
    return np.sign(distance) * bucket + len(_DISTANCE_EDGES)


def activate(values: np.ndarray) -> np.ndarray:
    """Applies tanh in place, and scales and rounds to whole numbers."""
    np.tanh(values, out=values)
    values *= ACTIVATION_STEPS
    return np.rint(values, out=values)


class _Linear:
    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self.weight = np.ascontiguousarray(arrays[f"{name}.weight"].T, np.float32)
        self.scale = arrays[f"{name}.scale"] / np.float32(ACTIVATION_STEPS)
        self.bias = arrays[f"{name}.bias"]

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        outputs = inputs @ self.weight
        outputs *= self.scale
        outputs += self.bias
        return outputs


class _Lstm:
    """One direction of a layer. Its arrays have a column a word, so that each gate is one block.

    The gates are input, forget and output, stored halved, and then the cell. numpy's `exp` is twice
    as quick as its `tanh`, so each is found from `1 + exp(-2x)`: the logistic function of 2x is 1
    over that, and tanh of x is 2 over it, less 1.
    """

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        inputs, state = _Linear(arrays, f"{name}.input"), _Linear(arrays, f"{name}.state")
        self._input_weight, self._input_scale = inputs.weight.T.copy(), -2 * inputs.scale[:, None]
        self._state_weight, self._state_scale = state.weight.T.copy(), -2 * state.scale[:, None]
        self._bias = -2 * (inputs.bias + state.bias)[:, None]
        self.size = len(state.weight)

    def run(self, inputs: Iterable[np.ndarray], outputs: Iterable[np.ndarray]) -> None:
        """Fills an output a step. From step to step, sentences start or end in the last columns."""
        state = cell = np.zeros((self.size, 0), np.float32)  # The cell is held times -2.
        for words, output in zip(inputs, outputs, strict=True):
            count = words.shape[1]
            gates = self._input_weight @ words
            gates *= self._input_scale
            gates += self._bias
            if going_on := min(count, state.shape[1]):
                recurrent = self._state_weight @ state[:, :going_on]
                recurrent *= self._state_scale
                gates[:, :going_on] += recurrent
            np.exp(gates, out=gates)
            gates += 1
            entering, forgetting, leaving, new = gates.reshape(4, self.size, count)
            np.divide(-4, new, out=new)
            new += 2
            new /= entering
            kept = forgetting[:, :going_on]
            new[:, :going_on] += np.divide(cell[:, :going_on], kept, out=kept)
            cell, state = new, np.exp(new, out=entering)
            state += 1
            np.divide(2 * ACTIVATION_STEPS, state, out=state)
            state -= ACTIVATION_STEPS
            state /= leaving
            np.rint(state, out=output)
            state = output


class Network:
    """The layers of a model. Its methods take the words of many sentences, end to end."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        names = [name.removesuffix(".bias") for name in arrays if name.endswith(".bias")]
        self._layers = {name: _Linear(arrays, name) for name in names if "lstm" not in name}
        self._lstms = [
            (_Lstm(arrays, f"lstm{layer}.forward"), _Lstm(arrays, f"lstm{layer}.backward"))
            for layer in range(LSTM_LAYERS)
        ]

    def encode(self, words: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Returns each word's vector in context."""
        # Longest first, so that each step takes the first so many sentences.
        starts = (np.cumsum(lengths) - lengths)[np.argsort(-lengths, kind="stable")]
        places = [starts[: (lengths > step).sum()] + step for step in range(lengths.max())]
        steps = [words[place].T.astype(np.float32) for place in places]
        with np.errstate(over="ignore", under="ignore"):
            for forward, backward in self._lstms:
                size = forward.size
                states = [np.empty((2 * size, len(place)), np.float32) for place in places]
                forward.run(steps, (each[:size] for each in states))
                backward.run(reversed(steps), (each[size:] for each in reversed(states)))
                steps = states
        encoded = np.empty((len(words), len(steps[0])), np.float32)
        for place, step in zip(places, steps, strict=True):
            encoded[place] = step.T
        return encoded

    def tag(self, states: np.ndarray, doubtful: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Returns the doubtful words' scores for tags, and every word's for parts of speech."""
        hidden = activate(self._layers["tagger"](states))
        return self._layers["tags"](hidden[doubtful]), self._layers["upos"](hidden)

    def parse(self, states: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Returns each word's head in its sentence."""
        hidden = activate(self._layers["dependent"](states))
        # Doubles, since these sums have no bound that would keep singles exact.
        queries = np.rint(self._layers["query"](hidden) * SCORE_STEPS).astype(np.float64)
        keys = activate(self._layers["head"](states)).astype(np.float64)
        distances = self._layers["distance"](hidden) * (SCORE_STEPS * ACTIVATION_STEPS)
        starts = np.cumsum(lengths) - lengths
        heads = np.empty(len(states), np.intp)
        for group in _similar_lengths(lengths):
            size = lengths[group[-1]]
            words = np.minimum(starts[group, None] + np.arange(size), len(states) - 1)
            scores = queries[words] @ keys[words].transpose(0, 2, 1)
            scores += distances[words][:, np.arange(size)[:, None], distance_buckets(size)]
            chart_order = np.ascontiguousarray(scores.transpose(1, 2, 0), np.float32)
            is_word = np.arange(size) < lengths[group, None]
            heads[words[is_word]] = best_trees(chart_order, lengths[group])[is_word]
        return heads

    def label(self, states: np.ndarray, heads: np.ndarray) -> np.ndarray:
        """Returns each word's relation to the word at the given position."""
        distinct, places = np.unique(heads, return_inverse=True)
        hidden = self._layers["label_dependent"](states)
        hidden += self._layers["label_head"](states[distinct])[places]
        return self._layers["labels"](activate(hidden)).argmax(1)


def _similar_lengths(lengths: np.ndarray) -> Iterator[list[int]]:
    group: list[int] = []
    sizes = lengths.tolist()
    for index in np.argsort(lengths, kind="stable").tolist():
        size = sizes[index]
        if group and (size > 1.5 * sizes[group[0]] + 4 or size**2 * len(group) > _MAX_CHART_CELLS):
            yield group
            group = []
        group.append(index)
    yield group
