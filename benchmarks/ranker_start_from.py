"""Twenty documents of a new genre: the shipped ranker, going on from it, and starting afresh."""

import tempfile
from pathlib import Path

from benchmarks import ranker_common as common
from pipelines import convert, train
from transforms.ranker.loading import load_ranker

_RULINGS = Path(__file__).with_name("labels") / "rulings"


def main() -> None:
    gold = common.read_analysed(_RULINGS / "test")
    common.print_header("ranker", "`all`", "`links`")
    with tempfile.TemporaryDirectory() as name:
        shards, tuned, new = (str(Path(name, each)) for each in ("shards", "tuned.pt", "new.pt"))
        common.run(convert, "--input", _RULINGS, "--output", shards, "--to", "examples")
        common.run(train, "--shards", shards, "--output", tuned, "--start_from", "small")
        common.run(train, "--shards", shards, "--output", new, "--epochs", 15)
        rankers = {"`small`": None, "`--start_from small`": tuned, "from nothing": new}
        for label, path in rankers.items():
            responses = (common.resolved(gold, load_ranker(path), m) for m in ("all", "links"))
            common.print_row(label, *(common.scored(gold, each)["conll"] for each in responses))


if __name__ == "__main__":
    main()
