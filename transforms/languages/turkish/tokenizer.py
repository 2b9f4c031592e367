"""Cuts text into sentences and tokens, by rule and in linear time.

Every character but white space lands in exactly one token. A suffix stays on its word after either
apostrophe (`İzmit’te`, `1990'da`). URLs, addresses, numbers, emoji sequences, abbreviations (`Dr.`,
`A.Ş.`), initials (`M.'ye`) and ordinals (`19. yüzyıl`) are one token each. A hyphen between words
is a token.

A sentence ends at a blank line; after `.`, `!`, `?` or `…` and their closing quotes, unless it runs
on (`"Gel!" dedi`); at a line break before a capital, unless the line looks wrapped; and after
`MAX_SENTENCE_TOKENS` tokens.
"""

import re
from collections.abc import Iterator

from transforms.languages.casing import INVISIBLE
from transforms.languages.language import MAX_SENTENCE_TOKENS, Span
from transforms.languages.turkish.abbreviations import is_abbreviation, may_end_sentence

_MARK = "\u0300-\u036f\u00ad\u200c"
_LETTER = rf"[\w{_MARK}{INVISIBLE}]"
_CAPITAL = "[A-ZÇĞİÖŞÜ]"
_SUFFIX = rf"(?:['’ʼ´`][^\W\d_]{_LETTER}*+)"
_EMOJI_TAIL = "[\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*+"
_TOKEN = re.compile(
    rf"""
    [^\W\d_]++(?=\s|,|\Z)
  | (?i:https?://|www\.)[^\s<>"“”]{{0,2000}}[^\s<>"“”.,;:!?)\]'’…»]
  | \w[\w.+-]{{0,63}}+@[\w-]{{1,63}}+(?:\.[\w-]{{1,63}}+){{1,8}}{_SUFFIX}?
  | (?:{_CAPITAL}\.){{2,8}}(?:{_CAPITAL}(?!{_LETTER}))?{_SUFFIX}?
  | {_CAPITAL}\.{_CAPITAL}(?!{_LETTER}){_SUFFIX}?
  | (?:{_CAPITAL}[^\W\d_]{{0,3}}|v[bds]|yy|dk)\.{_SUFFIX}
  | \d{{1,4}}\.(?:{_SUFFIX}|(?=,|\ ?[a-zçğıöşü]))
  | (?<!%)(?<!yüzde\ )(?:\d{{1,2}}|[IVX]{{1,5}})\.(?=\ ?{_CAPITAL})
  | (?:[@\#]|e-)?\w{_LETTER}*+
    (?: (?:(?<=\d)[.,:/](?=\d) | (?<!\d)-(?=\d) | &) \w{_LETTER}*+
      | \.(?:com|org|net|gov|edu|tr)\b
      | ["”](?=[a-zçğıöşü]){_LETTER}++
      | {_SUFFIX}
    )*+
  | \.{{2,}}+
  | -{{2,}}+
  | [\U0001f1e6-\U0001f1ff]{{2}}
  | \S[{_MARK}]*+{_EMOJI_TAIL}(?:\u200d\S{_EMOJI_TAIL})*+
    """,
    re.VERBOSE,
)
_STOPS = ".!?…"
_CLOSERS = "\"'”’»)]"
_CONTINUERS = ",;:"
# What goes on after a question or a cry that has no quotation marks.
_QUOTATIVE = re.compile(r"diye\w*|diyor\w*|de(?:d|r|m[ei])\w*|sorusu\w*|gibi").fullmatch
# A shorter word before a full stop and a small letter may be an abbreviation that we do not know.
_SHORTEST_LAST_WORD = 5
# A line of such a length was probably broken by an editor, not by its author.
_WRAPPED_LINE = range(60, 121)


def tokenize(text: str) -> list[list[Span]]:
    """Returns the sentences of a text, each as its tokens' (start, end) character offsets."""
    return list(_sentences(text))


def _sentences(text: str) -> Iterator[list[Span]]:
    sentence: list[Span] = []
    stopped = False
    previous = ""
    previous_end = line_start = 0
    for match in _TOKEN.finditer(text):
        start, end = span = match.span()
        token = match[0]
        gap = text[previous_end:start]
        ends = len(sentence) >= MAX_SENTENCE_TOKENS
        if len(gap) > 1 or gap not in " ":
            breaks = len(f"{gap}.".splitlines()) - 1
            if breaks:
                wrapped = previous_end - line_start in _WRAPPED_LINE or previous in _CONTINUERS
                opens = token[0].isupper() or token[0] in "-–—•*"
                ends = ends or breaks > 1 or (opens and not wrapped)
                line_start = start
        if token == "." and sentence and not gap:
            before = text[slice(*sentence[-2])] if len(sentence) > 1 else ""
            if is_abbreviation(previous, before, text, end):
                sentence[-1] = (sentence[-1][0], end)
                previous, previous_end = f"{previous}.", end
                stopped = may_end_sentence(previous)
                continue
        if stopped:
            trails = token[0] in _STOPS or token in "”»)]" or (token in _CLOSERS and not gap)
            if not trails:
                stopped = False
                ends = ends or not _runs_on(text, sentence, token, gap)
        if ends and sentence:
            yield sentence
            sentence, stopped = [], False
        if token[0] in _STOPS:
            # Neither a leading ellipsis nor the `(!)` of irony ends anything.
            stopped = stopped or (bool(sentence) and previous != "(")
        sentence.append(span)
        previous, previous_end = token, end
    if sentence:
        yield sentence


def _runs_on(text: str, sentence: list[Span], token: str, gap: str) -> bool:
    """Says whether a token that follows a stop belongs to the same sentence."""
    word, stop = ["", *(text[start:end] for start, end in sentence[-2:])][-2:]
    if token in _CONTINUERS or (token == "-" and not gap and word[-1:].isdigit()):  # `300.-TL`
        return True
    if not token[0].islower():
        return False
    if not gap or not word[-1:].isalpha() or _QUOTATIVE(token):
        return True
    # A small letter says nothing where the sentence itself began with one.
    if text[sentence[0][0]].islower():
        return stop not in (".", "?", "!")
    return stop != "." or len(word) < _SHORTEST_LAST_WORD
