"""Colours, sizes and shapes, in Turkish and in the English of anchors' names."""

import re
from pathlib import Path

from transforms.languages.turkish.spelling import plain

_LINES = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
_ROWS = [
    (left.split()[0], left.split()[1:], list(map(plain, right.split())))
    for left, _, right in (line.partition("=") for line in _LINES if not line.startswith("#"))
]
# Each Turkish word's commonest synonym, which stands for it; and the kind of quality of those.
SYNONYMS = {word: turkish[0] for _, _, turkish in _ROWS for word in turkish}
KINDS = {turkish[0]: kind for kind, _, turkish in _ROWS}
_ENGLISH = {word: turkish[0] for _, english, turkish in _ROWS for word in english}
_OPENING = re.compile("|".join(sorted(_ENGLISH | SYNONYMS, key=len, reverse=True)))
_PARTS = re.compile(r"[A-ZÇĞİÖŞÜ]?[a-zçğıöşü]+|[^\W\d_]+")


def words_of_name(name: str) -> list[str]:
    """Reads a name as plain Turkish words: `pinktr`, `BigRedSquare`, `mavi_kutu`.

    A shape may be cut short behind another word; the commonest that begins so is taken.
    """
    words: list[str] = []
    for part in map(plain, _PARTS.findall(name)):
        read, rest = [], part
        while found := _OPENING.match(rest):
            read.append(_ENGLISH.get(found[0], found[0]))
            rest = rest[found.end() :]
        shapes = (each for word, each in _ENGLISH.items() if word.startswith(rest))
        shape = next((each for each in shapes if KINDS[each] == "shape"), None)
        follows_a_quality = any(word in SYNONYMS for word in words + read)
        if rest and shape and follows_a_quality:
            read, rest = [*read, shape], ""
        words += [part] if rest and (len(rest) < 3 or not read) else read + [rest] * bool(rest)
    return words
