"""Counts the gold markers whose letters the pages find by rule, in treebanks that give none."""

import argparse
import os
from collections import Counter
from pathlib import Path

import prodrop
from transforms.pages.marks import place_marker
from transforms.pages.surface import surfaces


def found(path: Path) -> Counter[tuple[str, bool]]:
    """By kind of marker, and whether it has letters. `A3sg` and `A2sg` imperatives have none."""
    counts: Counter[tuple[str, bool]] = Counter()
    for document in prodrop.read(path):
        texts = surfaces(document)
        for marker in document.markers:
            sentence = document.sentences[marker.sentence]
            is_order = marker.tag == "A2sg" and "Mood=Imp" in sentence.feats[marker.word - 1]
            if marker.tag != "A3sg" and not is_order:
                place = place_marker(marker, sentence, texts[marker.sentence], turkish=True)
                counts[marker.tag[0], place.suffix is not None] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, default=os.environ.get("PRODROP_CORPORA"))
    corpora = parser.parse_args().corpora
    if not corpora:
        parser.error("name the corpora with --corpora or PRODROP_CORPORA")
    print("| treebank | possessives | agreement |\n|---|---|---|")
    for path in sorted((corpora / "ud-turkish" / "eval").glob("*.conllu")):
        counts = found(path)
        totals = {kind: counts[kind, True] + counts[kind, False] for kind in "PA"}
        cells = (f"{counts[kind, True] / n:.1%} of {n:,}" for kind, n in totals.items())
        print(f"| {path.stem} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
