"""Settings of a process that is ours alone, which a library must not make for its caller."""

import gc
import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterable
from types import ModuleType
from typing import NoReturn, cast

# Beam imports these where they are installed, which takes as long as all the rest of it.
_NOT_FOR_LOCAL_JOBS = (
    "boto3",
    "google.api_core",
    "google.auth",
    "google.cloud",
    "pandas",
    "pymongo",
)


def hide_libraries(names: Iterable[str]) -> None:
    """Makes them look uninstalled."""
    sys.modules.update(dict.fromkeys(names, cast(ModuleType, None)))


def hidden_libraries() -> list[str]:
    return [name for name in _NOT_FOR_LOCAL_JOBS if sys.modules.get(name, sys) is None]


def _is_local_job(arguments: list[str]) -> bool:
    """Is it sure to use local files, the local runner and no model library but torch?"""
    line = " ".join(arguments)
    return "://" not in line and not re.search(
        r"--runner[= ](?!DirectRunner)|stanza|--ranker|--embeddings", line
    )


def favour_throughput() -> None:
    # Documents hold no cycles, and at the default thresholds a third of a run is collection.
    gc.set_threshold(500_000, 20, 100)
    # One thread a worker: more only contend, and may change the last bits of a sum.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")


def run_process(main: Callable[[], int]) -> NoReturn:
    """Runs a job's command as the whole of this process."""
    favour_throughput()
    if _is_local_job(sys.argv[1:]):
        hide_libraries(_NOT_FOR_LOCAL_JOBS)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    status = main()
    if status not in (0, 3) and threading.active_count() > 1:
        # Beam's threads may wait for ever for what has failed, and Python would wait for them.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    gc.freeze()  # Spares the last collection, over all of Beam.
    sys.exit(status)
