"""Zeros as tokens among the words, as OntoNotes and the trainers' JSON Lines have them.

A zero keeps the place that its source gave it if that is before its owner, or if the source was
such a format. Any other goes where the pronoun would stand: an object before its verb, a subject
or possessor before its owner's phrase.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from schemas.document import Mention
from schemas.sentence import EmptyNode, Sentence, parse_pairs
from transforms.formats.conll.frames import unescape

PRO = "*pro*"
NO_POS = "-NONE-"
BY_RULE = "OwnerBy=rule"

_OUTSIDE_PHRASE = ("punct", "cc", "mark", "discourse", "vocative", "parataxis", "conj", "case")
_OUTSIDE_NOUN_PHRASE = (*_OUTSIDE_PHRASE, "nsubj", "csubj", "cop")
_LONGEST_PHRASE = 100


class Gap(NamedTuple):
    """A token that is no word."""

    after: int  # the word before it, or 0
    node: EmptyNode | None  # None where we chose the place
    zero: Mention | None


class Layout(NamedTuple):
    """One sentence as tokens, counted from 0."""

    gaps: dict[int, Gap]
    token_of: Sequence[int]  # by word id
    spans: list[tuple[int, int, Mention]]


def lay_out(
    sentence: Sentence, mentions: list[Mention], own: Counter[str], *, keeps_traces: bool = True
) -> Layout:
    """Gives zeros their tokens, and takes what that keeps off the losses in `own`."""
    zeros = [mention for mention in mentions if mention.kind == "zero"]
    if not zeros and not sentence.empty_nodes:
        spans = [(m.words[0] - 1, m.words[-1] - 1, m) for m in mentions]
        return Layout({}, range(-1, len(sentence.forms)), spans)
    placed = {zero.empty_nodes[0]: zero for zero in zeros if zero.empty_nodes}
    found: dict[object, Gap] = {}
    for node in sentence.empty_nodes:
        zero = placed.get(node.id)
        was_token = node.xpos == NO_POS and (keeps_traces or zero is not None)
        if was_token or (zero and (not zero.owner or node.id[0] < zero.owner)):
            found[node.id] = Gap(node.id[0], node, zero)
            own["empty nodes that are no zero mention"] -= zero is None
    for zero in sorted(zeros, key=_order_before_one_word):
        if (key := _key(zero)) not in found:
            found[key] = Gap(_token_start(sentence, _phrase_start(sentence, zero)) - 1, None, zero)
    ordered = sorted(found.items(), key=lambda item: item[1].after)
    token_at = {key: gap.after + before for before, (key, gap) in enumerate(ordered)}
    gaps = {token_at[key]: gap for key, gap in ordered}
    token_of = list(range(-1, len(sentence.forms) + len(gaps)))
    for token in reversed(gaps):
        del token_of[token + 1]
    spans = []
    for mention in mentions:
        tokens = [token_of[mention.words[0]], token_of[mention.words[-1]]] if mention.words else []
        if mention.kind == "zero":
            tokens = [token_at[_key(mention)]]
            own["places of zeros"] -= gaps[tokens[0]].node is not None
        elif mention.empty_nodes:
            kept = [token_at[n] for n in mention.empty_nodes if n in found and found[n].node]
            kind = "empty nodes inside mentions" if tokens else "ellipsis mentions"
            own[kind] -= len(kept) == len(mention.empty_nodes) if tokens else bool(kept)
            tokens += kept
        if tokens:
            spans.append((min(tokens), max(tokens), mention))
    return Layout(gaps, token_of, spans)


def _order_before_one_word(zero: Mention) -> tuple[int, bool, bool]:
    """The wider phrase comes first; on one owner, the subject, the possessor and the object."""
    tag = zero.tag or "Pro"
    return -(zero.owner or 0), tag == "Obj", tag[0] == "P" and tag != "Pro"


def _key(zero: Mention) -> object:
    return zero.empty_nodes[0] if zero.empty_nodes else id(zero)


def _token_start(sentence: Sentence, word: int) -> int:
    """No pronoun can stand inside a multiword token."""
    return next(
        (each.first for each in sentence.multiwords if each.first < word <= each.last), word
    )


def _phrase_start(sentence: Sentence, zero: Mention) -> int:
    """Gives the word that the pronoun would stand before."""
    word, tag, heads = zero.owner, zero.tag or "Pro", sentence.heads
    if not word:
        return 1
    if heads[word - 1] is None:
        noted = parse_pairs(sentence.misc[word - 1]).get("ProBefore", "")
        match = noted and re.search(rf"\b{tag}:([1-9][0-9]{{0,4}})", noted)
        return min(int(match[1]), word) if match else word
    if sentence.deprels[word - 1].startswith(("aux", "cop")):
        word = min(heads[word - 1] or word, word)
    is_nominal = tag[1].isdigit() and tag[0] == "P" and sentence.upos[word - 1] != "VERB"
    outside: tuple[str, ...] = _OUTSIDE_NOUN_PHRASE if is_nominal else _OUTSIDE_PHRASE
    start = floor = max(word - _LONGEST_PHRASE, 0)
    while tag != "Obj" and word in heads[start : word - 1]:
        child = heads.index(word, start)
        if sentence.deprels[child].startswith(outside):
            start = child + 1
        else:
            word, start, outside = child + 1, floor, ("punct",)
    return word


def speakers_of(sentence: Sentence, own: Counter[str]) -> list[str]:
    """Gives each word's speaker, or `-`."""
    names = [sentence.speaker or "-"] * len(sentence.forms)
    for word, misc in enumerate(sentence.misc):
        if "Speaker=" in misc and (name := parse_pairs(misc).get("Speaker")):
            names[word] = unescape(name)
            own["MISC items"] -= 1
    return names
