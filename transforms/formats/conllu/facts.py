"""The facts of a mention that CorefUD has no field for, kept as `key:value` in `other`."""

import re
from urllib.parse import unquote

from schemas.document import Mention

_KEYS = ("anchor", "mid", "ante", "role", "clause", "predicted", "confidence")
HAS_FACTS = re.compile(rf"(?:^|,)(?:{'|'.join(_KEYS)}):").search
_RESERVED = re.compile(r"[-,:+%()|=<\[\]\s]")
_CONFIDENCE = re.compile(r"0(\.\d+)?|1(\.0+)?")


def escape(value: str) -> str:
    """Percent-encodes the characters that have a meaning inside `Entity=`."""
    return _RESERVED.sub(lambda match: "".join(f"%{b:02X}" for b in match[0].encode()), value)


def _own_pairs(other: str) -> dict[str, str]:
    pairs = (item.partition(":") for item in other.split(","))
    return {key: value for key, _, value in pairs if key in _KEYS}


def read_facts(mention: Mention, other: str) -> None:
    facts = _own_pairs(other)
    if facts.get("anchor") == "yes" and mention.words:
        mention.kind = "anchor"
    mention.id = unquote(facts.get("mid", "")) or None
    mention.antecedents = tuple(map(unquote, filter(None, facts.get("ante", "").split("+"))))
    mention.role = unquote(facts.get("role", "")) or None
    mention.clause = unquote(facts.get("clause", "")) or None
    predicted = facts.get("predicted", "").split("+")
    mention.predicted, mention.link_predicted = "mention" in predicted, "link" in predicted
    if _CONFIDENCE.fullmatch(facts.get("confidence", "")):
        mention.confidence = float(facts["confidence"])


def _facts(mention: Mention) -> dict[str, str]:
    predicted = ["mention"] * mention.predicted + ["link"] * mention.link_predicted
    facts = {
        "anchor": "yes" if mention.kind == "anchor" else "",
        "mid": escape(mention.id or ""),
        "ante": "+".join(map(escape, mention.antecedents)),
        "role": escape(mention.role or ""),
        "clause": escape(mention.clause or ""),
        "predicted": "+".join(predicted),
        "confidence": "" if mention.confidence is None else f"{mention.confidence:.3f}",
    }
    return {key: value for key, value in facts.items() if value}


def has_facts(mention: Mention) -> bool:
    return bool(
        mention.id
        or mention.antecedents
        or mention.role
        or mention.clause
        or mention.predicted
        or mention.link_predicted
        or mention.confidence is not None
        or mention.kind == "anchor"
    )


def write_facts(mention: Mention, other: str) -> str:
    """Brings an `other` field up to date, and leaves it alone if it already says the same."""
    said = Mention(mention.entity, mention.sentence, mention.words)
    read_facts(said, other)
    facts = _facts(mention)
    if facts == _facts(said):
        return other
    kept = [item for item in other.split(",") if item and item.partition(":")[0] not in _KEYS]
    return ",".join(kept + [f"{key}:{value}" for key, value in facts.items()])
