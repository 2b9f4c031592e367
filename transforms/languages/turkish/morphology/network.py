"""Runs the tagger and parser network in numpy: two BiLSTM layers with an output for each task.

Weights and activations are whole numbers, small enough for every matrix product to be exact in
floating point. So a result cannot depend on the order of the additions, which BLAS chooses by the
size of the batch and the number of threads.
"""

from collections.abc import Iterator, Mapping

import numpy as np

from transforms.languages.turkish.morphology.trees import best_trees

LSTM_LAYERS = 2
# With 8-bit weights and at most 512 inputs, a sum stays under 2**24.
ACTIVATION_STEPS = 255
MAX_INPUTS = 512
DISTANCE_BUCKETS = 19
_DISTANCE_EDGES = [1, 2, 3, 4, 5, 7, 10, 15, 25]
_SCORE_STEPS = 256
_MAX_CHART_CELLS = 60_000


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


class Network:
    """The layers of a model. Its methods take the words of many sentences, end to end."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        names = [name.removesuffix(".bias") for name in arrays if name.endswith(".bias")]
        self._layers = {name: _Linear(arrays, name) for name in names}

    def encode(self, words: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Returns each word's vector in context."""
        # Longest first and step by step, so that each step is a slice of the one before.
        order = np.argsort(-lengths, kind="stable")
        ends = np.cumsum(lengths)[order]
        starts = ends - lengths[order]
        active = [int((lengths > step).sum()) for step in range(lengths.max())]
        positions = {
            "forward": np.concatenate([starts[:n] + step for step, n in enumerate(active)]),
            "backward": np.concatenate([ends[:n] - 1 - step for step, n in enumerate(active)]),
        }
        for layer in range(LSTM_LAYERS):
            halves = []
            for direction, position in positions.items():
                states = self._lstm(f"lstm{layer}.{direction}", words[position], active)
                halves.append(np.empty_like(states))
                halves[-1][position] = states
            words = np.concatenate(halves, axis=1)
        return words

    def _lstm(self, name: str, inputs: np.ndarray, active: list[int]) -> np.ndarray:
        """Runs one direction. Gates are input, forget and output, stored halved, then the cell."""
        all_gates = self._layers[f"{name}.input"](inputs)
        recur = self._layers[f"{name}.state"]
        size = len(recur.weight)
        states = np.empty((len(inputs), size), np.float32)
        state, cell = np.zeros((2, active[0], size), np.float32)
        start = 0
        for count in active:
            gates = all_gates[start : start + count]
            gates += recur(state[:count])
            np.tanh(gates, out=gates)
            # Twice the logistic function is tanh of half the argument, plus one.
            doubled = gates[:, : 3 * size] + 1
            cell = doubled[:, size : 2 * size] * cell[:count]
            cell += doubled[:, :size] * gates[:, 3 * size :]
            cell *= 0.5
            state = np.tanh(cell)
            state *= doubled[:, 2 * size :]
            state *= ACTIVATION_STEPS / 2
            states[start : start + count] = np.rint(state, out=state)
            start += count
        return states

    def tag(self, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Returns each word's scores for the tags of readings, and for the parts of speech."""
        hidden = activate(self._layers["tagger"](states))
        return self._layers["tags"](hidden), self._layers["upos"](hidden)

    def parse(self, states: np.ndarray, lengths: np.ndarray) -> list[list[int]]:
        """Returns each sentence's heads."""
        hidden = activate(self._layers["dependent"](states))
        # Doubles, since these sums have no bound that would keep singles exact.
        queries = np.rint(self._layers["query"](hidden) * _SCORE_STEPS).astype(np.float64)
        keys = activate(self._layers["head"](states)).astype(np.float64)
        distances = self._layers["distance"](hidden) * (_SCORE_STEPS * ACTIVATION_STEPS)
        starts = np.cumsum(lengths) - lengths
        trees: dict[int, list[int]] = {}
        for group in _similar_lengths(lengths):
            size = lengths[group[-1]]
            words = np.minimum(starts[group, None] + np.arange(size), len(states) - 1)
            scores = queries[words] @ keys[words].transpose(0, 2, 1)
            scores += distances[words[:, :, None], distance_buckets(size)]
            chart_order = np.ascontiguousarray(scores.transpose(1, 2, 0), np.float32)
            trees.update(zip(group, best_trees(chart_order, lengths[group].tolist()), strict=True))
        return [trees[index] for index in range(len(lengths))]

    def label(self, states: np.ndarray, heads: np.ndarray) -> np.ndarray:
        """Returns each word's relation to the word at the given position."""
        hidden = self._layers["label_dependent"](states) + self._layers["label_head"](states)[heads]
        return self._layers["labels"](activate(hidden)).argmax(1)


def _similar_lengths(lengths: np.ndarray) -> Iterator[list[int]]:
    group: list[int] = []
    for index in np.argsort(lengths, kind="stable").tolist():
        size = lengths[index]
        if group and (
            size > 1.5 * lengths[group[0]] + 4 or size**2 * len(group) > _MAX_CHART_CELLS
        ):
            yield group
            group = []
        group.append(index)
    yield group
