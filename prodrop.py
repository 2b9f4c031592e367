"""Coreference for languages that drop their pronouns. The names in `__all__` are the public API."""

import importlib
from typing import TYPE_CHECKING

from schemas.document import Document, Marker, Mention
from schemas.errors import ProdropError
from schemas.sentence import Sentence, Word
from transforms.library.files import read, write
from transforms.library.resolving import resolve

__all__ = [
    "Analyze",
    "Assemble",
    "Chunk",
    "DetectMarkers",
    "Document",
    "Marker",
    "Mention",
    "Plan",
    "ProdropError",
    "Read",
    "Resolve",
    "Sentence",
    "Word",
    "WriteParts",
    "from_token_lists",
    "pipeline",
    "read",
    "resolve",
    "score",
    "to_token_lists",
    "write",
]

# Beam alone takes seconds to import, so a program gets these on first use.
if TYPE_CHECKING:
    from pipelines.runtime.runner import pipeline
    from transforms.library.token_lists import from_token_lists, to_token_lists
    from transforms.reading.chunk import Chunk
    from transforms.scoring.files import score
    from transforms.stages.analyze import Analyze
    from transforms.stages.assemble import Assemble
    from transforms.stages.detect_markers import DetectMarkers
    from transforms.stages.plan import Plan
    from transforms.stages.read import Read
    from transforms.stages.resolve import Resolve
    from transforms.stages.write_parts import WriteParts
else:
    _LAZY = {
        "Analyze": "transforms.stages.analyze",
        "Assemble": "transforms.stages.assemble",
        "Chunk": "transforms.reading.chunk",
        "DetectMarkers": "transforms.stages.detect_markers",
        "Plan": "transforms.stages.plan",
        "Read": "transforms.stages.read",
        "Resolve": "transforms.stages.resolve",
        "WriteParts": "transforms.stages.write_parts",
        "pipeline": "pipelines.runtime.runner",
        "score": "transforms.scoring.files",
        "from_token_lists": "transforms.library.token_lists",
        "to_token_lists": "transforms.library.token_lists",
    }

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'prodrop' has no attribute {name!r}")
        return getattr(importlib.import_module(_LAZY[name]), name)

    def __dir__() -> list[str]:
        return __all__
