"""What each ingredient adds to a ranker that learns briefly from a share of the written corpus."""

import lzma
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from unittest import mock

import prodrop
from benchmarks import ranker_common as common
from schemas.document import Document
from transforms.features.embeddings import Embedder, load_embedder
from transforms.languages import DEFAULT_LANGUAGE
from transforms.ranker.card import Recipe
from transforms.ranker.grammar import Rules
from transforms.ranker.loading import load_encoder
from transforms.ranker.ranker import Ranker
from transforms.ranker.training.examples import Example, examples_of
from transforms.ranker.training.train import Source, train_ranker

_ENCODER = "FacebookAI/xlm-roberta-base"
_FOREIGN = {"es": ("es_ancora-train", 40), "hu": ("hu_korkor-train", 45)}  # and their documents
_GENRES = ("column", "dialog", "essay", "fiction", "memoir", "news", "press", "story")


def examples(documents: list[Document], split: str = "train") -> list[Example]:
    return [each for document in documents for each in examples_of(document, split)]


def foreign_sources(corpora: Path) -> Iterator[Source]:
    for language, (name, count) in _FOREIGN.items():
        text = lzma.decompress((corpora / f"corefud-train/{name}.conllu.xz").read_bytes())
        with tempfile.NamedTemporaryFile(suffix=".conllu") as file:
            file.write(b"# newdoc".join(text.split(b"# newdoc")[: count + 1]))
            file.flush()
            yield Source(examples(prodrop.read(file.name, language=language)), [], language)


def main() -> None:
    parser = common.new_parser(__doc__)
    parser.add_argument("--every", type=int, default=6, help="use one document in this many")
    parser.add_argument("--epochs", type=int, default=3)
    arguments = parser.parse_args()
    gold = common.real_text(arguments.corpora, "dev")
    dev = examples([each for each in gold if each.word_count < 1000][::4], "dev")
    paths = sorted(path for genre in _GENRES for path in common.CORPUS.glob(f"train/{genre}_*"))
    paths = paths[:: arguments.every]
    written = examples([each for path in paths for each in common.read_analysed(path)])
    real = examples(common.real_text(arguments.corpora, "train", arguments.every))
    recipe, hashed = Recipe(epochs=arguments.epochs), load_embedder("hashed")

    def show(name: str, ranker: Ranker) -> None:
        scores = (common.scored(gold, common.resolved(gold, ranker, m)) for m in ("all", "links"))
        words = f"{ranker.card.trained_on['train']['words']:,}"
        common.print_row(name, words, *(each["conll"] for each in scores))

    common.print_header("ranker", "words", "`all`", "`links`")
    show("base", base := train_ranker([Source(written, dev, DEFAULT_LANGUAGE)], recipe, hashed))
    with mock.patch("transforms.ranker.outcome.rules_of", lambda arrays: Rules({}, {})):
        show("without the rules of grammar and names", base)
    show(
        "with real text",
        train_ranker([Source(written + real, dev, DEFAULT_LANGUAGE)], recipe, hashed),
    )
    sources = [Source(written, dev, DEFAULT_LANGUAGE), *foreign_sources(arguments.corpora)]
    show("with Spanish and Hungarian", train_ranker(sources, recipe, hashed))
    encoder = load_encoder(None, _ENCODER)
    written, dev = ([each.encoded(encoder) for each in split] for split in (written, dev))
    show(
        "taught the encoder's states",
        train_ranker([Source(written, dev, DEFAULT_LANGUAGE)], recipe, hashed),
    )
    recipe = replace(recipe, encoder=_ENCODER, frozen_epochs=recipe.epochs)
    ranker = train_ranker([Source(written, dev, DEFAULT_LANGUAGE)], recipe, hashed, encoder)
    ranker.embedder = Embedder(encoder.embed, encoder.width)
    show("with the encoder, frozen", common.embedding_once(ranker))


if __name__ == "__main__":
    main()
