"""The metrics of one document, as `scorer.pl` 8.01 counts them.

Without repeated spans the counts are corefud-scorer's. With them:

- The key keeps every repeat, and a lookup finds the last entity that holds the span.
- The response keeps only the first copy of a span that the key has, and every copy of any other.
- BLANC counts sets of links, so a span given twice is linked, or not linked, to itself.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from math import comb

from transforms.scoring.alignment import Alignment
from transforms.scoring.counts import LINKS, NON_LINKS, Counts
from transforms.scoring.metrics import Chains, ceaf, chains_of, pairs_within, size

METRICS = ("muc", "bcub", "ceafe", "ceafm", "blanc")
MOST_REPEATS = 10

Homes = dict[int, list[int]]


def count(alignment: Alignment, metrics: Collection[str]) -> dict[str, Counts]:
    """The counts of those metrics asked for that `scorer.pl` has."""
    key, response = alignment.key.with_repeats, _response_chains(alignment)
    homes = chains_of(key)
    tally = ceaf(key, response, metrics)
    if "muc" in metrics:
        tally["muc"] = _muc(key, response, homes)
    if "bcub" in metrics:
        tally["bcub"] = _b_cubed(key, response, homes)
    if "blanc" in metrics:
        tally |= _blanc(key, response, homes)
    return tally


def _response_chains(alignment: Alignment) -> list[list[int]]:
    """The response in the key's numbers, with negative ones for mentions that the key lacks."""
    in_key = {found: gold for gold, found in alignment.pairs.items()}
    seen = set()
    chains = []
    for listed in alignment.response.with_repeats:
        chain = []
        for number in listed:
            if number not in in_key:
                chain.append(-1 - number)
            elif number not in seen:
                seen.add(number)
                chain.append(in_key[number])
        if chain:
            chains.append(chain)
    return chains


def _muc(key: Chains, response: Chains, homes: Homes) -> Counts:
    links = 0
    for chain in response:
        targets = [homes[number][-1] for number in chain if number in homes]
        links += len(targets) - len(set(targets))
    return Counts(links, size(key) - len(key), links, size(response) - len(response))


def _b_cubed(key: Chains, response: Chains, homes: Homes) -> Counts:
    recalled = correct = 0.0
    for chain in response:
        found = [homes[number] for number in chain if number in homes]
        shared = Counter(target for targets in found for target in targets)
        for *_, target in found:
            recalled += shared[target] / len(key[target])
            correct += shared[target] / len(chain)
    return Counts(recalled, size(key), correct, size(response))


def _blanc(key: Chains, response: Chains, homes: Homes) -> dict[str, Counts]:
    response_homes = chains_of(response)
    key_links, key_non_links = _distinct_links(key, homes)
    response_links, response_non_links = _distinct_links(response, response_homes)
    # A mention that both sides have is in just one chain of the response.
    common = [(homes[n], chains[0]) for n, chains in response_homes.items() if n in homes]
    links = _pairs_that_meet([[(gold, found) for gold in golds] for golds, found in common])
    in_one = [(golds[0], found) for golds, found in common if len(golds) == 1]
    non_links = (
        comb(len(common), 2)
        - _equal_pairs(gold for gold, _ in in_one)
        - _equal_pairs(found for _, found in common)
        + _equal_pairs(in_one)
    )
    return {
        LINKS: Counts(links, key_links, links, response_links),
        NON_LINKS: Counts(non_links, key_non_links, non_links, response_non_links),
    }


def _distinct_links(chains: Chains, homes: Homes) -> tuple[int, int]:
    """How many different pairs of spans lie within a chain, and how many across two."""
    doubled = {n for chain in chains for n, times in Counter(chain).items() if times > 1}
    in_one = [places[0] for places in homes.values() if len(places) == 1]
    within = _pairs_that_meet(list(homes.values())) + len(doubled)
    across = comb(len(homes), 2) - _equal_pairs(in_one) + len(homes) - len(in_one)
    return within, across


def _pairs_that_meet(memberships: Sequence[Sequence[Hashable]]) -> int:
    """The number of pairs of members that have a group in common."""
    only_in = Counter(groups[0] for groups in memberships if len(groups) == 1)
    total = pairs_within(only_in.values())
    earlier: dict[Hashable, set[int]] = defaultdict(set)
    for member, groups in enumerate(memberships):
        if len(groups) > 1:
            total += sum(only_in[group] for group in groups)
            total += len(set().union(*(earlier[group] for group in groups)))
            for group in groups:
                earlier[group].add(member)
    return total


def _equal_pairs(values: Iterable[Hashable]) -> int:
    return pairs_within(Counter(values).values())
