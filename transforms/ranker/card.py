"""What a ranker file says of itself. It is JSON in the archive, so reading it needs no torch."""

import json
import zipfile
import zlib
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from schemas.errors import ProdropError
from schemas.feature_tables import FEATURE_VERSION

FORMAT_VERSION = 1
CARD_NAME = "prodrop.json"
TRAINED_MODES = ("links", "all", "extend")
PRESETS = ("default", "paper")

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
    language: str = "tr"
    embeddings: str = "hashed"
    features: bool = True
    window: int = 50
    ensemble: int = 1
    epochs: int = 30
    seed: int = 0


@dataclass
class Card:
    preset: str = "default"
    language: str = "tr"
    embeddings: str = "hashed"
    vector_width: int = 0
    needs_morphology: bool = True
    decoding: dict[str, Decoding] = field(default_factory=dict)  # by mode
    trained_on: dict[str, Any] = field(default_factory=dict)
    format_version: int = FORMAT_VERSION
    feature_version: int = FEATURE_VERSION

    @property
    def is_paper(self) -> bool:
        return self.preset == "paper"

    @property
    def head_final(self) -> bool:
        """Turkish inflects a phrase on its last word, whatever a tree takes for its head."""
        return self.language == "tr"

    def to_json(self) -> str:
        decoding = {mode: each._asdict() for mode, each in self.decoding.items()}
        return json.dumps(asdict(self) | {"decoding": decoding}, ensure_ascii=False, indent=1)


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
        return Card(**record | {"decoding": decoding})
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
        ("feature", feature_version, FEATURE_VERSION),
    ):
        if found != known:
            advice = "upgrade prodrop" if found > known else "train it again"
            raise ProdropError(
                f"the ranker {path} has {what} version {found}, and this release reads {known}; "
                f"{advice}"
            )
