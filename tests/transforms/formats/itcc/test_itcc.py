import re

import pytest
from notations import BRACES, CHAINS, fairy_tale, read_all, shown, through, written
from raw_corpora import CAT_CONLL, read_one, rejection

from schemas.errors import Reject
from transforms.analysis.markers import detect_markers
from transforms.formats.registry import detect_format

# The shape of the paper's Figure 1 as its text copy has it: a gloss, `l` for `|`, `(8)` for `8)`.
FIGURE = """\
#sntNo: masal_1\t\t\t\t\t\t\t\t\t
1\tDeniz\tDeniz\tDeniz\tNoun\tProp\tA3sglPnonlNom\t4\tSUBJECT\t(3)
2\tkırık\tbroken\tkırık\tAdj\tAdj\t-\t3\tMODIFIER\t(8
3\tsaatini\ther watch\tsaat\tNoun\tNoun\tA3sglP3sglAcc\t4\tOBJECT\t(3{P3sg}) (8)
4\tonardı\tmended\tonar\tVerb\tVerb\tPoslPastlA3sg\t0\tPREDICATE\t(3{A3sg})
5\t.\t.\t.\tPunc\tPunc\t-\t4\tPUNCTUATION\t
#sntNo: masal_2\t\t\t\t\t\t\t\t\t
1\tSonra\tthen\tsonra\tAdverb\tAdverb\t-\t2\tMODIFIER\t
2\tsattı\tsold\tsat\tVerb\tVerb\tPoslPastlA3sg\t0\tPREDICATE\t(3{A3sg}) (8{Obj})
3\t.\t.\t.\tPunc\tPunc\t-\t2\tPUNCTUATION\t
"""


def test_braces_are_zeros_on_their_words_and_tags_become_ud():
    document = fairy_tale()
    watch = document.sentences[0].words[2]
    assert (document.id, shown(document)) == ("masal", CHAINS)
    assert (watch.upos, watch.deprel, watch.features["Person[psor]"]) == ("NOUN", "obj", "3")


def test_a_file_comes_back_as_it_was_even_through_corefud():
    assert written("itcc", fairy_tale()) == (BRACES, {})
    (back,) = through("corefud", fairy_tale())
    detect_markers(back, "tr")
    assert written("itcc", back)[0] == BRACES


def test_the_shape_of_the_papers_figure():
    document, _ = read_one("itcc", FIGURE)
    assert shown(document) == CHAINS
    assert document.sentences[0].feats == fairy_tale().sentences[0].feats
    assert "Gloss=her watch" in document.sentences[0].misc[2]


@pytest.mark.parametrize(
    "text",
    [
        BRACES.replace("\t_\n", "\n"),
        BRACES.replace("\t_\n", "\t\n"),
        BRACES.replace("\t_\n", "\t-\n"),
        BRACES.replace(")|", ") "),
        BRACES.replace("\n\n", "\n"),
        BRACES.replace("\n", "\n\n"),
        BRACES.replace("{A3sg}", "{a3SG}").replace("sntNo", "SNTNO"),
        re.sub(r"(\t\d\t[A-Z]+)\t", r"\1\t_\t_\t", BRACES),
        f"#begin document (masal); part 000\n{BRACES}#end document\n",
        f"Masallar\n\n{BRACES}",
    ],
)
def test_other_layouts_give_the_same_document(text):
    assert detect_format(".conll", text.encode()).name == "itcc"
    assert read_one("itcc", text)[0] == fairy_tale()


def test_one_word_carries_a_mention_and_two_markers():
    analysis = "Noun\tNoun\tA3sg|P1pl|Nom|^DB|Verb|Zero|Pres|A2sg"
    row = f"1\tkomşumuzsun\tkomşu\t{analysis}\t0\tPREDICATE\t(2{{P1pl}})|(1{{A2sg}})|(1)"
    text = f"#sntNo: a_1\n{row}\n\n"
    document, _ = read_one("itcc", text)
    assert shown(document) == [["komşumuzsun", "komşumuzsun{A2sg}"], ["komşumuzsun{P1pl}"]]
    assert written("itcc", document)[0] == text


def test_a_derived_words_rows_are_one_word():
    (sentence,) = read_one("itcc", CAT_CONLL)[0].sentences
    assert (sentence.forms[0], sentence.heads) == ("Evimizdeki", [2, 4, 4, 0, 4])


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        (BRACES.replace("|8)", ""), 3, "opens but does not close"),
        (BRACES.replace("\t(8\n", "\t_\n"), 4, "closes but never opened"),
        (BRACES.replace("{P3sg}", "{P4sg}"), 4, "unknown marker"),
        (BRACES.replace("\tAdj\tAdj", ""), 3, "columns"),
        (BRACES.replace("\t3\tMODIFIER", "\t9\tMODIFIER"), 3, "head '9' is out of range"),
        (BRACES.replace("4\tonardı", "5\tonardı"), 5, "expected word 4"),
        (BRACES[: BRACES.index("CATE\t(3{A3sg})|")], 10, "ends inside a row"),
        (BRACES[: BRACES.index("1\tSonra")], 8, "cut off"),
        (f"#begin document (masal)\n{BRACES}", 13, "before its #end document"),
    ],
)
def test_a_fault_is_named_with_its_line(text, line, reason):
    reject = rejection("itcc", text)
    assert (reject.line, reject.document) == (line, "masal")
    assert reason in reject.reason


def test_a_broken_document_does_not_take_its_neighbours():
    broken = BRACES.replace("masal", "bozuk").replace("|8)", "")
    first, second, third = read_all("itcc", BRACES + broken + BRACES)
    assert isinstance(second, Reject) and second.line == 15
    assert shown(first) == shown(third) == CHAINS


def test_the_same_mention_twice_is_repaired():
    document, source = read_one("itcc", BRACES.replace("\t(3)\n", "\t(3)|(3)\n"))
    assert (shown(document), +source.repairs) == (CHAINS, {"the same mention twice": 1})
