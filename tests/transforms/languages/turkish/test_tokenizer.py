import json
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemas.document import Document, Turn
from transforms.analysis.raw_text import tokenize_document
from transforms.languages.turkish.tokenizer import MAX_SENTENCE_TOKENS, tokenize


def sentences(text):
    return [" ".join(text[start:end] for start, end in spans) for spans in tokenize(text)]


@pytest.mark.parametrize(
    "token",
    [
        *("İzmit’te", "TL'lik", "1990'da", "3,5", "1.250.000", "14:30'da", "12/05/2020", "F-16"),
        *("Dr.", "A.Ş.", "T.C.'nin", "19.", "e-posta", "#deprem", "@ayse", "..."),
        *("https://ornek.example/a?b=1&c=2", "ayse.k@ornek.example", "👍🏽", "🇹🇷", "👨‍👩‍👧"),
        unicodedata.normalize("NFD", "öğretmenİ"),
    ],
)
def test_stays_one_token(token):
    assert sentences(f"dün {token} yazdı") == [f"dün {token} yazdı"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Geldi. Gitti mi? Evet!", ["Geldi .", "Gitti mi ?", "Evet !"]),
        ("Prof. Dr. A. Kaya geldi.", ["Prof. Dr. A. Kaya geldi ."]),
        ('"Gel!" dedi. "Olmaz." Sustu.', ['" Gel ! " dedi .', '" Olmaz . "', "Sustu ."]),
        ("Elma, armut vb. Hepsi taze.", ["Elma , armut vb.", "Hepsi taze ."]),
        ("Git de Gör. Sonra anlat.", ["Git de Gör .", "Sonra anlat ."]),
        ("Çok dürüst (!) Bakan geldi", ["Çok dürüst ( ! ) Bakan geldi"]),
        ("geldi. gitti.", ["geldi .", "gitti ."]),
        ("Başlık\nİlk cümle", ["Başlık", "İlk cümle"]),
        ("bir\n\niki", ["bir", "iki"]),
        ("Dün akşam\neve geldi.", ["Dün akşam eve geldi ."]),
        ("Ankara-İzmir (www.ornek.example).", ["Ankara - İzmir ( www.ornek.example ) ."]),
        (" \n\t", []),
        ("Ş.G ve H.A'nın takımı G.Saray yendi.", ["Ş.G ve H.A'nın takımı G. Saray yendi ."]),
        ("Kitabın s. 43 ve 2., 3. bölümü.", ["Kitabın s. 43 ve 2. , 3. bölümü ."]),
        ("Dağ 1726 m. Tepesi karlı.", ["Dağ 1726 m .", "Tepesi karlı ."]),
        ("Tmm. Hemen geliyorum.", ["Tmm .", "Hemen geliyorum ."]),
        ("Onu Şht. Ali Er buldu.", ["Onu Şht. Ali Er buldu ."]),
        ("Lale Sok. No: 5 burası.", ["Lale Sok. No : 5 burası ."]),
        ("Yarın geliyorum. sen de gel", ["Yarın geliyorum .", "sen de gel"]),
        ("geldin mi? evet! çok iyi", ["geldin mi ?", "evet !", "çok iyi"]),
        ("geldin mi? diye sordu", ["geldin mi ? diye sordu"]),
    ],
)
def test_sentences(text, expected):
    assert sentences(text) == expected


def test_titles_and_initials():
    path = Path(__file__).parents[3] / "cases/titles-and-initials/titles.jsonl"
    texts = [json.loads(line)["text"] for line in path.read_text("utf-8").splitlines()]
    assert list(map(sentences, texts)) == [
        *([f"{text[:-1]} ."] for text in texts[:6]),
        ["Tanık Ayşe D. ( 34 ) dün ifade verdi ."],
        ["Gel de gör .", "Herkes burada ."],
    ]


def test_a_wrapped_line_goes_on_before_a_name():
    assert len(sentences("uzun " * 14 + "yoldan\nAnkara'ya vardı.")) == 1


@given(st.text() | st.text("aİı1.'’\"@:/-w \n\u0307\u200d👍\u00a0"))
def test_every_character_but_white_space_is_in_one_token(text):
    spans = [span for sentence in tokenize(text) for span in sentence]
    assert "".join(text[start:end] for start, end in spans) == "".join(text.split())
    assert all(start < end for start, end in spans)


@pytest.mark.parametrize("unit", ["ev ", "a", "a.", "a'", "1,", "a@", "A.", "www.", "\u0307"])
def test_a_long_line_is_cut_into_bounded_sentences(unit):
    text = unit * 30_000
    found = tokenize(text)
    assert max(map(len, found)) <= MAX_SENTENCE_TOKENS
    assert sum(end - start for spans in found for start, end in spans) == len(text.replace(" ", ""))


def test_spacing_is_recorded():
    document = Document("d", text="Geldi,  gitti.\n\nBitti\u00a0mi")
    tokenize_document(document)
    assert [sentence.misc for sentence in document.sentences] == [
        ["SpaceAfter=No", r"SpacesAfter=\s\s", "SpaceAfter=No", r"SpacesAfter=\n\n"],
        [r"SpacesAfter=\u00A0", "_"],
    ]


def test_no_sentence_runs_past_its_turn():
    document = Document("d", text="koydun mu koydum", turns=[Turn("p", 0, 9), Turn("o", 10, 16)])
    tokenize_document(document)
    assert [(s.speaker, s.offsets) for s in document.sentences] == [
        ("p", [(0, 6), (7, 9)]),
        ("o", [(10, 16)]),
    ]
