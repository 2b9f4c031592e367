"""Finds files by folder or by glob, with the same rules on disk and in a bucket."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import chain

from transforms.storage import local
from transforms.storage.files import stat
from transforms.storage.paths import is_remote, join, with_slashes
from transforms.storage.store import Entry
from transforms.storage.stores import bucket_of

_WILDCARD = re.compile(r"[*?\[]")


def walk(folder: str, *, follow_links: bool = False) -> Iterator[Entry]:
    """Yields all that lies below a folder, in no fixed order. Each path starts with `folder`."""
    if is_remote(folder):
        return _objects(join(folder, ""))
    return local.walk(folder, follow_links=follow_links) if os.path.isdir(folder) else iter(())


def _objects(prefix: str) -> Iterator[Entry]:
    return (each for each in bucket_of(prefix).list(prefix) if not each.path.endswith("/"))


def pattern_folder(pattern: str, path: str) -> str:
    """Gives the folder that a pattern starts from, given any path that it found."""
    pattern = with_slashes(pattern)
    if path.startswith(join(pattern, "")):
        return join(pattern, "")
    fixed = pattern if path == pattern else _WILDCARD.split(pattern)[0]
    return fixed[: fixed.rfind("/") + 1]


def find(pattern: str) -> Iterator[Entry]:
    """Yields the file at a path, else all below that folder, else all that the glob fits."""
    pattern = with_slashes(pattern)
    return _find_objects(pattern) if is_remote(pattern) else _find_on_disk(pattern)


def _find_on_disk(pattern: str) -> Iterator[Entry]:
    matches = [pattern] if os.path.exists(pattern) else glob.iglob(pattern, recursive=True)
    walked = None
    for match in map(with_slashes, matches):
        if walked and match.startswith(walked):
            continue
        if os.path.isdir(match):
            walked = join(match, "")
            yield from local.walk(match, follow_links=True)
        else:
            yield local.entry_at(match)


def _find_objects(pattern: str) -> Iterator[Entry]:
    fixed, *wild = _WILDCARD.split(pattern)
    try:
        if entry := not pattern.endswith("/") and stat(pattern):
            return iter([entry])
        below = walk(pattern)
        if first := next(below, None):
            return chain([first], below)
    except PermissionError:
        # The right to list may be given for one prefix alone.
        return _fitting(pattern, fixed) if wild else walk(pattern)
    return _fitting(pattern, fixed) if wild else iter(())


def _fitting(pattern: str, prefix: str) -> Iterator[Entry]:
    parts = pattern.split("/")
    return (each for each in _objects(prefix) if _fits(each.path.split("/"), parts))


def _fits(names: Sequence[str], parts: Sequence[str]) -> bool:
    """Tells whether a glob fits a path, or a folder above it. `**` is any number of folders."""
    if not parts or not names:
        return not parts
    part, *rest = parts
    if part == "**":
        return any(_fits(names[skipped:], rest) for skipped in range(len(names)))
    is_last_slash = not part and not rest
    return is_last_slash or (fnmatchcase(names[0], part) and _fits(names[1:], rest))


def list_files(pattern: str) -> dict[str, int]:
    """Gives the size of each file that `find` finds, sorted by path."""
    return dict(sorted((each.path, each.size) for each in find(pattern) if each.kind == "file"))
