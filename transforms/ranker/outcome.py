"""Writes decoded entities as a document's mentions, keeping what each mode promises to keep."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from schemas.document import Document, Mention
from schemas.lasting import lasting_id
from schemas.sentence import Sentence
from transforms.formats.zeros import without_nodes
from transforms.ranker.card import Card, Decoding
from transforms.ranker.confidence import confidences, evidence_of
from transforms.ranker.decoding import Choices, decode
from transforms.ranker.grammar import Rules, rules_of
from transforms.ranker.problem import Problem

_OF_THE_ENTITY = ("etype", "entity", "identity")


class Decoded(NamedTuple):
    entities: list[int]  # by row
    chances: list[float]
    chains: dict[int, list[int]]  # by entity: the rows that are kept, in the order of the text


def decoded(
    problem: Problem, choices: Choices, settings: Decoding, card: Card, singletons: bool = False
) -> Decoded:
    arrays = problem.cues.arrays
    given, certainty = arrays["chain"].tolist(), arrays["certainty"].tolist()
    by_entity = card.rules.by_entity
    rules = rules_of(arrays) if by_entity else Rules({}, {}, {})
    entities, chances = decode(choices, given, certainty, settings, by_entity, rules)
    chains: dict[int, list[int]] = {}
    for row in np.argsort(problem.cues.order).tolist():
        if certainty[row] >= settings.floor:
            chains.setdefault(entities[row], []).append(row)
    kept = ((entity, _kept_rows(problem, rows, singletons)) for entity, rows in chains.items())
    return Decoded(entities, chances, {entity: rows for entity, rows in kept if rows})


def resolved_mentions(
    document: Document,
    problem: Problem,
    choices: Choices,
    settings: Decoding,
    card: Card,
    singletons: bool = False,
) -> list[Mention]:
    """Gives the mentions that a document has once it is resolved, and changes nothing."""
    entities, chances, chains = decoded(problem, choices, settings, card, singletons)
    evidence = evidence_of(problem.cues.arrays, chances, list(chains.values()))
    calibrated = confidences(evidence, card.calibration.get(problem.mode))
    of_links = iter((card.surest * calibrated).tolist())
    names, lasting = _free_names(document, problem), _lasting_names(document, problem, entities)
    placed: dict[int, Mention] = {}
    for entity, rows in chains.items():
        mentions = [problem.mentions[row] for row in rows]
        name = _given_entity(mentions, problem.mode) or lasting.get(entity) or next(names)
        shared = _entity_attributes(mentions)
        # "No antecedent" is also what a false mention scores.
        of_first = min(chances[rows[0]], problem.cues.arrays["certainty"][rows[0]].item())
        sure = [of_first, *islice(of_links, len(rows) - 1)]
        for row, mention, confidence in zip(rows, mentions, sure, strict=True):
            if not is_kept(mention, problem.mode):
                mention = _linked(mention, name, confidence, shared)
            placed[problem.cues.order[row]] = mention
    return [placed[place] for place in sorted(placed)]


def _kept_rows(problem: Problem, rows: list[int], singletons: bool) -> list[int]:
    mentions = [problem.mentions[row] for row in rows]
    # In `extend`, a new overt mention is only the antecedent of a zero that has no given one.
    if problem.mode == "extend" and (
        _given_entity(mentions, problem.mode) or not any(each.is_zero for each in mentions)
    ):
        rows = [row for row, m in zip(rows, mentions, strict=True) if m.entity or m.is_zero]
    is_chain = len(rows) > 1 or singletons or any(each.entity for each in mentions)
    return rows if is_chain else []


def _given_entity(mentions: list[Mention], mode: str) -> str | None:
    return next((each.entity for each in mentions if is_kept(each, mode)), None)


def is_kept(mention: Mention, mode: str) -> bool:
    """Says whether a mention's entity is given. What the detector found has none yet."""
    return mention.kind == "anchor" or (mode == "extend" and bool(mention.entity))


def _free_names(document: Document, problem: Problem) -> Iterator[str]:
    taken = {each.entity for each in problem.mentions if is_kept(each, problem.mode)}
    names = (f"{document.entity_prefix}e{number}" for number in count(1))
    return (name for name in names if name not in taken)


def _lasting_names(document: Document, problem: Problem, entities: list[int]) -> dict[int, str]:
    """In a part of a long document, an entity with a name or a voice takes its id from that."""
    if not document.part and not document.continues:
        return {}
    arrays = problem.cues.arrays
    votes: Counter[tuple[int, str]] = Counter()
    for row in np.flatnonzero(arrays["is_proper"] | arrays["says_i"]).tolist():
        mention = problem.mentions[row]
        sentence = document.sentences[mention.sentence]
        words = mention.words[-arrays["name_length"][row] :]
        name = " ".join(re.split("['’]", sentence.forms[word - 1])[0] for word in words)
        votes[entities[row], sentence.speaker or "" if arrays["says_i"][row] else name] += 1
    names: dict[int, str] = {}
    taken = set()
    for (entity, name), _ in votes.most_common():
        if entity not in names and name not in taken:
            names[entity] = lasting_id(document.number, name)
            taken.add(name)
    return names


def _entity_attributes(mentions: list[Mention]) -> dict[str, str]:
    """CorefUD wants one type and one identity in all an entity's mentions: the commonest."""
    stated = Counter(
        (name, each.attributes[name])
        for each in mentions
        for name in _OF_THE_ENTITY
        if each.attributes.get(name)
    )
    return dict(attribute for attribute, _ in reversed(stated.most_common()))


def _linked(mention: Mention, entity: str, confidence: float, shared: dict[str, str]) -> Mention:
    return replace(
        mention,
        entity=entity,
        link_predicted=True,
        confidence=round(confidence, 2),
        attributes=mention.attributes | shared,
        split_antecedents=(),
        bridges=(),
        antecedents=(),
    )


def without_zero_nodes(sentence: Sentence) -> Sentence:
    """Gives a sentence without its empty pronouns, with the other empty nodes numbered anew."""
    gone = {node.id for node in sentence.empty_nodes if node.is_pronoun}
    return without_nodes(sentence, gone)[0] if gone else sentence
