"""The DetectMarkers stage."""

from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

import apache_beam as beam

from schemas.document import Document, Mention
from schemas.undecoded import COREFERENCE
from transforms.analysis import markers
from transforms.languages import DEFAULT_LANGUAGE
from transforms.reading.chunk import Chunk
from transforms.stages.common import map_stage, timed


def detect_markers(chunk: Chunk, language: str) -> None:
    """Finds the markers of a chunk's documents, in place."""
    for document in chunk.documents:
        markers.detect_markers_on_demand(document, language)


def _with_own_zeros(document: Document) -> Document:
    if COREFERENCE.decoder_of(document) and not document.other_layers:
        return copy(document)  # It will decode mentions of its own.

    def own(mentions: list[Mention]) -> list[Mention]:
        return [copy(each) if each.kind == "zero" else each for each in mentions]

    layers = {name: own(mentions) for name, mentions in document.other_layers.items()}
    return replace(document, mentions=own(document.mentions), other_layers=layers)


class DetectMarkers(beam.PTransform):
    """Finds each document's markers, and gives its zeros their tags."""

    def __init__(self, *, language: str = DEFAULT_LANGUAGE) -> None:
        super().__init__()
        self._work = partial(detect_markers, language=language)

    def expand(self, chunks: Any) -> Any:
        return map_stage(
            chunks, partial(timed, "DetectMarkers", self._work, copy=_with_own_zeros), Chunk
        )
