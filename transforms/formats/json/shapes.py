"""The shapes of the JSON records that coreference corpora and trainers write.

A record takes the first shape whose keys it has. One with chains in any other shape is refused,
since reading its words alone would drop them.
"""

import re
from bisect import bisect, bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import accumulate, groupby, islice
from typing import Any, NamedTuple

from schemas.document import Document
from schemas.errors import FormatError, excerpt
from transforms.analysis.raw_text import tokenize_document
from transforms.formats.checks import check_size
from transforms.formats.json.records import Record, items, required, show

RECORD = "the record"
# What trainers add beside the gold clusters, with offsets of the same kind.
PREDICTIONS = ("predicted_clusters", "pred_clusters")

_NAMES_CHAINS = re.compile("cluster|coref|chain", re.IGNORECASE).search
_NO_WORDS = ("[CLS]", "[SEP]", "[PAD]", "<s>", "</s>", "<pad>")
_PIECE_MARK = re.compile(r"\A(?:##(?=.)|▁)")


@dataclass
class Tokens:
    """A record's tokens, counted from 0 over the document."""

    forms: list[str]
    lengths: list[int] | None = None  # of the sentences, where the record has any
    speakers: list[str] = field(default_factory=list)
    of_piece: list[int] = field(default_factory=list)  # each word piece's token
    sentence_starts: list[int] = field(default_factory=list)
    # Where the record is running text: that, and each token's first character and end.
    document: Document | None = None
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)


def _strings(values: list[Any], key: str) -> list[str]:
    for value in values:
        if type(value) is not str:
            raise FormatError(f"`{key}` must hold arrays of strings, not {show(value)}")
    return values


def _flat(record: Record, key: str) -> list[str]:
    """Gives a list of strings, which may come a sentence at a time."""
    values = required(record, key, list, RECORD) if record.get(key) is not None else []
    is_nested = all(type(value) is list for value in values)
    return _strings([each for row in values for each in row] if is_nested else values, key)


def _in_sentences(record: Record) -> Tokens:
    lengths = list(map(len, items(record, "sentences", list, RECORD)))
    forms, speakers = _flat(record, "sentences"), items(record, "speakers", list, RECORD)
    if speakers and list(map(len, speakers)) != lengths:
        raise FormatError("`speakers` must have the shape of `sentences`, with a name a token")
    tokens = Tokens(forms, lengths, _flat(record, "speakers"))
    tokens.sentence_starts = [0, *accumulate(lengths)]
    return tokens


def _each_token(values: list[Any], key: str, count: int) -> list[Any]:
    if values and len(values) != count:
        raise FormatError(f"`{key}` must have an item for each of the {count} tokens")
    return values


def _lengths(record: Record, key: str, places: range | list[int], count: int) -> list[int] | None:
    """Reads a list that gives each token the number of its sentence."""
    numbers = _each_token(items(record, key, int, RECORD), key, count)
    return [len(list(run)) for _, run in groupby(places, numbers.__getitem__)] if numbers else None


def _listed(words: str, speakers: str, sentences: str) -> Callable[[Record], Tokens]:
    def tokens(record: Record) -> Tokens:
        forms = _flat(record, words)
        lengths = _lengths(record, sentences, range(len(forms)), len(forms))
        return Tokens(forms, lengths, _each_token(_flat(record, speakers), speakers, len(forms)))

    return tokens


def _from_pieces(record: Record) -> Tokens:
    pieces = _in_sentences(record)
    count = len(pieces.forms)
    words = _each_token(
        required(record, "subtoken_map", list, RECORD) or [0], "subtoken_map", count
    )
    tokens, firsts = Tokens([]), list[int]()
    for at, piece in enumerate(pieces.forms):
        if piece not in _NO_WORDS:
            if not firsts or words[at] != words[firsts[-1]]:
                firsts.append(at)
                tokens.forms.append("")
            tokens.forms[-1] += _PIECE_MARK.sub("", piece)
        tokens.of_piece.append(max(len(firsts) - 1, 0))
    # The words as they were, where the record has them: pieces may lack case and rare letters.
    if len(whole := _flat(record, "tokens")) == len(firsts):
        tokens.forms = whole
    tokens.lengths = _lengths(record, "sentence_map", firsts, count)
    tokens.speakers = [pieces.speakers[at] for at in firsts] if pieces.speakers else []
    return tokens


def _from_text(record: Record) -> Tokens:
    document = Document("", text=required(record, "text", str, RECORD))
    check_size(document)
    tokenize_document(document)
    sentences = document.sentences
    tokens = Tokens([form for each in sentences for form in each.forms], document=document)
    tokens.starts = [start for each in sentences for start, _ in each.offsets]
    tokens.ends = [end for each in sentences for _, end in each.offsets]
    return tokens


def in_range(offset: int, count: int, what: str = "the offset", unit: str = "tokens") -> int:
    if not 0 <= offset < count:
        raise FormatError(
            f"{what} {excerpt(offset)} is out of range: there are {count} {unit}, counted from 0"
        )
    return offset


def _inclusive(tokens: Tokens, first: int, last: int) -> tuple[int, int]:
    return in_range(first, len(tokens.forms)), in_range(last, len(tokens.forms))


def _exclusive(tokens: Tokens, first: int, end: int) -> tuple[int, int]:
    return _inclusive(tokens, first, end - 1)


def _by_piece(tokens: Tokens, first: int, last: int) -> tuple[int, int]:
    ends = (tokens.of_piece[in_range(each, len(tokens.of_piece))] for each in (first, last))
    return _inclusive(tokens, *ends)


def _by_sentence(tokens: Tokens, sentence: int, first: int, end: int) -> tuple[int, int]:
    lengths = tokens.lengths or []
    length = lengths[in_range(sentence, len(lengths), "the sentence", "sentences")]
    start = tokens.sentence_starts[sentence]
    return start + in_range(first, length), start + in_range(end - 1, length)


def _by_character(tokens: Tokens, start: int, end: int) -> tuple[int, int]:
    """A mention takes the whole of each word that it touches."""
    for offset in (start, end - 1):
        in_range(offset, len(tokens.document and tokens.document.text or ""), unit="characters")
    return bisect(tokens.ends, start), bisect_left(tokens.starts, end) - 1


class Shape(NamedTuple):
    name: str
    needs: tuple[str, ...]  # the keys that tell it, beside `clusters`
    clusters: str
    offsets: str  # what the numbers of one mention are
    tokens: Callable[[Record], Tokens]
    span: Callable[..., tuple[int, int]]  # from the tokens and those numbers: first and last token
    reads: tuple[str, ...] = ("speakers",)  # other keys that are read, or that say nothing new
    has_empty_nodes: bool = False  # as tokens that start with `##`


_TOKEN_LIST = _listed("tokens", "speakers", "sentence_map")
SHAPES = (
    Shape(
        "word pieces",
        ("sentences", "subtoken_map"),
        "clusters",
        "first, last",
        _from_pieces,
        _by_piece,
        ("speakers", "sentence_map", "tokens"),
    ),
    Shape(
        "e2e-coref",
        ("sentences",),
        "clusters",
        "first, last",
        _in_sentences,
        _inclusive,
        ("speakers", "zeros"),
    ),
    Shape(
        "PreCo",
        ("sentences",),
        "mention_clusters",
        "sentence, start, end",
        _in_sentences,
        _by_sentence,
    ),
    Shape(
        "CRAC",
        ("tokens",),
        "clusters_token_offsets",
        "first, last",
        _TOKEN_LIST,
        _inclusive,
        ("clusters_text_mentions",),
        has_empty_nodes=True,
    ),
    Shape("fastcoref by tokens", ("tokens",), "clusters", "first, last", _TOKEN_LIST, _inclusive),
    Shape(
        "wl-coref",
        ("cased_words",),
        "clusters",
        "start, end",
        _listed("cased_words", "speaker", "sent_id"),
        _exclusive,
        ("speaker", "sent_id"),
    ),
    Shape(
        "fastcoref by characters",
        ("text",),
        "clusters",
        "start, end",
        _from_text,
        _by_character,
        ("clusters_strings",),
    ),
)


def chain_keys(record: Record) -> list[str]:
    """Gives the keys that seem to hold chains: by their names, and by arrays or objects inside."""
    return [key for key, value in record.items() if _NAMES_CHAINS(key) and _is_nested(value)]


def _is_nested(value: object) -> bool:
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(isinstance(each, list | dict) for each in islice(inside, 1))


def shape_of(record: Record) -> Shape:
    def lacks(shape: Shape) -> list[str]:
        missing = [key for key in shape.needs if record.get(key) is None]
        return missing + [shape.clusters] * record.keys().isdisjoint((shape.clusters, *PREDICTIONS))

    # Among equals, lacking the clusters is nearer than lacking the words.
    nearest = min(SHAPES, key=lambda each: (len(lacks(each)), len(set(each.needs) - set(record))))
    missing = lacks(nearest)
    if not missing or (missing == [nearest.clusters] and not chain_keys(record)):
        return nearest
    raise FormatError(
        f"the record fits no known shape; the nearest is {nearest.name}, but it has no "
        f"`{missing[0]}`; its keys are {excerpt(', '.join(record), 100)}"
    )
