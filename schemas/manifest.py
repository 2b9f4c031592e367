"""The manifest of an output folder, and the receipts that it is summed from."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from json.encoder import encode_basestring as _quoted
from typing import IO, Any, NamedTuple

from schemas.errors import ProdropError, Reject

MANIFEST_VERSION = 1
MANIFEST = "manifest.json"
RUN = "run.json"
REJECTS = "rejects.jsonl"
STATE = "_state"


@dataclass(frozen=True, order=True)
class FileEntry:
    path: str  # below the output folder
    size: int
    sha256: str


def file_line(path: str, size: int, sha256: str) -> bytes:
    """Is `to_json` of a `FileEntry`, for a manifest that lists millions."""
    return f'{{"path": {_quoted(path)}, "size": {size}, "sha256": "{sha256}"}}\n'.encode()


class Claim(NamedTuple):
    """Says that a file is ours for as long as it has this content, or one of these stamps."""

    path: str
    size: int
    sha256: str
    stamp: str = ""  # as it was written
    listed: str = ""  # as it was found under a name in our manifest, perhaps edited

    def to_line(self) -> bytes:
        """Is `to_json`, which takes several times as long over so small a record."""
        texts = ", ".join(map(_quoted, self[2:]))
        return f"[{_quoted(self.path)}, {self.size}, {texts}]\n".encode(errors="backslashreplace")


@dataclass(frozen=True, order=True)
class Part:
    """One chunk's share of a file that several chunks make up."""

    target: str
    order: tuple[int, int]  # the number and part of its first document
    size: int
    sha256: str


@dataclass
class Receipt:
    """What one chunk came to. While its fingerprint and files match, a run can skip the chunk."""

    key: str
    fingerprint: str
    files: list[FileEntry] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    rejects: list[Reject] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)  # by stage
    pages: list[dict[str, Any]] = field(default_factory=list)  # for the HTML index
    chains: list[list[str]] = field(default_factory=list)  # a few predicted ones, to show
    stamps: dict[str, str] = field(default_factory=dict)  # of `files`, by path

    @classmethod
    def from_json(cls, data: bytes) -> "Receipt":
        receipt = json.loads(data)
        receipt["files"] = [FileEntry(**each) for each in receipt["files"]]
        receipt["parts"] = [Part(**p | {"order": tuple(p["order"])}) for p in receipt["parts"]]
        receipt["rejects"] = [Reject(**each) for each in receipt["rejects"]]
        return cls(**receipt)


@dataclass
class Assembly:
    """A file that was joined from parts, and where each lies in it."""

    file: FileEntry
    offsets: list[tuple[str, int]]  # each part's SHA-256 and first byte, in order
    stamp: str = ""

    @classmethod
    def from_json(cls, data: bytes) -> "Assembly":
        record = json.loads(data)
        offsets = [(sha256, start) for sha256, start in record["offsets"]]
        return cls(FileEntry(**record["file"]), offsets, record.get("stamp", ""))


@dataclass
class BatchRecord:
    """What planning a batch came to. While its fingerprint matches, no file of it is opened."""

    fingerprint: str
    chunks: dict[str, str]  # the fingerprint of each, by key
    redone: list[str]  # those that the run which wrote this could not skip
    sources: list[dict[str, Any]]  # as the manifest lists them
    rejects: list[Reject]  # whole files
    skipped: dict[str, int]  # files, by the reason

    @classmethod
    def from_json(cls, data: bytes) -> "BatchRecord":
        record = json.loads(data)
        return cls(**record | {"rejects": [Reject(**each) for each in record["rejects"]]})


@dataclass
class Manifest:
    format_version: int
    options: dict[str, Any]
    inputs: list[dict[str, Any]]
    files: list[FileEntry]
    counts: dict[str, int]
    repairs: dict[str, int]
    losses: dict[str, dict[str, int]]  # by format, then kind
    notes: dict[str, dict[str, int]]  # by stage, then kind

    @classmethod
    def from_json(cls, data: bytes, path: str) -> "Manifest":
        with _reading_manifest(path):
            record = json.loads(data)
            _check_version(record["format_version"], path)
            return cls(**record | {"files": list(map(_file_entry, record["files"]))})


@contextmanager
def _reading_manifest(path: str, parser_error: type[Exception] = ValueError) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, AttributeError, parser_error) as error:
        raise ProdropError(f"{path} is damaged, or not prodrop's: {error!r}") from None


def _check_version(version: int, path: str) -> None:
    if version > MANIFEST_VERSION:
        raise ProdropError(
            f"{path} has format version {version}, "
            f"and this release reads {MANIFEST_VERSION}; upgrade prodrop"
        )


def _file_entry(record: dict[str, Any]) -> FileEntry:
    file = FileEntry(**record)
    if file.path.startswith("/") or ".." in file.path.split("/"):
        raise ValueError(f"{file.path} is outside the folder")
    return file


def manifest_files(
    path: str, open_bytes: Callable[[str], AbstractContextManager[IO[bytes]]]
) -> Iterator[FileEntry]:
    """Streams the files that a manifest lists."""
    import ijson

    def items(place: str) -> Iterator[Any]:
        with open_bytes(path) as file:
            yield from ijson.items(file, place)

    with _reading_manifest(path, ijson.JSONError):
        _check_version(int(next(items("format_version"), "")), path)
        if "analyzer" not in next(items("options"), ()):
            raise KeyError("options")
        yield from map(_file_entry, items("files.item"))


def _fields(record: Any) -> dict[str, Any]:
    """Is `asdict` without its deep copy, which took a fifth of an unchanged run."""
    return {name: getattr(record, name) for name in record.__dataclass_fields__}


_ENCODERS = {
    indent: json.JSONEncoder(default=_fields, ensure_ascii=False, indent=indent).encode
    for indent in (None, 1)
}


def to_json(record: Any, indent: int | None = 1) -> bytes:
    """Encodes one of these records, or plain data, as a file or a line."""
    return (_ENCODERS[indent](record) + "\n").encode(errors="backslashreplace")


def json_blocks(record: Mapping[str, Any]) -> Iterator[bytes]:
    """Streams an object. A value that is an iterator of JSON lines becomes a list of them."""
    for number, (key, value) in enumerate(record.items()):
        yield (b",\n " if number else b"{\n ") + to_json(key).rstrip() + b": "
        if isinstance(value, Iterator):
            yield b"["
            yield from (
                (b",\n  " if n else b"\n  ") + line.rstrip() for n, line in enumerate(value)
            )
            yield b"\n ]"
        else:
            yield to_json(value).rstrip().replace(b"\n", b"\n ")
    yield b"\n}\n"
