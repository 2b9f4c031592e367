"""Tells narration from speech, and one turn from the next, as far as the layout of a text shows."""

from typing import NamedTuple

import numpy as np

from schemas.document import Document

QUOTES = frozenset(('"', "“", "”", "«", "»", "„", "''", "``"))
DASHES = frozenset(("-", "–", "—", "--", "―"))
NARRATION, QUOTED, DASHED, SPOKEN = range(4)

_OPENING, _CLOSING = ("“", "«", "„", "``"), ("”", "»")
_LONGEST_QUOTE = 150  # words; a mark that is never closed must not turn the rest inside out


class Speech(NamedTuple):
    """Arrays with a row for each word, after one for no word."""

    paragraph: np.ndarray  # counts up through the document
    turn: np.ndarray  # counts up at each new speaker, dash or quotation
    voice: np.ndarray  # NARRATION, QUOTED, DASHED, or SPOKEN by a named speaker


def is_speech_mark(form: str, word: int) -> bool:
    """Says whether a sentence's word is a quotation mark, or the dash that opens a turn."""
    return form in QUOTES or (word == 1 and form in DASHES)


def find_speech(document: Document) -> Speech:
    rows = [(0, 0, NARRATION)]
    paragraph = turn = quoted_until = 0
    voice, speaker = NARRATION, None
    for sentence in document.sentences:
        before, speaker = speaker, sentence.speaker
        has_dash = bool(sentence.forms) and sentence.forms[0] in DASHES
        is_new = any(line.startswith("# newpar") for line in sentence.comments)
        if has_dash or speaker != before or (is_new and not speaker):
            paragraph, quoted_until = paragraph + 1, 0
            voice = SPOKEN if speaker else DASHED if has_dash else NARRATION
            turn += voice != NARRATION
        if QUOTES.isdisjoint(sentence.forms) and quoted_until <= len(rows):
            rows += [(paragraph, turn, voice)] * len(sentence)
            continue
        for form in sentence.forms:
            if form in QUOTES:
                opens = form in _OPENING or (form not in _CLOSING and quoted_until <= len(rows))
                quoted_until = len(rows) + _LONGEST_QUOTE if opens else 0
                turn += opens and voice == NARRATION
            rows.append((paragraph, turn, QUOTED if quoted_until > len(rows) else voice))
    return Speech(*np.array(rows, np.int32).T)
