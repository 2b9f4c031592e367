"""Counts, for each document of a batch, the things in its words and mentions that may be lost."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from schemas.batch import NO_HEAD, DocumentBatch, sums
from schemas.coded import Coded

_Counts = Callable[[DocumentBatch], list[int]]

_OWN_COMMENTS = ("newdoc", "global.Entity", "sent_id", "text ", "text=", "speaker", "reviewed")
_NO_OTHER_ITEMS = ("|SpaceAfter=No|", "|Entity=", "|Bridge=", "|SplitAnte=")


def _filled(name: str) -> _Counts:
    return lambda batch: sums(batch.coded(name).where(lambda cell: cell != "_"), batch.word_bounds)


def _lemmas(batch: DocumentBatch) -> list[int]:
    lemmas, bounds = batch.of_words("lemmas"), batch.word_bounds.tolist()
    return [end - start - lemmas[start:end].count("_") for start, end in pairwise(bounds)]


def _enhanced_dependencies(batch: DocumentBatch) -> list[int]:
    deps, deprels = batch.coded("deps"), batch.coded("deprels")
    basic = Coded.together(batch.coded("heads"), deprels).map(lambda arc: f"{arc[0]}:{arc[1]}")
    numbers = {text: code for code, text in enumerate(deps.values)}
    is_basic = basic.map(lambda text: numbers.get(text, -1)).array(int) == deps.codes
    return sums(~is_basic & (deps.codes != numbers.get("_", -1)), batch.word_bounds)


def misc_texts(batch: DocumentBatch) -> list[str]:
    """Gives each document's filled MISC cells as one text, a line each, between `|` signs."""
    misc, bounds = batch.of_words("misc"), batch.word_bounds.tolist()
    cells = ([cell for cell in misc[start:end] if cell != "_"] for start, end in pairwise(bounds))
    return ["|" + "|\n|".join(filled) + "|\n" if filled else "" for filled in cells]


def _other_items(misc: str) -> int:
    return misc.count("|") - misc.count("\n") - sum(map(misc.count, _NO_OTHER_ITEMS))


def _per_sentence(name: str, count: Callable[..., int]) -> _Counts:
    def counts(batch: DocumentBatch) -> list[int]:
        return sums(
            np.array(list(map(count, batch.of_sentences(name))), int), batch.sentence_bounds
        )

    return counts


def _other_comments(comments: list[str]) -> int:
    return len([line for line in comments if not line.lstrip("# ").startswith(_OWN_COMMENTS)])


def _per_mention(has: Callable[[DocumentBatch], np.ndarray]) -> _Counts:
    return lambda batch: sums(has(batch), batch.mention_bounds)


def _has(batch: DocumentBatch, name: str) -> np.ndarray:
    values = batch.of_mentions(name)
    return np.fromiter(map(bool, values), bool) if any(values) else np.zeros(len(values), bool)


def _has_any(*names: str) -> _Counts:
    return _per_mention(lambda batch: np.any([_has(batch, name) for name in names], axis=0))


def _kinds(batch: DocumentBatch) -> Coded:
    return Coded.of(batch.of_mentions("kind"))


def _is(batch: DocumentBatch, kind: str) -> np.ndarray:
    return batch.once(_kinds).where(kind.__eq__)


def _has_tag(batch: DocumentBatch) -> np.ndarray:
    return Coded.of(batch.of_mentions("tag")).where(lambda tag: tag not in (None, "Pro"))


def _has_gap(batch: DocumentBatch) -> np.ndarray:
    sizes, _, firsts, lasts = batch.extents
    return lasts - firsts >= sizes


def _has_attributes(batch: DocumentBatch) -> np.ndarray:
    return np.fromiter(map(any, map(dict.values, batch.of_mentions("attributes"))), bool)


def _unmentioned_nodes(batch: DocumentBatch) -> list[int]:
    nodes = _per_sentence("empty_nodes", len)(batch)
    zeros = (
        {(m.sentence, m.empty_nodes) for m in document.mentions if m.empty_nodes and m.is_zero}
        for document in batch
    )
    return [count - len(own) for count, own in zip(nodes, zeros, strict=True)]


COUNTS: dict[str, _Counts] = {
    "lemmas": _lemmas,
    "parts of speech": _filled("upos"),
    "language-specific tags": _filled("xpos"),
    "features": _filled("feats"),
    "dependencies": lambda batch: sums(batch.heads != NO_HEAD, batch.word_bounds),
    "enhanced dependencies": _enhanced_dependencies,
    "multiword tokens": _per_sentence("multiwords", len),
    "spacing": lambda batch: [misc.count("SpaceAfter=No") for misc in batch.once(misc_texts)],
    "MISC items": lambda batch: list(map(_other_items, batch.once(misc_texts))),
    "sentence ids": _per_sentence("id", lambda name: name is not None),
    "speakers": _per_sentence("speaker", lambda name: name is not None),
    "comments": _per_sentence("comments", _other_comments),
    "empty nodes that are no zero mention": _unmentioned_nodes,
    "ellipsis mentions": _per_mention(lambda b: _is(b, "ellipsis")),
    "places of zeros": _per_mention(lambda b: _is(b, "zero") & b.once(_has, "empty_nodes")),
    "tags of zeros": _per_mention(_has_tag),
    "empty nodes inside mentions": _per_mention(
        lambda b: (b.extents.sizes > 0) & b.once(_has, "empty_nodes")
    ),
    "gaps of discontinuous mentions": _per_mention(_has_gap),
    "mention heads": _per_mention(lambda b: _has(b, "head") & (b.extents.sizes > 1)),
    "mention attributes": _per_mention(_has_attributes),
    "split antecedents": _has_any("split_antecedents"),
    "bridging links": _has_any("bridges"),
    "directed links": _has_any("antecedents"),
    "roles": _has_any("role", "clause"),
    "anchor marks": _per_mention(lambda b: _is(b, "anchor")),
    "prediction marks": _has_any("predicted", "link_predicted"),
    "review marks": lambda batch: [int(document.reviewed) for document in batch],
}
