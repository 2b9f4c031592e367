"""Small files in the shapes that public corpora and programs write."""

import json
from collections import Counter

import pytest
from jobs import ROOT, put
from notations import read_all, shown, through, written
from raw_corpora import as_saved, read_one, rejection

import prodrop
from pipelines import score
from transforms.formats.joining import JOINED
from transforms.reading.inputs import ReadOptions
from transforms.reading.loading import load_documents

CASES = ROOT / "tests" / "cases"
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

_PLAY = "[Ela]1 [Dur ! Bekle oyununu]2 yazdı . / [Ela]1 [onu]2 sahneledi ."
_GLOVE = "[The baker]1 lost [a glove]2 . / [She]1 found [it]2 later ."
RIGHT = {
    "conllu-in-frames/firin.conll": "[Yaşlı fırıncı]1 uyandı . / Horoz [onu]1 selamladı .",
    "semeval-2010/ferry.conll": "[The ferries]1 left . / Gulls followed [them]1 .",
    "bare-number-cells/kopru.conll": "[Yeni [Kars]2 köprüsü]1 açıldı . / [Kars]2 [onu]1 sevdi .",
    "mention-across-sentences/oyun.conll": _PLAY,
    "mention-across-sentences/oyun-jsonl.jsonl": _PLAY,
    "coref-escapes/shop.coref": (
        "[Reed & Pebble]1 opened a shop . / [It]1 printed < open > on the door ."
    ),
    "entity-id-not-first/two-words.conllu": "[The gate]1 creaked . / [It]1 fell .",
    "stanza-chains/violin.conllu": "[A young busker]1 tuned [[her]1 violin]2 . / [It]2 squeaked .",
    "preco/kite.jsonl": "[My uncle]1 built [a kite]2 . / [He]1 painted [it]2 .",
    "wordpieces/potter.jsonl": "[The potter]1 whistled . / [She]1 was happy .",
    "fastcoref/characters.jsonl": _GLOVE,
    "fastcoref/tokens.jsonl": _GLOVE,
    "crac-json/balik.json": "[Balıkçı]1 ağı çekti . / Sonra dinlendi{1} .",
    "crac-title/response.txt": "[Marangoz]1 [rafı]2 kesti . / [Onu]2 cilaladı{1} .",
}


def bracketed(document):
    numbers = {entity: number for number, entity in enumerate(document.chains, 1)}
    rows = [sentence.forms.copy() for sentence in document.sentences]
    for mention in reversed(document.mentions):
        row, number = rows[mention.sentence], numbers[mention.entity]
        if mention.words:
            row[mention.words[0] - 1] = "[" + row[mention.words[0] - 1]
            row[mention.words[-1] - 1] += f"]{number}"
        else:
            row[mention.owner - 1] += f"{{{number}}}"
    return " / ".join(map(" ".join, rows))


def read(path, counts=None):
    (document,) = load_documents([str(CASES / path)], ReadOptions(), counts)
    return document


def muc(key, response):
    return prodrop.score(CASES / key, CASES / response)["muc"]["f1"]


def framed(*sentences):
    rows = ("\n".join("\t".join(row.split()) for row in each.split(";")) for each in sentences)
    return "#begin document (d); part 000\n" + "\n\n".join(rows) + "\n\n#end document\n"


@pytest.mark.parametrize("path", RIGHT)
def test_a_case_is_read_right_and_stays_so_in_every_notation(path, tmp_path):
    document = read(path)
    assert bracketed(document) == RIGHT[path]
    for name in ("corefud", "itcc", "ontonotes", "clones", "jsonl", "dialog"):
        assert bracketed(*through(name, document)) == RIGHT[path], name
    for text in as_saved((CASES / path).read_text(encoding="utf-8")):
        assert bracketed(read(put(tmp_path / "a.txt", text))) == RIGHT[path]


def test_columns_in_frames_keep_their_morphology_and_tree():
    baker = read("conllu-in-frames/firin.conll").sentences[0].words[1]
    assert baker[1:8] == ("fırıncı", "fırıncı", "NOUN", "_", "Case=Nom|Number=Sing", 3, "nsubj")
    ferries = read("semeval-2010/ferry.conll").sentences[0].words[1]
    assert ferries[1:] == ("ferries", "ferry", "_", "NNS", "_", 3, "dep", "_", "Deprel=SBJ")


def test_joined_trees_keep_their_tokens_and_empty_nodes():
    text = framed(
        "1 Dur dur VERB _ _ 0 root 0:root _ (1; 1.1 _ _ PRON _ _ _ _ 1:nsubj _ (2)",
        "0.1 _ _ PRON _ _ _ _ 1:nsubj _ (2); 1-2 evdeyim _ _ _ _ _ _ _ _ _;"
        "1 evde ev NOUN _ _ 0 root 0:root _ _; 2 yim i AUX _ _ 1 cop 1:cop _ 1)",
    )
    document, source = read_one("ontonotes", text)
    (sentence,) = document.sentences
    assert shown(document) == [["Dur evde yim"], ["Dur{Pro}", "evde{Pro}"]]
    assert (sentence.heads, sentence.deps) == ([0, 1, 2], ["0:root", "1:parataxis", "2:cop"])
    assert (sentence.text, source.repairs[JOINED]) == ("Dur evdeyim", 1)


@pytest.mark.parametrize(
    "rows",
    [
        "1 Ada ada N NNP sg 2 SBJ (1); 2 geldi gel V VBD _ 0 ROOT _",
        "1 Ada ada PROPN _ _ 2 nsubj _ (1); 2 geldi gel VERB _ _ 0 root _ _",
        "d 0 Ada (1); d 1 geldi -",
        "d Ada (1); d geldi -",
        "Ada (1); geldi -",
    ],
)
def test_other_layouts(rows):
    assert bracketed(read_one("ontonotes", framed(rows))[0]) == "[Ada]1 geldi"


@pytest.mark.parametrize(
    "rows",
    [
        "1 Ada ada PROPN (1); 2 geldi gel VERB -",
        "d 0 Ada NNP (1); d 1 geldi VBD -",
        "1 Ada NNP (1); 2 geldi VBD -",
        "Ada NNP (1); geldi VBD -",
    ],
)
def test_columns_that_fit_no_layout_are_refused(rows):
    reject = rejection("ontonotes", framed(rows))
    assert reject.line == 2 and "fit no known layout; the nearest is" in reject.reason


def test_a_bare_number_outside_a_mention_is_refused():
    assert "expected brackets" in rejection("ontonotes", framed("0 Ada 1; 1 geldi -")).reason


@pytest.mark.parametrize(
    "record",
    [
        {"sentences": [["Ada", "geldi"]], "coref_chains": [[[0, 0]]]},
        {"text": "Ada geldi", "corefs": {"1": [{"start": 0}]}},
        {"words": ["Ada", "geldi"], "clusters": [[[0, 0]]]},
    ],
)
def test_a_record_that_fits_no_shape_is_refused(record, tmp_path):
    with pytest.raises(prodrop.ProdropError, match="fits no known shape; the nearest is"):
        read(put(tmp_path / "a.jsonl", json.dumps(record)))


def test_clusters_far_into_a_file_are_still_read(tmp_path):
    record = {"text": "Ada geldi." + " " * 70_000, "clusters": [[[0, 3]]]}
    assert bracketed(read(put(tmp_path / "a.jsonl", json.dumps(record)))) == "[Ada]1 geldi ."


def test_a_word_level_record_has_exclusive_ends():
    record = {"cased_words": ["Ada", "Kaya", "O"], "sent_id": [0, 0, 1]}
    document, _ = read_one("jsonl", record | {"clusters": [[[0, 2], [2, 3]]]})
    assert bracketed(document) == "[Ada Kaya]1 / [O]1"


@pytest.mark.parametrize(
    ("path", "repair"),
    [
        ("mention-across-sentences/oyun.conll", JOINED),
        ("mention-across-sentences/oyun-jsonl.jsonl", JOINED),
        ("crac-title/response.txt", "a model's remark skipped"),
    ],
)
def test_a_repair_is_counted(path, repair):
    read(path, counts := Counter())
    assert counts == {f"repaired/{repair}": 1}


def test_a_line_without_mentions_is_still_a_document():
    documents = read_all("crac", "Sure, here it is.\nYağmur başladı .\nAda|[e1] geldi\nAll done!")
    assert [each.sentences[0].forms[0] for each in documents] == ["Yağmur", "Ada"]


def test_a_response_that_ignores_sentence_ends_is_scored(tmp_path):
    path = "mention-across-sentences/oyun-jsonl.jsonl"
    record = json.loads((CASES / path).read_bytes())
    record["clusters"][1][0] = [3, 4]
    key = put(tmp_path / "key.jsonl", json.dumps(record))
    assert prodrop.score(key, CASES / path, match="exact")["muc"]["f1"] == 50
    record["tokens"] = sum(record.pop("sentences"), [])
    assert muc(key, put(tmp_path / "flat.jsonl", json.dumps(record))) == 100


def test_scores():
    assert muc("entity-id-not-first/key.conllu", "entity-id-not-first/response.conllu") == 0
    assert muc("predicted-clusters/key.jsonl", "predicted-clusters/output.jsonl") == 0
    assert muc("predicted-clusters/output.jsonl", "predicted-clusters/key.jsonl") == 100
    assert muc("crac-title/key.txt", "crac-title/response.txt") == 100


def test_one_file_may_hold_both_sides(capsys):
    path = str(CASES / "predicted-clusters/output.jsonl")
    assert score.main([path, path, "--layer", "predicted_clusters", "-m", "muc"]) == 0
    printed = capsys.readouterr().out
    assert "0.00" in printed and "100.00" not in printed


def test_an_id_that_is_not_first_is_written_in_its_place():
    document = read("entity-id-not-first/two-words.conllu")
    document.mentions[1].entity = "2"
    assert "Entity=(object-2-giv)" in written("corefud", document)[0]


@pytest.mark.parametrize(
    ("misc", "reason"),
    [("ClusterId=c1|MentionSpan=1", "CorefUD 0.1"), ("Entity=(person-1)", "# global.Entity")],
)
def test_an_older_notation_in_misc_is_refused(misc, reason):
    assert reason in rejection("corefud", "1\tAda" + "\t_" * 7 + f"\t{misc}\n\n").reason


@pytest.mark.parametrize(
    ("path", "heading"),
    [
        ("doc-key-part/suffix.jsonl", "(nw/terzi); part 003"),
        ("doc-key-part/heading.jsonl", "(nw/terzi); part 003"),
        ("doc-key-part/no-part.conll", "(terzi);"),
        ("semeval-2010/ferry.conll", "ferry"),
    ],
)
@pytest.mark.parametrize("name", ["ontonotes", "clones"])
def test_a_heading_is_what_the_scorer_pairs_by(path, heading, name):
    assert written(name, read(path))[0].startswith(f"#begin document {heading}\n")


def test_a_models_json_may_come_in_a_fence_and_with_points(tmp_path):
    text = (
        (CASES / "crac-json/balik.json").read_text(encoding="utf-8").replace("[6, 6]", "[6.0, 6]")
    )
    document = read(put(tmp_path / "a.json", f"```json\n{text}```\n"))
    assert bracketed(document) == RIGHT["crac-json/balik.json"]
