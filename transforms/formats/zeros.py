"""Gives zeros a place as empty nodes, for the notations that need one."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace

from schemas.document import MARKER_TAGS, Mention
from schemas.sentence import EmptyNode, NodeId, Sentence, format_pairs


def after_owner(zero: Mention) -> int:
    return zero.owner or 0


def place_zeros(
    sentence: Sentence, mentions: list[Mention], after: Callable[[Mention], int] = after_owner
) -> tuple[Sentence, list[Mention]]:
    """Returns copies in which each zero has an empty node, behind the word that `after` names.

    A new node belongs to another mention exactly when it lies between two of its words.
    """
    if all(mention.words or mention.empty_nodes for mention in mentions):
        return sentence, mentions
    taken = Counter(node.id[0] for node in sentence.empty_nodes)
    new: dict[int, EmptyNode] = {}
    for index, mention in enumerate(mentions):
        if not (mention.words or mention.empty_nodes):
            word = after(mention)
            taken[word] += 1
            new[index] = zero_node(mention, (word, taken[word]))
    ids = [node.id for node in new.values()]
    placed = [
        replace(mention, empty_nodes=(new[index].id,), head=new[index].id)
        if index in new
        else _enclose(mention, ids)
        for index, mention in enumerate(mentions)
    ]
    return replace(sentence, empty_nodes=sorted([*sentence.empty_nodes, *new.values()])), placed


def separate_twins(mentions: list[Mention], losses: Counter[str]) -> list[Mention]:
    """Makes a zero of a labelled stem whose words a longer mention has: `[[masa]daki]`.

    CorefUD forbids two mentions of the same nodes.
    """
    labelled = [(m.span[0] - m.span[1], i) for i, m in enumerate(mentions) if m.span and m.words]
    separate, taken = mentions.copy(), set()
    for _, index in sorted(labelled):
        twin = mentions[index]
        if twin.words in taken:
            losses["words of a mention that another has too, now a zero"] += 1
            separate[index] = replace(twin, kind="zero", words=(), head=None, owner=twin.words[-1])
        taken.add(twin.words)
    return separate


def _enclose(mention: Mention, ids: list[NodeId]) -> Mention:
    if len(mention.words) + len(mention.empty_nodes) < 2:
        return mention
    before = {*mention.words, *(word for word, _ in mention.empty_nodes)}
    inside = [node for node in ids if node[0] in before and node[0] + 1 in mention.words]
    if not inside:
        return mention
    return replace(mention, empty_nodes=tuple(sorted([*mention.empty_nodes, *inside])))


def zero_node(zero: Mention, node_id: NodeId) -> EmptyNode:
    """Writes a zero's owner, kind and person into the columns of an empty node."""
    tag = zero.tag or "Pro"
    features = {"PronType": "Prs"}
    relation = "obj" if tag == "Obj" else "dep"
    if tag in MARKER_TAGS:
        features |= {"Person": tag[1], "Number": "Sing" if tag.endswith("sg") else "Plur"}
        relation = "nsubj" if tag[0] == "A" else "nmod:poss"
    elif zero.role == "subj":
        relation = "nsubj"
    deps = f"{zero.owner or 0}:{relation}"
    return EmptyNode(node_id, upos="PRON", feats=format_pairs(features), deps=deps)


def owner_of(node: EmptyNode, sentence: Sentence) -> int | None:
    """Gives the word that an empty node hangs on, through any other empty nodes."""
    for _ in range(len(sentence.empty_nodes)):
        parent = node.deps.partition(":")[0]
        if parent.isdecimal():
            return int(parent) or None
        above = [each for each in sentence.empty_nodes if "{}.{}".format(*each.id) == parent]
        if not above:
            break
        node = above[0]
    return None


def without_nodes(
    sentence: Sentence, gone: Collection[NodeId]
) -> tuple[Sentence, dict[NodeId, NodeId]]:
    """Gives a sentence without some of its empty nodes, and the new id of each that is left."""
    kept = [node for node in sentence.empty_nodes if node.id not in gone]
    seen: Counter[int] = Counter()
    moved: dict[NodeId, NodeId] = {}
    for node in kept:
        seen[node.id[0]] += 1
        moved[node.id] = (node.id[0], seen[node.id[0]])
    names = {"{}.{}".format(*old): "{}.{}".format(*new) for old, new in moved.items()}

    def repaired(deps: str, otherwise: str) -> str:
        arcs = [arc.partition(":") for arc in deps.split("|")]
        left = [names.get(h, h) + colon + r for h, colon, r in arcs if "." not in h or h in names]
        return "|".join(left) or otherwise

    arcs = zip(sentence.deps, sentence.heads, sentence.deprels, strict=True)
    deps = [repaired(deps, f"{head or 0}:{relation}") for deps, head, relation in arcs]
    nodes = [n._replace(id=moved[n.id], deps=repaired(n.deps, "0:root")) for n in kept]
    return replace(sentence, deps=deps, empty_nodes=nodes), moved
