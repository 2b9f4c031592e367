"""Lets writers do their work for many documents at once, and do once what several of them need."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from schemas.document import Document

if TYPE_CHECKING:
    from schemas.batch import DocumentBatch

_places: ContextVar[dict[int, tuple["DocumentBatch", int]] | None] = ContextVar(
    "places", default=None
)


@contextmanager
def sharing_work(batches: Iterable["DocumentBatch"]) -> Iterator[None]:
    """Tells writers the batch of each document. None may change in the meantime."""
    places = {id(each): (batch, at) for batch in batches for at, each in enumerate(batch)}
    token = _places.set(places)
    try:
        yield
    finally:
        _places.reset(token)


def batch_of(document: Document) -> tuple["DocumentBatch", int]:
    """Gives a document's batch and its place there. One that is in none is a batch by itself."""
    if place := (_places.get() or {}).get(id(document)):
        return place
    from schemas.batch import DocumentBatch  # NumPy is slow to import.

    return DocumentBatch([document]), 0
