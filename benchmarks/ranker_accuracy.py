"""A ranker in each mode, on the ITCC passages or on a split of our labels of published text."""

import numpy as np

from benchmarks import ranker_common as common
from schemas.document import Document
from transforms.ranker.loading import load_ranker
from transforms.ranker.training.tuning import judged_links
from transforms.scoring.counts import Counts
from transforms.scoring.scores import RESAMPLES, Scores

_GIVEN = {"all": "bare tokens", "links": "gold mentions", "extend": "gold overt chains"}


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


def print_genres(gold: list[Document], responses: dict[str, list[Document]]) -> None:
    common.print_header("genre", "words", *responses)
    for genre in sorted(set(map(common.genre_of, gold))):
        key, *others = (
            [each for each in documents if common.genre_of(each) == genre]
            for documents in (gold, *responses.values())
        )
        words = f"{sum(each.word_count for each in key):,}"
        common.print_row(genre, words, *(common.scored(key, each)["conll"] for each in others))


def print_confidence(gold: list[Document], response: list[Document]) -> None:
    pairs = zip(gold, response, strict=True)
    links = np.array([link for key, each in pairs for link in judged_links(key, each.mentions)])
    common.print_header("confidence", "links", "right, %")
    for low, high in ((0, 0.5), (0.5, 0.7), (0.7, 0.8), (0.8, 0.9), (0.9, 1.01), (0, 1.01)):
        right = links[(links[:, 0] >= low) & (links[:, 0] < high), 1]
        common.print_row(
            f"{low} to {min(high, 1)}", len(right), 100 * right.sum() / max(len(right), 1)
        )


def main() -> None:
    parser = common.new_parser(__doc__)
    parser.add_argument("--ranker", help="small (default), large or a file")
    parser.add_argument("--on", choices=("itcc", "dev", "test"), default="itcc")
    arguments = parser.parse_args()
    gold = common.gold_on(arguments.corpora, arguments.on)
    ranker = common.embedding_once(load_ranker(arguments.ranker))
    common.print_header("mode", "given", "CoNLL, exact", "CoNLL, head", "zero detection F1")
    responses = {}
    for mode, given in _GIVEN.items():
        response = responses[f"`{mode}`"] = common.resolved(gold, ranker, mode)
        if mode == "extend":
            before = [common.given_in(mode, each) for each in gold]
            names = [set(each.chains) for each in before]
            if given_chains(before, names) != given_chains(response, names):
                raise SystemExit("extend changed a given chain")
        exact, head = (common.scored(gold, response, match) for match in ("exact", "head"))
        zeros = "" if mode == "links" else zero_detection(exact)
        common.print_row(f"`{mode}`", given, *map(common.with_interval, (exact, head)), zeros)
    print()
    print_genres(gold, responses)
    print()
    print_confidence(gold, responses["`all`"])


if __name__ == "__main__":
    main()
