"""Zeros as tokens among the words, as OntoNotes and the trainers' JSON Lines have them.

A zero keeps the place that its source gave it if that is before its owner, or if the source was
such a format. Any other goes where the pronoun would stand: an object before its verb, a subject
or possessor before its owner's phrase. Reading takes that kind of token out again, and notes
only `ProBefore=TAG:WORD` in the owner's MISC, since these formats have no tree to find it by.
"""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from dataclasses import fields
from typing import NamedTuple

from schemas.document import Document, Mention
from schemas.errors import FormatError
from schemas.limits import MAX_SENTENCE_WORDS
from schemas.sentence import EmptyNode, NodeId, Sentence, parse_pairs
from transforms.formats.conll.frames import EMPTY_CELLS, Bracketed, escape, unescape
from transforms.formats.source import Source
from transforms.formats.zeros import zero_node

PRO = "*pro*"
NO_POS = "-NONE-"
BY_RULE = "OwnerBy=rule"

_OUTSIDE_PHRASE = ("punct", "cc", "mark", "discourse", "vocative", "parataxis", "conj", "case")
_OUTSIDE_NOUN_PHRASE = (*_OUTSIDE_PHRASE, "nsubj", "csubj", "cop")
_LONGEST_PHRASE = 100
_IS_VERB = re.compile(r"V|MD$|AUX$|.*?(?:[PIC]V|VERB)(?:\b|_)").match
_WORD_COLUMNS = [each.name for each in fields(Sentence)][:9]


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


class Trace(NamedTuple):
    """A token to take out of a sentence that was read."""

    is_pronoun: bool
    owner: int | None = None  # a token
    tag: str | None = None
    is_ours: bool = False  # a writer chose the place; its source had none
    is_foreign: bool = False  # nothing says who owns it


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
    token_of = [-1, *(t for t in range(len(sentence.forms) + len(gaps)) if t not in gaps)]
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


def set_speakers(sentence: Sentence, names: list[str]) -> None:
    """The first token's speaker is the sentence's. MISC names any other."""
    names = ["-" if name.strip() in EMPTY_CELLS else " ".join(name.split()) for name in names]
    if names[0] != "-":
        sentence.set_comment("speaker", names[0])
    for token, name in enumerate(names):
        if name != names[0]:
            misc = f"{sentence.misc[token]}|Speaker={escape(name)}"
            sentence.misc[token] = misc.removeprefix("_|")


def bare_traces(forms: list[str]) -> dict[int, Trace]:
    """Finds the zeros of a file that says nothing about them."""
    return {token: Trace(True, is_foreign=True) for token, form in enumerate(forms) if form == PRO}


def add_sentence(
    document: Document,
    sentence: Sentence,
    traces: dict[int, Trace],
    spans: list[Bracketed],
    source: Source,
) -> None:
    """Adds a sentence of tokens, and its mentions, to a document."""
    if len(sentence) > 2 * MAX_SENTENCE_WORDS:
        reason = f"a sentence is past the limit of {MAX_SENTENCE_WORDS:,} words"
        raise FormatError(reason, sentence.line_of(1))
    for token, trace in traces.items():
        if trace.owner in traces:
            raise FormatError("the owner of a zero is no word", sentence.line_of(token + 1))
    if len(traces) == len(sentence):
        source.losses["sentences of traces alone"] += 1
        source.losses.update(["mentions in sentences of traces alone"] * len(spans))
        return
    index = len(document.sentences)
    document.mentions += _take_out(sentence, traces, spans, index, source.repairs)
    document.sentences.append(sentence)


def _take_out(
    sentence: Sentence,
    traces: dict[int, Trace],
    spans: list[Bracketed],
    index: int,
    repairs: Counter[str],
) -> list[Mention]:
    """Turns tokens of `sentence` into empty nodes or markers, and the spans into its mentions."""
    if not traces:
        return [Mention(e, index, tuple(range(first + 1, last + 2))) for e, first, last, _ in spans]
    words = [token for token in range(len(sentence)) if token not in traces]
    word_of = {token: word for word, token in enumerate(words, 1)}
    alone = {span.first for span in spans if span.first == span.last}
    guessed = _owners_by_rule(sentence, traces, words)
    nodes: dict[int, NodeId] = {}
    zeros: dict[int, Mention] = {}
    taken: Counter[int] = Counter()
    before = 0
    for token in range(len(sentence)):
        if token in word_of:
            before += 1
            continue
        trace, misc = traces[token], sentence.misc[token]
        owner = guessed.get(token, trace.owner)
        zero = Mention("", index, kind="zero", tag=trace.tag)
        zero.owner = None if owner is None else word_of[owner]
        if trace.is_pronoun:
            zeros[token] = zero
        if trace.is_ours and token in alone:
            if owner is not None and before + 1 < word_of[owner]:
                _note_place(sentence, owner, f"{trace.tag or 'Pro'}:{before + 1}")
            continue
        taken[before] += 1
        nodes[token] = (before, taken[before])
        node = zero_node(zero, nodes[token])
        if not trace.is_pronoun:
            node = EmptyNode(nodes[token], upos="X", deps="0:dep")
        elif trace.is_foreign:
            repairs["owner of a zero found by rule"] += 1
            misc = BY_RULE if misc == "_" else f"{misc}|{BY_RULE}"
        form = sentence.forms[token] if trace.is_foreign or not trace.is_pronoun else "_"
        sentence.empty_nodes.append(node._replace(form=form, xpos=NO_POS, misc=misc))
    for name in (*_WORD_COLUMNS, "lines"):
        if column := getattr(sentence, name):
            setattr(sentence, name, [column[token] for token in words])
    mentions = []
    for entity, first, last, _ in spans:
        tokens = range(first, last + 1)
        mention = Mention(entity, index, tuple(word_of[t] for t in tokens if t in word_of))
        mention.empty_nodes = tuple(nodes[token] for token in tokens if token in nodes)
        if not mention.words and (first in zeros and first == last or not mention.empty_nodes):
            mention.kind, mention.owner, mention.tag = "zero", zeros[first].owner, zeros[first].tag
        elif not mention.words:
            mention.kind = "ellipsis"
        mentions.append(mention)
    return mentions


def _note_place(sentence: Sentence, token: int, place: str) -> None:
    misc = sentence.misc[token]
    separator = "," if "ProBefore=" in misc else "|ProBefore="
    sentence.misc[token] = (misc + separator + place).removeprefix("_|")


def _owners_by_rule(
    sentence: Sentence, traces: dict[int, Trace], words: list[int]
) -> dict[int, int]:
    """Takes the next verb, else the last, else the nearest word. Arabic's `*` looks back first."""
    foreign = [token for token, trace in traces.items() if trace.is_foreign and trace.is_pronoun]
    verbs = [token for token in words if _IS_VERB(sentence.xpos[token][:99])] if foreign else []
    candidates = verbs or words
    owners = {}
    for token in foreign:
        at = bisect(candidates, token) - (sentence.forms[token] == "*")
        owners[token] = candidates[min(max(at, 0), len(candidates) - 1)]
    return owners
