"""Compares phrases with what is known of the anchors: `pembeyi`, `büyük olan`, `sarı kare`."""

from collections.abc import Iterator
from typing import NamedTuple

from schemas.document import Mention
from schemas.sentence import Word
from transforms.schemes.draft import Draft

_SHORTEST_STEM = 3
_LONGEST_WORD = 40
_LONGEST_PHRASE = 6


class Thing(NamedTuple):
    """An anchor that is no speaker."""

    entity: str
    terms: frozenset[str]  # the stems of its description
    noun: str
    is_plural: bool


class Fit(NamedTuple):
    """The things that a phrase fits best."""

    things: list[Thing]
    is_several: bool  # it means them all
    is_other: bool  # it has `diğer` or the like
    is_plain: bool  # nothing but a description, so it refers even if the ranker missed it


class Things:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._talk = draft, draft.talk
        speakers = set(draft.participants.values())
        anchors = (m for m in draft if m.kind == "anchor" and m.entity not in speakers)
        self.by_entity = {each.entity: self._thing(each) for each in anchors}
        self._by_term: dict[str, list[Thing]] = {}
        for thing in self.by_entity.values():
            for term in thing.terms:
                self._by_term.setdefault(term, []).append(thing)

    def _thing(self, anchor: Mention) -> Thing:
        sentence = self._draft.document.sentences[anchor.sentence]
        words = [sentence.word(word) for word in anchor.words]
        if sentence.comment("describes"):
            stems = [self._talk.plain(each.form) for each in words]
            stems += [self._talk.plain(each.lemma) for each in words if each.upos != "VERB"]
            stems.append(self._talk.plain(words[-1].lemma))
        else:
            stems = self._talk.words_of_name(words[-1].form) or [""]
        terms = [self._talk.synonyms.get(stem, stem) for stem in stems]
        is_plural = words[-1].features.get("Number") == "Plur"
        kept = (
            frozenset(term for term in terms if len(term) > 1)
            - self._talk.articles
            - self._talk.joiners
        )
        return Thing(anchor.entity, kept, terms[-1], is_plural)

    def siblings(self, thing: Thing) -> list[Thing]:
        """Gives the other things of its kind."""
        kind = self._by_term.get(thing.noun, ())
        return [each for each in kind if each.noun == thing.noun and each is not thing]

    def _term(self, word: Word) -> str | None:
        """Gives the stem of a word, if a description or the table of looks has it."""
        form = self._talk.plain(word.form)[:_LONGEST_WORD]
        stems = [form, self._talk.plain(word.lemma)] if word.upos != "VERB" else [form]
        for end in range(len(form) - 1, _SHORTEST_STEM - 1, -1):
            # One letter after a short stem may be another word: `kap`, `kapı`.
            is_sure = len(form) > _SHORTEST_STEM + 1 or form[:end] == self._talk.plain(word.lemma)
            if is_sure:
                stems += self._talk.stems_before(form, end)
        known = (self._talk.synonyms.get(stem, stem) for stem in stems)
        return next(
            (term for term in known if term in self._by_term or term in self._talk.kinds), None
        )

    def phrases(self, index: int) -> Iterator[tuple[int, int]]:
        """Yields the first and last word of each run of describing words in a sentence."""
        sentence, plain = self._draft.document.sentences[index], self._draft.plain[index]
        first = None
        terms = [self._term(word) for word in sentence.words] + [None]
        for at, (word, text) in enumerate(zip(sentence.words, plain, strict=True)):
            is_head = terms[at] or (first and self._talk.is_empty_head(text))
            if not (
                is_head
                or text in self._talk.determiners
                or text in self._talk.counts
                or text in self._talk.articles
            ):
                first = None
                continue
            first = first or word.id
            goes_on = terms[at + 1] or any(map(self._talk.is_empty_head, plain[at + 1 : at + 2]))
            is_bare = self._talk.synonyms.get(text, text) == terms[at]
            if is_head and not (is_bare and goes_on):
                yield first, word.id
                first = None

    def fit(self, index: int, words: tuple[int, ...]) -> Fit | None:
        sentence, plain = self._draft.document.sentences[index], self._draft.plain[index]
        own = self._own_words(index, words)
        head, texts = sentence.word(own[-1]), [plain[word - 1] for word in own]
        noun = self._term(head)
        if not (noun or self._talk.is_empty_head(texts[-1])):
            return None
        terms = {term for word in own if (term := self._term(sentence.word(word)))}
        things = (
            self._by_term.get(noun, ())
            if noun
            else (t for term in sorted(terms) for t in self._by_term.get(term, ()))
        )
        scores = {
            thing: len(terms & thing.terms) + (thing.noun == noun) / 2
            for thing in things
            if not self._contradicts(terms, thing.terms)
        }
        top = max(scores.values(), default=0)
        best = [thing for thing, score in scores.items() if score == top]
        is_indefinite = not self._talk.articles.isdisjoint(texts)
        if not best or (is_indefinite and not terms <= best[0].terms):
            return None
        is_counted = not self._talk.counts.isdisjoint(texts)
        is_plural = is_counted or head.features.get("Number") == "Plur"
        if matching := [thing for thing in best if thing.is_plural == is_plural]:
            best, is_plural = matching, False
        if is_plural and len(best) < 2:
            return None
        has_ending = noun != self._talk.synonyms.get(texts[-1], texts[-1]) and head.upos != "VERB"
        is_plain = not is_indefinite and (
            (noun == best[0].noun and (has_ending or len(terms) > 1))
            or (has_ending and self._talk.kinds.get(noun or "") == "colour")
            or not noun
        )
        return Fit(best, is_plural, any(map(self._talk.is_the_other, texts)), is_plain)

    def _own_words(self, index: int, words: tuple[int, ...]) -> tuple[int, ...]:
        """Leaves out a possessor, and what else is inflected before the head's own modifiers."""
        sentence = self._draft.document.sentences[index]
        own = words[-_LONGEST_PHRASE:]
        for at in range(len(own) - 2, -1, -1):
            word = sentence.word(own[at])
            is_known = self._talk.plain(word.form) in self._by_term
            if word.features.get("Case", "Nom") != "Nom" and not is_known:
                return own[at + 1 :]
        return own

    def _contradicts(self, said: set[str], known: frozenset[str]) -> bool:
        """`mavi` contradicts a thing that has a colour and is not blue."""
        kinds = {self._talk.kinds[term] for term in known if term in self._talk.kinds}
        return any(self._talk.kinds.get(term) in kinds for term in said - known)
