"""Runs a job where a fault that would hang it can still end it."""

import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import TypeVar

from schemas.errors import ProdropError
from transforms import storage

T = TypeVar("T")

OUTAGE_SECONDS = 30


def in_background(work: Callable[[], T]) -> Future[T]:
    """Starts work in a thread that the process need not wait for, as a pool's threads it must."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def supervise(work: Callable[[], T], paths: Iterable[str], tick: Callable[[], None]) -> T:
    """Waits for `work`, calling `tick` meanwhile, and gives up if a remote store goes silent.

    The clients would retry a store that is down for many minutes.
    """
    job = in_background(work)
    stores = {"/".join(path.split("/")[:3]): path for path in paths if storage.is_remote(path)}
    answered = dict.fromkeys(stores, time.monotonic())

    def probe(store: str) -> None:
        while not job.done():
            with suppress(OSError, ProdropError):
                with suppress(PermissionError):  # A refusal is an answer too.
                    storage.exists(storage.join(stores[store], "manifest.json"))
                answered[store] = time.monotonic()
            wait([job], OUTAGE_SECONDS / 10)

    for store in stores:
        threading.Thread(target=probe, args=[store], daemon=True).start()
    while wait([job], 0.25).not_done:
        tick()
        for store, last in answered.items():
            if time.monotonic() - last > OUTAGE_SECONDS:
                raise ProdropError(f"{store} has not answered for {OUTAGE_SECONDS} s; run again")
    return job.result()
