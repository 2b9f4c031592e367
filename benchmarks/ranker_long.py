"""Whether a ranker holds through a long document: its score beside its passages', and its names."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from benchmarks import ranker_common as common
from schemas.document import Document
from transforms.ranker.loading import load_ranker
from transforms.ranker.training.variants import passages

_LONG, _PASSAGE, _OFTEN = 2500, 300, 10


def names_held(gold: Document, response: Document) -> Iterator[tuple[str, int, int]]:
    """Gives each name that one entity often has, its mentions, and the most in one chain."""

    def name_of(sentence: int, word: int) -> str:
        return gold.sentences[sentence].forms[word - 1].replace("’", "'").partition("'")[0]

    found = {
        (each.sentence, each.words[-1]): each.entity for each in response.mentions if each.words
    }
    chains: dict[tuple[str, str], list[str | None]] = {}
    for place, entity in {
        (m.sentence, m.words[-1]): m.entity for m in gold.mentions if m.words
    }.items():
        if gold.sentences[place[0]].upos[place[1] - 1] == "PROPN":
            chains.setdefault((name_of(*place), entity), []).append(found.get(place))
    for (name, _), entities in chains.items():
        if len(entities) >= _OFTEN:
            yield name, len(entities), max(Counter(filter(None, entities)).values(), default=0)


def main() -> None:
    parser = common.new_parser(__doc__)
    parser.add_argument("--ranker", help="small (default), large or a file")
    parser.add_argument("--on", choices=("dev", "test"), default="test")
    arguments = parser.parse_args()
    ranker = common.embedding_once(load_ranker(arguments.ranker))
    common.print_header("document", "words", "whole", "in passages", "names: in one chain, of all")
    for gold in common.real_text(arguments.corpora, arguments.on):
        if gold.word_count > _LONG:
            cut = [replace(each, id=str(at)) for at, each in enumerate(passages(gold, _PASSAGE))]
            whole, parts = (common.resolved(each, ranker, "all") for each in ([gold], cut))
            held = ", ".join(f"{name} {most}/{n}" for name, n, most in names_held(gold, whole[0]))
            scores = (common.scored(*pair)["conll"] for pair in (([gold], whole), (cut, parts)))
            common.print_row(gold.id, f"{gold.word_count:,}", *scores, held)


if __name__ == "__main__":
    main()
