"""Keeps a second job out of an output folder while the first lives."""

import json
import os
import socket
import threading
import time
import uuid
from contextlib import suppress
from typing import Any

from filelock import FileLock, Timeout

from schemas.errors import ProdropError
from schemas.manifest import STATE, to_json
from transforms import storage

LEASE = f"{STATE}/lease"
BEAT_SECONDS = 2.0
SILENT_SECONDS = 20.0


def _refusal(folder: str, who: str = "") -> ProdropError:
    return ProdropError(f"another job{who} is writing to {folder}; wait until it has ended")


class LocalLease:
    """A lock on a file, which the system drops when its process dies."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._lock = FileLock(storage.join(folder, LEASE), thread_local=False)

    def acquire(self) -> None:
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise _refusal(self._folder) from None

    def check(self) -> None:
        """Nothing can take a lock from a living process."""

    def release(self) -> None:
        self._lock.release()


class RemoteLease:
    """An object that its holder keeps rewriting. One that falls silent is a dead job's.

    Only change is looked for, so the clocks of two hosts need not agree.
    """

    def __init__(self, folder: str) -> None:
        self._folder, self._path = folder, storage.join(folder, LEASE)
        self._holder = {"job": uuid.uuid4().hex, "host": socket.gethostname(), "pid": os.getpid()}
        self._released = threading.Event()
        self._is_lost = False
        self._beating = threading.Thread(target=self._beat, daemon=True)

    def _read(self) -> dict[str, Any]:
        try:
            return json.loads(storage.read_if_present(self._path) or "{}")
        except ValueError:
            return {}

    def _write(self) -> None:
        storage.write_bytes(self._path, to_json(self._holder | {"beat": time.time()}))

    def _is_known_dead(self, holder: dict[str, Any]) -> bool:
        if holder.get("host") == self._holder["host"] and os.name == "posix":
            try:
                os.kill(holder["pid"], 0)
            except ProcessLookupError:
                return True
            except PermissionError:
                pass
        return False

    def acquire(self) -> None:
        first = self._read()
        deadline = time.monotonic() + SILENT_SECONDS
        while first and not self._is_known_dead(first) and time.monotonic() < deadline:
            time.sleep(BEAT_SECONDS / 4)
            if not (now := self._read()):
                break
            if now != first:
                raise _refusal(self._folder, f" (process {now['pid']} on {now['host']})")
        self._write()
        # Not every store has a conditional write. Of two that start together, the later wins.
        time.sleep(BEAT_SECONDS / 2)
        if self._read().get("job") != self._holder["job"]:
            raise _refusal(self._folder)
        self._beating.start()

    def _beat(self) -> None:
        while not self._is_lost and not self._released.wait(BEAT_SECONDS):
            with suppress(OSError):  # An outage is the supervisor's to report.
                self._is_lost = self._read().get("job") != self._holder["job"]
                if not self._is_lost:
                    self._write()
        if not self._is_lost:
            with suppress(OSError):
                storage.delete([self._path])

    def check(self) -> None:
        if self._is_lost:
            raise ProdropError(f"another job has taken over {self._folder}")

    def release(self) -> None:
        self._released.set()
        if self._beating.is_alive():
            self._beating.join(BEAT_SECONDS * 2)


def lease_on(folder: str) -> LocalLease | RemoteLease:
    return RemoteLease(folder) if storage.is_remote(folder) else LocalLease(folder)
