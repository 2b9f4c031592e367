"""Inputs for the benchmarks of `convert`, and how to run it on them."""

import argparse
import filecmp
import json
import os
import re
import shutil
from pathlib import Path

from benchmarks.processes import Run, timed

ANCORA = "corefud/es_ancora-corefud-dev.conllu"


def new_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    corpora = os.environ.get("PRODROP_CORPORA")
    parser.add_argument("--corpora", type=Path, default=corpora, required=not corpora)
    return parser


def write_ancora(corpora: Path, copies: int, path: Path) -> Path:
    """Writes AnCora so many times over, each copy with ids of its own."""
    text = (corpora / ANCORA).read_text(encoding="utf-8")
    marked = re.sub(r"(?<=[(=,<)])e(?=\d)|(?<=id = )", "\\g<0>\0", text)
    with path.open("w", encoding="utf-8") as file:
        for copy in range(copies):
            file.write(marked.replace("\0", f"{copy:03}"))
    return path


def turkish_sentences(corpora: Path) -> list[str]:
    """Gives real text, with the vocabulary that a repeated passage would lack."""
    paths = sorted(corpora.glob("ud-turkish/*/*.conllu"))
    texts = (path.read_text(encoding="utf-8") for path in paths)
    return [line for text in texts for line in re.findall(r"(?m)^# text = (.+)", text)]


def write_texts(sentences: list[str], files: int, each: int, folder: Path) -> Path:
    folder.mkdir()
    for number in range(files):
        lines = (sentences[(number * each + n) % len(sentences)] for n in range(each))
        (folder / f"{number:05}.txt").write_text(" ".join(lines), encoding="utf-8")
    return folder


def command(source: Path, output: Path, *flags: object) -> list[object]:
    return ["-m", "pipelines.convert", "--input", source, "--output", output, *flags]


def fresh_run(source: Path, output: Path, *flags: object) -> Run:
    shutil.rmtree(output, ignore_errors=True)
    return timed(*command(source, output, *flags))


def words_in(output: Path) -> int:
    return json.loads((output / "manifest.json").read_bytes())["counts"]["words"]


def are_equal(one: Path, other: Path) -> bool:
    def names(folder: Path) -> list[str]:
        paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
        return sorted(str(path) for path in paths if path.parts[0] not in ("_state", "run.json"))

    same, _, _ = filecmp.cmpfiles(one, other, names(one), shallow=False)
    return same == names(one) == names(other)
