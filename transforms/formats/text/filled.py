"""The text with its pronouns filled in, for search, retrieval and translation. It is only written.

`filled` is plain text. A document that is its file's only one, and named after it, is just that
text; any other opens with `# id = ID`. `filled-jsonl` has a line a document: `id` and `text`.
"""

import json
from collections import Counter
from collections.abc import Callable
from functools import partial

from schemas.document import Document
from transforms.formats.format import Format
from transforms.formats.losses import count_losses

_KEEPS = ("spacing", "speakers", "turn bounds")


def _filled(document: Document, losses: Counter[str], min_confidence: float) -> str:
    count_losses(document, losses, keeps=_KEEPS)
    if document.mentions:
        losses["mentions, but for the names put in"] += len(document.mentions)
    return document.filled(min_confidence)


def _text(document: Document, losses: Counter[str], min_confidence: float = 0.0) -> str:
    text = _filled(document, losses, min_confidence)
    stem = document.source.rpartition("/")[2] or "text"
    heading = "\n" * bool(document.number) + f"# id = {' '.join(document.id.splitlines())}\n"
    if document.part or (not document.number and document.id == stem):
        heading = ""
    return heading + text + "\n" * (not text.endswith("\n"))


def _record(document: Document, losses: Counter[str], min_confidence: float = 0.0) -> str:
    record = {"id": document.id, "text": _filled(document, losses, min_confidence)}
    return json.dumps(record, ensure_ascii=False) + "\n"


def _format(name: str, extension: str, write: Callable[..., str]) -> Format:
    return Format(
        name,
        (extension,),
        write=write,
        write_above=lambda confidence: partial(write, min_confidence=confidence),
    )


FORMAT = _format("filled", ".txt", _text)
JSONL_FORMAT = _format("filled-jsonl", ".jsonl", _record)
