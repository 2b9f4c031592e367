"""`Language`, and a folder for each language that we know. May import `storage`."""

from collections.abc import Iterator
from functools import lru_cache

from schemas.document import Document
from transforms.languages.casing import plain_lower
from transforms.languages.language import Language
from transforms.languages.turkish.language import TURKISH

__all__ = [
    "DEFAULT_LANGUAGE",
    "UNDETERMINED",
    "Language",
    "language_in",
    "language_of",
    "settle_language",
    "tokenize",
]

DEFAULT_LANGUAGE = TURKISH.code
UNDETERMINED = "und"
# For a language with no tokeniser of its own, and for readers, which run before one is settled.
tokenize = TURKISH.tokenize

_KNOWN = {language.code: language for language in (TURKISH,)}
_SAMPLE_CHARACTERS = 5000


@lru_cache(maxsize=256)
def language_of(code: str | None) -> Language:
    """Gives a code's language, or the default for None. Any code will do: UD says enough."""
    code = (code or DEFAULT_LANGUAGE).lower()
    return _KNOWN.get(code) or Language(code, code, plain_lower, plain_lower, tokenize)


def language_in(document: Document) -> Language:
    """Gives a document's language. Where none is set, it is the default unless plainly not."""
    language = language_of(document.language)
    if document.language is None and language.is_plainly_foreign(_words(document)):
        return language_of(UNDETERMINED)
    return language


def settle_language(document: Document, code: str = DEFAULT_LANGUAGE) -> Language:
    """Sets `document.language`. The default yields to a language that the document has."""
    asked = language_of(code)
    language = language_in(document) if asked.code == DEFAULT_LANGUAGE else asked
    document.language = language.code
    return language


def _words(document: Document) -> Iterator[str]:
    if not document.sentences:
        for word in (document.text or "")[:_SAMPLE_CHARACTERS].split():
            yield word.strip(".,;:!?\"'()«»“”")
    for sentence in document.sentences:
        if sentence.comment("anchors") is None:
            yield from sentence.forms
