"""Files on any Beam filesystem. Local paths never import Beam, which takes seconds."""

import atexit
import copy
import functools
import gzip
import hashlib
import os
import re
import shutil
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from glob import glob
from typing import IO, Any, TypeVar, cast

from schemas.errors import ProdropError

T = TypeVar("T")
R = TypeVar("R")

BLOCK_BYTES = 1 << 20
TEMPORARY = re.compile(r"\.[0-9a-f]{32}\.tmp$")
_SCHEME = re.compile(r"([a-zA-Z][-+.a-zA-Z0-9]+)://")
_EXTRAS = {"s3": "aws", "gs": "gcp"}


def is_remote(path: str) -> bool:
    return bool(_SCHEME.match(path))


def join(folder: str, relative: str) -> str:
    return f"{folder.rstrip('/')}/{relative}"


def canonical(path: str) -> str:
    """Gives the one spelling by which two paths to the same file compare equal."""
    return path.rstrip("/") if is_remote(path) else os.path.realpath(path).replace(os.sep, "/")


def each_canonical(paths: Iterable[str]) -> Iterator[str]:
    """Yields `canonical` of each file, and resolves a folder once however many files it holds."""
    of_folder = functools.cache(canonical)
    for path in paths:
        folder, name = os.path.split(path)
        is_plain = not is_remote(path) and not os.path.islink(path)
        yield join(of_folder(folder), name) if is_plain else canonical(path)


def configure(options: Any) -> None:
    """Hands Beam's PipelineOptions, such as an S3 endpoint, to this process's filesystems."""
    from apache_beam.io.filesystems import FileSystems

    FileSystems.set_options(options)


@functools.cache
def _reuse_s3_connections() -> None:
    """Beam builds a new S3 client for each call, which takes far longer than the call itself."""
    from apache_beam.io.aws.clients.s3 import boto3_client

    build = boto3_client.Client
    last: list[tuple[Any, Any]] = []

    def client(options: Any) -> Any:
        made = next((each for known, each in last if known is options), None) or build(options)
        last[:] = [(options, made)]
        return copy.copy(made)  # It shares the connections, and keeps its own place in a download.

    boto3_client.Client = client


@contextmanager
def _remote(path: str) -> Iterator[Any]:
    """Yields Beam's FileSystems, and makes the many errors of its clients an OSError."""
    from apache_beam.io.filesystems import FileSystems

    try:
        FileSystems.get_filesystem(path)
    except ValueError:
        extra = _EXTRAS.get(path.partition(":")[0])
        advice = f"; install it with: pip install '.[{extra}]'" if extra else ""
        raise ProdropError(f"{path}: Beam has no filesystem for this path{advice}") from None
    if path.startswith("s3://"):
        _reuse_s3_connections()
    try:
        yield FileSystems
    except ProdropError:
        raise
    except Exception as error:
        raise OSError(f"{path}: {error}") from error


def list_files(pattern: str) -> dict[str, int]:
    """Gives the size of the file at a path, of each below a folder, or of each that a glob fits."""
    if is_remote(pattern):
        with _remote(pattern) as systems:
            for attempt in (pattern.rstrip("/"), join(pattern, "**")):
                matches = systems.match([attempt])[0].metadata_list
                found = {m.path: m.size_in_bytes for m in matches if not m.path.endswith("/")}
                if found:
                    break
            return dict(sorted(found.items()))
    sizes: list[tuple[str, int]] = []
    for match in [pattern] if os.path.exists(pattern) else glob(pattern, recursive=True):
        if os.path.isdir(match):
            sizes += _sizes_below(match)
        elif os.path.isfile(match):
            sizes.append((match, os.path.getsize(match)))
    return dict(sorted(sizes))


def _sizes_below(folder: str) -> Iterator[tuple[str, int]]:
    """Fails on a folder that it may not read, where `os.walk` would leave its files out."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir(follow_symlinks=False):
                is_the_systems = entry.name[0] == "." or entry.name == "lost+found"
                if not is_the_systems or os.access(entry, os.R_OK | os.X_OK):
                    yield from _sizes_below(entry.path)
            elif entry.is_file():
                yield entry.path, entry.stat().st_size


def exists(path: str) -> bool:
    if not is_remote(path):
        return os.path.isfile(path)
    with _remote(path) as systems:
        return bool(systems.exists(path))


@contextmanager
def open_bytes(path: str) -> Iterator[IO[bytes]]:
    """Opens a file to read its bytes as they are stored."""
    if not is_remote(path):
        with open(path, "rb") as file:
            yield file
        return
    with _remote(path) as systems, systems.open(path, compression_type="uncompressed") as file:
        yield file


@contextmanager
def open_input(path: str) -> Iterator[IO[bytes]]:
    """Opens a file, and decompresses it if its name ends in `.gz`."""
    with open_bytes(path) as file:
        is_compressed = path.lower().endswith(".gz")
        yield cast(IO[bytes], gzip.GzipFile(fileobj=file)) if is_compressed else file


def read_bytes(path: str) -> bytes:
    with open_bytes(path) as file:
        return file.read()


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


def write_bytes(path: str, data: bytes) -> None:
    write_blocks(path, [data])


def write_blocks(path: str, blocks: Iterable[bytes]) -> None:
    """Writes a file, so that no reader ever sees a part of it under its name."""
    folder, name = os.path.split(path)
    temporary = os.path.join(folder, f".{uuid.uuid4().hex}.tmp")
    if is_remote(path):
        with _remote(path) as systems:
            # An object appears whole, but Beam would also complete one whose blocks failed.
            target = path if isinstance(blocks, list) else temporary
            with systems.create(target, compression_type="uncompressed") as file:
                for block in blocks:
                    file.write(block)
            if target != path:
                systems.rename([target], [path])
        return
    os.makedirs(folder or ".", exist_ok=True)
    try:
        with open(temporary, "wb") as file:
            file.writelines(blocks)
        os.replace(temporary, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.path.join(folder, name)) from None
    finally:
        if os.path.exists(temporary):
            os.remove(temporary)


def delete(paths: Iterable[str]) -> None:
    for path in paths:
        if is_remote(path):
            with _remote(path) as systems:
                systems.delete([path])
        else:
            os.remove(path)


@functools.cache
def local_copy(path: str) -> str:
    """Gives a local path for a file or folder, for libraries that take nothing else."""
    if not is_remote(path):
        return path
    files = list_files(path)
    if not files:
        raise ProdropError(f"{path}: no such file")
    folder = tempfile.mkdtemp(prefix="prodrop-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    parent, _, name = path.rstrip("/").rpartition("/")
    for file in files:
        if ".." not in file.split("/"):
            write_blocks(folder + file.removeprefix(parent), read_blocks(file))
    return os.path.join(folder, name)


def map_files(function: Callable[[T], R], items: Iterable[T], paths: Iterable[str]) -> list[R]:
    """Maps in order, and in threads if any of `paths` is remote, where requests mostly wait."""
    if not any(map(is_remote, paths)):
        return list(map(function, items))
    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(function, items))
