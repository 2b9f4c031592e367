"""Takes the case ending off a noun, and puts a name into any case.

- A suffix follows the sound of the word: `Elif'in`, `Ayşe'nin`, `TBMM'nin`, `1940'ta`, `Kemal'e`.
- A proper name keeps its spelling, behind an apostrophe (`Zeynep'in`). A common noun changes before
  a vowel as the dictionary says: `kitabın`, `ağzın`, `hakkın`, but `devletin`.
- After a third-person possessive, an `n` joins the case: `annesine`, `Merkez Bankası'nda`.
- What the text itself shows overrules all this: after `Bush'a` comes `Bush'un`, and after
  `Shakespeare'in` comes `Shakespeare'e`.
"""

import re
from collections.abc import Iterator
from os.path import commonprefix
from typing import NamedTuple

from schemas.sentence import Word
from transforms.languages.language import Name
from transforms.languages.turkish.case_endings import stem_length
from transforms.languages.turkish.morphology.endings import SOUNDS, Sound, sound_of, spell
from transforms.languages.turkish.morphology.lexicon import COMPOUND, NAME, UNKNOWN, Lexicon
from transforms.languages.turkish.morphology.readings import cut
from transforms.languages.turkish.pronunciation import as_said
from transforms.languages.turkish.spelling import VOWELS, fold, lower, visible, word_set
from transforms.languages.turkish.word_classes import name_classes

_CASES = ("Acc", "Dat", "Loc", "Abl", "Gen", "Ins")
_ENDINGS = dict(zip(_CASES, ("(y)I", "(y)A", "DA", "DAn", "(n)In", "(y)lA"), strict=True))
_AFTER_POSSESSIVE = dict(zip(_CASES, ("nI", "nA", "ndA", "ndAn", "nIn", "ylA"), strict=True))
_SOFTENED = {"p": "b", "ç": "c", "t": "d", "k": "ğ"}
_FRONTED = {"ı": "i", "u": "ü"}
# The dictionaries give no sounds for names. These end in a clear `l` or in an Arabic front sound.
_FRONTED_NAMES = word_set(
    "kemal cemal celal bilal hilal nihal zuhal iclal ikbal meral resul nezahat sabahat melahat "
    "şefaat istiklal alp"
)
# The dictionaries merge these with a rare word of the same spelling.
_REGULAR = word_set("hak sol kar yar hal")
_ENDS_IN_POSSESSIVE = re.compile(
    r".+(oğlu|oğulları|adası|kalesi|paşası)|(koca|kırklar|tunç|kork?ut|ri?um)eli"
).fullmatch
# `O'Connor` and `d'Artagnan` have no suffix.
_SUFFIX = re.compile(r"(?<=\w\w|\w\.|.[\dA-ZÇĞİÖŞÜ])['’ʼ´`][^\W\d_]*$")
_SUFFIX_OF_ONE_SIGN = re.compile(r"(?<=^\w)['’ʼ´`][a-zçğıöşü]{0,8}$")


class _Paradigm(NamedTuple):
    """How one word declines."""

    before_vowel: str  # the stem, in front of an ending that starts with a vowel
    sound: Sound
    is_possessed: bool

    def ending(self, case: str) -> str:
        return spell((_AFTER_POSSESSIVE if self.is_possessed else _ENDINGS)[case], self.sound)

    def form(self, stem: str, apostrophe: str, case: str) -> str:
        ending = self.ending(case)
        return (self.before_vowel if ending[0] in VOWELS else stem) + apostrophe + ending


def without_case(word: Word) -> str:
    """Gives a noun's nominative, with its plural and possessive: `kitap` for `kitabı`."""
    form = visible(word.form)
    if suffix := _SUFFIX.search(form) or _SUFFIX_OF_ONE_SIGN.search(form):
        return form[: suffix.start()]
    if "'" in fold(form):
        return form
    stem = form[: stem_length(word._replace(form=form))]
    if stem == form or "Person[psor]" in word.features:
        return stem
    small, lemma = fold(stem), fold(word.lemma)
    shared = len(commonprefix([small, lemma]))
    if shared and small in _changed(lemma):
        rest = lemma[shared:]
        return stem[:shared] + (rest.replace("i", "İ").upper() if stem.isupper() else rest)
    # Some treebanks give `göz` as the lemma of `gözlüğü`.
    return re.sub("(?<=[lc][ıiuü])ğ$", "k", stem)


def _changed(lemma: str) -> set[str]:
    """Gives every way in which a stem could change before a vowel."""
    stems = {lemma, _without_last_vowel(lemma)}
    stems |= set(map(_softened, stems))
    return stems | {stem + stem[-1:] for stem in stems} | {f"{lemma}y"}


def _softened(stem: str) -> str:
    return stem[:-1] + ("g" if stem.endswith("nk") else _SOFTENED.get(stem[-1:], stem[-1:]))


def _without_last_vowel(stem: str) -> str:
    return re.sub(r"(?<=\w\w)[ıiuü](?=\w$)", "", stem)


def decline(name: Name, case: str, lexicon: Lexicon) -> str:
    """Gives a name in one of UD's cases. Any but those of `_CASES` leaves it as it is."""
    before, space, stem = name.text.rpartition(" ")
    if case not in _CASES or not as_said(stem):
        return name.text
    apostrophe = _apostrophe(name, stem)
    paradigms = list(_paradigms(name, stem, bool(apostrophe), lexicon))
    seen = {fold(form) for form in name.forms}

    def explained(paradigm: _Paradigm) -> int:
        forms = {fold(paradigm.form(stem, apostrophe, each)) for each in _CASES}
        return len(forms & seen)

    paradigm = max(paradigms, key=explained) if seen - {fold(stem)} else paradigms[0]
    return before + space + paradigm.form(stem, apostrophe, case)


def _apostrophe(name: Name, stem: str) -> str:
    """Gives the apostrophe that the text uses, or none for a common noun and for `Almanların`."""
    for form in name.forms:
        if form.startswith(stem) and fold(form[len(stem) :][:1]) == "'":
            return form[len(stem)]
    is_plural = name.head.features.get("Number") == "Plur" and stem.endswith(("lar", "ler"))
    is_common = stem.isalpha() and stem.islower() and name.head.upos != "PROPN"
    return "" if is_plural or is_common else "'"


def _paradigms(name: Name, stem: str, is_name: bool, lexicon: Lexicon) -> Iterator[_Paradigm]:
    """Yields the ways in which a word may decline, the likeliest first."""
    said = as_said(stem)
    entry = lexicon.get(said, UNKNOWN)
    changes = set(entry.sounds.split())
    spelt = sound_of(said)
    vowel, last = spelt[0], spelt[1]
    is_fronted = "InverseHarmony" in changes and said not in _REGULAR
    if is_fronted or (is_name and said in _FRONTED_NAMES):
        vowel = _FRONTED.get(vowel, vowel)
    is_possessed = last == "v" and _is_possessed(name, stem, lexicon)
    if not is_name and said in ("su", "ne", "akarsu"):
        yield _Paradigm(f"{stem}y", f"{vowel}b", is_possessed=False)
    stems = [stem]
    if not is_name and last != "v":
        stems = [_before_vowel(stem, changes, entry.is_known), stem, _softened(stem)]
    # A sound that the text forces on us stays as near to the spelling as it can.
    sounds = sorted(SOUNDS, key=lambda s: (s[1] != last, (s[0] in "uü") != (vowel in "uü")))
    for possessed in (is_possessed, not is_possessed):
        for sound in (vowel + last, *sounds):
            if sound[1] == "v" or not possessed:
                yield from (_Paradigm(each, sound, possessed) for each in stems)


def _before_vowel(stem: str, changes: set[str], is_listed: bool) -> str:
    is_long = sum(letter in VOWELS for letter in fold(stem)) > 1
    softens = (is_long or stem.endswith("nk")) and (is_listed or not stem.endswith("t"))
    if "LastVowelDrop" in changes:
        stem = _without_last_vowel(stem)
    if "Voicing" in changes or (softens and "NoVoicing" not in changes):
        stem = _softened(stem)
    return stem + stem[-1] if "Doubling" in changes else stem


def _is_possessed(name: Name, stem: str, lexicon: Lexicon) -> bool:
    """Says whether a word ends in a third-person possessive, which a tagger hides in a name."""
    word, features = fold(stem), name.head.features
    if word[-1] not in "ıiuü":
        return False
    suffix = fold(name.head.form).partition("'")[2]
    if features.get("Person[psor]") == "3" and not suffix.startswith(("s", "l")):
        return True
    classes = lexicon.get(word, UNKNOWN).classes
    if word.endswith("ki") and len(word) > len(name.head.lemma):  # `evdekine`
        return True
    if not name.is_proper:
        return classes == COMPOUND and word != "ayakkabı"
    first, *others = name.text.split()
    if _ENDS_IN_POSSESSIVE(word):
        return True
    if not others or classes not in ("", NAME) or name_classes(word):
        return False
    is_person = bool(name_classes(lower(first))) and len(others) == 1
    return any(
        ending.inflection.suffixes[-1:] in (("P3sg",), ("P3pl",))
        and lexicon.get(root.key, UNKNOWN).is_common_word
        and (not is_person or word[-2] == "s")
        for root, endings in cut(word)
        for ending in endings
        if root.kind == "noun"
    )
