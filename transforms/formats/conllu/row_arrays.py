"""Parses a large, clean run of CoNLL-U all at once, with Arrow and NumPy.

It gives what `rows` would, with no step of Python for a word, and equal cells share one string.
At anything that needs a repair or a message it gives up, and leaves that to `rows`.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from pyarrow import csv

from schemas.errors import FormatError
from schemas.sentence import Sentence
from transforms.formats.conllu.clean_lines import clean_lines, require
from transforms.formats.conllu.rows import HEADS, ParsedSentence, add_node, check_nodes

_COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")


class CleanRows(NamedTuple):
    sentences: list[ParsedSentence]
    at_line: dict[int, int]  # the sentence that starts on a line; the end counts as one more

    def between(self, first_line: int, end_line: int) -> list[ParsedSentence] | None:
        if first_line in self.at_line and end_line in self.at_line:
            return self.sentences[self.at_line[first_line] : self.at_line[end_line]]
        return None


class _Column(NamedTuple):
    values: list[str]  # each one once
    indices: np.ndarray  # into those, by row

    def cells(self, rows: np.ndarray) -> list[str]:
        return np.array(self.values, object)[self.indices[rows]].tolist()


def parse_clean(data: bytes, first_line: int) -> CleanRows | None:
    try:
        return _parse(data, first_line)
    except (FormatError, pa.ArrowInvalid):
        return None


def _parse(data: bytes, first_line: int) -> CleanRows:
    lines = clean_lines(data)
    tops, first_rows, blanks = lines.tops, lines.first_rows, lines.blanks
    offsets = (lines.starts[each].tolist() for each in (tops[:-1], first_rows, blanks))
    bounds = list(zip(*offsets, strict=True))
    comments = [data[top:row].decode().split("\n")[:-1] for top, row, _ in bounds]
    columns = _columns(b"".join([data[row:blank] for _, row, blank in bounds]))
    sentences = _sentences(columns, blanks - first_rows, lines.rows + first_line)
    for (sentence, _), own in zip(sentences, comments, strict=True):
        sentence.comments = own
    return CleanRows(sentences, {line: n for n, line in enumerate((tops + first_line).tolist())})


def _columns(rows: bytes) -> dict[str, _Column]:
    table = csv.read_csv(
        pa.BufferReader(rows),
        csv.ReadOptions(column_names=_COLUMNS, use_threads=False, block_size=len(rows) + 1),
        csv.ParseOptions(delimiter="\t", quote_char=False),
        csv.ConvertOptions(
            column_types=dict.fromkeys(_COLUMNS, pa.dictionary(pa.int32(), pa.string())),
            check_utf8=False,
        ),
    )
    arrays = {name: table[name].combine_chunks() for name in _COLUMNS}
    return {
        n: _Column(a.dictionary.to_pylist(), np.from_dlpack(a.indices)) for n, a in arrays.items()
    }


def _sentences(
    columns: dict[str, _Column], sizes: np.ndarray, lines: np.ndarray
) -> list[ParsedSentence]:
    """Builds sentences from the number of rows in each, and each row's line."""
    ids = np.array([HEADS.get(text) or 0 for text in columns["id"].values])[columns["id"].indices]
    homes = np.repeat(np.arange(len(sizes)), sizes)
    words, others = np.flatnonzero(ids), np.flatnonzero(ids == 0)
    counts = np.bincount(homes[words], minlength=len(sizes))
    bounds = np.concatenate([[0], np.cumsum(counts)])
    so_far = np.cumsum(ids > 0) - bounds[homes]  # the words of its sentence up to each row
    require(counts.all() and (ids == so_far)[words].all() and "" not in columns["form"].values)
    head = columns["head"]
    require(np.array([text in HEADS for text in head.values])[head.indices[words]].all())
    heads = np.array(list(map(HEADS.get, head.values)), object)[head.indices[words]].tolist()
    cells = [heads if name == "head" else columns[name].cells(words) for name in _COLUMNS[1:]]
    spans = list(map(slice, bounds[:-1].tolist(), bounds[1:].tolist()))
    sentences = list(map(Sentence, *(map(column.__getitem__, spans) for column in cells)))
    word_lines = lines[words].tolist()
    parsed: list[ParsedSentence] = []
    for sentence, span in zip(sentences, spans, strict=True):
        sentence.lines = word_lines[span]
        parsed.append((sentence, []))
    places = (array[others].tolist() for array in (homes, so_far, lines))
    other_rows = zip(*(column.cells(others) for column in columns.values()), strict=True)
    for home, done, line, row in zip(*places, other_rows, strict=True):
        sentence, empty_lines = parsed[home]
        if add_node(row, done, line, sentence.multiwords, sentence.empty_nodes):
            empty_lines.append(line)
    for sentence, empty_lines in parsed:
        check_nodes(sentence.multiwords, sentence.empty_nodes, empty_lines, sentence.lines)
    return parsed
