"""Parses XML into elements that know their lines, with names in small letters.

A file's encoding is that of its BOM, else of its declaration, else `--encoding`, else the format's.
A DOCTYPE is passed over and never fetched; one that declares entities is refused. HTML's named
characters (`&nbsp;`) and a bare `&` are read as people meant them, and counted.
"""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from html.entities import name2codepoint
from xml.parsers.expat import ErrorString, ExpatError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from schemas.errors import FormatError, excerpt
from schemas.limits import MAX_NESTING
from transforms.formats.format import Opening
from transforms.formats.source import Source

_BOMS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_DECLARED = re.compile(rb"""\s*+<\?xml[^>]{0,80}?encoding\s*=\s*["']([\w.:-]{1,40})""", re.I).match
_DECLARATION = re.compile(r"\s*+<\?xml\s[^>]*>", re.IGNORECASE).match
_CHARSETS = ("utf-8", "ascii", "iso8859", "cp", "mac-")
# A Turkish letter in UTF-8; as single bytes these pairs spell nothing.
_UTF8_LETTER = re.compile(b"|".join(letter.encode() for letter in "çğıöşüÇĞİÖŞÜ")).search
_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!#\w+;)(?:(\w+);)?", re.DOTALL)
_XML_ENTITIES = ("amp", "lt", "gt", "quot", "apos")
_MAX_NAMESPACE = 500


@dataclass(slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    line: int
    content: "list[Element | str]" = field(default_factory=list)

    @property
    def text(self) -> str:
        """All the text inside it, with single spaces."""
        return " ".join("".join(self._strings()).split())

    def _strings(self) -> Iterator[str]:
        for item in self.content:
            yield from (item,) if isinstance(item, str) else item._strings()

    def find(self, tag: str) -> "list[Element]":
        """Gives the outermost elements of a name: itself, or those inside it."""
        if self.tag == tag:
            return [self]
        return [e for item in self.content if isinstance(item, Element) for e in item.find(tag)]

    def attribute(self, name: str) -> str:
        if not (value := self.attributes.get(name.lower(), "").strip()):
            found = excerpt(", ".join(self.attributes), 100) if self.attributes else "none"
            reason = f"<{self.tag}> needs the attribute {name}; its attributes are {found}"
            raise FormatError(reason, self.line)
        return value


def decode_xml(source: Source, default_encoding: str = "utf-8") -> str:
    for bom, encoding in _BOMS.items():
        if source.data.startswith(bom):
            return replace(source, encoding=encoding).text()
    declaration = _DECLARED(source.data)
    if not declaration and source.encoding:
        return source.text()
    encoding = _charset(declaration[1].decode()) if declaration else default_encoding
    if encoding != "utf-8" and (letter := _UTF8_LETTER(source.data)):
        if codecs.lookup(source.encoding or encoding).name == "utf-8":
            return source.text()
        raise FormatError(
            f"the file should be {encoding}, but has {letter[0].decode()!r} in UTF-8; "
            "read it with --encoding utf-8",
            1 + source.data.count(b"\n", 0, letter.start()),
        )
    try:
        return replace(source, encoding=encoding).text()
    except FormatError as error:
        if not declaration:
            raise
        cause = error.reason.partition(";")[0]
        raise FormatError(f"{cause}; correct the XML declaration's encoding", error.line) from None


def _charset(name: str) -> str:
    try:
        if codecs.lookup(name).name.startswith(_CHARSETS):
            return codecs.lookup(name).name
    except LookupError:
        pass
    raise FormatError(f"the XML declaration's encoding {name!r} is unknown, or needs a BOM", 1)


class _Builder:
    """Takes the parser's events."""

    def __init__(self) -> None:
        self.open = [Element("", {}, 0)]
        self.parser = DefusedXMLParser(target=self)
        self.expat = self.parser.parser
        self.expat.specified_attributes = True  # A DOCTYPE's defaults could multiply the file.

    def start_ns(self, prefix: str, uri: str) -> None:
        if len(uri) > _MAX_NAMESPACE:
            reason = f"a namespace is past the limit of {_MAX_NAMESPACE} characters"
            raise FormatError(reason, self.expat.CurrentLineNumber)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        line = self.expat.CurrentLineNumber
        if len(self.open) > MAX_NESTING:
            raise FormatError(f"elements are nested past the limit of {MAX_NESTING}", line)
        lowered = {key.lower(): value for key, value in attributes.items()}
        element = Element(tag.rpartition("}")[2].lower(), lowered, line)
        self.open[-1].content.append(element)
        self.open.append(element)

    def data(self, text: str) -> None:
        self.open[-1].content.append(text)

    def end(self, tag: str) -> None:
        self.open.pop()


def parse_xml(text: str, source: Source) -> Element:
    """Gives the root element."""
    if declaration := _DECLARATION(text):  # It has done its work, and may have blank lines above.
        text = "\n" * declaration[0].count("\n") + text[declaration.end() :]
    text = _AMPERSAND.sub(lambda match: _ampersand(match, source), text)
    builder = _Builder()
    try:
        builder.parser.feed(text)
        builder.expat.Parse("", True)
    except DefusedXmlException:
        reason = "the DOCTYPE declares entities, which are never expanded; remove them"
        raise FormatError(reason, builder.expat.CurrentLineNumber) from None
    except (ParseError, ExpatError) as error:
        line, column = builder.expat.CurrentLineNumber, builder.expat.CurrentColumnNumber
        line, column = getattr(error, "position", (line, column))
        rest = "".join(text.split("\n", line)[line - 1 : line])[column:]
        inside = f", inside <{builder.open[-1].tag}>" if builder.open[1:] else ""
        cause = ErrorString(error.code)
        place = f" at {excerpt(rest, 30)}" if rest else ""
        raise FormatError(f"not well-formed XML: {cause}{place}{inside}", line) from None
    return next(item for item in builder.open[0].content if isinstance(item, Element))


def _ampersand(match: re.Match[str], source: Source) -> str:
    if match[0] == "&":
        source.repairs["bare & in XML"] += 1
        return "&amp;"
    if match[1] in name2codepoint and match[1] not in _XML_ENTITIES:
        source.repairs["HTML entity in XML"] += 1
        return f"&#{name2codepoint[match[1]]};"
    return match[0]


def opens_with(opening: Opening, tag: str) -> bool:
    """Says whether a file is XML, and has a match of `tag` near its start."""
    return opening.text.lstrip().startswith("<") and opening.has(tag)
