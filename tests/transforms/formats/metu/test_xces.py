import pytest
from raw_corpora import XCES, as_saved, read_one, rejection, source_of

from transforms.formats.registry import read_source

TEXT = "İlk kar\n\nAğabeyim sabah geldi. Çantasını açtı.\n\nÜşüdüm, dedi."


def test_the_body_is_the_text_and_the_header_is_metadata():
    document, source = read_one("xces", XCES.encode("windows-1254"))
    assert document.text == TEXT
    assert document.meta["xces.h.title"] == "Kış Günlüğü"
    assert source.losses == {"inline XCES markup": 2}


def test_files_as_people_save_them():
    with_bom, *others = as_saved(XCES)
    declared = '<?xml version="1.0" encoding="UTF-8"?>\n' + XCES
    others.append(XCES.replace("body>", "BODY>").replace("<p>", "<P>").replace("</p>", "</P>"))
    for data in (with_bom, declared, *(each.encode("windows-1254") for each in others)):
        assert read_one("xces", data)[0].text == TEXT


def test_undeclared_utf8_is_not_misread():
    assert "--encoding utf-8" in rejection("xces", XCES).reason
    assert read_one("xces", XCES, encoding="utf-8")[0].text == TEXT


def test_a_corpus_file_holds_several_documents():
    text = f"<cesCorpus>{XCES}<cesDoc><text/></cesDoc>{XCES}</cesCorpus>"
    first, reject, last = read_source(source_of(text, encoding="utf-8"), "xces")
    assert (first.id, reject.document, last.id) == ("belge-1", "belge-2", "belge-3")
    assert "<body>" in reject.reason


def test_a_bare_ampersand_and_html_entities_are_read_and_counted():
    document, source = read_one("xces", "<body><p>A & B &ccedil;ay &amp; su</p></body>")
    assert document.text == "A & B çay & su"
    assert source.repairs == {"bare & in XML": 1, "HTML entity in XML": 1}


@pytest.mark.parametrize("format_name", ["xces", "metu", "mtcc"])
def test_xml_reads_no_file_and_expands_no_entity(format_name, tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("gizli")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for entities in (
        f'<!ENTITY e9 SYSTEM "{private.as_uri()}">',
        f'<!ENTITY % e9 SYSTEM "{private.as_uri()}">%e9;',
        f'<!ENTITY e0 "ha">{laughs}',
    ):
        reject = rejection(format_name, f"<!DOCTYPE body [{entities}]><body>&e9;</body>")
        assert "never expanded" in reject.reason


def test_an_external_dtd_is_not_loaded(tmp_path):
    dtd = tmp_path / "xces.dtd"
    dtd.write_text('<!ENTITY secret "gizli">')
    doctype = f'<!DOCTYPE body SYSTEM "{dtd.as_uri()}">'
    assert read_one("xces", f"{doctype}<body>Geldi.</body>")[0].text == "Geldi."
    assert "undefined entity" in rejection("xces", f"{doctype}<body>a &secret;</body>").reason


def test_deep_nesting_is_refused():
    assert "nested past the limit" in rejection("xces", "<body>" + "<p>" * 100_000).reason
