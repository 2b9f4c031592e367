"""Runs a real stanza pipeline, tiny and trained here. It tests the wiring, not the accuracy."""

import copy
import json
from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest
from servers import s3_server
from treebank import is_tree, tiny_treebank

import prodrop
from pipelines import convert
from schemas.document import Document, Mention, Turn
from schemas.errors import ProdropError
from schemas.sentence import Sentence
from transforms.analysis.analyzers import analyze_documents, model_fingerprint
from transforms.analysis.markers import detect_markers
from transforms.analysis.stanza_analyzer import load_stanza


def _token_labels(treebank):
    """Returns stanza's text and labels: 1 ends a token, 2 a sentence and 3 a multiword token."""
    text = labels = ""
    for number, sentence in enumerate(prodrop.read(treebank)[0].sentences):
        for token in sentence.tokens():
            end = "2" if token.form == "." else "3" if token.last > token.first else "1"
            gap = "" if "SpaceAfter=No" in token.misc else " "
            if end == "2" and number % 4 == 3:
                gap = "\n\n"
            text += token.form + gap
            labels += "0" * (len(token.form) - 1) + end + gap.replace(" ", "0")
    return text, labels


@pytest.fixture(scope="module")
def stanza_dir(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stanza")
    treebank, text, labels, multiwords = (folder / n for n in ("t.conllu", "t.txt", "t.lab", "mwt"))
    treebank.write_text(tiny_treebank(), encoding="utf-8")
    for path, content in zip((text, labels), _token_labels(treebank), strict=True):
        path.write_text(content, encoding="utf-8")
    multiwords.write_text(json.dumps([[["evdeydim", ["evde", "ydim"]], 1]]))
    files = ["--train_file", treebank, "--eval_file", treebank, "--output_file", folder / "out"]
    by_dictionary = [*files, "--dict_only", "--gold_file", treebank]
    tiny = "--no_pretrain --no_char --hidden_dim 32 --num_layers 1 --deep_biaff_hidden_dim 32"
    brief = "--dropout 0 --word_dropout 0 --lr 0.02 --max_steps 40 --eval_interval 20"
    trainers = {
        "tokenize": (
            "tokenizer",
            *("--txt_file", text, "--label_file", labels, "--mwt_json_file", multiwords),
            *("--dev_txt_file", text, "--dev_label_file", labels, "--dev_conll_gold", treebank),
            *("--conll_file", folder / "out", "--steps", 120, "--eval_steps", 60, "--lr0", 0.02),
            *("--hidden_dim", 16, "--batch_size", 8, "--max_seqlen", 100),
        ),
        "mwt": ("mwt_expander", *by_dictionary),
        "pos": ("tagger", *files, *f"{tiny} {brief} --composite_deep_biaff_hidden_dim 16".split()),
        "lemma": ("lemmatizer", *files, "--dict_only"),
        "depparse": ("parser", *files, *f"{tiny} {brief}".split()),
    }
    for processor, (module, *flags) in trainers.items():
        flags += ["--save_dir", folder / "tr" / processor, "--save_name", "tiny.pt"]
        flags += ["--shorthand", "tr_tiny", "--cpu", "--seed", 1]
        flags += [] if processor == "lemma" else ["--lang", "tr"]
        import_module(f"stanza.models.{module}").main(list(map(str, flags)))
    models = dict.fromkeys(trainers, "tiny")
    resources = {name: {"tiny": {}} for name in trainers}
    resources |= {"lang_name": "Turkish", "packages": {"default": models}}
    (folder / "resources.json").write_text(json.dumps({"tr": resources}))
    return str(folder)


def analyzed(stanza_dir, *documents):
    analyze_documents(list(documents), Counter(), analyzer="stanza", stanza_dir=stanza_dir)
    return documents


def test_convert_analyses_raw_text(stanza_dir, tmp_path):
    (tmp_path / "a.txt").write_text("Ben defterimi verdim. Ben evdeydim.", encoding="utf-8")
    flags = ["--input", tmp_path / "a.txt", "--output", tmp_path / "out", "--to", "corefud"]
    assert convert.main([*map(str, flags), "--analyzer", "stanza", "--stanza_dir", stanza_dir]) == 0
    (document,) = prodrop.read(tmp_path / "out/corefud/a.conllu")
    assert document.analyzer == "stanza"
    assert document.sentences[0].lemmas == ["ben", "defter", "ver", "."]
    assert [marker.tag for marker in document.markers] == ["P1sg", "A1sg", "A1sg"]


def test_the_words_of_a_multiword_token_get_offsets(stanza_dir):
    (document,) = analyzed(stanza_dir, Document("d", text="Sen evdeydin."))
    (sentence,) = document.sentences
    assert [(token.first, token.last) for token in sentence.multiwords] == [(2, 3)]
    assert sentence.offsets == [(0, 3), (4, 8), (8, 12), (12, 13)]


def test_a_batch_keeps_each_documents_characters_and_turns(stanza_dir):
    texts = ["Ben evimi sevdim 👍\n\nİzmit’te\tbir ev.", " ", "Sen evdeydin. Biz evdeydik."]
    turns = [Turn("p", 0, 13), Turn("o", 14, 27)]
    batch = [Document("d", text=text) for text in texts]
    batch[2].turns = turns
    for document in analyzed(stanza_dir, *batch):
        forms = [token.form for sentence in document.sentences for token in sentence.tokens()]
        assert "".join(forms) == "".join(document.text.split())
        assert all(is_tree(sentence.heads) for sentence in document.sentences)
    assert [sentence.speaker for sentence in batch[2].sentences] == ["p", "o"]


def test_given_tokens_and_mentions_stay(stanza_dir):
    forms = [["Ben", "evdeydim", "10 000", "."], ["Biz", "evimi", "verdik"] * 50]
    mentions = [Mention("e", 0, (1,)), Mention("e", 0, kind="zero", owner=2)]
    document = Document("d", list(map(Sentence.from_forms, forms)), copy.deepcopy(mentions))
    analyzed(stanza_dir, document)
    assert [sentence.forms for sentence in document.sentences] == forms
    assert document.mentions == mentions
    assert all(is_tree(each.heads) and "_" not in each.upos for each in document.sentences)


def test_a_given_token_keeps_the_person_of_a_word_that_stanza_splits_off(stanza_dir):
    (document,) = analyzed(
        stanza_dir, Document("d", [Sentence.from_forms(["Sen", "evdeydin", "."])])
    )
    detect_markers(document)
    (sentence,) = document.sentences
    assert (sentence.lemmas, sentence.heads) == (["sen", "ev", "."], [2, 0, 2])
    assert [(marker.word, marker.tag) for marker in document.markers] == [(2, "A2sg")]


def test_the_models_may_be_in_a_bucket(stanza_dir, tmp_path):
    (tmp_path / "s3").mkdir()
    (tmp_path / "a.txt").write_text("Ben defterimi verdim.", encoding="utf-8")
    flags = ["--input", str(tmp_path / "a.txt"), "--output", str(tmp_path / "out")]
    flags += ["--to", "corefud", "--analyzer", "stanza", "--stanza_dir", "s3://corpus/models/"]
    with s3_server(tmp_path / "s3") as store:
        for path in (*Path(stanza_dir).glob("tr/*/*.pt"), Path(stanza_dir, "resources.json")):
            store.put(f"models/{path.relative_to(stanza_dir)}", path.read_bytes())
        assert convert.main([*flags, *store.flags]) == 0
    (document,) = prodrop.read(tmp_path / "out/corefud/a.conllu")
    assert [marker.tag for marker in document.markers] == ["P1sg", "A1sg"]


def test_the_fingerprint_changes_with_a_model_of_the_same_size(tmp_path):
    (tmp_path / "resources.json").write_text("{}")
    fingerprints = set()
    for weights in ("a", "b", "a"):
        (tmp_path / "model.pt").write_text(weights)
        fingerprints.add(model_fingerprint("stanza", stanza_dir=str(tmp_path)))
    assert len(fingerprints) == 2


def test_the_models_load_once(stanza_dir):
    assert load_stanza("tr", stanza_dir) is load_stanza("tr", stanza_dir)


def test_a_folder_without_the_models_says_what_to_do(stanza_dir, tmp_path):
    (tmp_path / "notes.txt").write_text("no models")
    with pytest.raises(ProdropError, match=r"holds no resources\.json"):
        model_fingerprint("stanza", stanza_dir=str(tmp_path))
    with pytest.raises(ProdropError, match=r"stanza\.download\('es'"):
        load_stanza("es", stanza_dir)
