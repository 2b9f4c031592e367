"""The Beam graph of a conversion."""

import re
import time
from collections.abc import Sequence
from concurrent.futures import wait
from functools import partial
from typing import Any

from apache_beam.options.pipeline_options import DirectOptions

from pipelines.job.settings import Settings
from pipelines.runtime import supervision
from pipelines.runtime.capacity import workers_for
from pipelines.runtime.runner import pipeline
from pipelines.runtime.runner_names import is_direct
from schemas.errors import ProdropError
from transforms.reading.batches import Words
from transforms.stages.analyze import Analyze
from transforms.stages.assemble import Assemble
from transforms.stages.detect_markers import DetectMarkers
from transforms.stages.plan import Plan
from transforms.stages.read import Read
from transforms.stages.write_parts import WriteParts
from transforms.writing.destination import Destination
from transforms.writing.resuming import plan_work

_ERROR_LINE = re.compile(r"^[\w.]*(?:Error|Exception): (.+)", re.MULTILINE)


def _flags(settings: Settings, words: Words) -> list[str]:
    """Adds our defaults, such as a local job's workers, where the user has not chosen."""
    flags = settings.beam_flags
    if not is_direct(settings.runner):
        # The stages need nothing from `__main__`, which Beam would pickle and stage for Dataflow.
        is_chosen = any("save_main_session" in flag for flag in flags)
        return flags if is_chosen else [*flags, "--no_save_main_session"]
    if any(flag.startswith("--direct_") for flag in flags):
        return flags
    workers = workers_for(settings.seconds_for(words), settings.bytes_a_worker)
    return [*flags, f"--direct_num_workers={workers}"]


def _add_stages(graph: Any, plan: Plan, settings: Settings, output: Destination) -> None:
    """One linear chain, which is all that every runner gets right."""
    chunks = (
        graph
        | plan
        | Read()
        | Analyze(
            settings.analyzer,
            reanalyze=settings.reanalyze,
            language=settings.language,
            model=settings.analyzer_model,
            stanza_dir=settings.stanza_dir,
        )
        | DetectMarkers(language=settings.language)
    )
    if settings.resolve != "none":
        from transforms.stages.resolve import Resolve

        chunks |= Resolve(
            settings.resolve,
            ranker=settings.ranker,
            encoder=settings.encoder,
            window=settings.window,
            scheme=settings.scheme,
            language=settings.language,
        )
    writer = WriteParts(
        output,
        settings.to,
        splits=settings.splits,
        window=settings.window,
        encoder=settings.encoder,
        min_confidence=settings.min_confidence,
    )
    _ = chunks | writer | Assemble(output)


def _wait_on_dask(result: Any) -> str:
    """Dask moves a dead worker's chunks to the others, but with none left it waits for ever."""
    waiting, last_seen = supervision.in_background(result.wait_until_finish), time.monotonic()
    limit = supervision.OUTAGE_SECONDS
    with result.client as client:  # The runner itself leaves it open.
        while wait([waiting], 1).not_done:
            if client.nthreads():
                last_seen = time.monotonic()
            elif time.monotonic() - last_seen > limit:
                raise ProdropError(f"the cluster has had no worker for {limit} s")
        return waiting.result()


def run_graph(
    settings: Settings, output: Destination, job: str, batches: Sequence[bytes | str], words: Words
) -> int:
    """Converts batches, and gives the number of local workers. `job` is the job's fingerprint."""
    graph = pipeline(_flags(settings, words))
    work = partial(plan_work, output=output, job=job, force=settings.force)
    _add_stages(graph, Plan.of_batches(batches, sum(words), work), settings, output)
    try:
        result = graph.run()
        state = _wait_on_dask(result) if hasattr(result, "client") else result.wait_until_finish()
    except Exception as error:
        # A worker's error arrives as the text of its traceback, whose last line says what failed.
        cause = [str(error) or repr(error), *_ERROR_LINE.findall(str(error))][-1]
        raise ProdropError(f"the job failed: {cause.partition(' [while running')[0]}") from error
    if state not in (None, "DONE"):
        raise ProdropError(f"the job ended as {state}")
    return (
        graph.options.view_as(DirectOptions).direct_num_workers if is_direct(settings.runner) else 0
    )
