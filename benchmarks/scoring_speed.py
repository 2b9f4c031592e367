"""Times the whole `score` process, with all metrics, against corefud-scorer's."""

import argparse
import os
import random
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

from benchmarks.processes import Run, median
from benchmarks.scoring_damage import as_text, damaged, made_up
from schemas.document import Document
from transforms.reading.inputs import ReadOptions
from transforms.reading.loading import load_documents

LEAST_WORDS = 140_000
LONG = "one made-up document"
CORPORA = {
    "AnCora": "corefud/es_ancora-corefud-dev.conllu",
    "RuCor": "corefud/ru_rucor-corefud-dev.conllu",
}


def copies(documents: list[Document]) -> Iterator[Document]:
    """The corpus over and over, under new ids, until it is large enough."""
    words = sum(document.word_count for document in documents)
    for copy in range(-(-LEAST_WORDS // words)):
        for document in documents:
            sentences = [
                replace(each, comments=[f"# text = {each.text}"]) for each in document.sentences
            ]
            yield replace(document, id=f"{document.id}-{copy}", sentences=sentences, format="")


def write_pair(name: str, corpora: Path, key: Path, response: Path) -> str:
    """Writes a key and a damaged response, and describes the key."""
    rng = random.Random(0)
    if name == LONG:
        documents = [made_up(rng, 200_000, 50_500)]
    else:
        documents = list(copies(load_documents([str(corpora / CORPORA[name])], ReadOptions())))
    key.write_text(as_text(documents), encoding="utf-8")
    response.write_text(as_text(damaged(rng, each, 0.15) for each in documents), encoding="utf-8")
    words = sum(document.word_count for document in documents)
    mentions = sum(len(document.mentions) for document in documents)
    return f"{name} | {len(documents)} | {words:,} | {mentions:,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corefud_scorer", type=Path, help="a checkout of ufal/corefud-scorer")
    parser.add_argument("--corpora", type=Path, default=os.environ.get("PRODROP_CORPORA"))
    parser.add_argument("--runs", type=int, default=3, help="the median run is shown")
    parser.add_argument("--keys", nargs="+", choices=[*CORPORA, LONG], default=[*CORPORA, LONG])
    arguments = parser.parse_args()
    if not arguments.corpora and arguments.keys != [LONG]:
        parser.error("name the corpora with --corpora or PRODROP_CORPORA")

    def shown(run: Run) -> str:
        return f"{run.seconds:.2f} s ({run.cpu_seconds:.2f} s CPU), {run.megabytes:.0f} MB"

    print(
        "| key | documents | words | mentions | prodrop | corefud-scorer | faster | same output |"
    )
    print("|---|---|---|---|---|---|---|---|")
    # A child's peak memory starts at its parent's, so the data is made in another process.
    maker = ProcessPoolExecutor(1, get_context("spawn"))
    with tempfile.TemporaryDirectory() as folder, maker:
        files = Path(folder, "key.conllu"), Path(folder, "response.conllu")
        for name in arguments.keys:
            size = maker.submit(write_pair, name, arguments.corpora, *files).result()
            ours, peer = median(arguments.runs, "-m", "pipelines.score", *files), "not run | | "
            # On the long document the peer would compare every mention with every other.
            if arguments.corefud_scorer and name != LONG:
                theirs = median(
                    arguments.runs, arguments.corefud_scorer / "corefud-scorer.py", *files
                )
                same = "yes" if theirs.output == ours.output else "NO"
                wall, cpu = theirs.seconds / ours.seconds, theirs.cpu_seconds / ours.cpu_seconds
                peer = f"{shown(theirs)} | {wall:.1f}× ({cpu:.1f}× in CPU) | {same}"
            print(f"| {size} | {shown(ours)} | {peer} |", flush=True)


if __name__ == "__main__":
    main()
