"""ITCC's braces (Pamay Arslan and Eryiğit 2023), and METU-Sabancı CoNLL.

The tab-separated columns are ID, FORM, LEMMA, coarse POS, POS, FEATS, HEAD, DEPREL and coreference,
with Oflazer's tags. A gloss may be column 3, CoNLL-X's two projective columns may precede the
coreference, and the last cell may be empty, `_`, `-` or absent. `(3{P3sg})` is a marker of its
word in entity 3; we add `{Obj}` and `{Pro}`.

`#sntNo: DOCUMENT_NUMBER` heads a sentence. A document ends where that name changes or the number
returns to 1, unless `#begin document` frames say otherwise; a file with neither is one document.
A row with FORM `_` and DEPREL `DERIV` is an inflectional group of the next row's word. We write
such a word as one row, with `^DB` between its groups in FEATS.
"""

import re
from collections import Counter

from schemas.document import Document
from transforms.formats.format import Cuts, Format, Opening
from transforms.formats.itcc.reader import BRACES_AT_LINE_END, context_after, document_starts, read

_OFLAZER = r"(?-i:Noun|Verb|Adj|Adv|Adverb|Pron|Det|Num|Postp|Conj|Interj|Punc)\t"


def write(document: Document, losses: Counter[str]) -> str:
    from transforms.formats.itcc.columns import columns_of  # NumPy is slow to import.

    columns = columns_of(document)
    found: dict[int, list[str]] = {}
    for zero in [mention for mention in document.mentions if mention.kind == "zero"]:
        owner, number = zero.owner, columns.numbers[zero.entity]
        if not owner:
            losses["unknown owners of zeros, now the nearest word"] += 1
            owner = (zero.empty_nodes and zero.empty_nodes[0][0]) or 1
        markers = found.setdefault(columns.row_of(zero.sentence, owner), [])
        marker = f"({number}{{{zero.tag or 'Pro'}}})"
        # Twice the same marker would read back as one zero.
        if marker in markers and zero.tag not in (None, "Pro"):
            losses["tags of zeros"] += 1
            marker = f"({number}{{Pro}})"
        markers.append(marker)
    cells = columns.cells.copy()
    for row, markers in found.items():
        cells[row] = "|".join([*markers, cells[row]] if row in cells else markers)
    losses.update(columns.losses)
    return columns.text(columns.labels, cells, "_", {})


def _recognises(opening: Opening) -> bool:
    label = r"^# ?sntNo *:"
    marker = rf"^\d+\t([^\t\n]*+\t){{7,10}}[^\t\n]{{0,99}}?{BRACES_AT_LINE_END}"
    tags = rf"^1\t([^\t\n]*+\t){{2}}({_OFLAZER}|[^\t\n]*+\t{_OFLAZER}([^\t\n]*+\t){{2}}\d+\t)"
    return any(map(opening.has, (label, marker, tags)))


FORMAT = Format(
    "itcc",
    (".itcc", ".conll"),
    _recognises,
    Cuts(document_starts, context_after, coreference=re.compile(rb"[\t|)]\(e?\d")),
    read,
    write,
    bytes_per_word=55,
)
