"""Brings the models of a stage to the machine that runs it."""

import os

from transforms import storage
from transforms.features.embeddings import split_spec
from transforms.ranker.card import read_card
from transforms.ranker.loading import fetched


def local_ranker(ranker: str | None) -> str | None:
    """Fetches a ranker from a bucket, with the vectors or the encoder that lie beside it there."""
    local = fetched(ranker)
    if ranker and local and storage.is_remote(ranker):
        card = read_card(local)
        used = (split_spec(card.embeddings)[1], card.encoder.name if card.encoder else "")
        storage.local_copy(ranker, beside=map(os.path.basename, used))
    return local


def local_encoder(encoder: str | None) -> str | None:
    """Fetches an encoder's folder from a bucket. A local folder, or a name on the hub, stays."""
    return storage.local_copy(encoder) if encoder and storage.is_remote(encoder) else encoder
