"""The learning curve: dev CoNLL of one default ranker, trained on more and more of our corpus."""

import argparse

from benchmarks import ranker_common as common
from transforms.features.embeddings import load_embedder
from transforms.ranker.card import TRAINED_MODES, Recipe
from transforms.ranker.training.train import train_ranker


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--every", type=int, nargs="+", default=[8, 4, 2, 1], help="one document in this many"
    )
    arguments = parser.parse_args()
    train, dev = (common.read_analysed(common.CORPUS / split) for split in ("train", "dev"))
    common.print_header("documents", "words", *(f"`{mode}`" for mode in TRAINED_MODES))
    for every in arguments.every:
        facts = train_ranker(train[::every], dev, Recipe(), load_embedder("hashed")).card.trained_on
        size = facts["train"]
        common.print_row(size["documents"], f"{size['words']:,}", *facts["dev_conll"].values())


if __name__ == "__main__":
    main()
