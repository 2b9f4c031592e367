"""Gathers statistics, agreement and findings from documents as they stream by."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import IO

from schemas.document import Document
from schemas.errors import Reject
from transforms.languages import DEFAULT_LANGUAGE
from transforms.report.agreement import Agreement, Layer, compare_layers
from transforms.report.checks import CHECKS, check_labels
from transforms.report.labels import prepare
from transforms.report.listing import Listing
from transforms.report.statistics import Json, Statistics

LISTS = ("document_counts", "findings", "document_agreement", "disagreements", "rejects")
# Past this many layers, each is compared with the first alone.
_MOST_PAIRED_LAYERS = 8


@dataclass(frozen=True)
class ReportOptions:
    language: str = DEFAULT_LANGUAGE
    window: int = 50
    scheme: str | None = None  # of `checks.SCHEMES`; None decides for each document
    layer: str | None = None  # the gold standard of the agreement; None is the first by name
    compare_layer: str | None = None  # None is every other
    limit: int = 1000  # entries of each kind that the result lists


class Report:
    """A report in the making. A list that has a temporary file in `files` is kept in full."""

    def __init__(
        self, options: ReportOptions, files: Mapping[str, IO[bytes]] | None = None
    ) -> None:
        self.options = options
        self.lists = {name: Listing(options.limit, (files or {}).get(name)) for name in LISTS}
        self.notes: Counter[str] = Counter()
        self._statistics = Statistics()
        self._agreements: dict[tuple[str, str], Agreement] = {}
        self._checked: Counter[str] = Counter()

    def add(self, document: Document) -> None:
        """Counts and checks a document's chosen layer. It gets its markers in place."""
        labels = prepare(document, self.options.language)
        name = {"file": document.file, "line": document.line, "document": document.id}
        if sizes := self._statistics.add(document, labels.profiles):
            self.lists["document_counts"].add(name | {"layer": document.layer} | sizes)
        if not document.mentions:
            return
        for check, findings in check_labels(labels, self.options.scheme).items():
            self._checked[check] += 1
            for finding in findings:
                self.lists["findings"].add(finding, check)
        if not document.has_morphology:
            self.notes["unchecked/documents without morphology, for markers, person and case"] += 1

    def compare_own_layers(self, document: Document) -> None:
        """Compares the layers of a document that was added."""
        layers = {**document.other_layers, str(document.layer): document.mentions}
        first, second = self.options.layer, self.options.compare_layer
        names = sorted(layers, key=lambda name: (name != first, name))
        if second is not None:
            pairs = [(name, second) for name in names if name != second and second in layers]
        elif len(names) > _MOST_PAIRED_LAYERS:
            pairs = [(names[0], name) for name in names[1:]]
        else:
            pairs = list(combinations(names, 2))
        for pair in pairs[:1] if second is not None and first is not None else pairs:
            self._compare(*(Layer(name, document, layers[name]) for name in pair))
        if not pairs and (document.layer is not None or second is not None):
            self.notes["uncompared/documents without a second layer"] += 1

    def compare(self, first: Document, second: Document, names: tuple[str, str]) -> None:
        """Compares a document that was added with another labeller's copy of it."""
        prepare(second, self.options.language)
        self._compare(
            Layer(names[0], first, first.mentions), Layer(names[1], second, second.mentions)
        )

    def _compare(self, first: Layer, second: Layer) -> None:
        counts, disagreements = compare_layers(first, second)
        scores = self._agreements.setdefault((first.name, second.name), Agreement()).add(counts)
        pair = {"first": first.name, "second": second.name}
        name = {"file": first.document.file, "document": first.document.id}
        self.lists["document_agreement"].add(pair | name | scores, str(pair))
        for each in disagreements:
            self.lists["disagreements"].add(pair | each, each["kind"])

    def reject(self, reject: Reject) -> None:
        self.lists["rejects"].add(asdict(reject))

    @property
    def has_agreement(self) -> bool:
        return bool(self._agreements)

    def result(self) -> Json:
        """Gives the report as JSON; docs/report.md describes it."""
        found = self.lists["findings"].counts
        notes = Counter(self.notes)
        if not self._agreements:  # Nobody expects agreement of a corpus with one labeller.
            del notes["uncompared/documents without a second layer"]
        return {
            **self._statistics.result(self.options.window),
            "agreement": [
                {"first": first, "second": second, **agreement.result()}
                for (first, second), agreement in sorted(self._agreements.items())
            ],
            "checks": {
                check: {"documents": self._checked[check], "findings": found[check]}
                for check in CHECKS
            },
            "notes": {note: count for note, count in sorted(notes.items()) if count},
            "list_lengths": {name: each.counts.total() for name, each in self.lists.items()},
            **{name: each.kept for name, each in self.lists.items()},
        }
