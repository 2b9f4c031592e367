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

import re
from collections import Counter
from functools import lru_cache
from itertools import repeat

from schemas.document import Document
from schemas.sentence import Sentence, parse_pairs
from transforms.formats.brackets import bracket_chunks, entity_numbers
from transforms.formats.conll.frames import escape, framed, name_and_part, numerals, unescape
from transforms.formats.conll.ontonotes_reader import document_starts, read
from transforms.formats.conll.ontonotes_sgml import DOC
from transforms.formats.conll.zero_tokens import BY_RULE, NO_POS, PRO, Gap, Layout, lay_out
from transforms.formats.format import Cuts, Format, Opening
from transforms.formats.losses import count_losses

_KEEPS = ("lemmas", "parts of speech", "language-specific tags", "speakers", "tags of zeros")
_OWN_ITEMS = re.compile(r"\|(?:Args|Frameset|NE|Parse|Sense|Speaker|ProBefore)=").findall
_SPACES = re.compile(r"\s")


def write(document: Document, losses: Counter[str]) -> str:
    if not document.sentences:
        return ""
    own: Counter[str] = Counter()
    count_losses(document, own, keeps=_KEEPS)
    name, part = name_and_part(document)
    start = f"{_SPACES.sub('_', name).lstrip('#') or '_'}\t{part}"
    numbers = {entity: str(number) for entity, number in entity_numbers(document).items()}
    has_xpos = not any("_" in sentence.xpos for sentence in document.sentences)
    texts = []
    for sentence, mentions in zip(document.sentences, document.mentions_by_sentence(), strict=True):
        layout = lay_out(sentence, mentions, own)
        rows = _rows(sentence, _tags(sentence, has_xpos, own), layout, own)
        cells = ["-"] * len(rows)
        spans = [(a, b, numbers[m.entity], numbers[m.entity]) for a, b, m in layout.spans]
        for token, chunks in bracket_chunks(spans, own).items():
            cells[token] = "|".join(chunks)
        columns = zip(repeat(start), numerals(len(rows)), rows, cells, strict=False)
        texts.append("\n".join(map("\t".join, columns)) + "\n\n")
    losses.update(+own)
    return framed(document, "".join(texts))


def _tags(sentence: Sentence, has_xpos: bool, own: Counter[str]) -> list[str]:
    """Fills the one POS column: with XPOS if every word has it, else with UPOS where known."""
    upos, xpos = sentence.upos, sentence.xpos
    if has_xpos:
        own["parts of speech"] += len(upos) - upos.count("_")
        return xpos
    if "_" not in upos:
        own["language-specific tags"] += len(xpos) - xpos.count("_")
        return upos
    pairs = list(zip(upos, xpos, strict=True))
    own["language-specific tags"] += sum("_" not in pair for pair in pairs)
    return [one if one != "_" else other if other != "_" else "-" for one, other in pairs]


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


def _rows(sentence: Sentence, tags: list[str], layout: Layout, own: Counter[str]) -> list[str]:
    """Gives each token's columns from the word to the last argument."""
    speaker = sentence.speaker or "-"
    if _has_space([speaker]):
        own["spaces in speakers' names"] += 1
        speaker = _SPACES.sub("_", speaker)
    forms, lemmas = sentence.forms, ["-" if each == "_" else each for each in sentence.lemmas]
    kept = len(_OWN_ITEMS("|" + "|".join(sentence.misc)))
    own["MISC items"] -= kept
    miscs = sentence.misc if kept else ["_"] * len(forms)
    width = max(len(_extras(misc)[-1]) for misc in miscs) if kept else 0
    if kept or PRO in forms or NO_POS in tags or _has_space(forms + lemmas + tags):
        words = zip(forms, tags, lemmas, miscs, strict=True)
        rows = [_word_row(*word, speaker, width, own) for word in words]
    else:
        columns = zip(forms, tags, lemmas, strict=True)
        rows = [f"{form}\t{tag}\t*\t{lemma}\t-\t-\t{speaker}\t*" for form, tag, lemma in columns]
    for token, gap in layout.gaps.items():
        rows.insert(token, _gap_row(gap, layout, speaker, width))
    return rows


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
