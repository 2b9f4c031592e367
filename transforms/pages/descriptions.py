"""What a page says about a mention or a marker."""

from schemas.document import MARKER_TAGS, Document, Marker, Mention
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
_GUESS = " (the analyser’s guess)"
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


def kind_of_tag(tag: str) -> str:
    return _ZERO_KINDS.get(tag[0] if tag in MARKER_TAGS else tag, "unknown")


def mention_facts(mention: Mention, document: Document) -> dict[str, str]:
    kind = kind_name(mention, document.sentences[mention.sentence])
    tag = gloss(mention.tag or "Pro") if mention.is_zero else KINDS[kind]
    facts = {
        "Tag": tag + _GUESS * mention.tag_guessed,
        "Role": _role(mention, kind, document),
        "Link": _link(mention, document),
    }
    if entity_type := mention.attributes.get("etype"):
        facts["Type"] = entity_type
    return facts


def marker_facts(marker: Marker, document: Document) -> dict[str, str]:
    tag = gloss(marker.tag) + ", inferred" * marker.inferred + _GUESS * bool(document.analyzer)
    return {"Tag": tag, "Status": _STATUSES[marker.status]}


def gloss(tag: str) -> str:
    if tag not in MARKER_TAGS:
        return "Obj: dropped object" if tag == "Obj" else f"{tag}: kind or person unknown"
    number = "singular" if tag.endswith("sg") else "plural"
    kind = "agreement" if tag[0] == "A" else "possessive"
    return f"{tag}: {kind}, {_ORDINALS[tag[1]]} person {number}"


def _role(mention: Mention, kind: str, document: Document) -> str:
    sentence = document.sentences[mention.sentence]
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
        tree = "the analyser’s tree" if document.analyzer else "the tree"
        return f"{sentence.deprels[word - 1]} in {tree}"
    return "not given"


def _link(mention: Mention, document: Document) -> str:
    """Who put the mention in its chain, which says nothing of where its tag came from."""
    if not (mention.predicted or mention.link_predicted):
        return "reviewed" if document.reviewed else "as in the file"
    origin = "predicted" if mention.predicted else "predicted for a given mention"
    return origin + ("" if mention.confidence is None else f", confidence {mention.confidence:.2f}")
