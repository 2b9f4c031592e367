"""A ranker's mentions while the steps of a scheme correct them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, count

from schemas.document import MARKER_TAGS, Document, Mention
from schemas.sentence import Word
from transforms.languages import language_in
from transforms.languages.talk import Talk


class Draft:
    """Holds copies of a resolved document's mentions. Only those that a model linked may move."""

    def __init__(self, document: Document, mode: str) -> None:
        self.document = document
        self.language = language_in(document)
        self.mode = mode
        self.by_sentence = [list(map(replace, each)) for each in document.mentions_by_sentence()]
        self.participants: dict[str, str] = {}  # each speaker's entity
        self.parts: dict[str, tuple[str, ...]] = {}  # the entities that make up a group
        self.vocatives: set[tuple[int, int]] = set()  # sentences and words
        self._taken = {mention.entity for mention in document.mentions}
        self._groups: dict[frozenset[str], str] = {}
        self._numbers = count(1)

    def __iter__(self) -> Iterator[Mention]:
        return chain.from_iterable(self.by_sentence)

    @cached_property
    def talk(self) -> Talk:
        assert self.language.talk, "a scheme runs no step in a language without one"
        return self.language.talk()

    @cached_property
    def plain(self) -> list[list[str]]:
        """Each sentence's words, as `talk` wants them."""
        plain = self.talk.plain if self.language.talk else self.language.fold
        return [list(map(plain, each.forms)) for each in self.document.sentences]

    @cached_property
    def spoken(self) -> list[int]:
        """The sentences that hold no anchors."""
        sentences = enumerate(self.document.sentences)
        return [index for index, each in sentences if each.comment("anchors") is None]

    @property
    def finds_phrases(self) -> bool:
        return self.mode == "all"

    @property
    def finds_zeros(self) -> bool:
        return self.mode != "links"

    def chains(self) -> dict[str, list[Mention]]:
        return replace(self.document, mentions=list(self)).chains

    def head(self, mention: Mention) -> Word:
        """Gives a phrase's last word, or a zero's owner."""
        return self.document.sentences[mention.sentence].word(place_of(mention) or 1)

    def speaker(self, mention: Mention) -> str | None:
        return self.document.sentences[mention.sentence].speaker

    def last_word(self, mention: Mention) -> str:
        return self.plain[mention.sentence][mention.words[-1] - 1] if mention.words else ""

    def person(self, mention: Mention) -> str | None:
        """Gives `1sg`, `2sg`, `1pl` or `2pl`, and None for the third person."""
        if mention.tag in MARKER_TAGS:
            return mention.tag[1:] if mention.tag[1] != "3" else None
        is_one_word = mention.kind == "overt" and len(mention.words) == 1
        return self.talk.person_of_pronoun(self.last_word(mention)) if is_one_word else None

    def new_entity(self, name: str = "") -> str:
        """Gives an entity that no mention has yet, with that name if it is free."""
        while not name or name in self._taken:
            name = f"{self.document.entity_prefix}e{next(self._numbers)}"
        self._taken.add(name)
        return name

    def group_of(self, parts: tuple[str, ...]) -> str:
        """Gives the entity that these make up, in whatever order."""
        if frozenset(parts) not in self._groups:
            entity = self._groups[frozenset(parts)] = self.new_entity()
            self.parts[entity] = parts
        return self._groups[frozenset(parts)]

    def add(self, mention: Mention, confidence: float) -> Mention:
        mention.entity = mention.entity or self.new_entity()
        mention.predicted, mention.link_predicted, mention.confidence = True, True, confidence
        self.by_sentence[mention.sentence].append(mention)
        self.by_sentence[mention.sentence].sort(key=lambda each: each.position)
        return mention

    def add_phrase(self, sentence: int, first: int, last: int, confidence: float) -> Mention | None:
        """Adds the words as a mention, unless they cross or repeat one."""
        for other in self.by_sentence[sentence]:
            start, end = (other.words[0], other.words[-1]) if other.words else (0, 0)
            if end == last or start < first <= end < last or first < start <= last < end:
                return None
        words = tuple(range(first, last + 1))
        return self.add(Mention("", sentence, words, head=(last, 0)), confidence)

    def remove(self, is_false: Callable[[Mention], bool]) -> None:
        """Takes out mentions that a model found."""
        for mentions in self.by_sentence:
            mentions[:] = [m for m in mentions if not (is_found(m) and is_false(m))]


def is_found(mention: Mention) -> bool:
    return mention.predicted and mention.link_predicted


def place_of(mention: Mention) -> int:
    """Gives the last word of a phrase or the owner of a zero, and 0 if there is neither."""
    return mention.words[-1] if mention.words else mention.owner or 0


def is_agreement(mention: Mention) -> bool:
    return mention.tag in MARKER_TAGS and mention.tag[0] == "A"


def move(mention: Mention, entity: str, confidence: float) -> None:
    """Gives a mention the entity that a rule chose, unless its own was given."""
    if mention.link_predicted:
        mention.entity, mention.confidence = entity, confidence
