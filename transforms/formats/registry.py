"""The table of formats, and the one way in and out of them.

A format is a module of this package, imported when first used. It may define:

- `read(source) -> Iterator[Document | Reject]`: one item a document, in order. A FormatError that
  escapes rejects the rest of the source. `read_source` then numbers and checks each document,
  sorts its mentions and sets aside those given twice.
- `write(document, losses) -> str`: the text of one document, which it must not change. A file is
  HEADER, if there is one, and then its documents joined by nothing. A part of a long document
  has no opening where `part` is above 0, and no closing where `continues`.
- `document_starts(block) -> Iterator[(offset, key)]`, so that a large file can be cut. `block` is
  whole lines. A document starts at each offset whose key is None or differs from the one before.
- `context_after(block) -> bytes`: lines that `document_starts` must see before the next block.
- `CUTTABLE`, a bytes pattern: only a file that starts with a match is cut.
- `COREFERENCE`, a bytes pattern: a very long document with no match may be cut at blank lines.
- `PREAMBLE`, a bytes pattern for a line that holds for the documents after it.
- `group(name) -> (source name, order)`, where several files make up one document.
- `stored_sources(data)` and `table_folder(path)`, where documents name their own sources.
"""

import codecs
import importlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from types import ModuleType

from schemas.document import Document
from schemas.errors import FormatError, Reject, UsageError
from transforms.formats.checks import check_document
from transforms.formats.layers import choose_layer
from transforms.formats.source import Source

SNIFF_BYTES = 1 << 16


@dataclass(frozen=True)
class Format:
    name: str
    extensions: tuple[str, ...]  # that its files may have; we write the first
    signature: str | None = None  # a pattern that its first lines match, and no earlier format's
    reads: bool = True
    writes: bool = True
    bytes_per_word: int = 60  # roughly; planning sizes chunks by it
    module_name: str | None = None
    also: str | None = None  # the format that reads a second form of the same corpus

    @property
    def module(self) -> ModuleType:
        return importlib.import_module(
            self.module_name or f"transforms.formats.{_FAMILIES[self.name]}.{self.name}"
        )


_FAMILIES = {
    "parquet": "tables",
    "links": "tables",
    "text": "text",
    "inline": "text",
    "crac": "text",
    "jsonl": "json",
    "dialog": "dialog",
    "labelbox": "dialog",
    "metu": "metu",
    "mtcc": "metu",
    "xces": "metu",
    "clones": "itcc",
    "itcc": "itcc",
    "ontonotes": "conll",
    "corefud": "conllu",
}
_JSON = r"\A(?=\s*+[\[{])"
_XML = r"\A(?=\s*+<)[^\0]*?"
_OFLAZER = r"(?-i:Noun|Verb|Adj|Adv|Adverb|Pron|Det|Num|Postp|Conj|Interj|Punc)\t"
_BRACES = r"\(e?\d+\{\w+\}\)[^\t\n]*+\t*+$"
# The first signature that matches wins, so the more particular formats come first.
_FORMATS = (
    Format("parquet", (".parquet",), r"\APAR1", writes=False, bytes_per_word=15),
    # With no signature, it takes the files of these extensions that no other format claims.
    Format("text", (".txt", ".jsonl", ".ndjson", ".json"), writes=False, bytes_per_word=8),
    Format(
        "inline",
        (".txt",),
        r"\A(?!#)[^\t{]*+\{([AP][123](sg|pl)|Obj|Pro) +\w+\}",
        writes=False,
        bytes_per_word=20,
    ),
    Format(
        "jsonl",
        (".jsonl", ".jsonlines", ".json"),
        r"\A(?:[^\n]*+\n){0,3}?\s*+[\[{]"  # after a title, perhaps
        r'[^\0]*?("sentences"\s*+:\s*+\[\s*+\[\s*+"|"clusters"\s*+:(\s*+\[){3})',
        bytes_per_word=18,
    ),
    Format(
        "dialog",
        (".jsonl", ".json", ".ndjson"),
        _JSON + r'[^\0]*?"(turns|anchors|antecedents)"\s*+:\s*+\[',
        bytes_per_word=40,
    ),
    Format(
        "labelbox",
        (".ndjson", ".json", ".jsonl"),
        _JSON + r'[^\0]*?"(data_row|feature_id)"\s*+:',
        writes=False,
        bytes_per_word=250,
    ),
    Format(
        "metu",
        (".xml",),
        _XML + r"<(Set\s++sentences|S\s++No|W\s++I[XG])\s*+=",
        writes=False,
        also="itcc",
    ),
    Format("mtcc", (".xml",), _XML + r"<(mentions\s*+/?>|coref\s*+>)", writes=False),
    Format(
        "xces",
        (".xcs", ".xces"),
        _XML + r"<ces(Doc|Header|Corpus)\b",
        writes=False,
        bytes_per_word=9,
    ),
    Format(
        "clones",
        (".conll",),
        rf"\tCLONE:\w+\t|\A(?![^\0]*?{_BRACES})\s*+# ?begin document.*\s++# ?sntNo",
        bytes_per_word=55,
    ),
    Format(
        "itcc",
        (".itcc", ".conll"),
        rf"^# ?sntNo *:|^\d+\t([^\t\n]*+\t){{7,10}}[^\t\n]{{0,99}}?{_BRACES}"
        rf"|^1\t([^\t\n]*+\t){{2}}({_OFLAZER}|[^\t\n]*+\t{_OFLAZER}([^\t\n]*+\t){{2}}\d+\t)",
        bytes_per_word=55,
    ),
    Format(
        "ontonotes",
        (".conll", ".coref", ".gold_conll", ".v4_gold_conll", ".v4_auto_conll"),
        r"\A(?![^\0]*?^# ?sntNo)[^\0]*?^# ?begin document\b|^[ \t]*+<(DOC +DOCNO|TEXT +PARTNO) *=",
    ),
    Format(
        "crac",
        (".txt", ".crac"),
        r"\A(?!\s*+[\[{]\s*+[{\"])(?![^\0]*?\t[^\n]*?\t)[^\0]*?\S\|\[[\w.]*\d[\],\s]",
        bytes_per_word=9,
    ),
    Format("links", (".csv",), reads=False),
    Format(
        "corefud",
        (".conllu",),
        r"^# ?(newdoc|sent_id|global\.Entity)\b|^1\t([^\t\n]*\t){8}[^\t\n]*$",
        bytes_per_word=80,
    ),
)
FORMATS = {each.name: each for each in _FORMATS}
READABLE = tuple(name for name, each in FORMATS.items() if each.reads)
WRITABLE = tuple(name for name, each in FORMATS.items() if each.writes)
EXTENSIONS = frozenset(ext for each in _FORMATS if each.reads for ext in each.extensions)


def find_format(name: str, among: tuple[str, ...]) -> Format:
    """Looks a format up by the name that a user gave."""
    if name.lower() not in among:
        raise UsageError(f"unknown format {name!r}; choose from {', '.join(among)}")
    return FORMATS[name.lower()]


@cache
def _search(signature: str) -> Callable[[str], object]:
    return re.compile(signature, re.MULTILINE | re.IGNORECASE).search


def detect_format(
    extension: str, head: bytes, named: str | None = None, encoding: str | None = None
) -> Format:
    """Tells a file's format from its first bytes, and from its extension where they do not say."""
    lines = codecs.decode(head, encoding or "utf-8", "replace").lstrip("\ufeff")
    if not lines.strip():
        raise FormatError("the file is empty")
    lines = lines.replace("\r\n", "\n").replace("\r", "\n")
    readable = [FORMATS[name] for name in READABLE]
    seen = [each for each in readable if each.signature and _search(each.signature)(lines)]
    if named:
        wanted = find_format(named, READABLE)
        if wanted.also and FORMATS[wanted.also] in seen:
            return FORMATS[wanted.also]
        if seen and wanted.signature and wanted not in seen:
            raise FormatError(f"--from says {wanted.name}, but the file looks like {seen[0].name}")
        return wanted
    by_extension = [each for each in readable if extension.lower() in each.extensions]
    by_extension.sort(key=lambda each: each.signature is not None)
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
        items = FORMATS[format_name].module.read(source)
        for number, item in enumerate(items, source.first_number):
            found = True
            yield item if isinstance(item, Reject) else _admit(item, source, format_name, number)
        if not found:
            raise FormatError(f"the file holds no {format_name} document", source.first_line)
    except FormatError as error:
        yield source.reject(error)


def _admit(document: Document, source: Source, format_name: str, number: int) -> Document | Reject:
    document.file = document.file or source.path
    if not document.format:  # A stored document remembers where it first came from.
        document.format, document.source, document.number = format_name, source.name, number
        document.part, document.continues = source.part, source.continues
    try:
        choose_layer(document, source.layer)
        check_document(document, source.repairs)
    except FormatError as error:
        return Reject(document.file, error.line or document.line, document.id, error.reason)
    return document
