"""Cuts text into sentences and tokens, by rule and in linear time.

Every character but white space lands in exactly one token. A suffix stays on its word after either
apostrophe (`İzmit’te`, `1990'da`). URLs, addresses, numbers, emoji sequences, known abbreviations
(`Dr.`, `A.Ş.`) and ordinals (`19. yüzyıl`) are one token each. A hyphen between words is a token.

A sentence ends at a blank line; after `.`, `!`, `?` or `…` and their closing quotes, unless a small
letter follows (`"Gel!" dedi`); at a line break before a capital, unless the line looks wrapped; and
after `MAX_SENTENCE_TOKENS` tokens.
"""

import re
from collections.abc import Iterator

from transforms.languages.language import MAX_SENTENCE_TOKENS, Span
from transforms.languages.turkish.spelling import word_set

# Titles stand before a name, so they never end a sentence. Other abbreviations may.
_TITLES = word_set(
    "Alb Arş Av Bkz Bn Bnb Doç Dr Dt Ecz Gen Gör Hz Korg Mr Mrs Ms Müh Op Org Ord Öğr Prof Sn St "
    "Tuğg Tümg Uzm Yrd Yzb bkz krş örn"
)
_ABBREVIATIONS = word_set(
    "Apt Blv Bul Cad Co Corp Inc Jr Ltd Mah No Sok Şti Tel Tic age çev dk haz sf vb vd vs yy"
)
# These are also words that end sentences: `Gör.`, `Bul.`
_ALSO_WORDS = {"Av", "Bul", "Gen", "Gör", "Sok", "Tel", "haz"}
_SHORTENED = "|".join(sorted((_TITLES | _ABBREVIATIONS) - _ALSO_WORDS))

_MARK = "\u0300-\u036f\u00ad\u200c"
_LETTER = rf"[\w{_MARK}]"
_SUFFIX = rf"(?:['’ʼ´`][^\W\d_]{_LETTER}*+)"
_EMOJI_TAIL = "[\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*+"
_TOKEN = re.compile(
    rf"""
    [^\W\d_]++(?=\s|,|\Z)
  | (?i:https?://|www\.)[^\s<>"“”]{{0,2000}}[^\s<>"“”.,;:!?)\]'’…»]
  | \w[\w.+-]{{0,63}}+@[\w-]{{1,63}}+(?:\.[\w-]{{1,63}}+){{1,8}}{_SUFFIX}?
  | (?:[A-ZÇĞİÖŞÜ]\.){{2,8}}(?:[A-ZÇĞİÖŞÜ](?!{_LETTER}))?{_SUFFIX}?
  | (?:{_SHORTENED})\.(?!\.){_SUFFIX}?
  | [A-ZÇĞİÖŞÜ]\.(?=\ [A-ZÇĞİÖŞÜ])
  | \d{{1,4}}\.(?:{_SUFFIX}|(?=\ [a-zçğıöşü]))
  | (?:\d{{1,2}}|[IVX]{{1,5}})\.(?=\ [A-ZÇĞİÖŞÜ])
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
_SENTENCE_FINAL_ABBREVIATIONS = {"vb.", "vd.", "vs."}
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
        if stopped:
            trails = token[0] in _STOPS or token in "”»)]" or (token in _CLOSERS and not gap)
            if not trails:
                stopped = False
                runs_on = token[0].islower() or token in _CONTINUERS
                # A lone full stop ends a sentence even in text that has no capitals.
                plain_stop = previous == "." and bool(gap) and text[previous_end - 2].isalpha()
                ends = ends or not runs_on or (plain_stop and _starts_small(text, sentence))
        if ends and sentence:
            yield sentence
            sentence, stopped = [], False
        if token[0] in _STOPS or token in _SENTENCE_FINAL_ABBREVIATIONS:
            # Neither a leading ellipsis nor the `(!)` of irony ends anything.
            stopped = stopped or (bool(sentence) and previous != "(")
        sentence.append(span)
        previous, previous_end = token, end
    if sentence:
        yield sentence


def _starts_small(text: str, sentence: list[Span]) -> bool:
    return text[sentence[0][0]].islower()
