"""Gives the spans of two CorefUD texts without making documents of them, in half the time.

Only plain brackets are read here. Any other sentence goes through the format's own reader.
"""

from schemas.document import Document, Mention
from schemas.errors import FormatError
from schemas.limits import MAX_NESTING
from schemas.sentence import EmptyNode
from transforms.formats.conllu.entities import (
    BRACKETS,
    POSITIONS,
    id_first,
    parse_fields,
    read_mentions,
)
from transforms.formats.conllu.rows import parse_if_clean
from transforms.formats.conllu.skimming import Skimmed, skim
from transforms.scoring.spans import Span, as_placed, dependencies_in, place_of

Texts = list[tuple[bytes, str]]  # runs of documents, each with the declaration before it

_UNREAD = Mention("", 0)  # A skimmed span has no mention, and no metric asks for one.


def skimmed_spans(key: Texts, response: Texts) -> list[tuple[list[Span], list[Span]]] | None:
    """Each document's spans, or None unless both sides are clean and have the very same words."""
    try:
        gold, found = ([d for text in side for d in skim(*text)] for side in (key, response))
        if [(d.id, d.words) for d in gold] != [(d.id, d.words) for d in found]:
            return None
        return list(zip(map(_spans, gold), map(_spans, found), strict=True))
    except FormatError:
        return None


def _spans(document: Skimmed) -> list[Span]:
    is_id_first = not id_first(document.fields)[0]
    spans: list[Span] = []
    for number in sorted({*document.entities, *document.linking}):
        is_plain = is_id_first and number not in document.linking
        plain = _plain_spans(document, number) if is_plain else None
        spans += _read_spans(document, number) if plain is None else plain
    return spans


def _read_spans(document: Skimmed, number: int) -> list[Span]:
    if not (parsed := parse_if_clean(document.text_of(number), 1)):
        raise FormatError("the sentence needs a repair")
    ((sentence, empty_lines),) = parsed
    mentions = read_mentions(sentence, 0, empty_lines, document.fields)
    spans = as_placed(Document(document.id, [sentence], mentions), described=False)
    for span in spans:
        span.sentence = number
    return spans


def _plain_spans(document: Skimmed, number: int) -> list[Span] | None:
    values, fields = document.entities[number], document.fields
    places, zeros = _places(document.empty_nodes.get(number), values[-1][0])
    spans = []
    opened: list[tuple[Span, int, int]] = []  # with its first position, and its head from 1
    for position, value in values:
        for label, dash, given, closed, closing, stray in BRACKETS(value):
            if label:
                if label[-1] == "]" or len(opened) >= MAX_NESTING:
                    return None
                head = parse_fields(given if dash else None, fields).head
                span, first = Span(_UNREAD, label, head > 0, number, (), (), 0), position
                spans.append(span)
                if not closed:
                    opened.append((span, first, head))
                    continue
            elif stray or not opened:
                return None
            else:
                at = len(opened) - 1
                while opened[at][0].entity != closing:
                    if (at := at - 1) < 0:
                        return None
                span, first, head = opened.pop(at)
            span.nodes = span.extent = nodes = places[first : position + 1]
            if head > len(nodes):
                return None
            span.head = nodes[head - 1 if head else 0]
            if span.head in zeros:
                span.is_zero, span.dependencies = True, dependencies_in(zeros[span.head])
    return None if opened else spans


def _places(
    empty_nodes: list[EmptyNode] | None, last: int
) -> tuple[tuple[float, ...], dict[float, str]]:
    """Gives the place of each position up to `last`, and the DEPS of those that are empty."""
    if not empty_nodes:
        return POSITIONS, {}
    zeros = {place_of(node.id): node.deps for node in empty_nodes}
    return tuple(sorted([*POSITIONS[: last + 1], *zeros])), zeros
