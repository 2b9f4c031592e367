"""Turns files into documents, without Beam."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

from schemas.document import Document
from schemas.errors import FormatError, ProdropError, Reject
from transforms import storage
from transforms.formats.registry import FORMATS, read_source
from transforms.formats.source import Source
from transforms.reading.inputs import ReadOptions, find_inputs, open_checked
from transforms.reading.listing import InputFile
from transforms.reading.names import readable
from transforms.reading.pieces import Piece, cut_source, read_whole


def piece_bytes(piece: Piece) -> list[bytes]:
    if piece.refused:
        return []
    if piece.copy:
        return [storage.read_bytes(piece.copy)]
    if piece.start is None:
        return [read_whole(file.path) for file in piece.files]
    with open_checked(piece.files[0].path) as stream:
        if (slicing := FORMATS[piece.files[0].format].slicing) and slicing.again:
            return [slicing.again(stream, piece.start, piece.size)]
        stream.seek(piece.start)
        return [stream.read(piece.size)]


def load_piece(
    piece: Piece, contents: list[bytes], options: ReadOptions, counts: Counter[str]
) -> Iterator[Document | Reject]:
    """Reads a piece. Messages name each file by its path below the input folder."""
    if piece.refused:
        yield piece.refused
        return
    if piece.digest != piece.digest_of(contents):
        raise ProdropError(f"{piece.files[0].path} changed while it was being read; run again")
    first, *siblings = zip(contents, piece.files, strict=True)

    def source_of(data: bytes, file: InputFile, **more: Any) -> Source:
        return Source(data, file.relative, file.name, options.encoding, options.layer, **more)

    source = source_of(
        *first,
        columns=options.columns,
        is_response=options.is_response,
        may_be_written=options.may_be_written,
        first_line=piece.first_line,
        first_number=piece.first_number,
        part=piece.part,
        continues=piece.continues,
        preamble=piece.preamble,
        siblings=[source_of(*each) for each in siblings],
        treebank=treebank_loaders(options.treebank) if options.treebank else None,
    )
    names = dict(piece.stored)
    for item in read_source(source, piece.files[0].format):
        if isinstance(item, Document):
            item.source = names.get(item.source, item.source)
        yield item
    guesses = {} if options.format else source.guesses
    groups = {"repaired": source.repairs, "lost/reading": source.losses, "guessed": guesses}
    for group, kinds in groups.items():
        for kind, count in kinds.items():
            if count > 0:
                counts[f"{group}/{kind}"] += count


@cache
def treebank_loaders(path: str) -> dict[str, Callable[[], bytes]]:
    return {file: partial(read_whole, file) for file in storage.list_files(path)}


class ReadPiece(NamedTuple):
    """A piece with its bytes, which another process can turn into documents."""

    piece: Piece
    contents: list[bytes]

    def load(self, options: ReadOptions, counts: Counter[str]) -> Iterator[Document | Reject]:
        """Names each file by its whole path."""
        paths = {file.relative: readable(file.path) for file in self.piece.files}
        for item in load_piece(self.piece, self.contents, options, counts):
            yield replace(item, file=paths.get(item.file, item.file))


def read_pieces(pieces: list[Piece]) -> Iterator[ReadPiece]:
    """Reads the pieces of one source in one pass, since a `.gz` file seeks from its start."""
    if len(pieces) < 2 or not FORMATS[pieces[0].files[0].format].cuts:
        yield from (ReadPiece(piece, piece_bytes(piece)) for piece in pieces)
        return
    with open_checked(pieces[0].files[0].path) as stream:
        for piece in pieces:
            stream.seek(piece.start or 0)
            yield ReadPiece(piece, [stream.read(piece.size)])


def read_inputs(
    patterns: Sequence[str], options: ReadOptions, counts: Counter[str]
) -> Iterator[ReadPiece | Reject]:
    """Streams the pieces of files, folders and globs."""
    treebank_loaders.cache_clear()
    inputs = find_inputs(patterns, options)
    counts.update({f"skipped/{reason}": count for reason, count in inputs.skipped.items()})
    for file, reject in inputs.rejects:
        yield replace(reject, file=readable(file.path))
    for files in inputs.sources:
        try:
            pieces = cut_source(files, options)
        except FormatError as error:
            yield Reject(readable(files[0].path), error.line, None, error.reason)
            continue
        yield from read_pieces(pieces)


def load(
    patterns: Sequence[str], options: ReadOptions, counts: Counter[str]
) -> Iterator[Document | Reject]:
    """Streams the documents of files, folders and globs, as read: no analysis and no markers."""
    for item in read_inputs(patterns, options, counts):
        yield from [item] if isinstance(item, Reject) else item.load(options, counts)


def load_documents(
    patterns: Sequence[str], options: ReadOptions, counts: Counter[str] | None = None
) -> list[Document]:
    """Reads whole documents, parts joined, and raises at the first that is broken."""
    documents: list[Document] = []
    for item in load(patterns, options, Counter() if counts is None else counts):
        if isinstance(item, Reject):
            raise ProdropError(str(item))
        documents.append(item)
    # Shards hold the documents of a source split by split.
    documents.sort(key=lambda document: (document.source, document.number, document.part))
    whole: list[Document] = []
    for document in documents:
        if document.part and whole and whole[-1].continues:
            _append_part(whole[-1], document)
        else:
            whole.append(document)
    return whole


def _append_part(document: Document, part: Document) -> None:
    shift = len(document.sentences)
    document.sentences += part.sentences
    document.mentions += (replace(each, sentence=each.sentence + shift) for each in part.mentions)
    document.markers += (each._replace(sentence=each.sentence + shift) for each in part.markers)
    document.continues = part.continues
