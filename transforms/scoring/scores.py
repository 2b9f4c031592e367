"""Scores documents that are in memory, and holds all that can be asked of the result."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from schemas.document import Document
from schemas.errors import ProdropError, UsageError
from transforms.scoring import conll_metrics, outcomes
from transforms.scoring import metrics as corefud_metrics
from transforms.scoring.alignment import Alignment
from transforms.scoring.counts import Counts, Tally, add_up, conll_average, metric_score
from transforms.scoring.oddities import Oddities, count_oddities, oddity_warnings
from transforms.scoring.pairing import Pair, pair_documents
from transforms.scoring.rules import Request, Rules, choose_rules, make_request
from transforms.scoring.spans import Span

if TYPE_CHECKING:
    from transforms.scoring.significance import Sample

RESAMPLES = 2000
MOST_RESAMPLES = 100_000


class DocumentOutcomes(NamedTuple):
    """What became of each mention of one document."""

    key: Document
    response: Document
    outcomes: list[outcomes.Outcome]


class Scores(Mapping[str, Any]):
    """Reads like `score --json`: `scores["muc"]["f1"]`, `scores["conll"]`. All is in percent."""

    def __init__(
        self, pairs: list[Pair], tallies: list[Tally], rules: Rules, warnings: Iterable[str] = ()
    ) -> None:
        self.pairs, self.rules, self.warnings = pairs, rules, list(warnings)
        self._tallies = tallies
        total = add_up(tallies)
        self.metrics = {n: metric_score(total, n, rules.conll_rules) for n in rules.metrics}
        self._values: dict[str, Any] = {name: s._asdict() for name, s in self.metrics.items()}
        if (average := conll_average(total)) is not None:
            self._values["conll"] = average

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        figures = [f"{name} {score.f1:.2f}" for name, score in self.metrics.items()]
        figures += [f"conll {self['conll']:.2f}"] if "conll" in self else []
        return f"<Scores: {', '.join(figures)}>"

    def per_document(self) -> list["Scores"]:
        """Each document's own scores, in the order of `pairs`."""
        both = zip(self.pairs, self._tallies, strict=True)
        return [Scores([pair], [tally], self.rules) for pair, tally in both]

    def outcomes(self) -> list[DocumentOutcomes]:
        """For each document, which mentions were missed, extra, or rightly or wrongly linked."""
        return self._outcomes

    def zero_detection(self) -> Counts:
        """The zeros found, singletons too, whatever their links; `.score()` gives percentages."""
        return add_up({"": outcomes.zero_detection(each)} for each in self._full_alignments)[""]

    def by_kind(self) -> dict[str, Counts]:
        """The anaphors linked correctly, for each kind of mention and each person that occurs."""
        results = (outcome for document in self.outcomes() for outcome in document.outcomes)
        return outcomes.linking_by_kind(results)

    def inferred_kinds(self) -> dict[str, int]:
        """The zeros counted under a kind or person that their file lacks, by its source."""
        return _inferred_kinds(self._outcomes)

    def intervals(
        self, resamples: int = RESAMPLES, confidence: float = 0.95, seed: int = 0
    ) -> dict[str, tuple[float, float]]:
        """A bootstrap confidence interval for each F1 and the CoNLL average."""
        from transforms.scoring.significance import intervals

        return intervals(self._sample(resamples, confidence), resamples, confidence, seed)

    def compare(
        self, other: "Scores", resamples: int = RESAMPLES, confidence: float = 0.95, seed: int = 0
    ) -> dict[str, dict[str, float]]:
        """For each F1: the `difference` (other minus this), its `low` and `high`, and `p`."""
        from transforms.scoring.significance import paired_test

        if [key.id for key, _ in self.pairs] != [key.id for key, _ in other.pairs]:
            raise UsageError("only responses to the same key can be compared")
        for setting in ("metrics", "match", "keep_singletons", "zero_match"):
            ours, theirs = getattr(self.rules, setting), getattr(other.rules, setting)
            if ours != theirs:
                raise UsageError(
                    f"the two responses were not scored alike ({setting}: {ours} and {theirs}); "
                    "if only one of them has heads, match both exactly"
                )
        first, second = (each._sample(resamples, confidence) for each in (self, other))
        return paired_test(first, second, resamples, confidence, seed)

    def _sample(self, resamples: int, confidence: float) -> "Sample":
        from transforms.scoring.significance import Sample

        if not 0 < resamples <= MOST_RESAMPLES:
            raise UsageError(f"resamples must be from 1 to {MOST_RESAMPLES:,}, not {resamples:,}")
        if not 0 < confidence < 1:
            raise UsageError(f"confidence must lie between 0 and 1, not {confidence}")
        if len(self._tallies) < 2:
            raise ProdropError("intervals and tests resample documents, and the key has only one")
        return Sample(self._tallies, self.rules.metrics, self.rules.conll_rules)

    @cached_property
    def _outcomes(self) -> list[DocumentOutcomes]:
        from transforms.scoring.kinds import infer_kinds, sources_note

        results = []
        for pair, alignment in zip(self.pairs, self._full_alignments, strict=True):
            infer_kinds(pair, alignment)
            found = outcomes.outcomes(alignment, self.rules.keep_singletons)
            results.append(DocumentOutcomes(*pair, found))
        if sources := _inferred_kinds(results):
            self.warnings.append(sources_note(sources))
        return results

    @cached_property
    def _full_alignments(self) -> list[Alignment]:
        rules = replace(self.rules, keep_singletons=True)
        return [rules.align(*rules.mentions(pair, described=True)) for pair in self.pairs]


def _inferred_kinds(results: list[DocumentOutcomes]) -> dict[str, int]:
    spans = (outcome.span for result in results for outcome in result.outcomes)
    return dict(Counter(span.inferred_from for span in spans if span.inferred_from))


def score_documents(
    key: Sequence[Document],
    response: Sequence[Document],
    *,
    metrics: Iterable[str] = ("all",),
    match: str = "head",
    keep_singletons: bool = False,
    zero_match: str = "dependent",
) -> Scores:
    """Scores a response against a key. Neither is changed; see `Scores.warnings` for oddities."""
    return score_request(key, response, make_request(metrics, match, keep_singletons, zero_match))


def score_request(
    key: Sequence[Document], response: Sequence[Document], request: Request
) -> Scores:
    warnings: list[str] = []
    pairs = pair_documents(key, response, warnings)
    rules = choose_rules(pairs, request, warnings)
    tallies, oddities = count_spans(map(rules.mentions, pairs), rules)
    return Scores(pairs, tallies, rules, [*warnings, *oddity_warnings(oddities, rules)])


def count_spans(
    documents: Iterable[tuple[list[Span], list[Span]]], rules: Rules
) -> tuple[list[Tally], Oddities]:
    """Each document's counts, and what was odd in them all."""
    from_perl = [n for n in rules.metrics if rules.conll_rules and n in conll_metrics.METRICS]
    others = [name for name in rules.metrics if name not in from_perl]
    tallies: list[Tally] = []
    oddities: Oddities = Counter()
    for gold, found in documents:
        alignment = rules.align(gold, found)
        count_oddities(oddities, "key", gold, alignment.key)
        count_oddities(oddities, "response", found, alignment.response)
        tally = corefud_metrics.count(alignment, others)
        tallies.append(tally | conll_metrics.count(alignment, from_perl) if from_perl else tally)
    return tallies, oddities
