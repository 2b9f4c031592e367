"""A document's text with the characters of each word. A source that gave no text is spelt out."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from schemas.document import Document
from schemas.sentence import Multiword, Sentence, parse_pairs
from transforms.languages.language import Span

_CLOSES = re.compile(r"[.,;:!?…)\]”»]+|n't|'(s|re|ve|ll|d|m)").fullmatch
_OPENS = frozenset("([“«¿¡")
_ESCAPE = re.compile(r"\\(u[0-9A-Fa-f]{4}|.)")
_ESCAPED = {"s": " ", "t": "\t", "r": "\r", "n": "\n"}


class RunningText(NamedTuple):
    text: str
    words: Callable[[int], Sequence[Span]]  # the characters of a sentence's words, by its index


def running_text(document: Document) -> RunningText:
    """Gives the source's text, or else the tokens with their spaces, paragraphs and speakers."""
    sentences = document.sentences
    if document.text is not None and (not sentences or sentences[-1].offsets):
        return RunningText(document.text, lambda index: sentences[index].offsets)
    return _spelt_out(sentences)


def _spelt_out(sentences: list[Sentence]) -> RunningText:
    is_spaced = any("SpaceAfter=" in misc for each in sentences for misc in each.misc)
    pieces: list[str] = []
    offsets: list[list[Span]] = []
    size, gap, before = 0, "", None
    for sentence in sentences:
        gap = _opening(before, sentence, gap)
        offsets.append([])
        for token in sentence.tokens():
            if not is_spaced and gap == " " and token.first > 1 and _CLOSES(token.form):
                gap = ""
            pieces += (gap, token.form)
            start = size + len(gap)
            size = start + len(token.form)
            offsets[-1] += _words_of(token, sentence, start)
            gap = "" if not is_spaced and token.form in _OPENS else _space_after(token)
        before = sentence
    return RunningText("".join(pieces), offsets.__getitem__)


def _opening(before: Sentence | None, sentence: Sentence, gap: str) -> str:
    """Gives what stands before a sentence's first token."""
    is_new_turn = before is None or before.speaker != sentence.speaker
    if before is not None and "\n" not in gap:
        if any(line[1:].split()[:1] == ["newpar"] for line in sentence.comments):
            gap = "\n\n"
        elif is_new_turn or before.comment("anchors") is not None:
            gap = "\n"
    if is_new_turn and sentence.speaker and f"{sentence.speaker}:" not in gap:
        return f"{gap}{sentence.speaker}: "
    return gap


def _space_after(token: Multiword) -> str:
    if "Space" not in token.misc:
        return " "
    misc = parse_pairs(token.misc)
    if "SpacesAfter" in misc:
        return _ESCAPE.sub(_unescaped, misc["SpacesAfter"])
    return "" if misc.get("SpaceAfter") == "No" else " "


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if code[1:] else "|" if code == "p" else _ESCAPED.get(code, code)


def _words_of(token: Multiword, sentence: Sentence, start: int) -> list[Span]:
    """Words that do not spell their token (`del` as `de el`) each get all of it."""
    forms = sentence.forms[token.first - 1 : token.last]
    if len(forms) > 1 and "".join(forms) == token.form:
        return list(pairwise(accumulate(map(len, forms), initial=start)))
    return [(start, start + len(token.form))] * len(forms)
