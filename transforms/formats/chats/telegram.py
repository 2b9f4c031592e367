"""Telegram Desktop's `result.json`, of one chat or of a whole account. A chat is a document."""

from collections.abc import Iterator

from schemas.document import Document
from schemas.errors import Reject
from transforms.formats.chats.turns import Message, document_of_messages
from transforms.formats.format import Format, Opening
from transforms.formats.json import records as json_records
from transforms.formats.json.records import Record, Values, as_text, items, optional, required
from transforms.formats.source import Source

_LISTS = ("chats", "left_chats")
_LOST = {
    "photo": "media of messages",
    "file": "media of messages",
    "poll": "polls",
    "reply_to_message_id": "links of replies",
    "reactions": "reactions",
}


def read(source: Source) -> Iterator[Document | Reject]:
    def chats(values: Values) -> Values:
        for line, value in values:
            if not isinstance(value, dict) or value.keys().isdisjoint(_LISTS):
                yield line, value
                continue
            for key in _LISTS:
                listed = optional(value, key, dict, "the export") or {}
                for chat in items(listed, "list", dict, f"`{key}`"):
                    if any(map(_has_text, items(chat, "messages", dict, "a chat"))):
                        yield line, chat
                    else:
                        source.losses["chats with no text"] += 1

    return json_records.read_records(source, _document, lambda chat: chat.get("id"), chats)


def _has_text(message: Record) -> bool:
    return message.get("type") != "service" and bool(_text(message).strip())


def _text(message: Record) -> str:
    """Joins the runs that Telegram cuts a text into at each link, mention or change of style."""
    if not isinstance(message.get("text"), list):
        return optional(message, "text", str, "a message") or ""
    runs = (run if isinstance(run, dict) else {"text": run} for run in message["text"])
    return "".join(required(run, "text", str, "a part of a message") for run in runs)


def _document(chat: Record, name: str, source: Source) -> Document:
    required(chat, "messages", list, "the chat")
    messages = []
    namesakes: dict[str, list[object]] = {}
    for message in items(chat, "messages", dict, "the chat"):
        if message.get("type") == "service":
            source.losses["service messages"] += 1
            continue
        source.losses.update(kind for key, kind in _LOST.items() if key in message)
        if _has_text(message):
            time = optional(message, "date", str, "a message")
            messages.append(Message(_speaker(message, namesakes), _text(message), time))
    document = document_of_messages(name, messages)
    document.meta = {f"telegram.{k}": as_text(chat[k]) for k in ("name", "type") if chat.get(k)}
    return document


def _speaker(message: Record, namesakes: dict[str, list[object]]) -> str:
    """The `I` of a forwarded message is its author. Two accounts of one name are kept apart."""
    if author := optional(message, "forwarded_from", str, "a message"):
        return author
    account = message.get("from_id")
    name = optional(message, "from", str, "a message") or as_text(account or "")
    accounts = namesakes.setdefault(name, [])
    if account not in accounts:
        accounts.append(account)
    return f"{name} ({place + 1})" if (place := accounts.index(account)) else name


def _recognises(opening: Opening) -> bool:
    message = r'"type"\s*+:\s*+"(message|service)"|"from_id"\s*+:'
    is_chat = json_records.opens_with(opening, r'"messages"\s*+:') and opening.has(message)
    # An account's contacts may fill the opening before any chat comes.
    is_account = opening.has(r'\A\s*+\{\s*+"(about"\s*+:\s*+"[^"]*Telegram|chats"\s*+:\s*+\{)')
    return is_account or (is_chat and opening.has(r'"date"\s*+:'))


FORMAT = Format("telegram", (".json",), _recognises, read=read, bytes_per_word=40)
