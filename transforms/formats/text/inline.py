"""The notation of the training corpus, which is made to be read and corrected by eye.

A line is a sentence, and a blank line ends a paragraph. `@name` at the start of a line is its
speaker. `[words](entity)` is an overt mention of whole words, and mentions nest.
`word{A3sg entity}` is a zero, straight after the word that owns it. `? 0.9` behind an entity marks
a prediction. A bracket or brace of the text has a backslash before it, so `[sic]` is an error. The
words are cut by the built-in tokeniser. A file is one document, unless `# document = ID` parts it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from schemas.document import ZERO_TAGS, Document, Mention
from schemas.errors import FormatError, Reject, excerpt
from schemas.limits import MAX_NESTING
from schemas.sentence import Sentence
from transforms.formats.format import Cuts, Format, Opening
from transforms.formats.review import is_review_line
from transforms.formats.source import Source
from transforms.formats.text import inline_writer
from transforms.formats.text.inline_marks import (
    CUT,
    JOIN,
    NAME,
    PREDICTED,
    SENTENCE_KEYS,
    SETTING,
    word_ends,
)
from transforms.languages.language import Span

_SPEAKER = re.compile(r'@(?:(\w+)|"((?:[^"\\]|\\.)++)"):?\s+')
_CONFIDENCE = r"(?:0(?:\.\d+)?|1(?:\.0+)?)"
_LABEL = rf"{NAME}(?: +\?(?:link|mention)?(?: *{_CONFIDENCE})?| +{_CONFIDENCE})?"
_MARKUP = re.compile(
    rf"\\[][{{}}\\@#|+] | \[ | \]\((?P<overt>(?-x:{_LABEL}))\)"
    rf"| \{{(?P<tag>\w+)\s+(?P<zero>(?-x:{_LABEL}))\}} | [\]{{}}]",
    re.VERBOSE,
)
_TAGS = {tag.lower(): tag for tag in ZERO_TAGS}
_MARKS = {mark: flags for flags, mark in PREDICTED.items()}
_DOCUMENT_LINE = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*#[ \t]*document[ \t]*[=:]", re.M | re.I)
_NOT_REVIEWED = ("no", "false", "0", "hayır")


class _Label(NamedTuple):
    text: str  # the entity, and the marks of a prediction
    start: int  # in the line's plain text
    end: int
    tag: str | None = None


@dataclass
class _Plain:
    """A line without its markup."""

    text: str = ""
    labels: list[_Label] = field(default_factory=list)
    cuts: set[int] = field(default_factory=set)
    joins: set[int] = field(default_factory=set)


def read(source: Source) -> Iterator[Document | Reject]:
    runs: list[list[tuple[int, str]]] = [[]]
    for number, line in enumerate(source.text().split("\n"), source.first_line):
        line = line.replace("\ufeff# document", "# document").strip()  # Joined files keep BOMs.
        if (setting := SETTING(line)) and setting[1].lower() == "document":
            runs.append([])
        runs[-1].append((number, line))
    # Settings above the first document hold for the whole file.
    has_heading = len(runs) > 1 and all(not line or SETTING(line) for _, line in runs[0])
    heading = runs.pop(0) if has_heading else []
    for run in runs:
        document = Document(source.stem, line=run[0][0])
        try:
            _fill(document, heading + run)
            if document.sentences:
                yield document
            elif len(runs) > 1:
                raise FormatError("the document has no sentence", document.line)
        except FormatError as error:
            yield source.reject(error, document.id)


def _fill(document: Document, lines: list[tuple[int, str]]) -> None:
    comments = ["# newpar"]  # of the next sentence
    for number, line in lines:
        try:
            if setting := SETTING(line):
                key, value = setting[1].lower(), setting[2] or ""
                comments += [f"# {key} = {value}"] * (key in SENTENCE_KEYS)
                _set(document, key, value, line)
            elif line:
                _add_sentence(document, line, number, comments)
                comments = []
            elif "# newpar" not in comments:
                comments.append("# newpar")
        except FormatError as error:
            raise FormatError(error.reason, number) from None


def _set(document: Document, key: str, value: str, line: str) -> None:
    if key == "document":
        document.id = value or document.id
    elif key == "ranker":
        document.ranker = value or None
    elif is_review_line(line):
        document.reviewed = True
    elif key == "reviewed" and value.lower() not in _NOT_REVIEWED:
        raise FormatError(f"expected `# reviewed = yes` or `# reviewed = no`, not {excerpt(line)}")


def _add_sentence(document: Document, line: str, number: int, comments: list[str]) -> None:
    speaker = _SPEAKER.match(line)
    plain = _strip_markup(line[speaker.end() if speaker else 0 :])
    text, spans = plain.text, _words(plain)
    if not spans:
        raise FormatError("the line has labels and no words")
    sentence = Sentence.from_forms([text[start:end] for start, end in spans])
    sentence.lines = [number] * len(spans)
    starts = {start: word for word, (start, _) in enumerate(spans, 1)}
    ends = {end: word for word, (_, end) in enumerate(spans, 1)}
    sentence.misc = ["SpaceAfter=No" if end in starts else "_" for _, end in spans]
    index = len(document.sentences)
    sentence.comments = comments
    sentence.set_comment("sent_id", f"{'_'.join(document.id.split())}-{index + 1}")
    if speaker:
        sentence.set_comment("speaker", speaker[1] or re.sub(r"\\(.)", r"\1", speaker[2]))
    sentence.set_comment("text", " ".join(text.split()))
    document.sentences.append(sentence)
    for label, start, end, tag in plain.labels:
        mention = _mention(label, index)
        if tag and end in ends:
            mention.kind, mention.owner, mention.tag = "zero", ends[end], tag
        elif tag:
            raise FormatError(f"{{{tag} {label}}} must stand straight after a whole word")
        elif start < end and start in starts and end in ends:
            mention.words = tuple(range(starts[start], ends[end] + 1))
            mention.head = (ends[end], 0)
            mention.kind = "overt" if sentence.comment("anchors") is None else "anchor"
        else:
            raise FormatError(f"the mention {excerpt(text[start:end])} must hold whole words")
        document.mentions.append(mention)


def _mention(label: str, sentence: int) -> Mention:
    entity, _, rest = label.partition(" ")
    mark = rest.strip().rstrip(" .0123456789")
    mention = Mention(entity, sentence)
    mention.predicted, mention.link_predicted = _MARKS.get(mark, (False, False))
    if confidence := rest.strip().removeprefix(mark):
        mention.confidence = float(confidence)
    return mention


def _words(plain: _Plain) -> list[Span]:
    ends = word_ends(plain.text) - plain.joins | plain.cuts | {0, len(plain.text)}
    spans = []
    for start, end in pairwise(sorted(ends)):
        if word := plain.text[start:end].lstrip():
            spans.append((end - len(word), end - len(word) + len(word.rstrip())))
    return spans


def _strip_markup(line: str) -> _Plain:
    plain = _Plain()
    pieces: list[str] = []
    opened: list[int] = []
    size = done = 0
    for match in _MARKUP.finditer(line):
        pieces.append(line[done : match.start()])
        size += match.start() - done
        done, sign, tag = match.end(), match[0], match["tag"]
        if sign in (CUT, JOIN):
            (plain.cuts if sign == CUT else plain.joins).add(size)
        elif sign[0] == "\\":
            pieces.append(sign[1])
            size += 1
        elif sign == "[":
            opened.append(size)
            if len(opened) > MAX_NESTING:
                raise FormatError(f"mentions nest past the limit of {MAX_NESTING}")
        elif match["overt"] and opened:
            plain.labels.append(_Label(match["overt"], opened.pop(), size))
        elif match["overt"]:
            raise FormatError(f"{excerpt(sign)} closes a mention that was never opened")
        elif tag and tag.lower() in _TAGS:
            plain.labels.append(_Label(match["zero"], size, size, _TAGS[tag.lower()]))
        elif tag:
            raise FormatError(f"unknown tag {excerpt(tag)}; expected {', '.join(ZERO_TAGS)}")
        else:
            raise FormatError(
                f"expected [words](entity) or word{{TAG entity}}, found "
                f"{excerpt(line[match.start() :], 30)}; a bracket of the text needs \\ before it"
            )
    if opened:
        raise FormatError("a mention is opened with [ and not closed on its line")
    plain.text = "".join(pieces) + line[done:]
    return plain


def _recognises(opening: Opening) -> bool:
    keys = "document|ranker|reviewed|anchors|describes"
    settings = rf"\A\s*+(#\s*({keys})\s*([=:].*)?\n\s*+)++[^#\t\n][^\t\n]*+$"
    zero = rf"\A(?!#)[^\t{{]*+\{{([AP][123](sg|pl)|Obj|Pro) +{_LABEL}\}}"
    return opening.has(rf"{settings}|{zero}|\A# document = .*\n(#.*\n)*+\n")


def _document_starts(block: bytes) -> Iterator[tuple[int, None]]:
    return ((match.start(), None) for match in _DOCUMENT_LINE.finditer(block))


FORMAT = Format(
    "inline",
    (".txt",),
    _recognises,
    Cuts(_document_starts, only_if=_DOCUMENT_LINE),
    read,
    inline_writer.write,
    bytes_per_word=20,
)
