"""Finds the best dependency trees, and turns them to UD's head direction.

Turkish marks a phrase's role on its last word, so the network learns trees in which that word is
the head, even of a coordination, a name or a light-verb phrase. UD heads these by their first word.
Heads count from 1, and 0 is the root.
"""

import numpy as np
from numpy.lib.stride_tricks import as_strided

HEAD_FIRST_RELATIONS = ("compound:lvc", "flat", "conj")


def best_trees(scores: np.ndarray, lengths: list[int]) -> list[list[int]]:
    """Returns the best projective tree with one root for each sentence, by Eisner's algorithm.

    `scores[d, h, s]` is for word h as the head of word d in sentence s, and the diagonal is for d
    as the root. What lies past a sentence's length is never used.
    """
    size, _, count = scores.shape
    # Each chart is kept by [width, first word] or by [width, last word], so that slices line up.
    right_by_first, right_by_last, left_by_first, left_by_last, arc_right, arc_left = np.zeros(
        (6, size, size, count), scores.dtype
    )
    for width in range(1, size):
        starts = size - width
        inside = (right_by_first[:width, :starts] + left_by_last[:width, width:][::-1]).max(0)
        arc_right[width, :starts] = inside + _diagonal(scores[width:], starts)
        arc_left[width, width:] = inside + _diagonal(scores[:, width:], starts)
        right = (arc_right[1 : width + 1, :starts] + right_by_last[:width, width:][::-1]).max(0)
        left = (left_by_first[:width, :starts] + arc_left[width:0:-1, width:]).max(0)
        right_by_first[width, :starts] = right_by_last[width, width:] = right
        left_by_first[width, :starts] = left_by_last[width, width:] = left

    def trace(sentence: int, length: int) -> list[int]:
        rf, rl = right_by_first[:, :, sentence], right_by_last[:, :, sentence]
        lf, ll = left_by_first[:, :, sentence], left_by_last[:, :, sentence]
        as_root = scores[:, :, sentence].diagonal()[:length]
        root = int((lf[:length, 0] + rl[:length, length - 1][::-1] + as_root).argmax())
        heads = [0] * length
        pending = [(root, 0), (root, length - 1)]
        while pending:
            head, edge = pending.pop()
            width = abs(edge - head)
            if width < 2:
                if width:
                    heads[edge] = head + 1
                continue
            if edge > head:
                totals = arc_right[1 : width + 1, head, sentence] + rl[:width, edge][::-1]
                child = head + 1 + int(totals.argmax())
            else:
                totals = lf[:width, edge] + arc_left[width:0:-1, head, sentence]
                child = edge + int(totals.argmax())
            heads[child] = head + 1
            pending.append((child, edge))
            first, last = (head, child) if head < child else (child, head)
            if (gap := last - first) > 1:
                split = first + int((rf[:gap, first] + ll[:gap, last][::-1]).argmax())
                pending += [(first, split), (last, split + 1)]
        return heads

    return [trace(sentence, length) for sentence, length in enumerate(lengths)]


def _diagonal(scores: np.ndarray, size: int) -> np.ndarray:
    rows, columns, sentences = scores.strides
    return as_strided(scores, (size, scores.shape[2]), (rows + columns, sentences))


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
