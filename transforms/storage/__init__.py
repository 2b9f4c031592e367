"""Paths, listing and atomic writes, on disk or in a bucket. It imports only `schemas`.

Beam, which takes seconds to import, is loaded only for a filesystem that needs it.
"""

from transforms.storage.copies import local_copy
from transforms.storage.files import (
    BLOCK_BYTES,
    checksum,
    delete,
    exists,
    map_files,
    open_bytes,
    open_input,
    read_blocks,
    read_bytes,
    read_if_present,
    stat,
    write_blocks,
    write_bytes,
)
from transforms.storage.listing import find, list_files, pattern_folder, walk
from transforms.storage.local import is_temporary, let_clock_tick
from transforms.storage.paths import canonical, is_remote, join, with_slashes
from transforms.storage.store import Entry

__all__ = [
    "BLOCK_BYTES",
    "Entry",
    "canonical",
    "checksum",
    "delete",
    "exists",
    "find",
    "is_remote",
    "is_temporary",
    "join",
    "let_clock_tick",
    "list_files",
    "local_copy",
    "map_files",
    "open_bytes",
    "open_input",
    "pattern_folder",
    "read_blocks",
    "read_bytes",
    "read_if_present",
    "stat",
    "walk",
    "with_slashes",
    "write_blocks",
    "write_bytes",
]
