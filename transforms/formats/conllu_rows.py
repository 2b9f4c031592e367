"""The rows of CoNLL-U, apart from coreference.

Columns stay the strings that they came as, so a file is written back byte for byte. Ids must
run in order: `1.10` follows `1.9`, `0.1` may open a sentence, and `3-4` stands just before `3`.
Spaces at the end of a row, stray blank lines and a missing blank line are repaired.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from schemas.errors import FormatError, excerpt
from schemas.limits import MAX_SENTENCE_WORDS
from schemas.sentence import EmptyNode, Multiword, Sentence

_NUMBERS = [str(number) for number in range(MAX_SENTENCE_WORDS + 2)]
_HEADS: dict[str, int | None] = {"_": None} | {text: int(text) for text in _NUMBERS}
_HEAD_TEXTS = {head: text for text, head in _HEADS.items()}
_FIRST_ID = re.compile(r"(1|0\.1|1-\d+)\t")
_PARENT = re.compile(r"(\d{1,9})(?:\.(\d{1,9}))?(?::|$)")

# A sentence, and the line of each of its empty nodes.
ParsedSentence = tuple[Sentence, list[int]]


class _Block:
    """The lines of one sentence, as they are gathered."""

    def __init__(self) -> None:
        self.comments: list[str] = []
        self.rows: list[list[Any]] = []  # ten cells, then the line number
        self.multiwords: list[Multiword] = []
        self.empty_nodes: list[EmptyNode] = []
        self.empty_lines: list[int] = []

    def add_special_row(self, cells: list[str], line: int) -> None:
        """Takes a multiword token or an empty node, the only rows that are not the next word."""
        if len(cells) != 10:
            raise FormatError(
                f"expected 10 tab-separated columns, found {len(cells)}: {excerpt(cells[0])}", line
            )
        done = len(self.rows)
        first, _, last = cells[0].partition("-")
        previous = self.empty_nodes[-1].id if self.empty_nodes else (0, 0)
        index = previous[1] + 1 if previous[0] == done else 1
        inside_token = bool(self.multiwords) and self.multiwords[-1].last > done
        if first == _NUMBERS[done + 1] and (_HEADS.get(last) or 0) > done and not inside_token:
            columns = "\t".join(cells[2:9])
            self.multiwords.append(Multiword(done + 1, int(last), cells[1], cells[9], columns))
        elif cells[0] == f"{done}.{index}" and len(self.empty_nodes) < MAX_SENTENCE_WORDS:
            self.empty_nodes.append(EmptyNode((done, index), *cells[1:]))
            self.empty_lines.append(line)
        elif max(done, len(self.empty_nodes)) >= MAX_SENTENCE_WORDS:
            raise FormatError(f"a sentence is past the limit of {MAX_SENTENCE_WORDS:,} words", line)
        else:
            raise FormatError(f"expected word {done + 1}, found the id {excerpt(cells[0])}", line)

    def finish(self, line: int) -> ParsedSentence:
        if not self.rows:
            raise FormatError("the sentence ends before its first word; is the file cut off?", line)
        _, forms, lemmas, upos, xpos, feats, heads, deprels, deps, misc, lines = map(
            list, zip(*self.rows, strict=True)
        )
        try:
            numbers = list(map(_HEADS.__getitem__, heads))
        except KeyError as error:
            reason = f"head {excerpt(error.args[0])} is out of range or no word's id"
            raise FormatError(reason, lines[heads.index(error.args[0])]) from None
        if "" in forms:
            raise FormatError("the FORM column is empty", lines[forms.index("")])
        if self.multiwords and self.multiwords[-1].last > len(forms):
            raise FormatError("the sentence ends inside a multiword token", lines[-1])
        for node, node_line in zip(self.empty_nodes, self.empty_lines, strict=True):
            self._check_parents(node, node_line)
        sentence = Sentence(forms, lemmas, upos, xpos, feats, numbers, deprels, deps, misc)
        sentence.comments, sentence.lines = self.comments, lines
        sentence.multiwords, sentence.empty_nodes = self.multiwords, self.empty_nodes
        return sentence, self.empty_lines

    def _check_parents(self, node: EmptyNode, line: int) -> None:
        for dependency in node.deps.split("|") if node.deps != "_" else ():
            parent = _PARENT.match(dependency)
            if not parent or int(parent[1]) > len(self.rows):
                raise FormatError(
                    f"the owner in {excerpt(dependency)} is out of range: "
                    f"the sentence has {len(self.rows)} words",
                    line,
                )


def parse_sentences(text: str, first_line: int, repairs: Counter[str]) -> Iterator[ParsedSentence]:
    """Parses the sentences of one document."""
    block = _Block()
    rows = block.rows
    blank_lines = 0
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    number = first_line
    for number, line in enumerate(lines, first_line):
        row = line.rstrip(" \t")
        cells: list[Any] = row.split("\t")
        # Nearly every line is the next word, so that case is tried first and costs least.
        if cells[0] == _NUMBERS[len(rows) + 1] and len(cells) == 10 and row is line:
            if not blank_lines and len(rows) < MAX_SENTENCE_WORDS:
                cells.append(number)
                rows.append(cells)
                continue
        if not row:
            blank_lines += 1
            continue
        is_comment = row[0] == "#"
        if rows and (is_comment or _FIRST_ID.match(row)):
            if not blank_lines and not (is_comment or cells[0] == "1"):
                block.add_special_row(cells, number)
            yield block.finish(number)
            block = _Block()
            rows = block.rows
            if not blank_lines:
                repairs["missing blank line between sentences"] += 1
            blank_lines = max(blank_lines - 1, 0)
        if blank_lines:
            repairs["stray blank line"] += blank_lines
            blank_lines = 0
        if is_comment:
            block.comments.append(line.rstrip("\t"))
            continue
        if row is not line:
            repairs["white space at the end of a row"] += 1
        if len(cells) == 10 and cells[0] == _NUMBERS[len(rows) + 1] != _NUMBERS[-1]:
            rows.append([*cells, number])
        elif len(cells) < 10 and number - first_line == len(lines) - 1 and text[-1] != "\n":
            raise FormatError(f"the file ends inside a row: {excerpt(row)}", number)
        else:
            block.add_special_row(cells, number)
    if not blank_lines:
        repairs["missing last blank line"] += 1
    elif blank_lines > 1:
        repairs["stray blank line"] += blank_lines - 1
    yield block.finish(number)


def format_sentence(sentence: Sentence) -> str:
    """Writes a sentence, with the blank line that ends it."""
    columns = (
        _NUMBERS[1 : len(sentence.forms) + 1],
        sentence.forms,
        sentence.lemmas,
        sentence.upos,
        sentence.xpos,
        sentence.feats,
        map(_HEAD_TEXTS.__getitem__, sentence.heads),
        sentence.deprels,
        sentence.deps,
        sentence.misc,
    )
    rows = list(map("\t".join, zip(*columns, strict=True)))
    for first, last, form, misc, middle in sentence.multiwords:
        rows[first - 1] = f"{first}-{last}\t{form}\t{middle}\t{misc}\n{rows[first - 1]}"
    for node in reversed(sentence.empty_nodes):
        word, index = node.id
        rows.insert(word, "\t".join((f"{word}.{index}", *node[1:])))
    return "\n".join((*sentence.comments, *rows, "\n"))
