import copy
import json
import os
import subprocess
import sys
import unicodedata
from collections import Counter

import numpy as np
import pytest
from generated import documents
from hypothesis import given
from hypothesis import strategies as st
from treebank import document_of, is_tree

from schemas.document import Document
from schemas.errors import ProdropError, UsageError
from schemas.sentence import Multiword, Sentence
from transforms.analysis import analyzers as analysis
from transforms.analysis.analyzers import analyze_documents, model_fingerprint
from transforms.analysis.markers import detect_markers
from transforms.languages import language_of

SHIPPED_MODEL = language_of("tr").analyzer_model


def analyzed(source, counts=None, **options):
    document = Document("d", text=source) if isinstance(source, str) else source
    analyze_documents([document], Counter() if counts is None else counts, **options)
    detect_markers(document)
    return document


def shown(document):
    """Each marker as its tag, its status and the letters that spell it."""
    lines = []
    for marker in document.markers:
        start, end = marker.span or (0, 0)
        letters = document.sentences[marker.sentence].forms[marker.word - 1][start:end]
        lines.append(f"{marker.tag} {marker.status} {letters}".strip())
    return lines


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Defterimi buldum.", ["P1sg dropped im", "A1sg dropped m"]),
        ("Çocuk evin kapısını açtı.", ["P3sg overt sı", "A3sg overt"]),
        ("Okul bahçesinde oynuyorduk.", ["P3sg compound si", "A1pl dropped k"]),
        ("Sen bizim öğretmenimizsin.", ["P1pl overt imiz", "A2sg overt sin"]),
        ("Geldiğimizi biliyor musunuz?", ["P1pl dropped imiz", "A2pl dropped sunuz"]),
        ("Annem doktor.", ["P1sg dropped m", "A3sg overt"]),
        ("Merkez Bankası’nda çalıştım.", ["P3sg compound sı", "A1sg dropped m"]),
        ("KİTABIMI OKUDUM.", ["P1sg dropped IM", "A1sg dropped M"]),
        ("Senin evin nerede?", ["P2sg overt in", "A3sg overt"]),
        ("ben de geliyom", ["A1sg overt m"]),
    ],
)
def test_markers_of_raw_text(text, expected):
    assert shown(analyzed(text)) == expected


def test_decomposed_letters_are_kept_and_read_as_composed():
    text = "Gözümüzü açtık."
    composed, decomposed = analyzed(text), analyzed(unicodedata.normalize("NFD", text))
    assert decomposed.sentences[0].text == decomposed.text
    assert decomposed.sentences[0].feats == composed.sentences[0].feats
    assert shown(decomposed) == [unicodedata.normalize("NFD", each) for each in shown(composed)]


def test_a_token_of_any_length_is_kept():
    token = "a" + "\u0307\u0327" * 100_000
    document = analyzed(f"Bu {token} kitabımı okudum.")
    assert document.sentences[0].forms[1] == token
    assert shown(document)[-2:] == ["P1sg dropped ım", "A1sg dropped m"]


def test_columns():
    document = analyzed("Dün Sevda'nın kitabını okudum 👍 www.ornek.example")
    (sentence,) = document.sentences
    assert sentence.lemmas[:4] == ["dün", "Sevda", "kitap", "oku"]
    assert sentence.upos[1:] == ["PROPN", "NOUN", "VERB", "SYM", "SYM"]
    assert (sentence.heads[1:4], sentence.deprels[1:4]) == ([3, 4, 0], ["nmod:poss", "obj", "root"])
    assert document.analyzer == "builtin"


_PIECES = ["ev", "İ", "imiz", "iyor", "du", "m", "'", "’", '"', ".", "1", " ", " ", "\n", "\u0307"]


@given(st.text(max_size=40) | st.lists(st.sampled_from(_PIECES), max_size=30).map("".join))
def test_any_text_gets_trees_and_keeps_its_characters(text):
    document = analyzed(f"Bu çok güzel bir şey değil mi, {text}")
    for sentence in document.sentences:
        assert [document.text[start:end] for start, end in sentence.offsets] == sentence.forms
        assert is_tree(sentence.heads)
        assert all(sentence.lemmas) and "_" not in sentence.upos
    for marker in document.markers:
        form = document.sentences[marker.sentence].forms[marker.word - 1]
        assert not marker.span or 0 <= marker.span[0] < marker.span[1] <= len(form)


@given(documents())
def test_given_tokens_mentions_and_trees_stay(document):
    before = copy.deepcopy(document)
    analyze_documents([document], Counter())
    assert document.mentions == before.mentions
    for old, new in zip(before.sentences, document.sentences, strict=True):
        assert (new.forms, new.heads, new.deprels) == (old.forms, old.heads, old.deprels)


def test_given_morphology_is_replaced_only_on_request():
    document = document_of("geldim NOUN _ 0 root Note=kept|AgrSpan=0-1")
    assert (analyzed(document).sentences[0].upos, document.analyzer) == (["NOUN"], None)
    (sentence,) = analyzed(document, reanalyze=True).sentences
    assert (sentence.upos, sentence.misc) == (["VERB"], ["AgrSpan=5-6|Note=kept"])


def test_a_given_multiword_token_shares_out_its_markers():
    sentence = Sentence.from_forms(["Dün", "evimde", "ydim", "."])
    sentence.multiwords = [Multiword(2, 3, "evimdeydim")]
    document = analyzed(Document("d", [sentence]))
    assert (sentence.upos[1:3], sentence.heads[2], sentence.deprels[2]) == (
        ["NOUN", "AUX"],
        2,
        "cop",
    )
    assert shown(document) == ["P1sg dropped im", "A1sg dropped m"]


def test_a_given_sentence_of_any_length_gets_one_tree():
    sentence = Sentence.from_forms(["Kapıyı", "açtım", ","] * 100)
    assert len(analyzed(Document("d", [sentence])).markers) == 100
    assert is_tree(sentence.heads)


def test_a_document_does_not_depend_on_its_batch():
    texts = ["Deniz çok dalgalıydı.", "Dün Deniz'i gördüm, evini satmış. " * 90, "Geldin mi?"]
    batch = [Document("d", text=text) for text in texts]
    analyze_documents(batch, Counter())
    assert [each.sentences for each in batch] == [analyzed(text).sentences for text in texts]


@pytest.mark.parametrize(
    ("text", "options", "counted"),
    [
        ("This is not the language of the model.", {}, {analysis.FOREIGN: 1}),
        ("Eve geldim.", {"language": "es"}, {analysis.NO_MODEL: 1}),
        ("Eve geldim.", {"analyzer": "none"}, {}),
    ],
)
def test_a_document_that_is_not_analysed_still_gets_tokens(text, options, counted):
    counts = Counter()
    document = analyzed(text, counts, **options)
    assert (document.sentences[0].text, document.has_morphology) == (text, False)
    assert (document.analyzer, counts) == (None, counted)


@pytest.mark.parametrize(
    "options",
    [{"analyzer": "spacy"}, {"analyzer": "stanza", "model": "m.npz"}, {"stanza_dir": "models"}],
)
def test_wrong_choices(options):
    with pytest.raises(UsageError):
        analyzed("Geldim.", **options)


@pytest.mark.parametrize("size", [0, 10, 100_000])
def test_a_damaged_model_is_named(tmp_path, size):
    with open(SHIPPED_MODEL, "rb") as shipped:
        (tmp_path / "cut.npz").write_bytes(shipped.read(size))
    with pytest.raises(ProdropError, match=r"cut\.npz is damaged"):
        model_fingerprint("builtin", str(tmp_path / "cut.npz"))


def test_a_model_of_the_first_format_opens(tmp_path):
    arrays = dict(np.load(SHIPPED_MODEL))
    header = json.loads(arrays.pop("header").tobytes())
    del header["words"]
    stems = {key: entry[:2] for entry, keys in header["lexicon"] for key in keys if entry[0]}
    data = json.dumps(header | {"version": 1, "lexicon": stems}).encode()
    np.savez(tmp_path / "old.npz", header=np.frombuffer(data, np.uint8), **arrays)
    document = analyzed("Defterimi buldum.", model=str(tmp_path / "old.npz"))
    assert shown(document) == ["P1sg dropped im", "A1sg dropped m"]


def test_the_shipped_model_is_small_and_needs_no_model_library():
    assert os.path.getsize(SHIPPED_MODEL) < 15e6
    script = (
        "import sys, prodrop\n"
        "(document,) = prodrop.read('pipelines/samples/saatci.txt', analyzer='builtin')\n"
        "assert document.markers and not {'torch', 'stanza', 'apache_beam'} & set(sys.modules)"
    )
    root = str(SHIPPED_MODEL).partition("transforms/languages")[0]
    subprocess.run([sys.executable, "-c", script], cwd=root, check=True)
