"""Times whole `convert` processes with one worker, taking turns with udapi and any release."""

import filecmp
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import jobs
from benchmarks.checkouts import add_release_flag, in_checkout, keep_bytecode
from benchmarks.processes import Run, timed

ONE_WORKER = "--direct_num_workers=1"
DEFAULT, RELEASED = "to all default outputs", "the release, to all default outputs"


def main() -> None:
    parser = jobs.new_parser(__doc__)
    parser.add_argument("--runs", type=int, default=3, help="the median run is shown")
    parser.add_argument("--copies", type=int, default=40, help="of AnCora, 45,888 words each")
    add_release_flag(parser)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, out = Path(name), Path(name, "out")
        source = folder / "ancora.conllu"
        blocks = ("read.Conllu", f"files={source}", "corefud.Load", "write.Conllu")

        def round_trip() -> Run:
            run = jobs.fresh_run(source, out, "--to", "corefud", ONE_WORKER)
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
            DEFAULT: lambda: jobs.fresh_run(source, out, ONE_WORKER),
        }
        if arguments.release:
            theirs = partial(jobs.fresh_run, source, folder / "released", ONE_WORKER)
            on_ancora[RELEASED] = partial(in_checkout, arguments.release, theirs)
        works = on_ancora | {
            "the sample, with chains": sample,
            "the sample, without": lambda: sample("--resolve", "none"),
        }
        keep_bytecode(folder / "bytecode")
        jobs.write_ancora(arguments.corpora, 1, source)
        for warm_up in works.values():
            warm_up()
        jobs.write_ancora(arguments.corpora, arguments.copies, source)
        rounds = [{name: work() for name, work in works.items()} for _ in range(arguments.runs)]
        words = jobs.words_in(out)
    medians = {name: sorted(each[name] for each in rounds)[len(rounds) // 2] for name in works}
    print("| work | seconds | CPU seconds | words/s | peak MB |\n|---|---|---|---|---|")
    for name, run in medians.items():
        speed = f"{words / run.seconds:,.0f}" if name in on_ancora else ""
        times = f"{run.seconds:.2f} | {run.cpu_seconds:.2f}"
        print(f"| {name} | {times} | {speed} | {run.megabytes:.0f} |")
    udapi, round_trip_run, *_ = medians.values()
    print(f"\nAnCora has {words:,} words.")
    print(f"prodrop is {_times(round_trip_run, udapi, 'udapi')}.")
    if arguments.release:
        print(
            f"With all outputs it is {_times(medians[DEFAULT], medians[RELEASED], 'the release')}."
        )


def _times(ours: Run, theirs: Run, name: str) -> str:
    in_cpu_time = theirs.cpu_seconds / ours.cpu_seconds
    return f"{theirs.seconds / ours.seconds:.2f}× {name}, and {in_cpu_time:.2f}× in CPU time"


if __name__ == "__main__":
    main()
