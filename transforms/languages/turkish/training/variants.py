"""Makes variants of training sentences, for what is common in speech and rare in the treebanks.

These are commands, the second person, and transcripts with neither capitals nor punctuation.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from transforms.languages.turkish.morphology.endings import attach
from transforms.languages.turkish.morphology.readings import Reading
from transforms.languages.turkish.spelling import lower
from transforms.languages.turkish.training.gold import Example, Token

_COMMAND_SHARE = 0.25
_SECOND_PERSON_SHARE = 0.35
_TRANSCRIPT_SHARE = 0.05
_COMMANDS = (
    ("", "A2sg", "Pos"),
    ("", "A2sg", "Pos"),
    ("mA", "A2sg", "Neg"),
    ("(y)In", "A2pl", "Pos"),
)


def variants(
    example: Example, readings: Sequence[Reading], chance: random.Random
) -> Iterator[Example]:
    """Yields none or a few variants of a sentence, given the readings that its labels select."""
    for share, tokens in (
        (_COMMAND_SHARE, _as_command(example.tokens, readings, *chance.choice(_COMMANDS))),
        (_SECOND_PERSON_SHARE, _in_second_person(example.tokens, readings)),
        (_TRANSCRIPT_SHARE, _as_transcript(example.tokens)),
    ):
        if tokens and chance.random() < share:
            yield Example(tokens, example.style)


def _as_command(
    tokens: list[Token], readings: Sequence[Reading], pattern: str, agreement: str, polarity: str
) -> list[Token]:
    """Turns `Kapıyı açtı` into `Kapıyı aç`, where the one finite verb has no subject."""
    finite = [index for index, token in enumerate(tokens) if token.label.agreement]
    if len(finite) != 1 or any("subj" in t.deprel and t.head == finite[0] + 1 for t in tokens):
        return []
    verb, (stem, ending, _) = tokens[finite[0]], readings[finite[0]]
    features = ending.inflection.features
    if verb.head or stem.kind != "verb" or "Voice" in features or "Case" in features:
        return []
    softens = pattern.startswith("(") and stem.lemma.endswith(("et", "git"))
    form = attach(stem.lemma[:-1] + "d" if softens else stem.lemma, pattern)
    label = replace(verb.label, lemma=stem.lemma, agreement=agreement, polarity=polarity)
    return [replace(token, form=form, label=label) if token is verb else token for token in tokens]


def _in_second_person(tokens: list[Token], readings: Sequence[Reading]) -> list[Token]:
    """Turns `Evimi sattım` into `Evini sattın`."""
    changed = list(map(_second_person_of, tokens, readings))
    return changed if any(token.label.possessive == "P1sg" for token in tokens) else []


def _second_person_of(token: Token, reading: Reading) -> Token:
    form, label, (inflection, possessive, agreement) = token.form, token.label, reading.ending
    if inflection.lemma == "ben":
        form = ("S" if form[0] == "B" else "s") + form[1:].replace("enim", "enin")
        label = replace(label, lemma="sen")
    if possessive and inflection.possessive == "P1sg":
        last = len(form) - possessive[1] - 1
        form, label = f"{form[:last]}n{form[last + 1 :]}", replace(label, possessive="P2sg")
    if agreement and inflection.agreement == "A1sg" and not agreement[1]:
        stem = form[: -agreement[0]]
        if agreement[0] > 1:
            form = attach(stem[:-1] + "k" if stem.endswith("ğ") else stem, "sIn")
        else:
            form = attach(stem, "zsIn" if stem.endswith(("ma", "me")) else "n")
        label = replace(label, agreement="A2sg")
    if form == token.form:
        return token
    return replace(token, form=form, label=replace(label, coarse=False, lemma=reading.stem.lemma))


def _as_transcript(tokens: list[Token]) -> list[Token]:
    kept = [number for number, token in enumerate(tokens, 1) if token.label.upos != "PUNCT"]
    numbers = {old: new for new, old in enumerate([0, *kept])}
    words = [tokens[number - 1] for number in kept]
    if any(token.head not in numbers for token in words):
        return []
    return [
        replace(
            token,
            form=lower(token.form),
            shape="lower" if token.form.isalpha() else token.shape,
            head=numbers[token.head],
        )
        for token in words
    ]
