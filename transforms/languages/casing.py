"""Small letters, by Unicode's rules for any language."""

import unicodedata

_MAX_COMPOSED = 1000
_APOSTROPHES = str.maketrans(dict.fromkeys('’ʼ´`"”', "'"))

# Soft hyphens, zero-width spaces and joiners, and direction marks.
INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"


def composed(text: str) -> str:
    """Returns NFC, unless the text is too long for a word: ordering accents takes square time."""
    return text if len(text) > _MAX_COMPOSED else unicodedata.normalize("NFC", text)


def plain_lower(text: str) -> str:
    """Returns composed small letters, with one kind of apostrophe."""
    small = composed(text).lower()
    return small.replace("ʼ", "'") if small.isalpha() else small.translate(_APOSTROPHES)
