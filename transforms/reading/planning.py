"""Divides a batch into chunks. The result depends on the input alone, never on the workers."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from schemas.errors import FormatError, Reject
from transforms import storage
from transforms.formats.registry import FORMATS
from transforms.reading.batches import SHARDS, Batch, family_bits, pack_key
from transforms.reading.chunk import ChunkPlan
from transforms.reading.inputs import Inputs, identify
from transforms.reading.listing import InputFile
from transforms.reading.names import name_hash, unique_names
from transforms.reading.pieces import Piece, Spool, cut_source

PACK_WORDS = 100_000
_WORDS_A_FILE = 10  # what opening a file costs, so that a pack of tiny files is bounded too


@dataclass
class Planned:
    inputs: Inputs
    chunks: list[ChunkPlan]
    rejects: list[Reject]  # whole files


def plan_chunks(batch: Batch, spool: Spool | None = None) -> Planned:
    """Packs small sources together, and gives each piece of a large one a chunk of its own."""

    def cut(files: list[InputFile]) -> list[Piece] | Reject:
        try:
            return cut_source(files, batch.options, spool)
        except FormatError as error:
            return Reject(files[0].relative, error.line, None, error.reason)

    inputs = identify(batch.files, batch.options)
    results = storage.map_files(cut, inputs.sources, [files[0].path for files in inputs.sources])
    rejects = [reject for _, reject in inputs.rejects]
    rejects += (result for result in results if isinstance(result, Reject))
    sources = _name_stored([result for result in results if isinstance(result, list)], batch)
    renamed = {pieces[0].files[0].path: list(pieces[0].files) for pieces in sources}
    inputs.sources = [renamed.get(files[0].path, files) for files in inputs.sources]
    groups = dict(_packs([pieces[0] for pieces in sources if len(pieces) == 1], batch.prefix))
    for pieces in sources:
        if len(pieces) > 1:
            prefix = name_hash(pieces[0].files[0].name)[:16]
            groups |= {f"{prefix}-{index:05}": [piece] for index, piece in enumerate(pieces)}
    chunks = [ChunkPlan(key, tuple(groups[key]), batch.options) for key in sorted(groups)]
    holders = Counter(name for chunk in chunks for name in set(chunk.sources))
    chunks = [
        replace(chunk, shared=frozenset(name for name in chunk.sources if holders[name] > 1))
        for chunk in chunks
    ]
    return Planned(inputs, chunks, rejects)


def _name_stored(sources: list[list[Piece]], batch: Batch) -> list[list[Piece]]:
    """Keeps the sources that shards name apart from other tables' and from the plain files."""

    def table(piece: Piece) -> str:
        stored = FORMATS[piece.files[0].format].stored
        return stored.folder(piece.files[0].path) if stored else ""

    def renamed(piece: Piece) -> Piece:
        if not piece.stored:
            if all(own[file.name] == file.name for file in piece.files):
                return piece
            files = tuple(file._replace(name=own[file.name]) for file in piece.files)
            return replace(piece, files=files)
        return replace(
            piece, stored=tuple((old, names[old, table(piece)]) for old, _ in piece.stored)
        )

    firsts = [pieces[0] for pieces in sources]
    plain = [*batch.taken, *(piece.files[0].name for piece in firsts if not piece.stored)]
    stored = sorted({(name, table(piece)) for piece in firsts for name, _ in piece.stored})
    unique = unique_names(plain + [name for name, _ in stored])
    names = dict(zip(stored, unique[len(plain) :], strict=True))
    # A user's own Parquet table comes in the shards' batch, apart from the files of its name.
    own = dict(zip(plain[len(batch.taken) :], unique[len(batch.taken) :], strict=False))
    return [list(map(renamed, each)) for each in sources]


def _packs(pieces: list[Piece], start: str) -> Iterator[tuple[str, list[Piece]]]:
    """Halves by the bits of each name's hashes until a pack fits: a new file changes one pack."""

    def bits_of(name: str) -> str:
        return (
            SHARDS if start == SHARDS else family_bits(name)
        ) + f"{int(name_hash(name), 16):0256b}"

    pending = [(start, [(bits_of(piece.files[0].name), piece) for piece in pieces])]
    while pending:
        prefix, members = pending.pop()
        pack = [piece for _, piece in members]
        words = sum(piece.words + _WORDS_A_FILE for piece in pack)
        # A shard was a chunk already, and its source's parts must be joined in their order.
        if len(pack) > 1 and (words > PACK_WORDS or any(piece.stored for piece in pack)):
            for half in (prefix + "0", prefix + "1"):
                pending.append((half, [each for each in members if each[0].startswith(half)]))
        elif pack:
            yield pack_key(prefix), pack
