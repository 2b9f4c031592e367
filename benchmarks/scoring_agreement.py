"""Checks our scores against the official scorers', on freshly damaged responses."""

import argparse
import importlib
import logging
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

from benchmarks.scoring_damage import as_text, damaged, made_up, scattered
from schemas.document import Document
from transforms.formats.itcc.clones import write_pair
from transforms.reading.inputs import ReadOptions
from transforms.reading.loading import load_documents
from transforms.scoring.rules import MATCHES
from transforms.scoring.scores import Scores, score_documents

KEYS = (
    "itcc/gold.conllu",
    "itcc/with-trees.conllu",
    "corefud/es_ancora-corefud-dev.conllu",
    "corefud/ru_rucor-corefud-dev.conllu",
    "corefud/en_gum-corefud-dev.conllu",
)
Figures = dict[str, tuple[float, ...]]


def read(path: Path) -> list[Document]:
    return load_documents([str(path)], ReadOptions())


def widest_gap(ours: Scores, theirs: Figures) -> float:
    return max(
        abs(one - other)
        for name, figures in theirs.items()
        for one, other in zip(ours.metrics[name], figures, strict=True)
    )


def corefud_scorer(key: Path, response: Path, match: str, singletons: bool, zeros: str) -> Figures:
    """Runs corefud-scorer in this process, which gives its figures unrounded."""
    evaluator = importlib.import_module("scorer.eval.evaluator")
    reader = importlib.import_module("scorer.corefud.reader").CorefUDReader(
        match=match.replace("partial", "partial-corefud"),
        keep_singletons=singletons,
        keep_zeros=True,
        zero_match_method=zeros,
    )
    reader.get_coref_infos(str(key), str(response))
    metrics = {name: getattr(evaluator, name) for name in ("muc", "ceafe", "ceafm", "lea")}
    metrics |= {"bcub": evaluator.b_cubed, "blanc": [evaluator.blancc, evaluator.blancn]}
    metrics |= {"mor": evaluator.mention_overlap, "zero": evaluator.als_zeros}
    return {
        name: tuple(100 * v for v in evaluator.evaluate_documents(reader.doc_coref_infos, metric))
        for name, metric in metrics.items()
    }


def opening(document: Document, sentences: int) -> Document:
    """The start of a document: the official scorers take minutes over whole ones."""
    mentions = [
        replace(mention, bridges=(), split_antecedents=())
        for mention in document.mentions
        if mention.sentence < sentences
    ]
    return replace(document, sentences=document.sentences[:sentences], mentions=mentions)


def against_corefud_scorer(corpora: Path, folder: Path, trials: int, seed: int) -> Iterator[str]:
    rng = random.Random(seed)
    real = [read(corpora / name) for name in KEYS]
    key, response = folder / "key.conllu", folder / "response.conllu"
    gaps = defaultdict(list)
    settings = list(product((False, True), ("dependent", "linear")))
    for trial in range(trials):
        if trial % 3:
            document = opening(rng.choice(rng.choice(real)), 15)
            key.write_text(as_text([document]), encoding="utf-8")
        else:  # Dense, with several zeros on a word and repeats in the key too.
            document = damaged(rng, made_up(rng, 80, 60), 0, repeats=0.03)
            key.write_text(as_text([scattered(rng, document)]), encoding="utf-8")
        faulty = damaged(rng, document, rng.uniform(0.05, 0.5), repeats=rng.choice((0, 0.05)))
        response.write_text(as_text([scattered(rng, faulty)]), encoding="utf-8")
        documents = read(key), read(response)
        for match in MATCHES:
            singletons, zeros = rng.choice(settings)
            ours = score_documents(
                *documents, match=match, keep_singletons=singletons, zero_match=zeros
            )
            theirs = corefud_scorer(key, response, match, singletons, zeros)
            gaps[match].append(widest_gap(ours, theirs))
    for match, found in gaps.items():
        yield row(f"corefud-scorer, {match} match", found, 1e-9)


def row(name: str, gaps: list[float], tolerance: float) -> str:
    return f"| {name} | {len(gaps)} | {sum(gap < tolerance for gap in gaps)} | {max(gaps):.1e} |"


def scorer_pl(peer: Path, key: Path, response: Path) -> tuple[Figures, int] | None:
    """The figures, and the key mentions seen. None if it refuses for too many repeats."""
    figures: Figures = {}
    for metric in ("muc", "bcub", "ceafe", "ceafm", "blanc"):
        command = ["perl", str(peer / "scorer.pl"), metric, str(key), str(response), "none"]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        if "refusing to score" in run.stderr:
            return None
        run.check_returncode()
        # The percentages are cut off, but the fractions beside them are whole.
        lines = re.findall(r"\((\S+) / (\S+)\).*?\((\S+) / (\S+)\)", run.stdout)
        found, in_key, correct, in_response = map(float, lines[-1])
        recall, precision = found / (in_key or 1), correct / (in_response or 1)
        f1 = float(re.findall(r"F1: (\S+)%", run.stdout)[-1])
        figures[metric] = (100 * recall, 100 * precision, f1)
    return figures, int(lines[0][1])


def against_scorer_pl(peer: Path, folder: Path, trials: int, seed: int) -> Iterator[str]:
    rng = random.Random(seed)
    key, response = folder / "key.conll", folder / "response.conll"
    gaps = []
    for _ in range(trials):
        gold = damaged(rng, made_up(rng, 80, rng.choice((3, 10, 50))), 0, rng.choice((0, 0.1)))
        faulty = damaged(rng, gold, rng.uniform(0.05, 0.5), repeats=rng.choice((0, 0.1)))
        for path, document in ((key, gold), (response, faulty)):
            overt = replace(document, mentions=[each for each in document.mentions if each.words])
            path.write_text(as_text([overt], "ontonotes"), encoding="utf-8")
        if result := scorer_pl(peer, key, response):
            ours = score_documents(read(key), read(response), match="exact", keep_singletons=True)
            gaps.append(widest_gap(ours, result[0]))
    yield row("scorer.pl, whose F1 is cut off", gaps, 0.01 + 1e-9)


def on_damaged_clones(peer: Path, folder: Path, trials: int, seed: int) -> Iterator[str]:
    """Our figures for a pair with zeros, against `scorer.pl`'s for the pair's clones."""
    rng = random.Random(seed)
    paths = folder / "key.conll", folder / "response.conll"
    gaps = []
    for _ in range(trials):
        gold = made_up(rng, 40, 50)
        faulty = damaged(rng, gold, rng.uniform(0.05, 0.5))
        # The two official scorers differ on repeated spans.
        distinct = {(m.sentence, m.words, m.owner, (m.tag or " ")[0]): m for m in faulty.mentions}
        faulty.mentions = list(distinct.values())
        for path, text in zip(paths, write_pair([(gold, faulty)]), strict=True):
            path.write_text(text, encoding="utf-8")
        if result := scorer_pl(peer, *paths):
            pairs = ([gold], [faulty]), (read(paths[0]), read(paths[1]))
            ours = (score_documents(*pair, match="exact", keep_singletons=True) for pair in pairs)
            gaps.append(max(widest_gap(scores, result[0]) for scores in ours))
    yield row("scorer.pl, on the clones of a pair", gaps, 0.01 + 1e-9)


def on_clones(peer: Path, corpora: Path, folder: Path) -> Iterator[str]:
    yield "\n| ITCC clones, gold against | mentions seen | scorer.pl CoNLL | ours | widest gap |"
    yield "|---|---|---|---|---|"
    gold = corpora / "itcc/gold.conllu"
    for name in ("gold", "llm"):
        response = corpora / f"itcc/{name}.conllu"
        command = ["-m", "pipelines.score", gold, response, "--write_clones", folder]
        subprocess.run([sys.executable, *map(str, command)], capture_output=True, check=True)
        result = scorer_pl(peer, folder / "key.conll", folder / "response.conll")
        if result is None:
            raise SystemExit(f"scorer.pl refused the clones of {response}")
        theirs, seen = result
        ours = score_documents(read(gold), read(response), match="exact", keep_singletons=True)
        average = sum(theirs[metric][2] for metric in ("muc", "bcub", "ceafe")) / 3
        gap = widest_gap(ours, theirs)
        yield f"| {name} | {seen} | {average:.2f} | {ours['conll']:.2f} | {gap:.4f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corefud_scorer", type=Path, help="a checkout of ufal/corefud-scorer")
    parser.add_argument("--conll_scorer", type=Path, help="the folder of scorer.pl 8.01")
    parser.add_argument("--corpora", type=Path, default=os.environ.get("PRODROP_CORPORA"))
    parser.add_argument("--trials", type=int, default=400)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    arguments = parser.parse_args()
    if not (arguments.corefud_scorer or arguments.conll_scorer):
        parser.error("name at least one peer")
    if not (corpora := arguments.corpora):
        parser.error("name the corpora with --corpora or PRODROP_CORPORA")
    logging.disable(logging.WARNING)  # The peer warns of each repeated span.
    print(f"Seed {arguments.seed}\n\n| peer | responses | equal | widest gap |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder, trial = Path(name), (arguments.trials, arguments.seed)
        if arguments.corefud_scorer:
            sys.path.append(str(arguments.corefud_scorer))
            print(*against_corefud_scorer(corpora, folder, *trial), sep="\n")
        if arguments.conll_scorer:
            print(*against_scorer_pl(arguments.conll_scorer, folder, *trial), sep="\n")
            print(*on_damaged_clones(arguments.conll_scorer, folder, *trial), sep="\n")
            print(*on_clones(arguments.conll_scorer, corpora, folder), sep="\n")


if __name__ == "__main__":
    main()
