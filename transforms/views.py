"""Implements `schemas.views.Views`. Each view is imported when it is first asked for."""

from schemas.document import Document, Mention


class DocumentViews:
    def running_text(self, document: Document) -> str:
        from transforms.wording.running_text import running_text

        return running_text(document).text

    def offsets_of(self, document: Document, mention: Mention) -> tuple[int, int]:
        from transforms.wording.offsets import offsets_of

        return offsets_of(document, mention)
