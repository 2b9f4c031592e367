"""What the commands share: flags, exit statuses, and errors without a traceback."""

import argparse
import codecs
import io
import os
import re
import sys
from collections.abc import Callable, Sequence

from pipelines.runtime.flags import Parser
from pipelines.runtime.logs import redact, remember_secrets
from schemas.errors import ProdropError, UsageError
from transforms.formats.registry import READABLE
from transforms.reading.inputs import ReadOptions

DONE, FAILED, WRONG_USAGE, REJECTS, INTERRUPTED = 0, 1, 2, 3, 130
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def _print_any_letter() -> None:
    """Windows gives a redirected stream the system's code page, which may have no `ğ`."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def new_parser(command: str, description: str | None) -> argparse.ArgumentParser:
    """Starts a command. In its parser, a repeated flag either adds or is refused."""
    _print_any_letter()
    return Parser(prog=f"prodrop {command}", description=description, allow_abbrev=False)


def at_least(minimum: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if int(text) < minimum:
            raise argparse.ArgumentTypeError(f"must be {minimum} or more, not {text}")
        return int(text)

    return whole_number


def _encoding(name: str) -> str:
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except LookupError:
        raise argparse.ArgumentTypeError(f"unknown encoding {name!r}") from None


def add_read_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the flags that say how input is read."""
    parser.add_argument(
        "--from",
        dest="format",
        type=str.lower,
        choices=READABLE,
        metavar="FORMAT",
        help=f"{', '.join(READABLE)}; default: from the extension and the first lines",
    )
    parser.add_argument("--encoding", type=_encoding, help="of text input; default UTF-8")
    parser.add_argument("--treebank", metavar="PATH", help="the METU files that MTCC points into")
    parser.add_argument(
        "--layer", metavar="NAME", help="the labeller to use; default: the one with most mentions"
    )
    parser.add_argument("--text_column", metavar="NAME", help="of a table; default: its only text")
    parser.add_argument("--id_column", metavar="NAME", help="names the documents; default: `id`")
    parser.add_argument("--speaker_column", metavar="NAME", help="makes each row a turn")


def read_options(arguments: argparse.Namespace) -> ReadOptions:
    return ReadOptions(
        arguments.format,
        arguments.encoding,
        arguments.treebank,
        arguments.layer,
        text_column=arguments.text_column,
        id_column=arguments.id_column,
        speaker_column=arguments.speaker_column,
    )


def parse_arguments(
    parser: argparse.ArgumentParser, argv: Sequence[str] | None
) -> argparse.Namespace:
    """Parses the flags of a command that runs no job; Beam's flags set up its filesystems."""
    arguments, beam_flags = parser.parse_known_args(argv)
    remember_secrets(beam_flags)
    if beam_flags:
        from pipelines.runtime.runner import pipeline_options

        pipeline_options(beam_flags)
    return arguments


def printable(text: str) -> str:
    """Keeps a corpus's control characters from steering the terminal."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def print_error(message: str) -> None:
    print(redact(message), file=sys.stderr)


def run_command(command: Callable[[], int], report: Callable[[str], None] = print_error) -> int:
    """Runs a command and gives its exit status."""
    try:
        return command()
    except BrokenPipeError:
        # A reader such as `head` has left; Python would complain again when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except (ProdropError, OSError) as error:
        report(f"error: {error}")
        return WRONG_USAGE if isinstance(error, UsageError) else FAILED
    except KeyboardInterrupt:
        report("interrupted")
        return INTERRUPTED
