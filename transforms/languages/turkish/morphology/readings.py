"""Weighs the ways to cut a word, out of context."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache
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
_DERIVATION_ENDS = frozenset(each[-2:] for each in _DERIVATIONS)
_CACHED_SUMS = 1 << 15


class Reading(NamedTuple):
    """One analysis of a word, with its probability out of context."""

    stem: Stem
    ending: Ending
    probability: float


def longest_known(stems: Iterable[Stem], entries: Iterable[Entry]) -> Stem | None:
    """Returns the longest of a word's possible stems that is known as a common word."""
    longest = None
    for stem, entry in zip(stems, entries, strict=True):
        if longest is not None and len(stem.lemma) <= len(longest.lemma):
            continue
        # Dictionaries leave out most words in `-lIk`, and nothing else is spelled like `-lığım`.
        is_lik = stem.change == "softened" and stem.lemma[-3:] in _LIK
        if is_lik or (entry is not UNKNOWN and entry.is_common_word):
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
    if not uses and not classes:
        own, paired = _new_stem_features(kind, change, shape, len(lemma))
        own += _last_letter_features(kind, lemma[-3:])
        own += _derivation_features(kind, _derivation_sizes(key, lexicon))
        if rival:
            own += _rival_features(kind, shape, len(lemma), rival.kind, len(rival.lemma))
        return own, paired
    paired = _name_features(kind, change, shape)
    listed = []
    if classes:
        seen = min(uses, 2)
        listed = [f"listed {classes} {seen} {shape}", f"sounds {kind} {sounds} {change}"]
        paired += [f"listed {classes}", f"listed {NAME in classes} {shape}"]
    if uses:
        known = f"{kind} {uses.bit_length()}"
        own = [known, f"{kind} known {change}", f"{upos} {shape}", f"{known} {min(len(lemma), 6)}"]
        return own + listed, [*paired, upos, key] if uses > 3 else [*paired, upos]
    group = NAME if classes == NAME else kind
    own = [f"only listed {group} {min(len(lemma), 8)}", f"only listed {group} -{lemma[-2:]}"]
    return own + listed, paired


def _name_features(kind: str, change: str, shape: str) -> list[str]:
    """A name takes its suffixes after an apostrophe: `Tekin` is not `tek-in`."""
    return [f"{kind} name {change}"] if shape == "title" else []


# New stems seldom come twice, but what each of these four knows of one does.
def _new_stem_features(
    kind: str, change: str, shape: str, size: int
) -> tuple[list[str], list[str]]:
    own = [f"{kind} new {change}", f"{kind} new {shape} {min(size, 10)}"]
    return own, [*_name_features(kind, change, shape), f"{kind} new {shape}"]


def _last_letter_features(kind: str, letters: str) -> list[str]:
    return [f"{kind} -{letters[-1:]}", f"{kind} -{letters[-2:]}", f"{kind} -{letters}"]


def _derivation_features(kind: str, sizes: tuple[int, ...]) -> list[str]:
    return [f"{kind} derived {size}" for size in sizes]


def _rival_features(
    kind: str, shape: str, size: int, rival_kind: str, rival_size: int
) -> list[str]:
    excess = max(-1, min(size - rival_size, 5))
    return [
        f"{kind} past {rival_kind} {excess}",
        f"{shape} past {min(rival_size, 5)} {min(excess, 3)}",
    ]


def _derivation_sizes(key: str, lexicon: Lexicon) -> tuple[int, ...]:
    if key[-2:] not in _DERIVATION_ENDS:
        return ()
    return tuple(
        size
        for size in (2, 3, 4)
        if key[-size:] in _DERIVATIONS and (key[:-size] in lexicon or f"{key[:-size]}-" in lexicon)
    )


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
        self._ending_scores: dict[str, tuple[int, str]] = {}  # each with its first suffix
        self._stem_scores: dict[tuple[Stem, str, Entry], _StemScore] = {}
        # The paired features again, by stem and then by suffix, so that no name has to be built.
        self._paired: dict[str, dict[str, int]] = {}
        for name, weight in weights.items():
            stem_feature, _, suffix = name.rpartition("+")
            self._paired.setdefault(stem_feature, {})[suffix] = weight
        self._new_stem_score = lru_cache(_CACHED_SUMS)(
            lambda *facts: self._weigh(*_new_stem_features(*facts))
        )
        self._last_letter_score = self._summing(_last_letter_features)
        self._rival_score = self._summing(_rival_features)

    def _summing(self, features: Callable[..., list[str]]) -> Callable[..., int]:
        return lru_cache(_CACHED_SUMS)(lambda *facts: self._sum(features(*facts)))

    def read(self, word: str, shape: str) -> list[Reading]:
        """Returns a folded word's likeliest readings, best first, with one stem an inflection."""
        scored = self._scored(word, shape)
        scored.sort(key=itemgetter(0), reverse=True)
        best: dict[str, tuple[Stem, Ending, float]] = {}
        total = 0.0
        best_score, best_stem, _ = scored[0]
        for score, stem, ending in scored:
            odds = math.exp((score - best_score) * self.weight_unit)
            if best_stem.kind == "pronoun":
                odds = max(odds, _LEAST_ODDS_OF_PRONOUN) if stem == best_stem else odds
                if odds < _MIN_PROBABILITY:
                    continue
            if odds < _MIN_PROBABILITY or len(best) == MAX_READINGS:
                break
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
        ending_scores, lexicon = self._ending_scores, self.lexicon
        cuts = cut(word, self.common)
        stems, entries = [], []
        is_compound = False
        for stem, _ in cuts:
            stems.append(stem)
            entries.append(entry := lexicon.get(stem.key, UNKNOWN))
            is_compound = is_compound or entry.classes == COMPOUND_ROOT
        rival = longest_known(stems, entries)
        scored = []
        for (stem, endings), entry in zip(cuts, entries, strict=True):
            # Treebanks give a compound such lemmas as `buzdolabın`, so only listed stems count.
            if is_compound and not entry.classes:
                continue
            if entry is not UNKNOWN and entry.is_known:
                if not (weighed := self._stem_scores.get(key := (stem, shape, entry))):
                    weighed = self._weigh(*stem_features(stem, shape, lexicon, None))
                    self._stem_scores[key] = weighed
            elif not (weighed := self._weigh_new(stem, shape, rival)):
                continue
            stem_score, paired = weighed
            for ending in endings:
                inflection = ending.inflection
                score, first = ending_scores.get(inflection.key) or self._weigh_ending(inflection)
                if is_compound and inflection.possessive == "P2sg":
                    score -= round(_COST_OF_YOUR_COMPOUND / self.weight_unit)
                for by_suffix in paired:
                    score += by_suffix.get(first, 0)
                scored.append((stem_score + score, stem, ending))
        return scored

    def _weigh_ending(self, inflection: Inflection) -> tuple[int, str]:
        first = inflection.suffixes[0] if inflection.suffixes else ""
        self._ending_scores[inflection.key] = self._sum(ending_features(inflection)), first
        return self._ending_scores[inflection.key]

    def _weigh_new(self, stem: Stem, shape: str, rival: Stem | None) -> _StemScore | None:
        """Sums an unknown stem's `stem_features`, unless a known stem leaves it no chance."""
        lemma, kind, change = stem
        score, size = 0, len(lemma)
        if derivations := _derivation_sizes(stem.key, self.lexicon):
            score += self._sum(_derivation_features(kind, derivations))
        if rival:
            rival_size = len(rival.lemma)
            if not derivations and kind in ("noun", "verb") and stem != rival:
                letters = rival_size if shape in ("lower", "initial") else 0
                if letters >= _UNBEATABLE_RIVAL_LETTERS or (kind == "verb" and rival_size > 3):
                    return None
                score -= round(_COST_OF_RIVAL_LETTER * letters / self.weight_unit)
            score += self._rival_score(kind, shape, size, rival.kind, rival_size)
        own, paired = self._new_stem_score(kind, change, shape, size)
        return score + own + self._last_letter_score(kind, lemma[-3:]), paired

    def _weigh(self, own: list[str], paired: list[str]) -> _StemScore:
        return self._sum(own), list(filter(None, map(self._paired.get, paired)))

    def _sum(self, features: list[str]) -> int:
        return sum(filter(None, map(self.weights.get, features)))
