"""Which mention of the response stands for which mention of the key, by corefud-scorer's rules.

1. A span given twice in one entity counts once. Entities with one mention then go, unless kept.
2. Zeros of one sentence pair up by their dependencies: ten points for the F1 of (parent, relation)
   and one for the F1 of the parents alone.
3. Equal spans pair up. Under head matching their heads must be equal too.
4. The rest pair up, by the share of the key's span that is covered, if they have the same head
   (`head`), or if the response lies inside the key and holds its head (`partial`).

A span in two entities stays in both. Seen from the other side, it is in the later one.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Set
from dataclasses import dataclass, field
from functools import lru_cache

from transforms.scoring.assignment import best_matching
from transforms.scoring.spans import Dependencies, Entities, Span

Pairs = dict[int, int]


@dataclass(slots=True)
class Side:
    """One side's entities. Mentions are numbered so that equal ones, on either side, share one."""

    entities: list[dict[int, Span]] = field(default_factory=list)
    with_repeats: list[list[int]] = field(default_factory=list)
    entity_of: dict[int, int] = field(default_factory=dict)
    spans: dict[int, Span] = field(default_factory=dict)


@dataclass(slots=True)
class Alignment:
    """Both sides of a document, and for each key mention that was found, its response mention."""

    key: Side
    response: Side
    pairs: Pairs


def align(
    key: Entities, response: Entities, *, match: str, keep_singletons: bool, by_dependency: bool
) -> Alignment:
    """Pairs the mentions of one document."""
    numbers: dict[Hashable, int] = {}
    gold = _number(key, numbers, match == "head", keep_singletons)
    found = _number(response, numbers, match == "head", keep_singletons)

    pairs: Pairs = {}
    if by_dependency:
        pairs = _best_pairs(
            _zeros(gold), _zeros(found), _parents_of, _parents_of, _dependency_weight
        )
    used = set(pairs.values())
    pairs |= {n: n for n in gold.spans if n in found.spans and n not in pairs and n not in used}
    if match != "exact":
        used = set(pairs.values())
        missed = {n: span for n, span in gold.spans.items() if n not in pairs}
        extra = {n: span for n, span in found.spans.items() if n not in used}
        if match == "head":
            pairs |= _best_pairs(missed, extra, _head, _head, _covered_share)
        else:
            pairs |= _best_pairs(missed, extra, _head, _nodes, _inner_share)
    return Alignment(gold, found, pairs)


def _number(
    entities: Entities, numbers: dict[Hashable, int], with_head: bool, keep_singletons: bool
) -> Side:
    side = Side()
    for spans in entities:
        if len(spans) == 1 and not keep_singletons:
            continue
        entity: dict[int, Span] = {}
        listed = []
        for span in spans:
            identity = (span.sentence, span.nodes, span.head if with_head else None)
            number = numbers.setdefault(identity, len(numbers))
            entity.setdefault(number, span)
            listed.append(number)
        if len(entity) > 1 or keep_singletons:
            for number, span in entity.items():
                side.entity_of[number] = len(side.entities)
                side.spans.setdefault(number, span)
            side.entities.append(entity)
            side.with_repeats.append(listed)
    return side


def _best_pairs(
    key: dict[int, Span],
    response: dict[int, Span],
    wants: Callable[[Span], Iterable[Hashable]],
    offers: Callable[[Span], Iterable[Hashable]],
    weigh: Callable[[Span, Span], float],
) -> Pairs:
    """The heaviest pairing, among mentions of a sentence where one offers what the other wants."""
    if not key or not response:
        return {}
    rows, columns = in_text_order(key), in_text_order(response)
    offered = defaultdict(list)
    for column, number in enumerate(columns):
        span = response[number]
        for thing in offers(span):
            offered[span.sentence, thing].append((column, span))
    weights = [
        {
            column: weight
            for thing in wants(span)
            for column, other in offered.get((span.sentence, thing), ())
            if (weight := weigh(span, other))
        }
        for span in map(key.__getitem__, rows)
    ]
    return {rows[row]: columns[column] for row, column in best_matching(weights, len(columns))}


def in_text_order(spans: dict[int, Span]) -> list[int]:
    """The mentions' numbers by first node, then last node, then length."""
    return sorted(spans, key=lambda number: spans[number].position)


def _zeros(side: Side) -> dict[int, Span]:
    return {number: span for number, span in side.spans.items() if span.is_zero}


@lru_cache(maxsize=1 << 12)
def _parents(dependencies: Dependencies) -> Set[Hashable]:
    return frozenset(parent for parent, _ in dependencies)


def _parents_of(span: Span) -> Set[Hashable]:
    return _parents(span.dependencies)


def _head(span: Span) -> Iterable[Hashable]:
    return (span.head,)


def _nodes(span: Span) -> Iterable[Hashable]:
    return span.nodes


def _dependency_weight(key: Span, response: Span) -> float:
    return _likeness(key.dependencies, response.dependencies)


@lru_cache(maxsize=1 << 12)
def _likeness(key: Dependencies, response: Dependencies) -> float:
    return 10 * _set_f1(key, response) + _set_f1(_parents(key), _parents(response))


def _set_f1(first: Set[Hashable], second: Set[Hashable]) -> float:
    common = len(first & second)
    precision, recall = common / len(first), common / len(second)
    return 2 * precision * recall / (precision + recall) if common else 0.0


def _covered_share(key: Span, response: Span) -> float:
    return len(set(key.nodes).intersection(response.nodes)) / len(key.nodes)


def _inner_share(key: Span, response: Span) -> float:
    return len(response.nodes) / len(key.nodes) if set(key.nodes) >= set(response.nodes) else 0.0
