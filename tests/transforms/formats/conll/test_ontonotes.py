import re

import pytest
from notations import COREF, fairy_tale, read_all, shown, through, written
from raw_corpora import as_saved, read_one, rejection, source_of

import prodrop
from schemas.errors import Reject
from transforms.formats.registry import detect_format, read_source

OURS = written("ontonotes", fairy_tale())[0]
PADDED = """\
#begin document (nw/x/00/x_0001); part 002
nw/x/00/x_0001   2   0   *pro*   -NONE-   (TOP(S(NP*)   -     -   -   Ann   *   (ARG0*)   (4)
nw/x/00/x_0001   2   1   Rain    NN       (NP*)         -     -   -   Ann   *   *         (5)
nw/x/00/x_0001   2   2   saw     VV       (VP*          see   01  1   Ann   *   (V*)      -
nw/x/00/x_0001   2   3   *       SYM      *)))          -     -   -   Bo    *   *         (4)

#end document
"""


def cells(text, column):
    return [row.split("\t")[column] for row in text.splitlines() if "\t" in row]


def test_a_zero_stands_where_the_pronoun_would():
    words = "*pro* Deniz *pro* kırık saatini onardı . *pro* Sonra *pro* sattı ."
    assert " ".join(cells(OURS, 3)) == words
    assert "masal\t0\t2\t*pro*\t-NONE-\t*\t-\tP3sg\towner=4\t-\t*\t(3)" in OURS


def test_our_own_file_is_written_again_unchanged():
    assert written("ontonotes", *read_all("ontonotes", OURS)) == (OURS, {})


def test_a_foreign_zero_gets_the_next_verb_and_a_literal_star_is_a_word():
    document, source = read_one("ontonotes", PADDED)
    assert document.id == "nw/x/00/x_0001_part002"
    assert shown(document) == [["saw{Pro}", "*"], ["Rain"]]
    assert source.repairs["owner of a zero found by rule"] == 1


def test_every_column_of_a_foreign_file_survives_corefud():
    (back,) = through("corefud", read_one("ontonotes", PADDED)[0])
    assert written("ontonotes", back)[0].split() == PADDED.split()


@pytest.mark.parametrize(
    "rows",
    [
        "0\tAda\t(1(2)\n1\tkedisi\t1)\n2\tuyudu\t_\n",
        "d\t0\t0\tAda\t(1|(2)\nd\t0\t1\tkedisi\t1)\nd\t0\t2\tuyudu\t-\n",
        "".join(
            f"d\t0\t{number}\t{word}\t" + "_\t" * 8 + f"{last}\n"
            for number, (word, last) in enumerate(
                [("Ada", "(1|(2)"), ("kedisi", "1)"), ("uyudu", "")]
            )
        ),
    ],
)
def test_narrower_layouts(rows):
    document, _ = read_one("ontonotes", f"# begin document \n{rows}\n# end document\n")
    assert (document.id, shown(document)) == ("belge", [["Ada kedisi"], ["Ada"]])


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_real_files_lose_no_mention(corpora):
    paths = sorted(corpora.glob("conll2012/*/*"))
    assert paths
    for path in paths:
        opened = "".join(cells(path.read_text(encoding="utf-8"), -1)).count("(")
        (document,) = prodrop.read(path)
        assert len(document.mentions) + len(document.repeats) == opened > 0, path
        assert shown(through("ontonotes", document)[0]) == shown(document)


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        (OURS.replace("\t8)\n", "\t-\n"), 5, "does not close"),
        (OURS.replace("\tkırık\t-\t-", ""), 5, "expected 12 columns"),
        (OURS.replace("owner=4", "owner=44"), 4, "out of range"),
        (OURS.replace("owner=4", "owner=0"), 4, "is no word"),
        (OURS.replace("\t8)\n", "\t(3{P3sg})|8)\n"), 6, "braces belong to the itcc"),
        (OURS.removesuffix("#end document\n"), 15, "before its #end document"),
        (COREF.replace("猫</COREF>", "猫").partition('<TEXT PARTNO="001')[0], 3, "does not close"),
        (COREF[: COREF.index("想")], 4, "before its </TEXT>"),
        ('<TEXT PARTNO="0">\n<COREF TYPE="IDENT">a</COREF>\n</TEXT>', 2, "needs an ID"),
        ('<TEXT PARTNO="0">\na</COREF>\n</TEXT>', 2, "never opened"),
    ],
)
def test_a_fault_is_named_with_its_line(text, line, reason):
    reject = rejection("ontonotes", text)
    assert reject.line == line and reason in reject.reason


def test_a_coref_file_has_parts_zeros_and_other_traces():
    source = source_of(COREF)
    first, second = read_source(source, "ontonotes")
    assert (first.id, second.id) == ("nw/uydurma/00/yazi_0001", "nw/uydurma/00/yazi_0001_part001")
    assert shown(first) == [["小王 的 猫", "想{Pro}"], ["小王"]]
    assert " ".join(first.sentences[1].forms) == "想 吃 鱼 & 虾 < 肉 。"
    assert (shown(second), source.losses) == ([["老李"]], {"appositions": 1})
    assert "*pro* 想 *PRO* 吃 *OP* *T*-1" in " ".join(cells(written("ontonotes", first)[0], 3))
    assert "*T*" not in written("jsonl", first)[0]


def test_an_arabic_star_belongs_to_the_verb_before_it():
    text = '<DOC DOCNO="x@ar@on">\n<TEXT PARTNO="000">\nktb <COREF ID="1">*</COREF> drs\n</TEXT>'
    assert shown(read_one("ontonotes", text)[0]) == [["ktb{Pro}"]]


@pytest.mark.parametrize(
    "text", [*as_saved(COREF), re.sub(r"</?\w+|\w+=", lambda tag: tag[0].lower(), COREF)]
)
def test_a_coref_file_as_people_save_it(text):
    assert detect_format("", text.encode()).name == "ontonotes"
    assert read_all("ontonotes", text) == read_all("ontonotes", COREF)


def test_a_broken_part_does_not_take_the_next():
    first, second = read_all("ontonotes", COREF.replace("猫</COREF>", "猫"))
    assert isinstance(first, Reject) and shown(second) == [["老李"]]
