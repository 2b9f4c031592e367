"""Writes mentions into MISC, in the notation that `entities` describes and reads."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from schemas.document import Mention
from schemas.sentence import Sentence
from transforms.formats.brackets import Span, bracket_chunks, runs
from transforms.formats.conllu.entities import BRACKETS, LINKS, id_first, misc_in_order
from transforms.formats.conllu.facts import HAS_FACTS, has_facts, write_facts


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
    id_place, fields = id_first(fields) if mentions else (0, fields)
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
    misc = misc_in_order(sentence)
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
    for prefix in ("Entity=", *LINKS):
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
    return sorted(BRACKETS(value), key=lambda chunk: (chunk[0] or chunk[4], chunk[3]))
