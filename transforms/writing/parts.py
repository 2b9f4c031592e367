"""Writes a chunk's files, or its parts of those that several chunks share."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from schemas.batch import DocumentBatch
from schemas.document import Document
from schemas.manifest import Part, Receipt
from schemas.tables import EXAMPLES
from schemas.undecoded import marker_count, mention_counts
from transforms import storage
from transforms.formats.registry import FORMATS, WRITERS
from transforms.formats.shared_work import sharing_work
from transforms.reading.chunk import Chunk
from transforms.writing import layout
from transforms.writing.destination import Destination
from transforms.writing.splits import split_of

# A file's bytes, or what makes them without Python's lock.
Content = bytes | Callable[[], bytes]
Files = Iterator[tuple[str, Content]]

# CorefUD is quickest while nothing is decoded, and shards are encoded while the rest is made.
_TURNS = {"corefud": 0, "parquet": 1}


@dataclass
class _Store:
    """Encodes, hashes and writes on one other thread, in order, and notes it in the receipt."""

    folder: Destination
    receipt: Receipt
    thread: ThreadPoolExecutor
    _last: Future[None] | None = None

    def add_files(self, files: Files) -> None:
        """Starts to encode each file as it comes, and writes them together."""
        contents: dict[str, Content] = {
            path: self.thread.submit(each).result if callable(each) else each
            for path, each in files
        }
        self._then(partial(self._write_files, contents))

    def add_part(self, target: str, order: tuple[int, int], data: bytes) -> None:
        self._then(partial(self._write_part, target, order, data))

    def finish(self) -> None:
        """Waits, and raises the first failure. Nothing was written after that."""
        if self._last:
            self._last.result()

    def _then(self, write: Callable[[], None]) -> None:
        earlier = self._last

        def step() -> None:
            if earlier:
                earlier.result()
            write()

        self._last = self.thread.submit(step)

    def _write_files(self, contents: dict[str, Content]) -> None:
        made = {path: each() if callable(each) else each for path, each in contents.items()}
        for file, stamp in self.folder.write(made).items():
            self.receipt.files.append(file)
            self.receipt.stamps[file.path] = stamp

    def _write_part(self, target: str, order: tuple[int, int], data: bytes) -> None:
        part = Part(target, order, len(data), storage.checksum([data]))
        self.folder.check(target)
        self.folder.put(self.folder.state_path(layout.PARTS, part.sha256, ""), [data])
        self.receipt.parts.append(part)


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
    batches = list(by_split.values()) or [DocumentBatch(chunk.documents)]
    with ThreadPoolExecutor(1) as thread, sharing_work(batches):
        store = _Store(folder, receipt, thread)
        for output in sorted(outputs, key=lambda name: _TURNS.get(name, len(_TURNS))):
            if output == "parquet":
                files = _shards(chunk.key, by_split, window)
            elif output == EXAMPLES:
                files = _examples(written, by_split, encoder)
            elif output == "html":
                files = _pages(written, receipt)
            else:
                files = _texts(written, store, output, min_confidence)
            store.add_files(files)
        written.count("total", _totals(chunk.documents))
        store.finish()
    receipt.counts, receipt.rejects = dict(written.counts), chunk.rejects
    receipt.chains = _some_chains(chunk.documents)
    receipt.seconds = chunk.seconds | {"WriteParts": time.perf_counter() - started}
    folder.save(folder.state_path(layout.RECEIPTS, chunk.key), receipt)
    return receipt


def _totals(documents: list[Document]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for document in documents:
        mentions, zeros, entities = mention_counts(document)
        totals["documents"] += not document.part
        totals["sentences"] += len(document.sentences)
        totals["words"] += document.word_count
        totals["overt_mentions"] += mentions - zeros
        totals["dropped_mentions"] += zeros
        totals["entities"] += entities
        totals["markers"] += marker_count(document)
    return totals


def _some_chains(documents: list[Document]) -> list[list[str]]:
    for document in documents:
        if document.ranker and any(each.link_predicted for each in document.mentions):
            longest = sorted(document.chains.values(), key=len, reverse=True)[:4]
            return [[document.text_of(mention) for mention in chain[:12]] for chain in longest]
    return []


def _texts(chunk: Chunk, store: _Store, format_name: str, min_confidence: float) -> Files:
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
                store.add_part(target, (documents[0].number, documents[0].part), data)
        elif data := FORMATS[format_name].header.encode() + data:
            yield target, data
    chunk.count(f"lost/{format_name}", losses)


def _by_split(chunk: Chunk, splits: Mapping[str, str]) -> dict[str, DocumentBatch]:
    by_split: dict[str, list[Document]] = {}
    for document in chunk.documents:
        split = split_of(document, splits)
        by_split.setdefault(split, []).append(document)
        chunk.counts[f"splits/{split}"] += not document.part
        if splits and document.id not in splits:
            chunk.counts["splits/not named in --splits"] += not document.part
    return {split: DocumentBatch(documents) for split, documents in by_split.items()}


def _shards(key: str, by_split: Mapping[str, DocumentBatch], window: int) -> Files:
    from transforms.features.tables import feature_tables
    from transforms.formats.tables.parquet import documents_table, markers_table, shard_bytes

    for split, documents in sorted(by_split.items()):
        tables = {"documents": documents_table(documents), "markers": markers_table(documents)}
        for name, table in (tables | feature_tables(documents, window)).items():
            if table.num_rows:  # The `datasets` library fails on an empty shard.
                yield layout.shard_path(name, split, key), partial(shard_bytes, table)


def _examples(chunk: Chunk, by_split: Mapping[str, DocumentBatch], encoder: str | None) -> Files:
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
