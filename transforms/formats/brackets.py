"""Mention brackets in a column, as every CoNLL-like format writes them.

A closer belongs to the latest open bracket with its label. So two spans of one entity cannot
cross: 1-3 and 2-4 read back as 1-4 and 2-3. Writers count those as a loss.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Generic, TypeVar

from schemas.document import Document
from schemas.errors import FormatError, excerpt
from schemas.lasting import lasting_number
from schemas.limits import MAX_NESTING

T = TypeVar("T")

# A number, bare or as the CorefUD writer prefixes it.
_NUMBERED = re.compile(r"(?:d[0-9]+\.e)?(0|[1-9][0-9]{0,8})").fullmatch

_PART_NUMBERS = 1_000_000

CROSSING = "bounds of crossing mentions of one entity"

# First and last position, the text after `(`, and the label that closes it.
Span = tuple[int, int, str, str]
_first, _last = itemgetter(0), itemgetter(1)


class OpenBrackets(Generic[T]):
    """The mentions that have opened in a sentence and not yet closed."""

    __slots__ = ("_open",)

    def __init__(self) -> None:
        self._open: list[tuple[str, T, int | None]] = []

    def open(self, label: str, value: T, line: int | None) -> None:
        if len(self._open) >= MAX_NESTING:
            raise FormatError(f"mentions nest past the limit of {MAX_NESTING} levels", line)
        self._open.append((label, value, line))

    def close(self, label: str, line: int | None) -> T:
        if self._open and self._open[-1][0] == label:
            return self._open.pop()[1]
        for index in range(len(self._open) - 1, -1, -1):
            if self._open[index][0] == label:
                return self._open.pop(index)[1]
        raise FormatError(f"unbalanced brackets: {excerpt(label)} closes but never opened", line)

    def is_open(self, label: str) -> bool:
        return any(each == label for each, _, _ in self._open)

    def finish(self, unit: str = "sentence") -> None:
        """Marks the end of what no mention may leave."""
        if self._open:
            label, _, line = self._open[0]
            raise FormatError(
                f"unbalanced brackets: {excerpt(label)} opens but does not close in its {unit}",
                line,
            )


def bracket_chunks(spans: Iterable[Span], losses: Counter[str]) -> dict[int, list[str]]:
    """Gives each position's brackets in CorefUD's order.

    Closers come before openers, and longer spans open first. One-position spans follow the
    openers, or precede the closers where nothing opens.
    """
    openers: dict[int, list[str]] = {}
    singles: dict[int, list[str]] = {}
    chunks: dict[int, list[str]] = {}
    ends: dict[str, list[int]] = {}
    for first, last, opening, label in sorted(sorted(spans, key=_last, reverse=True), key=_first):
        if first == last:
            singles.setdefault(first, []).append(f"({opening})")
            continue
        openers.setdefault(first, []).append(f"({opening}")
        chunks.setdefault(last, []).insert(0, f"{label})")
        earlier = ends.setdefault(label, [])
        if earlier and any(first < end < last for end in earlier):
            losses[CROSSING] += 1
        earlier.append(last)
    for position, opened in openers.items():
        chunks[position] = chunks.get(position, []) + opened + singles.pop(position, [])
    for position, single in singles.items():
        chunks[position] = single + chunks.get(position, [])
    return chunks


def runs(positions: Sequence[int]) -> list[tuple[int, int]]:
    """Divides ascending positions into their unbroken stretches."""
    if positions[-1] - positions[0] == len(positions) - 1:
        return [(positions[0], positions[-1])]
    held = set(positions)
    firsts = [position for position in positions if position - 1 not in held]
    lasts = [position for position in positions if position + 1 not in held]
    return list(zip(firsts, lasts, strict=True))


def entity_numbers(document: Document) -> dict[str, int]:
    """Numbers the entities, keeping the source's own numbers where all have one."""
    entities = list(dict.fromkeys([mention.entity for mention in document.mentions]))
    if document.part or document.continues:  # The parts are written as one document.
        numbered = enumerate(entities, document.part * _PART_NUMBERS + 1)
        return {entity: lasting_number(entity) or number for number, entity in numbered}
    own = {match[1]: match[0] for match in map(_NUMBERED, entities) if match}
    if len(own) == len(entities):
        return {entity: int(number) for number, entity in own.items()}
    return {entity: number for number, entity in enumerate(entities, 1)}
