"""The sentences of a clean run of CoNLL-U, each column decoded when it is first asked for.

They are what `rows` would give, and equal cells share one string.
"""

from array import array
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import repeat
from typing import Any

import numpy as np
import pyarrow as pa

from schemas.coded import Coded
from schemas.sentence import Sentence
from schemas.undecoded import LATER_COLUMNS
from transforms.formats.conllu import row_arrays
from transforms.formats.conllu.as_read import WRITTEN
from transforms.formats.conllu.row_arrays import NO_NUMBER, Rows

_PLACES = {
    "forms": row_arrays.FORM,
    "lemmas": row_arrays.LEMMA,
    "upos": row_arrays.UPOS,
    "xpos": row_arrays.XPOS,
    "feats": row_arrays.FEATS,
    "deprels": row_arrays.DEPREL,
    "deps": row_arrays.DEPS,
    "misc": row_arrays.MISC,
}
_EVERY_OTHER_BIT = b"\x55"


def coded_cells(data: bytes, starts: np.ndarray, ends: np.ndarray) -> Coded:
    """Decodes ascending stretches of bytes. To Arrow they are strings with a null between each."""
    size = 2 * len(starts)
    offsets = np.full(size + 1, len(data), np.int64)
    offsets[:-1:2], offsets[1::2] = starts, ends
    buffers = map(pa.py_buffer, (_EVERY_OTHER_BIT * (size // 8 + 1), offsets, data))
    cells = pa.Array.from_buffers(pa.large_string(), size, list(buffers)).dictionary_encode()
    codes = np.frombuffer(cells.indices.buffers()[1] or b"", np.int32, size)[::2]
    return Coded(cells.dictionary.to_pylist(), codes.astype(np.intp))


class SentenceArrays:
    def __init__(self, data: bytes, first_line: int) -> None:
        self.rows = rows = Rows(data)
        self._first_line = first_line
        self._words = np.flatnonzero(rows.is_word)
        ends = np.cumsum(rows.lengths).tolist()
        self._spans = list(map(slice, [0, *ends[:-1]], ends))
        self._columns: dict[str, list[Any]] = {
            "comments": rows.comments(0, len(ends)),
            "multiwords": rows.multiwords,
            "empty_nodes": rows.empty_nodes,
        }

    def column(self, name: str) -> list[Any]:
        """Gives a field of each sentence as it was read. These lists must never be changed."""
        if name not in self._columns:
            self._columns[name] = list(map(self._cells(name).__getitem__, self._spans))
        return self._columns[name]

    def _cells(self, name: str) -> Sequence[Any]:
        rows, words = self.rows, self._words
        if name == "lines":
            return array("q", (rows.lines[words] + self._first_line).astype(np.int64).tobytes())
        if name == "heads":
            heads = rows.heads[words]
            return Coded([None, *range(heads.max() + 1)], heads - NO_NUMBER).cells()
        starts, ends = rows.cells(_PLACES[name])
        return coded_cells(rows.data, starts[words], ends[words]).cells()

    def whole_sentences(self, first: int, end: int) -> list[Sentence]:
        """Gives the lists themselves away, for when nothing will be compared with them."""
        *fields, lines = (self.column(name)[first:end] for name in (*WRITTEN, "lines"))
        return list(map(Sentence, *fields, [[] for _ in lines], lines))

    def sentences(self, first: int, end: int) -> list[Sentence]:
        """Gives new sentences, with lists of their own."""
        fields = (
            repeat(None) if name in LATER_COLUMNS.names else map(list, self.column(name)[first:end])
            for name in WRITTEN
        )
        sentences = list(map(Sentence, *fields))
        for index, sentence in enumerate(sentences, first):
            LATER_COLUMNS.defer(sentence, partial(self._later_columns, index))
        return sentences

    def _later_columns(self, index: int) -> list[Any]:
        return [cells[:] for cells in self._later[index]]

    @cached_property
    def _later(self) -> list[tuple[Any, ...]]:
        return list(zip(*map(self.column, LATER_COLUMNS.names), strict=True))
