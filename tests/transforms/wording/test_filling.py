"""The chains here are given, in the inline notation, so that no ranker's guess is tested."""

import json
import pickle
import subprocess
import sys
from collections import Counter

import pytest
from jobs import ROOT, put

import prodrop
from transforms.analysis.analyzers import analyze_documents
from transforms.analysis.markers import detect_markers
from transforms.features.tables import feature_tables
from transforms.formats.registry import read_source
from transforms.formats.source import Source

RELEASED = ROOT / "tests/released/v1/output"


def labelled(text):
    (document,) = read_source(Source(text.encode()), "inline")
    analyze_documents([document], Counter())
    detect_markers(document)
    return document


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "[Elif](e) eve geldi{A3sg e}.\nÇantasını{P3sg e} açtı{A3sg e}.",
            "Elif eve geldi. [Elif'in] Çantasını [Elif] açtı.",
        ),
        (
            "[Ali'nin](a) annesi{P3sg a} geldi.\n[Ona](a) baktı.\n[Onunla](a) konuştu.",
            "Ali'nin annesi geldi. Ona [Ali'ye] baktı. Onunla [Ali'yle] konuştu.",
        ),
        (
            "[Dün aldığım bir kitabı](k) kaybettim.\nKapağı{P3sg k} maviydi.\nBuldum{Obj k}.",
            "Dün [benim] aldığım bir kitabı [ben] kaybettim. [kitabın] Kapağı maviydi. "
            "[ben] [kitabı] Buldum.",
        ),
        (
            "[Yaşlı bir adam](a) geldi{A3sg a}.\nOturdu{A3sg a}.",
            "Yaşlı bir adam geldi. [yaşlı adam] Oturdu.",
        ),
        (
            "[Müdür](m) geldi.\nBunu [şirketin sahibi Ece Tan](m) söyledi.\nSonra gitti{A3sg m}.",
            "Müdür geldi. Bunu şirketin sahibi Ece Tan söyledi. Sonra [Ece Tan] gitti.",
        ),
        (
            "[Ali ve Ayşe](p) geldi{A3sg p}.\nYemek yediler{A3pl p}.",
            "Ali ve Ayşe geldi. Yemek [Ali ve Ayşe] yediler.",
        ),
        (
            "[Merkez Bankası](b) toplandı{A3sg b}.\nHerkes [ona](b) kızdı.",
            "Merkez Bankası toplandı. Herkes ona [Merkez Bankası'na] kızdı.",
        ),
        (
            "[Ali](a) [kendi](a) evine{P3sg a} gitti{A3sg a}.",
            "Ali kendi evine gitti.",
        ),
        ("[O](x) geldi{A3sg x}.\nOturdu{A3sg x}.", "O geldi. Oturdu."),
        (
            "Ben geldim{A1sg b}.\nSen de geliyor musun?\nAnnemi gördünüz mü?",
            "Ben geldim. Sen de geliyor musun? [benim] Annemi [siz] gördünüz mü?",
        ),
        (
            "@Ayşe Geliyor{A2sg m} musun?\n@Mehmet Geliyorum{A1sg m}.\n@Ayşe Sevindim.",
            "Ayşe: [Mehmet] Geliyor musun?\nMehmet: [Mehmet] Geliyorum.\nAyşe: [Ayşe] Sevindim.",
        ),
    ],
)
def test_names_are_put_where_only_a_pronoun_or_nothing_stands(text, expected):
    assert labelled(text).filled() == expected


def test_a_document_without_morphology_is_filled_as_well_and_stays_without(tmp_path):
    text = "[Marangoz](m) [tahtayı](r) kesti{A3sg m}.\n[Onu](r) cilaladı{A3sg m}.\n"
    (document,) = prodrop.read(put(tmp_path / "a.txt", text))
    assert document.filled() == "Marangoz tahtayı kesti. Onu [tahtayı] [marangoz] cilaladı."
    assert not document.has_morphology


def test_a_short_foreign_text_gets_no_turkish_pronoun(tmp_path):
    row = "1 Necesito necesitar VERB _ Number=Sing|Person=1|VerbForm=Fin 0 root _ _\n\n"
    (document,) = prodrop.read(put(tmp_path / "a.conllu", row.replace(" ", "\t")))
    assert document.filled() == "Necesito"


def test_a_doubtful_link_is_left_alone_but_i_is_still_known():
    document = labelled("[Ali](a) geldi{A3sg a}.\nOturdu{A3sg a}.\nGüldü{A3sg a}.\nGeldim{A1sg a}.")
    for mention, confidence in zip(document.mentions, (1, 1, 0.4, 0.8, 0.1), strict=True):
        mention.confidence = confidence
    assert document.filled() == "Ali geldi. [Ali] Oturdu. [Ali] Güldü. [Ali] Geldim."
    assert document.filled(0.8) == "Ali geldi. Oturdu. [Ali] Güldü. [ben] Geldim."
    with pytest.raises(prodrop.ProdropError, match="from 0 to 1, not 80"):
        document.filled(80)


def test_zeros_have_their_suffix_or_the_end_of_their_word():
    document = labelled(
        "Annem{P1sg b} geldi{A3sg a}.\nGördün{A2sg s}{Obj a} mü, geliyor{A2pl z} musunuz?"
    )
    text = document.running_text
    cut = [
        (text[:start], text[start:end])
        for start, end in map(document.offsets_of, document.mentions)
    ]
    assert [(before.split()[-1], suffix) for before, suffix in cut] == [
        ("Anne", "m"),
        ("geldi", ""),
        ("Gördü", "n"),
        ("Gördün", ""),
        ("mu", "sunuz"),
    ]


def test_offsets_follow_an_edit_of_a_document_without_text():
    document = labelled("Dün geldi.\n[Ali](a) gitti{A3sg a}.")
    assert document.offsets_of(document.mentions[0]) == (11, 14)
    document.sentences[0].forms[0] = "Bugün"
    assert document.offsets_of(document.mentions[0]) == (13, 16)


def test_conllu_gives_the_text_and_the_offsets_that_its_shard_has():
    (spelt,) = prodrop.read(RELEASED / "corefud/saatci.conllu")
    stored = next(
        each for each in prodrop.read(RELEASED / "parquet/documents") if each.id == spelt.id
    )
    assert spelt.text is None
    assert spelt.running_text == stored.text.rstrip()
    assert list(map(spelt.offsets_of, spelt.mentions)) == list(
        map(stored.offsets_of, stored.mentions)
    )
    assert spelt.filled() == stored.filled().rstrip()
    assert "[Saatçi Rıza'nın] Çekmecesinden" in spelt.filled()


def test_a_treebank_without_spans_has_its_suffixes_found_by_rule():
    document = labelled("Çantalarımızı{P1pl b} aldık{A1pl b}.")
    document.sentences[0].misc = ["_"] * 3
    detect_markers(document)
    spans = map(document.offsets_of, document.mentions)
    assert [document.running_text[start:end] for start, end in spans] == ["ımız", "k"]


def test_another_language_gets_its_names_as_they_are_written(tmp_path):
    rows = [
        "# newdoc\n# global.Entity = eid",
        "1 La el DET _ _ 2 det _ Entity=(e1\n2 vecina vecina NOUN _ _ 3 nsubj _ Entity=e1)",
        "3 llegó llegar VERB _ Number=Sing|Person=3|VerbForm=Fin 0 root _ _\n",
        "0.1 _ _ PRON _ _ _ _ 1:nsubj Entity=(e1)",
        "1 Cantó cantar VERB _ Number=Sing|Person=3|VerbForm=Fin 0 root _ _\n\n",
    ]
    text = "\n".join([rows[0], *(row.replace(" ", "\t") for row in rows[1:])])
    (document,) = prodrop.read(put(tmp_path / "a.conllu", text), language="es")
    assert document.filled() == "La vecina llegó [la vecina] Cantó"


def test_the_mentions_table_has_offsets_and_names():
    stored = next(
        each for each in prodrop.read(RELEASED / "parquet/documents") if each.id == "saatci"
    )
    rows = feature_tables([stored, labelled("[O](x) geldi{A3sg x}.")], 1)["mentions"].to_pylist()
    columns = [(r["char_start"], r["char_end"], r["char_text"], r["entity_name"]) for r in rows]
    assert columns[0] == (0, 5, "Defne", "Defne")
    assert columns[2] == (11, 13, "si", "Defne")
    assert columns[-1] == (None, None, None, None)


def test_files_of_filled_text_keep_their_documents_apart(tmp_path):
    documents = [labelled("Geldim{A1sg b}."), labelled("Gittin{A2sg s}.")]
    documents[0].id, documents[1].id = "a", "b"
    for each in documents:
        each.source = "two"
    losses = prodrop.write(documents, tmp_path / "two.txt", "filled")
    assert (
        tmp_path / "two.txt"
    ).read_text() == "# id = a\n[ben] Geldim.\n\n# id = b\n[sen] Gittin.\n"
    assert losses["mentions, but for the names put in"] == 2
    prodrop.write(documents, tmp_path / "two.jsonl", "filled-jsonl")
    assert list(map(json.loads, (tmp_path / "two.jsonl").read_text().splitlines())) == [
        {"id": "a", "text": "[ben] Geldim."},
        {"id": "b", "text": "[sen] Gittin."},
    ]


def test_a_process_that_only_unpickles_a_document_can_use_it():
    script = (
        "import pickle, sys; d = pickle.load(sys.stdin.buffer); print(d.offsets_of(d.mentions[0]))"
    )
    data = pickle.dumps(labelled("Geldim{A1sg b}."))
    assert (
        subprocess.check_output([sys.executable, "-c", script], input=data, cwd=ROOT) == b"(5, 6)\n"
    )
