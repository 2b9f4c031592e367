"""Finds the input files, tells their formats, and gives each source a name of its own."""

import gzip
import os
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import IO

from schemas.errors import FormatError, ProdropError, Reject
from transforms import storage
from transforms.formats.format import OPENING_BYTES
from transforms.formats.registry import EXTENSIONS, FORMATS, detect_format

_OWN_FILES = ("manifest.json", "run.json", "rejects.jsonl")
_DERIVED_TABLES = re.compile(r"(^|/)(markers|mentions|candidates)/split=[^/]*/[^/]*$")


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    encoding: str | None = None
    treebank: str | None = None
    layer: str | None = None
    is_response: bool = False  # see `Source`


@dataclass(frozen=True)
class InputFile:
    path: str
    relative: str  # below the folder that was given
    size: int
    name: str = ""  # of its source
    format: str = ""


@dataclass
class Inputs:
    sources: list[list[InputFile]] = field(default_factory=list)  # sorted by name
    rejects: list[tuple[InputFile, Reject]] = field(default_factory=list)
    ignored: list[InputFile] = field(default_factory=list)  # in a folder, and of no known kind


@contextmanager
def open_checked(path: str) -> Iterator[IO[bytes]]:
    """Opens an input, and makes damaged compression a fault of that file alone."""
    with storage.open_input(path) as file:
        try:
            yield file
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise FormatError(f"the gzip data is damaged or cut off: {error}") from None


def split_extension(path: str) -> tuple[str, str]:
    return os.path.splitext(re.sub(r"(?i)\.gz$", "", path))


def _list_pattern(pattern: str, exclude: str | None) -> Iterator[tuple[InputFile, str, bool]]:
    """Yields each file, its canonical path, and whether the user named it and not its folder."""
    files = storage.list_files(pattern)
    if not files:
        raise ProdropError(f"no file matches {pattern}")
    is_glob = not any(path.startswith(pattern) for path in files)
    folder = re.split(r"[*?\[]", pattern)[0].rpartition("/")[0] if is_glob else pattern
    # A folder that holds the output must not feed the last run's results back in.
    inside = exclude and storage.canonical(exclude) + "/"
    if inside and (storage.canonical(folder or ".") + "/").startswith(inside):
        inside = None
    for (path, size), place in zip(files.items(), storage.each_canonical(files), strict=True):
        if path == pattern:
            yield InputFile(path, os.path.basename(path), size), place, True
            continue
        relative = path.removeprefix(folder).replace(os.sep, "/").lstrip("/")
        is_hidden = any(part[:1] == "." or part == "_state" for part in relative.split("/"))
        if not (is_hidden or (inside and place.startswith(inside))):
            yield InputFile(path, relative, size), place, False


def _treebank_places(options: ReadOptions) -> set[str]:
    treebank = storage.list_files(options.treebank) if options.treebank else {}
    if options.treebank and not treebank:
        raise ProdropError(f"no file matches --treebank {options.treebank}")
    return set(map(storage.canonical, treebank))


def _list(patterns: Sequence[str], exclude: str | None) -> dict:
    taken: set[str] = set()
    files: dict[InputFile, bool] = {}
    for pattern in patterns:
        for file, place, is_named in _list_pattern(pattern, exclude):
            is_ours = file.relative in _OWN_FILES or _DERIVED_TABLES.search(file.path)
            if place not in taken and (is_named or not is_ours):
                taken.add(place)
                files[file] = is_named
    return files


def _identify(file: InputFile, is_named: bool, options: ReadOptions) -> InputFile | Reject | None:
    """Adds a file's format and name. None says to pass it over."""
    stem, extension = split_extension(file.relative)
    is_expected = is_named or extension.lower() in EXTENSIONS
    if options.format == "parquet" and not is_named and extension != ".parquet":
        return None
    try:
        with open_checked(file.path) as stream:
            head = stream.read(OPENING_BYTES)
        found = detect_format(extension, head, options.format, options.encoding)
    except FormatError as error:
        return Reject(file.relative, 1, None, error.reason) if is_expected else None
    is_prose = found.recognises is None and extension.lower() not in found.extensions
    if is_prose and not is_named and extension.lower() in (".md", ".pdf", ".zip"):
        return None
    return replace(file, name=stem, format=found.name)


def find_inputs(
    patterns: Sequence[str], options: ReadOptions, exclude: str | None = None
) -> Inputs:
    """Lists the sources that files, folders and globs name, leaving out the folder `exclude`."""
    treebank = _treebank_places(options)
    files = _list(patterns, exclude)
    inputs = Inputs()
    groups: dict[tuple[str, str, str], list[tuple[object, InputFile]]] = {}
    results = storage.map_files(lambda file: _identify(file, files[file], options), files, patterns)
    for file, result in zip(files, results, strict=True):
        # The treebank is no input, but MTCC's own files may lie in its folder.
        is_mtcc = isinstance(result, InputFile) and result.format == "mtcc"
        if treebank and not is_mtcc and storage.canonical(file.path) in treebank:
            continue
        if result is None:
            inputs.ignored.append(file)
        elif isinstance(result, Reject):
            inputs.rejects.append((file, result))
        else:
            group = FORMATS[result.format].group
            name, order = group(result.name) if group else (result.name, 0)
            # Only files from one input folder can be parts of one document.
            origin = result.path.removesuffix(result.relative) if group else result.path
            groups.setdefault((name, result.format, origin), []).append((order, result))
    if not groups and not inputs.rejects:
        raise ProdropError(
            f"no file of a known format matches {', '.join(patterns)}; name the format with --from"
        )
    names = unique_names([name for name, _, _ in groups])
    for name, members in zip(names, groups.values(), strict=True):
        members.sort(key=lambda member: (member[0], member[1].relative))
        inputs.sources.append([replace(file, name=name) for _, file in members])
    inputs.sources.sort(key=lambda source: source[0].name)
    return inputs


def unique_names(names: Sequence[str]) -> list[str]:
    """Adds `~2`, `~3` … to repeated names. Case does not tell names apart on every disk."""
    given = {name.casefold() for name in names}
    seen: Counter[str] = Counter()
    unique = []
    for name in names:
        key = name.casefold()
        seen[key] += 1
        while seen[key] > 1 and f"{key}~{seen[key]}" in given:
            seen[key] += 1
        unique.append(name if seen[key] == 1 else f"{name}~{seen[key]}")
    return unique
