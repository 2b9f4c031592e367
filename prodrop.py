"""Coreference for languages that drop their pronouns. The names in `__all__` are the public API."""

import importlib
from typing import Any

from schemas.document import Document, Marker, Mention
from schemas.errors import ProdropError
from schemas.sentence import Sentence, Word
from transforms.library.files import read, write

# Imported on first use, because Beam alone takes seconds.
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

__all__ = [
    "Document",
    "Marker",
    "Mention",
    "ProdropError",
    "Sentence",
    "Word",
    "read",
    "write",
    *_LAZY,
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'prodrop' has no attribute {name!r}")
    return getattr(importlib.import_module(_LAZY[name]), name)
