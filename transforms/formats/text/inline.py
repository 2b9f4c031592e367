"""The notation of the training corpus, which is made to be read and corrected by eye.

A file is a document, a line is a sentence, and a blank line ends a paragraph. `@name` at the start
of a line is its speaker. `[words](entity)` is an overt mention of whole words, and mentions nest.
`word{A3sg entity}` is a zero, straight after the word that owns it. Brackets and braces have no
other use, so `[sic]` is an error. The words are cut by the built-in tokeniser.
"""

import re
from collections.abc import Iterator

from schemas.document import ZERO_TAGS, Document, Mention
from schemas.errors import FormatError, Reject, excerpt
from schemas.limits import MAX_NESTING
from schemas.sentence import Sentence
from transforms.formats.format import Format, Opening
from transforms.formats.source import Source
from transforms.languages.turkish.tokenizer import tokenize

_SPEAKER = re.compile(r"@(\w+):?\s+")
_MARKUP = re.compile(r"\[|\]\((\w+)\)|\{(\w+)\s+(\w+)\}|[\]{}]")
_TAGS = {tag.lower(): tag for tag in ZERO_TAGS}

# An entity, the characters of the line's plain text, and the tag of a zero.
_Label = tuple[str, int, int, str | None]


def read(source: Source) -> Iterator[Document | Reject]:
    """Reads the one document of a file."""
    document = Document(source.stem, line=source.first_line)
    opens_paragraph = True
    for number, line in enumerate(source.text().split("\n"), source.first_line):
        if not line.strip():
            opens_paragraph = True
            continue
        try:
            _add_sentence(document, line.strip(), number, opens_paragraph)
        except FormatError as error:
            yield source.reject(FormatError(error.reason, number), document.id)
            return
        opens_paragraph = False
    if document.sentences:
        yield document


def _add_sentence(document: Document, line: str, number: int, opens_paragraph: bool) -> None:
    speaker = _SPEAKER.match(line)
    text, labels = _strip_markup(line[speaker.end() if speaker else 0 :])
    spans = [span for sentence in tokenize(text) for span in sentence]
    if not spans:
        raise FormatError("the line has labels and no words")
    sentence = Sentence.from_forms([text[start:end] for start, end in spans])
    sentence.lines = [number] * len(spans)
    starts = {start: word for word, (start, _) in enumerate(spans, 1)}
    ends = {end: word for word, (_, end) in enumerate(spans, 1)}
    sentence.misc = ["SpaceAfter=No" if end in starts else "_" for _, end in spans]
    index = len(document.sentences)
    if opens_paragraph:
        sentence.comments.append("# newpar")
    sentence.set_comment("sent_id", f"{'_'.join(document.id.split())}-{index + 1}")
    if speaker:
        sentence.set_comment("speaker", speaker[1])
    sentence.set_comment("text", " ".join(text.split()))
    document.sentences.append(sentence)
    for entity, start, end, tag in labels:
        if tag and end in ends:
            document.mentions.append(Mention(entity, index, kind="zero", owner=ends[end], tag=tag))
        elif tag:
            raise FormatError(f"{{{tag} {entity}}} must stand straight after a whole word")
        elif start < end and start in starts and end in ends:
            words = tuple(range(starts[start], ends[end] + 1))
            document.mentions.append(Mention(entity, index, words, head=(words[-1], 0)))
        else:
            raise FormatError(f"the mention {excerpt(text[start:end])} must hold whole words")


def _strip_markup(line: str) -> tuple[str, list[_Label]]:
    pieces: list[str] = []
    labels: list[_Label] = []
    opened: list[int] = []
    size = done = 0
    for match in _MARKUP.finditer(line):
        pieces.append(line[done : match.start()])
        size += match.start() - done
        done = match.end()
        if match[0] == "[":
            opened.append(size)
            if len(opened) > MAX_NESTING:
                raise FormatError(f"mentions nest past the limit of {MAX_NESTING}")
        elif match[1] and opened:
            labels.append((match[1], opened.pop(), size, None))
        elif match[1]:
            raise FormatError(f"{excerpt(match[0])} closes a mention that was never opened")
        elif match[2] and match[2].lower() in _TAGS:
            labels.append((match[3], size, size, _TAGS[match[2].lower()]))
        elif match[2]:
            raise FormatError(f"unknown tag {excerpt(match[2])}; expected {', '.join(ZERO_TAGS)}")
        else:
            found = excerpt(line[match.start() :], 30)
            raise FormatError(f"expected [words](entity) or word{{TAG entity}}, found {found}")
    if opened:
        raise FormatError("a mention is opened with [ and not closed on its line")
    return "".join(pieces) + line[done:], labels


def _recognises(opening: Opening) -> bool:
    return opening.has(r"\A(?!#)[^\t{]*+\{([AP][123](sg|pl)|Obj|Pro) +\w+\}")


FORMAT = Format("inline", (".txt",), _recognises, read=read, bytes_per_word=20)
