"""Reads OntoNotes' own `.coref` files, which still have the zeros that CoNLL-2012 removed.

`<DOC DOCNO="…">` holds `<TEXT PARTNO="…">` parts, each a document with a sentence a line.
`<COREF ID="…" TYPE="IDENT">` elements nest; appositions (`APPOS`) are no coreference. `*pro*` is a
zero, and so is `*` in Arabic or as a whole mention. Other traces (`*T*-1`, `*PRO*`) become empty
nodes. The files are not XML, since `&` and `<` may stand bare, so they are cut by pattern.
"""

import re
from collections.abc import Iterator

from schemas.document import Document
from schemas.errors import FormatError, Reject, excerpt
from schemas.limits import MAX_NESTING
from schemas.sentence import Sentence
from transforms.formats.conll.frames import Bracketed, cut_lines, with_part
from transforms.formats.conll.token_sentences import Trace, add_sentence
from transforms.formats.conll.zero_tokens import PRO
from transforms.formats.source import Source

DOC = re.compile(rb"<DOC\b[^<>\n]*+>", re.IGNORECASE)
TEXT_STARTS = re.compile(
    rb"^(?:\xef\xbb\xbf)?[ \t]*+(?:" + DOC.pattern + rb"\s*+)?<TEXT\b", re.IGNORECASE | re.MULTILINE
)
STARTS = re.compile(r"(?:.*+\n){0,3}?\s*+<(?:DOC\s++DOCNO|TEXT\s++PARTNO)\b", re.IGNORECASE).match

_DOCS = re.compile(DOC.pattern.decode(), re.IGNORECASE).findall
_TAGS = re.compile(r"<(/?)(DOC|TEXT|COREF)\b([^<>]*+)>", re.IGNORECASE)
_CUT_TAG = re.compile(r"</?COREF\b", re.IGNORECASE).search
_ATTRIBUTES = re.compile(r"""\b(\w++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++))""").findall
_ESCAPES = {"-AMP-": "&", "-LAB-": "<", "-RAB-": ">"}
_ESCAPES |= {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'"}
_ESCAPED = re.compile("|".join(_ESCAPES))
_TRACE = re.compile(r"(\*(?:[A-Za-z?]{1,4}\*)?)(?:-\d{1,4})*").fullmatch
_IS_ARABIC = re.compile("[\u0621-\u064a]").search


def read(source: Source, text: str) -> Iterator[Document | Reject]:
    data, doc_tag = text.encode(), source.preamble
    for lines, line in cut_lines(source, (m.start() for m in TEXT_STARTS.finditer(data)), data):
        piece = "\n".join(lines)
        start = next((tag for tag in _TAGS.finditer(piece) if tag[2].upper() == "TEXT"), None)
        before = piece[: start.start()] if start else piece
        docno = _attributes([doc_tag, *_DOCS(before)][-1]).get("DOCNO", "")
        part = _attributes(start[3] if start else "").get("PARTNO", "")
        # `bc/cctv/00/cctv_0000@0000@cctv@bc@en@on` is CoNLL-2012's `bc/cctv/00/cctv_0000`.
        name = docno.partition("@")[0] or source.stem
        number = int(part) if part.isdecimal() and len(part) < 7 else 0
        document = Document(with_part(name, number), line=line)
        doc_tag = [doc_tag, *_DOCS(piece)][-1]
        try:
            if not start or start[1]:
                raise FormatError(f'expected <TEXT PARTNO="…">, found {excerpt(piece)}', line)
            is_arabic = "@ar@" in docno or bool(_IS_ARABIC(piece))
            _fill(document, piece[start.end() :], line + before.count("\n"), is_arabic, source)
            yield document
        except FormatError as error:
            yield source.reject(error, document.id)


def _attributes(tag: str) -> dict[str, str]:
    pairs = ((name.upper(), "".join(values)) for name, *values in _ATTRIBUTES(tag))
    return {name: " ".join(value.split()) for name, value in pairs}


def _fill(document: Document, text: str, first_line: int, is_arabic: bool, source: Source) -> None:
    end = next((tag for tag in _TAGS.finditer(text) if tag[2].upper() != "COREF"), None)
    if not end or (end[1], end[2].upper()) != ("/", "TEXT"):
        last = first_line + text[: end.start() if end else None].rstrip().count("\n")
        raise FormatError("the document ends before its </TEXT>; is it cut off?", last)
    if outside := _TAGS.sub("", text[end.end() :]).strip():
        line = first_line + text.count("\n", 0, end.end())
        raise FormatError(f"{excerpt(outside)} follows </TEXT>, outside a document", line)
    for line, row in enumerate(text[: end.start()].split("\n"), first_line):
        forms, spans = _parse(row, line, source)
        if forms:
            sentence = Sentence.from_forms(forms)
            sentence.lines = [line] * len(forms)
            add_sentence(document, sentence, _traces(forms, spans, is_arabic), spans, source)
    if not document.sentences:
        raise FormatError("the document has no words", first_line)


def _parse(row: str, line: int, source: Source) -> tuple[list[str], list[Bracketed]]:
    forms: list[str] = []
    spans: list[Bracketed] = []
    opened: list[tuple[dict[str, str], int]] = []
    pieces = _TAGS.split(row)
    for at in range(0, len(pieces), 4):
        if _CUT_TAG(pieces[at]):
            raise FormatError(f"a COREF tag lacks its >: {excerpt(pieces[at])}", line)
        forms += _ESCAPED.sub(lambda match: _ESCAPES[match[0]], pieces[at]).split()
        if at + 1 == len(pieces):
            break
        if not pieces[at + 1]:
            opened.append((_attributes(pieces[at + 3]), len(forms)))
            if len(opened) > MAX_NESTING:
                raise FormatError(f"mentions nest past the limit of {MAX_NESTING} levels", line)
        elif not opened:
            raise FormatError("unbalanced tags: </COREF> closes but never opened", line)
        else:
            spans += _span(*opened.pop(), len(forms) - 1, line, source)
    if opened:
        entity = excerpt(opened[0][0].get("ID", ""))
        raise FormatError(f"unbalanced tags: COREF {entity} does not close in its sentence", line)
    return forms, spans


def _span(
    attributes: dict[str, str], first: int, last: int, line: int, source: Source
) -> Iterator[Bracketed]:
    if not attributes.get("ID") or last < first:
        raise FormatError("a COREF element needs an ID and at least one word", line)
    if attributes.get("TYPE", "IDENT").upper() != "IDENT":
        source.losses["appositions"] += 1
        return
    others = attributes.keys() - {"ID", "TYPE"}
    source.losses.update(f"the COREF attribute {excerpt(name)}" for name in others)
    yield Bracketed(attributes["ID"], first, last)


def _traces(forms: list[str], spans: list[Bracketed], is_arabic: bool) -> dict[int, Trace]:
    alone = {span.first for span in spans if span.first == span.last}
    traces = {}
    for token, form in enumerate(forms):
        if form[0] == "*" and (trace := _TRACE(form)):
            is_pronoun = trace[1] == PRO or (form == "*" and (is_arabic or token in alone))
            traces[token] = Trace(is_pronoun, is_foreign=True)
    return traces
