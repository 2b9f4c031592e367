"""Lets a benchmark take turns with another checkout, such as the last release."""

import argparse
import os
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path

from benchmarks.processes import Run


def add_release_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--release", type=Path, metavar="DIR", help="a checkout to compare with")


def in_checkout(folder: Path, work: Callable[[], Run]) -> Run:
    """`python -m` looks in the working folder first."""
    with chdir(folder):
        return work()


def keep_bytecode(folder: Path) -> None:
    """After one run each, a checkout compiles no more than an installed package would."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(folder)
