"""From text to chains in one call, by the steps that `convert` takes."""

import os
import re
import threading
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, TypedDict, Unpack, overload

from schemas.document import Document
from schemas.errors import UsageError
from transforms.analysis.analyzers import analyze_documents
from transforms.analysis.markers import detect_markers
from transforms.languages import DEFAULT_LANGUAGE
from transforms.languages.batches import in_batches
from transforms.library.inputs import Input, StanzaDocument, Turns, document_of

if TYPE_CHECKING:
    from transforms.ranker.ranker import Ranker

Mode = Literal["missing", "extend", "links", "all"]
SchemeName = Literal["itcc", "dialog"]

_BATCH_CHARACTERS = 50_000
_LEAST_CHARACTERS = 50  # what an empty text counts for, so that a stream of them ends its batch
_CHARACTERS_A_WORD = 7
_BOM = re.compile("^\ufeff")
_SURROGATE = re.compile("[\ud800-\udfff]")
# The analyser and the ranker each serve one thread at a time, and must be loaded only once.
_MODELS_IN_USE = threading.Lock()


class Options(TypedDict, total=False):
    ranker: str | os.PathLike[str] | None
    encoder: str | os.PathLike[str] | None
    mode: Mode
    scheme: SchemeName | None
    language: str
    window: int


@overload
def resolve(source: Input, **options: Unpack[Options]) -> Document: ...  # type: ignore[overload-overlap]
@overload
def resolve(*, turns: Iterable[tuple[str, str]], **options: Unpack[Options]) -> Document: ...
@overload
def resolve(source: Iterator[Input | Turns], **options: Unpack[Options]) -> Iterator[Document]: ...  # type: ignore[overload-overlap]
@overload
def resolve(source: Iterable[Input | Turns], **options: Unpack[Options]) -> list[Document]: ...
def resolve(
    source: Input | Iterable[Input | Turns] | None = None,
    *,
    turns: Iterable[tuple[str, str]] | None = None,
    ranker: str | os.PathLike[str] | None = "small",
    encoder: str | os.PathLike[str] | None = None,
    mode: Mode = "missing",
    scheme: SchemeName | None = None,
    language: str = DEFAULT_LANGUAGE,
    window: int = 50,
) -> Document | list[Document] | Iterator[Document]:
    """Finds the mentions, dropped pronouns and chains of a text, and gives a new document.

    It takes a string, a `Document`, a stanza `Document`, or `turns=[(speaker, text), …]`. A
    collection of these gives a list, and an iterator is resolved as its results are asked for.
    `ranker` is `small`, `large` or a file; the options are those of `convert`.
    """
    if (source is None) == (turns is None):
        raise UsageError("resolve takes either a text, or turns=[(speaker, text), …]")
    ranker, encoder = (os.fspath(each) if each else None for each in (ranker, encoder))
    resolver = _Resolver(ranker, encoder, mode, scheme, language.lower(), window)
    if turns is not None:
        return resolver.resolved([document_of(list(turns))])[0]
    if not _is_batch(source):
        return resolver.resolved([document_of(source)])[0]
    assert isinstance(source, Iterable)
    resolver.resolved([])  # Wrong options fail here, and not at the first result.
    documents = (document_of(each, number) for number, each in enumerate(source))
    batches = in_batches(documents, _size, _BATCH_CHARACTERS)
    results = (document for batch in batches for document in resolver.resolved(batch))
    return results if isinstance(source, Iterator) else list(results)


def _is_batch(source: object) -> bool:
    """A mapping or a data frame would give its keys, which nobody means to resolve."""
    is_one = isinstance(source, str | bytes | Mapping | StanzaDocument)
    return isinstance(source, Iterable) and not is_one and not hasattr(source, "columns")


def _size(document: Document) -> int:
    return len(document.text or "") + _CHARACTERS_A_WORD * document.word_count + _LEAST_CHARACTERS


@dataclass(frozen=True)
class _Resolver:
    ranker: str | None
    encoder: str | None
    mode: str
    scheme: str | None
    language: str
    window: int

    def resolved(self, documents: list[Document]) -> list[Document]:
        from transforms.ranker.resolve import resolve_documents

        counts: Counter[str] = Counter()
        with _MODELS_IN_USE:
            ranker = _ranker(self.ranker, self.language, self.encoder, _version_of(self.ranker))
            self._analyze(documents)
            resolve_documents(documents, ranker, self.mode, self.window, counts, self.scheme)
        for what, count in counts.items():
            if count and "unresolved" in what:
                warnings.warn(f"{what.replace('--language', 'language=')}: {count}", stacklevel=3)
        return documents

    def _analyze(self, documents: list[Document]) -> None:
        # No reader lets a BOM or half an emoji through. Here the text must stay as it is, so the
        # analyser gets a copy with one character in the place of each.
        texts = [document.text for document in documents]
        for document in documents:
            if document.text and not document.sentences:
                document.text = _BOM.sub(" ", _SURROGATE.sub("\ufffd", document.text))
        analyze_documents(documents, Counter(), language=self.language)
        for document, text in zip(documents, texts, strict=True):
            document.text = text
            detect_markers(document, self.language)


def _version_of(ranker: str | None) -> int | None:
    """A ranker that was trained anew into the same file is loaded anew."""
    return os.stat(ranker).st_mtime_ns if ranker and os.path.isfile(ranker) else None


@lru_cache(maxsize=4)
def _ranker(
    ranker: str | None, language: str, encoder: str | None, _version: int | None
) -> "Ranker":
    from transforms.ranker.fetching import local_encoder, local_ranker
    from transforms.ranker.loading import load_ranker

    loaded = load_ranker(local_ranker(ranker), language, local_encoder(encoder))
    if loaded.card.language != language:
        raise UsageError(
            f"the ranker {ranker} was trained on {loaded.card.language}, not {language}"
        )
    return loaded
