"""Keeps emoji, links, @names and the placeholders of media out of the mentions."""

import re
import unicodedata
from functools import lru_cache

from schemas.document import Mention
from transforms.schemes.draft import Draft, is_found, place_of

# What a messenger writes where a picture or a message was, in Turkish and in English.
_PLACEHOLDER = re.compile(
    r"< [^<>]{1,80} >"
    r"|^\W*+(\w+ ){1,2}(dahil edilmedi|omitted)\W*$"
    r"|^\W*+(bu mesaj(i sildiniz| silindi)|this message was deleted|you deleted this message)\W*$"
    r"|^\S+( \S+){0,6} \( (dosya ekli|file attached) \)"
)


def remove_non_words(draft: Draft) -> None:
    """Removes a mention that one of them heads or owns, and cuts them off the edges of others."""
    for index, mentions in enumerate(draft.by_sentence):
        if banned := mentions and _non_words(draft.plain[index]) | _greeting(draft, index):
            kept: list[Mention] = []
            spans = {mention.words for mention in mentions}
            for mention in mentions:
                if not is_found(mention) or _trim(mention, banned, spans):
                    kept.append(mention)
            mentions[:] = sorted(kept, key=lambda mention: mention.position)


def _greeting(draft: Draft, index: int) -> set[int]:
    """In prose, a greeting that runs on is a noun like any other: `Selam verdi`."""
    sentence, words = draft.document.sentences[index], draft.plain[index]
    for size in (1, 2) if draft.language.talk else ():
        runs_on = "".join(sentence.forms[size : size + 1])[:1].islower() and not sentence.speaker
        if tuple(words[:size]) in draft.talk.greetings and not runs_on:
            return set(range(1, size + 1))
    return set()


def _trim(mention: Mention, banned: set[int], spans: set[tuple[int, ...]]) -> bool:
    """Says whether anything is left that no other mention has."""
    if (mention.head[0] if mention.words and mention.head else place_of(mention)) in banned:
        return False
    real = [word for word in mention.words if word not in banned]
    words = tuple(word for word in mention.words if real[0] <= word <= real[-1])
    is_new = words == mention.words or words not in spans
    spans.add(words)
    mention.words = words
    return is_new


def _non_words(words: list[str]) -> set[int]:
    found = {at for at, word in enumerate(words, 1) if _is_non_word(word)}
    text = " ".join(words)
    for placeholder in _PLACEHOLDER.finditer(text):
        first = text.count(" ", 0, placeholder.start()) + 1
        found.update(range(first, first + placeholder[0].count(" ") + 1))
    return found


@lru_cache(maxsize=1 << 16)
def _is_non_word(word: str) -> bool:
    # An emoji that is newer than Python's tables is unassigned.
    is_emoji = bool(word) and unicodedata.category(word[0]) in ("So", "Cn") and word[0] != "°"
    return is_emoji or word.startswith(("@", "http://", "https://", "www."))
