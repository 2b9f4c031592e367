"""Our own JSON for dialogs, as schemas/dialog.schema.json describes it.

A file holds one dialog, an array of them, or one a line. A dialog has `turns`, and may have
`anchors` and either `mentions` or named `layers` of them. A mention's `start` and `end` count the
code points of its turn from 0, the end exclusive. An unknown key of a mention is an error, since it
is most likely a misspelt link; one of a dialog or a turn is counted as lost.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, cast

from schemas.document import ZERO_TAGS, Document, Mention, MentionKind
from schemas.errors import FormatError, Reject, excerpt
from transforms.formats.dialog import writer as dialog_writer
from transforms.formats.dialog.labels import Dialog, Label, Utterance, check_span
from transforms.formats.dialog.scheme import build_document
from transforms.formats.format import Format, Opening
from transforms.formats.json import records as json_records
from transforms.formats.json.records import Record, as_text, items, optional, required, show
from transforms.formats.source import Source
from transforms.languages.language import Span

DIALOG_KEYS = [
    "$schema",
    "id",
    "anchors",
    "turns",
    "mentions",
    "layers",
    "layer",
    "ranker",
    "reviewed",
    "meta",
]
ANCHOR_KEYS = ["name", "description"]
TURN_KEYS = ["speaker", "text", "time", "end_time", "sentences"]
MENTION_KEYS = [
    "id",
    "turn",
    "start",
    "end",
    "text",
    "anchor",
    "kind",
    "tag",
    "owner_unknown",
    "role",
    "clause",
    "entity",
    "antecedents",
    "split_antecedents",
    "predicted",
    "link_predicted",
    "confidence",
]
_IS_WORD = re.compile(r"\S(?:[^\t-\r\x1c-\x1e\x85\u2028\u2029]*\S)?").fullmatch


def read(source: Source) -> Iterator[Document | Reject]:
    return json_records.read_records(source, _document, lambda record: record.get("id"))


def _document(record: Record, name: str, source: Source) -> Document:
    required(record, "turns", list, "the dialog")
    _count_unknown(record, DIALOG_KEYS, "a dialog", source)
    described = list(map(_anchor, optional(record, "anchors", list, "the dialog") or ()))
    anchors = [name for name, _ in described]
    if not all(anchors) or len(set(anchors)) < len(anchors):
        raise FormatError(f"each anchor needs a name of its own: {excerpt(anchors)}")
    given = items(record, "turns", dict, "the dialog")
    turns = [_turn(turn, f"turn {index}", source) for index, turn in enumerate(given)]
    dialog = Dialog(anchors, turns, default_layer=optional(record, "layer", str, "the dialog"))
    dialog.descriptions = {name: description for name, description in described if description}
    known = set(anchors)
    for layer, mentions in _layers(record).items():
        suffix = "" if layer is None else f" of layer {excerpt(layer)}"
        dialog.layers[layer] = [
            _label(mention, f"mention {show(mention.get('id', index))}{suffix}", known, turns)
            for index, mention in enumerate(mentions)
        ]
    document = build_document(name, dialog, source)
    document.ranker = optional(record, "ranker", str, "the dialog")
    document.reviewed = bool(optional(record, "reviewed", bool, "the dialog"))
    for key, value in (optional(record, "meta", dict, "the dialog") or {}).items():
        document.meta[key if "." in key else f"dialog.{key}"] = as_text(value)
    return document


def _anchor(given: object) -> tuple[str, str]:
    """Gives an anchor's name and its description, which may be empty."""
    record = {"name": given} if isinstance(given, str) else given
    if not isinstance(record, dict) or record.keys() - ANCHOR_KEYS:
        raise FormatError(
            f"an anchor is a name, or an object with `name` and `description`, not {excerpt(given)}"
        )
    name = required(record, "name", str, "an anchor")
    description = optional(record, "description", str, f"the anchor {excerpt(name)}") or ""
    return " ".join(name.split()), " ".join(description.split())


def _count_unknown(record: Record, known: Sequence[str], where: str, source: Source) -> None:
    for key in record:
        if key not in known:
            source.losses[f"the unknown key {excerpt(key, 30)} of {where}"] += 1


def _layers(record: Record) -> dict[str | None, list[Record]]:
    layers = optional(record, "layers", dict, "the dialog")
    mentions = items(record, "mentions", dict, "the dialog")
    if not layers:
        return {optional(record, "layer", str, "the dialog"): mentions}
    if mentions:
        raise FormatError("a dialog has `mentions` or `layers`, not both")
    return {layer: items(layers, layer, dict, "`layers`") for layer in layers}


def _turn(record: Record, where: str, source: Source) -> Utterance:
    _count_unknown(record, TURN_KEYS, "a turn", source)
    speaker = " ".join((_name(record.get("speaker"), "speaker", where) or "").split())
    turn = Utterance(speaker, required(record, "text", str, where))
    turn.time, turn.end_time = (
        None if record.get(key) is None else as_text(record[key]) for key in ("time", "end_time")
    )
    if sentences := items(record, "sentences", list, where):
        turn.sentences = [[_token(token, where) for token in tokens] for tokens in sentences]
        _check_tokens(turn.text, turn.sentences, where)
    return turn


def _token(value: Any, where: str) -> Span:
    if type(value) is not list or list(map(type, value)) != [int, int]:
        raise FormatError(f"a token of {where} must be [start, end], not {show(value)}")
    return (value[0], value[1])


def _check_tokens(text: str, sentences: list[list[Span]], where: str) -> None:
    if not all(sentences):
        raise FormatError(f"a sentence of {where} has no tokens")
    at = 0
    for start, end in chain.from_iterable(sentences):
        check_span(text, (start, end), None, f"a token of {where}")
        if start < at or text[at:start].strip() or not _IS_WORD(text, start, end):
            raise FormatError(
                f"the token [{start}, {end}] of {where} is not the next word of "
                f"{excerpt(text[at:])}"
            )
        at = end
    if text[at:].strip():
        raise FormatError(f"the tokens of {where} leave out {excerpt(text[at:])}")


def _name(value: object, key: str, where: str) -> str | None:
    if value is not None and type(value) not in (str, int):
        raise FormatError(f"`{key}` of {where} must be a string or whole number, not {show(value)}")
    return None if value in (None, "") else str(value)


def _names(record: Record, key: str, where: str) -> tuple[str, ...]:
    return tuple(_name(each, key, where) or "" for each in optional(record, key, list, where) or ())


def _choice(record: Record, key: str, choices: Sequence[str], where: str) -> str | None:
    value = optional(record, key, str, where)
    if value is None:
        return None
    for choice in choices:
        if choice.lower() == value.strip().lower():
            return choice
    raise FormatError(f"`{key}` of {where} is {excerpt(value)}; choose from {', '.join(choices)}")


def _mention(record: Record, where: str) -> Mention:
    confidence = record.get("confidence")
    if confidence is not None and not (type(confidence) in (int, float) and 0 <= confidence <= 1):
        raise FormatError(f"`confidence` of {where} must be from 0 to 1, not {show(confidence)}")
    return Mention(
        _name(record.get("entity"), "entity", where) or "",
        0,
        tag=_choice(record, "tag", ZERO_TAGS, where),
        split_antecedents=_names(record, "split_antecedents", where),
        id=_name(record.get("id"), "id", where),
        antecedents=_names(record, "antecedents", where),
        role=_choice(record, "role", dialog_writer.ROLES, where),
        clause=_choice(record, "clause", dialog_writer.CLAUSES, where),
        predicted=bool(optional(record, "predicted", bool, where)),
        link_predicted=bool(optional(record, "link_predicted", bool, where)),
        confidence=None if confidence is None else float(confidence),
    )


def _label(record: Record, where: str, anchors: set[str], turns: list[Utterance]) -> Label:
    if unknown := record.keys() - MENTION_KEYS:
        raise FormatError(
            f"{where} has the unknown key {excerpt(min(unknown))}; "
            f"choose from {', '.join(MENTION_KEYS)}"
        )
    label = Label(_mention(record, where), states_split=record.get("split_antecedents") is not None)
    label.anchor = optional(record, "anchor", str, where)
    if label.anchor is not None:
        if label.anchor not in anchors:
            raise FormatError(f"{where} names {excerpt(label.anchor)}, which is not in `anchors`")
        if placed := record.keys() & {"turn", "start", "end", "text", "kind", "tag"}:
            raise FormatError(f"{where} is an anchor, so it cannot have `{min(placed)}`")
        return label
    label.turn, start, end = (required(record, key, int, where) for key in ("turn", "start", "end"))
    if not 0 <= label.turn < len(turns):
        raise FormatError(
            f"{where} is in turn {label.turn}, but the dialog has {len(turns)}, counted from 0"
        )
    label.span = (start, end)
    check_span(turns[label.turn].text, label.span, optional(record, "text", str, where), where)
    kind = _choice(record, "kind", ("overt", "zero"), where)
    label.kind = cast(MentionKind | None, kind or (label.mention.tag and "zero"))
    label.has_owner = not optional(record, "owner_unknown", bool, where)
    return label


def _recognises(opening: Opening) -> bool:
    return json_records.opens_with(opening, r'"(turns|anchors|antecedents)"\s*+:\s*+\[')


FORMAT = Format(
    "dialog",
    (".jsonl", ".json", ".ndjson"),
    _recognises,
    json_records.RECORD_LINES,
    read,
    dialog_writer.write,
    bytes_per_word=40,
)
