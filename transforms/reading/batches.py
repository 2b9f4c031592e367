"""Divides a listing into batches, each of which a worker can plan without seeing the others.

Files are dealt by a hash of their name's family, so all that could come to share a name meet in one
batch, and a new file changes one batch.
"""

import json
import pickle
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from transforms import storage
from transforms.formats.registry import FORMATS
from transforms.reading.inputs import ReadOptions
from transforms.reading.listing import InputFile
from transforms.reading.names import family_of, name_hash, split_extension, unique_names
from transforms.storage.scratch import scratch_database

FAMILY_BITS = 60
BATCH_FILES = 4_000
BATCH_BYTES = 128 << 20
LARGE_BYTES = 8 << 20  # a family this large is a batch of its own
SHARDS = "shards"

_SHARD_EXTENSIONS = {ext for each in FORMATS.values() if each.stored for ext in each.extensions}
_SHARD_FAMILY = -1
_GZIP_RATIO = 5


class Words(NamedTuple):
    """A guess, from sizes and extensions alone."""

    raw: int = 0
    annotated: int = 0


@dataclass(frozen=True)
class Batch:
    prefix: str  # the bits that the hashes of its families start with, or SHARDS
    files: tuple[InputFile, ...]
    options: ReadOptions
    taken: tuple[str, ...] = ()  # the other batches' names, which shards' sources must avoid

    @property
    def key(self) -> str:
        return pack_key(self.prefix)

    @property
    def digest(self) -> str:
        """Changes with any file's name or stamp."""
        return storage.checksum([ascii((list(map(tuple, self.files)), self.taken)).encode()])

    @property
    def words(self) -> Words:
        raw = annotated = 0
        for file in self.files:
            size = file.size * (_GZIP_RATIO if file.path.lower().endswith(".gz") else 1)
            per_word = _bytes_per_word(split_extension(file.relative)[1].lower())
            if per_word <= FORMATS["text"].bytes_per_word:
                raw += size // per_word
            else:
                annotated += size // per_word
        return Words(raw, annotated)

    def to_json(self) -> bytes:
        """It is no pickle, since a worker reads it from a folder that others may write to."""
        record = [self.prefix, self.files, vars(self.options), self.taken]
        return zlib.compress(json.dumps(record).encode(), 1)

    @classmethod
    def from_json(cls, data: bytes) -> "Batch":
        prefix, files, options, taken = json.loads(zlib.decompress(data))
        return cls(prefix, tuple(map(InputFile._make, files)), ReadOptions(**options), tuple(taken))


@cache
def _bytes_per_word(extension: str) -> int:
    fitting = (each.bytes_per_word for each in FORMATS.values() if extension in each.extensions)
    return min(fitting, default=FORMATS["corefud"].bytes_per_word)


def family_bits(name: str) -> str:
    return f"{_family_number(name):0{FAMILY_BITS}b}"


def _family_number(name: str) -> int:
    return int(name_hash(family_of(name))[: FAMILY_BITS // 4], 16)


def pack_key(prefix: str) -> str:
    """Names a batch, or a chunk of whole sources, by the bits that its files have in common."""
    if prefix.startswith(SHARDS):
        return prefix
    if len(prefix) < FAMILY_BITS:
        return f"pack{prefix}"
    return f"pack-{int(prefix[:FAMILY_BITS], 2):015x}{prefix[FAMILY_BITS:]}"


def _row(file: InputFile) -> tuple[int, int, bytes]:
    # Shards name their own sources, which must be told apart across all of them.
    is_shard = split_extension(file.relative)[1].lower() in _SHARD_EXTENSIONS
    family = _SHARD_FAMILY if is_shard else _family_number(file.name)
    return family, file.size, pickle.dumps(tuple(file))


def batches_of(files: Iterable[InputFile], options: ReadOptions) -> Iterator[Batch]:
    database = scratch_database("CREATE TABLE files (family, size, file)")
    database.executemany("INSERT INTO files VALUES (?, ?, ?)", map(_row, files))
    database.execute("CREATE INDEX by_family ON files (family, size)")

    def members(first: int, last: int) -> tuple[InputFile, ...]:
        query = "SELECT file FROM files WHERE family BETWEEN ? AND ? ORDER BY rowid"
        rows = database.execute(query, (first, last))
        return tuple(InputFile(*pickle.loads(file)) for (file,) in rows)

    if shards := members(_SHARD_FAMILY, _SHARD_FAMILY):
        others = unique_names([file.name for file in members(0, 2**FAMILY_BITS)])
        grouped = {family_of(name) for name in others} - set(map(str.casefold, others))
        yield Batch(SHARDS, shards, options, (*others, *sorted(grouped)))
    query = "SELECT family FROM files WHERE family >= 0 GROUP BY family HAVING sum(size) > ?"
    for (family,) in database.execute(query, (LARGE_BYTES,)).fetchall():
        yield Batch(f"{family:0{FAMILY_BITS}b}", members(family, family), options)
        database.execute("DELETE FROM files WHERE family = ?", (family,))
    pending = [""]
    while pending:
        prefix = pending.pop()
        span = [int(prefix.ljust(FAMILY_BITS, bit), 2) for bit in "01"]
        query = "SELECT count(*), total(size) FROM files WHERE family BETWEEN ? AND ?"
        count, size = database.execute(query, span).fetchone()
        if (count > BATCH_FILES or size > BATCH_BYTES) and len(prefix) < FAMILY_BITS:
            pending += [prefix + "1", prefix + "0"]
        elif count:
            yield Batch(prefix, members(*span), options)
    database.close()
