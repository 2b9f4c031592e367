"""Checks a run of CoNLL-U that needs no repair, and finds its cells, with NumPy.

It checks as much as `rows` does, with no step of Python for a word. At anything that needs a repair
or a message it raises a FormatError that is not meant for the user, and `rows` takes over.
"""

import numpy as np

from schemas.errors import FormatError
from schemas.limits import MAX_SENTENCE_WORDS
from schemas.sentence import EmptyNode, Multiword
from transforms.formats.conllu.rows import add_node, check_nodes

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
NEWLINE, TAB, SPACE, HASH, BAR = b"\n\t #|"
NO_NUMBER = -1

_MOST_DIGITS = 5
_ENTITY = b"Entity="


def require(condition: object) -> None:
    if not condition:
        raise FormatError("the rows are not clean")


class Rows:
    """A row is a line that is neither blank nor a comment. All count from 0."""

    def __init__(self, data: bytes) -> None:
        require(data.endswith(b"\n\n"))
        self.data, self.codes = data, np.frombuffer(data, np.uint8)
        self._find_lines()
        self._find_tabs()
        self._check_words()
        self._read_other_rows()

    def _find_lines(self) -> None:
        ends = np.flatnonzero(self.codes == NEWLINE)
        starts = np.concatenate([[0], ends[:-1] + 1])
        first, last = self.codes[starts], self.codes[ends - 1]
        is_blank, is_comment = first == NEWLINE, first == HASH
        is_row = ~(is_blank | is_comment)
        follows_row = np.concatenate([[False], is_row[:-1]])
        require(follows_row[is_blank].all() and not follows_row[is_comment].any())
        require(not ((last == TAB) | (is_row & (last == SPACE))).any())
        blanks = np.flatnonzero(is_blank)
        sizes = blanks - np.flatnonzero(is_row & ~follows_row)
        require(sizes.max() <= MAX_SENTENCE_WORDS)
        # By row: its line, its first byte, its line break and its sentence.
        self.lines = np.flatnonzero(is_row)
        self.starts, self.ends = starts[self.lines], ends[self.lines]
        self.homes = np.repeat(np.arange(len(sizes)), sizes)
        # By sentence, and for the end: its first line, its first byte and its first row.
        self.top_lines = np.concatenate([[0], blanks + 1])
        self.tops: list[int] = [0, *(ends[blanks] + 1).tolist()]
        self.firsts = np.concatenate([[0], np.cumsum(sizes)])

    def _find_tabs(self) -> None:
        tabs = np.flatnonzero(self.codes == TAB)
        if len(tabs) > MISC * len(self.starts):  # A comment may have some.
            rows = np.searchsorted(self.ends[:-1], tabs)
            tabs = tabs[tabs >= self.starts[rows]]
        require(len(tabs) == MISC * len(self.starts))
        self._tabs = tabs.reshape(-1, MISC)
        require((self._tabs[:, 0] >= self.starts).all() and (self._tabs[:, -1] < self.ends).all())

    def _check_words(self) -> None:
        ids = self._numbers(*self.cells(ID))
        self.is_word = is_word = ids > 0
        self.so_far = self.counted(is_word)  # A word's id, or that of the word before.
        self.lengths = self.so_far[self.firsts[1:] - 1]  # by sentence, in words
        require(self.lengths.all() and (ids == self.so_far)[is_word].all())
        require(np.less(*self.cells(FORM)).all())
        starts, ends = self.cells(HEAD)
        self.heads = heads = self._numbers(starts, ends)
        is_absent = (ends - starts == 1) & (self.codes[starts] == ord("_"))
        is_in_range = (heads != NO_NUMBER) & (heads <= self.lengths[self.homes])
        require((is_absent | is_in_range)[is_word].all())

    def _read_other_rows(self) -> None:
        rows, lengths = np.flatnonzero(~self.is_word), self.lengths.tolist()
        self.multiwords: list[list[Multiword]] = [[] for _ in lengths]
        self.empty_nodes: list[list[EmptyNode]] = [[] for _ in lengths]
        columns = (self.homes, self.so_far, self.starts, self.ends)
        homes, *places = (each[rows].tolist() for each in columns)
        self.is_node = self.is_word.copy()
        data, multiwords, nodes = self.data, self.multiwords, self.empty_nodes
        self.is_node[rows] = [
            add_node(data[start:end].decode().split("\t"), done, 0, multiwords[home], nodes[home])
            for home, done, start, end in zip(homes, *places, strict=True)
        ]
        for home in set(homes):
            check_nodes(multiwords[home], nodes[home], [0] * len(nodes[home]), range(lengths[home]))

    def cells(self, column: int) -> tuple[np.ndarray, np.ndarray]:
        """Gives the first byte of a column's cell in each row, and the byte after its last."""
        starts = self.starts if column == ID else self._tabs[:, column - 1] + 1
        return starts, self.ends if column == MISC else self._tabs[:, column]

    def _numbers(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        sizes, values = ends - starts, self.codes[starts].astype(int) - ord("0")
        is_number = (values >= (sizes > 1)) & (values <= 9) & (sizes <= _MOST_DIGITS)
        for place in range(1, _MOST_DIGITS):
            rows = np.flatnonzero(is_number & (sizes > place))
            digits = self.codes[starts[rows] + place].astype(int) - ord("0")
            values[rows] = 10 * values[rows] + digits
            is_number[rows] = (digits >= 0) & (digits <= 9)
        return np.where(is_number, values, NO_NUMBER)

    def counted(self, counts: np.ndarray) -> np.ndarray:
        """Gives for each row how many of its sentence count, up to and including it."""
        totals = np.cumsum(counts)
        return totals - (totals - counts)[self.firsts[:-1]][self.homes]

    def text_of(self, sentence: int) -> str:
        return self.data[self.tops[sentence] : self.tops[sentence + 1]].decode()

    def comments(self, first: int, end: int) -> list[list[str]]:
        """Gives the comment lines of each of these sentences."""
        bounds = zip(
            self.tops[first:end], self.starts[self.firsts[first:end]].tolist(), strict=True
        )
        return [self.data[top:row].decode().split("\n")[:-1] for top, row in bounds]

    def joined(self, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Gives the bytes of these stretches, and the bounds of each among them."""
        sizes = ends - starts
        bounds = np.concatenate([[0], np.cumsum(sizes)])
        return self.codes[np.repeat(starts - bounds[:-1], sizes) + np.arange(bounds[-1])], bounds

    def in_misc(self, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Keeps the offsets that are in the MISC of a word or empty node, and gives their rows."""
        rows = np.searchsorted(self.ends[:-1], offsets)
        is_kept = (offsets > self._tabs[rows, -1]) & self.is_node[rows]
        return offsets[is_kept], rows[is_kept]

    def entities(self) -> tuple[np.ndarray, bytes]:
        """Gives the row of each `Entity=` item, and their values, each with a line break."""
        items = np.flatnonzero(self.codes[: -len(_ENTITY)] == _ENTITY[0])
        for place, code in enumerate(_ENTITY[1:], 1):
            items = items[self.codes[items + place] == code]
        before = self.codes[items - 1]
        items, rows = self.in_misc(items[(before == TAB) | (before == BAR)])
        starts = items + len(_ENTITY)
        bars = np.append(np.flatnonzero(self.codes == BAR), len(self.codes))
        ends = np.minimum(bars[np.searchsorted(bars, starts)], self.ends[rows])
        values, bounds = self.joined(starts, ends + 1)
        values[bounds[1:] - 1] = NEWLINE
        return rows, values.tobytes()
