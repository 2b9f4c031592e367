"""The METU Turkish Corpus: XCES, in windows-1254 unless the file or `--encoding` says otherwise.

A document is the text of a `<cesDoc>`'s `<body>`, a blank line between its paragraphs, headings,
list items and verses. Inline markup is dropped and counted, and its text stays. The header's
fields go into `Document.meta` as `xces.NAME`.
"""

from collections.abc import Iterator

from schemas.document import Document
from schemas.errors import FormatError, Reject
from transforms.formats.format import Format
from transforms.formats.metu.xml_tree import Element, decode_xml, opens_with, parse_xml
from transforms.formats.source import Source

_BLOCKS = frozenset(
    [
        "body",
        "p",
        "div",
        "head",
        "opener",
        "closer",
        "byline",
        "dateline",
        "list",
        "item",
        "poem",
        "lg",
        "l",
        "sp",
        "speaker",
        "stage",
        "note",
        "caption",
        "figure",
        "figdesc",
        "table",
        "row",
        "cell",
        "bibl",
    ]
)
_BREAKS = ("br", "lb")


def read(source: Source) -> Iterator[Document | Reject]:
    root = parse_xml(decode_xml(source, "windows-1254"), source)
    elements = root.find("cesdoc") or [root]
    for number, element in enumerate(elements, 1):
        name = source.stem if len(elements) == 1 else f"{source.stem}-{number}"
        paragraphs: list[list[str]] = [[]]
        for body in element.find("body"):
            _collect(body, paragraphs, source)
        texts = (" ".join("".join(pieces).split()) for pieces in paragraphs)
        if text := "\n\n".join(filter(None, texts)):
            yield Document(name, text=text, meta=_header(element), line=element.line)
        else:
            reason = f"expected XCES with text in a <body>, but <{element.tag}> has none"
            yield source.reject(FormatError(reason, element.line), name)


def _collect(element: Element, paragraphs: list[list[str]], source: Source) -> None:
    is_block = element.tag in _BLOCKS
    if is_block:
        paragraphs.append([])
    elif element.tag in _BREAKS:
        paragraphs[-1].append(" ")
    else:
        source.losses["inline XCES markup"] += 1
    for item in element.content:
        if isinstance(item, str):
            paragraphs[-1].append(item)
        else:
            _collect(item, paragraphs, source)
    if is_block:
        paragraphs.append([])
    elif element.tag == "s":
        paragraphs[-1].append(" ")


def _header(document: Element) -> dict[str, str]:
    fields: dict[str, list[str]] = {}
    waiting = [document]
    while waiting:
        element = waiting.pop()
        if element.tag == "body":
            continue
        waiting += (item for item in reversed(element.content) if isinstance(item, Element))
        own = " ".join("".join(item for item in element.content if isinstance(item, str)).split())
        pairs = [(f"{element.tag}.{key}", value) for key, value in element.attributes.items()]
        for key, value in [(element.tag, own), *pairs]:
            if value and "{" not in key:
                fields.setdefault(f"xces.{key}", []).append(value)
    return {key: "; ".join(dict.fromkeys(values)) for key, values in fields.items()}


FORMAT = Format(
    "xces",
    (".xcs", ".xces"),
    lambda opening: opens_with(opening, r"<ces(Doc|Header|Corpus)\b"),
    read=read,
    bytes_per_word=9,
)
