"""Lists the ways to cut a word into a stem and an ending."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from transforms.languages.turkish.morphology.endings import SOUNDS, Ending, read_ending, sound_of
from transforms.languages.turkish.spelling import VOWELS

# No chain of suffixes is longer, so a token of any length takes constant time.
_MAX_ENDING = 28
_HARDENED = {"b": "p", "c": "ç", "d": "t", "ğ": "k", "g": "k"}
_IN_NO_SUFFIX = frozenset("fghjöqwx0123456789.-")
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


def cut(word: str, common: Container[str] = ()) -> Iterator[Cut]:
    """Yields each stem that a folded word could have, with the endings that would follow it.

    Of the stems that are shorter than a `common` one, it leaves out those that are not.
    """
    size = len(word)
    apostrophe = word.rfind("'", max(1, size - _MAX_ENDING), size - 1)
    if apostrophe > 0:
        yield from _cut_at_apostrophe(word[:apostrophe], word[apostrophe + 1 :])
        return
    if size <= _MAX_ENDING:
        for ending in read_ending("irregular", word, "ib"):
            yield Stem(ending.inflection.lemma, ending.inflection.kind, ""), (ending,)
    yield Stem(word, "noun", ""), read_ending("noun", "", "ib")
    if not word[-1:].isalpha():
        return
    if size > 1:
        yield Stem(word, "verb", ""), read_ending("verb", "", "ib")
    is_explained = word in common
    for index in range(size - 1, max(0, size - _MAX_ENDING - 1), -1):
        stem, rest = word[:index], word[index:]
        if rest[0] in _IN_NO_SUFFIX:
            break
        if not is_explained:
            cuts = [*_as_verb(stem, rest), *_as_noun(stem, rest)]
            is_explained = any(each.key in common for each, _ in cuts)
            yield from cuts
            continue
        # A stem changes only before a vowel, and most then stay as they are.
        changes = rest[0] in VOWELS
        if (
            f"{stem}-" in common
            or rest[1:3] == "yo"
            or (changes and stem[-1] == "d")
            or stem in _RAISED
        ):
            yield from (each for each in _as_verb(stem, rest) if each[0].key in common)
        if stem in common or (changes and index > 1 and _changed_from_common(stem, common)):
            yield from (each for each in _as_noun(stem, rest) if each[0].lemma in common)


def _changed_from_common(stem: str, common: Container[str]) -> bool:
    if stem[-1] not in _HARDENED and stem[-2] in VOWELS and stem not in _GLIDED:
        return False
    vowels = {sound_of(stem)[0], "i"}
    return any(
        lemma in common for vowel in vowels for lemma, _ in _lemmas_before_vowel(stem, vowel)
    )


def _as_verb(stem: str, rest: str) -> Iterator[Cut]:
    before_vowel = rest[0] in VOWELS
    if rest[1:3] == "yo" and before_vowel:
        yield from _clipped_verbs(stem, rest)
    # No verb ends in o, so `biliyor` is no aorist of `biliyo`.
    if len(stem) == 1 or stem[-1] in "oö":
        return
    if endings := read_ending("verb", rest, sound_of(stem)):
        yield Stem(stem, "verb", ""), endings
        if before_vowel and stem[-1] == "d":
            yield Stem(stem[:-1] + "t", "verb", "softened"), endings
        elif stem in _RAISED:
            yield Stem(stem[0] + "e", "verb", "raised"), endings


def _as_noun(stem: str, rest: str) -> Iterator[Cut]:
    if len(stem) == 1:
        return
    sound = sound_of(stem)
    before_vowel = rest[0] in VOWELS
    if endings := read_ending("noun", rest, sound):
        if stem[-1] != "ğ" or not _SOFTENED_K(stem[-_MAX_ENDING:]):
            yield Stem(stem, "noun", ""), endings
        if before_vowel:
            for lemma, change in _lemmas_before_vowel(stem, sound[0]):
                yield Stem(lemma, "noun", change), endings
    elif sound[0] in _FRONTED and sound[1] != "v":
        # Loans such as `saat-i` and `rol-ü` take front vowels.
        endings = read_ending("noun", rest, _FRONTED[sound[0]] + sound[1])
        if endings:
            yield Stem(stem, "noun", "fronted"), endings
            if before_vowel:
                for lemma, change in _lemmas_before_vowel(stem, "i"):
                    yield Stem(lemma, "noun", f"fronted {change}"), endings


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
