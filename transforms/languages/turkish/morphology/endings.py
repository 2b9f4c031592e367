"""Reads the end of a word as a chain of suffixes, by the grammar's table and vowel harmony."""

import functools
from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple

from transforms.languages.turkish.morphology.grammar import END, STATES, Suffix
from transforms.languages.turkish.spelling import VOICELESS, VOWELS, without_turkish_letters

# What harmony needs to know of the letters so far: the high vowel that they call for, and whether
# they end in a vowel (v), a liquid (l), a voiceless consonant (p) or another one (b).
Sound = str
SOUNDS = [vowel + last for vowel in "ıiuü" for last in "vbp"]

_HIGH_VOWEL = dict(zip(VOWELS, "ıiıiuüuü", strict=True))
_LAST_LETTER = dict.fromkeys(VOWELS, "v") | dict.fromkeys("lr", "l") | dict.fromkeys(VOICELESS, "p")


class Inflection(NamedTuple):
    """What a chain of suffixes means."""

    suffixes: tuple[str, ...]
    kind: str
    features: dict[str, str]
    # The features but voice, which cannot tell readings apart: lemmas may hold it too.
    identity: str
    # Unique: the identity with the suffixes.
    key: str
    lemma: str
    possessive: str
    agreement: str


class Ending(NamedTuple):
    """A chain of suffixes, with its markers' spans counted back from the end of the word."""

    inflection: Inflection
    possessive_span: tuple[int, int] | None
    agreement_span: tuple[int, int] | None


_Path = tuple[tuple[Suffix, int], ...]


class _Step(NamedTuple):
    letters: str
    suffixes: tuple[Suffix, ...]
    sound: Sound
    # Whether a vowel must follow (after ğ), must not (after k), or either.
    before_vowel: bool | None


def sound_of(letters: str, before: Sound = "ib") -> Sound:
    """Returns what the next suffix must harmonise with."""
    if not letters:
        return before
    last = _LAST_LETTER.get(letters[-1], "b")
    for letter in reversed(letters):
        if letter in _HIGH_VOWEL:
            return _HIGH_VOWEL[letter] + last
    return before[0] + last


def attach(stem: str, pattern: str) -> str:
    """Returns the stem with a suffix, spelled in harmony with it."""
    return stem + spell(pattern, sound_of(stem)) if pattern else stem


def spell(pattern: str, sound: Sound) -> str:
    """Returns a suffix's letters after that sound."""
    return next(_spellings(pattern, sound))[0]


@functools.cache
def all_spellings(pattern: str) -> frozenset[str]:
    """Returns a suffix's letters after any sound."""
    if not pattern:
        return frozenset([""])
    sounds = (*SOUNDS, *(f"{vowel}l" for vowel in "ıiuü"))
    return frozenset(letters for sound in sounds for letters, _ in _spellings(pattern, sound))


@functools.lru_cache(maxsize=1 << 17)
def read_ending(state: str, letters: str, sound: Sound) -> tuple[Ending, ...]:
    """Returns every way to read the letters as suffixes, after a stem of that state and sound."""
    paths = _paths(state, letters, sound)
    return tuple(map(_ending, paths)) if paths else ()


@functools.lru_cache(maxsize=1 << 16)
def spellings_of(state: str, typed: str, sound: Sound) -> frozenset[str]:
    """Returns the endings that are typed so on a keyboard without Turkish letters."""
    if not typed:
        return frozenset([""] if _silent_exits(state) else [])
    return frozenset(
        step.letters + tail
        for letters, step in _typed_steps(state, sound).get(typed[0], ())
        if typed.startswith(letters)
        and step.before_vowel in (None, typed[len(letters) : len(letters) + 1] in _HIGH_VOWEL)
        for tail in spellings_of(step.suffixes[-1].next_state, typed[len(letters) :], step.sound)
    )


@functools.cache
def _typed_steps(state: str, sound: Sound) -> dict[str, list[tuple[str, _Step]]]:
    steps: dict[str, list[tuple[str, _Step]]] = {}
    for step in _spoken_next(state, sound):
        letters = without_turkish_letters(step.letters)
        steps.setdefault(letters[0], []).append((letters, step))
    return steps


@functools.lru_cache(maxsize=1 << 16)
def _paths(state: str, letters: str, sound: Sound) -> tuple[_Path, ...]:
    if not letters:
        return _silent_exits(state)
    paths: list[_Path] = []
    steps = _steps(state, sound)
    fitting = steps.get(letters[:2]) or steps.get(letters[0]) or []
    for spoken, suffixes, after, before_vowel in fitting:
        if not letters.startswith(spoken):
            continue
        rest = letters[len(spoken) :]
        if before_vowel is not None and before_vowel != (rest[:1] in _HIGH_VOWEL):
            continue
        if tails := _paths(suffixes[-1].next_state, rest, after):
            head = (*zip(suffixes[:-1], repeat(0)), (suffixes[-1], len(spoken)))
            paths += [head + tail for tail in tails]
    return tuple(paths)


@functools.cache
def _silent_exits(state: str) -> tuple[_Path, ...]:
    if state == END:
        return ((),)
    return tuple(
        ((suffix, 0), *tail)
        for suffix in STATES[state]
        if not suffix.pattern
        for tail in _silent_exits(suffix.next_state)
    )


@functools.cache
def _steps(state: str, sound: Sound) -> dict[str, list[_Step]]:
    """Returns the suffixes that can be spoken next, by the one or two letters that come next."""
    by_letter: dict[str, list[_Step]] = {}
    for step in _spoken_next(state, sound):
        by_letter.setdefault(step.letters[0], []).append(step)
    return {
        start: [step for step in steps if start.startswith(step.letters[:2])]
        for steps in by_letter.values()
        for start in {step.letters[:2] for step in steps}
    }


@functools.cache
def _spoken_next(state: str, sound: Sound) -> list[_Step]:
    steps = []
    for suffix in STATES[state]:
        if suffix.pattern:
            for letters, before_vowel in _spellings(suffix.pattern, sound):
                steps.append(_Step(letters, (suffix,), sound_of(letters, sound), before_vowel))
        else:
            for letters, later, after, before_vowel in _spoken_next(suffix.next_state, sound):
                steps.append(_Step(letters, (suffix, *later), after, before_vowel))
    return steps


def _spellings(pattern: str, sound: Sound) -> Iterator[tuple[str, bool | None]]:
    after_vowel = sound[1] == "v"
    if (pattern[0] == "V" and after_vowel) or (pattern[0] == "^" and sound[1] not in "vl"):
        return
    if pattern[0] == "(":
        pattern = (pattern[1] if (pattern[1] in "AI") != after_vowel else "") + pattern[3:]
    letters = ""
    for symbol in pattern.lstrip("^"):
        so_far = sound_of(letters, sound)
        vowel, last = so_far[0], so_far[1]
        choices = {
            "A": "a" if vowel in "ıu" else "e",
            "I": vowel,
            "V": vowel,
            "D": "t" if last == "p" else "d",
            "C": "ç" if last == "p" else "c",
        }
        letters += choices.get(symbol, symbol)
    if letters.endswith("K"):
        yield letters[:-1] + "k", False
        yield letters[:-1] + "ğ", True
    else:
        yield letters, None


def _ending(path: _Path) -> Ending:
    suffixes, _ = zip(*path, strict=True)
    inflection = _inflection(suffixes)
    possessive = agreement = None
    remaining = 0
    for suffix, length in reversed(path):
        if name := suffix.name:
            if name == inflection.possessive:
                possessive = (remaining + length, remaining)
            elif name == inflection.agreement:
                agreement = (remaining + length, remaining)
        remaining += length
    return Ending(inflection, possessive, agreement)


@functools.cache
def _features_of(suffix: Suffix) -> dict[str, str]:
    return dict(pair.split("=") for pair in suffix.features.split())


@functools.cache
def _inflection(suffixes: tuple[Suffix, ...]) -> Inflection:
    features: dict[str, str] = {}
    for suffix in suffixes:
        features |= _features_of(suffix)
    names = tuple(suffix.name for suffix in suffixes if suffix.name)
    if names[-1:] == ("PresPart",):
        features = {k: v for k, v in features.items() if k not in ("Case", "Number", "Person")}
    if "able" in features and features.get("Mood", "Ind") == "Ind":
        features["Mood"] = "Pot"
    if "Narr" in names and "CopPast" in names:
        features["Tense"] = "Pqp"
    if names.count("Cau") + names.count("Pass") == 2:
        features["Voice"] = "CauPass"
    markers = {name[0]: name for name in names if name[1:2].isdigit()}
    identity = " ".join(f"{k}={v}" for k, v in sorted(features.items()) if k != "Voice")
    return Inflection(
        names,
        features["kind"],
        features,
        identity,
        f"{identity} {'+'.join(names)}",
        suffixes[0].lemma,
        markers.get("P", ""),
        markers.get("A", ""),
    )
