"""Implements `schemas.document.Views`. Each view is imported when it is first asked for."""

from schemas.document import Document, Mention


class DocumentViews:
    def running_text(self, document: Document) -> str:
        from transforms.wording.running_text import running_text

        return running_text(document).text

    def offsets_of(self, document: Document, mention: Mention) -> tuple[int, int]:
        from transforms.wording.offsets import offsets_of

        return offsets_of(document, mention)

    def filled(self, document: Document, min_confidence: float) -> str:
        from transforms.wording.filling import filled

        return filled(document, min_confidence)

    def frame(self, document: Document) -> str:
        from transforms.pages.notebook import framed_page

        return framed_page(document)
