"""Coreference for languages that drop their pronouns. Each command has its own --help."""

import argparse
import importlib
import sys

from pipelines.runtime.process import run_process

COMMANDS = ("convert", "score", "report", "train", "train_analyzer", "verify")


def main() -> None:
    parser = argparse.ArgumentParser(prog="prodrop", description=__doc__)
    parser.add_argument("command", choices=COMMANDS)
    command = parser.parse_args(sys.argv[1:2]).command
    run_process(lambda: importlib.import_module(f"pipelines.{command}").main(sys.argv[2:]))
