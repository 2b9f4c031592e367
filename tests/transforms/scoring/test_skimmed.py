"""Skimming must give the spans that the reader gives, and give up wherever the reader objects."""

import random
from dataclasses import replace

import pytest

from benchmarks.scoring_damage import as_text, damaged, made_up, scattered
from schemas.document import Document
from transforms.formats.registry import read_source
from transforms.formats.source import Source
from transforms.scoring.skimmed import skimmed_spans
from transforms.scoring.spans import as_placed

SCRAPS = [
    *(b"", b"\t", b"\n", b"\n\n", b" ", b"\r", b"\xff", b"#", b"_", b"|", b"(", b")", b"-", b"."),
    *(b"0", b"1", b"7", b"99", b"[1/2]", b"|Bridge=a<b", b"|Entity=(x)", b"\n# newdoc\n"),
    *(b"\n3-4\tab" + b"\t_" * 7 + b"\tEntity=(x)\n", b"|MentionSpan=1"),
]


def comparable(spans):
    return sorted(
        (replace(span, mention=None) for span in spans),
        key=lambda span: (span.sentence, span.nodes, span.entity, span.head),
    )


def skimmed(data):
    side = [(data, "")]
    return (both := skimmed_spans(side, side)) and [comparable(spans) for spans, _ in both]


def read(data):
    source = Source(data)
    documents = list(read_source(source, "corefud"))
    del source.repairs["the same mention twice"]
    if +source.repairs or not all(isinstance(each, Document) for each in documents):
        return None
    return [comparable(as_placed(each, described=False)) for each in documents]


def test_a_damaged_file_is_skimmed_as_it_is_read_or_not_at_all():
    rng = random.Random(0)
    documents = [damaged(rng, made_up(rng, 30, 12, f"d{n}"), 0.2, repeats=0.1) for n in range(2)]
    clean = as_text(scattered(rng, each) for each in documents).encode()
    assert skimmed(clean) == read(clean) is not None
    taken = 0
    for _ in range(600):
        at = rng.randrange(len(clean))
        data = clean[:at] + rng.choice(SCRAPS) + clean[at + rng.choice((0, 1, 1, 30)) :]
        if spans := skimmed(data):
            taken += 1
            assert spans == read(data), data[max(at - 60, 0) : at + 60]
    assert 100 < taken < 500


@pytest.mark.parametrize("name", ["en_gum", "es_ancora", "ru_rucor", "en_parcorfull"])
def test_real_files_are_skimmed_as_they_are_read(corpora, name):
    data = (corpora / f"corefud/{name}-corefud-dev.conllu").read_bytes()
    data = data[: data.index(b"\n\n# newdoc", 300_000) + 2] if len(data) > 1e6 else data
    assert skimmed(data) == read(data) is not None
