"""Any other filesystem that Beam has, such as HDFS or Azure's."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from apache_beam.io.filesystems import FileSystems

from schemas.errors import ProdropError
from transforms.storage.store import Entry, Opened, gathered


@contextmanager
def _filesystem(path: str) -> Iterator[Any]:
    """Makes the many errors of Beam's clients an OSError."""
    try:
        filesystem = FileSystems.get_filesystem(path)
    except ValueError:
        raise ProdropError(f"{path}: Beam has no filesystem for this path") from None
    try:
        yield filesystem
    except (ProdropError, FileNotFoundError):
        raise
    except Exception as error:
        raise OSError(f"{path}: {error}") from error


def _entry(found: Any) -> Entry:
    return Entry(found.path, found.size_in_bytes, str(found.last_updated_in_seconds))


class BeamFilesystem:
    def stat(self, path: str) -> Entry:
        with _filesystem(path) as filesystem:
            if not filesystem.exists(path):
                raise FileNotFoundError(path)
            return _entry(filesystem.metadata(path))

    def list(self, prefix: str) -> Iterator[Entry]:
        with _filesystem(prefix) as filesystem:
            (match,) = filesystem.match([prefix.rpartition("/")[0] + "/**"])
        return (_entry(each) for each in match.metadata_list if each.path.startswith(prefix))

    @contextmanager
    def open(self, path: str) -> Iterator[Opened]:
        self.stat(path)
        with _filesystem(path) as filesystem:
            file = filesystem.open(path, compression_type="uncompressed")
        with file:
            yield Opened(file)

    def write(self, path: str, blocks: Iterable[bytes], tag: str) -> str:
        with (
            gathered(blocks) as (data, _),
            _filesystem(path) as filesystem,
            filesystem.create(path, compression_type="uncompressed") as file,
        ):
            shutil.copyfileobj(data, file)
        return self.stat(path).stamp

    def delete(self, path: str) -> None:
        with _filesystem(path) as filesystem:
            filesystem.delete([path])
