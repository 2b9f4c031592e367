"""Finds chains whose members disagree in person or number, beyond what speakers explain.

A person may change with the speaker, and wherever speech is reported. Fiction often leaves speech
unmarked, so in a document that reports any and names no speakers, persons are compared only within
a sentence. Number is compared only between forms that settle it: a polite `siz` does not, nor a
suffix `A3sg` or `P3sg`, which plural nouns take too. A group may be `it`, `they` and `we` at once.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Set
from itertools import accumulate
from typing import NamedTuple

from schemas.document import Document, Mention
from schemas.sentence import Sentence, parse_pairs
from transforms.features.profiles import Profile
from transforms.languages import Language
from transforms.report.labels import Alarm, Labels, spelled_suffixes
from transforms.report.places import cited

_QUOTATION_MARKS = re.compile('["“”«»]').findall
_QUOTES = re.compile(r"""["“”«»„‘]|''|``|(?:^| )[-–—'’:]+(?: |$)""").search
_TENSES = {"Past", "Narr", "Prog", "NegProg", "Prog2", "Fut", "CopPast", "CopNarr", "Cop"}
_PERSONS = {1: "first person", 2: "second person", 3: "third person"}
_NUMBERS = {"Sing": "singular", "Plur": "plural"}


class _Member(NamedTuple):
    mention: Mention
    profile: Profile
    person: int | None  # nouns have none: anyone may be named, or be called something
    number: str | None


_Sides = dict[str, list[_Member]]


class _Voices:
    """Tells which mentions are said by one voice."""

    def __init__(self, labels: Labels) -> None:
        self._trusts_tree = not labels.is_predicted
        self._says = re.compile(labels.language.check_words.speech).search
        self._texts = [" ".join(sentence.forms) for sentence in labels.document.sentences]
        marks = (len(_QUOTATION_MARKS(text)) for text in self._texts)
        self._marks_before = [0, *accumulate(marks)]
        self._reports: dict[int, bool] = {}
        self._has_speech = any(map(self._reports_speech, range(len(self._texts))))

    def _reports_speech(self, index: int) -> bool:
        if index not in self._reports:
            text, is_inside_quotes = self._texts[index], self._marks_before[index] % 2
            self._reports[index] = bool(is_inside_quotes or _QUOTES(text) or self._says(text))
        return self._reports[index]

    def may_share(self, members: list[_Member]) -> list[_Member]:
        """Leaves out those whose voice can only be one within their sentence, and who are alone."""
        if not self._has_speech:
            return members
        together = Counter(each.profile.sentence for each in members)
        return [
            m for m in members if m.profile.speaker is not None or together[m.profile.sentence] > 1
        ]

    def of(self, profile: Profile) -> Hashable:
        """Gives what two mentions have in common if one voice says both; None if unknown."""
        if self._reports_speech(profile.sentence):
            # Whoever speaks, a predicate and its own subject are said by one voice.
            is_subject = self._trusts_tree and profile.role == "subj" and profile.governor
            return ("clause", profile.sentence, profile.governor) if is_subject else None
        if profile.speaker is None and self._has_speech:
            return ("sentence", profile.sentence)
        return ("speaker", profile.speaker)


def clashes(labels: Labels) -> Iterator[Alarm]:
    """Yields at most one alarm a chain, on the first member of the smaller side."""
    document = labels.document
    chains: dict[str, list[tuple[Mention, Profile]]] = {}
    for mention, profile in zip(document.mentions, labels.profiles, strict=True):
        if mention.kind in ("overt", "zero"):
            chains.setdefault(mention.entity, []).append((mention, profile))
    voices, individuals = None, labels.language.check_words.individuals
    for chain in chains.values():
        if len(chain) < 2 or len({(p.person, p.number, p.speaker) for _, p in chain}) < 2:
            continue
        members = [_member(labels, mention, profile) for mention, profile in chain]
        sides = None
        if len({(m.person, m.profile.speaker) for m in members if m.person}) > 1:
            voices = voices or _Voices(labels)
            sides = _person_clash(members, voices, individuals)
        if sides := sides or _number_clash(members, individuals):
            yield _alarm(document, sides)


def _says_we(member: _Member) -> bool:
    return (member.person, member.number) == (1, "Plur")


def _may_be_group(noun: Profile, individuals: Set[str]) -> bool:
    return bool(noun.acronym) or (noun.kind == "nominal" and noun.head_lemma not in individuals)


def _person_clash(members: list[_Member], voices: _Voices, individuals: Set[str]) -> _Sides | None:
    by_voice: dict[Hashable, _Sides] = {}
    selves: _Sides = {}
    is_group = any(_may_be_group(each.profile, individuals) for each in members)
    for member in voices.may_share([each for each in members if each.person]):
        voice, speaker = voices.of(member.profile), member.profile.speaker
        if member.person and voice and not (is_group and _says_we(member)):
            by_voice.setdefault(voice, {}).setdefault(_PERSONS[member.person], []).append(member)
        if voice == ("speaker", speaker) and (member.person, member.number) == (1, "Sing"):
            selves.setdefault(f"the “I” of {speaker}", []).append(member)
    return next((sides for sides in (*by_voice.values(), selves) if len(sides) > 1), None)


def _number_clash(members: list[_Member], individuals: Set[str]) -> _Sides | None:
    nouns = [each.profile for each in members if each.profile.kind in ("name", "nominal")]
    singular = [noun for noun in nouns if noun.number == "Sing"]
    is_group = any(_may_be_group(noun, individuals) for noun in singular) or (
        singular and (len(singular) < len(nouns) or any(map(_says_we, members)))
    )
    sides: _Sides = {}
    for member in members:
        if member.number in _NUMBERS and not (is_group and member.person not in (1, 2)):
            sides.setdefault(_NUMBERS[member.number], []).append(member)
    return sides if len(sides) > 1 else None


def _alarm(document: Document, sides: _Sides) -> Alarm:
    (usual, many), *_, (odd, few) = sorted(sides.items(), key=lambda side: -len(side[1]))
    first = few[0]
    other = min(many, key=lambda each: abs(each.profile.position - first.profile.position))
    named = f"{cited(document, other.mention)} in chain {first.mention.entity}"
    return first.mention, f"it is {odd}, but {named} is {usual}"


def _member(labels: Labels, mention: Mention, profile: Profile) -> _Member:
    sentence = labels.document.sentences[mention.sentence]
    person, number = profile.person, profile.number
    if mention.kind == "zero":
        are_suffixes, is_guess = labels.language.markers.are_suffixes, id(mention) in labels.guessed
        if are_suffixes and is_guess and _is_unsure(mention, sentence, labels.language):
            person = number = None
        elif are_suffixes and mention.tag in ("A3sg", "P3sg", "P3pl"):
            number = None  # `evleri` is also `his houses`.
    elif profile.kind == "pronoun":
        if not _is_plain_pronoun(mention, sentence, labels.language):
            person = number = None
    else:
        person = None
        is_guess = labels.language.markers.are_suffixes and labels.is_predicted and number == "Sing"
        may_be_plural = is_guess and "Pl" in spelled_suffixes(
            sentence, mention.words[-1], labels.language
        )
        if may_be_plural or not _shows_number(mention, profile, sentence, labels.language):
            number = None
    return _Member(mention, profile, person, None if (person, number) == (2, "Plur") else number)


def _is_unsure(zero: Mention, sentence: Sentence, language: Language) -> bool:
    """Is true where an analyser chose between persons that are spelled alike."""
    if not zero.owner:
        return True
    spelled = spelled_suffixes(sentence, zero.owner, language)
    if zero.tag == "A3sg":
        return spelled.isdisjoint(_TENSES)
    is_second = zero.tag == "P2sg" or "Mood=Imp" in sentence.feats[zero.owner - 1]
    return is_second or (zero.tag == "P3sg" and "P2sg" in spelled)


def _is_plain_pronoun(mention: Mention, sentence: Sentence, language: Language) -> bool:
    """Is false of reflexives and relatives, and of `benimki`, which is not `ben`."""
    word = mention.words[0]
    features = parse_pairs(sentence.feats[word - 1])
    return (
        len(mention.words) == 1
        and "Person" in features
        and features.get("PronType", "Prs") in ("Prs", "Dem")
        and not features.keys() & {"Person[psor]", "Reflex"}
        and not spelled_suffixes(sentence, word, language) & {"Rel", "Place"}
    )


def _shows_number(
    mention: Mention, profile: Profile, sentence: Sentence, language: Language
) -> bool:
    """Is false of plural names, and where a conjunction, a numeral or `-lArI` may hide it."""
    head = (profile.head or 0) - 1
    if sentence.upos[head] != "NOUN" and (sentence.upos[head], profile.number) != ("PROPN", "Sing"):
        return False
    if profile.number == "Plur":
        return "Number[psor]=Plur" not in sentence.feats[head]
    return not any(
        sentence.upos[word - 1] in ("CCONJ", "NUM", "PUNCT")
        or sentence.forms[word - 1].lower() in language.check_words.quantifiers
        or "Case=Ins" in sentence.feats[word - 1]
        for word in mention.words
    )
