"""What the network sees of a word. Training and inference share this code."""

from transforms.languages.turkish.morphology.endings import Inflection
from transforms.languages.turkish.morphology.lexicon import UNKNOWN, Lexicon
from transforms.languages.turkish.morphology.readings import Reading

# Features weigh a whole number of these parts, so that sums are exact.
FULL_WEIGHT = 16

UPOS_TAGS = (
    *("NOUN", "PROPN", "ADJ", "ADV", "NUM", "DET", "PRON", "VERB", "AUX"),
    *("ADP", "CCONJ", "SCONJ", "PART", "INTJ", "PUNCT", "SYM", "X"),
)
_INFLECTING = ("NOUN", "PROPN", "ADJ", "NUM", "PRON")


def lexical_features(
    word: str, shape: str, readings: list[Reading], lexicon: Lexicon
) -> dict[str, int]:
    """Returns the weighted features of a word's letters and possible lemmas."""
    if shape == "digit":
        word = f"{min(len(word.partition(chr(39))[0]), 5)}{word.lstrip('0123456789')}"
    features = dict.fromkeys(
        (f"w {word}", f"s {shape}", f"e {word[-2:]}", f"e {word[-3:]}", f"b {word[:4]}"),
        FULL_WEIGHT,
    )
    if "'" in word:
        features["s apostrophe"] = FULL_WEIGHT
    for stem, _, probability in readings:
        if weight := round(probability * FULL_WEIGHT):
            key = stem.key
            uses, upos, classes, _ = lexicon.get(key, UNKNOWN)
            for name in (f"l {key}", f"u {upos if uses else ''}", f"d {key[-3:]}", f"c {classes}"):
                features[name] = features.get(name, 0) + weight
    return features


def reading_weight(reading: Reading) -> int:
    """Returns the weight of a reading's tags: even an unlikely reading must be visible."""
    return round(reading.probability**0.5 * FULL_WEIGHT)


def inflection_tags(inflection: Inflection) -> list[str]:
    """Returns the tags that describe a reading, alone and in telling combinations."""
    features = inflection.features
    form, case = features.get("VerbForm", ""), features.get("Case", "")
    return [
        *(f"t {name}={value}" for name, value in features.items() if name != "Voice"),
        f"t {inflection.kind} {form} {case} {inflection.possessive[:2]}",
        f"t {inflection.possessive} {inflection.agreement} {features.get('plural', '')}",
        f"t last {inflection.kind} {inflection.suffixes[-1] if inflection.suffixes else ''}",
    ]


def possible_upos(inflection: Inflection) -> tuple[str, ...]:
    """Returns the parts of speech that a reading can have."""
    if inflection.kind == "verb":
        return ("VERB",)
    if inflection.kind == "auxiliary":
        return ("AUX",)
    if inflection.kind == "pronoun":
        is_bare = inflection.suffixes in (("PronNom",), ("Other",))
        demonstrative = is_bare and inflection.features["Person"] == "3"
        return ("PRON", "DET") if demonstrative else ("PRON",)
    if not inflection.suffixes:
        return tuple(tag for tag in UPOS_TAGS if tag not in ("VERB", "AUX"))
    return (*_INFLECTING, "ADP", "ADV") if "copula" in inflection.features else _INFLECTING
