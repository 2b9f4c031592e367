"""Trains a ranker on the Parquet shards that `convert` wrote."""

import argparse
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from pipelines.runtime import cli
from schemas.errors import ProdropError, UsageError
from schemas.manifest import MANIFEST, Manifest
from transforms import storage
from transforms.features.codes import RANKER_FEATURE_VERSION
from transforms.features.embeddings import load_embedder, need, split_spec
from transforms.ranker.card import Recipe
from transforms.ranker.loading import load_encoder, load_start
from transforms.ranker.presets import PRESETS
from transforms.ranker.training.examples import Example
from transforms.ranker.training.shards import find_shards, stream

if TYPE_CHECKING:
    from transforms.features.encoder import Encoder
    from transforms.ranker.training.fitting import Checkpoint, Epoch

# What --start_from takes over, since the weights fit nothing else.
_OF_THE_NETWORK = ("preset", "embeddings", "features", "ensemble")
_GOING_ON = Recipe(epochs=5, learning_rate=5e-4)


def _parser() -> argparse.ArgumentParser:
    parser = cli.new_parser("train", __doc__)
    add = parser.add_argument
    folders: dict[str, Any] = {"action": "append", "metavar": "DIR"}
    add("--shards", required=True, help="an --output folder of convert; may repeat", **folders)
    add("--taught", default=[], help="the same, of text that another ranker resolved", **folders)
    add("--output", required=True, metavar="FILE", help="the ranker to write")
    add("--start_from", metavar="RANKER", help="small, large or a file: the ranker to go on from")
    add(
        "--encoder", metavar="MODEL", help="a Hugging Face encoder to fine-tune: a name or a folder"
    )
    add(
        "--embeddings",
        metavar="SPEC",
        help="hashed (default), word2vec:FILE, fasttext:FILE or hf:MODEL",
    )
    add("--preset", choices=PRESETS, help="paper: the 2023 paper's ranker")
    add(
        "--no_features",
        dest="features",
        action="store_false",
        default=None,
        help="with --preset paper: embeddings alone",
    )
    add(
        "--language",
        metavar="CODE",
        help="default: the one that the first shards were converted with",
    )
    add("--learning_rate", type=_rate, metavar="RATE", help=f"default {Recipe.learning_rate}")
    add(
        "--label_agreement",
        type=_rate,
        metavar="SHARE",
        help="the share of links on which two labellings agree; confidence is scaled by it",
    )
    for name, least, meaning in (
        ("window", 1, "candidate antecedents a mention"),
        ("ensemble", 1, "how many networks to train and average"),
        ("epochs", 1, "the most passes over the train split"),
        ("frozen_epochs", 0, "how many of them leave the encoder as it is, which is far quicker"),
        ("seed", 0, "of everything that is random"),
    ):
        description = f"{meaning}; default {getattr(Recipe, name)}"
        add(f"--{name}", type=cli.at_least(least), metavar="N", help=description)
    return parser


def _rate(text: str) -> float:
    if not 0 < float(text) < 1:
        raise argparse.ArgumentTypeError(f"must be between 0 and 1, not {text}")
    return float(text)


def _language(folder: str, default: str | None) -> str:
    root = re.sub(r"/parquet(/documents|/examples)?/*$", "", folder)
    path = storage.join(root, MANIFEST)
    if storage.exists(path):
        return Manifest.from_json(storage.read_bytes(path), path).options["language"]
    if not default:
        raise UsageError(f"{root} has no {MANIFEST} to tell the language; give --language")
    return default.lower()


def _recipe(arguments: argparse.Namespace, started: Recipe | None) -> Recipe:
    given = {name: getattr(arguments, name) for name in vars(Recipe())}
    given = {name: value for name, value in given.items() if value is not None}
    given["language"] = (arguments.language or _language(arguments.shards[0], None)).lower()
    if started:
        if fixed := [name for name in _OF_THE_NETWORK if name in given]:
            raise UsageError(f"--start_from takes its {fixed[0]} from that ranker; leave it out")
        kept = {name: getattr(started, name) for name in (*_OF_THE_NETWORK, "encoder")}
        if arguments.encoder and not started.encoder:
            raise UsageError(
                f"--start_from {arguments.start_from} has no encoder; leave --encoder out"
            )
        return replace(_GOING_ON, **given | kept)
    recipe = Recipe(**given)
    kind, name = split_spec(recipe.embeddings)
    if name and recipe.encoder:
        raise UsageError("give --embeddings or --encoder, not both")
    if not recipe.features and recipe.preset != "paper":
        raise UsageError("--no_features is for --preset paper")
    if storage.is_remote(name):
        raise UsageError(f"--embeddings {name} must be local, here and wherever the ranker runs")
    # A ranker is used from other folders than the one in which it was trained.
    name = os.path.abspath(name) if os.path.exists(name) else name
    return replace(recipe, embeddings=f"{kind}:{name}" if name else kind)


def _examples(
    paths: list[str],
    split: str,
    language: str,
    is_taught: bool,
    encoder: "Encoder | None",
    counts: Counter[str],
) -> Iterator[Example]:
    for example in stream(paths, split, language, encoder, counts):
        if is_taught or not any(each.link_predicted for each in example.gold.mentions):
            yield example
        else:
            counts["passages of predicted links, left out"] += 1


def _checkpoint(path: str, shards: list[str], options: str) -> "Checkpoint":
    from transforms.ranker.training.fitting import Checkpoint

    fingerprint = storage.checksum(chain([options.encode()], *map(storage.read_blocks, shards)))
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
    best = " (best so far)" if epoch.is_best else ""
    dev = "" if epoch.dev is None else f", dev CoNLL {epoch.dev:.2f}{best}"
    print(f"epoch {epoch.number}: loss {epoch.loss:.3f}{dev}", file=sys.stderr)


def _train(arguments: argparse.Namespace) -> int:
    if os.path.isdir(arguments.output):
        raise UsageError(f"--output {arguments.output} is a folder; name the file to write")
    need("torch", "models", "training")
    shards = {folder: find_shards(folder) for folder in [*arguments.shards, *arguments.taught]}
    splits = {split for folder in arguments.shards for split in shards[folder]}
    for split in ("train",) if arguments.start_from else ("train", "dev"):
        if split not in splits:
            raise ProdropError(
                f"--shards {', '.join(arguments.shards)} has no {split} split, only "
                f"{', '.join(sorted(splits))}; "
                "convert again with a --splits file that names train and dev documents"
            )

    from transforms.ranker.ranker import best_device
    from transforms.ranker.training.saving import ranker_bytes
    from transforms.ranker.training.train import Source, train_ranker

    start = load_start(arguments.start_from) if arguments.start_from else None
    recipe = _recipe(arguments, start and Recipe(**start.card.trained_on["options"]))
    device = best_device()
    embedder = load_embedder(start.card.embeddings if start else recipe.embeddings, device)
    spec = start.card.encoder if start else None
    encoder = load_encoder(spec, arguments.encoder, device) if recipe.encoder else None
    counts: Counter[str] = Counter()
    sources, paths = [], []
    for folder, found in shards.items():
        is_taught, language = folder in arguments.taught, _language(folder, recipe.language)
        train, dev = found.get("train", []), [] if is_taught else found.get("dev", [])
        parts = (
            _examples(p, s, language, is_taught, encoder, counts)
            for p, s in ((train, "train"), (dev, "dev"))
        )
        sources.append(Source(next(parts), next(parts), language, is_taught))
        paths += train + dev
    checkpoint_path = f"{arguments.output}.checkpoint"
    options = f"{recipe} {RANKER_FEATURE_VERSION} {start and start.name} {len(arguments.taught)}"
    checkpoint = _checkpoint(checkpoint_path, paths, options)
    print(f"reading the shards, to train on {device}", file=sys.stderr)
    ranker = train_ranker(sources, recipe, embedder, encoder, start, checkpoint, _report, device)
    data = ranker_bytes(ranker)
    storage.write_bytes(arguments.output, data)
    storage.delete([checkpoint_path])
    facts = ranker.card.trained_on
    for name, found in {"shards": counts, "train": facts["train"], "dev": facts["dev"]}.items():
        print(f"{name}: {', '.join(f'{n:,} {kind}' for kind, n in found.items()) or 'none'}")
    scores = ", ".join(f"{mode} {score:.2f}" for mode, score in facts["dev_conll"].items())
    print(f"dev CoNLL: {scores or 'no dev split'}")
    print(f"wrote {arguments.output} ({len(data) / 1e6:.1f} MB); use it with --ranker")
    return cli.DONE


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the command, and returns its exit status."""
    return cli.run_command(lambda: _train(cli.parse_arguments(_parser(), argv)))


if __name__ == "__main__":
    sys.exit(main())
