"""Reading and writing in one call each, for notebooks and scripts."""

import os
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from schemas.document import Document
from schemas.errors import UsageError
from transforms import storage
from transforms.analysis.markers import detect_markers
from transforms.formats.registry import FORMATS, WRITABLE, find_format, write_text
from transforms.languages import DEFAULT_LANGUAGE
from transforms.reading.inputs import ReadOptions
from transforms.reading.loading import load_documents

_USUAL_FORMATS = {".conll": "ontonotes", ".txt": "crac"}  # where several have the extension


def read(
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    encoding: str | None = None,
    treebank: str | os.PathLike[str] | None = None,
    layer: str | None = None,
    text_column: str | None = None,
    id_column: str | None = None,
    speaker_column: str | None = None,
    analyzer: str = "none",
    language: str = DEFAULT_LANGUAGE,
) -> list[Document]:
    """Reads a file, folder or glob and finds its markers. A broken document raises ProdropError."""
    options = ReadOptions(
        format,
        encoding,
        os.fspath(treebank) if treebank else None,
        layer,
        text_column=text_column,
        id_column=id_column,
        speaker_column=speaker_column,
    )
    counts: Counter[str] = Counter()
    documents = load_documents([os.fspath(path)], options, counts)
    if analyzer != "none" or not all(document.sentences for document in documents):
        from transforms.analysis.analyzers import analyze_documents

        analyze_documents(documents, Counter(), analyzer=analyzer, language=language)
    for document in documents:
        detect_markers(document, language)
    if counts:
        details = "; ".join(f"{kind.replace('/', ': ')} ({n})" for kind, n in counts.items())
        warnings.warn(f"{os.fspath(path)}: {details}", stacklevel=2)
    return documents


def write(
    documents: Document | Iterable[Document],
    path: str | os.PathLike[str],
    format: str | None = None,
) -> dict[str, int]:
    """Writes documents to one file, and returns what its format could not hold, by kind."""
    path = os.fspath(path)
    extension = os.path.splitext(path)[1].lower()
    fitting = [name for name in WRITABLE if FORMATS[name].extensions[0] == extension]
    if not format and not fitting:
        raise UsageError(f"{path}: the extension names no format; pass one of {WRITABLE}")
    default = _USUAL_FORMATS.get(extension) or "".join(fitting[:1])
    name = find_format(format or default, WRITABLE).name
    losses: Counter[str] = Counter()
    given = [documents] if isinstance(documents, Document) else documents
    numbered = (replace(document, number=number) for number, document in enumerate(given))
    storage.write_bytes(path, write_text(numbered, name, losses).encode())
    return dict(losses)
