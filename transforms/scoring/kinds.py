"""Finds the kind and person of zeros whose own file does not tell them, as CorefUD often does not.

It is done after the alignment, so no score depends on it. A zero takes what its counterpart on
the other side has. Failing that its owner is looked up in the other side's morphology, or where
there is none, analysed.
"""

from collections import Counter
from copy import copy
from dataclasses import replace

from schemas.document import Document
from transforms.analysis.analyzers import analyze_documents
from transforms.analysis.schemes import given_morphology
from transforms.scoring.alignment import Alignment
from transforms.scoring.pairing import Pair
from transforms.scoring.spans import UNKNOWN, Span, describe

ANALYZER = "analyzer"
_SOURCES = {"response": "the response", "key": "the key", ANALYZER: "the built-in analyser"}


def infer_kinds(pair: Pair, alignment: Alignment) -> None:
    """Fills in `kind`, `person` and `inferred_from` of the aligned zeros."""
    key, response = pair
    gold, found = alignment.key.spans, alignment.response.spans
    for ours, theirs in alignment.pairs.items():
        _take(gold[ours], found[theirs], "response")
        _take(found[theirs], gold[ours], "key")
    analyzed = None
    for side, own, other, name in (
        (alignment.key, key, response, "response"),
        (alignment.response, response, key, "key"),
    ):
        zeros = [span for entity in side.entities for span in entity.values() if span.is_zero]
        if not any(_is_open(zero) and zero.mention.owner for zero in zeros):
            continue
        if given_morphology(own) == "ud":  # It was consulted already.
            continue
        if given_morphology(other) != "ud":
            other = analyzed = analyzed or _analyzed(own)
            name = ANALYZER
        # The zeros' own columns still count, beside the other's words.
        both = zip(other.sentences, own.sentences, strict=True)
        sentences = [replace(words, empty_nodes=nodes.empty_nodes) for words, nodes in both]
        guesses = list(map(copy, zeros))
        for guess in guesses:
            if guess.mention.tag == "Pro":
                guess.mention = replace(guess.mention, tag=None)
        describe(guesses, replace(own, sentences=sentences))
        for zero, guess in zip(zeros, guesses, strict=True):
            _take(zero, guess, name)


def _is_open(span: Span) -> bool:
    return span.is_zero and span.person is None and span.kind != "object"


def _take(zero: Span, model: Span, source: str) -> None:
    knows_more = model.kind != UNKNOWN if zero.kind == UNKNOWN else model.person is not None
    if _is_open(zero) and model.is_zero and knows_more:
        zero.kind = model.kind if zero.kind == UNKNOWN else zero.kind
        zero.person, zero.inferred_from = model.person, source


def _analyzed(document: Document) -> Document:
    """Gives an analysed copy; in a language that the analyser does not know, just a copy."""
    sentences = list(map(copy, document.sentences))
    analyzed = replace(document, sentences=sentences, mentions=[], other_layers={})
    analyze_documents([analyzed], Counter())
    return analyzed


def sources_note(sources: dict[str, int]) -> str:
    parts = (f"from {_SOURCES[source]} for {count:,}" for source, count in sources.items())
    return f"where a file does not tell a zero's kind or person, it is taken {', '.join(parts)}"
