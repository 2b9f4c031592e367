"""A dialog as its readers find it: turns, and labelled characters that are not yet on words."""

from dataclasses import dataclass, field

from schemas.document import Mention, MentionKind
from schemas.errors import FormatError, excerpt
from transforms.languages.language import Span


@dataclass(slots=True)
class Utterance:
    speaker: str
    text: str
    sentences: list[list[Span]] | None = None  # None leaves the cutting to the tokeniser
    time: str | None = None
    end_time: str | None = None


@dataclass(slots=True)
class Label:
    """A mention that is not yet placed: characters of a turn, or an anchor."""

    mention: Mention  # its `entity` is empty where the links are to decide
    turn: int = 0
    span: Span = (0, 0)
    anchor: str | None = None
    kind: MentionKind | None = None
    has_owner: bool = True
    states_split: bool = False  # `split_antecedents` is given, even if empty


@dataclass(slots=True)
class Dialog:
    anchors: list[str]
    turns: list[Utterance]
    layers: dict[str | None, list[Label]] = field(default_factory=dict)
    default_layer: str | None = None
    descriptions: dict[str, str] = field(default_factory=dict)  # by the anchor's name


def check_span(text: str, span: Span, quoted: str | None, what: str) -> None:
    """Refuses a span that leaves its text, or whose characters are not those quoted with it."""
    start, end = span
    if not 0 <= start <= end <= len(text):
        raise FormatError(
            f"{what} lies outside its text: it spans {start} to {end} (end exclusive), "
            f"and {excerpt(text)} has {len(text)} characters"
        )
    if quoted is not None and quoted.strip() != text[start:end].strip():
        raise FormatError(
            f"{what} quotes {excerpt(quoted)}, but characters {start} to {end} (end exclusive) "
            f"are {excerpt(text[start:end])}"
        )
