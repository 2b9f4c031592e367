"""Counts what a document has and a format cannot hold."""

from collections import Counter
from collections.abc import Callable, Collection
from itertools import chain
from operator import attrgetter
from typing import Any

from schemas.document import Document, Mention
from schemas.sentence import Sentence
from transforms.formats.shared_work import shared

# Keys of `Document.meta` that say how the source was written, and nothing of its content.
HEADING = "conll.heading"
GUESSED_SENTENCES = "jsonl.sentences_by_rule"

_OWN_COMMENTS = ("newdoc", "global.Entity", "sent_id", "text ", "text=", "speaker", "reviewed")
_NO_OTHER_ITEMS = ("|SpaceAfter=No|", "|Entity=", "|Bridge=", "|SplitAnte=")


def _column(document: Document, name: str) -> list[Any]:
    """Gives a column of the whole document, so that it is counted in one call."""
    return list(chain.from_iterable(map(attrgetter(name), document.sentences)))


def _filled(name: str, empty: str | None = "_") -> Callable[[Document], int]:
    return lambda document: len(cells := _column(document, name)) - cells.count(empty)


def _per_sentence(count: Callable[[Sentence], int]) -> Callable[[Document], int]:
    return lambda document: sum(map(count, document.sentences))


def _per_mention(has: Callable[[Mention], object]) -> Callable[[Document], int]:
    return lambda document: len(list(filter(has, document.mentions)))


def _other_misc(document: Document) -> int:
    cells = [misc for misc in _column(document, "misc") if misc != "_"]
    text = "|" + "||".join(cells) + "|" if cells else ""
    return text.count("|") - len(cells) - sum(map(text.count, _NO_OTHER_ITEMS))


def _enhanced_dependencies(document: Document) -> int:
    rows = zip(*(_column(document, name) for name in ("deps", "heads", "deprels")), strict=True)
    return len([deps for deps, head, rel in rows if deps != "_" and deps != f"{head}:{rel}"])


def _unmentioned_nodes(document: Document) -> int:
    zeros = {(m.sentence, m.empty_nodes) for m in document.mentions if m.is_zero and m.empty_nodes}
    return sum(len(sentence.empty_nodes) for sentence in document.sentences) - len(zeros)


KINDS: dict[str, Callable[[Document], int]] = {
    "lemmas": _filled("lemmas"),
    "parts of speech": _filled("upos"),
    "language-specific tags": _filled("xpos"),
    "features": _filled("feats"),
    "dependencies": _filled("heads", None),
    "enhanced dependencies": _enhanced_dependencies,
    "multiword tokens": _per_sentence(lambda s: len(s.multiwords)),
    "spacing": _per_sentence(lambda s: "".join(s.misc).count("SpaceAfter=No")),
    "MISC items": _other_misc,
    "sentence ids": _per_sentence(lambda s: s.id is not None),
    "speakers": _per_sentence(lambda s: s.speaker is not None),
    "comments": _per_sentence(
        lambda s: sum(not line.lstrip("# ").startswith(_OWN_COMMENTS) for line in s.comments)
    ),
    "character offsets": _per_sentence(lambda s: len(s.offsets)),
    "turn bounds": lambda document: len(document.turns),
    "times of turns": lambda document: sum(turn.time is not None for turn in document.turns),
    "document metadata": lambda document: len(document.meta.keys() - {HEADING, GUESSED_SENTENCES}),
    "mentions of other layers": lambda document: sum(map(len, document.other_layers.values())),
    "empty nodes that are no zero mention": _unmentioned_nodes,
    "ellipsis mentions": _per_mention(lambda m: m.kind == "ellipsis"),
    "places of zeros": _per_mention(lambda m: m.is_zero and m.empty_nodes),
    "tags of zeros": _per_mention(lambda m: m.tag not in (None, "Pro")),
    "empty nodes inside mentions": _per_mention(lambda m: m.words and m.empty_nodes),
    "gaps of discontinuous mentions": _per_mention(
        lambda m: m.words and m.words[-1] - m.words[0] >= len(m.words)
    ),
    "mention heads": _per_mention(lambda m: m.head and len(m.words) > 1),
    "mention attributes": _per_mention(lambda m: any(m.attributes.values())),
    "split antecedents": _per_mention(lambda m: m.split_antecedents),
    "bridging links": _per_mention(lambda m: m.bridges),
    "directed links": _per_mention(lambda m: m.antecedents),
    "roles": _per_mention(lambda m: m.role or m.clause),
    "anchor marks": _per_mention(lambda m: m.kind == "anchor"),
    "labelled character spans": _per_mention(lambda m: m.span),
    "prediction marks": _per_mention(lambda m: m.predicted or m.link_predicted),
    "review marks": lambda document: int(document.reviewed),
}


@shared
def _counts_so_far(_: Document) -> dict[str, int]:
    return {}


def count_losses(document: Document, losses: Counter[str], *, keeps: Collection[str]) -> None:
    """Counts every kind but those that the writer keeps, so a forgotten kind is not silent."""
    if unknown := set(keeps) - KINDS.keys():
        raise ValueError(f"no such kinds of loss: {sorted(unknown)}")
    counts = _counts_so_far(document)
    for kind, count in KINDS.items():
        if kind not in keeps:
            if kind not in counts:
                counts[kind] = count(document)
            if counts[kind]:
                losses[kind] += counts[kind]
