"""Plans a batch on a worker, and leaves out the chunks whose earlier work still stands."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from schemas.manifest import Assembly, BatchRecord, FileEntry, Part, Receipt, to_json
from transforms import storage
from transforms.reading.batches import Batch
from transforms.reading.chunk import ChunkPlan
from transforms.reading.planning import Planned, plan_chunks
from transforms.writing import layout
from transforms.writing.destination import Destination


def fingerprint_of(value: Any) -> str:
    return storage.checksum([to_json(value, indent=None)])


def parts_by_target(receipts: Iterable[Receipt]) -> dict[str, list[Part]]:
    targets: dict[str, list[Part]] = {}
    for part in sorted(part for receipt in receipts for part in receipt.parts):
        targets.setdefault(part.target, []).append(part)
    return targets


def plan_work(batch: Batch, output: Destination, job: str, *, force: bool) -> list[ChunkPlan]:
    """Gives the chunks that need work, and records all of them. `job` is the job's fingerprint."""

    def spool(digest: str, data: bytes) -> str:
        output.put(path := output.state_path(layout.SPOOL, digest, ""), [data])
        return output.path(path)

    planned = plan_chunks(batch, spool)
    plans = [replace(plan, fingerprint=_fingerprint(plan, job)) for plan in planned.chunks]
    earlier = _EarlierWork(output)
    plans = plans if force else list(map(earlier.with_receipt, plans))
    record = BatchRecord(
        fingerprint=fingerprint_of([job, batch.digest]),
        chunks={plan.key: plan.fingerprint for plan in plans},
        redone=[plan.key for plan in plans if not plan.receipt],
        sources=_sources(planned),
        rejects=planned.rejects,
        skipped=dict(planned.inputs.skipped),
    )
    output.save(output.state_path(layout.BATCHES, batch.key), record)
    return earlier.work_left(plans)


def _fingerprint(plan: ChunkPlan, job: str) -> str:
    """Hashes all that a chunk's files depend on. Where the input lies is no part of that."""
    content = [
        vars(piece) | {"copy": None, "files": [(f.relative, f.name, f.format) for f in piece.files]}
        for piece in plan.pieces
    ]
    return fingerprint_of([job, sorted(plan.shared), content])


def _sources(planned: Planned) -> list[dict[str, Any]]:
    digests: dict[str, list[str]] = {}
    for piece in (piece for plan in planned.chunks for piece in plan.pieces):
        digests.setdefault(piece.files[0].name, []).append(piece.digest)
    return [
        {
            "source": files[0].name,
            "format": files[0].format,
            "files": [{"path": file.relative, "size": file.size} for file in files],
            "sha256": digests.get(files[0].name, []),
        }
        for files in planned.inputs.sources
    ]


class _EarlierWork:
    """A file that was copied or touched, and is still whole, has its new stamp recorded."""

    def __init__(self, output: Destination) -> None:
        self._output = output
        self._joined_parts = cache(self._find_joined_parts)

    def _find_joined_parts(self, target: str) -> list[str]:
        """Gives the parts that a joined file holds, if it is as it was left."""
        path = self._output.state_path(layout.ASSEMBLIES, layout.assembly_name(target))
        assembly = self._output.load(path, Assembly.from_json)
        stamp = assembly and self._output.stamp_if_whole(assembly.file, assembly.stamp)
        if not assembly or not stamp:
            return []
        if stamp != assembly.stamp:
            self._output.save(path, replace(assembly, stamp=stamp))
        return [sha256 for sha256, _ in assembly.offsets]

    def _has_part(self, part: Part) -> bool:
        own = FileEntry(
            self._output.state_path(layout.PARTS, part.sha256, ""), part.size, part.sha256
        )
        if storage.exists(self._output.path(own.path)):
            return bool(self._output.stamp_if_whole(own, None))
        return part.sha256 in self._joined_parts(part.target)

    def with_receipt(self, plan: ChunkPlan) -> ChunkPlan:
        """Adds an earlier run's receipt to a plan, if that work still stands."""
        output = self._output
        path = output.state_path(layout.RECEIPTS, plan.key)
        receipt = output.load(path, Receipt.from_json)
        if not receipt or receipt.fingerprint != plan.fingerprint:
            return plan
        known = receipt.stamps
        stamps = storage.map_files(
            lambda file: output.stamp_if_whole(file, known.get(file.path)),
            receipt.files,
            [output.folder],
        )
        if not all(stamps) or not all(map(self._has_part, receipt.parts)):
            return plan
        receipt.stamps = {
            file.path: stamp or "" for file, stamp in zip(receipt.files, stamps, strict=True)
        }
        if receipt.stamps != known:
            output.save(path, receipt)
        return replace(plan, receipt=receipt)

    def work_left(self, plans: list[ChunkPlan]) -> list[ChunkPlan]:
        """Gives the chunks to redo, and the finished ones whose files must be joined again."""
        stale = {source for plan in plans if not plan.receipt for source in plan.shared}
        targets = parts_by_target(plan.receipt for plan in plans if plan.receipt)
        unjoined = {
            target
            for target, parts in targets.items()
            if self._joined_parts(target) != [part.sha256 for part in parts]
        }
        for plan in plans:
            if plan.receipt and any(part.target in unjoined for part in plan.receipt.parts):
                stale |= plan.shared
        # A chunk brings all of its parts along, so each of its sources must then be joined whole.
        while more := {s for p in plans if p.shared & stale for s in p.shared} - stale:
            stale |= more
        return [plan for plan in plans if not plan.receipt or plan.shared & stale]
