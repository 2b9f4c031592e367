"""Where a mention shows in its sentence, and the pieces that the marks cut the text into.

The pieces are flat, since mentions may cross. An overt mention is a pair of brackets for each run
of its words. A zero is its suffix, with a label behind the word, or a `∅` where it has no letters.
Brackets and labels are drawn by the stylesheet, so the text can be searched and copied as it is.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from schemas.document import MARKER_TAGS, Marker, Mention
from schemas.sentence import Sentence
from transforms.languages import Language
from transforms.pages.surface import Range, Surface


class Slot(IntEnum):
    """The order of the signs that stand between the same two characters."""

    POSSESSOR = 0
    CLOSE = 1
    AFTER = 2
    BEFORE = 3
    OPEN = 4


class Place(NamedTuple):
    """The sign by which a mention is chosen, and the characters that belong to it."""

    at: int
    slot: Slot
    sign: str  # its class in the stylesheet
    runs: tuple[Range, ...] = ()
    suffix: Range | None = None


@dataclass(slots=True)
class Mark:
    """A mention or a marker on a page."""

    number: int  # among the marks of its text
    sentence: int
    place: Place
    name: str
    facets: dict[str, str]  # what the filters go by
    chain: int | None = None  # among the chains of its text
    label: str = ""
    tag: str = ""
    style: str = ""
    facts: dict[str, str] = field(default_factory=dict)
    links: list[tuple[str, int]] = field(default_factory=list)  # to other marks
    twin: int | None = None  # the same mention on the other side of a comparison


class Piece(NamedTuple):
    """Letters, or a sign between them."""

    text: str
    style: str = ""
    mark: Mark | None = None
    is_handle: bool = False


def place_mention(
    mention: Mention,
    marker: Marker | None,
    sentence: Sentence,
    surface: Surface,
    language: Language,
) -> Place:
    if mention.words:
        runs = tuple(_runs(mention.words, surface))
        return Place(runs[-1][1], Slot.CLOSE, "close", runs)
    owner = mention.owner
    if not owner or (
        mention.empty_nodes and not language.markers.are_suffixes and mention.tag != "Obj"
    ):
        after = mention.empty_nodes[0][0] if mention.empty_nodes else 0
        sign = "null" if mention.is_zero else "ellipsis"
        if after < len(sentence) and not (after and _is_joined(surface, after)):
            return Place(surface.tokens[after][0], Slot.BEFORE, f"gap {sign}")
        return Place(surface.tokens[min(after, len(sentence)) - 1][1], Slot.AFTER, sign)
    if mention.tag == "Obj":
        return Place(surface.tokens[owner - 1][0], Slot.BEFORE, "gap null")
    tag = mention.tag or "Pro"
    if suffix := _labelled_suffix(mention, owner, sentence, surface):
        return _behind(owner, tag, suffix, surface)
    if marker and marker.tag[1:] == tag[1:]:
        return place_marker(marker, sentence, surface, language)
    word = marker.word if marker else owner
    return _behind(word, tag, _by_rule(word, tag, sentence, surface, language), surface)


def place_marker(marker: Marker, sentence: Sentence, surface: Surface, language: Language) -> Place:
    start, end = surface.words[marker.word - 1]
    suffix = None
    if marker.span and surface.text[start:end] == sentence.forms[marker.word - 1]:
        suffix = (start + marker.span[0], min(start + marker.span[1], end))
    else:
        suffix = _by_rule(marker.word, marker.tag, sentence, surface, language)
    return _behind(marker.word, marker.tag, suffix, surface)


def _runs(words: tuple[int, ...], surface: Surface) -> Iterator[Range]:
    start, end = surface.words[words[0] - 1]
    for before, word in pairwise(words):
        if word > before + 1 and surface.words[word - 1][0] >= end:
            yield start, end
            start = surface.words[word - 1][0]
        end = surface.words[word - 1][1]
    yield start, end


def _is_joined(surface: Surface, word: int) -> bool:
    return surface.tokens[word][0] <= surface.tokens[word - 1][1]


def _behind(word: int, tag: str, suffix: Range | None, surface: Surface) -> Place:
    slot = Slot.POSSESSOR if tag in MARKER_TAGS and tag[0] == "P" else Slot.AFTER
    end = surface.tokens[word - 1][1]
    if suffix and suffix[0] < suffix[1]:
        return Place(end, slot, "written", suffix=suffix)
    return Place(end, slot, "null")


def _labelled_suffix(
    zero: Mention, word: int, sentence: Sentence, surface: Surface
) -> Range | None:
    """The characters that a labeller chose, if they are less than the whole word."""
    if not (zero.span and sentence.offsets):
        return None
    (first, last), (start, end) = sentence.offsets[word - 1], surface.words[word - 1]
    if not first < zero.span[0] < last:
        return None
    return start + zero.span[0] - first, min(start + zero.span[1] - first, end)


def _by_rule(
    word: int, tag: str, sentence: Sentence, surface: Surface, language: Language
) -> Range | None:
    if tag not in MARKER_TAGS:
        return None
    token = surface.tokens[word - 1]
    first = word
    while first > 1 and surface.tokens[first - 2] == token:
        first -= 1
    # A participle marks its subject with a possessive.
    for marker in dict.fromkeys((tag, "P" + tag[1:]) if tag != "A3sg" else (tag,)):
        if span := language.markers.find_suffix(
            surface.token(word), sentence.lemmas[first - 1], marker
        ):
            return token[0] + span[0], token[0] + span[1]
    return None


def pieces(text: str, marks: list[Mark]) -> Iterator[Piece]:
    """Cuts a sentence at its marks. Longer mentions open first and close last."""
    signs: dict[int, list[tuple[tuple[int, int, int], Piece]]] = {}
    suffixes: dict[int, Mark] = {}
    cuts = {0, len(text)}
    for mark in marks:
        place = mark.place
        for start, end in place.runs:
            opener = Piece("", "open" if start == place.runs[0][0] else "open resumed", mark)
            signs.setdefault(start, []).append(((Slot.OPEN, -end, mark.number), opener))
            closer = Piece(
                "", "close" if end == place.at else "close paused", mark, end == place.at
            )
            signs.setdefault(end, []).append(((Slot.CLOSE, -start, -mark.number), closer))
        if not place.runs:
            sign = Piece("", place.sign, mark, is_handle=True)
            signs.setdefault(place.at, []).append(((place.slot, 0, mark.number), sign))
        if place.suffix:
            cuts.update(place.suffix)
            for letter in range(*place.suffix):
                suffixes.setdefault(letter, mark)
    for start, end in pairwise([*sorted(cuts | signs.keys()), len(text)]):
        yield from (sign for _, sign in sorted(signs.get(start, ()), key=lambda each: each[0]))
        if start < end:
            zero = suffixes.get(start)
            yield Piece(text[start:end], "suffix" if zero else "", zero)
