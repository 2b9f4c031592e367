"""The document model. A dropped pronoun is a marker on the word that owns it."""

from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, ClassVar, Literal, NamedTuple, Protocol

from schemas.sentence import NodeId, Sentence

PERSONS = ("1sg", "2sg", "3sg", "1pl", "2pl", "3pl")
MARKER_TAGS = tuple(kind + person for kind in "AP" for person in PERSONS)
# `Obj` is a dropped object, and `Pro` a zero whose kind or person is unknown.
ZERO_TAGS = (*MARKER_TAGS, "Obj", "Pro")

MentionKind = Literal["overt", "zero", "anchor", "ellipsis"]
MarkerStatus = Literal["dropped", "overt", "compound"]

# Zeros that no source placed follow their owner and its empty nodes, the possessor first.
_UNPLACED = 1_000_000


@dataclass(slots=True)
class Mention:
    """One reference to an entity, inside one sentence.

    An `overt` mention has `words`. A `zero` has none: it has an `owner` and a `tag`, and one of
    `empty_nodes` if its source gave it a place. An `anchor` stands for an entity in the situation
    of a dialog; its name is a word of an opening sentence marked `# anchors = yes`. An `ellipsis`
    is made of empty nodes that are no pronoun.
    """

    entity: str
    sentence: int  # index into `Document.sentences`
    words: tuple[int, ...] = ()  # CoNLL ids, ascending; a gap makes it discontinuous
    empty_nodes: tuple[NodeId, ...] = ()
    head: NodeId | None = None
    kind: MentionKind = "overt"
    owner: int | None = None  # None on a zero whose owner is unknown
    tag: str | None = None  # of ZERO_TAGS; None until `detect_markers` has looked at the owner
    attributes: dict[str, str] = field(default_factory=dict)  # CorefUD's, but for eid and head
    split_antecedents: tuple[str, ...] = ()  # entities that together make up this one
    bridges: tuple[tuple[str, str], ...] = ()  # (antecedent entity, relation or "")
    id: str | None = None  # unique in its layer; needed only to be the end of a link
    antecedents: tuple[str, ...] = ()  # directed links, as mention ids
    role: str | None = None  # subj, obj, poss or other
    clause: str | None = None  # matrix or subordinate
    span: tuple[int, int] | None = None  # labelled characters of `Document.text`, end exclusive
    predicted: bool = False  # a model found the mention
    link_predicted: bool = False  # a model chose its entity
    confidence: float | None = None
    tag_guessed: bool = field(default=False, compare=False)  # from a predicted morphology

    @property
    def is_zero(self) -> bool:
        return self.kind == "zero"

    @property
    def nodes(self) -> list[NodeId]:
        """Its words and empty nodes, in order."""
        return sorted([*((word, 0) for word in self.words), *self.empty_nodes])

    @property
    def position(self) -> tuple[int, int, int, int, int]:
        """A sort key: by start, and the longer first."""
        if self.empty_nodes:
            nodes = self.nodes
            return (self.sentence, *nodes[0], -nodes[-1][0], -nodes[-1][1])
        if self.words:
            return (self.sentence, self.words[0], 0, -self.words[-1], 0)
        is_possessor = self.tag in MARKER_TAGS[len(PERSONS) :]
        return (self.sentence, self.owner or 0, _UNPLACED - is_possessor, 0, 0)


class Marker(NamedTuple):
    """A personal or possessive marker that the morphology shows, whether or not it refers."""

    sentence: int
    word: int  # the word that carries it
    tag: str
    status: MarkerStatus
    inferred: bool  # the word's features do not show it, as on a bare nominal predicate
    predicate: int  # the word that it belongs to: `biliyor` for the marker on `musunuz`
    span: tuple[int, int] | None = None  # its characters in the word's form, if the analyser said


class Turn(NamedTuple):
    """What one speaker says at a stretch, as characters of `Document.text`."""

    speaker: str
    start: int
    end: int
    time: str | None = None  # `2024-05-03T18:04` in a chat, `00:01:02.500` in a recording
    end_time: str | None = None


class Views(Protocol):
    """What a document offers but cannot do alone, since it takes a grammar or a template."""

    def running_text(self, document: "Document") -> str: ...

    def offsets_of(self, document: "Document", mention: Mention) -> tuple[int, int]: ...

    def filled(self, document: "Document", min_confidence: float) -> str: ...

    def frame(self, document: "Document") -> str: ...


@dataclass(slots=True)
class Document:
    """A text with its analysis and coreference. Raw text has no sentences until it is analysed."""

    views: ClassVar[Views]  # given by the layer above, when that is imported

    id: str
    sentences: list[Sentence] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)  # in order of `Mention.position`
    markers: list[Marker] = field(default_factory=list)
    text: str | None = None
    turns: list[Turn] = field(default_factory=list)
    layer: str | None = None  # the labeller of `mentions`
    other_layers: dict[str, list[Mention]] = field(default_factory=dict)
    repeats: list[Mention] = field(default_factory=list)  # given twice; only scorers count them
    entity_fields: tuple[str, ...] = ()  # what CorefUD's `# global.Entity` declared
    meta: dict[str, str] = field(default_factory=dict)  # keys are `FORMAT.name`
    language: str | None = None  # its code, `und` if unknown; None until analysis has settled it
    analyzer: str | None = None  # what predicted the morphology; None if it was given
    ranker: str | None = None  # what resolved the document; None if nothing did
    reviewed: bool = False  # a person has checked `mentions`, so they count as given
    format: str = ""  # the format that it was first read from
    source: str = ""
    number: int = 0  # its place in the source, from 0
    part: int = 0  # a very long document without coreference passes through in parts
    continues: bool = False  # another part follows
    split: str | None = None
    file: str = field(default="", compare=False)
    line: int | None = field(default=None, compare=False)
    # A format's own note of what it read, by which its writer can tell that nothing changed.
    as_read: object = field(default=None, compare=False)

    def __repr__(self) -> str:
        return f"<Document {self.id!r}: {self.word_count} words, {len(self.mentions)} mentions>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle names the views, so a process that only loads documents has them too."""
        return _unpickled, (self.views, *(getattr(self, name) for name in Document.__match_args__))

    @property
    def key(self) -> str:
        """Unique in a run, which `id` need not be."""
        return f"{self.source}#{self.number}" + (f".{self.part}" if self.part else "")

    @property
    def entity_prefix(self) -> str:
        """Starts an entity id that no other document of the source has."""
        return f"d{self.number + 1}" + (f"p{self.part}" if self.part else "") + "."

    @property
    def word_count(self) -> int:
        return sum([len(sentence.forms) for sentence in self.sentences])

    @property
    def has_morphology(self) -> bool:
        return any(tag != "_" for sentence in self.sentences for tag in sentence.upos)

    @property
    def chains(self) -> dict[str, list[Mention]]:
        """Each entity's mentions, in the order of the text."""
        chains: dict[str, list[Mention]] = {}
        for mention in self.mentions:
            chains.setdefault(mention.entity, []).append(mention)
        return chains

    def mentions_by_sentence(self) -> list[list[Mention]]:
        groups: list[list[Mention]] = [[] for _ in self.sentences]
        for mention in self.mentions:
            groups[mention.sentence].append(mention)
        return groups

    def sort_mentions(self) -> None:
        self.mentions.sort(key=attrgetter("position"))

    def text_of(self, mention: Mention) -> str:
        """Shows a mention: as `text` has it, or else its words, and a zero as `owner{tag}`."""
        sentence, words = self.sentences[mention.sentence], mention.words
        if words and self.text and sentence.offsets and words[-1] - words[0] < len(words):
            return self.text[sentence.offsets[words[0] - 1][0] : sentence.offsets[words[-1] - 1][1]]
        if words:
            return " ".join(sentence.forms_of(words))
        owner = sentence.forms[mention.owner - 1] if mention.owner else ""
        return f"{owner}{{{mention.tag or 'Pro'}}}" if mention.is_zero else "…"

    @property
    def running_text(self) -> str:
        """`text`, or the sentences spelt out where the source gave none."""
        return self.views.running_text(self)

    def offsets_of(self, mention: Mention) -> tuple[int, int]:
        """Gives a mention's start and exclusive end in `running_text`, which is `text` if any.

        A zero has its suffix's characters, or an empty span at its word's end.
        """
        return self.views.offsets_of(self, mention)

    def filled(self, min_confidence: float = 0.0) -> str:
        """Gives `running_text` with a name in brackets at each dropped or third-person pronoun.

        A link that a model is less sure of than `min_confidence` is left alone.
        """
        return self.views.filled(self, min_confidence)

    def _repr_html_(self) -> str:
        """A notebook shows the document's page."""
        return self.views.frame(self)


def _unpickled(views: Views, *fields: Any) -> Document:
    return Document(*fields)
