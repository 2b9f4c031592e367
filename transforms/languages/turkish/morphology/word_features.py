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


def letter_features(word: str, shape: str) -> list[str]:
    """Returns the features of a word's letters, each of which has the full weight."""
    if shape == "digit":
        word = f"{min(len(word.partition(chr(39))[0]), 5)}{word.lstrip('0123456789')}"
    features = [f"w {word}", f"s {shape}", f"e {word[-2:]}", f"e {word[-3:]}", f"b {word[:4]}"]
    if len(word) < 3:  # Its two ends are one.
        del features[3]
    if "'" in word:
        features.append("s apostrophe")
    return features


def lemma_features(key: str, lexicon: Lexicon) -> tuple[str, ...]:
    uses, upos, classes, _ = lexicon.get(key, UNKNOWN)
    return f"l {key}", f"u {upos if uses else ''}", f"d {key[-3:]}", f"c {classes}"


def lemma_weight(reading: Reading) -> int:
    return round(reading.probability * FULL_WEIGHT)


def lexical_features(
    word: str, shape: str, readings: list[Reading], lexicon: Lexicon
) -> dict[str, int]:
    """Returns the weighted features of a word's letters and possible lemmas."""
    features = dict.fromkeys(letter_features(word, shape), FULL_WEIGHT)
    for reading in readings:
        if weight := lemma_weight(reading):
            for name in lemma_features(reading.stem.key, lexicon):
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
