"""Scoring in one call, from files or documents."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from schemas.document import Document
from transforms.formats.json.shapes import PREDICTIONS
from transforms.reading.inputs import ReadOptions
from transforms.reading.loading import load_documents
from transforms.scoring.scores import Scores, score_documents

Input = str | os.PathLike[str] | Document | Iterable[Document]

_SCORED_AS_GIVEN = "repaired/the same mention twice"


def options_of_sides(options: ReadOptions) -> tuple[ReadOptions, ReadOptions]:
    """A trainer's file has both sides: the key is never its predictions, and the response is."""
    options = replace(options, may_be_written=False)
    key = replace(options, layer=None) if options.layer in PREDICTIONS else options
    return key, replace(options, is_response=True)


def load_side(side: Input, options: ReadOptions, notes: list[str]) -> list[Document]:
    """Reads a file, folder or glob, and notes what its reader repaired or passed over."""
    if not isinstance(side, str | os.PathLike):
        return [side] if isinstance(side, Document) else list(side)
    counts: Counter[str] = Counter()
    documents = load_documents([os.fspath(side)], options, counts)
    notes += reading_notes(os.fspath(side), counts)
    return documents


def reading_notes(path: str, counts: Counter[str]) -> list[str]:
    return [
        f"{path}: {kind.replace('/', ': ')} ({count})"
        for kind, count in sorted(counts.items())
        if kind != _SCORED_AS_GIVEN
    ]


def score(
    key: Input,
    response: Input,
    *,
    metrics: Iterable[str] = ("all",),
    match: str = "head",
    keep_singletons: bool = False,
    zero_match: str = "dependent",
    encoding: str | None = None,
) -> Scores:
    """Scores a response against a key, each a file, a folder or documents, in any notation."""
    notes: list[str] = []
    of_key, of_response = options_of_sides(ReadOptions(encoding=encoding))
    scores = score_documents(
        load_side(key, of_key, notes),
        load_side(response, of_response, notes),
        metrics=metrics,
        match=match,
        keep_singletons=keep_singletons,
        zero_match=zero_match,
    )
    scores.warnings[:0] = notes
    for warning in scores.warnings:
        warnings.warn(warning, stacklevel=2)
    return scores
