"""Low-rank adapters on an encoder's upper layers. A ranker file holds them as one flat tensor."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

import torch
from torch import Tensor, nn

_RANK = 32
_SCALE = 2.0


def new_adapters(maps: list[nn.Linear]) -> Tensor:
    """Gives adapters that change nothing yet."""
    parts = []
    for each in maps:
        parts.append(torch.randn(_RANK * each.in_features) / (3 * each.in_features) ** 0.5)
        parts.append(torch.zeros(_RANK * each.out_features))
    return torch.cat(parts)


def _factors(maps: list[nn.Linear], adapters: Tensor) -> Iterator[tuple[nn.Linear, Tensor, Tensor]]:
    parts = adapters.split(
        [_RANK * n for each in maps for n in (each.in_features, each.out_features)]
    )
    for each, down, up in zip(maps, parts[::2], parts[1::2], strict=True):
        yield each, down.view(_RANK, -1), up.view(-1, _RANK) * _SCALE


@contextmanager
def adapted(maps: list[nn.Linear], adapters: Tensor) -> Iterator[None]:
    """Applies the adapters beside the weights, which then need no gradient of their own."""

    def add(
        down: Tensor, up: Tensor, _: nn.Module, inputs: tuple[Tensor], output: Tensor
    ) -> Tensor:
        return output + inputs[0] @ down.T @ up.T

    with ExitStack() as hooks:
        for each, down, up in _factors(maps, adapters):
            hooks.enter_context(each.register_forward_hook(partial(add, down, up)))
        yield


@torch.no_grad()
def merge(maps: list[nn.Linear], adapters: Tensor) -> None:
    for each, down, up in _factors(maps, adapters):
        each.weight = nn.Parameter(each.weight + up @ down, requires_grad=False)
