"""Writes the networks and their card as one TorchScript file."""

import io
import zipfile

import torch

from transforms.ranker.card import CARD_NAME
from transforms.ranker.ranker import Ranker, quietly


def ranker_bytes(ranker: Ranker) -> bytes:
    """Gives the file, compressed, and with no date or source path: equal weights, equal bytes."""
    saved, packed = io.BytesIO(), io.BytesIO()
    with quietly():
        script = torch.jit.script(ranker.module.cpu().eval())
        torch.jit.save(script, saved, _extra_files={CARD_NAME: ranker.card.to_json()})
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(packed, "w") as target:
        for name in source.namelist():
            if not name.endswith((".debug_pkl", "serialization_id")):
                target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return packed.getvalue()
