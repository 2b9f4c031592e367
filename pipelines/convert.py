"""Convert corpora, text and dialogs between notations and into Parquet shards.

Every other flag goes to Beam, such as --direct_num_workers=2. Without that one, a local job that is
large enough takes a worker a core.
"""

import argparse
import logging
import os
import re
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace
from importlib.util import find_spec
from pathlib import Path

if __name__ == "__main__":
    # numpy takes its number of threads when it is loaded, which the imports below do.
    from pipelines.runtime.process import favour_throughput

    favour_throughput()

from pipelines.job.run import Job, Outcome
from pipelines.job.settings import MODEL_FLAGS, WHOLE_WORDS, Settings
from pipelines.job.summary import print_summary, progress_bar
from pipelines.runtime import cli
from pipelines.runtime.logs import log_event, logging_as, remember_secrets
from pipelines.runtime.process import import_beam, run_process
from pipelines.runtime.runner_names import is_dask, is_dataflow, is_direct
from pipelines.runtime.supervision import in_background, supervise
from schemas.errors import ProdropError, UsageError
from transforms import storage
from transforms.languages import DEFAULT_LANGUAGE
from transforms.writing import layout
from transforms.writing.splits import parse_splits

SAMPLES = Path(__file__).resolve().parent / "samples"
SAMPLE_OUTPUT = "prodrop-out"
_ONLY_WORKERS = re.compile(r"(--direct_num_workers[= ]\d+)?").fullmatch


def _outputs(text: str) -> list[str]:
    names = list(dict.fromkeys(text.lower().replace(",", " ").split()))
    if not names or set(names) - set(layout.OUTPUTS):
        raise argparse.ArgumentTypeError(f"{text!r}: choose from {', '.join(layout.OUTPUTS)}")
    return names


def _parser() -> argparse.ArgumentParser:
    parser = cli.new_parser("convert", __doc__)
    add = parser.add_argument
    add("--input", action="extend", nargs="+", metavar="PATH", help="file, folder or glob")
    add("--output", metavar="DIR", help=f"with no --input, {SAMPLE_OUTPUT} takes the sample")
    add(
        "--to",
        type=_outputs,
        default=list(layout.DEFAULT_OUTPUTS),
        metavar="LIST",
        help=f"of {', '.join(layout.OUTPUTS)}; default: {','.join(layout.DEFAULT_OUTPUTS)}",
    )
    cli.add_read_flags(parser)
    add(
        "--language",
        default=DEFAULT_LANGUAGE,
        metavar="CODE",
        help="the built-in models are Turkish only",
    )
    add("--analyzer", choices=("builtin", "stanza", "none"), default="builtin")
    add("--reanalyze", action="store_true", help="analyse documents that have morphology too")
    add("--analyzer_model", metavar="FILE", help="a model from train_analyzer")
    add("--stanza_dir", metavar="DIR", help="stanza's models, for a machine without a network")
    add(
        "--resolve",
        choices=("none", "missing", "extend", "links", "all"),
        help="missing: as all, for documents without coreference; extend: add dropped pronouns to "
        "the given chains; links: chain the given mentions; all: predict both. Default: none, "
        "but missing for the sample",
    )
    add(
        "--scheme",
        choices=("itcc", "dialog"),
        help="what --resolve labels; default: dialog for a document with turns",
    )
    add("--ranker", metavar="RANKER", help="small (default), large, or a file from train")
    add(
        "--encoder",
        metavar="MODEL",
        help="a folder with the ranker's encoder, for a machine without the hub; "
        "with --to examples, the encoder whose states they hold",
    )
    add("--window", type=cli.at_least(1), default=50, metavar="N", help="candidates a mention")
    add(
        "--min_confidence",
        type=float,
        default=0.0,
        metavar="0..1",
        help="--to filled leaves less sure links alone",
    )
    add("--splits", metavar="FILE", help="lines of a document id and its split")
    add("--max_rejects", type=cli.at_least(0), default=0, metavar="N", help="that still exit 0")
    add("--force", action="store_true", help="redo every chunk, and replace files in the way")
    add("--log_format", choices=("text", "json"), default="text", help="json: lines on stderr")
    add("--verbose", action="store_true", help="show Beam's logs, and a failure's traceback")
    add("--runner", default="DirectRunner", help="DirectRunner, DaskRunner, DataflowRunner, …")
    return parser


def _absolute(path: str) -> str:
    """A cluster's workers do not start in our folder."""
    return path if storage.is_remote(path) else os.path.abspath(path)


def _shares_disk(runner: str, beam_flags: list[str]) -> bool:
    is_here = is_direct(runner) or "prism" in runner.lower() or "LOOPBACK" in " ".join(beam_flags)
    return is_here or is_dask(runner)


def _check_beside_ranker(settings: Settings) -> None:
    ranker = settings.ranker or ""
    if storage.is_remote(ranker) and not _shares_disk(settings.runner, settings.beam_flags):
        from transforms.ranker.fetching import absent_beside

        if not settings.encoder and (absent := absent_beside(ranker)):
            raise UsageError(f"the workers cannot reach {absent[0]}; put it beside {ranker}")


def _locate_models(arguments: argparse.Namespace, beam_flags: list[str]) -> None:
    """Makes local paths fit for a cluster, or refuses them where its workers have other disks."""
    from transforms.ranker.loading import SHIPPED

    runner = arguments.runner
    for name in ("treebank", *MODEL_FLAGS):
        path = getattr(arguments, name, None)
        is_name = (name == "ranker" and str(path).lower() in SHIPPED) or (
            name == "encoder" and not os.path.exists(str(path))
        )
        if not path or is_name or storage.is_remote(path):
            continue
        if not _shares_disk(runner, beam_flags):
            raise UsageError(
                f"the workers of {runner} cannot reach --{name} {path}; put it in a bucket"
            )
        setattr(arguments, name, _absolute(path))


def _settings(arguments: argparse.Namespace, beam_flags: list[str]) -> Settings:
    if arguments.input and not arguments.output:
        raise UsageError("--input needs --output DIR")
    can_resolve_sample = not arguments.input and find_spec("torch") is not None
    resolve = arguments.resolve or ("missing" if can_resolve_sample else "none")
    if arguments.ranker and resolve == "none":
        raise UsageError("--ranker does nothing without --resolve")
    if arguments.scheme and resolve == "none":
        raise UsageError("--scheme does nothing without --resolve")
    if not 0 <= arguments.min_confidence <= 1:
        raise UsageError(f"--min_confidence is from 0 to 1, not {arguments.min_confidence}")
    if arguments.min_confidence and not any(name.startswith("filled") for name in arguments.to):
        raise UsageError("--min_confidence does nothing without --to filled")
    inputs, output = arguments.input or [str(SAMPLES)], arguments.output or SAMPLE_OUTPUT
    if os.path.isfile(output):
        raise UsageError(f"--output {output} is a file, and must be a folder")
    if not is_direct(arguments.runner):
        _locate_models(arguments, beam_flags)
        inputs, output = list(map(_absolute, inputs)), _absolute(output)
    reading = replace(cli.read_options(arguments), whole_words=WHOLE_WORDS * (resolve != "none"))
    settings = Settings(
        inputs=inputs,
        output=output,
        to=arguments.to,
        reading=reading,
        language=arguments.language.lower(),
        analyzer=arguments.analyzer,
        reanalyze=arguments.reanalyze,
        analyzer_model=arguments.analyzer_model,
        stanza_dir=arguments.stanza_dir,
        resolve=resolve,
        ranker=arguments.ranker,
        encoder=arguments.encoder,
        window=arguments.window,
        scheme=arguments.scheme,
        min_confidence=arguments.min_confidence,
        force=arguments.force,
        runner=arguments.runner,
        beam_flags=[*beam_flags, f"--runner={arguments.runner}"],
    )
    splits = arguments.splits
    # A plain local run that finds nothing to do never pays for importing Beam.
    if not _ONLY_WORKERS(" ".join(beam_flags)) or not is_direct(arguments.runner):
        import_beam(with_cloud=settings.needs_cloud or storage.is_remote(splits or ""))
        from pipelines.runtime.runner import pipeline_options

        pipeline_options(settings.beam_flags)
    _check_beside_ranker(settings)
    return replace(
        settings, splits=parse_splits(storage.read_bytes(splits), splits) if splits else {}
    )


def _run_job(job: Job, *, is_json: bool) -> Outcome:
    settings = job.settings
    with ExitStack() as stack:
        stack.callback(job.lease.release)
        bar = None if is_json or not sys.stderr.isatty() else stack.enter_context(progress_bar())
        counting = None

        def count_chunks() -> None:
            with suppress(OSError):  # A folder may be removed under the listing.
                done, chunks = job.progress.count() if job.progress else (0, 0)
                if bar and chunks:
                    bar(done, chunks)
                log_event("progress", done=done, chunks=chunks)
            time.sleep(0.5 if bar else 10)

        def tick() -> None:
            nonlocal counting
            job.lease.check()
            # Listing may hang with the store, and the supervisor must not.
            if (bar or is_json) and job.progress and (not counting or counting.done()):
                counting = in_background(count_chunks)

        return supervise(job.run, [settings.output, *settings.inputs], tick)


def _is_dry_run(runner: str, settings: Settings) -> bool:
    """Also refuses what Dataflow would only fail on once its workers are up."""
    flags = {flag.partition("=")[0] for flag in settings.beam_flags}
    if not is_dataflow(runner):
        if "--dry_run" in flags:
            raise UsageError("--dry_run is Dataflow's; another runner would run the job")
        return False
    if "--temp_location" not in flags:  # Beam would go and make a bucket, even in a dry run.
        raise UsageError("Dataflow needs --temp_location gs://BUCKET/FOLDER")
    local = [path for path in (*settings.inputs, settings.output) if not storage.is_remote(path)]
    if local and "--dry_run" not in flags:
        raise UsageError(f"Dataflow's workers cannot reach {local[0]}; put it in a bucket")
    return "--dry_run" in flags


def _convert(arguments: argparse.Namespace, beam_flags: list[str]) -> int:
    job = Job(_settings(arguments, beam_flags))
    is_json = arguments.log_format == "json"
    if _is_dry_run(arguments.runner, job.settings):
        print(f"Dry run: the graph of {job.dry_run()} batches and its options are valid.")
        return cli.DONE
    try:
        outcome = _run_job(job, is_json=is_json)
    except ProdropError:
        if arguments.verbose:
            logging.getLogger("prodrop").exception("the traceback follows")
        raise
    if is_json:
        for reject in outcome.rejects():
            log_event("rejected", logging.WARNING, **asdict(reject))
        summary = {name: getattr(outcome.summary, name) for name in ("counts", "repairs", "losses")}
        log_event("done", output=job.settings.output, **summary, **outcome.run)
    else:
        print_summary(outcome, job.settings.output)
        if not arguments.input:
            advice = "" if outcome.summary.chains else " For its chains: pip install '.[models]'."
            print(f"That was the sample; pass --input and --output for your own files.{advice}")
        if job.settings.is_small and outcome.summary.chains:
            print("The ranker small made these chains; --ranker large is slower and more accurate.")
    return cli.REJECTS if outcome.summary.counts["rejects"] > arguments.max_rejects else cli.DONE


def main(argv: Sequence[str] | None = None) -> int:
    arguments, beam_flags = _parser().parse_known_args(argv)
    remember_secrets(beam_flags)

    def report_as_json(message: str) -> None:
        log_event(message, logging.ERROR)

    with logging_as(arguments.log_format, verbose=arguments.verbose):
        report = report_as_json if arguments.log_format == "json" else cli.print_error
        return cli.run_command(lambda: _convert(arguments, beam_flags), report)


if __name__ == "__main__":
    run_process(main)
