"""Finds the letters of a known marker in a Turkish word, for files that give only its tag."""

from functools import lru_cache

from transforms.languages.turkish.morphology.cuts import cut
from transforms.languages.turkish.spelling import fold, offset_in_form

# The grammar takes time in proportion to a word's length, and no real word comes near this.
_LONGEST_WORD = 100


@lru_cache(maxsize=1 << 14)
def find_suffix(form: str, lemma: str, tag: str) -> tuple[int, int] | None:
    """Gives the marker's characters: none at all for a bare `A3sg`, and None if it is not there.

    Of the readings that have the marker, that of the lemma wins, and else the longest ending.
    """
    if len(form) > _LONGEST_WORD:
        return None
    word, known = fold(form), fold(lemma)
    readings = [
        ((stem.lemma != known, stem.kind == "verb" and tag[0] == "P", len(stem.lemma)), span)
        for stem, endings in cut(word)
        for ending in endings
        for marker, span in (
            (ending.inflection.possessive, ending.possessive_span),
            (ending.inflection.agreement, ending.agreement_span),
        )
        if marker == tag and span
    ]
    if not readings:
        return None
    _, (start, end) = min(readings)
    return offset_in_form(form, len(word) - start), offset_in_form(form, len(word) - end)


@lru_cache(maxsize=1 << 14)
def suffixes_in(form: str) -> frozenset[str]:
    """Gives every suffix that a word's letters can be read as: `P3sg`, `Acc` and so on."""
    endings = (ending for _, endings in cut(fold(form[:_LONGEST_WORD])) for ending in endings)
    return frozenset(suffix for ending in endings for suffix in ending.inflection.suffixes)
