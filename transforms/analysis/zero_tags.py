"""Ties each zero to a marker: its kind and person come from its own columns, else its owner's.

The kind is from `mentionType`, the relation in DEPS, an oblique `Case`, a pronoun as FORM, or a
dialog's role, in that order; the person from `Person` and `Number`, or that pronoun. The markers of
the owner's whole token and of its auxiliaries count, and each serves one zero. A subject zero on a
participle takes its possessive.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from schemas.document import Document, Marker, Mention
from schemas.sentence import Sentence, parse_pairs
from transforms.languages import language_of
from transforms.languages.persons import person_of

_RELATIONS = {
    **dict.fromkeys(("nsubj", "csubj"), "A"),
    **dict.fromkeys(("nmod", "det"), "P"),
    # No marker stands for any of these, so none may take the verb's agreement.
    **dict.fromkeys(("obj", "iobj", "obl", "ccomp", "xcomp", "advmod", "advcl"), "Obj"),
}
_SUBJECT_AND_POSSESSOR_CASES = (None, "Nom", "Gen", "Erg", "Abs")
_UNTAGGED = (None, "Pro")
_ROLES = {"subj": "A", "poss": "P", "obj": "Obj"}


@lru_cache(maxsize=1 << 12)
def _stated(
    form: str, feats: str, deprel: str, deps: str, code: str | None
) -> tuple[str | None, str | None]:
    """Gives the kind and the person in an empty node's columns."""
    features, language = parse_pairs(feats), language_of(code)
    pronoun = language.markers.pronouns.get(language.lower(form), "")
    person = person_of(features.get("Person"), features.get("Number")) or pronoun[1:] or None
    relation = [*deps.partition("|")[0].split(":"), ""][1] or deprel
    is_oblique = features.get("Case") not in _SUBJECT_AND_POSSESSOR_CASES
    kind = _RELATIONS.get(relation.partition(":")[0]) or ("Obj" if is_oblique else pronoun[:1])
    return kind or None, person


def _own_columns(
    zero: Mention, sentence: Sentence, code: str | None
) -> tuple[str | None, str | None]:
    """Gives the kind (`A`, `P` or `Obj`) and the person that the source states."""
    kind, person = _ROLES.get(zero.role or ""), None
    for node_id in zero.empty_nodes:
        if node := sentence.empty_node(node_id):
            stated, person = _stated(node.form, node.feats, node.deprel, node.deps, code)
            kind = stated or kind
    other = zero.attributes.get("other")
    if other and ("mentionType:nSubj" in other or "mentionType:dPsor" in other):
        kind = "A" if "mentionType:nSubj" in other else "P"
    return kind, person


class MarkerIndex:
    """Finds markers by the word that carries them, or the predicate that they belong to."""

    def __init__(self, markers: Iterable[Marker]) -> None:
        self._at: defaultdict[tuple[int, int | None], list[Marker]] = defaultdict(list)
        for marker in markers:
            self._at[marker.sentence, marker.word].append(marker)
            if marker.predicate != marker.word:
                self._at[marker.sentence, marker.predicate].append(marker)

    def at(self, sentence: int, word: int | None) -> list[Marker]:
        return self._at[sentence, word].copy()

    def near(self, sentence: int, words: Iterable[int]) -> list[Marker]:
        """Gives the markers of several words, each once: by word, the possessive first."""
        found = {marker for word in words for marker in self._at[sentence, word]}
        return sorted(found, key=lambda marker: (marker.word, marker.tag[0] == "A"))


def _markers_of(owner: int, index: int, sentence: Sentence, markers: MarkerIndex) -> list[Marker]:
    """Gives the markers of the owner's whole token and of the predicate that it is part of."""
    token = sentence.multiword_of(owner) if sentence.multiwords else None
    words = range(token.first, token.last + 1) if token else (owner,)
    near = markers.near(index, words) if token else markers.at(index, owner)
    # The owner's own marker comes first, unless it shows no person: `gelmiş olacaksın`.
    if len(near) > 1:
        shown = [marker for marker in near if marker.word in words and marker.tag != "A3sg"]
        others = [marker for marker in near if marker not in shown]
        near = shown + sorted(others, key=lambda marker: marker.tag == "A3sg")
    if not near and sentence.deprels[owner - 1].startswith(("aux", "cop")):
        head = sentence.heads[owner - 1]
        return [m for m in markers.at(index, head) if m.predicate == head and m.tag[0] == "A"]
    return near


def match_zeros(document: Document, mentions: Iterable[Mention]) -> list[tuple[Mention, Marker]]:
    """Pairs each zero with the marker that it stands for, where one was detected."""
    zeros = [each for each in mentions if each.owner and each.kind == "zero"]
    sentences, language = document.sentences, document.language
    kinds = [kind_of(zero, sentences[zero.sentence], language) for zero in zeros]
    return _matched(document, zeros, kinds)


def _matched(
    document: Document, zeros: list[Mention], kinds: list[str | None]
) -> list[tuple[Mention, Marker]]:
    by_owner: dict[tuple[int, int], list[tuple[Mention, str | None]]] = {}
    for zero, kind in zip(zeros, kinds, strict=True):
        if zero.owner:
            by_owner.setdefault((zero.sentence, zero.owner), []).append((zero, kind))
    sentences = {index for index, _ in by_owner}
    markers = MarkerIndex([each for each in document.markers if each.sentence in sentences])
    pairs = []
    for (index, owner), owned in by_owner.items():
        free = _markers_of(owner, index, document.sentences[index], markers)
        unknown = []
        for zero, stated in owned:
            fitting = stated and [marker for marker in free if marker.tag[0] == stated]
            if fitting:
                exact = len(fitting) > 1 and [each for each in fitting if each.tag == zero.tag]
                pairs.append((zero, marker := (exact or fitting)[0]))
                free.remove(marker)
            elif stated is None or (stated == "A" and zero.tag in _UNTAGGED):
                unknown.append(zero)  # A participle's subject is written as a possessive.
        if unknown:
            if len(unknown) < len(free):
                free.sort(key=lambda marker: (marker.inferred, marker.tag[0] == "P"))
            pairs += zip(unknown, free, strict=False)
    return pairs


def _kind(tag: str | None) -> str | None:
    return None if tag in _UNTAGGED else tag if tag == "Obj" else (tag or "")[0]


def kind_of(zero: Mention, sentence: Sentence, language: str | None = None) -> str | None:
    """Gives `A`, `P` or `Obj`, which may be known even where the person is not."""
    return _kind(zero.tag) or _own_columns(zero, sentence, language)[0]


def tag_zeros(document: Document) -> None:
    """Gives a tag to each zero that has none, in every layer."""
    sentences, language = document.sentences, document.language
    for mentions in (document.mentions, *document.other_layers.values()):
        zeros = [each for each in mentions if each.kind == "zero"]
        if not any(zero.tag in _UNTAGGED for zero in zeros):
            continue
        stated = [
            _own_columns(zero, sentences[zero.sentence], language)
            if zero.tag in _UNTAGGED
            else (_kind(zero.tag), None)
            for zero in zeros
        ]
        pairs = _matched(document, zeros, [kind for kind, _ in stated])
        matched = {id(zero): marker.tag for zero, marker in pairs}
        for zero, (kind, person) in zip(zeros, stated, strict=True):
            if zero.tag not in _UNTAGGED:
                continue
            if kind == "Obj":
                zero.tag = "Obj"
            else:
                zero.tag = kind + person if kind and person else matched.get(id(zero), "Pro")
                is_stated = bool(kind and person) or zero.tag == "Pro"
                zero.tag_guessed = not is_stated and document.analyzer is not None
