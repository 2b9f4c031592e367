"""Finds the labels that cannot be taken at their word, from the treebanks themselves."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from transforms.morphology.readings import cut
from transforms.morphology.spelling import fold
from transforms.morphology.training.gold import NON_FINITE, Example, Token

_PLURAL_POSSESSIVE = re.compile("l[ae]r[ıi]").search
_MIN_RIVAL_USES = 3


def mark_doubts(examples: list[Example]) -> None:
    """Flags coarse treebanks and false lemmas, and lets genitives settle `-lArI`, in place."""
    _mark_coarse_styles(examples)
    _mark_rivals(examples)
    for example in examples:
        _agree_with_genitives(example.tokens)


def _mark_coarse_styles(examples: list[Example]) -> None:
    """Flags the labels of treebanks that have verbs but hardly any participles."""
    for style in {example.style for example in examples}:
        tokens = [t for example in examples if example.style == style for t in example.tokens]
        finite = sum(token.label.verb_form == "Fin" for token in tokens)
        non_finite = sum(token.label.verb_form in NON_FINITE for token in tokens)
        if non_finite * 10 < finite:
            for token in tokens:
                token.label = replace(token.label, coarse=True)


def _mark_rivals(examples: list[Example]) -> None:
    """Finds lemmas such as `cebin` and `okuduk`, which are a commoner lemma with a suffix on."""
    tokens: dict[str, list[Token]] = defaultdict(list)
    sources: dict[str, set[str]] = defaultdict(set)
    uses: Counter[str] = Counter()
    for example in examples:
        for token in example.tokens:
            label = token.label
            tokens[label.lemma].append(token)
            # The coarse treebanks share their mistakes, so they are one witness.
            sources[label.lemma].add("" if label.coarse else example.style)
            uses[f"{label.lemma}-" if label.upos == "VERB" else label.lemma] += 1
    for lemma, its_tokens in tokens.items():
        if len(sources[lemma]) > 1 or its_tokens[0].label.upos == "PROPN":
            continue
        rivals = [
            {
                stem.key
                for stem, _ in cut(form)
                if stem.lemma != lemma
                and uses[stem.key] >= max(_MIN_RIVAL_USES, len(its_tokens) / 2)
                and len(sources.get(stem.lemma, ())) > 1
            }
            for form in {fold(token.form) for token in its_tokens}
        ]
        if shared := frozenset(set.intersection(*rivals)):
            for token in its_tokens:
                token.label = replace(token.label, rivals=shared)


def _agree_with_genitives(tokens: list[Token]) -> None:
    for genitive in tokens:
        if genitive.head and genitive.label.case == "Gen" and genitive.label.number:
            owner = tokens[genitive.head - 1]
            if owner.label.possessive[:2] == "P3" and _PLURAL_POSSESSIVE(owner.form):
                tag = "P3pl" if genitive.label.number == "Plur" else "P3sg"
                owner.label = replace(owner.label, possessive=tag, number="")
