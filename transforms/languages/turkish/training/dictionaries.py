"""Reads word lists in the formats of Zemberek (`.dict`) and of turkish-morphology (`.tsv`)."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from schemas.errors import ProdropError
from transforms import storage
from transforms.languages.turkish.morphology.lexicon import (
    COMPOUND,
    COMPOUND_ROOT,
    NAME,
    Entry,
    Lexicon,
)
from transforms.languages.turkish.spelling import fold

# A key of the lexicon, its class and its sound changes.
_Listing = tuple[str, str, list[str]]

# The lists also flag `üzeri`, which inflects like a compound but has a real possessor.
_SHORTEST_ROOT = 5
_SOUNDS = {"Voicing", "NoVoicing", "InverseHarmony", "LastVowelDrop", "Doubling"}
_ZEMBEREK_LINE = re.compile(r"(\S[^\[\t,;]*?)\s*(?:\[(.*)\])?").fullmatch
_ZEMBEREK_CLASSES = {"Noun": "noun", "Adj": "adj", "Adv": "adv", "Verb": "verb"}
_TSV_CLASSES = {"NN": "noun", "JJ": "adj", "JJN": "adj", "RB": "adv", "VB": "verb", "NNP": NAME}
_TSV_COLUMNS = ["tag", "root", "morphophonemics", "features", "is_compound"]


def read_dictionaries(paths: Iterable[str]) -> Lexicon:
    """Merges what the files say of each word."""
    classes: dict[str, set[str]] = defaultdict(set)
    sounds: dict[str, set[str]] = defaultdict(set)
    for path in paths:
        for key, word_class, changes in _listings(path):
            if word_class == COMPOUND_ROOT and len(key) < _SHORTEST_ROOT:
                word_class = "noun"
            if key.removesuffix("-").isalpha() and len(key) > 1:
                classes[key].add(word_class)
                sounds[key].update(changes)
    return {
        key: Entry(classes=" ".join(sorted(_telling(listed))), sounds=" ".join(sorted(sounds[key])))
        for key, listed in classes.items()
    }


def _telling(classes: set[str]) -> set[str]:
    """Keeps a compound apart from other nouns, and a root only if it is no word by itself."""
    if COMPOUND in classes:
        return {COMPOUND}
    if COMPOUND_ROOT in classes and classes.isdisjoint(("noun", "adj")):
        return {COMPOUND_ROOT}
    return classes - {COMPOUND_ROOT} - ({"rare"} if classes - {"rare", NAME} else set())


def _listings(path: str) -> Iterator[_Listing]:
    try:
        lines = storage.read_bytes(path).decode("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise ProdropError(f"{path}: a lexicon must be UTF-8") from None
    is_table = bool(lines) and lines[0].split() == _TSV_COLUMNS
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith("#") or (is_table and number == 1):
            continue
        if is_table and len(cells := line.split("\t")) == len(_TSV_COLUMNS):
            yield from _table_row(*cells)
        elif not is_table and (match := _ZEMBEREK_LINE(line)):
            yield from _zemberek_line(match[1], match[2] or "")
        else:
            raise ProdropError(
                f"{path}:{number}: expected `word [P:Adj; A:…]`, or a table of "
                + ", ".join(_TSV_COLUMNS)
            )


def _table_row(tag: str, root: str, spelling: str, _: str, is_compound: str) -> Iterator[_Listing]:
    word_class = _TSV_CLASSES.get(tag.partition("-")[0], "other")
    if "ABBR" in tag:
        word_class = NAME
    if is_compound.lower() == "true" and word_class != NAME:
        yield fold(root), COMPOUND, []
        yield fold("".join(filter(str.isalpha, spelling))), COMPOUND_ROOT, []
    else:
        yield fold(root) + "-" * (word_class == "verb"), word_class, []


def _zemberek_line(word: str, notes: str) -> Iterator[_Listing]:
    pairs = (note.replace(" ", "").partition(":") for note in notes.split(";"))
    fields = {name: values.split(",") for name, _, values in pairs}
    key, attributes = fold(word), fields.get("A", [])
    sounds = sorted(_SOUNDS.intersection(attributes))
    is_infinitive = len(key) > 3 and key.endswith(("mak", "mek"))
    given = fields.get("P", ["Verb" if is_infinitive else "Noun"])[0]
    word_class = _ZEMBEREK_CLASSES.get(given, "other")
    if word[0].isupper() or given == "Abbrv":
        yield key, NAME, []
    elif word_class == "verb":
        yield f"{key[:-3] if is_infinitive else key}-", word_class, sounds
    elif "CompoundP3sg" in attributes and "Roots" in fields:
        yield key, COMPOUND, []
        yield fold(fields["Roots"][0].replace("-", "")), COMPOUND_ROOT, sounds
    elif not {"ImplicitP1sg", "ImplicitP2sg"}.intersection(attributes):  # `annemler` inflects.
        yield key, "rare" if "Ext" in attributes and given == "Noun" else word_class, sounds
