"""Weighs the ways to cut a word, out of context."""

import math
from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

from transforms.languages.turkish.morphology.cuts import Stem, cut
from transforms.languages.turkish.morphology.endings import (
    Ending,
    Inflection,
)
from transforms.languages.turkish.morphology.lexicon import (
    COMPOUND_ROOT,
    NAME,
    UNKNOWN,
    Entry,
    Lexicon,
)
from transforms.languages.turkish.spelling import word_set

MAX_READINGS = 4
_MIN_PROBABILITY = 0.001
# The treebanks' wrong lemmas teach that new stems are likelier than they are.
_COST_OF_RIVAL_LETTER = 0.3
_UNBEATABLE_RIVAL_LETTERS = 6
# The n of `buzdolabını` comes with the compound, and seldom means "your".
_COST_OF_YOUR_COMPOUND = 3.0
# The weights rank the cuts of one word, so they make too little of how common a stem is.
_WEIGHT_OF_USES = 0.5
_MIN_PROBABILITY_OF_NEW_STEM = 0.03
# `benim` is seldom "it is I", and only its context can tell.
_LEAST_ODDS_OF_PRONOUN = 0.02

_LIK = word_set("lık lik luk lük")
_DERIVATIONS = word_set(
    "lık lik luk lük cı ci cu cü çı çi çu çü lı li lu lü sız siz suz süz sal sel ca ce ça çe cık "
    "cik la- le- lan- len- laş- leş- ış- iş- uş- üş- ş- ır- ir- ur- ür- t-"
)


class Reading(NamedTuple):
    """One analysis of a word, with its probability out of context."""

    stem: Stem
    ending: Ending
    probability: float


def longest_known(stems: Iterable[Stem], entries: Iterable[Entry]) -> Stem | None:
    """Returns the longest of a word's possible stems that is known as a common word."""
    longest = None
    for stem, entry in zip(stems, entries, strict=True):
        # Dictionaries leave out most words in `-lIk`, and nothing else is spelled like `-lığım`.
        is_common = entry.is_common_word or (stem.change == "softened" and stem.lemma[-3:] in _LIK)
        if is_common and (longest is None or len(stem.lemma) > len(longest.lemma)):
            longest = stem
    return longest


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
    own += [f"{kind} derived {size}" for size in _derivation_sizes(key, lexicon)]
    if rival:
        excess = max(-1, min(len(lemma) - len(rival.lemma), 5))
        own += [
            f"{kind} past {rival.kind} {excess}",
            f"{shape} past {min(len(rival.lemma), 5)} {min(excess, 3)}",
        ]
    return own, [*paired, f"{kind} new {shape}"]


def _derivation_sizes(key: str, lexicon: Lexicon) -> list[int]:
    return [
        size
        for size in (2, 3, 4)
        if key[-size:] in _DERIVATIONS and (key[:-size] in lexicon or f"{key[:-size]}-" in lexicon)
    ]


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
        self.common = {key for key, entry in lexicon.items() if entry.is_common_word}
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
        stems, all_endings = zip(*cut(word, self.common), strict=True)
        entries = [self.lexicon.get(stem.key, UNKNOWN) for stem in stems]
        rival = longest_known(stems, entries)
        # Treebanks give a compound such lemmas as `buzdolabın`, so only listed stems count.
        is_compound = any(entry.classes == COMPOUND_ROOT for entry in entries)
        for stem, entry, endings in zip(stems, entries, all_endings, strict=True):
            if is_compound and not entry.classes:
                continue
            if entry.is_known:
                weighed = self._stem_scores.get(key := (stem, shape, entry))
                weighed = weighed or self._stem_scores.setdefault(key, self._weigh(stem, shape))
            elif not (weighed := self._weigh_new(stem, shape, rival)):
                continue
            stem_score, paired = weighed
            for ending in endings:
                inflection = ending.inflection
                score = ending_scores.get(inflection.key)
                if score is None:
                    score = ending_scores[inflection.key] = self._sum(ending_features(inflection))
                first = inflection.suffixes[0] if inflection.suffixes else ""
                if is_compound and inflection.possessive == "P2sg":
                    score -= round(_COST_OF_YOUR_COMPOUND / self.weight_unit)
                for by_suffix in paired:
                    score += by_suffix.get(first, 0)
                scored.append((stem_score + score, stem, ending))
        return scored

    def _weigh_new(self, stem: Stem, shape: str, rival: Stem | None) -> _StemScore | None:
        """Weighs an unknown stem, unless a known one leaves it no chance."""
        is_irregular = stem.kind not in ("noun", "verb")
        if not rival or stem == rival or is_irregular or _derivation_sizes(stem.key, self.lexicon):
            return self._weigh(stem, shape, rival)
        letters = len(rival.lemma) if shape in ("lower", "initial") else 0
        if letters >= _UNBEATABLE_RIVAL_LETTERS or (stem.kind == "verb" and len(rival.lemma) > 3):
            return None
        score, paired = self._weigh(stem, shape, rival)
        return score - round(_COST_OF_RIVAL_LETTER * letters / self.weight_unit), paired

    def _weigh(self, stem: Stem, shape: str, rival: Stem | None = None) -> _StemScore:
        own, paired = stem_features(stem, shape, self.lexicon, rival)
        return self._sum(own), list(filter(None, map(self._paired.get, paired)))

    def _sum(self, features: list[str]) -> int:
        return sum(filter(None, map(self.weights.get, features)))
