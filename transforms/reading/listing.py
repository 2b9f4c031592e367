"""Lists the input files. It opens none of them, and holds the list on disk."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from schemas.errors import ProdropError
from schemas.manifest import STATE
from transforms import storage
from transforms.reading.names import folders_like_outputs, readable, source_name
from transforms.storage.scratch import path_bytes, path_text, scratch_database

# Shards that are computed from the `documents` table beside them.
_DERIVED_TABLE = re.compile(
    r"(^|/)(markers|mentions|candidates|examples)/split=[^/]*/[^/]*\.parquet$"
).search
_PASSED_OVER = {
    "link": "links to folders that are read by another name",
    "other": "broken links, pipes and devices",
}


class InputFile(NamedTuple):
    path: str
    relative: str  # below the folder that was given
    size: int
    name: str = ""  # of its source
    format: str = ""
    stamp: str = ""
    is_named: bool = False  # by the user, and not through its folder
    is_treebank: bool = False
    digest: str = ""  # where telling its format took all of it


class Listing:
    """The files that patterns name, each once, leaving out the folder `exclude`."""

    def __init__(
        self, patterns: Sequence[str], treebank: str | None = None, exclude: str | None = None
    ) -> None:
        self.skipped: Counter[str] = Counter()
        self._digest = hashlib.sha256()
        found = storage.find(treebank) if treebank else ()
        self._treebank = {each.place or each.path for each in found}
        if treebank and not self._treebank:
            raise ProdropError(f"no file matches --treebank {treebank}")
        self._database = scratch_database(
            "CREATE TABLE files (place PRIMARY KEY, origin, path, relative, size, stamp, is_named)"
        )
        for origin, pattern in enumerate(patterns):
            self._database.executemany(
                """INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
                SET path = excluded.path, relative = excluded.relative
                WHERE origin = excluded.origin AND path > excluded.path""",
                self._rows(origin, pattern, exclude),
            )

    @property
    def digest(self) -> str:
        """Is the same as an earlier run's only if no file has come, gone or changed."""
        return storage.checksum(
            [self._digest.digest(), repr(sorted(self.skipped.items())).encode()]
        )

    def _rows(self, origin: int, pattern: str, exclude: str | None) -> Iterator[tuple]:
        folder = excluded = None
        for path, size, stamp, kind, place in storage.find(pattern):
            if folder is None:
                folder = storage.pattern_folder(pattern, path)
                # A folder that holds the output must not feed the last run's results back in.
                excluded = exclude and storage.join(storage.canonical(exclude), "")
                if excluded and f"{storage.canonical(folder or '.')}/".startswith(excluded):
                    excluded = None
            relative, place = path.removeprefix(folder), place or path
            is_named = path == storage.with_slashes(pattern)
            if not is_named:
                is_hidden = "/." in f"/{relative}"
                if is_hidden or (excluded and f"{place}/".startswith(excluded)):
                    continue
                if "split=" in path and _DERIVED_TABLE(path):
                    continue
                if f"/{STATE}/" in f"/{relative}":
                    self.skipped[f"files in a {STATE} folder"] += 1
                    continue
            if kind != "file":
                self.skipped[_PASSED_OVER[kind]] += 1
                continue
            stored = path_bytes(path)
            self._digest.update(
                b"%d\0%b\0%b\0%b\0" % (origin, path_bytes(folder), stored, stamp.encode())
            )
            yield path_bytes(place), origin, stored, readable(relative), size, stamp, is_named
        if folder is None:
            raise ProdropError(f"no file matches {pattern}")

    def below(self, folder: str) -> Iterator[tuple[str, str]]:
        """Yields the path of each file that really lies in a folder, and its place there."""
        root = path_bytes(storage.join(storage.canonical(folder), ""))
        query = "SELECT path, place FROM files WHERE place > ? AND place < ?"
        for path, place in self._database.execute(query, (root, root + b"\xff")):
            yield path_text(path), path_text(place.removeprefix(root))

    def stamps(self) -> Iterator[str]:
        return (stamp for (stamp,) in self._database.execute("SELECT stamp FROM files"))

    def _names(self) -> Iterator[str]:
        return (
            source_name(each) for (each,) in self._database.execute("SELECT relative FROM files")
        )

    def __iter__(self) -> Iterator[InputFile]:
        """Yields the files by pattern, then by path."""
        # The output of `a.txt` is `a.conllu`, so a folder of that name must give way.
        query = "SELECT relative FROM files WHERE relative LIKE '%.%/%'"
        nested = (source_name(each) for (each,) in self._database.execute(query))
        rivals = {source for name in nested for _, source in folders_like_outputs(name)}
        rivals = rivals and rivals.intersection(map(str.casefold, self._names()))
        rows = self._database.execute("SELECT * FROM files ORDER BY origin, path")
        for place, _, path, relative, size, stamp, is_named in rows:
            name = source_name(relative)
            for folder, source in folders_like_outputs(name) if rivals else ():
                if source in rivals:
                    name = f"{folder}_{name.removeprefix(folder)}"
            is_treebank = path_text(place) in self._treebank
            yield InputFile(
                path_text(path), relative, size, name, "", stamp, bool(is_named), is_treebank
            )
