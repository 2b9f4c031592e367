"""The shipped analyser on text as people really type it."""

import json
from collections import Counter
from pathlib import Path

import pytest
from treebank import document_of

import prodrop
from benchmarks.analyzer_scoring import without_letters
from schemas.document import Document, Turn
from transforms.analysis.analyzers import REPLACED, UNREAD, analyze_documents
from transforms.analysis.markers import detect_markers

CASES = Path(__file__).parents[2] / "cases"


def analyzed(text, **fields):
    document = Document("d", text=text, **fields)
    analyze_documents([document], Counter())
    detect_markers(document)
    assert " ".join(sentence.text for sentence in document.sentences) == text
    return document


def texts(case):
    (path,) = (CASES / case).iterdir()
    return [json.loads(line)["text"] for line in path.read_text("utf-8").splitlines()]


def written(document):
    return [(m.sentence, m.word, m.tag, m.status) for m in document.markers if not m.inferred]


def letters(document):
    forms = (document.sentences[m.sentence].forms[m.word - 1] for m in document.markers)
    return [form[slice(*m.span)] for form, m in zip(forms, document.markers, strict=True)]


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        *zip(
            texts("invisible-characters"),
            ["Biletinizi getirdim.", "Anahtarlarımı unuttum.", "Çantamı buldum."],
            strict=True,
        ),
        ("Evi\u2060miz\u200fi sat\u200dtık.", "Evimizi sattık."),
    ],
)
def test_invisible_characters_change_no_marker(text, clean):
    found, expected = analyzed(text), analyzed(clean)
    assert written(found) == written(expected) and len(found.markers) == 2
    assert ["".join(filter(str.isalpha, each)) for each in letters(found)] == letters(expected)
    (sentence,) = found.sentences
    assert [text[start:end] for start, end in sentence.offsets] == sentence.forms
    assert sentence.lemmas == expected.sentences[0].lemmas


@pytest.mark.parametrize(
    "text",
    [
        "Çantamı arabada bıraktım.",
        "Ödevinizi yaptınız mı?",
        "Şifremi unuttum, hesabıma giremiyorum.",
        "Köpeğimizi parka götürdük.",
        "Kardeşimin arabası çalınmış. Ağzımı açmadım. İyiyim, yarın geleceğim, başlıyoruz.",
    ],
)
def test_text_without_turkish_letters_has_the_same_markers(text):
    found, expected = analyzed(without_letters(text)), analyzed(text)
    assert written(found) == written(expected) != []
    assert [s.lemmas for s in found.sentences] == [s.lemmas for s in expected.sentences]


def test_a_few_words_without_turkish_letters_among_others():
    document = analyzed("Dün çok yorulmuştum, cantami arabada biraktim.")
    assert [marker.tag for marker in document.markers] == ["A1sg", "P1sg", "A1sg"]


def test_words_that_need_no_turkish_letter_stay():
    assert analyzed("Su ver.").sentences[0].lemmas[0] == "su"
    assert analyzed("Çocuk on beş yaşında oldu.").sentences[0].lemmas[1::3] == ["on", "ol"]


def test_each_speaker_has_a_keyboard():
    first = "Ben su içtim, sonra dışarı çıktım ve akşama kadar yürüdüm."
    second = "Ben de once ise gittim, cok calistim, sonra da eve dondum ve hemen uyudum."
    text = f"{first} {second}"
    turns = [Turn("a", 0, len(first)), Turn("b", len(first) + 1, len(text))]
    lemmas = [sentence.lemmas for sentence in analyzed(text, turns=turns).sentences]
    assert (lemmas[0][1], lemmas[1][2]) == ("su", "önce")


def test_text_without_capitals():
    document = analyzed("dr. selim dün geldi mi? evet geldi. annemi aradım")
    assert [sentence.forms[0] for sentence in document.sentences] == ["dr.", "evet", "annemi"]
    assert [marker.tag for marker in document.markers] == ["A3sg", "A3sg", "P1sg", "A1sg"]


@pytest.mark.parametrize("text", [*texts("first-person")[:3], "Kalemliğim çantada."])
def test_a_first_person_possessive(text):
    assert [marker[1:] for marker in written(analyzed(text))][0] == (1, "P1sg", "dropped")


@pytest.mark.parametrize(
    ("text", "tags"),
    [(texts("first-person")[3], ["A1sg"]), ("Ben öğretmenim.", ["A1sg"]), ("Bu ev benim.", [])],
)
def test_a_first_person_predicate(text, tags):
    assert [tag for _, _, tag, _ in written(analyzed(text))] == tags


@pytest.mark.parametrize(
    "text", [*texts("lexical-compounds"), "Buzdolabını açtım.", "Havalimanında bekledik."]
)
def test_the_possessive_of_a_compound_word_cannot_refer(text):
    assert {m.status for m in analyzed(text).markers if m.tag[0] == "P"} <= {"compound"}


def test_a_compound_word_can_have_an_owner():
    assert written(analyzed("Buzdolabımız bozuldu."))[0] == (0, 1, "P1pl", "dropped")


@pytest.mark.parametrize(
    ("text", "tag"),
    [*zip(texts("question-particle"), ["A2pl", "A1sg", "A2pl", "A1pl"], strict=True)],
)
def test_a_question_has_its_particles_person(text, tag):
    markers = [marker for marker in analyzed(text).markers if marker.sentence == 1]
    assert [(m.tag, m.status, m.word, m.predicate) for m in markers] == [(tag, "dropped", 3, 2)]


def test_features_of_another_scheme_are_analysed_again():
    (document,) = prodrop.read(CASES / "non-ud-features/treebank.conllu")
    counts = Counter()
    analyze_documents([document], counts, analyzer="none")
    assert counts == {UNREAD: 1}
    analyze_documents([document], counts)
    detect_markers(document)
    assert [marker.tag for marker in document.markers] == ["P1pl", "A1sg", "A1pl"]
    assert counts[REPLACED] == 1 and document.sentences[0].deprels == ["obj", "root", "punct"]


@pytest.mark.parametrize(
    ("row", "is_analysed"),
    [
        ("geldim VERB Pos|Past|A1sg", True),
        ("geldim VERB Agr=1SG", True),
        ("geldim VERB per=1|num=s", True),
        ("geldim Verb _", True),
        ("geldim VERB Number=Sing|Person=1", False),
        ("ev NOUN Case=Nom", False),
    ],
)
def test_which_given_features_are_kept(row, is_analysed):
    document = document_of(row)
    analyze_documents([document], Counter())
    assert (document.analyzer == "builtin") == is_analysed
