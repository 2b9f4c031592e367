"""Turns sentences of tokens into sentences of words, by taking out the zeros and other traces.

A zero whose place a writer chose leaves only `ProBefore=TAG:WORD` in its owner's MISC, since these
formats have no tree to find the place by.
"""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import fields
from itertools import accumulate
from typing import NamedTuple

from schemas.document import Document, Mention
from schemas.errors import FormatError
from schemas.limits import MAX_SENTENCE_WORDS
from schemas.sentence import EmptyNode, NodeId, Sentence
from transforms.formats.conll.frames import EMPTY_CELLS, Bracketed, escape
from transforms.formats.conll.zero_tokens import BY_RULE, NO_POS, PRO
from transforms.formats.joining import JOINED, join_sentences, runs_of_sentences
from transforms.formats.losses import GUESSED_SENTENCES
from transforms.formats.source import Source
from transforms.formats.zeros import zero_node

_IS_VERB = re.compile(r"V|MD$|AUX$|.*?(?:[PIC]V|VERB)(?:\b|_)").match
_WORD_COLUMNS = [each.name for each in fields(Sentence)][:9]


class Trace(NamedTuple):
    """A token to take out of a sentence that was read."""

    is_pronoun: bool
    owner: int | None = None  # a token
    tag: str | None = None
    is_ours: bool = False  # a writer chose the place; its source had none
    is_foreign: bool = False  # nothing says who owns it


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


def sentence_runs(
    lengths: list[int], spans: list[Bracketed], source: Source, *, is_repair: bool = True
) -> Iterator[tuple[range, list[Bracketed]]]:
    """Yields the sentences that must be one, with the spans on them, counted from their start."""
    starts = [0, *accumulate(lengths)]
    runs = runs_of_sentences(lengths, [(span.first, span.last) for span in spans])
    if is_repair and len(runs) < len(lengths):
        source.repairs[JOINED] += len(lengths) - len(runs)
    ends = [starts[run.stop] for run in runs]
    groups: list[list[Bracketed]] = [[] for _ in runs]
    for entity, first, last, tag in spans:
        start = starts[runs[at := bisect(ends, first)].start]
        groups[at].append(Bracketed(entity, first - start, last - start, tag))
    return zip(runs, groups, strict=True)


def add_sentences(
    document: Document,
    sentences: list[Sentence],
    traces: dict[int, Trace],
    spans: list[Bracketed],
    source: Source,
) -> None:
    """Adds sentences of tokens, over which traces and spans count. A blank one has empty forms."""
    lengths, start = list(map(len, sentences)), 0
    is_given = GUESSED_SENTENCES not in document.meta
    for run, own_spans in sentence_runs(lengths, spans, source, is_repair=is_given):
        sentence = _with_one_speaker(sentences[run.start : run.stop])
        tokens = range(start, start := start + len(sentence))
        if not own_spans and not any(sentence.forms):
            source.repairs["empty sentence skipped"] += 1
            continue
        sentence.forms = [form or "_" for form in sentence.forms]
        own_traces = {token - tokens.start: traces[token] for token in tokens if token in traces}
        for token, trace in own_traces.items():
            if trace.owner is not None:
                if trace.owner not in tokens:
                    raise FormatError("the owner of a zero is in another sentence")
                own_traces[token] = trace._replace(owner=trace.owner - tokens.start)
        add_sentence(document, sentence, own_traces, own_spans, source)


def _with_one_speaker(sentences: list[Sentence]) -> Sentence:
    for later in sentences[1:]:
        if later.speaker != sentences[0].speaker:
            item = f"Speaker={escape(later.speaker or '-')}"
            later.misc = [
                misc if "Speaker=" in misc else f"{misc}|{item}".removeprefix("_|")
                for misc in later.misc
            ]
    return join_sentences(sentences)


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
