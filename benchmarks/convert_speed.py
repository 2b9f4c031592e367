"""Times whole `convert` processes with one worker, taking turns with udapi."""

import filecmp
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks import jobs
from benchmarks.processes import Run, timed


def main() -> None:
    parser = jobs.new_parser(__doc__)
    parser.add_argument("--runs", type=int, default=3, help="the median run is shown")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, out = Path(name), Path(name, "out")
        source = jobs.write_ancora(arguments.corpora, 10, folder / "ancora.conllu")
        blocks = ("read.Conllu", f"files={source}", "corefud.Load", "write.Conllu")

        def round_trip() -> Run:
            run = jobs.fresh_run(source, out, "--to", "corefud")
            if not filecmp.cmp(source, out / "corefud/ancora.conllu", shallow=False):
                raise SystemExit("the output differs from the input")
            return run

        def sample(*flags: str) -> Run:
            shutil.rmtree(folder / "sample", ignore_errors=True)
            return timed("-m", "pipelines.convert", "--output", folder / "sample", *flags)

        udapy = Path(sys.executable).with_name("udapy")
        on_ancora = {
            "udapi, CorefUD to CorefUD": lambda: timed(udapy, *blocks, f"files={folder}/u.conllu"),
            "CorefUD to CorefUD": round_trip,
            "to all default outputs": lambda: jobs.fresh_run(source, out),
        }
        works = on_ancora | {
            "the sample, with chains": sample,
            "the sample, without": lambda: sample("--resolve", "none"),
        }
        rounds = [{name: work() for name, work in works.items()} for _ in range(arguments.runs)]
        words = jobs.words_in(out)
    medians = {name: sorted(each[name] for each in rounds)[len(rounds) // 2] for name in works}
    print("| work | seconds | CPU seconds | words/s | peak MB |\n|---|---|---|---|---|")
    for name, run in medians.items():
        speed = f"{words / run.seconds:,.0f}" if name in on_ancora else ""
        times = f"{run.seconds:.2f} | {run.cpu_seconds:.2f}"
        print(f"| {name} | {times} | {speed} | {run.megabytes:.0f} |")
    theirs, ours, *_ = medians.values()
    print(f"\nAnCora has {words:,} words. prodrop is {theirs.seconds / ours.seconds:.2f}× udapi.")


if __name__ == "__main__":
    main()
