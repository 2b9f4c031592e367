"""Writes a chunk's files, and joins the parts of a source that several chunks share."""

import hashlib
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from schemas.document import Document
from schemas.errors import ProdropError
from schemas.manifest import Assembly, FileEntry, Part, Receipt, to_json
from transforms import storage
from transforms.formats.registry import FORMATS, WRITERS
from transforms.formats.shared_work import sharing_work
from transforms.reading.chunk import Chunk
from transforms.writing import layout
from transforms.writing.splits import split_of


def write_file(folder: str, path: str, data: bytes) -> FileEntry:
    storage.write_bytes(storage.join(folder, path), data)
    return FileEntry(path, len(data), storage.checksum([data]))


@sharing_work()
def write_parts(
    chunk: Chunk, folder: str, outputs: Sequence[str], splits: Mapping[str, str], window: int
) -> Receipt:
    """Writes a chunk in each output format, and last its receipt."""
    if chunk.plan and chunk.plan.receipt:
        return chunk.plan.receipt
    started = time.perf_counter()
    receipt = Receipt(chunk.key, chunk.plan.fingerprint if chunk.plan else "")
    written = Chunk(chunk.key, chunk.documents, counts=chunk.counts.copy(), plan=chunk.plan)
    for output in outputs:
        if output == "parquet":
            receipt.files += _write_shards(written, folder, splits, window)
        elif output == "html":
            _write_pages(written, folder, receipt)
        else:
            _write_text(written, folder, output, receipt)
    written.count("total", _totals(chunk.documents))
    receipt.counts, receipt.rejects = dict(written.counts), chunk.rejects
    receipt.chains = _some_chains(chunk.documents)
    receipt.seconds = chunk.seconds | {"WriteParts": time.perf_counter() - started}
    write_file(folder, layout.receipt_path(chunk.key), to_json(receipt, indent=None))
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
        if document.ranker and document.mentions:
            longest = sorted(document.chains.values(), key=len, reverse=True)[:4]
            return [[document.text_of(mention) for mention in chain[:12]] for chain in longest]
    return []


def _header(target: str) -> bytes:
    return FORMATS[target.partition("/")[0]].header.encode()


def _write_text(chunk: Chunk, folder: str, format_name: str, receipt: Receipt) -> None:
    write = WRITERS[format_name]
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
                storage.write_bytes(storage.join(folder, layout.part_path(part.sha256)), data)
                receipt.parts.append(part)
        elif data := _header(target) + data:
            receipt.files.append(write_file(folder, target, data))
    chunk.count(f"lost/{format_name}", losses)


def _write_shards(
    chunk: Chunk, folder: str, splits: Mapping[str, str], window: int
) -> Iterator[FileEntry]:
    from transforms.features.tables import feature_tables
    from transforms.formats.tables.parquet import documents_table, markers_table, shard_bytes

    by_split: dict[str, list[Document]] = {}
    for document in chunk.documents:
        split = split_of(document, splits)
        by_split.setdefault(split, []).append(document)
        chunk.counts[f"splits/{split}"] += not document.part
        if splits and document.id not in splits:
            chunk.counts["splits/not named in --splits"] += not document.part
    for split, documents in sorted(by_split.items()):
        tables = {"documents": documents_table(documents), "markers": markers_table(documents)}
        for name, table in (tables | feature_tables(documents, window)).items():
            if table.num_rows:  # The `datasets` library fails on an empty shard.
                path = layout.shard_path(name, split, chunk.key)
                yield write_file(folder, path, shard_bytes(table))


def _write_pages(chunk: Chunk, folder: str, receipt: Receipt) -> None:
    from transforms.pages.corpus import document_page, index_entry

    for document in chunk.documents:
        path = layout.page_path(document.source or chunk.key, document.number, document.part)
        index = "../" * (path.count("/") - 1) + "index.html"
        receipt.files.append(write_file(folder, path, document_page(document, index).encode()))
        receipt.pages.append(index_entry(document, path.removeprefix("html/")))


def assemble(target: str, parts: Iterable[Part], folder: str) -> FileEntry:
    """Joins a file's parts. A part that an earlier run wrote is copied from the file it made."""
    record, path = (storage.join(folder, each) for each in (layout.assembly_path(target), target))
    digest = hashlib.sha256(header := _header(target))
    ordered = sorted(parts)

    def blocks() -> Iterator[bytes]:
        yield header
        earlier = None
        for part in ordered:
            own = storage.join(folder, layout.part_path(part.sha256))
            if storage.exists(own):
                data = storage.read_bytes(own)
            else:
                earlier = earlier or dict(Assembly.from_json(storage.read_bytes(record)).offsets)
                data = b"".join(storage.read_blocks(path, earlier[part.sha256], part.size))
            if storage.checksum([data]) != part.sha256:
                raise ProdropError(f"a part of {path} changed during the run; run again")
            digest.update(data)
            yield data

    storage.write_blocks(path, blocks())
    offsets, size = [], len(header)
    for part in ordered:
        offsets.append((part.sha256, size))
        size += part.size
    entry = FileEntry(target, size, digest.hexdigest())
    storage.write_bytes(record, to_json(Assembly(entry, offsets), indent=None))
    return entry
