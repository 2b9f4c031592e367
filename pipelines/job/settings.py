"""What a conversion was asked to do, and which of that affects its results."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pipelines.runtime.runner_names import is_direct
from schemas.errors import UsageError
from transforms import storage
from transforms.reading.batches import Words
from transforms.reading.inputs import ReadOptions
from transforms.reading.loading import treebank_loaders
from transforms.writing.layout import EXAMPLES
from transforms.writing.resuming import fingerprint_of

# The flags that may name a model's file or folder, which every worker must be able to open.
MODEL_FLAGS = ("analyzer_model", "stanza_dir", "ranker", "encoder")
# With a ranker, a document of up to so many words stays whole, since no chain crosses a cut.
WHOLE_WORDS = 300_000

# Rough figures, by which a local job chooses its number of workers; see docs/performance.md.
_WORDS_A_SECOND = {
    "convert": 60_000,
    "builtin": 15_000,
    "stanza": 500,
    "none": 200_000,
    "resolve": 3_000,
    "encode": 300,
}
_WORKER_MEGABYTES = {"convert": 500, "resolve": 1_300, "large": 2_300}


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
    encoder: str | None
    window: int
    force: bool
    runner: str
    beam_flags: list[str]
    splits: dict[str, str] = field(default_factory=dict)
    scheme: str | None = None
    min_confidence: float = 0.0

    @property
    def needs_cloud(self) -> bool:
        """Whether Beam needs its cloud connectors. `transforms.storage` has its own for S3."""
        models = (getattr(self, name, None) for name in MODEL_FLAGS)
        paths = filter(None, (*self.inputs, self.output, self.reading.treebank, *models))
        is_other = any(storage.is_remote(path) and not path.startswith("s3://") for path in paths)
        return is_other or not is_direct(self.runner)

    @property
    def is_small(self) -> bool:
        return (self.ranker or "small").lower() == "small"

    @property
    def needs_only_the_package(self) -> bool:
        """Whether no file but the inputs and prodrop's own can change the results."""
        is_shipped = self.is_small or str(self.ranker).lower() == "large"
        others = (self.analyzer_model, self.stanza_dir, self.encoder, self.reading.treebank)
        return is_shipped and self.analyzer != "stanza" and not any(others)

    def seconds_for(self, words: Words) -> float:
        analysed = sum(words) if self.reanalyze else words.raw
        resolved = 0 if self.resolve == "none" else sum(words)
        has_encoder = bool(self.encoder) or str(self.ranker).lower() == "large"
        work = {"convert": sum(words), self.analyzer: analysed, "resolve": resolved}
        work["encode"] = sum(words) * has_encoder
        return sum(count / _WORDS_A_SECOND[kind] for kind, count in work.items())

    @property
    def bytes_a_worker(self) -> int:
        # A ranker of the user's own may bring vectors or an encoder along.
        is_large = self.analyzer == "stanza" or not self.is_small or bool(self.encoder)
        kind = "large" if is_large else "convert" if self.resolve == "none" else "resolve"
        return _WORKER_MEGABYTES[kind] << 20

    def result_options(self) -> dict[str, Any]:
        """Gives the options that affect results, each file as a hash. It checks the models."""
        from transforms.analysis.analyzers import model_fingerprint

        model, stanza_dir = (
            path and storage.local_copy(path) for path in (self.analyzer_model, self.stanza_dir)
        )
        options = {
            "to": sorted(self.to),
            "from": self.reading.format,
            "encoding": self.reading.encoding,
            "layer": self.reading.layer,
            "text_column": self.reading.text_column,
            "id_column": self.reading.id_column,
            "speaker_column": self.reading.speaker_column,
            "treebank": self.reading.treebank and _treebank_hash(self.reading.treebank),
            "language": self.language,
            "analyzer": self.analyzer,
            "reanalyze": self.reanalyze,
            "analyzer_model": model_fingerprint(self.analyzer, model, stanza_dir),
            "resolve": self.resolve,
            "ranker": None,
            "window": self.window,
            "scheme": self.scheme,
            "min_confidence": self.min_confidence,
            "splits": fingerprint_of(sorted(self.splits.items())) if self.splits else None,
        }
        if self.resolve != "none" or self.encoder:
            options |= self._model_options()
        return options

    def _model_options(self) -> dict[str, Any]:
        from transforms.ranker.fetching import local_encoder, local_ranker
        from transforms.ranker.loading import check_ranker, has_encoder, load_encoder

        options: dict[str, Any] = {}
        ranker, encoder = local_ranker(self.ranker), local_encoder(self.encoder)
        resolves = self.resolve != "none"
        if encoder and EXAMPLES in self.to:
            options["encoder"] = load_encoder(None, encoder).spec.checksum
        elif encoder and not (resolves and has_encoder(ranker, self.language)):
            raise UsageError("--encoder is for --to examples, or a ranker that has one, as large")
        return options | {
            "ranker": check_ranker(ranker, self.language, encoder) if resolves else None
        }


def _treebank_hash(path: str) -> str:
    treebank_loaders.cache_clear()
    loaders = treebank_loaders(path)
    digests = storage.map_files(lambda file: storage.checksum([loaders[file]()]), loaders, [path])
    return fingerprint_of(
        [(Path(file).name, each) for file, each in zip(loaders, digests, strict=True)]
    )
