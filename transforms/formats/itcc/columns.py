"""Writes the eight columns and the overt mentions that ITCC and its clones share."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from schemas.batch import DocumentBatch, sums
from schemas.coded import Coded
from schemas.document import Document
from schemas.sentence import Sentence, parse_pairs
from transforms.formats.bracket_cells import bracket_cells, numbers_of
from transforms.formats.brackets import CROSSING
from transforms.formats.conll.frames import numerals
from transforms.formats.loss_counts import misc_texts
from transforms.formats.losses import count_losses
from transforms.formats.shared_work import batch_of, sharing_work
from transforms.languages.turkish import tagsets

# These are held in part, so they are counted here.
_KEEPS = (
    "lemmas",
    "parts of speech",
    "language-specific tags",
    "features",
    "dependencies",
    "tags of zeros",
    "sentence ids",
)
_IS_HEAD = re.compile(r"_|[0-9]{1,5}").fullmatch
_LOST_TAGS = ("parts of speech", "language-specific tags", "features that have no Oflazer tag")


@lru_cache(maxsize=1 << 14)
def _converted(upos: str, xpos: str, feats: str) -> tuple[str, int, int, int]:
    """Gives the Oflazer columns, and each of `_LOST_TAGS` that reading them would not give back."""
    analysis = tagsets.from_ud(upos, xpos, feats)
    back = tagsets.to_ud(analysis)
    features = parse_pairs(feats).items() - parse_pairs(back.feats).items()
    cells = "\t".join(tagsets.to_columns(analysis, back.xpos))
    return cells, upos != back.upos, xpos not in ("_", back.xpos), len(features)


@lru_cache(maxsize=1 << 14)
def _given_cells(analysis: str, upos: str, xpos: str, feats: str) -> str | None:
    """Gives the source's own tags, unless the UD tags have changed since they were read."""
    ud = tagsets.to_ud(analysis)
    is_current = (ud.upos, ud.feats) == (upos, feats)
    return "\t".join(tagsets.to_columns(analysis, xpos)) if is_current else None


@lru_cache(maxsize=1 << 14)
def _is_lost(deprel: str, upos: str, head_upos: str | None) -> bool:
    label = tagsets.relation_from_ud(deprel)
    return deprel != "_" and tagsets.relation_to_ud(label, upos, head_upos) != deprel


class Columns(NamedTuple):
    """One document's rows and overt mentions. Two writers share it, so neither changes it."""

    labels: list[str]  # by sentence
    starts: list[int]  # each sentence's first row, and the number of all
    rows: list[str]  # each word's columns from ID to DEPREL
    cells: dict[int, str]  # brackets by row; a discontinuous mention has no gaps here
    numbers: dict[str, int]  # by entity
    losses: Counter[str]

    def row_of(self, sentence: int, word: int) -> int:
        return range(self.starts[sentence], self.starts[sentence + 1])[word - 1]

    def text(
        self, labels: Sequence[str], cells: Mapping[int, str], empty: str, added: Mapping[int, str]
    ) -> str:
        """Adds the coreference column, and any further lines at the end of each sentence."""
        pieces = [f"\t{empty}\n"] * (2 * len(self.rows))
        pieces[::2] = self.rows
        for row, cell in cells.items():
            pieces[2 * row + 1] = f"\t{cell}\n"
        texts: list[str] = []
        for index, (start, end) in enumerate(pairwise(self.starts)):
            texts.append(f"#sntNo: {labels[index]}\n")
            texts += pieces[2 * start : 2 * end]
            texts.append(added.get(index, "") + "\n")
        return "".join(texts)


def columns_of(document: Document) -> Columns:
    batch, place = batch_of(document)
    return batch.once(_columns)[place]


def _columns(batch: DocumentBatch) -> list[Columns]:
    losses: list[Counter[str]] = [Counter() for _ in batch]
    with sharing_work([batch]):
        for document, own in zip(batch, losses, strict=True):
            count_losses(document, own, keeps=_KEEPS)
    rows, ids, starts = _rows(batch, losses), batch.of_sentences("id"), batch.starts
    sizes, _, firsts, lasts = batch.extents
    brackets = bracket_cells(batch, sizes > 0, firsts, lasts, batch.word_bounds)
    columns = []
    for place, (first, end) in enumerate(pairwise(batch.sentence_bounds.tolist())):
        own, cells, numbers = losses[place], brackets[place], batch.once(numbers_of)[place]
        own[CROSSING] += cells.crossings
        labels = _labels(batch[place], [each or "" for each in ids[first:end]], own)
        bounds = (starts[first : end + 1] - starts[first]).tolist()
        words = rows[starts[first] : starts[end]]
        columns.append(Columns(labels, bounds, words, cells.texts, numbers, +own))
    return columns


def _labels(document: Document, ids: list[str], losses: Counter[str]) -> list[str]:
    """Keeps the sentence ids if they all read as DOCUMENT_NUMBER, and else numbers anew."""
    name = " ".join(document.id.split()) or "_"
    restarts = f"{name}_1" in (ids if document.part else ids[1:])
    if all(each.rpartition("_")[0] == name for each in ids) and not restarts:
        return ids
    part = f"{document.part}." if document.part else ""
    labels = [f"{name}_{part}{number}" for number in range(1, len(ids) + 1)]
    pairs = zip(ids, labels, strict=True)
    losses["sentence ids"] += sum(old not in ("", new) for old, new in pairs)
    return labels


class _Words(NamedTuple):
    """The converted columns of a batch's words, and what each word loses by them."""

    tags: list[str]
    heads: list[str]
    labels: list[str]
    lost_tags: np.ndarray  # a column for each of `_LOST_TAGS`
    lost_relations: np.ndarray


def _rows(batch: DocumentBatch, losses: list[Counter[str]]) -> list[str]:
    upos, deprels, heads = batch.coded("upos"), batch.coded("deprels"), batch.heads
    firsts = batch.starts[batch.homes]
    converted = Coded.together(upos, batch.coded("xpos"), batch.coded("feats"))
    converted = converted.map(lambda tags: _converted(*tags))
    above = np.where(heads > 0, upos.codes[firsts + heads.clip(1) - 1], len(upos.values))
    arcs = Coded.together(deprels, upos, Coded([*upos.values, None], above))
    words = _Words(
        converted.map(itemgetter(0)).cells(),
        batch.coded("heads").map(lambda head: "_" if head is None else str(head)).cells(),
        deprels.map(tagsets.relation_from_ud).cells(),
        np.array([each[1:] for each in converted.values], int).reshape(-1, 3)[converted.codes],
        arcs.where(lambda arc: _is_lost(*arc)),
    )
    for place, misc in enumerate(batch.once(misc_texts)):
        if batch[place].analyzer is None and _has_originals(misc):
            start = batch.word_bounds[place]
            for sentence in batch[place].sentences:
                if _has_originals("".join(sentence.misc)):
                    _restore(sentence, words, int(start), losses[place])
                start += len(sentence)
    lost = zip(
        (*_LOST_TAGS, "UD relations"), (*words.lost_tags.T, words.lost_relations), strict=True
    )
    for kind, counts in lost:
        for own, count in zip(losses, sums(counts, batch.word_bounds), strict=True):
            own[kind] += count
    places = np.arange(len(firsts)) - firsts + 1
    ids = Coded(list(numerals(int(places.max(initial=0)))), places).cells()
    texts = (batch.of_words("forms"), batch.of_words("lemmas"))
    return list(
        map("\t".join, zip(ids, *texts, words.tags, words.heads, words.labels, strict=True))
    )


def _has_originals(misc: str) -> bool:
    return "Oflazer=" in misc or "MetuRel=" in misc


def _restore(sentence: Sentence, words: _Words, start: int, losses: Counter[str]) -> None:
    """Puts back the tags, relations and heads that MISC kept, where they still hold."""
    for index, misc in enumerate(sentence.misc):
        given, row = parse_pairs(misc), start + index
        ud = (sentence.upos[index], sentence.xpos[index], sentence.feats[index])
        if cells := given.get("Oflazer") and _given_cells(given["Oflazer"], *ud):
            words.tags[row], words.lost_tags[row] = cells, 0
            losses["MISC items"] -= 1
        label, deprel = given.get("MetuRel") or "_", sentence.deprels[index]
        above = sentence.upos[word - 1] if (word := sentence.heads[index]) else None
        implied = tagsets.relation_to_ud(label, ud[0], above)
        if deprel not in (implied, "_") and (deprel, implied) != ("dep", "_"):
            continue
        words.labels[row], words.lost_relations[row] = label, False
        losses["MISC items"] -= "MetuRel" in given
        head = given.get("MetuHead", "")
        if _IS_HEAD(head) and (head == "_" or int(head) <= len(sentence)):
            words.heads[row] = head
            losses["MISC items"] -= 1
