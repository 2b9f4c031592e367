"""Makes an encoder's large products in 8-bit integers, which a CPU does twice as fast.

A few of an encoder's dimensions dwarf the rest, and plain rounding would leave nothing of those.
So the largest stay in floats, and each piece's others are scaled to fill the range.
"""

import warnings
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

_OUTLIERS = 12
_NARROWEST = 256  # Below this the rounding costs more than it saves.


def _product(packed: Any, columns: Tensor, bias: Tensor | None, states: Tensor) -> Tensor:
    rows = states.flatten(0, -2)
    sizes = rows.abs()
    outliers = sizes.amax(0).topk(_OUTLIERS).indices
    scales = sizes.index_fill_(1, outliers, 0).amax(1, keepdim=True).clamp_(min=1e-9)
    rest = torch.div(rows, scales, out=sizes).index_fill_(1, outliers, 0)
    result = torch.ops.quantized.linear_dynamic(rest, packed, True)
    result = (
        result.mul_(scales) if bias is None else torch.addcmul(bias, result, scales, out=result)
    )
    result.addmm_(rows[:, outliers], columns[outliers].float())
    return result.unflatten(0, states.shape[:-1])


@torch.no_grad()
def quantise(model: nn.Module) -> None:
    """Changes a model that will only be run. Off x86 processors it stays as it is."""
    if torch.backends.quantized.engine not in ("x86", "fbgemm"):
        return
    for each in model.modules():
        if isinstance(each, nn.Linear) and each.in_features >= _NARROWEST:
            weight = each.weight.data
            scales = weight.abs().amax(1).double().clamp(min=1e-9) / 127
            zeros = torch.zeros(len(weight), dtype=torch.long)
            with warnings.catch_warnings():  # Torch deprecates these, and has no other for a CPU.
                warnings.filterwarnings("ignore", message=".*quantize_per.*")
                rounded = torch.quantize_per_channel(weight, scales, zeros, 0, torch.qint8)
            packed = torch.ops.quantized.linear_prepack(rounded, None)
            columns = weight.half().T.contiguous()
            each.forward = partial(_product, packed, columns, each.bias)  # type: ignore[method-assign]
