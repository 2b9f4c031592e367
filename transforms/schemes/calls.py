"""Finds where speakers name each other, and where they call each other."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from schemas.document import Mention
from transforms.languages.talk import Talk
from transforms.schemes.draft import Draft, is_agreement, place_of

_NAME_PARTS = re.compile(r"[^\W\d_]{2,}")
_HAS_LETTER = re.compile(r"\w").search


class Call(NamedTuple):
    """A vocative. `speaker` is None for `abi` and the like, which name nobody."""

    word: int
    text: str
    speaker: str | None
    is_plural: bool = False


class Names:
    """The words that name exactly one speaker."""

    def __init__(self, speakers: Iterable[str], talk: Talk) -> None:
        self._talk = talk
        self._owners: dict[str, str | None] = {}
        self._words: dict[str, set[str]] = {}
        for speaker in speakers:
            words = set(map(talk.name_key, _NAME_PARTS.findall(talk.plain(speaker))))
            self._words[speaker] = words
            for word in words - talk.titles or words:
                self._owners[word] = None if word in self._owners else speaker

    def owner(self, word: str) -> str | None:
        return self._owners.get(self._talk.name_key(word))

    def named_by(self, draft: Draft, mention: Mention) -> str | None:
        """Gives the speaker whose name a phrase is, with or without a title."""
        head = draft.head(mention)
        is_noun = head.features.get("Number") == "Plur" or head.features.get("Person[psor]") == "3"
        if is_noun and "'" not in draft.last_word(mention):
            return None
        *words, last = (draft.plain[mention.sentence][word - 1] for word in mention.words)
        last = last.partition("'")[0]
        words.append(last if self.owner(last) else self._talk.plain(head.lemma))
        speaker = next(filter(None, map(self.owner, words)), None)
        known = self._talk.titles | self._words.get(speaker or "", set())
        return (
            speaker
            if all(word in known or self._talk.name_key(word) in known for word in words)
            else None
        )


def calls_in(draft: Draft, index: int, names: Names) -> Iterator[Call]:
    words, speaker = draft.plain[index], draft.document.sentences[index].speaker
    for word, text in enumerate(words, 1):
        named = names.owner(text)
        if named == speaker or (
            text in draft.talk.titles and word > 1 and names.owner(words[word - 2])
        ):
            continue
        if text.startswith("@"):
            yield Call(word, text, named)
            continue
        may_call = (
            named or text in draft.talk.crowds or draft.talk.as_called(text) in draft.talk.addresses
        )
        if may_call and _is_vocative(draft, index, word, bool(named)):
            yield Call(word, draft.talk.name_key(text), named, text in draft.talk.crowds)


def _is_vocative(draft: Draft, index: int, word: int, is_name: bool) -> bool:
    words, mentions = draft.plain[index], draft.by_sentence[index]
    first = word
    while is_name and word < len(words) and words[word] in draft.talk.titles:
        word += 1
    own = [each for each in mentions if each.words and each.words[-1] == word]
    if not is_name and any(len(each.words) > 1 for each in own):
        return False  # `Nazmi Bey` is somebody else.
    following = words[word] if word < len(words) else ""
    is_set_off = not _HAS_LETTER(following)
    subjects = [each for each in mentions if is_agreement(each)]
    if following in draft.talk.postpositions:
        return False
    if any(s.entity == m.entity and not draft.person(s) for s in subjects for m in own):
        return is_set_off and is_name and first == 1 and following == ","
    predicate = next((each for each in subjects if place_of(each) > word), None)
    if is_set_off or not predicate:
        return is_set_off or first == 1 or bool(subjects)
    return draft.person(predicate) is not None or any(
        (draft.person(each) or "").startswith("2") for each in mentions
    )
