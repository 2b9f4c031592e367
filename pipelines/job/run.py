"""One conversion, from finding the inputs to writing the manifest."""

import platform
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from pipelines.job.lease import lease_on
from pipelines.job.output_folder import OutputFolder
from pipelines.job.settings import Settings, with_fingerprints
from pipelines.runtime.logs import log_event
from pipelines.runtime.process import import_beam
from schemas.errors import ProdropError, Reject
from schemas.manifest import (
    MANIFEST,
    MANIFEST_VERSION,
    REJECTS,
    RUN,
    FileEntry,
    Manifest,
    Receipt,
    to_json,
)
from transforms import storage
from transforms.reading.chunk import ChunkPlan
from transforms.reading.inputs import Inputs, find_inputs
from transforms.reading.planning import plan_chunks
from transforms.writing import layout
from transforms.writing.parts import write_file

_TOTALS = ("documents", "sentences", "words", "overt_mentions", "dropped_mentions", "entities")


@dataclass
class Outcome:
    manifest: Manifest
    run: dict[str, Any]
    rejects: list[Reject]
    chains: list[list[str]]


class Job:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.lease = lease_on(settings.output)
        self.chunk_count = 0  # 0 until the graph runs
        self._seconds: dict[str, float] = {}
        self._started = datetime.now(UTC)

    @contextmanager
    def _step(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self._seconds[name] = round(time.perf_counter() - started, 3)
        log_event("step", step=name, seconds=self._seconds[name])

    def _find_inputs(self) -> Inputs:
        inputs = find_inputs(self.settings.inputs, self.settings.reading, self.settings.output)
        if not inputs.sources:
            raise ProdropError("\n".join(str(reject) for _, reject in inputs.rejects[:10]))
        return inputs

    def dry_run(self) -> int:
        """Has the runner check the graph and options, and touches no output."""
        from pipelines.job.graph import run_graph

        self.settings.result_options()
        plans = plan_chunks(self._find_inputs(), self.settings.reading).chunks
        run_graph(self.settings, plans)
        return len(plans)

    def run(self) -> Outcome:
        """Takes the lease, which the caller releases, and converts."""
        settings = self.settings
        with self._step("plan"):
            # All that can be refused is refused before the output is touched.
            inputs, options = self._find_inputs(), settings.result_options()
            self.lease.acquire()
            spool = storage.join(settings.output, layout.SPOOL)
            planned = plan_chunks(inputs, settings.reading, spool)
            plans = with_fingerprints(planned.chunks, options)
        with self._step("check earlier work"):
            folder = OutputFolder(settings.output)
            if not settings.force:
                plans = storage.map_files(folder.with_receipt, plans, [settings.output])
            redo = [plan.key for plan in plans if not plan.receipt]
            claims = {c for p in plans for c in layout.claims(p.key, p.sources, settings.to)}
            paths = [file.path for source in inputs.sources for file in source]
            paths += (file.path for file, _ in inputs.rejects)
            work = folder.work_left(plans)
            folder.begin(claims, redo, paths, force=settings.force)
        log_event("planned", chunks=len(plans), skipped=len(plans) - len(redo))
        with self._step("pipeline"):
            if work:
                import_beam()
                from pipelines.job.graph import run_graph

                self.chunk_count = len(plans)
                run_graph(settings, work)
        with self._step("finish"):
            receipts = folder.receipts(plans)
            rejects = planned.rejects + [each for receipt in receipts for each in receipt.rejects]
            rejects.sort(key=lambda reject: (reject.file, reject.line or 0))
            files = [file for receipt in receipts for file in receipt.files]
            files += folder.joined_files(receipts) + self._write_overviews(receipts, rejects)
            self.lease.check()
            removed = folder.sweep(files, receipts)
        manifest = _manifest(options, inputs, plans, files, receipts, len(rejects))
        run = self._run_record(plans, receipts, removed)
        write_file(settings.output, RUN, to_json(run))
        write_file(settings.output, MANIFEST, to_json(manifest))
        chains = next((receipt.chains for receipt in receipts if receipt.chains), [])
        return Outcome(manifest, run, rejects, chains)

    def _write_overviews(self, receipts: list[Receipt], rejects: list[Reject]) -> list[FileEntry]:
        contents = {REJECTS: b"".join(to_json(reject, indent=None) for reject in rejects)}
        if pages := [page for receipt in receipts for page in receipt.pages]:
            from transforms.pages.corpus import index_page

            contents[layout.INDEX_PAGE] = index_page(pages).encode()
        output = self.settings.output
        return [write_file(output, path, data) for path, data in contents.items() if data]

    def _run_record(
        self, plans: list[ChunkPlan], receipts: list[Receipt], removed: list[str]
    ) -> dict[str, Any]:
        done = [receipt for plan, receipt in zip(plans, receipts, strict=True) if not plan.receipt]
        stages: dict[str, float] = {}
        for receipt in done:
            for stage, seconds in receipt.seconds.items():
                stages[stage] = round(stages.get(stage, 0) + seconds, 4)
        return {
            "started": self._started.isoformat(timespec="seconds"),
            "seconds": round((datetime.now(UTC) - self._started).total_seconds(), 3),
            "host": platform.node(),
            "python": platform.python_version(),
            "chunks": len(plans),
            "chunks_skipped": len(plans) - len(done),
            "step_seconds": self._seconds,
            "stage_seconds": stages,
            "removed": removed,
        }


def _manifest(
    options: dict[str, Any],
    inputs: Inputs,
    plans: list[ChunkPlan],
    files: list[FileEntry],
    receipts: list[Receipt],
    rejects: int,
) -> Manifest:
    total: Counter[str] = Counter()
    for receipt in receipts:
        total.update(receipt.counts)
    total["skipped/files of no known format"] = len(inputs.ignored)
    groups: dict[str, dict[str, int]] = {}
    losses: dict[str, dict[str, int]] = {}
    for key, count in sorted((+total).items()):
        group, _, kind = key.partition("/")
        if group == "lost":
            output, _, kind = kind.partition("/")
            losses.setdefault(output, {})[kind] = count
        else:
            groups.setdefault(group, {})[kind] = count
    counts = dict.fromkeys((*_TOTALS, "markers"), 0) | groups.pop("total", {})
    digests: dict[str, list[str]] = {}
    for piece in (piece for plan in plans for piece in plan.pieces):
        digests.setdefault(piece.files[0].name, []).append(piece.digest)
    sources = [
        {
            "source": source[0].name,
            "format": source[0].format,
            "files": [{"path": file.relative, "size": file.size} for file in source],
            "sha256": digests.get(source[0].name, []),
        }
        for source in inputs.sources
    ]
    repairs = groups.pop("repaired", {})
    counts["rejects"] = rejects
    return Manifest(
        MANIFEST_VERSION, options, sources, sorted(files), counts, repairs, losses, groups
    )
