"""Converts between Oflazer's tags with METU's relations, and UD.

An analysis is a word's tags without its stem: `Noun+A3sg+P1pl+Loc^DB+Adj+Rel`, where `^DB` starts
another inflectional group. In UD the whole word is one row:

- Its part of speech is the last group's. But a participle, verbal noun or converb is a VERB with
  a VerbForm, and a nominal predicate (`Noun…^DB+Verb+Zero…`) stays a nominal.
- A possessive holds whichever group it is in.
- `A3sg` in a nominal group is the word's own number. In a verbal group it is agreement, and the
  word gets `VerbForm=Fin`, even a noun.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from schemas.sentence import format_pairs, parse_pairs

BOUNDARY = "^DB"


class Tags(NamedTuple):
    upos: str
    xpos: str
    feats: str


def _table(text: str) -> dict[str, str]:
    return dict(item.split(":", 1) for item in text.split())


_UPOS = _table(
    "Noun:NOUN Verb:VERB Adj:ADJ Adverb:ADV Adv:ADV Pron:PRON Det:DET Num:NUM Postp:ADP Conj:CCONJ "
    "Interj:INTJ Punc:PUNCT Ques:AUX Dup:X Unknown:X Prop:PROPN"
)
_CATEGORIES = {upos: tag for tag, upos in reversed(_UPOS.items())} | _table(
    "PROPN:Noun AUX:Verb SCONJ:Conj PART:Adverb SYM:Punc X:Unknown"
)
_PRONOUNS = _table("Prs:Pers Dem:Demons Int:Ques Ind:Quant")
_NUMERALS = _table("Card:Card Ord:Ord Dist:Distrib Range:Range")
_SUBCATEGORIES = {
    "Noun": {"Prop", "Abr"},
    "Adj": {"NAdj"},
    "Num": {"ANum", "NNum", "Real", *_NUMERALS.values()},
    "Pron": {"Reflex", "ReflexP", "PersP", "DemonsP", "QuesP", *_PRONOUNS.values()},
    "Postp": {"PCNom", "PCAcc", "PCDat", "PCAbl", "PCGen", "PCIns"},
    "Verb": {"Zero"},
}
_CASES = {"Nom", "Acc", "Dat", "Loc", "Abl", "Gen", "Ins", "Equ"}
_MOODS = _table("Cond:Cnd Desr:Des Neces:Nec Opt:Opt Imp:Imp Cop:Gen Able:Pot")
_VOICES = _table("Caus:Cau Pass:Pass Reflex:Rfl Recip:Rcp")
_PARTICIPLES = _table(
    "PastPart:Tense=Past FutPart:Tense=Fut PresPart:Tense=Pres AorPart:Aspect=Hab "
    "NarrPart:Evident=Nfh|Tense=Past"
)
_CONVERBS = (
    "Conv AfterDoingSo ByDoingSo When While As AsIf AsLongAs SinceDoingSo WithoutHavingDoneSo "
    "WithoutBeingAbleToHaveDoneSo Adamantly"
)
_PERSONS = {
    person + short: (person, number)
    for person in "123"
    for short, number in (("sg", "Sing"), ("pl", "Plur"))
}
_PERSON_TAGS = {value: name for name, value in _PERSONS.items()}
_FEATURES = {
    **{f"A{name}": f"Person={p}|Number={n}" for name, (p, n) in _PERSONS.items()},
    **{f"P{name}": f"Person[psor]={p}|Number[psor]={n}" for name, (p, n) in _PERSONS.items()},
    **{case: f"Case={case}" for case in _CASES},
    **{tag: f"NumType={value}" for value, tag in _NUMERALS.items()},
    **{tag + p: f"PronType={value}" for value, tag in _PRONOUNS.items() for p in ("", "P")},
    **{
        prefix + tag: f"{features}|VerbForm=Part"
        for tag, features in _PARTICIPLES.items()
        for prefix in ("", "A", "N")
    },
    "ReflexP": "Reflex=Yes",
    **dict.fromkeys(("Inf", "Inf1", "Inf2", "Inf3", "NInf"), "VerbForm=Vnoun"),
    **dict.fromkeys(_CONVERBS.split(), "VerbForm=Conv"),
    **_table(
        "Pnon:_ Pos:Polarity=Pos Neg:Polarity=Neg Pres:Tense=Pres Past:Tense=Past Fut:Tense=Fut "
        "Narr:Evident=Nfh|Tense=Past Aor:Aspect=Hab Prog1:Aspect=Prog|Polite=Infm Abr:Abbr=Yes "
        "Prog2:Aspect=Prog|Polite=Form Hastily:Aspect=Rapid Reflex:Reflex=Yes Dup:Echo=Rdp"
    ),
}
_TENSES = {"Pres", "Past", "Narr", "Fut", "Aor", "Prog1", "Prog2", *_MOODS} - {"Able"}
_POSSESSIVE = ("Person[psor]", "Number[psor]")
_KNOWN = {*_UPOS, *_FEATURES, *_MOODS, *_VOICES, *set().union(*_SUBCATEGORIES.values())}
_SPELLINGS = {tag.lower(): tag for tag in _KNOWN}
_UD_TAGS = frozenset(_CATEGORIES)


def is_tag(text: str) -> bool:
    """Says whether Oflazer's scheme has this tag, in any letter case."""
    return text.lower() in _SPELLINGS


def _groups(analysis: str) -> list[list[str]]:
    groups = (
        [tag if tag in _UD_TAGS else _SPELLINGS.get(tag.lower(), tag) for tag in group.split("+")]
        for group in analysis.split(BOUNDARY)
    )
    return [tags for group in groups if (tags := [tag for tag in group if tag not in ("", "_")])]


def _category(tag: str) -> str:
    """Gives a group's UPOS. Files with UD's own tags in these columns exist too."""
    return tag if tag in _UD_TAGS else _UPOS.get(tag, "X")


def _add_tags(features: dict[str, str], tags: list[str], *, is_verbal: bool) -> None:
    for tag in tags:
        if tag in _VOICES and is_verbal:
            is_both = tag == "Pass" and features.get("Voice") == "Cau"
            features["Voice"] = "CauPass" if is_both else _VOICES[tag]
        elif tag in _MOODS:
            mood, earlier = _MOODS[tag], features.get("Mood")
            if not (tag == "Cop" and earlier not in (None, "Pot")):
                features["Mood"] = mood + ("Pot" if earlier == "Pot" != mood else "")
        elif tag == "Past" and features.get("Tense") in ("Past", "Fut"):
            if features["Tense"] == "Fut":
                features |= {"Aspect": "Prosp", "Tense": "Past"}
            else:
                features["Tense"] = "Pqp"
                features.pop("Evident", None)
        elif tag in _FEATURES:
            features |= parse_pairs(_FEATURES[tag])
        elif tag.partition("=")[2] and tag[0].isupper():
            features |= parse_pairs(tag)


@lru_cache(maxsize=1 << 14)
def to_ud(analysis: str) -> Tags:
    """Gives the UD tags of an analysis. XPOS is the finest part of speech of its last group."""
    upos, xpos = "_", "_"
    features: dict[str, str] = {}
    agreement: dict[str, str] = {}
    for first, *tags in _groups(analysis):
        category = _category(first)
        xpos = tags[0] if tags and _is_subcategory(first, tags[0]) else first
        own: dict[str, str] = {}
        _add_tags(own, tags, is_verbal=category == "VERB")
        is_copula = category == "VERB" and "Zero" in tags
        is_derived_copula = upos != "_" and (is_copula or own.get("VerbForm") == "Conv")
        stays_verb = upos == "VERB" and (category == "VERB" or "Zero" in tags or "VerbForm" in own)
        if not (is_derived_copula or stays_verb):
            features = {key: features[key] for key in _POSSESSIVE if key in features}
            upos = "VERB" if own.get("VerbForm", "Fin") != "Fin" else category
            upos = "AUX" if is_copula else "PROPN" if "Prop" in tags and upos == "NOUN" else upos
        elif category != "VERB" and "VerbForm" not in features:
            features["VerbForm"] = "Part"
        _add_tags(features, [first] * (first == "Dup") + tags, is_verbal=category == "VERB")
        is_predicate = category in ("VERB", "AUX") or not _TENSES.isdisjoint(tags)
        if is_predicate and "Person" in own and "VerbForm" not in own:
            agreement = {key: own[key] for key in ("Person", "Number") if key in own}
            agreement["VerbForm"] = "Fin"
    features |= agreement
    if "Polarity" in features and upos in ("VERB", "AUX"):
        features = {"Aspect": "Perf", "Mood": "Ind", "Tense": "Pres"} | features
    return Tags(upos, xpos, format_pairs(features))


def _is_subcategory(category: str, tag: str) -> bool:
    return tag in _SUBCATEGORIES.get(category, ())


def _verbal_tags(features: Mapping[str, str]) -> list[str]:
    voice, mood = features.get("Voice", ""), features.get("Mood", "")
    tense, aspect, form = features.get("Tense"), features.get("Aspect"), features.get("VerbForm")
    is_reported = features.get("Evident") == "Nfh"
    tags = [tag for tag, value in _VOICES.items() if value in voice]
    tags += ["Able"] * ("Pot" in mood) + ["Hastily"] * (aspect == "Rapid")
    tags += [tag for tag in ("Pos", "Neg") if features.get("Polarity") == tag]
    if form == "Part":
        kind = "Narr" if is_reported else "Aor" if aspect == "Hab" else tense
        return [*tags, f"{kind}Part" if f"{kind}Part" in _PARTICIPLES else "PresPart"]
    if form in ("Vnoun", "Inf", "Conv", "Ger"):
        return [*tags, "Inf" if form in ("Vnoun", "Inf") else "Conv"]
    progressive = "Prog2" if features.get("Polite") == "Form" else "Prog1"
    times = [
        *[progressive] * (aspect == "Prog"),
        *["Aor"] * (aspect == "Hab"),
        *["Fut"] * (tense == "Fut" or aspect == "Prosp"),
        *(tag for tag in ("Desr", "Neces", "Opt", "Imp") if _MOODS[tag] in mood),
        *["Narr"] * (is_reported or tense == "Pqp"),
        *["Past"] * (tense in ("Pqp", "Imp") or (tense == "Past" and not is_reported)),
    ]
    times = times or ["Pres"] * (tense == "Pres")
    return tags + times + [tag for tag in ("Cond", "Cop") if _MOODS[tag] in mood]


@lru_cache(maxsize=1 << 14)
def from_ud(upos: str, xpos: str, feats: str) -> str:
    """Gives the analysis nearest to a word's UD tags, or `_`. It makes up no case or polarity."""
    if upos == "_":
        return "_"
    features = parse_pairs(feats)
    category = "Ques" if (upos, xpos) == ("AUX", "Ques") else _CATEGORIES.get(upos, "Unknown")
    tags = ["Dup" if "Echo" in features and upos == "X" else category]
    tags += _subcategory(upos, xpos, category, features)
    is_verb = upos in ("VERB", "AUX")
    is_nominal = upos in ("NOUN", "PROPN", "PRON") or "Case" in features
    number = features.get("Number", "")
    person = _PERSON_TAGS.get((features.get("Person", "3" if is_nominal else ""), number))
    possessor = _PERSON_TAGS.get(
        (features.get(_POSSESSIVE[0], ""), features.get(_POSSESSIVE[1], ""))
    )
    case = [tag for tag in _CASES if features.get("Case") == tag]
    endings = ([f"P{possessor}"] if possessor else ["Pnon"] * len(case)) + case
    agreement = [f"A{person}"] if person else []
    if is_verb:
        verbal = _verbal_tags(features)
        # With a case and nothing verbal, `A3sg` is a verbal noun's own number.
        if case and not features.keys() & {"VerbForm", "Tense", "Mood"}:
            verbal.append("Inf")
        return "+".join(tags + verbal + agreement + endings)
    is_personal = (
        upos != "PRON" and "PronType" not in features and features.get("Person", "3") != "3"
    )
    if person and (is_personal or features.get("VerbForm") == "Fin"):
        own = "+".join(tags + ["A3sg"] * is_nominal + endings)
        return "+".join([own + BOUNDARY, "Verb", "Zero", *_verbal_tags(features), *agreement])
    return "+".join(tags + agreement + endings)


def _subcategory(upos: str, xpos: str, category: str, features: Mapping[str, str]) -> list[str]:
    if upos == "PROPN":
        return ["Prop"]
    if category == "Verb":
        return ["Zero"] * (upos == "AUX")
    said = None
    if upos == "PRON":
        said = "Reflex" if "Reflex" in features else _PRONOUNS.get(features.get("PronType", ""))
    elif upos == "NUM":
        said = _NUMERALS.get(features.get("NumType", ""))
    elif upos == "NOUN" and "Abbr" in features:
        said = "Abr"
    given = xpos if _is_subcategory(category, xpos) and xpos != "Prop" else None
    return list(dict.fromkeys(tag for tag in (given, said) if tag))


def to_columns(analysis: str, xpos: str) -> tuple[str, str, str]:
    """Divides an analysis over CoNLL-X's coarse POS, POS and FEATS."""
    coarse, *tags = analysis.replace(BOUNDARY, "+" + BOUNDARY).split("+")
    is_fine = bool(tags) and (
        _is_subcategory(coarse, tags[0]) if BOUNDARY in analysis else tags[0] == xpos != coarse
    )
    return coarse, tags.pop(0) if is_fine else coarse, "|".join(tags) or "_"


def from_columns(coarse: str, fine: str, feats: str) -> str:
    """Joins CoNLL-X's coarse POS, POS and FEATS into an analysis."""
    tags = [coarse, fine * (fine != coarse), *feats.replace("|", " ").split()]
    analysis = "+".join(tag for tag in "+".join(tags).split("+") if tag not in ("", "_", "-"))
    return "_".join(analysis.replace("|", "_").split()).replace("+" + BOUNDARY, BOUNDARY) or "_"


_RELATIONS = _table(
    "SUBJECT:nsubj OBJECT:obj POSSESSOR:nmod:poss CLASSIFIER:compound DETERMINER:det ARGUMENT:obl "
    "DATIVE.ADJUNCT:obl ABLATIVE.ADJUNCT:obl LOCATIVE.ADJUNCT:obl INSTRUMENTAL.ADJUNCT:obl "
    "EQU.ADJUNCT:obl COORDINATION:conj CONJUNCTION:cc S.MODIFIER:discourse VOCATIVE:vocative "
    "INTENSIFIER:advmod:emph FOCUS.PARTICLE:advmod:emph QUESTION.PARTICLE:aux:q RELATIVIZER:mark "
    "NEGATIVE.PARTICLE:aux APPOSITION:appos COLLOCATION:compound ETOL:compound:lvc MWE:compound "
    "PUNCTUATION:punct SENTENCE:parataxis PREDICATE:parataxis"
)
_CLAUSAL = _table("nsubj:csubj obj:ccomp obl:advcl")
_MODIFIERS = _table("ADJ:amod NUM:nummod DET:det ADV:advmod VERB:acl INTJ:discourse CCONJ:cc")
_LABELS = _table(
    "root:PREDICATE nsubj:SUBJECT csubj:SUBJECT obj:OBJECT iobj:OBJECT ccomp:OBJECT xcomp:OBJECT "
    "nmod:MODIFIER obl:MODIFIER amod:MODIFIER nummod:MODIFIER advmod:MODIFIER acl:MODIFIER "
    "advcl:MODIFIER det:DETERMINER conj:COORDINATION cc:CONJUNCTION discourse:S.MODIFIER "
    "vocative:VOCATIVE mark:RELATIVIZER appos:APPOSITION compound:MWE flat:MWE fixed:MWE "
    "punct:PUNCTUATION parataxis:SENTENCE case:ARGUMENT cop:ARGUMENT aux:ARGUMENT _:_"
) | {
    "nmod:poss": "POSSESSOR",
    "advmod:emph": "INTENSIFIER",
    "aux:q": "QUESTION.PARTICLE",
    "compound:lvc": "ETOL",
}


@lru_cache(maxsize=1 << 14)
def relation_to_ud(label: str, upos: str, head_upos: str | None) -> str:
    """Gives a METU or ITU relation's UD name, given the two parts of speech; a root has no head."""
    if head_upos is None:
        return "root"
    name = label.upper().replace("İ", "I").partition(":")[0]
    if upos == "PUNCT":
        return "punct"
    if label.islower() and label.partition(":")[0] in _LABELS and label != "root":
        return label
    if name == "ARGUMENT" and upos in ("ADP", "AUX"):
        return "case" if upos == "ADP" else "aux" if head_upos == "VERB" else "cop"
    if name == "MODIFIER":
        if head_upos in ("NOUN", "PROPN", "PRON", "NUM"):
            return _MODIFIERS.get(upos, "nmod")
        return "advcl" if upos == "VERB" else "advmod" if upos in ("ADV", "ADJ") else "obl"
    relation = _RELATIONS.get(name, "dep")
    # The noun before a postposition is its OBJECT, and no object of a verb.
    if relation == "obj" and head_upos == "ADP":
        return "obl"
    return _CLAUSAL.get(relation, relation) if upos == "VERB" else relation


@lru_cache(maxsize=1 << 10)
def relation_from_ud(deprel: str) -> str:
    """Gives the nearest relation of the ITU scheme, which is METU's with fewer adjunct labels."""
    return _LABELS.get(deprel) or _LABELS.get(deprel.partition(":")[0], "UNSPECIFIED")
