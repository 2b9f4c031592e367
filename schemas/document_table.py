"""The Arrow schemas of the `documents` and `markers` tables."""

import pyarrow as pa

from schemas.tables import column, table_schema

_TEXT, _NUMBER, _FLAG = pa.string(), pa.int32(), pa.bool_()
_TEXTS, _NUMBERS = pa.list_(_TEXT), pa.list_(_NUMBER)


def _record(*columns: tuple[str, pa.DataType, str]) -> pa.DataType:
    return pa.struct([column(*each) for each in columns])


# Not a map, which the `datasets` library cannot open.
PAIRS = pa.list_(_record(("key", _TEXT, "Its name."), ("value", _TEXT, "Its value.")))
_NODE = _record(
    ("word", _NUMBER, "The word, or the word that the empty node follows."),
    ("index", _NUMBER, "0 for a word; N for the empty node WORD.N."),
)
_SPAN = _record(
    ("start", _NUMBER, "The first character in the document's text."),
    ("end", _NUMBER, "The character after the last."),
)
_MULTIWORD = _record(
    ("first", _NUMBER, "Its first word."),
    ("last", _NUMBER, "Its last word."),
    ("form", _TEXT, "The surface form."),
    ("misc", _TEXT, "The MISC column."),
    ("columns", _TEXT, "LEMMA to DEPS, joined by tabs."),
)
_EMPTY_NODE = _record(
    ("id", _NODE, "Where the source placed it."),
    *(
        (name, _TEXT, f"The {name.upper()} column.")
        for name in ("form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
    ),
)
SENTENCE = _record(
    ("forms", _TEXTS, "Each word's FORM; word N is item N - 1."),
    ("lemmas", _TEXTS, "Each word's LEMMA; `_` is no value, here and below."),
    ("upos", _TEXTS, "Each word's UPOS."),
    ("xpos", _TEXTS, "Each word's XPOS."),
    ("feats", _TEXTS, "Each word's FEATS."),
    ("heads", _NUMBERS, "Each word's HEAD; 0 is the root, and null is no tree."),
    ("deprels", _TEXTS, "Each word's DEPREL."),
    ("deps", _TEXTS, "Each word's DEPS."),
    ("misc", _TEXTS, "Each word's MISC, as the source had it."),
    ("comments", _TEXTS, "The comment lines, whole."),
    ("multiwords", pa.list_(_MULTIWORD), "Surface tokens of several words."),
    ("empty_nodes", pa.list_(_EMPTY_NODE), "Nodes with no surface form."),
    ("offsets", pa.list_(_SPAN), "Each word's characters; empty where there is no text."),
    ("speaker", _TEXT, "Who says it, as its comments give it."),
)
_BRIDGE = _record(
    ("antecedent", _TEXT, "The entity that is bridged to."),
    ("relation", _TEXT, "The kind of bridge, or the empty string."),
)
MENTION = _record(
    ("entity", _TEXT, "Its chain."),
    ("sentence", _NUMBER, "Its sentence, from 0."),
    ("words", _NUMBERS, "Its words' CoNLL ids; empty for a zero."),
    ("empty_nodes", pa.list_(_NODE), "Its empty nodes, where the source placed any."),
    ("head", _NODE, "Its head, where the source gives one."),
    ("kind", _TEXT, "overt, zero, anchor or ellipsis."),
    ("owner", _NUMBER, "The word that a zero belongs to; null if unknown."),
    ("tag", _TEXT, "A zero's A1sg … P3pl, Obj or Pro."),
    ("attributes", PAIRS, "CorefUD's fields, but for eid and head."),
    ("split_antecedents", _TEXTS, "The entities that together make up this one."),
    ("bridges", pa.list_(_BRIDGE), "Bridging links."),
    ("id", _TEXT, "Its name in directed links."),
    ("antecedents", _TEXTS, "The ids of the mentions that it links to."),
    ("role", _TEXT, "subj, obj, poss or other."),
    ("clause", _TEXT, "matrix or subordinate."),
    ("span", _SPAN, "The characters that were labelled."),
    ("predicted", _FLAG, "A model found the mention."),
    ("link_predicted", _FLAG, "A model chose its entity."),
    ("confidence", pa.float64(), "The model's confidence, from 0 to 1."),
    ("tag_guessed", _FLAG, "The zero's tag comes from a predicted morphology."),
)
LAYER = _record(
    ("name", _TEXT, "The labeller."),
    ("mentions", pa.list_(MENTION), "That labeller's mentions."),
)
_TURN = _record(
    ("speaker", _TEXT, "Who speaks."),
    ("start", _NUMBER, "The first character in the document's text."),
    ("end", _NUMBER, "The character after the last."),
    ("time", _TEXT, "When it was sent, or where it starts in a recording."),
    ("end_time", _TEXT, "Where it ends in a recording."),
)

DOCUMENTS = table_schema(
    "documents",
    [
        column("number", _NUMBER, "The document's place in its source, from 0."),
        column("part", _NUMBER, "Above 0 on the later parts of a very long document."),
        column("continues", _FLAG, "Another part follows."),
        column("format", _TEXT, "The format that the document was first read from."),
        column("text", _TEXT, "The raw text, where the source has it."),
        column("sentences", pa.list_(SENTENCE), "The sentences, as CoNLL-U columns."),
        column("mentions", pa.list_(MENTION), "The mentions of the layer in use, in text order."),
        column("layer", _TEXT, "The labeller of `mentions`, where the source names one."),
        column("other_layers", pa.list_(LAYER), "The other labellers' mentions."),
        column("repeats", pa.list_(MENTION), "Mentions that the source gave a second time."),
        column("turns", pa.list_(_TURN), "A dialog's turns."),
        column("entity_fields", _TEXTS, "The fields that CorefUD's global.Entity declared."),
        column("meta", PAIRS, "Further facts of the source, under FORMAT.name."),
        column("analyzer", _TEXT, "What predicted the morphology; null if it was given."),
        column("ranker", _TEXT, "What resolved the document; null if nothing did."),
        column("language", _TEXT, "Its language's code; `und` if it is plainly not the default."),
        column("reviewed", _FLAG, "A person has checked the mentions, so they count as given."),
    ],
)

MARKERS = table_schema(
    "markers",
    [
        column("sentence", _NUMBER, "The sentence, from 0."),
        column("word", _NUMBER, "The CoNLL id of the word that carries the marker."),
        column("form", _TEXT, "That word."),
        column("tag", _TEXT, "A1sg … A3pl for agreement, P1sg … P3pl for a possessive."),
        column("status", _TEXT, "dropped, overt (its subject or genitive is there) or compound."),
        column("referential", _FLAG, "A given zero stands for it; null without gold."),
        column("inferred", _FLAG, "The word's features do not show it."),
        column("predicate", _NUMBER, "The word that it belongs to, as a verb for its particle."),
        column("suffix_start", _NUMBER, "Its first character in `form`; null if unknown."),
        column("suffix_end", _NUMBER, "The character after its last; null if unknown."),
    ],
)
