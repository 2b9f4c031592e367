import pytest
from treebank import PAST, document_of

from schemas.sentence import Multiword
from transforms.analysis.markers import detect_markers, shown_tags

A1SG, A3SG, A2PL = PAST.format("Sing", 1), PAST.format("Sing", 3), PAST.format("Plur", 2)
NOUN = "Case=Nom|Number=Sing|Person=3"
GENITIVE = "Case=Gen|Number=Sing|Person=3"
P3SG = f"{NOUN}|Number[psor]=Sing|Person[psor]=3"
P1SG = f"{NOUN}|Number[psor]=Sing|Person[psor]=1"


def markers(rows, multiword=None, language="tr"):
    document = document_of(rows.replace(";", "\n"))
    document.sentences[0].multiwords = [multiword] if multiword else []
    detect_markers(document, language)
    return [f"{m.word} {m.tag} {m.status}" + " inferred" * m.inferred for m in document.markers]


@pytest.mark.parametrize(
    ("upos", "feats", "expected"),
    [
        ("NOUN", NOUN, (None, None)),
        ("NOUN", P1SG, ("P1sg", None)),
        ("NOUN", "Number=Plur|Person=1", (None, "A1pl")),
        ("PRON", "Number=Sing|Person=1|PronType=Prs", (None, None)),
        ("VERB", A2PL, (None, "A2pl")),
        ("VERB", "Number=Sing|Person=3|Tense=Past", (None, "A3sg")),
        ("VERB", f"{P3SG}|VerbForm=Part", ("P3sg", None)),
        ("VERB", NOUN, (None, None)),
        ("VERB", "VerbForm=Conv", (None, None)),
        ("VERB", "Person=1|VerbForm=Fin", (None, None)),
    ],
)
def test_tags_that_features_show(upos, feats, expected):
    assert shown_tags(upos, feats) == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (f"geldim VERB {A1SG} 0 root", ["1 A1sg dropped"]),
        (f"ben PRON _ 2 nsubj; geldim VERB {A1SG} 0 root", ["2 A1sg overt"]),
        (f"kapısı NOUN {P3SG} 0 root", ["1 P3sg dropped"]),
        (f"evin NOUN {GENITIVE} 2 nmod:poss; kapısı NOUN {P3SG} 0 root", ["2 P3sg overt"]),
        (f"okul NOUN {NOUN} 2 nmod:poss; bahçesi NOUN {P3SG} 0 root", ["2 P3sg compound"]),
        (f"okul NOUN {NOUN} 0 root; bahçesi NOUN {P3SG} 1 compound", ["2 P3sg compound"]),
        (f"okul NOUN {NOUN} 2 nmod:poss; çantam NOUN {P1SG} 0 root", ["2 P1sg dropped"]),
        (f"eski ADJ _ 2 amod; evi NOUN {P3SG} 0 root", ["2 P3sg dropped"]),
        (f"kar NOUN {NOUN} 2 nsubj; yağdığı VERB {P3SG}|VerbForm=Part 0 root", ["2 P3sg overt"]),
        (
            f"o PRON _ 2 nsubj; annemdi VERB {P1SG}|VerbForm=Fin 0 root",
            ["2 P1sg dropped", "2 A3sg overt"],
        ),
        (
            f"o PRON _ 2 nsubj; fark NOUN _ 0 root; etti VERB {A3SG} 2 compound:lvc",
            ["3 A3sg overt"],
        ),
    ],
)
def test_status_comes_from_the_tree(rows, expected):
    assert markers(rows) == expected


def test_status_is_guessed_without_a_tree():
    rows = f"okul NOUN {NOUN}; kapısı NOUN {P3SG}; açıldı VERB {A3SG}; girdim VERB {A1SG}"
    assert markers(rows) == ["2 P3sg compound", "3 A3sg overt", "4 A1sg dropped"]


def test_the_person_on_a_particle_replaces_that_of_its_verb():
    document = document_of(f"biliyor VERB {A3SG} 0 root\nmuydunuz AUX {A2PL} 1 aux:q")
    detect_markers(document)
    assert [(m.word, m.tag, m.predicate) for m in document.markers] == [(2, "A2pl", 1)]


def test_a_bare_particle_has_no_marker():
    assert markers(f"geldim VERB {A1SG} 0 root; mi AUX {A3SG} 1 aux:q") == ["1 A1sg dropped"]


def test_a_multiword_token_has_one_agreement_marker():
    rows = f"gelmiş VERB {A3SG} 0 root; tim AUX {A1SG} 1 cop"
    assert markers(rows, Multiword(1, 2, "gelmiştim")) == ["2 A1sg dropped"]


def test_a_bare_nominal_predicate_has_an_inferred_marker_in_turkish_only():
    rows = f"annem NOUN {P1SG} 2 nsubj; doktor NOUN {NOUN} 0 root"
    assert markers(rows) == ["1 P1sg dropped", "2 A3sg overt inferred"]
    assert markers(rows, language="es") == ["1 P1sg dropped"]


def test_the_inferred_marker_of_a_negated_nominal_is_on_the_negation():
    assert markers("zor ADJ _ 0 root; değil AUX _ 1 cop") == ["2 A3sg dropped inferred"]


def test_a_title_is_no_predicate():
    assert markers(f"yeni ADJ _ 2 amod; yasa NOUN {NOUN} 0 root") == []


@pytest.mark.parametrize(("misc", "span"), [("PossSpan=2-4", (2, 4)), ("PossSpan=x", None)])
def test_a_span_comes_from_misc(misc, span):
    document = document_of(f"evim NOUN {P1SG} 0 root {misc}")
    detect_markers(document)
    assert [marker.span for marker in document.markers] == [span]


def test_a_cycle_does_not_hang():
    assert len(markers(f"idi AUX {A3SG} 2 cop; idim AUX {A1SG} 1 cop")) == 2


def test_anchors_have_no_markers():
    document = document_of(f"geldim VERB {A1SG} 0 root")
    document.sentences[0].set_comment("anchors", "yes")
    detect_markers(document)
    assert document.markers == []
