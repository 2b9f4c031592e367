"""Kills `convert` at random moments, runs it again, and compares the folder with a clean run."""

import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks import jobs
from benchmarks.processes import timed


def main() -> None:
    parser = jobs.new_parser(__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rng, tally = random.Random(arguments.seed), Counter[str]()
    with tempfile.TemporaryDirectory() as name:
        source, old, clean, out = (Path(name, each) for each in ("in", "old", "clean", "out"))
        sentences = jobs.turkish_sentences(arguments.corpora)
        jobs.fresh_run(jobs.write_texts(sentences, 30, 5, source), old)
        (source / "00000.txt").unlink()
        jobs.write_ancora(arguments.corpora, 3, source / "ancora.conllu")
        seconds = jobs.fresh_run(source, clean).seconds
        while tally["kills"] < arguments.kills:
            shutil.rmtree(out, ignore_errors=True)
            if is_update := rng.random() < 0.5:
                shutil.copytree(old, out)
            workers = rng.choice([1, 2])
            command = jobs.command(source, out, f"--direct_num_workers={workers}")
            with subprocess.Popen(
                [sys.executable, *map(str, command)], stdout=subprocess.DEVNULL
            ) as process:
                time.sleep(rng.uniform(0, seconds))
                process.kill()
            if process.returncode == 0:
                continue
            has_manifest = (out / "manifest.json").exists()
            is_whole = jobs.are_equal(out, old) or jobs.are_equal(out, clean)
            timed(*jobs.command(source, out))
            tally["kills"] += 1
            tally["of them over an earlier output"] += is_update
            tally["of them with two workers"] += workers == 2
            tally["left a manifest in a folder that was not whole"] += has_manifest and not is_whole
            tally["equal to a clean run after the next"] += jobs.are_equal(out, clean)
    print("| | runs |\n|---|---|", *(f"| {kind} | {n} |" for kind, n in tally.items()), sep="\n")


if __name__ == "__main__":
    main()
