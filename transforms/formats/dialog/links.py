"""Finds a layer's entities from its directed links.

A link puts an anaphor into its antecedent's entity. Links from one mention to several entities are
a split antecedent: the mention starts an entity of its own, made up of those. An entity that the
file names keeps its name and never merges with another named one. The others are named after their
anchor, or `e1`, `e2` … in the order of the text. A link to no mention is dropped and counted.
"""

from collections.abc import Iterator
from itertools import count

from schemas.errors import FormatError, excerpt
from transforms.formats.dialog.labels import Label
from transforms.formats.source import Source

DANGLING = "dangling links"


class _Groups:
    """Disjoint sets of mentions, each with at most one name."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        first: dict[str, int] = {}
        self.parents = [first.setdefault(name, i) if name else i for i, name in enumerate(names)]

    def root(self, index: int) -> int:
        while self.parents[index] != index:
            self.parents[index] = self.parents[self.parents[index]]
            index = self.parents[index]
        return index

    def join(self, one: int, other: int) -> bool:
        low, high = sorted((self.root(one), self.root(other)))
        if low != high and self.names[low] and self.names[high]:
            return False
        self.parents[high] = low
        self.names[low] = self.names[low] or self.names[high]
        return True


def link_entities(labels: list[Label], source: Source) -> None:
    """Sets each mention's entity and split antecedents. The labels are in the text's order."""
    targets = _resolve_links(labels, source)
    groups = _Groups([label.mention.entity for label in labels])
    # Whether several links lead to one entity shows only after the single ones are followed.
    for index in sorted(range(len(labels)), key=lambda index: len(targets[index]) > 1):
        is_identity = len(set(map(groups.root, targets[index]))) == 1
        if is_identity and not groups.join(index, targets[index][0]):
            source.losses["links that `entity` contradicts, which join nothing"] += 1
    taken = set(groups.names)
    reserved = taken | {label.anchor for label in labels}
    fresh: Iterator[str] = (name for n in count(1) if (name := f"e{n}") not in reserved)
    for index, label in enumerate(labels):
        root = groups.root(index)
        if not groups.names[root]:
            is_free = label.anchor and label.anchor not in taken
            groups.names[root] = str(label.anchor) if is_free else next(fresh)
            taken.add(groups.names[root])
        label.mention.entity = groups.names[root]
    for label, ends in zip(labels, targets, strict=True):
        mention = label.mention
        if label.states_split:
            known = tuple(entity for entity in mention.split_antecedents if entity in taken)
            if lost := len(mention.split_antecedents) - len(known):
                source.losses[DANGLING] += lost
            mention.split_antecedents = known
            continue
        parts = dict.fromkeys(labels[end].mention.entity for end in ends)
        parts.pop(mention.entity, None)
        if len(parts) > 1:
            mention.split_antecedents = tuple(parts)


def _resolve_links(labels: list[Label], source: Source) -> list[list[int]]:
    """Gives each label's antecedents as indices, and leaves only those in its mention."""
    index_of: dict[str, int] = {}
    for index, label in enumerate(labels):
        if label.mention.id and index_of.setdefault(label.mention.id, index) != index:
            raise FormatError(f"two mentions of one layer have the id {excerpt(label.mention.id)}")
    for index, label in enumerate(labels):
        if label.anchor and index_of.setdefault(label.anchor, index) == index:
            label.mention.id = label.mention.id or label.anchor
    targets = []
    for index, label in enumerate(labels):
        found = [index_of.get(end, index) for end in label.mention.antecedents]
        if index in found:
            source.losses[DANGLING] += found.count(index)
        ends = list(dict.fromkeys(end for end in found if end != index))
        label.mention.antecedents = tuple(str(labels[end].mention.id) for end in ends)
        targets.append(ends)
    return targets
