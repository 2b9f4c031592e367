"""Tells the full stop of an abbreviation or an initial from one that ends a sentence."""

import re

from transforms.languages.turkish.spelling import lower, word_set

# Titles stand before a name, in any letter case.
_TITLES = word_set(
    "alb amr araş arş asb asist astsb atğm bçvş bkz bknz bn bnb bşk çvş doç dr dt dyt dz ecz fzt "
    "gnkur gnl hv hz kd korg kora krş mr mrs ms müd müh onb op ora ord org öğr öğrt örn prof psk "
    "sn st stj tbp tğm tuğa tuğg tüma tümg uzm ütğm vet yard yb yrd yzb"
)
# These are abbreviations as they are spelled here, or with a capital.
_OTHERS = word_set(
    "Alm Ank Apt Blv Cad Co Corp Inc İng İnş İst İşl Jr Koop Ltd Mah No Şti Tic Üni Ünv "
    "age bs çev dk md sf sh vb vd vs yy"
)
# Also words that end sentences. A capital is enough for the first; the rest need a neighbour.
_TITLES_AND_WORDS = word_set("av gen mim")
_OTHERS_AND_WORDS = word_set("bul er gör haz hem kur mad paz san sok tel tur ulş uz yay yük")
_ENDING = word_set("vb. vd. vs.")
_LONGEST = 5

_HAS_VOWEL = re.compile("[aeıioöuüâîû]").search
_NEXT_WORD = re.compile(r" ?([^\W\d_]{1,5})\.").match
_NUMBER = re.compile(r" ?(?:No\.?)?:? ?\d").match
_FULL_NAME = re.compile(r" [A-ZÇĞİÖŞÜ]\w{1,30} [A-ZÇĞİÖŞÜ]").match
_LINE_GOES_ON = re.compile(r"[^\S\r\n]{0,3}[\w(),;:]").match


def is_abbreviation(word: str, before: str, text: str, stop_end: int) -> bool:
    """Judges a word that has a full stop behind it. `before` is the token before it, if any."""
    if len(word) > _LONGEST or not word.isalpha():
        return False
    small = lower(word)
    if len(word) == 1:
        is_unit = word.islower() and before[-1:].isdigit()
        return word != "o" and not is_unit and bool(_LINE_GOES_ON(text, stop_end))
    if _is_listed(word):
        return True
    if small in _TITLES_AND_WORDS and word[0].isupper():
        return True
    if small in _TITLES_AND_WORDS or small in _OTHERS_AND_WORDS or small in ("no", "cad", "mah"):
        following = _NEXT_WORD(text, stop_end)
        follows_one = before[1:].endswith(".") and before[0].isalpha() and before not in _ENDING
        is_named = word[0].isupper() and bool(before)
        return (
            follows_one
            or (bool(following and _is_listed(following[1])) and (is_named or small == "no"))
            or (bool(_NUMBER(text, stop_end)) and (word[0].isupper() or small in ("no", "mad")))
        )
    # No Turkish word lacks a vowel. But `TBMM.` may end a sentence, and a chat's `Tmm.` be one.
    if word.istitle() and not _HAS_VOWEL(small):
        return bool(before or _FULL_NAME(text, stop_end))
    return False


def _is_listed(word: str) -> bool:
    small = lower(word)
    return word in _OTHERS or small in _TITLES or (word.istitle() and small in _OTHERS)


def may_end_sentence(abbreviation: str) -> bool:
    return abbreviation in _ENDING
