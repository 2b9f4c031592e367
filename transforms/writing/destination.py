"""An output folder as a worker sees it: what it must not replace, and how it leaves a record."""

import os
import uuid
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from schemas.errors import ProdropError
from schemas.manifest import Claim, FileEntry, to_json
from transforms import storage
from transforms.writing import layout

T = TypeVar("T")


@dataclass(frozen=True)
class Destination:
    folder: str
    # Random, and in the name of each record and temporary file, which tells them from a user's.
    # A pipeline of a user's own has none, and claims nothing.
    token: str = ""
    obstacles: Mapping[str, str] = field(default_factory=dict)  # what is wrong with writing there

    def path(self, relative: str) -> str:
        return storage.join(self.folder, relative)

    def state_path(self, kind: str, name: str, extension: str = ".json") -> str:
        return f"{kind}/{name}{self.token and '.'}{self.token}{extension}"

    def load(self, relative: str, parse: Callable[[bytes], T]) -> T | None:
        """Reads a record. One that is missing or damaged only means more work."""
        data = storage.read_if_present(self.path(relative))
        with suppress(ValueError, KeyError, TypeError, AttributeError):
            return parse(data) if data else None
        return None

    def save(self, relative: str, record: Any) -> None:
        self.put(relative, [to_json(record, indent=None)])

    def put(self, relative: str, blocks: Iterable[bytes]) -> str:
        """Writes a file that needs no claim, or has one, and gives its stamp."""
        self.check(relative)
        return storage.write_blocks(self.path(relative), blocks, self.token)

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {path.casefold(): path for path in self.obstacles}

    def check(self, relative: str) -> None:
        """Refuses a path at which, or above which, lies something that is not ours to replace."""
        while relative and self.obstacles:
            found = relative if relative in self.obstacles else self._other_spelling(relative)
            if found:
                raise ProdropError(f"{self.path(found)} {self.obstacles[found]}")
            relative = relative.rpartition("/")[0]

    def _other_spelling(self, relative: str) -> str | None:
        """Finds the obstacle that a path would reach on a disk that ignores letter case."""
        other = self._folded.get(relative.casefold())
        with suppress(OSError):
            return (
                other if other and os.path.samefile(self.path(other), self.path(relative)) else None
            )
        return None

    def claim(self, claims: Iterable[Claim]) -> str:
        """Notes files before they are written, so that after a kill the next run knows them."""
        path = self.state_path(layout.CLAIMS, uuid.uuid4().hex, ".jsonl")
        if self.token:
            self.put(path, map(Claim.to_line, claims))
        return path

    def write(self, contents: Mapping[str, bytes]) -> dict[FileEntry, str]:
        """Claims and writes files, and gives the stamp of each."""
        files = [
            FileEntry(path, len(data), storage.checksum([data])) for path, data in contents.items()
        ]
        for file in files:
            self.check(file.path)
        if files:
            self.claim(Claim(file.path, file.size, file.sha256) for file in files)
        stamps = storage.map_files(
            lambda path: self.put(path, [contents[path]]), contents, [self.folder]
        )
        return dict(zip(files, stamps, strict=True))

    def stamp_if_whole(self, file: FileEntry, known: str | None) -> str | None:
        """Gives a file's stamp if it holds what was written. Only a new stamp makes it read."""
        now = storage.stat(self.path(file.path))
        if not now or now.size != file.size:
            return None
        is_whole = (
            now.stamp == known or storage.checksum(storage.read_blocks(now.path)) == file.sha256
        )
        return now.stamp if is_whole else None
