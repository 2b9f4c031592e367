"""Lists of `role` and `content`, as chat models take them: alone, or under `messages`.

A list is a document, and so is a file that has one message a line. Instructions to the model are
no turn of the talk: they are kept in `Document.meta`.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from schemas.document import Document
from schemas.errors import Reject, excerpt
from transforms.formats.chats.turns import Message, document_of_messages
from transforms.formats.format import Cuts, Format, Opening
from transforms.formats.json import records as json_records
from transforms.formats.json.records import Record, Values, as_text, items, optional, required
from transforms.formats.source import Source

_LIST_LINE = re.compile(r'^(?![^\n]*"messages"\s*:)\[\s*\{[^\n]*\][ \t]*$', re.MULTILINE)
_STARTS_WITH_A_CHAT_LINE = re.compile(rb'[^\n]*?"messages" *: *\[[^\r\n]*\}[ \t]*\r?\n')
_TIME_KEYS = ("time", "timestamp", "created_at")


def read(source: Source) -> Iterator[Document | Reject]:
    text = source.text()
    if _LIST_LINE.match(text.lstrip()):  # Records have no bounds between one array and the next.
        wrapped = _LIST_LINE.sub(r'{"messages": \g<0>}', text)
        source = replace(source, data=wrapped.encode(), encoding=None)
    return json_records.read_records(source, _document, lambda chat: chat.get("id"), _chats)


def _chats(values: Values) -> Values:
    def is_message(item: tuple[int, object]) -> bool:
        _, value = item
        has_keys = isinstance(value, dict) and not value.keys().isdisjoint(("role", "content"))
        return has_keys and isinstance(value, dict) and "messages" not in value

    for are_messages, run in groupby(values, is_message):
        if are_messages:
            lines, messages = zip(*run, strict=True)
            yield lines[0], {"messages": list(messages)}
        else:
            yield from ((n, {"messages": v} if isinstance(v, list) else v) for n, v in run)


def _document(chat: Record, name: str, source: Source) -> Document:
    required(chat, "messages", list, "the chat")
    messages, instructions = [], []
    for number, message in enumerate(items(chat, "messages", dict, "the chat"), 1):
        where = f"message {number}"
        role = required(message, "role", str, where)
        for key in message.keys() - {"role", "content", "name", *_TIME_KEYS}:
            source.losses[f"the key {excerpt(key, 30)} of a message"] += 1
        if role.lower() in ("tool", "function"):
            source.losses["results of tools"] += 1
        elif role.lower() in ("system", "developer"):
            instructions.append(_content(message, where, source))
        elif (text := _content(message, where, source)).strip():
            times = (as_text(message[key]) for key in _TIME_KEYS if message.get(key) is not None)
            speaker = optional(message, "name", str, where) or role
            messages.append(Message(speaker, text, next(times, None)))
    document = document_of_messages(name, messages)
    others = (key for key in chat if key not in ("id", "messages"))
    document.meta = {f"messages.{key}": as_text(chat[key]) for key in others}
    if instructions:
        document.meta["messages.instructions"] = "\n".join(instructions)
    return document


def _content(message: Record, where: str, source: Source) -> str:
    if not isinstance(message.get("content"), list):
        return optional(message, "content", str, where) or ""
    parts = (part.get("text") if isinstance(part, dict) else part for part in message["content"])
    texts = [part for part in parts if isinstance(part, str)]
    source.losses["parts of messages that are no text"] += len(message["content"]) - len(texts)
    return "\n".join(texts)


def _recognises(opening: Opening) -> bool:
    return json_records.opens_with(opening, r'"role"\s*+:\s*+"') and opening.has(r'"content"\s*+:')


FORMAT = Format(
    "messages",
    (".json", ".jsonl", ".ndjson"),
    _recognises,
    Cuts(json_records.line_starts, only_if=_STARTS_WITH_A_CHAT_LINE),
    read,
    bytes_per_word=12,
)
