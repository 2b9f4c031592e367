"""What Turkish words say of a referent, which a small training corpus cannot teach."""

import re
from collections.abc import Iterable
from pathlib import Path

from transforms.languages.turkish.spelling import fold

_LINES = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
_ENTRIES = [line.split() for line in _LINES if not line.startswith(("#", "="))]
_TRADE = re.compile(r".{3,}([cç][ıiuü]|daş|log)").fullmatch

# Each class is one bit, so that a word's classes are one number.
CLASSES = {name: 1 << bit for bit, name in enumerate(dict.fromkeys(e[0] for e in _ENTRIES))}
MALE, FEMALE = CLASSES["male"], CLASSES["female"]
_GIVEN_NAMES = {CLASSES["his_name"]: MALE, CLASSES["her_name"]: FEMALE}
GIVEN_NAME = sum(_GIVEN_NAMES)
_VERBAL = CLASSES["says"] | CLASSES["thinks"] | CLASSES["acts"]
_LIGHT_VERB_NOUNS = ("ifade", "dile", "merak", "karar", "fark")


def _bits_by_word(groups: Iterable[tuple[int, list[str]]]) -> dict[str, int]:
    bits: dict[str, int] = {}
    for bit, members in groups:
        for member in map(fold, members):
            bits[member] = bits.get(member, 0) | bit
    return bits


_LEXICON = _bits_by_word((CLASSES[name], members) for name, *members in _ENTRIES)
_SYNONYMS = [line.split()[1:] for line in _LINES if line.startswith("=")]
# Two words may name one thing where their senses share a bit. There is room for 63.
SENSES = _bits_by_word((1 << bit, members) for bit, members in enumerate(_SYNONYMS))


def classes_of(lemma: str, is_verb: bool) -> int:
    """Gives the classes of a lemma in small letters; `yaz` is an act or a season."""
    classes = _LEXICON.get(lemma, 0) & ~GIVEN_NAME
    if is_verb:
        return classes & (_VERBAL | CLASSES["impersonal"] | CLASSES["exists"])
    if not classes and _TRADE(lemma):
        return CLASSES["person"]
    return classes if lemma in _LIGHT_VERB_NOUNS else classes & ~_VERBAL


def name_classes(word: str) -> int:
    """Gives the classes of a capitalised word, if it is a given name."""
    name = _LEXICON.get(word, 0) & GIVEN_NAME
    return name | _GIVEN_NAMES.get(name, 0)
