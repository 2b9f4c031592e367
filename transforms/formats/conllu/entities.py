"""CorefUD's `Entity=`, `SplitAnte=` and `Bridge=`, for one sentence at a time.

`(e1-person-2` opens a mention, `e1)` closes it and `(e1--1)` is one node. The head counts from 1
over all parts of a discontinuous mention (`(e1[1/2]` … `e1[1/2])`), empty nodes included.
`SplitAnte=e3<e9,e4<e9` and `Bridge=e1<e5:subset` stand where a mention of the right-hand entity
starts. A mention of a single empty node is a zero, unless that node is ellipsis. Brackets cannot
tell 1-3 and 2-4 of one entity from 1-4 and 2-3, so the later is written as one part a node.
The id is the field `eid` or `GRP`, wherever it is declared: GUM has `(person-1-new` … `1)`.
"""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from schemas.document import Mention
from schemas.errors import FormatError, excerpt
from schemas.sentence import NodeId, Sentence
from transforms.formats.brackets import OpenBrackets, Span, bracket_chunks, runs
from transforms.formats.conllu.facts import HAS_FACTS, has_facts, read_facts, write_facts
from transforms.formats.zeros import owner_of

_ENTITY_ITEMS = re.compile(r"(?<![^|])Entity=([^|]*)").findall
_BRACKETS = re.compile(r"\(([^()-]++)(-?)([^()]*+)(\)?)|([^()]++)\)|([^()]++|.)").findall
_PART = re.compile(r"(.+)\[(\d{1,4})/(\d{1,4})\]").fullmatch
_LINK = re.compile(r"([^<]+)<([^<:]+)(?::(.*))?").fullmatch
_LINKS = ("Bridge=", "SplitAnte=")


@lru_cache(maxsize=1 << 6)
def _id_first(fields: tuple[str, ...]) -> tuple[int, tuple[str, ...]]:
    """Gives the place of the id among the fields, and the fields with it moved to the front."""
    for at, name in enumerate(fields):
        if name.lower() in ("eid", "grp"):
            return at, (name, *fields[:at], *fields[at + 1 :])
    raise FormatError(f"global.Entity declares no eid or GRP field: {excerpt('-'.join(fields))}")


def _with_id_first(item: str, place: int, line: int) -> str:
    def moved(bracket: re.Match[str]) -> str:
        opens, values = bracket[1], bracket[2].split("-")
        if len(values) <= place:
            if opens:
                raise FormatError(f"the mention {excerpt(bracket[0])} has no id", line)
            return bracket[0]
        entity = values.pop(place)
        return "(" + "-".join([entity, *values]) if opens else entity

    return re.sub(r"(\(?)([^()]++)", moved, item)


def _misc_in_order(sentence: Sentence) -> list[str]:
    misc = sentence.misc.copy()
    for node in reversed(sentence.empty_nodes):
        misc.insert(node.id[0], node.misc)
    return misc


class _Fields(NamedTuple):
    """What follows the entity's id in an opening bracket."""

    attributes: dict[str, str]
    head: int  # 0 where none is given
    has_facts: bool


# A corpus has few combinations of type, head and features, so nearly every bracket is a hit.
@lru_cache(maxsize=1 << 14)
def _parse_fields(text: str | None, fields: tuple[str, ...]) -> _Fields:
    values = [] if text is None else text.split("-", max(len(fields) - 2, 0))
    if len(values) >= len(fields):
        raise FormatError(f"{excerpt(text)} does not fit the fields {excerpt('-'.join(fields))}")
    attributes = dict(zip(fields[1:], values, strict=False))
    head = attributes.pop("head", "")
    if head and not (head.isdecimal() and len(head) < 9 and int(head)):
        raise FormatError(f"head {excerpt(head)} is out of range: heads count from 1")
    return _Fields(attributes, int(head or 0), bool(HAS_FACTS(attributes.get("other", ""))))


def read_mentions(
    sentence: Sentence, index: int, empty_lines: list[int], fields: tuple[str, ...]
) -> list[Mention]:
    """Reads the mentions of the sentence at `index`, given what `# global.Entity` declared."""
    misc, lines = sentence.misc, sentence.lines
    id_place, fields = _id_first(fields)
    if sentence.empty_nodes:
        misc, lines = _misc_in_order(sentence), sorted([*lines, *empty_lines])
    # Until a mention is finished, its `words` are positions from 1 over words and empty nodes.
    drafts: list[tuple[Mention, _Fields, int]] = []
    brackets: OpenBrackets[tuple[Mention, int]] = OpenBrackets()
    broken: list[_Parts] = []
    links = []
    for position, column in enumerate(misc, 1):
        if column == "_":
            continue
        if "<" in column:
            links += [(item, position) for item in column.split("|") if item.startswith(_LINKS)]
        for item in _ENTITY_ITEMS(column) if "Entity=" in column else ():
            line = lines[position - 1]
            if id_place:
                item = _with_id_first(item, id_place, line)
            for label, dash, values, closed, closing, stray in _BRACKETS(item):
                if closing:
                    mention, first = brackets.close(closing, line)
                    mention.words += tuple(range(first, position + 1))
                    continue
                if stray:
                    raise FormatError(f"unbalanced brackets in {excerpt('Entity=' + item)}", line)
                try:
                    given = _parse_fields(values if dash else None, fields)
                except FormatError as error:
                    raise FormatError(error.reason, line) from None
                mention = new = Mention(label, index, attributes=given.attributes.copy())
                if label[-1] == "]":
                    mention = _add_part(new, broken, line)
                if mention is new:
                    drafts.append((mention, given, position))
                if closed:
                    mention.words += (position,)
                else:
                    brackets.open(label, (mention, position), line)
    brackets.finish()
    for parts in broken:
        parts.finish()
    nodes = sentence.node_ids if drafts and sentence.empty_nodes else None
    for mention, given, start in drafts:
        if given.head > len(mention.words):
            raise FormatError(
                f"head {given.head} is out of range: "
                f"the mention of {mention.entity} has {len(mention.words)} nodes",
                lines[start - 1],
            )
        if given.head:
            head = mention.words[given.head - 1]
            mention.head = nodes[head - 1] if nodes else (head, 0)
        if nodes:
            set_nodes(mention, [nodes[position - 1] for position in mention.words], sentence)
        if given.has_facts:
            read_facts(mention, given.attributes["other"])
    for item, position in links:
        starting = [mention for mention, _, start in drafts if start == position]
        _attach_links(item, starting, lines[position - 1])
    return [draft[0] for draft in drafts]


@dataclass
class _Parts:
    """A discontinuous mention that is being read."""

    mention: Mention
    line: int
    total: int
    seen: int = 1

    def finish(self) -> None:
        if self.seen != self.total:
            raise FormatError(
                f"a mention of {self.mention.entity} has {self.seen} of its {self.total} parts",
                self.line,
            )
        self.mention.words = tuple(sorted(set(self.mention.words)))


def _add_part(new: Mention, broken: list[_Parts], line: int) -> Mention:
    """Gives the mention that a label such as `e1[2/3]` continues, or else `new`."""
    if not (part := _PART(new.entity)):
        return new
    entity, number, total = part[1], int(part[2]), int(part[3])
    if number <= 1:
        new.entity = entity
        broken.append(_Parts(new, line, total))
        return new
    for parts in reversed(broken):
        if (parts.mention.entity, parts.seen + 1, parts.total) == (entity, number, total):
            parts.seen = number
            return parts.mention
    raise FormatError(f"{excerpt(new.entity)} has no part before it in its sentence", line)


def set_nodes(mention: Mention, nodes: list[NodeId], sentence: Sentence) -> None:
    mention.words = tuple([word for word, empty in nodes if not empty])
    if len(mention.words) < len(nodes):
        mention.empty_nodes = tuple([node for node in nodes if node[1]])
    if not mention.words:
        node = next(each for each in sentence.empty_nodes if each.id == nodes[0])
        mention.kind = "zero" if len(nodes) == 1 and node.is_pronoun else "ellipsis"
        mention.owner = owner_of(node, sentence)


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
    id_place, fields = _id_first(fields) if mentions else (0, fields)
    spans: list[Span] = []
    bounds: dict[str, list[tuple[int, int]]] = {}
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
        (start, end), earlier = parts[0], bounds.setdefault(entity, [])
        if len(parts) == 1 and any(a < start < b < end or start < a < end < b for a, b in earlier):
            parts = [(position, position) for position in positions]
        elif len(parts) == 1:
            earlier.append((start, end))
        for part, (first, last) in enumerate(parts, 1):
            label = entity if len(parts) == 1 else f"{entity}[{part}/{len(parts)}]"
            before = values[:id_place] + [""] * (id_place - len(values))
            spans.append((first, last, "-".join([*before, label, *values[id_place:]]), label))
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
) -> list[str]:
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
    return [value or "" for value in values]


def _corrected(column: str, wanted: dict[str, list[str]]) -> str:
    """Replaces the coreference items of a MISC column, but for those that already say the same."""
    items = [] if column == "_" else column.split("|")
    for prefix in ("Entity=", *_LINKS):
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
    return sorted(_BRACKETS(value), key=lambda chunk: (chunk[0] or chunk[4], chunk[3]))
