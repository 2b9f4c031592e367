"""The Arrow schemas of the `mentions` and `candidates` tables."""

import pyarrow as pa

from schemas.tables import column, table_schema

# Raised whenever a column of these tables changes its meaning. A ranker's input has its own.
TABLE_FEATURE_VERSION = 2

_VERSION = {"prodrop.feature_version": str(TABLE_FEATURE_VERSION)}
_MENTION = column("mention", pa.int32(), "The mention's place in its document, from 0.")

MENTIONS = table_schema(
    "mentions",
    [
        _MENTION,
        column("entity", pa.string(), "The entity's id within the document."),
        column("sentence", pa.int32(), "The sentence, from 0."),
        column("start", pa.int32(), "The CoNLL id of the first word; null without words."),
        column("end", pa.int32(), "The CoNLL id of the last word; null without words."),
        column("owner", pa.int32(), "The CoNLL id of the word that owns a zero; else null."),
        column("tag", pa.string(), "A zero's marker: A1sg to P3pl, Obj or Pro; else null."),
        column("text", pa.string(), "The words, or a zero as owner{tag}."),
        column("char_start", pa.int32(), "Its first character in the document's text, if any."),
        column("char_end", pa.int32(), "The exclusive end; a zero has its suffix, or nothing."),
        column("char_text", pa.string(), "Those characters; null if the document has no text."),
        column("entity_name", pa.string(), "The entity's best name; null if it has only pronouns."),
        column("predicted", pa.bool_(), "A model found the mention; false if it was given."),
        column("link_predicted", pa.bool_(), "A model chose the entity; false if it was given."),
        column("confidence", pa.float64(), "The model's confidence, from 0 to 1; null if given."),
        column("kind", pa.string(), "name, nominal, pronoun, zero, anchor or ellipsis."),
        column("person", pa.int8(), "1, 2 or 3; null if unknown."),
        column("number", pa.string(), "Sing or Plur; null if unknown."),
        column("gender", pa.string(), "The head's UD gender; null if it has none."),
        column("case", pa.string(), "The head's UD case; null if it has none."),
        column("role", pa.string(), "subj, obj, poss or other; null if unknown."),
        column("head", pa.int32(), "The CoNLL id of the head, or of a zero's owner."),
        column("head_form", pa.string(), "That word in small letters; null for a zero."),
        column("head_lemma", pa.string(), "Its lemma, or else its form up to any apostrophe."),
        column("length", pa.int32(), "The number of words; 0 for a zero."),
        column("position", pa.int32(), "The words of the document before the mention."),
        column("speaker", pa.string(), "Who speaks the sentence; null if unknown."),
    ],
    **_VERSION,
)

_PAIR_FEATURES = [
    ("mention_distance", pa.int32(), "how many mentions back it is, from 1"),
    ("sentence_distance", pa.int32(), "how many sentences back it is"),
    ("word_distance", pa.int32(), "how many words back it starts"),
    ("person_agreement", pa.int8(), "1 if the persons agree, -1 if not, 0 if one is unknown"),
    ("number_agreement", pa.int8(), "1 if the numbers agree, -1 if not, 0 if one is unknown"),
    ("gender_agreement", pa.int8(), "1 if the genders agree, -1 if not, 0 if one is unknown"),
    ("string_match", pa.bool_(), "whether the words are the same, but for letter case"),
    ("head_match", pa.bool_(), "whether the heads have the same form"),
    ("lemma_match", pa.bool_(), "whether the heads have the same lemma"),
    ("acronym_match", pa.bool_(), "whether one is the initials of the other"),
    ("same_speaker", pa.int8(), "1 for one speaker, -1 for two, 0 if one is unknown"),
    ("same_sentence", pa.bool_(), "whether both are in one sentence"),
    ("nested", pa.bool_(), "whether one lies inside the other"),
    (
        "relation",
        pa.string(),
        "none; controller (one is the written subject or possessor of the other, a zero); "
        "coargument (both depend on one word); governs; or depends (on the mention)",
    ),
]


def _list_column(name: str, kind: pa.DataType, description: str) -> pa.Field:
    """Parquet writes lists a third faster when told that they hold no null."""
    items = pa.field("item", kind, nullable=False)
    return column(name, pa.list_(items), description).with_nullable(False)


CANDIDATES = table_schema(
    "candidates",
    [
        _MENTION,
        _list_column("antecedents", pa.int32(), "The nearest earlier mentions, nearest first."),
        _list_column("labels", pa.bool_(), "For each antecedent, whether it corefers."),
        column("anaphoric", pa.bool_(), "An earlier mention corefers, in the window or beyond."),
        *(
            _list_column(name, kind, f"For each antecedent, {meaning}.")
            for name, kind, meaning in _PAIR_FEATURES
        ),
    ],
    **_VERSION,
)
