"""The words by which a language's speakers point at each other and at things."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

WordTest = Callable[[str], object]  # true or false, as a pattern's match is


@dataclass(frozen=True)
class Talk:
    """What the rules of a labelling scheme go by. Every word is as `plain` gives it."""

    plain: Callable[[str], str]  # in small letters, as typed on any keyboard

    # People. A person is `1sg`, `2sg`, `1pl` or `2pl`.
    person_of_pronoun: Callable[[str], str | None]
    person_of_particle: Callable[[str], str | None]
    is_several_of_you: WordTest  # and so never the polite form
    is_the_two_of_us: WordTest
    titles: frozenset[str]  # beside a name
    addresses: frozenset[str]  # in place of a name
    crowds: frozenset[str]  # call several at once
    greetings: frozenset[tuple[str, ...]]  # each as its words
    as_called: Callable[[str], str]  # the name in a call, less its endearments
    name_key: Callable[[str], str]  # the same for a speaker's name and for a call to them
    is_for_the_other_sex: Callable[[str, str], bool]  # of a call and a speaker's name

    # Things.
    is_demonstrative: WordTest
    is_they: WordTest
    is_both: WordTest
    is_the_other: WordTest
    is_empty_head: WordTest  # "the pink one"
    is_headless: WordTest  # "the one in front"
    stems_before: Callable[[str, int], tuple[str, ...]]  # none, if no noun's ending starts there
    articles: frozenset[str]
    determiners: frozenset[str]
    counts: frozenset[str]
    joiners: frozenset[str]
    postpositions: frozenset[str]
    synonyms: Mapping[str, str]  # the commonest word for each colour, size and shape
    kinds: Mapping[str, str]  # of those words: `colour`, `size`, `shape` and so on
    words_of_name: Callable[[str], list[str]]  # reads an anchor's name, such as `BigRedSquare`

    # Clauses.
    is_question_particle: WordTest
    is_converb: WordTest  # one that has a subject
    may_change_subject: WordTest  # a converb whose subject need not be the main verb's
    is_saying: WordTest  # follows speech that has no quotation marks
