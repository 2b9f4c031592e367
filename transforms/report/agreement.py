"""Agreement between two labellers, as in section 6.1 of Büyüktekin and Özge (2024).

The first is taken as the gold standard. Overt mentions agree if they have the same words, and zeros
if they have the same owner and kind. A link agrees if both its ends do. A mention that states no
antecedent links to the one before it in its chain, which is what the scheme asks of a labeller.
Anchors are given, so they are not counted, but a link may end at one.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, count

from schemas.document import Document, Mention
from transforms.analysis.zero_tags import kind_of
from transforms.formats.tables.links import links_of
from transforms.report.places import cited, place_of
from transforms.report.statistics import Json, percent

# `characters` and `roles` are mentions that must also agree in those.
MEASURES = ("mentions", "links", "characters", "roles")
SCORES = ("precision", "recall", "f1")


@dataclass
class Layer:
    """One labeller's mentions. Those that the two labellers share get the same number."""

    name: str
    document: Document
    mentions: list[Mention]
    numbers: dict[int, int] = field(default_factory=dict)  # by index into `mentions`

    def by_place(self) -> dict[Hashable, list[int]]:
        """Groups the mentions by their words' places in the document, however it is cut."""
        sentences = self.document.sentences
        starts = [0, *accumulate(0 if s.comment("anchors") else len(s) for s in sentences)]
        groups: dict[Hashable, list[int]] = {}
        for index, mention in enumerate(self.mentions):
            start = starts[mention.sentence]
            place: Hashable
            if mention.kind == "anchor":
                place = self.document.text_of(mention)
            elif mention.words:
                place = tuple(start + word for word in mention.words)
            elif mention.is_zero and mention.owner:
                place = start + mention.owner
            else:
                place = (mention.kind, start, mention.empty_nodes)
            groups.setdefault(place, []).append(index)
        return groups

    def kind(self, index: int) -> str | None:
        mention = self.mentions[index]
        sentence = self.document.sentences[mention.sentence]
        return kind_of(mention, sentence) if mention.is_zero else "overt"

    def characters(self, index: int) -> str | None:
        span, text = self.mentions[index].span, self.document.text
        return text[span[0] : span[1]].strip() if span and text else None

    def counted(self) -> dict[int, int]:
        """Maps the number of each mention that is no anchor to its index."""
        return {n: i for i, n in self.numbers.items() if self.mentions[i].kind != "anchor"}

    def links(self) -> dict[int, dict[int, int]]:
        """Maps each anaphor's number to its antecedents' numbers, and those to their indices."""
        links: dict[int, dict[int, int]] = {}
        for anaphor, antecedent, relation, _ in links_of(self.mentions, Counter()):
            if not relation.startswith("bridge"):
                links.setdefault(self.numbers[anaphor], {})[self.numbers[antecedent]] = antecedent
        return links


def _number_mentions(first: Layer, second: Layer) -> None:
    first.numbers = {index: index for index in range(len(first.mentions))}
    second.numbers = {}
    theirs = first.by_place()
    fresh = count(len(first.mentions))
    for place, own in second.by_place().items():
        free = theirs.get(place, [])
        # On one owner the kind decides. Failing that the characters do, or an unknown kind.
        for likeness in (_same_kind, _may_be_same):
            waiting = [index for index in own if index not in second.numbers]
            for index in waiting:
                twin = next((each for each in free if likeness(first, each, second, index)), None)
                if twin is not None:
                    second.numbers[index] = twin
                    free.remove(twin)
        second.numbers |= {index: next(fresh) for index in own if index not in second.numbers}


def _same_kind(first: Layer, one: int, second: Layer, other: int) -> bool:
    return first.kind(one) == second.kind(other)


def _may_be_same(first: Layer, one: int, second: Layer, other: int) -> bool:
    kinds = {first.kind(one), second.kind(other)}
    letters = first.characters(one)
    same_suffix = "Obj" not in kinds and bool(letters) and letters == second.characters(other)
    return None in kinds or same_suffix


def _role(mention: Mention) -> str:
    return " ".join(filter(None, (mention.clause, mention.role))) or "no role"


def _disagreement(kind: str, layer: Layer, index: int, message: str) -> Json:
    place = place_of(layer.document, layer.mentions[index])
    return {"kind": kind, "layer": layer.name, **place._asdict(), "message": message}


def _antecedents(layer: Layer, ends: dict[int, int]) -> str:
    return " and ".join(cited(layer.document, layer.mentions[end]) for end in ends.values())


def compare_layers(first: Layer, second: Layer) -> tuple[Counter[str], list[Json]]:
    """Counts what each has and what both have, and lists the disagreements in the text's order."""
    _number_mentions(first, second)
    layers = (first, second)
    mentions, links = [each.counted() for each in layers], [each.links() for each in layers]
    counts: Counter[str] = Counter()
    found = []
    for side, layer, own, others, ends in zip(
        ("first", "second"), layers, mentions, mentions[::-1], links, strict=True
    ):
        counts[f"mentions/{side}"] = len(own)
        counts[f"links/{side}"] = sum(map(len, ends.values()))
        for number in own.keys() - others.keys():
            message = f"only {layer.name} marks it"
            if number in ends:
                message += f", linked to {_antecedents(layer, ends[number])}"
            found.append(_disagreement("mention", layer, own[number], message))
    for number in sorted(set(first.numbers.values()).intersection(second.numbers.values())):
        one, other = (each.get(number, {}) for each in links)
        counts["links/both"] += len(one.keys() & other.keys())
        if one.keys() != other.keys():
            message = "; ".join(
                f"{layer.name} links it to {_antecedents(layer, ends) or 'nothing'}"
                for layer, ends in zip(layers, (one, other), strict=True)
            )
            found.append(_disagreement("link", first, number, message))
    shared = [(index, mentions[1][n]) for n, index in mentions[0].items() if n in mentions[1]]
    counts["mentions/both"] = len(shared)
    found += _compare_details(first, second, shared, counts)
    return counts, sorted(found, key=lambda each: (each["sentence"], each["word"], each["message"]))


def _compare_details(
    first: Layer, second: Layer, shared: list[tuple[int, int]], counts: Counter[str]
) -> Iterator[Json]:
    """Adds the stricter measures, where both layers have what they need."""
    details = {
        "characters": ("span", lambda layer, index: f"“{layer.characters(index) or ' '}”"),
        "roles": ("role", lambda layer, index: _role(layer.mentions[index])),
    }
    for measure, (needed, describe) in details.items():
        if not all(any(getattr(m, needed) for m in each.mentions) for each in (first, second)):
            continue
        for side in ("first", "second"):
            counts[f"{measure}/{side}"] = counts[f"mentions/{side}"]
        for one, other in shared:
            values = describe(first, one), describe(second, other)
            if values[0] == values[1]:
                counts[f"{measure}/both"] += 1
            else:
                message = f"{first.name} has {values[0]}; {second.name} has {values[1]}"
                yield _disagreement(needed.replace("span", measure), first, one, message)


def scores_of(counts: Counter[str]) -> Json:
    """Gives precision, recall and F1 in percent; null where nothing divides them."""
    result = {}
    for measure in MEASURES:
        first, second, both = (counts[f"{measure}/{side}"] for side in ("first", "second", "both"))
        if first or second or measure in MEASURES[:2]:
            result[measure] = {
                "first": first,
                "second": second,
                "both": both,
                "precision": percent(both, second),
                "recall": percent(both, first),
                "f1": percent(2 * both, first + second),
            }
    return result


class Agreement:
    """The running agreement of one pair of labellers."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._sums: dict[tuple[str, str], tuple[float, int]] = {}

    def add(self, counts: Counter[str]) -> Json:
        """Adds a document's counts, and gives its scores."""
        self._counts.update(counts, documents=1)
        scores = scores_of(counts)
        for measure, values in scores.items():
            for score in SCORES:
                if values[score] is not None:
                    total, documents = self._sums.get((measure, score), (0.0, 0))
                    self._sums[measure, score] = (total + values[score], documents + 1)
        return scores

    def result(self) -> Json:
        """Gives the scores over all mentions, and as the paper does, the mean over documents."""
        scores = scores_of(self._counts)
        for measure, values in scores.items():
            sums = {score: self._sums.get((measure, score)) for score in SCORES}
            values["mean"] = {score: each and each[0] / each[1] for score, each in sums.items()}
        return {"documents": self._counts["documents"], **scores}
