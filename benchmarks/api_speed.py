"""`prodrop.resolve` in fresh processes: the first call, imports included, and later sentences."""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path

_EXAMPLE = "Elif eve geldi. Çantasını açtı."
_SAMPLE = Path(__file__).parents[1] / "pipelines" / "samples" / "saatci.txt"
# Each step prints its wall and CPU seconds.
_PROGRAM = """
import json, sys, time
def timed(step):
    wall, cpu = time.perf_counter(), time.process_time()
    step()
    print(json.dumps([time.perf_counter() - wall, time.process_time() - cpu]))
module, ranker, *texts = sys.argv[1:]
if not texts:
    timed(lambda: __import__(module))
for text in texts:
    timed(lambda: __import__(module).resolve(text, ranker=ranker).filled())
"""


def _run(*arguments: str) -> list[list[float]]:
    output = subprocess.check_output([sys.executable, "-c", _PROGRAM, *arguments], text=True)
    return list(map(json.loads, output.splitlines()))


def main() -> None:
    import prodrop

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ranker", default="small")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    sentences = [each.text for each in prodrop.read(_SAMPLE)[0].sentences]
    times: dict[str, list[list[float]]] = {"first call": [], "import torch": [], "sentence": []}
    for _ in range(arguments.runs):
        first, *later = _run("prodrop", arguments.ranker, _EXAMPLE, *sentences)
        times["first call"].append(first)
        times["import torch"] += _run("torch", "")
        times["sentence"] += later
    print("| step | median wall ms | median CPU ms | most CPU ms |\n|---|---|---|---|")
    for step, rows in times.items():
        wall, cpu = zip(*rows, strict=True)
        figures = (statistics.median(wall), statistics.median(cpu), max(cpu))
        print(f"| {step} | " + " | ".join(f"{1000 * each:,.0f}" for each in figures) + " |")


if __name__ == "__main__":
    main()
