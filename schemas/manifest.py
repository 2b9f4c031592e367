"""The manifest of an output folder, and the receipts that it is summed from."""

import json
from dataclasses import dataclass, field
from typing import Any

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

    @classmethod
    def from_json(cls, data: bytes) -> "Assembly":
        record = json.loads(data)
        return cls(FileEntry(**record["file"]), [(sha, at) for sha, at in record["offsets"]])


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
        try:
            record = json.loads(data)
            if record["format_version"] > MANIFEST_VERSION:
                raise ProdropError(
                    f"{path} has format version {record['format_version']}, "
                    f"and this release reads {MANIFEST_VERSION}; upgrade prodrop"
                )
            manifest = cls(**record | {"files": [FileEntry(**each) for each in record["files"]]})
            for file in manifest.files:
                if file.path.startswith("/") or ".." in file.path.split("/"):
                    raise ValueError(f"{file.path} is outside the folder")
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ProdropError(f"{path} is damaged, or not prodrop's: {error!r}") from None
        return manifest


def _fields(record: Any) -> dict[str, Any]:
    """Is `asdict` without its deep copy, which took a fifth of an unchanged run."""
    return {name: getattr(record, name) for name in record.__dataclass_fields__}


def to_json(record: Any, indent: int | None = 1) -> bytes:
    """Encodes one of these records, or plain data, as a file or a line."""
    text = json.dumps(record, default=_fields, ensure_ascii=False, indent=indent)
    return (text + "\n").encode(errors="backslashreplace")
