import json
from collections import Counter

import pytest
from drafts import chain, completed, mention, ranked
from labelled import CORPUS, analysed
from raw_corpora import TANGRAM, read_one

import prodrop
from schemas.errors import UsageError
from transforms.formats.dialog import writer
from transforms.schemes import SCHEMES, default_scheme, for_training, scheme_named

TALK = """
    Ece: [Kareyi](k) alıp [kutunun](u) içine{P3sg u} koyar{A2sg c}{Obj k} mısın?
    Can: Koydum{A1sg c}{Obj k}.
    Can: [Senin](e) istediğini{P2sg e} bilsem{A1sg c} [o](k) kırılmazdı{A3sg k}.
"""


def test_each_mention_has_its_characters_role_level_and_closest_antecedent():
    document = completed(TALK)
    texts = {each.id: document.text_of(each) for each in document.mentions}
    assert [
        (
            texts[m.id],
            document.text[slice(*m.span)],
            m.role,
            m.clause,
            *map(texts.get, m.antecedents),
        )
        for m in document.mentions
    ] == [
        ("Kareyi", "Kare", "obj", "subordinate"),
        ("alıp{Pro}", "alıp", "subj", "subordinate"),
        ("kutunun", "kutu", "poss", None),
        ("içine{P3sg}", "i", "poss", None, "kutunun"),
        ("koyar{A2sg}", "sın", "subj", "matrix", "alıp{Pro}"),
        ("koyar{Obj}", " ", "obj", "matrix", "Kareyi"),
        ("Koydum{A1sg}", "m", "subj", "matrix", "koyar{A2sg}"),
        ("Koydum{Obj}", " ", "obj", "matrix", "koyar{Obj}"),
        ("Senin", "Sen", "subj", "subordinate"),
        ("istediğini{P2sg}", "in", "subj", "subordinate", "Senin"),
        ("bilsem{A1sg}", "m", "subj", "subordinate", "Koydum{A1sg}"),
        ("o", "o", "subj", "matrix", "Koydum{Obj}"),
        ("kırılmazdı{A3sg}", "kırılmazdı", "subj", "matrix", "o"),
    ]


def test_a_completed_dialog_comes_back_from_its_file():
    document = completed(TALK, ["Ece", "Can", "k1: sarı kare"])
    back, source = read_one("dialog", writer.write(document, Counter()))
    assert back.mentions == document.mentions
    assert not source.losses


@pytest.mark.parametrize(
    ("line", "subjects"),
    [
        ("Gelirken ekmek aldım{A1sg x}.", ["Gelirken{Pro}"]),
        ("[Annem](a) gelince kalktım{A1sg x}.", []),
        ("Öğretmen olarak çalıştım{A1sg x}.", []),
    ],
)
def test_a_converb_has_a_subject_unless_one_is_written(line, subjects):
    assert chain(completed(f"Ece: {line}"), "Ece")[:-1] == subjects


@pytest.mark.parametrize("scheme", ["dialog", "itcc"])
@pytest.mark.parametrize(
    "noise",
    [
        "[👍](x)",
        "[https://ornek.com/a](x)",
        "[@can](x)",
        "<[Medya](x) dahil edilmedi{A3sg x}>",
        "[image](x) omitted",
    ],
)
def test_what_is_no_word_is_no_mention(noise, scheme):
    document = completed(f"Ece: [🎉 Pasta](x) geldi{{A3sg x}}.\nCan: {noise}", scheme=scheme)
    assert chain(document, "x") == ["Pasta", "geldi{A3sg}"]


def test_itcc_adds_nothing_of_the_dialog_scheme_and_neither_keeps_singletons():
    lines = "Ece: Gelirken [ekmeği](k) aldım{A1sg x}, yedim{A1sg x}."
    document = completed(lines, scheme="itcc")
    assert [(m.tag, m.role, m.span, m.id) for m in document.mentions] == [
        ("A1sg", None, None, None)
    ] * 2
    assert chain(completed(lines), "k") == []


def test_a_document_without_text_gets_its_characters_when_it_is_written():
    document = analysed("[Kareyi](k) aldım{A1sg b}, hemen koydum{A1sg b}{Obj k}.")
    document.text = None
    for each in document.mentions:
        each.predicted = each.link_predicted = True
    SCHEMES["dialog"].complete(document, "all")
    written = json.loads(writer.write(document, Counter()))["mentions"]
    assert [each["text"] for each in written] == ["Kare", "m", "m", " "]


def test_the_default_goes_by_turns():
    assert default_scheme(ranked("Ece: Geldim.")).name == "dialog"
    assert default_scheme(analysed()).name == "itcc"
    with pytest.raises(UsageError, match="itcc, dialog"):
        scheme_named("2024")


def test_training_sees_no_converb_subject_and_no_role():
    document = completed(TALK)
    learnt = for_training(document)
    assert len(learnt.mentions) == len(document.mentions) - 1
    assert not any(each.role or each.tag == "Pro" for each in learnt.mentions)
    assert mention(document, "alıp{Pro}").role == "subj"
    prose = analysed()
    assert for_training(prose) is prose


def test_the_corpus_is_large_enough_and_every_mention_is_fully_labelled():
    documents = prodrop.read(CORPUS / "dialogs" / "*" / "*.json")
    assert sum(len(d.text[t.start : t.end].split()) for d in documents for t in d.turns) >= 30_000
    spoken = [m for each in documents for m in each.mentions if m.kind != "anchor"]
    assert all(m.role and m.span and bool(m.tag) == m.is_zero for m in spoken)
    assert all(bool(m.clause) == (m.role in ("subj", "obj")) for m in spoken)


def test_the_shipped_ranker_joins_the_samples_pieces_and_reads_prose_in_either_scheme():
    pytest.importorskip("torch")
    from transforms.ranker.loading import load_ranker
    from transforms.ranker.resolve import resolve_documents

    ranker, [sample], prose = (
        load_ranker(None),
        prodrop.read(TANGRAM, analyzer="builtin"),
        analysed(),
    )
    resolve_documents([sample], ranker, "all", 50, Counter())
    written = json.loads(writer.write(sample, Counter()))["layers"][sample.layer]
    phrases = {each["text"].lower(): each["entity"] for each in written if "text" in each}
    assert phrases["pembe üçgen"] == "pinktr" and phrases["gri paralelkenar"] == "greyp"
    assert all("role" in each for each in written if "text" in each)
    resolve_documents([prose], ranker, "all", 50, Counter(), "dialog")
    assert prose.mentions and all(each.role for each in prose.mentions)
