"""Puts back the Turkish letters of words typed without them: `cantami` is read as `çantamı`.

Only the analysis sees the new spelling. It has as many letters, so spans hold for the form too.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cached_property

from transforms.languages.turkish.morphology.endings import SOUNDS, sound_of, spellings_of
from transforms.languages.turkish.morphology.lexicon import UNKNOWN, Entry
from transforms.languages.turkish.morphology.readings import Reading, WordReader
from transforms.languages.turkish.spelling import VOWELS, without_turkish_letters

# German and French keyboards have ç, ö and ü. Over a third of Turkish words have one of these.
_TELLING_LETTER = re.compile(r"[ığşİĞŞ]\S*").findall
_TURKISH_LETTER = re.compile("[çğıöşüÇĞİÖŞÜ]").search
_MOST_IN_BARE_TEXT = 0.05
_TELLING_TEXT_TOKENS = 15
_TELLING_SENTENCE_TOKENS = 7
_LONGEST_WORD = 40
_SOFTENED = {"p": "b", "ç": "c", "t": "d", "k": "ğ"}
_HARDENED = {"b": "p", "d": "t", "g": "k"}
_FRONTED = str.maketrans("ıu", "iü")
_HARMONY = re.compile("(?<=[aıou])([^aeıioöuü]*)i|(?<=[eiöü])([^aeıioöuü]*)u")
_SOFT_G = re.compile("(?<=[aeıioöuü])g(?=[aeıioöuü])")


class Typing(float, Enum):
    """How a text was typed, as the log odds by which another spelling must beat the typed one."""

    BARE = 0.0
    UNSURE = 1.0
    FULL = 3.0


def typings(sentences: Sequence[Sequence[str]], speakers: Sequence[str | None]) -> list[Typing]:
    """Judges each sentence by all that its speaker typed."""
    texts = [" ".join(forms) for forms in sentences]
    tokens: Counter[str | None] = Counter()
    telling: Counter[str | None] = Counter()
    for forms, text, speaker in zip(sentences, texts, speakers, strict=True):
        tokens[speaker] += len(forms)
        telling[speaker] += len(_TELLING_LETTER(text))
    found = []
    for forms, text, speaker in zip(sentences, texts, speakers, strict=True):
        if telling[speaker] <= _MOST_IN_BARE_TEXT * tokens[speaker]:
            found.append(Typing.BARE if tokens[speaker] >= _TELLING_TEXT_TOKENS else Typing.UNSURE)
        elif len(forms) >= _TELLING_SENTENCE_TOKENS and not _TURKISH_LETTER(text):
            found.append(Typing.UNSURE)
        else:
            found.append(Typing.FULL)
    return found


class Speller:
    """Chooses among the spellings that a known stem and the grammar allow."""

    def __init__(self, reader: WordReader, words: Sequence[str]) -> None:
        self._reader = reader
        self._words = words  # the commonest first

    def read(self, word: str, shape: str, typing: Typing) -> tuple[str, list[Reading]]:
        """Returns a folded word's likeliest spelling, and its readings."""
        if typing is Typing.FULL:
            readings = self._reader.read(word, shape)
            is_known = self._reader.lexicon.get(readings[0].stem.key, UNKNOWN).is_known
            is_plain = shape in ("lower", "initial") and word.isalpha()
            if is_known or not is_plain or _TELLING_LETTER(word):
                return word, readings
        spelling = self._spell(word, shape, typing)
        if typing is not Typing.FULL or spelling != word:
            readings = self._reader.read(spelling, shape)
        return spelling, readings

    def _spell(self, word: str, shape: str, typing: Typing) -> str:
        if shape == "symbol" or len(word) > _LONGEST_WORD:
            return word
        bare = without_turkish_letters(word)
        attested = [each for each in self._attested.get(bare, ()) if _may_be_typed(each, word)]
        if attested:
            return word if word in attested and typing is not Typing.BARE else attested[0]
        candidates = {each for each in self._spellings(bare) if _may_be_typed(each, word)}
        if not candidates and typing is Typing.BARE and shape == "lower":
            candidates = {_by_harmony(word)}
        if not (candidates := candidates - {word}):
            return word
        scores = {word: self._reader.score(word, shape) + typing.value}
        scores |= {each: self._reader.score(each, shape) for each in sorted(candidates)}
        return max(scores, key=scores.__getitem__)

    def _spellings(self, bare: str) -> Iterator[str]:
        name, apostrophe, suffixes = bare.partition("'")
        if apostrophe:
            for joined in self._spellings(name + suffixes.replace("'", "")):
                yield f"{joined[: len(name)]}'{joined[len(name) :]}"
            for sound in SOUNDS:
                yield from (f"{name}'{each}" for each in spellings_of("noun", suffixes, sound))
            return
        yield from spellings_of("irregular", bare, "ib")
        for size in range(1, len(bare) + 1):
            for stem, state, sound in self._surfaces(bare[:size]):
                yield from (stem + ending for ending in spellings_of(state, bare[size:], sound))

    def _surfaces(self, bare: str) -> Iterator[tuple[str, str, str]]:
        """Yields the known stems that may be typed so, with their state and their sound."""
        keys = self._keys.get(bare, [])
        if hard := _HARDENED.get(bare[-1]):
            keys = keys + self._keys.get(bare[:-1] + hard, [])
        for key in keys:
            for stem, state, sound in _shapes_of(key, self._reader.lexicon[key]):
                if without_turkish_letters(stem) == bare:
                    yield stem, state, sound
        for key in self._irregular_keys.get(bare, ()):
            yield from _irregular_shapes(key, self._reader.lexicon[key])

    @cached_property
    def _attested(self) -> dict[str, list[str]]:
        return _by_typing(self._words, self._words)

    @cached_property
    def _keys(self) -> dict[str, list[str]]:
        keys = list(self._reader.common)
        return _by_typing([key.removesuffix("-") for key in keys], keys)

    @cached_property
    def _irregular_keys(self) -> dict[str, list[str]]:
        pairs = [
            (stem, key)
            for key, entry in self._reader.lexicon.items()
            if entry.sounds or key[-1:] == "-"
            for stem, _, _ in _irregular_shapes(key, entry)
        ]
        return _by_typing([stem for stem, _ in pairs], [key for _, key in pairs])


def _by_typing(spellings: Sequence[str], values: Sequence[str]) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    typed = without_turkish_letters("\n".join(spellings)).split("\n")
    for spelling, value in zip(typed, values, strict=False):
        index.setdefault(spelling, []).append(value)
    return index


def _shapes_of(key: str, entry: Entry) -> Iterator[tuple[str, str, str]]:
    """Yields a stem as it is, and as it is softened before a vowel."""
    lemma, state = key.removesuffix("-"), "verb" if key.endswith("-") else "noun"
    soft = "g" if lemma.endswith(("nk", "og")) else _SOFTENED.get(lemma[-1:])
    for stem in (lemma, lemma[:-1] + soft) if soft else (lemma,):
        yield stem, state, sound_of(stem)
        if "InverseHarmony" in entry.sounds:
            yield stem, state, sound_of(stem).translate(_FRONTED)


def _irregular_shapes(key: str, entry: Entry) -> Iterator[tuple[str, str, str]]:
    """Yields the shapes that have another length than the lemma: `başl-ıyor`, `ağz-ı`, `hakk-ı`."""
    if key.endswith("-"):
        if len(key) > 2 and key[-2] in VOWELS:
            stem = key[:-2]
            yield stem, "clipped_verb", sound_of(stem, sound_of(key[:-1]))[0] + "b"
    elif "LastVowelDrop" in entry.sounds or "Doubling" in entry.sounds:
        for stem, state, sound in _shapes_of(key, entry):
            yield (
                stem + stem[-1] if "Doubling" in entry.sounds else stem[:-2] + stem[-1],
                state,
                sound,
            )


def _may_be_typed(spelling: str, word: str) -> bool:
    """Keeps the Turkish letters that were typed, but for the `ı` that a capital `I` folds to."""
    return len(spelling) == len(word) and all(
        typed == letter or typed in "cgiosuı" for typed, letter in zip(word, spelling, strict=True)
    )


def _by_harmony(word: str) -> str:
    """Guesses at a word whose stem is unknown."""
    while match := _HARMONY.search(word):
        vowel = "ı" if match[1] is not None else "ü"
        word = word[: match.end() - 1] + vowel + word[match.end() :]
    return _SOFT_G.sub("ğ", word)
