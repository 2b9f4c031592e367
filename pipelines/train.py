"""Trains a mention detector and a ranker on the Parquet shards that `convert` wrote."""

import argparse
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from pipelines.runtime import cli
from schemas.document import Document
from schemas.errors import ProdropError, Reject, UsageError
from schemas.feature_tables import FEATURE_VERSION
from schemas.manifest import MANIFEST, Manifest
from transforms import storage
from transforms.analysis.markers import detect_markers
from transforms.features.embeddings import HASHED, load_embedder, need, split_spec
from transforms.ranker.card import PRESETS, Recipe
from transforms.reading.inputs import ReadOptions
from transforms.reading.loading import load

if TYPE_CHECKING:
    from transforms.ranker.training.fitting import Checkpoint, Epoch

_SHARD = re.compile(r"(?:^|/)documents/split=([^/]+)/[^/.][^/]*\.parquet$")


def _parser() -> argparse.ArgumentParser:
    parser = cli.new_parser("train", __doc__)
    add = parser.add_argument
    add("--shards", required=True, metavar="DIR", help="an --output folder of convert")
    add("--output", required=True, metavar="FILE", help="the ranker to write")
    add(
        "--embeddings",
        default=HASHED,
        metavar="SPEC",
        help="hashed (default), word2vec:FILE, fasttext:FILE or hf:MODEL",
    )
    add("--preset", choices=PRESETS, default=Recipe.preset, help="paper: the 2023 paper's ranker")
    add("--no_features", action="store_true", help="with --preset paper: embeddings alone")
    add("--language", metavar="CODE", help="default: the one that the shards were converted with")
    for name, least, meaning in (
        ("window", 1, "candidate antecedents a mention"),
        ("ensemble", 1, "how many detectors and rankers to train and average"),
        ("epochs", 1, "the most for each network"),
        ("seed", 0, "of everything that is random"),
    ):
        default = getattr(Recipe, name)
        description = f"{meaning}; default {default}"
        add(f"--{name}", type=cli.at_least(least), default=default, metavar="N", help=description)
    return parser


def _find_shards(folder: str) -> dict[str, list[str]]:
    shards: dict[str, list[str]] = {}
    for path in storage.list_files(folder):
        if match := _SHARD.search(path.replace(os.sep, "/")):
            shards.setdefault(match[1], []).append(path)
    if not shards:
        raise ProdropError(
            f"--shards {folder} holds no shard of the documents table; "
            "write them with: python -m pipelines.convert --to parquet"
        )
    for split in ("train", "dev"):
        if split not in shards:
            raise ProdropError(
                f"--shards {folder} has no {split} split, only {', '.join(sorted(shards))}; "
                "convert again with a --splits file that names train and dev documents"
            )
    return shards


def _language(folder: str) -> str:
    root = re.sub(r"/parquet(/documents)?/*$", "", folder)
    path = storage.join(root, MANIFEST)
    if not storage.exists(path):
        raise UsageError(f"{root} has no {MANIFEST} to tell the language; give --language")
    return Manifest.from_json(storage.read_bytes(path), path).options["language"]


def _recipe(arguments: argparse.Namespace) -> Recipe:
    kind, name = split_spec(arguments.embeddings)
    if storage.is_remote(name):
        raise UsageError(f"--embeddings {name} must be local, here and wherever the ranker runs")
    # A ranker is used from other folders than the one in which it was trained.
    name = os.path.abspath(name) if os.path.exists(name) else name
    return Recipe(
        arguments.preset,
        (arguments.language or _language(arguments.shards)).lower(),
        f"{kind}:{name}" if name else kind,
        not arguments.no_features,
        arguments.window,
        arguments.ensemble,
        arguments.epochs,
        arguments.seed,
    )


def _stream(paths: list[str], language: str) -> Iterator[Document]:
    for path in paths:
        for item in load([path], ReadOptions("parquet"), Counter()):
            if isinstance(item, Reject):
                raise ProdropError(str(item))
            detect_markers(item, language)
            yield item


def _checkpoint(path: str, shards: list[str], recipe: Recipe) -> "Checkpoint":
    from transforms.ranker.training.fitting import Checkpoint

    options = f"{recipe} {FEATURE_VERSION}".encode()
    fingerprint = storage.checksum(chain([options], *map(storage.read_blocks, shards)))
    checkpoint = Checkpoint(fingerprint, lambda data: storage.write_bytes(path, data))
    if not storage.exists(path):
        # Better to learn now than after an epoch that the folder cannot be written.
        storage.write_bytes(path, b"\n")
        storage.delete([path])
    elif checkpoint.restore(storage.read_bytes(path)):
        print(f"resuming from {path}", file=sys.stderr)
    else:
        print(f"starting anew: {path} is damaged, or of other shards or options", file=sys.stderr)
    return checkpoint


def _report(epoch: "Epoch") -> None:
    is_detector = epoch.network.startswith("detector")
    dev = f"dev loss {-epoch.dev:.3f}" if is_detector else f"dev CoNLL {epoch.dev:.2f}"
    best = " (best so far)" if epoch.is_best else ""
    line = f"{epoch.network}, epoch {epoch.number}: loss {epoch.loss:.3f}, {dev}{best}"
    print(line, file=sys.stderr)


def _train(arguments: argparse.Namespace) -> int:
    if arguments.no_features and arguments.preset != "paper":
        raise UsageError("--no_features is for --preset paper")
    if os.path.isdir(arguments.output):
        raise UsageError(f"--output {arguments.output} is a folder; name the file to write")
    need("torch", "models", "training")
    shards = _find_shards(arguments.shards)
    recipe = _recipe(arguments)

    from transforms.ranker.training.saving import ranker_bytes
    from transforms.ranker.training.train import best_device, train_ranker

    device = best_device()
    embedder = load_embedder(recipe.embeddings, device)
    checkpoint_path = f"{arguments.output}.checkpoint"
    checkpoint = _checkpoint(checkpoint_path, shards["train"] + shards["dev"], recipe)
    print(f"reading the shards, to train on {device}", file=sys.stderr)
    train, dev = (_stream(shards[split], recipe.language) for split in ("train", "dev"))
    ranker = train_ranker(train, dev, recipe, embedder, checkpoint, _report, device)
    data = ranker_bytes(ranker)
    storage.write_bytes(arguments.output, data)
    storage.delete([checkpoint_path])
    facts = ranker.card.trained_on
    for split in ("train", "dev"):
        print(f"{split}: {', '.join(f'{n:,} {kind}' for kind, n in facts[split].items())}")
    scores = ", ".join(f"{mode} {score:.2f}" for mode, score in facts["dev_conll"].items())
    print(f"dev CoNLL: {scores}")
    print(f"wrote {arguments.output} ({len(data) / 1e6:.1f} MB); use it with --ranker")
    return cli.DONE


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the command, and returns its exit status."""
    return cli.run_command(lambda: _train(cli.parse_arguments(_parser(), argv)))


if __name__ == "__main__":
    sys.exit(main())
