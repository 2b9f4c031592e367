"""Turkish letter case and sounds."""

import re
import unicodedata
from functools import lru_cache

from transforms.languages.casing import INVISIBLE, composed, plain_lower

VOWELS = "aeıioöuü"
VOICELESS = "çfhkpsştx"

# Other programs lower `İ` to an `i` with a second dot.
_UNSEEN = dict.fromkeys(map(ord, f"{INVISIBLE}\u0307"))
_IS_FOLDED = re.compile("[a-zçğıöşü]*").fullmatch
_ASCII = tuple(zip("çğıöşü", "cgiosu", strict=True))


def word_set(words: str) -> frozenset[str]:
    """Returns the words of a list that is written with spaces."""
    return frozenset(words.split())


def visible(text: str) -> str:
    """Returns composed letters without what cannot be seen among them."""
    text = composed(text)
    return text if text.isalpha() or not any(map(str.isalnum, text)) else text.translate(_UNSEEN)


def lower(text: str) -> str:
    """Returns the visible small letters by Turkish rules, with one kind of apostrophe."""
    return plain_lower(visible(text).replace("I", "ı").replace("İ", "i"))


def without_turkish_letters(word: str) -> str:
    """Returns a folded word as it is typed on an English keyboard."""
    for letter, plain in _ASCII:  # Several times quicker than `translate`.
        word = word.replace(letter, plain)
    return word


def fold(text: str) -> str:
    """Returns the spelling that the grammar reads: small letters, without circumflexes."""
    if _IS_FOLDED(text):
        return text
    return lower(text).replace("â", "a").replace("î", "i").replace("û", "u")


def offset_in_form(form: str, folded_offset: int) -> int:
    """Maps an offset in `fold(form)` to the form, which may also have accents and unseen marks."""
    if visible(form) == form:
        return folded_offset
    offset = len(form)
    for _ in range(len(fold(form)) - folded_offset):
        offset -= 1
        while offset > 0 and (unicodedata.combining(form[offset]) or form[offset] in INVISIBLE):
            offset -= 1
    return max(offset, 0)


@lru_cache(maxsize=1 << 16)
def plain(form: str) -> str:
    """Gives a word in small letters, as it is typed on an English keyboard."""
    return without_turkish_letters(fold(form))
