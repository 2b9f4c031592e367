"""One conversion, from listing the inputs to writing the manifest.

The launcher only lists. Work is skipped at three levels, each cheaper than the next: the whole run,
if its seal fits both listings; a batch, if its files have their stamps; and, on a worker, a chunk
whose content is the same.
"""

import json
import platform
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from pipelines.job.fingerprints import job_fingerprint, setup_stamp
from pipelines.job.inventory import folder_sum, listing_sum
from pipelines.job.lease import lease_on
from pipelines.job.output_folder import OutputFolder, load_batch
from pipelines.job.progress import Progress
from pipelines.job.results import Results, Summary
from pipelines.job.settings import Settings
from pipelines.job.state import Seal, find_token, load_seal, open_state, seal_path
from pipelines.runtime.logs import log_event
from pipelines.runtime.process import import_beam
from schemas.errors import ProdropError, Reject
from schemas.manifest import MANIFEST, REJECTS, RUN, to_json
from transforms import storage
from transforms.formats.registry import EXTENSIONS, WRITABLE
from transforms.reading.batches import Words, batches_of
from transforms.reading.inputs import require_a_source
from transforms.reading.listing import Listing
from transforms.reading.names import split_extension
from transforms.writing import layout
from transforms.writing.destination import Destination
from transforms.writing.resuming import fingerprint_of


@dataclass
class Outcome:
    summary: Summary
    run: dict[str, Any]
    output: str

    def rejects(self) -> Iterator[Reject]:
        if self.summary.counts["rejects"]:
            with storage.open_bytes(storage.join(self.output, REJECTS)) as lines:
                yield from (Reject(**json.loads(line)) for line in lines)


@dataclass
class _Work:
    """The batches that go to the workers."""

    fingerprints: dict[str, str] = field(default_factory=dict)  # by key
    paths: list[str] = field(default_factory=list)
    words: Words = Words()


class Job:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.lease = lease_on(settings.output)
        self.progress: Progress | None = None  # once the graph runs
        self._workers = 0
        self._seconds: dict[str, float] = {}
        self._started = datetime.now(UTC)

    @contextmanager
    def _step(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self._seconds[name] = round(time.perf_counter() - started, 3)
        log_event("step", step=name, seconds=self._seconds[name])

    def _list(self) -> Listing:
        return Listing(self.settings.inputs, self.settings.reading.treebank, self.settings.output)

    @cached_property
    def _options(self) -> dict[str, Any]:
        return self.settings.result_options()

    def _fingerprint(self, setup: str, token: str | None) -> str:
        """Checks and hashes the models, unless the last run did with the same setup."""
        seal = load_seal(Destination(self.settings.output, token)) if token and setup else None
        if seal and seal.setup == setup:
            return seal.job
        return job_fingerprint(self._options)

    def dry_run(self) -> int:
        """Has the runner check the graph and options, and touches no output."""
        from pipelines.job.graph import run_graph

        settings, listing = self.settings, self._list()
        settings.result_options()
        require_a_source(listing, settings.inputs, settings.reading)
        batches = [batch.to_json() for batch in batches_of(listing, settings.reading)]
        run_graph(settings, Destination(settings.output), "", batches, Words())
        return len(batches)

    def run(self) -> Outcome:
        """Takes the lease, which the caller releases, and converts."""
        settings = self.settings
        with self._step("list"):
            # All that can be refused is refused before the output is touched.
            listing, setup, token = self._list(), setup_stamp(settings), find_token(settings.output)
            job, is_first = self._fingerprint(setup, token), not token
            if is_first:
                require_a_source(listing, settings.inputs, settings.reading)
            self.lease.acquire()
            output = open_state(settings.output)
            fingerprint = fingerprint_of([job, listing.digest])
            seal = None if settings.force else load_seal(output)
            is_done = (
                seal
                and seal.fingerprint == fingerprint
                and seal.folder == folder_sum(output.folder)
            )
        results = Results(listing.skipped)
        if seal and is_done:
            if seal.setup != setup:
                output.save(seal_path(output), replace(seal, job=job, setup=setup))
            return self._write_run(output, Summary(**seal.summary), results, [])
        with self._step("check earlier work"):
            options, folder = self._options, OutputFolder(output)
            work = self._divide(listing, folder, results, job)
            if not is_first and not results.chunks:
                require_a_source(listing, settings.inputs, settings.reading)
            folder.survey(settings.to, listing.below(output.folder), results, force=settings.force)
            output = folder.output
            self._check_ahead(listing, output)
            folder.begin()
        log_event("planned", batches=len(work.paths), chunks_skipped=results.chunks)
        with self._step("pipeline"):
            if work.paths:
                import_beam(with_cloud=settings.needs_cloud)
                from pipelines.job.graph import run_graph

                self.progress = Progress(output, work.fingerprints, results.chunks)
                self._workers = run_graph(settings, output, job, work.paths, work.words)
        with self._step("finish"):
            for key, expected in work.fingerprints.items():
                if not (batch := load_batch(output, key, expected)):
                    raise ProdropError(
                        f"the workers left no record of batch {key} in {output.folder}; "
                        "they must all see that same folder"
                    )
                results.add(batch, is_new=True)
            self.lease.check()
            results.write_overviews(output)
            removed, strangers = folder.sweep(results)
        outcome = self._write_run(output, results.summary(), results, removed)
        stamp = results.write_manifest(output, options, outcome.summary)
        total = strangers + listing_sum(results.stamps()) + listing_sum([(MANIFEST, stamp)])
        output.save(
            seal_path(output), Seal(fingerprint, total, asdict(outcome.summary), job, setup)
        )
        folder.drop_claims()
        return outcome

    def _divide(self, listing: Listing, folder: OutputFolder, results: Results, job: str) -> _Work:
        """Adds the batches that stand to the results, and leaves the rest for the workers."""
        work, output = _Work(), folder.output
        for batch in batches_of(listing, self.settings.reading):
            fingerprint = fingerprint_of([job, batch.digest])
            if kept := not self.settings.force and folder.keep(batch.key, fingerprint):
                results.add(kept, is_new=False)
                continue
            path = output.state_path(layout.BATCHES, batch.key, ".todo")
            output.put(path, [batch.to_json()])
            work.fingerprints[batch.key] = fingerprint
            work.paths.append(output.path(path))
            work.words = Words(*map(sum, zip(work.words, batch.words, strict=True)))
        if work.paths:
            storage.let_clock_tick(listing.stamps())
        return work

    def _check_ahead(self, listing: Listing, output: Destination) -> None:
        """Refuses now what a worker would refuse later, as far as the names of the inputs tell."""
        texts = [name for name in self.settings.to if name in WRITABLE]
        for file in listing if output.obstacles else ():
            if split_extension(file.relative)[1].lower() in EXTENSIONS - {".parquet"}:
                for name in texts:
                    output.check(layout.text_path(name, file.name))

    def _write_run(
        self, output: Destination, summary: Summary, results: Results, removed: list[str]
    ) -> Outcome:
        run = {
            "started": self._started.isoformat(timespec="seconds"),
            "seconds": round((datetime.now(UTC) - self._started).total_seconds(), 3),
            "host": platform.node(),
            "python": platform.python_version(),
            "workers": self._workers,
            "chunks": summary.chunks,
            "chunks_skipped": summary.chunks - results.chunks_redone,
            "step_seconds": self._seconds,
            "stage_seconds": results.stage_seconds,
            "removed": removed,
        }
        output.put(RUN, [to_json(run)])
        return Outcome(summary, run, output.folder)
