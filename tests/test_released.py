"""What each released format version wrote must go on opening, whole.

`released/vN/output` is the packaged sample and `jobs.TRAPS` under `--resolve missing --to
corefud,parquet`. `ranker.pt` was trained on three stories of `corpus/`. Never write them anew.
"""

from pathlib import Path

import pytest
from jobs import SAMPLES, convert, record, results

from pipelines import verify

VERSIONS = sorted(Path(__file__).with_name("released").glob("v*"))
pytestmark = pytest.mark.parametrize("version", VERSIONS, ids=lambda path: path.name)


def test_the_manifest_verifies(version):
    assert verify.main([str(version / "output")]) == 0


def test_the_shards_give_back_what_was_written_beside_them(version, tmp_path):
    assert convert(version / "output/parquet", tmp_path, "--to", "corefud") == 0
    assert results(tmp_path / "corefud") == results(version / "output/corefud")
    assert record(tmp_path)["counts"] == record(version / "output")["counts"]


def test_the_ranker_resolves(version, tmp_path):
    flags = ("--resolve", "all", "--ranker", version / "ranker.pt")
    assert convert(SAMPLES / "saatci.txt", tmp_path, *flags) == 0
    counts = record(tmp_path)["counts"]
    assert counts["dropped_mentions"] > counts["entities"] > 0
