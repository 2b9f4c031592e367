"""Turns a dialog's labelled characters into sentences and mentions.

The anchors open the document, as `anchors` lays them out, and then `Document.text` has a turn a
line, behind `SPEAKER: `.
A label that does not state its kind is told by its span:

- white space, or no character at all, is a dropped object of the next word;
- the end of a word (`koydu[m]`) is a zero on that word, and the end of a question particle
  (`alır mı[sın]`) on the predicate before it;
- anything else is an overt mention of the words that it touches, so `[üçgen]i` is the whole word.

A stated zero on a whole word (a converb, an imperative) belongs to that word. Where a span of any
layer runs over a sentence's end, the two sentences are one, so all layers share their sentences.
"""

import re
from bisect import bisect_left, bisect_right
from itertools import pairwise

from schemas.document import Document, Mention, Turn
from schemas.errors import FormatError, excerpt
from schemas.limits import MAX_ANCHOR_MENTIONS, MAX_DOCUMENT_WORDS
from schemas.sentence import Sentence
from transforms.formats.dialog.anchors import DESCRIBES, anchor_lines
from transforms.formats.dialog.labels import Dialog, Label
from transforms.formats.dialog.links import link_entities
from transforms.formats.layers import choose_layer
from transforms.formats.source import Source
from transforms.languages import tokenize
from transforms.languages.language import Span

# Only the endings that can mean one thing; the analyser settles `-sIn`, `-lArI` and the like.
_ENDINGS = {
    "subj": {"A1sg": "y?Im|m", "A2sg": "n", "A1pl": "y?Iz|k|l[ıi]m", "A2pl": "(sI|y?I)?nIz"},
    "poss": {"P1sg": "I?m", "P2sg": "I?n", "P3sg": "sI", "P1pl": "I?mIz", "P2pl": "I?nIz"},
}
_HAS_LETTER = re.compile(r"\w").search
# The question particle with an ending: `misin`, `mıyım`, `muydunuz`.
is_inflected_particle = re.compile(
    r"m[ıiuü](?:y[dm]?[ıiuü]\w*|s[ıiuü]n(?:[ıiuü]z)?)", re.IGNORECASE
).fullmatch


def sentence_at(text: str, tokens: list[Span]) -> Sentence:
    sentence = Sentence.from_forms([text[start:end] for start, end in tokens])
    sentence.offsets = tokens
    for index, ((_, end), (start, _)) in enumerate(pairwise(tokens)):
        if end == start:
            sentence.misc[index] = "SpaceAfter=No"
    return sentence


def build_document(name: str, dialog: Dialog, source: Source) -> Document:
    """Tokenises a dialog and places every layer on it. The spans must lie inside their turns."""
    if len(dialog.anchors) * len(dialog.layers) > MAX_ANCHOR_MENTIONS:
        raise FormatError(f"anchors times layers are past the limit of {MAX_ANCHOR_MENTIONS:,}")
    document = Document(name)
    layout = _Layout(dialog, document)
    layers = {}
    for layer, labels in dialog.layers.items() or [(None, [])]:
        labels = _with_anchors(labels, dialog.anchors)
        for label in labels:
            layout.place(label)
        # A tag that is filled in later must not change the order.
        labels.sort(key=lambda label: label.mention.role != "poss")
        labels.sort(key=lambda label: label.mention.position)
        link_entities(labels, source)
        layers[layer] = [label.mention for label in labels]
    document.layer = max(layers, key=lambda name: sum(m.kind != "anchor" for m in layers[name]))
    document.mentions = layers.pop(document.layer)
    document.other_layers = {str(layer): mentions for layer, mentions in layers.items()}
    choose_layer(document, dialog.default_layer)
    return document


def _with_anchors(labels: list[Label], anchors: list[str]) -> list[Label]:
    """Adds the anchors that links name, or all of them where the layer labels none itself."""
    listed = {label.anchor for label in labels} - {None}
    if listed:
        named = {end for label in labels for end in label.mention.antecedents}
        named -= {label.mention.id or "" for label in labels}
        added = sorted(named.intersection(anchors) - listed)
    else:
        added = anchors
    return [Label(Mention("", 0), anchor=anchor) for anchor in added] + labels


class _Layout:
    """Fills a document's text, turns and sentences, and finds the words under a span."""

    def __init__(self, dialog: Dialog, document: Document) -> None:
        self.document = document
        self.anchors: dict[str, range] = {}  # in `tokens`
        self.opening: list[str | None] = []  # what each sentence of anchors describes
        self.tokens: list[Span] = []
        self.turn_ends: list[int] = []  # in `tokens`
        self.sentence_starts: list[int] = []
        self.budget = 2 * MAX_DOCUMENT_WORDS
        self._lay_out(dialog)
        self._join_sentences([label for labels in dialog.layers.values() for label in labels])
        self._make_sentences()

    def _lay_out(self, dialog: Dialog) -> None:
        lines, at = [], 0
        for line in anchor_lines(dialog.anchors, dialog.descriptions):
            first = len(self.tokens)
            self.sentence_starts.append(first)
            self.opening.append(line.describes)
            self.tokens += ((start + at, end + at) for start, end in line.tokens)
            for name, words in line.words.items():
                self.anchors[name] = range(first + words.start, first + words.stop)
            lines.append(line.text)
            at += len(line.text) + 1
        unspoken = len(self.tokens)
        for turn in dialog.turns:
            lines.append(f"{turn.speaker}: {turn.text}" if turn.speaker else turn.text)
            end = at + len(lines[-1])
            shift, at = end - len(turn.text), end + 1
            self.document.turns.append(Turn(turn.speaker, shift, end, turn.time, turn.end_time))
            for tokens in tokenize(turn.text) if turn.sentences is None else turn.sentences:
                self.sentence_starts.append(len(self.tokens))
                self.tokens += ((start + shift, end + shift) for start, end in tokens)
            self.turn_ends.append(len(self.tokens))
        if len(self.tokens) == unspoken:
            raise FormatError("the dialog has no turn with a word in it")
        self.text = self.document.text = "\n".join(lines)
        self.starts = [start for start, _ in self.tokens]
        self.ends = [end for _, end in self.tokens]
        # The tokens that are no punctuation.
        self.words = [i for i, span in enumerate(self.tokens) if _HAS_LETTER(self.text, *span)]

    def _span_in_text(self, label: Label) -> Span:
        turn = self.document.turns[label.turn]
        if label.span == (0, 0) and turn.speaker:
            return (turn.start - 1, turn.start)  # The space behind the speaker's name.
        return (turn.start + label.span[0], turn.start + label.span[1])

    def _touched(self, span: Span) -> range:
        first = bisect_right(self.ends, span[0])
        return range(first, bisect_left(self.starts, span[1]) if span[0] < span[1] else first)

    def _join_sentences(self, labels: list[Label]) -> None:
        reach = [0] * len(self.tokens)
        for label in labels:
            if label.anchor is None and (touched := self._touched(self._span_in_text(label))):
                reach[touched[0]] = max(reach[touched[0]], touched[-1])
        starts, self.sentence_starts = set(self.sentence_starts), []
        furthest = -1
        for token, last in enumerate(reach):
            if token in starts and token > furthest:
                self.sentence_starts.append(token)
            furthest = max(furthest, last)

    def _make_sentences(self) -> None:
        for first, after in pairwise([*self.sentence_starts, len(self.tokens)]):
            sentence = sentence_at(self.text, self.tokens[first:after])
            speaker = self.document.turns[bisect_right(self.turn_ends, first)].speaker
            if len(self.document.sentences) < len(self.opening):
                sentence.set_comment("anchors", "yes")
                if described := self.opening[len(self.document.sentences)]:
                    sentence.set_comment(DESCRIBES, described)
            elif speaker:
                sentence.set_comment("speaker", speaker)
            self.document.sentences.append(sentence)

    def place(self, label: Label) -> None:
        """Gives a label's mention its kind, sentence, span, and words or owner."""
        mention = label.mention
        if label.anchor is not None:
            tokens = self.anchors[label.anchor]
            mention.sentence = bisect_right(self.sentence_starts, tokens[0]) - 1
            shift = self.sentence_starts[mention.sentence] - 1
            mention.kind, mention.words = "anchor", tuple(token - shift for token in tokens)
            mention.span = (self.starts[tokens[0]], self.ends[tokens[-1]])
        else:
            span = self._span_in_text(label)
            self._place_in_turn(label, span)
            mention.span = None if mention.predicted and not mention.role else span
        self.budget -= len(mention.words)
        if self.budget < 0:
            raise FormatError(f"the mentions cover more than {2 * MAX_DOCUMENT_WORDS:,} words")

    def _place_in_turn(self, label: Label, span: Span) -> None:
        mention, touched = label.mention, self._touched(span)
        is_suffix = False
        if touched:
            before = bisect_right(self.words, touched[-1]) - 1
            has_word = before >= 0 and self.words[before] >= touched[0]
            token = self.words[before] if has_word else touched[-1]
            is_suffix = token == touched[0] and self.starts[token] < span[0]
        else:
            token = self._next_word(label, touched.start)
        mention.sentence = bisect_right(self.sentence_starts, token) - 1
        shift = self.sentence_starts[mention.sentence] - 1
        mention.kind = label.kind or ("zero" if is_suffix or not touched else "overt")
        if not mention.is_zero:
            if mention.tag:
                raise FormatError(f"{_named(label)} has the tag {mention.tag}, but is no zero")
            mention.words = tuple(range(touched.start - shift, touched.stop - shift))
            return
        if (
            is_suffix
            and token - shift > 1
            and is_inflected_particle(self.text, *self.tokens[token])
        ):
            token -= 1
        mention.owner = token - shift if label.has_owner else None
        if mention.tag:
            return
        if mention.role == "obj" or not (touched or mention.role in _ENDINGS):
            mention.tag = "Obj"
        elif is_suffix:
            mention.tag = _tag_of_ending(self.text[span[0] : min(span[1], span[0] + 9)], mention)

    def _next_word(self, label: Label, token: int) -> int:
        after = bisect_left(self.words, token)
        if label.kind == "overt":
            raise FormatError(f"{_named(label)} is overt, but covers no word")
        if after == len(self.words) or self.words[after] >= self.turn_ends[label.turn]:
            raise FormatError(
                f"{_named(label)} stands for a dropped object, but no word follows it in its turn"
            )
        return self.words[after]


def _named(label: Label) -> str:
    name = f"the mention {excerpt(label.mention.id)}" if label.mention.id else "the mention"
    return f"{name} at {label.span[0]} to {label.span[1]} of turn {label.turn}"


def _tag_of_ending(letters: str, zero: Mention) -> str | None:
    if zero.role == "subj" and zero.clause != "matrix":
        return None  # A participle marks its subject with a possessive of the same letters.
    for tag, pattern in _ENDINGS.get(zero.role or "", {}).items():
        if re.fullmatch("['’]?(?:" + pattern.replace("I", "[ıiuü]") + ")", letters.strip()):
            return tag
    return None
