"""Reads the rows between `#begin document` frames. `ontonotes` and `layouts` give the rules."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from schemas.document import ZERO_TAGS, Document, Mention
from schemas.errors import FormatError, Reject, excerpt
from schemas.limits import MAX_SENTENCE_WORDS
from schemas.sentence import Sentence
from transforms.formats.conll import ontonotes_sgml
from transforms.formats.conll.frames import (
    BEGINS,
    EMPTY_CELLS,
    Bracketed,
    check_end,
    cut_lines,
    escape,
    read_cells,
    set_heading,
    unescape,
)
from transforms.formats.conll.layouts import CONLL_2012, Layout, layout_of
from transforms.formats.conll.token_sentences import (
    Trace,
    add_sentences,
    bare_traces,
    sentence_runs,
    set_speakers,
)
from transforms.formats.conll.trees import tree_sentence
from transforms.formats.conll.zero_tokens import NO_POS, PRO
from transforms.formats.conllu.entities import set_nodes
from transforms.formats.joining import join_sentences
from transforms.formats.source import Source

_BEGIN = re.compile(rb"^(?:\xef\xbb\xbf)?# ?begin document\b", re.IGNORECASE | re.MULTILINE)
_OWNER = re.compile(r"owner=(\?|[0-9]{1,9})(,given)?").fullmatch
_FULL_WIDTH = 12
_LITBANK_TAIL = ["_"] * 8

# A row's cells, its line, and whether a tab ends it, as before an empty last cell.
_Row = tuple[list[str], int, bool]


def document_starts(block: bytes) -> Iterator[tuple[int, None]]:
    pattern = _BEGIN if _BEGIN.search(block) else ontonotes_sgml.TEXT_STARTS
    return ((match.start(), None) for match in pattern.finditer(block))


def read(source: Source) -> Iterator[Document | Reject]:
    text = source.text()
    if ontonotes_sgml.STARTS(text):
        yield from ontonotes_sgml.read(source, text)
        return
    data = text.encode()
    for lines, line in cut_lines(source, (m.start() for m in _BEGIN.finditer(data)), data):
        document = Document(source.stem, line=line)
        set_heading(document, lines[0])
        try:
            if not BEGINS(lines[0]):
                raise FormatError(f"expected #begin document, found {excerpt(lines[0])}", line)
            blocks = _blocks(check_end(lines, line, is_required=True), line, source)
            _fill(document, blocks, source)
            yield document
        except FormatError as error:
            yield source.reject(error, document.id)


def _blocks(lines: list[str], first_line: int, source: Source) -> list[list[_Row]]:
    blocks: list[list[_Row]] = [[]]
    for number, line in enumerate(lines[1:], first_line + 1):
        row = line.strip(" \t")
        if not row:
            blocks.append([])
        elif row[0] == "#" and "\t" not in row:
            source.losses["comments"] += 1
        else:
            cells = row.split("\t") if "\t" in row else list(filter(None, row.split(" ")))
            if " " in row:
                cells = [cell.strip(" ") for cell in cells]
            blocks[-1].append((cells, number, line[-1] == "\t"))
    blocks = [block for block in blocks if block]
    if not blocks:
        raise FormatError("the document has no words", first_line)
    return blocks


def _squared(block: list[_Row], least: int) -> None:
    """Fills in empty last cells, and refuses any other row of the wrong width."""
    if len(block) > 2 * MAX_SENTENCE_WORDS:
        reason = f"a sentence is past the limit of {MAX_SENTENCE_WORDS:,} words"
        raise FormatError(reason, block[0][1])
    widths = Counter(len(cells) for cells, _, _ in block)
    width = max(least, *widths)
    for cells, _, ends_in_tab in block if widths[width] < len(block) else ():
        if len(cells) == width - 1 and (ends_in_tab or cells[4:] == _LITBANK_TAIL):
            cells.append("")
        elif len(cells) != width:
            usual = widths.most_common(1)[0][0] if len(widths) > 1 else width
            odd, line, _ = next(row for row in block if len(row[0]) != usual)
            found = f"found {len(odd)}: {excerpt(' '.join(odd))}"
            raise FormatError(f"expected {usual} columns, {found}", line)


def _by_number(blocks: list[list[_Row]], column: int, source: Source) -> list[list[_Row]]:
    """Where words are numbered by sentence, mends a missing or a stray blank line."""
    numbers = [[row[0][column] if len(row[0]) > column else "" for row in b] for b in blocks]
    start = numbers[0][0]
    restarts = sum(each.count(start) for each in numbers)
    if start not in ("0", "1") or (restarts == 1 and max(map(len, blocks)) > 1):
        return blocks
    if not any(str(int(start) + 1) in each for each in numbers):
        return blocks
    mended: list[list[_Row]] = []
    for block, own in zip(blocks, numbers, strict=True):
        for at, (row, number) in enumerate(zip(block, own, strict=True)):
            if at == 0 and mended and number == str(int(start) + len(mended[-1])):
                source.repairs["stray blank line"] += 1
            elif at == 0 or number == start:
                mended.append([])
                if at:
                    source.repairs["missing blank line between sentences"] += 1
            mended[-1].append(row)
    return mended


def _fill(document: Document, blocks: list[list[_Row]], source: Source) -> None:
    widths = Counter(min(len(cells), _FULL_WIDTH) for block in blocks for cells, _, _ in block)
    least = widths.most_common(1)[0][0]
    if any(len(c) == least and tab for block in blocks for c, _, tab in block):
        least += least + 1 in widths
    if least < 2:
        raise FormatError("expected columns parted by tabs or spaces, found one", blocks[0][0][1])
    usual = Counter(len(cells) for block in blocks for cells, _, _ in block).most_common(1)[0][0]
    sample = [[cells for cells, _, _ in block] for block in blocks]
    layout = layout_of(sample, max(usual, least), blocks[0][0][1])
    number = layout.column("number") or layout.column("id")
    if number is not None and not layout.has_tree:
        blocks = _by_number(blocks, number, source)
    for block in blocks:
        _squared(block, max(least, len(layout.names) + 1))
    add = _add_trees if layout.has_tree else _add_tokens
    add(document, blocks, layout, source)
    if not document.sentences:
        raise FormatError("the document has no words", document.line)


def _spans(rows: list[_Row]) -> list[Bracketed]:
    lines = [line for _, line, _ in rows]
    spans = read_cells([cells[-1] for cells, _, _ in rows], lines, "document")
    if braced := next((span for span in spans if span.tag), None):
        raise FormatError("braces belong to the itcc format", lines[braced.first])
    return spans


def _add_tokens(
    document: Document, blocks: list[list[_Row]], layout: Layout, source: Source
) -> None:
    sentences, traces, start = [], {}, 0
    word = layout.column("word")
    for block in blocks:
        rows, lines = [row[0] for row in block], [row[1] for row in block]
        forms = ["_" if word is None else cells[word] for cells in rows]
        if "" in forms:
            raise FormatError("the word's column is empty", lines[forms.index("")])
        if not word and document.id.startswith(forms[0]) and len(set(forms)) == 1:
            forms = ["_"] * len(forms)  # The scorer's cases have only the document's name here.
        sentence = Sentence.from_forms(forms)
        sentence.lines = lines
        has_tags = layout is CONLL_2012 and len(rows[0]) > len(layout.names) + 1
        for token, trace in (_columns(sentence, rows) if has_tags else bare_traces(forms)).items():
            owner = None if trace.owner is None else start + trace.owner
            traces[start + token] = trace._replace(owner=owner)
        sentences.append(sentence)
        start += len(sentence)
    add_sentences(document, sentences, traces, _spans(list(chain(*blocks))), source)


def _add_trees(
    document: Document, blocks: list[list[_Row]], layout: Layout, source: Source
) -> None:
    sentences = [
        tree_sentence([row[0] for row in block], [row[1] for row in block], layout, source.losses)
        for block in blocks
    ]
    node_rows = []
    for row in chain(*blocks):
        cells, line, _ = row
        if "-" not in cells[0]:
            node_rows.append(row)
        elif cells[-1] not in EMPTY_CELLS:
            raise FormatError("brackets belong on the words of a multiword token", line)
    lengths = [len(each) + len(each.empty_nodes) for each in sentences]
    for index, (run, spans) in enumerate(sentence_runs(lengths, _spans(node_rows), source)):
        sentence = join_sentences(sentences[run.start : run.stop])
        nodes = sentence.node_ids
        for span in spans:
            document.mentions.append(mention := Mention(span.entity, index))
            set_nodes(mention, nodes[span.first : span.last + 1], sentence)
        document.sentences.append(sentence)


@lru_cache(maxsize=1 << 14)
def _misc(parse: str, frameset: str, sense: str, name: str, *arguments: str) -> str:
    has_arguments = not set(arguments) <= {"", "-", "_"}
    items = [f"Args={','.join(escape(cell or '*') for cell in arguments)}"] * has_arguments
    cells = (("Frameset", frameset), ("NE", name), ("Parse", parse), ("Sense", sense))
    items += (f"{key}={escape(cell)}" for key, cell in cells if cell not in EMPTY_CELLS)
    return "|".join(items) or "_"


def _columns(sentence: Sentence, rows: list[list[str]]) -> dict[int, Trace]:
    """Reads the columns between the word and the coreference, and finds the traces."""
    traces = {}
    speakers = []
    for token, row in enumerate(rows):
        cells = row[4:-1]
        pos, parse, lemma, frameset, sense, own, *spans = cells + [""] * (7 - len(cells))
        form = row[3]
        if sense.startswith("spelt="):
            form, _, lemma = sense.removeprefix("spelt=").partition(",")
            sentence.forms[token], lemma, sense = unescape(form) or "_", unescape(lemma), ""
        elif pos == NO_POS or (form == PRO and pos in EMPTY_CELLS):
            traces[token] = _trace(form, frameset, sense, rows, sentence.lines[token])
            if not traces[token].is_foreign:
                frameset = sense = ""
        sentence.xpos[token] = "_" if pos in ("", "-") else pos
        sentence.lemmas[token] = lemma if lemma not in ("", "-") or lemma == form else "_"
        sentence.misc[token] = _misc(parse, frameset, sense, *spans)
        speakers.append(own)
    set_speakers(sentence, speakers)
    return traces


def _trace(form: str, frameset: str, sense: str, rows: list[list[str]], line: int) -> Trace:
    stated = _OWNER(sense)
    if not stated and not sense.startswith("owner="):
        return Trace(form in (PRO, "*"), is_foreign=True)
    if not stated or (stated[1] != "?" and int(stated[1]) >= len(rows)):
        reason = f"{excerpt(sense)} is out of range: the sentence has {len(rows)} tokens"
        raise FormatError(reason, line)
    if frameset not in ZERO_TAGS:
        raise FormatError(f"unknown marker {excerpt(frameset)} on a zero", line)
    return Trace(True, None if stated[1] == "?" else int(stated[1]), frameset, not stated[2])
