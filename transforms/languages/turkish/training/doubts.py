"""Finds the labels that cannot be taken at their word, from the treebanks themselves."""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise

from transforms.languages.turkish.morphology.cuts import cut
from transforms.languages.turkish.spelling import fold
from transforms.languages.turkish.training.gold import NON_FINITE, Example, Token

_PLURAL_POSSESSIVE = re.compile("l[ae]r[ıi]").search
_ACCUSATIVE_OR_POSSESSIVE = re.compile("[^aeıioöuüsy][ıiuü]$").search
_MIN_RIVAL_USES = 3


def mark_doubts(examples: list[Example]) -> None:
    """Flags coarse treebanks and false lemmas, and lets trees settle `-I` and `-lArI`, in place."""
    _mark_coarse_styles(examples)
    _mark_rivals(examples)
    for example in examples:
        _finite_before_question(example.tokens)
        _agree_with_roles(example.tokens)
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


def _finite_before_question(tokens: list[Token]) -> None:
    """Some treebanks give the verb of `geldi mi` no person, and so it would fit no reading."""
    for verb, particle in pairwise(tokens):
        label = verb.label
        is_asked = particle.label.upos == "AUX" and particle.label.lemma in ("mi", "mı", "mu", "mü")
        is_bare = not (label.agreement or label.possessive or label.case)
        if is_asked and is_bare and label.upos == "VERB" and label.verb_form != "Conv":
            verb.label = replace(label, agreement="A3sg", verb_form="Fin")


def _agree_with_roles(tokens: list[Token]) -> None:
    """A subject is not accusative, and an object in `-I` is, unless it ends a compound."""
    modified = {
        token.head
        for token in tokens
        if token.label.case == "Gen"
        or (token.label.case == "Nom" and token.deprel.startswith(("nmod", "compound")))
    }
    for number, token in enumerate(tokens, 1):
        label, relation = token.label, token.deprel.partition(":")[0]
        if label.agreement or label.upos == "PRON" or not _ACCUSATIVE_OR_POSSESSIVE(token.form):
            continue
        if label.case == "Acc" and not label.possessive:
            if relation == "nsubj" or (number in modified and relation in ("nmod", "compound")):
                token.label = replace(label, possessive="P3sg", case="Nom")
        elif label.case == "Nom" and label.possessive[:2] == "P3" and relation == "obj":
            # The treebanks call `haberi` the object of `haberi oldu`.
            is_had = tokens[token.head - 1].label.lemma in ("ol", "var", "yok")
            if number not in modified and not is_had:
                token.label = replace(label, possessive="", case="Acc", number="")


def _agree_with_genitives(tokens: list[Token]) -> None:
    for genitive in tokens:
        if genitive.head and genitive.label.case == "Gen" and genitive.label.number:
            owner = tokens[genitive.head - 1]
            if owner.label.possessive[:2] == "P3" and _PLURAL_POSSESSIVE(owner.form):
                tag = "P3pl" if genitive.label.number == "Plur" else "P3sg"
                owner.label = replace(owner.label, possessive=tag, number="")
