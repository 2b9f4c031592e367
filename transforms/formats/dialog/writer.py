"""Writes any document as a dialog, on one line.

A document without turns gets one for each run of a speaker's sentences. A turn lists its
`sentences` only where the tokeniser would cut it otherwise. A mention without labelled characters
spans its words, and such a zero spans its owner.
"""

import json
from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from itertools import chain, groupby, pairwise, takewhile
from typing import NamedTuple

from schemas.document import Document, Mention, Turn
from schemas.sentence import Sentence
from transforms.formats.dialog.anchors import DESCRIBES, names_in
from transforms.formats.dialog.characters import characters_of
from transforms.formats.json.records import Record
from transforms.formats.losses import count_losses
from transforms.languages import tokenize
from transforms.languages.language import Span
from transforms.wording.offsets import Offsets
from transforms.wording.running_text import RunningText

ROLES = ("subj", "obj", "poss", "other")
CLAUSES = ("matrix", "subordinate")

_KEEPS = (
    "spacing",
    "speakers",
    "comments",  # Counted here, since the anchors' comment is kept.
    "character offsets",
    "turn bounds",
    "times of turns",
    "document metadata",
    "mentions of other layers",
    "tags of zeros",
    "split antecedents",
    "directed links",
    "roles",
    "anchor marks",
    "labelled character spans",
    "prediction marks",
    "review marks",
)
_IMPLIED_COMMENTS = (
    "newdoc",
    "global.Entity",
    "sent_id",
    "text ",
    "speaker",
    "anchors",
    DESCRIBES,
    "ranker",
    "reviewed",
)
# JSON allows these inside a string, but tools that split at every line break would cut there.
_LINE_BREAKS = {ord(each): f"\\u{ord(each):04x}" for each in "\x85\u2028\u2029"}


class _Layout(NamedTuple):
    text: str
    turns: list[Turn]
    offsets: list[list[Span]]  # of each sentence's words; none for the anchors


def write(document: Document, losses: Counter[str]) -> str:
    count_losses(document, losses, keeps=_KEEPS)
    comments = (line.lstrip("# ") for sentence in document.sentences for line in sentence.comments)
    losses.update("comments" for line in comments if not line.startswith(_IMPLIED_COMMENTS))
    if document.part:
        losses["parts of a long document, each a dialog of its own"] += 1
    anchors = _anchors(document)
    layout = _given_layout(document, anchors) or _made_layout(document, anchors)
    document = _with_characters(document, layout)
    if (outside := _lines_outside(layout) - len(anchors)) > 0:
        losses["lines outside the turns, such as a chat's system lines"] += outside
    listed = [each for sentence in document.sentences[: len(anchors)] for each in _listed(sentence)]
    record: Record = {"id": document.id, "anchors": listed, "turns": _turns(layout)}
    starts = [turn.start for turn in layout.turns]
    main = "main" if document.layer is None else document.layer
    layers = {
        name: [_mention(m, anchors, layout, starts, losses) for m in group if m.kind != "ellipsis"]
        for name, group in {
            main: document.mentions + document.repeats,
            **{name: group for name, group in document.other_layers.items() if name != main},
        }.items()
    }
    if document.layer is None and not document.other_layers:
        record["mentions"] = layers[main]
    else:
        record |= {"layer": main, "layers": layers}
    record |= {"ranker": document.ranker, "reviewed": document.reviewed}
    record["meta"] = {_meta_key(key): value for key, value in document.meta.items()}
    record = {key: value for key, value in record.items() if value or key in ("turns", "layer")}
    return json.dumps(record, ensure_ascii=False).translate(_LINE_BREAKS) + "\n"


def _with_characters(document: Document, layout: _Layout) -> Document:
    """Places the mentions that were resolved in the dialog scheme while there was no text."""
    if document.text is not None or not any(m.role and m.link_predicted for m in document.mentions):
        return document
    offsets = Offsets(document, RunningText(layout.text, layout.offsets.__getitem__))
    mentions = [
        replace(each, span=characters_of(offsets, each))
        if each.role and each.link_predicted
        else each
        for each in document.mentions
    ]
    return replace(document, mentions=mentions)


def _lines_outside(layout: _Layout) -> int:
    ends = [0, *(turn.end for turn in layout.turns)]
    starts = [*(turn.start for turn in layout.turns), None]
    gaps = (layout.text[end:start] for end, start in zip(ends, starts, strict=True))
    filled = sum(bool(line.strip()) for gap in gaps for line in gap.split("\n"))
    return filled - sum(bool(turn.speaker) for turn in layout.turns)  # Less those that name them.


def _meta_key(key: str) -> str:
    return key.removeprefix("dialog.") if key.count(".") == 1 else key


def _anchors(document: Document) -> list[list[str]]:
    """Gives the names in each of the opening sentences that hold anchors."""
    opening = takewhile(lambda each: each.comment("anchors") is not None, document.sentences[:-1])
    rows = list(map(names_in, opening))
    return rows if len(set(chain(*rows))) == sum(map(len, rows)) else []


def _listed(anchors: Sentence) -> list[str] | list[Record]:
    name = anchors.comment(DESCRIBES)
    return [{"name": name, "description": anchors.text}] if name else anchors.forms


def _given_layout(document: Document, anchors: list[list[str]]) -> _Layout | None:
    """Uses the document's own text, if its words lie in it in order."""
    spoken = document.sentences[len(anchors) :]
    if document.text is None or any(len(each.offsets) != len(each) for each in spoken):
        return None
    if not document.turns and (anchors or any(sentence.speaker for sentence in spoken)):
        return None
    # The words of a multiword token may share its span.
    spans = [span for span, _ in groupby(span for each in spoken for span in each.offsets)]
    if any(start >= end for start, end in spans) or any(a[1] > b[0] for a, b in pairwise(spans)):
        return None
    turns = document.turns or [Turn("", 0, len(document.text))]
    return _Layout(document.text, turns, [[]] * len(anchors) + [each.offsets for each in spoken])


def _made_layout(document: Document, anchors: list[list[str]]) -> _Layout:
    pieces: list[str] = []
    turns, at = [], 0
    offsets: list[list[Span]] = [[]] * len(anchors)
    for speaker, run in groupby(document.sentences[len(anchors) :], lambda each: each.speaker):
        start = at
        for sentence in run:
            text, spans = _spelled_out(sentence, at)
            pieces.append(text)
            offsets.append(spans)
            at += len(text) + 1
        turns.append(Turn(speaker or "", start, at - 1))
    return _Layout(" ".join(pieces), turns, offsets)


def _spelled_out(sentence: Sentence, at: int) -> tuple[str, list[Span]]:
    pieces = []
    spans: list[Span] = []
    for token in sentence.tokens():
        words = sentence.forms[token.first - 1 : token.last]
        form = " ".join(token.form.split()) or "_"
        if len(words) > 1 and "".join(words) == form and " " not in form:
            for word in words:
                spans.append((at, at := at + len(word)))
        else:
            spans += [(at, at := at + len(form))] * len(words)
        space = "" if "SpaceAfter=No" in token.misc or token.last == len(sentence) else " "
        pieces.append(form + space)
        at += len(space)
    return "".join(pieces), spans


def _turns(layout: _Layout) -> list[Record]:
    starts = [turn.start for turn in layout.turns]
    sentences: list[list[list[Span]]] = [[] for _ in starts]
    for spans in filter(None, layout.offsets):
        index = bisect_right(starts, spans[0][0]) - 1
        shift = starts[index]
        sentences[index].append(
            [(start - shift, end - shift) for (start, end), _ in groupby(spans)]
        )
    records = []
    for turn, tokens in zip(layout.turns, sentences, strict=True):
        record: Record = {"speaker": turn.speaker} if turn.speaker else {}
        record["text"] = layout.text[turn.start : turn.end]
        times = {"time": turn.time, "end_time": turn.end_time}
        record |= {key: time for key, time in times.items() if time is not None}
        if tokens and tokens != tokenize(record["text"]):
            record["sentences"] = tokens
        records.append(record)
    return records


def _mention(
    mention: Mention,
    anchors: list[list[str]],
    layout: _Layout,
    starts: list[int],
    losses: Counter[str],
) -> Record:
    record: Record = {"id": mention.id}
    if offsets := layout.offsets[mention.sentence]:
        words = mention.words or (mention.owner or 1,)
        span = (offsets[words[0] - 1][0], offsets[words[-1] - 1][1])
        index = bisect_right(starts, span[0]) - 1
        turn = layout.turns[index]
        # A zero's suffix may be on the question particle behind its owner.
        reach = offsets[min(words[-1] + mention.is_zero, len(offsets)) - 1][1]
        if mention.span and mention.span[0] <= reach and mention.span[1] <= turn.end:
            span = mention.span
        # The space behind a speaker's name is no part of the turn: it becomes an empty span.
        start, end = (max(edge, turn.start) for edge in span)
        record |= {"turn": index, "start": start - turn.start, "end": end - turn.start}
        record |= {"text": layout.text[start:end], "kind": "zero" if mention.is_zero else "overt"}
        record["tag"] = mention.tag if mention.is_zero else None
        record["owner_unknown"] = mention.is_zero and not mention.owner
    else:
        names = anchors[mention.sentence]  # A description has one name for all its words.
        record["anchor"] = names[min((mention.words or (mention.owner or 1,))[-1], len(names)) - 1]
    if (mention.kind == "anchor") != ("anchor" in record):
        losses["anchor marks"] += 1
    if mention.role not in (None, *ROLES) or mention.clause not in (None, *CLAUSES):
        losses["roles"] += 1
    else:
        record |= {"role": mention.role, "clause": mention.clause}
    record |= {"entity": mention.entity, "antecedents": mention.antecedents or None}
    if mention.split_antecedents or len(mention.antecedents) > 1:
        record["split_antecedents"] = mention.split_antecedents
    record |= {"predicted": mention.predicted, "link_predicted": mention.link_predicted}
    record["confidence"] = mention.confidence
    return {key: value for key, value in record.items() if value is not None and value is not False}
