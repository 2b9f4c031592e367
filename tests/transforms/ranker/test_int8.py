import pytest
import torch
from torch import nn

from transforms.ranker.int8 import quantise


@pytest.mark.parametrize("bias", [True, False])
def test_a_few_huge_dimensions_or_pieces_do_not_drown_the_rest(bias):
    torch.manual_seed(0)
    layer, states = nn.Linear(512, 300, bias).requires_grad_(False), torch.randn(1, 40, 512)
    plain = layer(states)
    states[:, :, [3, 77]] *= 200
    states[:, 0] *= 50
    states[:, 1] = 0
    exact = layer(states)
    quantise(layer)
    assert (layer(states) - exact)[:, 1:].std() < plain.std() / 10
