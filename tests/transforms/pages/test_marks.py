import unicodedata

import pytest
from browsing import TANGRAM
from chains import chained
from generated import documents
from hypothesis import given

import prodrop
from schemas.document import Document, Marker, Mention
from schemas.sentence import EmptyNode, Multiword, Sentence
from transforms.languages.turkish.suffixes import find_suffix
from transforms.pages.comparison import comparison_page
from transforms.pages.corpus import document_page
from transforms.pages.marked_text import MarkedText, entity_labels
from transforms.pages.surface import blocks
from transforms.scoring.scores import score_documents

SIGNS = {
    "open": "[",
    "close": "]",
    "open resumed": "[…",
    "close paused": "…]",
    "written": "",
    "null": "∅",
    "gap null": "∅ ",
    "gap ellipsis": "… ",
}


def drawn(document, sentence=0):
    """A sentence as the page draws it, with each suffix in angle brackets."""
    column = MarkedText().add(document, entity_labels(document))
    return "".join(
        f"<{text}>"
        if style == "suffix"
        else text or SIGNS[style] + (mark.label if is_handle else "")
        for text, style, mark, is_handle in column.pieces(sentence)
    )


def one_sentence(forms, *mentions):
    return Document("d", [Sentence.from_forms(forms.split())], list(mentions))


def zero(owner, tag, **fields):
    return Mention("e", 0, kind="zero", owner=owner, tag=tag, **fields)


@pytest.mark.parametrize(
    ("marked", "lemma", "tag"),
    [
        ("anne<m>", "anne", "P1sg"),
        ("kedi<m>", "kedi", "P1sg"),
        ("defter<i>ni", "defter", "P3sg"),
        ("kitab<ımız>dan", "_", "P1pl"),
        ("ev<leri>nde", "ev", "P3pl"),
        ("öğretmen<imiz>sin", "öğretmen", "P1pl"),
        ("öğretmenimiz<sin>", "öğretmen", "A2sg"),
        ("geldiğ<in>i", "gel", "P2sg"),
        ("geliyor<lar>dı", "gel", "A3pl"),
        ("mu<sunuz>", "mi", "A2pl"),
        ("geldi<>", "gel", "A3sg"),
        ("KIZ<IM>", "kız", "P1sg"),
        ("İzmit’<im>", "İzmit", "P1sg"),
        ("Banka<sı>'nda", "banka", "P3sg"),
        (unicodedata.normalize("NFD", "göz<üm>ü"), "göz", "P1sg"),
    ],
)
def test_the_rule_finds_a_marker(marked, lemma, tag):
    form = marked.replace("<", "").replace(">", "")
    start, end = find_suffix(form, lemma, tag)
    assert f"{form[:start]}<{form[start:end]}>{form[end:]}" == marked


@pytest.mark.parametrize("form", ["masa", ".", "a" * 10_000 + "m"], ids=len)
def test_the_rule_invents_no_marker(form):
    assert find_suffix(form, "_", "P1sg") is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Elif](a) [defterini{P3sg a}](b) buldu{A3sg a}.", "[Elif]1 [defter<i>ni1]2 buldu∅1."),
        ("Dün aldım{Obj a}{A1sg b}.", "Dün ∅ 1aldı<m>2."),
        ("[Öğretmenimizsin{P1pl b}{A2sg a}](a)!", "[Öğretmen<imiz><sin>2]11!"),
        ("Geldiğimi{A1sg a} bil{A2sg b}.", "Geldiğ<im>i1 bil∅2."),
        ("[[Ali](a) ile [Ece](b)](c) gülerek{Pro c}", "[[Ali]2 ile [Ece]3]1 gülerek∅1"),
    ],
)
def test_where_each_kind_of_mention_shows(inline, text, expected):
    assert drawn(inline(text)) == expected


def test_crossing_and_discontinuous_mentions():
    assert drawn(chained("ab", "bc", "eg")).startswith("[a [b]1 c]2 d [e…] f […g]3 h")


def test_the_analysers_span_comes_before_the_rule():
    document = one_sentence("kedim", zero(1, "P1sg"))
    assert drawn(document) == "ked<im>1"
    document.markers = [Marker(0, 1, "P1sg", "dropped", False, 1, (4, 5))]
    assert drawn(document) == "kedi<m>1"


def test_a_marker_on_the_question_particle_is_shown_there():
    document = one_sentence("Biliyor musunuz ?", zero(1, "A2pl"))
    document.markers = [Marker(0, 2, "A2pl", "dropped", False, 1)]
    assert drawn(document) == "Biliyor mu<sunuz>1?"


@pytest.mark.parametrize(
    ("words", "expected"), [("evde ydim", "[evde]1ydi<m>2"), ("evde idim", "[evdeydi<m>]12")]
)
def test_a_multiword_token_is_written_as_one(words, expected):
    document = one_sentence(words, Mention("ev", 0, (1,)), zero(2, "A1sg"))
    document.sentences[0].multiwords = [Multiword(1, 2, "evdeydim")]
    assert drawn(document) == expected


def test_in_another_language_a_zero_stays_where_its_source_put_it():
    document = one_sentence(
        "Y dicen que no es la de los dos", zero(2, "A1sg", empty_nodes=((1, 1),))
    )
    document.sentences[0].empty_nodes = [EmptyNode((1, 1))]
    assert drawn(document) == "Y ∅ 1dicen que no es la de los dos"


def test_a_zero_without_an_owner_and_an_ellipsis():
    gap = Mention("f", 0, empty_nodes=((1, 1),), kind="ellipsis")
    assert drawn(one_sentence("ben de", zero(None, "Pro"), gap)) == "∅ 1ben … 2de"


def test_a_dialog_has_its_turns_and_the_labellers_own_letters():
    [dialog] = prodrop.read(TANGRAM)
    first, *turns = blocks(dialog)
    assert first.is_anchors
    assert [turn.speaker for turn in turns] == [turn.speaker for turn in dialog.turns]
    assert drawn(dialog, 3) == "Tamam, ∅ 3koydu<m>2."
    assert drawn(dialog, 4) == "Sivri uc<u>3 nereye bakacak?"


def test_sentences_run_on_only_where_the_source_has_paragraphs(inline):
    assert [each.sentences for each in blocks(inline("Bir.\nİki.\n\nÜç."))] == [[0, 1], [2]]
    assert [each.sentences for each in blocks(inline("Bir.\nİki."))] == [[0], [1]]


@given(documents())
def test_any_document_keeps_its_letters_and_gives_each_mention_one_handle(document):
    column = MarkedText().add(document, entity_labels(document))
    handles = []
    for index, sentence in enumerate(document.sentences):
        pieces = list(column.pieces(index))
        letters = "".join(piece.text for piece in pieces)
        assert letters.replace(" ", "") == "".join(sentence.forms).replace(" ", "")
        handles += [piece.mark.number for piece in pieces if piece.is_handle]
    assert sorted(handles) == list(range(len(document.mentions)))
    page = comparison_page(score_documents([document], [document]), "key", "response")
    assert page.count('role="button"') == 2 * len(document.mentions)


def test_every_mention_of_the_real_corpora_is_on_its_page(corpora):
    for path in (*(corpora / "corefud").glob("*.conllu"), *(corpora / "itcc").glob("*.conllu")):
        for document in prodrop.read(path)[:12]:
            page = document_page(document, "index.html")
            markers = page.count(' marker" data-mark') - page.count('"suffix marker"')
            assert page.count('role="button"') - markers == len(document.mentions)
