"""Gives each source a name that is its own, and that every output can be written under."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from transforms.formats.registry import FORMATS, WRITABLE

# Most disks allow 255 bytes a name, and buckets 1,024 a path. The rest is for what we add.
_LONGEST_NAME_BYTES = 240
_LONGEST_PATH_BYTES = 800
_UNDECODED = re.compile("[\udc80-\udcff]")
_REPEAT_NUMBERS = re.compile(r"(~\d+)+$")
_WRITTEN = tuple({FORMATS[name].extensions[0] for name in WRITABLE})
_GROUPS = [each.group for each in FORMATS.values() if each.group]


def name_hash(name: str) -> str:
    return hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()


def split_extension(path: str) -> tuple[str, str]:
    return os.path.splitext(path[:-3] if path[-3:].lower() == ".gz" else path)


def readable(path: str) -> str:
    """Writes each byte of a file's name that is not UTF-8 as `%FE`."""
    return _UNDECODED.sub(lambda match: f"%{os.fsencode(match[0])[0]:X}", path)


def _shortened(name: str, limit: int) -> str:
    if len(data := name.encode()) <= limit:
        return name
    return f"{data[: limit - 17].decode(errors='ignore')}-{name_hash(name)[:16]}"


def source_name(relative: str) -> str:
    """Gives a file's path without its extension. One that is too long ends in a hash instead."""
    *folders, stem = filter(None, split_extension(relative)[0].split("/"))
    parts = [*(_shortened(each, 255) for each in folders), _shortened(stem, _LONGEST_NAME_BYTES)]
    return _shortened("/".join(parts), _LONGEST_PATH_BYTES)


def folders_like_outputs(name: str) -> Iterator[tuple[str, str]]:
    """Yields each folder above a source that is named like another's output, and that other."""
    folder = name
    while folder := folder.rpartition("/")[0]:
        if folder.lower().endswith(_WRITTEN):
            yield folder, os.path.splitext(folder)[0].casefold()


def family_of(name: str) -> str:
    """Gives what all files have in common that could, by their content, come to share a name."""
    family, before = name.casefold(), None
    while family != before:
        before, family = family, _REPEAT_NUMBERS.sub("", family)
        for group in _GROUPS:
            family = group(family)[0]
    return family


def unique_names(names: Sequence[str]) -> list[str]:
    """Adds `~2`, `~3` … to repeated names. Case does not tell names apart on every disk."""
    given = {name.casefold() for name in names}
    seen: Counter[str] = Counter()
    unique = []
    for name in names:
        key = name.casefold()
        seen[key] += 1
        while seen[key] > 1 and f"{key}~{seen[key]}" in given:
            seen[key] += 1
        unique.append(name if seen[key] == 1 else f"{name}~{seen[key]}")
    return unique
