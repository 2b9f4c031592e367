"""The coreference column of the CoNLL formats for a whole batch: `bracket_chunks` over arrays."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from schemas.batch import DocumentBatch
from schemas.coded import Coded
from transforms.formats.brackets import entity_numbers

# The order of the brackets in one cell.
_SINGLE_FIRST, _CLOSER, _OPENER, _SINGLE_LAST = range(4)
_BEFORE = np.array(["(", "", "(", "("], object)
# By whether the bracket is the last of its cell.
_AFTER = np.array([[")|", ")|", "|", ")|"], [")\n", ")\n", "\n", ")\n"]], object)


class Cells(NamedTuple):
    """Of one document."""

    texts: dict[int, str]  # such as `(1|(2)`, by row from 0
    crossings: int  # mentions that will read back with other bounds


def numbers_of(batch: DocumentBatch) -> list[dict[str, int]]:
    return list(map(entity_numbers, batch))


def _labels(batch: DocumentBatch) -> Coded:
    numbered = zip(batch, batch.once(numbers_of), strict=True)
    own = ([numbers[each.entity] for each in document.mentions] for document, numbers in numbered)
    return Coded.of(list(chain.from_iterable(own))).map(str)


def bracket_cells(
    batch: DocumentBatch,
    shown: np.ndarray,
    firsts: np.ndarray,
    lasts: np.ndarray,
    bounds: np.ndarray,
) -> list[Cells]:
    """Brackets the mentions that are `shown`, given their rows and each document's bounds."""
    order = np.flatnonzero(shown)
    order = order[np.lexsort((-lasts[order], firsts[order]))]
    firsts, lasts, labels = firsts[order], lasts[order], batch.once(_labels).at(order)
    long, single = np.flatnonzero(firsts < lasts), np.flatnonzero(firsts == lasts)
    spans = np.concatenate([long[::-1], long, single])
    rows = np.concatenate([lasts[long[::-1]], firsts[long], firsts[single]])
    singles = np.where(np.isin(firsts[single], firsts[long]), _SINGLE_LAST, _SINGLE_FIRST)
    shapes = np.concatenate([np.repeat([_CLOSER, _OPENER], len(long)), singles])
    order = np.argsort(rows * len(_BEFORE) + shapes, kind="stable")
    rows, ends_cell = rows[order], np.diff(rows[order], append=-1) != 0
    shapes, numbers = shapes[order], labels.at(spans[order]).array()
    pieces = np.stack([_BEFORE[shapes], numbers, _AFTER[ends_cell.astype(int), shapes]], axis=1)
    texts = "".join(pieces.ravel().tolist()).split("\n")
    rows = rows[ends_cell]
    own = (rows - bounds[np.searchsorted(bounds, rows, "right") - 1]).tolist()
    cuts = np.searchsorted(rows, bounds).tolist()
    crossing = _crossing(firsts[long], lasts[long], labels.codes[long])
    crossings = np.diff(np.searchsorted(crossing, bounds)).tolist()
    return [
        Cells(dict(zip(own[start:end], texts[start:end], strict=True)), count)
        for start, end, count in zip(cuts, cuts[1:], crossings, strict=False)
    ]


def _crossing(firsts: np.ndarray, lasts: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Gives the first row of each span inside which an earlier one with its label ends."""
    # Spans with different labels are moved apart, and most then overlap no other.
    order = np.argsort(labels, kind="stable")
    shift = labels[order] * (lasts.max(initial=0) + 1)
    starts, ends = firsts[order] + shift, lasts[order] + shift
    reach = np.maximum.accumulate(ends)
    later = np.flatnonzero(reach[:-1] > starts[1:]) + 1
    places = (later, np.searchsorted(reach, starts[later], "right"), starts[later])
    listed = ends.tolist()
    found = [
        at
        for at, earliest, start in zip(*(each.tolist() for each in places), strict=True)
        if any(start < end < listed[at] for end in listed[earliest:at])
    ]
    return np.sort(firsts[order[found]])
