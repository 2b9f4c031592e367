"""Tells the formats of listed files, and makes sources of them."""

import gzip
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO

from schemas.errors import FormatError, ProdropError, Reject
from schemas.manifest import MANIFEST, REJECTS, RUN
from transforms import storage
from transforms.formats.format import OPENING_BYTES, Format, Opening
from transforms.formats.registry import EXTENSIONS, FORMATS, detect_format
from transforms.formats.source import Columns
from transforms.formats.tables import parquet_input
from transforms.reading.listing import InputFile, Listing
from transforms.reading.names import readable, split_extension, unique_names

_UNKNOWN = "files of no known format"
_RECORDS = "manifests and other records of a run"
_NO_TEXT = "tables in which no column plainly holds text (name it with --text_column)"
_HAS_TEXT = re.compile(rb'"text"\s*:\s*"').search


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    encoding: str | None = None
    treebank: str | None = None
    layer: str | None = None
    is_response: bool = False  # see `Source`
    may_be_written: bool = True  # see `Source`
    whole_words: int = 0  # a document of up to so many words is never cut into parts
    text_column: str | None = None
    id_column: str | None = None
    speaker_column: str | None = None

    @property
    def columns(self) -> Columns:
        return Columns(self.text_column, self.id_column, self.speaker_column)


@dataclass
class Inputs:
    sources: list[list[InputFile]] = field(default_factory=list)  # sorted by name
    rejects: list[tuple[InputFile, Reject]] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)  # files of a folder, by the reason


@contextmanager
def open_checked(path: str) -> Iterator[IO[bytes]]:
    """Opens an input, and makes damaged compression a fault of that file alone."""
    with storage.open_input(path) as file:
        try:
            yield file
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise FormatError(f"the gzip data is damaged or cut off: {error}") from None


def _identify(file: InputFile, options: ReadOptions) -> InputFile | Reject | str:
    """Adds a file's format, or gives the reason to pass it over."""
    extension = split_extension(file.relative)[1].lower()
    if options.format == "parquet" and not file.is_named and extension != ".parquet":
        return _UNKNOWN
    may_be_record = not file.is_named and file.relative.rpartition("/")[2] in (
        MANIFEST,
        RUN,
        REJECTS,
    )
    try:
        with open_checked(file.path) as stream:
            head = stream.read(OPENING_BYTES)
            found = detect_format(extension, head, options.format, options.encoding)
            found = _table_or(found, stream, head, options)
            is_asked_for = file.is_named or options.format or any(options.columns)
            if found.slicing and not is_asked_for:
                opening = Opening.of(extension, head, options.encoding)
                if not found.slicing.is_input(stream, opening):
                    return _NO_TEXT
    except FormatError as error:
        if may_be_record:
            return _RECORDS
        is_expected = file.is_named or extension in EXTENSIONS
        return Reject(file.relative, 1, None, error.reason) if is_expected else _UNKNOWN
    if may_be_record and not _holds_documents(extension, head, options):
        return _RECORDS
    is_prose = found.recognises is None and extension not in found.extensions
    if is_prose and not file.is_named and extension in (".md", ".pdf", ".zip"):
        return _UNKNOWN
    is_whole = len(head) == file.size < OPENING_BYTES
    return file._replace(format=found.name, digest=storage.checksum([head]) if is_whole else "")


def _table_or(found: Format, stream: IO[bytes], head: bytes, options: ReadOptions) -> Format:
    """Tells the tables that their opening alone does not give away."""
    if found.name == "parquet" and parquet_input.is_foreign(stream):
        return parquet_input.FORMAT
    # A spreadsheet saves its tab-separated text as `.txt`.
    is_prose = found.name in ("text", "transcript") and not options.format
    if is_prose and any(options.columns) and b"\t" in head.partition(b"\n")[0]:
        return FORMATS["tsv"]
    return found


def _holds_documents(extension: str, head: bytes, options: ReadOptions) -> bool:
    return bool(
        detect_format(extension, head, None, options.encoding).recognises or _HAS_TEXT(head)
    )


def identify(files: Sequence[InputFile], options: ReadOptions) -> Inputs:
    """Makes sources of files. With any file, `files` must hold all of its name's family."""
    inputs = Inputs()
    groups: dict[tuple[str, str, str], list[tuple[int | str, InputFile]]] = {}
    paths = (file.path for file in files)
    results = storage.map_files(lambda file: _identify(file, options), files, paths)
    for file, result in zip(files, results, strict=True):
        # The treebank is no input, but MTCC's own files may lie in its folder.
        if file.is_treebank and not (isinstance(result, InputFile) and result.format == "mtcc"):
            continue
        if isinstance(result, str):
            inputs.skipped[result] += 1
        elif isinstance(result, Reject):
            inputs.rejects.append((file, result))
        else:
            group = FORMATS[result.format].group
            name, order = group(result.name) if group else (result.name, 0)
            # Only files from one input folder can be parts of one document.
            origin = readable(result.path).removesuffix(result.relative) if group else result.path
            groups.setdefault((name, result.format, origin), []).append((order, result))
    names = unique_names([name for name, _, _ in groups])
    for name, members in zip(names, groups.values(), strict=True):
        members.sort(key=lambda member: (member[0], member[1].relative))
        inputs.sources.append([file._replace(name=name) for _, file in members])
    inputs.sources.sort(key=lambda source: source[0].name)
    return inputs


def _nothing_known(patterns: Sequence[str]) -> ProdropError:
    return ProdropError(
        f"no file of a known format matches {', '.join(patterns)}; name the format with --from"
        ", or a table's text with --text_column"
    )


def require_a_source(
    files: Iterable[InputFile], patterns: Sequence[str], options: ReadOptions
) -> None:
    """Opens files until one has a known format, and raises if none has."""
    rejects: list[str] = []
    for file in files:
        inputs = identify([file], options)
        if inputs.sources:
            return
        rejects += (str(reject) for _, reject in inputs.rejects if len(rejects) < 10)
    raise ProdropError("\n".join(rejects)) if rejects else _nothing_known(patterns)


def find_inputs(patterns: Sequence[str], options: ReadOptions) -> Inputs:
    """Gives all the sources that files, folders and globs name."""
    listing = Listing(patterns, options.treebank)
    inputs = identify(list(listing), options)
    if not inputs.sources and not inputs.rejects:
        raise _nothing_known(patterns)
    inputs.skipped += listing.skipped
    return inputs
