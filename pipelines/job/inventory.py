"""What lies in an output folder, held on disk so that memory does not grow with it."""

import hashlib
from collections.abc import Iterable, Iterator

from schemas.manifest import MANIFEST, RUN, STATE
from transforms import storage
from transforms.storage import Entry
from transforms.storage.scratch import path_bytes, path_text, scratch_database


def _entries(folder: str, *, follow_links: bool = False) -> Iterator[tuple[str, Entry]]:
    start = len(storage.join(folder, ""))
    return ((each.path[start:], each) for each in storage.walk(folder, follow_links=follow_links))


def listing_sum(stamps: Iterable[tuple[str, str]]) -> int:
    """Hashes paths and stamps, in any order. It leaves out what differs between equal runs."""
    total, state = 0, f"{STATE}/"
    for path, stamp in stamps:
        if path != RUN and not path.startswith(state):
            total += int.from_bytes(hashlib.blake2s(path_bytes(f"{path}\0{stamp}")).digest())
    return total


def folder_sum(folder: str) -> int:
    return listing_sum((path, entry.stamp) for path, entry in _entries(folder))


class Inventory:
    """Its entries' paths are below the folder. Each can be struck off once it is accounted for."""

    def __init__(self, folder: str, *, follow_links: bool = False) -> None:
        self._database = scratch_database(
            "CREATE TABLE entries (path PRIMARY KEY, size, stamp, kind) WITHOUT ROWID"
        )
        rows = _entries(folder, follow_links=follow_links)
        self._database.executemany(
            "INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?)",
            ((path_bytes(path), each.size, each.stamp, each.kind) for path, each in rows),
        )

    def get(self, path: str) -> Entry | None:
        query = "SELECT size, stamp, kind FROM entries WHERE path = ?"
        row = self._database.execute(query, (path_bytes(path),)).fetchone()
        return Entry(path, *row) if row else None

    def has(self, path: str, stamp: str | None) -> bool:
        entry = self.get(path)
        return bool(entry and stamp and entry.stamp == stamp)

    def strike_off(self, paths: Iterable[str]) -> None:
        rows = ((path_bytes(path),) for path in paths)
        self._database.executemany("DELETE FROM entries WHERE path = ?", rows)

    def below(self, prefix: str = "") -> Iterator[Entry]:
        """Yields, sorted, those whose paths start so."""
        start = path_bytes(prefix)
        query = "SELECT * FROM entries WHERE path >= ? AND path < ? ORDER BY path"
        for path, *rest in self._database.execute(query, (start, start + b"\xff" * 4)):
            yield Entry(path_text(path), *rest)

    def results(self) -> Iterator[Entry]:
        """Yields all but the records of a run."""
        records = (MANIFEST, RUN)
        return (
            e for e in self.below() if e.path not in records and not e.path.startswith(f"{STATE}/")
        )
