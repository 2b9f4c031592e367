from dataclasses import replace

import pytest
from chains import chained
from notations import BRACES, fairy_tale, read_all, shown, through, written
from raw_corpora import rejection

from transforms.formats.itcc.clones import write_pair

CLONES = written("clones", fairy_tale())[0]


def test_a_marker_moves_to_a_copy_that_points_to_its_word():
    lines = CLONES.splitlines()
    assert (lines[0], lines[-1]) == ("#begin document (masal); part 000", "#end document")
    assert lines[4].endswith("OBJECT\t8)")
    assert lines[7] == "6\tsaatini\tsaat\tNoun\tNoun\tA3sg|P3sg|Acc\t3\tCLONE:P3sg\t(3)"
    assert "{" not in CLONES


def test_collapsing_undoes_it_exactly():
    assert written("itcc", *through("clones", fairy_tale()))[0] == BRACES


def test_a_key_and_a_response_get_the_same_copies():
    pair = chained("a d:A3sg", "b e:P3sg"), chained("a c:A1sg d:A3pl")
    texts = write_pair([pair])
    key, response = ([row.split("\t") for row in text.splitlines()] for text in texts)
    assert [row[:7] for row in key] == [row[:7] for row in response]
    assert sum("CLONE" in "".join(row) for row in key) == 3
    assert [shown(read_all("clones", text)[0]) for text in texts] == list(map(shown, pair))


def test_a_pair_never_repeats_a_name():
    key, _ = write_pair([(chained("a b"), chained("a b"))] * 2)
    assert len({line for line in key.splitlines() if line.startswith("#begin")}) == 2


def test_brackets_in_an_id_stay_out_of_the_last_column():
    text = written("clones", replace(fairy_tale(), id="(7)"))[0]
    assert {line.split("\t")[-1] for line in text.splitlines() if "sntNo" in line} == {"-"}


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        (CLONES.replace("3\tCLONE:P3sg", "6\tCLONE:P3sg"), 8, "out of range"),
        (CLONES.replace("CLONE:P3sg", "CLONE:X"), 8, "unknown marker"),
        (CLONES.removesuffix("#end document\n"), 17, "before its #end document"),
    ],
)
def test_a_fault_is_named_with_its_line(text, line, reason):
    reject = rejection("clones", text)
    assert reject.line == line and reason in reject.reason
