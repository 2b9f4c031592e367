from collections import Counter

import pytest

import prodrop
from schemas.document import Document, Mention
from schemas.sentence import Sentence
from transforms.analysis.analyzers import FOREIGN, analyze_documents
from transforms.languages import language_of, settle_language

ENGLISH = "This is not the language of the model."


def test_only_turkish_has_turkish_casing():
    assert language_of("tr").lower("IŞIK İçin") == "ışık için"
    assert language_of("es").lower("Internet") == "internet"
    assert (language_of("tr").fold("Kâğıt"), language_of("fr").fold("Pâte")) == ("kağıt", "pâte")


@pytest.mark.parametrize(
    ("code", "given", "head"), [("tr", (1, 0), 3), ("es", (1, 0), 1), ("es", None, 2)]
)
def test_the_head_of_a_mention(code, given, head):
    sentence = Sentence.from_forms(["a", "b", "c"])
    sentence.heads = [2, 0, 2]
    assert language_of(code).head_of(sentence, Mention("e", 0, (1, 2, 3), head=given)) == head


def test_other_languages_have_no_word_classes():
    turkish, spanish = (language_of(code).word_classes for code in ("tr", "es"))
    assert "kin" in turkish.names(turkish.classes_of("anne", False))
    assert (spanish.classes_of("anne", False), spanish.mask("kin")) == (0, 0)


@pytest.mark.parametrize(
    ("text", "has", "asked", "settled"),
    [
        ("Eve geldim.", None, "tr", "tr"),
        (ENGLISH, None, "tr", "und"),
        (ENGLISH, None, "EN", "en"),
        (ENGLISH, "und", "en", "en"),
        ("Eve geldim.", "az", "tr", "az"),
    ],
)
def test_settling_a_language(text, has, asked, settled):
    document = Document("d", text=text, language=has)
    assert settle_language(document, asked).code == document.language == settled


def test_a_foreign_treebank_is_counted_though_it_needs_no_analysis():
    (document,) = prodrop.read("tests/cases/foreign-conllu/vecina.conllu")
    counts = Counter()
    analyze_documents([document], counts, reanalyze=True)
    assert (document.language, document.analyzer, counts) == ("und", None, {FOREIGN: 1})
    assert "not Turkish" in FOREIGN and "--language" in FOREIGN
