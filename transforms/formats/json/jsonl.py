"""The JSON Lines that fastcoref, maverick and e2e-coref train on: a document a line.

A record has `doc_key`, `sentences` of tokens, `speakers` of the same shape, and `clusters` of
`[first, last]` offsets, inclusive and counted from 0 over the whole document. A zero is the token
`*pro*`. Our extra key `zeros` gives each one's `token`, `owner` and `tag`, and `given` where the
source chose the place. In a record without that key every `*pro*` is a zero, owned by rule.
"""

import json
import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from schemas.document import ZERO_TAGS, Document
from schemas.errors import FormatError, Reject, excerpt
from schemas.limits import MAX_NESTING
from schemas.sentence import Sentence
from transforms.formats.conll.frames import Bracketed, name_and_part, with_part
from transforms.formats.conll.zero_tokens import (
    PRO,
    Trace,
    add_sentence,
    bare_traces,
    lay_out,
    set_speakers,
    speakers_of,
)
from transforms.formats.format import Format, Opening
from transforms.formats.json import records as json_records
from transforms.formats.json.records import Record, items, optional, required, show
from transforms.formats.losses import count_losses
from transforms.formats.source import Source

_LAYERS = ("clusters", "predicted_clusters")
_KEYS = frozenset(("doc_key", "sentences", "speakers", "zeros"))
_BREAKS_A_ROW = re.compile(r"[\t\n\r]|\A\s|\s\Z|\A\Z").search
_RECORD = "the record"


def write(document: Document, losses: Counter[str]) -> str:
    if not document.sentences:
        return ""
    own: Counter[str] = Counter()
    count_losses(document, own, keeps=("speakers", "tags of zeros"))
    sentences, speakers, zeros = [], [], []
    clusters: dict[str, list[tuple[int, int]]] = {}
    start = 0
    for sentence, mentions in zip(document.sentences, document.mentions_by_sentence(), strict=True):
        layout = lay_out(sentence, mentions, own, keeps_traces=False)
        tokens, names = sentence.forms.copy(), speakers_of(sentence, own)
        for token, gap in layout.gaps.items():
            tokens.insert(token, PRO)
            names.insert(token, names[max(token - 1, 0)])
            if zero := gap.zero:
                owner = start + layout.token_of[zero.owner] if zero.owner else None
                entry = {"token": start + token, "owner": owner, "tag": zero.tag or "Pro"}
                zeros.append(entry | {"given": gap.node is not None})
        for first, last, mention in layout.spans:
            clusters.setdefault(mention.entity, []).append((start + first, start + last))
        sentences.append(tokens)
        speakers.append(names)
        start += len(tokens)
    key = with_part(*name_and_part(document))
    if document.part:
        key += f".{document.part + 1}"
        own["joins between the parts of a very long document"] += 1
    losses.update(+own)
    record = {
        "doc_key": key,
        "sentences": sentences,
        "speakers": speakers,
        "clusters": sorted(sorted(set(spans)) for spans in clusters.values()),
        "zeros": zeros,
    }
    return json.dumps(record, ensure_ascii=False) + "\n"


def read(source: Source) -> Iterator[Document | Reject]:
    return json_records.read_records(source, _from_record, lambda record: record.get("doc_key"))


def _from_record(record: Record, name: str, source: Source) -> Document:
    required(record, "sentences", list, _RECORD)
    sentences = _nested_strings(record, "sentences")
    speakers = _nested_strings(record, "speakers")
    if speakers and list(map(len, speakers)) != list(map(len, sentences)):
        raise FormatError("`speakers` must have the shape of `sentences`, with a name a token")
    starts = [0, *accumulate(map(len, sentences))]
    layer = _layer(record, source.layer)
    spans = _spans(items(record, layer, list, _RECORD), starts)
    stated = None if record.get("zeros") is None else _zeros(record, sentences, starts)
    document = Document(name)
    for index, tokens in enumerate(sentences):
        if not tokens:
            source.repairs["empty sentence skipped"] += 1
            continue
        sentence = Sentence.from_forms([_form(token, source) for token in tokens])
        if speakers:
            set_speakers(sentence, speakers[index])
        traces = bare_traces(tokens) if stated is None else stated.get(index, {})
        # Only their order tells apart two zeros of unknown kind on one owner.
        in_order = sorted(spans.get(index, []), key=lambda span: span.first)
        add_sentence(document, sentence, traces, in_order, source)
    if not document.sentences:
        raise FormatError("the document has no words")
    source.losses.update(f"the key {excerpt(key)}" for key in record.keys() - _KEYS - {layer})
    return document


def _layer(record: Record, wanted: str | None) -> str:
    """Chooses between the gold clusters and those that e2e-coref writes beside them."""
    present = [key for key in _LAYERS if key in record]
    return wanted if wanted in present else (*present, _LAYERS[0])[0]


def _nested_strings(record: Record, key: str) -> list[list[str]]:
    rows = items(record, key, list, _RECORD)
    for number, row in enumerate(rows, 1):
        for value in row:
            if type(value) is not str:
                found = f"not {show(value)} in sentence {number}"
                raise FormatError(f"`{key}` must hold arrays of strings, {found}")
    return rows


def _form(token: str, source: Source) -> str:
    if not _BREAKS_A_ROW(token):
        return token
    source.losses["white space in tokens"] += 1
    return " ".join(token.split()) or "_"


def _locate(offset: int, starts: list[int], what: str) -> tuple[int, int]:
    """Gives the sentence of a token, and its place there."""
    if not 0 <= offset < starts[-1]:
        raise FormatError(
            f"{what} {excerpt(offset)} is out of range: "
            f"the document has {starts[-1]} tokens, counted from 0"
        )
    index = bisect(starts, offset) - 1
    return index, offset - starts[index]


def _spans(clusters: list[list], starts: list[int]) -> dict[int, list[Bracketed]]:
    spans: dict[int, list[Bracketed]] = {}
    for entity, cluster in enumerate(clusters, 1):
        for span in cluster:
            if type(span) is not list or list(map(type, span)) != [int, int]:
                raise FormatError(f"each mention of cluster {entity} must be [first, last]")
            (index, first), (other, last) = (_locate(end, starts, "the offset") for end in span)
            if span[0] > span[1]:
                raise FormatError(f"the mention {span} ends before it starts")
            if index != other:
                raise FormatError(
                    f"the mention {span} runs past the end of sentence {index + 1}; "
                    "both offsets are inclusive"
                )
            spans.setdefault(index, []).append(Bracketed(str(entity), first, last))
    for crowded in (each for each in spans.values() if len(each) > MAX_NESTING):
        steps = sorted(step for each in crowded for step in ((each.first, 1), (each.last + 1, -1)))
        if max(accumulate(change for _, change in steps)) > MAX_NESTING:
            raise FormatError(f"mentions nest past the limit of {MAX_NESTING} levels")
    return spans


def _zeros(
    record: Record, sentences: list[list[str]], starts: list[int]
) -> dict[int, dict[int, Trace]]:
    traces: dict[int, dict[int, Trace]] = {}
    for zero in items(record, "zeros", dict, _RECORD):
        offset = required(zero, "token", int, "a zero")
        index, token = _locate(offset, starts, "the zero")
        where = f"the zero at {offset}"
        if sentences[index][token] != PRO:
            raise FormatError(f"{where} is {excerpt(sentences[index][token])}, not {PRO}")
        tag = optional(zero, "tag", str, where) or "Pro"
        if tag not in ZERO_TAGS:
            raise FormatError(f"unknown marker {excerpt(tag)}; expected {', '.join(ZERO_TAGS)}")
        if (owner := optional(zero, "owner", int, where)) is not None:
            home, owner = _locate(owner, starts, "the owner")
            if home != index:
                raise FormatError(f"the owner of {where} is in another sentence")
        is_ours = not optional(zero, "given", bool, where)
        traces.setdefault(index, {})[token] = Trace(True, owner, tag, is_ours)
    return traces


def _recognises(opening: Opening) -> bool:
    return opening.has(
        r"\A(?:[^\n]*+\n){0,3}?\s*+[\[{]"  # after a title, perhaps
        r'[^\0]*?("sentences"\s*+:\s*+\[\s*+\[\s*+"|"clusters"\s*+:(\s*+\[){3})'
    )


FORMAT = Format(
    "jsonl",
    (".jsonl", ".jsonlines", ".json"),
    _recognises,
    json_records.RECORD_LINES,
    read,
    write,
    bytes_per_word=18,
)
