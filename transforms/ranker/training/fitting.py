"""Fits the networks: the epochs, early stopping and the checkpoint."""

import copy
import io
import random
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from transforms.ranker.card import Recipe
from transforms.ranker.training.lessons import Lesson, Lessons

_WEIGHT_DECAY = 0.1
_STEP_WORDS = 400  # Short passages are gathered into one step.
_FEWEST_STEPS = 50  # an epoch, where a small corpus has the passages for it
_WARM_UP_STEPS = 20
_ADAPTER_RATE = 0.7  # of the learning rate
_AVERAGED_EPOCHS = 0.5  # What is kept is a running average of the weights over about this long.
_PATIENCE = 4


class Epoch(NamedTuple):
    """What is reported after each epoch."""

    number: int
    loss: float
    dev: float | None
    is_best: bool


@dataclass
class Checkpoint:
    """The state after the last epoch. `save` is handed the bytes after each epoch."""

    fingerprint: str
    save: Callable[[bytes], object]
    state: dict[str, Any] = field(default_factory=dict)

    def restore(self, data: bytes) -> bool:
        """Takes up an earlier run's state, if that run had the same data and options."""
        try:
            stored = torch.load(io.BytesIO(data), map_location="cpu", weights_only=True)
            if stored["fingerprint"] == self.fingerprint:
                self.state = stored["state"]
        except Exception:  # torch has no error of its own for a damaged file.
            return False
        return bool(self.state)

    def store(self, state: dict[str, Any]) -> None:
        file = io.BytesIO()
        torch.save({"fingerprint": self.fingerprint, "state": state}, file)
        self.save(file.getvalue())


def reseed(seed: int, epoch: int) -> random.Random:
    """Chance depends only on the seed and the epoch, so a run can resume."""
    number = zlib.crc32(f"{seed} {epoch}".encode())
    torch.manual_seed(number)
    return random.Random(number)


def fit(
    network: nn.Module,
    lessons: Lessons,
    loss_of: Callable[[Lesson, int, int, random.Random], Tensor],
    evaluate: Callable[[Any, int], float] | None,
    recipe: Recipe,
    checkpoint: Checkpoint,
    report: Callable[[Epoch], None],
) -> Any:
    """Gives a copy of the network at its best dev score, or with no `evaluate` at its last."""
    average = copy.deepcopy(network).eval()
    groups: list[dict[str, Any]] = [{"params": []}, {"params": [], "share": _ADAPTER_RATE}]
    for name, parameter in network.named_parameters():
        groups[name.endswith("adapters")]["params"].append(parameter)
    optimizer = torch.optim.AdamW(groups, weight_decay=_WEIGHT_DECAY, fused=True)
    parts: dict[str, Any] = {"network": network, "average": average, "optimizer": optimizer}
    state: dict[str, Any] = {"epoch": 0, "steps": 0, "best_epoch": 0} | checkpoint.state
    for key in parts.keys() & state.keys():
        parts[key].load_state_dict(state[key])
    epoch, steps = state["epoch"], state["steps"]
    while epoch < min(recipe.epochs, max(state["best_epoch"], recipe.frozen_epochs) + _PATIENCE):
        epoch += 1
        chance, total, words = reseed(recipe.seed, epoch), 0.0, 0
        for done, index in enumerate(chance.sample(range(len(lessons)), len(lessons)), 1):
            lesson = lessons[index]
            loss = loss_of(lesson, epoch, steps, chance) / _STEP_WORDS
            loss.backward()
            total, words = total + loss.item(), words + lesson.example.gold.word_count
            if words < min(_STEP_WORDS, lessons.counts["words"] / _FEWEST_STEPS) and done < len(
                lessons
            ):
                continue
            steps, words = steps + 1, 0
            progress = (epoch - 1 + done / len(lessons)) / recipe.epochs
            rate = recipe.learning_rate * min(steps / _WARM_UP_STEPS, 1.05 - progress)
            for group in optimizer.param_groups:
                group["lr"] = rate * group.get("share", 1)
            nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            _blend(
                average,
                network,
                min(max(1 / (_AVERAGED_EPOCHS * len(lessons)), 8 / (steps + 7)), 1),
            )
        with torch.no_grad():
            score = evaluate(average, epoch) if evaluate else None
        if is_best := score is None or epoch == 1 or score > state["score"]:
            state = {
                "best": copy.deepcopy(average.state_dict()),
                "best_epoch": epoch,
                "score": score,
            }
        state |= {"epoch": epoch, "steps": steps} | {
            k: part.state_dict() for k, part in parts.items()
        }
        checkpoint.store(state)
        report(Epoch(epoch, total / len(lessons), score, is_best))
    average.load_state_dict(state["best"])
    return average


@torch.no_grad()
def _blend(average: nn.Module, network: nn.Module, weight: float) -> None:
    for kept, new in zip(average.parameters(), network.parameters(), strict=True):
        kept.lerp_(new, weight)
