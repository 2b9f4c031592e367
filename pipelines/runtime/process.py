"""Settings of a process that is ours alone, which a library must not make for its caller."""

import ctypes
import gc
import importlib
import os
import signal
import sys
import threading
from collections.abc import Callable
from types import ModuleType
from typing import Any, NoReturn, cast

# Beam imports these where they are installed, which doubles the time of a small job.
_FOR_THE_CLOUD = (
    *("apitools", "boto3", "google.api_core", "google.auth", "google.cloud"),
    *("oauth2client", "pandas", "pymongo"),
)
# glibc's M_TRIM_THRESHOLD, M_TOP_PAD and M_MMAP_THRESHOLD, in megabytes.
_MALLOC_SETTINGS = {-1: 256, -2: 64, -3: 32}
_is_ours = False


def import_beam(*, with_cloud: bool) -> None:
    """Imports Beam. In a process of our own, it leaves out cloud connectors that are not needed."""
    hides = _is_ours and not with_cloud
    hidden = [name for name in _FOR_THE_CLOUD if hides and name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden, cast(ModuleType, None)))
    try:
        importlib.import_module("apache_beam")
    finally:
        for name in hidden:
            del sys.modules[name]
    if "pandas" in hidden:
        _keep_pandas_from_arrow()


class _NoPandas:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def _keep_pandas_from_arrow() -> None:
    """Arrow imports pandas as it makes its first array, and does not try again if that fails."""
    import pyarrow

    sys.meta_path.insert(0, finder := cast(Any, _NoPandas()))
    try:
        pyarrow.array([])
    finally:
        sys.meta_path.remove(finder)


def favour_throughput() -> None:
    """Declares that this process runs one command and nothing else."""
    global _is_ours
    _is_ours = True
    # Documents hold no cycles, and at the default thresholds a third of a run is collection.
    gc.set_threshold(500_000, 20, 100)
    # By default each large array is fetched from the system anew, a page fault at a time, which is
    # a quarter of the time of the ranker `small`.
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        for setting, megabytes in _MALLOC_SETTINGS.items():
            mallopt(setting, megabytes << 20)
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
