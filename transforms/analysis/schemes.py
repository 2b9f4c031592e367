"""Tells whether the morphology that a document came with is one that markers can be read from."""

import re
from typing import Literal

from schemas.document import Document

_UPOS = frozenset(
    [
        "ADJ",
        "ADP",
        "ADV",
        "AUX",
        "CCONJ",
        "DET",
        "INTJ",
        "NOUN",
        "NUM",
        "PART",
        "PRON",
        "PROPN",
        "PUNCT",
        "SCONJ",
        "SYM",
        "VERB",
        "X",
    ]
)
_PERSON = re.compile(r"(?:^|\|)Person(?:\[psor\])?=[123](?:$|\|)").search
_UD_PAIR = re.compile(r"[A-Z][A-Za-z0-9]*(?:\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9,]*").fullmatch
# Oflazer's `A1sg` and `Pnon`, Google's `V1sg`, and Leipzig's `1SG`, under whatever name.
_OTHER_PERSON = re.compile(r"(?i)(?<![a-z])(?:[123]\.?(?:sg|pl)|[apv][123](?:sg|pl)|pnon)").search


def given_morphology(document: Document) -> Literal["none", "ud", "other"]:
    """Says `other` for tags or features of a scheme that is not Universal Dependencies."""
    tags: set[str] = set()
    columns: set[str] = set()
    xpos: set[str] = set()
    for sentence in document.sentences:
        if not sentence.comments or sentence.comment("anchors") is None:
            if any(map(_PERSON, sentence.feats)) and not _UPOS.isdisjoint(sentence.upos):
                return "ud"
            tags.update(sentence.upos)
            columns.update(sentence.feats)
            xpos.update(sentence.xpos)
    tags.discard("_")
    columns.discard("_")
    pairs = {pair for column in columns for pair in column.split("|")}
    if any(_OTHER_PERSON(pair) or not _UD_PAIR(pair) for pair in pairs):
        return "other"
    if tags and tags.isdisjoint(_UPOS):
        return "other"
    # Persons in XPOS alone: the given columns can stay, and the features are filled in.
    return "none" if not tags or any(map(_OTHER_PERSON, xpos)) else "ud"
