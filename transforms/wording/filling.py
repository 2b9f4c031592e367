"""Puts the names of entities into a text, in brackets, where it has only a pronoun or none.

A dropped pronoun gets its entity's name before the word that owns it: `[Elif'in] Çantasını`. One
whose subject or genitive is written gets nothing. An overt third-person pronoun gets the name
behind it, in its own case: `ona [Elif'e]`. A dropped "I" or "you" with no name gets the pronoun.
"""

from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple

from schemas.document import MARKER_TAGS, Document, Marker, Mention
from schemas.errors import UsageError
from schemas.sentence import Sentence, Word
from transforms.analysis.analyzers import analyze_documents
from transforms.analysis.markers import detect_markers
from transforms.languages.language import Name
from transforms.wording.names import Names, own_voice, person_in, speaker_name
from transforms.wording.offsets import Offsets

# By a zero's kind, in the order in which the names stand before one word.
_CASES = {"A": "Nom", "O": "Acc", "P": "Gen"}
_REFERRING_TYPES = ("Prs", "Dem")


class Insertion(NamedTuple):
    at: int  # in the running text
    order: int
    text: str  # with its brackets and its space


def filled(document: Document, min_confidence: float = 0.0) -> str:
    """Gives the running text with its insertions, and every other character as it was."""
    filling = Filling(_analysed(document), min_confidence)
    pieces: list[str] = []
    done = 0
    for at, _, text in filling.insertions():
        pieces += (filling.text[done:at], text)
        done = at
    return "".join(pieces) + filling.text[done:]


def _analysed(document: Document) -> Document:
    """Only an analysis says where a name's ending starts, and which subjects are written."""
    if not document.mentions or document.has_morphology:
        return document
    copy = deepcopy(document)
    analyze_documents([copy], Counter())
    detect_markers(copy)
    return copy


class Filling:
    def __init__(self, document: Document, min_confidence: float) -> None:
        if not 0 <= min_confidence <= 1:
            raise UsageError(f"a confidence is from 0 to 1, not {min_confidence!r}")
        self._document, self._min_confidence = document, min_confidence
        self._offsets, self._names = Offsets(document), Names(document)
        self._language, self.text = self._offsets.language, self._offsets.text
        self._by_sentence = document.mentions_by_sentence()
        self._pronouns = {tag: form for form, tag in self._language.markers.pronouns.items()}

    def insertions(self) -> list[Insertion]:
        found: list[Insertion | None] = []
        taken = set()
        for mention in self._document.mentions:
            if mention.is_zero:
                marker = self._offsets.marker_of(mention)
                taken.add(marker)
                found.append(self._for_zero(mention, marker))
            elif mention.kind == "overt" and len(mention.words) == 1:
                found.append(self._for_pronoun(mention))
        found += (self._for_marker(each) for each in self._document.markers if each not in taken)
        return sorted(set(filter(None, found)))

    def _name(self, mention: Mention) -> Name | None:
        """Gives the entity's name if the link to it is sure enough."""
        name = self._names.of(mention.entity)
        ends = [mention]
        if name and name.mention and name.mention.position > mention.position:
            ends.append(name.mention)  # The link was made from there, backwards.
        chances = (each.confidence for each in ends if each.confidence is not None)
        return name if min(chances, default=1.0) >= self._min_confidence else None

    def _for_pronoun(self, mention: Mention) -> Insertion | None:
        sentence = self._document.sentences[mention.sentence]
        word = sentence.word(mention.words[0])
        if not self._names.is_pronoun(sentence, word.id) or not _is_third_person(word):
            return None
        if not (name := self._name(mention)):
            return None
        naming = self._language.naming
        case = word.features.get("Case") or naming.pronoun_cases.get(
            self._language.lower(word.form)
        )
        end = self._offsets.token(mention.sentence, word.id)[1]
        return Insertion(end, -1, f" [{naming.decline(name, case or 'Nom')}]")

    def _for_zero(self, zero: Mention, marker: Marker | None) -> Insertion | None:
        tag = zero.tag or "Pro"
        if tag == "Pro":
            tag = marker.tag if marker else "A"
        if zero.owner and tag != "Obj" and self._is_written(zero, zero.owner, tag, marker):
            return None
        text = self._wording(self._name(zero), zero.sentence, tag)
        if zero.owner:
            return self._before(zero.sentence, zero.owner, tag, text)
        after = zero.empty_nodes[0][0] if zero.empty_nodes else 0
        last = len(self._document.sentences[zero.sentence])
        return self._before(zero.sentence, min(after + 1, last), tag, text)

    def _for_marker(self, marker: Marker) -> Insertion | None:
        """A ranker leaves out what corefers with nothing, but "I" and "you" are known anyway."""
        sentence = self._document.sentences[marker.sentence]
        is_own = marker.tag[0] == "P" and self._names.is_pronoun(sentence, marker.word)  # `kendim`
        if marker.tag[1] == "3" or is_own or self._has_pronoun(marker):
            return None
        form, rules = sentence.forms[marker.word - 1], self._language.markers
        if marker.tag == "P2sg" and self._is_doubtful(marker, form):
            return None
        # A short foreign text is taken for the default language, whose suffixes it lacks.
        start, end = self._offsets.token(marker.sentence, marker.word)
        is_given = rules.are_suffixes and self._document.analyzer is None
        if is_given and not rules.find_suffix(self.text[start:end], "", marker.tag):
            return None
        is_particle = marker.word > 1 and rules.is_question_particle(self._language.lower(form))
        text = self._wording(None, marker.sentence, marker.tag)
        return self._before(marker.sentence, marker.word - is_particle, marker.tag, text)

    def _is_doubtful(self, marker: Marker, form: str) -> bool:
        """`evin` is "your house" or "of the house", and only a listener settles it."""
        has_listener = self._document.sentences[marker.sentence].speaker or any(
            each.tag == "A2sg" for each in self._offsets.markers_in(marker.sentence)
        )
        if has_listener or self._document.analyzer is None:
            return False
        return not self._language.markers.suffixes_in(form).isdisjoint(("Gen", "P3sg"))

    def _wording(self, name: Name | None, sentence: int, tag: str) -> str | None:
        # "My girl" is what another calls the one who says "I" or is called "you".
        if name and tag[1:2] in ("1", "2") and name.head.features.get("Person[psor]") in ("1", "2"):
            name = None
        speaker = own_voice(self._document.sentences[sentence]) if tag[1:] == "1sg" else None
        name = name or (speaker_name(speaker) if speaker else None)
        if name:
            return self._language.naming.decline(name, _CASES[tag[0]])
        return self._pronouns.get(tag) if tag in MARKER_TAGS and tag[1] != "3" else None

    def _before(self, sentence: int, word: int, tag: str, text: str | None) -> Insertion | None:
        start = self._offsets.token(sentence, word)[0]
        return Insertion(start, list(_CASES).index(tag[0]), f"[{text}] ") if text else None

    def _is_written(self, zero: Mention, owner: int, tag: str, marker: Marker | None) -> bool:
        """Says whether the subject or the genitive that a zero agrees with is in the sentence."""
        if marker and marker.tag[1] != "3":
            if self._has_pronoun(marker):
                return True
        elif marker and marker.status == "overt":
            return True
        sentence = self._document.sentences[zero.sentence]
        is_compound = marker is not None and marker.status == "compound"
        # The parser may have missed what the chain shows.
        start = self._clause_start(zero.sentence, owner, tag)
        for other in self._by_sentence[zero.sentence]:
            if other.entity == zero.entity and other.words and start < other.words[-1] < owner:
                last = sentence.word(self._language.head_of(sentence, other))
                case, is_next = last.features.get("Case"), other.words[-1] == owner - 1
                if tag[0] == "A" and case in ("Nom", None) and not last.deprel.startswith("ob"):
                    return True
                needs_no_case = is_compound or last.upos == "_" or "Reflex" in last.features
                is_bare = (
                    needs_no_case and case in ("Nom", None) and (is_next or last.head == owner)
                )
                if tag[0] == "P" and (case == "Gen" or is_bare):
                    return True
        return False

    def _clause_start(self, sentence: int, word: int, tag: str) -> int:
        """Gives the last word before this one that has a marker of the same kind and person."""
        earlier = (
            marker.word
            for marker in self._offsets.markers_in(sentence)
            if marker.tag[:2] == tag[:2] and max(marker.word, marker.predicate) < word
            if not self._names.is_pronoun(self._document.sentences[sentence], marker.word)
        )
        return max(earlier, default=0)

    def _has_pronoun(self, marker: Marker) -> bool:
        """Says whether a first or second person is written. A parser takes any noun for it."""
        is_trusted = self._document.analyzer is None or marker.tag.endswith("pl")
        if marker.status == "overt" and is_trusted:
            return True
        case = _CASES[marker.tag[0]]
        return any(
            word.features.get("Case", "Nom") == case
            and (person_in(word) or "")[:1] == marker.tag[1]
            for word in self._pronouns_near(marker)
        )

    def _pronouns_near(self, marker: Marker) -> Iterator[Word]:
        sentence: Sentence = self._document.sentences[marker.sentence]
        start = self._clause_start(marker.sentence, min(marker.word, marker.predicate), marker.tag)
        for word, head in enumerate(sentence.heads, 1):
            is_near = start < word < marker.word or head in (marker.word, marker.predicate)
            if is_near and self._names.is_pronoun(sentence, word):
                yield sentence.word(word)


def _is_third_person(pronoun: Word) -> bool:
    features = pronoun.features
    # `kendi evi` is "her own house", and `se` in `se levantó` belongs to the verb.
    is_bare = features.get("Case", "Nom") == "Nom" and "subj" not in pronoun.deprel
    if "Reflex" in features and (is_bare or "Person[psor]" not in features):
        return False
    person = person_in(pronoun) or features.get("Person", "3")
    return features.get("PronType", "Prs") in _REFERRING_TYPES and person[0] == "3"
