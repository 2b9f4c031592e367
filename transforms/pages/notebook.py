"""A document's page, as a notebook's cell shows it."""

from html import escape

from schemas.document import Document
from transforms.pages.corpus import document_page

_LEAST_PIXELS, _MOST_PIXELS, _PIXELS_A_SENTENCE = 380, 700, 20


def framed_page(document: Document) -> str:
    """The frame keeps the page's styles, keys and scripts apart from the notebook's."""
    height = min(_LEAST_PIXELS + _PIXELS_A_SENTENCE * len(document.sentences), _MOST_PIXELS)
    return (
        f'<iframe title="{escape(document.id)}" sandbox="allow-scripts allow-downloads" '
        f'style="width: 100%; height: {height}px; border: 0" '
        f'srcdoc="{escape(document_page(document, ""))}"></iframe>'
    )
