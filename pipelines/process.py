"""Settings of a process that is ours alone, which a library must not make for its caller."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import NoReturn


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
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    status = main()
    if status not in (0, 3) and threading.active_count() > 1:
        # Beam's threads may wait for ever for what has failed, and Python would wait for them.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
    gc.freeze()  # Spares the last collection, over all of Beam.
    sys.exit(status)
