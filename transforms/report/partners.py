"""Finds each document's partner in a second input, which is read only as far as it must be."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from schemas.document import Document
from schemas.errors import ProdropError, Reject, excerpt


def _words(document: Document) -> Iterator[tuple[str, int | None]]:
    """Yields each word with its line. Labellers may differ in anchors and in sentence ends."""
    for sentence in document.sentences:
        if not sentence.comment("anchors"):
            for word, form in enumerate(sentence.forms, 1):
                yield form, sentence.line_of(word) or document.line


def _fingerprint(document: Document) -> bytes:
    text = "\n".join(form for form, _ in _words(document))
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()


def _different_texts(first: Document, second: Document) -> ProdropError:
    pairs = enumerate(zip_longest(_words(first), _words(second), fillvalue=(None, None)), 1)
    number, words = next((n, pair) for n, pair in pairs if pair[0][0] != pair[1][0])
    one, other = (
        f"{'the end' if form is None else excerpt(form)} in {each.file}{f':{line}' if line else ''}"
        for each, (form, line) in zip((first, second), words, strict=True)
    )
    return ProdropError(
        f"the two layers are over different texts: word {number} of document "
        f"{excerpt(first.id)} is {one}, but {other}"
    )


def _alone(document: Document) -> Reject:
    reason = "left out of the agreement: the other input has no document with these words"
    return Reject(document.file, document.line, document.id, reason)


class Partners:
    """Pairs documents by their words, since ids may be file names, and may repeat."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._unread = iter(documents)
        self._waiting: dict[bytes, list[Document]] = {}
        self._alone: dict[str, list[Document]] = {}
        self._paired = False

    def find(self, document: Document) -> Document | None:
        """Gives the document with the same words, and of several, the one with the same id."""
        wanted = _fingerprint(document)
        while wanted not in self._waiting and self._read_one():
            pass
        twins = self._waiting.get(wanted)
        if not twins:
            self._alone.setdefault(document.id, []).append(document)
            return None
        index = next((index for index, each in enumerate(twins) if each.id == document.id), 0)
        if len(twins) == 1:
            del self._waiting[wanted]
        self._paired = True
        return twins.pop(index)

    def _read_one(self) -> bool:
        document = next(self._unread, None)
        if document is not None:
            self._waiting.setdefault(_fingerprint(document), []).append(document)
        return document is not None

    def finish(self) -> list[Reject]:
        """Lists the documents without a partner. Raises if two that belong together differ."""
        while self._read_one():
            pass
        firsts = [each for group in self._alone.values() for each in group]
        seconds = [each for group in self._waiting.values() for each in group]
        for second in seconds:
            if second.id in self._alone:
                raise _different_texts(self._alone[second.id][0], second)
        if firsts and seconds and not self._paired:
            raise _different_texts(firsts[0], seconds[0])
        return [_alone(document) for document in (*firsts, *seconds)]
