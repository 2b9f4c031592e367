"""Trains the built-in analyser on Turkish treebanks, for use with --analyzer_model."""

import argparse
import importlib.util
import os
import sys
from collections import Counter
from collections.abc import Sequence

from pipelines.runtime import cli
from schemas.errors import ProdropError, UsageError
from transforms import storage
from transforms.languages.turkish.training.dictionaries import read_dictionaries
from transforms.languages.turkish.training.gold import Example
from transforms.languages.turkish.training.treebanks import examples_of
from transforms.reading.inputs import find_inputs
from transforms.reading.loading import load_documents

_MIN_SENTENCES = 20


def _parser() -> argparse.ArgumentParser:
    parser = cli.new_parser("train_analyzer", __doc__)
    parser.add_argument(
        "--input",
        required=True,
        action="append",
        metavar="PATH",
        help="a file, folder or glob with morphology and trees; may repeat",
    )
    parser.add_argument(
        "--lexicon",
        action="extend",
        nargs="+",
        default=[],
        metavar="FILE",
        help="word lists, as Zemberek's .dict or turkish-morphology's .tsv files; may repeat",
    )
    parser.add_argument("--output", required=True, metavar="FILE", help="the model to write")
    parser.add_argument(
        "--style",
        action="append",
        metavar="TREEBANK",
        help="whose conventions to follow, as its files' name up to the first - or dot; "
        "may repeat; default: a blend of all",
    )
    parser.add_argument("--epochs", type=cli.at_least(1), default=16, help="default 16")
    parser.add_argument("--seed", type=cli.at_least(0), default=0, help="default 0")
    cli.add_read_flags(parser)
    return parser


def _read_examples(arguments: argparse.Namespace) -> list[Example]:
    skipped: Counter[str] = Counter()
    examples = examples_of(load_documents(arguments.input, cli.read_options(arguments)), skipped)
    for reason, count in skipped.items():
        print(f"left out {count:,} sentences {reason}", file=sys.stderr)
    if len(examples) < _MIN_SENTENCES:
        raise ProdropError(
            f"training needs at least {_MIN_SENTENCES} sentences with parts of speech and a tree, "
            f"and the input has {len(examples)}"
        )
    return examples


def _train(arguments: argparse.Namespace) -> int:
    if importlib.util.find_spec("torch") is None:
        raise ProdropError("training needs torch; install it with: pip install '.[models]'")
    if os.path.isdir(arguments.output):
        raise UsageError(f"--output {arguments.output} is a folder; name the file to write")
    inputs = find_inputs(arguments.input, cli.read_options(arguments))
    paths = {storage.canonical(file.path) for files in inputs.sources for file in files}
    paths.update(map(storage.canonical, arguments.lexicon))
    if storage.canonical(arguments.output) in paths:
        raise UsageError(f"--output {arguments.output} is an input; name another file")
    listed = read_dictionaries(arguments.lexicon)
    examples = _read_examples(arguments)
    treebanks = sorted({example.style for example in examples})
    if unknown := set(arguments.style or ()) - set(treebanks):
        raise UsageError(
            f"no treebank is named {min(unknown)!r}; choose from {', '.join(treebanks)}"
        )
    # Better to learn now than after the training that the output cannot be written.
    probe = f"{arguments.output}.probe"
    storage.write_bytes(probe, b"\n")
    storage.delete([probe])

    from transforms.languages.turkish.morphology.model_file import dump_model
    from transforms.languages.turkish.training.train import train_model

    def report(epoch: int, loss: float) -> None:
        print(f"epoch {epoch}/{arguments.epochs}: loss {loss:.3f} a token", file=sys.stderr)

    print(f"training on {len(examples):,} sentences of {', '.join(treebanks)}", file=sys.stderr)
    styles = arguments.style or treebanks
    model = train_model(examples, listed, styles, arguments.epochs, arguments.seed, report)
    data = dump_model(model)
    storage.write_bytes(arguments.output, data)
    print(f"wrote {arguments.output} ({len(data) / 1e6:.1f} MB); use it with --analyzer_model")
    return cli.DONE


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the command, and returns its exit status."""
    return cli.run_command(lambda: _train(cli.parse_arguments(_parser(), argv)))


if __name__ == "__main__":
    sys.exit(main())
