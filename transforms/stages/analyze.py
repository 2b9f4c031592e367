"""The Analyze stage."""

from collections import Counter
from copy import copy
from functools import partial
from typing import Any

import apache_beam as beam

from schemas.document import Document
from transforms import storage
from transforms.analysis.analyzers import analyze_documents, given_morphology
from transforms.languages import DEFAULT_LANGUAGE
from transforms.reading.chunk import Chunk
from transforms.stages.common import deep_copy, map_stage, timed


def analyze(chunk: Chunk, model: str | None, stanza_dir: str | None, **options: Any) -> None:
    """Analyses a chunk's documents in place."""
    counts: Counter[str] = Counter()
    model, stanza_dir = (path and storage.local_copy(path) for path in (model, stanza_dir))
    analyze_documents(chunk.documents, counts, model=model, stanza_dir=stanza_dir, **options)
    chunk.count("analysis", counts)


def _copy(reanalyze: bool, document: Document) -> Document:
    if not document.sentences and not document.mentions:  # Raw text is only given new values.
        return copy(document)
    is_left_alone = not reanalyze and given_morphology(document) == "ud"
    return copy(document) if is_left_alone else deep_copy(document)


class Analyze(beam.PTransform):
    """Gives tokens, morphology and a tree to the documents that lack them, or to all."""

    def __init__(
        self,
        analyzer: str = "builtin",
        *,
        reanalyze: bool = False,
        language: str = DEFAULT_LANGUAGE,
        model: str | None = None,
        stanza_dir: str | None = None,
    ) -> None:
        super().__init__()
        self._copy = partial(_copy, reanalyze)
        self._work = partial(
            analyze,
            model=model,
            stanza_dir=stanza_dir,
            analyzer=analyzer,
            reanalyze=reanalyze,
            language=language,
        )

    def expand(self, chunks: Any) -> Any:
        return map_stage(chunks, partial(timed, "Analyze", self._work, copy=self._copy), Chunk)
