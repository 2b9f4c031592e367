import pytest
from raw_corpora import CAT, CAT_CONLL, QUOTED, as_saved, metu_xml, read_one, rejection

from transforms.analysis.markers import detect_markers
from transforms.formats.metu.treebank import group
from transforms.formats.registry import detect_format


def read(text, encoding="windows-1254", **options):
    return read_one("metu", text.encode(encoding), name="000011112", **options)


def analysis(document):
    return [(*word[:4], *word[5:8]) for each in document.sentences for word in each.words]


def test_groups_relations_and_the_root_become_ud():
    document, source = read(metu_xml(CAT))
    (sentence,) = document.sentences
    assert sentence.id == "000011112.1"
    assert sentence.lemmas == ["ev", "kedi", "süt", "iç", "."]
    assert sentence.upos == ["ADJ", "NOUN", "NOUN", "VERB", "PUNCT"]
    assert sentence.heads == [2, 4, 4, 0, 4]
    assert sentence.deprels == ["amod", "nsubj", "obj", "root", "punct"]
    assert "Oflazer=Noun+A3sg+P1pl+Loc^DB+Adj+Rel" in sentence.misc[0]
    assert "MetuHead=5|MetuRel=SENTENCE" in sentence.misc[3]
    assert source.repairs == {"root moved off the punctuation": 1}


def test_a_marker_is_found_in_any_group():
    document, _ = read(metu_xml(CAT))
    detect_markers(document)
    assert [(each.word, each.tag) for each in document.markers] == [
        (1, "P1pl"),
        (3, "P3sg"),
        (4, "A3sg"),
    ]


def test_an_apostrophe_in_ig_loses_no_word():
    document, source = read(metu_xml(QUOTED, CAT))
    assert [each.forms for each in document.sentences] == [
        [word[0] for word in words] for words in (QUOTED, CAT)
    ]
    assert document.sentences[0].lemmas[1] == "'"
    assert source.repairs["unescaped character in an IG value"] == 2


def test_a_multiword_unit_keeps_its_parts():
    part = """ORG_IG1='[(1,"Işık+Noun")]'"""
    document, _ = read(metu_xml(QUOTED).replace("> Işık", f" {part}> Işık"))
    assert 'ORG_IG1=[(1,"Işık+Noun")]' in document.sentences[0].misc[2]


def test_a_cycle_is_broken_and_counted():
    words = [("a", ["a+Noun"], "[2,1,(MODIFIER)]"), ("b", ["b+Noun"], "[1,1,(MODIFIER)]")]
    document, source = read(metu_xml(words))
    assert document.sentences[0].heads == [2, 0]
    assert source.repairs["cycle of heads broken"] == 1


@pytest.mark.parametrize("named", [None, "metu"])
def test_the_conll_form_gives_the_same_analysis(named):
    found = detect_format(".conll", CAT_CONLL.encode(), named)
    assert analysis(read_one(found.name, CAT_CONLL)[0]) == analysis(read(metu_xml(CAT))[0])


def test_the_one_file_copy_gives_the_same_analysis():
    words = [*CAT[:4], (")", [")+Punc"], "[,( )]")]
    elements = (f'<W IG="[({")(".join(ig)})]" REL="{rel}"> {form} </W>' for form, ig, rel in words)
    text = f"<SENTENCES><S>{''.join(elements)}</S></SENTENCES>"
    assert detect_format(".txt", text.encode()).name == "metu"
    assert analysis(read(text, "utf-8")[0]) == analysis(read(metu_xml(words))[0])


def test_paragraph_names_give_the_document_and_the_order():
    names = ["a/0000221310", "a/000022132", "20200000-16", "notlar"]
    assert list(map(group, names)) == [
        ("a/00002213", 10),
        ("a/00002213", 2),
        ("20200000", 16),
        ("notlar", -1),
    ]


def test_files_as_people_save_them():
    text = metu_xml(CAT, QUOTED)
    with_bom, _, padded = as_saved(text)
    lowered = text.replace("<W", "<w").replace("</W", "</w").replace("IG=", "ig=")
    clean, _ = read(text)
    assert read(with_bom, "utf-8")[0] == clean
    assert read(text, "utf-16")[0] == clean
    for variant in (padded, lowered, text.replace("\r\n", "\n\n")):
        assert read(variant)[0] == clean


def test_utf8_under_a_stale_declaration_is_not_misread():
    data = metu_xml(CAT).encode()
    assert "--encoding utf-8" in rejection("metu", data).reason
    assert read_one("metu", data, encoding="utf-8")[0].sentences[0].forms[2] == "sütünü"


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("[4,1,(SUBJECT)]", "[9,1,(SUBJECT)]", 5, "head 9 is out of range"),
        ("[4,1,(SUBJECT)]", "özne", 5, "expected REL like"),
        ('(1,"kedi+Noun+A3sg+Pnon+Nom")', "kedi", 5, "expected IG like"),
        ('IX="2"', 'IX="1"', 5, "two words of a sentence have IX"),
        ('IX="2"', "", 5, "needs the attribute IX"),
        ("> kedi <", "> <", 5, "no word in it"),
        ("</S>\r\n</Set>\r\n", "", 9, "not well-formed"),
    ],
)
def test_a_fault_names_its_line(old, new, line, cause):
    reject = rejection("metu", metu_xml(CAT).replace(old, new).encode("windows-1254"))
    assert reject.line == line
    assert cause in reject.reason
