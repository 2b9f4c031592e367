"""Beam stages, and in the folders below them the plain Python that they wrap."""

from schemas.document import Document
from transforms.views import DocumentViews

Document.views = DocumentViews()
