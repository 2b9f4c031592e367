"""Makes a document of each kind of thing that `resolve` takes."""

import json
from collections.abc import Sequence
from copy import deepcopy

from schemas.document import Document
from schemas.errors import FormatError, ProdropError, Reject, UsageError, excerpt
from transforms.formats.checks import check_size
from transforms.formats.registry import read_source
from transforms.formats.source import Source
from transforms.library.stanza_documents import StanzaDocument, from_stanza

Turns = Sequence[tuple[str, str]]
Input = str | Document | StanzaDocument


def document_of(given: object, number: int | None = None) -> Document:
    """Gives a document that the caller does not hold. `number` is its place in a batch."""
    name = "text" if number is None else f"text-{number + 1}"
    where = "the input" if number is None else f"item {number} of the input"
    if isinstance(given, Document):
        return deepcopy(given)
    try:
        if isinstance(given, str):
            document = Document(name, text=str(given), format="text")
        elif isinstance(given, StanzaDocument):
            document = from_stanza(given, name)
        elif isinstance(given, list | tuple) and all(map(_is_turn, given)):
            document = _dialog(given, name)
        else:
            raise UsageError(
                f"{where} is {type(given).__name__} {excerpt(given)}; expected a string, a "
                "Document, a stanza Document, or a dialog as turns=[(speaker, text), …]"
            )
        check_size(document)
    except FormatError as error:
        raise ProdropError(f"{where}: {error.reason}") from None
    document.source, document.number, document.file, document.line = "", number or 0, "", None
    return document


def _is_turn(turn: object) -> bool:
    return isinstance(turn, list | tuple) and len(turn) == 2 and isinstance(turn[1], str)


def _dialog(turns: Turns, name: str) -> Document:
    """Goes through the `dialog` reader, so that turns mean what they mean in a file."""
    record = {"id": name, "turns": [{"speaker": speaker, "text": text} for speaker, text in turns]}
    (item,) = read_source(Source(json.dumps(record, default=str).encode()), "dialog")
    if isinstance(item, Reject):
        raise FormatError(item.reason)
    return item
