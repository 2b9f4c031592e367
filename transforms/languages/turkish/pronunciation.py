"""Spells the end of a word as it is said, since a suffix follows the sound and not the letters."""

import re
import unicodedata

from transforms.languages.turkish.spelling import VOWELS, fold

_UNITS = ("sıfır", "bir", "iki", "üç", "dört", "beş", "altı", "yedi", "sekiz", "dokuz")
_TENS = ("", "on", "yirmi", "otuz", "kırk", "elli", "altmış", "yetmiş", "seksen", "doksan")
_THOUSANDS = ("yüz", "bin", "milyon", "milyar", "trilyon")
_LETTER_NAMES = {"q": "kü", "x": "iks"}
_LAST_RUN = re.compile(r"(?:\d+(?:\.\d{3})*|[^\W\d_]+)(?=[\W_]*$)").search
_IS_SAID_AS_A_WORD = re.compile(f".+[{VOWELS}](?:[^{VOWELS}]|[lnrsşy][çkpt])").fullmatch
_LONGEST_WORD = 100


def as_said(word: str) -> str:
    """Gives small letters that end as the word sounds: `kırk` for `1940`, and `me` for `TBMM`."""
    found = _LAST_RUN(unicodedata.normalize("NFC", word[-_LONGEST_WORD:]))
    if not found:
        return ""
    if found[0][0].isdecimal():
        return _last_numeral(found[0].replace(".", ""))
    letters = "".join(map(_turkish_letter, fold(found[0])))
    has_vowel = any(letter in VOWELS for letter in letters)
    is_initials = not has_vowel or (found[0].isupper() and not _IS_SAID_AS_A_WORD(letters))
    if re.search(f"[a-z][^{VOWELS}]y$", letters) and not found[0].isupper():  # `Mary`
        return f"{letters[:-1]}i"
    if is_initials and letters[-1] not in VOWELS:
        return _LETTER_NAMES.get(letters[-1], f"{letters[-1]}e")
    return letters


def _turkish_letter(letter: str) -> str:
    return letter if letter in "çğöşü" else unicodedata.normalize("NFD", letter)[0]


def _last_numeral(digits: str) -> str:
    values = [int(digit) for digit in reversed(digits)]
    zeros = next((place for place, value in enumerate(values) if value), 0)
    if zeros < 2:
        return (_UNITS, _TENS)[zeros][values[zeros]]
    return _THOUSANDS[min(zeros // 3, len(_THOUSANDS) - 1)]
