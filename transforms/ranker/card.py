"""What a ranker file says of itself. It is JSON in the archive, so reading it needs no torch."""

import json
import zipfile
import zlib
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from schemas.errors import ProdropError
from transforms.features.codes import RANKER_FEATURE_VERSION
from transforms.features.pieces import EncoderSpec
from transforms.languages import DEFAULT_LANGUAGE, language_of
from transforms.ranker.presets import PRESETS, Preset

FORMAT_VERSION = 2
CARD_NAME = "prodrop.json"
TRAINED_MODES = ("links", "all", "extend")

_MAX_UNPACKED_BYTES = 1 << 30


class Decoding(NamedTuple):
    """The thresholds of one mode, which training chooses on the dev split."""

    new_weight: float = 1.0  # how much the chance of "no antecedent" counts
    join: float = 1.0  # a mention left alone still joins an entity that is likelier than this
    floor: float = 0.0  # a predicted mention that is less likely is left out


@dataclass(frozen=True)
class Recipe:
    """The options of training that affect the result."""

    preset: str = "default"
    language: str = DEFAULT_LANGUAGE
    embeddings: str = "hashed"
    encoder: str | None = None
    features: bool = True
    window: int = 50
    ensemble: int = 1
    epochs: int = 30
    frozen_epochs: int = 0
    learning_rate: float = 2e-3
    label_agreement: float = 1.0
    seed: int = 0


@dataclass
class Card:
    preset: str = "default"
    language: str = DEFAULT_LANGUAGE
    embeddings: str = "hashed"
    vector_width: int = 0
    encoder: EncoderSpec | None = None  # that the adapters belong to
    needs_morphology: bool = True
    decoding: dict[str, Decoding] = field(default_factory=dict)  # by mode
    calibration: dict[str, dict[str, float]] = field(default_factory=dict)  # weights, by mode
    surest: float = 1.0  # no link is surer than the labels that calibrated it
    trained_on: dict[str, Any] = field(default_factory=dict)
    format_version: int = FORMAT_VERSION
    feature_version: int = RANKER_FEATURE_VERSION

    @property
    def rules(self) -> Preset:
        return PRESETS[self.preset]

    @property
    def head_final(self) -> bool:
        return language_of(self.language).head_final

    def to_json(self) -> str:
        decoding = {mode: each._asdict() for mode, each in self.decoding.items()}
        named = {"decoding": decoding, "encoder": self.encoder and self.encoder._asdict()}
        return json.dumps(asdict(self) | named, ensure_ascii=False, indent=1)


def damaged(path: str, cause: object) -> ProdropError:
    return ProdropError(
        f"the ranker {path} is damaged, or is not a ranker file ({cause}); "
        "copy it again, or make one with: python -m pipelines.train"
    )


def read_card(path: str) -> Card:
    """Checks a ranker file against its checksums and versions, and gives its card."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise ValueError("it unpacks to more than 1 GB")
            if broken := archive.testzip():
                raise ValueError(f"{broken} fails its checksum")
            names = [name for name in archive.namelist() if name.endswith(f"/extra/{CARD_NAME}")]
            if not names:
                raise ValueError(f"it holds no {CARD_NAME}")
            record = json.loads(archive.read(names[0]))
        _check_versions(path, record["format_version"], record["feature_version"])
        decoding = {mode: Decoding(**record["decoding"][mode]) for mode in TRAINED_MODES}
        encoder = EncoderSpec(**record["encoder"]) if record.get("encoder") else None
        return Card(**record | {"decoding": decoding, "encoder": encoder})
    except (FileNotFoundError, IsADirectoryError):
        raise ProdropError(f"--ranker {path}: no such file") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        AttributeError,
        EOFError,
        KeyError,
        OSError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise damaged(path, error) from None


def _check_versions(path: str, format_version: int, feature_version: int) -> None:
    for what, found, known in (
        ("format", format_version, FORMAT_VERSION),
        ("feature", feature_version, RANKER_FEATURE_VERSION),
    ):
        if not 1 <= found <= known:
            advice = "upgrade prodrop" if found > known else "train it again"
            raise ProdropError(
                f"the ranker {path} has {what} version {found}, and this release reads 1 to "
                f"{known}; {advice}"
            )
