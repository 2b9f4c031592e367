"""Tells when a text is plainly not Turkish. It needs no model, and in doubt it says Turkish."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import Literal

from transforms.languages.turkish.spelling import fold, word_set

_SAMPLE_WORDS = 400
_MIN_FOREIGN_WORDS = 3
_ENOUGH_TURKISH_WORDS = 15

_TURKISH_WORDS = word_set(
    "bir ve bu için ile çok daha ama gibi kadar sonra olarak olan var yok her diye ki mi mu icin "
    "cok degil veya bana sana ona onu bunu biz siz evet"
)
_FOREIGN_WORDS = word_set(
    "the of and to in is it that for as be by this are not or from but had has an i a la los las "
    "que y del un una por con para se es lo les des est une dans du il di non der die das und ist "
    "den von zu ein het een van os em um na je yang dan"
)
_TURKISH_SIGN = re.compile(
    r"[ığş]|..(?:l[ae]r[iu]|[iuü]yor|[dt]an$|[ae]c[ae]k|m[ae]k$|n[iuü]n$|[iuü]nd[ae]|[dt][iuü]r$"
    r"|[dt][iuü]m?$|mis|l[iu]k$|l[ae]r$)"
).search
# Letters, clusters and endings that Turkish spelling lacks.
_FOREIGN_SIGN = re.compile(
    r"[^a-pr-vyzçğıöşü]|th|sh|ch|ck|gh|ph|ou|ee|oo|ea|ie|ue|io|ão|^[^aeıioöuü]{2}|(?:[bcdg]|[^aeıioöuü][sy])$"
).search


@lru_cache(maxsize=1 << 16)
def _look_of(form: str) -> Literal["turkish", "foreign", "name", "either"]:
    # An English `I` is no dotless i.
    word = fold(form[:40].replace("I", "i"))
    if word in _TURKISH_WORDS or _TURKISH_SIGN(word):
        return "turkish"
    if form[0].isupper() and word.isascii() and word not in _FOREIGN_WORDS:
        return "name"  # Names and initials come from anywhere.
    return "foreign" if word in _FOREIGN_WORDS or _FOREIGN_SIGN(word) else "either"


def is_plainly_foreign(forms: Iterable[str]) -> bool:
    """Says whether foreign words far outnumber Turkish ones among a text's first words."""
    either = foreign = turkish = 0
    for look in map(_look_of, islice(filter(str.isalpha, forms), _SAMPLE_WORDS)):
        if look == "foreign":
            foreign += 1
        elif look == "either":
            either += 1
        elif look == "turkish" and (turkish := turkish + 1) >= max(_ENOUGH_TURKISH_WORDS, foreign):
            return False
    words = either + foreign + turkish
    return foreign >= _MIN_FOREIGN_WORDS and foreign > 3 * turkish and foreign * 4 > words
