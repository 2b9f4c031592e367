"""The JSON Lines that fastcoref, maverick and e2e-coref train on: a document a line.

A record has `doc_key`, `sentences` of tokens, `speakers` of the same shape, and `clusters` of
`[first, last]` offsets, inclusive and counted from 0 over the whole document. A zero is the token
`*pro*`. Our extra key `zeros` gives each one's `token`, `owner` and `tag`, and `given` where the
source chose the place. In a record without that key every `*pro*` is a zero, owned by rule.
Our `doc_id` is the id without the genre and part of `doc_key`. `shapes` has the other records read.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator

from schemas.document import Document
from schemas.errors import Reject
from transforms.formats.conll.frames import name_and_part, with_part
from transforms.formats.conll.zero_tokens import PRO, lay_out, speakers_of
from transforms.formats.format import Format, Opening
from transforms.formats.json import records as json_records
from transforms.formats.json.clusters import from_record, name_of
from transforms.formats.losses import count_losses
from transforms.formats.source import Source

_HAS_GENRE = re.compile("(bc|bn|mz|nw|pt|tc|wb)/").match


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
    name, key = with_part(*name_and_part(document)), _doc_key(document)
    if document.part:
        name, key = (f"{each}.{document.part + 1}" for each in (name, key))
        own["joins between the parts of a very long document"] += 1
    losses.update(+own)
    record = {
        "doc_key": key,
        "doc_id": name,
        "sentences": sentences,
        "speakers": speakers,
        "clusters": sorted(sorted(set(spans)) for spans in clusters.values()),
        "zeros": zeros,
    }
    return json.dumps(record, ensure_ascii=False) + "\n"


def _doc_key(document: Document) -> str:
    """e2e-coref takes a key's first two letters for the genre, and its last number for the part."""
    name, part = name_and_part(document)
    if not _HAS_GENRE(name):
        name = ("tc/" if document.turns else "nw/") + name
    return f"{name}_{part}"


def read(source: Source) -> Iterator[Document | Reject]:
    return json_records.read_records(source, from_record, name_of)


def _recognises(opening: Opening) -> bool:
    is_json = opening.has(r"\A(?:[^\n]*+\n){0,3}?\s*+[\[{]")  # after a title, perhaps
    clusters = (
        r'"((mention_|predicted_|pred_)?clusters|clusters_token_offsets)"\s*+:\s*+\[\s*+[\[\]]'
    )
    sentences = r'"sentences"\s*+:\s*+\[\s*+\[\s*+"'
    has_tokens = opening.has(r'"(tokens|cased_words)"\s*+:\s*+\[\s*+"') and not opening.has(
        '"text"'
    )
    return is_json and (has_tokens or opening.has(f"{clusters}|{sentences}"))


FORMAT = Format(
    "jsonl",
    (".jsonl", ".jsonlines", ".json"),
    _recognises,
    json_records.RECORD_LINES,
    read,
    write,
    bytes_per_word=18,
)
