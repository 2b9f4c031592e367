"""A document's words as arrays: morphology, tree and who speaks. The models start from these.

Words are numbered through the document from 1. Row 0 of each array stands for no word.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from schemas.document import MARKER_TAGS, PERSONS, Document
from schemas.sentence import parse_pairs
from transforms.features.codes import bucket, code, number_codes
from transforms.features.profiles import codes, folding, stem_of
from transforms.features.speech import Speech, find_speech
from transforms.languages import Language, language_in, language_of

_FLAGS = "noun name verb nominative genitive capital comma punctuation content subject joined"
_FLAGS += " accusative oblique conjunction"
FLAGS = {name: 1 << bit for bit, name in enumerate(_FLAGS.split())}

# Word classes that a language may have.
HUMAN = ("person", "kin", "title", "office", "male", "female")
GIVEN_NAME = ("his_name", "her_name")

_CLOSED = ("PUNCT", "ADP", "CCONJ", "SCONJ", "DET", "PRON", "AUX", "PART")
_FEATURE_SLOTS = 9
_STATUSES = {"dropped": 1, "overt": 2, "compound": 3}
_PARTS_OF_HEAD = ("flat", "fixed", "aux", "cop", "compound:lvc", "compound:redup")
_CLIMBS = 8  # Trees may have cycles, so every walk up is bounded.
_RECURRENCE_WORDS = 300
_PREFIX_LETTERS = 5


@dataclass(slots=True)
class Words:
    language: str
    starts: np.ndarray  # the words before each sentence, and then their total
    sentence: np.ndarray
    parent: np.ndarray
    node: np.ndarray  # the head of the name or verb group that a word is part of
    clause: np.ndarray  # the nearest predicate at or above a word
    finite_clause: np.ndarray  # the nearest such that shows agreement
    stem: np.ndarray  # equal for equal lemmas
    prefix: np.ndarray  # equal for equal first letters, which survives a wrong lemma
    spelling: np.ndarray  # equal for equal words, up to any apostrophe
    classes: np.ndarray
    senses: np.ndarray
    flags: np.ndarray
    relation: np.ndarray
    possessive: np.ndarray  # 1 to 6 by PERSONS, or 0
    agreement: np.ndarray
    status: np.ndarray  # of the possessive and of the agreement, as two columns
    recurrence: np.ndarray  # whether the stem came shortly before (1), comes after (2), or both
    speech: Speech
    codes: np.ndarray

    def has(self, flag: str) -> np.ndarray:
        return self.flags & FLAGS[flag] != 0

    def mask(self, *classes: str) -> int:
        return language_of(self.language).word_classes.mask(*classes)

    def is_a(self, *classes: str) -> np.ndarray:
        return self.classes & self.mask(*classes) != 0


class _Type(NamedTuple):
    stem: str
    spelling: str
    senses: int
    numbers: tuple[int, ...]  # classes, flags, and then codes


@lru_cache(maxsize=1 << 16)
def _word_type(
    language: Language, form: str, lemma: str, upos: str, xpos: str, feats: str
) -> _Type:
    folded, lexicon = folding(language), language.word_classes
    stem, features = stem_of(form, lemma, folded), parse_pairs(feats)
    # The built-in analyser makes a nominal with a copula a VERB, and keeps the rest in XPOS.
    part = xpos if upos == "VERB" and xpos in ("NOUN", "PROPN", "PRON", "ADJ") else upos
    bare = folded(form).partition("'")[0]
    classes = lexicon.name_classes(bare) if form[:1].isupper() else 0
    classes = classes or lexicon.classes_of(stem, part == "VERB") or lexicon.classes_of(bare, False)
    is_noun = part in ("NOUN", "PROPN", "PRON")
    facts = {
        "noun": is_noun,
        "name": part == "PROPN",
        "verb": upos == "VERB",
        "nominative": is_noun and upos != "VERB" and features.get("Case", "Nom") == "Nom",
        "genitive": features.get("Case") == "Gen",
        "accusative": features.get("Case") == "Acc",
        "oblique": features.get("Case") in ("Dat", "Loc", "Abl", "Ins"),
        "conjunction": upos == "CCONJ",
        "capital": form[:1].isupper(),
        "comma": form in (",", ";", ":"),
        "punctuation": upos == "PUNCT",
        "content": part not in _CLOSED and len(stem) > 1,
    }
    shape = (form[:1].isupper(), form[:2].isupper(), "'" in folded(form), form[:1].isdigit())
    names = [
        f"upos={upos}/{part}",
        f"shape={shape}",
        f"form={upos}/{features.get('VerbForm')}/{features.get('Case')}/{'[psor]' in feats}",
        f"word={stem}" if part in _CLOSED else "ki" if form.endswith("ki") else "",
        *[*(f"class={name}" for name in lexicon.names(classes)), "", "", ""][:3],
        *[*map("=".join, features.items()), *[""] * _FEATURE_SLOTS][:_FEATURE_SLOTS],
    ]
    flags = sum(FLAGS[name] for name, holds in facts.items() if holds)
    numbers = (classes, flags, *(code(name) if name else 0 for name in names))
    return _Type(stem, bare, lexicon.senses.get(stem, 0), numbers)


@lru_cache(maxsize=1 << 10)
def _relation(deprel: str) -> tuple[int, int]:
    flags = FLAGS["subject"] * ("subj" in deprel)
    return code(f"deprel={deprel}"), flags + FLAGS["joined"] * deprel.startswith(_PARTS_OF_HEAD)


def describe_words(document: Document) -> Words:
    """Describes a document that has at least one word."""
    sentences, language = document.sentences, language_in(document)
    says_bit = language.word_classes.mask("says")
    lengths = [len(each) for each in sentences]
    starts = np.cumsum([0, *lengths], dtype=np.int32)
    sentence = _padded(np.repeat(np.arange(len(lengths), dtype=np.int32), lengths), -1)
    types = [
        each
        for s in sentences
        for each in map(_word_type, repeat(language), s.forms, s.lemmas, s.upos, s.xpos, s.feats)
    ]
    numbers = _padded(np.array([each.numbers for each in types], np.int32))
    relations = _padded(np.array([_relation(r) for s in sentences for r in s.deprels], np.int32))
    classes, flags = numbers[:, 0].copy(), numbers[:, 1] | relations[:, 1]
    heads = _padded(np.array([h or 0 for h in chain(*(s.heads for s in sentences))], np.int32))
    parent = np.where(heads > 0, heads + starts[sentence], 0)
    index = np.arange(len(parent), dtype=np.int32)
    node = _climb(parent, (flags & FLAGS["joined"] == 0) | (parent == 0))
    persons, status = _markers(document, starts)
    is_finite = _any_at(node, persons[:, 1] > 0) | (parent == 0)
    is_predicate = is_finite | _any_at(node, flags & FLAGS["verb"] != 0)
    stem = _padded(codes(each.stem for each in types))
    says = _any_at(node, classes & says_bit != 0)[node]
    words = Words(
        language=language.code,
        starts=starts,
        sentence=sentence,
        parent=parent,
        node=node,
        clause=_climb(parent, is_predicate & (node == index)),
        finite_clause=_climb(parent, is_finite & (node == index)),
        stem=stem,
        prefix=_padded(codes(each.spelling[:_PREFIX_LETTERS] for each in types)),
        spelling=_padded(codes(each.spelling for each in types)),
        classes=classes | says * np.int32(says_bit),
        senses=_padded(np.array([each.senses for each in types], np.int64)),
        flags=flags,
        relation=relations[:, 0],
        possessive=persons[:, 0],
        agreement=persons[:, 1],
        status=status,
        recurrence=_recurrence(stem),
        speech=find_speech(document),
        codes=numbers,
    )
    words.codes = np.hstack([numbers[:, 2:], relations[:, :1], number_codes(_context(words))])
    words.codes[0] = 0
    return words


def _context(words: Words) -> dict[str, np.ndarray]:
    index = np.arange(len(words.parent))
    parent, speech = words.parent, words.speech
    reach = np.where(parent > 0, bucket(parent - index, -4, -1, 0, 2, 3, 6) + 1, 0)
    above = words.node[parent]
    is_first = np.diff(words.sentence, prepend=-1) > 0
    return {
        "reach": reach,
        "parent": words.has("verb")[parent]
        + 2 * (words.possessive[parent] > 0)
        + 4 * _any_at(words.node, words.agreement > 0)[above],
        "children": _any_at(above, words.has("subject"))[words.node]
        + 2 * _any_at(above, words.has("genitive"))[words.node],
        "possessive": words.possessive,
        "possessive status": words.status[:, 0] + 4 * words.has("verb"),
        "agreement": words.agreement,
        "agreement status": words.status[:, 1],
        "opens": is_first + 2 * (np.diff(speech.paragraph, prepend=0) > 0),
        "voice": speech.voice,
        "recurs": words.recurrence * words.has("content") + 4 * words.has("noun"),
    }


def _padded(values: np.ndarray, fill: int = 0) -> np.ndarray:
    return np.concatenate([np.full((1, *values.shape[1:]), fill, values.dtype), values])


def _any_at(targets: np.ndarray, holds: np.ndarray) -> np.ndarray:
    """Marks the target of each word for which something holds."""
    marked = np.zeros(len(targets), bool)
    marked[targets[holds]] = True
    marked[0] = False
    return marked


def _climb(parent: np.ndarray, stops: np.ndarray) -> np.ndarray:
    at = np.arange(len(parent), dtype=np.int32)
    for _ in range(_CLIMBS):
        at = np.where(stops[at], at, parent[at])
    return at


def _markers(document: Document, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    persons, status = np.zeros((2, starts[-1] + 1, 2), np.int32)
    for marker in document.markers:
        is_possessive, person = divmod(MARKER_TAGS.index(marker.tag), len(PERSONS))
        place = (starts[marker.sentence] + marker.word, 1 - is_possessive)
        persons[place] = person + 1
        status[place] = _STATUSES[marker.status] + 3 * marker.inferred
    return persons, status


def _recurrence(stem: np.ndarray) -> np.ndarray:
    order = np.argsort(stem, kind="stable")
    close = (np.diff(stem[order]) == 0) & (np.diff(order) <= _RECURRENCE_WORDS)
    recurs = np.zeros(len(stem), np.int32)
    recurs[order[1:][close]] += 1
    recurs[order[:-1][close]] += 2
    return recurs
