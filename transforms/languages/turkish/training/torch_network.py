"""Trains the network that `network` runs, and rounds its weights to 8 bits."""

import random
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from transforms.languages.turkish.morphology.network import (
    DISTANCE_BUCKETS,
    LSTM_LAYERS,
    distance_buckets,
)
from transforms.languages.turkish.morphology.word_features import UPOS_TAGS
from transforms.languages.turkish.training.encoding import IGNORED, IMPOSSIBLE, Encoded

_WORD_SIZE = 96
_STATE_SIZE = 128
_HIDDEN_SIZE = 96
_BATCH_TOKENS = 400
_LEARNING_RATE = 4e-3
_WEIGHT_DECAY = 0.05
_DROPOUT = 0.25
_FEATURE_DROPOUT = 0.25


class _Network(nn.Module):
    def __init__(self, data: Encoded) -> None:
        super().__init__()
        self.tag_count = data.tag_count
        self.embeddings = nn.Parameter(0.03 * torch.randn(len(data.feature_names), _WORD_SIZE))
        self.styles = nn.Parameter(torch.zeros(len(data.styles), _WORD_SIZE))
        context = 2 * _STATE_SIZE
        self.lstms = nn.ModuleList(
            nn.LSTM(context if layer else _WORD_SIZE, _STATE_SIZE, bidirectional=True)
            for layer in range(LSTM_LAYERS)
        )
        readers = ("tagger", "dependent", "head", "label_dependent", "label_head")
        outputs = {
            "tags": data.tag_count,
            "upos": len(UPOS_TAGS),
            "query": _HIDDEN_SIZE,
            "distance": DISTANCE_BUCKETS,
            "labels": len(data.deprels),
        }
        self.layers = nn.ModuleDict(
            {name: nn.Linear(context, _HIDDEN_SIZE) for name in readers}
            | {name: nn.Linear(_HIDDEN_SIZE, size) for name, size in outputs.items()}
        )

    def forward(self, data: Encoded, batch: np.ndarray) -> torch.Tensor:
        """Returns the summed loss of sentences of one length, given as [column, word, sentence]."""
        length, count = batch.shape[1:]
        types = batch[0].ravel()
        heads, deprels, styles = torch.from_numpy(batch[1:]).flatten(1)
        # How often each reading has each tag; the first tag is the padding.
        tags = torch.from_numpy(data.tags[types])
        weights = torch.from_numpy(data.weights[types])
        shares = torch.from_numpy(data.reading_weights[types])[:, :, None] * (tags > 0)
        tag_weights = torch.zeros(len(types), self.tag_count)
        tag_weights.scatter_add_(1, tags.flatten(1), shares.flatten(1))
        words = functional.embedding_bag(
            torch.from_numpy(data.features[types]),
            self.embeddings,
            per_sample_weights=_drop(weights, _FEATURE_DROPOUT),
            mode="sum",
        )
        words = words + tag_weights @ self.embeddings[: self.tag_count] + self.styles[styles]
        states = torch.tanh(words).view(length, count, -1)
        for lstm in self.lstms:
            states = lstm(_drop(states, _DROPOUT))[0]
        states = _drop(states, _DROPOUT).flatten(0, 1)
        layers = self.layers

        hidden = torch.tanh(layers["tagger"](states))
        scores = layers["tags"](hidden).float().gather(1, tags.flatten(1)).view(tags.shape)
        scores = (scores * (tags > 0)).sum(2) + torch.from_numpy(data.priors[types])
        matching = scores.masked_fill(torch.from_numpy(~data.matches[types]), IMPOSSIBLE)
        loss = (scores.logsumexp(1) - matching.logsumexp(1)).sum()
        loss = loss + _loss(layers["upos"](hidden), torch.from_numpy(data.upos[types])) / 2

        hidden = torch.tanh(layers["dependent"](states))
        queries = layers["query"](hidden).view(length, count, -1)
        keys = torch.tanh(layers["head"](states)).view(length, count, -1)
        arcs = torch.einsum("dsf,hsf->dsh", queries, keys).flatten(0, 1)
        buckets = torch.from_numpy(distance_buckets(length)).repeat_interleave(count, 0)
        loss = loss + _loss(arcs.float() + layers["distance"](hidden).gather(1, buckets), heads)

        head_rows = heads * count + torch.arange(count).repeat(length)
        hidden = layers["label_dependent"](states) + layers["label_head"](states)[head_rows]
        return loss + _loss(layers["labels"](torch.tanh(hidden)), deprels)


def _drop(values: torch.Tensor, share: float) -> torch.Tensor:
    """Applies dropout; torch's own draws its mask several times more slowly."""
    return values * ((torch.rand(values.shape) >= share) / (1 - share))


def _loss(scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    return functional.cross_entropy(scores.float(), targets, ignore_index=IGNORED, reduction="sum")


def train_network(
    data: Encoded,
    styles: Sequence[str],
    epochs: int,
    seed: int,
    on_epoch: Callable[[int, float], None],
) -> dict[str, np.ndarray]:
    """Trains on one thread, for repeatable sums; returns weights that follow the given styles."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            network = _Network(data)
            _optimize(network, data, epochs, random.Random(seed), on_epoch)
    finally:
        torch.set_num_threads(threads)
    return _export(network, [data.styles.index(style) for style in styles])


def _optimize(
    network: _Network,
    data: Encoded,
    epochs: int,
    shuffler: random.Random,
    on_epoch: Callable[[int, float], None],
) -> None:
    optimizer = torch.optim.AdamW(
        network.parameters(), betas=(0.9, 0.98), weight_decay=_WEIGHT_DECAY, fused=True
    )
    tokens = sum(sentence.shape[1] for sentence in data.sentences)
    for epoch in range(epochs):
        batches = list(_batches(data.sentences, shuffler))
        shuffler.shuffle(batches)
        total = 0.0
        for step, batch in enumerate(batches, 1):
            progress = (epoch + step / len(batches)) / epochs
            optimizer.param_groups[0]["lr"] = _LEARNING_RATE * min(progress * 30, 1.01 - progress)
            optimizer.zero_grad()
            loss = network(data, batch)
            (loss / _BATCH_TOKENS).backward()
            optimizer.step()
            total += loss.item()
        on_epoch(epoch + 1, total / tokens)


def _batches(sentences: list[np.ndarray], shuffler: random.Random) -> Iterator[np.ndarray]:
    """Yields sentences of one length together, so that nothing needs padding."""
    by_length: dict[int, list[np.ndarray]] = {}
    for sentence in shuffler.sample(sentences, len(sentences)):
        by_length.setdefault(sentence.shape[1], []).append(sentence)
    for length, group in by_length.items():
        parts = min(len(group), max(1, round(length * len(group) / _BATCH_TOKENS)))
        for part in range(parts):
            yield np.stack(group[part::parts], axis=2)


def _export(network: _Network, styles: list[int]) -> dict[str, np.ndarray]:
    values = {name: value.numpy().copy() for name, value in network.state_dict().items()}
    values["embeddings"][0] = 0
    embeddings, scale = _quantized(values["embeddings"].T)
    arrays = {
        "embeddings": np.ascontiguousarray(embeddings.T),
        "embedding_scale": scale,
        "style": values["styles"][styles].mean(0),
    }
    linear = {
        name: (values[f"layers.{name}.weight"], values[f"layers.{name}.bias"])
        for name in network.layers
    }
    for layer in range(LSTM_LAYERS):
        for direction, suffix in (("forward", "l0"), ("backward", "l0_reverse")):
            for source, short in (("input", "ih"), ("state", "hh")):
                linear[f"lstm{layer}.{direction}.{source}"] = (
                    _reordered_gates(values[f"lstms.{layer}.weight_{short}_{suffix}"]),
                    _reordered_gates(values[f"lstms.{layer}.bias_{short}_{suffix}"]),
                )
    for name, (weight, bias) in linear.items():
        arrays[f"{name}.weight"], arrays[f"{name}.scale"] = _quantized(weight)
        arrays[f"{name}.bias"] = bias
    return arrays


def _reordered_gates(values: np.ndarray) -> np.ndarray:
    admit, forget, cell, output = np.split(values, 4)
    return np.concatenate([admit / 2, forget / 2, output / 2, cell])


def _quantized(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scale = np.maximum(np.abs(weight).max(1), 1e-8) / np.float32(127)
    return np.rint(weight / scale[:, None]).astype(np.int8), scale
