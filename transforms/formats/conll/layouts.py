"""The column layouts that are found between `#begin document` and `#end document`.

Coreference is always the last column. A document takes the first layout whose width it has and
whose columns, in most rows, look like what their names say. One that fits none is refused, since a
guess could read its tags as its words.
"""

from collections.abc import Callable, Sequence
from itertools import chain, pairwise
from statistics import fmean
from typing import NamedTuple

from schemas.errors import FormatError, excerpt
from transforms.formats.conll.frames import EMPTY_CELLS

_SAMPLE_SENTENCES = 20
_UPOS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X _"

_Sentences = Sequence[Sequence[list[str]]]


class Layout(NamedTuple):
    name: str
    # The columns before the coreference. `…` is any number more; of two namesakes, the second is
    # a parser's guess, and stands in where the first is empty.
    columns: str
    has_tree: bool = False

    @property
    def names(self) -> list[str]:
        return self.columns.removesuffix(" …").split()

    def column(self, name: str) -> int | None:
        return self.names.index(name) if name in self.names else None

    def has_width(self, width: int) -> bool:
        least = len(self.names) + 1
        return width >= least if self.columns.endswith("…") else width == least


CONLL_2012 = Layout("CoNLL-2012", "document part number word …")
LAYOUTS = (
    CONLL_2012,
    Layout("CoNLL-U", "id word lemma upos xpos feats head deprel deps misc …", has_tree=True),
    Layout("CoNLL-U without MISC", "id word lemma upos xpos feats head deprel deps", has_tree=True),
    Layout(
        "SemEval-2010",
        "id word lemma lemma xpos xpos Feats Feats head head Deprel Deprel NE NE …",
        has_tree=True,
    ),
    Layout("CoNLL-X", "id word lemma Coarse xpos Feats head Deprel …", has_tree=True),
    Layout("the scorer's", "document part id"),
    Layout("numbered words of a document", "document id word"),
    Layout("numbered words", "id word"),
    Layout("words of a document", "document word"),
    Layout("bare words", "word"),
)


def _share(test: Callable[[str], bool]) -> Callable[[list[list[str]]], float]:
    return lambda sentences: fmean(map(test, chain(*sentences)))


def _constancy(sentences: list[list[str]]) -> float:
    return fmean([a == b for cells in sentences for a, b in pairwise(cells)] or [True])


_numbers = _share(lambda cell: cell.isdecimal() or cell in EMPTY_CELLS)
_labels = _share(lambda cell: not cell.isdecimal())
# For a column of these names, how many of its cells look right, from 0 to 1.
_TESTS: dict[str, Callable[[list[list[str]]], float]] = {
    "document": _constancy,
    "part": lambda sentences: min(_numbers(sentences), _constancy(sentences)),
    "number": _numbers,
    "id": _share(lambda cell: cell[:1].isdecimal()),
    "upos": _share(frozenset(_UPOS.split()).__contains__),
    "feats": _share(lambda cell: "=" in cell or cell in EMPTY_CELLS),
    "head": _numbers,
    "deprel": _labels,
    "Deprel": _labels,
}


def _misfits(layout: Layout, sentences: _Sentences) -> list[int]:
    """Gives the columns that do not look like what the layout has there."""
    return [
        at
        for at, name in enumerate(layout.names)
        if name in _TESTS
        and _TESTS[name]([["".join(row[at : at + 1]) for row in rows] for rows in sentences]) <= 0.5
    ]


def layout_of(sentences: _Sentences, width: int, line: int) -> Layout:
    """Chooses the layout of rows that have about `width` cells."""
    sample = sentences[:_SAMPLE_SENTENCES]
    for layout in LAYOUTS:
        if layout.has_width(width) and not _misfits(layout, sample):
            return layout

    def distance(layout: Layout) -> int:
        off_width = 0 if layout.has_width(width) else abs(len(layout.names) + 1 - width)
        return len(_misfits(layout, sample)) + off_width

    nearest = min(LAYOUTS, key=distance)
    fault = f"there are {width} columns"
    if nearest.has_width(width):
        at = _misfits(nearest, sample)[0]
        fault = f"column {at + 1} is no {nearest.names[at]}"
    raise FormatError(
        f"the columns of {excerpt(' '.join(sample[0][0]))} fit no known layout; the nearest is "
        f"{nearest.name} ({nearest.columns} coreference), but {fault}",
        line,
    )
