import pytest
from hypothesis import given
from hypothesis import strategies as st
from labelled import STORY, read_inline, shown_chains

from schemas.document import Document
from schemas.errors import Reject


def test_reads_nested_mentions_and_two_zeros_on_one_word():
    document = read_inline(
        "@ali [[Evin](ev) sahibi{P3sg ev}](ali), komşumuzum{P1pl biz}{A1sg ali}."
    )
    assert document.sentences[0].speaker == "ali"
    assert document.sentences[0].text == "Evin sahibi, komşumuzum."
    assert shown_chains(document) == [
        ["Evin sahibi", "komşumuzum{A1sg}"],
        ["Evin", "sahibi{P3sg}"],
        ["komşumuzum{P1pl}"],
    ]


def test_a_blank_line_opens_a_paragraph():
    opens = ["# newpar" in each.comments for each in read_inline(STORY).sentences]
    assert opens == [True, False, False, True]


@pytest.mark.parametrize(
    "saved",
    ["\ufeff" + STORY, STORY.replace("\n", "\r\n"), STORY.replace("A3sg", "a3SG"), f"\n{STORY}\n "],
)
def test_a_file_as_people_save_it_reads_the_same(saved):
    assert read_inline(saved) == read_inline(STORY)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[Ali geldi.", "not closed"),
        ("Ali](ali) geldi.", "never opened"),
        ("[Ali] geldi.", "expected [words](entity)"),
        ("gel{A3sg ali}di", "after a whole word"),
        ("[kitap](k)lar", "whole words"),
        ("geldi{A4sg ali}", "unknown tag"),
        ("{A3sg ali}", "no words"),
        ("[" * 500, "limit"),
    ],
)
def test_a_fault_names_its_line_and_cause(line, cause):
    reject = read_inline(f"Geldi{{A3sg ali}}.\n{line}\n")
    assert (reject.line, cause in reject.reason) == (2, True)


@given(st.lists(st.sampled_from(["[", "](a)", "{A3sg a}", "}", "ev", " ", "\n", "@a ", "."])))
def test_any_text_is_a_document_or_a_reject(pieces):
    assert isinstance(read_inline("".join(pieces)), Document | Reject)
