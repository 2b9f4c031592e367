"""What a page's script needs to correct a document, and to save it whole."""

import base64
import re
import zlib
from typing import Any

from schemas.document import ZERO_TAGS, Document, Marker, Mention
from transforms.formats.corrected.saved_file import VERSION, original_of
from transforms.pages.descriptions import gloss, kind_of_tag
from transforms.pages.marked_text import Column, vagueness
from transforms.pages.marks import Mark
from transforms.pages.surface import Surface

_NAME_LETTERS = 60


def editing_data(
    document: Document, column: Column, markers: list[tuple[Marker, Mark]]
) -> dict[str, Any]:
    """The lists are unpacked, by position, in templates/corrections.js."""
    original = original_of(document)
    name = re.sub(r"[^\w-]+", "_", document.id).strip("_")[:_NAME_LETTERS] or "document"
    part = f"-{document.part + 1}" if document.part or document.continues else ""
    return {
        "version": VERSION,
        "checksum": original.checksum,
        "original": base64.b64encode(zlib.compress(original.json, 3)).decode(),
        "fileName": f"{name}{part}.corrected.json",
        "entityPrefix": document.entity_prefix,
        "reviewed": document.reviewed,
        "tags": {tag: {"kind": kind_of_tag(tag), "gloss": gloss(tag)} for tag in ZERO_TAGS},
        "words": list(map(_words, column.surfaces)),
        "mentions": [
            _mention(document, mention, mark)
            for mention, mark in zip(document.mentions, column.mentions, strict=True)
        ],
        "markers": [
            [mark.number, each.word, each.predicate, each.tag, _place(mark)]
            for each, mark in markers
        ],
    }


def _words(surface: Surface) -> list[tuple[int, ...]]:
    """Each word's characters, and then its token's where that is more."""
    pairs = zip(surface.words, surface.tokens, strict=True)
    return [word if word == token else word + token for word, token in pairs]


def _mention(document: Document, mention: Mention, mark: Mark) -> list[object]:
    return [
        mention.position,
        vagueness(mention, document.sentences[mention.sentence]),
        mention.confidence if mention.predicted or mention.link_predicted else None,
        mention.words,
        *(() if mention.words else (mention.owner, mention.tag, _place(mark))),
    ]


def _place(mark: Mark) -> list[object]:
    return [mark.place.at, mark.place.sign, mark.place.suffix]
