"""Compares a treebank's labels with the grammar's readings.

Treebanks disagree, so a label is not learned as it stands. It selects the readings that contradict
it least, and training asks only that the model prefers one of those.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from schemas.sentence import parse_pairs
from transforms.morphology.endings import Inflection
from transforms.morphology.markers import shown_tags
from transforms.morphology.readings import Stem
from transforms.morphology.spelling import fold
from transforms.morphology.zero_tags import person_of

_NON_FINITE = ("Part", "Vnoun", "Conv")


@dataclass(frozen=True)
class Label:
    """What a treebank says of a surface token's morphology. An empty value says nothing."""

    lemma: str
    upos: str
    possessive: str
    agreement: str
    case: str
    number: str
    verb_form: str
    polarity: str
    # From a treebank that leaves non-finite forms unanalysed, and whose P2sg is often a slip.
    coarse: bool = False


@dataclass
class Token:
    """A surface token of a training sentence. `head` counts from 1, and 0 is the root."""

    form: str
    label: Label
    head: int
    deprel: str


@dataclass
class Example:
    """A training sentence, and the treebank whose conventions it follows."""

    tokens: list[Token]
    style: str


def label_of(lemma: str, words: Sequence[tuple[str, str]], deprel: str) -> Label:
    """Merges the parts of speech and features of a token's words into one label."""
    features = [parse_pairs(feats) for _, feats in words]
    upos, first = words[0][0], features[0]
    shown = [shown_tags(*word) for word in words]
    agreements = [tag for _, tag in shown if tag]
    agreement = next((tag for tag in agreements if tag != "A3sg"), "A3sg" if agreements else "")
    possessive = next((tag for tag, _ in shown if tag), "")
    verb_form = "Fin" if agreement else first.get("VerbForm", "")
    # The tree knows better than the features whether `gelmiş` is a verb or a participle.
    if upos == "VERB" and len(words) == 1 and "Case" not in first and not possessive:
        if verb_form == "Part" and deprel in ("root", "parataxis"):
            person = person_of(first.get("Person"), first.get("Number"))
            verb_form, agreement = "Fin", f"A{person or '3sg'}"
        elif agreement == "A3sg" and deprel in ("acl", "amod"):
            verb_form, agreement = "Part", ""
    return Label(
        fold(lemma),
        upos,
        possessive,
        agreement,
        next((f["Case"] for f in reversed(features) if "Case" in f), ""),
        first.get("Number", ""),
        verb_form,
        first.get("Polarity", ""),
    )


def mark_coarse_styles(examples: list[Example]) -> None:
    """Flags the labels of treebanks that have verbs but hardly any participles."""
    for style in {example.style for example in examples}:
        tokens = [t for example in examples if example.style == style for t in example.tokens]
        finite = sum(token.label.verb_form == "Fin" for token in tokens)
        non_finite = sum(token.label.verb_form in _NON_FINITE for token in tokens)
        if non_finite * 10 < finite:
            for token in tokens:
                token.label = replace(token.label, coarse=True)


def best_matches(label: Label, readings: Sequence[tuple[Stem, Inflection]]) -> list[bool]:
    """Says which readings contradict the label least."""
    scores = [
        _lemma_fit(label, stem) + _inflection_fit(label, inflection)
        for stem, inflection in readings
    ]
    best = max(scores)
    return [score == best for score in scores]


def _lemma_fit(label: Label, stem: Stem) -> int:
    # The grammar's list of pronouns and particles is surer than any treebank's.
    listed = 5 if stem.kind in ("pronoun", "auxiliary") else 0
    if stem.lemma == label.lemma:
        return listed + 4
    # Some treebanks give the root of a derived word, and some keep a suffix on the lemma.
    if stem.lemma.startswith(label.lemma):
        return listed + 2
    return listed + (1 if label.lemma.startswith(stem.lemma) and len(stem.lemma) > 1 else 0)


def _inflection_fit(label: Label, inflection: Inflection) -> int:
    features = inflection.features
    verbal = inflection.kind == "verb"
    verb_form = features.get("VerbForm", "")
    case = features.get("Case", "")
    doubtful = label.coarse and label.possessive == "P2sg"
    penalty = 0
    if doubtful:
        penalty += 0 if inflection.possessive or case == "Gen" else 4
    elif label.possessive != inflection.possessive:
        unstated = not label.possessive and verbal and (label.coarse or not label.case)
        penalty += 0 if unstated else 3 if label.possessive and inflection.possessive else 4
    if label.agreement != inflection.agreement:
        penalty += 3 if label.agreement and inflection.agreement else 5
    if label.case and label.case != (case or "Nom"):
        penalty += 0 if (doubtful and case == "Gen") or inflection.agreement else 3
    elif not label.case and case not in ("", "Nom") and not verbal and not label.agreement:
        penalty += 1
    if label.verb_form in _NON_FINITE and label.verb_form != verb_form:
        penalty += 1
    if label.number and not label.agreement and label.possessive != "P3pl":
        penalty += label.number != features.get("Number", "Sing")
    if label.polarity and verbal and label.polarity != features["Polarity"]:
        penalty += 1
    if not label.coarse and label.upos in ("VERB", "NOUN", "PROPN") and not label.verb_form:
        penalty += (label.upos == "VERB") != verbal
    elif label.upos == "VERB" and not verbal and not label.coarse:
        penalty += 1
    return -penalty
