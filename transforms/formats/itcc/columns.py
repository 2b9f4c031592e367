"""Writes the eight columns and the overt mentions that ITCC and its clones share."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from schemas.document import Document, Mention
from schemas.sentence import Sentence, parse_pairs
from transforms.formats.brackets import bracket_chunks, entity_numbers
from transforms.formats.conll.frames import numerals
from transforms.formats.losses import count_losses
from transforms.formats.shared_work import shared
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


class Columns:
    """One document's labels, rows and overt mentions, and the count of what they leave out."""

    def __init__(self, document: Document) -> None:
        self.losses: Counter[str] = Counter()
        count_losses(document, self.losses, keeps=_KEEPS)
        self._trusts_originals = document.analyzer is None
        self.labels = self._labels(document)
        self.rows = list(map(self._rows, document.sentences))
        self.numbers = entity_numbers(document)
        self.mentions = document.mentions_by_sentence()
        self.cells = [_overt_cells(each, self.numbers, self.losses) for each in self.mentions]

    def _labels(self, document: Document) -> list[str]:
        """Keeps the sentence ids if they all read as DOCUMENT_NUMBER, and else numbers anew."""
        name = " ".join(document.id.split()) or "_"
        ids = [sentence.id or "" for sentence in document.sentences]
        restarts = f"{name}_1" in (ids if document.part else ids[1:])
        if all(each.rpartition("_")[0] == name for each in ids) and not restarts:
            return ids
        part = f"{document.part}." if document.part else ""
        labels = [f"{name}_{part}{number}" for number in range(1, len(ids) + 1)]
        pairs = zip(ids, labels, strict=True)
        self.losses["sentence ids"] += sum(old not in ("", new) for old, new in pairs)
        return labels

    def _rows(self, sentence: Sentence) -> list[str]:
        """Gives each word's columns from ID to DEPREL."""
        upos, heads = sentence.upos, sentence.heads
        converted = list(map(_converted, upos, sentence.xpos, sentence.feats))
        labels = list(map(tagsets.relation_from_ud, sentence.deprels))
        above = [upos[head - 1] if head else None for head in heads]
        ids = numerals(len(heads))
        shown = ["_" if head is None else ids[head] for head in heads]
        misc = "".join(sentence.misc)
        if self._trusts_originals and ("Oflazer=" in misc or "MetuRel=" in misc):
            self._restore(sentence, converted, labels, above, shown)
        else:
            self.losses["UD relations"] += sum(map(_is_lost, sentence.deprels, upos, above))
        tags, *lost = zip(*converted, strict=True) if converted else ((),)
        for kind, counts in zip(_LOST_TAGS, lost, strict=False):
            self.losses[kind] += sum(counts)
        columns = zip(ids[1:], sentence.forms, sentence.lemmas, tags, shown, labels, strict=True)
        return list(map("\t".join, columns))

    def _restore(
        self,
        sentence: Sentence,
        converted: list[tuple[str, int, int, int]],
        labels: list[str],
        above: list[str | None],
        heads: list[str],
    ) -> None:
        """Puts back the tags, relations and heads that MISC kept, where they still hold."""
        for index, misc in enumerate(sentence.misc):
            given = parse_pairs(misc)
            ud = (sentence.upos[index], sentence.xpos[index], sentence.feats[index])
            if cells := given.get("Oflazer") and _given_cells(given["Oflazer"], *ud):
                converted[index] = (cells, 0, 0, 0)
                self.losses["MISC items"] -= 1
            label, deprel = given.get("MetuRel") or "_", sentence.deprels[index]
            implied = tagsets.relation_to_ud(label, ud[0], above[index])
            if deprel not in (implied, "_") and (deprel, implied) != ("dep", "_"):
                self.losses["UD relations"] += _is_lost(deprel, ud[0], above[index])
                continue
            labels[index] = label
            self.losses["MISC items"] -= "MetuRel" in given
            head = given.get("MetuHead", "")
            if _IS_HEAD(head) and (head == "_" or int(head) <= len(heads)):
                heads[index] = head
                self.losses["MISC items"] -= 1


@shared
def columns_of(document: Document) -> Columns:
    """ITCC and its clones have these in common, so neither may change them."""
    return Columns(document)


def _overt_cells(
    mentions: list[Mention], numbers: Mapping[str, int], losses: Counter[str]
) -> dict[int, list[str]]:
    """Gives each word's brackets. A discontinuous mention runs from its first word to its last."""
    labelled = [(each.words, str(numbers[each.entity])) for each in mentions if each.words]
    spans = [(words[0], words[-1], label, label) for words, label in labelled]
    return bracket_chunks(spans, losses) if spans else {}


def with_cells(rows: list[str], cells: Mapping[int, list[str]], empty: str) -> str:
    """Adds the coreference column, and the blank line that ends a sentence."""
    ends = [f"\t{empty}\n"] * len(rows)
    for word, chunks in cells.items():
        ends[word - 1] = f"\t{'|'.join(chunks)}\n"
    pieces = rows + ends
    pieces[::2], pieces[1::2] = rows, ends
    return "".join(pieces) + "\n"
