"""What a page says about a mention or a marker."""

from schemas.document import MARKER_TAGS, Marker, Mention
from schemas.sentence import Sentence
from transforms.analysis.zero_tags import kind_of
from transforms.pages.marks import Place
from transforms.pages.surface import Surface

# The kinds that can be filtered; the zeros' are the scorer's.
KINDS = {
    "overt": "overt",
    "subject": "dropped subject",
    "possessor": "dropped possessor",
    "object": "dropped object",
    "unknown": "zero of unknown kind",
    "anchor": "anchor",
    "ellipsis": "ellipsis",
    "marker": "marker without a mention",
}
_ZERO_KINDS = {"A": "subject", "P": "possessor", "Obj": "object", None: "unknown"}
_ROLES = {"subj": "subject", "obj": "object", "poss": "possessor"}
_ORDINALS = {"1": "1st", "2": "2nd", "3": "3rd"}
_STATUSES = {
    "dropped": "its pronoun is dropped",
    "overt": "it agrees with an overt word",
    "compound": "it ends a compound",
}
_NAME_LETTERS = 70


def kind_name(mention: Mention, sentence: Sentence) -> str:
    return _ZERO_KINDS[kind_of(mention, sentence)] if mention.is_zero else mention.kind


def short_name(mention: Mention, surface: Surface, place: Place) -> str:
    """A mention's text, the middle left out if it is long, or a zero as `owner{tag}`."""
    if not mention.words:
        owner = surface.token(mention.owner) if mention.owner else "∅"
        return f"{owner}{{{mention.tag or 'Pro'}}}" if mention.is_zero else "…"
    name = " … ".join(surface.text[start:end] for start, end in place.runs)
    half = _NAME_LETTERS // 2
    return name if len(name) <= _NAME_LETTERS else f"{name[:half]}…{name[-half:]}"


def mention_facts(mention: Mention, sentence: Sentence) -> dict[str, str]:
    kind = kind_name(mention, sentence)
    facts = {
        "Tag": _gloss(mention.tag or "Pro") if mention.is_zero else KINDS[kind],
        "Role": _role(mention, kind, sentence),
        "Confidence": _confidence(mention),
    }
    if entity_type := mention.attributes.get("etype"):
        facts["Type"] = entity_type
    return facts


def marker_facts(marker: Marker) -> dict[str, str]:
    inferred = ", inferred" if marker.inferred else ""
    return {"Tag": _gloss(marker.tag) + inferred, "Status": _STATUSES[marker.status]}


def _gloss(tag: str) -> str:
    if tag not in MARKER_TAGS:
        return "Obj: dropped object" if tag == "Obj" else f"{tag}: kind or person unknown"
    number = "singular" if tag.endswith("sg") else "plural"
    kind = "agreement" if tag[0] == "A" else "possessive"
    return f"{tag}: {kind}, {_ORDINALS[tag[1]]} person {number}"


def _role(mention: Mention, kind: str, sentence: Sentence) -> str:
    clause = f", {mention.clause} clause" if mention.clause else ""
    if mention.role:
        return _ROLES.get(mention.role, mention.role) + clause
    if mention.is_zero and kind != "unknown":
        # The possessive of a participle is its subject.
        is_verb = mention.owner and sentence.upos[mention.owner - 1] == "VERB"
        return ("subject" if is_verb and kind == "possessor" else kind) + clause
    head = mention.head[0] if mention.head and not mention.head[1] else None
    word = head or (mention.words[0] if len(mention.words) == 1 else None)
    if word and kind == "overt" and sentence.deprels[word - 1] != "_":
        return f"{sentence.deprels[word - 1]} in the tree"
    return "not given"


def _confidence(mention: Mention) -> str:
    origin = "given label"
    if mention.predicted or mention.link_predicted:
        origin = "predicted" if mention.predicted else "link predicted"
    return origin if mention.confidence is None else f"{mention.confidence:.2f}, {origin}"
