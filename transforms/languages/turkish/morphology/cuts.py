"""Lists the ways to cut a word into a stem and an ending."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from transforms.languages.turkish.morphology.endings import (
    SOUNDS,
    Ending,
    Sound,
    read_ending,
    sound_of,
)
from transforms.languages.turkish.morphology.tails import states_before
from transforms.languages.turkish.spelling import VOWELS

# No chain of suffixes is longer, so a token of any length takes constant time.
_MAX_ENDING = 28
_HARDENED = {"b": "p", "c": "ç", "d": "t", "ğ": "k", "g": "k"}
_GLIDED, _RAISED = ("suy", "ney"), ("di", "yi")
_FRONTED = {"ı": "i", "u": "ü"}
# A ğ that can only be a softened k: `geldiğ-i` and `dirseğ-i` have no stem in ğ.
_SOFTENED_K = re.compile("[aeıioöuü].*(?:[eıiuü]|ca)ğ$(?<!tebliğ)").search


class Stem(NamedTuple):
    """A lemma, and the sound change that gives its spelling in the word."""

    lemma: str
    kind: str
    change: str

    @property
    def key(self) -> str:
        """Returns the stem's entry in a lexicon."""
        return f"{self.lemma}-" if self.kind == "verb" else self.lemma


Cut = tuple[Stem, tuple[Ending, ...]]


def cut(word: str, common: Container[str] = ()) -> list[Cut]:
    """Lists each stem that a folded word could have, with the endings that would follow it.

    Of the stems that are shorter than a `common` one, it leaves out those that are not.
    """
    size = len(word)
    if "'" in word and (at := word.rfind("'", max(1, size - _MAX_ENDING), size - 1)) > 0:
        return list(_cut_at_apostrophe(word[:at], word[at + 1 :]))
    cuts: list[Cut] = []
    tails = states_before(word[-_MAX_ENDING:])
    if 0 < size == len(tails) and "irregular" in tails.pop():
        for ending in read_ending("irregular", word, "ib"):
            cuts.append((Stem(ending.inflection.lemma, ending.inflection.kind, ""), (ending,)))
    cuts.append((Stem(word, "noun", ""), read_ending("noun", "", "ib")))
    if not word[-1:].isalpha():
        return cuts
    if size > 1:
        cuts.append((Stem(word, "verb", ""), read_ending("verb", "", "ib")))
    is_explained = word in common
    index = size
    for states in tails:
        index -= 1
        if not states:
            continue
        as_verb, as_noun = "verb" in states or "clipped_verb" in states, "noun" in states
        stem, rest = word[:index], word[index:]
        if is_explained:
            # A stem changes only before a vowel, and most then stay as they are.
            changes = rest[0] in VOWELS
            as_verb = as_verb and (
                f"{stem}-" in common
                or rest[1:3] == "yo"
                or (changes and stem[-1] == "d")
                or stem in _RAISED
            )
            as_noun = as_noun and (
                stem in common or (changes and index > 1 and _changed_from_common(stem, common))
            )
            if not as_verb and not as_noun:
                continue
        sound = sound_of(stem)
        found = _as_verb(stem, rest, sound) if as_verb else []
        if as_noun and index > 1:
            found += _as_noun(stem, rest, sound)
        keeps_all = not is_explained
        for each in found:
            if each[0].key in common:
                is_explained = True
            elif not keeps_all:
                continue
            cuts.append(each)
    return cuts


def _changed_from_common(stem: str, common: Container[str]) -> bool:
    if stem[-1] not in _HARDENED and stem[-2] in VOWELS and stem not in _GLIDED:
        return False
    for vowel in {sound_of(stem)[0], "i"}:
        for lemma, _ in _lemmas_before_vowel(stem, vowel):
            if lemma in common:
                return True
    return False


def _as_verb(stem: str, rest: str, sound: Sound) -> list[Cut]:
    before_vowel = rest[0] in VOWELS
    cuts = list(_clipped_verbs(stem, rest)) if before_vowel and rest[1:3] == "yo" else []
    # No verb ends in o, so `biliyor` is no aorist of `biliyo`.
    if len(stem) > 1 and stem[-1] not in "oö" and (endings := read_ending("verb", rest, sound)):
        cuts.append((Stem(stem, "verb", ""), endings))
        if before_vowel and stem[-1] == "d":
            cuts.append((Stem(stem[:-1] + "t", "verb", "softened"), endings))
        elif stem in _RAISED:
            cuts.append((Stem(stem[0] + "e", "verb", "raised"), endings))
    return cuts


def _as_noun(stem: str, rest: str, sound: Sound) -> list[Cut]:
    cuts = []
    before_vowel = rest[0] in VOWELS
    if endings := read_ending("noun", rest, sound):
        if stem[-1] != "ğ" or not _SOFTENED_K(stem[-_MAX_ENDING:]):
            cuts.append((Stem(stem, "noun", ""), endings))
        if before_vowel:
            for lemma, change in _lemmas_before_vowel(stem, sound[0]):
                cuts.append((Stem(lemma, "noun", change), endings))
    elif sound[0] in _FRONTED and sound[1] != "v":
        # Loans such as `saat-i` and `rol-ü` take front vowels.
        endings = read_ending("noun", rest, _FRONTED[sound[0]] + sound[1])
        if endings:
            cuts.append((Stem(stem, "noun", "fronted"), endings))
            if before_vowel:
                for lemma, change in _lemmas_before_vowel(stem, "i"):
                    cuts.append((Stem(lemma, "noun", f"fronted {change}"), endings))
    return cuts


def _cut_at_apostrophe(stem: str, rest: str) -> Iterator[Cut]:
    # Digits, initials and foreign names are not spelled as they sound, so any harmony will do.
    endings = {e.inflection.suffixes: e for s in SOUNDS for e in read_ending("noun", rest, s)}
    if endings:
        yield Stem(stem, "noun", "apostrophe"), tuple(endings.values())
    # The possessive of a compound name stands before the apostrophe: `Bankası'nda`.
    for inner, joined in cut(stem.replace("'", "") + rest):
        if inner.kind != "noun":
            continue
        shifted = tuple(
            _around_apostrophe(ending, len(rest))
            for ending in joined
            if len(inner.lemma) > len(stem)
            or (ending.possessive_span and ending.possessive_span[1] == len(rest))
        )
        if shifted:
            side = "after" if len(inner.lemma) > len(stem) else "before"
            yield inner._replace(change=f"{inner.change} {side} apostrophe"), shifted


def _around_apostrophe(ending: Ending, letters_after: int) -> Ending:
    span = ending.possessive_span
    if span is None or span[1] < letters_after:
        return ending
    return ending._replace(possessive_span=(span[0] + 1, span[1] + 1))


def _clipped_verbs(stem: str, rest: str) -> Iterator[Cut]:
    if stem[-1] not in VOWELS and (endings := read_ending("clipped_verb", rest, rest[0] + "b")):
        yield Stem(stem + ("a" if rest[0] in "ıu" else "e"), "verb", "clipped"), endings
        yield Stem(stem + rest[0], "verb", "merged"), endings


def _lemmas_before_vowel(stem: str, high_vowel: str) -> Iterator[tuple[str, str]]:
    last = stem[-1]
    hard = _HARDENED.get(last, last)
    if stem in _GLIDED:
        yield stem[:-1], "glide"
    if hard != last:
        yield stem[:-1] + hard, "softened"
    if last == stem[-2]:
        yield stem[:-2] + hard, "doubled"
    elif last not in VOWELS and stem[-2] not in VOWELS and len(stem) <= 6:
        yield stem[:-1] + high_vowel + hard, "elided"
