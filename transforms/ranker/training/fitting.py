"""Fits one network: its losses, the epochs, early stopping and the checkpoint."""

import copy
import io
import random
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from transforms.ranker.training.examples import DetectorExample, RankerExample, Spool

_LEARNING_RATE = 1.5e-3
_WEIGHT_DECAY = 0.15
_PAIR_LOSS_WEIGHT = 0.15
_AVERAGED_EPOCHS = 2  # What is kept is a running average of the weights over about this long.
_PATIENCE = 4


class Epoch(NamedTuple):
    """What is reported after each epoch."""

    network: str
    number: int
    loss: float
    dev: float
    is_best: bool


def _on(device: torch.device, *arrays: np.ndarray) -> list[Tensor]:
    return [torch.from_numpy(array).to(device) for array in arrays]


def detector_loss(detector: Any, example: DetectorExample) -> Tensor:
    device, targets = next(detector.parameters()).device, example.targets
    chances, states = detector(*_on(device, example.codes, example.embedded, example.parents))
    choices, heads = _on(device, targets.choices, targets.heads)
    loss = -chances.gather(2, choices.unsqueeze(2)).sum()
    for side, candidates in example.edges.items():
        edges, features, steps = _on(device, *candidates, targets.steps[side])
        loss -= detector.edges(states, heads, edges, features, side).gather(1, steps[:, None]).sum()
    return loss / 500


def ranker_loss(ranker: Any, example: RankerExample) -> Tensor:
    """Each pass should put its chances on any right antecedent that reached it."""
    device = next(ranker.parameters()).device
    mentions = ranker.encode(*_on(device, *example[:4]))
    losses = []
    for packed in example.blocks:
        first, context, candidates, pairs = packed.unpacked()
        rows, features, right = _on(device, candidates, pairs, packed.right)
        chances, odds = ranker(mentions, first, rows, features.float())
        reached = right & (chances > -1e3)
        found = (chances.clamp(min=-60).exp() * reached).sum(2)[:, context:]
        mistakes = nn.functional.softplus(torch.where(right, -odds, odds)) * (odds > -1e3)
        losses.append(
            _PAIR_LOSS_WEIGHT * mistakes[:, context:].sum() - found[found > 0].log().sum()
        )
    return torch.stack(losses).sum() / 200


@dataclass
class Checkpoint:
    """Every network's state after its last epoch. `save` is handed the bytes after each epoch."""

    fingerprint: str
    save: Callable[[bytes], None]
    networks: dict[str, dict[str, Any]] = field(default_factory=dict)

    def restore(self, data: bytes) -> bool:
        """Takes up an earlier run's state, if that run had the same data and options."""
        try:
            state = torch.load(io.BytesIO(data), map_location="cpu", weights_only=True)
            if state["fingerprint"] == self.fingerprint:
                self.networks = state["networks"]
        except Exception:  # torch has no error of its own for a damaged file.
            return False
        return bool(self.networks)

    def store(self, name: str, state: dict[str, Any]) -> None:
        self.networks[name] = state
        file = io.BytesIO()
        torch.save({"fingerprint": self.fingerprint, "networks": self.networks}, file)
        self.save(file.getvalue())


@dataclass
class Fitter:
    """Chance depends only on the seed, the network's name and the epoch, so a run can resume."""

    seed: int
    epochs: int
    device: str
    checkpoint: Checkpoint
    report: Callable[[Epoch], None]

    def fit(
        self,
        name: str,
        build: Callable[[], nn.Module],
        examples: Spool,
        groups: Sequence[Sequence[int]],
        loss_of: Callable[[Any, Any], Tensor],
        evaluate: Callable[[Any], float],
    ) -> Any:
        """Gives the network at its best dev score. An epoch takes one example of each group."""
        self._reseed(name, 0)
        network = build().to(self.device)
        average = copy.deepcopy(network).eval()
        optimizer = torch.optim.AdamW(
            network.parameters(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY, fused=True
        )
        parts: dict[str, Any] = {"network": network, "average": average, "optimizer": optimizer}
        state = self.checkpoint.networks.get(name, {"epoch": 0, "best_epoch": 0, "done": False})
        for key in parts.keys() & state.keys():
            parts[key].load_state_dict(state[key])
        while not state["done"]:
            epoch = state["epoch"] + 1
            chance = self._reseed(name, epoch)
            total = 0.0
            for step, group in enumerate(chance.sample(groups, len(groups)), 1):
                loss = loss_of(network, examples[chance.choice(group)])
                optimizer.zero_grad()
                loss.backward()
                nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
                optimizer.step()
                steps = (epoch - 1) * len(groups) + step
                _blend(average, network, max(1 / (_AVERAGED_EPOCHS * len(groups)), 4 / (steps + 3)))
                total += loss.item()
            with torch.no_grad():
                score = evaluate(average)
            if is_best := epoch == 1 or score > state["score"]:
                best = copy.deepcopy(average.state_dict())
                state = {"best": best, "best_epoch": epoch, "score": score}
            state = {key: state[key] for key in ("best", "best_epoch", "score")}
            is_done = epoch >= min(self.epochs, state["best_epoch"] + _PATIENCE)
            state |= {"epoch": epoch, "done": is_done}
            state |= {} if is_done else {key: part.state_dict() for key, part in parts.items()}
            self.checkpoint.store(name, state)
            self.report(Epoch(name, epoch, total / len(groups), score, is_best))
        average.load_state_dict(state["best"])
        return average

    def _reseed(self, name: str, epoch: int) -> random.Random:
        seed = zlib.crc32(f"{self.seed} {name} {epoch}".encode())
        torch.manual_seed(seed)
        return random.Random(seed)


@torch.no_grad()
def _blend(average: nn.Module, network: nn.Module, weight: float) -> None:
    for kept, new in zip(average.parameters(), network.parameters(), strict=True):
        kept.lerp_(new, weight)
