"""WhatsApp's "Export chat". A file is a document, and a message with its further lines a turn.

    3.05.2024 18:04 - Pelin: Biletleri aldım.          Android
    [5/3/24, 6:04:10 PM] Pelin: Biletleri aldım.       iOS

A system line stays in the text and is no turn. On Android it has no `Name: `. On iOS it has one,
and a left-to-right mark starts its text, as it starts a placeholder of media, which is a turn.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import pairwise

from schemas.document import Document, Turn
from schemas.errors import FormatError, excerpt
from transforms.formats.chats.turns import document_of_turns, trimmed
from transforms.formats.format import Format, Opening
from transforms.formats.source import Source

_MARK = "\u200e"
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_START, _GAP = "^[\u200e\u200f\ufeff]*+", "[ \xa0\u202f]"
_HALF = rf"(?i:[ap]\.?{_GAP}?m\.?|ö[ös])"
_DATE = r"(?P<one>\d{1,4})(?P<separator>[./-])(?P<two>\d\d?)(?P=separator)(?P<three>\d{1,4})"
_TIME = (
    rf"(?:(?P<half_before>{_HALF}){_GAP}?)?(?P<hour>\d\d?)[:.](?P<minute>\d\d)"
    rf"(?:[:.](?P<second>\d\d))?(?:{_GAP}?(?P<half>{_HALF}))?"
)
_STAMPS = [
    re.compile(_START + pattern, re.MULTILINE)
    for pattern in (
        rf"{_DATE},?{_GAP}{_TIME}{_GAP}[-–](?:{_GAP}|$)",
        rf"\[{_DATE},?{_GAP}{_TIME}\]{_GAP}?",
        rf"\[{_TIME},?{_GAP}{_DATE}\]{_GAP}?",  # Messages copied from WhatsApp Web.
    )
]
# What a message looks like whatever its date: a number and a time of day, then a name.
_ANY_MESSAGE = re.compile(
    rf"{_START}(?=[^\n:]{{0,30}}?\d[^\d\n:][^\n:]{{0,30}}?\d[:.]\d\d)"
    rf"(?:\[[^\]\n]{{8,50}}\]|[^\n]{{5,40}}?\d[:.]\d\d[^\n]{{0,12}}? [-–]) "
    r"(?P<name>[^:\n]{1,60}): ",
    re.MULTILINE,
)
_SENDER = re.compile(r"([^\n]{1,80}?):(?:[^\S\n]|$)", re.MULTILINE).match
_QUOTES = re.compile('["“”]').findall
_IS_PLACEHOLDER = re.compile(r"<|.*(?:omitted|dahil edilmedi|deleted|sil(?:indi|diniz))\b").match
_EDITED = re.compile(rf"{_MARK}?<(?:This message was edited|Bu mesaj düzenlendi)\.?>\Z").search
_TITLE_LINES = 3


def read(source: Source) -> Iterator[Document]:
    text = source.text()
    stamps = _stamps(text)
    ends = [*(stamp.start() for stamp in stamps[1:]), len(text)] if stamps else []
    messages = zip(stamps, ends, _times(stamps, source), strict=True)
    turns = list(filter(None, (_turn(text, *message) for message in messages)))
    speakers = {turn.speaker for turn in turns}
    for message in _ANY_MESSAGE.finditer(text):
        is_known = any(pattern.match(text, message.start()) for pattern in _STAMPS)
        # Inside a message, such a line is the user's own text unless a member's name follows.
        is_inside = stamps and message.start() > stamps[0].start()
        if not is_known and (not is_inside or message["name"] in speakers):
            raise _unknown_date(text, message.start())
    if not stamps:
        raise _unknown_date(text, len(text) - len(text.lstrip()))
    yield document_of_turns(source.stem, text, turns)


def _stamps(text: str) -> list[re.Match[str]]:
    """Finds the lines stamped like the first; a chat pasted into a message may have others."""
    firsts = filter(None, (pattern.search(text) for pattern in _STAMPS))
    first = min(firsts, key=re.Match.start, default=None)
    return list(first.re.finditer(text)) if first else []


def _unknown_date(text: str, at: int) -> FormatError:
    line = text[at : at + 99].partition("\n")[0].rstrip("\r")
    return FormatError(
        f"unknown date format in {excerpt(line, 80)}; expected a "
        "date and time such as `3.05.2024 18:04 - ` or `[5/3/24, 6:04:10 PM]`. "
        "If this is no WhatsApp chat, use --from text",
        text.count("\n", 0, at) + 1,
    )


def _turn(text: str, stamp: re.Match[str], end: int, time: str) -> Turn | None:
    sender = _SENDER(text, stamp.end(), end)
    # The colon of a system line may lie inside a group's quoted name.
    if not sender or len(_QUOTES(sender[1])) % 2:
        return None
    start = sender.end()
    if text.startswith(_MARK, start):
        start += 1
        if not stamp[0].startswith(_MARK) and not _IS_PLACEHOLDER(text, start, end):
            return None
    speaker = " ".join(_DIRECTION_MARKS.sub("", sender[1]).split()).removeprefix("~ ")
    turn = trimmed(text, Turn(speaker, start, end, time))
    if edited := _EDITED(text, turn.start, turn.end):
        return trimmed(text, turn._replace(end=edited.start()))
    return turn


def _times(stamps: list[re.Match[str]], source: Source) -> list[str]:
    """Takes the order of day and month that fits every date, and then that keeps time running."""
    if not stamps:
        return []
    first = stamps[0]
    may_be_american = first["separator"] == "/" and len(first["one"]) <= 2
    looks_american = may_be_american and (first["half"] in ("AM", "PM") or len(first["three"]) == 2)
    orders = [looks_american, not looks_american] if may_be_american else [False]
    readings = [[_time(stamp, month_first) for stamp in stamps] for month_first in orders]
    whole = [list(filter(None, times)) for times in readings if None not in times]
    if not whole:
        wrong = stamps[max(times.index(None) for times in readings)]
        raise _unknown_date(wrong.string, wrong.start())
    whole = [times for times in whole if _steps_back(times) == min(map(_steps_back, whole))]
    if whole[0] != whole[-1]:
        order = "month" if looks_american else "day"
        source.repairs[f"chats whose dates fit either order, read with the {order} first"] += 1
    return whole[0]


def _steps_back(times: list[str]) -> int:
    return sum(later < earlier for earlier, later in pairwise(times))


def _time(stamp: re.Match[str], month_first: bool) -> str | None:
    day, month, year = map(int, stamp.group("one", "two", "three"))
    if len(stamp["one"]) > 2:
        year, day = day, year
    elif month_first:
        day, month = month, day
    hour, minute, second = (int(each or 0) for each in stamp.group("hour", "minute", "second"))
    if half := (stamp["half"] or stamp["half_before"] or "").lower():
        hour = hour % 12 + 12 * half.startswith(("p", "ös"))
    try:
        time = datetime(year + 2000 * (year < 100), month, day, hour, minute, second)
    except ValueError:
        return None
    return time.isoformat(timespec="seconds" if stamp["second"] else "minutes")


def _recognises(opening: Opening) -> bool:
    if opening.extension not in ("", ".txt"):
        return False
    text = opening.text.lstrip()
    top = "\n".join(text.split("\n", _TITLE_LINES + 1)[: _TITLE_LINES + 1])
    if not (_stamps(top) or _ANY_MESSAGE.search(top)):
        return False
    messages = sum(bool(_SENDER(text, stamp.end())) for stamp in _stamps(text))
    if messages and any(pattern.match(text) for pattern in _STAMPS):
        return True
    # Prose may quote a message or two below its first lines.
    return (messages or len(_ANY_MESSAGE.findall(text))) >= max(2, text.count("\n") // 8)


FORMAT = Format("whatsapp", (".txt",), _recognises, read=read, bytes_per_word=12, is_guess=True)
