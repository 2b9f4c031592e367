"""Has ondfa/text2text-coref turn our `crac` into CorefUD, and reads the `crac` that it writes."""

import argparse
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import prodrop
from schemas.document import Document
from transforms.formats.sentence_bounds import with_sentences_of
from transforms.scoring.scores import score_documents

SOURCES = (
    "itcc/gold.conllu",
    "itcc/with-trees.conllu",
    "corefud/es_ancora-corefud-dev.conllu",
    "corefud/ru_rucor-corefud-dev.conllu",
)


def run_peer(peer: Path, *arguments: object) -> None:
    command = [sys.executable, "-m", "text2text_coref", *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": str(peer.resolve() / "src")}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"text2text-coref failed on {arguments[1]}:\n{done.stderr[-2000:]}")


def conll(key: list[Document], response: list[Document]) -> str:
    """The CoNLL score with singletons, by head, exact, and exact with zeros by owner."""
    scores = (
        score_documents(key, response, match=match, keep_singletons=True, zero_match=zeros)["conll"]
        for match, zeros in (("head", "dependent"), ("exact", "dependent"), ("exact", "owner"))
    )
    return " / ".join(f"{score:.2f}" for score in scores)


def row(peer: Path, source: Path, folder: Path) -> Iterator[str]:
    key = prodrop.read(source)
    ours, theirs, back = (folder / name for name in ("ours.txt", "theirs.txt", "back.conllu"))
    prodrop.write(key, ours, "crac")
    run_peer(peer, "conllu2text", source, "-z", "-s", "-o", theirs)
    yield source.name
    for text in (ours, theirs):
        run_peer(peer, "text2conllu", text, source, "-z", "-o", back)
        yield conll(key, prodrop.read(back))
    for text in (ours, theirs):
        read = map(with_sentences_of, prodrop.read(text, "crac"), key)
        scores = score_documents(key, list(read), match="exact", keep_singletons=True)
        yield f"{scores['conll']:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text2text", type=Path, required=True, help="a checkout of the peer")
    parser.add_argument("--corpora", type=Path, default=os.environ.get("PRODROP_CORPORA"))
    arguments = parser.parse_args()
    if not arguments.corpora:
        parser.error("name the corpora with --corpora or PRODROP_CORPORA")
    warnings.simplefilter("ignore")
    print("| source | we write, it reads | it writes and reads | we write and read |", end="")
    print(" it writes, we read |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in SOURCES:
            cells = row(arguments.text2text, arguments.corpora / name, Path(folder))
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
