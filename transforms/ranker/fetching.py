"""Brings a ranker, with its vectors or encoder, to the machine that runs it."""

import os

from transforms import storage
from transforms.features.embeddings import FILE_KINDS, split_spec
from transforms.ranker.card import read_card
from transforms.ranker.loading import SHIPPED


def _files_of(local: str) -> list[str]:
    """Names the files and folders that a ranker was trained with; the hub's models are none."""
    card = read_card(local)
    kind, vectors = split_spec(card.embeddings)
    paths = [vectors] * (kind in FILE_KINDS or os.path.isabs(vectors))
    if card.encoder and os.path.isabs(card.encoder.name):
        paths.append(card.encoder.name)
    return list(map(os.path.basename, paths))


def local_ranker(ranker: str | None) -> str | None:
    """Fetches a ranker from a bucket, with the vectors or the encoder that lie beside it there."""
    if not ranker or ranker.lower() in SHIPPED:
        return ranker
    local = storage.local_copy(ranker)
    if storage.is_remote(ranker):
        storage.local_copy(ranker, beside=_files_of(local))
    return local


def absent_beside(ranker: str) -> list[str]:
    """Names what a ranker in a bucket needs, and a worker on another machine would not find."""
    local = local_ranker(ranker) or ""
    folder = os.path.dirname(local)
    return [name for name in _files_of(local) if not os.path.exists(os.path.join(folder, name))]


def local_encoder(encoder: str | None) -> str | None:
    """Fetches an encoder's folder from a bucket. A local folder, or a name on the hub, stays."""
    return storage.local_copy(encoder) if encoder and storage.is_remote(encoder) else encoder
