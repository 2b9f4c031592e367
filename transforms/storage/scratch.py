"""A place for lists that grow with the corpus, so that memory does not."""

import sqlite3
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def scratch_database(schema: str) -> sqlite3.Connection:
    """Gives a database that spills to an unnamed temporary file, and ends with its connection."""
    database = sqlite3.connect("", check_same_thread=False)
    database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -8000; {schema}")
    return database


def path_bytes(path: str) -> bytes:
    """A name on disk need not be UTF-8, which SQLite's text must."""
    return path.encode("utf-8", "surrogateescape")


def path_text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def in_groups(items: Iterable[T], size: int = 1_000) -> Iterator[list[T]]:
    rest = iter(items)
    while group := list(islice(rest, size)):
        yield group
