"""What a language gives the rest of the program. The defaults suit one that we know nothing of."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from schemas.document import Mention
from schemas.sentence import Sentence, Word
from transforms.languages.heads import head_word
from transforms.languages.talk import Talk

Span = tuple[int, int]

# No tokeniser makes a longer sentence, and no analyser parses more at once.
MAX_SENTENCE_TOKENS = 120


class Analyzer(Protocol):
    def analyze(self, documents: Sequence[Sequence[Sentence]]) -> Iterator[Sentence]:
        """Yields for each sentence a new one with the analysis, and marker spans as its MISC."""


@dataclass(frozen=True)
class WordClasses:
    """What words say of a referent. Each class and each sense is one bit of a number."""

    bits: Mapping[str, int] = field(default_factory=dict)  # by the name of the class
    senses: Mapping[str, int] = field(default_factory=dict)  # by lemma; synonyms share a bit
    classes_of: Callable[[str, bool], int] = lambda lemma, is_verb: 0  # of a folded lemma
    name_classes: Callable[[str], int] = lambda word: 0  # of a capitalised word, folded

    def mask(self, *names: str) -> int:
        """Gives the bits of those of the named classes that the language has."""
        return sum(self.bits.get(name, 0) for name in set(names))

    def names(self, classes: int) -> list[str]:
        return [name for name, bit in self.bits.items() if classes & bit]


@dataclass(frozen=True)
class MarkerRules:
    """What UD features do not say about a language's markers. Words are in small letters."""

    are_suffixes: bool = False  # every dropped subject or possessor leaves one on its owner
    infers_third_person: bool = False  # a predicate that shows no person is `A3sg`
    bare_words: frozenset[str] = frozenset()  # tagged with a person, though they show none
    negations: frozenset[str] = frozenset()  # as written; they carry a negated nominal's person
    is_question_particle: Callable[[str], bool] = lambda word: False
    pronouns: Mapping[str, str] = field(default_factory=dict)  # the tag of a zero with this FORM
    # A marker's characters in a form, given the lemma and the tag.
    find_suffix: Callable[[str, str, str], Span | None] = lambda form, lemma, tag: None
    # Every suffix that a form's letters can be read as.
    suffixes_in: Callable[[str], frozenset[str]] = lambda form: frozenset()


class Name(NamedTuple):
    """What an entity is called."""

    text: str  # with no case ending
    head: Word  # the word that takes the endings, as the text has it
    is_proper: bool
    forms: tuple[str, ...] = ()  # the heads of all the entity's mentions, which show how it sounds
    mention: Mention | None = None  # where the name was found


@dataclass(frozen=True)
class Naming:
    """How a mention becomes a name, and how that is put into another place. Words are small."""

    articles: frozenset[str] = frozenset()  # left out of a name
    # Third-person pronouns with their UD cases, for a document that has no morphology.
    pronoun_cases: Mapping[str, str] = field(default_factory=dict)
    is_name: Callable[[str], bool] = lambda word: False  # rather than a common word
    without_case: Callable[[Word], str] = lambda word: word.form
    decline: Callable[[Name, str], str] = lambda name, case: name.text  # into a UD case


@dataclass(frozen=True)
class CheckWords:
    """Words that the label checks go by. The defaults are a few English and Spanish ones."""

    # A pattern in a sentence that reports speech, though it has no quotation mark.
    speech: str = r"\b(?:said|says|asked|[Dd]i(?:jo|ce))"
    impersonal: frozenset[str] = frozenset({"haber", "hacer", "bastar", "parecer"})  # lemmas
    individuals: frozenset[str] = frozenset()  # lemmas of nouns that never name a group or a kind
    quantifiers: frozenset[str] = frozenset()  # the noun after one is singular, though it is many
    indefinite: frozenset[str] = frozenset()  # as written; with one, an object needs no case
    frozen: tuple[str, ...] = ()  # starts of words whose possessive stands for no pronoun
    clitics: frozenset[str] = frozenset()  # may own the zero of the word before them


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    name: str
    lower: Callable[[str], str]
    fold: Callable[[str], str]  # `lower`, less the marks that writers put in or leave out at will
    tokenize: Callable[[str], list[list[Span]]]  # a text's sentences, as their tokens' characters
    head_final: bool = False
    is_plainly_foreign: Callable[[Iterable[str]], bool] = lambda forms: False
    # The characters of a word that come before its case ending.
    stem_length: Callable[[Word], int] = lambda word: len(word.form)
    word_classes: WordClasses = WordClasses()
    markers: MarkerRules = MarkerRules()
    check_words: CheckWords = CheckWords()
    naming: Naming = Naming()
    talk: Callable[[], Talk] | None = None  # without it, the rules of the schemes do not run
    analyzer: Callable[[str], Analyzer] | None = None  # loads a model file
    analyzer_model: Path | None = None  # the one that is shipped
    rankers: Mapping[str, Path] = field(default_factory=dict)  # those shipped, by size

    def head_of(self, sentence: Sentence, mention: Mention) -> int:
        """Gives the head of a mention that has words.

        In a head-final language it is the last word, which carries the phrase's case and
        possessive whatever the tree says. Elsewhere it is the source's, or else the tree's.
        """
        if self.head_final or len(mention.words) == 1:
            return mention.words[-1]
        word, empty_node = mention.head or (0, 0)
        if word in mention.words and not empty_node:
            return word
        return head_word(sentence, mention.words)
