"""Finds the characters of mentions in a document's running text."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from functools import cached_property
from operator import attrgetter

from schemas.document import MARKER_TAGS, Document, Marker, Mention
from schemas.sentence import Multiword, Sentence
from transforms.analysis.zero_tags import match_zeros
from transforms.languages import Language, language_in
from transforms.languages.language import Span
from transforms.wording.running_text import RunningText, running_text

_SENTENCE = attrgetter("sentence")


class Offsets:
    """Places the mentions of one document, which must not change meanwhile."""

    def __init__(self, document: Document, laid_out: RunningText | None = None) -> None:
        self.document = document
        self.text, self.words = laid_out or running_text(document)

    @cached_property
    def language(self) -> Language:
        return language_in(self.document)

    def of(self, mention: Mention) -> Span:
        """Gives a phrase from its first word to its last, and a zero's suffix.

        What has no letters gets an empty span: at the end of the word that owns it, or else where
        its source placed it.
        """
        words = self.words(mention.sentence)
        if mention.words:
            return words[mention.words[0] - 1][0], words[mention.words[-1] - 1][1]
        if mention.owner:
            suffix = self._suffix(mention, mention.owner)
            if suffix and suffix[0] < suffix[1]:
                return suffix
        after = mention.owner or (mention.empty_nodes[0][0] if mention.empty_nodes else 0)
        sentence_start = words[0][0] if words else 0
        at = self.token(mention.sentence, after)[1] if after else sentence_start
        return at, at

    def token(self, sentence: int, word: int) -> Span:
        """Gives the characters of the surface token that a word is part of."""
        token, words = token_of(self.document.sentences[sentence], word), self.words(sentence)
        return words[token.first - 1][0], words[token.last - 1][1]

    def marker_of(self, zero: Mention) -> Marker | None:
        """Gives the marker that a zero stands for, if the morphology shows one."""
        near = replace(self.document, markers=self.markers_in(zero.sentence))
        return next((marker for _, marker in match_zeros(near, [zero])), None)

    def markers_in(self, sentence: int) -> list[Marker]:
        markers = self.document.markers
        first = bisect_left(markers, sentence, key=_SENTENCE)
        return markers[first : bisect_right(markers, sentence, first, key=_SENTENCE)]

    def _suffix(self, zero: Mention, owner: int) -> Span | None:
        if zero.tag not in MARKER_TAGS:
            return None
        start, end = self.token(zero.sentence, owner)
        if zero.span and self.text is self.document.text and start < zero.span[0] < end:
            return zero.span[0], min(zero.span[1], end)  # what a labeller chose
        marker = self.marker_of(zero)
        if marker and marker.span and marker.tag[1:] == zero.tag[1:]:
            start, end = self.words(zero.sentence)[marker.word - 1]
            form = self.document.sentences[zero.sentence].forms[marker.word - 1]
            if self.text[start:end] == form:
                return min(start + marker.span[0], end), min(start + marker.span[1], end)
        return self._suffix_by_rule(zero.sentence, marker.word if marker else owner, zero.tag)

    def _suffix_by_rule(self, index: int, word: int, tag: str) -> Span | None:
        sentence = self.document.sentences[index]
        start, end = self.token(index, word)
        lemma = sentence.lemmas[token_of(sentence, word).first - 1]
        # A participle marks its subject with a possessive.
        for marker in dict.fromkeys((tag, "P" + tag[1:]) if tag != "A3sg" else (tag,)):
            if span := self.language.markers.find_suffix(self.text[start:end], lemma, marker):
                return start + span[0], start + span[1]
        return None


def token_of(sentence: Sentence, word: int) -> Multiword:
    """Gives the surface token that a word is part of."""
    holding = (token for token in sentence.multiwords if token.first <= word <= token.last)
    return next(holding, None) or Multiword(word, word, sentence.forms[word - 1])


# The sentences that were last spelt out, as they were then, and their text. Comparing is far
# quicker than spelling out, and a caller asks about one document's mentions in a row.
_latest: tuple[list[list[list]], RunningText] | None = None


def offsets_of(document: Document, mention: Mention) -> Span:
    """Places one mention. `Offsets` is quicker for all of a document's."""
    global _latest
    if document.text is not None:
        return Offsets(document).of(mention)
    spelling: list[list[list]] = [
        [each.forms, each.misc, each.comments, each.multiwords] for each in document.sentences
    ]
    latest = _latest
    if latest is None or latest[0] != spelling:
        latest = _latest = [list(map(list, each)) for each in spelling], running_text(document)
    return Offsets(document, latest[1]).of(mention)
