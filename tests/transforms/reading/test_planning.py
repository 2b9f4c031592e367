import gzip
from collections import Counter

import pytest
from jobs import corpus, put

import prodrop
from transforms.reading.batches import batches_of
from transforms.reading.inputs import ReadOptions
from transforms.reading.listing import Listing
from transforms.reading.loading import load
from transforms.reading.planning import plan_chunks

pytestmark = pytest.mark.usefixtures("small_chunks")


def planned(folder, **options):
    (batch,) = batches_of(Listing([str(folder)]), ReadOptions(**options))
    return plan_chunks(batch)


def packs(folder):
    return {chunk.key: chunk.sources for chunk in planned(folder).chunks}


def test_one_new_file_changes_one_pack(tmp_path):
    for number in range(300):
        put(tmp_path / f"{number}.conllu", corpus())
    before = packs(tmp_path)
    put(tmp_path / "new.conllu", corpus())
    after = packs(tmp_path)
    assert 4 < len(before) < 20
    assert len([key for key in before if before[key] != after.get(key)]) == 1


def test_a_large_file_is_cut_between_documents_and_appending_keeps_the_early_pieces(tmp_path):
    def pieces(documents):
        put(tmp_path / "a.conllu", corpus(documents=documents))
        return [chunk.pieces[0] for chunk in planned(tmp_path).chunks]

    short, long = pieces(300), pieces(400)
    data = (tmp_path / "a.conllu").read_bytes()
    assert len(short) > 3 and sum(piece.size for piece in long) == len(data)
    for piece in long:
        assert data[piece.start :].startswith(f"# newdoc id = d{piece.first_number}\n".encode())
        assert piece.first_line == data.count(b"\n", 0, piece.start) + 1
    assert [piece.digest for piece in short[:-1]] == [p.digest for p in long[: len(short) - 1]]


@pytest.mark.parametrize("is_framed", [False, True])
def test_where_blocks_end_does_not_change_the_documents(tmp_path, monkeypatch, is_framed):
    row = "1\tGeldi\tgel\tVerb\tVerb\tPast|A3sg\t0\tPREDICATE\t(1{A3sg})\n\n"
    text = "".join(f"#sntNo: a_{number}\n{row}" for number in range(1, 30))
    text = f"#begin document (a)\n{text}#end document\n" if is_framed else text
    put(tmp_path / "a.itcc", text * 40)
    for size in (100, 700, 10_000):
        monkeypatch.setattr("transforms.storage.BLOCK_BYTES", size)
        documents = prodrop.read(tmp_path / "a.itcc")
        assert [(each.number, each.word_count) for each in documents] == [
            (n, 29) for n in range(40)
        ]


@pytest.mark.parametrize(
    ("limit", "content", "message"),
    [
        ("MAX_LINE_BYTES", corpus() + "a" * 2**21, "a line is past the limit of 1 MB"),
        ("MAX_DOCUMENT_BYTES", corpus() + corpus()[13:] * 3_000, "document is past the limit of 1"),
        ("MAX_DECOMPRESSED_BYTES", corpus(documents=3_000), "the file is past the limit"),
    ],
    ids=["line", "document", "decompressed"],
)
def test_input_past_a_limit_is_refused_by_name(tmp_path, monkeypatch, limit, content, message):
    monkeypatch.setattr(f"transforms.reading.pieces.{limit}", 2**20)
    put(tmp_path / "a.conllu.gz", gzip.compress(content.encode(), 1))
    (reject,) = planned(tmp_path).rejects
    assert reject.file == "a.conllu.gz" and message in reject.reason


def _record(name, text="Geldim."):
    return f'{{"id": "{name}", "text": "{text}"}}\n'


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("a.jsonl", _record, _record("long", "a" * 200_000)),
        ("a.conllu", corpus, corpus().replace("Onu gördüm.", "a" * 200_000)),
        ("a.conllu", corpus, corpus() + corpus()[13:] * 500),
    ],
    ids=["record", "line", "document"],
)
def test_a_document_past_a_limit_is_rejected_alone(tmp_path, monkeypatch, name, good, bad, place):
    monkeypatch.setattr("transforms.reading.pieces.MAX_LINE_BYTES", 50_000)
    monkeypatch.setattr("transforms.reading.pieces.MAX_DOCUMENT_BYTES", 150_000)
    texts = [good("x"), good("y")]
    texts.insert(place, bad)
    items = list(load([str(put(tmp_path / name, "".join(texts)))], ReadOptions(), Counter()))
    lines = [1 + "".join(texts[:n]).count("\n") for n in range(4)]
    reject = items.pop(place)
    assert "past the limit" in reject.reason and lines[place] <= reject.line < lines[place + 1]
    others = [n for n in range(3) if n != place]
    assert [(each.id[0], each.number, each.line) for each in items] == [
        (letter, n, lines[n]) for letter, n in zip("xy", others, strict=True)
    ]
