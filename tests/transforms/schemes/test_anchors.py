import pytest
from drafts import chain, completed, mention

from transforms.languages.turkish.looks import words_of_name

PIECES = ["a: büyük mavi üçgen", "b: küçük pembe üçgen", "c: sarı kare", "d: reçel kavanozu"]


@pytest.mark.parametrize(
    ("phrase", "anchor"),
    [
        ("pembe üçgeni", "b"),
        ("pembeyi", "b"),
        ("büyük olanı", "a"),
        ("buyuk olani", "a"),
        ("ufak parçayı", "b"),
        ("küçüğü", "b"),
        ("kareyi", "c"),
        ("kavanozu", "d"),
    ],
)
def test_a_phrase_joins_the_anchor_that_it_describes(phrase, anchor):
    document = completed(f"Ece: Şimdi [{phrase}](x) al.\nCan: Aldım{{Obj x}}.", PIECES)
    assert chain(document, anchor) == [phrase, "Aldım{Obj}"]


@pytest.mark.parametrize("phrase", ["yeşil üçgeni", "büyük bir kare", "uzun kenarı"])
def test_a_phrase_that_fits_none_joins_none(phrase):
    document = completed(f"Ece: Şimdi [{phrase}](x) çiz.\nCan: Çizdim{{Obj x}}.", PIECES)
    assert chain(document, "x") == [phrase, "Çizdim{Obj}"]


def test_a_chain_is_divided_where_a_description_contradicts_it():
    lines = "Ece: [Pembeyi](x) al, çevir{Obj x}. [Maviyi](x) getir, bırak{Obj x}."
    document = completed(lines, PIECES)
    assert chain(document, "b") == ["Pembeyi", "çevir{Obj}"]
    assert chain(document, "a") == ["Maviyi", "bırak{Obj}"]


def test_what_is_unsaid_is_the_latest_thing_and_the_other_is_its_like():
    lines = "Ece: Pembe üçgeni al. [Şunu](x) çevir. [Üçgeni](y) bırak. [Diğerini](z) getir."
    document = completed(lines, PIECES)
    assert chain(document, "b") == ["Pembe üçgeni", "Şunu", "Üçgeni"]
    assert chain(document, "a") == ["Diğerini"]


def test_a_plural_is_made_of_the_anchors_that_it_fits():
    document = completed("Ece: [Üçgenleri](x) al, çevir{Obj x}.", PIECES)
    group = mention(document, "Üçgenleri")
    assert (group.split_antecedents, group.antecedents) == (("a", "b"), ("a", "b"))
    assert chain(document, group.entity) == ["Üçgenleri", "çevir{Obj}"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("pinktr", "pembe ucgen"),
        ("blacksq", "siyah kare"),
        ("greyp", "gri paralelkenar"),
        ("BigRedSquare2", "buyuk kirmizi kare"),
        ("small_tri", "kucuk ucgen"),
        ("mavi_kupa", "mavi kupa"),
        ("çekiç", "cekic"),
        ("karton", "karton"),
        ("sandalye", "sandalye"),
    ],
)
def test_a_name_is_read_as_a_description(name, words):
    assert words_of_name(name) == words.split()


def test_named_anchors_are_joined_and_links_adds_no_mention():
    lines, anchors = "Ece: Kırmızı kutuyu [mavi kutunun](x) yanına koy.", ["redbox", "bluebox"]
    assert chain(completed(lines, anchors), "redbox") == ["Kırmızı kutuyu"]
    linked = completed(lines, anchors, mode="links")
    assert (chain(linked, "redbox"), chain(linked, "bluebox")) == ([], ["mavi kutunun"])


def test_a_size_or_a_place_picks_among_the_things_of_the_latest_kind():
    things = ["t: küçük tabak", "c1: büyük çatal", "c2: küçük çatal"]
    lines = "Ece: [Tabağı](x) al. [Büyük çatalı](y) koy. [Küçüğü](w) getir. [Öndekini](z) sil."
    assert chain(completed(lines, things), "c2") == ["Küçüğü", "Öndekini"]
