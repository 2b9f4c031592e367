import copy
import importlib.util
import json
import os
import subprocess
import sys
import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from generated import documents
from hypothesis import given, settings
from hypothesis import strategies as st
from jobs import ROOT, put
from labelled import CORPUS, STORY, analysed, read_inline, shown_chains

import prodrop
from schemas.document import Document, Mention
from schemas.errors import ProdropError
from schemas.sentence import EmptyNode, Sentence
from transforms.formats.checks import check_document
from transforms.formats.registry import WRITERS
from transforms.ranker.loading import check_ranker, load_ranker, ranker_file
from transforms.ranker.outcome import without_zero_nodes
from transforms.ranker.resolve import resolve_documents
from transforms.ranker.training.variants import given_in

CASES = ROOT / "tests" / "cases"


@pytest.fixture(scope="module")
def ranker():
    return load_ranker(None)


@pytest.fixture(scope="module")
def dev():
    return prodrop.read(CORPUS / "dev", analyzer="builtin")[:29:3]


def resolved(given_documents, ranker, mode, counts=None):
    copies = copy.deepcopy(given_documents)
    resolve_documents(copies, ranker, mode, 50, Counter() if counts is None else counts)
    return copies


@pytest.mark.parametrize("mode", ["all", "links"])
def test_a_plain_story_is_resolved_and_marked_as_predicted(ranker, mode):
    gold = analysed(STORY)
    [document] = resolved([gold], ranker, mode)
    assert shown_chains(document) == shown_chains(gold)
    assert document.ranker.startswith("builtin")
    assert {(m.predicted, m.link_predicted) for m in document.mentions} == {(mode == "all", True)}
    assert all(0 < each.confidence <= 1 for each in document.mentions)


@pytest.mark.parametrize(("mode", "least"), [("links", 75), ("extend", 82), ("all", 60)])
def test_the_shipped_ranker_still_fits_the_features(ranker, dev, mode, least):
    response = resolved([given_in(mode, each) for each in dev], ranker, mode)
    assert prodrop.score(dev, response, match="exact", zero_match="owner")["conll"] > least


def test_extend_adds_zeros_and_their_antecedents_and_changes_no_given_chain(ranker, dev):
    before = [given_in("extend", each, singletons=False) for each in dev]
    for old, new in zip(before, resolved(before, ranker, "extend"), strict=True):
        assert [each for each in new.mentions if not each.predicted] == old.mentions
        for entity, chain in new.chains.items():
            added = [each.is_zero for each in chain if each.predicted]
            assert all(added) if entity in old.chains else any(added)


def test_extend_adds_no_zero_twice(ranker):
    document = analysed(STORY)
    assert resolved([document], ranker, "extend")[0].mentions == document.mentions


def test_all_takes_nothing_from_the_given_mentions(ranker, dev):
    counts = Counter()
    bare = replace(dev[0], mentions=[])
    assert resolved(dev[:1], ranker, "all", counts) == resolved([bare], ranker, "missing")
    assert counts["given mentions set aside"] == len(dev[0].mentions)


def test_links_takes_nothing_from_the_given_chains(ranker, dev):
    merged = replace(dev[0], mentions=[replace(each, entity="e") for each in dev[0].mentions])
    assert resolved(dev[:1], ranker, "links") == resolved([merged], ranker, "links")


def test_batching_does_not_matter(ranker, dev):
    alone = [resolved([each], ranker, "all")[0] for each in dev[2::-1]]
    assert resolved(dev[:3], ranker, "all") == alone[::-1]


def test_what_cannot_or_need_not_be_resolved_passes_through_and_is_counted(ranker):
    counts = Counter()
    batch = [analysed(STORY), Document("boş"), replace(read_inline(STORY), mentions=[])]
    assert resolved(batch, ranker, "missing", counts) == batch
    assert list(counts.values()) == [1, 1, 1]
    assert resolved([analysed("Eyvah!")], ranker, "all")[0].mentions == []


def test_a_chain_runs_through_the_blocks_of_a_long_document(ranker):
    [document] = resolved([analysed(STORY * 70)], ranker, "links")
    named = {each.entity for each in document.mentions if document.text_of(each) == "Nermin"}
    assert len(document.mentions) == 700
    assert len(named) == 1


def test_a_speakers_first_person_joins_her_anchor(ranker):
    document = analysed("ayla can\n@ayla Ben geldim.\n@can Ben de oturuyorum.")
    document.sentences[0].set_comment("anchors", "yes")
    document.mentions = [Mention(n, 0, (i,), kind="anchor") for i, n in enumerate("ac", 1)]
    assert shown_chains(resolved([document], ranker, "missing")[0]) == [
        ["ayla", "Ben", "geldim{A1sg}"],
        ["can", "Ben", "oturuyorum{A1sg}"],
    ]


@settings(max_examples=30)
@given(documents(), st.sampled_from(["all", "links", "extend"]))
def test_any_document_stays_whole_even_with_a_cycle(ranker, document, mode):
    for sentence in document.sentences:
        sentence.upos, sentence.heads[0] = ["NOUN"] * len(sentence), len(sentence)
    [result] = resolved([document], ranker, mode)
    kept = Counter(
        (m.sentence, m.words, m.owner, m.tag) for m in result.mentions if not m.predicted
    )
    before = Counter((m.sentence, m.words, m.owner, m.tag) for m in document.mentions)
    assert kept == (Counter() if mode == "all" else before)
    check_document(result, Counter())


def test_given_empty_nodes_stay_and_are_resolved(ranker, tmp_path):
    [given] = prodrop.read(CASES / "given-empty-nodes")
    prodrop.write(resolved([given], ranker, "missing"), tmp_path / "out.conllu")
    [result] = prodrop.read(tmp_path / "out.conllu")
    nodes = [[n._replace(misc="_") for n in d.sentences[1].empty_nodes] for d in (given, result)]
    assert nodes[0] == nodes[1]
    [subject] = [
        each for each in result.mentions if each.empty_nodes == ((2, 1),) and each.sentence
    ]
    assert (subject.entity, subject.predicted) == (result.mentions[0].entity, False)
    assert result.text_of(result.mentions[0]) == "Kaptan"


def test_linked_mentions_get_one_type_as_the_validator_wants(ranker, tmp_path):
    [result] = resolved(prodrop.read(CASES / "typed-mentions"), ranker, "links")
    assert shown_chains(result) == [["Müze", "Müze"]]
    prodrop.write(result, tmp_path / "out.conllu")
    validator = [Path(sys.executable).with_name("udvalidate"), "--lang", "tr", "--level", "2"]
    assert subprocess.run([*validator, "--coref", tmp_path / "out.conllu"]).returncode == 0


def test_a_review_holds_even_with_no_mention_until_a_ranker_overrules_it(ranker):
    given = replace(analysed(STORY), mentions=[], reviewed=True)
    assert resolved([given], ranker, "missing") == [given]
    [again] = resolved([given], ranker, "all")
    assert again.mentions and not again.reviewed


def test_another_language_is_left_alone_and_counted(ranker):
    counts, given = Counter(), prodrop.read(CASES / "foreign-conllu")
    assert resolved(given, ranker, "missing", counts) == given
    assert +counts == {"documents left unresolved, as they are not Turkish; see --language": 1}


@pytest.mark.parametrize("extension", ["conllu", "conll", "itcc"])
def test_a_names_chain_runs_through_the_parts_of_a_cut_document(ranker, tmp_path, extension):
    parts = [replace(analysed(STORY), part=n, continues=n < 2) for n in range(3)]
    writer = WRITERS[{"conllu": "corefud", "conll": "ontonotes"}.get(extension, extension)]
    text = "".join(writer(each, Counter()) for each in resolved(parts, ranker, "all"))
    [whole] = prodrop.read(put(tmp_path / f"out.{extension}", text))
    assert sorted(map(len, whole.chains.values())) == [2, 2, 2, 24]


def test_setting_zeros_aside_renumbers_the_other_empty_nodes():
    sentence = Sentence.from_forms(["a", "b"])
    sentence.heads, sentence.deprels = [0, 1], ["root", "obj"]
    sentence.deps = ["1.1:dep", "1.2:obj"]
    sentence.empty_nodes = [EmptyNode((1, 1)), EmptyNode((1, 2), upos="VERB", deps="1:conj")]
    result = without_zero_nodes(sentence)
    assert result.empty_nodes == [EmptyNode((1, 1), upos="VERB", deps="1:conj")]
    assert result.deps == ["0:root", "1.1:obj"]


def altered(path, **changes):
    with zipfile.ZipFile(ranker_file(None)) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            data = source.read(name)
            is_card = name.endswith("prodrop.json")
            target.writestr(name, json.dumps(json.loads(data) | changes) if is_card else data)
    return str(path)


@pytest.mark.parametrize(
    ("changes", "advice"),
    [
        ({"format_version": 99}, "upgrade prodrop"),
        ({"feature_version": 0}, "train it again"),
        ({"embeddings": "word2vec:/absent/v.bin"}, "needs the embeddings word2vec:/absent/v.bin"),
        ({"language": "es"}, "trained on es"),
        ({"decoding": 3}, "damaged"),
        ({"decoding": {}}, "damaged"),
    ],
)
def test_a_ranker_that_cannot_work_says_what_to_do(tmp_path, changes, advice):
    with pytest.raises(ProdropError, match=advice):
        check_ranker(altered(tmp_path / "r.pt", **changes), "tr")


def test_a_damaged_or_absent_file_is_refused(tmp_path):
    with open(ranker_file(None), "rb") as file:
        data = file.read()
    for broken in (b"", data[:100_000], data[:50_000] + b"oops" + data[50_004:]):
        (tmp_path / "r.pt").write_bytes(broken)
        with pytest.raises(ProdropError, match="damaged"):
            check_ranker(str(tmp_path / "r.pt"), "tr")
    with pytest.raises(ProdropError, match="no such file"):
        check_ranker(str(tmp_path / "absent.pt"), "tr")


def test_the_shipped_ranker_is_small_turkish_and_needs_torch(monkeypatch):
    assert os.path.getsize(ranker_file(None)) < 25_000_000
    assert os.path.getsize(ranker_file("large")) < 40_000_000
    with pytest.raises(ProdropError, match="shipped ranker is Turkish"):
        check_ranker(None, "es")
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(ProdropError, match=r"pip install '.\[models\]'"):
        check_ranker(None, "tr")
