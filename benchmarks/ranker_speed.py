"""Raw text to chains as one document of growing length: a whole process each, in CPU seconds."""

import argparse
import os
import subprocess
import sys
import tempfile
from itertools import cycle
from pathlib import Path

import prodrop
from benchmarks import ranker_common as common


def measure(source: Path, output: Path) -> tuple[float, float]:
    """Gives the CPU seconds and the peak megabytes of one conversion."""
    flags = ["--input", source, "--output", output, "--resolve", "all", "--to", "corefud"]
    command = [sys.executable, "-m", "pipelines.convert", *map(str, flags)]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit("convert failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, nargs="+", default=[100, 50_000, 200_000])
    arguments = parser.parse_args()
    sentences = [s for each in prodrop.read(common.CORPUS / "train") for s in each.sentences]
    common.print_header("words", "CPU seconds", "words/s", "peak MB")
    for size in arguments.words:
        lines, words, supply = [], 0, cycle(sentences)
        while words < size:
            sentence = next(supply)
            lines.append(("\n\n" if "# newpar" in sentence.comments else " ") + sentence.text)
            words += len(sentence)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "long.txt").write_text("".join(lines), encoding="utf-8")
            seconds, peak = measure(Path(folder, "long.txt"), Path(folder, "out"))
        common.print_row(f"{words:,}", seconds, f"{words / seconds:,.0f}", f"{peak:,.0f}")


if __name__ == "__main__":
    main()
