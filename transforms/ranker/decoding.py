"""Turns the ranker's chances into entities. Two given chains never become one."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from transforms.ranker.card import Decoding
from transforms.ranker.grammar import Rules

_KEPT_CANDIDATES = 8
_LONGEST_PATH, _UNDONE_WITHIN = 50, 100  # mentions; they keep the work linear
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
    links = Links([], [])
    entities, confidences = links
    parents: list[int] = []  # each mention's antecedent, or itself
    entity_of_chain: dict[int, int] = {}
    chain_of_entity: dict[int, int] = {}
    runners_up = []
    rows = zip(*(each.tolist() for each in choices), chains, strict=True)
    for row, (candidates, chances, none, chain) in enumerate(rows):
        offered = [(c, p) for c, p in zip(candidates, chances, strict=True) if c >= 0 and p]
        if offered and not chain and row not in rules.bonds:
            for other in rules.coarguments.get(row, ()):
                _part(links, parents, offered, other, chains, rules.bonds)
        totals: dict[int, float] = {}
        for candidate, chance in offered:
            if not (chain and entities[candidate] in chain_of_entity):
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
        chosen = (candidate for candidate, _ in offered if entities[candidate] == entity)
        parents.append(rules.bonds[row] if entity == bound else next(chosen, entity))
        entities.append(entity)
        confidences.append(min(confidence, 1.0))
        runners_up += [
            (total, row, other)
            for other, total in totals.items()
            if total > settings.join and other != entity
        ]
    _join_singletons(links, runners_up, chain_of_entity, certainty, settings.join, rules.rivals)
    return links


def _part(
    links: Links,
    parents: list[int],
    offered: list[tuple[int, float]],
    other: int,
    chains: list[int],
    bonds: Mapping[int, int],
) -> None:
    """If a mention wants the entity of its verb's other argument, one of the links is wrong.

    Where an earlier link between the two is weaker than that wish, it is undone.
    """
    entities, confidences = links
    one, entity = offered[0][0], entities[other]
    if entities[one] != entity:
        return
    wish = sum(chance for row, chance in offered if entities[row] == entity and row != other)
    path: list[int] = []
    while one != other and len(path) < _LONGEST_PATH:
        path.append(max(one, other))
        one, other = min(one, other), parents[path[-1]]
    free = [row for row in path if row not in bonds and len(entities) - row < _UNDONE_WITHIN]
    weakest = min(free, key=confidences.__getitem__, default=None)
    if one != other or weakest is None or confidences[weakest] >= wish:
        return
    moved = {weakest}
    for row in range(weakest + 1, len(entities)):
        if parents[row] in moved:
            moved.add(row)
    if not any(chains[row] for row in moved):
        for row in moved:
            entities[row] = weakest
        parents[weakest], confidences[weakest] = weakest, 1 - confidences[weakest]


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
