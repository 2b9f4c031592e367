import pytest
from drafts import chain, completed, mention


def test_two_speakers_are_divided_and_joined_whatever_the_ranker_said():
    document = completed("""
        Ece: [Ben](x) geldim{A1sg x}, [sen](x) neredesin{A2sg x}?
        Can: Yoldayım{A1sg x}. [Beni](y) bekle{A2sg z}.
    """)
    assert chain(document, "Ece") == ["Ben", "geldim{A1sg}", "bekle{A2sg}"]
    assert chain(document, "Can") == ["sen", "neredesin{A2sg}", "Yoldayım{A1sg}", "Beni"]


@pytest.mark.parametrize("call", ["Can, ", "can ", "@can ", "Can abi, ", "Cancığım, "])
def test_a_call_chooses_among_three(call):
    document = completed(f"""
        Can: Merhaba.
        Ali: Selam.
        Ece: {call}ekmek aldın{{A2sg x}} mı? Eve ne zaman geleceksin{{A2sg y}}?
        Ali: Fırın kapalı.
    """)
    assert chain(document, "Can")[-2:] == ["aldın{A2sg}", "geleceksin{A2sg}"]


def test_without_a_call_the_one_who_answers_was_asked():
    document = completed("""
        Ali: Hava çok güzel.
        Ece: Bileti aldın{A2sg x} mı?
        Can: Aldım{A1sg y}.
    """)
    assert chain(document, "Can") == ["aldın{A2sg}", "Aldım{A1sg}"]


def test_a_name_that_is_a_subject_calls_nobody():
    document = completed("""
        Can: Merhaba.
        Ali: Selam.
        Ece: [Can](c) gelmedi{A3sg c}, [sen](x) gel{A2sg x}.
    """)
    assert chain(document, "Can") == ["Can", "gelmedi{A3sg}"]
    assert chain(document, "Ali") == ["sen", "gel{A2sg}"]


def test_siz_is_one_person_only_for_a_speaker_who_does_not_say_sen():
    document = completed("""
        Usta: [Sen](a) bekle{A2sg a}. Dün [siz](b) neredeydiniz{A2pl b}?
        Çırak: [Size](c) haber verdim{A1sg d}, duymadınız{A2pl e}.
    """)
    assert chain(document, "Usta") == ["Size", "duymadınız{A2pl}"]
    assert chain(document, "b") == ["siz", "neredeydiniz{A2pl}"]


def test_polite_siz_follows_a_name_and_not_a_crowd():
    document = completed("""
        Necla Ak: Sayın Kaya, raporu okudunuz{A2pl a} mu?
        Selim Kaya: Okudum{A1sg b}. Arkadaşlar, [siz](c) de okuyun{A2pl c}.
        Oya Er: Tamam.
    """)
    assert chain(document, "Selim Kaya") == ["okudunuz{A2pl}", "Okudum{A1sg}"]
    assert chain(document, "c") == ["siz", "okuyun{A2pl}"]


def test_quoted_words_are_not_the_speakers():
    document = completed("""
        Ece: [Babam](b) aradı{A3sg b}. “Yoruldum{A1sg b}.” Yarın gelirim{A1sg e} dedi{A3sg b}.
        Can: Duydum{A1sg e}.
    """)
    assert chain(document, "b") == [
        "Babam",
        "aradı{A3sg}",
        "Yoruldum{A1sg}",
        "gelirim{A1sg}",
        "dedi{A3sg}",
    ]
    assert chain(document, "Can") == ["Duydum{A1sg}"]


def test_the_question_particle_gives_the_person_and_a_missed_i_is_added():
    document = completed("Ece: Kapıyı açar{A3sg x} mısın?\nCan: Hemen açıyorum.")
    assert chain(document, "Can") == ["açar{A2sg}", "açıyorum{A1sg}"]


@pytest.mark.parametrize("scheme", ["dialog", "itcc"])
def test_a_speaker_is_the_anchor_of_that_name_or_initial(scheme):
    lines = "p: Kareyi al{A2sg x}.\nOperator: Aldım{A1sg y}, [sana](y) verdim{A1sg z}."
    document = completed(lines, ["presenter", "operator", "pinktr"], scheme=scheme)
    assert chain(document, "operator") == ["al{A2sg}", "Aldım{A1sg}", "verdim{A1sg}"]
    assert chain(document, "presenter") == ["sana"]


def test_given_chains_stay_and_take_the_speakers_zeros():
    lines = "Ece: [Ben](g) geldim{A1sg x}.\nCan: [Ben](g) de."
    document = completed(lines, given=["g"], mode="extend")
    assert chain(document, "g") == ["Ben", "geldim{A1sg}", "Ben"]
    assert mention(document, "geldim{A1sg}").role == "subj"
    assert [each.role for each in document.mentions if each.words] == [None, None]
