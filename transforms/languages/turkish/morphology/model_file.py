"""The built-in analyser's model, and its file: a numpy archive with a JSON header and no pickle."""

import dataclasses
import io
import json
import zipfile
import zlib
from typing import Any

import numpy as np

FORMAT = "prodrop-analyzer"
FORMAT_VERSION = 1
_MAX_UNPACKED_BYTES = 1 << 30


@dataclasses.dataclass
class AnalyzerModel:
    """Everything that training learns."""

    trained_on: dict[str, Any]
    lexicon: dict[str, tuple[int, str]]
    reading_weights: dict[str, int]
    reading_weight_unit: float
    # The names of the embeddings' rows, the first `tag_count` of which are the tags of readings.
    features: list[str]
    tag_count: int
    deprels: list[str]
    arrays: dict[str, np.ndarray]


def dump_model(model: AnalyzerModel) -> bytes:
    """Returns the model's file."""
    fields = {name: value for name, value in vars(model).items() if name != "arrays"}
    header = json.dumps({"format": FORMAT, "version": FORMAT_VERSION, **fields}, ensure_ascii=False)
    file = io.BytesIO()
    np.savez_compressed(
        file, allow_pickle=False, header=np.frombuffer(header.encode(), np.uint8), **model.arrays
    )
    return file.getvalue()


def parse_model(data: bytes) -> AnalyzerModel:
    """Reads a model's file, or raises a ValueError that says what is wrong with it."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise ValueError("it unpacks to more than 1 GB")
        arrays = dict(np.load(io.BytesIO(data), allow_pickle=False))
        header = json.loads(arrays.pop("header").tobytes())
        version = header.pop("version")
        if header.pop("format") != FORMAT:
            raise ValueError("it holds another kind of model")
        if version == FORMAT_VERSION:
            return AnalyzerModel(**header, arrays=arrays)
    except (
        zipfile.BadZipFile,
        zlib.error,
        AttributeError,
        KeyError,
        TypeError,
        ValueError,
    ) as error:
        raise ValueError(f"is damaged, or is not an analyser model ({error})") from error
    raise ValueError(f"has format {version}, and this prodrop reads format {FORMAT_VERSION}")
