"""Rewrites the treebanks' trees in one set of conventions, with heads last (see `trees`)."""

from collections.abc import Sequence

from transforms.languages.turkish.morphology.readings import Reading
from transforms.languages.turkish.morphology.trees import HEAD_FIRST_RELATIONS, to_head_last
from transforms.languages.turkish.training.gold import Token

_KEPT_SUBTYPES = ("nmod:poss", "compound:lvc", "advmod:emph", "aux:q")
_LIGHT_VERBS = ("et", "ol", "edil", "kıl", "eyle")
_SPEECH_VERBS = ("de", "söyle", "sor", "diye")
_EMPHATICS = ("de", "da", "bile", "dahi")
_NOUNS = ("NOUN", "PROPN", "PRON")


def harmonized_tree(
    tokens: Sequence[Token], readings: Sequence[Reading]
) -> tuple[list[int], list[str]]:
    """Returns a sentence's heads and relations, given the readings that its labels select."""
    heads = [token.head for token in tokens]
    deprels = [t.deprel if t.deprel in _KEPT_SUBTYPES else t.deprel.split(":")[0] for t in tokens]
    for index, token in enumerate(tokens):
        # Some treebanks already put the light verb last, and so only need the label.
        if deprels[index] == "compound:lvc" and token.head > index + 1:
            deprels[index] = "compound"
    for relation in (*reversed(HEAD_FIRST_RELATIONS), "compound"):
        to_head_last(heads, deprels, relation)
    for index, head in enumerate(heads):
        if head:
            deprels[index] = _relation(
                deprels[index], tokens[index], readings[index], readings[head - 1], head - 1 - index
            )
    return heads, deprels


def _relation(deprel: str, token: Token, word: Reading, head: Reading, distance: int) -> str:
    own, governing = word.ending.inflection, head.ending.inflection
    case = own.features.get("Case", "")
    under_verb = governing.kind == "verb"
    is_particle = own.kind == "auxiliary" and word.stem.lemma != "i"
    if is_particle and deprel in ("aux", "cop", "discourse", "advmod"):
        return "aux:q" if word.stem.lemma == "mi" else "cop"
    if deprel in ("advmod", "cc", "discourse") and distance < 0 and word.stem.lemma in _EMPHATICS:
        return "advmod:emph"
    if deprel == "parataxis" and distance > 0 and token.label.coarse:
        return "ccomp" if head.stem.lemma in _SPEECH_VERBS else "conj"
    if deprel in ("compound", "compound:lvc") and under_verb and own.kind != "verb":
        if head.stem.lemma in _LIGHT_VERBS and case == "Nom":
            return "compound:lvc"
        return "compound"
    if deprel in ("nmod", "nmod:poss", "compound") and distance > 0:
        if under_verb and case == "Gen" and governing.possessive:
            return "nsubj"
        if under_verb and deprel == "nmod" and case not in ("Gen", "Nom"):
            return "obl"
        nominal = token.label.upos in _NOUNS and "relative" not in own.features
        if nominal and (case == "Gen" or (case == "Nom" and governing.possessive)):
            return "nmod:poss"
    return "obl" if deprel == "iobj" else deprel
