"""SRT and WebVTT. A file is a document, and a cue one turn or more.

A turn starts at a voice tag (`<v Pelin>`), at `Name: ` and at a speech dash. A dash says only that
another person speaks, so each unbroken exchange of dashes gets two numbered voices of its own. A
sentence that runs on into the next cue stays one turn.

The cues are cut here because pysubs2 takes WebVTT's notes and cue ids for speech, and passes over
a broken time without a word.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, cycle

from schemas.document import Document
from schemas.errors import FormatError, excerpt
from transforms.formats.chats.speakers import label_of, speakers_among
from transforms.formats.chats.turns import Message, document_of_messages
from transforms.formats.format import Format, Opening
from transforms.formats.source import Source

_CLOCK = r"(?:(\d{1,4}):)?([0-5]?\d):([0-5]?\d)(?:[,.](\d{1,3}))?"
_TIMING = re.compile(rf"{_CLOCK}\s*-->\s*{_CLOCK}(?:\s.*)?").fullmatch
_LIKE_A_TIMING = re.compile(r"[\d:.,]*\d:\w.{0,16}?[-–]+ ?>|.{0,20}-->\s*\d+:").match
_NO_CUE = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)(\s|$)").match
_VOICE = re.compile(r"<v(?:\.[^\s<>]*+)?\s++([^<>]*+)>")
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*+>|<\d[\d:.]*+>|\{\\[^{}]*+\}")
_DASH = re.compile(r"(?:^|(?<=[.!?…]) +)(?:[-–—‐](?![\d-])|>>)\s*")
_HAS_ENDED = re.compile(r"[.!?…♪\])][\"'”’»]?$").search
_LONGEST_PAUSE_MS = 3000  # inside a sentence, or between the lines of one exchange


@dataclass
class _Cue:
    start: int  # in milliseconds
    end: int
    lines: list[str]


@dataclass
class _Speech:
    """What one person says in one cue."""

    cue: _Cue
    text: str
    speaker: str = ""
    has_dash: bool = False


def read(source: Source) -> Iterator[Document]:
    cues = _cues(source)
    labels = [label_of(text) for cue in cues for each in _lines(cue) if (text := each.text)]
    names = speakers_among(labels)
    # Where few lines have a name, subtitles write it in capitals.
    if len(list(filter(None, labels))) * 2 < len(labels):
        names = set(filter(str.isupper, names))
    turns = _turns([speech for cue in cues for speech in _speeches(cue, names)])
    messages = (Message(t.speaker, t.text, _clock(t.cue.start), _clock(t.cue.end)) for t in turns)
    yield document_of_messages(source.stem, messages)


def _cues(source: Source) -> list[_Cue]:
    lines = [line.strip() for line in source.text().strip("\x1a").split("\n")]
    is_vtt = next(filter(None, lines), "").startswith("WEBVTT")
    cues: list[_Cue] = []
    is_note = False
    for at, line in enumerate(lines):
        opens_block = not at or not lines[at - 1]
        following = lines[at + 1] if at + 1 < len(lines) else ""
        if timing := _TIMING(line):
            start, end = timing.groups()[:4], timing.groups()[4:]
            cues.append(_Cue(_milliseconds(*start), _milliseconds(*end), []))
            is_note = False
        elif is_vtt and opens_block and _NO_CUE(line):
            is_note = True
            source.losses["notes of subtitles"] += line.startswith("NOTE")
        elif not line or is_note:
            is_note = is_note and bool(line)
        elif _LIKE_A_TIMING(line):
            expected = "00:01:02,500 --> 00:01:04,000"
            raise FormatError(f"expected times such as {expected}, found {excerpt(line)}", at + 1)
        elif _TIMING(following) and (line.isdigit() or (is_vtt and opens_block)):
            continue  # The cue's number or name.
        elif cues:
            cues[-1].lines.append(line)
        else:
            source.losses["lines above the first cue"] += 1
    if not cues:
        raise FormatError("no line has the times of a cue, as in 00:01:02,500 --> 00:01:04,000", 1)
    return cues


def _milliseconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> int:
    whole = (int(hours or 0) * 60 + int(minutes)) * 60 + int(seconds)
    return whole * 1000 + int((fraction or "").ljust(3, "0"))


def _clock(milliseconds: int) -> str:
    minutes, seconds = divmod(milliseconds // 1000, 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}.{milliseconds % 1000:03}"


def _lines(cue: _Cue) -> Iterator[_Speech]:
    """Cuts a cue at its line ends, voice tags and dashes, and takes the markup out."""
    parts = ["", *_VOICE.split("\n".join(cue.lines))]
    for voice, tagged in zip(parts[::2], parts[1::2], strict=True):
        for line in html.unescape(_MARKUP.sub("", tagged)).split("\n"):
            for place, text in enumerate(_DASH.split(line.strip())):
                if text := text.strip():
                    yield _Speech(cue, text, html.unescape(voice).strip(), has_dash=place > 0)


def _speeches(cue: _Cue, names: set[str]) -> list[_Speech]:
    speeches: list[_Speech] = []
    voice = None
    for line in _lines(cue):
        is_new, voice = line.has_dash or line.speaker != voice, line.speaker
        if not voice and (label := label_of(line.text)) and label.name in names:
            speeches.append(replace(line, speaker=label.name, text=line.text[label.end :]))
        elif is_new:
            speeches.append(line)
        else:
            speeches[-1].text = f"{speeches[-1].text} {line.text}".lstrip()
    if len(speeches) > 1 and speeches[1].has_dash:  # Many houses give the first speaker no dash.
        speeches[0].has_dash = True
    return speeches


def _turns(speeches: list[_Speech]) -> list[_Speech]:
    # Automatic captions have no stops, so nothing tells where their sentences end.
    has_stops = sum(each.text.endswith((".", "?", "!")) for each in speeches) * 5 >= len(speeches)
    turns: list[_Speech] = []
    numbers = count(1)
    voices: Iterator[str] | None = None  # of the exchange that is under way
    before: _Speech | None = None
    for speech in speeches:
        is_near = before is not None and speech.cue.start - before.cue.end <= _LONGEST_PAUSE_MS
        if before and is_near and has_stops and _runs_on(before, speech):
            turns[-1].text += f" {speech.text}"
            turns[-1].cue = replace(turns[-1].cue, end=speech.cue.end)
            before = replace(speech, speaker=before.speaker)
            continue
        turns.append(replace(speech))
        if speech.has_dash and not speech.speaker:
            if not (voices and is_near):
                voices = cycle([f"voice {next(numbers)}", f"voice {next(numbers)}"])
            turns[-1].speaker = next(voices)
        else:
            voices = None
        before = speech
    return turns


def _runs_on(before: _Speech, speech: _Speech) -> bool:
    if speech.cue is before.cue or speech.has_dash or speech.speaker not in ("", before.speaker):
        return False
    is_resumed = before.text.endswith(("...", "…")) and speech.text.lstrip(".… ")[:1].islower()
    return is_resumed or not _HAS_ENDED(before.text)


def _is_srt(opening: Opening) -> bool:
    return opening.has(rf"\A\s*+(.*\n){{0,3}}?\d++[ \t]*+\n{_CLOCK} *+-->") and not _is_vtt(opening)


def _is_vtt(opening: Opening) -> bool:
    return opening.has(r"\A\s*+WEBVTT\b")


SRT = Format("srt", (".srt",), _is_srt, read=read, bytes_per_word=14)
WEBVTT = Format("vtt", (".vtt",), _is_vtt, read=read, bytes_per_word=14)
