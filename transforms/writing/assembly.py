"""Joins the parts of a source that several chunks share."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import accumulate

from schemas.errors import ProdropError
from schemas.manifest import Assembly, Claim, FileEntry, Part
from transforms import storage
from transforms.formats.registry import FORMATS
from transforms.writing import layout
from transforms.writing.destination import Destination


def assemble(target: str, parts: Iterable[Part], output: Destination) -> FileEntry:
    """Joins a file's parts. A part that an earlier run wrote is copied from the file it made."""
    record = output.state_path(layout.ASSEMBLIES, layout.assembly_name(target))
    header = FORMATS[target.partition("/")[0]].header.encode()
    digest, ordered = hashlib.sha256(header), sorted(parts)
    *starts, size = accumulate((part.size for part in ordered), initial=len(header))
    earlier = output.load(record, Assembly.from_json)
    earlier_starts = dict(earlier.offsets) if earlier else {}

    def blocks() -> Iterator[bytes]:
        yield header
        for part in ordered:
            data = storage.read_if_present(
                output.path(output.state_path(layout.PARTS, part.sha256, ""))
            )
            if data is None:
                start = earlier_starts.get(part.sha256, 0)
                data = b"".join(storage.read_blocks(output.path(target), start, part.size))
            if storage.checksum([data]) != part.sha256:
                raise ProdropError(
                    f"a part of {output.path(target)} changed during the run; run again"
                )
            digest.update(data)
            yield data
        output.claim([Claim(target, size, digest.hexdigest())])  # The file appears only after this.

    stamp = output.put(target, blocks())
    entry = FileEntry(target, size, digest.hexdigest())
    offsets = [(part.sha256, start) for part, start in zip(ordered, starts, strict=True)]
    output.save(record, Assembly(entry, offsets, stamp))
    return entry
