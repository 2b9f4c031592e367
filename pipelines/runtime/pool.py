"""Spreads the work of a command that runs no Beam job over the cores."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from schemas.errors import ProdropError

Task = TypeVar("Task")
Result = TypeVar("Result")

_MOST_WORKERS = 16  # One process reads for them all, and cannot feed more.
_BYTES_A_WORKER = 400 << 20


def map_on_cores(
    work: Callable[[Task], Result], tasks: Iterable[Task], least: int = 2
) -> Iterator[Result]:
    """Is `map`, and takes only a few tasks ahead. Fewer than `least` start no process."""
    tasks = iter(tasks)
    first = list(islice(tasks, least))
    if len(first) == least:
        from pipelines.runtime.capacity import cores, free_bytes

        most = min(cores(), free_bytes() // _BYTES_A_WORKER, _MOST_WORKERS)
        if most > 1:
            first += islice(tasks, max(most - least, 0))
            return _in_processes(work, chain(first, tasks), min(most, len(first)))
    return map(work, chain(first, tasks))


def _in_processes(
    work: Callable[[Task], Result], tasks: Iterator[Task], workers: int
) -> Iterator[Result]:
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    try:
        pool = ProcessPoolExecutor(workers, initializer=_start_worker)
    except (OSError, NotImplementedError):  # Some sandboxes have no semaphores.
        yield from map(work, tasks)
        return
    pending: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            pending.append(pool.submit(work, task))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor:
        raise ProdropError("a worker process died; it may have run out of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    # Ctrl-C reaches the workers too, and each would print a traceback.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would wait for its next task for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
