"""CorefUD's `Entity=`, `SplitAnte=` and `Bridge=`, for one sentence at a time.

`(e1-person-2` opens a mention, `e1)` closes it and `(e1--1)` is one node. The head counts from 1
over all parts of a discontinuous mention (`(e1[1/2]` … `e1[1/2])`), empty nodes included.
`SplitAnte=e3<e9,e4<e9` and `Bridge=e1<e5:subset` stand where a mention of the right-hand entity
starts. A mention of a single empty node is a zero, unless that node is ellipsis. Brackets cannot
tell 1-3 and 2-4 of one entity from 1-4 and 2-3, so the later is written as one part a node.
The id is the field `eid` or `GRP`, wherever it is declared: GUM has `(person-1-new` … `1)`.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from schemas.document import Mention
from schemas.errors import FormatError, excerpt
from schemas.limits import MAX_SENTENCE_WORDS
from schemas.sentence import NodeId, Sentence
from transforms.formats.brackets import OpenBrackets
from transforms.formats.conllu.facts import HAS_FACTS, read_facts
from transforms.formats.zeros import owner_of

DEFAULT_FIELDS = ("eid", "etype", "head", "other")

_ENTITY_ITEMS = re.compile(r"Entity=(?<![^|]Entity=)([^|]*)").findall
POSITIONS = tuple(range(MAX_SENTENCE_WORDS + 1))
BRACKETS = re.compile(r"\(([^()-]++)(-?)([^()]*+)(\)?)|([^()]++)\)|([^()]++|.)").findall
_PART = re.compile(r"(.+)\[(\d{1,4})/(\d{1,4})\]").fullmatch
_LINK = re.compile(r"([^<]+)<([^<:]+)(?::(.*))?").fullmatch
LINKS = ("Bridge=", "SplitAnte=")


@lru_cache(maxsize=1 << 6)
def id_first(fields: tuple[str, ...]) -> tuple[int, tuple[str, ...]]:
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


def misc_in_order(sentence: Sentence) -> list[str]:
    misc = sentence.misc.copy()
    for node in reversed(sentence.empty_nodes):
        misc.insert(node.id[0], node.misc)
    return misc


class Fields(NamedTuple):
    """What follows the entity's id in an opening bracket."""

    attributes: dict[str, str]
    head: int  # 0 where none is given
    has_facts: bool


# A corpus has few combinations of type, head and features, so nearly every bracket is a hit.
@lru_cache(maxsize=1 << 14)
def parse_fields(text: str | None, fields: tuple[str, ...]) -> Fields:
    values = [] if text is None else text.split("-", max(len(fields) - 2, 0))
    if len(values) >= len(fields):
        raise FormatError(f"{excerpt(text)} does not fit the fields {excerpt('-'.join(fields))}")
    attributes = dict(zip(fields[1:], values, strict=False))
    head = attributes.pop("head", "")
    if head and not (head.isdecimal() and len(head) < 9 and int(head)):
        raise FormatError(f"head {excerpt(head)} is out of range: heads count from 1")
    return Fields(attributes, int(head or 0), bool(HAS_FACTS(attributes.get("other", ""))))


# The mentions of a chain mostly have the very same cell.
@lru_cache(maxsize=1 << 10)
def _items(column: str) -> list[tuple[str, list[tuple[str, ...]]]]:
    """Gives each `Entity=` value of a MISC cell, with its brackets."""
    return [(item, BRACKETS(item)) for item in _ENTITY_ITEMS(column)]


def read_mentions(
    sentence: Sentence, index: int, empty_lines: list[int], fields: tuple[str, ...]
) -> list[Mention]:
    """Reads the mentions of the sentence at `index`, given what `# global.Entity` declared."""
    misc, lines = sentence.misc, sentence.lines
    id_place, fields = id_first(fields)
    if sentence.empty_nodes:
        misc, lines = misc_in_order(sentence), sorted([*lines, *empty_lines])
    # Until a mention is finished, its `words` are positions from 1 over words and empty nodes.
    drafts: list[tuple[Mention, Fields, int]] = []
    brackets: OpenBrackets[tuple[Mention, int]] = OpenBrackets()
    broken: list[_Parts] = []
    numbered = enumerate(misc, 1)
    items = [(at, item) for at, cell in numbered if "Entity=" in cell for item in _items(cell)]
    for position, (item, found) in items:
        line = lines[position - 1]
        if id_place:
            found = BRACKETS(item := _with_id_first(item, id_place, line))
        for label, dash, values, closed, closing, stray in found:
            if closing:
                mention, first = brackets.close(closing, line)
                mention.words += POSITIONS[first : position + 1]
                continue
            if stray:
                raise FormatError(f"unbalanced brackets in {excerpt('Entity=' + item)}", line)
            try:
                given = parse_fields(values if dash else None, fields)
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
    nodes = [(0, 0), *sentence.node_ids] if drafts and sentence.empty_nodes else None
    first_empty = sentence.empty_nodes[0].id[0] + 1 if nodes else 0
    for mention, given, start in drafts:
        if given.head > len(mention.words):
            raise FormatError(
                f"head {given.head} is out of range: "
                f"the mention of {mention.entity} has {len(mention.words)} nodes",
                lines[start - 1],
            )
        if given.head:
            head = mention.words[given.head - 1]
            mention.head = nodes[head] if nodes else (head, 0)
        if nodes and mention.words[-1] >= first_empty:
            set_nodes(mention, list(map(nodes.__getitem__, mention.words)), sentence)
        if given.has_facts:
            read_facts(mention, given.attributes["other"])
    if "<" in "".join(misc):
        starting: dict[int, list[Mention]] = {}
        for mention, _, start in drafts:
            starting.setdefault(start, []).append(mention)
        for position, column in enumerate(misc, 1):
            if "<" in column:
                attach_links(column, starting.get(position, []), lines[position - 1])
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
    if len(nodes) == 1:
        ((word, empty),) = nodes
        mention.words, mention.empty_nodes = ((), (nodes[0],)) if empty else ((word,), ())
    else:
        mention.words = tuple([word for word, empty in nodes if not empty])
        mention.empty_nodes = tuple([node for node in nodes if node[1]])
    if not mention.words:
        set_kind_and_owner(mention, sentence)


def set_kind_and_owner(mention: Mention, sentence: Sentence) -> None:
    """Completes a mention that has only empty nodes, and looks at no other row."""
    if node := sentence.empty_node(mention.empty_nodes[0]):
        mention.kind = "zero" if len(mention.empty_nodes) == 1 and node.is_pronoun else "ellipsis"
        mention.owner = owner_of(node, sentence)


def attach_links(misc: str, starting: list[Mention], line: int) -> None:
    """Gives the links in a node's MISC to the mentions that start there."""
    for item in misc.split("|"):
        if item.startswith(LINKS):
            _attach_item(item, starting, line)


def _attach_item(item: str, starting: list[Mention], line: int) -> None:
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
