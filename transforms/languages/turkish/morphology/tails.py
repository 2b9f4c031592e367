"""Reads a word backwards, to find the few places at which an ending could begin.

It ignores harmony, so it passes all that `read_ending` accepts and a little more. The automaton
is built as words need it, and the grammar bounds its size.
"""

import functools

from transforms.languages.turkish.morphology.endings import all_spellings
from transforms.languages.turkish.morphology.grammar import END, STATES

_FIRST_STATES = ("noun", "verb", "clipped_verb", "irregular")

# The state before a suffix, and those of its letters that have not been read yet.
_Place = tuple[str, str]


class _Tail(dict[str, "_Tail | None"]):
    """The last letters of some endings. A letter leads to the tail that is longer by it, if any."""

    __slots__ = ("_by_letter", "states")

    def __init__(self, places: frozenset[_Place]) -> None:
        reached: set[str] = set()
        self._by_letter: dict[str, set[_Place]] = {}
        pending = list(places)
        while pending:
            state, letters = pending.pop()
            if letters:
                self._by_letter.setdefault(letters[-1], set()).add((state, letters[:-1]))
            elif state not in reached:
                reached.add(state)
                pending += _ways_into(state)
        self.states = tuple(state for state in _FIRST_STATES if state in reached)

    def __missing__(self, letter: str) -> "_Tail | None":
        if letter not in self._by_letter:
            return None
        longer = self[letter] = _tail(frozenset(self._by_letter[letter]))
        return longer


_tail = functools.cache(_Tail)
_NOTHING_READ = frozenset([(END, "")])


@functools.cache
def _ways_into(state: str) -> set[_Place]:
    return {
        (before, letters)
        for before, suffixes in STATES.items()
        for suffix in suffixes
        if suffix.next_state == state
        for letters in all_spellings(suffix.pattern)
    }


def states_before(word: str) -> list[tuple[str, ...]]:
    """Gives the stems' states that the last letter could follow, then the last two, and so on."""
    found = []
    tail = _tail(_NOTHING_READ)
    for letter in reversed(word):
        if (longer := tail[letter]) is None:
            break
        tail = longer
        found.append(tail.states)
    return found
