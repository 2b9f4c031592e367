"""The pages of `--to html`: one for each document, and an index over them."""

from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote

from schemas.document import Document
from transforms.languages import DEFAULT_LANGUAGE
from transforms.pages.descriptions import KINDS
from transforms.pages.editing import editing_data
from transforms.pages.marked_text import MarkedText, entity_labels
from transforms.pages.render import render
from transforms.pages.surface import leaves

_COLOURS = 6  # in reader.css; the longest chains get one each
_OPENING_LETTERS = 90
_COUNTS = ("sentences", "words", "overt", "dropped", "chains")


def document_page(document: Document, index_href: str) -> str:
    text = MarkedText()
    column = text.add(document, entity_labels(document))
    markers = text.add_markers(document, column)
    chains = sorted(text.chains, key=lambda chain: -len(chain.marks))
    for rank, chain in enumerate(chains):
        is_singleton = len(chain.marks) == 1
        chain.style = f"colour{rank}" if rank < _COLOURS and not is_singleton else ""
        for mark in chain.marks:
            mark.style = chain.style
            mark.facets |= {"size": "singleton"} if is_singleton else {}
    return render(
        "document.html",
        document=document,
        entry=index_entry(document, ""),
        index_href=index_href,
        text=text,
        column=column,
        leaves=leaves(document),
        chains=chains,
        kinds=KINDS,
        editing=editing_data(document, column, markers),
    )


def index_entry(document: Document, href: str) -> dict[str, Any]:
    """A document's row in the index. `href` is the path of its page from there."""
    dropped = sum(mention.is_zero for mention in document.mentions)
    spoken = (each for each in document.sentences if each.comment("anchors") is None)
    opening = next((sentence.text for sentence in spoken), "")
    return {
        "href": href,
        "id": document.id,
        "source": document.source,
        "number": document.number,
        "part": document.part + 1 if document.part or document.continues else None,
        "opening": opening[:_OPENING_LETTERS] + "…" * (len(opening) > _OPENING_LETTERS),
        "sentences": len(document.sentences),
        "words": document.word_count,
        "overt": len(document.mentions) - dropped,
        "dropped": dropped,
        "chains": len(document.chains),
    }


def index_page(entries: Iterable[Mapping[str, Any]]) -> str:
    rows = sorted(entries, key=lambda row: (row["source"], row["number"], row["part"] or 0))
    return render(
        "index.html",
        collation=DEFAULT_LANGUAGE,
        rows=[{**row, "href": quote(row["href"])} for row in rows],
        documents=sum((row["part"] or 1) == 1 for row in rows),
        totals={name: sum(row[name] for row in rows) for name in _COUNTS},
    )
