import hashlib

import pytest
from jobs import put
from labelled import shown_chains

import prodrop
from corpus import join

TEXT = "Ece: Dr. Ali geldi. Onu gördüm.\n\nCan: Ali'ydi."
LABELS = """\
passage 0 46
turn 5 31 ece
turn 38 46 can
overt 5 12 ali
A3sg 13 18 ali
overt 20 23 ali
overt 38 41 ali
"""


def joined(folder, labels=LABELS, text=TEXT):
    put(folder / "texts/a.txt", text)
    digest = hashlib.sha256(TEXT.encode()).hexdigest()
    put(folder / "labels/dev/a.labels", f"source a.txt\nsha256 {digest}\n{labels}")
    flags = (f"--{name}={folder / name}" for name in ("texts", "labels", "output"))
    return join.main(list(flags))


def test_labels_land_on_their_words_even_where_the_tokeniser_cuts_otherwise(tmp_path):
    assert joined(tmp_path) == 0
    [document] = prodrop.read(tmp_path / "output/dev/a.conllu")
    assert shown_chains(document) == [["Dr. Ali", "geldi{A3sg}", "Onu", "Ali"]]
    said = [(each.speaker, each.text) for each in document.sentences]
    assert said == [("ece", "Dr. Ali geldi."), ("ece", "Onu gördüm."), ("can", "Ali'ydi.")]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"text": TEXT + "\n"}, "its SHA-256 is"),
        ({"labels": LABELS + "B3sg 1 2 x"}, "a.labels:10: expected KIND START END NAME"),
        ({"labels": LABELS + "overt 0 3 x"}, "is not on a word"),
    ],
)
def test_another_text_or_a_broken_label_is_refused(tmp_path, capsys, changes, cause):
    assert joined(tmp_path, **changes) == 1
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "output").exists()


def test_all_our_labels_fit_their_texts_and_no_text_is_in_two_splits(corpora):
    paths = sorted(join.LABELS.rglob("*.labels"))
    read = [join.read_labels(path, corpora / "turkish-text") for path in paths]
    assert len({text for text, _ in read}) == len(paths)
    assert sum(len(text[p.start : p.end].split()) for text, ps in read for p in ps) > 200_000
    for text, passages in read:
        for _, start, end, _ in (label for each in passages for label in each.labels):
            assert text[start:end] == text[start:end].strip() != ""
