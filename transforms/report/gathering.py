"""Counts, compares and checks a run of documents, which any process can do by itself."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from schemas.document import Document
from schemas.errors import Reject
from transforms.languages import DEFAULT_LANGUAGE
from transforms.report.agreement import Layer, compare_layers
from transforms.report.checks import check_labels
from transforms.report.labels import prepare
from transforms.report.statistics import Json, Part, Statistics

NO_SECOND_LAYER = "uncompared/documents without a second layer"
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


class Comparison(NamedTuple):
    """Two labellers on one document."""

    labellers: tuple[str, str]
    name: Json
    counts: Counter[str]
    disagreements: list[Json]


@dataclass
class Gathered:
    """All that a `Report` takes from some documents. Its lists are in their order."""

    options: ReportOptions
    statistics: Statistics = field(default_factory=Statistics)
    parts: list[tuple[Json, Part]] = field(default_factory=list)  # each with its name
    checked: Counter[str] = field(default_factory=Counter)
    findings: list[Json] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)
    rejects: list[Reject] = field(default_factory=list)
    notes: Counter[str] = field(default_factory=Counter)

    def add(self, document: Document) -> None:
        """Counts and checks a document's chosen layer. It gets its markers in place."""
        labels = prepare(document, self.options.language)
        name = {"file": document.file, "line": document.line, "document": document.id}
        part = self.statistics.add(document, labels.profiles)
        self.parts.append((name | {"layer": document.layer}, part))
        if not document.mentions:
            return
        for check, findings in check_labels(labels, self.options.scheme).items():
            self.checked[check] += 1
            self.findings += findings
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
            self.notes[NO_SECOND_LAYER] += 1

    def compare(self, first: Document, second: Document, names: tuple[str, str]) -> None:
        """Compares a document that was added with another labeller's copy of it."""
        prepare(second, self.options.language)
        self._compare(
            Layer(names[0], first, first.mentions), Layer(names[1], second, second.mentions)
        )

    def _compare(self, first: Layer, second: Layer) -> None:
        name = {"file": first.document.file, "document": first.document.id}
        labellers = (first.name, second.name)
        self.comparisons.append(Comparison(labellers, name, *compare_layers(first, second)))
