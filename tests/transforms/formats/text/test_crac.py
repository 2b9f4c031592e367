import pytest
from notations import fairy_tale, read_all, shown, written
from raw_corpora import read_one, rejection

from schemas.document import Document, Mention
from schemas.errors import Reject
from schemas.sentence import Sentence


def test_a_zero_follows_its_owner():
    text, losses = written("crac", fairy_tale())
    assert text == (
        "Deniz|[e1] kırık|[e2 saatini|e2] ##|[e1] onardı ##|[e1] . Sonra sattı ##|[e1] ##|[e2] .\n"
    )
    assert losses["tags of zeros"] == 4 and "sentence bounds" not in losses


def test_a_zero_may_have_a_form_and_end_a_mention():
    text = "Eski|[e1 evi ##onun|[e2],e1] yandı ## .\n"
    document, _ = read_one("crac", text)
    assert shown(document) == [["Eski evi"], ["evi{Pro}"]]
    assert [node.form for node in document.sentences[0].empty_nodes] == ["onun", "_"]
    assert written("crac", document) == (text, {})


def test_sentences_end_at_stops_but_never_inside_a_mention():
    document, _ = read_one("crac", 'Dr|[e1 . Ada|e1] geldi . " Kim ? " dedi . " Ben . " Sustu')
    assert [each.text for each in document.sentences] == [
        "Dr . Ada geldi .",
        '" Kim ? " dedi .',
        '" Ben . "',
        "Sustu",
    ]


def test_two_mentions_may_share_a_word():
    assert shown(read_one("crac", "a|[e1 b|[e1,e1] c|e1]")[0]) == [["a b", "b c"]]


def test_what_the_format_reserves_is_replaced_and_counted():
    text, losses = written("crac", Document("d", [Sentence.from_forms(["1 2", "a|b", "##", "#"])]))
    assert (text, losses["reserved characters in words"]) == ("1_2 a¦b ＃# #\n", 3)


def test_a_discontinuous_mention_keeps_the_part_with_its_head():
    mention = Mention("1", 0, (1, 2, 4), head=(2, 0))
    text, _ = written("crac", Document("d", [Sentence.from_forms("abcd")], [mention]))
    assert text == "a|[e1 b|e1] c d\n"


@pytest.mark.parametrize(
    ("text", "chains", "repair"),
    [
        ("Ada|[e1 kedisi|e1 uyudu .", [["Ada kedisi"]], "brackets added to a bare label"),
        ("Ada|e1 kedisi|e1] uyudu .", [["Ada kedisi"]], "brackets added to a bare label"),
        ("Dün Ada[e1] uyudu .", [["Ada"]], "missing | before a bracket"),
        ("Dün Ada|e1 uyudu .", [["Ada"]], "brackets added to a bare label"),
        ("Ada|[e1 kedisi|e1]] uyudu .", [["Ada kedisi"]], "doubled bracket dropped"),
        ("Ada|[e1 kedisi|e1],e1] uyudu .", [["Ada kedisi"]], "doubled bracket dropped"),
        ("Ada|[e1 kedisi|e7] uyudu .", [["Ada kedisi"]], "label of a closing bracket corrected"),
        ("Uyudu Ada|[e1 . Sonra", [["Ada"]], "missing bracket of a one-word mention"),
        ("Bitti . Ada|e1] uyudu .", [["Ada"]], "missing bracket of a one-word mention"),
        ("Dün uyudu ##|[e1 hep .", [["uyudu{Pro}"]], "missing bracket of a one-word mention"),
    ],
)
def test_brackets_are_repaired_where_there_is_one_way(text, chains, repair):
    document, source = read_one("crac", text)
    assert (shown(document), +source.repairs) == (chains, {repair: 1})


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Ada|[e1 kedisi uyudu .", "'e1' opens but never closes at token 1"),
        ("Ada kedisi|e1] uyudu .", "'e1' closes but never opened at token 2"),
        ("O|[e2] Ada|[e1 kedisi|e2] uyudu .", "more than one way"),
        ("Ada|[e1 kara|e1 kedisi|e1 uyudu .", "more than one way"),
        ("Ada|[e1]; uyudu", "expected brackets"),
        ("|[e1] uyudu", "no word"),
        ("a|[e1 " * 201, "nest past the limit"),
    ],
)
def test_any_other_fault_rejects_the_document(text, reason):
    assert reason in rejection("crac", text).reason


def test_a_markdown_fence_is_no_document():
    assert shown(read_one("crac", "```text\nAda|[e1] geldi\n```\n")[0]) == [["Ada"]]


def test_each_line_stands_alone():
    first, second, third = read_all("crac", "a|[e1]\n\na|[e1 b c\nx|y\n")
    assert isinstance(second, Reject) and (second.line, second.document) == (3, "belge-2")
    assert (first.id, third.id, third.sentences[0].forms) == ("belge", "belge-3", ["x|y"])
