"""Scores a response against a key, in any notation, as the official scorers do."""

import argparse
import gc
import json
import sys
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from pipelines.runtime import cli
from pipelines.runtime.pool import map_on_cores
from pipelines.runtime.process import run_process
from schemas.errors import UsageError
from transforms import storage
from transforms.scoring.batches import score_in_batches
from transforms.scoring.counts import METRICS, Counts
from transforms.scoring.files import load_side, options_of_sides
from transforms.scoring.printing import extra_lines, f1_of, official_lines
from transforms.scoring.rules import MATCHES, ZERO_MATCHES, Request, make_request
from transforms.scoring.scores import RESAMPLES, Scores, score_request

# Fewer take a second or so, of which workers would save little and at a cost in CPU time.
_LEAST_BATCHES = 24


def _parser() -> argparse.ArgumentParser:
    parser = cli.new_parser("score", __doc__)
    parser.allow_abbrev = True  # corefud-scorer takes `--keep` for `--keep-singletons`.
    parser.add_argument("key", metavar="KEY", help="the gold file or folder")
    parser.add_argument("response", metavar="RESPONSE", help="the system's file or folder")

    flag = parser.add_argument_group("corefud-scorer's flags").add_argument
    flag("-m", "--metrics", nargs="*", choices=("all", *METRICS), default=["all"], help="to print")
    flag("-s", "--keep-singletons", action="store_true", help="score one-mention entities too")
    flag("-a", "--match", choices=MATCHES, default="head", help="of mentions; default head")
    flag("-x", "--exact-match", action="store_true", help="match exactly, whatever -a says")
    flag(
        "-z",
        "--zero-match-method",
        choices=ZERO_MATCHES,
        default="dependent",
        help="align zeros by position, by DEPS (default), or by owner as between notations",
    )

    flag = parser.add_argument_group("further output").add_argument
    flag("--json", action="store_true", help="print JSON, in percent and unrounded")
    flag("--per_document", action="store_true", help="add each document's scores")
    flag("--by_kind", action="store_true", help="add zero detection, and links by kind and person")
    flag("--bootstrap", action="store_true", help="add confidence intervals")
    flag("--compare", metavar="OTHER", help="test whether a second response differs significantly")
    flag("--resamples", type=cli.at_least(1), default=RESAMPLES, help=f"default {RESAMPLES}")
    flag("--confidence", type=float, default=0.95, help="of the intervals; default 0.95")
    flag("--seed", type=cli.at_least(0), default=0, help="of the resampling; default 0")
    flag("--write_clones", metavar="DIR", help="write key.conll and response.conll for scorer.pl")
    flag("--html", metavar="FILE", help="write a page that shows each error in its text")
    cli.add_read_flags(parser)
    return parser


def _counted(counts: Counts) -> dict[str, float]:
    sizes = {"key": counts.in_key, "response": counts.in_response, "correct": counts.correct}
    return sizes | counts.score()._asdict()


def _extras(scores: Scores, other: Scores | None, arguments: argparse.Namespace) -> dict[str, Any]:
    """The parts of the result that flags ask for."""
    resampling = (arguments.resamples, arguments.confidence, arguments.seed)
    extras: dict[str, Any] = {}
    if arguments.per_document:
        extras["documents"] = [
            {"source": key.source, "doc_id": key.id, **own}
            for (key, _), own in zip(scores.pairs, scores.per_document(), strict=True)
        ]
    if arguments.by_kind:
        extras["zero_detection"] = _counted(scores.zero_detection())
        extras["kinds"] = {kind: _counted(counts) for kind, counts in scores.by_kind().items()}
        if sources := scores.inferred_kinds():
            extras["inferred_kinds"] = sources
    if arguments.bootstrap:
        extras["intervals"] = {
            name: {"f1": f1_of(scores[name]), "low": low, "high": high}
            for name, (low, high) in scores.intervals(*resampling).items()
        }
    if other is not None:
        extras["comparison"] = {
            name: {"response": f1_of(scores[name]), "other": f1_of(other[name]), **result}
            for name, result in scores.compare(other, *resampling).items()
        }
    return extras


def _in_batches(arguments: argparse.Namespace, request: Request) -> Scores | None:
    """The quick way for large files, which keeps no documents."""
    flags = ("per_document", "by_kind", "compare", "write_clones", "html")
    if any(getattr(arguments, flag) for flag in flags):
        return None
    options = cli.read_options(arguments)
    on_cores = partial(map_on_cores, least=_LEAST_BATCHES)
    return score_in_batches(arguments.key, arguments.response, options, request, on_cores)


def _read_whole(arguments: argparse.Namespace, request: Request) -> tuple[Scores, Scores | None]:
    """The scores of the response, with every warning, and of the one to compare it with."""
    of_key, options = options_of_sides(cli.read_options(arguments))
    notes: list[str] = []
    key = load_side(arguments.key, of_key, notes)
    scores = score_request(key, load_side(arguments.response, options, notes), request)
    other = None
    if arguments.compare:
        other = score_request(key, load_side(arguments.compare, options, notes), request)
        scores.warnings += [f"--compare: {w}" for w in other.warnings if w not in scores.warnings]
    scores.warnings[:0] = notes
    return scores, other


def _clone_paths(folder: str) -> list[str]:
    return [storage.join(folder, name) for name in ("key.conll", "response.conll")]


def _check_outputs(arguments: argparse.Namespace) -> None:
    sides = filter(None, (arguments.key, arguments.response, arguments.compare))
    inputs = set(map(storage.canonical, sides))
    clones = _clone_paths(arguments.write_clones) if arguments.write_clones else []
    for path in filter(None, (arguments.html, *clones)):
        if storage.canonical(path) in inputs:
            raise UsageError(f"writing {path} would replace an input")


def _write_clones(scores: Scores, folder: str) -> None:
    from transforms.analysis.markers import detect_markers
    from transforms.formats.itcc.clones import write_pair

    for key, response in scores.pairs:  # Each copy names its marker.
        detect_markers(key)
        detect_markers(response)
    losses: Counter[str] = Counter()
    for path, text in zip(_clone_paths(folder), write_pair(scores.pairs, losses), strict=True):
        storage.write_bytes(path, text.encode())
    scores.warnings += (f"lost in the clones: {kind} ({n})" for kind, n in (+losses).items())


def _write_page(scores: Scores, arguments: argparse.Namespace) -> None:
    from transforms.pages.comparison import comparison_page

    page = comparison_page(scores, arguments.key, arguments.response)
    storage.write_bytes(arguments.html, page.encode())


def _run(argv: Sequence[str] | None) -> int:
    arguments = cli.parse_arguments(_parser(), argv)
    _check_outputs(arguments)
    match = "exact" if arguments.exact_match else arguments.match
    request = make_request(
        arguments.metrics, match, arguments.keep_singletons, arguments.zero_match_method
    )
    scores, other = _in_batches(arguments, request), None
    if scores is None:
        scores, other = _read_whole(arguments, request)
    extras = _extras(scores, other, arguments)
    if arguments.html:
        _write_page(scores, arguments)
    if arguments.write_clones:
        _write_clones(scores, arguments.write_clones)
    if arguments.json:
        print(json.dumps({**scores, **extras}, ensure_ascii=False), flush=True)
    else:
        lines = (*official_lines(scores), *extra_lines(extras, arguments.confidence))
        print("\n".join(lines), flush=True)
    for warning in scores.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    return cli.DONE


def main(argv: Sequence[str] | None = None) -> int:
    # All that is read lives to the end, so looking for garbage in it only costs time.
    gc.disable()
    try:
        return cli.run_command(lambda: _run(argv))
    finally:
        gc.enable()


if __name__ == "__main__":
    run_process(main)
