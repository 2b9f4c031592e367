"""What a caller asks for, and the rules that follow from it for a given key and response."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from schemas.document import Document
from schemas.errors import UsageError, excerpt
from transforms.scoring import spans
from transforms.scoring.alignment import Alignment, align
from transforms.scoring.counts import METRICS
from transforms.scoring.pairing import Pair
from transforms.scoring.spans import Span

MATCHES = ("exact", "partial", "head")
ZERO_MATCHES = ("linear", "dependent", "owner")
_CONLL_2012 = ("ontonotes", "clones")


class Request(NamedTuple):
    """The caller's choices."""

    metrics: tuple[str, ...]
    match: str
    keep_singletons: bool
    zero_match: str


@dataclass(frozen=True)
class Rules:
    """How a key and a response are compared."""

    metrics: tuple[str, ...]
    match: str
    keep_singletons: bool
    zero_match: str  # linear or dependent
    by_owner: bool  # zeros are laid out anew, and are no part of overt mentions
    conll_rules: bool  # `scorer.pl` decides, not corefud-scorer

    @property
    def by_dependency(self) -> bool:
        """Zeros laid out by owner are paired already, and `scorer.pl` goes by lines alone."""
        return self.zero_match == "dependent" and not (self.by_owner or self.conll_rules)

    def mentions(self, pair: Pair, *, described: bool = False) -> tuple[list[Span], list[Span]]:
        """The key's mentions and the response's."""
        key, response = pair
        if self.by_owner:
            return spans.by_owner(key, response, by_kind=self.zero_match == "dependent")
        return (
            spans.as_placed(key, described=described),
            spans.as_placed(response, described=described),
        )

    def align(self, key: list[Span], response: list[Span]) -> Alignment:
        """Pairs the mentions of one document."""
        gold, found = (
            spans.entities(spans.in_official_order(side, self.conll_rules))
            for side in (key, response)
        )
        return align(
            gold,
            found,
            match=self.match,
            keep_singletons=self.keep_singletons,
            by_dependency=self.by_dependency,
        )


def make_request(
    metrics: Iterable[str], match: str, keep_singletons: bool, zero_match: str
) -> Request:
    """Refuses an unknown choice, and spells out `all`."""
    names = tuple(dict.fromkeys([metrics] if isinstance(metrics, str) else metrics))
    for what, values, known in (
        ("metric", names, ("all", *METRICS)),
        ("match", [match], MATCHES),
        ("zero match", [zero_match], ZERO_MATCHES),
    ):
        for value in values:
            if value not in known:
                raise UsageError(f"unknown {what} {excerpt(value)}; choose from {', '.join(known)}")
    names = METRICS if "all" in names or not names else names
    return Request(names, match, keep_singletons, zero_match)


def choose_rules(pairs: Sequence[Pair], request: Request, warnings: list[str]) -> Rules:
    """Fits the request to what the two notations can say, and warns where it must give way."""
    metrics, match, keep_singletons, zero_match = request
    formats = {document.format for pair in pairs for document in pair}
    conll_rules = formats <= set(_CONLL_2012)
    sides = {"key": [key for key, _ in pairs], "response": [response for _, response in pairs]}
    headless = [side for side, documents in sides.items() if not _has_heads(documents)]
    if match != "exact" and headless:
        warnings.append(
            f"no mention heads in the {' and the '.join(headless)}, "
            f"so mentions are matched exactly, not by {match} match"
        )
        match = "exact"
    is_placed = formats == {"corefud"} or (conll_rules and all(map(_same_lines, pairs)))
    by_owner = zero_match == "owner" or not (is_placed and all(map(_all_placed, pairs)))
    method = "linear" if zero_match == "linear" else "dependent"
    return Rules(metrics, match, keep_singletons, method, by_owner, conll_rules)


def _has_heads(documents: Sequence[Document]) -> bool:
    """CorefUD always has: the official scorer takes a mention's first word if none is given."""
    others = [document for document in documents if document.format != "corefud"]
    heads = [m.head for document in others for m in document.mentions if len(m.words) > 1]
    return all(heads) and (bool(heads) or len(others) < len(documents))


def _same_lines(pair: Pair) -> bool:
    key, response = ([[node.id for node in s.empty_nodes] for s in d.sentences] for d in pair)
    return key == response


def _all_placed(pair: Pair) -> bool:
    return all(m.words or m.empty_nodes for document in pair for m in document.mentions)
