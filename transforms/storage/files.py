"""Reads, writes and removes one file at a time, by its exact name."""

import gzip
import hashlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import IO, TypeVar, cast

from transforms.storage.paths import is_remote
from transforms.storage.store import Entry
from transforms.storage.stores import store_of

T = TypeVar("T")
R = TypeVar("R")

BLOCK_BYTES = 1 << 20
_REQUESTS_AT_ONCE = 16


def stat(path: str) -> Entry | None:
    with suppress(FileNotFoundError):
        return store_of(path).stat(path)
    return None


def exists(path: str) -> bool:
    return stat(path) is not None


@contextmanager
def open_bytes(path: str) -> Iterator[IO[bytes]]:
    """Opens a file to read its bytes as they are stored."""
    with store_of(path).open(path) as opened:
        yield opened.file


@contextmanager
def open_input(path: str) -> Iterator[IO[bytes]]:
    """Opens a file, and decompresses it if its name or its Content-Encoding says gzip."""
    with store_of(path).open(path) as (file, is_gzip_encoded):
        is_compressed = is_gzip_encoded or path.lower().endswith(".gz")
        yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if is_compressed else file


def read_bytes(path: str) -> bytes:
    return b"".join(read_blocks(path))


def read_if_present(path: str) -> bytes | None:
    with suppress(FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return read_bytes(path)
    return None


def read_blocks(path: str, start: int = 0, size: int | None = None) -> Iterator[bytes]:
    """Streams a file, or `size` bytes of it."""
    with open_bytes(path) as file:
        file.seek(start)
        while block := file.read(BLOCK_BYTES if size is None else min(size, BLOCK_BYTES)):
            size = size and size - len(block)
            yield block


def checksum(blocks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for block in blocks:
        digest.update(block)
    return digest.hexdigest()


def write_bytes(path: str, data: bytes, tag: str = "") -> str:
    return write_blocks(path, [data], tag)


def write_blocks(path: str, blocks: Iterable[bytes], tag: str = "") -> str:
    """Writes a file, so that no reader ever sees a part of it under its name, and gives its stamp.

    `tag` goes into the name of the temporary file, which a kill may leave behind.
    """
    return store_of(path).write(path, blocks, tag)


def delete(paths: Iterable[str]) -> None:
    for path in paths:
        with suppress(FileNotFoundError):
            store_of(path).delete(path)


def map_files(function: Callable[[T], R], items: Iterable[T], paths: Iterable[str]) -> list[R]:
    """Maps in order, and in threads if any of `paths` is remote, where requests mostly wait."""
    if not any(map(is_remote, paths)):
        return list(map(function, items))
    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
        return list(pool.map(function, items))
