"""What a caller asks for, and the rules that follow from it for a given key and response."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from schemas.document import Document
from schemas.errors import UsageError, excerpt
from transforms.scoring import spans
from transforms.scoring.alignment import Alignment, align
from transforms.scoring.conll_metrics import MOST_REPEATS
from transforms.scoring.counts import METRICS
from transforms.scoring.pairing import Pair
from transforms.scoring.spans import Span

MATCHES = ("exact", "partial", "head")
ZERO_MATCHES = ("linear", "dependent", "owner")
_CONLL_2012 = ("ontonotes", "clones")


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
        """Two CoNLL-2012 files with the same lines are aligned by those lines in any case."""
        return self.zero_match == "dependent" and (self.by_owner or not self.conll_rules)

    def mentions(self, pair: Pair, *, described: bool = False) -> tuple[list[Span], list[Span]]:
        """The key's mentions and the response's."""
        key, response = pair
        if self.by_owner:
            return spans.by_owner(key, response), spans.by_owner(response, key)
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


def check_choices(metrics: Iterable[str], match: str, zero_match: str) -> tuple[str, ...]:
    """Refuses an unknown choice, and returns the metrics with `all` spelled out."""
    names = tuple(dict.fromkeys([metrics] if isinstance(metrics, str) else metrics))
    for what, values, known in (
        ("metric", names, ("all", *METRICS)),
        ("match", [match], MATCHES),
        ("zero match", [zero_match], ZERO_MATCHES),
    ):
        for value in values:
            if value not in known:
                raise UsageError(f"unknown {what} {excerpt(value)}; choose from {', '.join(known)}")
    return METRICS if "all" in names or not names else names


def choose_rules(
    pairs: Sequence[Pair],
    metrics: tuple[str, ...],
    match: str,
    keep_singletons: bool,
    zero_match: str,
    warnings: list[str],
) -> Rules:
    """Fits the request to what the two notations can say, and warns where it must give way."""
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
    for side, documents in sides.items():
        mentions = [mention for document in documents for mention in document.mentions]
        bare = sum(mention.head is None and len(mention.words) > 1 for mention in mentions)
        if bare and match != "exact":
            warnings.append(f"{side} mentions without a head, whose first word is taken: {bare}")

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


class Irregularities:
    """Counts what is odd about one side, to say it once for all documents."""

    def __init__(self, side: str, rules: Rules) -> None:
        self._side, self._rules = side, rules
        self._mentions = self._scored = self._repeated = self._shared = self._unattached = 0

    def add(self, mentions: list[Span], scored: int) -> None:
        """Takes one document's mentions, and how many of them were not dropped as singletons."""
        self._mentions += len(mentions)
        self._scored += scored
        self._unattached += sum(span.is_zero and not span.dependencies for span in mentions)
        distinct = len({(span.sentence, span.nodes) for span in mentions})
        if distinct < len(mentions):
            placed = len({(span.sentence, span.nodes, span.mention.entity) for span in mentions})
            self._repeated += len(mentions) - placed
            self._shared += placed - distinct

    def warnings(self) -> list[str]:
        side, rules = self._side, self._rules
        notes = []
        if not self._mentions:
            notes.append(f"the {side} has no mentions, so every score is 0")
        elif not self._scored:
            notes.append(f"the {side} has no mentions but singletons, so every score is 0; see -s")
        elif rules.conll_rules and not rules.keep_singletons and self._scored < self._mentions:
            notes.append(f"the {side}'s singletons are left out; scorer.pl counts them, as -s does")
        if self._repeated or self._shared:
            scorer = "scorer.pl" if rules.conll_rules else "corefud-scorer"
            notes.append(
                f"repeated spans in the {side}: {self._repeated + self._shared} ({self._repeated} "
                f"within an entity, {self._shared} in two entities); scored as {scorer} does"
            )
            if rules.conll_rules and side == "response":
                notes[-1] += f", though it refuses to score more than {MOST_REPEATS}"
        if self._unattached and rules.by_dependency:
            notes.append(
                f"zeros without DEPS in the {side}, aligned by position: {self._unattached}"
            )
        return notes
