"""CoNLL-2012's columns, with OntoNotes' `*pro*` tokens for zeros.

Between `#begin document (NAME); part 000` and `#end document` the columns are document, part, word
number from 0, word, POS, parse bit, lemma, frameset, sense, speaker, named entity, any number of
arguments, and coreference. Tabs or spaces part them. `layouts` has the other columns that are read.

A token with POS `-NONE-` is no word: `*pro*` and `*` are zeros, and other traces are kept as empty
nodes. Our zeros have their tag as frameset and `owner=NUMBER` as sense, with `,given` where the
source chose the place. A foreign zero's owner is found by rule. A word that a column cannot hold,
as with a space in it, has `_` there and `spelt=FORM,LEMMA`, percent-encoded, as sense.
POS goes to XPOS, and the columns that UD lacks to MISC: `Parse`, `Frameset`, `Sense`, `NE`, `Args`.
`ontonotes_sgml` reads the `.coref` files of OntoNotes itself.
"""

from collections import Counter

from schemas.document import Document
from transforms.formats.conll.ontonotes_reader import document_starts, read
from transforms.formats.conll.ontonotes_sgml import DOC
from transforms.formats.format import Cuts, Format, Opening


def write(document: Document, losses: Counter[str]) -> str:
    from transforms.formats.conll import ontonotes_writer  # NumPy is slow to import.

    return ontonotes_writer.write(document, losses) if document.sentences else ""


def _recognises(opening: Opening) -> bool:
    is_framed = opening.has(r"^# ?begin document\b") and not opening.has(r"^# ?sntNo")
    return is_framed or opening.has(r"^[ \t]*+<(DOC +DOCNO|TEXT +PARTNO) *=")


FORMAT = Format(
    "ontonotes",
    (".conll", ".coref", ".gold_conll", ".v4_gold_conll", ".v4_auto_conll"),
    _recognises,
    Cuts(document_starts, preamble=DOC),
    read,
    write,
)
