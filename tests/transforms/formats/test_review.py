from collections import Counter

import pytest

import prodrop
from schemas.document import Document, Mention
from schemas.sentence import Sentence
from transforms.formats.registry import write_text
from transforms.formats.tables.parquet import documents_of, documents_table


def predicted(**fields):
    marks = {"predicted": True, "link_predicted": True, "confidence": 0.5}
    mentions = [
        Mention("e", 0, (1,), **marks),
        Mention("e", 0, kind="zero", owner=2, tag="A3sg", **marks),
    ]
    return Document("d", [Sentence.from_forms(["Elif", "geldi"])], mentions, ranker="r", **fields)


def marks_of(document):
    return {(each.predicted, each.link_predicted, each.confidence) for each in document.mentions}


@pytest.mark.parametrize(
    ("line", "reviewed"),
    [
        ("# reviewed = yes", True),
        ("#Reviewed=YES ", True),
        ("# reviewed: evet", True),
        ("# reviewed = no", False),
        ("# reviewed = 2021-03-04", False),
    ],
)
def test_a_line_in_the_file_makes_predictions_given(tmp_path, line, reviewed):
    path = tmp_path / "d.conllu"
    path.write_text(f"{line}\n{write_text([predicted()], 'corefud', Counter())}", "utf-8")
    [document] = prodrop.read(path)
    assert document.reviewed == reviewed
    assert marks_of(document) == {(False, False, None) if reviewed else (True, True, 0.5)}
    written = write_text([document], "corefud", Counter())
    assert line in written
    assert ("predicted:" in written) != reviewed


@pytest.mark.parametrize("name", ["corefud", "dialog"])
def test_the_mark_is_written_and_can_be_taken_off(tmp_path, name):
    document, path = predicted(), tmp_path / "d"
    for reviewed in (True, False):
        document.reviewed = reviewed
        path.write_text(write_text([document], name, Counter()), "utf-8")
        [document] = prodrop.read(path, name)
        assert document.reviewed == reviewed
        assert marks_of(document) == {(False, False, None)}


def test_shards_keep_the_mark_and_other_formats_count_it():
    assert documents_of(documents_table([predicted(reviewed=True)]))[0].reviewed
    write_text([predicted(reviewed=True)], "itcc", losses := Counter())
    assert losses["review marks"] == 1
