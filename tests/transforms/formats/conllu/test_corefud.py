import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from generated import chains_of, documents
from hypothesis import given
from jobs import DOCUMENT_LINES, TRAPS, conllu, corpus, put
from udapi.core.document import Document as UdapiDocument

import prodrop
from schemas.errors import Reject
from transforms.formats.conllu import corefud
from transforms.formats.registry import read_source
from transforms.formats.source import Source


def read(text):
    source = Source(text.encode() if isinstance(text, str) else text, "a.conllu")
    return list(read_source(source, "corefud")), +source.repairs


def written(items):
    return "".join(corefud.write(item, Counter()) for item in items)


def rewritten(items):
    """Writes from the mentions themselves, as after an edit."""
    for item in items:
        item.as_read = None
    return written(items)


def test_reads_what_makes_corefud_hard():
    (document,), repairs = read(TRAPS)
    chains = document.chains
    assert [(zero.empty_nodes, zero.owner) for zero in chains["e1"]] == [
        (((0, 1),), 2),
        (((2, 1),), 2),
        (((3, 2),), 2),
    ]
    assert (chains["e2"][0].words, chains["e2"][0].head) == ((1, 4, 5), (5, 0))
    assert (chains["e3"][0].words, chains["e3"][0].head) == ((2, 3), (2, 1))
    assert chains["e4"][0].words == (2, 3, 4)
    assert chains["e5"][0].bridges == (("e3", "part"),)
    assert chains["e6"][0].kind == "ellipsis"
    assert chains["e7"][0].split_antecedents == ("e1", "e2")
    assert (document.sentences[0].speaker, document.sentences[0].forms[0]) == ("Ece", "10 000")
    assert not repairs
    assert written([document]) == rewritten([document]) == TRAPS


def test_an_edit_reaches_the_file():
    (document,), _ = read(TRAPS)
    document.chains["e5"][0].attributes["etype"] = "place"
    document.mentions.remove(document.chains["e4"][0])
    (again,), _ = read(written([document]))
    assert again.mentions == document.mentions
    assert "e4" not in written([document]) and "Note=a=b" in written([document])


def test_crossing_mentions_of_one_entity_stay_as_they_are():
    spans = [(1, 2, 3, 4), (2, 3, 4, 5), (3, 4, 5, 6)]
    document = prodrop.Document("a", [prodrop.Sentence.from_forms("abcdef")])
    document.mentions = [prodrop.Mention("1", 0, words) for words in spans]
    (again,), _ = read(written([document]))
    assert [mention.words for mention in again.mentions] == spans


def test_the_tenth_empty_node_follows_the_ninth():
    nodes = [f"1.{n}  _  _  PRON  _  _  _  _  1:obj  Entity=(e{n}--1)" for n in range(1, 12)]
    text = conllu("\n".join(["1  al  _  VERB  _  _  0  root  _  _", *nodes]))
    (document,), _ = read(text)
    assert [mention.entity for mention in document.mentions] == [f"e{n}" for n in range(1, 12)]
    assert rewritten([document]) == text


@given(documents())
def test_chains_come_back_and_then_the_bytes_do(document):
    text = written([document])
    (again,), repairs = read(text)
    assert chains_of(again) == chains_of(document)
    assert not repairs
    assert rewritten([again]) == text


@pytest.mark.parametrize(
    ("old", "new", "line", "reason"),
    [
        ("(d1.a--1)", "(d1.a--1", 5, "opens but does not close"),
        ("(d1.a--1)", "d1.a)", 5, "closes but never opened"),
        ("(d1.a--1)", "((d1.a--1)", 5, "unbalanced brackets"),
        ("(d1.a--1)", "(d1.a--2)", 5, "head 2 is out of range"),
        ("(d1.a--1)", "(d1.a--x)", 5, "head 'x' is out of range"),
        ("(d1.a--1)", "(d1.a[1/2]--1)", 5, "has 1 of its 2 parts"),
        ("(d1.a--1)", "(d1.a[2/2]--1)", 5, "has no part before it"),
        ("(d1.a--1)", "(d1.a--1)|Bridge=x<y", 5, "must be ANTECEDENT<ENTITY"),
        ("(d1.a--1)", "(d1.a--1" * 300, 5, "past the limit of 200"),
        ("\tgel\t", "\t", 7, "expected 10 tab-separated columns, found 9"),
        ("\t2\tpunct", "\t9\tpunct", 9, "head 9 is out of range"),
        ("1:nmod", "8:nmod", 6, "the owner in '8:nmod' is out of range"),
        ("2\tgeldi", "7\tgeldi", 7, "expected word 2"),
    ],
)
def test_a_broken_document_is_rejected_and_its_neighbours_are_read(old, new, line, reason):
    broken = corpus().replace("d0", "d1").replace(old, new, 1)
    (first, reject, last), _ = read(corpus() + broken + corpus("z"))
    assert (first.id, last.id) == ("d0", "z0")
    assert (reject.file, reject.document) == ("a.conllu", "d1")
    assert reason in reject.reason
    assert reject.line == DOCUMENT_LINES + line


def test_a_file_cut_off_inside_its_last_sentence_is_rejected():
    data = corpus().encode()
    for end in range(data.index(b"# sent_id = d0-2") + 1, len(data.rstrip())):
        (item,), _ = read(data[:end])
        assert isinstance(item, Reject), data[:end]


@pytest.mark.parametrize(
    ("change", "repair"),
    [
        (lambda text: "\ufeff" + text, None),
        (lambda text: text.replace("\n", "\r\n"), None),
        (lambda text: text.rstrip("\n"), "missing last blank line"),
        (lambda text: text.replace("\n\n", "\n\n\n"), "stray blank line"),
        (lambda text: text.replace("\n\n# s", "\n# s"), "missing blank line between sentences"),
        (lambda text: text.replace("\t_\n", "\t_ \n"), "white space at the end of a row"),
        (lambda text: "My corpus\n" + text, "title line skipped"),
        (lambda text: text.replace("(d0.a--1)", "(d0.a--1)" * 2, 1), "the same mention twice"),
    ],
)
def test_a_harmless_fault_is_repaired_and_counted(change, repair):
    items, repairs = read(change(corpus(documents=2)))
    assert list(repairs) == ([repair] if repair else [])
    assert written(items) == corpus(documents=2)


def test_wrong_bytes_name_the_line_and_the_flag():
    (reject,), _ = read(corpus().encode("windows-1254"))
    assert reject.line == 12 and "--encoding" in reject.reason


def test_real_files_are_written_from_their_mentions_byte_for_byte(corpora):
    paths = [*corpora.glob("corefud/*.conllu"), *corpora.glob("itcc/*.conllu")]
    assert len(paths) == 7
    for path in paths:
        assert rewritten(read(path.read_bytes())[0]).encode() == path.read_bytes(), path.name


def test_udapi_and_the_validator_take_what_came_from_another_notation(tmp_path):
    prodrop.write(prodrop.read(put(tmp_path / "a.conllu", corpus("d", 3))), tmp_path / "b.itcc")
    prodrop.write(prodrop.read(tmp_path / "b.itcc"), tmp_path / "c.conllu")
    entities = UdapiDocument(str(tmp_path / "c.conllu")).coref_entities
    assert sorted(len(entity.mentions) for entity in entities) == [2, 2, 2, 3, 3, 3]
    validator = Path(sys.executable).with_name("udvalidate")
    command = [validator, "--lang", "tr", "--level", "2", "--coref", tmp_path / "c.conllu"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_token_lists_keep_a_document_whole():
    (document,), _ = read(TRAPS)
    (sentence,) = prodrop.to_token_lists(document)
    assert sentence[1]["misc"]["Note"] == "a=b"
    (again,) = prodrop.from_token_lists([sentence])
    assert (again.mentions, again.sentences) == (document.mentions, document.sentences)
