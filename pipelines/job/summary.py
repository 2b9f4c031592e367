"""What a conversion shows a person: its progress, and what it came to."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice

from rich.console import Console
from rich.table import Table
from rich.text import Text

from pipelines.job.run import Outcome
from pipelines.runtime.cli import printable
from schemas.manifest import MANIFEST, REJECTS
from transforms import storage

_SHOWN = 5


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Yields a function that takes the chunks done and their total."""
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Planning", total=None)
        yield lambda done, total: progress.update(
            task, description="Converting", completed=done, total=total
        )


def _amounts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{_spaced(kind)}: {count:,}" for kind, count in counts.items())


def _spaced(kind: str) -> str:
    return re.sub(r"(--\w+)|[_/]", lambda match: match[1] or " ", kind)  # A flag stays as typed.


def _first_few(lines: Iterable[str], count: int, where: str) -> list[str]:
    more = [f"… and {count - _SHOWN:,} more, in {where}"] if count > _SHOWN else []
    return [*islice(lines, _SHOWN), *more]


def _losses(losses: Mapping[str, Mapping[str, int]]) -> list[str]:
    """Says each loss once, after all the formats that share it."""
    formats: dict[tuple[str, int], list[str]] = {}
    for name, kinds in losses.items():
        for loss in kinds.items():
            formats.setdefault(loss, []).append(name)
    shared: dict[str, dict[str, int]] = {}
    for (kind, count), names in sorted(formats.items(), key=lambda item: -len(item[1])):
        shared.setdefault(", ".join(names), {})[kind] = count
    return [f"in {names} — {_amounts(kinds)}" for names, kinds in shared.items()]


def _rows(outcome: Outcome) -> Iterator[tuple[str, list[str]]]:
    summary, run = outcome.summary, outcome.run
    counts = summary.counts
    sizes = {name: counts[name] for name in ("documents", "sentences", "words")}
    yield "Read", [_amounts({"sources": summary.sources} | sizes)]
    found = ("overt_mentions", "dropped_mentions", "entities", "markers")
    yield "Found", [_amounts({name: counts[name] for name in found})]
    for stage, notes in summary.notes.items():
        yield stage.capitalize(), [_amounts(notes)]
    yield "Chains", [" → ".join(chain) for chain in summary.chains]
    yield "Repaired", [_amounts(summary.repairs) or "nothing"]
    yield "Lost", _losses(summary.losses) or ["nothing"]
    yield "Rejected", [f"{counts['rejects']:,}, in {REJECTS}" if counts["rejects"] else "nothing"]
    yield "Removed", _first_few(run["removed"], len(run["removed"]), "run.json")
    if run["chunks_skipped"]:
        yield "Unchanged", [f"{run['chunks_skipped']:,} of {run['chunks']:,} chunks, so skipped"]
    folders = (f"{folder}/ ({count:,})" for folder, count in summary.folders.items())
    yield "Written", [", ".join(folders) or "nothing"]


def print_summary(outcome: Outcome, output: str) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    for label, lines in _rows(outcome):
        if lines:
            table.add_row(label, Text(printable("\n".join(lines))))
    console = Console(width=None if sys.stdout.isatty() else 160)
    with console.capture() as capture:
        console.print(table)
    print("\n".join(line.rstrip() for line in capture.get().splitlines()))
    print(f"Done in {outcome.run['seconds']:.1f} s. The results are in {output}; see {MANIFEST}.")
    sys.stdout.flush()
    rejects = (f"rejected: {reject}" for reject in outcome.rejects())
    for line in _first_few(
        rejects, outcome.summary.counts["rejects"], storage.join(output, REJECTS)
    ):
        print(printable(line), file=sys.stderr)
