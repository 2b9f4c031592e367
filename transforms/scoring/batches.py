"""Scores two large files a few documents at a time, so that several cores can share the work.

Reading is more than half of the work, and documents are scored apart from each other. This takes
only the usual case, in which both files hold the same documents in the same order. At any
surprise it gives up, and reading the files whole then explains what is wrong.
"""

import importlib
import os
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

from schemas.document import Document
from schemas.errors import ProdropError
from schemas.limits import MAX_DOCUMENT_WORDS
from transforms.formats.registry import FORMATS
from transforms.reading.inputs import ReadOptions, find_inputs
from transforms.reading.loading import load_piece, piece_bytes
from transforms.reading.pieces import Piece, cut_source
from transforms.scoring.counts import Tally
from transforms.scoring.files import options_of_sides, reading_notes
from transforms.scoring.oddities import Oddities, oddity_warnings
from transforms.scoring.pairing import pair_documents
from transforms.scoring.rules import Request, Rules, choose_rules
from transforms.scoring.scores import Scores, count_spans

BATCH_WORDS = 10_000  # so few that a batch stays in the processor's cache
LEAST_BYTES = 1 << 19  # Less is read whole sooner than NumPy is imported.


class _Batch(NamedTuple):
    """The same documents of both files."""

    key: list[Piece]
    response: list[Piece]


class _Result(NamedTuple):
    rules: Rules
    warnings: list[str]  # about the rules
    tallies: list[Tally]
    oddities: Oddities
    repairs: list[Counter[str]]  # of the key and of the response


class _SurpriseError(ProdropError):
    """The files must be read whole."""


Map = Callable[[Callable[[_Batch], _Result], Iterable[_Batch]], Iterable[_Result]]


def score_in_batches(
    key: str, response: str, options: ReadOptions, request: Request, map_batches: Map = map
) -> Scores | None:
    """The scores, without their documents, or None where the files must be read whole."""
    options = replace(options, whole_words=MAX_DOCUMENT_WORDS)
    try:
        batches = _batches(key, response, options)
        first, *_ = results = list(map_batches(partial(_score_batch, options, request), batches))
    except ProdropError:
        return None
    if any((each.rules, each.warnings) != (first.rules, first.warnings) for each in results):
        return None
    warnings = []
    for side, path in enumerate((key, response)):
        warnings += reading_notes(path, sum((each.repairs[side] for each in results), Counter()))
    warnings += first.warnings
    warnings += oddity_warnings(sum((each.oddities for each in results), Counter()), first.rules)
    return Scores([], [tally for each in results for tally in each.tallies], first.rules, warnings)


def _batches(key: str, response: str, options: ReadOptions) -> Iterator[_Batch]:
    """Cuts the response before the same documents as the key."""
    gold = _pieces(key, options)
    starts = [piece.first_number for piece in gold]
    found = _pieces(response, options, starts)
    if not {piece.first_number for piece in found}.issuperset(starts):
        raise _SurpriseError
    importlib.import_module("transforms.scoring.skimmed")  # once, and not in each worker
    groups = groupby(found, lambda piece: bisect(starts, piece.first_number))
    for piece, (_, group) in zip(gold, groups, strict=True):
        yield _Batch([piece], list(group))


def _pieces(path: str, options: ReadOptions, also_before: Sequence[int] = ()) -> list[Piece]:
    """Takes only a file in which each worker can seek to its own pieces."""
    can_seek = os.path.isfile(path) and not path.lower().endswith(".gz")
    inputs = find_inputs([path], options) if can_seek else None
    if not inputs or inputs.rejects or not FORMATS[inputs.sources[0][0].format].cuts:
        raise _SurpriseError
    pieces = cut_source(inputs.sources[0], options, also_before=also_before, words=BATCH_WORDS)
    is_small = sum(piece.size for piece in pieces) < LEAST_BYTES
    if is_small or any(piece.continues or piece.refused for piece in pieces):
        raise _SurpriseError
    return pieces


def _may_skim(options: ReadOptions, request: Request, batch: _Batch) -> bool:
    formats = {piece.files[0].format for side in batch for piece in side}
    is_placed = formats == {"corefud"} and request.zero_match != "owner"
    return is_placed and options.encoding in (None, "utf-8")


def _score_batch(options: ReadOptions, request: Request, batch: _Batch) -> _Result:
    repairs: list[Counter[str]] = [Counter(), Counter()]
    if _may_skim(options, request, batch):
        from transforms.scoring.skimmed import skimmed_spans

        if spans := skimmed_spans(*map(_texts, batch)):
            corefud = Document("", format="corefud")
            rules = choose_rules([(corefud, corefud)], request, [])
            return _Result(rules, [], *count_spans(spans, rules), repairs)
    key, response = map(_documents, batch, options_of_sides(options), repairs)
    warnings: list[str] = []
    pairs = pair_documents(key, response, warnings)
    if warnings or any(gold.id != found.id for gold, found in pairs):
        raise _SurpriseError
    rules = choose_rules(pairs, request, warnings)
    return _Result(rules, warnings, *count_spans(map(rules.mentions, pairs), rules), repairs)


def _texts(pieces: list[Piece]) -> list[tuple[bytes, str]]:
    return [(data, piece.preamble) for piece in pieces for data in piece_bytes(piece)]


def _documents(pieces: list[Piece], options: ReadOptions, repairs: Counter[str]) -> list[Document]:
    items = [item for p in pieces for item in load_piece(p, piece_bytes(p), options, repairs)]
    documents = [item for item in items if isinstance(item, Document)]
    if len(documents) < len(items):
        raise _SurpriseError
    return documents
