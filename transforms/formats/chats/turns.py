"""Makes a document of turns. Only what lies inside a turn becomes words."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from schemas.document import Document, Turn
from schemas.errors import FormatError
from transforms.formats.checks import check_size
from transforms.formats.dialog.scheme import sentence_at
from transforms.languages import tokenize

_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n").search


class Message(NamedTuple):
    """A turn whose source has no running text for it to lie in."""

    speaker: str
    text: str
    time: str | None = None
    end_time: str | None = None


def trimmed(text: str, turn: Turn) -> Turn:
    """Moves a turn's bounds past the white space at its edges."""
    said = text[turn.start : turn.end].lstrip()
    start = turn.end - len(said)
    return turn._replace(start=start, end=start + len(said.rstrip()))


def document_of_turns(name: str, text: str, turns: list[Turn]) -> Document:
    """Keeps `text` whole, so that offsets count the characters of the user's own file."""
    check_size(Document(name, text=" ".join(text[turn.start : turn.end] for turn in turns)))
    document = Document(name, text=text, turns=turns, line=1)
    has_paragraphs = any(_BLANK_LINE(text, turn.start, turn.end) for turn in turns)
    for turn in turns:
        done = None
        for spans in tokenize(text[turn.start : turn.end]):
            tokens = [(turn.start + start, turn.start + end) for start, end in spans]
            sentence = sentence_at(text, tokens)
            if has_paragraphs and (done is None or _BLANK_LINE(text, done, tokens[0][0])):
                sentence.comments.append("# newpar")
            if turn.speaker:
                sentence.set_comment("speaker", turn.speaker)
            document.sentences.append(sentence)
            _, done = tokens[-1]
    if not document.sentences:
        raise FormatError("the chat has no turn with a word in it", 1)
    return document


def document_of_messages(name: str, messages: Iterable[Message]) -> Document:
    """Lays the text out as the `dialog` format does: a turn a line, behind `SPEAKER: `."""
    lines, turns, at = [], [], 0
    for message in messages:
        speaker = " ".join(message.speaker.split())
        lines.append(f"{speaker}: {message.text}" if speaker else message.text)
        end = at + len(lines[-1])
        turns.append(Turn(speaker, end - len(message.text), end, message.time, message.end_time))
        at = end + 1
    return document_of_turns(name, "\n".join(lines), turns)
