"""Sums the records of the batches into the manifest, whose lists are held on disk meanwhile."""

import hashlib
import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import starmap
from typing import Any

from schemas.errors import ProdropError
from schemas.manifest import (
    MANIFEST,
    MANIFEST_VERSION,
    REJECTS,
    Assembly,
    BatchRecord,
    Claim,
    FileEntry,
    Receipt,
    file_line,
    json_blocks,
    to_json,
)
from transforms.storage.scratch import scratch_database
from transforms.writing import layout
from transforms.writing.destination import Destination

_TOTALS = ("documents", "sentences", "words", "overt_mentions", "dropped_mentions", "entities")


@dataclass
class Finished:
    """All the records of one batch."""

    record: BatchRecord
    receipts: list[Receipt]
    assemblies: list[Assembly]
    records: list[str]  # their paths

    @property
    def files(self) -> Iterator[tuple[FileEntry, str]]:
        """Each with its stamp."""
        for receipt in self.receipts:
            yield from ((file, receipt.stamps.get(file.path, "")) for file in receipt.files)
        yield from ((assembly.file, assembly.stamp) for assembly in self.assemblies)


@dataclass
class Summary:
    """What a run came to, at a size that does not grow with the corpus."""

    sources: int = 0
    chunks: int = 0
    counts: dict[str, int] = field(default_factory=dict)
    repairs: dict[str, int] = field(default_factory=dict)
    losses: dict[str, dict[str, int]] = field(default_factory=dict)
    notes: dict[str, dict[str, int]] = field(default_factory=dict)
    folders: dict[str, int] = field(default_factory=dict)  # the files in each
    chains: list[list[str]] = field(default_factory=list)


class Results:
    def __init__(self, skipped: Counter[str]) -> None:
        self._database = scratch_database("""
            CREATE TABLE files (path PRIMARY KEY, size, sha256, stamp) WITHOUT ROWID;
            CREATE TABLE records (path);
            CREATE TABLE sources (name, json);
            CREATE TABLE rejects (file, line, chunk, json);
            CREATE TABLE pages (json);
        """)
        self._counts = Counter({f"skipped/{reason}": n for reason, n in skipped.items()})
        self._folders: Counter[str] = Counter()
        self._chains: list[tuple[str, list[list[str]]]] = []
        self.chunks = self.chunks_redone = 0
        self.stage_seconds: dict[str, float] = {}

    def _insert(self, table: str, width: int, rows: Iterable[tuple]) -> None:
        self._database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * width)})", rows)

    def _column(self, query: str) -> Iterator[Any]:
        return (value for (value,) in self._database.execute(query))

    def _add_files(self, files: Iterable[tuple[FileEntry, str]]) -> None:
        for file, stamp in files:
            try:
                row = (file.path, file.size, file.sha256, stamp)
                self._database.execute("INSERT INTO files VALUES (?, ?, ?, ?)", row)
            except sqlite3.IntegrityError:
                raise ProdropError(f"two sources both give {file.path}; rename one") from None
            if "/" in file.path:
                self._folders[file.path.partition("/")[0]] += 1

    def add(self, batch: Finished, *, is_new: bool) -> None:
        record = batch.record
        self._add_files(batch.files)
        self._insert("records", 1, zip(batch.records))
        self._insert(
            "sources", 2, ((each["source"], to_json(each, None)) for each in record.sources)
        )
        rejects = [("", reject) for reject in record.rejects]
        self._counts.update({f"skipped/{reason}": n for reason, n in record.skipped.items()})
        redone = set(record.redone if is_new else ())
        for receipt in batch.receipts:
            rejects += ((receipt.key, reject) for reject in receipt.rejects)
            self._counts.update(receipt.counts)
            self._insert("pages", 1, ((to_json(page, None),) for page in receipt.pages))
            if receipt.chains:
                self._chains = [min([*self._chains, (receipt.key, receipt.chains)])]
            for stage, seconds in receipt.seconds.items() if receipt.key in redone else ():
                self.stage_seconds[stage] = round(self.stage_seconds.get(stage, 0) + seconds, 4)
        rows = ((each.file, each.line or 0, key, to_json(each, None)) for key, each in rejects)
        self._insert("rejects", 4, rows)
        self.chunks += len(batch.receipts)
        self.chunks_redone += len(redone)

    def has(self, path: str) -> bool:
        query = "SELECT 1 FROM files WHERE path = CAST(? AS TEXT)"
        return bool(self._database.execute(query, (path.encode(errors="replace"),)).fetchone())

    def stamps(self) -> Iterator[tuple[str, str]]:
        """Yields every file that the run keeps, its records included."""
        query = "SELECT path, stamp FROM files UNION ALL SELECT path, '' FROM records"
        return iter(self._database.execute(query))

    def write_overviews(self, output: Destination) -> None:
        query = "SELECT json FROM rejects ORDER BY file, line, chunk, json"
        digest, size = hashlib.sha256(), 0
        for line in self._column(query):
            digest.update(line)
            size += len(line)
        if size:
            output.claim([Claim(REJECTS, size, digest.hexdigest())])
            stamp = output.put(REJECTS, self._column(query))
            self._add_files([(FileEntry(REJECTS, size, digest.hexdigest()), stamp)])
        if any(self._column("SELECT 1 FROM pages LIMIT 1")):
            from transforms.pages.corpus import index_page

            page = index_page(map(json.loads, self._column("SELECT json FROM pages")))
            self._add_files(output.write({layout.INDEX_PAGE: page.encode()}).items())

    def summary(self) -> Summary:
        groups: dict[str, dict[str, int]] = {}
        losses: dict[str, dict[str, int]] = {}
        for key, count in sorted((+self._counts).items()):
            group, _, kind = key.partition("/")
            if group == "lost":
                output, _, kind = kind.partition("/")
                losses.setdefault(output, {})[kind] = count
            else:
                groups.setdefault(group, {})[kind] = count
        counts = dict.fromkeys((*_TOTALS, "markers"), 0) | groups.pop("total", {})
        counts["rejects"] = next(self._column("SELECT count(*) FROM rejects"))
        return Summary(
            sources=next(self._column("SELECT count(*) FROM sources")),
            chunks=self.chunks,
            counts=counts,
            repairs=groups.pop("repaired", {}),
            losses=losses,
            notes=groups,
            folders=dict(sorted(self._folders.items())),
            chains=next((chains for _, chains in self._chains), []),
        )

    def write_manifest(self, output: Destination, options: dict[str, Any], summary: Summary) -> str:
        """Gives its stamp."""
        files = self._database.execute("SELECT path, size, sha256 FROM files ORDER BY path")
        manifest = {
            "format_version": MANIFEST_VERSION,
            "options": options,
            "inputs": self._column("SELECT json FROM sources ORDER BY name"),
            "files": starmap(file_line, files),
            **{name: getattr(summary, name) for name in ("counts", "repairs", "losses", "notes")},
        }
        return output.put(MANIFEST, json_blocks(manifest))
