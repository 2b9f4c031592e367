"""The features of single mentions that any language has. The tables and the ranker share them."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from schemas.coded import Coded
from schemas.document import MARKER_TAGS, Document, Mention
from schemas.sentence import Sentence, parse_pairs
from transforms.languages import Language, language_in
from transforms.languages.heads import head_word

_ROLES = {
    "nsubj": "subj",
    "csubj": "subj",
    "obj": "obj",
    "iobj": "obj",
    "nmod:poss": "poss",
    "det:poss": "poss",
}
_ZERO_ROLES = {"A": "subj", "P": "poss", "O": "obj"}
_PERSONS = {"1": 1, "2": 2, "3": 3}
_initial = itemgetter(0)


class Profile(NamedTuple):
    """What is known of one mention. None is unknown; words are numbered as in CoNLL."""

    kind: str
    person: int | None
    number: str | None
    gender: str | None
    case: str | None
    role: str | None
    sentence: int
    head: int | None  # a zero's owner
    head_form: str | None
    head_lemma: str | None
    length: int
    position: int  # words of the document before it
    speaker: str | None
    last_position: int
    top: int | None  # the word by which it hangs in the tree
    governor: int | None  # the word that it hangs on; a zero's owner
    string: str | None
    initials: str | None
    acronym: str | None


@lru_cache(maxsize=8)
def folding(language: Language) -> Callable[[str], str]:
    return lru_cache(maxsize=1 << 16)(language.fold)


def stem_of(form: str, lemma: str, folded: Callable[[str], str]) -> str:
    """Gives the lemma in small letters; a name ends at its apostrophe, whatever the lemma says."""
    word = folded(form)
    return word.partition("'")[0] if lemma == "_" or "'" in word[1:] else folded(lemma)


@lru_cache(maxsize=1 << 14)
def _grammar(upos: str, feats: str) -> tuple[str, int | None, str | None, str | None, str | None]:
    """Gives the kind, person, number, gender and case of a mention with such a head."""
    features = parse_pairs(feats)
    kind = "pronoun" if upos in ("PRON", "DET") else "name" if upos == "PROPN" else "nominal"
    person = _PERSONS.get(features.get("Person", "")) if kind == "pronoun" else None
    number, gender = features.get("Number"), features.get("Gender")
    if features.get("Poss") == "Yes":  # Spanish `sus` has the number of what is owned.
        number, gender = features.get("Number[psor]"), None
    elif kind == "pronoun" and features.get("Person[psor]") in ("1", "2"):  # `hepimiz` is `we`.
        person, number = int(features["Person[psor]"]), features.get("Number[psor]")
    return kind, person or (None if upos == "_" else 3), number, gender, features.get("Case")


@lru_cache(maxsize=1 << 10)
def _role(relation: str) -> str | None:
    role = _ROLES.get(relation) or _ROLES.get(relation.partition(":")[0], "other")
    return None if relation == "_" else role


@lru_cache(maxsize=1 << 16)
def _spellings(form: str, lemma: str, language: Language) -> tuple[str, str, str | None]:
    """Gives a head in small letters, its stem, and what it is as an acronym."""
    folded = folding(language)
    acronym = folded(form).partition("'")[0].replace(".", "") if form[:2].isupper() else None
    return folded(form), stem_of(form, lemma, folded), acronym


def profile_mentions(document: Document, mentions: Iterable[Mention]) -> list[Profile]:
    language, sentences = language_in(document), document.sentences
    offsets = [0, *accumulate([len(sentence.forms) for sentence in sentences])]
    profiles, index, speaker = [], None, None
    for mention in mentions:
        if mention.sentence != index:
            index = mention.sentence
            sentence, offset = sentences[index], offsets[index]
            speaker = sentence.speaker
        if mention.words:
            profiles.append(_overt(mention, sentence, offset, speaker, language))
        else:
            profiles.append(_wordless(mention, offset, speaker))
    return profiles


def _overt(
    mention: Mention, sentence: Sentence, offset: int, speaker: str | None, language: Language
) -> Profile:
    words = mention.words
    top = head = language.head_of(sentence, mention)
    kind, person, number, gender, case = _grammar(sentence.upos[head - 1], sentence.feats[head - 1])
    form, lemma, acronym = _spellings(sentence.forms[head - 1], sentence.lemmas[head - 1], language)
    string, initials = form, None
    if len(words) > 1:
        folded, forms = folding(language), sentence.forms_of(words)
        top = head_word(sentence, words) if language.head_final else head
        string = " ".join(map(folded, forms))
        capitals = "".join(filter(str.isupper, map(_initial, forms)))
        initials = folded(capitals) if len(capitals) > 1 else None
    return Profile(
        "anchor" if mention.kind == "anchor" else kind,
        person,
        number,
        gender,
        case,
        mention.role or _role(sentence.deprels[top - 1]),
        mention.sentence,
        head,
        form,
        lemma,
        len(words),
        offset + words[0] - 1,
        speaker,
        offset + words[-1] - 1,
        top,
        sentence.heads[top - 1] or None,
        string,
        initials,
        acronym,
    )


@lru_cache(maxsize=1 << 6)
def _zero_grammar(tag: str | None) -> tuple[int | None, str | None, str | None]:
    """Gives the person, number and role that a zero's tag says."""
    if not tag or tag == "Pro":
        return None, None, None
    if tag not in MARKER_TAGS:
        return None, None, _ZERO_ROLES[tag[0]]
    return int(tag[1]), "Sing" if tag.endswith("sg") else "Plur", _ZERO_ROLES[tag[0]]


def _wordless(mention: Mention, offset: int, speaker: str | None) -> Profile:
    person, number, role = _zero_grammar(mention.tag)
    head = governor = mention.owner
    word = head or (mention.empty_nodes[0][0] if mention.empty_nodes else 0)
    position = last_position = offset + word - 1 if word else offset
    gender = case = form = lemma = top = string = initials = acronym = None
    return Profile(
        mention.kind,
        person,
        number,
        gender,
        case,
        mention.role or role,
        mention.sentence,
        head,
        form,
        lemma,
        0,
        position,
        speaker,
        last_position,
        top,
        governor,
        string,
        initials,
        acronym,
    )


def codes(values: Iterable[Hashable], known: dict[Hashable, int] | None = None) -> np.ndarray:
    """Numbers equal values alike, from 1; None is 0."""
    seen = {} if known is None else known
    seen[None] = 0
    return Coded.of(list(values)).map(lambda v: seen.setdefault(v, len(seen))).array(np.int32)


def columns_of(profiles: Sequence[Profile]) -> dict[str, Sequence]:
    """Turns rows into columns."""
    columns = zip(*profiles, strict=True) if profiles else [()] * len(Profile._fields)
    return dict(zip(Profile._fields, columns, strict=True))
