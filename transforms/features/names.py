"""What holds through a whole document: the names of entities, and who takes part in a dialog."""

import re
from collections import Counter
from collections.abc import Mapping

import numpy as np
from anyascii import anyascii

from schemas.document import PERSONS, Document
from transforms.features.profiles import codes
from transforms.features.speech import QUOTED
from transforms.features.words import GIVEN_NAME, HUMAN, Words

_LONGEST_NAME = 6
_FIRST_SINGULAR, _SECOND_SINGULAR = PERSONS.index("1sg"), PERSONS.index("2sg")


def describe_names(words: Words, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """A mention's name is the capitalised words that end it, after any title."""
    is_title = _is_title(words).tolist()
    is_capital, spelling = _is_capitalised(words).tolist(), words.spelling.tolist()
    is_named = (arrays["length"] > 0) & ~arrays["coordination"] & ~arrays["is_pronoun"]
    names: list[tuple[int, ...] | None] = [None] * len(is_named)
    firsts, lasts = arrays["first"].tolist(), arrays["last"].tolist()
    for row in np.flatnonzero(is_named & np.array(is_capital)[arrays["last"]]).tolist():
        start, last = lasts[row], lasts[row]
        while start > max(firsts[row], last - _LONGEST_NAME + 1) and is_capital[start - 1]:
            if is_title[start - 1] and not is_title[last]:
                break
            start -= 1
        if start < last or not is_title[last]:
            names[row] = tuple(spelling[start : last + 1])
    surname = np.array([name[-1] if name else 0 for name in names], np.int32)
    name_length = np.array([len(name or ()) for name in names], np.int32)
    fame = np.zeros(len(names), np.int8)
    for rank, (name, times) in enumerate(Counter(surname[surname > 0]).most_common(2), 1):
        fame[surname == name] = rank * (times > 1)
    return {
        "full_name": codes(names),
        "surname": surname,
        "forename": np.array([name[0] if name else 0 for name in names], np.int32),
        "name_length": name_length,
        "fame": fame,
        "is_proper": (surname > 0) & (words.has("name")[arrays["last"]] | (name_length > 1)),
    }


def _is_title(words: Words) -> np.ndarray:
    return words.is_a(*HUMAN) & ~words.is_a(*GIVEN_NAME)


def _plain_words(name: str) -> set[str]:
    return set(re.findall("[a-z]+", anyascii(name).lower()))


def _is_capitalised(words: Words) -> np.ndarray:
    """A sentence's first word counts if it is a name, or has a capital elsewhere too."""
    is_inner = np.diff(words.sentence, prepend=-1) == 0
    is_inner[1:] &= ~words.has("punctuation")[:-1]
    has_capital = words.has("capital")
    known = np.isin(words.spelling, words.spelling[has_capital & is_inner])
    return has_capital & (known | words.has("name"))


def addressees(speakers: list[str | None]) -> list[str | None]:
    """Gives for each sentence the last other speaker, or for the first speaker the next."""
    in_order = list(dict.fromkeys(filter(None, speakers)))
    other = in_order[1] if len(in_order) > 1 else None
    current, found = None, []
    for speaker in speakers:
        if speaker and speaker != current:
            other, current = current or other, speaker
        found.append(other if speaker else None)
    return found


def describe_participants(
    document: Document, words: Words, arrays: Mapping[str, np.ndarray]
) -> dict[str, np.ndarray]:
    """Numbers the speaker that each mention most likely is: by `I`, by `you`, or by name."""
    speakers = [sentence.speaker for sentence in document.sentences]
    numbers: dict = {}
    speaker = codes(speakers, numbers)[arrays["sentence"]]
    addressee = codes(addressees(speakers), numbers)[arrays["sentence"]]
    is_own = arrays["voice"] != QUOTED
    says_i = is_own & (arrays["who"] == _FIRST_SINGULAR)
    participant = np.select([says_i, is_own & (arrays["speech_role"] == 2)], [speaker, addressee])
    owned = arrays["owned"] - 1
    is_title = _is_title(words)
    called = {number: _plain_words(name) for name, number in numbers.items() if name}
    for row in np.flatnonzero(arrays["full_name"]).tolist() if called else ():
        sentence, last = arrays["sentence"][row], arrays["last"][row]
        name = range(last - arrays["name_length"][row] + 1, last + 1)
        forms = document.sentences[sentence].forms
        kept = [forms[at - 1 - words.starts[sentence]] for at in name if not is_title[at]]
        said = {word for form in kept for word in _plain_words(re.split("['’]", form)[0])}
        fitting = [number for number, own in called.items() if said and said <= own]
        participant[row] = fitting[0] if len(fitting) == 1 else participant[row]
    return {
        "participant": participant,
        "possessor": np.select(
            [is_own & (owned == _FIRST_SINGULAR), is_own & (owned == _SECOND_SINGULAR)],
            [speaker, addressee],
        ),
        "says_i": says_i & (speaker > 0),
        "speakers": np.full(len(speaker), len(numbers) - 1),
    }
