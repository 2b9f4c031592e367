"""Chooses which labeller's mentions a document is converted with."""

from schemas.document import Document
from schemas.errors import FormatError, excerpt


def choose_layer(document: Document, name: str | None) -> None:
    """Makes a layer the document's `mentions`. A document without named layers stays as it is."""
    if name is None or document.layer in (None, name):
        return
    layers = {str(document.layer): document.mentions + document.repeats} | document.other_layers
    if name not in layers:
        known = ", ".join(map(excerpt, sorted(layers)[:20]))
        raise FormatError(f"there is no layer {excerpt(name)}; the layers are {known}")
    document.layer, document.mentions, document.repeats = name, layers.pop(name), []
    document.other_layers = layers
