"""Adds up what was gathered from documents as they stream by."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from typing import IO

from schemas.errors import Reject
from transforms.report.agreement import Agreement
from transforms.report.checks import CHECKS
from transforms.report.gathering import NO_SECOND_LAYER, Gathered, ReportOptions
from transforms.report.listing import Listing
from transforms.report.statistics import Json, Statistics

LISTS = ("document_counts", "findings", "document_agreement", "disagreements", "rejects")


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

    def add(self, gathered: Gathered) -> None:
        """Takes the next documents. The result is the same however they were divided."""
        self.notes.update(gathered.notes)
        self._checked.update(gathered.checked)
        self._statistics.merge(gathered.statistics)
        for name, part in gathered.parts:
            if sizes := self._statistics.join(part):
                self.lists["document_counts"].add(name | sizes)
        for finding in gathered.findings:
            self.lists["findings"].add(finding, finding["check"])
        for (first, second), name, counts, disagreements in gathered.comparisons:
            scores = self._agreements.setdefault((first, second), Agreement()).add(counts)
            pair = {"first": first, "second": second}
            self.lists["document_agreement"].add(pair | name | scores, str(pair))
            for each in disagreements:
                self.lists["disagreements"].add(pair | each, each["kind"])
        for reject in gathered.rejects:
            self.reject(reject)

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
            del notes[NO_SECOND_LAYER]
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
