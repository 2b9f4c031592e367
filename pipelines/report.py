"""Count a corpus, measure the agreement between its labellers, and check its labels."""

import argparse
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

if __name__ == "__main__":
    # numpy takes its number of threads when it is loaded, which the imports below do.
    from pipelines.runtime.process import favour_throughput

    favour_throughput()

from pipelines.runtime import cli
from pipelines.runtime.cli import printable
from pipelines.runtime.pool import map_on_cores
from pipelines.runtime.process import run_process
from schemas.document import Document
from schemas.errors import ProdropError, Reject, UsageError
from schemas.manifest import MANIFEST, to_json
from transforms import storage
from transforms.analysis.analyzers import ANALYZERS, model_fingerprint
from transforms.languages import DEFAULT_LANGUAGE
from transforms.reading.loading import ReadPiece, read_inputs
from transforms.report.checks import SCHEMES
from transforms.report.gathering import Gathered, ReportOptions
from transforms.report.partners import Partners
from transforms.report.reader import Reader, Task, tasks_of
from transforms.report.report import LISTS, Report
from transforms.report.statistics import Json
from transforms.report.terminal import report_lines

PAGE, JSON = "report.html", "report.json"
LIST_FILES = {name: f"report-{name.replace('_', '-')}.jsonl" for name in LISTS}

_TERMINAL_LIMIT = 10


def _parser() -> argparse.ArgumentParser:
    parser = cli.new_parser("report", __doc__)
    add = parser.add_argument
    paths: dict[str, Any] = {"action": "extend", "nargs": "+", "metavar": "PATH"}
    add("--input", required=True, help="file, folder or glob; may repeat", **paths)
    add("--output", metavar="DIR", help=f"write {PAGE}, {JSON} and the full lists there")
    add("--json", action="store_true", help="print JSON instead of tables")
    cli.add_read_flags(parser)
    add("--language", default=DEFAULT_LANGUAGE, type=str.lower, metavar="CODE", help="default tr")
    add("--analyzer", choices=ANALYZERS, default="builtin", help="for documents without morphology")
    add("--analyzer_model", metavar="FILE", help="a model from train_analyzer")
    add("--stanza_dir", metavar="DIR", help="stanza's models, for a machine without a network")
    add("--window", type=cli.at_least(1), default=50, metavar="N", help="candidates a mention")
    add("--compare", help="a second labeller's copy of the input", **paths)
    add("--compare_layer", metavar="NAME", help="the second labeller, in --compare or the input")
    add(
        "--scheme", choices=SCHEMES, help="whose rules to check; default: dialog (2024) for dialogs"
    )
    add(
        "--limit",
        type=cli.at_least(0),
        metavar="N",
        help=f"entries shown of each list; default {ReportOptions.limit}, "
        f"and {_TERMINAL_LIMIT} in the terminal",
    )
    add("--max_rejects", type=cli.at_least(0), default=0, metavar="N", help="that still exit 0")
    return parser


def _reader(arguments: argparse.Namespace, options: ReportOptions) -> Reader:
    model, stanza_dir = (
        path and storage.local_copy(path)
        for path in (arguments.analyzer_model, arguments.stanza_dir)
    )
    if model or stanza_dir:
        model_fingerprint(arguments.analyzer, model, stanza_dir)
    reading = replace(cli.read_options(arguments), may_be_written=False)
    return Reader(options, reading, arguments.analyzer, model, stanza_dir)


def _tasks(
    patterns: Sequence[str], reader: Reader, report: Report, output: str | None
) -> Iterator[Task]:
    """Leaves out the files of an earlier report, which may lie in the input's folder."""
    names = (PAGE, JSON, *LIST_FILES.values())
    own = {storage.canonical(storage.join(output, name)) for name in names} if output else set()

    def is_input(item: ReadPiece | Reject) -> bool:
        path = item.file if isinstance(item, Reject) else item.piece.files[0].path
        return not own or storage.canonical(path) not in own

    return tasks_of(filter(is_input, read_inputs(patterns, reader.reading, report.notes)))


def _labeller(patterns: Sequence[str], layer: str | None) -> str:
    return " ".join(patterns) + (f" ({layer})" if layer else "")


def _gather(arguments: argparse.Namespace, reader: Reader, report: Report) -> None:
    tasks = _tasks(arguments.input, reader, report, arguments.output)
    # Stanza is too large to load for each core, and a treebank is read as it is needed.
    is_shared = arguments.analyzer != "stanza" and not arguments.treebank
    for gathered in map_on_cores(reader.gather, tasks) if is_shared else map(reader.gather, tasks):
        report.add(gathered)
    if arguments.compare_layer is not None and not report.has_agreement:
        raise ProdropError(f"no document has the layer {arguments.compare_layer!r} and another")


def _gather_and_compare(arguments: argparse.Namespace, first: Reader, report: Report) -> None:
    """Runs in one process, since a document's partner may be anywhere in the second input."""

    def documents(patterns: Sequence[str], reader: Reader) -> Iterator[Document]:
        for task in _tasks(patterns, reader, report, arguments.output):
            gathered = Gathered(report.options)
            yield from reader.documents(task, gathered)
            report.add(gathered)

    names = (
        _labeller(arguments.input, arguments.layer),
        _labeller(arguments.compare, arguments.compare_layer),
    )
    second = replace(first, reading=replace(first.reading, layer=arguments.compare_layer))
    partners = Partners(documents(arguments.compare, second))
    for document in documents(arguments.input, first):
        gathered = Gathered(report.options)
        gathered.add(document)
        if partner := partners.find(document):
            gathered.compare(document, partner, names)
        report.add(gathered)
    for reject in partners.finish():
        report.reject(reject)


def _write(folder: str, name: str, report: Report, result: Json) -> None:
    from transforms.report.page import report_page

    for key, file in LIST_FILES.items():
        path = storage.join(folder, file)
        if result["list_lengths"][key]:
            storage.write_blocks(path, report.lists[key].json_lines())
        elif storage.exists(path):
            storage.delete([path])
    page = report_page(result, name).encode(errors="backslashreplace")
    storage.write_bytes(storage.join(folder, PAGE), page)
    storage.write_bytes(storage.join(folder, JSON), to_json(result))


def _check_usage(arguments: argparse.Namespace) -> None:
    if arguments.output and storage.exists(arguments.output):
        raise UsageError(f"--output {arguments.output} is a file, and must be a folder")
    is_one_layer = arguments.layer is not None and arguments.layer == arguments.compare_layer
    if is_one_layer and not arguments.compare:
        raise UsageError("--layer and --compare_layer name the same layer")
    for pattern in arguments.input:
        if storage.exists(storage.join(pattern, MANIFEST)):
            cli.print_error(
                f"warning: {pattern} is an output of convert, so a document counts once for each "
                f"format in it; name one, such as {storage.join(pattern, 'parquet')}"
            )


def _print(lines: Iterable[str]) -> None:
    text = "".join(f"{printable(line).replace(chr(10), ' ')}\n" for line in lines)
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), end="", flush=True)


def _run(argv: Sequence[str] | None) -> int:
    arguments = cli.parse_arguments(_parser(), argv)
    _check_usage(arguments)
    limit = arguments.limit
    options = ReportOptions(
        arguments.language,
        arguments.window,
        arguments.scheme,
        arguments.layer,
        arguments.compare_layer,
        ReportOptions.limit if limit is None else limit,
    )
    with ExitStack() as stack:
        names = LISTS if arguments.output else ()
        files = {name: stack.enter_context(tempfile.TemporaryFile()) for name in names}
        report = Report(options, files)
        gather = _gather_and_compare if arguments.compare else _gather
        gather(arguments, _reader(arguments, options), report)
        result = report.result()
        if arguments.output:
            _write(arguments.output, " ".join(arguments.input), report, result)
    shown = _TERMINAL_LIMIT if limit is None else limit
    if arguments.json:
        sys.stdout.buffer.write(to_json(result))
        sys.stdout.flush()
    else:
        _print(report_lines(result, shown))
        if arguments.output:
            _print(["", f"The page is {storage.join(arguments.output, PAGE)}"])
    rejects = result["list_lengths"]["rejects"]
    for reject in result["rejects"][:shown]:
        cli.print_error(printable(f"rejected: {Reject(**reject)}"))
    if (more := rejects - len(result["rejects"][:shown])) > 0:
        cli.print_error(f"… and {more:,} more rejects; see --limit and --output")
    return cli.REJECTS if rejects > arguments.max_rejects else cli.DONE


def main(argv: Sequence[str] | None = None) -> int:
    return cli.run_command(lambda: _run(argv), lambda message: cli.print_error(printable(message)))


if __name__ == "__main__":
    run_process(main)
