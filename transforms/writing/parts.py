"""Writes a chunk's files, or its parts of those that several chunks share."""

import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from schemas.document import Document
from schemas.manifest import Part, Receipt
from schemas.tables import EXAMPLES
from transforms import storage
from transforms.formats.registry import FORMATS, WRITERS
from transforms.formats.shared_work import sharing_work
from transforms.reading.chunk import Chunk
from transforms.writing import layout
from transforms.writing.destination import Destination
from transforms.writing.splits import split_of

Files = Iterator[tuple[str, bytes]]


@sharing_work()
def write_parts(
    chunk: Chunk,
    folder: Destination,
    outputs: Sequence[str],
    splits: Mapping[str, str],
    window: int,
    encoder: str | None = None,
    min_confidence: float = 0.0,
) -> Receipt:
    """Writes a chunk in each output format, and last its receipt."""
    if chunk.plan and chunk.plan.receipt:
        return chunk.plan.receipt
    started = time.perf_counter()
    receipt = Receipt(chunk.key, chunk.plan.fingerprint if chunk.plan else "")
    written = Chunk(chunk.key, chunk.documents, counts=chunk.counts.copy(), plan=chunk.plan)
    by_split = _by_split(written, splits) if {"parquet", EXAMPLES} & set(outputs) else {}
    for output in outputs:
        if output == "parquet":
            files = _shards(chunk.key, by_split, window)
        elif output == EXAMPLES:
            files = _examples(written, by_split, encoder)
        elif output == "html":
            files = _pages(written, receipt)
        else:
            files = _texts(written, folder, output, receipt, min_confidence)
        for file, stamp in folder.write(dict(files)).items():
            receipt.files.append(file)
            receipt.stamps[file.path] = stamp
    written.count("total", _totals(chunk.documents))
    receipt.counts, receipt.rejects = dict(written.counts), chunk.rejects
    receipt.chains = _some_chains(chunk.documents)
    receipt.seconds = chunk.seconds | {"WriteParts": time.perf_counter() - started}
    folder.save(folder.state_path(layout.RECEIPTS, chunk.key), receipt)
    return receipt


def _totals(documents: list[Document]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for document in documents:
        zeros = [mention.kind for mention in document.mentions].count("zero")
        totals["documents"] += not document.part
        totals["sentences"] += len(document.sentences)
        totals["words"] += document.word_count
        totals["overt_mentions"] += len(document.mentions) - zeros
        totals["dropped_mentions"] += zeros
        totals["entities"] += len({mention.entity for mention in document.mentions})
        totals["markers"] += len(document.markers)
    return totals


def _some_chains(documents: list[Document]) -> list[list[str]]:
    for document in documents:
        if document.ranker and any(each.link_predicted for each in document.mentions):
            longest = sorted(document.chains.values(), key=len, reverse=True)[:4]
            return [[document.text_of(mention) for mention in chain[:12]] for chain in longest]
    return []


def _texts(
    chunk: Chunk, folder: Destination, format_name: str, receipt: Receipt, min_confidence: float
) -> Files:
    write_above = FORMATS[format_name].write_above
    write = write_above(min_confidence) if write_above else WRITERS[format_name]
    sources: dict[str, list[Document]] = {}
    for document in chunk.documents:
        sources.setdefault(document.source or chunk.key, []).append(document)
    losses: Counter[str] = Counter()
    for source, documents in sources.items():
        target = layout.text_path(format_name, source)
        data = b"".join([write(document, losses).encode() for document in documents])
        if chunk.plan and source in chunk.plan.shared:
            if data:
                order = (documents[0].number, documents[0].part)
                part = Part(target, order, len(data), storage.checksum([data]))
                folder.check(target)
                folder.put(folder.state_path(layout.PARTS, part.sha256, ""), [data])
                receipt.parts.append(part)
        elif data := FORMATS[format_name].header.encode() + data:
            yield target, data
    chunk.count(f"lost/{format_name}", losses)


def _by_split(chunk: Chunk, splits: Mapping[str, str]) -> dict[str, list[Document]]:
    by_split: dict[str, list[Document]] = {}
    for document in chunk.documents:
        split = split_of(document, splits)
        by_split.setdefault(split, []).append(document)
        chunk.counts[f"splits/{split}"] += not document.part
        if splits and document.id not in splits:
            chunk.counts["splits/not named in --splits"] += not document.part
    return by_split


def _shards(key: str, by_split: Mapping[str, list[Document]], window: int) -> Files:
    from transforms.features.tables import feature_tables
    from transforms.formats.tables.parquet import documents_table, markers_table, shard_bytes

    for split, documents in sorted(by_split.items()):
        tables = {"documents": documents_table(documents), "markers": markers_table(documents)}
        for name, table in (tables | feature_tables(documents, window)).items():
            if table.num_rows:  # The `datasets` library fails on an empty shard.
                yield layout.shard_path(name, split, key), shard_bytes(table)


def _examples(chunk: Chunk, by_split: Mapping[str, list[Document]], encoder: str | None) -> Files:
    from transforms.formats.tables.parquet import shard_bytes
    from transforms.ranker.training.shards import examples_table

    losses: Counter[str] = Counter()
    for split, documents in sorted(by_split.items()):
        table = examples_table(documents, split, encoder, losses)
        if table.num_rows:
            yield layout.shard_path(EXAMPLES, split, chunk.key), shard_bytes(table)
    chunk.count(f"lost/{EXAMPLES}", losses)


def _pages(chunk: Chunk, receipt: Receipt) -> Files:
    from transforms.pages.corpus import document_page, index_entry

    for document in chunk.documents:
        path = layout.page_path(document.source or chunk.key, document.number, document.part)
        index = "../" * (path.count("/") - 1) + "index.html"
        yield path, document_page(document, index).encode()
        receipt.pages.append(index_entry(document, path.removeprefix("html/")))
