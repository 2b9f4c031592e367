"""What each released format version wrote must go on opening, whole.

`released/vN/output` is the packaged sample and `jobs.TRAPS` under `--resolve missing --to
corefud,parquet`, and from version 2 `examples`. Never write it or `ranker.pt` anew. `chains.txt` is
what that ranker makes of the story; only a change to the rules of decoding may change it.
"""

from pathlib import Path

import pytest
from jobs import convert, record, results
from labelled import shown_chains

import prodrop
from pipelines import train, verify
from transforms.ranker.card import read_card

VERSIONS = sorted(Path(__file__).with_name("released").glob("v*"))
pytestmark = pytest.mark.parametrize("version", VERSIONS, ids=lambda path: path.name)


def test_the_manifest_verifies(version):
    assert verify.main([str(version / "output")]) == 0


def test_the_shards_give_back_what_was_written_beside_them(version, tmp_path):
    assert convert(version / "output/parquet", tmp_path, "--to", "corefud") == 0
    assert results(tmp_path / "corefud") == results(version / "output/corefud")
    assert record(tmp_path)["counts"] == record(version / "output")["counts"]


def test_the_ranker_gives_the_chains_that_it_gave(version, tmp_path):
    """The input has its analysis, so a later analyser cannot change the result."""
    flags = ("--resolve", "all", "--ranker", version / "ranker.pt", "--to", "corefud")
    assert convert(version / "output/corefud/saatci.conllu", tmp_path, *flags) == 0
    [document] = prodrop.read(tmp_path / "corefud")
    chains = (version / "chains.txt").read_text(encoding="utf-8").splitlines()
    assert list(map(" | ".join, shown_chains(document))) == chains


def test_the_shards_train(version, tmp_path):
    flags = ("--shards", version / "output", "--output", tmp_path / "r.pt", "--start_from", "small")
    assert train.main([*map(str, flags), "--epochs", "1"]) == 0
    assert read_card(tmp_path / "r.pt").trained_on["train"]["documents"] == 2
