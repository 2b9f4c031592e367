"""Scores the built-in analyser's markers, their status, its tokens and its trees on treebanks."""

import argparse
import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from benchmarks import analyzer_scoring as scoring
from schemas.document import MARKER_TAGS, Document
from transforms.languages import DEFAULT_LANGUAGE, language_of
from transforms.reading.inputs import ReadOptions
from transforms.reading.loading import load_documents

TREEBANKS = {"IMST test": "tr_imst-ud-test.conllu", "BOUN test": "tr_boun-ud-test.conllu"}
KINDS = {"P": "possessive", "A": "agreement"}
TYPINGS = {
    "without Turkish letters": scoring.without_letters,
    "without capitals": language_of(DEFAULT_LANGUAGE).lower,
}
STATUSES = ("dropped", "overt", "compound")


def read_treebank(path: Path) -> Document:
    documents = load_documents([str(path)], ReadOptions())
    return Document(path.name, [s for document in documents for s in document.sentences])


def print_table(header: list[str], rows: Iterable[list[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
    print()


def print_markers(
    title: str, golds: dict[str, Document], founds: dict[str, Document], prefixes: Iterable[str]
) -> None:
    tags = [
        (scoring.gold_tags(golds[name]), set(scoring.written_markers(founds[name])))
        for name in golds
    ]
    rows = []
    for prefix in prefixes:
        scores = [scoring.marker_score(*pair, prefix) for pair in tags]
        rows.append([KINDS.get(prefix, f"`{prefix}`"), *(f"{s.f1:.1f} ({s.gold})" for s in scores)])
    print_table([title, *golds], rows)


def print_statuses(golds: dict[str, Document], founds: dict[str, Document]) -> None:
    def agreeing(counts: Counter[tuple[str, str, str]], kind: str, statuses: Iterable[str]) -> str:
        total = sum(counts[kind, gold, ours] for gold in statuses for ours in STATUSES)
        same = sum(counts[kind, status, status] for status in statuses)
        return f"{100 * same / max(total, 1):.1f} ({total})"

    tables = [scoring.statuses(golds[name], founds[name]) for name in golds]
    groups = [("all", STATUSES), *((f"`{status}`", (status,)) for status in STATUSES)]
    print_table(
        ["same status, % (markers)", *golds],
        (
            [f"{KINDS[kind]}, {name}", *(agreeing(counts, kind, statuses) for counts in tables)]
            for kind in KINDS
            for name, statuses in groups
            if (kind, statuses) != ("A", ("compound",))
        ),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, default=os.environ.get("PRODROP_CORPORA"))
    parser.add_argument("--treebanks", type=Path, nargs="+", help="in place of the two test sets")
    parser.add_argument("--analyzer_model", help="in place of the shipped one")
    arguments = parser.parse_args()
    if arguments.treebanks:
        paths = {path.stem: path for path in arguments.treebanks}
    elif arguments.corpora:
        paths = {n: arguments.corpora / "ud-turkish/eval" / file for n, file in TREEBANKS.items()}
    else:
        parser.error("give --corpora, or set PRODROP_CORPORA")
    model = arguments.analyzer_model
    golds = {name: read_treebank(path) for name, path in paths.items()}
    founds = {name: scoring.from_gold_tokens(gold, model) for name, gold in golds.items()}
    print_markers("marker F1 (gold markers)", golds, founds, (*KINDS, *MARKER_TAGS))
    for title, typed in TYPINGS.items():
        retyped = {name: scoring.from_gold_tokens(g, model, typed) for name, g in golds.items()}
        print_markers(title, golds, retyped, KINDS)
    print_statuses(golds, founds)
    columns = [
        (
            *scoring.tree_scores(gold, scoring.from_raw_text(gold, model)),
            scoring.tree_scores(gold, founds[name])[-1],
        )
        for name, gold in golds.items()
    ]
    names = ("token F1", "sentence F1", "UAS from raw text", "UAS from gold tokens")
    rows = zip(names, *columns, strict=True)
    print_table(["", *golds], ([name, *(f"{v:.1f}" for v in values)] for name, *values in rows))


if __name__ == "__main__":
    main()
