"""The rows of CoNLL-U, apart from coreference.

Columns stay the strings that they came as, so a file is written back byte for byte. Ids must
run in order: `1.10` follows `1.9`, `0.1` may open a sentence, and `3-4` stands just before `3`.
Spaces at the end of a row, stray blank lines and a missing blank line are repaired.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from math import inf

from schemas.errors import FormatError, excerpt
from schemas.limits import MAX_SENTENCE_WORDS
from schemas.sentence import EmptyNode, Multiword, Sentence

_NUMBERS = [str(number) for number in range(MAX_SENTENCE_WORDS + 2)]
HEADS: dict[str, int | None] = {"_": None} | {text: int(text) for text in _NUMBERS}
_HEAD_TEXTS = {head: text for text, head in HEADS.items()}
_WORD_IDS = ["\n" + text for text in _NUMBERS[1:]]
_IS_WORD_ID = frozenset(_WORD_IDS)
_COMMENTS = re.compile(r"(?:#.*\n)+").match
_FIRST_ID = re.compile(r"(1|0\.1|1-\d+)\t").match
_PARENT = re.compile(r"(\d{1,9})(?:\.(\d{1,9}))?(?::|$)").match

# A sentence, and the line of each of its empty nodes.
ParsedSentence = tuple[Sentence, list[int]]
# A sentence's comments, its rows, and the line of each row.
_Block = tuple[list[str], str, Sequence[int]]


def parse_sentences(text: str, first_line: int, repairs: Counter[str]) -> list[ParsedSentence]:
    """Parses the sentences of one document, a line at a time."""
    return [_sentence(*block) for block in _repaired_blocks(text, first_line, repairs)]


def parse_if_clean(text: str, first_line: int) -> list[ParsedSentence] | None:
    """Parses a document that needs no repair, by a few calls a sentence and none a line."""
    if text.endswith("\n\n"):
        with suppress(FormatError):
            return [_sentence(*block) for block in _clean_blocks(text, first_line)]
    return None


def _clean_blocks(text: str, line: int) -> Iterator[_Block]:
    for block in text[:-2].split("\n\n"):
        match = _COMMENTS(block)
        comments = match[0] if match else ""
        rows = block[len(comments) :]
        line += comments.count("\n")
        lines = range(line, line + rows.count("\n") + 1)
        if "\t\n" in comments:
            raise FormatError("a comment ends in tabs", line)
        yield comments.split("\n")[:-1], rows, lines
        line = lines.stop + 1


def _repaired_blocks(text: str, first_line: int, repairs: Counter[str]) -> Iterator[_Block]:
    comments: list[str] = []
    rows: list[str] = []
    lines: list[int] = []
    blanks, number = 0, first_line
    for number, line in enumerate(text.removesuffix("\n").split("\n"), first_line):
        row = line.rstrip(" \t")
        if not row:
            blanks += 1
            continue
        is_under_way = blanks or (rows and not rows[-1].startswith(("0.", "1-")))
        if rows and (row[0] == "#" or (is_under_way and _FIRST_ID(row))):
            yield comments, "\n".join(rows), lines
            comments, rows, lines = [], [], []
            repairs["missing blank line between sentences"] += not blanks
            blanks = max(blanks - 1, 0)
        repairs["stray blank line"] += blanks
        blanks = 0
        if row[0] == "#":
            comments.append(line.rstrip("\t"))
            continue
        repairs["white space at the end of a row"] += row != line
        if (found := row.count("\t") + 1) != 10:
            is_last = not text.endswith("\n") and number == first_line + text.count("\n")
            fault = "the file ends inside a row: " if is_last and found < 10 else ""
            reason = f"{fault}expected 10 tab-separated columns, found {found} in {excerpt(row)}"
            raise FormatError(reason, number)
        rows.append(row)
        lines.append(number)
    if not rows:
        raise FormatError("the sentence ends before its first word; is the file cut off?", number)
    yield comments, "\n".join(rows), lines
    repairs["stray blank line" if blanks else "missing last blank line"] += abs(blanks - 1)


def _sentence(comments: list[str], rows: str, lines: Sequence[int]) -> ParsedSentence:
    if len(lines) > MAX_SENTENCE_WORDS:
        raise FormatError(f"a sentence is past the limit of {MAX_SENTENCE_WORDS:,} words", lines[0])
    # Each id keeps the line break before it, which proves that every row has its ten cells.
    cells = ("\n" + rows.replace("\n", "\t\n")).split("\t")
    if len(cells) != 10 * len(lines):
        raise FormatError("expected 10 tab-separated columns", lines[0])
    multiwords: list[Multiword] = []
    empty_nodes: list[EmptyNode] = []
    empty_lines: list[int] = []
    ids = cells[::10]
    if ids != _WORD_IDS[: len(ids)]:
        lines = list(lines)
        for moved, row in enumerate([n for n, each in enumerate(ids) if each not in _IS_WORD_ID]):
            done = row - moved
            line = lines.pop(done)
            node, *rest = cells[10 * done : 10 * done + 10]
            if node[:1] != "\n":
                raise _wrong_id(node, done, line)
            if add_node([node[1:], *rest], done, line, multiwords, empty_nodes):
                empty_lines.append(line)
            del cells[10 * done : 10 * done + 10]
        if not lines:
            raise FormatError("the sentence ends before its first word", line)
        if (ids := cells[::10]) != _WORD_IDS[: len(ids)]:
            done = next(n for n, each in enumerate(ids) if each != _WORD_IDS[n])
            raise _wrong_id(ids[done], done, lines[done])
        check_nodes(multiwords, empty_nodes, empty_lines, lines)
    forms, misc = cells[1::10], cells[9::10]
    try:
        heads = list(map(HEADS.__getitem__, cells[6::10]))
    except KeyError as error:
        reason = f"head {excerpt(error.args[0])} is out of range or no word's id"
        raise FormatError(reason, lines[cells[6::10].index(error.args[0])]) from None
    if "" in forms:
        raise FormatError("the FORM column is empty", lines[forms.index("")])
    if "" in misc or (" " in rows and (" \n" in rows or rows[-1] == " ")):
        raise FormatError("a row ends in white space", lines[0])
    tags = (cells[2::10], cells[3::10], cells[4::10], cells[5::10])
    tree = (heads, cells[7::10], cells[8::10])
    sentence = Sentence(forms, *tags, *tree, misc, comments, multiwords, empty_nodes, [], lines)
    return sentence, empty_lines


def _wrong_id(found: str, done: int, line: int) -> FormatError:
    return FormatError(f"expected word {done + 1}, found the id {excerpt(found.strip())}", line)


def add_node(
    cells: Sequence[str], done: int, line: int, multiwords: list[Multiword], nodes: list[EmptyNode]
) -> bool:
    """Takes a row that is no word, after `done` words, and says whether it is an empty node."""
    if "-" in cells[0]:
        first, _, last = cells[0].partition("-")
        is_free = not multiwords or multiwords[-1].last <= done
        if first == _NUMBERS[done + 1] and (end := HEADS.get(last) or 0) > done and is_free:
            multiwords.append(Multiword(done + 1, end, cells[1], cells[9], "\t".join(cells[2:9])))
            return False
    index = nodes[-1].id[1] + 1 if nodes and nodes[-1].id[0] == done else 1
    if cells[0] != f"{done}.{index}":
        raise _wrong_id(cells[0], done, line)
    nodes.append(EmptyNode((done, index), *cells[1:]))
    return True


def check_nodes(
    multiwords: list[Multiword], nodes: list[EmptyNode], node_lines: list[int], lines: Sequence[int]
) -> None:
    if multiwords and multiwords[-1].last > len(lines):
        raise FormatError("the sentence ends inside a multiword token", lines[-1])
    for node, line in zip(nodes, node_lines, strict=True):
        if _furthest_parent(node.deps) > len(lines):
            faulty = (d for d in node.deps.split("|") if _furthest_parent(d) > len(lines))
            dependency = next(faulty, node.deps)
            raise FormatError(
                f"the owner in {excerpt(dependency)} is out of range: "
                f"the sentence has {len(lines)} words",
                line,
            )


@lru_cache(maxsize=1 << 12)
def _furthest_parent(deps: str) -> float:
    parents = map(_PARENT, deps.split("|") if deps != "_" else ())
    return max((int(parent[1]) if parent else inf for parent in parents), default=0)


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
