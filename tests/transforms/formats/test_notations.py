"""What holds for every notation: there and back, any to any, cut files and damaged ones."""

import copy
import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from generated import FORMS, chains_of, documents
from hypothesis import given
from notations import CHAINS, COREF, fairy_tale, read_all, shown, through, written
from raw_corpora import TANGRAM, as_saved

import prodrop
from schemas.batch import DocumentBatch
from schemas.document import Document, Mention
from schemas.errors import Reject
from schemas.sentence import Sentence
from transforms.formats.registry import FORMATS, WRITERS, detect_format
from transforms.formats.sentence_bounds import with_sentences_of
from transforms.formats.shared_work import sharing_work
from transforms.reading import pieces
from transforms.reading.inputs import ReadOptions
from transforms.reading.loading import load

WITH_SENTENCES = ("itcc", "ontonotes", "clones", "jsonl")
NOTATIONS = (*WITH_SENTENCES, "crac")
ODD_FORMS = [*FORMS, "*pro*", "-", "-NONE-", "<b>", "##", "a|[e1]", "(3)", "%20", '"', "a\u2028b"]
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def back_from(name, *given):
    back = through(name, *given)
    assert len(back) == len(given)
    return list(map(with_sentences_of, back, given)) if name == "crac" else back


def tags_of(document):
    return sorted((m.sentence, m.owner, m.tag) for m in document.mentions if m.is_zero)


@pytest.mark.parametrize("name", NOTATIONS)
@given(document=documents(discontinuous=False, forms=ODD_FORMS))
def test_generated_documents_come_back(name, document):
    untouched = copy.deepcopy(document)
    (back,) = back_from(name, document)
    assert document == untouched
    assert chains_of(back) == chains_of(document)
    if name != "crac":
        assert [each.forms for each in back.sentences] == [s.forms for s in document.sentences]
        assert tags_of(back) == tags_of(document)


@pytest.mark.parametrize("name", NOTATIONS)
@given(document=documents())
def test_chains_change_only_where_a_loss_is_counted(name, document):
    counted = any("discontinuous" in kind for kind in written(name, document)[1])
    assert (chains_of(back_from(name, document)[0]) != chains_of(document)) == counted


@pytest.mark.parametrize("name", NOTATIONS)
@pytest.mark.parametrize(
    "path", ["itcc/gold.conllu", "itcc/with-trees.conllu", "corefud/es_ancora-corefud-dev.conllu"]
)
def test_corpora_keep_chains_words_and_owners(corpora, path, name):
    source = prodrop.read(corpora / path)
    back = back_from(name, *source)
    assert list(map(chains_of, back)) == list(map(chains_of, source))
    assert list(map(chains_of, through("corefud", *back))) == list(map(chains_of, source))


@pytest.mark.parametrize("name", ["itcc", "clones"])
def test_a_treebank_taken_there_and_back_is_valid(corpora, tmp_path, name):
    prodrop.write(prodrop.read(corpora / "itcc/with-trees.conllu"), tmp_path / "there", name)
    prodrop.write(prodrop.read(tmp_path / "there"), tmp_path / "back.conllu")
    validator = Path(sys.executable).with_name("udvalidate")
    command = [validator, "--lang", "tr", "--level", "2", "--coref", tmp_path / "back.conllu"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(("one", "other"), list(product([*WITH_SENTENCES, "corefud"], repeat=2)))
def test_any_converts_to_any(one, other):
    (back,) = through(other, *through(one, fairy_tale()))
    assert chains_of(back) == chains_of(fairy_tale())


@pytest.mark.parametrize("name", NOTATIONS)
def test_a_dialog_keeps_its_chains_and_says_what_it_loses(name):
    (dialog,) = prodrop.read(TANGRAM)
    (back,) = back_from(name, dialog)
    losses = written(name, dialog)[1]
    assert chains_of(back) == chains_of(dialog)
    assert losses["anchor marks"] == sum(each.kind == "anchor" for each in dialog.mentions) > 0
    speakers = [each.speaker for each in dialog.sentences]
    assert ([each.speaker for each in back.sentences] == speakers) != ("speakers" in losses)


@pytest.mark.parametrize("name", WITH_SENTENCES)
@pytest.mark.parametrize("id", ["a b", "<b>(x)</b>", "#1", "a/b_2", "nw/x_part002", "x); part 1"])
def test_an_odd_id_comes_back(name, id):
    assert through(name, replace(fairy_tale(), id=id))[0].id == id


@pytest.mark.parametrize("name", NOTATIONS)
def test_namesakes_stay_apart(name):
    assert (
        list(map(chains_of, back_from(name, *[fairy_tale()] * 2))) == [chains_of(fairy_tale())] * 2
    )


@pytest.mark.parametrize("name", NOTATIONS)
def test_parts_of_a_long_document_share_no_entity(name):
    parts = [replace(fairy_tale(), part=part, continues=part < 2) for part in range(3)]
    back = through(name, *parts)
    assert len({each.id for each in back}) == len(back) == (3 if name == "jsonl" else 1)
    assert sum(len(each.chains) for each in back) == 3 * len(CHAINS)


@pytest.mark.parametrize("name", ["itcc", "ontonotes", "clones", "crac"])
def test_crossing_mentions_of_one_entity_are_counted(name):
    mentions = [Mention("1", 0, (1, 2, 3)), Mention("1", 0, (2, 3, 4))]
    losses = written(name, Document("d", [Sentence.from_forms("abcd")], mentions))[1]
    assert losses["bounds of crossing mentions of one entity"] == 1


@pytest.mark.parametrize("name", NOTATIONS)
def test_a_zero_with_no_owner_survives(name):
    zero = Mention("1", 0, kind="zero", tag="Pro")
    document = Document("d", [Sentence.from_forms("ab")], [zero])
    (back,) = through(name, document)[0].mentions
    counted = any("unknown owners" in kind for kind in written(name, document)[1])
    assert (back.kind, back.owner) == ("zero", 1 if counted else None)


@pytest.mark.parametrize("name", NOTATIONS)
def test_a_file_is_recognised_and_read_as_people_save_it(name):
    text = written(name, fairy_tale(), replace(fairy_tale(), id="öteki"))[0]
    clean = read_all(name, text)
    for variant in [text, text.rstrip("\n"), *as_saved(text)]:
        assert detect_format("", variant.encode()).name == name
        assert read_all(name, variant) == clean


def _many(name):
    if name == "coref":
        return "".join(COREF.replace("yazi_0001", f"yazi_{n}") for n in range(40))
    return written(name, *(replace(fairy_tale(), id=f"masal{n // 2}") for n in range(80)))[0]


@pytest.mark.parametrize("name", [*NOTATIONS, "coref"])
def test_a_large_file_is_cut_between_documents(name, tmp_path, monkeypatch):
    path = tmp_path / "büyük"
    path.write_text(_many(name), encoding="utf-8")
    whole = list(load([str(path)], ReadOptions(), Counter()))
    monkeypatch.setattr(pieces, "PIECE_WORDS", 27)
    cuts = []
    monkeypatch.setattr(pieces.storage, "checksum", lambda data: str(cuts.append(data)))
    cut = list(load([str(path)], ReadOptions(), Counter()))
    assert len(cuts) > 10 and len(whole) == 80
    assert cut == whole
    assert [each.line for each in cut] == [each.line for each in whole]


def damaged(text, chance):
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(text) + 1)
        source = chance.randrange(len(text) + 1)
        new = chance.choice([*'\t\n ()[]{}|#*_-09"<>,', "", "", text[source : source + 12]])
        text = text[:at] + new + text[at + chance.choice([0, 1, 1, 9, 999]) :]
    return text


@pytest.mark.parametrize("name", [*NOTATIONS, "coref"])
def test_a_damaged_file_is_rejected_or_converts(name):
    text = COREF if name == "coref" else written(name, fairy_tale())[0]
    chance, kinds = random.Random(1), Counter()
    for _ in range(300):
        for item in read_all(name.replace("coref", "ontonotes"), damaged(text, chance)):
            kinds[type(item)] += 1
            if isinstance(item, Document):
                assert through(chance.choice([*NOTATIONS, "corefud"]), item)
    assert kinds[Reject] and kinds[Document]


def test_braces_are_what_the_other_notations_give_back():
    for name in WITH_SENTENCES:
        assert shown(through(name, fairy_tale())[0]) == CHAINS


@given(document=documents())
def test_writers_that_share_work_write_the_same(document):
    alone = [written(name, document) for name in NOTATIONS]
    with sharing_work([DocumentBatch([document])]):
        for name, (text, losses) in zip(NOTATIONS * 2, alone * 2, strict=True):
            own = Counter()
            assert (FORMATS[name].header + WRITERS[name](document, own), own) == (text, losses)
