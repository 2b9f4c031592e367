"""Skims clean CorefUD for what a scorer needs: the words, the empty nodes and `Entity=`.

It checks as much as the reader does, but over arrays, and decodes no other cell. At anything
that needs a repair or a message it raises a FormatError that is not meant for the user.
"""

import re
from bisect import bisect_right
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np

from schemas.errors import FormatError
from schemas.limits import MAX_DOCUMENT_WORDS
from schemas.sentence import EmptyNode, Sentence
from transforms.formats.conllu import corefud, stanza_chains
from transforms.formats.conllu.row_arrays import FORM, Rows, require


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


def skim(data: bytes, preamble: str) -> list[Skimmed]:
    """Takes whole documents in UTF-8, each with a `# newdoc id` and declared fields."""
    try:
        return _skim(data, corefud.declared_fields(preamble) or ())
    except UnicodeDecodeError:
        raise FormatError("the bytes are not UTF-8") from None


def _skim(data: bytes, fields: tuple[str, ...]) -> list[Skimmed]:
    require(b"\r" not in data and b"\0" not in data)
    rows = Rows(data)
    tops = rows.tops
    bounds = [*(start for start, _ in corefud.document_starts(data)), len(data)]
    firsts = np.searchsorted(tops, bounds).tolist()
    require(bounds[0] == 0 and [tops[first] for first in firsts] == bounds)
    documents: list[Skimmed] = []
    homes: list[tuple[Skimmed, int]] = []  # by sentence: its document, and its number there
    for (first, end), words in zip(pairwise(firsts), _words(rows, bounds), strict=True):
        text = data[tops[first] : tops[end]].decode()
        name, fields = corefud.document_id(text), corefud.declared_fields(text) or fields
        require(name and fields and ("Entity=" in text or stanza_chains.ITEM not in text))
        corefud.check_notation(text, 0, is_declared=True)
        _check_ending(rows, end - 1, words)
        nodes = {number: own for number, own in enumerate(rows.empty_nodes[first:end]) if own}
        document = Skimmed(name, fields, words, {}, nodes, set(), data, tops[first : end + 1])
        documents.append(document)
        homes += zip(repeat(document), range(end - first))
    at, text_of_values = rows.entities()
    places = (rows.homes[at].tolist(), rows.counted(rows.is_node)[at].tolist())
    latest = None
    for home, position, value in zip(*places, text_of_values.decode().split("\n"), strict=False):
        if home != latest:
            document, number = homes[latest := home]
            values = document.entities[number] = []
        values.append((position, value))
    for match in re.finditer(b"<", data):
        document, number = homes[bisect_right(tops, match.start()) - 1]
        document.linking.add(number)
    return documents


def _words(rows: Rows, bounds: list[int]) -> list[bytes]:
    """Gives the ids and forms between each two of these offsets."""
    starts, (_, ends) = rows.starts[rows.is_word], rows.cells(FORM)
    joined, before = rows.joined(starts, ends[rows.is_word] + 1)
    cuts = np.searchsorted(starts, bounds)
    require(np.diff(cuts).max() <= MAX_DOCUMENT_WORDS)
    return [joined[start:end].tobytes() for start, end in pairwise(before[cuts].tolist())]


def _check_ending(rows: Rows, sentence: int, words: bytes) -> None:
    """Gives the reader's check as much of a document's last sentence as it looks at."""
    last = Sentence.from_forms(words.decode().rsplit("\t", 2 * rows.lengths[sentence])[1::2])
    (last.comments,) = rows.comments(sentence, sentence + 1)
    last.lines, last.multiwords = [0], rows.multiwords[sentence]
    corefud.check_ending(last, ends_in_newline=True)
