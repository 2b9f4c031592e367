"""Scores as text. The first lines are corefud-scorer's, to the letter, for scripts that read it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from transforms.scoring.scores import Scores


def official_lines(scores: Scores) -> Iterator[str]:
    rules = scores.rules
    singletons = ", singletons" if rules.keep_singletons else ""
    subject = f"coreferential mentions{singletons}, zeros (using {rules.zero_match} match method)"
    if rules.metrics == ("mor",):
        subject = ""
    match = "partial-corefud" if rules.match == "partial" else rules.match
    yield f"The scorer is evaluating {subject} using {match} match evaluation setting."
    yield f"The following metrics will be evaluated: {', '.join(rules.metrics)}"
    yield ""
    for name, (recall, precision, f1) in scores.metrics.items():
        yield name
        yield f"Recall: {recall:.2f}  Precision: {precision:.2f}  F1: {f1:.2f}"
    if "conll" in scores:
        yield f"CoNLL score: {scores['conll']:.2f}"


def extra_lines(extras: Mapping[str, Any], confidence: float) -> Iterator[str]:
    """A table for each part of the JSON that the official scorers lack."""
    interval = f"{100 * confidence:g}% interval"
    if documents := extras.get("documents"):
        names = [name for name in documents[0] if name not in ("source", "doc_id")]
        has_sources = len({row["source"] for row in documents}) > 1
        labels = ["source", "doc_id"] if has_sources else ["doc_id"]
        rows = (
            [*(row[label] for label in labels), *(f1_of(row[name]) for name in names)]
            for row in documents
        )
        yield from _table("F1 by document", [*labels, *names], rows, len(labels))
    for part, title in (("zero_detection", "Zeros found"), ("kinds", "Anaphors linked correctly")):
        if part in extras:
            groups = extras[part] if part == "kinds" else {"dropped": extras[part]}
            header = ["kind", "key", "response", "correct", "recall", "precision", "f1"]
            rows = ([kind, *(row[name] for name in header[1:])] for kind, row in groups.items())
            yield from _table(title, header, rows)
    if sources := extras.get("inferred_kinds"):
        title = "Zeros whose kind or person is not in their file"
        yield from _table(title, ["taken from", "zeros"], sources.items())
    if intervals := extras.get("intervals"):
        rows = ([name, *bounds.values()] for name, bounds in intervals.items())
        yield from _table(f"F1 and its {interval}", ["metric", "f1", "low", "high"], rows)
    if comparison := extras.get("comparison"):
        header = ["metric", "response", "other", "difference", "low", "high", "p"]
        rows = (
            [name, *(row[column] for column in header[1:-1]), f"{row['p']:.4f}"]
            for name, row in comparison.items()
        )
        yield from _table(
            f"F1 of the other response, the difference and its {interval}", header, rows
        )


def f1_of(value: float | Mapping[str, float]) -> float:
    """A metric's F1, or the CoNLL average, which is one already."""
    return value["f1"] if isinstance(value, Mapping) else value


def _table(
    title: str, header: Sequence[str], rows: Iterable[Sequence[object]], labels: int = 1
) -> Iterator[str]:
    """The first `labels` columns are aligned left, and the figures right."""
    cells = [header, *([f"{v:.2f}" if isinstance(v, float) else str(v) for v in r] for r in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    yield from ("", title)
    for row in cells:
        yield "  ".join(
            cell.ljust(width) if index < labels else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
