"""Keeps the local runner's gRPC ports, which take pickled code unauthenticated, on loopback.

Beam binds them to every interface, in the middle of a constructor that offers no choice.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import grpc
from apache_beam.runners.portability.fn_api_runner import worker_handlers

HOST = "127.0.0.1"
_is_wanted = ContextVar("loopback", default=False)


class _Grpc:
    """Stands in for `grpc` in that one module. Outside `only_loopback` it changes nothing."""

    def __getattr__(self, name: str) -> Any:
        return getattr(grpc, name)

    def server(self, *arguments: Any, **options: Any) -> Any:
        server = grpc.server(*arguments, **options)
        if _is_wanted.get():
            bind = server.add_insecure_port
            server.add_insecure_port = lambda address: bind(f"{HOST}:{address.rpartition(':')[2]}")
        return server


@contextmanager
def only_loopback() -> Iterator[None]:
    """Holds for the servers that Beam's local runner starts in this thread."""
    worker_handlers.grpc = _Grpc()
    before = _is_wanted.set(True)
    try:
        yield
    finally:
        _is_wanted.reset(before)
