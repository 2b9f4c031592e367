"""Trains a shipped ranker anew, by the public commands. `small` needs `large` to be there."""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import prodrop
from corpus.join import LABELS, read_labels
from transforms.ranker.loading import SHIPPED, ranker_file

_ENCODER = "FacebookAI/xlm-roberta-base"
_TREEBANKS = ("tr_boun-ud-dev", "tr_kenet-ud-dev")
_SENTENCES_A_TEXT = 40
_LABEL_AGREEMENT = 0.935  # on links, by `report`, between the two labellings of corpus/README.md


def unlabelled_texts(corpora: Path) -> Iterator[tuple[str, str]]:
    """Gives the rest of the train split's articles, and treebanks' sentences. None is evaluated."""
    for path in sorted((LABELS / "train").glob("wikipedia_*")):
        text, passages = read_labels(path, corpora / "turkish-text")
        if rest := text[passages[-1].end :].strip():
            yield path.stem, rest
    for name in _TREEBANKS:
        documents = prodrop.read(corpora / f"ud-turkish/train/{name}.conllu")
        lines = [sentence.text for document in documents for sentence in document.sentences]
        for start in range(0, len(lines), _SENTENCES_A_TEXT):
            yield f"{name}_{start}", "\n\n".join(lines[start : start + _SENTENCES_A_TEXT])


def _run(module: str, *flags: object) -> None:
    subprocess.run([sys.executable, "-m", module, *map(str, flags)], check=True)


def _examples(source: Path, output: Path, *flags: str) -> Path:
    paths = ("--input", source, "--output", output)
    _run("pipelines.convert", *paths, "--to", "examples", "--encoder", _ENCODER, *flags)
    return output


def rebuild(name: str, corpora: Path, work: Path) -> None:
    _run("corpus.join", "--texts", corpora / "turkish-text", "--output", work / "published")
    published = _examples(work / "published", work / "published-shards")
    shards = ["--shards", published, "--shards", _examples(LABELS.parent, work / "written-shards")]
    first = work / f"{name}-first.pt"
    if name == "large":
        frozen = ("--encoder", _ENCODER, "--epochs", 5, "--frozen_epochs", 5)
        _run("pipelines.train", *shards, *frozen, "--learning_rate", 0.0015, "--output", first)
        going_on = ("--epochs", 4, "--learning_rate", 0.0007)
    else:
        (work / "texts").mkdir(exist_ok=True)
        for number, (_, text) in enumerate(unlabelled_texts(corpora)):
            (work / f"texts/train_{number}.txt").write_text(text, encoding="utf-8")
        teaching = ("--resolve", "all", "--ranker", "large")
        taught = _examples(work / "texts", work / "taught-shards", *teaching)
        _run("pipelines.train", *shards, "--taught", taught, "--epochs", 9, "--output", first)
        going_on = ("--epochs", 9, "--learning_rate", 0.0015)
    last = ("--start_from", first, "--label_agreement", _LABEL_AGREEMENT, *going_on)
    _run("pipelines.train", *shards, *last, "--output", ranker_file(name))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m corpus.rebuild", description=__doc__)
    parser.add_argument("name", choices=SHIPPED)
    parser.add_argument("--corpora", type=Path, required=True, help="see docs/development.md")
    parser.add_argument("--work", type=Path, required=True, help="for shards and checkpoints")
    rebuild(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
