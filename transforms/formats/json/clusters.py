"""Builds a document from a record of tokens and clusters, in any of the `shapes`."""

import re
from itertools import accumulate, pairwise

from schemas.document import ZERO_TAGS, Document
from schemas.errors import FormatError, excerpt
from schemas.limits import MAX_NESTING, MAX_SENTENCE_WORDS
from schemas.sentence import Sentence
from transforms.formats.conll.frames import Bracketed, set_heading, with_part
from transforms.formats.conll.token_sentences import (
    Trace,
    add_sentences,
    bare_traces,
    set_speakers,
)
from transforms.formats.conll.zero_tokens import PRO
from transforms.formats.json.records import Record, items, optional, required
from transforms.formats.json.shapes import PREDICTIONS, RECORD, Shape, Tokens, in_range, shape_of
from transforms.formats.losses import GUESSED_SENTENCES
from transforms.formats.sentence_bounds import fill_unsplit, sentence_ends, words_and_empty_nodes
from transforms.formats.source import Source

_ID_KEYS = ("doc_id", "doc_key", "document_id", "id")
_BREAKS_A_ROW = re.compile(r"[\t\n\r]|\A\s|\s\Z|\A\Z").search
_IS_HEADING = re.compile(r"\(.+\);(?: *part +\d+)?").fullmatch
_WITH_PART = re.compile(r"(.+)_(0|[1-9][0-9]{0,2})").fullmatch


def name_of(record: Record) -> object:
    return next((record[key] for key in _ID_KEYS if record.get(key) is not None), None)


def from_record(record: Record, name: str, source: Source) -> Document:
    shape = shape_of(record)
    tokens, layer = shape.tokens(record), _layer(record, shape, source)
    spans = _spans(items(record, layer, list, RECORD), shape, tokens)
    document = _named(record, name)
    if tokens.lengths is None:
        document.meta[GUESSED_SENTENCES] = "yes"
    if not any(map(str.strip, tokens.forms)):
        raise FormatError("the document has no words")
    if shape.has_empty_nodes:
        whole, nodes = words_and_empty_nodes([_form(token, source) for token in tokens.forms])
        fill_unsplit(document, whole, nodes, [span[:3] for span in spans])
    elif tokens.document:
        document.text = tokens.document.text
        add_sentences(document, tokens.document.sentences, {}, spans, source)
    else:
        is_stated = "zeros" in shape.reads and record.get("zeros") is not None
        traces = _zeros(record, tokens.forms) if is_stated else bare_traces(tokens.forms)
        add_sentences(document, _sentences(tokens, source), traces, spans, source)
    unread = record.keys() - {*_ID_KEYS, *shape.needs, *shape.reads, layer}
    source.losses.update(f"the key {excerpt(key)}" for key in unread)
    return document


def _named(record: Record, name: str) -> Document:
    """Reads a `doc_key` that is a CoNLL heading, or e2e-coref's `GENRE/NAME_PART`."""
    document = Document(name)
    if "doc_id" in record or "zeros" in record or "doc_key" not in record:
        return document
    if _IS_HEADING(name):
        set_heading(document, f"#begin document {name}")
    elif (key := _WITH_PART(name)) and ("/" in name or "speakers" in record):
        document.id = with_part(key[1], int(key[2]))
    return document


def _layer(record: Record, shape: Shape, source: Source) -> str:
    """Chooses between the gold clusters and those that a trainer wrote beside them."""
    predicted = [key for key in PREDICTIONS if key in record]
    if source.layer in (shape.clusters, *PREDICTIONS):
        if source.layer not in record:
            raise FormatError(f"there is no layer {excerpt(source.layer)} in the record")
        return str(source.layer)
    takes_predicted = source.is_response or shape.clusters not in record
    return predicted[0] if predicted and takes_predicted else shape.clusters


def _sentences(tokens: Tokens, source: Source) -> list[Sentence]:
    forms = [_form(token, source) for token in tokens.forms]
    ends = sentence_ends(forms) if tokens.lengths is None else accumulate(tokens.lengths)
    sentences = []
    for start, end in pairwise([0, *ends]):
        is_blank = not any(map(str.strip, tokens.forms[start:end]))
        if is_blank and end > start:
            source.losses["white space in tokens"] -= end - start
        sentences.append(
            Sentence.from_forms([""] * (end - start) if is_blank else forms[start:end])
        )
        if tokens.speakers and not is_blank:
            set_speakers(sentences[-1], tokens.speakers[start:end])
    return sentences


def _form(token: str, source: Source) -> str:
    if not _BREAKS_A_ROW(token):
        return token
    source.losses["white space in tokens"] += 1
    return " ".join(token.split()) or "_"


def _spans(clusters: list[list], shape: Shape, tokens: Tokens) -> list[Bracketed]:
    spans = []
    types = [int] * len(shape.offsets.split())
    for entity, cluster in enumerate(clusters, 1):
        for given in cluster:
            if type(given) is list:  # pandas writes 4.0 for 4.
                given = [int(n) if type(n) is float and n.is_integer() else n for n in given]
            if type(given) is not list or list(map(type, given)) != types:
                raise FormatError(
                    f"each mention of cluster {entity} must be [{shape.offsets}] in {shape.name}"
                )
            first, last = shape.span(tokens, *given)
            if first > last:
                raise FormatError(f"the mention {given} has no word, or ends before it starts")
            if last - first >= MAX_SENTENCE_WORDS:
                raise FormatError(f"a mention is past the limit of {MAX_SENTENCE_WORDS:,} words")
            spans.append(Bracketed(str(entity), first, last))
    steps = sorted(step for each in spans for step in ((each.first, 1), (each.last + 1, -1)))
    if max(accumulate(change for _, change in steps), default=0) > MAX_NESTING:
        raise FormatError(f"mentions nest past the limit of {MAX_NESTING} levels")
    # Only their order tells apart two zeros of unknown kind on one owner.
    return sorted(spans, key=lambda span: span.first)


def _zeros(record: Record, forms: list[str]) -> dict[int, Trace]:
    traces = {}
    for zero in items(record, "zeros", dict, RECORD):
        token = in_range(required(zero, "token", int, "a zero"), len(forms), "the zero")
        where = f"the zero at {token}"
        if forms[token] != PRO:
            raise FormatError(f"{where} is {excerpt(forms[token])}, not {PRO}")
        tag = optional(zero, "tag", str, where) or "Pro"
        if tag not in ZERO_TAGS:
            raise FormatError(f"unknown marker {excerpt(tag)}; expected {', '.join(ZERO_TAGS)}")
        if (owner := optional(zero, "owner", int, where)) is not None:
            in_range(owner, len(forms), "the owner")
        traces[token] = Trace(True, owner, tag, is_ours=not optional(zero, "given", bool, where))
    return traces
