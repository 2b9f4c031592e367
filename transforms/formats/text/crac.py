"""The plain text of the CRAC shared task's LLM track, as ondfa/text2text-coref has it.

A document is a line, and spaces part its words. `Los|[e1` opens a mention, `Espanyol|[e2],e1]` is
one and closes another. An empty node is `##` and an optional form, just after its owner. The format
has no document ids, sentences or escapes: a space in a word becomes `_`, a `|` becomes `¦`, a
leading `##` becomes `＃#`, and `[e1` becomes `［e1`.
"""

import re
from collections import Counter

from schemas.document import Document, Mention
from schemas.sentence import NodeId, Sentence
from transforms.formats.brackets import Span, bracket_chunks, entity_numbers, runs
from transforms.formats.format import Cuts, Format, Opening
from transforms.formats.json.records import line_starts
from transforms.formats.losses import count_losses
from transforms.formats.sentence_bounds import EMPTY, sentence_ends
from transforms.formats.text.crac_reader import read
from transforms.formats.zeros import owner_of, place_zeros

_KEEPS = (
    "empty nodes that are no zero mention",
    "ellipsis mentions",
    "empty nodes inside mentions",
    "places of zeros",
    "gaps of discontinuous mentions",
)
_RESERVED = re.compile(r"[\s|]|^#(?=#)|\[(?=e\d)")
_STAND_INS = {"|": "¦", "#": "＃", "[": "［"}
_SQUARE = str.maketrans("()", "[]")


def write(document: Document, losses: Counter[str]) -> str:
    if not document.sentences:
        return ""
    own: Counter[str] = Counter()
    count_losses(document, own, keeps=_KEEPS)
    numbers = _numbers(document)
    tokens: list[str] = []
    forms: list[str] = []
    ends: set[int] = set()
    inside: set[int] = set()
    for sentence, mentions in zip(document.sentences, document.mentions_by_sentence(), strict=True):
        tokens += _tokens(sentence, mentions, numbers, own)
        for words in (_held_words(each) for each in mentions if each.words):
            inside.update(range(len(forms) + words[0], len(forms) + words[-1]))
        forms += sentence.forms
        ends.add(len(forms))
    own["sentence bounds"] += len(ends ^ (set(sentence_ends(forms)) - inside))
    own["document ids"] += not document.part and document.format != "crac"
    losses.update(+own)
    return " ".join(tokens) + (" " if document.continues else "\n")


def _numbers(document: Document) -> dict[str, int]:
    """A model can learn to count entities from 1, but cannot guess a corpus's own numbers."""
    if document.part:
        return entity_numbers(document)
    return {entity: number for number, entity in enumerate(document.chains, 1)}


def _spelt(form: str, own: Counter[str]) -> str:
    if not _RESERVED.search(form):
        return form
    own["reserved characters in words"] += 1
    return _RESERVED.sub(lambda match: _STAND_INS.get(match[0], "_"), form)


def _tokens(
    given: Sentence, mentions: list[Mention], numbers: dict[str, int], own: Counter[str]
) -> list[str]:
    sentence, mentions = place_zeros(given, mentions)
    owners = {zero.empty_nodes[0]: zero.owner for zero in mentions if zero.kind == "zero"}
    placed = {node.id for node in given.empty_nodes}
    # A word sorts before the nodes that it owns.
    items = [((word, 0), (word, 0), form) for word, form in enumerate(sentence.forms, 1)]
    for node in sentence.empty_nodes:
        owner = owners[node.id] if node.id in owners else owner_of(node, sentence)
        after = owner or max(node.id[0], 1)
        own["unknown owners of empty nodes, now the nearest word"] += not owner
        own["places of empty nodes"] += node.id in placed and after != node.id[0]
        items.append(((after, 1), node.id, "" if node.form == "_" else node.form))
    items.sort()
    tokens = [EMPTY * is_empty + _spelt(form, own) for (_, is_empty), _, form in items]
    token_of = {node: token for token, (_, node, _) in enumerate(items)}
    follows = {node: after for (after, is_empty), node, _ in items if is_empty}
    spans: list[Span] = []
    for mention in mentions:
        if bounds := _bounds(mention, token_of, follows, own):
            label = f"e{numbers[mention.entity]}"
            spans.append((*bounds, label, label))
    for token, chunks in bracket_chunks(spans, own).items():
        tokens[token] += "|" + ",".join(chunks).translate(_SQUARE)
    return tokens


def _held_words(mention: Mention) -> tuple[int, int]:
    """Gives the first and last word. Of several parts, the shared task keeps the head's."""
    parts = runs(mention.words)
    head = mention.head[0] if mention.head else mention.words[-1]
    return next((part for part in parts if part[1] >= head), parts[-1])


def _bounds(
    mention: Mention, token_of: dict[NodeId, int], follows: dict[NodeId, int], own: Counter[str]
) -> tuple[int, int] | None:
    """Gives a mention's first and last token. It keeps the empty nodes that stay within it."""
    words, nodes = mention.words, mention.empty_nodes
    if not words:
        if mention.kind == "ellipsis":
            own["ellipsis mentions" + ", now zeros" * (len(nodes) == 1)] += 1
        return (token_of[nodes[0]],) * 2 if len(nodes) == 1 else None
    own["parts of discontinuous mentions that lack the head"] += words[-1] - words[0] >= len(words)
    first, last = _held_words(mention)
    kept = [token_of[node] for node in nodes if first <= follows[node] <= last]
    start, end = token_of[first, 0], max([token_of[last, 0], *kept])
    enclosed = end - start - (last - first)
    own["empty nodes that left or entered a mention"] += len(nodes) + enclosed - 2 * len(kept)
    return start, end


def _recognises(opening: Opening) -> bool:
    is_json_or_columns = opening.has(r'\A\s*+[\[{]\s*+[{"]|\t[^\t\n]*+\t')
    return not is_json_or_columns and opening.has(r"\S\|\[[\w.]*\d[\],\s]")


FORMAT = Format(
    "crac", (".txt", ".crac"), _recognises, Cuts(line_starts), read, write, bytes_per_word=9
)
