"""Beam's FnApiRunner, with worker processes that it can be trusted with.

Beam's own workers get no pipeline options, start through a shell that splits a path at its
spaces, and hang the job for ever when one dies.
"""

import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from apache_beam.options.pipeline_options import DirectOptions
from apache_beam.portability import python_urns
from apache_beam.runners.portability.fn_api_runner import fn_runner, worker_handlers

from pipelines.runtime import loopback
from schemas.errors import ProdropError
from schemas.manifest import to_json

_WORKER_URN = "prodrop:env:subprocess:v1"
_PACKAGES = str(Path(__file__).resolve().parents[2])


class LocalRunner(fn_runner.FnApiRunner):
    def __init__(self, options: Any) -> None:
        super().__init__()
        direct = options.view_as(DirectOptions)
        # In Beam's default mode, several workers would take turns on one core.
        if direct.direct_num_workers != 1 and direct.direct_running_mode == "in_memory":
            direct.direct_running_mode = "multi_processing"
        self._provision_info.options = options
        self._provision_info.on_death = self._on_death
        self._finished = threading.Event()
        self._failure: BaseException | None = None

    def _on_death(self, status: int) -> None:
        how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        self._failure = self._failure or ProdropError(f"a worker process {how}")
        self._finished.set()

    def run_stages(self, *arguments: Any) -> Any:
        with loopback.only_loopback():
            return super().run_stages(*arguments)

    def run_via_runner_api(self, pipeline_proto: Any, options: Any) -> Any:
        environments = pipeline_proto.components.environments.values()
        if not any(each.urn == python_urns.SUBPROCESS_SDK for each in environments):
            return super().run_via_runner_api(pipeline_proto, options)
        for environment in environments:
            if environment.urn == python_urns.SUBPROCESS_SDK:
                environment.urn = _WORKER_URN
        run = super().run_via_runner_api
        results = []

        def run_in_thread() -> None:
            try:
                results.append(run(pipeline_proto, options))
            except BaseException as error:
                self._failure = self._failure or error
            self._finished.set()

        # Beam waits for a dead worker without end, so it waits where it can be left behind.
        threading.Thread(target=run_in_thread, daemon=True).start()
        try:
            self._finished.wait()
        finally:
            _WorkerProcess.stop_all(self._provision_info.on_death)
        if self._failure and not results:
            raise self._failure
        return results[0]


@worker_handlers.WorkerHandler.register_environment(_WORKER_URN, bytes)
class _WorkerProcess(worker_handlers.GrpcWorkerHandler):
    _running: list["_WorkerProcess"] = []

    def __init__(self, payload: bytes, state: Any, provision_info: Any, server: Any) -> None:
        super().__init__(state, provision_info, server)
        self._is_stopping = False

    @classmethod
    def stop_all(cls, on_death: Any) -> None:
        for worker in [each for each in cls._running if each.provision_info.on_death == on_death]:
            cls._running.remove(worker)
            worker._is_stopping = True
            worker._process.kill()
            worker._process.communicate()

    def host_from_worker(self) -> str:
        return loopback.HOST

    def start_worker(self) -> None:
        environment = os.environ | {
            "CONTROL_API_SERVICE_DESCRIPTOR": f'url: "{self.control_address}"',
            "WORKER_ID": self.worker_id,
        }
        start = f"import sys; sys.path.append({_PACKAGES!r}); from pipelines.runtime import worker"
        with_cloud = "google.auth" in sys.modules  # A worker needs no more of Beam than we did.
        with worker_handlers.SUBPROCESS_LOCK:
            self._process = subprocess.Popen(
                [sys.executable, "-c", f"{start}; worker.main(with_cloud={with_cloud})"],
                stdin=subprocess.PIPE,
                env=environment,
                bufsize=0,
            )
        self._running.append(self)
        threading.Thread(target=self._watch, daemon=True).start()
        # The options may hold secrets, so they go through the pipe and not the environment.
        options = self.provision_info.options.get_all_options(drop_default=True)
        assert self._process.stdin
        self._process.stdin.write(to_json({"options": options}, indent=None))

    def _watch(self) -> None:
        status = self._process.wait()
        if status and not self._is_stopping:
            self.provision_info.on_death(status)

    def stop_worker(self) -> None:
        self._process.wait()
