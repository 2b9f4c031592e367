import pytest

from schemas.sentence import Word
from transforms.languages import language_of
from transforms.languages.language import Name

NAMING = language_of("tr").naming
CASES = ("Gen", "Acc", "Dat", "Loc", "Abl", "Ins")


def word(form, lemma="_", upos="NOUN", feats="_"):
    return Word(1, form, lemma, upos, "_", feats, None, "_", "_", "_")


def name(text, feats="_", forms=()):
    last = text.split()[-1]
    is_proper = not last.islower()
    return Name(text, word(last, last, "PROPN" if is_proper else "NOUN", feats), is_proper, forms)


@pytest.mark.parametrize(
    ("text", "endings"),
    [
        ("Elif", "in i e te ten le"),
        ("Ayşe", "nin yi ye de den yle"),
        ("Onur", "un u a da dan la"),
        ("Ülkü", "nün yü ye de den yle"),
        ("Zeynep", "in i e te ten le"),
        ("Işık", "ın ı a ta tan la"),
        ("Kemal", "in i e de den le"),
        ("Ayşe Hanım", "ın ı a da dan la"),
        ("Ali Sarı", "nın yı ya da dan yla"),
        ("Ahmet Hamdi", "nin yi ye de den yle"),
        ("Merkez Bankası", "nın nı na nda ndan yla"),
        ("Türk Dil Kurumu", "nun nu na nda ndan yla"),
        ("Sağlık Bakanlığı", "nın nı na nda ndan yla"),
        ("Mustafa Kemal Üniversitesi", "nin ni ne nde nden yle"),
        ("Beyoğlu", "nun nu na nda ndan yla"),
        ("TBMM", "nin yi ye de den yle"),
        ("ABD", "nin yi ye de den yle"),
        ("AB", "nin yi ye de den yle"),
        ("THY", "nin yi ye de den yle"),
        ("NATO", "nun yu ya da dan yla"),
        ("TÜBİTAK", "ın ı a ta tan la"),
        ("YÖK", "ün ü e te ten le"),
        ("MERT", "in i e te ten le"),
        ("Ege A.Ş.", "nin yi ye de den yle"),
        ("1940", "ın ı a ta tan la"),
        ("Apollo 13", "ün ü e te ten le"),
        ("F-16", "nın yı ya da dan yla"),
        ("500", "ün ü e de den le"),
        ("20.000", "in i e de den le"),
        ("Mary", "nin yi ye de den yle"),
        ("René", "nin yi ye de den yle"),
    ],
)
def test_a_name_takes_its_endings_by_sound(text, endings):
    declined = [NAMING.decline(name(text), case) for case in CASES]
    assert declined == [f"{text}'{ending}" for ending in endings.split()]


@pytest.mark.parametrize(
    "forms",
    [
        "kitap kitabın kitabı kitaba kitapta",
        "çocuk çocuğun çocuğu çocuğa çocukta",
        "ağaç ağacın ağacı ağaca ağaçta",
        "renk rengin rengi renge renkte",
        "devlet devletin devleti devlete devlette",
        "top topun topu topa topta",
        "saat saatin saati saate saatte",
        "kalp kalbin kalbi kalbe kalpte",
        "ağız ağzın ağzı ağza ağızda",
        "hak hakkın hakkı hakka hakta",
        "su suyun suyu suya suda",
        "çanta çantanın çantayı çantaya çantada",
        "ayakkabı ayakkabının ayakkabıyı ayakkabıya ayakkabıda",
        "zeytinyağı zeytinyağının zeytinyağını zeytinyağına zeytinyağında",
        "annem annemin annemi anneme annemde",
        "çocuklar çocukların çocukları çocuklara çocuklarda",
    ],
)
def test_a_common_noun_changes_before_a_vowel_and_comes_back(forms):
    bare, *declined = forms.split()
    assert [NAMING.decline(name(bare), case) for case in CASES[:4]] == declined
    feats = "|Person[psor]=3" * (bare == "zeytinyağı")
    for form, case in zip(declined, CASES, strict=False):
        assert NAMING.without_case(word(form, bare, feats=f"Case={case}{feats}")) == bare


def test_a_possessive_takes_n_and_a_plural_name_no_apostrophe():
    assert NAMING.decline(name("Ali'nin annesi", "Person[psor]=3"), "Dat") == "Ali'nin annesine"
    assert NAMING.decline(name("Almanlar", "Number=Plur"), "Gen") == "Almanların"


@pytest.mark.parametrize(
    ("text", "seen", "case", "expected"),
    [
        ("Shakespeare", "Shakespeare'in", "Dat", "Shakespeare'e"),
        ("George", "George’un", "Acc", "George’u"),
        ("PKK", "PKK'nın", "Dat", "PKK'ya"),
        ("Etimesgut Yolu", "Yolu'nda", "Acc", "Etimesgut Yolu'nu"),
        ("şifrelik", "şifreliki", "Gen", "şifrelikin"),
    ],
)
def test_an_ending_in_the_text_overrules_the_spelling(text, seen, case, expected):
    assert NAMING.decline(name(text, forms=(seen,)), case) == expected


@pytest.mark.parametrize(
    ("form", "bare"),
    [
        ("Elif'in", "Elif"),
        ("ELİF’İN", "ELİF"),
        ("O'Connor", "O'Connor"),
        ("O'Connor'ın", "O'Connor"),
        ("A.Ş.'nin", "A.Ş."),
        ("B'ye", "B"),
        ("Bankası'nda", "Bankası"),
        ("Gu\u0308l'u\u0308n", "Gül"),
    ],
)
def test_a_name_loses_what_follows_its_apostrophe(form, bare):
    assert NAMING.without_case(word(form, upos="PROPN")) == bare
