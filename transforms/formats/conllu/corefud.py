"""CorefUD, and plain UD as CorefUD without coreference.

A document starts at the comments that hold `# newdoc`; a file without one is one document.
`# global.Entity` declares a mention's fields for the rest of the file. A document that was read
from this format is written back as it came. Any other gets what the UD validator asks for: ids
that no other document has, `# text`, a head for each mention, and DEPS on every word.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from schemas.document import Document, Mention
from schemas.errors import FormatError, Reject, excerpt
from schemas.lasting import lasting_number
from schemas.sentence import Sentence
from schemas.undecoded import COREFERENCE, mention_counts
from transforms.formats.conllu import stanza_chains
from transforms.formats.conllu.as_read import AsRead
from transforms.formats.conllu.entities import DEFAULT_FIELDS, read_mentions
from transforms.formats.conllu.entity_writer import write_mentions
from transforms.formats.conllu.facts import escape
from transforms.formats.conllu.rows import format_sentence, parse_if_clean, parse_sentences
from transforms.formats.format import Cuts, Format, Opening
from transforms.formats.losses import count_beyond_corefud
from transforms.formats.review import REVIEW_LINE, is_review_line
from transforms.formats.source import Source
from transforms.formats.zeros import place_zeros, separate_twins
from transforms.languages.heads import head_word

if TYPE_CHECKING:
    from transforms.formats.conllu.clean_run import CleanRun

PREAMBLE = re.compile(rb"global\.Entity ?=.*")
ARRAY_BYTES = 1 << 20  # Less is parsed sooner than Arrow is imported.

_NEWDOC = re.compile(r"# ?newdoc\b(?: +id *=(.*))?")
_NEWDOC_BYTES = re.compile(rb"# ?newdoc\b")
_DECLARATION = re.compile(r"global\.Entity ?= *(\S+)")
_OLD_COREFUD = re.compile(r"[\t|]MentionSpan=").search
_TYPE_BEFORE_ID = re.compile(r"Entity=\([a-z]+-\d+(?=[-()|\n])").search
_ROW = re.compile(r"(?m)^\d").search
_TITLE = re.compile(r"(?:[^#\d\s][^\t\n]*\t*\n\s*){1,3}(?=#|1[-\t])")


def document_starts(block: bytes) -> Iterator[tuple[int, None]]:
    for match in _NEWDOC_BYTES.finditer(block):
        start = match.start()
        if start and block[start - 1] != ord("\n"):
            continue
        while start:  # Comments above `# newdoc` belong to the same sentence.
            above = block.rfind(b"\n", 0, start - 1) + 1
            if block[above] != ord("#") or _NEWDOC_BYTES.match(block, above):
                break
            start = above
        yield start, None


def _document_bounds(data: bytes) -> Iterator[tuple[int, int]]:
    """Cuts where `document_starts` does, so that planning and reading count the same documents."""
    return pairwise(sorted({0, len(data), *(start for start, _ in document_starts(data))}))


def _clean_run(data: bytes, line: int, source: Source) -> "CleanRun | None":
    if len(data) >= ARRAY_BYTES:
        from transforms.formats.conllu.clean_run import CleanRun

        with suppress(FormatError):
            return CleanRun(data, line, may_be_written=source.may_be_written)
    return None


def read(source: Source) -> Iterator[Document | Reject]:
    data, line = source.utf8(), source.first_line
    if line == 1 and data[:1] != b"#" and (title := _TITLE.match(data.decode())):
        source.repairs["title line skipped"] += 1
        data, line = data[len(title[0].encode()) :], line + title[0].count("\n")
    fields = declared_fields(source.preamble) or ()
    run, start = _clean_run(data, line, source), 0
    for _, end in _document_bounds(data):
        piece = data[start:end].decode()
        # Comments that a blank line parts from the first `# newdoc` are not a document.
        if line == source.first_line and end - start < len(data) and not _ROW(piece):
            continue
        fields = declared_fields(piece) or fields
        name = document_id(piece) or source.stem
        document = Document(name, entity_fields=fields, line=line)
        try:
            check_notation(piece, line, is_declared=bool(fields))
            is_stanzas = "Entity=" not in piece and stanza_chains.ITEM in piece
            if run and not is_stanzas and run.fill(document, piece, start, end):
                check_ending(document.sentences[-1], ends_in_newline=True)
            else:
                _fill(document, piece, line, source, is_stanzas=is_stanzas)
            first = document.sentences[0]
            document.analyzer, document.ranker = first.comment("analyzer"), first.comment("ranker")
            document.reviewed = any(map(is_review_line, first.comments))
            yield document
        except FormatError as error:
            yield source.reject(error, name)
        line, start = (run and run.line_at(end)) or line + piece.count("\n"), end


def document_id(text: str) -> str:
    newdoc = _NEWDOC.search(text, 0, 1 << 16)
    return ((newdoc and newdoc[1]) or "").strip()


def declared_fields(text: str) -> tuple[str, ...] | None:
    declaration = _DECLARATION.search(text)
    return tuple(declaration[1].split("-")) if declaration else None


def _fill(document: Document, text: str, line: int, source: Source, *, is_stanzas: bool) -> None:
    clean = parse_if_clean(text, line)
    parsed = clean or parse_sentences(text, line, source.repairs)
    document.sentences = [sentence for sentence, _ in parsed]
    check_ending(document.sentences[-1], ends_in_newline=text.endswith("\n"))
    if is_stanzas:
        for index, (sentence, empty_lines) in enumerate(parsed):
            bracketed = stanza_chains.with_brackets(sentence)
            document.mentions += read_mentions(bracketed, index, empty_lines, DEFAULT_FIELDS)
    elif "Entity=" in text or "<" in text:
        fields = document.entity_fields or DEFAULT_FIELDS
        for index, (sentence, empty_lines) in enumerate(parsed):
            document.mentions += read_mentions(sentence, index, empty_lines, fields)
    if source.may_be_written:
        document.sort_mentions()  # Else sorting them would look like a change.
        document.as_read = AsRead.of(document, text if clean else None)


def _with_review_line(document: Document) -> Document:
    """Gives the document with opening comments that agree with its `reviewed`."""
    first = document.sentences[0] if document.sentences else None
    if first is None or any(map(is_review_line, first.comments)) == document.reviewed:
        return document
    comments = [line for line in first.comments if not is_review_line(line)]
    first = replace(first, comments=comments + [REVIEW_LINE] * document.reviewed)
    return replace(document, sentences=[first, *document.sentences[1:]])


def check_notation(text: str, line: int, *, is_declared: bool) -> None:
    """Refuses the older notations whose chains would be dropped or misread."""
    if "MentionSpan=" in text and (found := _OLD_COREFUD(text)):
        reason = "ClusterId and MentionSpan are CorefUD 0.1; the nearest that is read is Entity="
    elif not is_declared and (found := _TYPE_BEFORE_ID(text)):
        reason = f"{excerpt(found[0])} has its id second; declare that with # global.Entity"
    else:
        return
    raise FormatError(reason, line + text.count("\n", 0, found.start()))


def _is_foreign(document: Document) -> bool:
    """Says whether a document's coreference was not read from `Entity=`."""
    may_be_stanzas = not document.entity_fields and mention_counts(document).mentions > 0
    return document.format != "corefud" or (
        may_be_stanzas and any(map(stanza_chains.has_chains, document.sentences))
    )


def check_ending(last: Sentence, *, ends_in_newline: bool) -> None:
    """Catches a file that was cut off where the rows alone look whole."""
    text = "".join((last.comment("text") or "").split())
    forms = last.forms.copy()
    for token in reversed(last.multiwords):
        forms[token.first - 1 : token.last] = [token.form]
    written = "".join("".join(forms).split())
    if len(written) < len(text) and text.startswith(written):
        missing = excerpt(text[len(written) :])
        raise FormatError(
            f"the sentence ends short of its # text, before {missing}", last.lines[-1]
        )
    misc = "_" if ends_in_newline else last.misc[-1]
    if misc != "_" and not misc.rpartition("|")[2].partition("=")[2]:
        raise FormatError(f"the file ends inside a row: {excerpt(misc)}", last.lines[-1])


def write(document: Document, losses: Counter[str]) -> str:
    count_beyond_corefud(document, losses)
    document = _with_review_line(document)
    is_foreign = _is_foreign(document)
    needs_completing = is_foreign or any(
        name and document.sentences and document.sentences[0].comment(key) != name
        for key, name in (("analyzer", document.analyzer), ("ranker", document.ranker))
    )
    fields = document.entity_fields or DEFAULT_FIELDS
    entity_id = _entity_namer(document) if is_foreign else str
    undecoded = COREFERENCE.decoder_of(document)
    if undecoded and not needs_completing and (text := undecoded.text_of(document)):
        return text
    as_read = document.as_read
    if (
        not needs_completing
        and isinstance(as_read, AsRead)
        and as_read.has_same_coreference(document)
    ):
        return as_read.text_of(document) or "".join(map(format_sentence, document.sentences))
    # A zero that is new to a CorefUD document brings DEPS, which every word must then have.
    needs_completing |= not all(each.words or each.empty_nodes for each in document.mentions)
    texts = []
    for index, mentions in enumerate(document.mentions_by_sentence()):
        if document.turns:
            mentions = separate_twins(mentions, losses)
        sentence, mentions = place_zeros(document.sentences[index], mentions)
        if needs_completing:
            sentence = _completed(sentence, document, index)
            mentions = [_with_head(mention, sentence) for mention in mentions]
        if index == 0 and _needs_opening(document):
            sentence = replace(sentence, comments=_opening(document, sentence.comments, fields))
        texts.append(format_sentence(write_mentions(sentence, mentions, fields, entity_id, losses)))
    return "".join(texts)


def _entity_namer(document: Document) -> Callable[[str], str]:
    prefix = document.entity_prefix

    def entity_id(entity: str) -> str:
        if document.part and lasting_number(entity):
            return entity
        if entity.startswith(prefix):
            return prefix + escape(entity.removeprefix(prefix))
        return prefix + ("e" if entity[:1].isdigit() else "") + escape(entity)

    return entity_id


def _with_head(mention: Mention, sentence: Sentence) -> Mention:
    if mention.head:
        return mention
    head = (head_word(sentence, mention.words), 0) if mention.words else mention.empty_nodes[0]
    return replace(mention, head=head)


def _completed(sentence: Sentence, document: Document, index: int) -> Sentence:
    rows = zip(sentence.deps, sentence.heads, sentence.deprels, strict=True)
    deps = [
        f"{head}:{rel}" if old == "_" != rel and head is not None else old
        for old, head, rel in rows
    ]
    sentence = replace(sentence, deps=deps, comments=sentence.comments.copy())
    if stanza_chains.has_chains(sentence):
        sentence = stanza_chains.without_chains(sentence)
    if sentence.id is None:
        name = re.sub(r"[\s/]", "_", document.id) + (f".{document.part}" if document.part else "")
        sentence.set_comment("sent_id", f"{name}_{index + 1}")
    if sentence.comment("text") is None:
        sentence.set_comment("text", sentence.text)
    for key, model in (("analyzer", document.analyzer), ("ranker", document.ranker)):
        if model and index == 0:
            sentence.set_comment(key, model)
    return sentence


def declare_entities(document: Document) -> None:
    """Lets a document that was taken out of its file open a file of its own."""
    if document.sentences and not _is_foreign(document):
        first, fields = document.sentences[0], document.entity_fields or DEFAULT_FIELDS
        first.comments = _opening(document, first.comments, fields)


def _needs_opening(document: Document) -> bool:
    # Resolving a plain UD file gives it its first mentions.
    gained = bool(document.mentions) and not document.entity_fields and document.ranker is not None
    return gained or _is_foreign(document)


def _opening(document: Document, comments: list[str], fields: tuple[str, ...]) -> list[str]:
    """Adds `# newdoc` and `# global.Entity` where the document lacks them."""
    declares = any(_DECLARATION.search(line) for line in comments)
    comments = comments.copy()
    newdoc = next((index for index, line in enumerate(comments) if _NEWDOC.match(line)), None)
    if newdoc is None and not document.part:
        newdoc = 0
        comments.insert(0, "# newdoc id = " + " ".join(document.id.split()))
    if document.mentions and not declares:
        comments.insert(
            0 if newdoc is None else newdoc + 1, f"# global.Entity = {'-'.join(fields)}"
        )
    return comments


def _recognises(opening: Opening) -> bool:
    return opening.has(r"^# ?(newdoc|sent_id|global\.Entity)\b|^1\t([^\t\n]*\t){8}[^\t\n]*$")


FORMAT = Format(
    "corefud",
    (".conllu",),
    _recognises,
    Cuts(document_starts, coreference=re.compile(rb"Entity="), preamble=PREAMBLE),
    read,
    write,
    bytes_per_word=80,
)
