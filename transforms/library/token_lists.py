"""Documents to and from the `conllu` library's sentences."""

from collections import Counter
from collections.abc import Iterable

from conllu.models import Metadata, Token, TokenList
from conllu.parser import DEFAULT_FIELD_PARSERS, DEFAULT_FIELDS

from schemas.document import Document
from schemas.errors import ProdropError, Reject
from transforms.formats.conllu import corefud
from transforms.formats.registry import read_source
from transforms.formats.source import Source


def to_token_lists(document: Document) -> list[TokenList]:
    """Gives a document's sentences as `conllu` objects, with coreference in MISC."""
    blocks = corefud.write(document, Counter()).split("\n\n")[:-1]
    return [_token_list(block.split("\n")) for block in blocks]


def _token_list(lines: list[str]) -> TokenList:
    # `conllu.parse` would cut a MISC value at a second `=` and drop free comments.
    metadata = Metadata(_pair(line[1:].strip(), " = ") for line in lines if line[0] == "#")
    tokens = []
    for cells in (line.split("\t") for line in lines if line[0] != "#"):
        token = Token()
        for column, name in enumerate(DEFAULT_FIELDS[:-1]):
            parser = DEFAULT_FIELD_PARSERS.get(name)
            token[name] = parser(cells, column) if parser else cells[column]
        items = cells[-1].split("|")
        token["misc"] = None if items == ["_"] else dict(_pair(item, "=") for item in items)
        tokens.append(token)
    return TokenList(tokens, metadata)


def _pair(text: str, separator: str) -> tuple[str, str]:
    key, _, value = text.partition(separator)
    return key, value


def from_token_lists(sentences: Iterable[TokenList]) -> list[Document]:
    """Builds documents from `conllu` sentences; each `newdoc` starts another."""
    text = "".join(sentence.serialize() for sentence in sentences)
    documents = []
    for item in read_source(Source(text.encode(), "<token lists>"), "corefud"):
        if isinstance(item, Reject):
            raise ProdropError(str(item))
        documents.append(item)
    return documents
