from collections import Counter

import pytest

from schemas.document import Document
from schemas.errors import ProdropError
from transforms.writing.splits import parse_splits, split_of


@pytest.mark.parametrize(
    "text",
    [
        "masal 1\ttrain\nhaber\tdev\n",
        "masal 1 train\n\nhaber   DEV",
        "\ufeffdoc_id,split\r\nmasal 1,Train\r\nhaber,dev\r\n,\r\n",
        'sep=;\n"masal 1";"train"\n"haber";"dev"\n',
        "Our splits\nid\tsplit\nmasal 1\ttrain\nhaber\tdev\n",
        "Our splits\nmasal 1\ttrain\nhaber\tdev\n",
        'Split,note,ID\ntrain,"long, hard",masal\xa01\ndev,,haber\n',
    ],
)
def test_reads_a_file_however_it_was_saved(text):
    assert parse_splits(text.encode(), "s.txt") == {"masal 1": "train", "haber": "dev"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a train\nb\n", "s.txt:2: expected a document id and a split"),
        ("a train\na dev\n", "s.txt:2: a is in both train and dev"),
        ("a ../up\n", "s.txt:1: expected"),
        ("a,train,checked\n", "s.txt:1: .* need a header"),
        ("\n", "names no document"),
    ],
)
def test_names_the_line_of_a_fault(text, message):
    with pytest.raises(ProdropError, match=message):
        parse_splits(text.encode(), "s.txt")


@pytest.mark.parametrize(
    ("source", "given", "split"),
    [
        ("tr_itcc-corefud-dev", {}, "dev"),
        ("TEST/a", {}, "test"),
        ("train/a_dev", {}, "dev"),
        ("a-dev", {"x": "held"}, "held"),
        ("devlet/protest", {}, "train"),
    ],
)
def test_the_splits_file_comes_before_the_name(source, given, split):
    assert split_of(Document("x", source=source), given) == split


def test_the_hash_gives_a_tenth_each_to_dev_and_test():
    splits = Counter(split_of(Document(f"belge{n}"), {}) for n in range(5_000))
    assert 400 < splits["dev"] < 600 and 400 < splits["test"] < 600
