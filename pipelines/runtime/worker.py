"""A local worker process: Beam's harness, quiet, and gone as soon as its launcher is."""

import logging
import os
import signal
import sys
import threading
from contextlib import redirect_stderr, suppress

from pipelines.runtime.process import favour_throughput, import_beam


def _exit_with_launcher() -> None:
    # The pipe closes when the launcher ends, however it does.
    while os.read(sys.stdin.fileno(), 1):
        pass
    os._exit(1)


def main(*, with_cloud: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the launcher's to handle.
    logging.disable(logging.CRITICAL)  # A failure reaches the launcher as the bundle's result.
    favour_throughput()
    options = sys.stdin.buffer.readline().decode()
    threading.Thread(target=_exit_with_launcher, daemon=True).start()
    import_beam(with_cloud=with_cloud)
    from apache_beam.runners.worker.sdk_worker_main import create_harness
    from grpc import RpcError

    _, harness, _ = create_harness({**os.environ, "PIPELINE_OPTIONS": options})
    # The harness prints the traceback of each failure that it also reports.
    with open(os.devnull, "w") as nowhere, redirect_stderr(nowhere):
        # The connection may tell of the launcher's death before the pipe does.
        with suppress(RpcError):
            harness.run()
            os._exit(0)
        os._exit(1)
