"""A list of any length that keeps only its first entries in memory."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import IO

from schemas.manifest import to_json
from transforms.report.statistics import Json

_BLOCK_BYTES = 1 << 20


class Listing:
    """Keeps `limit` entries of each kind. An empty temporary `file` gets them all."""

    def __init__(self, limit: int, file: IO[bytes] | None = None) -> None:
        self.counts: Counter[str] = Counter()
        self.kept: list[Json] = []
        self._limit = limit
        self._file = file

    def add(self, entry: Json, kind: str = "") -> None:
        self.counts[kind] += 1
        if self.counts[kind] <= self._limit:
            self.kept.append(entry)
        if self._file:
            self._file.write(to_json(entry, indent=None))

    def json_lines(self) -> Iterator[bytes]:
        """Yields every entry, one a line, in blocks."""
        if self._file:
            self._file.seek(0)
            yield from iter(partial(self._file.read, _BLOCK_BYTES), b"")
