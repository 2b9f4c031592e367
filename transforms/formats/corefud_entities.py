"""CorefUD's `Entity=`, `SplitAnte=` and `Bridge=`, for one sentence at a time.

`(e1-person-2` opens a mention, `e1)` closes it and `(e1--1)` is one node. The head counts from 1
over all parts of a discontinuous mention (`(e1[1/2]` … `e1[1/2])`), empty nodes included.
`SplitAnte=e3<e9,e4<e9` and `Bridge=e1<e5:subset` stand where a mention of the right-hand entity
starts. A mention of a single empty node is a zero, unless that node is ellipsis.
"""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from schemas.document import Mention
from schemas.errors import FormatError, excerpt
from schemas.sentence import NodeId, Sentence
from transforms.formats.brackets import OpenBrackets, Span, bracket_chunks, runs
from transforms.formats.corefud_facts import HAS_FACTS, has_facts, read_facts, write_facts
from transforms.formats.zeros import owner_of

_CHUNKS = re.compile(r"\(([^()]+)(\)?)|([^()]+)\)|(.)").findall
_PART = re.compile(r"(.+)\[(\d{1,4})/(\d{1,4})\]").fullmatch
_LINK = re.compile(r"([^<]+)<([^<:]+)(?::(.*))?").fullmatch
_ITEMS = ("Entity=", "Bridge=", "SplitAnte=")


def _misc_in_order(sentence: Sentence) -> list[str]:
    misc = sentence.misc.copy()
    for node in reversed(sentence.empty_nodes):
        misc.insert(node.id[0], node.misc)
    return misc


class _Draft:
    """A mention whose brackets are still being read."""

    __slots__ = ("head", "line", "mention", "parts", "positions", "start")

    def __init__(self, mention: Mention, head: str, line: int, start: int) -> None:
        self.mention = mention
        self.head = head
        self.line = line
        self.start = start
        self.positions: list[int] = []  # from 1, over words and empty nodes
        self.parts = (1, 1)  # the last part seen, and how many there are


def read_mentions(
    sentence: Sentence, index: int, empty_lines: list[int], fields: tuple[str, ...]
) -> list[Mention]:
    """Reads the mentions of the sentence at `index`, given what `# global.Entity` declared."""
    misc, lines = sentence.misc, list(sentence.lines)
    if sentence.empty_nodes:
        misc = _misc_in_order(sentence)
        for node, line in zip(sentence.empty_nodes[::-1], empty_lines[::-1], strict=True):
            lines.insert(node.id[0], line)
    drafts: list[_Draft] = []
    brackets: OpenBrackets[tuple[_Draft, int]] = OpenBrackets()
    links = []
    for position, column in enumerate(misc, 1):
        if column == "_" or not ("Entity=" in column or "<" in column):
            continue
        line = lines[position - 1]
        for item in column.split("|"):
            if not item.startswith(_ITEMS):
                continue
            if item[0] != "E":
                links.append((item, position, line))
                continue
            for opening, closed, label, stray in _CHUNKS(item, 7):
                if opening:
                    label, draft = _open(opening, fields, index, position, line, drafts)
                    if closed:
                        draft.positions.append(position)
                    else:
                        brackets.open(label, (draft, position), line)
                elif stray:
                    raise FormatError(f"unbalanced brackets in {excerpt(item)}", line)
                else:
                    draft, first = brackets.close(label, line)
                    draft.positions += range(first, position + 1)
    brackets.finish()
    nodes = sentence.node_ids if drafts and sentence.empty_nodes else None
    for draft in drafts:
        _finish(draft, sentence, nodes)
    for item, position, line in links:
        _attach_links(item, [each.mention for each in drafts if each.start == position], line)
    return [draft.mention for draft in drafts]


def _open(
    opening: str, fields: tuple[str, ...], index: int, start: int, line: int, drafts: list[_Draft]
) -> tuple[str, _Draft]:
    label, *values = opening.split("-", len(fields) - 1 or 1)
    if not label or len(values) >= len(fields):
        declared = "-".join(fields)
        raise FormatError(f"{excerpt(opening)} does not fit the fields {excerpt(declared)}", line)
    part = _PART(label) if label[-1] == "]" else None
    if part and int(part[2]) > 1:
        wanted = (int(part[2]) - 1, int(part[3]))
        for draft in reversed(drafts):
            if draft.mention.entity == part[1] and draft.parts == wanted:
                draft.parts = (wanted[0] + 1, wanted[1])
                return label, draft
        raise FormatError(f"{excerpt(label)} has no part before it in its sentence", line)
    attributes = dict(zip(fields[1:], values, strict=False))
    head = attributes.pop("head", "")
    draft = _Draft(
        Mention(part[1] if part else label, index, attributes=attributes), head, line, start
    )
    if part:
        draft.parts = (1, int(part[3]))
    drafts.append(draft)
    return label, draft


def _finish(draft: _Draft, sentence: Sentence, nodes: list[NodeId] | None) -> None:
    mention, positions = draft.mention, draft.positions
    if draft.parts != (1, 1):
        if draft.parts[0] != draft.parts[1]:
            raise FormatError(
                f"a mention of {mention.entity} has {draft.parts[0]} of its {draft.parts[1]} parts",
                draft.line,
            )
        positions = sorted(set(positions))
    if head := draft.head:
        if not (head.isdecimal() and len(head) < 9 and 0 < int(head) <= len(positions)):
            raise FormatError(
                f"head {excerpt(head)} is out of range: "
                f"the mention of {mention.entity} has {len(positions)} nodes",
                draft.line,
            )
        position = positions[int(head) - 1]
        mention.head = nodes[position - 1] if nodes else (position, 0)
    if nodes is None:
        mention.words = tuple(positions)
    else:
        own = [nodes[position - 1] for position in positions]
        mention.words = tuple([word for word, empty in own if not empty])
        mention.empty_nodes = tuple([node for node in own if node[1]])
    if not mention.words:
        node = next(each for each in sentence.empty_nodes if each.id == mention.empty_nodes[0])
        mention.kind = "zero" if len(positions) == 1 and node.is_pronoun else "ellipsis"
        mention.owner = owner_of(node, sentence)
    if (other := mention.attributes.get("other")) and HAS_FACTS(other):
        read_facts(mention, other)


def _attach_links(item: str, starting: list[Mention], line: int) -> None:
    name, _, value = item.partition("=")
    for text in value.split(","):
        link = _LINK(text)
        mention = next((each for each in starting if link and each.entity == link[2]), None)
        if not link or not mention:
            raise FormatError(
                f"{name}={excerpt(text)} must be ANTECEDENT<ENTITY, "
                "on a node where a mention of ENTITY starts",
                line,
            )
        if name == "Bridge":
            mention.bridges += ((link[1], link[3] or ""),)
        else:
            mention.split_antecedents += (link[1],)


def write_mentions(
    sentence: Sentence,
    mentions: list[Mention],
    fields: tuple[str, ...],
    entity_id: Callable[[str], str],
    losses: Counter[str],
) -> Sentence:
    """Returns the sentence with a MISC that says `mentions`. Every zero must have a place."""
    nodes = sentence.node_ids if sentence.empty_nodes else None
    position_of = {node: position for position, node in enumerate(nodes or (), 1)}
    spans: list[Span] = []
    links: dict[int, dict[str, list[str]]] = {}
    for mention in mentions:
        positions = [position_of[node] for node in mention.nodes] if nodes else mention.words
        head = ""
        if mention.head:
            head_position = position_of[mention.head] if nodes else mention.head[0]
            head = str(positions.index(head_position) + 1)
        entity = entity_id(mention.entity)
        values = _field_values(mention, head, fields, losses)
        parts = runs(positions)
        for part, (first, last) in enumerate(parts, 1):
            label = entity if len(parts) == 1 else f"{entity}[{part}/{len(parts)}]"
            spans.append((first, last, label + values, label))
        if mention.bridges or mention.split_antecedents:
            here = links.setdefault(positions[0], {"Bridge": [], "SplitAnte": []})
            here["SplitAnte"] += (f"{entity_id(e)}<{entity}" for e in mention.split_antecedents)
            here["Bridge"] += (
                f"{entity_id(antecedent)}<{entity}" + (f":{relation}" if relation else "")
                for antecedent, relation in mention.bridges
            )
    chunks = bracket_chunks(spans, losses)
    misc = _misc_in_order(sentence)
    changed = False
    for position, column in enumerate(misc, 1):
        if position in chunks:
            item = "Entity=" + "".join(chunks[position])
            if position not in links and "<" not in column and item in column.split("|"):
                continue
        elif column == "_" or not ("Entity=" in column or "<" in column):
            continue
        wanted = {"Entity": chunks.get(position, []), **links.get(position, {})}
        misc[position - 1] = _corrected(column, wanted)
        changed = True
    if not changed:
        return sentence
    empty_nodes = [
        node._replace(misc=misc.pop(node.id[0])) for node in sentence.empty_nodes
    ]  # Each pop brings the next node to the index of the word before it.
    return replace(sentence, misc=misc, empty_nodes=empty_nodes)


def _field_values(
    mention: Mention, head: str, fields: tuple[str, ...], losses: Counter[str]
) -> str:
    attributes = mention.attributes.copy()
    if head:
        attributes["head"] = head
    other = attributes.get("other", "")
    if has_facts(mention) or (other and HAS_FACTS(other)):
        if "other" not in fields:
            losses["facts of a mention, where no `other` field is declared"] += 1
        elif (current := write_facts(mention, other)) != other:
            attributes["other"] = current
    values = list(map(attributes.get, fields[1:]))
    while values and values[-1] is None:
        values.pop()
    return "".join([f"-{value or ''}" for value in values])


def _corrected(column: str, wanted: dict[str, list[str]]) -> str:
    """Replaces the coreference items of a MISC column, but for those that already say the same."""
    items = [] if column == "_" else column.split("|")
    for prefix in _ITEMS:
        name = prefix[:-1]
        chunks = wanted.get(name, [])
        new = prefix + ("" if name == "Entity" else ",").join(chunks)
        old = [item for item in items if item.startswith(prefix)]
        if len(old) == 1 and _meaning(old[0]) == _meaning(new):
            continue
        items = [item for item in items if not item.startswith(prefix)]
        if chunks:
            later = (index for index, item in enumerate(items) if item.lower() > prefix.lower())
            items.insert(next(later, len(items)), new)
    return "|".join(items) or "_"


def _meaning(item: str) -> list:
    name, _, value = item.partition("=")
    if name != "Entity":
        return sorted(value.split(","))
    # Order matters only among the unclosed brackets of one entity, and the sort is stable.
    return sorted(
        _CHUNKS(value), key=lambda chunk: ((chunk[0] or chunk[2]).split("-")[0], chunk[1])
    )
