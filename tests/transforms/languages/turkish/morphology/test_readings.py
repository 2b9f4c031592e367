import pytest

from transforms.languages.turkish.morphology.cuts import cut
from transforms.languages.turkish.morphology.endings import attach
from transforms.languages.turkish.spelling import fold


def readings(word):
    return {
        "+".join((stem.lemma, *ending.inflection.suffixes))
        for stem, endings in cut(fold(word))
        for ending in endings
    }


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("kitapları", "kitap+Pl+Acc kitap+Pl+P3sg kitap+P3pl"),
        ("evin", "ev+P2sg ev+Gen"),
        ("KİTABINI", "kitap+P2sg+Acc kitap+P3sg+Acc"),
        ("oğlum", "oğul+P1sg"),
        ("hakkımız", "hak+P1pl"),
        ("saatim", "saat+P1sg"),
        ("suyumuz", "su+P1pl"),
        ("evimizdekiler", "ev+P1pl+Loc+Rel+Pl"),
        ("öğretmenimizsin", "öğretmen+P1pl+A2sg"),
        ("Bankası’nda", "banka+P3sg+Loc"),
        ("1990'da", "1990+Loc"),
        ("gidemeyeceğimizi", "git+Unable+FutPart+P1pl+Acc"),
        ("başlıyorduk", "başla+Prog+CopPast+A1pl"),
        ("geliyorlardı", "gel+Prog+A3pl+CopPast"),
        ("bitirmedinizse", "bitir+Neg+Past+A2pl+CopCond"),
        ("yiyeceksin", "ye+Fut+A2sg"),
        ("bilmem", "bil+Neg+A1sg bil+Inf2+P1sg"),
        ("geliyom", "gel+Prog+A1sg"),
        ("yapıcaz", "yap+Fut+A1pl"),
        ("musunuz", "mi+Question+A2pl"),
        ("birisi", "biri+Some+P3sg"),
    ],
)
def test_the_grammar_offers(word, expected):
    assert set(expected.split()) <= readings(word)


@pytest.mark.parametrize(
    ("word", "impossible"),
    [
        ("evlar", "ev+Pl"),
        ("gözim", "göz+P1sg"),
        ("kitapda", "kitap+Loc"),
        ("evdeler", "ev+Loc+Pl"),
        ("gelecekim", "gel+Fut+A1sg"),
        ("geldiği", "geldiğ+P3sg"),
        ("biliyor", "biliyo+AorPart"),
    ],
)
def test_harmony_and_suffix_order_rule_out(word, impossible):
    assert impossible not in readings(word)


@pytest.mark.parametrize("stem", ["ev", "kapı", "göz", "okul", "ütü", "at"])
@pytest.mark.parametrize(
    ("pattern", "name"), [("(I)mIz", "P1pl"), ("DAn", "Abl"), ("(s)I", "P3sg")]
)
def test_reading_undoes_attaching(stem, pattern, name):
    assert f"{stem}+{name}" in readings(attach(stem, pattern))


def test_folding_follows_turkish_letter_case():
    assert fold("IŞIK I\u0307ZMİT’TE kâr") == "ışık izmit'te kar"
