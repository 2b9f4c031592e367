"""Reads a sentence in one of the layouts that have a dependency tree, by way of CoNLL-U's rows.

A column whose name has a capital holds another scheme than UD's, and goes to MISC under that name.
"""

from collections import Counter

from schemas.errors import FormatError
from schemas.sentence import Sentence
from transforms.formats.conll.frames import EMPTY_CELLS, escape
from transforms.formats.conll.layouts import Layout
from transforms.formats.conllu.rows import parse_sentences

_CONLLU = ("id", "word", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")


def tree_sentence(
    rows: list[list[str]], lines: list[int], layout: Layout, losses: Counter[str]
) -> Sentence:
    text = "".join(_conllu_row(row, layout.names, losses) for row in rows)
    (sentence, _), *others = parse_sentences(text + "\n", lines[0], Counter())
    if others:
        raise FormatError("a sentence starts with no blank line before it", others[0][0].line_of(1))
    return sentence


def _conllu_row(row: list[str], names: list[str], losses: Counter[str]) -> str:
    values: dict[str, str] = {}
    for name, cell in zip(names, row, strict=False):
        is_empty = cell in ("", "_") or (cell in EMPTY_CELLS and name not in ("word", "lemma"))
        if not is_empty and values.setdefault(name, cell) != cell:
            losses["predicted cells beside given ones"] += 1
    losses["cells of further columns"] += sum(
        cell not in EMPTY_CELLS for cell in row[len(names) : -1]
    )
    if others := [f"{name}={escape(values[name])}" for name in sorted(values) if name[0].isupper()]:
        values["misc"] = "|".join(others)
    if "head" in values:
        values.setdefault("deprel", "root" if values["head"] == "0" else "dep")
    return "\t".join(values.get(name, "_") for name in _CONLLU) + "\n"
