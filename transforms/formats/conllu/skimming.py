"""Skims clean CorefUD for what a scorer needs: the words, the empty nodes and `Entity=`.

It checks as much as the reader does, but over arrays, and decodes no other cell. At anything
that needs a repair or a message it raises a FormatError that is not meant for the user.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np

from schemas.errors import FormatError
from schemas.limits import MAX_DOCUMENT_WORDS
from schemas.sentence import EmptyNode, Multiword, Sentence
from transforms.formats.conllu import corefud, stanza_chains
from transforms.formats.conllu.clean_lines import TAB, Lines, clean_lines, require
from transforms.formats.conllu.rows import add_node, check_nodes

_FORM, _HEAD, _MISC = 1, 6, 9  # columns, from 0
_ENTITY = re.compile(rb"Entity=(?<=[\t|]Entity=)([^|\n]*)").finditer
_MOST_DIGITS = 5
_NO_NUMBER = -1

_Others = tuple[list[Multiword], list[EmptyNode]]


class Skimmed(NamedTuple):
    """A document. Its sentences count from 0, and its mappings leave out those that have none."""

    id: str
    fields: tuple[str, ...]
    words: bytes  # each word's id and form; equal for two versions of one text
    # Each `Entity=` value with its node's position from 1, over words and empty nodes.
    entities: dict[int, list[tuple[int, str]]]
    empty_nodes: dict[int, list[EmptyNode]]
    linking: set[int]  # the sentences that may have `Bridge=` or `SplitAnte=`
    data: bytes
    bounds: list[int]  # of the sentences in `data`

    def text_of(self, sentence: int) -> str:
        return self.data[self.bounds[sentence] : self.bounds[sentence + 1]].decode()


class _Rows:
    """The rows of a run of sentences, as arrays with one item a row."""

    def __init__(self, data: bytes, lines: Lines) -> None:
        self._data, self._codes = data, np.frombuffer(data, np.uint8)
        self._starts, self._ends = lines.starts[lines.rows], lines.ends[lines.rows]
        tabs = np.flatnonzero(self._codes == TAB)
        require(len(tabs) == _MISC * len(lines.rows))
        self._tabs = tabs.reshape(-1, _MISC)
        require((self._tabs[:, 0] >= self._starts).all() and (self._tabs[:, -1] < self._ends).all())
        sizes = lines.blanks - lines.first_rows
        self._homes = np.repeat(np.arange(len(sizes)), sizes)
        self._firsts = np.cumsum(sizes) - sizes  # by sentence
        ids = self._numbers(self._starts, self._cell(_FORM) - 1)
        self._is_word = is_word = ids > 0
        self._so_far = self._counted(is_word)
        lengths = self._so_far[self._firsts + sizes - 1]
        self.lengths: list[int] = lengths.tolist()  # by sentence
        require(lengths.all() and (ids == self._so_far)[is_word].all())
        require((self._cell(_FORM + 1) - self._cell(_FORM) > 1).all())
        first, end = self._cell(_HEAD), self._cell(_HEAD + 1) - 1
        heads = self._numbers(first, end)
        is_absent = (end - first == 1) & (self._codes[first] == ord("_"))
        is_in_range = (heads != _NO_NUMBER) & (heads <= lengths[self._homes])
        require((is_absent | is_in_range)[is_word].all())

    def _cell(self, column: int) -> np.ndarray:
        """Gives the offset at which a column other than the first starts."""
        return self._tabs[:, column - 1] + 1

    def _numbers(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        sizes, values = ends - starts, np.zeros(len(starts), int)
        is_number = (sizes == 1) | ((sizes > 1) & (self._codes[starts] != ord("0")))
        for place in range(_MOST_DIGITS):
            rows = np.flatnonzero(is_number & (sizes > place))
            digits = self._codes[starts[rows] + place].astype(int) - ord("0")
            values[rows] = 10 * values[rows] + digits
            is_number[rows] = (digits >= 0) & (digits <= 9)
        return np.where(is_number & (sizes <= _MOST_DIGITS), values, _NO_NUMBER)

    def _counted(self, counts: np.ndarray) -> np.ndarray:
        """Gives for each row how many of its sentence count, up to and including it."""
        totals = np.cumsum(counts)
        return totals - (totals - counts)[self._firsts][self._homes]

    def words(self, bounds: list[int]) -> list[bytes]:
        """Gives the ids and forms between each two of these offsets."""
        starts = self._starts[self._is_word]
        sizes = self._cell(_FORM + 1)[self._is_word] - starts
        before = np.concatenate([[0], np.cumsum(sizes)])
        taken = np.repeat(starts - before[:-1], sizes) + np.arange(before[-1])
        joined, cuts = self._codes[taken].tobytes(), np.searchsorted(starts, bounds)
        require(np.diff(cuts).max() <= MAX_DOCUMENT_WORDS)
        return [joined[start:end] for start, end in pairwise(before[cuts].tolist())]

    def others(self) -> tuple[dict[int, _Others], np.ndarray]:
        """Gives the rows that are no word, by sentence, and which of all rows are nodes."""
        rows, is_node = np.flatnonzero(~self._is_word), self._is_word.copy()
        columns = (self._homes, self._so_far, self._starts, self._ends)
        others: dict[int, _Others] = {}
        are_empty = []
        for home, done, start, end in zip(*(each[rows].tolist() for each in columns), strict=True):
            cells = self._data[start:end].decode().split("\t")
            are_empty.append(add_node(cells, done, 0, *others.setdefault(home, ([], []))))
        is_node[rows] = are_empty
        for home, (multiwords, nodes) in others.items():
            check_nodes(multiwords, nodes, [0] * len(nodes), range(self.lengths[home]))
        return others, is_node

    def entities(self, is_node: np.ndarray) -> Iterator[tuple[int, int, str]]:
        """Yields each `Entity=` of a node's MISC: the sentence, the position and the value."""
        matches = list(_ENTITY(self._data))
        offsets = np.fromiter(map(re.Match.start, matches), int, len(matches))
        rows = np.searchsorted(self._ends, offsets)
        require((offsets >= self._cell(_MISC)[rows]).all() and is_node[rows].all())
        homes, positions = self._homes[rows].tolist(), self._counted(is_node)[rows].tolist()
        return zip(homes, positions, [match[1].decode() for match in matches], strict=True)


def skim(data: bytes, preamble: str) -> list[Skimmed]:
    """Takes whole documents in UTF-8, each with a `# newdoc id` and declared fields."""
    try:
        return _skim(data, corefud.declared_fields(preamble) or ())
    except UnicodeDecodeError:
        raise FormatError("the bytes are not UTF-8") from None


def _skim(data: bytes, fields: tuple[str, ...]) -> list[Skimmed]:
    require(b"\r" not in data and b"\0" not in data)
    lines = clean_lines(data)
    rows = _Rows(data, lines)
    others, is_node = rows.others()
    tops = [*lines.starts[lines.tops[:-1]].tolist(), len(data)]
    bounds = [*(start for start, _ in corefud.document_starts(data)), len(data)]
    firsts = np.searchsorted(tops, bounds).tolist()
    require(bounds[0] == 0 and [tops[first] for first in firsts] == bounds)
    documents: list[Skimmed] = []
    homes: list[tuple[Skimmed, int]] = []  # by sentence: its document, and its number there
    for (first, end), words in zip(pairwise(firsts), rows.words(bounds), strict=True):
        text = data[tops[first] : tops[end]].decode()
        name, fields = corefud.document_id(text), corefud.declared_fields(text) or fields
        require(name and fields and ("Entity=" in text or stanza_chains.ITEM not in text))
        corefud.check_notation(text, 0, is_declared=True)
        last = end - 1
        comments = data[tops[last] : lines.starts[lines.first_rows[last]]]
        _check_ending(comments, words, rows.lengths[last], others.get(last, ([], [])))
        document = Skimmed(name, fields, words, {}, {}, set(), data, tops[first : end + 1])
        documents.append(document)
        homes += zip(repeat(document), range(end - first))
    for home, (_, nodes) in others.items():
        document, number = homes[home]
        document.empty_nodes[number] = nodes
    latest = None
    for home, position, value in rows.entities(is_node):
        if home != latest:
            document, number = homes[latest := home]
            values = document.entities[number] = []
        values.append((position, value))
    for match in re.finditer(b"<", data):
        document, number = homes[bisect_right(tops, match.start()) - 1]
        document.linking.add(number)
    return documents


def _check_ending(comments: bytes, words: bytes, length: int, others: _Others) -> None:
    """Gives the reader's check as much of a document's last sentence as it looks at."""
    last = Sentence.from_forms(words.decode().rsplit("\t", 2 * length)[1::2])
    last.comments, last.lines, (last.multiwords, _) = comments.decode().split("\n"), [0], others
    corefud.check_ending(last, ends_in_newline=True)
