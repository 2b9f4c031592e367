"""Makes variants of training sentences, for what is common in speech and rare in the treebanks.

These are commands, the first and second persons, and transcripts that have no capitals.
"""

import random
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from transforms.languages.turkish.morphology.capitals import shapes
from transforms.languages.turkish.morphology.endings import attach
from transforms.languages.turkish.morphology.lexicon import UNKNOWN, Lexicon
from transforms.languages.turkish.morphology.readings import Reading
from transforms.languages.turkish.spelling import VOWELS, lower
from transforms.languages.turkish.training.gold import Example, Label, Token

_COMMAND_SHARE = 0.25
_SECOND_PERSON_SHARE = 0.35
_TRANSCRIPT_SHARE = 0.06
_OWNER_SHARE = 0.1
_CLEFT_SHARE = 0.05
_PREDICATE_SHARE = 0.4
_COMMANDS = (
    ("", "A2sg", "Pos"),
    ("", "A2sg", "Pos"),
    ("mA", "A2sg", "Neg"),
    ("(y)In", "A2pl", "Pos"),
)
_OWNERS = (*[("(I)m", "P1sg")] * 4, ("(I)mIz", "P1pl"), ("(I)nIz", "P2pl"))
_SPEAKERS = (
    *[("ben", "(y)Im", "A1sg")] * 4,
    ("sen", "sIn", "A2sg"),
    ("biz", "(y)Iz", "A1pl"),
    ("siz", "sInIz", "A2pl"),
)
_CASES = {"Acc": "(y)I", "Dat": "(y)A", "Loc": "DA", "Abl": "DAn", "Ins": "(y)lA"}


def variants(
    example: Example, readings: Sequence[Reading], lexicon: Lexicon, chance: random.Random
) -> Iterator[Example]:
    """Yields none or a few variants of a sentence, given the readings that its labels select."""
    for share, tokens in (
        (_COMMAND_SHARE, _as_command(example.tokens, readings, *chance.choice(_COMMANDS))),
        (_SECOND_PERSON_SHARE, _in_second_person(example.tokens, readings)),
        (_TRANSCRIPT_SHARE, _as_transcript(example.tokens, chance.random() < 0.5)),
        (_OWNER_SHARE, _with_owner(example.tokens, readings, lexicon, *chance.choice(_OWNERS))),
        (_CLEFT_SHARE, _as_cleft(example.tokens, readings, *chance.choice(_SPEAKERS))),
        (_PREDICATE_SHARE, _said_of_speaker(example.tokens, readings, lexicon, chance)),
    ):
        if tokens and chance.random() < share:
            yield Example(tokens, example.style)


def _as_command(
    tokens: list[Token], readings: Sequence[Reading], pattern: str, agreement: str, polarity: str
) -> list[Token]:
    """Turns `Kapıyı açtı` into `Kapıyı aç`, where the one finite verb has no subject."""
    index = _lone_verb(tokens, readings)
    if index is None:
        return []
    verb, lemma = tokens[index], readings[index].stem.lemma
    label = replace(verb.label, lemma=lemma, agreement=agreement, polarity=polarity)
    command = replace(verb, form=_inflected_verb(lemma, pattern), label=label)
    return [command if token is verb else token for token in tokens]


def _lone_verb(tokens: list[Token], readings: Sequence[Reading]) -> int | None:
    finite = [index for index, token in enumerate(tokens) if token.label.agreement]
    if len(finite) != 1 or any("subj" in t.deprel and t.head == finite[0] + 1 for t in tokens):
        return None
    stem, ending, _ = readings[finite[0]]
    is_plain = stem.kind == "verb" and {"Voice", "Case"}.isdisjoint(ending.inflection.features)
    return finite[0] if is_plain and not tokens[finite[0]].head else None


def _inflected_verb(lemma: str, pattern: str) -> str:
    softens = pattern.startswith("(") and lemma.endswith(("et", "git"))
    return attach(lemma[:-1] + "d" if softens else lemma, pattern)


def _as_cleft(
    tokens: list[Token], readings: Sequence[Reading], pronoun: str, pattern: str, agreement: str
) -> list[Token]:
    """Turns `Kapıyı açtı` into `Kapıyı açan benim`."""
    index = _lone_verb(tokens, readings)
    if index is None or any(token.label.upos != "PUNCT" for token in tokens[index + 1 :]):
        return []
    verb, lemma, root = tokens[index], readings[index].stem.lemma, index + 2
    participle = Label(lemma, "VERB", "", "", "", "", "Part", "Pos")
    predicate = Label(pronoun, "PRON", "", agreement, "Nom", "", "Fin", "")
    return [
        *(replace(token, head=min(token.head, index + 1)) for token in tokens[:index]),
        Token(_inflected_verb(lemma, "(y)An"), participle, root, "csubj", verb.shape),
        Token(attach(pronoun, pattern), predicate, 0, "root", "lower"),
        *(replace(token, head=root) for token in tokens[index + 1 :]),
    ]


def _before_vowel(reading: Reading, lexicon: Lexicon) -> str | None:
    """Spells a plain noun as it is before a vowel, unless that is irregular or in doubt."""
    lemma, entry = reading.stem.lemma, lexicon.get(reading.stem.key, UNKNOWN)
    if reading.stem.kind != "noun" or not lemma.isalpha() or entry.sounds or len(lemma) < 3:
        return None
    if lemma[-1] == "k" and lemma[-2] in VOWELS and len(lemma) > 4:
        return lemma[:-1] + "ğ"
    return None if lemma[-1] in "çkpt" else lemma


def _with_owner(
    tokens: list[Token], readings: Sequence[Reading], lexicon: Lexicon, pattern: str, tag: str
) -> list[Token]:
    """Turns `Kitaplık devrildi` into `Kitaplığım devrildi`."""
    determined = {t.head for t in tokens if t.deprel.startswith(("det", "nmod", "num", "compound"))}
    for number, (token, reading) in enumerate(zip(tokens, readings, strict=True), 1):
        suffixes, stem = reading.ending.inflection.suffixes, _before_vowel(reading, lexicon)
        is_argument = token.deprel == "nsubj" or (token.deprel in ("obj", "obl") and suffixes)
        is_free = token.label.upos == "NOUN" and number not in determined
        if stem and is_argument and is_free and set(suffixes) <= _CASES.keys():
            form = attach(attach(stem, pattern), _CASES[suffixes[0]] if suffixes else "")
            case = suffixes[0] if suffixes else "Nom"
            label = Label(reading.stem.lemma, "NOUN", tag, "", case, "Sing", "", "")
            return [replace(t, form=form, label=label) if t is token else t for t in tokens]
    return []


def _said_of_speaker(
    tokens: list[Token], readings: Sequence[Reading], lexicon: Lexicon, chance: random.Random
) -> list[Token]:
    """Turns `Komşumuz iyi bir doktor` into `Ben iyi bir doktorum`, or `İyi bir doktorum`."""
    root = next(number for number, token in enumerate(tokens, 1) if not token.head)
    predicate, reading = tokens[root - 1], readings[root - 1]
    subjects = [n for n, t in enumerate(tokens, 1) if t.head == root and t.deprel == "nsubj"]
    stem = _before_vowel(reading, lexicon)
    if (
        not stem
        or len(subjects) != 1
        or stem in ("var", "yok")
        or predicate.label.upos not in ("NOUN", "ADJ", "VERB")
        or not set(reading.ending.inflection.suffixes) <= {"Cop", "CopPast", "A3sg"}
        or any(token.label.upos != "PUNCT" for token in tokens[root:])
    ):
        return []
    pronoun, pattern, agreement = chance.choice(_SPEAKERS)
    lemma, subject, changed = reading.stem.lemma, subjects[0], list(tokens)
    changed[root - 1] = replace(
        predicate,
        form=attach(stem if pattern[0] == "(" else lemma, pattern),
        label=Label(lemma, predicate.label.upos, "", agreement, "", "", "Fin", ""),
    )
    label = Label(pronoun, "PRON", "", "", "Nom", "", "", "")
    changed[subject - 1] = Token(pronoun, label, root, "nsubj", "lower")
    phrase = [subject]
    for word in phrase:
        phrase += [number for number, token in enumerate(tokens, 1) if token.head == word]
    kept = _without(changed, phrase[chance.random() < 0.6 :])
    return [replace(kept[0], shape="initial"), *kept[1:]]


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


def _as_transcript(tokens: list[Token], has_punctuation: bool) -> list[Token]:
    marks = {number for number, token in enumerate(tokens, 1) if token.label.upos == "PUNCT"}
    if not has_punctuation and marks.isdisjoint(token.head for token in tokens):
        tokens = _without(tokens, marks)
    forms = [lower(token.form) for token in tokens]
    return [
        replace(token, form=form, shape=shape)
        for token, form, shape in zip(tokens, forms, shapes(forms), strict=True)
    ]


def _without(tokens: list[Token], dropped: Container[int]) -> list[Token]:
    """Leaves out tokens on which no other depends, and numbers the rest anew."""
    kept = [number for number in range(1, len(tokens) + 1) if number not in dropped]
    numbers = {old: new for new, old in enumerate([0, *kept])}
    return [replace(tokens[old - 1], head=numbers[tokens[old - 1].head]) for old in kept]
