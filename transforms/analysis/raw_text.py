"""Builds the sentences of a raw text from its tokens."""

from collections.abc import Sequence
from itertools import pairwise

from schemas.document import Document, Turn
from schemas.sentence import Multiword, Sentence
from transforms.languages import language_of
from transforms.languages.language import Span

_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n"}


def stretches(document: Document) -> list[Turn]:
    """Cuts a document's text where no sentence may run on: at the bounds of its turns."""
    pieces, done = [], 0
    for turn in document.turns:
        pieces += [Turn("", done, turn.start), turn]
        done = turn.end
    pieces.append(Turn("", done, len(document.text or "")))
    return [piece for piece in pieces if piece.start < piece.end]


def tokenize_document(document: Document) -> None:
    """Gives a raw document its sentences, by rule."""
    tokenize = language_of(document.language).tokenize
    text = document.text or ""
    sentences = [
        ([(start + a, start + b) for a, b in spans] if start else spans, speaker)
        for speaker, start, end, *_ in stretches(document)
        for spans in tokenize(text[start:end])
    ]
    set_sentences(document, sentences, {})


def set_sentences(
    document: Document, sentences: Sequence[tuple[list[Span], str]], splits: dict[Span, list[str]]
) -> None:
    """Sets sentences from token spans and speakers. `splits` has the words of multiword tokens."""
    text = document.text or ""
    following = [spans[0][0] for spans, _ in sentences[1:]] + [len(text)]
    document.sentences = []
    paragraphs = _paragraph_starts(
        document, [(spans[0][0], spans[-1][1]) for spans, _ in sentences]
    )
    for (spans, speaker), next_start in zip(sentences, following, strict=False):
        next_starts = [start for start, _ in spans[1:]] + [next_start]
        sentence = Sentence.from_forms([text[start:end] for start, end in spans])
        sentence.offsets = spans
        sentence.misc = [
            "_" if (gap := text[end:start]) == " " or end == len(text) else _spacing(gap)
            for (_, end), start in zip(spans, next_starts, strict=True)
        ]
        if splits:
            sentence = _with_multiwords(sentence, splits)
        if spans[0][0] in paragraphs:
            sentence.comments.append("# newpar")
        if speaker:
            sentence.set_comment("speaker", speaker)
        document.sentences.append(sentence)


def _paragraph_starts(document: Document, sentences: list[Span]) -> set[int]:
    """Gives the first character of each paragraph, if there are several.

    Blank lines part paragraphs. Where there are none, line breaks do, unless they only part the
    turns of a dialog or fall inside sentences too, as in wrapped text.
    """
    text = document.text or ""
    breaks = {start: _line_breaks(text[end:start]) for (_, end), (start, _) in pairwise(sentences)}
    starts = {start for start, count in breaks.items() if count > 1}
    if not (starts or document.turns or any(_line_breaks(text[a:b]) for a, b in sentences)):
        starts = {start for start, count in breaks.items() if count}
    return starts | {sentences[0][0]} if starts else starts


def _line_breaks(text: str) -> int:
    return len(f"{text}.".splitlines()) - 1


def _spacing(gap: str) -> str:
    if not gap:
        return "SpaceAfter=No"
    return "SpacesAfter=" + "".join(_ESCAPES.get(space) or f"\\u{ord(space):04X}" for space in gap)


def _with_multiwords(tokens: Sentence, splits: dict[Span, list[str]]) -> Sentence:
    forms: list[str] = []
    misc, offsets, multiwords = [], [], []
    for form, spacing, span in zip(tokens.forms, tokens.misc, tokens.offsets, strict=True):
        words = splits.get(span, [form])
        if len(words) > 1:
            multiwords.append(Multiword(len(forms) + 1, len(forms) + len(words), form, spacing))
        forms += words
        misc += [spacing if len(words) == 1 else "_"] * len(words)
        start = span[0]
        for word in words:
            # Words that do not spell their token (`del` as `de el`) each get all of it.
            offsets.append((start, start + len(word)) if "".join(words) == form else span)
            start += len(word)
    sentence = Sentence.from_forms(forms)
    sentence.misc, sentence.offsets, sentence.multiwords = misc, offsets, multiwords
    return sentence
