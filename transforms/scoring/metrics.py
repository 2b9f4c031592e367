"""The metrics of one document, as corefud-scorer counts them.

Those on entities are all read off a sparse table of how many mentions two entities share, so no
pair of mentions or of entities is ever enumerated.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from math import comb

from transforms.scoring.alignment import Alignment, Pairs, Side, in_text_order
from transforms.scoring.assignment import best_total
from transforms.scoring.counts import LINKS, NON_LINKS, Counts
from transforms.scoring.spans import Span

Overlaps = list[dict[int, int]]
Chains = Sequence[Collection[int]]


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
    gold, found = _all_spans(key), _all_spans(response)
    # Pairing equal spans first never lowers the total, and leaves little to search.
    waiting: dict[object, list[Span]] = {}
    for span in found:
        waiting.setdefault((span.sentence, span.extent), []).append(span)
    common, missed = 0.0, []
    for span in gold:
        if equal := waiting.get((span.sentence, span.extent)):
            common += len(equal.pop().extent)
        else:
            missed.append(span)

    extra = [span for spans in waiting.values() for span in spans]
    covering = defaultdict(list)
    for column, span in enumerate(extra):
        for node in span.extent:
            covering[span.sentence, node].append(column)
    weights = []
    for span in missed:
        shared: dict[int, int] = {}
        for node in span.extent:
            for column in covering.get((span.sentence, node), ()):
                shared[column] = shared.get(column, 0) + 1
        weights.append(shared)
    common += best_total(weights, len(extra))
    return Counts(
        common, sum(len(s.extent) for s in gold), common, sum(len(s.extent) for s in found)
    )


def _all_spans(side: Side) -> list[Span]:
    return [span for entity in side.entities for span in entity.values()]


def _zero_anaphors(key: Side, response: Side, twins: Pairs) -> Counts:
    """A zero is right if the response has it in one entity with an earlier mention of its own."""
    if not any(span.is_zero for side in (key, response) for span in _all_spans(side)):
        return Counts()
    openers = {in_text_order(entity)[0] for entity in response.entities}
    right = wrong = unlinked = 0
    judged = set()
    for entity in key.entities:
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
        for entity in response.entities
        for number, span in entity.items()
    )
    return Counts(right, right + wrong + unlinked, right, right + wrong + extra)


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
    return sum(n * (n - 1) for n in sizes) // 2
