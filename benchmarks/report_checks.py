"""Counts what the label checks raise on labelled corpora, and how many planted errors they find."""

import argparse
import os
import random
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from schemas.document import PERSONS, Document, Mention
from transforms.analysis.analyzers import analyze_documents
from transforms.analysis.zero_tags import match_zeros
from transforms.languages import DEFAULT_LANGUAGE
from transforms.reading.inputs import ReadOptions
from transforms.reading.loading import load_documents
from transforms.report.checks import check_labels
from transforms.report.labels import prepare

CORPORA = {
    "ITCC with trees": "itcc/with-trees.conllu",
    "AnCora": "corefud/es_ancora-corefud-dev.conllu",
}

# Gives what replaces a zero, or None if the error cannot be planted on it.
Plant = Callable[[random.Random, Document, Mention], list[Mention] | None]


def wrong_person(rng: random.Random, document: Document, zero: Mention) -> list[Mention] | None:
    tag = zero.tag or ""
    return [replace(zero, tag=tag[0] + rng.choice([each for each in PERSONS if each != tag[1:]]))]


def wrong_chain(rng: random.Random, document: Document, zero: Mention) -> list[Mention] | None:
    """Moves it to the chain of a zero of another person or number, up to two sentences away."""
    entities = [
        each.entity
        for each in document.mentions
        if each.is_zero
        and each.entity != zero.entity
        and abs(each.sentence - zero.sentence) <= 2
        and (each.tag or "")[1:] in set(PERSONS) - {(zero.tag or "")[1:]}
    ]
    return [replace(zero, entity=rng.choice(entities))] if entities else None


PLANTS: dict[str, Plant] = {
    "false_marker": wrong_person,
    "clash": wrong_chain,
    "two_chains": lambda rng, document, zero: [zero, replace(zero, entity="planted")],
    "unlabelled": lambda rng, document, zero: [],
}


def findings(document: Document) -> Counter[str]:
    copy = replace(document, mentions=[replace(each) for each in document.mentions])
    checked = check_labels(prepare(copy, DEFAULT_LANGUAGE), "itcc")
    return Counter({check: len(found) for check, found in checked.items()})


def share_found(documents: list[Document], check: str, trials: int) -> str:
    """Plants one error at a time, on a zero with nothing overt, and sees if the count goes up."""
    rng = random.Random(0)
    zeros = [
        (document, zero)
        for document in documents
        for zero, marker in match_zeros(document, document.mentions)
        if marker.status == "dropped"
    ]
    rng.shuffle(zeros)
    found = planted = 0
    for document, zero in zeros:
        if planted < trials and (new := PLANTS[check](rng, document, zero)) is not None:
            mentions = [m for old in document.mentions for m in (new if old is zero else [old])]
            planted += 1
            found += (
                findings(replace(document, mentions=mentions))[check] > findings(document)[check]
            )
    return f"{100 * found / planted:.0f}% of {planted}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    corpora = os.environ.get("PRODROP_CORPORA")
    parser.add_argument("--corpora", type=Path, default=corpora, required=not corpora)
    parser.add_argument("--trials", type=int, default=200, help="errors planted for each check")
    arguments = parser.parse_args()
    paths = {name: arguments.corpora / path for name, path in CORPORA.items()}
    print(f"| corpus | mentions | | {' | '.join(f'`{check}`' for check in PLANTS)} |")
    print("|---" * (3 + len(PLANTS)) + "|")
    for name, path in paths.items():
        documents = load_documents([str(path)], ReadOptions())
        analyze_documents(documents, Counter())
        raised = sum(map(findings, documents), Counter[str]())
        mentions = sum(len(document.mentions) for document in documents)
        print(
            f"| {name} | {mentions:,} | findings | {' | '.join(str(raised[c]) for c in PLANTS)} |"
        )
        for document in documents:
            prepare(document, DEFAULT_LANGUAGE)
        shares = (share_found(documents, check, arguments.trials) for check in PLANTS)
        print(f"| | | planted errors found | {' | '.join(shares)} |", flush=True)


if __name__ == "__main__":
    main()
