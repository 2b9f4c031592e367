"""Cuts a document into an encoder's word pieces, in segments that end where sentences do."""

import math
from typing import Any, NamedTuple

import numpy as np

from schemas.document import Document
from schemas.sentence import Sentence
from transforms.features.speech import is_speech_mark

_LONGEST_WORD = 40  # characters; an address can have hundreds of pieces
_CLOSING = frozenset(".,;:!?)]…") | {"..."}
_OPENING = frozenset("([")


class EncoderSpec(NamedTuple):
    name: str  # on the hub, or a folder
    revision: str | None
    checksum: float  # of its weights, which tells it from another wherever its files lie

    def is_like(self, other: "EncoderSpec") -> bool:
        return math.isclose(self.checksum, other.checksum, rel_tol=1e-6)


class Pieces(NamedTuple):
    ids: np.ndarray
    owners: np.ndarray  # each piece's word, from 1; 0 for those that open and close a segment
    lengths: np.ndarray  # of the segments


def special_pieces(tokenizer: Any) -> tuple[list[int], list[int]]:
    """Gives what the tokenizer puts before and after a text."""
    bare, whole = tokenizer("a", add_special_tokens=False).input_ids, tokenizer("a").input_ids
    at = whole.index(bare[0])
    return whole[:at], whole[at + len(bare) :]


def _as_printed(sentence: Sentence) -> tuple[str, list[int]]:
    """Gives the text and each word's end in it.

    Marks of speech are left out. The word features have them, and a text then has the same states
    whether or not its corpus kept them.
    """
    text, ends = "", []
    for word, form in enumerate(sentence.forms, 1):
        if not is_speech_mark(form, word):
            is_joined = form in _CLOSING or text[-1:] in _OPENING
            text += ("" if is_joined else " ") + form[:_LONGEST_WORD]
        ends.append(len(text))
    return text, ends


def cut_pieces(document: Document, tokenizer: Any, size: int) -> Pieces:
    """Makes segments of even length, none with more than `size` pieces of text."""
    ids: list[int] = []
    owners: list[int] = []
    stops, words = [], 0
    for sentence in document.sentences:
        text, ends = _as_printed(sentence)
        found = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
        places = np.searchsorted(ends, [end for _, end in found.offset_mapping])
        ids += found.input_ids
        owners += (places.clip(max=len(ends) - 1) + words + 1).tolist()
        stops.append(len(ids))
        words += len(sentence)
    opening, closing = special_pieces(tokenizer)
    all_ids, all_owners, lengths, start = [], [], [], 0
    for stop in _segment_ends(np.array(stops), size):
        all_ids += [*opening, *ids[start:stop], *closing]
        all_owners += [*[0] * len(opening), *owners[start:stop], *[0] * len(closing)]
        lengths.append(len(opening) + stop - start + len(closing))
        start = stop
    return Pieces(*(np.array(each, np.int32) for each in (all_ids, all_owners, lengths)))


def _segment_ends(stops: np.ndarray, size: int) -> list[int]:
    ends, start, total = [], 0, int(stops[-1])
    while total - start > size:
        even = start + (total - start) / -((start - total) // size)
        fitting = stops[slice(*np.searchsorted(stops, [start, start + size], side="right"))]
        start = int(fitting[abs(fitting - even).argmin()]) if len(fitting) else start + size
        ends.append(start)
    return [*ends, total]
