"""What the ranker's benchmarks share: the corpora, and resolving and scoring a copy of them."""

import argparse
import contextlib
import copy
import os
import re
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from types import ModuleType

import numpy as np

import prodrop
from corpus.join import LABELS, read_joined
from schemas.document import Document
from transforms.analysis.analyzers import analyze_documents
from transforms.analysis.markers import detect_markers
from transforms.ranker.ranker import Ranker
from transforms.ranker.resolve import resolve_documents
from transforms.ranker.training.variants import given_in
from transforms.scoring.scores import Scores

CORPUS = Path(__file__).parent.parent / "corpus"


def new_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    default = os.environ.get("PRODROP_CORPORA")
    parser.add_argument("--corpora", type=Path, default=default, required=not default)
    return parser


def run(command: ModuleType, *flags: object) -> None:
    with contextlib.redirect_stdout(sys.stderr):
        if status := command.main(list(map(str, flags))):
            raise SystemExit(status)


def read_analysed(path: Path) -> list[Document]:
    return prodrop.read(path, analyzer="builtin")


def real_text(corpora: Path, split: str, every: int = 1, pattern: str = "*") -> list[Document]:
    """Gives a split of our labels on published text, analysed."""
    paths = sorted((LABELS / split).glob(f"{pattern}.labels"))[::every]
    documents = [each for path in paths for each in read_joined(path, corpora / "turkish-text")]
    analyze_documents(documents, Counter())
    for document in documents:
        detect_markers(document)
    return documents


def gold_on(corpora: Path, name: str) -> list[Document]:
    return (
        read_analysed(corpora / "itcc/gold.conllu") if name == "itcc" else real_text(corpora, name)
    )


def genre_of(document: Document) -> str:
    return re.split("[^a-z]", document.id)[0]


def embedding_once(ranker: Ranker) -> Ranker:
    """Gives a ranker whose encoder reads each text once, however many modes resolve it."""
    seen, embed = {}, ranker.embedder.embed

    def remembered(document: Document) -> np.ndarray:
        key = tuple(form for sentence in document.sentences for form in sentence.forms)
        if key not in seen:
            seen[key] = embed(document)
        return seen[key]

    return replace(ranker, embedder=ranker.embedder._replace(embed=remembered))


def resolved(
    gold: list[Document], ranker: Ranker, mode: str, singletons: bool = True
) -> list[Document]:
    """Resolves what a mode is given of the gold documents."""
    documents = [given_in(mode, copy.deepcopy(each), singletons) for each in gold]
    for document in documents:
        if mode != "links":
            document.mentions = [] if mode == "all" else document.mentions
            for sentence in document.sentences:
                sentence.empty_nodes = []
            for mention in document.mentions:
                mention.empty_nodes = ()
        detect_markers(document, ranker.card.language)
    resolve_documents(documents, ranker, mode, 50, Counter())
    return documents


def scored(gold: list[Document], response: list[Document], match: str = "exact") -> Scores:
    metrics = ("muc", "bcub", "ceafe")
    return prodrop.score(gold, response, metrics=metrics, match=match, zero_match="owner")


def with_interval(scores: Scores) -> str:
    low, high = scores.intervals()["conll"]
    return f"{scores['conll']:.1f} ({low:.1f}–{high:.1f})"


def print_row(*cells: object) -> None:
    shown = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(shown)} |", flush=True)


def print_header(*names: str) -> None:
    print_row(*names)
    print("|" + "---|" * len(names))
