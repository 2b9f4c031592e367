"""Counts a corpus as both papers do, a document at a time and in constant memory."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, chain
from operator import attrgetter
from typing import Any, NamedTuple

from schemas.document import MARKER_TAGS, ZERO_TAGS, Document
from transforms.features.profiles import Profile

Json = dict[str, Any]

PER_DOCUMENT = ("words", "mentions", "entities", "multiply_annotated_words")
FORMS = ("overt", "dropped")
ROLES = ("subj", "obj", "poss", "other", "unknown")
CLAUSES = ("matrix", "subordinate")
STATUSES = ("dropped", "overt", "compound")
COVERAGES = (90, 95, 99)


def percent(part: int, whole: int) -> float | None:
    return 100 * part / whole if whole else None


def summary(values: Counter[int]) -> Json:
    """Describes values that are given with their frequencies. `std` is the sample's, as pandas'."""
    count = values.total()
    total = sum(value * times for value, times in values.items())
    squares = sum(value * value * times for value, times in values.items())
    spread = count * squares - total * total
    return {
        "mean": total / count if count else None,
        "std": math.sqrt(spread / (count * (count - 1))) if count > 1 else None,
        "min": min(values, default=None),
        "max": max(values, default=None),
        "total": total,
    }


def _histogram(values: Counter[int]) -> dict[str, int]:
    return {str(value): values[value] for value in sorted(values)}


def _least_reaching(values: Counter[int], share: int) -> int | None:
    ordered, needed = sorted(values), share * values.total()
    reached = zip(ordered, accumulate(values[value] for value in ordered), strict=True)
    return next((value for value, count in reached if 100 * count >= needed), None)


def _multiply_annotated_words(document: Document) -> int:
    """Counts the words that by themselves stand for several mentions, as a word or as an owner."""
    words = Counter(
        (mention.sentence, word)
        for mention in document.mentions
        if (word := mention.words[0] if len(mention.words) == 1 else mention.owner)
    )
    return sum(count > 1 for count in words.values())


def _sizes(document: Document, chains: Counter[str]) -> Counter[str]:
    kinds = Counter(map(attrgetter("kind"), document.mentions))
    comments = "\n".join(
        ["", *chain.from_iterable(map(attrgetter("comments"), document.sentences))]
    )
    return Counter(
        documents=int(not document.part),
        paragraphs=comments.count("\n# newpar") + comments.count("\n#newpar"),
        sentences=len(document.sentences),
        words=document.word_count,
        empty_nodes=sum(map(len, map(attrgetter("empty_nodes"), document.sentences))),
        overt_mentions=kinds.total() - kinds["zero"],
        dropped_mentions=kinds["zero"],
        mentions=kinds.total(),
        entities=len(chains),
        singletons=sum(length == 1 for length in chains.values()),
        anchors=kinds["anchor"],
        ellipses=kinds["ellipsis"],
        multiply_annotated_words=_multiply_annotated_words(document),
    )


class Part(NamedTuple):
    """The sizes of a document, or of one part of it."""

    document: tuple[str, int]  # its source and its number there
    parts: int  # of the document, which only the last one knows; else 0
    sizes: Counter[str]


class Statistics:
    """The running counts of a corpus."""

    def __init__(self) -> None:
        self._totals = _sizes(Document("", part=1), Counter())  # Every name, at zero.
        self._per_document: dict[str, Counter[int]] = {name: Counter() for name in PER_DOCUMENT}
        self._unfinished: dict[tuple[str, int], Counter[str]] = {}
        self._tags: Counter[str] = Counter()
        self._markers: Counter[tuple[str, str]] = Counter()
        self._roles: Counter[tuple[str, str]] = Counter()
        self._clauses: Counter[tuple[str, str]] = Counter()
        self._chain_lengths: Counter[int] = Counter()
        self._mention_lengths: Counter[int] = Counter()
        self._mentions_back: dict[str, Counter[int]] = {form: Counter() for form in FORMS}
        self._sentences_back: dict[str, Counter[int]] = {form: Counter() for form in FORMS}

    def add(self, document: Document, profiles: Sequence[Profile]) -> Part:
        """Counts a document or a part of one. What it gives is for `join`."""
        chains = Counter(map(attrgetter("entity"), document.mentions))
        self._chain_lengths.update(chains.values())
        self._mention_lengths.update(map(len, map(attrgetter("words"), document.mentions)))
        self._markers.update(map(attrgetter("tag", "status"), document.markers))
        self._add_mentions(document, profiles)
        sizes = _sizes(document, chains)
        self._totals.update(sizes)
        parts = 0 if document.continues else document.part + 1
        return Part((document.source, document.number), parts, sizes)

    def merge(self, other: "Statistics") -> None:
        """Takes over what another has had from `add`."""
        for ours, theirs in zip(self._counters(), other._counters(), strict=True):
            ours.update(theirs)

    def _counters(self) -> list[Counter[Any]]:
        return [
            *(self._totals, self._tags, self._markers, self._roles, self._clauses),
            *(self._chain_lengths, self._mention_lengths),
            *(*self._mentions_back.values(), *self._sentences_back.values()),
        ]

    def _add_mentions(self, document: Document, profiles: Sequence[Profile]) -> None:
        mentions = document.mentions
        labels = map(attrgetter("kind", "tag", "clause"), mentions)
        facts = zip(labels, map(attrgetter("role"), profiles), strict=True)
        for ((kind, tag, clause), role), count in Counter(facts).items():
            form = FORMS[kind == "zero"]
            if kind == "zero":
                self._tags[tag or "Pro"] += count
            if kind != "anchor":
                self._roles[role if role in ROLES else "other" if role else "unknown", form] += (
                    count
                )
            if clause:
                self._clauses[clause, form] += count
        latest: dict[str, int] = {}
        for index, mention in enumerate(mentions):
            if (before := latest.get(mention.entity)) is not None:
                form = FORMS[mention.kind == "zero"]
                self._mentions_back[form][index - before] += 1
                self._sentences_back[form][mention.sentence - mentions[before].sentence] += 1
            latest[mention.entity] = index

    def join(self, part: Part) -> Json | None:
        """Gives a document's sizes once all its parts are in, which shards bring in any order."""
        whole = self._unfinished.setdefault(part.document, Counter())
        whole.update(part.sizes, parts_seen=1, parts=part.parts)
        if whole["parts_seen"] != whole["parts"]:
            return None
        del self._unfinished[part.document]
        for name, values in self._per_document.items():
            values[whole[name]] += 1
        return {name: whole[name] for name in self._totals if name != "documents"}

    def result(self, window: int) -> Json:
        """Gives the counts as JSON. `window` is how many earlier mentions are candidates."""
        return {
            **self._totals,
            "per_document": {name: summary(each) for name, each in self._per_document.items()},
            "dropped_by_tag": {tag: self._tags[tag] for tag in ZERO_TAGS},
            "markers_by_tag": _crossed(self._markers, MARKER_TAGS, STATUSES),
            "roles": _crossed(self._roles, ROLES, FORMS),
            "clauses": _crossed(self._clauses, CLAUSES, FORMS),
            "shares": self._shares(),
            "chain_lengths": _distribution(self._chain_lengths),
            "mention_lengths": _distribution(self._mention_lengths),
            "window": window,
            "distances": {
                "all": self._distances(FORMS, window),
                **{form: self._distances([form], window) for form in FORMS},
            },
        }

    def _shares(self) -> Json:
        """The percentages of the 2024 paper's Tables 4 to 6."""

        def count(roles: Sequence[str], forms: Sequence[str] = FORMS) -> int:
            return sum(self._roles[role, form] for role in roles for form in forms)

        subject, others, known, null = ROLES[:1], ROLES[1:-1], ROLES[:-1], FORMS[1:]
        return {
            "subject": percent(count(subject), count(known)),
            "null": percent(count(ROLES, null), count(ROLES)),
            "null_among_subjects": percent(count(subject, null), count(subject)),
            "null_among_non_subjects": percent(count(others, null), count(others)),
        }

    def _distances(self, forms: Sequence[str], window: int) -> Json:
        mentions, sentences = (
            sum((each[form] for form in forms), Counter[int]())
            for each in (self._mentions_back, self._sentences_back)
        )
        reached = sum(count for distance, count in mentions.items() if distance <= window)
        return {
            "anaphors": mentions.total(),
            "within_window": reached,
            "within_window_percent": percent(reached, mentions.total()),
            "window_for": {str(share): _least_reaching(mentions, share) for share in COVERAGES},
            "in_mentions": _distribution(mentions),
            "in_sentences": _distribution(sentences),
        }


def _distribution(values: Counter[int]) -> Json:
    described = summary(values)
    return {
        "mean": described["mean"],
        "median": _least_reaching(values, 50),
        "max": described["max"],
        "counts": _histogram(values),
    }


def _crossed(counts: Counter[tuple[str, str]], rows: Sequence[str], columns: Sequence[str]) -> Json:
    return {row: {column: counts[row, column] for column in columns} for row in rows}
