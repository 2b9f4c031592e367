"""Transcripts of `Name: text`. A turn runs on to the next name, and a file is a document.

Prose has colons too, so a file is taken for a transcript only where names open it or fill it, and
the speakers take turns or sound like talk. A glossary or a form does neither.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal

from schemas.document import Document, Turn
from schemas.errors import FormatError
from transforms.formats.chats.speakers import label_of, speakers_among
from transforms.formats.chats.turns import document_of_turns, trimmed
from transforms.formats.format import OPENING_BYTES, Format, Opening
from transforms.formats.source import Source

Verdict = Literal["transcript", "likely transcript", "likely prose", "prose"]

_LINES = re.compile(r"^[^\S\n]*+\S.*", re.MULTILINE).finditer
# A question, a greeting, or a first or second person, with or without Turkish letters.
_SOUNDS_LIKE_TALK = re.compile(
    r"""[?!] | \b(?: [bs]en(?:i|im|in|ce|de|den)? | [bs]ana | [bs]iz\w{0,3} | m[iu](?:s[iu]n\w*)?
      | merhaba\w* | selam\w* | slm | naber | g[üu]nayd[ıi]n | evet | hay[ıi]r | tamam | peki
      | te[şs]ekk[üu]r\w* | l[üu]tfen | hadi | you | we | my | i | hello | hi | yes | thanks )\b
    | \w\w(?: [dt][iuü][mk] | d[iuü]n | yor(?:um|uz|sun) | [ae][cç][ae][ğg]i[mz] | [aeiuü]r[iuü][mz]
      | y[iuü][mz] | [ae]lim | s?[iuü]n[iuü]z )\b""",
    re.VERBOSE | re.IGNORECASE,
).search
_TITLE_LINES = 6  # may stand above the first turn
_MANY_TURNS = 10


def judge(text: str) -> Verdict:
    lines = [line[0] for line in _LINES(text[:OPENING_BYTES])]
    labels = list(map(label_of, lines))
    speakers = speakers_among(labels)
    names = {at: label.name for at, label in enumerate(labels) if label and label.name in speakers}
    has_many_labels = len(list(filter(None, labels))) * 4 > len(lines)
    otherwise: Verdict = "likely prose" if has_many_labels or len(names) > 2 else "prose"
    if len(names) < 2:
        return otherwise
    starts = list(names)
    said = [" ".join(lines[a:b]) for a, b in zip(starts, [*starts[1:], None], strict=True)]
    talk = sum(bool(_SOUNDS_LIKE_TALK(each.partition(":")[2])) for each in said) / len(said)
    stops = sum(each.rstrip().endswith((".", "?", "!", "…")) for each in said) / len(said)
    takes_turns = len(list(groupby(names.values()))) > len(speakers)
    is_dense = len(names) * 2 >= len(lines)
    if takes_turns:
        opens = starts[0] == 0 or (starts[0] <= _TITLE_LINES and len(names) * 8 >= len(lines))
        is_likelier = (opens or is_dense or len(names) >= _MANY_TURNS) and (
            talk >= 0.25 or stops >= 0.75
        )
    else:
        are_full_names = starts[0] == 0 and all(" " in name for name in speakers)
        is_likelier = (is_dense or are_full_names) and starts[0] <= _TITLE_LINES and talk >= 0.5
    if not is_likelier:
        return otherwise
    is_plain = takes_turns and talk >= 0.25 and (is_dense or len(names) >= _MANY_TURNS)
    return "transcript" if is_plain else "likely transcript"


def note_if_doubtful(text: str, source: Source, *, is_transcript: bool) -> None:
    """Tells the user of a file that could as well have been read the other way."""
    if judge(text).startswith("likely"):
        read, other = ("transcripts", "text") if is_transcript else ("prose", "transcript")
        note = f"files that could be chat or prose, read as {read} (if wrong, use --from {other})"
        source.guesses[note] += 1


def read(source: Source) -> Iterator[Document]:
    text = source.text()
    lines = list(_LINES(text))
    labels = [label_of(line[0]) for line in lines]
    speakers = speakers_among(labels)
    if not speakers:
        raise FormatError("no line starts with `Name: `; for prose, use --from text", 1)
    turns = [Turn("", 0, len(text))]  # A title or an introduction has no speaker.
    for line, label in zip(lines, labels, strict=True):
        if label and label.name in speakers:
            turns[-1] = turns[-1]._replace(end=line.start())
            turns.append(Turn(label.name, line.start() + label.end, len(text), label.time))
    turns = [trimmed(text, turn) for turn in turns]
    note_if_doubtful(text, source, is_transcript=True)
    yield document_of_turns(source.stem, text, [t for t in turns if t.speaker or t.start < t.end])


def _recognises(opening: Opening) -> bool:
    return opening.extension in ("", ".txt") and judge(opening.text).endswith("transcript")


FORMAT = Format("transcript", (".txt",), _recognises, read=read, bytes_per_word=8, is_guess=True)
