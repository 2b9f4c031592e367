"""Compares a treebank's labels with the grammar's readings.

Treebanks disagree, so a label is not learned as it stands. It selects the readings that contradict
it least, and training asks only that the model prefers one of those.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from schemas.sentence import parse_pairs
from transforms.languages.persons import person_of, shown_tags
from transforms.languages.turkish.morphology.cuts import Stem
from transforms.languages.turkish.morphology.endings import Inflection
from transforms.languages.turkish.spelling import fold

NON_FINITE = ("Part", "Vnoun", "Conv")
# Less than a true lemma is worth, or a slip in the person would make up a stem to excuse it.
_WRONG_PERSON = 1.5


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
    # Well-attested stems that explain every use of this lemma: `el` for `elim`.
    rivals: frozenset[str] = frozenset()


@dataclass
class Token:
    """A surface token of a training sentence. `head` counts from 1, and 0 is the root."""

    form: str
    label: Label
    head: int
    deprel: str
    shape: str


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


def best_matches(label: Label, readings: Sequence[tuple[Stem, Inflection]]) -> list[bool]:
    """Says which readings contradict the label least."""
    scores = [
        _lemma_fit(label, stem, inflection) + _inflection_fit(label, stem, inflection)
        for stem, inflection in readings
    ]
    best = max(scores)
    return [score == best for score in scores]


def _lemma_fit(label: Label, stem: Stem, inflection: Inflection) -> int:
    # The grammar's list of pronouns and particles is surer than any treebank's.
    listed = 5 if stem.kind in ("pronoun", "auxiliary") else 0
    if stem.lemma == label.lemma or stem.key in label.rivals:
        return listed + 4
    # `üzeri` and `biri` are lemmas with the possessive on.
    if label.possessive and inflection.possessive == "P3sg" and label.lemma[:-1] == stem.lemma:
        return listed + 4
    # Some treebanks give the root of a derived word, and some keep a suffix on the lemma.
    if stem.lemma.startswith(label.lemma):
        return listed + 2
    return listed + (1 if label.lemma.startswith(stem.lemma) and len(stem.lemma) > 1 else 0)


def _possessive_penalty(label: Label, stem: Stem, inflection: Inflection) -> float:
    given, read = label.possessive, inflection.possessive
    features = inflection.features
    if label.coarse and given == "P2sg":
        if read == "P2sg" and stem.lemma.endswith(("ı", "i", "u", "ü")):
            return 0.5
        return 0 if read or features.get("Case") == "Gen" else 4
    if label.coarse and features.get("VerbForm") == "Part" and given[:2] in ("", "P3"):
        # `geldikleri` is nearly always "that they came".
        if "plural" in features and read == "P3sg":
            return 1
        if read == "P3pl":
            return 0
    if given == read or inflection.kind == "pronoun":
        return 0
    if given:
        return _WRONG_PERSON if read else 4
    if not label.case and (inflection.kind == "verb" or "relative" in features):
        return 0
    if label.coarse and (inflection.kind == "verb" or stem.key in label.rivals):
        return 0
    # The n of `karşısında` proves a possessive, though the label may have missed it.
    return 1 if read[:2] == "P3" and features["Case"] in ("Acc", "Dat", "Loc", "Abl") else 4


def _inflection_fit(label: Label, stem: Stem, inflection: Inflection) -> float:
    features = inflection.features
    verbal = inflection.kind == "verb"
    verb_form = features.get("VerbForm", "")
    form = features.get("form", "")
    # To the treebanks `geldikten` is an ablative, which must not make up a noun `geldik`.
    case = "Abl" if form == "DIktAn" and label.case == "Abl" else features.get("Case", "")
    doubtful = label.coarse and label.possessive == "P2sg"
    penalty = _possessive_penalty(label, stem, inflection)
    if form == "A" and label.upos not in ("VERB", "ADV"):
        penalty += 2  # `kimseye` is no converb, though its label has no case.
    # They give the converb of `sallaya sallaya` a third person.
    if label.agreement != inflection.agreement and (form, label.agreement) != ("A", "A3sg"):
        penalty += _WRONG_PERSON if label.agreement and inflection.agreement else 5
    if label.case and label.case != (case or "Nom"):
        penalty += 0 if (doubtful and case == "Gen") or inflection.agreement else 3
    elif not label.case and case not in ("", "Nom") and not verbal and not label.agreement:
        penalty += stem.key not in label.rivals
    if label.verb_form in NON_FINITE and label.verb_form != verb_form:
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
