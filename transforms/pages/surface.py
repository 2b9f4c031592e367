"""A document as it is read: running text, in paragraphs or turns."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from schemas.document import Document
from schemas.sentence import Sentence

Range = tuple[int, int]

_CLOSES = re.compile(r"[.,;:!?…)\]”»]+|n't|'(s|re|ve|ll|d|m)").fullmatch
_LINE_WORDS = 10
_LEAF_LINES = 40
_BLOCK_SENTENCES = 60  # a text that is all one paragraph must also be laid out in steps
_OPENS = frozenset("([“«¿¡")


@dataclass(slots=True)
class Surface:
    """A sentence's text, and the characters of each word and of the token that holds it."""

    text: str = ""
    words: list[Range] = field(default_factory=list)
    tokens: list[Range] = field(default_factory=list)

    def token(self, word: int) -> str:
        return self.text[slice(*self.tokens[word - 1])]


class Block(NamedTuple):
    """A paragraph, a turn, or the anchors of a dialog."""

    sentences: list[int]
    speaker: str | None
    is_anchors: bool
    turn: int | None  # from 1; None outside a dialog


class Leaf(NamedTuple):
    """Blocks that the browser lays out together, and about how many lines they will take."""

    blocks: list[Block]
    lines: int


def surfaces(document: Document) -> list[Surface]:
    """Spells each sentence out. Where the source kept no spacing, punctuation joins its word."""
    is_spaced = any("SpaceAfter" in misc for each in document.sentences for misc in each.misc)
    return [_surface(sentence, is_spaced) for sentence in document.sentences]


def _surface(sentence: Sentence, is_spaced: bool) -> Surface:
    parts: list[str] = []
    surface, size, is_joined = Surface(), 0, True
    for token in sentence.tokens():
        gap = "" if is_joined or (not is_spaced and _CLOSES(token.form)) else " "
        is_joined = "SpaceAfter=No" in token.misc or (not is_spaced and token.form in _OPENS)
        parts += (gap, token.form)
        start = size + len(gap)
        whole = (start, size := start + len(token.form))
        forms = sentence.forms[token.first - 1 : token.last]
        # Words that do not spell their token (`del` as `de el`) each get all of it.
        spell_it = "".join(forms) == token.form
        for form in forms:
            surface.tokens.append(whole)
            surface.words.append((start, start := start + len(form)) if spell_it else whole)
    surface.text = "".join(parts)
    return surface


def voices(document: Document) -> Iterator[Block]:
    """Gives each sentence as a block of its own. Without turns, each new speaker starts one."""
    turn_starts = [turn.start for turn in document.turns]
    is_dialog = len(turn_starts) > 1
    changes, before = 0, None
    for index, sentence in enumerate(document.sentences):
        speaker, is_anchors = sentence.speaker, sentence.comment("anchors") is not None
        changes += speaker is not None and speaker != before
        before, turn = speaker, changes
        if turn_starts and sentence.offsets:
            turn = bisect_right(turn_starts, sentence.offsets[0][0])
        is_spoken = (speaker or is_dialog) and not is_anchors
        yield Block([index], speaker, is_anchors, turn if is_spoken else None)


def blocks(document: Document) -> list[Block]:
    """Groups the sentences. With no paragraphs or speakers to go by, each stands alone."""
    opens = [any(c[1:].split()[:1] == ["newpar"] for c in s.comments) for s in document.sentences]
    has_paragraphs = any(opens[1:]) or document.text is not None
    found: list[Block] = []
    for block, is_new in zip(voices(document), opens, strict=True):
        is_same_voice = found and block._replace(sentences=found[-1].sentences) == found[-1]
        runs_on = is_same_voice and not is_new and (has_paragraphs or block.speaker)
        if runs_on and len(found[-1].sentences) < _BLOCK_SENTENCES:
            found[-1].sentences.extend(block.sentences)
        else:
            found.append(block)
    return found


def leaves(document: Document) -> Iterator[Leaf]:
    """Gathers the blocks, about a screenful at a time."""
    gathered, lines = [], 0
    for block in blocks(document):
        gathered.append(block)
        lines += 1 + sum(len(document.sentences[each]) for each in block.sentences) // _LINE_WORDS
        if lines >= _LEAF_LINES:
            yield Leaf(gathered, lines)
            gathered, lines = [], 0
    if gathered:
        yield Leaf(gathered, lines)
