"""The metrics of one document, as corefud-scorer counts them.

Those on entities are all read off a sparse table of how many mentions two entities share, so no
pair of mentions or of entities is ever enumerated.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from math import comb
from operator import attrgetter

from transforms.scoring.alignment import Alignment, Pairs, Side, in_text_order
from transforms.scoring.assignment import best_total
from transforms.scoring.counts import LINKS, NON_LINKS, Counts
from transforms.scoring.spans import Span

Overlaps = list[dict[int, int]]
Chains = Sequence[Collection[int]]

_IS_ZERO = attrgetter("is_zero")


def count(alignment: Alignment, metrics: Collection[str]) -> dict[str, Counts]:
    """The counts of the metrics asked for."""
    key, response = alignment.key, alignment.response
    twins = _twins(alignment.pairs)
    recall = _overlaps(key, response, twins)
    precision = _overlaps(response, key, twins)
    tally = {
        name: Counts(*one_way(key, response, recall), *one_way(response, key, precision))
        for name, one_way in (("muc", _muc), ("bcub", _b_cubed), ("lea", _lea))
        if name in metrics
    }
    if "ceafe" in metrics or "ceafm" in metrics:
        chains = [[twins.get(number, number) for number in entity] for entity in key.entities]
        tally |= ceaf(chains, response.entities, metrics)
    if "blanc" in metrics:
        tally |= _blanc(key, response, recall)
    if "mor" in metrics:
        tally["mor"] = _mention_overlap(key, response)
    if "zero" in metrics:
        tally["zero"] = _zero_anaphors(key, response, twins)
    return tally


def _twins(pairs: Pairs) -> Pairs:
    """Each mention's counterpart, where that is another span.

    The official scorer keeps both directions in one table. So where two different zeros have the
    same id in key and response, the response's entry replaces the key's, and it must here too.
    """
    unequal = {gold: found for gold, found in pairs.items() if gold != found}
    return unequal | {found: gold for gold, found in unequal.items()}


def _overlaps(side: Side, other: Side, twins: Pairs) -> Overlaps:
    """For each entity, how many of its mentions fall in each entity of the other side."""
    table = []
    for entity in side.entities:
        shared: dict[int, int] = {}
        for number in entity:
            target = other.entity_of.get(twins.get(number, number))
            if target is not None:
                shared[target] = shared.get(target, 0) + 1
        table.append(shared)
    return table


def _muc(side: Side, _: Side, overlaps: Overlaps) -> tuple[float, float]:
    kept = sum(sum(shared.values()) - len(shared) for shared in overlaps)
    return kept, size(side.entities) - len(side.entities)


def _b_cubed(side: Side, _: Side, overlaps: Overlaps) -> tuple[float, float]:
    kept = sum(
        common * common / len(entity)
        for entity, shared in zip(side.entities, overlaps, strict=True)
        for common in shared.values()
    )
    return kept, size(side.entities)


def _lea(side: Side, other: Side, overlaps: Overlaps) -> tuple[float, float]:
    kept = 0.0
    for entity, shared in zip(side.entities, overlaps, strict=True):
        if len(entity) == 1:
            kept += any(len(other.entities[target]) == 1 for target in shared)
        else:
            kept += len(entity) * pairs_within(shared.values()) / comb(len(entity), 2)
    return kept, size(side.entities)


def ceaf(key: Chains, response: Chains, metrics: Collection[str]) -> dict[str, Counts]:
    """CEAF-e and CEAF-m, as far as asked for. Both official scorers count them alike."""
    homes = chains_of(response)
    overlaps = []
    for chain in key:
        shared: dict[int, int] = {}
        for number in chain:
            for target in homes.get(number, ()):
                shared[target] = shared.get(target, 0) + 1
        overlaps.append(shared)
    tally = {}
    if "ceafe" in metrics:
        similarities = [
            {j: 2 * common / (len(chain) + len(response[j])) for j, common in shared.items()}
            for chain, shared in zip(key, overlaps, strict=True)
        ]
        total = best_total(similarities, len(response))
        tally["ceafe"] = Counts(total, len(key), total, len(response))
    if "ceafm" in metrics:
        total = best_total(overlaps, len(response))
        tally["ceafm"] = Counts(total, size(key), total, size(response))
    return tally


def _blanc(key: Side, response: Side, overlaps: Overlaps) -> dict[str, Counts]:
    by_key = [sum(shared.values()) for shared in overlaps]
    by_response = [0] * len(response.entities)
    links = 0
    for shared in overlaps:
        for target, common in shared.items():
            by_response[target] += common
            links += comb(common, 2)
    non_links = comb(sum(by_key), 2) - pairs_within(by_key) - pairs_within(by_response) + links
    key_links = pairs_within(map(len, key.entities))
    response_links = pairs_within(map(len, response.entities))
    return {
        LINKS: Counts(links, key_links, links, response_links),
        NON_LINKS: Counts(
            non_links,
            comb(size(key.entities), 2) - key_links,
            non_links,
            comb(size(response.entities), 2) - response_links,
        ),
    }


def _mention_overlap(key: Side, response: Side) -> Counts:
    """The nodes shared under the pairing of mentions that shares most, whatever the match mode."""
    gold, found = _all_mentions(key), _all_mentions(response)
    # Pairing equal spans first never lowers the total, and leaves little to search.
    waiting = {number: index for index, (number, _) in enumerate(found)}
    common, missed, taken = 0.0, [], set()
    for number, span in gold:
        index = waiting.pop(number, None)
        if index is not None and found[index][1].extent == span.extent:
            common += len(span.extent)
            taken.add(index)
        else:
            missed.append(span)

    extra = [span for index, (_, span) in enumerate(found) if index not in taken]
    sentences = {span.sentence for span in missed}
    covering = defaultdict(list)
    for column, span in enumerate(extra):
        for node in span.extent if span.sentence in sentences else ():
            covering[span.sentence, node].append(column)
    weights = []
    for span in missed:
        shared: dict[int, int] = {}
        for node in span.extent:
            for column in covering.get((span.sentence, node), ()):
                shared[column] = shared.get(column, 0) + 1
        if shared:
            weights.append(shared)
    in_key, in_response = (common + sum([len(s.extent) for s in rest]) for rest in (missed, extra))
    common += best_total(weights, len(extra))
    return Counts(common, in_key, common, in_response)


def _all_mentions(side: Side) -> list[tuple[int, Span]]:
    return [each for entity in side.entities for each in entity.items()]


def _zero_anaphors(key: Side, response: Side, twins: Pairs) -> Counts:
    """A zero is right if the response has it in one entity with an earlier mention of its own."""
    gold, found = _with_zeros(key), _with_zeros(response)
    if not (gold or found):
        return Counts()
    openers = {_opener(entity) for entity in response.entities}
    right = wrong = unlinked = 0
    judged = set()
    for entity in gold:
        earlier: set[int | None] = set()
        for rank, number in enumerate(in_text_order(entity)):
            # Unlike the other metrics, the official one prefers the same position to the twin.
            twin = number if number in response.entity_of else twins.get(number, -1)
            target = response.entity_of.get(twin)
            if rank and entity[number].is_zero:
                judged.add(twin)
                if target is None or twin in openers:
                    unlinked += 1
                elif target in earlier:
                    right += 1
                else:
                    wrong += 1
            earlier.add(target)
    extra = sum(
        span.is_zero and number not in openers and number not in judged
        for entity in found
        for number, span in entity.items()
    )
    return Counts(right, right + wrong + unlinked, right, right + wrong + extra)


def _with_zeros(side: Side) -> list[dict[int, Span]]:
    return [entity for entity in side.entities if any(map(_IS_ZERO, entity.values()))]


def _opener(entity: dict[int, Span]) -> int:
    """Mentions come by sentence, so only those of the first one need be compared."""
    first = next(iter(entity.values())).sentence
    rivals = {number: span for number, span in entity.items() if span.sentence == first}
    return in_text_order(rivals)[0] if len(rivals) > 1 else next(iter(rivals))


def chains_of(chains: Chains) -> dict[int, list[int]]:
    """The chains that each mention is in, in order, each once."""
    homes: dict[int, list[int]] = {}
    for index, chain in enumerate(chains):
        for number in chain:
            if number not in homes:
                homes[number] = [index]
            elif homes[number][-1] != index:
                homes[number].append(index)
    return homes


def size(chains: Chains) -> int:
    """The number of mentions."""
    return sum(map(len, chains))


def pairs_within(sizes: Iterable[int]) -> int:
    """The number of pairs that lie inside one group, for groups of these sizes."""
    return sum([n * (n - 1) for n in sizes]) // 2
