"""A document's mentions as the metrics see them: sets of nodes, grouped into entities.

Two files of one notation are taken as placed: an empty node is a node like any other, as it is
for the official scorers. But notations disagree on where a zero stands, and ITCC gives it no place
at all. So otherwise both sides are laid out anew, by owner: an overt mention is its words, and a
zero follows the word that owns it, the possessor first, as in CorefUD's Turkish. The zeros of one
owner pair up by kind, and the rest in order.
"""

from collections import deque
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count, filterfalse, pairwise

from schemas.document import MARKER_TAGS, Document, Mention
from schemas.sentence import NodeId

OVERT, UNKNOWN = "overt", "unknown"
_KIND_NAMES = {"P": "possessor", "A": "subject", "Obj": "object", None: UNKNOWN}
KINDS = tuple(_KIND_NAMES.values())

# A word is its id, and an empty node lies a few steps behind its word. A power of two is exact.
_STEP = 2.0**-20
# Laid out by owner, empty nodes that are no zero keep clear of those that are.
_ELLIPSIS = 0.5

Dependencies = frozenset[tuple[Hashable, str]]


@dataclass(slots=True)
class Span:
    """One mention. `kind` and `person` are filled in only for a described document."""

    mention: Mention
    entity: str
    has_head: bool  # or else its first node stands in
    sentence: int
    nodes: tuple[float, ...]  # what must be equal in an exact match
    extent: tuple[float, ...]  # what mention overlap counts: also the zeros between its words
    head: float
    is_zero: bool = False
    dependencies: Dependencies = frozenset()  # (parent, relation)
    kind: str = OVERT
    person: str | None = None
    inferred_from: str | None = None  # where they came from, if its own side did not say

    @property
    def position(self) -> tuple[int, float, float, int]:
        return self.sentence, self.nodes[0], self.nodes[-1], len(self.nodes)


Entities = list[list[Span]]
Copies = list[Span]  # one zero, as often as it was given


def as_placed(document: Document, *, described: bool) -> list[Span]:
    """The mentions with their empty nodes where the source put them."""
    spans = []
    for mention in (*document.mentions, *document.repeats):
        if not mention.empty_nodes:
            spans.append(_of_words(mention))
            continue
        nodes = tuple(map(place_of, mention.nodes))
        head = mention.head or mention.nodes[0]
        span = _span(mention, nodes, place_of(head))
        if head[1]:
            node = document.sentences[mention.sentence].empty_node(head)
            span.is_zero, span.dependencies = True, dependencies_in(node.deps if node else "_")
        spans.append(span)
    if described:
        describe([span for span in spans if span.is_zero], document)
    return spans


def by_owner(key: Document, response: Document, *, by_kind: bool) -> tuple[list[Span], list[Span]]:
    """Both sides laid out by owner, so that zeros that stand for each other have one node."""
    (gold, gold_zeros), (found, found_zeros) = _taken_apart(key), _taken_apart(response)
    in_key, in_response = _by_word(gold_zeros, response), _by_word(found_zeros, key)
    for place in in_key.keys() | in_response.keys():
        ours, theirs = in_key.get(place, []), in_response.get(place, [])
        for zeros, ranks in ((ours, range(len(ours))), (theirs, _ranks(ours, theirs, by_kind))):
            for copies, rank in zip(zeros, ranks, strict=True):
                for span in copies:
                    span.head = place_of((place[1], rank + 1))
                    span.nodes = span.extent = (span.head,)
    _enclose(gold, gold_zeros)
    _enclose(found, found_zeros)
    return gold + gold_zeros, found + found_zeros


def entities(spans: Iterable[Span]) -> Entities:
    """Groups mentions by entity, in the order given."""
    groups: dict[str, list[Span]] = {}
    for span in spans:
        groups.setdefault(span.entity, []).append(span)
    return list(groups.values())


def in_official_order(spans: list[Span], conll_rules: bool) -> list[Span]:
    """Sorts mentions as a scorer meets them, which decides the fate of a span in two entities."""
    if conll_rules:
        return sorted(spans, key=lambda s: (s.sentence, s.nodes[0], len(s.nodes) > 1))
    return sorted(
        spans, key=lambda s: (s.sentence, s.nodes[0], -len(s.nodes), s.nodes[-1], s.entity)
    )


def place_of(node: NodeId) -> float:
    return node[0] + node[1] * _STEP


def _span(mention: Mention, nodes: tuple[float, ...], head: float, is_zero: bool = False) -> Span:
    has_head = mention.head is not None
    return Span(mention, mention.entity, has_head, mention.sentence, nodes, nodes, head, is_zero)


def _of_words(mention: Mention) -> Span:
    words, head = mention.words, mention.head
    return _span(mention, words, head[0] if head and not head[1] else words[0])


@lru_cache(maxsize=1 << 12)
def dependencies_in(column: str) -> Dependencies:
    items = (item.partition(":") for item in column.split("|") if item != "_")
    return frozenset((parent, relation) for parent, _, relation in items)


def describe(zeros: list[Span], document: Document) -> None:
    """Tells each zero's kind and person, from its owner's morphology if it has no tag yet."""
    from transforms.analysis.markers import detect_markers
    from transforms.analysis.zero_tags import kind_of

    tagged = [span.mention for span in zeros]
    if any(mention.tag is None for mention in tagged):
        tagged = [replace(mention) for mention in tagged]  # The caller's stay as they are.
        detect_markers(replace(document, mentions=tagged, other_layers={}))
    for span, mention in zip(zeros, tagged, strict=True):
        span.kind = _KIND_NAMES[kind_of(mention, document.sentences[mention.sentence])]
        span.person = mention.tag[1:] if mention.tag in MARKER_TAGS else None


def _taken_apart(document: Document) -> tuple[list[Span], list[Span]]:
    """The mentions that are no zero, and the zeros, which have no node yet."""
    spans, zeros = [], []
    for mention in (*document.mentions, *document.repeats):
        if mention.words:
            spans.append(_of_words(mention))
        elif mention.is_zero:
            zeros.append(_span(mention, (), 0, is_zero=True))
        else:
            nodes = tuple(place_of(node) + _ELLIPSIS for node in mention.empty_nodes)
            spans.append(_span(mention, nodes, nodes[0]))
    describe(zeros, document)
    return spans, zeros


def _by_word(zeros: list[Span], other: Document) -> dict[tuple[int, int], list[Copies]]:
    """Each word's zeros, by kind. One without an owner takes that of `other`'s in its place."""
    owners = {(m.sentence, m.empty_nodes): m.owner for m in other.mentions if m.empty_nodes}
    words: dict[tuple[int, int], dict[Hashable, Copies]] = {}
    for span in sorted(zeros, key=lambda zero: KINDS.index(zero.kind)):
        mention = span.mention
        owner = mention.owner or owners.get((span.sentence, mention.empty_nodes))
        span.dependencies = frozenset({(owner, span.kind)} if owner else ())
        word = owner or (mention.empty_nodes[0][0] if mention.empty_nodes else 0)
        # One empty node is one zero, even in two entities; so is one marker given twice in one.
        marker = id(mention) if mention.tag in (None, "Pro") else (mention.entity, mention.tag)
        own = words.setdefault((span.sentence, word), {})
        own.setdefault(mention.empty_nodes or marker, []).append(span)
    return {place: list(own.values()) for place, own in words.items()}


def _ranks(key: list[Copies], response: list[Copies], by_kind: bool) -> list[int]:
    """For each of a word's zeros, which of the key's it is: one of its kind, or else the next."""
    waiting: dict[str, deque[int]] = {}
    for rank, (zero, *_) in enumerate(key):
        if by_kind and zero.kind != UNKNOWN:
            waiting.setdefault(zero.kind, deque()).append(rank)
    alike = [same.popleft() if (same := waiting.get(zero.kind)) else None for zero, *_ in response]
    rest = filterfalse(set(alike).__contains__, count())
    return [next(rest) if rank is None else rank for rank in alike]


def _enclose(spans: list[Span], zeros: list[Span]) -> None:
    """Adds to each mention's extent the zeros that lie between two of its words."""
    behind: dict[tuple[int, float], set[float]] = {}
    for zero in zeros:
        behind.setdefault((zero.sentence, int(zero.head)), set()).add(zero.head)
    for span in spans:
        inside = [
            node
            for word, following in pairwise(span.nodes)
            if following == word + 1
            for node in behind.get((span.sentence, word), ())
        ]
        if inside:
            span.extent = tuple(sorted((*span.nodes, *inside)))
