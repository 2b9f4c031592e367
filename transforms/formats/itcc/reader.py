"""Reads the rows that ITCC, its clones and METU-Sabancı CoNLL share. `itcc` gives the rules."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate

from schemas.document import ZERO_TAGS, Document, Mention
from schemas.errors import FormatError, Reject, excerpt
from schemas.limits import MAX_SENTENCE_WORDS
from schemas.sentence import Sentence
from transforms.formats.conll.frames import (
    BEGINS,
    EMPTY_CELLS,
    check_end,
    cut_lines,
    read_cells,
    set_heading,
)
from transforms.formats.metu.tree import build_sentence
from transforms.formats.source import Source
from transforms.languages.turkish.tagsets import BOUNDARY, from_columns, is_tag, relation_to_ud

CLONE = "CLONE:"

_HEADERS = re.compile(
    rb"^(?:\xef\xbb\xbf)?#[ ]?(?:(begin|end) document\b|sntNo[ ]*:([^\t\r\n]*))",
    re.IGNORECASE | re.MULTILINE,
)
_LABEL = re.compile(r"# ?sntNo *:([^\t]*)", re.IGNORECASE).match
_COMMENT = re.compile(r"# ?[\w.]+ ?=").match
_IS_NUMBER = re.compile(r"[0-9]{1,9}").fullmatch
_COPIED_PIPE = re.compile(r"l(?=[A-Z])")
_COLUMNS = 8

BRACES_AT_LINE_END = r"\(e?\d+\{\w+\}\)[^\t\n]*+\t*+$"


def document_starts(block: bytes) -> Iterator[tuple[int, bytes | None]]:
    headers = list(_HEADERS.finditer(block))
    is_framed = next((each[1].lower() == b"end" for each in headers if each[1]), False)
    last_name, last_number = None, b""
    for header in headers:
        if header[1]:
            is_framed = header[1].lower() == b"begin"
            if is_framed:
                yield header.start(), None
        elif not is_framed:
            name, _, number = header[2].strip().rpartition(b"_")
            if name and name == last_name and number == b"1" and last_number != b"0":
                yield header.start(), None  # A namesake; the key that follows is for later.
            yield header.start(), name
            last_name, last_number = name, number


def context_after(block: bytes) -> bytes:
    """Gives the last frame line and the last label, which decide what the next label means."""
    last = {bool(header[1]): header for header in _HEADERS.finditer(block)}
    return b"".join(each[0] + b"\n" for each in sorted(last.values(), key=re.Match.start))


@dataclass
class _Block:
    """The rows of one sentence."""

    label: str = ""
    comments: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)


def read(source: Source) -> Iterator[Document | Reject]:
    data = source.text().encode()
    starts, last_key = [], None
    for start, key in document_starts(data):
        if key is None or key != last_key:
            starts.append(start)
        last_key = key
    for lines, line in cut_lines(source, starts, data):
        label = _LABEL(lines[0])
        name = label[1].strip().rpartition("_")[0] if label else ""
        document = Document(name or source.stem, line=line)
        set_heading(document, lines[0])
        try:
            is_framed = bool(BEGINS(lines[0])) and not source.continues
            _fill(document, check_end(lines, line, is_required=is_framed), line, source)
            yield document
        except FormatError as error:
            yield source.reject(error, document.id)


def _blocks(lines: list[str], first_line: int, source: Source) -> list[_Block]:
    """A sentence starts at a comment or at word 1, so blank lines decide nothing."""
    blocks = [_Block()]
    for number, line in enumerate(lines, first_line):
        row = line.rstrip(" \t")
        if not row:
            continue
        cells = row.split("\t")
        if " " in row:
            cells = [cell.strip(" ") for cell in cells]
        if blocks[-1].rows and (row[0] == "#" or cells[0] == "1"):
            blocks.append(_Block())
        block = blocks[-1]
        if row[0] != "#":
            if number < 4 and len(cells) == 1 and not (block.rows or block.label or row[0] == "1"):
                source.repairs["title line skipped"] += 1
                continue
            block.rows.append(cells)
            block.lines.append(number)
        elif label := _LABEL(row):
            if block.label:
                raise FormatError(f"sentence {excerpt(block.label)} has no words", number)
            block.label = label[1].strip()
        elif not BEGINS(row):
            comment = " ".join(row.split())
            block.comments.append(comment if _COMMENT(row) else f"# {comment.lstrip('# ')}")
    if blocks[-1].label and not blocks[-1].rows or not blocks[0].rows:
        last = first_line + len(lines) - 1 - (not lines[-1])
        raise FormatError("the sentence ends before its first word; is the file cut off?", last)
    if not blocks[-1].rows:
        source.losses["comments after the last sentence"] += len(blocks.pop().comments)
    return blocks


def _fill(document: Document, lines: list[str], first_line: int, source: Source) -> None:
    blocks = _blocks(lines, first_line, source)
    first = blocks[0].rows[0]
    has_gloss = len(first) > _COLUMNS and bool(_IS_NUMBER(first[_COLUMNS - 1]))
    width = _COLUMNS + has_gloss
    # CoNLL-X has two more columns, for a projective head and relation.
    if len(first) >= width + 2 and (first[width] in EMPTY_CELLS or _IS_NUMBER(first[width])):
        width += 2
    if lines[-1].strip() and lines[-1][0] != "#":
        _check_last_row(blocks, width, has_gloss)
    for index, block in enumerate(blocks):
        _check_rows(block, width)
        sentence = _sentence(block, width, has_gloss, index, document.mentions, source)
        if "_" in block.label and not re.search(r"[\s/]", block.label):
            sentence.comments.append(f"# sent_id = {block.label}")
        sentence.comments += block.comments
        document.sentences.append(sentence)


def _check_last_row(blocks: list[_Block], width: int, has_gloss: bool) -> None:
    """Tells a row that was cut off from one that only lacks its line end."""
    *others, last = (row for block in blocks for row in block.rows)
    is_short = len(last) < max(width, min(map(len, others), default=0))
    ends_in_relation = len(last) == _COLUMNS + has_gloss and last[-1] not in (*EMPTY_CELLS, "ROOT")
    if is_short or (ends_in_relation and relation_to_ud(last[-1], "NOUN", "VERB") == "dep"):
        row = excerpt(" ".join(last))
        raise FormatError(f"the file ends inside a row: {row}", blocks[-1].lines[-1])


def _check_rows(block: _Block, width: int) -> None:
    if len(block.rows) > 2 * MAX_SENTENCE_WORDS:
        reason = f"a sentence is past the limit of {MAX_SENTENCE_WORDS:,} words"
        raise FormatError(reason, block.lines[0])
    for word, (row, line) in enumerate(zip(block.rows, block.lines, strict=True), 1):
        if len(row) == width and (row[-1][0] == "(" or row[-1][-1] == ")"):
            raise FormatError(f"a column is missing before the brackets {excerpt(row[-1])}", line)
        if len(row) == width:
            row.append("")
        if len(row) != width + 1:
            raise FormatError(
                f"expected {width} tab-separated columns and then coreference, "
                f"found {len(row)}: {excerpt(row[0])}",
                line,
            )
        if row[0] != str(word):
            raise FormatError(f"expected word {word}, found the id {excerpt(row[0])}", line)
        if not row[1]:
            raise FormatError("the FORM column is empty", line)


@lru_cache(maxsize=1 << 14)
def _analysis(coarse: str, fine: str, feats: str) -> str:
    return from_columns(coarse, fine, _COPIED_PIPE.sub("|", feats) if _is_copied(feats) else feats)


@lru_cache(maxsize=1 << 14)
def _is_copied(feats: str) -> bool:
    """Text copied from the paper's PDF has `l` for `|`."""
    tags = _COPIED_PIPE.split(feats)
    return len(tags) > 1 and all(map(is_tag, tags))


def _mend_copied_closers(cells: list[str]) -> None:
    """The same copy has `(17)` for the `17)` that closes a mention."""
    for row, cell in enumerate(cells):
        for entity in re.findall(r"\((\d+)(?![\d){])", cell)[:9]:
            closer = re.compile(rf"(\(?)\b{entity}\)")
            later = range(row + 1, min(row + 100, len(cells)))
            found = [(at, match) for at in later for match in closer.finditer(cells[at])]
            if found and all(match[1] for _, match in found):
                cells[found[0][0]] = closer.sub(f"{entity})", cells[found[0][0]], 1)


def _head(text: str, count: int, line: int) -> int | None:
    if text in EMPTY_CELLS:
        return None
    if not _IS_NUMBER(text) or int(text) > count:
        reason = f"head {excerpt(text)} is out of range: the sentence has {count} words"
        raise FormatError(reason, line)
    return int(text)


def _sentence(
    block: _Block, width: int, has_gloss: bool, index: int, mentions: list[Mention], source: Source
) -> Sentence:
    glosses = [row.pop(2) for row in block.rows] if has_gloss else []
    rows, lines = block.rows, block.lines
    count = len(rows)
    while count and rows[count - 1][7].upper().startswith(CLONE):
        count -= 1
    if not count:
        raise FormatError("the sentence has clones and no words", lines[0])
    # A derived word's rows all count as its last.
    is_last = [not (row[1] == "_" and row[7].upper() == "DERIV") for row in rows[: count - 1]]
    is_last.append(True)
    word_of = [0, *accumulate(is_last[:-1], initial=1)]
    given = [_head(row[6], count, line) for row, line in zip(rows, lines, strict=True)]
    heads = [head and word_of[head] for head in given]
    kept = [row for row in range(count) if is_last[row]]
    analyses = [_analysis(row[3], row[4], row[5]) for row in rows[:count]]
    lemmas = [row[2] or "_" for row in rows[:count]]
    for row in range(count - 1):
        if not is_last[row]:
            source.repairs["DERIV row merged into its word"] += 1
            analyses[row + 1] = f"{analyses[row]}{BOUNDARY}+{analyses[row + 1]}"
            lemmas[row + 1] = lemmas[row] if lemmas[row] != "_" else lemmas[row + 1]
    if inner := sum(not is_last[head - 1] for row in kept if (head := given[row])):
        source.losses["inflectional groups as heads"] += inner
    if width - has_gloss > _COLUMNS and (filled := sum(r[8] not in EMPTY_CELLS for r in rows)):
        source.losses["projective heads"] += filled
    sentence = build_sentence(
        [rows[row][1] for row in kept],
        [lemmas[row] for row in kept],
        [analyses[row] for row in kept],
        [heads[row] for row in kept],
        [rows[row][7] if rows[row][7] not in EMPTY_CELLS else "_" for row in kept],
        source.repairs,
        [lines[row] for row in kept],
    )
    for word, row in enumerate(kept if glosses else ()):
        if glosses[row] not in EMPTY_CELLS:
            gloss = " ".join(glosses[row].replace("|", "/").split())
            sentence.misc[word] = f"Gloss={gloss}|{sentence.misc[word]}".removesuffix("|_")
    cells = [row[-1] for row in rows]
    if any(_is_copied(row[5]) for row in rows):
        _mend_copied_closers(cells)
        source.repairs["sentence copied from a PDF, with l for |"] += 1
    for entity, first, last, tag in read_cells(cells, lines):
        if last >= count:
            tag = _clone_tag(rows[last][7], first == last, lines[last])
            mentions.append(Mention(entity, index, kind="zero", owner=heads[last] or None, tag=tag))
        elif tag:
            mentions.append(Mention(entity, index, kind="zero", owner=word_of[last + 1], tag=tag))
        else:
            words = tuple(range(word_of[first + 1], word_of[last + 1] + 1))
            mentions.append(Mention(entity, index, words))
    return sentence


def _clone_tag(label: str, is_alone: bool, line: int) -> str:
    if not is_alone:
        raise FormatError("unbalanced brackets: a mention of several rows ends on a clone", line)
    for tag in ZERO_TAGS:
        if label[len(CLONE) :].lower() == tag.lower():
            return tag
    raise FormatError(f"unknown marker {excerpt(label)}; expected {', '.join(ZERO_TAGS)}", line)
