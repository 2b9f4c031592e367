"""Checks and counts the brackets of a clean run of CorefUD over arrays, and builds mentions later.

A sentence with anything but plain, sound brackets is left to `entities`, which has the rules and
the messages: one with a discontinuous mention, a mention given twice, or a fault.
"""

import re
from bisect import bisect_left
from contextlib import suppress
from functools import cached_property
from itertools import chain
from operator import attrgetter, itemgetter
from typing import NamedTuple

import numpy as np

from schemas.coded import Coded
from schemas.document import Mention
from schemas.errors import FormatError
from schemas.limits import MAX_NESTING, MAX_SENTENCE_WORDS
from schemas.sentence import Sentence
from schemas.undecoded import MentionCounts
from transforms.formats.conllu.entities import (
    POSITIONS,
    Fields,
    attach_links,
    parse_fields,
    read_mentions,
    set_kind_and_owner,
)
from transforms.formats.conllu.facts import read_facts
from transforms.formats.conllu.row_arrays import MISC, NEWLINE, Rows, require
from transforms.formats.conllu.rows import parse_if_clean
from transforms.formats.conllu.sentence_arrays import coded_cells

_OPENS, _CLOSES, _DASH = b"()-"
_UNFIT = Fields({}, MAX_SENTENCE_WORDS + 1, False)  # No mention is long enough for its head.


class _Brackets(NamedTuple):
    """One item for each `(e1-person`, `e1)` or `(e1-person)`, in the order of the file."""

    rows: np.ndarray
    steps: np.ndarray  # 1 if it only opens, -1 if it only closes, and 0 if it does both
    labels: Coded
    tails: Coded  # what follows the label, with its dash


class _Spans(NamedTuple):
    """One item a mention, in the order of `Mention.position`."""

    homes: np.ndarray
    firsts: np.ndarray  # rows
    lasts: np.ndarray
    entities: Coded
    given: Coded  # of Fields

    def at(self, kept: np.ndarray) -> "_Spans":
        homes, firsts, lasts, entities, given = self
        return _Spans(homes[kept], firsts[kept], lasts[kept], entities.at(kept), given.at(kept))

    def starting_at(self, row: int) -> tuple[int, int]:
        return int(self.firsts.searchsorted(row)), int(self.firsts.searchsorted(row, "right"))


class MentionArrays:
    """Sentences are numbered within the run. `fields` must have the id first."""

    def __init__(self, rows: Rows, fields: tuple[str, ...]) -> None:
        self._rows, self.fields = rows, fields
        self._is_odd = np.zeros(len(rows.lengths), bool)  # by sentence
        self._nodes = np.flatnonzero(rows.is_node)
        self._node_of = np.cumsum(rows.is_node) - 1  # by row
        spans = self._paired(self._brackets())
        links = self._checked_links(spans)
        self._spans = spans = spans.at(np.flatnonzero(~self._is_odd[spans.homes]))
        # The mentions that start at a node with links, and its MISC.
        self._links = [
            (*spans.starting_at(row), misc) for row, misc in links if self._is_plain(row)
        ]
        self._odd = np.flatnonzero(self._is_odd).tolist()
        self._bounds = np.searchsorted(spans.homes, np.arange(len(rows.lengths) + 1)).tolist()
        self._entities = spans.entities.cells()
        is_pronoun = np.zeros(len(rows.homes), bool)
        nodes = chain.from_iterable(rows.empty_nodes)
        is_pronoun[rows.is_node & ~rows.is_word] = [node.is_pronoun for node in nodes]
        self._are_zeros = (is_pronoun[spans.firsts] & (spans.firsts == spans.lasts)).tolist()

    def _mark_odd(self, rows: np.ndarray | int) -> None:
        self._is_odd[self._rows.homes[rows]] = True

    def _is_plain(self, row: int) -> bool:
        return not self._is_odd[self._rows.homes[row]]

    def _checked_links(self, spans: _Spans) -> list[tuple[int, str]]:
        """Gives each node that has links, as its row and MISC."""
        rows, labels, links = self._rows, spans.entities, []
        signs = [sign.start() for sign in re.finditer(b"<", rows.data)]
        found = np.array(sorted(set(rows.in_misc(np.array(signs, int))[1].tolist())), int)
        cells = coded_cells(rows.data, *(each[found] for each in rows.cells(MISC))).cells()
        for row, misc in zip(found.tolist(), cells, strict=True):
            entities = [labels.values[n] for n in labels.codes[slice(*spans.starting_at(row))]]
            try:
                # Of two with one entity, the link is for the first bracket and not the longer span.
                require(len(set(entities)) == len(entities))
                attach_links(misc, [Mention(entity, 0) for entity in entities], 0)
            except FormatError:
                self._mark_odd(row)
            else:
                links.append((row, misc))
        return links

    def _brackets(self) -> _Brackets:
        item_rows, values = self._rows.entities()
        codes = np.frombuffer(values, np.uint8)
        # Each stretch of text lies between two signs: a bracket, or the end of a value.
        ends = np.flatnonzero((codes == _OPENS) | (codes == _CLOSES) | (codes == NEWLINE))
        starts = np.concatenate([[0], ends + 1])[:-1]
        before, after = codes[starts - 1], codes[ends]
        rows = item_rows[np.cumsum(before == NEWLINE) - 1]
        opens, closes = before == _OPENS, after == _CLOSES
        dashes = np.append(np.flatnonzero(codes == _DASH), len(codes))
        label_ends = np.where(
            opens, np.minimum(dashes[np.searchsorted(dashes, starts)], ends), ends
        )
        is_bracket = opens | closes
        is_part = codes[label_ends - 1] == ord("]")
        self._mark_odd(rows[(is_bracket != (starts < label_ends)) | is_part])
        starts, label_ends, ends = starts[is_bracket], label_ends[is_bracket], ends[is_bracket]
        return _Brackets(
            rows[is_bracket],
            (opens.astype(int) - closes)[is_bracket],
            coded_cells(values, starts, label_ends),
            coded_cells(values, label_ends, ends),
        )

    def _paired(self, brackets: _Brackets) -> _Spans:
        rows, steps, labels, tails = brackets
        homes = self._rows.homes[rows]
        self._mark_odd(rows[np.bincount(homes)[homes] >= MAX_NESTING])
        # The brackets of one label in one sentence are a group, which must balance by itself.
        keys = homes * len(labels.values) + labels.codes
        _, groups = np.unique(keys, return_inverse=True)
        self._mark_odd(rows[np.bincount(groups, steps)[groups] != 0])
        order = np.argsort(groups, kind="stable")
        order = order[~self._is_odd[homes[order]]]
        depths = np.cumsum(steps[order])
        self._mark_odd(rows[order[depths < 0]])
        # At each depth of a group, a bracket that opens is followed by the one that closes it.
        is_half = steps[order] != 0
        halves, levels = order[is_half], (depths + (steps[order] < 0))[is_half]
        halves = halves[np.lexsort((levels, groups[halves]))]
        lasts = rows.copy()
        lasts[halves[::2]] = rows[halves[1::2]]
        given = tails.map(self._given)
        heads = given.map(attrgetter("head")).array(int)
        self._mark_odd(rows[heads > self._node_of[lasts] - self._node_of[rows] + 1])
        found = np.flatnonzero(steps >= 0)
        alike = found[np.lexsort((labels.codes[found], lasts[found], rows[found]))]
        differs = [np.diff(each[alike]) != 0 for each in (rows, lasts, labels.codes)]
        self._mark_odd(rows[alike[1:][~np.any(differs, axis=0)]])
        found = found[np.lexsort((-lasts[found], rows[found]))]
        return _Spans(homes, rows, lasts, labels, given).at(found)

    def _given(self, tail: str) -> Fields:
        with suppress(FormatError):
            return parse_fields(tail[1:] if tail else None, self.fields)
        return _UNFIT

    def counts(self, first: int, end: int) -> MentionCounts:
        """Counts a document's mentions. Raises if it needs a repair or a message."""
        odd = self._odd_mentions(first, end)
        require(len({(m.entity, m.sentence, m.words, m.empty_nodes) for m in odd}) == len(odd))
        plain = slice(self._bounds[first], self._bounds[end])
        entities = self._entities[plain] + [mention.entity for mention in odd]
        zeros = sum(self._are_zeros[plain]) + sum(mention.is_zero for mention in odd)
        return MentionCounts(len(entities), zeros, len(set(entities)))

    def _odd_mentions(self, first: int, end: int) -> list[Mention]:
        mentions = []
        for home in self._odd[bisect_left(self._odd, first) : bisect_left(self._odd, end)]:
            parsed = parse_if_clean(self._rows.text_of(home), 1) or []
            require(parsed)
            ((sentence, empty_lines),) = parsed
            mentions += read_mentions(sentence, home - first, empty_lines, self.fields)
        return sorted(mentions, key=attrgetter("position"))

    def mentions(self, first: int, end: int) -> list[Mention]:
        """Gives new mentions for a document that `counts` has passed, in order."""
        start, stop = self._bounds[first], self._bounds[end]
        mentions, rowless = [], Sentence.from_forms(())
        columns = (column[start:stop] for column in self._columns)
        for entity, home, words, nodes, head, given in zip(*columns, strict=True):
            attributes = given.attributes.copy()
            mention = Mention(
                entity, home - first, words, nodes, head, "overt", None, None, attributes
            )
            if not words:
                rowless.empty_nodes = self._rows.empty_nodes[home]
                set_kind_and_owner(mention, rowless)
            if given.has_facts:
                read_facts(mention, attributes["other"])
            mentions.append(mention)
        links = slice(
            *(bisect_left(self._links, bound, key=itemgetter(0)) for bound in (start, stop))
        )
        for one, after, misc in self._links[links]:
            attach_links(misc, mentions[one - start : after - start], 0)
        if odd := self._odd_mentions(first, end):
            mentions = sorted(mentions + odd, key=attrgetter("sentence"))
        return mentions

    @cached_property
    def _columns(self) -> list[list]:
        """Each mention's entity, sentence, words, empty nodes, head and fields."""
        rows, (homes, firsts, lasts, _, given) = self._rows, self._spans
        starts, stops = rows.so_far[firsts] + ~rows.is_word[firsts], rows.so_far[lasts] + 1
        words = _stretches(POSITIONS, starts, stops)
        is_empty = rows.is_node & ~rows.is_word
        ids = tuple(node.id for node in chain.from_iterable(rows.empty_nodes))
        after = np.cumsum(is_empty)
        nodes = _stretches(ids, (after - is_empty)[firsts], after[lasts])
        places = given.map(attrgetter("head")).array(int)
        at = self._nodes[self._node_of[firsts] + places - 1]
        choices = [None, *ids, *((word, 0) for word in range(rows.lengths.max() + 1))]
        choice = np.where(is_empty[at], after[at], 1 + len(ids) + rows.so_far[at])
        heads = Coded(choices, choice * (places > 0)).cells()
        return [self._entities, homes.tolist(), words, nodes, heads, given.cells()]


def _stretches(items: tuple, starts: np.ndarray, stops: np.ndarray) -> list[tuple]:
    return [items[start:stop] for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)]
