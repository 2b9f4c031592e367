"""Turkish letter case and sounds."""

import unicodedata

VOWELS = "aeıioöuü"
VOICELESS = "çfhkpsştx"

_BEFORE_LOWERING = str.maketrans('Iİ’ʼ´`"”', "ıi''''''")
_WITHOUT_CIRCUMFLEX = str.maketrans("âîû", "aiu")


def lower(text: str) -> str:
    """Returns composed small letters by Turkish rules, with one kind of apostrophe."""
    return unicodedata.normalize("NFC", text).translate(_BEFORE_LOWERING).lower()


def fold(text: str) -> str:
    """Returns the spelling that the grammar reads: small letters, without circumflexes."""
    return lower(text).translate(_WITHOUT_CIRCUMFLEX)


def offset_in_form(form: str, folded_offset: int) -> int:
    """Maps an offset in `fold(form)` to the form, which is longer if letters are decomposed."""
    if unicodedata.is_normalized("NFC", form):
        return folded_offset
    offset = len(form)
    for _ in range(len(fold(form)) - folded_offset):
        offset -= 1
        while offset > 0 and unicodedata.combining(form[offset]):
            offset -= 1
    return max(offset, 0)


def shape(form: str) -> str:
    """Names a token's letter case: lower, title, upper, digit or symbol."""
    first = form[:1]
    if first.islower():
        return "lower"
    if first.isupper():
        return "upper" if form[1:2].isupper() else "title"
    return "digit" if first.isdigit() else "lower" if first.isalpha() else "symbol"
