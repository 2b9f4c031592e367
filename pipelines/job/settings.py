"""What a conversion was asked to do, and the fingerprints that say whether it is done already."""

from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from schemas.manifest import to_json
from transforms import storage
from transforms.analysis.analyzers import model_fingerprint
from transforms.reading.chunk import ChunkPlan
from transforms.reading.inputs import ReadOptions
from transforms.reading.loading import treebank_loaders


@dataclass(frozen=True)
class Settings:
    inputs: list[str]
    output: str
    to: list[str]
    reading: ReadOptions
    language: str
    analyzer: str
    reanalyze: bool
    analyzer_model: str | None
    stanza_dir: str | None
    resolve: str
    ranker: str | None
    window: int
    force: bool
    beam_flags: list[str]
    splits: dict[str, str] = field(default_factory=dict)

    def result_options(self) -> dict[str, Any]:
        """Gives the options that affect results, each file as a hash. It checks the models."""
        model, stanza_dir, ranker = (
            path and storage.local_copy(path)
            for path in (self.analyzer_model, self.stanza_dir, self.ranker)
        )
        options = {
            "to": sorted(self.to),
            "from": self.reading.format,
            "encoding": self.reading.encoding,
            "layer": self.reading.layer,
            "treebank": self.reading.treebank and _treebank_hash(self.reading.treebank),
            "language": self.language,
            "analyzer": self.analyzer,
            "reanalyze": self.reanalyze,
            "analyzer_model": model_fingerprint(self.analyzer, model, stanza_dir),
            "resolve": self.resolve,
            "ranker": None,
            "window": self.window,
            "splits": _hash(sorted(self.splits.items())) if self.splits else None,
        }
        if self.resolve != "none":
            from transforms.ranker.loading import check_ranker

            options["ranker"] = check_ranker(ranker, self.language)
        return options


def _hash(value: Any) -> str:
    return storage.checksum([to_json(value, indent=None)])


def _treebank_hash(path: str) -> str:
    treebank_loaders.cache_clear()
    loaders = treebank_loaders(path)
    digests = storage.map_files(lambda file: storage.checksum([loaders[file]()]), loaders, [path])
    return _hash([(Path(file).name, each) for file, each in zip(loaders, digests, strict=True)])


def _code_hash() -> str:
    """A version number would miss an install from git between two releases."""
    root = Path(__file__).resolve().parents[2]
    kinds = (".py", ".html", ".css", ".js")
    files = sorted(p for name in ("schemas", "transforms") for p in (root / name).rglob("*.*"))
    code = storage.checksum(path.read_bytes() for path in files if path.suffix in kinds)
    return _hash([code, version("pyarrow"), version("numpy")])


def with_fingerprints(plans: list[ChunkPlan], options: dict[str, Any]) -> list[ChunkPlan]:
    """Hashes all that each chunk's files depend on. Where the input lies is no part of that."""
    common = [_code_hash(), options]

    def content(plan: ChunkPlan) -> list[Any]:
        return [
            vars(piece)
            | {"copy": None, "files": [(f.relative, f.name, f.format) for f in piece.files]}
            for piece in plan.pieces
        ]

    return [
        replace(plan, fingerprint=_hash([common, sorted(plan.shared), content(plan)]))
        for plan in plans
    ]
