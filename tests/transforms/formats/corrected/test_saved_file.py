import json
from dataclasses import replace

import pytest
from browsing import TANGRAM
from generated import documents
from hypothesis import given
from notations import corrected, fairy_tale, read_all, through, written

import prodrop
from schemas.document import Document, Mention
from schemas.sentence import Sentence
from transforms.formats.registry import detect_format

COREFUD = """\
# newdoc id = bir
# global.Entity = eid-etype-head-other
# sent_id = 1
# text = Ece
1\tEce\tEce\tPROPN\t_\t_\t0\troot\t0:root\tEntity=(e1-person-1)

# newdoc id = iki
# sent_id = 2
# text = Ali eski evini sattı
1\tAli\tAli\tPROPN\t_\t_\t4\tnsubj\t4:nsubj\tEntity=(e2-person-1)
2\teski\teski\tADJ\t_\t_\t3\tamod\t3:amod\tBridge=e2<e3|Entity=(e3-place-3
2.1\t_\t_\tPRON\t_\t_\t_\t_\t3:nmod:poss\tEntity=(e2-person-1)
3\tevini\tev\tNOUN\t_\t_\t4\tobj\t4:obj\tEntity=e3)
4\tsattı\tsat\tVERB\t_\t_\t0\troot\t0:root\t_
4.1\t_\t_\tPRON\t_\t_\t_\t_\t4:obj\tEntity=(e3-place-1)
4.2\t_\t_\tPRON\t_\t_\t_\t_\t4:nsubj\tEntity=(e2-person-1)

"""


def after(document, *changes):
    [back] = read_all("corrected", corrected(document, changes))
    assert isinstance(back, Document), back
    return back


def rows_after(*changes):
    text, _ = written("corefud", after(read_all("corefud", COREFUD)[1], *changes))
    rows = (line.split("\t") for line in text.splitlines() if line[:1].isdigit())
    return {row[0]: row[9] for row in rows}


@given(documents())
def test_any_document_comes_back_whole(document):
    document.format = "itcc"
    back = after(document)
    assert replace(back, source="") == document


def test_a_dialog_keeps_its_layers_spans_and_links():
    [dialog] = prodrop.read(TANGRAM)
    assert detect_format(".json", corrected(dialog, []).encode()).name == "corrected"
    assert written("dialog", after(dialog)) == written("dialog", dialog)


def test_a_later_document_of_a_file_takes_the_declaration_along():
    text, _ = written("corefud", after(read_all("corefud", COREFUD)[1]))
    declared = "iki\n# global.Entity = eid-etype-head-other\n"
    assert text == COREFUD.split("\n\n", 1)[1].replace("iki\n", declared)


def test_a_removed_zero_takes_its_empty_node_along():
    assert rows_after({"mention": 2, "removed": True}, {"mention": 3, "removed": True}) == {
        "1": "Entity=(e2-person-1)",
        "2": "Bridge=e2<e3|Entity=(e3-place-2",
        "3": "Entity=e3)",
        "4": "_",
        "4.1": "Entity=(e2-person-1)",
    }


def test_a_mention_takes_the_type_of_its_new_entity():
    rows = rows_after({"mention": 3, "entity": "e2"}, {"sentence": 0, "words": [4], "entity": "e3"})
    assert (rows["4.1"], rows["4"]) == ("Entity=(e2-person-1)", "Entity=(e3-place-1)")


def test_a_bridge_follows_its_entity_and_a_resized_mention_has_its_own_head():
    moves = [{"mention": index, "entity": "n1"} for index in (0, 2, 4)]
    rows = rows_after(*moves, {"mention": 1, "words": [3]})
    assert (rows["2"], rows["3"]) == ("_", "Bridge=n1<e3|Entity=(e3-place-1)")


def test_links_that_no_longer_hold_are_dropped_and_the_others_stay():
    mentions = [
        Mention("a", 0, (1,), id="1"),
        Mention("b", 0, (2,), id="2"),
        Mention("a", 0, (3,), id="3", antecedents=("1",)),
        Mention("c", 0, (4,), id="4", antecedents=("2", "3"), split_antecedents=("b", "a")),
    ]
    document = Document("d", [Sentence.from_forms(["Ali", "Ece", "o", "onlar"])], mentions)
    document.format = "dialog"

    def links(*changes):
        [back] = through("dialog", after(document, *changes))
        return [(each.antecedents, each.split_antecedents) for each in back.mentions[-2:]]

    assert links({"mention": 2, "entity": "n"}) == [((), ()), (("2", "3"), ("b", "n"))]
    assert links({"mention": 1, "removed": True}) == [(("1",), ()), ((), ())]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"mention": 99}, "mention 99, which the document lacks"),
        ({"mention": 0, "words": [99]}, "names word 99"),
        ({"mention": 0, "entity": "a)(b"}, "cannot name a new entity"),
        ({"mention": 0, "colour": 1}, "unknown key"),
        ({"sentence": -1, "words": [1], "entity": "a"}, "sentence -1"),
        ({"sentence": 0, "owner": 1, "tag": "X", "entity": "a"}, "expected A1sg"),
    ],
)
def test_a_change_that_cannot_be_made_is_refused(change, reason):
    [reject] = read_all("corrected", corrected(fairy_tale(), [change]))
    assert "change 1" in reject.reason and reason in reject.reason


def test_a_file_may_be_laid_out_anew_but_not_altered():
    text = corrected(fairy_tale(), [])
    indented = "\ufeff" + json.dumps(json.loads(text), indent=2).replace("\n", "\r\n")
    assert read_all("corrected", indented) == read_all("corrected", text)
    assert "was altered" in read_all("corrected", text.replace("Deniz", "Derya"))[0].reason
    assert "version 3" in read_all("corrected", text.replace(": 2,", ": 3,", 1))[0].reason
    assert "one document" in read_all("corrected", f"{text}\n{text}")[1].reason
