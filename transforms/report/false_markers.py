"""Finds labelled markers that the morphology does not have.

A given morphology is believed. A predicted one is believed only where the word's letters allow no
reading that fits the label, so that the analyser's mistakes are not blamed on the labeller.
"""

from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter

from schemas.document import MARKER_TAGS, PERSONS, Marker, Mention
from schemas.sentence import Sentence, parse_pairs
from transforms.analysis.zero_tags import MarkerIndex
from transforms.languages import Language
from transforms.report.labels import Alarm, Labels, spelled_suffixes, token_of
from transforms.report.places import shortened

_POSSESSIVES = MARKER_TAGS[len(PERSONS) :]


def false_markers(labels: Labels) -> Iterator[Alarm]:
    """Yields the zeros whose tag their owner does not have."""
    found = {(marker.sentence, marker.word, marker.tag) for marker in labels.document.markers}
    zeros = [zero for zero in labels.zeros if (zero.sentence, zero.owner, zero.tag) not in found]
    if not zeros:
        return
    sentences = {zero.sentence for zero in zeros}
    nearby = [marker for marker in labels.document.markers if marker.sentence in sentences]
    markers = MarkerIndex(nearby)
    persons = [m for m in nearby if m.tag[0] == "A" and m.tag != "A3sg"]
    for zero in zeros:
        sentence = labels.document.sentences[zero.sentence]
        owner, tag = zero.owner, zero.tag or "Pro"
        if not owner or tag == "Obj" or sentence.upos[owner - 1] == "_":
            continue
        words = _predicate_words(sentence, owner, labels.language)
        near = markers.near(zero.sentence, words)
        if any(marker.tag == tag for marker in near):
            continue
        written = [marker.tag for marker in near if not marker.inferred]
        if labels.language.markers.are_suffixes:
            spelled = frozenset().union(
                *(spelled_suffixes(sentence, word, labels.language) for word in words)
            )
            if owner > 1:  # The owner may be a suffix that a treebank cut off: `tutsak sınız`.
                spelled |= labels.language.markers.suffixes_in(
                    "".join(sentence.forms[owner - 2 : owner])
                )
            fits = _fits_suffixes(zero, labels, written, spelled)
            fits = fits or _shares_suffix(zero, written, persons)
        else:
            # Other languages may drop a pronoun that no marker shows.
            fits = tag == "Pro" or not any(each[0] == tag[0] for each in written)
        if not fits:
            label = "a dropped pronoun" if tag == "Pro" else tag
            form, has = shortened(token_of(sentence, owner)[1]), " and ".join(written)
            verb = "was analysed as having" if labels.is_predicted else "has"
            yield zero, f"it is labelled as {label}, but “{form}” {verb} {has or 'no marker'}"


def _predicate_words(sentence: Sentence, owner: int, language: Language) -> set[int]:
    """The owner's token and the rest of its predicate, which may carry the marker instead."""
    words = set(token_of(sentence, owner)[0])
    last, head = max(words), sentence.heads[owner - 1]
    if head and sentence.deprels[owner - 1].startswith(("aux", "cop")):
        words.add(head)
    if owner > 1 and sentence.forms[owner - 1] in language.check_words.clitics:
        words.add(owner - 1)
    if sentence.upos[last : last + 1] == ["AUX"]:
        words.add(last + 1)
    return words


def _shares_suffix(zero: Mention, written: list[str], persons: list[Marker]) -> bool:
    """Of conjoined predicates only the last needs the person: `görüyor, duyuyorsunuz`."""
    at = bisect_right(persons, (zero.sentence, zero.owner), key=attrgetter("sentence", "word"))
    following = [(marker.sentence, marker.tag) for marker in persons[at : at + 1]]
    return set(written) <= {"A3sg"} and following == [(zero.sentence, zero.tag)]


def _is_plural_genitive(feats: str) -> bool:
    return "Case=Gen" in feats and "Number=Plur" in feats


def _fits_suffixes(
    zero: Mention, labels: Labels, written: list[str], spelled: frozenset[str]
) -> bool:
    sentence, predicted = labels.document.sentences[zero.sentence], labels.is_predicted
    tag, index = zero.tag or "Pro", (zero.owner or 0) - 1
    upos = sentence.upos[index]
    if tag not in MARKER_TAGS:
        if zero.role == "poss":
            return predicted and not spelled.isdisjoint(_POSSESSIVES)
        return upos not in ("PUNCT", "CCONJ", "SCONJ")
    # Only the context tells `-lArI` as P3sg from `-lArI` as P3pl.
    if tag in spelled and (predicted or {"P3sg", "P3pl"} <= spelled & {tag, *written}):
        return True
    if tag[0] == "P":
        # After a plural genitive the plural may go unsaid: `onların yanına`.
        is_unsaid = tag == "P3pl" and "P3sg" in (spelled if predicted else written)
        return is_unsaid and labels.has_before(zero.sentence, index + 1, _is_plural_genitive)
    agrees = any(each[0] == "A" for each in written)
    is_finite = parse_pairs(sentence.feats[index]).get("VerbForm") == "Fin"
    if upos in ("VERB", "AUX") and not (agrees or is_finite):
        # A converb shows no subject, and a participle shows it as a possessive.
        return all(each[1:] == tag[1:] or each[1] == tag[1] == "3" for each in written)
    # Any word can be a predicate with an unwritten A3sg, unless it shows another person.
    return tag == "A3sg" and upos != "PUNCT" and (not agrees or (predicted and upos != "VERB"))
