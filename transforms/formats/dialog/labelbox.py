"""Labelbox's export (v2) of dialogs in the scheme of Büyüktekin and Özge (2024).

`data_row.row_data` is the anchors and then turns that start with `p:` or `o:`, or a conversation
whose first messages may be the anchors. Each label of each project is a layer, named after its
`created_by`. A span's `end` is inclusive. A `pred` span is a zero; `nom` and `exo` are told by
their characters, as in `scheme`. A link's name is the role of the mention that it leaves.

Links of one name from one span are one mention, and so a split antecedent if they lead to several
entities. Links of different names make a mention each: the noun and its possessor, or a subject and
an object. A link into such a span reaches its noun; among zeros, the one with the link's own role.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from schemas.document import Document, Mention
from schemas.errors import FormatError, Reject, excerpt
from transforms.formats.dialog.labels import Dialog, Label, Utterance, check_span
from transforms.formats.dialog.links import DANGLING
from transforms.formats.dialog.scheme import build_document
from transforms.formats.format import Format
from transforms.formats.json import records as json_records
from transforms.formats.json.records import Record, as_text, items, optional, required
from transforms.formats.source import Source
from transforms.languages.language import Span

_CLASSES = ("nom", "pred", "exo")
# Of several links from one noun, the first in this order is the noun's own.
_LINKS = {
    "coref": ("other", None),
    "obj": ("obj", "matrix"),
    "subj": ("subj", "matrix"),
    "s_obj": ("obj", "subordinate"),
    "s_subj": ("subj", "subordinate"),
    "poss": ("poss", None),
}
_LINE_SPEAKER = re.compile(r"^[ \t]*+([^\W\d_]) ?:", re.MULTILINE)
_INLINE_SPEAKER = re.compile(r"(?<!\S)([poPO]):")
_ANCHOR = re.compile(r"[^\s,;\ufeff]+")
_NAMES_ONLY = re.compile(r"[\w\s,;-]+").fullmatch
_PARTICIPANTS = re.compile(r"\W*presenter\W+operator\b", re.IGNORECASE).match
_URL = re.compile(r"\s*(https?|gs|s3)://\S+\s*").fullmatch


@dataclass(slots=True)
class _Marked:
    """One labeller's span, with the links that leave it."""

    id: str
    name: str
    message: str | None
    span: Span
    quoted: str | None
    links: dict[str, list[str]] = field(default_factory=dict)
    dangling: str = ""  # a dropped link's name, which is still the role of a span with no other


@dataclass(slots=True)
class _Message:
    """A text that spans count in: anchors at its head, and then turns."""

    text: str
    speaker: str = ""
    head: int = 0
    anchors: list[Span] = field(default_factory=list)
    turns: list[tuple[int, int, int]] = field(default_factory=list)  # start, end, index


def read(source: Source) -> Iterator[Document | Reject]:
    # The rows of one dataset share its name. Telling them apart is why a file is never cut.
    seen: Counter[str] = Counter()
    for item in json_records.read_records(source, _document, _name):
        if isinstance(item, Document):
            item.id = _unused(item.id, seen)
        yield item


def _unused(name: str, seen: Counter[str]) -> str:
    """Adds `~2`, `~3` … to a name that was seen before."""
    unused = name
    while unused in seen:
        seen[name] += 1
        unused = f"{name}~{seen[name]}"
    seen[unused] = 1
    return unused


def _part(record: Record, key: str, where: str) -> Record:
    return optional(record, key, dict, where) or {}


def _name(record: Record) -> object:
    row = _part(record, "data_row", "the row")
    name = _part(row, "details", "`data_row`").get("dataset_name")
    return name or row.get("external_id") or row.get("global_key") or row.get("id")


def _document(record: Record, name: str, source: Source) -> Document:
    row = required(record, "data_row", dict, "a row of a Labelbox export (v2)")
    messages = _messages(row)
    layers = dict(_layers(record, source))
    spans: dict[str | None, list[_Marked]] = {key: [] for key in messages}
    for marked in (each for layer in layers.values() for each in layer):
        if marked.message not in messages:
            place = "no message" if marked.message is None else f"message {excerpt(marked.message)}"
            raise FormatError(f"span {excerpt(marked.id)} names {place}, which `row_data` lacks")
        text = messages[marked.message].text
        check_span(text, marked.span, marked.quoted, f"span {excerpt(marked.id)}")
        spans[marked.message].append(marked)
    dialog = Dialog([], [])
    for key, message in messages.items():
        if key is None:
            _cut_turns(message, dialog, source)
        elif not dialog.turns and _lists_anchors(message, spans[key]):
            message.head = len(message.text)
        else:
            message.turns.append((0, len(message.text), len(dialog.turns)))
            dialog.turns.append(Utterance(message.speaker, message.text))
        _cut_anchors(message, spans[key])
        dialog.anchors += (_anchor_name(message, span) for span in message.anchors)
    dialog.anchors = list(dict.fromkeys(dialog.anchors))
    for layer, group in layers.items():
        dialog.layers[layer] = _labels(group, messages, source)
    document = build_document(name, dialog, source)
    for key in ("id", "external_id", "global_key"):
        if row.get(key) is not None:
            document.meta[f"labelbox.{key}"] = as_text(row[key])
    return document


def _messages(row: Record) -> dict[str | None, _Message]:
    data = row.get("row_data")
    if not isinstance(data, dict):
        text = required(row, "row_data", str, "`data_row`")
        if _URL(text):
            raise FormatError(
                f"`row_data` is the address {excerpt(text)}, which is never fetched; "
                "put the text that it holds in its place"
            )
        if not (text.lstrip().startswith("{") and '"messages"' in text):
            return {None: _Message(text)}
        data = json_records.decode_nested(text, "`row_data`")
    messages: dict[str | None, _Message] = {}
    required(data, "messages", list, "`row_data`")
    for message in items(data, "messages", dict, "`row_data`"):
        key = as_text(message.get("messageId", len(messages)))
        if key in messages:
            raise FormatError(f"two messages have the id {excerpt(key)}")
        speaker = optional(_part(message, "user", "a message"), "name", str, "a user") or ""
        content = required(message, "content", str, f"message {excerpt(key)}")
        messages[key] = _Message(content, " ".join(speaker.split()))
    return messages


def _layers(record: Record, source: Source) -> Iterator[tuple[str, list[_Marked]]]:
    projects = _part(record, "projects", "the row")
    seen: Counter[str] = Counter()
    for key in projects:
        for label in items(_part(projects, key, "`projects`"), "labels", dict, "a project"):
            details = _part(label, "label_details", "a label")
            name = optional(details, "created_by", str, "`label_details`") or "labeller"
            annotations = required(label, "annotations", dict, "a label")
            yield _unused(name, seen), _spans(annotations, source)


def _one_of(record: Record, choices: Collection[str], what: str) -> str:
    name = required(record, "name", str, what).strip().lower()
    if name not in choices:
        raise FormatError(f"{what} is named {excerpt(name)}; expected {', '.join(choices)}")
    return name


def _spans(annotations: Record, source: Source) -> list[_Marked]:
    spans: dict[str, _Marked] = {}
    classifications = len(items(annotations, "classifications", dict, "`annotations`"))
    for each in items(annotations, "objects", dict, "`annotations`"):
        key = required(each, "feature_id", str, "an object")
        what = f"span {excerpt(key)}"
        if not key or key in spans:
            raise FormatError(f"{what} needs a `feature_id` of its own")
        holder = _part(each, "conversational_location", what)
        message = as_text(holder.get("message_id")) if holder else None
        location = required(holder or each, "location", dict, what)
        start, last = (required(location, edge, int, what) for edge in ("start", "end"))
        quoted = optional(location, "token", str, what)
        spans[key] = _Marked(key, _one_of(each, _CLASSES, what), message, (start, last + 1), quoted)
        classifications += len(items(each, "classifications", dict, what))
    if classifications:
        source.losses["Labelbox classifications"] += classifications
    for each in items(annotations, "relationships", dict, "`annotations`"):
        name = _one_of(each, _LINKS, "a link")
        ends = required(each, "unidirectional_relationship", dict, "a link")
        anaphor, antecedent = (optional(ends, end, str, "a link") for end in ("source", "target"))
        if anaphor in spans and antecedent in spans:
            spans[anaphor].links.setdefault(name, []).append(antecedent)
            continue
        source.losses[DANGLING] += 1
        if anaphor in spans:
            spans[anaphor].dangling = name
    return list(spans.values())


def _cut_turns(message: _Message, dialog: Dialog, source: Source) -> None:
    text = message.text
    marks = list(_LINE_SPEAKER.finditer(text))
    if len(marks) < 2:
        marks = list(_INLINE_SPEAKER.finditer(text)) or marks
    else:  # The first turn may share the anchors' line.
        marks[:0] = _INLINE_SPEAKER.finditer(text, 0, marks[0].start())
    if not marks:
        source.repairs["text with no `p:` or `o:`, read as one turn"] += 1
        message.turns.append((0, len(text), 0))
        dialog.turns.append(Utterance("", text))
        return
    message.head = marks[0].start()
    ends = [mark.start() for mark in marks[1:]] + [len(text)]
    for mark, end in zip(marks, ends, strict=True):
        said = text[mark.end() : end]
        start = end - len(said.lstrip())
        message.turns.append((start, start + len(said.strip()), len(dialog.turns)))
        dialog.turns.append(Utterance(mark[1].lower(), said.strip()))


def _lists_anchors(message: _Message, spans: list[_Marked]) -> bool:
    if message.speaker.lower() in ("anchor", "anchors") or _PARTICIPANTS(message.text):
        return True
    return {each.name for each in spans} == {"exo"} and bool(_NAMES_ONLY(message.text))


def _cut_anchors(message: _Message, spans: list[_Marked]) -> None:
    """Finds the names in the head; the words under one span are one name."""
    waiting = sorted((each.span for each in spans if each.span[1] <= message.head), reverse=True)
    reach = 0
    for match in _ANCHOR.finditer(message.text, 0, message.head):
        start, end = match.span()
        message.anchors.append((message.anchors.pop()[0] if reach > start else start, end))
        while waiting and waiting[-1][0] < end:
            reach = max(reach, waiting.pop()[1])


def _anchor_name(message: _Message, span: Span) -> str:
    return " ".join(message.text[span[0] : span[1]].split())


def _locate(marked: _Marked, message: _Message) -> Label:
    start, end = marked.span
    label = Label(Mention("", 0))
    if end <= message.head:
        before = bisect_left(message.anchors, (end, 0)) - 1
        if before >= 0 and message.anchors[before][1] > start:
            return replace(label, anchor=_anchor_name(message, message.anchors[before]))
    elif (before := bisect_right(message.turns, end, key=lambda turn: turn[0]) - 1) >= 0:
        first, last, label.turn = message.turns[before]
        if start < last and not (message.text[start:first] + message.text[last:end]).strip():
            return replace(label, span=(max(start, first) - first, min(end, last) - first))
    raise FormatError(
        f"span {excerpt(marked.id)} at {start} to {end - 1}, {excerpt(message.text[start:end])}, "
        "lies neither on an anchor nor inside one turn"
    )


def _labels(
    spans: list[_Marked], messages: dict[str | None, _Message], source: Source
) -> list[Label]:
    labels: dict[str, list[Label]] = {}
    for marked in spans:
        place = _locate(marked, messages[marked.message])
        labels[marked.id] = []
        for name in [name for name in _LINKS if name in marked.links] or [marked.dangling]:
            role, clause = _LINKS.get(name, (None, None))
            is_first = not labels[marked.id]
            mention = Mention("", 0, role=role, clause=clause)
            mention.id = marked.id if is_first else f"{marked.id}.{name}"
            mention.antecedents = tuple(marked.links.get(name, ()))
            is_zero = marked.name == "pred" or not is_first
            label = replace(place, mention=mention, kind="zero" if is_zero else None)
            if not is_zero and name != "poss" and "poss" in marked.links:
                label.kind = "overt"  # The noun, even where only its possessive was marked.
            labels[marked.id].append(label)
    flat = [label for group in labels.values() for label in group]
    for label in flat:
        mention = label.mention
        ends = (labels[end] for end in mention.antecedents)
        mention.antecedents = tuple(_reached(end, mention, source) for end in ends)
    return flat


def _reached(labels: list[Label], anaphor: Mention, source: Source) -> str:
    """Chooses among the mentions of the span that a link points to."""
    if len(labels) > 1:
        source.repairs["a link into a span of several mentions, settled by rule"] += 1
    if labels[0].kind == "zero":
        labels = [label for label in labels if label.mention.role == anaphor.role] or labels
    return str(labels[0].mention.id)


FORMAT = Format(
    "labelbox",
    (".ndjson", ".json", ".jsonl"),
    lambda opening: json_records.opens_with(opening, r'"(data_row|feature_id)"\s*+:'),
    read=read,
    bytes_per_word=250,
)
