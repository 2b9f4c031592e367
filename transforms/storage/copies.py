"""Local copies of remote models, for libraries that take nothing but a path on disk."""

import atexit
import os
import shutil
import tempfile
import threading
from collections.abc import Iterable
from functools import cache

from schemas.errors import ProdropError
from transforms.storage.files import read_blocks, stat, write_blocks
from transforms.storage.listing import walk
from transforms.storage.paths import is_remote, join

_copying = threading.Lock()


@cache
def _mirror(parent: str) -> str:
    folder = tempfile.mkdtemp(prefix="prodrop-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@cache
def _fetch(path: str, stamp: str, target: str) -> None:
    write_blocks(target, read_blocks(path))


def _copy(parent: str, name: str) -> bool:
    path = join(parent, name)
    entries = [entry] if (entry := stat(path)) else list(walk(path))
    for entry in entries:
        if ".." not in entry.path.split("/"):
            with _copying:
                _fetch(entry.path, entry.stamp, _mirror(parent) + entry.path.removeprefix(parent))
    return bool(entries)


def local_copy(path: str, beside: Iterable[str] = ()) -> str:
    """Gives a local path for a file or folder. A local path, or a model's name, stays as it is.

    Those of the files and folders named in `beside` that lie next to it lie next to the copy too.
    """
    if not is_remote(path):
        return path
    parent, _, name = path.rstrip("/").rpartition("/")
    if not _copy(parent, name):
        raise ProdropError(f"{path}: no such file")
    for neighbour in filter(None, beside):
        _copy(parent, neighbour)
    return os.path.join(_mirror(parent), name)
