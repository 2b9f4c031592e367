"""What both shipped rankers must get right."""

from collections import Counter
from functools import cache

import pytest
from jobs import ROOT, SAMPLES
from labelled import analysed, shown_chains

import prodrop
from schemas.errors import ProdropError
from transforms.ranker.loading import load_ranker
from transforms.ranker.resolve import resolve_documents

CASES = ROOT / "tests" / "cases"


@cache
def shipped(name):
    try:
        return load_ranker(name)
    except ProdropError as error:
        if "hub did not give it" in str(error):
            pytest.skip("the Hugging Face hub is out of reach")
        raise


def resolved(documents, ranker):
    resolve_documents(documents, shipped(ranker), "all", 50, Counter())
    return {each.id: each for each in documents}


@pytest.fixture(scope="module", params=["small", "large"])
def cases(request):
    folders = (
        CASES / name for name in ("clause-and-nesting", "speakers", "acronym", "question-particle")
    )
    documents = [each for path in folders for each in prodrop.read(path, analyzer="builtin")]
    return resolved(documents, request.param)


def entity(document, sentence, word, tag=""):
    """Gives the entity of the mention that ends in a word, or of its zero; else one of its own."""
    found = (
        each.entity
        for each in document.mentions
        if (each.sentence, each.owner or each.words[-1], (each.tag or "")[:1])
        == (sentence, word, tag)
    )
    return next(found, object())


@pytest.mark.parametrize("name", ["n1", "n2", "n5"])
def test_a_subject_is_its_verbs_agreement_and_not_its_object(cases, name):
    subject = entity(cases[name], 1, 1)
    assert entity(cases[name], 1, 3, "A") == subject != entity(cases[name], 1, 2)


@pytest.mark.parametrize("name", ["n3", "n4"])
def test_a_mention_is_not_the_one_that_holds_it(cases, name):
    assert entity(cases[name], 1, 4, "A") == entity(cases[name], 1, 3) != entity(cases[name], 1, 1)


def test_a_reflexive_is_its_subject(cases):
    assert shown_chains(cases["n6"]) == [["Emre", "kendini", "gördü{A3sg}"]]


def test_each_speaker_is_one_entity_and_no_other(cases):
    assert shown_chains(cases["s1"]) == [["Ben", "içtim{A1sg}"]] * 2
    assert entity(cases["s2"], 0, 1) != entity(cases["s2"], 1, 1)
    assert entity(cases["s2"], 0, 1, "P") != entity(cases["s2"], 1, 1, "P")
    ece, mert = entity(cases["s3"], 0, 2, "A"), entity(cases["s3"], 1, 3, "A")
    assert entity(cases["s3"], 1, 2) == ece != mert == entity(cases["s3"], 1, 1, "P")


@pytest.mark.parametrize(
    ("name", "tag"), {"q1": "A2pl", "q2": "A1sg", "q3": "A2pl", "q4": "A1pl"}.items()
)
def test_a_question_has_one_subject_of_its_particles_person(cases, name, tag):
    [subject] = [each for each in cases[name].mentions if each.is_zero and each.sentence]
    assert (subject.tag, subject.entity) == (
        tag,
        entity(cases[name], 0, 1, "" if "2" in tag else "A"),
    )


def test_a_light_verbs_question_has_its_subject_on_the_verb():
    document = resolved([analysed("Sizi aradım.\nTamir edebilir misiniz?")], "small")["belge"]
    assert [document.text_of(m) for m in document.mentions if m.is_zero and m.sentence] == [
        "edebilir{A2pl}"
    ]


def test_an_acronym_is_its_name(cases):
    chains = shown_chains(cases["acronym"])
    assert ["Deniz Araştırma Kurumu", "aldı{A3sg}", "DAK", "gönderdi{A3sg}"] in chains
    assert ["yeni bir gemi", "gemiyi"] in chains


@pytest.mark.parametrize("ranker", ["small", "large"])
def test_a_name_holds_past_its_dates_and_far_beyond_the_window(ranker):
    opening = "Nermin Aksoy (3 Mart 1921 - 9 Ekim 1988), Türk ressamdır.\n"
    filler = "Kedi uyudu.\nYağmur yağdı.\nTren gecikti.\n" * 30
    text = f"{opening}{filler}Aksoy İzmir'de doğdu.\n{filler}Aksoy'un resimleri sergilendi."
    document = resolved([analysed(text)], ranker)["belge"]
    named = [m for m in document.mentions if "Aksoy" in document.text_of(m).rpartition(" ")[2]]
    first = next(each for each in document.mentions if each.words[:1] == (1,))
    assert [each.entity for each in named[-2:]] == [first.entity] * 2


def test_a_narrator_is_one_person_and_not_those_whom_she_quotes():
    scene = 'Kapıyı açtım.\nEmre içeri girdi.\n"Çok üşüdüm," dedi.\n\n' + "Yağmur yağdı.\n" * 40
    document = resolved([analysed(scene * 21)], "small")["belge"]
    told, quoted = (
        {each.entity for each in document.mentions if document.text_of(each) == text}
        for text in ("açtım{A1sg}", "üşüdüm{A1sg}")
    )
    assert len(told) == 1 and told.isdisjoint(quoted)


@pytest.mark.parametrize("ranker", ["small", "large"])
def test_a_greeting_is_no_entity(ranker):
    text = "@ece Merhaba Mert.\n@mert Merhaba Ece.\n@ece Günaydın.\n@mert Günaydın."
    document = resolved([analysed(text)], ranker)["belge"]
    assert not {"Merhaba", "Günaydın"} & {
        w for m in document.mentions for w in document.text_of(m).split()
    }


def test_the_samples_chains_are_right():
    document = resolved(prodrop.read(SAMPLES / "saatci.txt", analyzer="builtin"), "small")["saatci"]
    assert [" ".join(chain) for chain in shown_chains(document)] == [
        "Defne dedesinin{P3sg} buldu{A3sg} cebine{P3sg} koydu{A3sg} indi{A3sg} onu Dedeni{P2sg} "
        "Defne şaşırdı{A3sg} sordu{A3sg}",
        "dedesinin eski saatini Kapağı{P3sg} Saati saati Bunu saat çalışıyordu{A3sg}",
        "dedesinin saatini{P3sg} Dedeni",
        "Kapağı paslanmıştı{A3sg}",
        "Saatçi Rıza karşıladı{A3sg} Gözlüğünü{P3sg} taktı{A3sg} inceledi{A3sg} ben "
        "yapmıştım{A1sg} dedi{A3sg} Rıza tanırdım{A1sg} edebilir{A2pl} Yaşlı adam gülümsedi{A3sg} "
        "Çekmecesinden{P3sg} çıkardı{A3sg}",
    ]
