"""ITCC with each marker moved to a copy of its word, for the CoNLL scorer `scorer.pl`.

The copies end their sentence. A copy's HEAD is the original's id, or 0 for a zero whose owner is
unknown, and its DEPREL is `CLONE:` with the marker's tag. Reading collapses them again; a copy with
no brackets is a marker that only the other file of a pair has. The scorer needs the
`#begin document` frames, and aligns two files by line: `write_pair` gives both the same copies.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from schemas.document import Document, Mention
from transforms.analysis.zero_tags import kind_of
from transforms.formats.conll.frames import framed, name_and_part
from transforms.formats.format import Cuts, Format, Opening
from transforms.formats.itcc.reader import (
    BRACES_AT_LINE_END,
    CLONE,
    context_after,
    document_starts,
    read,
)

# A copy: its owner or 0, its tag, and the zeros on it. One empty node may be in several entities.
_Clone = tuple[int, str, list[Mention]]
_KINDS = ("P", "A", "Obj", None)


def write(document: Document, losses: Counter[str]) -> str:
    if not document.sentences:
        return ""
    groups = document.mentions_by_sentence()
    return framed(document, _body(document, list(map(_clones, groups)), losses))


def write_pair(
    pairs: Iterable[tuple[Document, Document]], losses: Counter[str] | None = None
) -> tuple[str, str]:
    """Writes keys and their responses, of one shape, with the same copies on the same lines."""
    losses = Counter() if losses is None else losses
    texts: tuple[list[str], list[str]] = ([], [])
    names: set[tuple[str, int]] = set()
    for pair in pairs:
        sides = [replace(each, mentions=each.mentions + each.repeats) for each in pair]
        name, part = name_and_part(sides[0])
        while (name, part) in names:  # The scorer finds a document by its name.
            part += 1
        names.add((name, part))
        groups = [side.mentions_by_sentence() for side in sides]
        shared = [
            _shared(_clones(gold), _clones(found), sides)
            for gold, found in zip(*groups, strict=True)
        ]
        for at, side in enumerate(sides):
            body = _body(side, [both[at] for both in shared], losses)
            texts[at].append(framed(side, body, (name, part)))
    return "".join(texts[0]), "".join(texts[1])


def _clones(mentions: list[Mention]) -> list[_Clone]:
    clones: dict[object, _Clone] = {}
    for zero in mentions:
        if zero.kind == "zero":
            new: _Clone = (zero.owner or 0, zero.tag or "Pro", [])
            clones.setdefault(zero.empty_nodes or id(zero), new)[2].append(zero)
    return list(clones.values())


def _shared(
    key: list[_Clone], response: list[_Clone], sides: Sequence[Document]
) -> tuple[list[_Clone], list[_Clone]]:
    """Pairs the copies of one owner: as the scorer does: of equal kind first, then in order."""
    gold, found = (
        [kind_of(zeros[0], side.sentences[zeros[0].sentence]) for _, _, zeros in clones]
        for clones, side in zip((key, response), sides, strict=True)
    )
    free: dict[int, list[int]] = {}
    for at in sorted(range(len(found)), key=lambda at: _KINDS.index(found[at])):
        free.setdefault(response[at][0], []).append(at)
    partners: dict[int, _Clone] = {}
    for is_strict in (True, False):
        for at in sorted(range(len(gold)), key=lambda at: _KINDS.index(gold[at])):
            owner = key[at][0]
            for other in () if at in partners else free.get(owner, ()):
                if not is_strict or (gold[at] and gold[at] == found[other]):
                    partners[at] = response[other]
                    free[owner].remove(other)
                    break
    extra = [response[at] for left in free.values() for at in left]
    return (
        key + [(owner, tag, []) for owner, tag, _ in extra],
        [partners.get(at, (owner, tag, [])) for at, (owner, tag, _) in enumerate(key)] + extra,
    )


def _body(document: Document, clones: list[list[_Clone]], losses: Counter[str]) -> str:
    from transforms.formats.itcc.columns import columns_of  # NumPy is slow to import.

    columns = columns_of(document)
    added: dict[int, str] = {}
    for index, copies in enumerate(clones):
        rows = []
        for word, (owner, tag, zeros) in enumerate(copies, len(document.sentences[index]) + 1):
            copied = ["*pro*", "_", "_", "_", "_"]
            if owner:
                copied = columns.rows[columns.row_of(index, owner)].split("\t")[1:6]
            cell = "|".join([f"({columns.numbers[zero.entity]})" for zero in zeros]) or "-"
            rows.append("\t".join((str(word), *copied, str(owner), CLONE + tag, cell)) + "\n")
        added[index] = "".join(rows)
    # The scorer looks for brackets in the last column of every line, comments too.
    labels = [f"{each}\t-" if "(" in each or ")" in each else each for each in columns.labels]
    losses.update(columns.losses)
    return columns.text(labels, columns.cells, "-", added)


def _recognises(opening: Opening) -> bool:
    is_framed = opening.has(r"\A\s*+# ?begin document.*\s++# ?sntNo")
    return opening.has(r"\tCLONE:\w+\t") or (is_framed and not opening.has(BRACES_AT_LINE_END))


FORMAT = Format(
    "clones",
    (".conll",),
    _recognises,
    Cuts(document_starts, context_after),
    read,
    write,
    bytes_per_word=55,
)
