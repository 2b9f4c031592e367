from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from generated import FORMS, documents
from hypothesis import given
from hypothesis import strategies as st
from labelled import STORY, read_inline, shown_chains
from notations import read_all, through, written

import prodrop
from schemas.document import Document, Mention
from schemas.errors import Reject
from schemas.sentence import Sentence
from transforms.formats.checks import check_document
from transforms.formats.registry import detect_format

ROOT = Path(__file__).parents[4]
SIGNS = ["[", "]", "}", "](a)", "\\", "\\|", "@ali", "# reviewed", "reviewed", "Dr.", "a  b", "🙂"]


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


def labels(document):
    facts = ("entity", "sentence", "words", "owner", "tag", "kind", "predicted", "link_predicted")
    return Counter(
        (*(getattr(each, name) for name in facts), each.confidence) for each in document.mentions
    )


@given(documents(discontinuous=False, forms=FORMS + SIGNS), st.randoms(use_true_random=True))
def test_reading_undoes_writing_but_for_what_is_counted(document, chance):
    for sentence in document.sentences:
        sentence.misc = [chance.choice(["_", "SpaceAfter=No"]) for _ in sentence.forms[1:]] + ["_"]
        if speaker := chance.choice([None, "ece", 'Ali "Usta" \\ [1]']):
            sentence.set_comment("speaker", speaker)
    check_document(document, Counter())
    for mention in document.mentions:
        mention.predicted, mention.link_predicted = chance.choices([True, False], k=2)
        mention.confidence = chance.choice([None, 0.0, 0.125, 1.0])
    text, losses = written("inline", document)
    [back] = read_all("inline", text)
    assert detect_format(".txt", text.encode()).name == "inline"
    for ours, theirs in zip(document.sentences, back.sentences, strict=True):
        assert (theirs.forms, theirs.misc, theirs.speaker) == (ours.forms, ours.misc, ours.speaker)
    assert not labels(back) - labels(document)
    assert (labels(document) - labels(back)).total() == losses["crossing mentions"]


def test_the_corpus_comes_back_whole():
    for path in sorted((ROOT / "corpus" / "train").glob("*.txt"))[::20]:
        [document] = read_all("inline", path.read_text(encoding="utf-8"))
        assert (through("inline", document), written("inline", document)[1]) == ([document], {})


def test_anchors_stay_anchors_and_the_rest_of_a_dialog_is_counted():
    [dialog] = prodrop.read(ROOT / "pipelines" / "samples" / "tangram.json")
    assert labels(through("inline", dialog)[0]).total() == len(dialog.mentions)
    assert [m.kind for m in through("inline", dialog)[0].mentions] == [
        m.kind for m in dialog.mentions
    ]
    assert {"roles", "directed links", "turn bounds"} <= written("inline", dialog)[1].keys()


def test_a_file_may_open_with_its_anchors():
    text = "# anchors = yes\n# describes = k\n[sarı kare](k)\n@ece Al{A2sg can}{Obj k}.\n"
    assert detect_format(".txt", text.encode()).name == "inline"


def test_a_prediction_stays_one_until_its_document_is_marked_reviewed():
    guess = Mention("d1.e1", 0, (2,), predicted=True, link_predicted=True, confidence=0.9)
    document = Document("a", [Sentence.from_forms(["[", "Elif"])], [guess], ranker="small")
    text = written("inline", document, replace(document, id="b"))[0]
    assert text.startswith(
        "# document = a\n# ranker = small\n# reviewed = no\n\n\\[ [Elif](d1.e1 ? 0.900)\n"
    )

    def predicted(text):
        assert detect_format(".txt", text.encode()).name == "inline"
        return [each.mentions[0].link_predicted for each in read_all("inline", text)]

    assert predicted(text) == [True, True]
    assert predicted(text.replace("= no", "= Yes", 1)) == [False, True]
    assert predicted(f"# reviewed\n{text}") == [False, False]
    reject, _ = read_all("inline", text.replace("= no", "= yse", 1))
    assert (reject.line, reject.document) == (3, "a")
