"""Tells a speaker's own words from those that she quotes."""

from schemas.document import Mention
from transforms.features.speech import QUOTED, find_speech
from transforms.schemes.draft import Draft, is_agreement, place_of

_BREAKS = frozenset((",", ";", ":", "ama", "ve"))

# Each sentence's quoted words, with the subject of `dedi` where only that marks them.
Quoted = list[dict[int, Mention | None]]


def quoted_words(draft: Draft) -> Quoted:
    is_quoted = (find_speech(draft.document).voice == QUOTED).tolist()
    quoted, start = [], 0
    for words, mentions in zip(draft.plain, draft.by_sentence, strict=True):
        found: dict[int, Mention | None] = {
            word: None for word in range(1, len(words) + 1) if is_quoted[start + word]
        }
        start += len(words)
        subjects = [each for each in mentions if is_agreement(each) and each.owner]
        for at, subject in enumerate(subjects):
            is_saying = draft.talk.is_saying(words[place_of(subject) - 1])
            if is_saying and subject.tag not in ("A1sg", "A1pl"):
                clause = _said(words, subject, subjects[:at])
                found |= {word: subject for word in clause if word not in found}
        quoted.append(found)
    return quoted


def _said(words: list[str], saying: Mention, earlier: list[Mention]) -> range:
    """Gives the clause before `dedi`, if its predicate stands right before that."""
    end = place_of(saying)
    if not earlier or end - place_of(earlier[-1]) > 2:
        return range(0)
    start = place_of(earlier[-1])
    floor = place_of(earlier[-2]) if len(earlier) > 1 else 0
    while start - 1 > floor and words[start - 2] not in _BREAKS:
        start -= 1
    return range(start, end)
