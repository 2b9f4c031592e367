"""A document made ready for counting and checking."""

from collections.abc import Iterator
from dataclasses import dataclass

from schemas.document import MARKER_TAGS, Document, Marker, Mention
from schemas.sentence import Sentence
from transforms.analysis.markers import detect_markers
from transforms.features.profiles import Profile, profile_mentions
from transforms.languages import Language, language_of

# A mention to look at, and why.
Alarm = tuple[Mention, str]


@dataclass(frozen=True)
class Labels:
    document: Document
    profiles: list[Profile]  # one a mention
    markers: list[list[Marker]]  # by sentence
    language: Language
    guessed: set[int]  # the `id` of each zero that has its tag from an analyser

    @property
    def is_predicted(self) -> bool:
        """Says whether the morphology is an analyser's."""
        return self.document.analyzer is not None

    def zeros(self) -> Iterator[Mention]:
        return (mention for mention in self.document.mentions if mention.is_zero)


def prepare(document: Document, language: str) -> Labels:
    """Finds the markers and tags the zeros, in place."""
    guessed = {
        id(mention)
        for mention in (document.mentions if document.analyzer else ())
        if mention.is_zero and mention.tag not in MARKER_TAGS
    }
    detect_markers(document, language)
    markers: list[list[Marker]] = [[] for _ in document.sentences]
    for marker in document.markers:
        markers[marker.sentence].append(marker)
    profiles = profile_mentions(document, document.mentions)
    return Labels(document, profiles, markers, language_of(document.language), guessed)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def token_of(sentence: Sentence, word: int) -> tuple[range, str]:
    """Gives the words and the spelling of the surface token that a word is part of."""
    for token in sentence.multiwords:
        if token.first <= word <= token.last:
            return range(token.first, token.last + 1), token.form
    return range(word, word + 1), sentence.forms[word - 1]


def spelled_suffixes(sentence: Sentence, word: int, language: Language) -> frozenset[str]:
    """Gives every suffix that a token's letters can be read as: `P3sg`, `Acc` and so on."""
    return language.markers.suffixes_in(token_of(sentence, word)[1])
