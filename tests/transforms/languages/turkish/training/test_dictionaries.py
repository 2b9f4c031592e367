import pytest

from schemas.errors import ProdropError
from transforms.languages.turkish.morphology.lexicon import Entry
from transforms.languages.turkish.training.dictionaries import read_dictionaries

ZEMBEREK = """## nouns and verbs
gitmek [A:Voicing]
ekmek [P:Noun]

Kâzım
zeytinyağı [A:CompoundP3sg; Roots:zeytin-yağ]
"""
TABLE = """tag\troot\tmorphophonemics\tfeatures\tis_compound
JJN\tekmek\t~\t~\tFALSE
NN\tdemiryolu\tdemiryol\t~\tTRUE
"""


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_both_formats_are_merged(tmp_path, encoding, newline):
    for name, text in (("a.dict", ZEMBEREK), ("b.tsv", TABLE)):
        (tmp_path / name).write_text(text, encoding, newline=newline)
    assert read_dictionaries(map(str, tmp_path.iterdir())) == {
        "git-": Entry(classes="verb", sounds="Voicing"),
        "ekmek": Entry(classes="adj noun"),
        "kazım": Entry(classes="name"),
        **dict.fromkeys(("zeytinyağı", "demiryolu"), Entry(classes="compound")),
        **dict.fromkeys(("zeytinyağ", "demiryol"), Entry(classes="root")),
    }


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (f"{TABLE}NN\tev\n".encode(), r"bad:4: expected"),
        (TABLE.replace("\t", ",").encode(), r"bad:1: expected"),
        ("ağaç".encode("cp1254"), "must be UTF-8"),
    ],
)
def test_a_broken_list_is_refused(tmp_path, data, message):
    (tmp_path / "bad").write_bytes(data)
    with pytest.raises(ProdropError, match=message):
        read_dictionaries([str(tmp_path / "bad")])
