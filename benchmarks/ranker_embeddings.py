"""Table 5 of the 2023 paper on our corpus: its ranker by embeddings, with and without features.

The word2vec and fastText vectors are trained here, on the UD treebanks' text and our train split.
"""

import tempfile
from dataclasses import replace

import numpy as np
from gensim.models import FastText, Word2Vec
from gensim.models.fasttext import save_facebook_model

import prodrop
from benchmarks import ranker_common as common
from benchmarks.ranker_ablation import examples
from schemas.document import Document
from transforms.features.embeddings import Embedder, load_embedder
from transforms.languages import DEFAULT_LANGUAGE
from transforms.languages.turkish.spelling import lower
from transforms.ranker.card import Recipe
from transforms.ranker.training.train import Source, train_ranker


def train_vectors(documents: list[Document], folder: str) -> dict[str, str]:
    text = [list(map(lower, sentence.forms)) for each in documents for sentence in each.sentences]
    options = {"vector_size": 64, "min_count": 3, "workers": 1, "sg": 1, "window": 3}
    Word2Vec(text, **options).wv.save_word2vec_format(f"{folder}/w.bin", binary=True)
    save_facebook_model(FastText(text, bucket=50_000, max_n=5, **options), f"{folder}/f.bin")
    return {"word2vec": f"word2vec:{folder}/w.bin", "fastText": f"fasttext:{folder}/f.bin"}


def embedding_once(spec: str) -> Embedder:
    embedder = load_embedder(spec)
    seen: dict[str, np.ndarray] = {}

    def embed(document: Document) -> np.ndarray:
        key = " ".join(sentence.text for sentence in document.sentences)
        if key not in seen:
            seen[key] = embedder.embed(document)
        return seen[key]

    return Embedder(embed, embedder.width)


def main() -> None:
    parser = common.new_parser(__doc__)
    parser.add_argument("--encoder", default="FacebookAI/xlm-roberta-base")
    parser.add_argument("--every", type=int, default=1, help="use one document in this many")
    arguments = parser.parse_args()
    text, dev = (common.read_analysed(common.CORPUS / split) for split in ("train", "dev"))
    train, dev = text[:: arguments.every], dev[:: arguments.every]
    itcc = common.read_analysed(arguments.corpora / "itcc/gold.conllu")
    print(f"{sum(d.word_count for d in train):,} words to train on, in {len(train)} documents\n")
    common.print_header("embeddings", "features", "MUC", "B³", "CEAF-e", "CoNLL", "dev CoNLL")
    with tempfile.TemporaryDirectory() as folder:
        vectors = train_vectors(text + prodrop.read(arguments.corpora / "ud-turkish/train"), folder)
        specs = {"hashed": "hashed", **vectors, arguments.encoder: f"hf:{arguments.encoder}"}
        for name, spec in specs.items():
            embedder, recipe = embedding_once(spec), Recipe("paper", embeddings=spec)
            for features in (False, True):
                source = Source(examples(train), examples(dev, "dev"), DEFAULT_LANGUAGE)
                ranker = train_ranker([source], replace(recipe, features=features), embedder)
                scores = common.scored(itcc, common.resolved(itcc, ranker, "links"))
                common.print_row(
                    name,
                    "with" if features else "none",
                    *(scores[metric]["f1"] for metric in ("muc", "bcub", "ceafe")),
                    scores["conll"],
                    ranker.card.trained_on["dev_conll"]["links"],
                )


if __name__ == "__main__":
    main()
