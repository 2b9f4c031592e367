"""What Turkish words say of a referent, which a small training corpus cannot teach."""

import re
from pathlib import Path

from transforms.morphology.spelling import fold

_LINES = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
_ENTRIES = [line.split() for line in _LINES if not line.startswith("#")]
_TRADE = re.compile(r".{3,}([cç][ıiuü]|daş|log)").fullmatch

# Each class is one bit, so that a word's classes are one number.
CLASSES = {name: 1 << bit for bit, name in enumerate(dict.fromkeys(e[0] for e in _ENTRIES))}
HUMAN = CLASSES["person"] | CLASSES["kin"] | CLASSES["title"] | CLASSES["office"]
_VERBAL = CLASSES["says"] | CLASSES["thinks"] | CLASSES["acts"]
_LIGHT_VERB_NOUNS = ("ifade", "dile", "merak", "karar", "fark")

_LEXICON: dict[str, int] = {}
for _name, *_members in _ENTRIES:
    for _member in map(fold, _members):
        _LEXICON[_member] = _LEXICON.get(_member, 0) | CLASSES[_name]


def classes_of(lemma: str, is_verb: bool) -> int:
    """Gives the classes of a lemma in small letters; `yaz` is an act or a season."""
    classes = _LEXICON.get(lemma, 0)
    if is_verb:
        return classes & (_VERBAL | CLASSES["impersonal"] | CLASSES["exists"])
    if not classes and _TRADE(lemma):
        return CLASSES["person"]
    return classes if lemma in _LIGHT_VERB_NOUNS else classes & ~_VERBAL


def class_names(classes: int) -> list[str]:
    return [name for name, bit in CLASSES.items() if classes & bit]
