"""What became of each mention, and how well each kind of mention was found and linked."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from transforms.scoring.alignment import Alignment, Side, in_text_order
from transforms.scoring.counts import Counts
from transforms.scoring.spans import KINDS, OVERT, Span

DROPPED = "dropped"


class Verdict(StrEnum):
    """How the response treated a mention. An anaphor is any mention but its entity's first."""

    FIRST = "first"  # found, and an anaphor on neither side
    CORRECT = "correct"  # in one entity with an earlier mention of its own
    WRONG_LINK = "wrong_link"  # an anaphor on both sides, but with no earlier mention of its own
    UNLINKED = "unlinked"  # found, but only the key has it as an anaphor
    FALSE_LINK = "false_link"  # found, but only the response has it as an anaphor
    MISSED = "missed"  # only in the key
    EXTRA = "extra"  # only in the response


class Outcome(NamedTuple):
    """A mention on one side or both, with the mention before it in its entity on each."""

    verdict: Verdict
    key: Span | None
    response: Span | None
    key_antecedent: Span | None
    response_antecedent: Span | None

    @property
    def span(self) -> Span:
        """The key's mention, or the response's where the key has none."""
        return next(span for span in (self.key, self.response) if span)


def outcomes(alignment: Alignment, keep_singletons: bool) -> list[Outcome]:
    """Every mention's outcome, in text order, from an alignment that has the singletons.

    Singletons are aligned even when they are not scored, so that a mention that was found and left
    alone is `unlinked` rather than `missed`.
    """
    key, response = alignment.key, alignment.response
    antecedents = _antecedents(response)

    def is_scored(side: Side, number: int) -> bool:
        return keep_singletons or len(side.entities[side.entity_of[number]]) > 1

    results = []
    for entity in key.entities:
        before: Span | None = None
        earlier = set()
        for number in in_text_order(entity):
            span, twin = entity[number], alignment.pairs.get(number)
            if twin is None:
                if keep_singletons or len(entity) > 1:
                    results.append(Outcome(Verdict.MISSED, span, None, before, None))
            elif len(entity) > 1 or is_scored(response, twin):
                chosen, target = antecedents[twin], response.entity_of[twin]
                verdict = _verdict(before is not None, chosen is not None, target in earlier)
                results.append(Outcome(verdict, span, response.spans[twin], before, chosen))
                earlier.add(target)
            before = span
    found = set(alignment.pairs.values())
    results += [
        Outcome(Verdict.EXTRA, None, span, None, antecedents[number])
        for number, span in response.spans.items()
        if number not in found and is_scored(response, number)
    ]
    return sorted(results, key=lambda outcome: outcome.span.position)


def _antecedents(side: Side) -> dict[int, Span | None]:
    antecedents: dict[int, Span | None] = {}
    for entity in side.entities:
        before = None
        for number in in_text_order(entity):
            antecedents[number], before = before, entity[number]
    return antecedents


def _verdict(in_key: bool, in_response: bool, with_its_own: bool) -> Verdict:
    if not in_key:
        return Verdict.FALSE_LINK if in_response else Verdict.FIRST
    if not in_response:
        return Verdict.UNLINKED
    return Verdict.CORRECT if with_its_own else Verdict.WRONG_LINK


def zero_detection(alignment: Alignment) -> Counts:
    """The zeros found, whatever they were linked to."""
    key, response = alignment.key.spans, alignment.response.spans
    found = sum(key[k].is_zero and response[r].is_zero for k, r in alignment.pairs.items())
    in_key, in_response = (sum(span.is_zero for span in side.values()) for side in (key, response))
    return Counts(found, in_key, found, in_response)


def linking_by_kind(results: Iterable[Outcome]) -> dict[str, Counts]:
    """The anaphors linked correctly, by kind and by person. A found one has the key's kind."""
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for outcome in results:
        span = outcome.span
        for name in filter(None, (span.kind, DROPPED if span.is_zero else None, span.person)):
            groups[name]["correct"] += outcome.verdict is Verdict.CORRECT
            groups[name]["key"] += outcome.key_antecedent is not None
            groups[name]["response"] += outcome.response_antecedent is not None
    kinds = [name for name in (OVERT, DROPPED, *KINDS) if name in groups]
    persons = sorted(groups.keys() - kinds, key=lambda name: (name.endswith("pl"), name))
    return {
        name: Counts(group["correct"], group["key"], group["correct"], group["response"])
        for name in kinds + persons
        if (group := groups[name])["key"] or group["response"]
    }
