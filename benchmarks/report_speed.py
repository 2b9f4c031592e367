"""Times the whole `report` process, with its page, on a corpus repeated to a million words."""

import argparse
import json
import os
import tempfile
from functools import partial
from itertools import product
from pathlib import Path

from benchmarks.checkouts import add_release_flag, in_checkout, keep_bytecode
from benchmarks.processes import timed
from benchmarks.report_checks import CORPORA

INPUTS = CORPORA | {"ITCC without morphology": "itcc/gold.conllu"}
_WARM_UP_WORDS = 20_000


def repeat(source: Path, target: Path, words: int) -> None:
    text = source.read_bytes()
    each = sum(line.partition(b"\t")[0].isdigit() for line in text.splitlines())
    with target.open("wb") as file:
        for _ in range(-(-words // each)):
            file.write(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    corpora = os.environ.get("PRODROP_CORPORA")
    parser.add_argument("--corpora", type=Path, default=corpora, required=not corpora)
    parser.add_argument("--words", type=int, nargs="+", default=[1_000_000])
    parser.add_argument("--inputs", nargs="+", choices=INPUTS, default=list(INPUTS))
    add_release_flag(parser)
    arguments = parser.parse_args()
    checkouts = {"": Path()} | ({", the release": arguments.release} if arguments.release else {})
    print("| input | words | mentions | seconds | CPU seconds | peak MB |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "corpus.conllu")
        work = partial(
            timed, "-m", "pipelines.report", "--input", file, "--output", folder, "--json"
        )
        keep_bytecode(Path(folder, "bytecode"))
        for name, (label, checkout) in product(arguments.inputs, checkouts.items()):
            repeat(arguments.corpora / INPUTS[name], file, _WARM_UP_WORDS)
            in_checkout(checkout, work)
            for words in arguments.words:
                repeat(arguments.corpora / INPUTS[name], file, words)
                run = in_checkout(checkout, work)
                report = json.loads(run.output)
                sizes = f"{report['words']:,} | {report['mentions']:,}"
                costs = f"{run.seconds:.1f} | {run.cpu_seconds:.1f} | {run.megabytes:.0f}"
                print(f"| {name}{label} | {sizes} | {costs} |", flush=True)


if __name__ == "__main__":
    main()
