"""Divides the input into chunks. The result depends on the input alone, never on the workers."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from schemas.errors import FormatError, Reject
from transforms import storage
from transforms.formats.registry import FORMATS
from transforms.reading.chunk import ChunkPlan
from transforms.reading.inputs import InputFile, Inputs, ReadOptions, unique_names
from transforms.reading.pieces import Piece, cut_source

PACK_WORDS = 100_000
_WORDS_A_FILE = 10  # what opening a file costs, so that a pack of tiny files is bounded too


@dataclass
class Planned:
    chunks: list[ChunkPlan]
    rejects: list[Reject]  # whole files


def name_hash(name: str) -> str:
    return hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()


def plan_chunks(inputs: Inputs, options: ReadOptions, spool: str | None = None) -> Planned:
    """Packs small sources together, and gives each piece of a large one a chunk of its own."""

    def cut(files: list[InputFile]) -> list[Piece] | Reject:
        try:
            return cut_source(files, options, spool)
        except FormatError as error:
            return Reject(files[0].relative, error.line, None, error.reason)

    results = storage.map_files(cut, inputs.sources, [files[0].path for files in inputs.sources])
    rejects = [reject for _, reject in inputs.rejects]
    rejects += (result for result in results if isinstance(result, Reject))
    sources = _name_stored([result for result in results if isinstance(result, list)])
    groups = dict(_packs([pieces[0] for pieces in sources if len(pieces) == 1]))
    for pieces in sources:
        if len(pieces) > 1:
            prefix = name_hash(pieces[0].files[0].name)[:16]
            groups |= {f"{prefix}-{index:05}": [piece] for index, piece in enumerate(pieces)}
    chunks = [ChunkPlan(key, tuple(groups[key]), options) for key in sorted(groups)]
    holders = Counter(name for chunk in chunks for name in set(chunk.sources))
    return Planned(
        [
            replace(chunk, shared=frozenset(name for name in chunk.sources if holders[name] > 1))
            for chunk in chunks
        ],
        rejects,
    )


def _name_stored(sources: list[list[Piece]]) -> list[list[Piece]]:
    """Keeps the sources that shards name apart from other tables' and from the plain files."""

    def table(piece: Piece) -> str:
        stored = FORMATS[piece.files[0].format].stored
        return stored.folder(piece.files[0].path) if stored else ""

    firsts = [pieces[0] for pieces in sources]
    plain = [piece.files[0].name for piece in firsts if not piece.stored]
    stored = sorted({(name, table(piece)) for piece in firsts for name, _ in piece.stored})
    unique = unique_names(plain + [name for name, _ in stored])[len(plain) :]
    names = dict(zip(stored, unique, strict=True))
    return [
        [replace(p, stored=tuple((old, names[old, table(p)]) for old, _ in p.stored)) for p in each]
        for each in sources
    ]


def _packs(pieces: list[Piece]) -> Iterator[tuple[str, list[Piece]]]:
    """Halves by the bits of each name's hash until a pack fits: a new file changes one pack."""
    bits = {id(p): f"{int(name_hash(p.files[0].name), 16):0256b}" for p in pieces}
    pending = [("", pieces)]
    while pending:
        prefix, pack = pending.pop()
        words = sum(piece.words + _WORDS_A_FILE for piece in pack)
        # A shard was a chunk already, and its source's parts must be joined in their order.
        if len(pack) > 1 and (words > PACK_WORDS or any(piece.stored for piece in pack)):
            for bit in "01":
                half = [piece for piece in pack if bits[id(piece)][len(prefix)] == bit]
                pending.append((prefix + bit, half))
        elif pack:
            yield f"pack{prefix}", pack
