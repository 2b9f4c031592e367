"""A document made ready for counting and checking."""

from collections.abc import Callable
from dataclasses import dataclass, field

from schemas.document import MARKER_TAGS, Document, Mention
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
    zeros: list[Mention]
    language: Language
    guessed: set[int]  # the `id` of each zero that has its tag from an analyser
    _firsts: dict[tuple[int, Callable[[str], bool]], int] = field(default_factory=dict)

    @property
    def is_predicted(self) -> bool:
        """Says whether the morphology is an analyser's."""
        return self.document.analyzer is not None

    def has_before(self, sentence: int, word: int, test: Callable[[str], bool]) -> bool:
        """Says whether an earlier word's features pass a test. A sentence is searched once."""
        if (sentence, test) not in self._firsts:
            feats = self.document.sentences[sentence].feats
            passing = (at for at, each in enumerate(feats, 1) if test(each))
            self._firsts[sentence, test] = next(passing, len(feats))
        return self._firsts[sentence, test] < word


def prepare(document: Document, language: str) -> Labels:
    """Finds the markers and tags the zeros, in place."""
    zeros = [mention for mention in document.mentions if mention.kind == "zero"]
    guessed = (
        {id(zero) for zero in zeros if zero.tag not in MARKER_TAGS} if document.analyzer else set()
    )
    detect_markers(document, language)
    profiles = profile_mentions(document, document.mentions)
    return Labels(document, profiles, zeros, language_of(document.language), guessed)


def token_of(sentence: Sentence, word: int) -> tuple[range, str]:
    """Gives the words and the spelling of the surface token that a word is part of."""
    if token := sentence.multiword_of(word):
        return range(token.first, token.last + 1), token.form
    return range(word, word + 1), sentence.forms[word - 1]


def spelled_suffixes(sentence: Sentence, word: int, language: Language) -> frozenset[str]:
    """Gives every suffix that a token's letters can be read as: `P3sg`, `Acc` and so on."""
    return language.markers.suffixes_in(token_of(sentence, word)[1])
