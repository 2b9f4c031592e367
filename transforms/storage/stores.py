"""Picks the filesystem of a path, and keeps one client for each."""

import threading
from functools import lru_cache
from typing import Any

from schemas.errors import ProdropError
from transforms.storage.local import Disk
from transforms.storage.paths import is_remote
from transforms.storage.store import Bucket, Store, beam_options

_EXTRAS = {"s3": "aws", "gs": "gcp"}
_DISK = Disk()
_connecting = threading.Lock()


@lru_cache(maxsize=4)
def _connect(scheme: str, options: Any) -> Bucket:
    if scheme == "s3":
        from transforms.storage.s3 import S3

        return S3(options)
    if scheme == "gs":
        from transforms.storage.gcs import Gcs

        return Gcs(options)
    from transforms.storage.beam_filesystem import BeamFilesystem

    return BeamFilesystem()


def bucket_of(path: str) -> Bucket:
    scheme = path.partition(":")[0].lower()
    try:
        with _connecting:
            return _connect(scheme, beam_options())
    except ImportError as error:
        advice = (
            f"; install it with: pip install '.[{_EXTRAS[scheme]}]'" if scheme in _EXTRAS else ""
        )
        raise ProdropError(f"{path} needs {error.name}{advice}") from None


def store_of(path: str) -> Store:
    return bucket_of(path) if is_remote(path) else _DISK
