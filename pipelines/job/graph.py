"""The Beam graph of a conversion."""

import re
import time
from concurrent.futures import wait
from typing import Any

import apache_beam as beam

from pipelines.job.settings import Settings
from pipelines.runtime.runner import pipeline
from pipelines.runtime.supervision import OUTAGE_SECONDS, in_background
from schemas.errors import ProdropError
from transforms.reading.chunk import ChunkPlan
from transforms.stages.analyze import Analyze
from transforms.stages.assemble import Assemble
from transforms.stages.detect_markers import DetectMarkers
from transforms.stages.plan import spread
from transforms.stages.read import Read
from transforms.stages.write_parts import WriteParts

_ERROR_LINE = re.compile(r"^[\w.]*(?:Error|Exception): (.+)", re.MULTILINE)


def build_graph(settings: Settings, plans: list[ChunkPlan]) -> Any:
    """One linear chain, which is all that every runner gets right."""
    graph = pipeline(settings.beam_flags)
    chunks = (
        spread(beam.pvalue.PBegin(graph), plans)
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
            window=settings.window,
            language=settings.language,
        )
    receipts = chunks | WriteParts(
        settings.output, settings.to, splits=settings.splits, window=settings.window
    )
    _ = receipts | Assemble(settings.output)
    return graph


def _wait_on_dask(result: Any) -> str:
    """Dask moves a dead worker's chunks to the others, but with none left it waits for ever."""
    waiting, last_seen = in_background(result.wait_until_finish), time.monotonic()
    with result.client as client:  # The runner itself leaves it open.
        while wait([waiting], 1).not_done:
            if client.nthreads():
                last_seen = time.monotonic()
            elif time.monotonic() - last_seen > OUTAGE_SECONDS:
                raise ProdropError(f"the cluster has had no worker for {OUTAGE_SECONDS} s")
        return waiting.result()


def run_graph(settings: Settings, plans: list[ChunkPlan]) -> None:
    graph = build_graph(settings, plans)
    try:
        result = graph.run()
        state = _wait_on_dask(result) if hasattr(result, "client") else result.wait_until_finish()
    except Exception as error:
        # A worker's error arrives as the text of its traceback, whose last line says what failed.
        cause = [str(error) or repr(error), *_ERROR_LINE.findall(str(error))][-1]
        raise ProdropError(f"the job failed: {cause.partition(' [while running')[0]}") from error
    if state not in (None, "DONE"):
        raise ProdropError(f"the job ended as {state}")
