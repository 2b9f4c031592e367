"""Turns the ranker's chances into entities. Two given chains never become one."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from transforms.ranker.card import Decoding
from transforms.ranker.grammar import Rules

_KEPT_CANDIDATES = 8
_BOUND_CHANCE = 0.7  # the least confidence of a link that a rule makes


class Choices(NamedTuple):
    """Each mention's likeliest antecedents, the best first."""

    candidates: np.ndarray
    chances: np.ndarray
    none: np.ndarray


class Links(NamedTuple):
    entities: list[int]  # each named by the row of one of its mentions
    confidences: list[float]


def best_choices(candidates: np.ndarray, chances: np.ndarray) -> Choices:
    """Keeps what decoding needs of a block's chances, rounded so that last bits do not count."""
    chances = chances.astype(float).round(4)
    best = np.argsort(-chances[:, :-1], axis=1, kind="stable")[:, :_KEPT_CANDIDATES]
    kept = (np.take_along_axis(each, best, axis=1) for each in (candidates, chances))
    return Choices(next(kept), next(kept), chances[:, -1])


def decode(
    choices: Choices,
    chains: list[int],
    certainty: list[float],
    settings: Decoding,
    by_entity: bool,
    rules: Rules,
) -> Links:
    """Links each mention in turn. `chains` numbers the given entities from 1; 0 is none.

    With `by_entity`, the chances of an entity's mentions add up; else the best antecedent wins.
    A mention never joins the entity of one of its rivals, and else follows its bond. Nor does the
    network put it where a later rival's bond leads.
    """
    entities: list[int] = []
    confidences: list[float] = []
    entity_of_chain: dict[int, int] = {}
    chain_of_entity: dict[int, int] = {}
    runners_up = []
    rows = zip(*(each.tolist() for each in choices), chains, strict=True)
    for row, (candidates, chances, none, chain) in enumerate(rows):
        totals: dict[int, float] = {}
        for candidate, chance in zip(candidates, chances, strict=True):
            if candidate >= 0 and chance and not (chain and entities[candidate] in chain_of_entity):
                before = totals.get(entities[candidate], 0.0)
                totals[entities[candidate]] = before + chance if by_entity else max(before, chance)
        rivals = rules.rivals.get(row, ())
        barred = {entities[rival] for rival in rivals if rival < row}
        promised = {entities[bond] for r in rivals if (bond := rules.bonds.get(r, row)) < row < r}
        totals = {e: total for e, total in totals.items() if e not in barred and e not in promised}
        best = max(totals, key=totals.__getitem__, default=row)
        bound = entities[rules.bonds[row]] if row in rules.bonds else None
        if chain in entity_of_chain:
            entity, confidence = entity_of_chain[chain], 1.0
        elif not (bound is None or bound in barred or (chain and bound in chain_of_entity)):
            entity, confidence = bound, max(totals.get(bound, 0.0), _BOUND_CHANCE)
        elif totals and totals[best] > none * settings.new_weight:
            entity, confidence = best, totals[best]
        else:
            entity, confidence = row, none
        if chain:
            entity_of_chain[chain], chain_of_entity[entity] = entity, chain
        entities.append(entity)
        confidences.append(min(confidence, 1.0))
        runners_up += [
            (total, row, other)
            for other, total in totals.items()
            if total > settings.join and other != entity
        ]
    links = Links(entities, confidences)
    _join_singletons(links, runners_up, chain_of_entity, certainty, settings.join, rules.rivals)
    return links


def _join_singletons(
    links: Links,
    runners_up: list[tuple[float, int, int]],
    chain_of_entity: dict[int, int],
    certainty: list[float],
    threshold: float,
    rivals: Mapping[int, list[int]],
) -> None:
    """Where a corpus has no singletons, a mention that is alone has most likely lost its link."""
    entities, confidences = links
    sizes = Counter(entities)
    for chance, *ends in sorted(runners_up, reverse=True):
        for alone, other in (ends, ends[::-1]):
            source, target = entities[alone], entities[other]
            is_barred = (source in chain_of_entity and target in chain_of_entity) or any(
                entities[rival] == target for rival in rivals.get(alone, ())
            )
            if sizes[source] == 1 and not is_barred and chance * certainty[alone] > threshold:
                if source in chain_of_entity:
                    chain_of_entity[target] = chain_of_entity[source]
                entities[alone], confidences[alone] = target, chance
                sizes[target] += 1
                break
