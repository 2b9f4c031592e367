"""Counts what is odd about a key and a response, to say it once for all their documents."""

from collections import Counter
from collections.abc import Iterator
from operator import attrgetter

from transforms.scoring.alignment import Side
from transforms.scoring.conll_metrics import MOST_REPEATS
from transforms.scoring.metrics import size
from transforms.scoring.rules import Rules
from transforms.scoring.spans import Span

Oddities = Counter[tuple[str, str]]  # by side and kind


def count_oddities(oddities: Oddities, side: str, mentions: list[Span], scored: Side) -> None:
    """Adds one side of one document: all its mentions, and those that the metrics saw."""
    oddities[side, "mentions"] += len(mentions)
    oddities[side, "scored"] += size(scored.with_repeats)
    for span in mentions:
        if span.is_zero and not span.dependencies:
            oddities[side, "unattached"] += 1
        elif not span.has_head and len(span.nodes) > 1:
            oddities[side, "headless"] += 1
    distinct = len(set(map(attrgetter("sentence", "nodes"), mentions)))
    if distinct < len(mentions):
        placed = len({(span.sentence, span.nodes, span.entity) for span in mentions})
        oddities[side, "twice"] += len(mentions) - placed
        oddities[side, "shared"] += placed - distinct


def oddity_warnings(oddities: Oddities, rules: Rules) -> Iterator[str]:
    for side in ("key", "response"):
        mentions, scored = oddities[side, "mentions"], oddities[side, "scored"]
        if not mentions:
            yield f"the {side} has no mentions, so every score is 0"
        elif not scored:
            yield f"the {side} has no mentions but singletons, so every score is 0; see -s"
        elif rules.conll_rules and scored < mentions:
            yield f"the {side}'s singletons are left out; scorer.pl counts them, as -s does"

        twice, shared = oddities[side, "twice"], oddities[side, "shared"]
        if twice or shared:
            scorer = "scorer.pl" if rules.conll_rules else "corefud-scorer"
            refuses = rules.conll_rules and side == "response"
            yield (
                f"repeated spans in the {side}: {twice + shared} ({twice} within an entity, "
                f"{shared} in two entities); scored as {scorer} does"
                + (f", though it refuses to score more than {MOST_REPEATS}" if refuses else "")
            )
        if (unattached := oddities[side, "unattached"]) and (rules.by_dependency or rules.by_owner):
            yield f"zeros without DEPS in the {side}, aligned by position: {unattached}"
        if (headless := oddities[side, "headless"]) and rules.match != "exact":
            yield f"{side} mentions without a head, whose first word is taken: {headless}"
