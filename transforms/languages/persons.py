"""Reads the persons that UD features show, in any language."""

from functools import lru_cache

from schemas.sentence import parse_pairs

_NUMBERS = {"Sing": "sg", "Plur": "pl"}


def person_of(person: str | None, number: str | None) -> str | None:
    """Turns UD's `1` and `Sing` into `1sg`."""
    known = person in ("1", "2", "3") and number in _NUMBERS
    return f"{person}{_NUMBERS[number or '']}" if known else None


@lru_cache(maxsize=1 << 14)
def shown_tags(upos: str, feats: str) -> tuple[str | None, str | None]:
    """Gives the possessive and the agreement tag that one word's features show."""
    features = parse_pairs(feats)
    possessor = person_of(features.get("Person[psor]"), features.get("Number[psor]"))
    person = person_of(features.get("Person"), features.get("Number"))
    if upos in ("VERB", "AUX"):
        form = features.get("VerbForm")
        agrees = form == "Fin" or (
            form is None and ("Tense" in features or "Mood" in features or "Case" not in features)
        )
    else:
        is_nominal = upos in ("NOUN", "ADJ", "PROPN") and "PronType" not in features
        agrees = features.get("VerbForm") == "Fin" or (is_nominal and features.get("Person") != "3")
    return (possessor and f"P{possessor}", f"A{person}" if person and agrees else None)
