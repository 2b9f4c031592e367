"""Finds the best dependency trees, and turns them to UD's head direction.

Turkish marks a phrase's role on its last word, so the network learns trees in which that word is
the head, even of a coordination, a name or a light-verb phrase. UD heads these by their first word.
Heads count from 1, and 0 is the root.
"""

from typing import NamedTuple

import numpy as np

HEAD_FIRST_RELATIONS = ("compound:lvc", "flat", "conj")
_LEFT, _RIGHT = 0, 1


def best_trees(scores: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Returns the best projective tree with one root for each sentence, by Eisner's algorithm.

    `scores[d, h, s]` is for word h as the head of word d in sentence s, and the diagonal is for d
    as the root. The result has a row of heads for each sentence. What lies past a sentence's length
    means nothing, in either.
    """
    size, _, count = scores.shape
    chart = _fill_chart(scores)
    heads = np.zeros((count, size), np.intp)
    sentence, last = np.arange(count), lengths - 1
    word = _up_to(last)
    left, right = chart.by_edge
    totals = left[word, 0, sentence] + right[last - word, last, sentence]
    root = (totals + scores[word, word, sentence]).argmax(0)
    # Each round finds the outermost dependent in every open span of every sentence.
    spans = [(sentence, root, np.zeros_like(root)), (sentence, root, last)]
    while True:
        sentence, head, edge = np.concatenate(spans, axis=1)
        if not (is_open := head != edge).any():
            return heads
        sentence, head, edge = sentence[is_open], head[is_open], edge[is_open]
        child = _outermost_child(chart, sentence, head, edge)
        heads[sentence, child] = head + 1
        first, last = np.minimum(head, child), np.maximum(head, child)
        split = _split(chart, sentence, first, last)
        spans = [(sentence, child, edge), (sentence, first, split), (sentence, last, split + 1)]


class _Chart(NamedTuple):
    """The best scores of spans, each by [side, width, word, sentence].

    A span has its head at one end and reaches to its edge, on the head's left or right.
    """

    by_head: np.ndarray
    by_edge: np.ndarray  # the same spans again, so that slices line up
    arcs: np.ndarray  # by head, where the edge is its dependent


def _fill_chart(scores: np.ndarray) -> _Chart:
    size, _, count = scores.shape
    chart = _Chart(*np.zeros((3, 2, size, size, count), scores.dtype))
    (left_by_last, right_by_first), (left_by_first, right_by_last), (arc_left, arc_right) = chart
    for width in range(1, size):
        starts = size - width
        inside = (right_by_first[:width, :starts] + left_by_last[:width, width:][::-1]).max(0)
        arc_right[width, :starts] = inside + scores.diagonal(-width).T
        arc_left[width, width:] = inside + scores.diagonal(width).T
        right = (arc_right[1 : width + 1, :starts] + right_by_last[:width, width:][::-1]).max(0)
        left = (left_by_first[:width, :starts] + arc_left[width:0:-1, width:]).max(0)
        right_by_first[width, :starts] = right_by_last[width, width:] = right
        left_by_first[width, :starts] = left_by_last[width, width:] = left
    return chart


def _up_to(limits: np.ndarray) -> np.ndarray:
    """Counts from 0 to each limit, in a column that then repeats it. `argmax` takes no repeat."""
    return np.minimum(np.arange(limits.max() + 1)[:, None], limits)


def _outermost_child(
    chart: _Chart, sentence: np.ndarray, head: np.ndarray, edge: np.ndarray
) -> np.ndarray:
    side = np.where(edge > head, _RIGHT, _LEFT)
    first = np.minimum(head + 1, edge)
    child = first + _up_to(abs(edge - head) - 1)
    totals = chart.arcs[side, abs(child - head), head, sentence]
    totals += chart.by_edge[side, abs(edge - child), edge, sentence]
    return first + totals.argmax(0)


def _split(chart: _Chart, sentence: np.ndarray, first: np.ndarray, last: np.ndarray) -> np.ndarray:
    """Gives the last word under an arc that belongs to the arc's first word."""
    between = last - first - 1
    width = _up_to(between)
    totals = chart.by_head[_RIGHT][width, first, sentence]
    totals += chart.by_head[_LEFT][between - width, last, sentence]
    return first + totals.argmax(0)


def to_head_last(heads: list[int], deprels: list[str], relation: str) -> None:
    """Makes the last word the head of each group joined by a relation, in place."""
    for first in range(len(heads), 0, -1):
        later = [
            word
            for word in range(first + 1, len(heads) + 1)
            if heads[word - 1] == first and deprels[word - 1] == relation
        ]
        if not later:
            continue
        last = later[-1]
        for word, head in enumerate(heads, 1):
            if head == first and (word > last or relation != "conj"):
                heads[word - 1] = last
        heads[last - 1], deprels[last - 1] = heads[first - 1], deprels[first - 1]
        for word, following in zip([first, *later], later, strict=False):
            heads[word - 1], deprels[word - 1] = following, relation


def to_head_first(heads: list[int], deprels: list[str], relation: str) -> None:
    """Makes the first word the head of each group joined by a relation, in place."""
    if relation not in deprels:
        return
    last_of: dict[int, int] = {}
    groups: dict[int, list[int]] = {}
    for word in range(len(heads), 0, -1):
        head = heads[word - 1]
        if deprels[word - 1] == relation and head > word:
            last_of[word] = last_of.get(head, head)
            groups.setdefault(last_of[word], [last_of[word]]).append(word)
    for last, (*others, first) in groups.items():
        heads[first - 1], deprels[first - 1] = heads[last - 1], deprels[last - 1]
        for word, head in enumerate(heads, 1):
            # A conjunct keeps its own dependents, but not what closes the whole coordination.
            shared = word > last and head == last and deprels[word - 1] in ("punct", "case")
            if head in others and (shared or relation != "conj"):
                heads[word - 1] = first
        for word in others:
            heads[word - 1], deprels[word - 1] = first, relation
