"""Chooses the columns of a user's table that hold its text, ids, speakers and times."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from anyascii import anyascii

from schemas.errors import FormatError, excerpt
from transforms.formats.source import Columns

SAMPLE_ROWS = 100

_TEXT_NAMES = frozenset(
    (
        *("text", "content", "body", "message", "sentence", "comment", "review", "utterance"),
        *("metin", "icerik", "mesaj", "cumle", "yorum", "ileti", "tweet"),
    )
)
_ID_NAMES = ("id", "docid", "documentid", "kimlik")
_DIALOG_ID_NAMES = ("dialogid", "dialogueid", "conversationid", "chatid", *_ID_NAMES)
_TIME_NAMES = ("time", "timestamp", "datetime", "zaman", "date", "tarih")
_HAS_LETTER = re.compile(r"[^\W\d_]").search
_ENDS_A_SENTENCE = re.compile(r"[^\W\d_]{2}[.!?…](?:[\"”’]?$| )").search


class Layout(NamedTuple):
    """A table's columns, and the places among them of those that are read."""

    names: list[str]
    text: int
    id: int | None
    speaker: int | None
    time: int | None


class NoTextError(FormatError):
    """The table holds figures, names or codes, so in a folder it is not what the user is after."""


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", anyascii(name)).lower()


def names_text(cell: str, wanted: Columns) -> bool:
    """Says whether a cell is the heading of the text column, by which a header is known."""
    return _plain(cell) == _plain(wanted.text) if wanted.text else _plain(cell) in _TEXT_NAMES


def is_prose(cell: str) -> bool:
    words = cell.split()
    is_long = len(words) > 3 and sum(word.islower() for word in words) * 3 >= len(words) * 2
    return is_long or (len(words) > 1 and bool(_ENDS_A_SENTENCE(cell.strip())))


def _find(names: Sequence[str], wanted: str | None, flag: str) -> int | None:
    if wanted is None:
        return None
    found = [at for at, name in enumerate(names) if name == wanted]
    found = found or [at for at, name in enumerate(names) if _plain(name) == _plain(wanted)]
    if len(found) != 1:
        fault = "several columns are" if found else "no column is"
        listed = excerpt(", ".join(names), 200)
        raise FormatError(f"{flag}: {fault} named {excerpt(wanted)}; the columns are {listed}")
    return found[0]


def _first_named(names: Sequence[str], choices: Sequence[str]) -> int | None:
    plain = list(map(_plain, names))
    return next((plain.index(choice) for choice in choices if choice in plain), None)


def choose_columns(names: list[str], rows: list[list[str]], wanted: Columns) -> Layout:
    """Takes the columns that the user named, and tells the others from the first rows."""
    values = [
        [row[at] for row in rows if at < len(row) and row[at].strip()] for at in range(len(names))
    ]
    speaker = _find(names, wanted.speaker, "--speaker_column")
    key = _find(names, wanted.id, "--id_column")
    text = _find(names, wanted.text, "--text_column")
    by_name = _first_named(names, _ID_NAMES if speaker is None else _DIALOG_ID_NAMES)
    time = None if speaker is None else _first_named(names, _TIME_NAMES)
    if text is None:
        free = [at for at in range(len(names)) if at not in (speaker, key, by_name, time)]
        text = _text_column(names, {at: values[at] for at in free})
    if key is None and by_name is not None:
        # Ids that never repeat number the turns, not the dialogs.
        is_of_dialogs = len(set(values[by_name])) < len(values[by_name])
        key = by_name if speaker is None or is_of_dialogs else None
    return Layout(names, text, key, speaker, time)


def _text_column(names: list[str], values: dict[int, list[str]]) -> int:
    named = [at for at in values if _plain(names[at]) in _TEXT_NAMES]
    worded = [at for at, cells in values.items() if any(map(_HAS_LETTER, cells))]
    prose = _prose_columns({at: values[at] for at in worded})
    for candidates in ([at for at in named if at in worded], prose, worded, named):
        if len(candidates) == 1:
            return candidates[0]
    if rivals := prose or named:
        listed = excerpt(", ".join(names[at] for at in rivals), 200)
        raise FormatError(f"several columns hold text: {listed}; name one with --text_column")
    listed = excerpt(", ".join(names), 200)
    raise NoTextError(f"no column plainly holds text; name one of {listed} with --text_column")


def _prose_columns(values: dict[int, list[str]]) -> list[int]:
    return [at for at, cells in values.items() if sum(map(is_prose, cells)) * 2 >= len(cells) > 0]


def plainly_has_text(layout: Layout, rows: list[list[str]]) -> bool:
    cells = [row[layout.text] for row in rows if layout.text < len(row) and row[layout.text]]
    has_phrases = sum(" " in cell.strip() for cell in cells) * 2 >= len(cells)
    return has_phrases or _plain(layout.names[layout.text]) in _TEXT_NAMES
