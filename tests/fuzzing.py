"""Fuzzes one parser with atheris: `python tests/fuzzing.py TARGET -max_total_time=60`.

Whatever the bytes, a parser gives a document or a named fault, every writer takes that document,
and our own CorefUD reads back. Other flags are libFuzzer's.
"""

import json
import multiprocessing
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent))

import jobs
import notations
import pyarrow as pa
import raw_corpora

from schemas.document import Document
from schemas.errors import FormatError, ProdropError
from schemas.manifest import MANIFEST_VERSION, Manifest, to_json
from transforms.analysis.analyzers import analyze_documents
from transforms.analysis.markers import detect_markers
from transforms.features.tables import feature_tables
from transforms.formats.conllu import corefud
from transforms.formats.registry import (
    FORMATS,
    READABLE,
    WRITABLE,
    WRITERS,
    detect_format,
    read_source,
)
from transforms.formats.source import Source
from transforms.formats.tables import parquet
from transforms.pages.corpus import document_page
from transforms.writing.splits import parse_splits

CHATS = Path(__file__).parent / "cases" / "chats"
TREEBANK = {name: partial(bytes, data) for name, data in raw_corpora.TREEBANK.items()}


def documents_in(format_name, data):
    items = read_source(Source(data, treebank=TREEBANK), format_name)
    documents = [item for item in items if isinstance(item, Document)]
    analyze_documents(documents, Counter(), analyzer="none", language="tr")
    for document in documents:
        detect_markers(document)
    return documents


def convert(format_name, data):
    with suppress(FormatError):
        detect_format("", data)
    if cuts := FORMATS[format_name].cuts:
        list(cuts.document_starts(data))
    documents = documents_in(format_name, data)
    for document in documents:
        for write in WRITERS.values():
            write(document, Counter()).encode()
        document_page(document, "index.html").encode()
        text = corefud.write(document, Counter())
        for item in read_source(Source(text.encode()), "corefud") if text else ():
            assert isinstance(item, Document), (item, text)
    parquet.documents_table(documents)
    parquet.markers_table(documents)
    feature_tables(documents, 5)


def refusing(parse, data):
    with suppress(ProdropError):
        parse(data, "file")


TARGETS = {name: partial(convert, name) for name in READABLE} | {
    "manifest": partial(refusing, Manifest.from_json),
    "splits": partial(refusing, parse_splits),
}


def seeds(target):
    """Gives a few sound inputs to start from."""
    manifest = Manifest(
        MANIFEST_VERSION, {}, [], [{"path": "a", "size": 1, "sha256": ""}], *[{}] * 4
    )
    own = {
        "corefud": [jobs.corpus(), jobs.TRAPS],
        "inline": ["[Elif](e) [evini{P3sg e}](ev) sattı{A3sg e}.\n\n@e [Onu](ev) al{A2sg b}."],
        "csv": ['id;metin\r\n1;"Geldim;\n""gördüm""."\r\n2;Gitti.\r\n'],
        "tsv": ['id\ttext\n1\t"Gel" dedi.\n'],
        "messages": [(CHATS / "messages.jsonl").read_bytes()],
        "srt": ["1\n00:00:01,000 --> 00:00:02,000\n- Geldin mi?\n- <i>Geldim.</i>\n"],
        "vtt": ["WEBVTT\n\nNOTE a\n\nb\n00:01.000 --> 00:02.000\n<v Ece>Geldim &amp; gittim\n"],
        "telegram": ['{"messages": [{"from": "Ece", "date": "1", "text": ["a", {"text": "b"}]}]}'],
        "transcript": [(CHATS / "transcript.txt").read_bytes()],
        "whatsapp": [path.read_bytes() for path in sorted(CHATS.glob("whatsapp-*"))],
        "parquet-table": [parquet.shard_bytes(pa.table({"id": [1], "text": ["Geldim."]}))],
        "itcc": [raw_corpora.CAT_CONLL],
        "labelbox": [json.dumps(raw_corpora.LABELBOX)],
        "manifest": [to_json(manifest)],
        "metu": raw_corpora.TREEBANK.values(),
        "mtcc": [raw_corpora.MTCC],
        "ontonotes": [notations.COREF],
        "splits": ["id,split\nmasal 1\ttrain\n"],
        "text": ["Dr. Ece, İzmit’te 3.5 TL verdi!\n\n— Ne?", '{"id": "a", "text": "Geldim."}\n'],
        "xces": [raw_corpora.XCES.encode("windows-1254")],
    }
    found = list(own.get(target, ()))
    documents = [
        *documents_in("itcc", notations.BRACES.encode()),
        *documents_in("labelbox", json.dumps(raw_corpora.LABELBOX).encode()),
    ]
    if target in WRITABLE:
        found += (notations.written(target, document)[0] for document in documents)
    elif target == "corrected":
        changes = [{"mention": 0, "entity": "n1"}, {"mention": 1, "removed": True}]
        found += (notations.corrected(document, changes) for document in documents)
    elif target == "parquet":
        found.append(parquet.shard_bytes(parquet.documents_table(documents)))
    return [seed.encode() if isinstance(seed, str) else seed for seed in found]


def instrument(atheris):
    """Follows coverage in our parsers alone; atheris would take a minute over their imports."""
    parsers = (
        "transforms.formats",
        "transforms.writing.splits",
        "schemas.manifest",
        "transforms.languages.turkish.tok",
    )
    for name, module in list(sys.modules.items()):
        members = list(vars(module).values()) if name.startswith(parsers) else []
        members += [m for each in members if isinstance(each, type) for m in vars(each).values()]
        for member in members:
            if getattr(member, "__module__", None) == name and hasattr(member, "__code__"):
                atheris.instrument_func(member)


def fuzz(atheris, target, flags):
    with tempfile.TemporaryDirectory() as folder:
        for number, seed in enumerate(seeds(target)):
            Path(folder, str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], folder, "-timeout=20", *flags], TARGETS[target])
        atheris.Fuzz()


def main():
    """Takes a target or `all`. Instrumenting is slow, so it is done once, and each target forks."""
    import atheris

    chosen, *flags = sys.argv[1:]
    targets = list(TARGETS) if chosen == "all" else [chosen]
    for target in targets:
        seeds(target)  # This imports the parsers, which must come before instrumenting them.
    instrument(atheris)
    for target in targets:
        print(f"fuzzing {target}", flush=True)
        process = multiprocessing.get_context("fork").Process(
            target=fuzz, args=(atheris, target, flags)
        )
        process.start()
        process.join()
        if process.exitcode:
            sys.exit(process.exitcode)


if __name__ == "__main__":
    main()
