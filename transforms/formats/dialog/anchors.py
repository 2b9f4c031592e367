"""How a dialog's anchors stand in a document: as opening sentences marked `# anchors = yes`.

Anchors that have only names are the words of one sentence. An anchor with a description is a
sentence of its own, marked `# describes = NAME`, and its mention is the words of the description,
so that a ranker can compare it with any other noun phrase.
"""

import re
from collections.abc import Iterator
from itertools import chain, groupby
from typing import NamedTuple

from schemas.document import Document, Mention
from schemas.errors import FormatError, excerpt
from schemas.limits import MAX_SENTENCE_WORDS
from schemas.sentence import Sentence
from transforms.languages import tokenize
from transforms.languages.language import MAX_SENTENCE_TOKENS, Span

DESCRIBES = "describes"
_HAS_LETTER = re.compile(r"\w").search


class AnchorLine(NamedTuple):
    """One opening sentence, and its line of `Document.text`."""

    text: str
    tokens: list[Span]
    words: dict[str, range]  # each anchor's, as indices of `tokens`
    describes: str | None = None


def anchor_lines(names: list[str], descriptions: dict[str, str]) -> Iterator[AnchorLine]:
    for is_described, group in groupby(names, descriptions.__contains__):
        run = list(group)
        if is_described:
            yield from (_described(name, descriptions[name]) for name in run)
        else:
            for first in range(0, len(run), MAX_SENTENCE_WORDS):
                yield _named(run[first : first + MAX_SENTENCE_WORDS])


def _named(names: list[str]) -> AnchorLine:
    tokens, at = [], 0
    for name in names:
        tokens.append((at, at + len(name)))
        at += len(name) + 1
    words = {name: range(index, index + 1) for index, name in enumerate(names)}
    return AnchorLine(" ".join(names), tokens, words)


def _described(name: str, description: str) -> AnchorLine:
    text = f"{name}: {description}"
    shift = len(text) - len(description)
    tokens = [(start + shift, end + shift) for start, end in chain(*tokenize(description))]
    words = [index for index, token in enumerate(tokens) if _HAS_LETTER(text, *token)]
    what = f"the description of the anchor {excerpt(name)}"
    if not words:
        raise FormatError(f"{what} has no word: {excerpt(description)}")
    if len(tokens) > MAX_SENTENCE_TOKENS:
        raise FormatError(f"{what} is past the limit of {MAX_SENTENCE_TOKENS} words")
    return AnchorLine(text, tokens, {name: range(words[0], words[-1] + 1)}, name)


def names_in(anchors: Sentence) -> list[str]:
    """Gives the names of the anchors in an opening sentence."""
    described = anchors.comment(DESCRIBES)
    return [described] if described else anchors.forms


def name_of(document: Document, anchor: Mention) -> str:
    return document.sentences[anchor.sentence].comment(DESCRIBES) or document.text_of(anchor)
