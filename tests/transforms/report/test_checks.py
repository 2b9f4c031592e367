import pytest
from generated import documents
from hypothesis import given
from reports import labelled, report_on

import prodrop
from transforms.report.checks import CHECKS

ALI = "Ali/PROPN/nsubj(a) geldi/VERB/root{A3sg:a}"
I_CAME = "Geldim/VERB/root/A1sg{A1sg:a}"
YOU_CAME = "Geldin/VERB/root/A2sg{A2sg:a}"
THEY_LEFT = "Gittiler/VERB/root/A3pl{A3pl:a}"


def found(*lines, analyzer=None, **options):
    document = labelled(*lines)
    document.analyzer = analyzer
    return [(each["check"], each["line"]) for each in report_on(document, **options)["findings"]]


@pytest.mark.parametrize(
    ("check", "lines"),
    [
        ("false_marker", [ALI, "Gittim/VERB/root/A1sg{A3sg:a}"]),
        ("false_marker", [ALI, "Evi/NOUN/obj/Case=Acc{P3sg:a} sattı/VERB/root{A3sg:a}"]),
        ("false_marker", [ALI, "Evim/NOUN/obj/P1sg{P3sg:a} sattı/VERB/root{A3sg:a}"]),
        ("clash", [ALI, I_CAME]),
        ("clash", [ALI, THEY_LEFT]),
        ("clash", [I_CAME, "Gittik/VERB/root/A1pl{A1pl:a}"]),
        ("clash", ["Çocuk/NOUN/nsubj(a) geldi/VERB/root{A3sg:a}", THEY_LEFT]),
        ("clash", [f"@p {I_CAME}", f"@p {YOU_CAME}"]),
        ("clash", [f"@p {I_CAME}", f"@o {I_CAME}"]),
        ("clash", [ALI, '"/PUNCT/punct Ben/PRON/nsubj/A1sg(b) geldin/VERB/root/A2sg{A2sg:b}']),
        ("two_chains", [ALI, "Onu/PRON/obj/Case=Acc(a)(b) gördü/VERB/root{A3sg:a}"]),
        ("two_chains", [ALI, "Oturdu/VERB/root{A3sg:a}{A3sg:b}"]),
        ("unlabelled", [ALI, "Oturdu/VERB/root"]),
        ("unlabelled", [ALI, "Kitabımı/NOUN/obj/P1sg,Case=Acc aldı/VERB/root{A3sg:a}"]),
        ("unlabelled", [ALI, "Kitabını/NOUN/obj/P3sg,Case=Acc aldı/VERB/root{A3sg:a}"]),
    ],
)
def test_one_wrong_label_is_one_finding_on_its_line(check, lines):
    assert found(*lines) == [(check, 2)]


SOUND = {
    "an unwritten A3sg": [ALI, "Doktor/NOUN/root{A3sg:a}"],
    "a converb's subject": [ALI, "Gülüp/VERB/advcl/VerbForm=Conv{A3sg:a} gitti/VERB/root{A3sg:a}"],
    "-lArI either way": [ALI, "Evleri/NOUN/obj/P3pl{P3sg:a} sattı/VERB/root{A3sg:a}"],
    "a cut-off -ki": [ALI, "Yüzünde/NOUN/obl/P3sg,Case=Loc ki/ADP/root{P3sg:a}"],
    "an unsaid plural": ["Onların/PRON/nmod/A3pl,Case=Gen(a) yanı/NOUN/root/P3sg{P3pl:a}"],
    "a shared suffix": ["Görüyor/VERB/conj{A2sg:a} duyuyorsun/VERB/root/A2sg{A2sg:a}"],
    "I and you of two speakers": [f"@p {I_CAME}", f"@o {YOU_CAME}"],
    "a polite plural": [f"@p {I_CAME}", "@o Geldiniz/VERB/root/A2pl{A2pl:a}"],
    "reported speech": [ALI, "Geldim/VERB/ccomp/A1sg{A1sg:a} dedi/VERB/root{A3sg:a}"],
    "a plural with A3sg": ["Kuşlar/NOUN/nsubj/A3pl(a) uçtu/VERB/root{A3sg:a}", THEY_LEFT],
    "a group": ["Aile/NOUN/nsubj(a) geldi/VERB/root{A3sg:a}", THEY_LEFT],
    "two objects": [ALI, "Verdi/VERB/root{A3sg:a}{Obj:b}{Obj:c}"],
    "a compound": [ALI, "Diş/NOUN/nmod:poss fırçası/NOUN/obj/P3sg aldı/VERB/root{A3sg:a}"],
    "a frozen word": [ALI, "Ardından/NOUN/obl/P3sg,Case=Abl gitti/VERB/root{A3sg:a}"],
    "an impersonal passive": [ALI, "Gidildi/VERB/root/Voice=Pass"],
    "an overt subject": [ALI, "Yağmur/NOUN/nsubj dindi/VERB/root"],
}


@pytest.mark.parametrize("lines", SOUND.values(), ids=SOUND)
def test_sound_labels_raise_nothing(lines):
    assert found(*lines) == []


def test_an_analyser_is_doubted_only_where_the_letters_allow():
    sold = " sattı/VERB/root{A3sg:a}"
    assert found(ALI, "Evi/NOUN/obj/Case=Acc{P3sg:a}" + sold, analyzer="builtin") == []
    assert found(ALI, "Ev/NOUN/obj{P3sg:a}" + sold, analyzer="builtin") == [("false_marker", 2)]


def test_a_document_that_labels_no_zero_gets_one_finding():
    document = labelled("Ali/PROPN/nsubj(a) geldi/VERB/root", *["Oturdum/VERB/root/A1sg"] * 3)
    (finding,) = report_on(document)["findings"]
    assert (finding["line"], finding["message"][-17:]) == (2, "first of 3 likely")


@pytest.mark.parametrize("scheme", ["2024", "dialog"])
def test_the_2024_scheme_adds_singletons_and_case(scheme):
    lines = (
        "Kitabı/NOUN/obj/Case=Acc(k) aldım/VERB/root/A1sg{A1sg:a}",
        "Kitap/NOUN/obj(k) okudum/VERB/root/A1sg{A1sg:a}",
        "Yağmur/NOUN/nsubj(y) dindi/VERB/root",
    )
    assert found(*lines) == []
    assert found(*lines, scheme=scheme) == [("singleton", 3), ("no_case", 2)]


def test_a_zero_in_corefud_is_found_on_its_own_line(tmp_path):
    document = labelled(ALI, "Gittim/VERB/root/A1sg{A2sg:b}")
    prodrop.write(document, path := tmp_path / "masal.conllu")
    (finding,) = report_on(*prodrop.read(path))["findings"]
    assert finding["file"] == str(path)
    assert path.read_text().splitlines()[finding["line"] - 1].startswith("1.1\t")


def test_lists_are_cut_but_counted_in_full():
    report = report_on(labelled(ALI, *["Gittim/VERB/root/A1sg{A3sg:a}"] * 5), limit=2)
    assert (len(report["findings"]), report["checks"]["false_marker"]["findings"]) == (2, 5)


@given(documents())
def test_any_document_can_be_checked(document):
    for sentence in document.sentences:
        sentence.upos = ["NOUN"] * len(sentence)
    for finding in report_on(document, scheme="2024")["findings"]:
        assert finding["check"] in CHECKS
        assert 1 <= finding["word"] <= len(document.sentences[finding["sentence"]])


@pytest.mark.parametrize("name", ["itcc/with-trees", "corefud/es_ancora-corefud-dev"])
def test_gold_corpora_raise_few_findings(corpora, name):
    report = report_on(*prodrop.read(corpora / f"{name}.conllu"))
    assert 0 < len(report["findings"]) < 0.04 * report["mentions"]
