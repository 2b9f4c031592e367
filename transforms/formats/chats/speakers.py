"""Tells a speaker's name before a colon (`Pelin: Geldim.`) from a heading or a clause.

`Not: Fırın kapalı.` has a heading, and `Şunu söyledi: …` a clause. A name is a few words with
capitals. One in small letters needs company: it comes again, or the other names are like it.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from transforms.languages.casing import INVISIBLE

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?"
_LABEL = re.compile(
    rf"""[ \t{INVISIBLE}]*+
    (?: [\[(]? (?P<time>{_CLOCK}) [\])]? [^\S\n]++ (?:[-–][^\S\n]++)? )?
    (?:\*\*)? (?P<name> (?:@|\d\d?\.\ )? [^\W\d_] [\w\u0300-\u036f.'’ \xa0-]{{0,59}}?
        (?:\ \([^\W\d][^():\n]{{0,40}}\))? )
    (?: \ ?[\[(] (?P<time_after>{_CLOCK}) [\])] )?
    (?:\*\*)? [^\S\n]*+ : (?:\*\*)? (?!//|(?<=\d:)\d) [^\S\n]*+""",
    re.VERBOSE,
)
_HEADING = re.compile(
    r"""(not|dipnot|nb|ps|uyarı|dikkat|önemli|ipucu|örnek|örneğin|mesela|yani|özet|özetle|sonuç
    |kısacası|kaynak|kaynakça|konu|başlık|tarih|saat|süre|yer|adres|telefon|tel|e-posta|ad|adı|soyad
    |soyadı|kimden|kime|ilgi|ek|gündem|karar|katılımcılar|amaç|gerekçe|öneri|açıklama|tanım|durum
    |sorun|çözüm|avantaj|dezavantaj|malzemeler|yapılışı|fiyat|foto|fotoğraf|güncelleme|düzeltme
    |madde|adım|bölüm|şekil|tablo|bir|iki|üç|dört|beş|altı|yedi|sekiz|dokuz|on
    |(birinci|ikinci|üçüncü|dördüncü|beşinci|altıncı|sonuncu)(s[ıiuü])?
    |note|warning|tip|example|summary|source|subject|title|date|time|location|from|to|cc|re|update
    |participants|attendees|step|chapter|figure|table)(\ \d+)?""",
    re.VERBOSE | re.IGNORECASE,  # which also takes `I`, `ı`, `İ` and `i` for one letter
).fullmatch
_PARTICLES = frozenset(("bey", "hanım", "abi", "abla", "hoca", "van", "von", "de", "bin", "el"))
_SAYS = re.compile(r"\b(de(di|r|miş)|diyor|sordu|söyledi|ki|şu|şöyle|said|says|asked)$").search
_MOST_WORDS = 6
_FEW_TURNS = 10
# Among long speeches, a name that comes once must be written like this share of the labels.
_USUAL_SHAPE = 0.15


class Label(NamedTuple):
    """What stands before the colon near the start of a line."""

    name: str
    end: int  # where the rest of the line starts
    time: str | None
    text: str
    has_space: bool


def label_of(line: str) -> Label | None:
    if ":" not in line or not (match := _LABEL.match(line)):
        return None
    name, time = " ".join(match["name"].split()), match["time"] or match["time_after"]
    text = line[match.end() :].strip()
    return Label(name, match.end(), time, text, match[0][-1].isspace() or not text)


def _words(name: str) -> list[str]:
    return name.partition(" (")[0].lstrip("@").split()


def has_capitals(name: str) -> bool:
    first, *others = _words(name)
    is_rest_named = all(not word[0].islower() or word in _PARTICLES for word in others)
    return not first[0].islower() and is_rest_named and len(others) < _MOST_WORDS


def _shape(name: str) -> tuple[bool, bool, bool]:
    return name.isupper(), name[0].islower(), len(_words(name)) > 1 and has_capitals(name)


def speakers_among(labels: Sequence[Label | None]) -> set[str]:
    """Takes the label of each line that is not blank, and gives those that name a speaker."""
    found = [label for label in labels if label and not (_HEADING(label.name) or _SAYS(label.name))]
    # Some transcripts give each name a line of its own. Elsewhere such a line leads into a list.
    spoken = [label for label in found if label.text]
    counted = found if len(spoken) * 4 < len(found) else spoken
    is_dense = len(found) * 4 >= len(labels) * 3
    if (
        not is_dense or len(found) > _FEW_TURNS
    ):  # `Ret: 134` is a row of figures that someone reads out.
        counted = [label for label in counted if not label.text.isdigit()]
    counts = Counter(label.name for label in counted)
    spaced = {label.name for label in counted if label.has_space}
    shapes = Counter(_shape(label.name) for label in counted)
    opening = labels[0].name if labels and labels[0] else None

    def is_speaker(name: str, count: int) -> bool:
        is_usual = shapes[_shape(name)] >= _USUAL_SHAPE * len(counted)
        if name[0].isdigit():  # `1. Konuşmacı`, unlike the items of a list, comes again.
            return count > 1
        if has_capitals(name):
            return count > 1 or (name in spaced and (is_dense or is_usual or name == opening))
        if count > 1:
            return len(_words(name)) <= 3 and (is_dense or count >= _USUAL_SHAPE * len(counted))
        return name[0].islower() and len(_words(name)) <= 2 and name in spaced and is_usual

    return {name for name, count in counts.items() if is_speaker(name, count)}
