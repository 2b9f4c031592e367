"""Finds personal and possessive markers in the UD morphology that a document has.

A possessive is `Person[psor]` with `Number[psor]`. Agreement is `Person` with `Number` on a finite
verb or auxiliary, or a first or second person on a nominal: `Person=3` on a noun is its own. A
surface token has one agreement marker, and there a person other than 3sg wins. In `biliyor
musunuz` the marker is on the particle alone. A Turkish predicate that shows no person (`Annem
doktor`) has an inferred `A3sg`. An analyser may give a marker's characters within its word in
MISC, as `PossSpan=4-5` and `AgrSpan=5-8`, the end exclusive, and `PossFixed=Yes` for the possessive
of a compound that is written as one word.

A verb is finite with `VerbForm=Fin`, or with no `VerbForm` but `Tense`, `Mood` or no `Case`. The
inferred `A3sg` goes to a nominal or adverb with a subject, a nominal root that is no name before
final punctuation, `değil`, and a root that is tagged as a participle. Without a tree, agreement is
overt if a nominative stands since the last agreement, and a possessive goes by the word before.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from operator import attrgetter

from schemas.document import Document, Marker, MarkerStatus
from schemas.sentence import Sentence, parse_pairs
from schemas.undecoded import COREFERENCE, Decoded, Undecoded
from transforms.analysis.zero_tags import tag_zeros
from transforms.languages import DEFAULT_LANGUAGE, Language, settle_language
from transforms.languages.persons import person_of, shown_tags

_NOMINALS = ("NOUN", "PROPN", "PRON", "NUM", "ADJ")
_CLIMBED = ("aux", "cop", "compound")
_WORD = attrgetter("word")
_SPAN = re.compile(r"(\d{1,6})-(\d{1,6})").fullmatch


def detect_markers(document: Document, language: str = DEFAULT_LANGUAGE) -> None:
    """Settles the language, sets `document.markers`, and gives each zero that lacks one its tag."""
    settled = settle_language(document, language)
    document.markers = [
        marker
        for index, sentence in _prose(document.sentences)
        for marker in sentence_markers(sentence, index, settled)
    ]
    tag_zeros(document)


def detect_markers_on_demand(document: Document, language: str = DEFAULT_LANGUAGE) -> None:
    """Is `detect_markers`, put off for as long as the document's mentions are not decoded."""
    undecoded = COREFERENCE.decoder_of(document)
    if not undecoded or document.other_layers:
        detect_markers(document, language)
        return
    settled = settle_language(document, language)
    sentences = document.sentences.copy()
    bare = Document(document.id, sentences, language=settled.code, analyzer=document.analyzer)
    decode, count = partial(_detected, undecoded, bare), partial(_count, sentences, settled)
    COREFERENCE.defer(document, replace(undecoded, decode=decode, count_markers=count))


def _detected(undecoded: Undecoded, bare: Document) -> Decoded:
    mentions, _, as_read = undecoded.decode()
    detect_markers(document := replace(bare, mentions=mentions))
    return mentions, document.markers, as_read


def _count(sentences: list[Sentence], language: Language) -> int:
    """Finds the markers, but not their statuses."""
    count = 0
    for _, sentence in _prose(sentences):
        possessives, agreement = _shown(sentence, language)
        if language.markers.infers_third_person:
            predicates = {word: _predicate(sentence, word, language) for word in agreement}
            agreement |= _inferred(sentence, predicates, _subjects(sentence), language)
        count += len(possessives) + len(agreement)
    return count


def _prose(sentences: list[Sentence]) -> Iterator[tuple[int, Sentence]]:
    return ((n, each) for n, each in enumerate(sentences) if each.comment("anchors") is None)


def _shown(sentence: Sentence, language: Language) -> tuple[dict[int, str], dict[int, str]]:
    """Gives the possessive and the agreement markers that the features show, by word."""
    possessives: dict[int, str] = {}
    persons: dict[int, str] = {}
    for word, feats in enumerate(sentence.feats, 1):
        if "Person" in feats:
            possessive, person = shown_tags(sentence.upos[word - 1], feats)
            if possessive:
                possessives[word] = possessive
            if person:
                persons[word] = person
    return possessives, persons and _agreement(sentence, persons, language)


def _subjects(sentence: Sentence) -> set[int | None]:
    """Gives the words that have a subject."""
    relations = enumerate(sentence.deprels)
    return {sentence.heads[index] for index, relation in relations if "subj" in relation}


def sentence_markers(sentence: Sentence, index: int, language: Language) -> list[Marker]:
    """Gives a sentence's markers by word, the possessive first."""
    possessives, agreement = _shown(sentence, language)
    predicates = {word: _predicate(sentence, word, language) for word in agreement}
    subjects, misc = _subjects(sentence), sentence.misc
    infers = language.markers.infers_third_person
    inferred = _inferred(sentence, predicates, subjects, language) if infers else {}
    markers = []
    children = _children(sentence) if possessives else {}
    for word, tag in possessives.items():
        status = _possessor_status(sentence, word, tag, children, language)
        span = _span(misc[word - 1], "PossSpan") if "Span" in misc[word - 1] else None
        markers.append(Marker(index, word, tag, status, False, word, span))
    for word, tag in (agreement | inferred if inferred else agreement).items():
        predicate = predicates.get(word) or _predicate(sentence, word, language)
        if sentence.heads[word - 1] is None:
            is_overt = _follows_subject(sentence, predicate, agreement)
        else:
            is_overt = predicate in subjects or word in subjects
        status = "overt" if is_overt else "dropped"
        span = _span(misc[word - 1], "AgrSpan") if "Span" in misc[word - 1] else None
        markers.append(Marker(index, word, tag, status, word in inferred, predicate, span))
    if possessives or inferred:
        markers.sort(key=_WORD)
    return markers


def _span(misc: str, key: str) -> tuple[int, int] | None:
    span = _SPAN(parse_pairs(misc).get(key, ""))
    return (int(span[1]), int(span[2])) if span else None


def _agreement(sentence: Sentence, found: dict[int, str], language: Language) -> dict[int, str]:
    """Keeps, of the words whose features show agreement, those that carry the marker."""
    token_start: dict[int, int] = {}
    for token in sentence.multiwords:
        if not found.keys().isdisjoint(words := range(token.first, token.last + 1)):
            carriers = [word for word in words if word in found]
            token_start |= dict.fromkeys(carriers, token.first)
            if len(carriers) > 1:
                _keep_one(found, carriers)
    for word in list(found):
        first = token_start.get(word, word)
        if _is_bare(sentence.forms[word - 1], language) and word not in token_start:
            del found[word]
        elif first - 1 in found and _is_particle(sentence, first, language):
            _keep_one(found, [first - 1, word])
    return found


@lru_cache(maxsize=1 << 14)
def _is_bare(form: str, language: Language) -> bool:
    return language.lower(form) in language.markers.bare_words


def _keep_one(found: dict[int, str], words: list[int]) -> None:
    winner = max(words, key=lambda word: (found[word] != "A3sg", word), default=None)
    for word in words:
        if word != winner:
            del found[word]


def _is_particle(sentence: Sentence, word: int, language: Language) -> bool:
    is_auxiliary = sentence.upos[word - 1] == "AUX"
    return is_auxiliary and language.markers.is_question_particle(
        language.lower(sentence.forms[word - 1])
    )


def _predicate(sentence: Sentence, word: int, language: Language) -> int:
    """Climbs from an auxiliary, copula or light verb to the word that takes the subject."""
    if sentence.upos[word - 1] != "AUX" and not sentence.deprels[word - 1].startswith(_CLIMBED):
        return word
    for _ in range(3):
        head, relation = sentence.heads[word - 1], sentence.deprels[word - 1]
        is_light_verb = relation.startswith("compound") and sentence.upos[word - 1] == "VERB"
        if head and (is_light_verb or relation.startswith(("aux", "cop"))):
            if sentence.upos[word - 1] == "VERB" and _has_own_subject(sentence, head, relation):
                break
            word = head
        elif word > 1 and _is_particle(sentence, word, language):
            word -= 1
        else:
            break
    return word


def _has_own_subject(sentence: Sentence, head: int, relation: str) -> bool:
    """Two finite verbs are two predicates, whatever joins them: `Bırakın gideyim`."""
    _, tag = shown_tags(sentence.upos[head - 1], sentence.feats[head - 1])
    # Treebanks give an `A3sg` to the first verb of `gelmiş olacaksın`.
    return tag is not None and (tag != "A3sg" or relation == "compound")


def _inferred(
    sentence: Sentence, predicates: dict[int, int], subjects: set[int | None], language: Language
) -> dict[int, str]:
    """Finds the predicates whose person no feature shows, given those of the words that agree."""
    marked = {*predicates, *predicates.values()}
    for token in sentence.multiwords:
        if not marked.isdisjoint(words := range(token.first, token.last + 1)):
            marked.update(words)
    heads = sentence.heads
    if heads.count(0) == 1:
        roots = {heads.index(0) + 1}
    else:
        roots = {word for word, head in enumerate(heads, 1) if head == 0}
    negations = {}
    if not (forms := language.markers.negations).isdisjoint(sentence.forms):
        negating = (word for word, form in enumerate(sentence.forms, 1) if form in forms)
        negations = {_predicate(sentence, word, language): word for word in negating}
    if not negations and roots <= marked and subjects <= marked:
        return {}
    inferred = {}
    for word in sorted({*roots, *negations, *filter(None, subjects)} - marked):
        upos, features = sentence.upos[word - 1], parse_pairs(sentence.feats[word - 1])
        if word in negations:
            inferred[negations[word]] = "A3sg"
        elif upos == "VERB":
            # Some treebanks tag a finite `gelmiş` as a participle.
            person = person_of(features.get("Person"), features.get("Number"))
            if word in roots and features.get("VerbForm") == "Part" and "Case" not in features:
                inferred[word] = f"A{person or '3sg'}"
        elif upos in (*_NOMINALS, "ADV") and features.get("Case") not in ("Acc", "Dat"):
            is_name_or_word = upos in ("PROPN", "ADV") or sentence.upos[-1] != "PUNCT"
            if word in subjects or not is_name_or_word:
                inferred[word] = "A3sg"
    return inferred


def _follows_subject(sentence: Sentence, word: int, agreement: dict[int, str]) -> bool:
    """Guesses without a tree: is there a nominative since the last predicate?"""
    for before in range(word - 1, 0, -1):
        if before in agreement:
            break
        case = parse_pairs(sentence.feats[before - 1]).get("Case")
        if case == "Nom" and sentence.upos[before - 1] in ("NOUN", "PROPN", "PRON"):
            return True
    return False


def _children(sentence: Sentence) -> dict[int | None, list[int]]:
    """Gives the indices of the words that hang on each word."""
    children: dict[int | None, list[int]] = {}
    for index, head in enumerate(sentence.heads):
        children.setdefault(head, []).append(index)
    return children


def _possessor_status(
    sentence: Sentence,
    word: int,
    tag: str,
    children: dict[int | None, list[int]],
    language: Language,
) -> MarkerStatus:
    if sentence.heads[word - 1] is None:
        modifiers = [(word - 2, "nmod:poss")] if word > 1 else []
    else:
        owners = {word, _predicate(sentence, word, language)}
        modifiers = [(n, sentence.deprels[n]) for owner in owners for n in children.get(owner, ())]
    # The subject of a finite `öğretmenimdi` is not its possessor.
    is_participle = sentence.upos[word - 1] == "VERB" and "=Fin" not in sentence.feats[word - 1]
    is_fixed = "PossFixed=Yes" in sentence.misc[word - 1]
    status: MarkerStatus = "compound" if is_fixed else "dropped"
    for index, relation in modifiers:
        case = parse_pairs(sentence.feats[index]).get("Case")
        is_verbal_subject = "subj" in relation and is_participle
        if is_verbal_subject or (case == "Gen" and relation != "conj"):
            return "overt"
        is_noun = sentence.upos[index] in ("NOUN", "PROPN")
        joins = relation == "nmod:poss" or (
            relation.startswith(("compound", "nmod", "flat")) and is_noun and index < word
        )
        is_nominal = is_noun or sentence.heads[index] is not None
        if joins and is_nominal and case in ("Nom", None) and tag[1] == "3":
            status = "compound"
    head = sentence.heads[word - 1]
    # Some treebanks head a compound by its first word.
    if head == word - 1 and tag[1] == "3" and sentence.deprels[word - 1] in ("compound", "flat"):
        case = parse_pairs(sentence.feats[word - 2]).get("Case")
        if head and sentence.upos[word - 2] in ("NOUN", "PROPN"):
            return "overt" if case == "Gen" else "compound"
    return status
