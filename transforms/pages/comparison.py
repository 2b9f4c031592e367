"""The page of `score --html`: key and response side by side, with what became of each mention."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from schemas.document import Document
from transforms.analysis.markers import detect_markers
from transforms.pages.descriptions import KINDS
from transforms.pages.marked_text import Column, MarkedText, entity_labels
from transforms.pages.marks import Mark
from transforms.pages.render import render
from transforms.pages.surface import Block, voices
from transforms.scoring.assignment import best_matching
from transforms.scoring.kinds import ANALYZER
from transforms.scoring.outcomes import Outcome, Verdict
from transforms.scoring.scores import DocumentOutcomes, Scores
from transforms.scoring.spans import Span


class Judgement(NamedTuple):
    """What the filters and the tables call a verdict, and how the page explains it."""

    group: str
    explanation: str


_JUDGEMENTS = {
    Verdict.MISSED: Judgement("missed", "missed: only the key has this mention"),
    Verdict.EXTRA: Judgement("extra", "extra: only the response has this mention"),
    Verdict.WRONG_LINK: Judgement("wrong", "wrongly linked: to another entity"),
    Verdict.FALSE_LINK: Judgement("wrong", "wrongly linked: in the key it starts a chain"),
    Verdict.UNLINKED: Judgement("unlinked", "unlinked: in the response it starts a chain"),
    Verdict.CORRECT: Judgement("correct", "correct: linked to its own entity"),
    Verdict.FIRST: Judgement("correct", "correct: starts a chain on both sides"),
}
_UNSCORED = Judgement("unscored", "not scored: a singleton, or given twice")
_GROUPS = {
    "missed": "missed",
    "extra": "extra",
    "wrong": "wrongly linked",
    "unlinked": "unlinked",
    "correct": "correct",
}


class Compared(NamedTuple):
    rows: list[Block]
    text: MarkedText
    key: Column
    response: Column


def comparison_page(scores: Scores, key_name: str, response_name: str) -> str:
    results = scores.outcomes()
    by_document = [Counter(map(_group, result.outcomes)) for result in results]
    rows = list(map(_rows, results))
    by_kind = Counter(
        (_kind(outcome, own), _group(outcome))
        for result, own in zip(results, rows, strict=True)
        for outcome in result.outcomes
    )
    kinds = {kind for kind, _ in by_kind} | {"overt"}
    return render(
        "comparison.html",
        scores=scores,
        key_name=key_name,
        response_name=response_name,
        groups=_GROUPS,
        kinds=KINDS,
        counted_kinds=[kind for kind in KINDS if kind in kinds],
        by_kind=by_kind,
        documents=list(zip(results, by_document, scores.per_document(), strict=True)),
        texts=map(_compared, results, rows),
    )


def _group(outcome: Outcome) -> str:
    return _JUDGEMENTS[outcome.verdict].group


def _rows(result: DocumentOutcomes) -> list[Block]:
    """A side whose format has no anchors or speakers takes them from the other."""
    sides = zip(voices(result.key), voices(result.response), strict=True)
    return [key if key.is_anchors or key.turn else response for key, response in sides]


def _kind(outcome: Outcome, rows: list[Block]) -> str:
    return "anchor" if rows[outcome.span.sentence].is_anchors else outcome.span.kind


def _compared(result: DocumentOutcomes, rows: list[Block]) -> Compared:
    text, labels = MarkedText(), entity_labels(result.key)
    key, in_key = _add_side(text, result.key, labels, "Key")
    response, in_response = _add_side(text, result.response, _like(labels, result), "Response")
    for mark in text.marks:
        _judge(mark, _UNSCORED)
        if rows[mark.sentence].is_anchors:
            mark.facets["kind"] = mark.facts["Tag"] = "anchor"
    for outcome in result.outcomes:
        gold = in_key[id(outcome.key.mention)] if outcome.key else None
        found = in_response[id(outcome.response.mention)] if outcome.response else None
        for mark in filter(None, (gold, found)):
            _judge(mark, _JUDGEMENTS[outcome.verdict])
            mark.facets["kind"] = _kind(outcome, rows)
            mark.facts |= _counted_as(outcome.span)
            mark.links = list(_antecedents(outcome, in_key, in_response))
        if gold and found:
            gold.twin, found.twin = found.number, gold.number
            gold.facts = found.facts = _both(gold.facts, found.facts)
    return Compared(rows, text, key, response)


def _add_side(
    text: MarkedText, document: Document, labels: dict[str, int], side: str
) -> tuple[Column, dict[int, Mark]]:
    """Marks a side, and gives its marks by the `id` of their mentions."""
    mentions = sorted([*document.mentions, *document.repeats], key=lambda each: each.position)
    tagged = replace(document, mentions=[replace(each) for each in mentions], other_layers={})
    detect_markers(tagged)
    column = text.add(tagged, labels, side)
    return column, dict(zip(map(id, mentions), column.mentions, strict=True))


def _like(key_labels: dict[str, int], result: DocumentOutcomes) -> dict[str, int]:
    """Gives a chain of the response the number of the key's chain that it stands for, if any."""
    rows = {entity: row for row, entity in enumerate(result.response.chains)}
    shared: list[dict[int, float]] = [{} for _ in rows]
    for outcome in result.outcomes:
        if outcome.key and outcome.response:
            weights = shared[rows[outcome.response.mention.entity]]
            column = key_labels[outcome.key.mention.entity] - 1
            weights[column] = weights.get(column, 0) + 1
    matched = dict(best_matching(shared, len(key_labels)))
    unused = count(len(key_labels) + 1)
    return {
        name: matched[row] + 1 if row in matched else next(unused) for name, row in rows.items()
    }


def _judge(mark: Mark, judgement: Judgement) -> None:
    mark.style = mark.facets["verdict"] = judgement.group
    mark.facts = {"Verdict": ""} | mark.facts | {"Verdict": judgement.explanation}


def _counted_as(span: Span) -> dict[str, str]:
    """The filters go by the scorer's kind, so the card says where that is not the file's own."""
    if not span.inferred_from:
        return {}
    kind = " ".join(filter(None, (KINDS[span.kind], span.person)))
    source = (
        "the analyser’s guess"
        if span.inferred_from == ANALYZER
        else f"from the {span.inferred_from}"
    )
    return {"Counted as": f"{kind} ({source})"}


def _both(key: dict[str, str], response: dict[str, str]) -> dict[str, str]:
    """The facts of a mention that both sides have, with the response's where they differ."""
    facts = {}
    for name, value in key.items():
        facts[name] = value
        if response.get(name, value) != value:
            facts[f"Response’s {name.lower()}"] = response[name]
    return facts


def _antecedents(
    outcome: Outcome, in_key: dict[int, Mark], in_response: dict[int, Mark]
) -> Iterator[tuple[str, int]]:
    if outcome.key_antecedent:
        yield "Key’s antecedent", in_key[id(outcome.key_antecedent.mention)].number
    if outcome.response_antecedent:
        yield "Response’s antecedent", in_response[id(outcome.response_antecedent.mention)].number
