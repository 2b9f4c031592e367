"""Kills `convert` at random moments, runs it again, and compares the folder with a clean run.

Each job is forked from a process that has imported all, and cuts at a hundredth of the usual
sizes, so that the kills fall among the writes. S3 needs SeaweedFS's `weed` on PATH.
"""

import argparse
import contextlib
import importlib
import multiprocessing
import os
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from pipelines import convert
from pipelines.job import lease
from pipelines.runtime.process import favour_throughput
from transforms import storage
from transforms.reading import batches, pieces, planning

sys.path.append(str(Path(__file__).parents[1] / "tests"))
fixtures, servers = map(importlib.import_module, ("jobs", "servers"))


def _job(arguments: list[str]) -> None:
    with open(os.devnull, "w") as nowhere, contextlib.redirect_stdout(nowhere):
        os._exit(convert.main(arguments))


def run(source: Path, output: object, flags: list[str], seconds: float | None = None) -> int | None:
    """Gives the exit status. After `seconds`, the job gets `kill -9`."""
    arguments = ["--input", str(source), "--output", str(output), *flags]
    process = multiprocessing.get_context("fork").Process(target=_job, args=[arguments])
    process.start()
    process.join(seconds)
    process.kill()
    process.join()
    return process.exitcode


def write_inputs(folder: Path) -> tuple[Path, Path]:
    """Gives an earlier corpus, and one in which files have come, gone and changed."""
    for name, numbers, documents in (("old", range(10), 90), ("new", range(2, 12), 120)):
        for number in numbers:
            fixtures.put(folder / f"{name}/{number}.conllu", fixtures.corpus(f"s{number}x"))
        fixtures.put(folder / f"{name}/large.conllu", fixtures.corpus("large", documents))
    return folder / "old", folder / "new"


def kill(place: str, kills: int, folder: Path, rng: random.Random) -> Counter[str]:
    old, new = write_inputs(folder)
    for source in (old, new):
        assert run(source, f"{source}-out", []) == 0
    whole = [fixtures.results(Path(f"{source}-out")) for source in (old, new)]
    tally, flags, store = Counter[str](), [], None
    with contextlib.ExitStack() as stack:
        if place == "s3":
            store = stack.enter_context(servers.s3_server(folder))
            os.environ.update(store.variables, AWS_EC2_METADATA_DISABLED="true")
        elif place == "dask":
            flags, _ = stack.enter_context(servers.dask_cluster(folder))
            assert run(new, f"{new}-out", ["--force", *flags]) == 0  # It cuts at the usual sizes.
            whole[1] = fixtures.results(Path(f"{new}-out"))
        elif place == "workers":
            flags = ["--direct_num_workers=2"]
        started = time.perf_counter()
        assert run(new, f"{store.url}/timed" if store else folder / "timed", flags) == 0
        seconds = time.perf_counter() - started
        if place == "workers":
            whole[1] = fixtures.results(folder / "timed")
        while tally["kills"] < kills:
            name = f"out{rng.getrandbits(32)}"
            out = f"{store.url}/{name}" if store else folder / name
            if rng.random() < 0.5 and store:
                for path, data in whole[0].items():
                    store.put(f"{name}/{path}", data)
            elif rng.random() < 0.5 and not store:
                shutil.copytree(f"{old}-out", out)
            if run(new, out, flags, rng.uniform(0, seconds)) == 0:
                seconds *= 0.9
                continue
            seconds *= 1.01  # With the line above, this follows the machine's load.
            left = store.results(name) if store else fixtures.results(out)
            status = run(new, out, flags)
            ended = store.results(name) if store else fixtures.results(out)
            tally["kills"] += 1
            tally["while writing"] += bool(left) and "manifest.json" not in left
            tally["manifest, but not whole"] += "manifest.json" in left and left not in whole
            tally["clean after the next run"] += status == 0 and ended == whole[1]
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    defaults = {"disk": 170, "s3": 15, "dask": 10, "workers": 5}
    for place, kills in defaults.items():
        parser.add_argument(f"--{place}", type=int, default=kills, metavar="KILLS")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    favour_throughput()
    for module in ("pipelines.job.graph", "transforms.features.tables", "transforms.storage.s3"):
        importlib.import_module(module)
    pieces.PIECE_WORDS, planning.PACK_WORDS, batches.BATCH_FILES = 500, 1_000, 8
    storage.BLOCK_BYTES, lease.BEAT_SECONDS = 10_000, 0.2
    for place in defaults:
        if kills := getattr(arguments, place):
            with tempfile.TemporaryDirectory() as folder:
                tally = kill(place, kills, Path(folder), random.Random(arguments.seed))
            print(f"{place}:", ", ".join(f"{kind} {n}" for kind, n in tally.items()), flush=True)


if __name__ == "__main__":
    main()
