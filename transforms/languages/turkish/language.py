"""Turkish as a `Language`. The grammar and the model are imported only when they are used."""

import re
from functools import cache
from pathlib import Path

from schemas.document import MARKER_TAGS
from schemas.sentence import Word
from transforms.languages.language import (
    Analyzer,
    Language,
    MarkerRules,
    Name,
    Naming,
    Span,
    WordClasses,
)
from transforms.languages.talk import Talk
from transforms.languages.turkish import word_classes
from transforms.languages.turkish.case_endings import stem_length
from transforms.languages.turkish.check_words import CHECK_WORDS
from transforms.languages.turkish.morphology.lexicon import NAME, UNKNOWN, Lexicon
from transforms.languages.turkish.recognition import is_plainly_foreign
from transforms.languages.turkish.spelling import fold, lower, word_set
from transforms.languages.turkish.tokenizer import tokenize

_FOLDER = Path(__file__).parent
_PARTICLE = re.compile(r"m[ıiuü](y?(d|s|m|[ıiuü])\w*)?").fullmatch
_SUBJECTS = ("ben", "sen", "o", "biz", "siz", "onlar")
_POSSESSORS = ("benim", "senin", "onun", "bizim", "sizin", "onların")
_THIRD_PERSON = {
    "Nom": "o onlar",
    "Acc": "onu onları",
    "Dat": "ona onlara",
    "Loc": "onda onlarda",
    "Abl": "ondan onlardan",
    "Gen": "onun onların",
    "Ins": "onunla onlarla",
}


def _load_analyzer(path: str) -> Analyzer:
    from transforms.languages.turkish.morphology.builtin import load_analyzer

    return load_analyzer(path)


def _find_suffix(form: str, lemma: str, tag: str) -> Span | None:
    from transforms.languages.turkish.suffixes import find_suffix

    return find_suffix(form, lemma, tag)


def _suffixes_in(form: str) -> frozenset[str]:
    from transforms.languages.turkish.suffixes import suffixes_in

    return suffixes_in(form)


def _without_case(word: Word) -> str:
    from transforms.languages.turkish.declension import without_case

    return without_case(word)


def _decline(name: Name, case: str) -> str:
    from transforms.languages.turkish.declension import decline

    return decline(name, case, _lexicon())


def _talk() -> Talk:
    from transforms.languages.turkish.talk import TALK

    return TALK


def _is_name(word: str) -> bool:
    is_only_a_name = _lexicon().get(fold(word), UNKNOWN).classes == NAME
    return is_only_a_name or bool(word_classes.name_classes(fold(word)))


@cache
def _lexicon() -> Lexicon:
    from transforms.languages.turkish.morphology.builtin import load_analyzer

    return load_analyzer(str(TURKISH.analyzer_model)).lexicon


TURKISH = Language(
    code="tr",
    name="Turkish",
    lower=lower,
    fold=fold,
    tokenize=tokenize,
    head_final=True,
    is_plainly_foreign=is_plainly_foreign,
    stem_length=stem_length,
    word_classes=WordClasses(
        word_classes.CLASSES,
        word_classes.SENSES,
        word_classes.classes_of,
        word_classes.name_classes,
    ),
    markers=MarkerRules(
        are_suffixes=True,
        infers_third_person=True,
        bare_words=word_set("mı mi mu mü değil degil ise"),
        negations=word_set("değil Değil DEĞİL degil Degil DEGIL"),
        is_question_particle=lambda word: bool(_PARTICLE(word)),
        pronouns=dict(zip((*_SUBJECTS, *_POSSESSORS), MARKER_TAGS, strict=True)),
        find_suffix=_find_suffix,
        suffixes_in=_suffixes_in,
    ),
    naming=Naming(
        articles=word_set("bir bu şu o"),
        pronoun_cases={form: case for case, two in _THIRD_PERSON.items() for form in two.split()},
        is_name=_is_name,
        without_case=_without_case,
        decline=_decline,
    ),
    check_words=CHECK_WORDS,
    talk=_talk,
    analyzer=_load_analyzer,
    analyzer_model=_FOLDER / "morphology" / "turkish.npz",
    rankers={"small": _FOLDER / "small.pt", "large": _FOLDER / "large.pt"},
)
