"""The Beam graph of a conversion."""

import re
from typing import Any

import apache_beam as beam

from pipelines.runner import pipeline
from pipelines.settings import Settings
from schemas.errors import ProdropError
from transforms.analyze import Analyze
from transforms.assemble import Assemble
from transforms.chunk import ChunkPlan
from transforms.detect_markers import DetectMarkers
from transforms.plan import spread
from transforms.read import Read
from transforms.write_parts import WriteParts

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
        from transforms.resolve import Resolve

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


def run_graph(settings: Settings, plans: list[ChunkPlan]) -> None:
    graph = build_graph(settings, plans)
    try:
        result = graph.run()
        state = result.wait_until_finish()
    except Exception as error:
        # A worker's error arrives as the text of its traceback, whose last line says what failed.
        cause = [str(error) or repr(error), *_ERROR_LINE.findall(str(error))][-1]
        raise ProdropError(f"the job failed: {cause.partition(' [while running')[0]}") from error
    if client := getattr(result, "client", None):  # Dask's runner leaves its client open.
        client.close()
    if state not in (None, "DONE"):
        raise ProdropError(f"the job ended as {state}")
