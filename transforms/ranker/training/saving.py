"""Writes the networks and their card as one TorchScript file."""

import copy
import io
import re
import zipfile

import torch

from transforms.ranker.card import CARD_NAME
from transforms.ranker.ranker import Ranker, quietly

# Torch writes a class's constants in the order of a set, which differs from process to process.
_CONSTANTS = re.compile(rb"(?:^  \w+ : Final\[.*\n)+", re.MULTILINE)


def _in_order(lines: re.Match[bytes]) -> bytes:
    return b"".join(sorted(lines[0].splitlines(keepends=True)))


def ranker_bytes(ranker: Ranker) -> bytes:
    """Gives the file, compressed, and with no date or source path: equal weights, equal bytes."""
    saved, packed = io.BytesIO(), io.BytesIO()
    with quietly():
        script = torch.jit.script(copy.deepcopy(ranker.module).cpu().half().eval())
        torch.jit.save(script, saved, _extra_files={CARD_NAME: ranker.card.to_json()})
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(packed, "w") as target:
        for name in source.namelist():
            if not name.endswith((".debug_pkl", "serialization_id")):
                data = source.read(name)
                data = _CONSTANTS.sub(_in_order, data) if name.endswith(".py") else data
                target.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
