"""A pretrained encoder, cut in two: frozen lower layers, and upper layers that take adapters.

The lower layers depend on nothing that is trained, so the shards can hold their output.
"""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
import torch
import transformers
from torch import Tensor, nn

from schemas.document import Document
from schemas.errors import ProdropError
from transforms.features.pieces import EncoderSpec, Pieces, cut_pieces

_LONGEST_SEGMENT = 512
_MODEL_FILES = ["*.json", "*.txt", "*.model", "model*.safetensors"]
# Shares of the layers. The last quarter is fitted to guessing masked words, and is left out.
_USED, _FROZEN = 3 / 4, 1 / 2


def fetch(name: str, revision: str | None = None) -> str:
    """Gives a model's folder: the one named, or the machine's one download from the hub."""
    if os.path.isdir(name):
        return name
    import huggingface_hub as hub

    with suppress(OSError, ValueError):
        folder = hub.snapshot_download(
            name, revision=revision, allow_patterns=_MODEL_FILES, local_files_only=True
        )
        if {"model.safetensors", "tokenizer.json", "config.json"} <= set(os.listdir(folder)):
            return folder
    try:
        folder = hub.snapshot_download(name, revision=revision, allow_patterns=_MODEL_FILES)
        if not any(file.endswith(".safetensors") for file in os.listdir(folder)):
            hub.snapshot_download(name, revision=revision, allow_patterns="pytorch_model*.bin")
    except Exception as error:  # The hub's errors have no common base.
        cause = str(error).strip().partition("\n")[0]
        raise ProdropError(
            f"the encoder {name} is no folder, and the Hugging Face hub did not give it ({cause}); "
            f"where there is a connection, run: hf download {name}"
            f"{f' --revision {revision}' if revision else ''} --local-dir DIR, "
            "and name that folder with --encoder DIR"
        ) from None
    return folder


def load_pretrained(folder: str) -> tuple[Any, Any]:
    """Gives a tokenizer and a model in float32; of an encoder-decoder, the encoder alone."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        model = transformers.AutoModel.from_pretrained(folder)
    except (OSError, ValueError) as error:
        raise ProdropError(f"the encoder {folder} cannot be loaded: {error}") from None
    model = model.get_encoder() if model.config.is_encoder_decoder else model
    return tokenizer, model.float().eval().requires_grad_(False)


def longest_input(tokenizer: Any, model: Any) -> int:
    """Gives the pieces that fit in one input, beside those that open and close it."""
    positions = getattr(model.config, "max_position_embeddings", _LONGEST_SEGMENT)
    return min(tokenizer.model_max_length, positions, _LONGEST_SEGMENT) - 4


class _Reached(Exception):
    """Ends a forward pass at the first layer that is not frozen."""


class Encoder:
    """Gives each word the mean of its pieces' states, at the cut and at the top, side by side."""

    def __init__(self, name: str, folder: str, device: str = "cpu") -> None:
        self.tokenizer, self.model = load_pretrained(folder)
        self.device = device
        count = self.model.config.num_hidden_layers
        self._layers = next(
            each
            for each in self.model.modules()
            if isinstance(each, nn.ModuleList) and len(each) == count
        )
        del self._layers[math.ceil(count * _USED) :]
        self.model.to(device)
        self.width = 2 * self.model.config.hidden_size
        self._all = list(self._layers)
        # T5's first layer makes the position biases of all the others, so it cannot be skipped.
        self._frozen = int(count * _FROZEN) if self._can_start_at(int(count * _FROZEN)) else 0
        revision = None if name == folder else os.path.basename(folder)
        self.spec = EncoderSpec(name, revision, self._checksum())

    def pieces(self, document: Document) -> Pieces:
        return cut_pieces(document, self.tokenizer, longest_input(self.tokenizer, self.model))

    @torch.no_grad()
    def lower(self, pieces: Pieces) -> np.ndarray:
        """Gives each piece's state after the frozen layers, rounded as the shards hold it."""
        parts = [self._lower(ids, self._frozen).half().cpu() for ids in self._segments(pieces)]
        return torch.cat(parts).numpy()

    def vectors(self, pieces: Pieces, lower: np.ndarray, words: int) -> Tensor:
        """Gives a row for each word, after one for no word."""
        states = torch.from_numpy(lower).to(self.device).float()
        segments = zip(self._segments(pieces), states.split(pieces.lengths.tolist()), strict=True)
        upper = torch.cat([self._upper(ids, each, self._frozen) for ids, each in segments])
        owners = torch.from_numpy(pieces.owners).to(self.device).long()
        both = torch.cat([states, upper], dim=1) * (owners > 0)[:, None]
        sums = both.new_zeros(words + 1, self.width).index_add(0, owners, both)
        return sums / owners.bincount(minlength=words + 1).clamp(min=1)[:, None]

    @torch.no_grad()
    def embed(self, document: Document) -> np.ndarray:
        """Gives a document's vectors a segment at a time, so that memory stays small."""
        rows = np.zeros((document.word_count + 1, self.width), np.float16)
        pieces = self.pieces(document)
        cuts = np.cumsum(pieces.lengths)[:-1]
        for ids, owners in zip(
            np.split(pieces.ids, cuts), np.split(pieces.owners, cuts), strict=True
        ):
            if owners.any():
                before, last = owners[owners > 0][0] - 1, owners.max()
                one = Pieces(ids, (owners - before).clip(min=0), np.array([len(ids)]))
                found = self.vectors(one, self.lower(one), last - before)
                rows[before + 1 : last + 1] = found[1:].cpu().numpy()
        return rows

    def adaptable(self) -> list[nn.Linear]:
        """Gives the linear maps of the upper layers, in a fixed order."""
        upper = nn.ModuleList(self._all[self._frozen :])
        return [each for each in upper.modules() if isinstance(each, nn.Linear)]

    def _segments(self, pieces: Pieces) -> Iterator[Tensor]:
        ids = torch.from_numpy(pieces.ids).to(self.device).long()
        return (each[None] for each in ids.split(pieces.lengths.tolist()))

    def _lower(self, ids: Tensor, frozen: int) -> Tensor:
        reached = []

        def stop(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            reached.append(inputs[0][0])
            raise _Reached

        with self._all[frozen].register_forward_pre_hook(stop), suppress(_Reached):
            self.model(input_ids=ids)
        return reached[0]

    def _upper(self, ids: Tensor, states: Tensor, frozen: int) -> Tensor:
        def start(layer: nn.Module, inputs: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
            return (states[None], *inputs[1:])

        del self._layers[:frozen]
        try:
            with self._all[frozen].register_forward_pre_hook(start):
                return self.model(input_ids=ids).last_hidden_state[0]
        finally:
            for place, layer in enumerate(self._all[:frozen]):
                self._layers.insert(place, layer)

    def _can_start_at(self, frozen: int) -> bool:
        ids = torch.tensor([self.tokenizer("bir iki üç").input_ids], device=self.device)
        whole = self.model(input_ids=ids).last_hidden_state[0]
        return torch.allclose(self._upper(ids, self._lower(ids, frozen), frozen), whole, atol=1e-4)

    def _checksum(self) -> float:
        return round(sum(each.weight.double().abs().sum().item() for each in self.adaptable()), 1)
