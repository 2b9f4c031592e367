"""Knows which files of an output folder are ours, and which of them still stand."""

import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import TypeVar

from pipelines.job.lease import LEASE
from schemas.errors import ProdropError
from schemas.manifest import (
    MANIFEST,
    REJECTS,
    RUN,
    STATE,
    Assembly,
    FileEntry,
    Manifest,
    Part,
    Receipt,
    to_json,
)
from transforms import storage
from transforms.reading.chunk import ChunkPlan
from transforms.writing import layout

T = TypeVar("T")

# What runs may have written, noted before they write it, so that a killed run leaves no orphan.
_JOURNAL = f"{STATE}/claims.json"


def list_folder(folder: str) -> dict[str, int]:
    """Gives the size of each file, by its path below the folder."""
    prefix = folder.rstrip("/") + "/"
    files = storage.list_files(prefix) if storage.is_remote(folder) or os.path.isdir(folder) else {}
    return {path.removeprefix(prefix).replace(os.sep, "/"): size for path, size in files.items()}


def parts_by_target(receipts: Iterable[Receipt]) -> dict[str, list[Part]]:
    targets: dict[str, list[Part]] = {}
    for part in sorted(part for receipt in receipts for part in receipt.parts):
        targets.setdefault(part.target, []).append(part)
    return targets


class OutputFolder:
    """Use it only while holding the folder's lease."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self._present = list_folder(folder)
        self._claims = set(self._load(_JOURNAL, json.loads) or ())
        if MANIFEST in self._present and not self._claims:
            manifest = Manifest.from_json(self._read(MANIFEST), self._path(MANIFEST))
            self._claims = {RUN, *(layout.claim_of(file.path) for file in manifest.files)}
        self._standing_assembly = cache(self._find_standing_assembly)

    def _path(self, relative: str) -> str:
        return storage.join(self.folder, relative)

    def _read(self, relative: str) -> bytes:
        return storage.read_bytes(self._path(relative))

    def _load(self, relative: str, parse: Callable[[bytes], T]) -> T | None:
        """Reads a record of `_state`; one that is missing or damaged only means more work."""
        with suppress(ValueError, KeyError, TypeError):
            return parse(self._read(relative)) if relative in self._present else None
        return None

    def _stands(self, file: FileEntry) -> bool:
        return (
            self._present.get(file.path) == file.size
            and storage.checksum(storage.read_blocks(self._path(file.path))) == file.sha256
        )

    def _find_standing_assembly(self, target: str) -> list[str]:
        """Gives the parts that a joined file holds, if it is as it was left."""
        assembly = self._load(layout.assembly_path(target), Assembly.from_json)
        stands = assembly and self._stands(assembly.file)
        return [sha256 for sha256, _ in assembly.offsets] if assembly and stands else []

    def _has_part(self, part: Part) -> bool:
        own = FileEntry(layout.part_path(part.sha256), part.size, part.sha256)
        if own.path in self._present:
            return self._stands(own)
        return part.sha256 in self._standing_assembly(part.target)

    def with_receipt(self, plan: ChunkPlan) -> ChunkPlan:
        """Adds an earlier run's receipt to a plan, if that work still stands."""
        receipt = self._load(layout.receipt_path(plan.key), Receipt.from_json)
        stands = (
            receipt is not None
            and receipt.fingerprint == plan.fingerprint
            and all(map(self._stands, receipt.files))
            and all(map(self._has_part, receipt.parts))
        )
        return replace(plan, receipt=receipt) if stands else plan

    def work_left(self, plans: list[ChunkPlan]) -> list[ChunkPlan]:
        """Gives the chunks to redo, and the finished ones whose files must be joined again."""
        stale = {source for plan in plans if not plan.receipt for source in plan.shared}
        targets = parts_by_target(plan.receipt for plan in plans if plan.receipt)
        for plan in plans:
            for part in plan.receipt.parts if plan.receipt else ():
                wanted = [each.sha256 for each in targets[part.target]]
                if self._standing_assembly(part.target) != wanted:
                    stale |= plan.shared
        # A chunk brings all of its parts along, so each of its sources must then be joined whole.
        while more := {s for p in plans if p.shared & stale for s in p.shared} - stale:
            stale |= more
        return [plan for plan in plans if not plan.receipt or plan.shared & stale]

    def begin(self, claims: set[str], redo: list[str], inputs: list[str], *, force: bool) -> None:
        """Claims the files that the run may write, and withdraws the manifest."""
        claims = claims | {RUN, REJECTS}
        root, all_claims = storage.canonical(self.folder) + "/", claims | self._claims
        for path, place in zip(inputs, storage.each_canonical(inputs), strict=True):
            if place.startswith(root) and layout.claim_of(place.removeprefix(root)) in all_claims:
                raise ProdropError(
                    f"the input {path} would be replaced or removed; choose another --output"
                )
        new = claims - self._claims
        foreign = [path for path in self._present if layout.claim_of(path) in new]
        if foreign and not force:
            raise ProdropError(
                f"{self._path(foreign[0])} is in the way, and prodrop did not write it; "
                "move it, choose another --output, or pass --force to replace it"
            )
        self._claims = all_claims
        storage.write_bytes(self._path(_JOURNAL), to_json(sorted(all_claims), indent=None))
        old = [MANIFEST, *map(layout.receipt_path, redo)]
        self._delete([path for path in old if path in self._present])

    def receipts(self, plans: list[ChunkPlan]) -> list[Receipt]:
        def receipt(plan: ChunkPlan) -> Receipt:
            return plan.receipt or Receipt.from_json(self._read(layout.receipt_path(plan.key)))

        return storage.map_files(receipt, plans, [self.folder])

    def joined_files(self, receipts: list[Receipt]) -> list[FileEntry]:
        return [
            Assembly.from_json(self._read(layout.assembly_path(target))).file
            for target in parts_by_target(receipts)
        ]

    def sweep(self, files: list[FileEntry], receipts: list[Receipt]) -> list[str]:
        """Removes what earlier runs wrote and this one did not, and says which files those were."""
        kept = {RUN, LEASE, _JOURNAL, *(file.path for file in files)}
        kept |= {layout.receipt_path(receipt.key) for receipt in receipts}
        kept |= set(map(layout.assembly_path, parts_by_target(receipts)))
        present = [path for path in list_folder(self.folder) if path not in kept]
        stale = [path for path in present if layout.claim_of(path) in self._claims]
        scratch = [p for p in present if p.startswith(f"{STATE}/") or storage.TEMPORARY.search(p)]
        self._delete(stale + scratch)
        claims = {RUN, *(layout.claim_of(file.path) for file in files)}
        storage.write_bytes(self._path(_JOURNAL), to_json(sorted(claims), indent=None))
        return stale

    def _delete(self, paths: list[str]) -> None:
        storage.map_files(lambda path: storage.delete([self._path(path)]), paths, [self.folder])
        if storage.is_remote(self.folder):
            return
        for folder in {os.path.dirname(path) for path in paths} - {""}:
            with suppress(OSError):  # It stops at the first folder that is not empty.
                os.removedirs(self._path(folder))
