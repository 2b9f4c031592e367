"""What every filesystem gives. A path here is one exact name, and never a pattern."""

import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import IO, Any, Literal, NamedTuple, Protocol

_UPLOAD_MEMORY_BYTES = 32 << 20


class Entry(NamedTuple):
    path: str
    size: int
    stamp: str  # changes whenever the content does, and is known without reading it
    # A `link` is one that was not followed; `other` is a broken link, a pipe or a device.
    kind: Literal["file", "link", "other"] = "file"
    place: str = ""  # its canonical path, where that is not `path`


class Opened(NamedTuple):
    file: IO[bytes]
    is_gzip_encoded: bool = False  # by an object's Content-Encoding


class Store(Protocol):
    """Each method raises only OSError, and FileNotFoundError for what is absent."""

    def stat(self, path: str) -> Entry: ...

    def open(self, path: str) -> AbstractContextManager[Opened]: ...

    def write(self, path: str, blocks: Iterable[bytes], tag: str) -> str:
        """Makes the file appear whole or not at all, and gives its stamp."""

    def delete(self, path: str) -> None: ...


class Bucket(Store, Protocol):
    def list(self, prefix: str) -> Iterator[Entry]:
        """Yields each object whose path starts so."""


def beam_options() -> Any:
    """Gives the options that flags, a pipeline or a worker have set for Beam's filesystems."""
    module = sys.modules.get("apache_beam.io.filesystems")
    return getattr(getattr(module, "FileSystems", None), "_pipeline_options", None)


@contextmanager
def gathered(blocks: Iterable[bytes]) -> Iterator[tuple[IO[bytes], int]]:
    """Collects an upload first, so that blocks that fail leave nothing and a request can repeat."""
    with tempfile.SpooledTemporaryFile(_UPLOAD_MEMORY_BYTES) as file:
        for block in blocks:
            file.write(block)
        size = file.tell()
        file.seek(0)
        yield file, size
