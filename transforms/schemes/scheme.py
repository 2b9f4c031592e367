"""The labelling schemes: which of a ranker's zeros each wants, and the steps that follow it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from schemas.document import Document, Mention
from schemas.errors import UsageError
from transforms.formats.dialog.characters import characters_of
from transforms.schemes.anchors import join_anchors
from transforms.schemes.converbs import add_converb_subjects
from transforms.schemes.draft import Draft
from transforms.schemes.groups import find_groups
from transforms.schemes.links import with_links
from transforms.schemes.non_words import remove_non_words
from transforms.schemes.participants import join_participants
from transforms.schemes.roles import add_roles
from transforms.schemes.speaker_groups import find_speaker_groups
from transforms.wording.offsets import Offsets

Step = Callable[[Draft], None]


@dataclass(frozen=True)
class Scheme:
    name: str
    has_objects: bool  # dropped objects are mentions
    steps: tuple[Step, ...]  # they run where the language has a `Talk`
    has_links: bool = False  # a mention has its characters, and a link to its closest antecedent

    def complete(self, document: Document, mode: str) -> None:
        """Finishes in place a document that has a ranker's mentions, singletons among them."""
        draft = Draft(document, mode)
        remove_non_words(draft)
        for step in self.steps if draft.language.talk else ():
            step(draft)
        document.mentions = _coreferring(draft)
        if self.has_links:
            document.mentions = with_links(document, lambda mention: mention.link_predicted)
            _add_characters(document)


ITCC = Scheme("itcc", has_objects=False, steps=(join_participants,))
DIALOG = Scheme(
    "dialog",
    has_objects=True,
    steps=(
        join_participants,
        join_anchors,
        find_groups,
        find_speaker_groups,
        add_converb_subjects,
        add_roles,
    ),
    has_links=True,
)
SCHEMES = {scheme.name: scheme for scheme in (ITCC, DIALOG)}


def scheme_named(name: str | None) -> Scheme | None:
    if name is not None and name not in SCHEMES:
        raise UsageError(f"unknown scheme {name!r}; choose from {', '.join(SCHEMES)}")
    return SCHEMES.get(name or "")


def default_scheme(document: Document) -> Scheme:
    has_anchors = any(mention.kind == "anchor" for mention in document.mentions)
    return DIALOG if document.turns or has_anchors else ITCC


def _add_characters(document: Document) -> None:
    """Without a text there are none to keep; the `dialog` writer finds them in the one it makes."""
    if document.text is None:
        return
    offsets = Offsets(document)
    for mention in document.mentions:
        if mention.link_predicted and not mention.span:
            mention.span = characters_of(offsets, mention)


def _coreferring(draft: Draft) -> list[Mention]:
    """Marks each group on its first mention, and leaves out what was found and has no partner."""
    sizes = Counter(mention.entity for mention in draft)
    wanted = set(draft.participants.values())
    for entity, chain in draft.chains().items():
        parts = tuple(part for part in draft.parts.get(entity, ()) if sizes[part])
        if len(parts) > 1 and chain[0].link_predicted:
            chain[0].split_antecedents = parts
            wanted.update((entity, *parts))
    draft.remove(lambda m: sizes[m.entity] == 1 and m.entity not in wanted)
    return list(draft)
