import pytest
from raw_corpora import (
    CAT,
    MTCC,
    QUOTED,
    TREEBANK,
    as_saved,
    metu_xml,
    read_one,
    rejection,
    shown_chains,
)

CHAINS = {"1": ["Evimizdeki kedi", "Onu"], "2": ["Işık_Dağı'nda"]}


def loaders(files=TREEBANK):
    return {f"metu/{name}": (lambda data=data: data) for name, data in files.items()}


@pytest.mark.parametrize("text", [MTCC, *as_saved(MTCC), MTCC.replace("WordIX", "wordix")])
def test_mentions_and_chains_stand_on_the_paragraphs_in_order(text):
    document, _ = read_one("mtcc", text, treebank=loaders())
    assert [each.id for each in document.sentences] == ["000011112.1", "0000111110.1"]
    assert shown_chains(document) == CHAINS


def test_a_merged_treebank_gives_the_same_document():
    merged = metu_xml(CAT, QUOTED, numbers=["000011112.1", "0000111110.1"])
    files = {"00001111.xml": merged.replace("windows-1254", "UTF-8").encode()}
    from_merged, _ = read_one("mtcc", MTCC, treebank=loaders(files))
    assert from_merged == read_one("mtcc", MTCC, treebank=loaders())[0]


def test_other_documents_are_not_read():
    files = loaders(TREEBANK | {"000099991.xml": b"<broken"})
    assert shown_chains(read_one("mtcc", MTCC, treebank=files)[0]) == CHAINS


def test_without_its_treebank_it_names_the_flag():
    assert "--treebank" in rejection("mtcc", MTCC).reason


def test_a_dangling_link_is_dropped_and_counted():
    text = MTCC.replace("</chain>", '<mention mentionId="7"/></chain>')
    document, source = read_one("mtcc", text, treebank=loaders())
    assert (shown_chains(document), source.losses) == (CHAINS, {"dangling links": 1})


@pytest.mark.parametrize(
    ("old", "new", "line", "shown"),
    [
        ('toWordIX="2"', 'toWordIX="3"', 4, ["'Evimizdeki kedi'", "'Evimizdeki kedi sütünü'"]),
        ('toWordIX="2"', 'toWordIX="9"', 4, ["'1 to 9'", "Evimizdeki kedi sütünü içti"]),
        ('mentionId="1">Onu', 'mentionId="1">Bunu', 11, ["'Bunu'", "'Onu'"]),
        ("000011112.1", "000011112.4", 4, ["'000011112.4'", "--treebank lacks"]),
        ("000011112.1", "000077772.1", 4, ["no XML file of document '00007777'"]),
        ('id="1"', 'id="0"', 5, ["two mentions have the id '0'"]),
        ("fromWordIX", "from", 4, ["needs the attribute fromWordIX", "from, "]),
    ],
)
def test_a_fault_rejects_the_document_and_shows_both_sides(old, new, line, shown):
    reject = rejection("mtcc", MTCC.replace(old, new, 1), treebank=loaders())
    assert reject.line == line
    assert all(each in reject.reason for each in shown), reject.reason


def test_a_broken_treebank_file_is_named():
    files = loaders(TREEBANK | {"000011113.xml": b"<Set>\n<S"})
    assert "000011113.xml:2 of --treebank" in rejection("mtcc", MTCC, treebank=files).reason
