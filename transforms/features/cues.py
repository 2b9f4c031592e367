"""What the ranker knows of each mention, in the order in which it resolves them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from schemas.document import PERSONS, Document, Mention
from transforms.features.codes import bucket, code, number_codes
from transforms.features.names import describe_names, describe_participants
from transforms.features.pairs import profile_arrays
from transforms.features.profiles import Profile, codes, columns_of, profile_mentions
from transforms.features.words import GIVEN_NAME, HUMAN, Words


class Kind(IntEnum):
    NAME, NOMINAL, PRONOUN, AGREEMENT, POSSESSIVE, OTHER = range(6)


BAG_WORDS = 4

_KINDS = {"name": Kind.NAME, "anchor": Kind.NAME, "nominal": Kind.NOMINAL, "pronoun": Kind.PRONOUN}
_ZERO_KINDS = {"subj": Kind.AGREEMENT, "poss": Kind.POSSESSIVE}
_LONGEST_SPEECH = 3  # sentences before the one with `dedi`
_LONGEST_SPAN = 12  # Words further from a mention's end say little about what it is.

Arrays = dict[str, np.ndarray]


@dataclass(slots=True)
class Cues:
    """A row for each mention, in the order of resolution."""

    order: list[int]  # each row's place among the mentions that were described
    arrays: Arrays  # for comparing mentions
    codes: np.ndarray  # categorical features
    places: np.ndarray  # the first word, last word, head and governor


def describe_mentions(
    document: Document,
    words: Words,
    mentions: Sequence[Mention],
    chains: Sequence[str | None],
    certainty: Sequence[float],
    *,
    in_text_order: bool,
    version: int,
) -> Cues:
    """Describes one mention or more, each with its given entity, if any, and how sure it is."""
    profiles = profile_mentions(document, mentions)
    order = list(range(len(mentions)))
    if not in_text_order:
        reported = _reporting_sentences(words)
        order.sort(key=lambda index: _turn(profiles[index], reported))
    profiles = [profiles[index] for index in order]
    arrays = profile_arrays(columns_of(profiles))
    arrays |= _syntax(words, profiles, arrays)
    arrays["chain"] = codes(chains[index] for index in order)
    arrays |= _vocabulary(words, arrays)
    arrays |= _discourse(words, arrays)
    arrays |= _shape(words, arrays)
    arrays |= describe_names(words, arrays)
    arrays |= describe_participants(document, words, arrays)
    arrays["certainty"] = np.array(certainty)[order]
    named = [
        (code(f"kind={p.kind}/{p.role}"), code(f"case={p.case}"), code(f"gender={p.gender}"))
        for p in profiles
    ]
    places = np.stack([arrays[name] for name in ("first", "last", "word", "above")], axis=1)
    categories = _categories(words, arrays) | (_memory_categories(arrays) if version > 1 else {})
    numbered = number_codes(categories)
    return Cues(order, arrays, np.hstack([np.array(named, np.int32), numbered]), places)


def _reporting_sentences(words: Words) -> list[int]:
    """Gives for each sentence the one that soon goes on to say who spoke it, or else itself."""
    reports = np.unique(words.sentence[words.is_a("says") & (words.agreement > 0)])
    sentences = np.arange(len(words.starts) - 1)
    if not len(reports):
        return sentences.tolist()
    following = reports[np.searchsorted(reports, sentences).clip(max=len(reports) - 1)]
    paragraph = words.speech.paragraph[words.starts[1:]]
    is_near = (following >= sentences) & (following - sentences <= _LONGEST_SPEECH)
    return np.where(is_near & (paragraph[following] == paragraph), following, sentences).tolist()


def _turn(profile: Profile, reported: list[int]) -> tuple[int, int]:
    """Puts first what the rest leans on: in `Geldim, dedi Ali`, that is the reverse order."""
    if profile.person in (1, 2):
        return reported[profile.sentence], 3
    if profile.kind in ("zero", "pronoun") and profile.role != "subj":
        return profile.sentence, 2
    return profile.sentence, profile.kind == "zero"


def _syntax(words: Words, profiles: list[Profile], arrays: Arrays) -> Arrays:
    kind = np.array(
        [
            _KINDS.get(p.kind, Kind.NAME) if p.length else _ZERO_KINDS.get(p.role or "", Kind.OTHER)
            for p in profiles
        ]
    )
    overt = arrays["length"] > 0
    start = words.starts[arrays["sentence"]]
    first, last = arrays["position"] + 1, arrays["last_position"] + 1
    word = np.where(overt, start + arrays["head"], last)
    node = words.node[np.where(overt, start + arrays["top"], last)]
    above = np.where(overt, words.node[words.parent[node]], node)
    clause = words.clause[above]
    person = np.array([p.person or 3 for p in profiles])
    plural = np.array([p.number == "Plur" for p in profiles])
    return {
        "kind": kind,
        "is_anchor": np.array([p.kind == "anchor" for p in profiles]),
        "first": first,
        "last": last,
        "word": word,
        "node": node * overt,
        "above": above,
        "above2": words.node[words.parent[above]],
        "clause": clause,
        "outer_clause": words.clause[words.parent[clause]],
        "finite_clause": words.finite_clause[above],
        "who": (person - 1 + 3 * plural).astype(np.int8),  # an index into PERSONS
        "speech_role": person.astype(np.int8),
        "subject": np.where(overt, words.has("subject")[node], kind == Kind.AGREEMENT),
        "is_dropped_object": np.array([p.role == "obj" for p in profiles]) & ~overt,
        "nominative": overt & words.has("nominative")[word],
        "genitive": overt & words.has("genitive")[word],
        "conjunct": words.relation[np.where(overt, node, above)] == code("deprel=conj"),
    }


def _shape(words: Words, arrays: Arrays) -> Arrays:
    overt, word, first, last = arrays["length"] > 0, arrays["word"], arrays["first"], arrays["last"]
    # A coordination ends in its last part, which is most often a mention too.
    widest = np.zeros(len(words.stem), np.int32)
    np.maximum.at(widest, last[overt], first[overt])
    verbs, above = np.cumsum(words.has("verb")), arrays["above"]
    joints = np.cumsum(words.has("conjunction"))
    is_joined = (joints[last] > joints[first]) & (
        words.relation[arrays["node"]] == code("deprel=conj")
    )
    return {
        "coordination": overt & ((first < widest[last]) | is_joined),
        "is_pronoun": arrays["kind"] == Kind.PRONOUN,
        "accusative": overt & words.has("accusative")[word],
        "oblique": overt & words.has("oblique")[word],
        "opens": first == words.starts[arrays["sentence"]] + 1,
        "before_comma": words.has("comma")[np.minimum(last + 1, len(words.stem) - 1)],
        "beside_its_verb": words.has("verb")[above] & (verbs[above] - verbs[word] <= 1),
    }


def _memory_categories(arrays: Arrays) -> Arrays:
    name = arrays["full_name"]
    return {
        "name": np.minimum(arrays["name_length"], 3) + 4 * arrays["fame"],
        "namesakes": bucket(np.bincount(name)[name] * (name > 0), 1, 2, 3, 6),
        "coordination": arrays["coordination"],
        "speakers": np.minimum(arrays["speakers"], 3) + 4 * arrays["speech_role"],
        "participant": (arrays["participant"] > 0) + 2 * arrays["speech_role"],
    }


def _vocabulary(words: Words, arrays: Arrays) -> Arrays:
    overt, word = arrays["length"] > 0, arrays["word"]
    # A mention's own words are those at its end, back to any relative clause.
    span = arrays["last"][:, None] - np.arange(_LONGEST_SPAN)
    span = np.where((span >= arrays["first"][:, None]) & overt[:, None], span, 0)
    is_cut = words.has("verb")[span] & (span < word[:, None])
    own = span * (np.cumsum(is_cut, axis=1) == 0)
    is_name = words.has("name") | (words.has("capital") & (np.diff(words.sentence, prepend=0) == 0))
    modifiers = _packed(own * (words.has("content")[own] & (own != word[:, None])))
    is_name = (is_name & ~words.is_a(*HUMAN)) | words.is_a(*GIVEN_NAME)
    names = _packed(own * is_name[own])
    # In `Başkan Ece Tan` the title is what says that this is a person.
    in_name = np.cumprod(words.has("capital")[own], axis=1)
    titles = np.bitwise_or.reduce(words.classes[own] * in_name, axis=1) & words.mask(*HUMAN)
    classes = (words.classes[word] | titles) * overt
    stem = words.stem[word]

    def is_a(*names: str) -> np.ndarray:
        return classes & words.mask(*names) > 0

    is_human = np.zeros(words.stem.max() + 1, bool)
    is_human[stem[(titles > 0) & overt]] = True
    is_human[words.stem[names[titles > 0, 0]]] = True
    is_human[stem[overt & arrays["subject"] & words.is_a("says")[arrays["above"]]]] = True
    is_human[0] = False
    return {
        "stem": stem,
        "prefix": words.prefix[word],
        "first_stem": words.stem[arrays["first"]] * overt,
        "modifiers": words.stem[modifiers],
        "names": words.prefix[names],
        "name": words.prefix[names[:, 0]],
        "kinds_of_thing": classes & words.mask("group", "organisation", "place", "text", "event"),
        "body_of_people": is_a("group", "organisation"),
        "place": is_a("place", "there"),
        "part_of_person": is_a("body", "mind"),
        "reflexive": is_a("self"),
        "senses": words.senses[word] * overt,
        "sex": is_a("male") + 2 * is_a("female"),
        "human": overt & (is_a(*HUMAN) | is_human[stem]),
        "owned": words.possessive[word] * overt,
        "above_stem": words.stem[arrays["above"]],
        "speaks": words.is_a("says")[arrays["above"]] & arrays["subject"],
    }


def _packed(places: np.ndarray) -> np.ndarray:
    """Keeps the first few of each row that are not 0."""
    order = np.argsort(places == 0, axis=1, kind="stable")[:, :BAG_WORDS]
    return np.take_along_axis(places, order, axis=1)


def _discourse(words: Words, arrays: Arrays) -> Arrays:
    word, sentence = arrays["word"], arrays["sentence"]
    count = len(words.starts)  # One more than the sentences, for the one before and the one after.

    def in_sentence(holds: np.ndarray, values: np.ndarray) -> np.ndarray:
        found = np.zeros(count, np.int32)
        found[sentence[holds]] = values[holds]
        return found

    def has_word(holds: np.ndarray) -> np.ndarray:
        return np.bincount(words.sentence[1:][holds[1:]], minlength=count) > 0

    roles = arrays["speech_role"]
    reporter = in_sentence(arrays["speaks"] & (arrays["kind"] == Kind.AGREEMENT), roles)
    persons = in_sentence(roles == 1, roles) + in_sentence(roles == 2, roles)
    asks = has_word((words.codes == code("word=?")).any(axis=1))
    answers = has_word(words.is_a("answers") & (np.diff(words.sentence, prepend=-1) > 0))
    tense = np.zeros(count, np.int32)
    for number, name in enumerate(("Tense=Pres", "Tense=Past", "Tense=Pqp", "Mood=Imp"), 1):
        tense[has_word((words.codes == code(name)).any(axis=1) & (words.agreement > 0))] = number
    counted = {
        "finites": words.agreement > 0,
        "nominatives": words.has("nominative"),
        "subjects": words.has("subject"),
        "genitives": words.has("genitive"),
        "commas": words.has("comma"),
    }
    return {name: np.cumsum(holds, dtype=np.int32)[word] for name, holds in counted.items()} | {
        "paragraph": words.speech.paragraph[word],
        "turn": words.speech.turn[word],
        "voice": words.speech.voice[word],
        "reporter": reporter[sentence],
        "last_reporter": reporter[sentence - 1],
        "next_reporter": reporter[sentence + 1],
        "persons": persons[sentence],
        "last_persons": persons[sentence - 1],
        "asks": asks[sentence] + 2 * asks[sentence - 1] + 4 * answers[sentence],
        "tense": tense[sentence],
        "called": arrays["human"]
        & arrays["nominative"]
        & (persons[sentence] > 1)
        & ~arrays["speaks"],
        "reports": (np.cumsum(reporter > 0) - (reporter > 0)).astype(np.int32)[sentence],
        "questions": (np.cumsum(asks) - asks).astype(np.int32)[sentence],
    }


def _categories(words: Words, arrays: Arrays) -> Arrays:
    overt, chain, above = arrays["length"] > 0, arrays["chain"], arrays["above"]
    controllers = overt & (arrays["subject"] | arrays["genitive"])
    chain_sizes = np.bincount(chain)[chain] * (chain > 0)
    is_marker = (arrays["kind"] == Kind.AGREEMENT) | (arrays["kind"] == Kind.POSSESSIVE)
    shown = np.where(arrays["kind"] == Kind.AGREEMENT, 1, 0)
    is_seen = np.ones(len(chain), bool)
    is_seen[np.unique(arrays["stem"] * overt, return_index=True)[1]] = False
    opening = np.where(overt, words.codes[arrays["first"], 3], 0)
    return {
        "who": arrays["who"] + len(PERSONS) * arrays["kind"],
        "person": arrays["who"],
        "length": bucket(arrays["length"], 1, 2, 3, 4, 6, 10),
        "certainty": bucket(arrays["certainty"], 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 1) + 8 * overt,
        "chain": bucket(chain_sizes, 1, 2, 3, 6),
        "setting": np.full(len(chain), (arrays["certainty"] < 1).any() + 2 * chain.any())
        + 4 * (chain_sizes == 1).any(),
        "controlled": np.isin(above, above[controllers])
        + 2 * np.isin(above, above[is_marker])
        + 4 * arrays["kind"],
        "status": np.where(is_marker, words.status[arrays["word"], shown] + 8 * shown + 1, 0),
        "seen": (is_seen + 2 * words.recurrence[arrays["word"]] + 1) * overt,
        "human": arrays["human"] + 2 * (arrays["name"] > 0) + 4 * arrays["called"],
        "determiner": (opening == code("word=bir"))
        + 2 * np.isin(opening, [code(f"word={each}") for each in ("bu", "o", "şu")]),
        "edges": arrays["opens"] + 2 * arrays["before_comma"] + 4 * overt,
        "depth": (words.parent[above] == 0)
        + 2 * (arrays["clause"] == arrays["finite_clause"])
        + 4 * arrays["conjunct"],
        "speaks": arrays["speaks"] + 2 * arrays["reflexive"],
        "voice and person": arrays["voice"] + 4 * arrays["speech_role"],
        "early": bucket(arrays["sentence"], 1, 2, 4),
    } | {
        name: arrays[name]
        for name in (
            "reporter",
            "last_reporter",
            "next_reporter",
            "persons",
            "last_persons",
            "asks",
        )
    }
