"""A document's mentions as the metrics see them: sets of nodes, grouped into entities.

Two files of one notation are taken as placed: an empty node is a node like any other, as it is
for the official scorers. But notations disagree on where a zero stands, and ITCC gives it no place
at all. So otherwise both sides are laid out anew, by owner: an overt mention is its words, and a
zero follows the word that owns it, the possessor first, as in CorefUD's Turkish.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace

from schemas.document import MARKER_TAGS, Document, Mention
from schemas.sentence import NodeId, Sentence

OVERT, POSSESSOR, UNKNOWN = "overt", "possessor", "unknown"
_KIND_NAMES = {"A": "subject", "P": POSSESSOR, "Obj": "object", None: UNKNOWN}
KINDS = tuple(_KIND_NAMES.values())

# A word is its id, and an empty node lies a few steps behind its word. A power of two is exact.
_STEP = 2.0**-20
# Laid out by owner, empty nodes that are no zero keep clear of those that are.
_ELLIPSIS = 0.5

Dependencies = frozenset[tuple[Hashable, str]]
Owners = Mapping[tuple[int, NodeId], int]


@dataclass(slots=True)
class Span:
    """One mention. `kind` and `person` are filled in only for a described document."""

    mention: Mention
    sentence: int
    nodes: tuple[float, ...]  # what must be equal in an exact match
    extent: tuple[float, ...]  # what mention overlap counts: also the zeros between its words
    head: float
    is_zero: bool = False
    dependencies: Dependencies = frozenset()  # (parent, relation)
    kind: str = OVERT
    person: str | None = None

    @property
    def position(self) -> tuple[int, float, float, int]:
        return self.sentence, self.nodes[0], self.nodes[-1], len(self.nodes)


Entities = list[list[Span]]


def as_placed(document: Document, *, described: bool) -> list[Span]:
    """The mentions with their empty nodes where the source put them."""
    spans = []
    for mention in (*document.mentions, *document.repeats):
        if not mention.empty_nodes:
            spans.append(_of_words(mention))
            continue
        nodes = tuple(map(_node, mention.nodes))
        head = mention.head or mention.nodes[0]
        span = Span(mention, mention.sentence, nodes, nodes, _node(head))
        if head[1]:
            span.is_zero = True
            span.dependencies = _dependencies(document.sentences[mention.sentence], head)
        spans.append(span)
    if described:
        _describe([span for span in spans if span.is_zero], document)
    return spans


def by_owner(document: Document, other: Document) -> list[Span]:
    """The mentions laid out by owner. `other` may know the owner of a zero that has none here."""
    spans, zeros = [], []
    for mention in (*document.mentions, *document.repeats):
        if mention.words:
            spans.append(_of_words(mention))
        elif mention.is_zero:
            zeros.append(Span(mention, mention.sentence, (), (), 0, is_zero=True))
        else:
            nodes = tuple(_node(node) + _ELLIPSIS for node in mention.empty_nodes)
            spans.append(Span(mention, mention.sentence, nodes, nodes, nodes[0]))
    if zeros:
        _describe(zeros, document)
        _follow_owners(zeros, _owners(other))
        _enclose(spans, zeros)
    return spans + zeros


def entities(spans: Iterable[Span]) -> Entities:
    """Groups mentions by entity, in the order given."""
    groups: dict[str, list[Span]] = {}
    for span in spans:
        groups.setdefault(span.mention.entity, []).append(span)
    return list(groups.values())


def in_official_order(spans: list[Span], conll_rules: bool) -> list[Span]:
    """Sorts mentions as a scorer meets them, which decides the fate of a span in two entities."""
    if conll_rules:
        return sorted(spans, key=lambda s: (s.sentence, s.nodes[0], len(s.nodes) > 1))
    return sorted(
        spans, key=lambda s: (s.sentence, s.nodes[0], -len(s.nodes), s.nodes[-1], s.mention.entity)
    )


def _node(node: NodeId) -> float:
    return node[0] + node[1] * _STEP


def _of_words(mention: Mention) -> Span:
    words, head = mention.words, mention.head
    return Span(
        mention, mention.sentence, words, words, head[0] if head and not head[1] else words[0]
    )


def _dependencies(sentence: Sentence, node_id: NodeId) -> Dependencies:
    column = next((node.deps for node in sentence.empty_nodes if node.id == node_id), "_")
    items = (item.partition(":") for item in column.split("|") if item != "_")
    return frozenset((parent, relation) for parent, _, relation in items)


def _describe(zeros: list[Span], document: Document) -> None:
    """Tells each zero's kind and person, from its owner's morphology if it has no tag yet."""
    from transforms.morphology.markers import detect_markers
    from transforms.morphology.zero_tags import kind_of

    tagged = [span.mention for span in zeros]
    if any(mention.tag is None for mention in tagged):
        tagged = [replace(mention) for mention in tagged]  # The caller's stay as they are.
        detect_markers(replace(document, mentions=tagged, other_layers={}))
    for span, mention in zip(zeros, tagged, strict=True):
        span.kind = _KIND_NAMES[kind_of(mention, document.sentences[mention.sentence])]
        span.person = mention.tag[1:] if mention.tag in MARKER_TAGS else None


def _owners(document: Document) -> Owners:
    return {
        (mention.sentence, mention.empty_nodes[0]): mention.owner
        for mention in document.mentions
        if mention.is_zero and mention.empty_nodes and mention.owner
    }


def _follow_owners(zeros: list[Span], known: Owners) -> None:
    """Gives each zero a node behind its owner. One that has no owner stays behind its word."""
    taken: Counter[tuple[int, int]] = Counter()
    nodes: dict[Hashable, float] = {}
    for span in sorted(zeros, key=lambda zero: zero.kind != POSSESSOR):
        mention = span.mention
        place = mention.empty_nodes[0] if mention.empty_nodes else None
        owner = mention.owner or (place and known.get((span.sentence, place)))
        word = owner or (place[0] if place else 0)
        # One empty node is one zero, even in two entities; so is one marker given twice in one.
        marker = id(mention) if mention.tag in (None, "Pro") else (mention.entity, mention.tag)
        identity = (span.sentence, word, place or marker)
        if identity not in nodes:
            taken[span.sentence, word] += 1
            nodes[identity] = _node((word, taken[span.sentence, word]))
        span.head = nodes[identity]
        span.nodes = span.extent = (span.head,)
        span.dependencies = frozenset({(owner, span.kind)} if owner else ())


def _enclose(spans: list[Span], zeros: list[Span]) -> None:
    """Adds to each mention's extent the zeros that lie between two of its words."""
    by_sentence: dict[int, set[float]] = {}
    for zero in zeros:
        by_sentence.setdefault(zero.sentence, set()).add(zero.head)
    for span in spans:
        if len(span.nodes) > 1 and (near := by_sentence.get(span.sentence)):
            inside = [n for n in near if int(n) in span.nodes and int(n) + 1 in span.nodes]
            span.extent = tuple(sorted((*span.nodes, *inside)))
