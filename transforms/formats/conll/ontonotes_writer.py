"""Writes the columns that `ontonotes` describes."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from schemas.batch import DocumentBatch, homes_in
from schemas.document import Document
from schemas.sentence import Sentence, parse_pairs
from transforms.formats.bracket_cells import Cells, bracket_cells
from transforms.formats.brackets import CROSSING
from transforms.formats.conll.frames import escape, framed, name_and_part, numerals, unescape
from transforms.formats.conll.zero_tokens import BY_RULE, NO_POS, PRO, Gap, Layout, lay_out
from transforms.formats.loss_counts import misc_texts
from transforms.formats.losses import count_losses
from transforms.formats.shared_work import batch_of

_KEEPS = ("lemmas", "parts of speech", "language-specific tags", "speakers", "tags of zeros")
_OWN_ITEMS = re.compile(r"\|(?:Args|Frameset|NE|Parse|Sense|Speaker|ProBefore)=").findall
_SPACES = re.compile(r"\s")


class _Tokens(NamedTuple):
    """Of one document."""

    layouts: dict[int, Layout]  # of the sentences that have more than words
    losses: Counter[str]
    cells: Cells


def write(document: Document, losses: Counter[str]) -> str:
    batch, place = batch_of(document)
    layouts, of_tokens, cells = batch.once(_tokens)[place]
    own = of_tokens.copy()
    own[CROSSING] += cells.crossings
    count_losses(document, own, keeps=_KEEPS)
    name, part = name_and_part(document)
    start = f"{_SPACES.sub('_', name).lstrip('#') or '_'}\t{part}"
    sentences = _sentence_rows(batch, place, layouts, own)
    numbered = [f"{start}\t{number}\t" for number in numerals(max(map(len, sentences)))]
    ends = ["\t-\n"] * sum(map(len, sentences))
    for token, cell in cells.texts.items():
        ends[token] = f"\t{cell}\n"
    texts, done = [], 0
    for rows in sentences:
        size = len(rows)
        pieces = rows * 3
        pieces[::3], pieces[1::3], pieces[2::3] = numbered[:size], rows, ends[done : done + size]
        texts.append("".join(pieces) or "\n")
        done += size
    losses.update(+own)
    return framed(document, "\n".join(texts) + "\n")


def _tokens(batch: DocumentBatch) -> list[_Tokens]:
    """Gives zeros their tokens. A mention of words alone only moves along by those before it."""
    sizes, homes, firsts, lasts = batch.extents
    has_nodes = np.fromiter(map(bool, batch.of_mentions("empty_nodes")), bool)
    is_plain = (
        (sizes > 0) & ~has_nodes & ~np.fromiter(map(bool, batch.of_mentions("is_zero")), bool)
    )
    others: dict[int, list[int]] = {
        home: [] for home, nodes in enumerate(batch.of_sentences("empty_nodes")) if nodes
    }
    for index, home in zip(
        np.flatnonzero(~is_plain).tolist(), homes[~is_plain].tolist(), strict=True
    ):
        others.setdefault(home, []).append(index)
    layouts: list[dict[int, Layout]] = [{} for _ in batch]
    losses: list[Counter[str]] = [Counter() for _ in batch]
    documents, starts = homes_in(batch.sentence_bounds).tolist(), batch.starts.tolist()
    sentence_bounds = batch.sentence_bounds.tolist()
    gaps: list[int] = []  # the word after each
    gaps_in = np.zeros(len(batch.sentences), int)
    spans: list[tuple[int, int, int]] = []
    for home, indices in sorted(others.items()):
        place, mentions = documents[home], [batch.mentions[index] for index in indices]
        layout = lay_out(batch.sentences[home], mentions, losses[place])
        layouts[place][home - sentence_bounds[place]] = layout
        index_of, top = dict(zip(map(id, mentions), indices, strict=True)), starts[home] + len(gaps)
        spans += [(index_of[id(each)], top + a, top + b) for a, b, each in layout.spans]
        gaps += [starts[home] + gap.after for gap in layout.gaps.values()]
        gaps_in[home] = len(layout.gaps)
    firsts, lasts = (words + np.searchsorted(gaps, words, "right") for words in (firsts, lasts))
    placed, *tokens = np.array(spans, np.intp).reshape(-1, 3).T
    shown = is_plain.copy()
    shown[placed], (firsts[placed], lasts[placed]) = True, tokens
    bounds = batch.word_bounds + np.concatenate([[0], np.cumsum(gaps_in)])[batch.sentence_bounds]
    return list(map(_Tokens, layouts, losses, bracket_cells(batch, shown, firsts, lasts, bounds)))


def _sentence_rows(
    batch: DocumentBatch, place: int, layouts: dict[int, Layout], own: Counter[str]
) -> list[list[str]]:
    """Gives each token's columns from the word to the last argument."""
    first, end = batch.sentence_bounds[place : place + 2]
    words = slice(*batch.word_bounds[place : place + 2])
    forms = batch.of_words("forms")[words]
    tags = _tags(batch.of_words("upos")[words], batch.of_words("xpos")[words], own)
    if "_" in (lemmas := batch.of_words("lemmas")[words]):
        lemmas = ["-" if each == "_" else each for each in lemmas]
    has_items = bool(_OWN_ITEMS(batch.once(misc_texts)[place]))
    is_plain = _is_plain(forms, tags, lemmas)
    bounds = pairwise((batch.starts[first : end + 1] - words.start).tolist())
    speakers = batch.of_sentences("speaker")[first:end]
    sentences = []
    for index, (sentence, (a, b)) in enumerate(zip(batch[place].sentences, bounds, strict=True)):
        columns = (forms[a:b], tags[a:b], lemmas[a:b])
        speaker = _speaker(speakers[index], own) if speakers[index] else "-"
        kept = len(_OWN_ITEMS("|" + "|".join(sentence.misc))) if has_items else 0
        if kept or not (is_plain or _is_plain(*columns)):
            rows, width = _careful_rows(sentence, columns, speaker, kept, own)
        else:
            rest, width = f"\t-\t-\t{speaker}\t*", 0
            rows = [f"{f}\t{tag}\t*\t{lemma}{rest}" for f, tag, lemma in zip(*columns, strict=True)]
        if layout := layouts.get(index):
            for token, gap in layout.gaps.items():
                rows.insert(token, _gap_row(gap, layout, speaker, width))
        sentences.append(rows)
    return sentences


def _tags(upos: list[str], xpos: list[str], own: Counter[str]) -> list[str]:
    """Fills the one POS column: with XPOS if every word has it, else with UPOS where known."""
    if "_" not in xpos:
        own["parts of speech"] += len(upos) - upos.count("_")
        return xpos
    if "_" not in upos:
        own["language-specific tags"] += len(xpos) - xpos.count("_")
        return upos
    pairs = list(zip(upos, xpos, strict=True))
    own["language-specific tags"] += sum("_" not in pair for pair in pairs)
    return [one if one != "_" else other if other != "_" else "-" for one, other in pairs]


def _speaker(name: str, own: Counter[str]) -> str:
    own["spaces in speakers' names"] += _has_space([name])
    return _SPACES.sub("_", name)


def _is_plain(forms: list[str], tags: list[str], lemmas: list[str]) -> bool:
    distinct = list(set(tags))
    return not (
        PRO in forms or NO_POS in distinct or any(map(_has_space, (forms, lemmas, distinct)))
    )


def _careful_rows(
    sentence: Sentence, columns: tuple[list[str], ...], speaker: str, kept: int, own: Counter[str]
) -> tuple[list[str], int]:
    """Gives the words' rows, and how many arguments each has. MISC has `kept` items for them."""
    own["MISC items"] -= kept
    miscs = sentence.misc if kept else ["_"] * len(sentence)
    width = max(len(_extras(misc)[-1]) for misc in miscs)
    words = zip(*columns, miscs, strict=True)
    return [_word_row(f, tag, lemma, m, speaker, width, own) for f, tag, lemma, m in words], width


@lru_cache(maxsize=1 << 14)
def _extras(misc: str) -> tuple[str, str, str, str, str, tuple[str, ...]]:
    """Gives the parse bit, frameset, sense, speaker, named entity and arguments in a MISC."""
    items = parse_pairs(misc)

    def cell(value: str | None, default: str) -> str:
        return _SPACES.sub("_", unescape(value)) if value else default

    arguments = items["Args"].split(",") if items.get("Args") else ()
    return (
        cell(items.get("Parse"), "*"),
        cell(items.get("Frameset"), "-"),
        cell(items.get("Sense"), "-"),
        cell(items.get("Speaker"), ""),
        cell(items.get("NE"), "*"),
        tuple(cell(argument, "*") for argument in arguments),
    )


def _has_space(cells: list[str]) -> bool:
    """Is several times quicker than a pattern."""
    return len(f".{''.join(cells)}.".split(maxsplit=1)) > 1


def _row(cells: tuple[str, ...], misc: str, speaker: str, width: int) -> str:
    form, tag, lemma, frameset, sense = cells
    parse, own_frameset, own_sense, own_speaker, name, arguments = _extras(misc)
    middle = (lemma, frameset or own_frameset, sense or own_sense, own_speaker or speaker, name)
    return "\t".join((form, tag, parse, *middle, *(arguments + ("*",) * width)[:width]))


def _word_row(
    form: str, tag: str, lemma: str, misc: str, speaker: str, width: int, own: Counter[str]
) -> str:
    sense = ""
    if form == PRO or tag == NO_POS or _has_space([form, lemma]):
        sense = f"spelt={escape(form)},{escape(lemma)}"
        own["MISC items"] += "Sense=" in misc
    form, tag, lemma = (_SPACES.sub("_", cell) or "_" for cell in (form, tag, lemma))
    return _row((form, tag, lemma, "", sense), misc, speaker, width)


def _gap_row(gap: Gap, layout: Layout, speaker: str, width: int) -> str:
    node, zero = gap.node, gap.zero
    is_trace = node is not None and node.xpos == NO_POS and node.form != "_"
    form = _SPACES.sub("_", node.form) if node and is_trace else PRO
    tag = owner = ""
    if zero and not (node and BY_RULE in node.misc):
        tag = zero.tag or "Pro"
        owner = f"owner={layout.token_of[zero.owner] if zero.owner else '?'}"
        owner += ",given" if node else ""
    misc = node.misc if node and node.xpos == NO_POS else "_"
    return _row((form, NO_POS, "-", tag, owner), misc, speaker, width)
