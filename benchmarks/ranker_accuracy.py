"""A ranker in each mode, on the ITCC passages or on the dev split of our corpus."""

import numpy as np

from benchmarks import ranker_common as common
from schemas.document import Document
from transforms.ranker.loading import load_ranker
from transforms.scoring.counts import Counts
from transforms.scoring.scores import RESAMPLES, Scores

_SETTINGS = (
    ("`links`", "gold mentions", "links", True),
    ("`extend`", "gold overt mentions and chains", "extend", True),
    ("`extend`", "the same, less those left as singletons", "extend", False),
    ("`all`", "bare tokens", "all", True),
)


def zero_detection(scores: Scores) -> str:
    """F1, with a bootstrap interval over documents."""
    counts = np.array([each.zero_detection() for each in scores.per_document()])
    draws = np.random.default_rng(0).integers(len(counts), size=(RESAMPLES, len(counts)))
    low, high = np.quantile([Counts(*counts[d].sum(0)).score().f1 for d in draws], [0.025, 0.975])
    return f"{scores.zero_detection().score().f1:.1f} ({low:.1f}–{high:.1f})"


def given_chains(documents: list[Document], names: list[set[str]]) -> list[set[tuple]]:
    return [
        {(m.entity, m.sentence, m.words) for m in each.mentions if m.words and m.entity in kept}
        for each, kept in zip(documents, names, strict=True)
    ]


def main() -> None:
    parser = common.new_parser(__doc__)
    parser.add_argument("--ranker", help="default: the shipped one")
    parser.add_argument("--on", choices=("itcc", "dev"), default="itcc")
    arguments = parser.parse_args()
    itcc = arguments.corpora / "itcc/gold.conllu"
    gold = common.read_analysed(itcc if arguments.on == "itcc" else common.CORPUS / "dev")
    ranker = load_ranker(arguments.ranker)
    common.print_header("mode", "given", "CoNLL, exact", "CoNLL, head", "zero detection F1")
    for name, given, mode, singletons in _SETTINGS:
        response = common.resolved(gold, ranker, mode, singletons)
        if mode == "extend":
            before = [common.given_in(mode, each, singletons) for each in gold]
            names = [set(each.chains) for each in before]
            if given_chains(before, names) != given_chains(response, names):
                raise SystemExit("extend changed a given chain")
        exact, head = (common.scored(gold, response, match) for match in ("exact", "head"))
        zeros = "" if mode == "links" else zero_detection(exact)
        common.print_row(name, given, *map(common.with_interval, (exact, head)), zeros)


if __name__ == "__main__":
    main()
