"""Lists the ways to cut a word into a stem and an ending, and weighs them out of context."""

import math
import re
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import NamedTuple

from transforms.languages.turkish.morphology.endings import (
    SOUNDS,
    Ending,
    Inflection,
    read_ending,
    sound_of,
)
from transforms.languages.turkish.spelling import VOWELS, word_set

MAX_READINGS = 4
# No chain of suffixes is longer, so a token of any length takes constant time.
_MAX_ENDING = 28
_MIN_PROBABILITY = 0.001
_MIN_PROBABILITY_OF_NEW_STEM = 0.03

# Lemma -> how often it was seen, and its usual part of speech. A verb's key ends in a hyphen.
Lexicon = dict[str, tuple[int, str]]

_HARDENED = {"b": "p", "c": "ç", "d": "t", "ğ": "k", "g": "k"}
_FRONTED = {"ı": "i", "u": "ü"}
_DERIVATIONS = word_set(
    "lık lik luk lük cı ci cu cü çı çi çu çü lı li lu lü sız siz suz süz sal sel ca ce ça çe cık "
    "cik la- le- lan- len- laş- leş- ış- iş- uş- üş- ş- ır- ir- ur- ür- t-"
)
_UNKNOWN = (0, "")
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


class Reading(NamedTuple):
    """One analysis of a word, with its probability out of context."""

    stem: Stem
    ending: Ending
    probability: float


def cut(word: str) -> Iterator[tuple[Stem, tuple[Ending, ...]]]:
    """Yields each stem that a folded word could have, with the endings that would follow it."""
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
    for index in range(max(1, size - _MAX_ENDING), size):
        stem, rest = word[:index], word[index:]
        sound = sound_of(stem)
        before_vowel = rest[0] in VOWELS
        if rest[1:3] == "yo" and before_vowel:
            yield from _clipped_verbs(stem, rest)
        if index == 1:
            continue
        # No verb ends in o, so `biliyor` is no aorist of `biliyo`.
        if stem[-1] not in "oö" and (endings := read_ending("verb", rest, sound)):
            yield Stem(stem, "verb", ""), endings
            if before_vowel and stem[-1] == "d":
                yield Stem(stem[:-1] + "t", "verb", "softened"), endings
            elif stem in ("di", "yi"):
                yield Stem(stem[0] + "e", "verb", "raised"), endings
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


def _cut_at_apostrophe(stem: str, rest: str) -> Iterator[tuple[Stem, tuple[Ending, ...]]]:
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


def _clipped_verbs(stem: str, rest: str) -> Iterator[tuple[Stem, tuple[Ending, ...]]]:
    if stem[-1] not in VOWELS and (endings := read_ending("clipped_verb", rest, rest[0] + "b")):
        yield Stem(stem + ("a" if rest[0] in "ıu" else "e"), "verb", "clipped"), endings
        yield Stem(stem + rest[0], "verb", "merged"), endings


def _lemmas_before_vowel(stem: str, high_vowel: str) -> Iterator[tuple[str, str]]:
    last = stem[-1]
    hard = _HARDENED.get(last, last)
    if stem in ("suy", "ney"):
        yield stem[:-1], "glide"
    if hard != last:
        yield stem[:-1] + hard, "softened"
    if last == stem[-2]:
        yield stem[:-2] + hard, "doubled"
    elif last not in VOWELS and stem[-2] not in VOWELS and len(stem) <= 6:
        yield stem[:-1] + high_vowel + hard, "elided"


def longest_known(stems: Iterable[Stem], lexicon: Lexicon) -> Stem | None:
    """Returns the longest of a word's possible stems that has been seen more than once."""
    known = [stem for stem in stems if lexicon.get(stem.key, _UNKNOWN)[0] > 1]
    return max(known, key=lambda stem: len(stem.lemma), default=None)


def stem_features(
    stem: Stem, shape: str, lexicon: Lexicon, rival: Stem | None
) -> tuple[list[str], list[str]]:
    """Returns the stem's own features, and those to be paired with the first suffix.

    `rival` is the word's longest known stem: a new stem is unlikely where that explains as much.
    """
    lemma, kind, change = stem
    key = stem.key
    count, upos = lexicon.get(key, _UNKNOWN)
    if count:
        known = f"{kind} {count.bit_length()}"
        own = [known, f"{kind} known {change}", f"{upos} {shape}", f"{known} {min(len(lemma), 6)}"]
        paired = [upos, key] if count > 3 else [upos]
        # A name takes its suffixes after an apostrophe: `Tekin` is not `tek-in`.
        return own, [*paired, f"{kind} name {change}"] if shape == "title" else paired
    own = [
        f"{kind} new {change}",
        f"{kind} new {shape} {min(len(lemma), 10)}",
        f"{kind} -{lemma[-1:]}",
        f"{kind} -{lemma[-2:]}",
        f"{kind} -{lemma[-3:]}",
    ]
    for size in (2, 3, 4):
        if key[-size:] in _DERIVATIONS and (key[:-size] in lexicon or f"{key[:-size]}-" in lexicon):
            own.append(f"{kind} derived {size}")
    if rival:
        excess = max(-1, min(len(lemma) - len(rival.lemma), 5))
        own += [
            f"{kind} past {rival.kind} {excess}",
            f"{shape} past {min(len(rival.lemma), 5)} {min(excess, 3)}",
        ]
    paired = [f"{kind} new {shape}"]
    return own, [*paired, f"{kind} name {change}"] if shape == "title" else paired


def ending_features(inflection: Inflection) -> list[str]:
    """Returns the features of a chain of suffixes."""
    names = (inflection.kind, *inflection.suffixes, "$")
    pairs = [f"{first}>{second}" for first, second in zip(names, names[1:], strict=False)]
    return [*pairs, "+".join(names), *inflection.suffixes]


def paired_feature(stem_feature: str, inflection: Inflection) -> str:
    """Returns the feature that joins a stem to its first suffix."""
    return f"{stem_feature}+{inflection.suffixes[0] if inflection.suffixes else ''}"


class WordReader:
    """Ranks a word's readings with a lexicon and a log-linear model."""

    def __init__(self, lexicon: Lexicon, weights: dict[str, int], weight_unit: float) -> None:
        self.lexicon = lexicon
        self.weights = weights
        self.weight_unit = weight_unit
        self._ending_scores: dict[str, int] = {}
        # The paired features again, by stem and then by suffix, so that no name has to be built.
        self._paired: dict[str, dict[str, int]] = {}
        for name, weight in weights.items():
            stem_feature, _, suffix = name.rpartition("+")
            self._paired.setdefault(stem_feature, {})[suffix] = weight

    def read(self, word: str, shape: str) -> list[Reading]:
        """Returns a folded word's likeliest readings, best first, with one stem an inflection."""
        scored = self._scored(word, shape)
        scored.sort(key=itemgetter(0), reverse=True)
        best: dict[str, tuple[Stem, Ending, float]] = {}
        total = 0.0
        for score, stem, ending in scored:
            odds = math.exp((score - scored[0][0]) * self.weight_unit)
            if odds < _MIN_PROBABILITY or len(best) == MAX_READINGS:
                break
            # A name can be any word, but context alone should not make up a common stem.
            is_made_up = odds < _MIN_PROBABILITY_OF_NEW_STEM and shape == "lower"
            if is_made_up and not self.lexicon.get(stem.key, _UNKNOWN)[0]:
                continue
            if ending.inflection.identity not in best:
                best[ending.inflection.identity] = (stem, ending, odds)
                total += odds
        return [Reading(stem, ending, odds / total) for stem, ending, odds in best.values()]

    def _scored(self, word: str, shape: str) -> list[tuple[int, Stem, Ending]]:
        weight, ending_scores = self.weights.get, self._ending_scores
        scored = []
        cuts = list(cut(word))
        rival = longest_known((stem for stem, _ in cuts), self.lexicon)
        for stem, endings in cuts:
            own, paired = stem_features(stem, shape, self.lexicon, rival)
            stem_score = 0
            for feature in own:
                stem_score += weight(feature, 0)
            for ending in endings:
                inflection = ending.inflection
                score = ending_scores.get(inflection.key)
                if score is None:
                    score = sum(weight(feature, 0) for feature in ending_features(inflection))
                    ending_scores[inflection.key] = score
                first = inflection.suffixes[0] if inflection.suffixes else ""
                for feature in paired:
                    if by_suffix := self._paired.get(feature):
                        score += by_suffix.get(first, 0)
                scored.append((stem_score + score, stem, ending))
        return scored
