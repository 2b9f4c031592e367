"""Finds, checks and loads a ranker file. Torch is imported only when one is loaded."""

import hashlib
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from schemas.errors import ProdropError, UsageError
from transforms.features.embeddings import FILE_KINDS, Embedder, load_embedder, need, split_spec
from transforms.features.pieces import EncoderSpec
from transforms.languages import DEFAULT_LANGUAGE, language_of
from transforms.ranker.card import FORMAT_VERSION, Card, damaged, read_card

if TYPE_CHECKING:
    from transforms.features.encoder import Encoder
    from transforms.ranker.ranker import Ranker

SHIPPED = ("small", "large")


class Start(NamedTuple):
    """A ranker to go on training."""

    card: Card
    weights: dict[str, Any]
    name: str


def ranker_file(ranker: str | None, language: str = DEFAULT_LANGUAGE) -> str:
    """Gives the file of `small`, `large` or a local path. The default is `small`."""
    name, shipped = (ranker or SHIPPED[0]).lower(), language_of(language).rankers
    if ranker and name not in SHIPPED:
        return ranker
    if name not in shipped:
        raise UsageError(
            f"the shipped ranker is {language_of(None).name}, and --language is {language}; "
            "train one with python -m pipelines.train, and name it with --ranker"
        )
    return str(shipped[name])


def has_encoder(ranker: str | None, language: str) -> bool:
    return read_card(ranker_file(ranker, language)).encoder is not None


def check_ranker(ranker: str | None, language: str, encoder: str | None = None) -> str:
    """Returns a text that changes with all that the ranker uses. Raises if it could not be used."""
    need("torch", "models", "resolving")
    file = ranker_file(ranker, language)
    card = read_card(file)
    if card.language != language:
        raise UsageError(
            f"the ranker {ranker} was trained on {card.language}, and --language is {language}"
        )
    if file == ranker or (card.encoder and encoder):
        load_ranker(ranker, language, encoder)  # Only loading shows that all its parts work.
    elif card.encoder:
        _fetched(card.encoder.name, card.encoder.revision)
    kind, name = split_spec(_embeddings_of(card, file))
    name = _fetched(name) if kind == "hf" else name
    used = sorted(Path(name).glob("*")) if os.path.isdir(name) else [Path(name)] * bool(name)
    return " ".join(_digest(path) for path in (Path(file), *used) if path.is_file())


def _fetched(name: str, revision: str | None = None) -> str:
    need("transformers", "encoders", "a ranker with an encoder")
    from transforms.features.encoder import fetch

    return fetch(name, revision)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _name(ranker: str | None, file: str) -> str:
    return f"{'custom' if file == ranker else 'builtin'} {_digest(Path(file))}"


def _beside(name: str, file: str) -> str:
    """Finds a file or folder where it was in training, or else beside the ranker."""
    beside = os.path.join(os.path.dirname(file), os.path.basename(name))
    return beside if not os.path.exists(name) and os.path.exists(beside) else name


def _embeddings_of(card: Card, file: str) -> str:
    kind, name = split_spec(card.embeddings)
    is_path = kind in FILE_KINDS or os.path.isabs(name)
    return f"{kind}:{_beside(name, file)}" if is_path else card.embeddings


def load_encoder(spec: EncoderSpec | None, named: str | None, device: str = "cpu") -> "Encoder":
    """Loads the encoder that a user named, or else that of `spec`, and checks it against `spec`."""
    name = named or (spec.name if spec else "")
    revision = spec.revision if spec and name == spec.name else None
    name = os.path.abspath(name) if os.path.isdir(name) else name
    folder = _fetched(name, revision)
    from transforms.features.encoder import Encoder

    encoder = Encoder(name, folder, device)
    if spec and not encoder.spec.is_like(spec):
        pinned = f" at revision {spec.revision}" if spec.revision else ""
        raise ProdropError(
            f"the ranker was trained on the encoder {spec.name}{pinned}; {name} has other weights"
        )
    encoder.spec = spec or encoder.spec
    return encoder


def _load_module(file: str, device: str) -> Any:
    from transforms.ranker.ranker import load_module

    try:
        return load_module(file, device)
    except (RuntimeError, ValueError) as error:
        raise damaged(file, str(error).strip().partition("\n")[0]) from None


def load_ranker(
    ranker: str | None, language: str = DEFAULT_LANGUAGE, encoder: str | None = None
) -> "Ranker":
    """Loads a shipped ranker or a local file. A ranker file is code: it must be trusted."""
    need("torch", "models", "resolving")
    from transforms.ranker.adapters import merge
    from transforms.ranker.int8 import quantise
    from transforms.ranker.ranker import Ranker, best_device

    file = ranker_file(ranker, language)
    card = read_card(file)
    device = best_device() if card.encoder else "cpu"
    module = _load_module(file, device)
    if card.encoder:
        is_path = os.path.isabs(card.encoder.name)
        named = encoder or (_beside(card.encoder.name, file) if is_path else None)
        loaded = load_encoder(card.encoder, named, device)
        merge(loaded.adaptable(), module.adapters)
        if device == "cpu":
            quantise(loaded.model)
        embedder = Embedder(loaded.embed, loaded.width)
    else:
        embedder = _load_embedder(card, file)
    return Ranker(module, card, embedder, _name(ranker, file), device)


def _load_embedder(card: Card, file: str) -> Embedder:
    try:
        embedder = load_embedder(_embeddings_of(card, file))
    except ProdropError as error:
        raise ProdropError(
            f"the ranker {file} needs the embeddings {card.embeddings}, "
            f"at that place or beside the ranker: {error}"
        ) from None
    if embedder.width != card.vector_width:
        raise ProdropError(
            f"the ranker {file} was trained on vectors of {card.vector_width} numbers, and "
            f"{card.embeddings} has {embedder.width}; put back those that it was trained on"
        )
    return embedder


def load_start(ranker: str) -> Start:
    file = ranker_file(ranker)
    card = read_card(file)
    if card.format_version != FORMAT_VERSION:
        raise ProdropError(
            f"--start_from {ranker}: a ranker of format version {card.format_version} resolves, "
            "but cannot be trained further; start from small, with the shards that it learnt"
        )
    card.embeddings = _embeddings_of(card, file)
    return Start(card, dict(_load_module(file, "cpu").state_dict()), _name(ranker, file))
