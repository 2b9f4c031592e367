"""Lets several writers do once what each needs of a document, such as counting its losses."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar

from schemas.document import Document

Result = TypeVar("Result")

_results: ContextVar[dict[Hashable, Any] | None] = ContextVar("results", default=None)


@contextmanager
def sharing_work() -> Iterator[None]:
    """Remembers the results of `shared` functions. No document may change in the meantime."""
    token = _results.set({})
    try:
        yield
    finally:
        _results.reset(token)


def shared(function: Callable[[Document], Result]) -> Callable[[Document], Result]:
    @wraps(function)
    def once(document: Document) -> Result:
        results, key = _results.get(), (function, id(document))
        if results is None:
            return function(document)
        if key not in results:
            results[key] = (function(document), document)  # Holding it keeps its id its own.
        result, _ = results[key]
        return result

    return once
