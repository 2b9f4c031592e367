"""Turkish letter case and sounds."""

import unicodedata

from transforms.languages.casing import composed, plain_lower

VOWELS = "aeıioöuü"
VOICELESS = "çfhkpsştx"


def word_set(words: str) -> frozenset[str]:
    """Returns the words of a list that is written with spaces."""
    return frozenset(words.split())


def lower(text: str) -> str:
    """Returns composed small letters by Turkish rules, with one kind of apostrophe."""
    return plain_lower(composed(text).replace("I", "ı").replace("İ", "i"))


def fold(text: str) -> str:
    """Returns the spelling that the grammar reads: small letters, without circumflexes."""
    return lower(text).replace("â", "a").replace("î", "i").replace("û", "u")


def offset_in_form(form: str, folded_offset: int) -> int:
    """Maps an offset in `fold(form)` to the form, which is longer if letters are decomposed."""
    if composed(form) == form:
        return folded_offset
    offset = len(form)
    for _ in range(len(fold(form)) - folded_offset):
        offset -= 1
        while offset > 0 and unicodedata.combining(form[offset]):
            offset -= 1
    return max(offset, 0)
