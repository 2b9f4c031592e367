"""The table of formats, and the one way in and out of them.

A new format is a module that ends with its `FORMAT`, and a line in `_FORMATS`. Every command
imports them all, so a format imports a slow library only in the function that needs it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from operator import attrgetter

from schemas.document import Document
from schemas.errors import FormatError, Reject, UsageError
from transforms.formats.chats import messages, subtitles, telegram, transcript, whatsapp
from transforms.formats.checks import check_document
from transforms.formats.conll import ontonotes
from transforms.formats.conllu import corefud
from transforms.formats.corrected import saved_file
from transforms.formats.dialog import labelbox, native
from transforms.formats.format import Format, Opening
from transforms.formats.itcc import braces, clones
from transforms.formats.json import jsonl
from transforms.formats.layers import choose_layer
from transforms.formats.metu import mtcc, treebank, xces
from transforms.formats.review import accept_review
from transforms.formats.shared_work import sharing_work
from transforms.formats.source import Source
from transforms.formats.tables import delimited, links, parquet_input, shards
from transforms.formats.text import crac, filled, inline, raw
from transforms.languages.batches import in_batches

_BATCH_WORDS = 50_000

# The first format that recognises a file wins, so the more particular ones come first.
_FORMATS = (
    shards.FORMAT,
    saved_file.FORMAT,
    raw.FORMAT,
    inline.FORMAT,
    jsonl.FORMAT,
    native.FORMAT,
    labelbox.FORMAT,
    telegram.FORMAT,
    messages.FORMAT,
    subtitles.SRT,
    subtitles.WEBVTT,
    treebank.FORMAT,
    mtcc.FORMAT,
    xces.FORMAT,
    clones.FORMAT,
    braces.FORMAT,
    ontonotes.FORMAT,
    crac.FORMAT,
    links.FORMAT,
    corefud.FORMAT,
    filled.FORMAT,
    filled.JSONL_FORMAT,
    whatsapp.FORMAT,
    transcript.FORMAT,
    delimited.CSV,
    delimited.TSV,
    parquet_input.FORMAT,
)
FORMATS = {each.name: each for each in _FORMATS}
READERS = {each.name: each.read for each in _FORMATS if each.read}
WRITERS = {each.name: each.write for each in _FORMATS if each.write}
READABLE, WRITABLE = tuple(READERS), tuple(WRITERS)
EXTENSIONS = frozenset(ext for each in _FORMATS if each.read for ext in each.extensions)


def find_format(name: str, among: tuple[str, ...]) -> Format:
    """Looks a format up by the name that a user gave."""
    if name.lower() not in among:
        raise UsageError(f"unknown format {name!r}; choose from {', '.join(among)}")
    return FORMATS[name.lower()]


def detect_format(
    extension: str, head: bytes, named: str | None = None, encoding: str | None = None
) -> Format:
    """Tells a file's format from its first bytes, and from its extension where they do not say."""
    opening = Opening.of(extension, head, encoding)
    if not opening.text.strip():
        raise FormatError("the file is empty")
    if opening.extension in (".xlsx", ".xls", ".ods") and "\0" in opening.text:
        raise FormatError('a workbook is not read; save its sheet as "CSV UTF-8"')
    readable = [FORMATS[name] for name in READABLE]
    seen = [each for each in readable if each.recognises and each.recognises(opening)]
    if named:
        wanted = find_format(named, READABLE)
        if wanted.also and FORMATS[wanted.also] in seen:
            return FORMATS[wanted.also]
        sure = [each for each in seen if not each.is_guess]
        if sure and wanted.recognises and not wanted.is_guess and wanted not in sure:
            raise FormatError(f"--from says {wanted.name}, but the file looks like {sure[0].name}")
        return wanted
    by_extension = [each for each in readable if opening.extension in each.extensions]
    by_extension.sort(key=lambda each: each.recognises is not None)
    # The extension settles it between formats that the lines fit equally.
    for candidates in ([each for each in seen if each in by_extension], seen, by_extension):
        if candidates:
            return candidates[0]
    raise FormatError(
        "unknown format: neither the extension nor the first lines say what this file is; "
        f"name it with --from ({', '.join(READABLE)})"
    )


def read_source(source: Source, format_name: str) -> Iterator[Document | Reject]:
    """Yields each document of a source, checked, or the reason why it cannot be read."""
    found = False
    try:
        items = READERS[format_name](source)
        for number, item in enumerate(items, source.first_number):
            found = True
            yield item if isinstance(item, Reject) else _admit(item, source, format_name, number)
        if not found:
            raise FormatError(f"the file holds no {format_name} document", source.first_line)
    except FormatError as error:
        yield source.reject(error)


def write_text(documents: Iterable[Document], format_name: str, losses: Counter[str]) -> str:
    """Gives the text of a file that holds these documents."""
    from schemas.batch import DocumentBatch  # NumPy is slow to import.

    write, texts = WRITERS[format_name], [FORMATS[format_name].header]
    for batch in map(DocumentBatch, in_batches(documents, attrgetter("word_count"), _BATCH_WORDS)):
        with sharing_work([batch]):
            texts += [write(document, losses) for document in batch]
    return "".join(texts)


def _admit(document: Document, source: Source, format_name: str, number: int) -> Document | Reject:
    document.file = document.file or source.path
    if not document.format:  # A stored document remembers where it first came from.
        document.format, document.source, document.number = format_name, source.name, number
        document.part, document.continues = source.part, source.continues
    try:
        choose_layer(document, source.layer)
        check_document(document, source.repairs)
        accept_review(document)
    except FormatError as error:
        return Reject(document.file, error.line or document.line, document.id, error.reason)
    return document
