"""Runs the label checks on a document. Each finding is a place to look at, not a verdict."""

from collections import Counter
from collections.abc import Hashable, Iterator

from schemas.document import MARKER_TAGS, Document, Mention
from schemas.sentence import parse_pairs
from transforms.report.clashes import clashes
from transforms.report.false_markers import false_markers
from transforms.report.labels import Alarm, Labels, spelled_suffixes
from transforms.report.places import place_of
from transforms.report.statistics import Json
from transforms.report.unlabelled import unlabelled_markers

CHECKS = {
    "false_marker": "A marker that the word does not have",
    "clash": "A clash of person or number in a chain",
    "two_chains": "One span in two chains",
    "unlabelled": "A likely dropped pronoun with no label",
    "singleton": "A singleton (2024 scheme)",
    "no_case": "A mention without case (2024 scheme)",
}
# The schemes go by their papers' years too.
SCHEMES = {"itcc": "itcc", "dialog": "dialog", "2023": "itcc", "2024": "dialog"}


def _scheme_of(document: Document) -> str:
    """Dialogs follow the 2024 paper, also after they were converted."""
    is_dialog = document.format in ("dialog", "labelbox")
    has_its_labels = any(m.kind == "anchor" or m.clause for m in document.mentions)
    return "dialog" if is_dialog or has_its_labels else "itcc"


def check_labels(labels: Labels, scheme: str | None = None) -> dict[str, list[Json]]:
    """Gives the findings of each check that applies to the document."""
    document = labels.document
    alarms = {"clash": clashes(labels), "two_chains": _two_chains(document)}
    if has_morphology := document.has_morphology:
        alarms["false_marker"] = false_markers(labels)
        alarms["unlabelled"] = unlabelled_markers(labels)
    if SCHEMES[scheme or _scheme_of(document)] == "dialog":
        alarms["singleton"] = _singletons(document)
        if has_morphology:
            alarms["no_case"] = _without_case(labels)
    return {
        check: [
            {"check": check, **place_of(document, mention)._asdict(), "message": message}
            for mention, message in sorted(alarms[check], key=lambda alarm: alarm[0].position)
        ]
        for check in CHECKS
        if check in alarms
    }


def _two_chains(document: Document) -> Iterator[Alarm]:
    """A word has one marker of a kind, but may have two objects, or two zeros of unknown kind."""
    first: dict[Hashable, Mention] = {}
    for mention in document.mentions:
        places: list[Hashable] = []
        if mention.words or mention.empty_nodes:
            places.append((mention.sentence, mention.words, mention.empty_nodes))
        if mention.owner and mention.tag in MARKER_TAGS and mention.kind == "zero":
            places.append((mention.sentence, mention.owner, mention.tag))
        for place in places:
            if (other := first.setdefault(place, mention)).entity != mention.entity:
                yield mention, f"it is in chain {other.entity} and in chain {mention.entity}"
                break


def _singletons(document: Document) -> Iterator[Alarm]:
    """An anchor need not be used, and both ends of a split antecedent corefer."""
    lengths = Counter(mention.entity for mention in document.mentions)
    lengths.update(part for mention in document.mentions for part in mention.split_antecedents)
    for mention in document.mentions:
        is_exempt = mention.kind == "anchor" or mention.split_antecedents
        if lengths[mention.entity] == 1 and not is_exempt:
            yield mention, "it corefers with nothing, and the scheme leaves singletons out"


def _without_case(labels: Labels) -> Iterator[Alarm]:
    """Finds bare objects and predicates. A subject's nominative is a case, though unwritten."""
    document, indefinite = labels.document, labels.language.check_words.indefinite
    for mention, profile in zip(document.mentions, labels.profiles, strict=True):
        if profile.kind != "nominal" or profile.role in (None, "subj"):
            continue
        sentence, last = document.sentences[mention.sentence], mention.words[-1]
        head = labels.language.head_of(sentence, mention)
        if parse_pairs(sentence.feats[head - 1]).get("Case") != "Nom":
            continue
        span, offsets = mention.span, sentence.offsets
        stops_before_ending = span and offsets and span[1] < offsets[last - 1][1]
        exemptions = (
            # An analyser may take these endings for a possessive, or for part of the stem.
            labels.is_predicted
            and spelled_suffixes(sentence, head, labels.language) & {"Acc", "Gen"},
            stops_before_ending,
            any(sentence.forms[word - 1] in indefinite for word in mention.words),
            sentence.upos[last : last + 1] in (["ADP"], ["CCONJ"]),
            sentence.deprels[(profile.top or last) - 1] == "vocative",
        )
        if not any(exemptions):
            yield mention, "it has no case ending and is no subject, so it may not refer"
