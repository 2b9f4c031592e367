"""Turkish letter case and sounds."""

import unicodedata

VOWELS = "aeıioöuü"
VOICELESS = "çfhkpsştx"

_MAX_COMPOSED = 1000
_APOSTROPHES = str.maketrans(dict.fromkeys('’ʼ´`"”', "'"))


def word_set(words: str) -> frozenset[str]:
    """Returns the words of a list that is written with spaces."""
    return frozenset(words.split())


def composed(text: str) -> str:
    """Returns NFC, unless the text is too long for a word: ordering accents takes square time."""
    return text if len(text) > _MAX_COMPOSED else unicodedata.normalize("NFC", text)


def lower(text: str) -> str:
    """Returns composed small letters by Turkish rules, with one kind of apostrophe."""
    small = composed(text).replace("I", "ı").replace("İ", "i").lower()
    return small.replace("ʼ", "'") if small.isalpha() else small.translate(_APOSTROPHES)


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
