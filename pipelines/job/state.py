"""The `_state` folder: the token that marks our records there, and the seal of a finished run."""

import json
import os
import re
import uuid
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pipelines.job.lease import LEASE
from schemas.errors import ProdropError
from schemas.manifest import STATE, to_json
from transforms import storage
from transforms.writing.destination import Destination

MARKER = f"{STATE}/prodrop.json"
_IS_TOKEN = re.compile(r"[0-9a-f]{16}").fullmatch


@dataclass
class Seal:
    """Lets the next run see, from two listings alone, that it has nothing to do."""

    fingerprint: str  # of the job and the listing of its input
    folder: int  # the `listing_sum` of the output
    summary: dict[str, Any]
    job: str = ""  # the job's fingerprint, which holds for as long as this does:
    setup: str = ""  # its `setup_stamp`

    @classmethod
    def from_json(cls, data: bytes) -> "Seal":
        return cls(**json.loads(data))


def seal_path(output: Destination) -> str:
    return output.state_path(STATE, "seal")


def load_seal(output: Destination) -> Seal | None:
    return output.load(seal_path(output), Seal.from_json)


def _field(folder: str, relative: str, name: str) -> str | None:
    """Reads one of the two records that have no token in their names, or refuses a stranger's."""
    path = storage.join(folder, relative)
    if not os.path.islink(path):
        if not (data := storage.read_if_present(path)):
            return None
        with suppress(ValueError, KeyError, TypeError):
            return str(json.loads(data)[name])
    raise _in_the_way(path)


def _in_the_way(path: str) -> ProdropError:
    return ProdropError(
        f"{path} is in the way, and prodrop did not write it; move it, or choose another --output"
    )


def find_token(folder: str) -> str | None:
    """Gives the token of an earlier run, if any. It changes nothing, and so needs no lease."""
    state = storage.join(folder, STATE)
    if os.path.islink(state) or os.path.isfile(state):
        raise _in_the_way(state)
    _field(folder, LEASE, "job")
    token = _field(folder, MARKER, "token")
    if token is not None and not _IS_TOKEN(token):
        raise _in_the_way(storage.join(folder, MARKER))
    return token


def open_state(folder: str) -> Destination:
    """Call it while holding the lease."""
    if not (token := find_token(folder)):
        token = uuid.uuid4().hex[:16]
        storage.write_bytes(storage.join(folder, MARKER), to_json({"token": token}), token)
    return Destination(folder, token)
