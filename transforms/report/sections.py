"""Lays a report out as tables, plots and lists, which the terminal and the page both show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from schemas.errors import Reject
from transforms.report.agreement import MEASURES, SCORES
from transforms.report.checks import CHECKS
from transforms.report.statistics import FORMS, Json

NO_MENTIONS = "This corpus has no mentions, so it has no chains to count and no labels to check."

_SIZES = {
    "documents": "Documents",
    "paragraphs": "Paragraphs",
    "sentences": "Sentences",
    "words": "Words",
    "overt_mentions": "Overt mentions",
    "anchors": "… of them anchors",
    "ellipses": "… of them ellipses",
    "dropped_mentions": "Dropped pronouns",
    "mentions": "All mentions",
    "entities": "Entities",
    "singletons": "… of them singletons",
    "multiply_annotated_words": "Words with several annotations",
}
_SHOWN_IF_ANY = ("paragraphs", "anchors", "ellipses")
_ROLES = {"subj": "subject", "obj": "object", "poss": "possessor"}
_MEASURES = {"characters": "mentions, by character", "roles": "mentions with their roles"}
_LENGTHS = (1, 2, 3, 4, 5, 6, 11, 21, 51)
_MENTIONS_BACK = (1, 2, 3, 6, 11, 21, 51, 101)
_SENTENCES_BACK = (0, 1, 2, 3, 6, 11, 21)


class Table(NamedTuple):
    """The first column names the rows, and the others hold figures."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    folded: bool = False  # too long to show unasked


class Plot(NamedTuple):
    """Bars, each the sum of its series."""

    title: str
    labels: Sequence[str]
    series: dict[str, list[int]]


class Entries(NamedTuple):
    """The first of `total` places to look at."""

    title: str
    total: int
    entries: list[Json]


@dataclass
class Section:
    id: str
    title: str
    notes: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    lists: list[Entries] = field(default_factory=list)


def figure(value: float | None) -> str:
    return "–" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:,.1f}"


def _row(name: str, *values: float | None) -> list[str]:
    return [name, *map(figure, values)]


def _rest(share: float | None) -> float | None:
    return None if share is None else 100 - share


def location(entry: Json) -> str:
    """`FILE:LINE`, and where lines say little, the place in the document."""
    where = entry["file"] + (f":{entry['line']}" if entry["line"] else "")
    if entry["turn"] is not None:
        return f"{where} ({entry['document']}, turn {entry['turn']})"
    return (
        where if entry["line"] else f"{where} ({entry['document']}, sentence {entry['sentence']})"
    )


def _binned(title: str, starts: Sequence[int], series: dict[str, dict[str, int]]) -> Plot:
    ends = [start - 1 for start in starts[1:]]
    labels = [f"{a}" if a == b else f"{a}–{b}" for a, b in zip(starts, ends, strict=False)]
    bins = list(zip(starts, [*ends, float("inf")], strict=True))
    sums = {
        name: [sum(n for value, n in counts.items() if a <= int(value) <= b) for a, b in bins]
        for name, counts in series.items()
    }
    return Plot(title, [*labels, f"{starts[-1]}+"], sums)


def _size(report: Json) -> Section:
    rows = [
        _row(name, report[k]) for k, name in _SIZES.items() if report[k] or k not in _SHOWN_IF_ANY
    ]
    spread = ("mean", "std", "min", "max")
    each = [
        _row(_SIZES[k], *map(values.get, spread)) for k, values in report["per_document"].items()
    ]
    columns = ("words", "overt_mentions", "dropped_mentions", "entities")
    listed = [_row(row["document"], *map(row.get, columns)) for row in report["document_counts"]]
    tables = [
        Table("Corpus", ("", "total"), rows),
        Table("Per document", ("", *spread), each),
        Table(
            _some("Each document", len(listed), report["documents"]),
            ("", "words", "overt", "dropped", "entities"),
            listed,
            folded=True,
        ),
    ]
    note = NO_MENTIONS if report["documents"] else "No document could be read."
    return Section("size", "Size", [] if report["mentions"] else [note], tables)


def _some(title: str, listed: int, total: int) -> str:
    return title if listed >= total else f"{title}: the first {listed:,} of {total:,}"


def _markers(report: Json) -> Section:
    labelled, found = report["dropped_by_tag"], report["markers_by_tag"]
    tags = [tag for tag, count in labelled.items() if count or tag in found]
    rows = [
        _row(tag, labelled[tag], *found.get(tag, dict.fromkeys("abc")).values()) for tag in tags
    ]
    header = ("", "labelled", "dropped", "with overt", "compound")
    note = (
        "The first column counts the labels. The others count the markers in the morphology, "
        "labelled or not: with nothing overt, with an overt subject or possessor, or in a compound."
    )
    section = Section("markers", "Markers", [note], [Table("By tag", header, rows)])
    if report["dropped_mentions"]:
        bars = {"dropped": [labelled[tag] for tag in tags]}
        section.plots.append(Plot("Labelled dropped pronouns", tags, bars))
    return section


def _roles(report: Json) -> Section:
    shares = report["shares"]
    roles = {_ROLES.get(k, k): n for k, n in report["roles"].items() if any(n.values())}
    clauses = {f"in a {k} clause": n for k, n in report["clauses"].items() if any(n.values())}
    counts = [_row(name, *n.values(), sum(n.values())) for name, n in (roles | clauses).items()]
    nulls = [shares[key] for key in ("null", "null_among_subjects", "null_among_non_subjects")]
    subject = shares["subject"]
    percentages = [
        _row("share of mentions", None if subject is None else 100.0, subject, _rest(subject)),
        _row("null", *nulls),
        _row("overt", *map(_rest, nulls)),
    ]
    tables = [
        Table("Roles and forms, in percent", ("", "all", "subject", "non-subject"), percentages),
        Table("Mentions by role", ("", *FORMS, "all"), counts),
    ]
    bars = {form: [n[form] for n in roles.values()] for form in FORMS}
    plots = [Plot("Mentions by role", list(roles), bars)] if roles else []
    return Section("roles", "Roles and forms", [], tables, plots)


def _chains(report: Json) -> Section:
    lengths = {
        "Mentions a chain": report["chain_lengths"],
        "Words a mention, with zeros as 0": report["mention_lengths"],
    }
    rows = [_row(name, each["mean"], each["median"], each["max"]) for name, each in lengths.items()]
    plot = _binned("Chains by length", _LENGTHS, {"chains": report["chain_lengths"]["counts"]})
    table = Table("Lengths", ("", "mean", "median", "max"), rows)
    return Section("chains", "Chains", [], [table], [plot])


def _distances(report: Json) -> Section:
    groups, window = report["distances"], report["window"]
    whole = groups["all"]
    section = Section("distances", "Antecedent distances")
    if not whole["anaphors"]:
        section.notes.append("No mention has an earlier one in its chain.")
        return section
    section.notes.append(
        f"--window {window} reaches the nearest antecedent of {whole['within_window']:,} of "
        f"{whole['anaphors']:,} anaphors ({figure(whole['within_window_percent'])}%)."
    )
    each = list(groups.values())
    rows = [
        _row("Anaphors", *(group["anaphors"] for group in each)),
        _row(f"Within {window} mentions, %", *(group["within_window_percent"] for group in each)),
        *(
            _row(f"Window that reaches {share}%", *(group["window_for"][share] for group in each))
            for share in whole["window_for"]
        ),
    ]
    for unit, starts in (("mentions", _MENTIONS_BACK), ("sentences", _SENTENCES_BACK)):
        key = f"in_{unit}"
        rows.append(_row(f"Median, in {unit}", *(group[key]["median"] for group in each)))
        counts = {form: groups[form][key]["counts"] for form in FORMS}
        section.plots.append(_binned(f"Anaphors by distance in {unit}", starts, counts))
    section.tables.append(Table("To the nearest antecedent", ("", *groups), rows))
    return section


def _agreement(report: Json, limit: int | None) -> Section:
    note = "The first labeller is taken as the gold standard. Scores are in percent."
    section = Section("agreement", "Agreement", [note])
    for pair in report["agreement"]:
        names = (pair["first"], pair["second"])
        rows = [
            _row(_MEASURES.get(name, name), *map(own.get, ("first", "second", "both", *SCORES)))
            + [figure(own["mean"]["f1"])]
            for name in MEASURES
            if (own := pair.get(name))
        ]
        header = ("", "first", "second", "both", "precision", "recall", "F1", "mean F1")
        section.tables.append(Table(" against ".join(names), header, rows))
        listed = [
            _row(row["document"], *(row[m][score] for m in MEASURES[:2] for score in SCORES))
            for row in report["document_agreement"]
            if (row["first"], row["second"]) == names
        ][:limit]
        header_of_each = ("", "mention P", "R", "F1", "link P", "R", "F1")
        title = _some("Each document", len(listed), pair["documents"])
        section.tables.append(Table(title, header_of_each, listed))
    total = report["list_lengths"]["disagreements"]
    section.lists.append(Entries("Disagreements", total, report["disagreements"]))
    return section


def _checks(report: Json) -> Section:
    checks = {check: own for check, own in report["checks"].items() if own["documents"]}
    rows = [_row(CHECKS[check], own["findings"], own["documents"]) for check, own in checks.items()]
    lists = [
        Entries(CHECKS[k], own["findings"], [f for f in report["findings"] if f["check"] == k])
        for k, own in checks.items()
        if own["findings"]
    ]
    table = Table("Checks", ("", "findings", "documents checked"), rows)
    note = "A finding is a place to look at, and may well be right as it is."
    return Section("checks", "Label checks", [note], [table], [], lists)


def _input(report: Json, limit: int | None) -> Section:
    notes = [f"{note.replace('/', ': ')} ({count:,})" for note, count in report["notes"].items()]
    if total := report["list_lengths"]["rejects"]:
        rejects = report["rejects"][:limit]
        notes.append(f"Rejected, and left out ({total:,}):")
        notes += (str(Reject(**reject)) for reject in rejects)
    return Section("input", "Input", notes)


def sections(report: Json, limit: int | None = None) -> Iterator[Section]:
    """Yields the sections that have something to say. `limit` cuts their rows of documents."""
    yield _size(report)
    if report["dropped_mentions"] or any(
        any(n.values()) for n in report["markers_by_tag"].values()
    ):
        yield _markers(report)
    if report["mentions"]:
        yield from (_roles(report), _chains(report), _distances(report))
    if report["agreement"]:
        yield _agreement(report, limit)
    if report["mentions"]:
        yield _checks(report)
    if (section := _input(report, limit)).notes:
        yield section
