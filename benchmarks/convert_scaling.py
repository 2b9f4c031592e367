"""How `convert` scales with words, files and workers, and what a second run costs."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import jobs
from benchmarks.processes import Run, timed

ONE_WORKER = "--direct_num_workers=1"


def _row(work: str, run: Run, out: Path, note: str = "") -> None:
    words = jobs.words_in(out)
    costs = f"{run.cpu_seconds:.1f} | {words / run.cpu_seconds:,.0f} | {run.megabytes:.0f}"
    print(f"| {work} | {words:,} | {costs} | {note} |", flush=True)


def _with_rerun(work: str, source: Path, out: Path, *flags: str) -> Run:
    first = jobs.fresh_run(source, out, ONE_WORKER, *flags)
    _row(work, first, out)
    again = timed(*jobs.command(source, out, ONE_WORKER, *flags))
    _row(
        "again, unchanged", again, out, f"{again.cpu_seconds / first.cpu_seconds:.1%} of the first"
    )
    return first


def words(arguments: argparse.Namespace, folder: Path) -> None:
    for copies in arguments.copies:
        source = jobs.write_ancora(arguments.corpora, copies, folder / "ancora.conllu")
        _with_rerun("AnCora to all default outputs", source, folder / "out")


def files(arguments: argparse.Namespace, folder: Path) -> None:
    sentences = jobs.turkish_sentences(arguments.corpora)
    for count in arguments.files:
        source = jobs.write_texts(sentences, count, 3, folder / str(count))
        _with_rerun(f"{count:,} text files to all default outputs", source, folder / "out")


def launcher(arguments: argparse.Namespace, folder: Path) -> None:
    """With next to no work in a file, what is left is the cost of having it."""
    for count in arguments.bare_files:
        source = jobs.write_texts(["Geldim"], count, 1, folder / str(count))
        flags = ("--analyzer", "none", "--to", "corefud")
        _with_rerun(f"{count:,} files of one word to CorefUD", source, folder / "out", *flags)


def workers(arguments: argparse.Namespace, folder: Path) -> None:
    sentences = jobs.turkish_sentences(arguments.corpora)
    source, flags = jobs.write_texts(sentences, 1_500, 40, folder / "texts"), ("--resolve", "all")
    one = _with_rerun("raw text to chains, one worker", source, folder / "one", *flags)
    many = jobs.fresh_run(source, folder / "many", *flags)
    same = "the same bytes" if jobs.are_equal(folder / "one", folder / "many") else "OTHER BYTES"
    note = f"{one.seconds / many.seconds:.2f}× one in wall time; {same}"
    _row("a worker a core", many, folder / "many", note)


def main() -> None:
    parts = {part.__name__: part for part in (words, files, launcher, workers)}
    parser = jobs.new_parser(__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--copies", nargs="+", type=int, default=[22, 218], help="of AnCora")
    parser.add_argument("--files", nargs="+", type=int, default=[20_000])
    parser.add_argument("--bare_files", nargs="+", type=int, default=[20_000, 200_000])
    arguments = parser.parse_args()
    print("| work | words | CPU seconds | words/s | peak MB | |\n|---|---|---|---|---|---|")
    for name in arguments.parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](arguments, Path(folder))


if __name__ == "__main__":
    main()
