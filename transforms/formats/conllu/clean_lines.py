"""Finds the lines and sentences of a run of CoNLL-U that needs no repair, with NumPy."""

from typing import NamedTuple

import numpy as np

from schemas.errors import FormatError
from schemas.limits import MAX_SENTENCE_WORDS

NEWLINE, TAB, SPACE, HASH = b"\n\t #"


class Lines(NamedTuple):
    """Lines count from 0."""

    starts: np.ndarray  # by line, its first byte
    ends: np.ndarray  # by line, its line break
    rows: np.ndarray  # the lines that are neither blank nor a comment
    tops: np.ndarray  # by sentence, its first line; the end counts as one more
    first_rows: np.ndarray  # by sentence
    blanks: np.ndarray  # by sentence, the line after it


def require(condition: object) -> None:
    if not condition:
        raise FormatError("the rows are not clean")


def clean_lines(data: bytes) -> Lines:
    require(data.endswith(b"\n\n"))
    codes = np.frombuffer(data, np.uint8)
    ends = np.flatnonzero(codes == NEWLINE)
    starts = np.concatenate([[0], ends[:-1] + 1])
    is_blank, is_comment = codes[starts] == NEWLINE, codes[starts] == HASH
    is_row = ~(is_blank | is_comment)
    follows_row = np.concatenate([[False], is_row[:-1]])
    require(follows_row[is_blank].all() and not follows_row[is_comment].any())
    last = codes[ends - 1]
    require(not ((last == TAB) | (is_row & (last == SPACE))).any())
    blanks, first_rows = np.flatnonzero(is_blank), np.flatnonzero(is_row & ~follows_row)
    require((blanks - first_rows).max() <= MAX_SENTENCE_WORDS)
    tops = np.concatenate([[0], blanks + 1])
    return Lines(starts, ends, np.flatnonzero(is_row), tops, first_rows, blanks)
