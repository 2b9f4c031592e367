"""Finds where a noun's case ending starts, given its analysis."""

import re
from os.path import commonprefix

from schemas.sentence import Word
from transforms.languages.turkish.spelling import fold, offset_in_form

# Each ending, and the consonant that joins it to a vowel.
_ENDINGS = {
    "Acc": ("y", "[ıiuü]"),
    "Dat": ("y", "[ae]"),
    "Loc": ("", "[dt][ae](?:ki)?"),
    "Abl": ("", "[dt][ae]n"),
    "Gen": ("n", "[ıiuü][nm]"),
    "Ins": ("y", "l[ae]"),
}


def stem_length(word: Word) -> int:
    """Counts the characters before the case ending: `üçgen` in `üçgeni`, `o` in `onu`."""
    form, features = fold(word.form), word.features
    if "'" in form[1:]:
        return offset_in_form(word.form, form.index("'", 1))
    joint, ending = _ENDINGS.get(features.get("Case", ""), ("", ""))
    if not ending or form in ("bana", "sana"):
        return len(word.form)
    if word.upos == "PRON" or features.get("Person[psor]") == "3" or "kin" in form[-6:]:
        joint += "n"
    elif word.upos == "VERB" and joint == "n":  # `olanın`
        joint = ""
    lemma = len(commonprefix([form, fold(word.lemma)]))
    pattern = re.compile((f"[{joint}]?" if joint else "") + f"{ending}$")
    found = pattern.search(form, max(lemma, 1))
    return offset_in_form(word.form, found.start()) if found else len(word.form)
