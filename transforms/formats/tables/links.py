"""A CSV of anaphors and their antecedents: the graph of Büyüktekin and Özge (2024).

The links that a source drew are kept. Any mention that they leave apart from its chain is linked
to the closest mention before it. A split antecedent or a bridge leads to the closest mention of
the entity that it names. A mention's id is its `doc_key` and its number in the `mentions` table.
"""

import csv
import io
import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from schemas.document import Document, Mention
from transforms.formats.format import Format
from transforms.formats.losses import count_losses

if TYPE_CHECKING:
    from transforms.features.profiles import Profile

_OF_A_MENTION = (
    *("text", "form", "tag", "role", "clause", "person", "number", "case"),
    *("entity", "speaker", "sentence", "word"),
)
COLUMNS = (
    *("doc_id", "doc_key", "anaphor", "antecedent", "relation", "origin", "confidence"),
    *(f"{end}_{name}" for end in ("anaphor", "antecedent") for name in _OF_A_MENTION),
    *("sentence_distance", "word_distance"),
)
# Without a BOM, Excel reads Turkish letters in the system's own encoding.
HEADER = "\ufeff" + ",".join(COLUMNS) + "\r\n"

_KEEPS = (
    "speakers",
    "tags of zeros",
    "ellipsis mentions",
    "split antecedents",
    "bridging links",
    "directed links",
    "roles",
    "anchor marks",
    "prediction marks",
)
# A Turkish spreadsheet also starts a cell after `;`.
_FORMULA = re.compile(r"^(?=\s*[-=+@]|[\t\r])|(?<=;)(?=[-=+@])")


class Link(NamedTuple):
    anaphor: int
    antecedent: int
    relation: str
    is_drawn: bool  # the source names both mentions, not only their entities


def write(document: Document, losses: Counter[str]) -> str:
    from transforms.features.profiles import profile_mentions  # NumPy is slow to import.

    own: Counter[str] = Counter()
    count_losses(document, own, keeps=_KEEPS)
    mentions = document.mentions
    links = sorted(links_of(mentions, own))
    own["mentions with no link"] += len(mentions) - len({end for each in links for end in each[:2]})
    losses.update(+own)
    profiles = profile_mentions(document, mentions)
    cells = [_cells(document, *both) for both in zip(mentions, profiles, strict=True)]
    name, key = _as_text(document.id), _as_text(document.key)
    text = io.StringIO()
    rows = csv.writer(text)
    for anaphor, antecedent, relation, is_drawn in links:
        mention, near, far = mentions[anaphor], profiles[anaphor], profiles[antecedent]
        is_predicted = mention.link_predicted and relation == "coref"
        origin = "predicted" if is_predicted else "given" if is_drawn else "closest"
        confidence = None if mention.confidence is None else f"{mention.confidence:.3f}"
        link = (f"{key}:{anaphor}", f"{key}:{antecedent}", _as_text(relation), origin, confidence)
        distances = (near.sentence - far.sentence, near.position - far.position)
        rows.writerow((name, key, *link, *cells[anaphor], *cells[antecedent], *distances))
    return text.getvalue()


def _as_text(cell: str | None) -> str:
    """Keeps a spreadsheet from reading a cell as a formula."""
    return _FORMULA.sub("'", cell) if cell else ""


def _cells(document: Document, mention: Mention, profile: "Profile") -> list[object]:
    grammar = (
        profile.role,
        mention.clause,
        str(profile.person or ""),
        profile.number,
        profile.case,
    )
    texts = (document.text_of(mention), mention.kind, mention.tag, *grammar)
    word = mention.words[0] if mention.words else mention.owner
    return [*map(_as_text, (*texts, mention.entity, profile.speaker)), mention.sentence, word]


def links_of(mentions: list[Mention], own: Counter[str]) -> Iterator[Link]:
    index_of = {mention.id: index for index, mention in enumerate(mentions) if mention.id}
    chains: dict[str, list[int]] = {}
    for index, mention in enumerate(mentions):
        chains.setdefault(mention.entity, []).append(index)
    groups = list(range(len(mentions)))

    def join(one: int, other: int) -> bool:
        """Connects two mentions, and says whether they were apart."""
        roots = []
        for index in (one, other):
            while groups[index] != index:
                groups[index] = groups[groups[index]]
                index = groups[index]
            roots.append(index)
        groups[max(roots)] = min(roots)
        return roots[0] != roots[1]

    for index, mention in enumerate(mentions):
        wanted = [(entity, "split") for entity in mention.split_antecedents]
        wanted += ((entity, f"bridge:{kind}".rstrip(":")) for entity, kind in mention.bridges)
        for end in (index_of[each] for each in mention.antecedents if each in index_of):
            entity = mentions[end].entity
            if entity == mention.entity:
                join(index, end)
            is_split = entity in mention.split_antecedents
            wanted = [each for each in wanted if each != (entity, "split")]
            yield Link(index, end, "split" if is_split else "coref", True)
        own["dangling links"] += sum(each not in index_of for each in mention.antecedents)
        for entity, relation in wanted:
            if chain := chains.get(entity):
                yield Link(index, chain[max(bisect(chain, index - 1) - 1, 0)], relation, False)
            else:
                own["dangling links"] += 1
    for chain in chains.values():
        for earlier, later in pairwise(chain):
            if join(earlier, later):
                yield Link(later, earlier, "coref", False)


FORMAT = Format("links", (".csv",), write=write, header=HEADER)
