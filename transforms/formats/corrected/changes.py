"""Applies a person's changes to a document, and mends what hung on the mentions that they touch.

A change gives what one mention has become. With `mention`, an index into the document's mentions,
it may have `entity`, `words`, `checked` or `removed`. Without, it is a new mention: `sentence`,
`entity`, and either `words`, or `owner` and `tag`.
"""

import re
from collections import Counter
from dataclasses import replace
from itertools import chain

from schemas.document import ZERO_TAGS, Document, Mention
from schemas.errors import FormatError, excerpt
from schemas.sentence import NodeId, Sentence
from transforms.formats.json.records import Record, items, optional, required
from transforms.formats.zeros import without_nodes
from transforms.languages.heads import head_word

_KEYS = {"mention", "removed", "checked", "entity", "sentence", "words", "owner", "tag"}
_OF_THE_ENTITY = ("etype", "entity", "identity")  # CorefUD wants these alike in all its mentions
_IS_PLAIN_NAME = re.compile(r"[\w.]+").fullmatch
_UNDONE = "links that a correction undid"


def apply_changes(document: Document, changes: list[Record], repairs: Counter[str]) -> None:
    before = document.mentions
    after: dict[int, Mention] = {index: replace(each) for index, each in enumerate(before)}
    entities = {each.entity for each in before}
    added = []
    for number, change in enumerate(changes, 1):
        where = f"change {number}"
        if unknown := change.keys() - _KEYS:
            raise FormatError(f"{where} has the unknown key {excerpt(min(unknown))}")
        index = optional(change, "mention", int, where)
        if index is None:
            added.append(mention := _new_mention(document, change, where))
        elif index not in after:
            raise FormatError(f"{where} is about mention {index}, which the document lacks")
        elif optional(change, "removed", bool, where):
            del after[index]
            continue
        else:
            _revise(mention := after[index], document, change, where)
        if mention.entity not in entities and not _IS_PLAIN_NAME(mention.entity):
            raise FormatError(f"{where}: {excerpt(mention.entity)} cannot name a new entity")
    kept = [(before[index], mention) for index, mention in after.items()]
    document.mentions = [*after.values(), *added]
    _share_attributes(kept, added)
    _mend_links(kept, repairs)
    standing = set(map(_identity, document.mentions))
    document.repeats = [each for each in document.repeats if _identity(each) in standing]
    _drop_nodes(document, [each for index, each in enumerate(before) if index not in after])


def _identity(mention: Mention) -> tuple[object, ...]:
    return mention.entity, mention.position, mention.words


def _new_mention(document: Document, change: Record, where: str) -> Mention:
    index = required(change, "sentence", int, where)
    if not 0 <= index < len(document.sentences):
        raise FormatError(f"{where} is in sentence {index}, which the document lacks")
    mention = Mention(required(change, "entity", str, where), index)
    if change.get("words"):
        _resize(mention, document.sentences[index], items(change, "words", int, where), where)
        return mention
    owner, tag = required(change, "owner", int, where), required(change, "tag", str, where)
    _check_words([owner], document.sentences[index], where)
    if tag not in ZERO_TAGS:
        raise FormatError(f"{where} has the tag {excerpt(tag)}; expected {', '.join(ZERO_TAGS)}")
    return replace(mention, kind="zero", owner=owner, tag=tag)


def _revise(mention: Mention, document: Document, change: Record, where: str) -> None:
    mention.entity = optional(change, "entity", str, where) or mention.entity
    if words := items(change, "words", int, where):
        if mention.kind != "overt":
            raise FormatError(f"{where} gives words to a mention that is not overt")
        _resize(mention, document.sentences[mention.sentence], words, where)
    if optional(change, "checked", bool, where):
        mention.predicted = mention.link_predicted = False
        mention.confidence = None


def _check_words(words: list[int], sentence: Sentence, where: str) -> None:
    if outside := [word for word in words if not 1 <= word <= len(sentence)]:
        raise FormatError(f"{where} names word {outside[0]} of a sentence of {len(sentence)}")


def _resize(mention: Mention, sentence: Sentence, words: list[int], where: str) -> None:
    _check_words(words, sentence, where)
    inside = set(words)
    moved = inside ^ set(mention.words)
    # An empty node between two of its words is in a mention; so is one at an edge that stays.
    mention.empty_nodes = tuple(
        node.id
        for node in sentence.empty_nodes
        if (beside := {node.id[0], node.id[0] + 1}) <= inside
        or (node.id in mention.empty_nodes and not beside & moved)
    )
    mention.words = tuple(sorted(inside))
    mention.head = (head_word(sentence, mention.words), 0)
    mention.span, mention.predicted = None, False
    # GUM's minimal span counts words from the mention's start.
    mention.attributes = {k: "" if k == "minspan" else v for k, v in mention.attributes.items()}


def _share_attributes(kept: list[tuple[Mention, Mention]], added: list[Mention]) -> None:
    """A mention that comes into an entity takes that entity's type and identity."""
    stayed = [new for old, new in kept if new.entity == old.entity]
    came = [new for old, new in kept if new.entity != old.entity] + added
    models: dict[str, Mention] = {}
    for mention in stayed + came:
        models.setdefault(mention.entity, mention)
    for mention in came:
        model = models[mention.entity].attributes
        own = {k: v for k, v in mention.attributes.items() if k not in _OF_THE_ENTITY}
        mention.attributes = own | {k: model[k] for k in _OF_THE_ENTITY if k in model}


def _mend_links(kept: list[tuple[Mention, Mention]], repairs: Counter[str]) -> None:
    """Drops the links that no longer hold. One to an entity that was joined to another follows."""
    by_id = {old.id: (old, new) for old, new in kept if old.id}
    heirs = {old.entity: new.entity for old, new in reversed(kept)}
    heirs |= {old.entity: old.entity for old, new in kept if new.entity == old.entity}
    for old, new in kept:
        ends = [by_id[name] for name in old.antecedents if name in by_id]
        new.antecedents = tuple(
            str(was.id)
            for was, now in ends
            if (was.entity == old.entity) == (now.entity == new.entity)
        )
        # A part of a split antecedent that is tied to a mention goes where that mention goes.
        follows = {was.entity: now.entity for was, now in ends}
        parts = dict.fromkeys(follows.get(e, heirs.get(e)) for e in old.split_antecedents)
        new.split_antecedents = tuple(each for each in parts if each and each != new.entity)
        if len(new.split_antecedents) < min(2, len(old.split_antecedents)):
            new.split_antecedents, new.antecedents = (), ()
        new.bridges = tuple(
            (heirs[to], how) for to, how in old.bridges if heirs.get(to, new.entity) != new.entity
        )
        if undone := _link_count(old) - _link_count(new):
            repairs[_UNDONE] += undone


def _link_count(mention: Mention) -> int:
    return len(mention.antecedents) + len(mention.split_antecedents) + len(mention.bridges)


def _drop_nodes(document: Document, removed: list[Mention]) -> None:
    """A zero that is removed takes its empty node along, or it would be resolved again."""
    layers = (document.mentions, document.repeats, *document.other_layers.values())
    mentions = list(chain(*layers))
    in_use = {(m.sentence, node) for m in mentions if not m.words for node in m.empty_nodes}
    gone: dict[int, set[NodeId]] = {}
    for zero in removed:
        if zero.is_zero and zero.empty_nodes and (zero.sentence, zero.empty_nodes[0]) not in in_use:
            gone.setdefault(zero.sentence, set()).update(zero.empty_nodes)
    moves = {}
    for index, nodes in gone.items():
        document.sentences[index], moves[index] = without_nodes(document.sentences[index], nodes)
    for mention in mentions:
        if mention.sentence in moves and mention.empty_nodes:
            moved = moves[mention.sentence]
            mention.empty_nodes = tuple(moved[n] for n in mention.empty_nodes if n in moved)
            if mention.head in gone[mention.sentence]:
                mention.head = (head_word(document.sentences[mention.sentence], mention.words), 0)
            elif mention.head:
                mention.head = moved.get(mention.head, mention.head)
