"""How `convert` scales with words, files and workers, and what a second run costs."""

import argparse
import compileall
import importlib
import os
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks import jobs
from benchmarks.checkouts import add_release_flag
from benchmarks.processes import Run, timed
from transforms import storage

ONE_WORKER = "--direct_num_workers=1"
ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("schemas", "transforms", "pipelines")
_SHOWING_REQUESTS = """
import os
from botocore.client import BaseClient
from pipelines.convert import main, run_process

def shown(client, operation, values, call=BaseClient._make_api_call):
    os.write(1, f"request {operation} {values.get('Key')}\\n".encode())
    return call(client, operation, values)

BaseClient._make_api_call = shown
run_process(main)
"""


def _print_row(work: str, run: Run, words: int, note: str = "") -> None:
    times = f"{run.seconds:.1f} | {run.cpu_seconds:.1f}"
    costs = f"{times} | {words / run.cpu_seconds:,.0f} | {run.megabytes:.0f}"
    print(f"| {work} | {words:,} | {costs} | {note} |", flush=True)


def _row(work: str, run: Run, out: Path, note: str = "") -> None:
    _print_row(work, run, jobs.words_in(out), note)


def _compile(root: Path) -> None:
    """As `pip install` does. Where Python may not write bytecode, each run would compile anew."""
    for package in PACKAGES:
        compileall.compile_dir(root / package, quiet=1)


def _with_rerun(work: str, source: Path, out: Path, *flags: str) -> Run:
    first = jobs.fresh_run(source, out, ONE_WORKER, *flags)
    _row(work, first, out)
    again = timed(*jobs.command(source, out, ONE_WORKER, *flags))
    _row(
        "again, unchanged", again, out, f"{again.cpu_seconds / first.cpu_seconds:.1%} of the first"
    )
    return first


def words(arguments: argparse.Namespace, folder: Path) -> None:
    costs = []
    for copies in arguments.copies:
        source = jobs.write_ancora(arguments.corpora, copies, folder / "ancora.conllu")
        run = _with_rerun("AnCora to all default outputs", source, folder / "out")
        costs.append((copies, run.cpu_seconds, run.megabytes))
    ratios = (last / first for first, last in zip(costs[0], costs[-1], strict=True))
    note = "{:.1f}× the words: {:.1f}× the CPU time, {:.2f}× the memory".format(*ratios)
    print(f"| the last against the first | | | | | | {note} |")


def files(arguments: argparse.Namespace, folder: Path) -> None:
    sentences = jobs.turkish_sentences(arguments.corpora)
    if arguments.release:
        for package in PACKAGES:
            shutil.copytree(arguments.release / package, folder / "released" / package)
        _compile(folder / "released")
    for count in arguments.files:
        source = jobs.write_texts(sentences, count, 3, folder / str(count))
        # Each has a new folder, since a disk is slow for a while after so many files are removed.
        out, theirs = folder / f"out{count}", folder / f"released{count}"
        ours = _with_rerun(f"{count:,} text files to all default outputs", source, out)
        if arguments.release:
            run = timed(*jobs.command(source, theirs, ONE_WORKER), cwd=folder / "released")
            note = f"{run.cpu_seconds / ours.cpu_seconds:.2f}× today's CPU time"
            _row("the same, by the release", run, theirs, note)


def launcher(arguments: argparse.Namespace, folder: Path) -> None:
    """With next to no work in a file, what is left is the cost of having it."""
    for count in arguments.bare_files:
        source = jobs.write_texts(["Geldim"], count, 1, folder / str(count))
        flags = ("--analyzer", "none", "--to", "corefud")
        _with_rerun(
            f"{count:,} files of one word to CorefUD", source, folder / f"out{count}", *flags
        )


def s3(arguments: argparse.Namespace, folder: Path) -> None:
    """Counts the requests of an unchanged run. It needs SeaweedFS's `weed` on PATH."""
    sys.path.append(str(ROOT / "tests"))
    with importlib.import_module("servers").s3_server(folder) as store:
        os.environ.update(store.variables, AWS_EC2_METADATA_DISABLED="true")
        keys = [f"{store.url}/in/{number:05}.txt" for number in range(arguments.objects)]
        storage.map_files(lambda key: storage.write_bytes(key, b"Geldim"), keys, [store.url])
        job = ("--input", f"{store.url}/in", "--output", f"{store.url}/out", ONE_WORKER)
        for work in (f"{len(keys):,} objects of one word in S3", "again, unchanged"):
            run = timed("-c", _SHOWING_REQUESTS, *job, "--to", "corefud,parquet")
            lines = run.output.decode().splitlines()
            requests = [line.split()[1:] for line in lines if line.startswith("request ")]
            fetched = sum(kind == "GetObject" and "/_state/" not in key for kind, key in requests)
            kinds = ", ".join(f"{n:,} {k}" for k, n in Counter(k for k, _ in requests).items())
            _print_row(work, run, len(keys), f"{fetched:,} inputs or outputs fetched; {kinds}")


def workers(arguments: argparse.Namespace, folder: Path) -> None:
    sentences = jobs.turkish_sentences(arguments.corpora)
    source, flags = jobs.write_texts(sentences, 1_500, 40, folder / "texts"), ("--resolve", "all")
    one = _with_rerun("raw text to chains, one worker", source, folder / "one", *flags)
    many = jobs.fresh_run(source, folder / "many", *flags)
    same = "the same bytes" if jobs.are_equal(folder / "one", folder / "many") else "OTHER BYTES"
    note = f"{one.seconds / many.seconds:.2f}× one in wall time; {same}"
    _row("a worker a core", many, folder / "many", note)


def main() -> None:
    parts = {part.__name__: part for part in (words, files, launcher, workers, s3)}
    parser = jobs.new_parser(__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--copies", nargs="+", type=int, default=[22, 218], help="of AnCora")
    parser.add_argument("--files", nargs="+", type=int, default=[20_000])
    parser.add_argument("--bare_files", nargs="+", type=int, default=[20_000, 200_000])
    parser.add_argument("--objects", type=int, default=2_000)
    add_release_flag(parser)
    arguments = parser.parse_args()
    _compile(ROOT)
    print("| work | words | seconds | CPU seconds | words/CPU s | peak MB | |\n" + "|---" * 7 + "|")
    for name in arguments.parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](arguments, Path(folder))


if __name__ == "__main__":
    main()
