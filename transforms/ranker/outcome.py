"""Writes decoded entities as a document's mentions, keeping what each mode promises to keep."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from schemas.document import Document, Mention
from schemas.lasting import lasting_id
from schemas.sentence import Sentence
from transforms.formats.zeros import without_nodes
from transforms.ranker.card import Card, Decoding
from transforms.ranker.decoding import Choices, decode
from transforms.ranker.grammar import Rules, rules_of
from transforms.ranker.problem import Problem

_OF_THE_ENTITY = ("etype", "entity", "identity")

# An entity's mentions with their confidences, by their places in the order of the text.
_Members = dict[int, tuple[Mention, float]]


def resolved_mentions(
    document: Document,
    problem: Problem,
    choices: Choices,
    settings: Decoding,
    card: Card,
    singletons: bool = False,
) -> list[Mention]:
    """Gives the mentions that a document has once it is resolved, and changes nothing."""
    arrays = problem.cues.arrays
    chains, certainty = arrays["chain"].tolist(), arrays["certainty"].tolist()
    by_entity = card.rules.by_entity
    rules = rules_of(arrays) if by_entity else Rules({}, {})
    entities, confidences = decode(choices, chains, certainty, settings, by_entity, rules)
    groups: dict[int, _Members] = {}
    for place, row in sorted((place, row) for row, place in enumerate(problem.cues.order)):
        if certainty[row] >= settings.floor:
            groups.setdefault(entities[row], {})[place] = (problem.mentions[row], confidences[row])
    names = _free_names(document, problem)
    curve = card.calibration.get(problem.mode, ([0, 1], [0, 1]))
    placed: dict[int, Mention] = {}
    lasting = _lasting_names(document, problem, entities)
    for entity, group in groups.items():
        own = iter([lasting[entity]]) if entity in lasting else names
        placed |= _entity(group, problem.mode, own, curve, singletons)
    return [placed[place] for place in sorted(placed)]


def _is_kept(mention: Mention, mode: str) -> bool:
    """Says whether a mention's entity is given. What the detector found has none yet."""
    return mention.kind == "anchor" or (mode == "extend" and bool(mention.entity))


def _free_names(document: Document, problem: Problem) -> Iterator[str]:
    taken = {each.entity for each in problem.mentions if _is_kept(each, problem.mode)}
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


def _entity(
    members: _Members, mode: str, names: Iterator[str], curve: tuple[list, list], singletons: bool
) -> dict[int, Mention]:
    mentions = [mention for mention, _ in members.values()]
    given = next((each.entity for each in mentions if _is_kept(each, mode)), None)
    # In `extend`, a new overt mention is only the antecedent of a zero that has no given one.
    if mode == "extend" and (given or not any(each.is_zero for each in mentions)):
        members = {at: (m, chance) for at, (m, chance) in members.items() if m.entity or m.is_zero}
    if len(members) < (1 if singletons else 2) and not any(each.entity for each in mentions):
        return {}
    name, first = given or next(names), min(members)
    shared = _entity_attributes(mentions)
    # A link is right if both its ends are mentions, and both belong to the entity.
    own = [chance * _certainty(mention) for mention, chance in members.values()]
    calibrated = np.interp(np.multiply(own, [1.0, *own[:-1]]), *curve).tolist()
    return {
        at: mention
        if _is_kept(mention, mode)
        else _linked(mention, name, _of_first(mention, chance) if at == first else sure, shared)
        for (at, (mention, chance)), sure in zip(members.items(), calibrated, strict=True)
    }


def _entity_attributes(mentions: list[Mention]) -> dict[str, str]:
    """CorefUD wants one type and one identity in all an entity's mentions: the commonest."""
    stated = Counter(
        (name, each.attributes[name])
        for each in mentions
        for name in _OF_THE_ENTITY
        if each.attributes.get(name)
    )
    return dict(attribute for attribute, _ in reversed(stated.most_common()))


def _of_first(mention: Mention, chance: float) -> float:
    """ "No antecedent" is also what a false mention scores."""
    return min(chance, _certainty(mention))


def _certainty(mention: Mention) -> float:
    return mention.confidence or 0.0 if mention.predicted and not mention.entity else 1.0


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
