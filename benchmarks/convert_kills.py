"""Kills `convert` at random moments, runs it again, and compares the folder with a clean run.

The kills take the job's phases in turn: each waits until the output folder shows that its phase has
begun, and falls at a random moment of it. Half fall on the output of an earlier corpus. Each job is
forked from a process that has imported all. S3 needs SeaweedFS's `weed` on PATH.
"""

import argparse
import contextlib
import importlib
import logging
import multiprocessing
import os
import random
import re
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

import psutil

from pipelines import convert
from pipelines.job import lease
from pipelines.runtime.process import favour_throughput, import_beam
from transforms import storage
from transforms.reading import batches

sys.path.append(str(Path(__file__).parents[1] / "tests"))
fixtures, servers = map(importlib.import_module, ("jobs", "servers"))

# The first file that each phase writes.
PHASES = {
    "starting": "",
    "planning": r"_state/batches/.*\.todo",
    "writing": r"(_state/parts|corefud|itcc)/.*",
    "joining": r"_state/assemblies/.*",
    "finishing": r"run\.json",
}
PRELOADED = (
    *("pipelines.job.graph", "transforms.features.tables", "transforms.formats.tables.parquet"),
    *("importlib.metadata", "ijson", "pyarrow.parquet"),
)
LONGEST_JOB_SECONDS = 300


class OnDisk:
    poll_seconds = 0.003

    def __init__(self, folder: Path) -> None:
        self.path = folder

    def stamps(self) -> set[tuple[str, str]]:
        start = len(f"{self.path}/")
        return {(each.path[start:], each.stamp) for each in storage.walk(str(self.path))}

    def results(self) -> dict[str, bytes]:
        return fixtures.results(self.path)

    def copy_from(self, folder: Path) -> None:
        shutil.copytree(folder, self.path)

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)


class InBucket:
    """Has the server's own client, since a forked job must not inherit the connections of ours."""

    poll_seconds = 0.05

    def __init__(self, store: Any, name: str) -> None:
        self._store, self._name, self.path = store, name, f"{store.url}/{name}"

    def stamps(self) -> set[tuple[str, str]]:
        listing = self._store.client.list_objects_v2(Bucket="corpus", Prefix=f"{self._name}/")
        objects = listing.get("Contents", ())
        return {(each["Key"].partition("/")[2], each["ETag"]) for each in objects}

    def results(self) -> dict[str, bytes]:
        return self._store.results(self._name)

    def copy_from(self, folder: Path) -> None:
        for path in filter(Path.is_file, folder.rglob("*")):
            self._store.put(f"{self._name}/{path.relative_to(folder)}", path.read_bytes())

    def remove(self) -> None:
        """The server ends with the benchmark."""


Output = OnDisk | InBucket


def _job(arguments: list[str]) -> None:
    with open(os.devnull, "w") as nowhere, contextlib.redirect_stdout(nowhere):
        os._exit(convert.main(arguments))


@contextlib.contextmanager
def running(source: Path, output: Output, flags: list[str]) -> Iterator[BaseProcess]:
    """Leaving it is `kill -9`."""
    arguments = ["--input", str(source), "--output", str(output.path), *flags]
    process = multiprocessing.get_context("fork").Process(target=_job, args=[arguments])
    process.start()
    try:
        yield process
    finally:
        process.kill()
        process.join()


def succeeds(source: Path, output: Output, flags: list[str]) -> bool:
    with running(source, output, flags) as process:
        process.join(LONGEST_JOB_SECONDS)
    return process.exitcode == 0


def phase_of(output: Output, before: set[tuple[str, str]]) -> int:
    with contextlib.suppress(FileNotFoundError):  # The job removes folders too.
        new = [path for path, _ in output.stamps() - before]
        signs = enumerate(PHASES.values())
        return max(n for n, sign in signs if not n or any(re.fullmatch(sign, p) for p in new))
    return 0


def wait_for(phase: int, process: BaseProcess, output: Output, before: set) -> None:
    deadline = time.monotonic() + LONGEST_JOB_SECONDS
    while process.is_alive() and phase_of(output, before) < phase:
        if time.monotonic() > deadline:
            raise SystemExit(f"the job on {output.path} hangs")
        time.sleep(output.poll_seconds)


def write_inputs(folder: Path) -> tuple[Path, Path]:
    """Gives an earlier corpus, and one in which files have come, gone and changed.

    Long comments make several chunks of few words, on workers of any kind.
    """
    for name, numbers, documents in (("old", range(5), 8), ("new", range(2, 7), 14)):
        for number in numbers:
            fixtures.put(folder / f"{name}/{number}.conllu", fixtures.corpus(f"s{number}x"))
        large = fixtures.corpus("large", documents)
        padding = f"# note = {'x' * 250_000}\n"
        fixtures.put(folder / f"{name}/large.conllu", large.replace("# text", f"{padding}# text"))
    return folder / "old", folder / "new"


def _cpu_seconds() -> float:
    """Counts the servers too, but not the workers that a kill has orphaned."""
    own = psutil.Process()
    return sum(sum(each.cpu_times()[:4]) for each in (own, *own.children()))


def kill(
    kills: int, folder: Path, place: Callable[[str], Output], flags: list[str], rng: random.Random
) -> Counter[str]:
    old, new = write_inputs(folder)
    earlier, clean = OnDisk(folder / "earlier"), OnDisk(folder / "clean")
    if not succeeds(old, earlier, []) or not succeeds(new, clean, []):
        raise SystemExit("a clean run failed")
    whole = [earlier.results(), clean.results()]
    times = [time.monotonic()]
    with running(new, output := place("timed"), flags) as process:
        for phase in range(1, len(PHASES) + 1):
            wait_for(phase, process, output, set())
            times.append(time.monotonic())
    seconds = [end - start for start, end in pairwise(times)]
    tally, started = Counter(dict.fromkeys(("kills", *PHASES), 0)), _cpu_seconds()
    while tally["kills"] < kills:
        output = place(f"out{rng.getrandbits(32)}")
        if rng.random() < 0.5:
            output.copy_from(earlier.path)
        before, phase = output.stamps(), tally["kills"] % len(PHASES)
        with running(new, output, flags) as process:
            wait_for(phase, process, output, before)
            time.sleep(rng.uniform(0, seconds[phase]))
        reached = phase_of(output, before) if process.exitcode else len(PHASES)
        seconds[phase] *= 0.6 if reached > phase else 1.1  # This follows the machine's load.
        if process.exitcode:  # Else it had ended.
            tally["kills"] += 1
            tally[list(PHASES)[reached]] += 1
            # Workers may outlive the kill by a moment, and only the launcher writes a manifest.
            has_manifest = "manifest.json" in dict(output.stamps())
            tally["manifest, but not whole"] += has_manifest and output.results() not in whole
            is_clean = succeeds(new, output, flags) and output.results() == whole[1]
            tally["clean after the next run"] += is_clean and process.exitcode < 0
        output.remove()
    tally["CPU seconds"] = round(_cpu_seconds() - started)
    return tally


@contextlib.contextmanager
def set_up(place: str, folder: Path) -> Iterator[tuple[Callable[[str], Output], list[str]]]:
    """Yields what makes an output of a name, and the job's flags."""

    def on_disk(name: str) -> Output:
        return OnDisk(folder / name)

    if place == "s3":
        with servers.s3_server(folder) as store:
            os.environ.update(store.variables, AWS_EC2_METADATA_DISABLED="true")
            importlib.import_module("transforms.storage.s3")
            yield (lambda name: InBucket(store, name)), []
    elif place == "dask":
        with servers.dask_cluster(folder) as (flags, _):
            importlib.import_module("apache_beam.runners.dask.dask_runner")
            yield on_disk, flags
    else:
        yield on_disk, ["--direct_num_workers=2"] * (place == "workers")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    defaults = {"disk": 150, "workers": 10, "s3": 20, "dask": 20}
    for place, kills in defaults.items():
        parser.add_argument(f"--{place}", type=int, default=kills, metavar="KILLS")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    favour_throughput()
    logging.getLogger().addHandler(logging.NullHandler())  # Else importing Beam adds a loud one.
    import_beam(with_cloud=False)
    for module in PRELOADED:
        importlib.import_module(module)
    batches.BATCH_FILES, lease.BEAT_SECONDS = 4, 0.2
    rng, is_sound = random.Random(arguments.seed), True
    for place in defaults:
        if kills := getattr(arguments, place):
            with tempfile.TemporaryDirectory() as name, set_up(place, Path(name)) as job:
                tally = kill(kills, Path(name), *job, rng)
            print(f"{place}:", ", ".join(f"{kind} {n}" for kind, n in tally.items()), flush=True)
            is_sound &= tally["clean after the next run"] == kills
            is_sound &= not tally["manifest, but not whole"]
    sys.exit(not is_sound)


if __name__ == "__main__":
    main()
