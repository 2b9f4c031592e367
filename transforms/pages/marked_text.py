"""Gathers the marks and chains of one text, or of two that are shown side by side."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from schemas.document import Document, Marker, Mention
from schemas.sentence import Sentence
from transforms.analysis.zero_tags import match_zeros
from transforms.languages import Language, language_in
from transforms.pages.descriptions import kind_name, marker_facts, mention_facts, short_name
from transforms.pages.marks import Mark, Piece, pieces, place_marker, place_mention
from transforms.pages.surface import Surface, surfaces


@dataclass(slots=True)
class Chain:
    index: int  # among the chains of its text
    label: int  # the number that readers see
    entity: str
    side: str
    name: str = ""
    marks: list[Mark] = field(default_factory=list)
    style: str = ""


@dataclass(slots=True)
class Column:
    """One document's sentences, and the marks of its mentions in their order."""

    surfaces: list[Surface]
    language: Language
    mentions: list[Mark]
    by_sentence: list[list[Mark]]

    def pieces(self, sentence: int) -> Iterator[Piece]:
        return pieces(self.surfaces[sentence].text, self.by_sentence[sentence])


@dataclass(slots=True)
class MarkedText:
    marks: list[Mark] = field(default_factory=list)
    chains: list[Chain] = field(default_factory=list)

    def add(self, document: Document, labels: Mapping[str, int], side: str = "") -> Column:
        """Marks a document's mentions. `labels` numbers its entities."""
        column = Column(surfaces(document), language_in(document), [], [])
        column.by_sentence = [[] for _ in document.sentences]
        markers = {id(zero): marker for zero, marker in match_zeros(document, document.mentions)}
        chains = {
            entity: Chain(index, labels[entity], entity, side)
            for index, entity in enumerate(document.chains, len(self.chains))
        }
        self.chains += chains.values()
        for mention in document.mentions:
            sentence, chain = document.sentences[mention.sentence], chains[mention.entity]
            surface = column.surfaces[mention.sentence]
            marker = markers.get(id(mention))
            place = place_mention(mention, marker, sentence, surface, column.language)
            mark = Mark(
                len(self.marks),
                mention.sentence,
                place,
                short_name(mention, surface, place),
                {"kind": kind_name(mention, sentence)},
                chain.index,
                str(chain.label),
                mention.tag or "",
                facts=mention_facts(mention, document),
            )
            for marks in (self.marks, column.mentions, column.by_sentence[mark.sentence]):
                marks.append(mark)
            chain.marks.append(mark)
        for entity, mentions in document.chains.items():
            ranks = [vagueness(each, document.sentences[each.sentence]) for each in mentions]
            chains[entity].name = chains[entity].marks[ranks.index(min(ranks))].name
        _link(document.mentions, column.mentions, chains)
        return column

    def add_markers(self, document: Document, column: Column) -> list[tuple[Marker, Mark]]:
        """Marks the markers that no mention stands for."""
        marked = []
        taken: set[Marker] = {marker for _, marker in match_zeros(document, document.mentions)}
        for marker in document.markers:
            if marker in taken:
                continue
            surface = column.surfaces[marker.sentence]
            place = place_marker(
                marker, document.sentences[marker.sentence], surface, column.language
            )
            # In another language a marker without letters is only one that we cannot find.
            place = (
                place if column.language.markers.are_suffixes else place._replace(sign="written")
            )
            name = f"{surface.token(marker.word)}{{{marker.tag}}}"
            mark = Mark(len(self.marks), marker.sentence, place, name, {"kind": "marker"})
            mark.label, mark.style = marker.tag, "marker"
            mark.facts = marker_facts(marker, document)
            self.marks.append(mark)
            column.by_sentence[marker.sentence].append(mark)
            marked.append((marker, mark))
        return marked

    def data(self) -> dict[str, Any]:
        """What the page's script needs. Marks that are described alike share the description."""
        descriptions: dict[tuple[tuple[tuple[str, str], ...], ...], int] = {}
        marks = []
        for mark in self.marks:
            description = (tuple(mark.facets.items()), tuple(mark.facts.items()))
            number = descriptions.setdefault(description, len(descriptions))
            marks.append([mark.name, mark.sentence + 1, mark.chain, number, mark.links, mark.twin])
        return {
            "marks": marks,
            "descriptions": list(descriptions),
            "chains": [[c.label, c.name, c.entity, c.side, c.style] for c in self.chains],
        }


def entity_labels(document: Document) -> dict[str, int]:
    """Numbers the entities in the order of their first mentions."""
    return {entity: label for label, entity in enumerate(document.chains, 1)}


def vagueness(mention: Mention, sentence: Sentence) -> int:
    """A chain is named after its first mention that is more than a pronoun, if there is one."""
    if not mention.words:
        return 2
    return all(sentence.upos[word - 1] == "PRON" for word in mention.words)


def _link(mentions: list[Mention], marks: list[Mark], chains: Mapping[str, Chain]) -> None:
    """Gives each mark the links that its labels state. The page finds the one before it itself."""
    by_id = {each.id: mark for each, mark in zip(mentions, marks, strict=True) if each.id}
    latest: dict[str, Mark] = {}
    for mention, mark in zip(mentions, marks, strict=True):
        stated = [by_id[name] for name in mention.antecedents if name in by_id]
        mark.links = [("Antecedent", other.number) for other in stated]
        others = [("Made up of", entity) for entity in mention.split_antecedents]
        others += [(f"Bridge ({how})" if how else "Bridge", to) for to, how in mention.bridges]
        mark.links += [
            (relation, latest.get(entity, chains[entity].marks[0]).number)
            for relation, entity in others
            if entity in chains
        ]
        latest[mention.entity] = mark
