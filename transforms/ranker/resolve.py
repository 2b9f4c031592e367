"""Checks, loads and applies a ranker file. Torch is imported only when one is loaded."""

import hashlib
import os
from collections import Counter
from typing import TYPE_CHECKING

from schemas.document import Document
from schemas.errors import ProdropError, UsageError
from transforms.features.embeddings import FILE_KINDS, load_embedder, need, split_spec
from transforms.ranker.card import Card, damaged, read_card
from transforms.ranker.outcome import without_zero_nodes

if TYPE_CHECKING:
    from transforms.ranker.ranker import Ranker

MODES = ("missing", "extend", "links", "all")
SHIPPED_RANKER = os.path.join(os.path.dirname(__file__), "turkish.pt")


def check_ranker(path: str | None, language: str) -> str:
    """Returns a text that changes with the ranker. Raises if the ranker could not be used."""
    need("torch", "models", "resolving")
    card = read_card(path or SHIPPED_RANKER)
    if card.language != language and not path:
        raise UsageError(
            f"the shipped ranker is Turkish, and --language is {language}; "
            "train one with python -m pipelines.train, and name it with --ranker"
        )
    if card.language != language:
        raise UsageError(
            f"the ranker {path} was trained on {card.language}, and --language is {language}"
        )
    if path:
        load_ranker(path)  # Only loading shows that its code and its embeddings work.
    return _digest(path or SHIPPED_RANKER)


def _digest(path: str) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _embeddings_of(card: Card, path: str) -> str:
    """Finds a file of vectors where it was in training, or else beside the ranker."""
    kind, name = split_spec(card.embeddings)
    beside = os.path.join(os.path.dirname(path), os.path.basename(name))
    is_moved = kind in FILE_KINDS or os.path.isabs(name)
    if is_moved and not os.path.exists(name) and os.path.exists(beside):
        return f"{kind}:{beside}"
    return card.embeddings


def load_ranker(path: str | None) -> "Ranker":
    """Loads a local ranker file, or the shipped one. A ranker file is code: it must be trusted."""
    need("torch", "models", "resolving")
    from transforms.ranker.ranker import Ranker, load_module

    file = path or SHIPPED_RANKER
    card = read_card(file)
    try:
        module = load_module(file)
    except (RuntimeError, ValueError) as error:
        raise damaged(file, str(error).strip().partition("\n")[0]) from None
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
    return Ranker(module, card, embedder, f"{'custom' if path else 'builtin'} {_digest(file)}")


def resolve_documents(
    documents: list[Document], ranker: "Ranker", mode: str, window: int, counts: Counter[str]
) -> None:
    """Resolves documents in place, each on its own, so that its neighbours never affect it."""
    if mode not in MODES:
        raise UsageError(f"unknown mode {mode!r}; choose from {', '.join(MODES)}")
    for document in documents:
        has_coreference = any(each.kind != "anchor" for each in document.mentions)
        if mode == "missing" and has_coreference:
            counts["documents that kept their given coreference"] += 1
        elif not document.word_count or (mode == "links" and not has_coreference):
            counts["documents with no mention to link"] += not document.part
        elif ranker.card.needs_morphology and not document.has_morphology:
            counts["documents left unresolved, as they have no morphology"] += not document.part
        else:
            _resolve(document, ranker, "all" if mode == "missing" else mode, window, counts)


def _resolve(
    document: Document, ranker: "Ranker", mode: str, window: int, counts: Counter[str]
) -> None:
    given = [each for each in document.mentions if each.kind != "anchor"]
    document.mentions = ranker.resolve(document, mode, max(window, 1))
    document.ranker = ranker.name
    if mode == "all":
        counts["given mentions set aside"] += len(given)
        document.sentences = list(map(without_zero_nodes, document.sentences))
    if mode != "extend":
        document.repeats = []
        counts["given bridges, split antecedents and directed links set aside"] += sum(
            len(each.bridges) + len(each.split_antecedents) + len(each.antecedents)
            for each in given
        )
    linked = [each for each in document.mentions if each.link_predicted]
    counts["documents resolved"] += not document.part
    counts["overt mentions predicted"] += sum(m.predicted and not m.is_zero for m in linked)
    counts["dropped pronouns predicted"] += sum(m.predicted and m.is_zero for m in linked)
    counts["given mentions linked"] += sum(not each.predicted for each in linked)
