"""How `convert` scales: with words, with files, with workers, and on a second run."""

import tempfile
from pathlib import Path

from benchmarks import jobs
from benchmarks.processes import Run, timed


def _row(work: str, run: Run, out: Path, note: str = "") -> None:
    words = jobs.words_in(out)
    costs = f"{run.seconds:.1f} | {words / run.seconds:,.0f} | {run.megabytes:.0f}"
    print(f"| {work} | {words:,} | {costs} | {note} |", flush=True)


def _with_rerun(work: str, source: Path, out: Path, *flags: str, note: str = "") -> Run:
    first = jobs.fresh_run(source, out, *flags)
    shards = len(list(out.glob("parquet/documents/*/*")))
    _row(work, first, out, note or f"{shards} shards a table")
    again = timed(*jobs.command(source, out, *flags))
    _row("again, unchanged", again, out, f"{again.seconds / first.seconds:.1%} of the first")
    return first


def words(corpora: Path, folder: Path) -> None:
    source, out = folder / "ancora.conllu", folder / "out"
    for copies in (11, 22, 109):
        jobs.write_ancora(corpora, copies, source)
        _row("AnCora to all default outputs", jobs.fresh_run(source, out), out)
    _with_rerun("AnCora to all default outputs", jobs.write_ancora(corpora, 218, source), out)


def files(corpora: Path, folder: Path) -> None:
    sentences = jobs.turkish_sentences(corpora)
    for count in (2_000, 20_000):
        source = jobs.write_texts(sentences, count, 3, folder / str(count))
        _with_rerun(f"{count:,} text files to all default outputs", source, folder / "out")


def workers(corpora: Path, folder: Path) -> None:
    source = jobs.write_texts(jobs.turkish_sentences(corpora), 1_500, 40, folder / "texts")
    flags = ("--resolve", "all")
    one = _with_rerun("raw text to chains, one worker", source, folder / "one", *flags)
    two = jobs.fresh_run(source, folder / "two", *flags, "--direct_num_workers=2")
    same = "the same bytes" if jobs.are_equal(folder / "one", folder / "two") else "OTHER BYTES"
    _row("two workers", two, folder / "two", f"{one.seconds / two.seconds:.2f}× one; {same}")


def main() -> None:
    parts = {part.__name__: part for part in (words, files, workers)}
    parser = jobs.new_parser(__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    print("| work | words | seconds | words/s | peak MB | |\n|---|---|---|---|---|---|")
    for name in arguments.parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](arguments.corpora, Path(folder))


if __name__ == "__main__":
    main()
