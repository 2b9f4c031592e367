"""Says where a label stands, so that a person can find it and judge it."""

from bisect import bisect_right
from typing import NamedTuple

from schemas.document import Document, Mention

_CONTEXT_WORDS = 6
_LONGEST_TEXT = 80


class Place(NamedTuple):
    """Sentences and turns count from 0, as in the tables and `dialog`; words and lines from 1."""

    file: str
    line: int | None
    document: str
    sentence: int
    word: int
    turn: int | None
    mention_id: str | None
    text: str
    before: str
    words: str
    after: str


def shortened(text: str) -> str:
    half = _LONGEST_TEXT // 2
    return text if len(text) <= _LONGEST_TEXT else f"{text[:half]}…{text[-half:]}"


def shown(document: Document, mention: Mention) -> str:
    return shortened(document.text_of(mention))


def place_of(document: Document, mention: Mention) -> Place:
    """Locates a mention. A format without a line for each word gives the document's first."""
    sentence = document.sentences[mention.sentence]
    node = mention.empty_nodes[0] if mention.empty_nodes and not mention.words else None
    words = mention.words or (mention.owner or max(node[0] if node else 1, 1),)
    first, last = words[0], words[-1]
    line = sentence.line_of(first)
    if node and sentence.lines and document.format == "corefud":
        leading = bisect_right(sentence.empty_nodes, 0, key=lambda each: each.id[0])
        line = node[1] + (
            sentence.lines[node[0] - 1] if node[0] else sentence.lines[0] - leading - 1
        )
    turn = None
    if document.turns and sentence.offsets:
        start = sentence.offsets[first - 1][0]
        begun = bisect_right(document.turns, start, key=lambda each: each.start)
        turn = begun - 1 if begun else None
    forms = sentence.forms
    return Place(
        document.file,
        line or document.line,
        document.id,
        mention.sentence,
        first,
        turn,
        mention.id,
        shown(document, mention),
        shortened(" ".join(forms[max(first - 1 - _CONTEXT_WORDS, 0) : first - 1])),
        shortened(" ".join(forms[first - 1 : last])),
        shortened(" ".join(forms[last : last + _CONTEXT_WORDS])),
    )


def cited(document: Document, mention: Mention) -> str:
    """Names a second mention inside a message."""
    place = place_of(document, mention)
    if document.sentences[mention.sentence].lines:
        return f"“{place.text}” (line {place.line})"
    if mention.kind == "anchor":
        return f"the anchor “{place.text}”"
    where = f"sentence {place.sentence}" if place.turn is None else f"turn {place.turn}"
    return f"“{place.text}” ({where})"
