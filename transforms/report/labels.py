"""A document made ready for counting and checking."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from schemas.document import MARKER_TAGS, Document, Marker, Mention
from schemas.sentence import Sentence
from transforms.analysis.markers import detect_markers
from transforms.features.profiles import Profile, folded, profile_mentions
from transforms.languages.turkish.morphology.readings import cut
from transforms.languages.turkish.recognition import is_plainly_foreign

# A mention to look at, and why.
Alarm = tuple[Mention, str]


@dataclass(frozen=True)
class Labels:
    document: Document
    profiles: list[Profile]  # one a mention
    markers: list[list[Marker]]  # by sentence
    is_turkish: bool
    guessed: set[int]  # the `id` of each zero that has its tag from an analyser

    @property
    def is_predicted(self) -> bool:
        """Says whether the morphology is an analyser's."""
        return self.document.analyzer is not None

    def zeros(self) -> Iterator[Mention]:
        return (mention for mention in self.document.mentions if mention.is_zero)


def prepare(document: Document, language: str) -> Labels:
    """Finds the markers and tags the zeros, in place. Plainly foreign text is not Turkish."""
    words = (form for s in document.sentences if not s.comment("anchors") for form in s.forms)
    is_turkish = language == "tr" and not is_plainly_foreign(words)
    guessed = {
        id(mention)
        for mention in (document.mentions if document.analyzer else ())
        if mention.is_zero and mention.tag not in MARKER_TAGS
    }
    detect_markers(document, "tr" if is_turkish else "other")
    markers: list[list[Marker]] = [[] for _ in document.sentences]
    for marker in document.markers:
        markers[marker.sentence].append(marker)
    profiles = profile_mentions(document, document.mentions)
    return Labels(document, profiles, markers, is_turkish, guessed)


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def token_of(sentence: Sentence, word: int) -> tuple[range, str]:
    """Gives the words and the spelling of the surface token that a word is part of."""
    for token in sentence.multiwords:
        if token.first <= word <= token.last:
            return range(token.first, token.last + 1), token.form
    return range(word, word + 1), sentence.forms[word - 1]


def spelled_suffixes(sentence: Sentence, word: int) -> frozenset[str]:
    """Gives every suffix that a Turkish token's letters can be read as: `P3sg`, `Acc` and so on."""
    return suffixes_in(token_of(sentence, word)[1])


@lru_cache(maxsize=1 << 14)
def suffixes_in(form: str) -> frozenset[str]:
    endings = (ending for _, endings in cut(folded(form)) for ending in endings)
    return frozenset(suffix for ending in endings for suffix in ending.inflection.suffixes)
