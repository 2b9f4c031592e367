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
from transforms.languages.turkish.morphology.lexicon import NAME, UNKNOWN, Entry, Lexicon
from transforms.languages.turkish.spelling import VOWELS, word_set

MAX_READINGS = 4
# No chain of suffixes is longer, so a token of any length takes constant time.
_MAX_ENDING = 28
_MIN_PROBABILITY = 0.001
# The weights rank the cuts of one word, so they make too little of how common a stem is.
_WEIGHT_OF_USES = 0.5
_MIN_PROBABILITY_OF_NEW_STEM = 0.03
# `benim` is seldom "it is I", and only its context can tell.
_LEAST_ODDS_OF_PRONOUN = 0.02

_HARDENED = {"b": "p", "c": "ç", "d": "t", "ğ": "k", "g": "k"}
_IN_NO_SUFFIX = frozenset("fghjöqwx0123456789.-")
_FRONTED = {"ı": "i", "u": "ü"}
_DERIVATIONS = word_set(
    "lık lik luk lük cı ci cu cü çı çi çu çü lı li lu lü sız siz suz süz sal sel ca ce ça çe cık "
    "cik la- le- lan- len- laş- leş- ış- iş- uş- üş- ş- ır- ir- ur- ür- t-"
)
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


Cut = tuple[Stem, tuple[Ending, ...]]


def cut(word: str, lexicon: Lexicon | None = None) -> Iterator[Cut]:
    """Yields each stem that a folded word could have, with the endings that would follow it.

    Given a lexicon, it leaves out the unknown stems that are shorter than a known one.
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
    lexicon = lexicon or {}
    only_known = lexicon.get(word, UNKNOWN).is_common_word
    for index in range(size - 1, max(0, size - _MAX_ENDING - 1), -1):
        stem, rest = word[:index], word[index:]
        if rest[0] in _IN_NO_SUFFIX:
            break
        if only_known and not _may_be_known(stem, rest, lexicon):
            continue
        cuts = [c for c in _cuts_at(stem, rest) if not only_known or c[0].key in lexicon]
        yield from cuts
        only_known = only_known or any(lexicon.get(s.key, UNKNOWN).is_common_word for s, _ in cuts)


def _may_be_known(stem: str, rest: str, lexicon: Lexicon) -> bool:
    if stem in lexicon or f"{stem}-" in lexicon or stem in ("di", "yi"):
        return True
    # Only before a vowel does a stem change, and then only at a stop or after a consonant.
    return rest[0] in VOWELS and (
        rest[1:3] == "yo" or stem[-1] in _HARDENED or stem[-2:-1] not in VOWELS or stem[-1] == "y"
    )


def _cuts_at(stem: str, rest: str) -> Iterator[Cut]:
    sound = sound_of(stem)
    before_vowel = rest[0] in VOWELS
    if rest[1:3] == "yo" and before_vowel:
        yield from _clipped_verbs(stem, rest)
    if len(stem) == 1:
        return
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
    if stem in ("suy", "ney"):
        yield stem[:-1], "glide"
    if hard != last:
        yield stem[:-1] + hard, "softened"
    if last == stem[-2]:
        yield stem[:-2] + hard, "doubled"
    elif last not in VOWELS and stem[-2] not in VOWELS and len(stem) <= 6:
        yield stem[:-1] + high_vowel + hard, "elided"


def longest_known(stems: Iterable[Stem], lexicon: Lexicon) -> Stem | None:
    """Returns the longest of a word's possible stems that is known as a common word."""
    known = [stem for stem in stems if lexicon.get(stem.key, UNKNOWN).is_common_word]
    return max(known, key=lambda stem: len(stem.lemma), default=None)


def stem_features(
    stem: Stem, shape: str, lexicon: Lexicon, rival: Stem | None
) -> tuple[list[str], list[str]]:
    """Returns the stem's own features, and those to be paired with the first suffix.

    `rival` is the word's longest known stem: a new stem is unlikely where that explains as much.
    """
    lemma, kind, change = stem
    key = stem.key
    uses, upos, classes, sounds = lexicon.get(key, UNKNOWN)
    # A name takes its suffixes after an apostrophe: `Tekin` is not `tek-in`.
    paired = [f"{kind} name {change}"] if shape == "title" else []
    listed = []
    if classes:
        seen = min(uses, 2)
        listed = [f"listed {classes} {seen} {shape}", f"sounds {kind} {sounds} {change}"]
        paired += [f"listed {classes}", f"listed {NAME in classes} {shape}"]
    if uses:
        known = f"{kind} {uses.bit_length()}"
        own = [known, f"{kind} known {change}", f"{upos} {shape}", f"{known} {min(len(lemma), 6)}"]
        return own + listed, [*paired, upos, key] if uses > 3 else [*paired, upos]
    if classes:
        group = NAME if classes == NAME else kind
        own = [f"only listed {group} {min(len(lemma), 8)}", f"only listed {group} -{lemma[-2:]}"]
        return own + listed, paired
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
    return own, [*paired, f"{kind} new {shape}"]


def ending_features(inflection: Inflection) -> list[str]:
    """Returns the features of a chain of suffixes."""
    names = (inflection.kind, *inflection.suffixes, "$")
    pairs = [f"{first}>{second}" for first, second in zip(names, names[1:], strict=False)]
    return [*pairs, "+".join(names), *inflection.suffixes]


def paired_feature(stem_feature: str, inflection: Inflection) -> str:
    """Returns the feature that joins a stem to its first suffix."""
    return f"{stem_feature}+{inflection.suffixes[0] if inflection.suffixes else ''}"


# A stem's own score, and what it adds by the first suffix.
_StemScore = tuple[int, list[dict[str, int]]]


class WordReader:
    """Ranks a word's readings with a lexicon and a log-linear model."""

    def __init__(self, lexicon: Lexicon, weights: dict[str, int], weight_unit: float) -> None:
        self.lexicon = lexicon
        self.weights = weights
        self.weight_unit = weight_unit
        self._ending_scores: dict[str, int] = {}
        self._stem_scores: dict[tuple[Stem, str, Entry], _StemScore] = {}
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
            if stem.kind == "pronoun" and stem == scored[0][1]:
                odds = max(odds, _LEAST_ODDS_OF_PRONOUN)
            if len(best) == MAX_READINGS:
                break
            if odds < _MIN_PROBABILITY:
                continue
            # A name can be any word, but context alone should not make up a common stem.
            is_made_up = odds < _MIN_PROBABILITY_OF_NEW_STEM and shape == "lower"
            if is_made_up and not self.lexicon.get(stem.key, UNKNOWN).is_known:
                continue
            if ending.inflection.identity not in best:
                best[ending.inflection.identity] = (stem, ending, odds)
                total += odds
        return [Reading(stem, ending, odds / total) for stem, ending, odds in best.values()]

    def score(self, word: str, shape: str) -> float:
        """Returns the log odds of a word's best reading, by which spellings can be compared."""
        score, stem, _ = max(self._scored(word, shape), key=itemgetter(0))
        uses = self.lexicon.get(stem.key, UNKNOWN).uses
        return score * self.weight_unit + _WEIGHT_OF_USES * math.log1p(uses)

    def _scored(self, word: str, shape: str) -> list[tuple[int, Stem, Ending]]:
        ending_scores = self._ending_scores
        scored = []
        cuts = list(cut(word, self.lexicon))
        rival = longest_known((stem for stem, _ in cuts), self.lexicon)
        for stem, endings in cuts:
            stem_score, paired = self._stem_score(stem, shape, rival)
            for ending in endings:
                inflection = ending.inflection
                score = ending_scores.get(inflection.key)
                if score is None:
                    score = ending_scores[inflection.key] = self._sum(ending_features(inflection))
                first = inflection.suffixes[0] if inflection.suffixes else ""
                for by_suffix in paired:
                    score += by_suffix.get(first, 0)
                scored.append((stem_score + score, stem, ending))
        return scored

    def _stem_score(self, stem: Stem, shape: str, rival: Stem | None) -> _StemScore:
        entry = self.lexicon.get(stem.key, UNKNOWN)
        if entry is not UNKNOWN and (score := self._stem_scores.get((stem, shape, entry))):
            return score
        own, paired = stem_features(stem, shape, self.lexicon, rival)
        score = self._sum(own), list(filter(None, map(self._paired.get, paired)))
        if entry.is_known:  # Then the rival plays no part.
            self._stem_scores[stem, shape, entry] = score
        return score

    def _sum(self, features: list[str]) -> int:
        return sum(filter(None, map(self.weights.get, features)))
