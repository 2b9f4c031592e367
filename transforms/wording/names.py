"""Chooses what to call each entity.

In order of preference: its anchor; its fullest proper name; the speaker who calls it "I"; and its
first noun phrase, without clauses and articles. A pronoun is no name.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from schemas.document import Document, Mention
from schemas.sentence import Sentence, Word, parse_pairs
from transforms.languages import language_in
from transforms.languages.language import Name
from transforms.languages.persons import person_of

_MOST_WORDS = 6
_NOT_AT_AN_END = ("ADP", "AUX", "CCONJ", "PART", "PUNCT", "SCONJ")
_NEVER_NAMES = (*_NOT_AT_AN_END, "DET", "PRON", "INTJ")
_QUOTES = frozenset('"“”«»„')


class Names:
    """Names the entities of one document, which must not change meanwhile."""

    def __init__(self, document: Document) -> None:
        self._document, self._language = document, language_in(document)
        self._chains = document.chains
        self._found: dict[str, Name | None] = {}

    def of(self, entity: str) -> Name | None:
        if entity not in self._found:
            self._found[entity] = self._choose(self._chains[entity])
        return self._found[entity]

    def is_pronoun(self, sentence: Sentence, word: int) -> bool:
        tags = (sentence.upos[word - 1], sentence.xpos[word - 1])
        if tags[0] == "_":
            form = self._language.lower(sentence.forms[word - 1])
            return form in self._language.naming.pronoun_cases
        return "PRON" in tags

    def _choose(self, chain: list[Mention]) -> Name | None:
        sentences = self._document.sentences
        phrases = [
            (mention, sentences[mention.sentence], self._head(mention))
            for mention in chain
            if mention.words
        ]
        nouns = [phrase for phrase in phrases if not self.is_pronoun(*phrase[1:])]
        anchors = [(*each, each[0].words) for each in phrases if each[0].kind == "anchor"]
        proper = [(*each, run) for each in nouns if (run := self._proper_name(*each))]
        if anchors or proper:
            mention, sentence, head, words = max(anchors or proper, key=lambda each: len(each[-1]))
        elif speaker := self._speaker(chain):
            return speaker
        elif nouns:
            # A predicate or a clause says less well who is meant.
            mention, sentence, head = min(nouns, key=lambda n: n[1].upos[n[2] - 1] == "VERB")
            words = self._noun_phrase(mention, sentence, head)
        else:
            return None
        is_proper = bool(proper) or (bool(anchors) and sentence.comment("describes") is None)
        text = self._spelt(sentence, words, head, keeps_capital=is_proper or bool(anchors))
        forms = tuple(each.forms[word - 1] for _, each, word in nouns)
        return Name(text, sentence.word(head), is_proper, forms, mention) if text else None

    def _head(self, mention: Mention) -> int:
        sentence, words = self._document.sentences[mention.sentence], mention.words
        if len(words) > 1 and self._language.head_final:
            content = (w for w in reversed(words) if sentence.upos[w - 1] not in _NOT_AT_AN_END)
            return next(content, words[-1])
        return self._language.head_of(sentence, mention)

    def _proper_name(self, mention: Mention, sentence: Sentence, head: int) -> Sequence[int]:
        """Gives the name that heads a mention: `Ece Tan` in `şirketin sahibi Ece Tan`."""
        if not self._is_name(sentence, head):
            return ()
        words = mention.words
        first = last = head
        while first - 1 in words:
            # Neither `Ali ve Ayşe` nor `Çevre ve Orman Bakanlığı` is its last part.
            step = 2 if sentence.upos[first - 2] == "CCONJ" and first - 2 in words else 1
            if self._joins_name(sentence, first - step, head):
                first -= step
            elif step == 2:
                return self._noun_phrase(mention, sentence, head)
            else:
                break
        while last + 1 in words and self._is_name(sentence, last + 1):
            last += 1
        is_listed = any(sentence.upos[word - 1] == "CCONJ" for word in words if word >= first)
        has_more = last < words[-1] or (first - 1 in words and sentence.forms[first - 2] == ",")
        if is_listed and has_more:
            return self._noun_phrase(mention, sentence, head)
        return range(first, last + 1)

    def _is_name(self, sentence: Sentence, word: int) -> bool:
        form, upos = sentence.forms[word - 1], sentence.upos[word - 1]
        if upos == "PROPN" or sentence.xpos[word - 1] == "PROPN":
            return True
        if not form[:1].isupper() or upos in _NEVER_NAMES:
            return False
        stem, apostrophe, _ = self._language.lower(form).partition("'")
        if apostrophe or upos == "_" or not (_opens(sentence, word) or form.isupper()):
            return True
        # A capital that opens a sentence shows nothing, and a tagger can only guess there.
        is_guess = self._document.analyzer is not None and upos in ("NOUN", "ADJ")
        return stem in self._capitalised or (is_guess and self._language.naming.is_name(stem))

    def _joins_name(self, sentence: Sentence, word: int, head: int) -> bool:
        form, features = sentence.forms[word - 1], parse_pairs(sentence.feats[word - 1])
        if features.get("Case", "Nom") != "Nom" or features.get("Person[psor]", "3") != "3":
            return False
        # A person's name starts after the office: `ÖSYM Başkanı Prof. Atalay Günçe`.
        is_office = "Person[psor]" in features or (form.endswith(".") and len(form) > 2)
        if is_office and "[psor]" not in sentence.feats[head - 1]:
            return False
        is_noun = form[:1].isupper() and sentence.upos[word - 1] == "NOUN"
        return is_noun or self._is_name(sentence, word)

    @cached_property
    def _capitalised(self) -> set[str]:
        """The mentioned words that have a capital inside a sentence, up to any apostrophe."""
        sentences = self._document.sentences
        return {
            self._language.lower(form).partition("'")[0]
            for mention in self._document.mentions
            if len(mention.words) == 1
            and (form := sentences[mention.sentence].forms[mention.words[0] - 1])[:1].isupper()
            and not _opens(sentences[mention.sentence], mention.words[0])
        }

    def _noun_phrase(self, mention: Mention, sentence: Sentence, head: int) -> list[int]:
        def up_to_a_clause(words: Sequence[int]) -> Iterator[int]:
            for word in words[: _MOST_WORDS - 1]:
                upos, form = sentence.upos[word - 1], sentence.forms[word - 1]
                is_listed = form == "-" or (form == "," and has_conjunction)
                if upos in ("VERB", "SCONJ", "PRON") or (upos == "PUNCT" and not is_listed):
                    break
                yield word

        has_conjunction = any(sentence.upos[word - 1] == "CCONJ" for word in mention.words)
        place, naming = mention.words.index(head), self._language.naming
        before = list(up_to_a_clause(mention.words[:place][::-1]))[::-1]
        after = (
            [] if self._language.head_final else list(up_to_a_clause(mention.words[place + 1 :]))
        )
        before = [
            w for w in before if self._language.lower(sentence.forms[w - 1]) not in naming.articles
        ]
        while before and sentence.upos[before[0] - 1] in _NOT_AT_AN_END:
            del before[0]
        while after and sentence.upos[after[-1] - 1] in (*_NOT_AT_AN_END, "DET"):
            del after[-1]
        return [*before, head, *after]

    def _spelt(
        self, sentence: Sentence, words: Sequence[int], head: int, keeps_capital: bool
    ) -> str:
        forms = {word: sentence.forms[word - 1] for word in words}
        forms[head] = self._language.naming.without_case(sentence.word(head))
        first = words[0]
        is_common = forms[first].istitle() and not keeps_capital
        if is_common and _opens(sentence, first) and not self._is_name(sentence, first):
            forms[first] = self._language.lower(forms[first][0]) + forms[first][1:]
        joined = {w for w in words if "SpaceAfter=No" in sentence.misc[w - 1]}
        for token in sentence.multiwords:
            parts = range(token.first, token.last + 1)
            if "".join(sentence.forms[token.first - 1 : token.last]) == token.form:
                joined.update(parts[:-1])
            elif head not in parts and all(word in forms for word in parts):  # `del` as `de el`
                forms |= dict.fromkeys(parts, "") | {token.last: token.form}
                joined.update(parts[:-1])
        return "".join(form + " " * (word not in joined) for word, form in forms.items()).strip()

    def _speaker(self, chain: list[Mention]) -> Name | None:
        sentences = self._document.sentences
        speakers = Counter(
            speaker
            for mention in chain
            if self._says_i(mention) and (speaker := own_voice(sentences[mention.sentence]))
        )
        return speaker_name(speakers.most_common(1)[0][0]) if speakers else None

    def _says_i(self, mention: Mention) -> bool:
        if len(mention.words) != 1:
            return mention.tag in ("A1sg", "P1sg")
        sentence = self._document.sentences[mention.sentence]
        word = mention.words[0]
        return self.is_pronoun(sentence, word) and person_in(sentence.word(word)) == "1sg"


def _opens(sentence: Sentence, word: int) -> bool:
    before = sentence.forms[word - 2] if word > 1 else ""
    return before != "," and not before[-1:].isalnum()


def person_in(pronoun: Word) -> str | None:
    """Gives `1sg` for `ben` and `kendim`, and `1pl` for `hepimiz`."""
    features = pronoun.features
    own = person_of(features.get("Person"), features.get("Number"))
    return person_of(features.get("Person[psor]"), features.get("Number[psor]")) or own


def own_voice(sentence: Sentence) -> str | None:
    """Gives a sentence's speaker, unless it quotes someone, whose "I" is another's."""
    speaker = sentence.speaker
    return speaker if speaker and _QUOTES.isdisjoint(sentence.forms) else None


def speaker_name(speaker: str) -> Name:
    word = Sentence.from_forms([speaker]).word(1)
    return Name(speaker, word._replace(upos="PROPN"), is_proper=True)
