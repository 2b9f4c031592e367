"""Writes a token's reading as UD columns.

A token is never split. A nominal with a copula (`doktordu`) is therefore a finite VERB that keeps
its lemma, Case and possessive, with its nominal part of speech in XPOS. Where the input has already
split the copula off, that word is the AUX, and the nominal stays what it is.
"""

import unicodedata
from typing import NamedTuple

from schemas.sentence import format_pairs
from transforms.languages.turkish.morphology.lexicon import COMPOUND_ROOT, UNKNOWN, Lexicon
from transforms.languages.turkish.morphology.readings import Reading
from transforms.languages.turkish.spelling import fold, lower, offset_in_form, visible

_NOMINALS = ("NOUN", "PROPN", "PRON")
_COPULA_FEATURES = ("VerbForm", "Mood", "Tense", "Evident")
_PRONOUN_TYPES = {
    lemma: kind
    for kind, lemmas in {
        "Art": "bir",
        "Dem": "bu şu o öteki öbür böyle şöyle öyle",
        "Int": "kim ne hangi hangisi kaç nasıl",
        "Tot": "her herkes hepsi bütün tüm",
        "Neg": "hiçbir hiçbiri",
    }.items()
    for lemma in lemmas.split()
}
_FEATS: dict[tuple[str, str], str] = {}  # by inflection and part of speech


class Columns(NamedTuple):
    """A word's morphology. `spans` holds the MISC items that locate its markers."""

    lemma: str
    upos: str
    xpos: str
    feats: str
    spans: str


def token_columns(form: str, reading: Reading, upos: str, lexicon: Lexicon) -> Columns:
    """Returns the columns of a token that is one word."""
    upos = _checked_upos(form, upos)
    inflection = reading.ending.inflection
    feats = _FEATS.get((inflection.key, upos))
    if feats is None:
        feats = format_pairs(_features(reading, upos, form))
        if upos not in ("PRON", "DET", "NUM"):  # Their features depend on the word.
            _FEATS[inflection.key, upos] = feats
    is_marked = inflection.possessive or inflection.agreement
    spans = _span_items(_spans(form, reading), 0, len(form)) if is_marked else ""
    spans = _with_fixed_possessive(spans, reading, lexicon)
    lemma = _lemma(form, reading, upos)
    if inflection.agreement and upos not in ("VERB", "AUX"):
        return Columns(lemma, "VERB", upos, feats, spans)
    return Columns(lemma, upos, "_", feats, spans)


def split_columns(
    form: str, words: list[str], reading: Reading, upos: str, lexicon: Lexicon
) -> list[Columns]:
    """Returns the columns of each word of a multiword token. The first word is the stem's."""
    inflection = reading.ending.inflection
    if "copula" not in inflection.features and inflection.suffixes[-1:] != ("ken",):
        first = token_columns(form, reading, upos, lexicon)
        ends = [end for _, end in _spans(form, reading).values()]
        if "".join(words) != form or max(ends, default=0) > len(words[0]):
            first = first._replace(spans="")
        return [first, *map(_suffix_word, words[1:])]
    upos = _checked_upos(form, upos)
    features = _features(reading, upos, form)
    spans = _spans(form, reading) if "".join(words) == form else {}
    copula_start = len(form) - len(words[-1])
    is_predicate_itself = inflection.kind == "verb" and "Case" not in features
    copula = {key: features[key] for key in _COPULA_FEATURES if key in features}
    if not is_predicate_itself:
        features = {key: value for key, value in features.items() if key not in copula}
        if inflection.kind == "verb":
            features["VerbForm"] = "Part" if "Part" in "".join(inflection.suffixes) else "Vnoun"
    # In `geliyorlar-dı` the person comes before the copula.
    if inflection.agreement and spans.get("AgrSpan", (copula_start,))[0] >= copula_start:
        copula |= {key: features.pop(key) for key in ("Person", "Number")}
        if "Case" in features and inflection.kind != "pronoun":
            features |= {
                "Person": "3",
                "Number": "Plur" if "plural" in inflection.features else "Sing",
            }
    elif inflection.agreement and not is_predicate_itself:
        copula |= {key: features[key] for key in ("Person", "Number")}
        del spans["AgrSpan"]
    copula_spans = _span_items(
        {k: v for k, v in spans.items() if k == "AgrSpan"}, copula_start, len(form)
    )
    return [
        Columns(
            _lemma(form, reading, upos),
            upos,
            "_",
            format_pairs(features),
            _with_fixed_possessive(_span_items(spans, 0, len(words[0])), reading, lexicon),
        ),
        *map(_suffix_word, words[1:-1]),
        Columns("i", "AUX", "_", format_pairs(copula), copula_spans),
    ]


def _with_fixed_possessive(spans: str, reading: Reading, lexicon: Lexicon) -> str:
    """Notes that the `-ı` of `zeytinyağı` is part of the word, and so refers to no one."""
    is_third = reading.ending.inflection.possessive in ("P3sg", "P3pl")
    if is_third and lexicon.get(reading.stem.key, UNKNOWN).classes == COMPOUND_ROOT:
        return f"{spans}|PossFixed=Yes".lstrip("|")
    return spans


def _suffix_word(form: str) -> Columns:
    return Columns(lower(form), "ADP", "_", "_", "")


def _checked_upos(form: str, upos: str) -> str:
    """Corrects the network on tokens that no treebank taught it: emoji, symbols and addresses."""
    if not form.isalpha():
        if not any(map(str.isalnum, form)):
            is_mark = unicodedata.category(form[0])[0] == "P" and form[0] not in "%#@&§"
            return "PUNCT" if is_mark else "SYM"
        if "://" in form or "@" in form[1:] or form.startswith("www."):
            return "SYM"
    return "X" if upos == "PUNCT" else upos


def _lemma(form: str, reading: Reading, upos: str) -> str:
    lemma = reading.stem.lemma
    if upos in ("PUNCT", "SYM"):
        return form
    if form.startswith(lemma):
        return lemma.strip() or form
    spelled = visible(form) if upos == "PROPN" else lower(form)
    # The form has the capitals and circumflexes, as far as the stem is unchanged.
    for kept in (len(lemma), len(lemma) - 1):
        if fold(spelled[:kept]) == lemma[:kept]:
            return (spelled[:kept] + lemma[kept:]).strip() or form
    # Its Turkish letters were put back.
    return lemma[:1].replace("i", "İ").upper() + lemma[1:] if spelled[:1].isupper() else lemma


def _features(reading: Reading, upos: str, form: str) -> dict[str, str]:
    inflection = reading.ending.inflection
    features = {key: value for key, value in inflection.features.items() if key[0].isupper()}
    if upos == "DET" or (
        inflection.kind == "noun" and not inflection.suffixes and upos not in _NOMINALS
    ):
        features = {}
    if upos in ("PRON", "DET") and "PronType" not in features:
        kind = _PRONOUN_TYPES.get(reading.stem.lemma, "Ind")
        features["PronType"] = "Ind" if kind == "Art" and upos == "PRON" else kind
    elif upos == "NUM":
        is_ordinal = form.endswith((".", "ncı", "nci", "ncu", "ncü"))
        features["NumType"] = "Ord" if is_ordinal else "Card"
    return features


def _spans(form: str, reading: Reading) -> dict[str, tuple[int, int]]:
    ending = reading.ending
    size = len(fold(form))
    return {
        key: (offset_in_form(form, size - span[0]), offset_in_form(form, size - span[1]))
        for key, span in (("AgrSpan", ending.agreement_span), ("PossSpan", ending.possessive_span))
        if span
    }


def _span_items(spans: dict[str, tuple[int, int]], start: int, end: int) -> str:
    """Formats the spans that lie within one word of a token. An unwritten marker has none."""
    return "|".join(
        f"{key}={first - start}-{last - start}"
        for key, (first, last) in spans.items()
        if start <= first < last <= end
    )
