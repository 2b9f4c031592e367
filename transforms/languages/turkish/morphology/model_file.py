"""The built-in analyser's model, and its file: a numpy archive with a JSON header and no pickle."""

import dataclasses
import io
import json
import zipfile
import zlib
from typing import Any

import numpy as np

from transforms.languages.turkish.morphology.lexicon import Entry, Lexicon

FORMAT = "prodrop-analyzer"
FORMAT_VERSION = 2
_MAX_UNPACKED_BYTES = 1 << 30


@dataclasses.dataclass
class AnalyzerModel:
    """Everything that training learns."""

    trained_on: dict[str, Any]
    lexicon: Lexicon
    reading_weights: dict[str, int]
    reading_weight_unit: float
    # The names of the embeddings' rows, the first `tag_count` of which are the tags of readings.
    features: list[str]
    tag_count: int
    deprels: list[str]
    arrays: dict[str, np.ndarray]
    # Folded words that the treebanks have more than once, the commonest first.
    words: list[str] = dataclasses.field(default_factory=list)


def dump_model(model: AnalyzerModel) -> bytes:
    """Returns the model's file."""
    fields = {name: value for name, value in vars(model).items() if name != "arrays"}
    # Most stems have the same entry as thousands of others.
    groups: dict[Entry, list[str]] = {}
    for key, entry in model.lexicon.items():
        groups.setdefault(entry, []).append(key)
    fields["lexicon"] = list(groups.items())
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
        if version in range(1, FORMAT_VERSION + 1):
            lexicon = _lexicon(header.pop("lexicon"), version)
            return AnalyzerModel(**header, lexicon=lexicon, arrays=arrays)
    except (
        zipfile.BadZipFile,
        zlib.error,
        AttributeError,
        KeyError,
        TypeError,
        ValueError,
    ) as error:
        raise ValueError(f"is damaged, or is not an analyser model ({error})") from error
    raise ValueError(f"has format {version}, and this prodrop reads up to {FORMAT_VERSION}")


def _lexicon(stored: Any, version: int) -> Lexicon:
    if version == 1:
        return {key: Entry(*entry) for key, entry in stored.items()}
    lexicon: Lexicon = {}
    for entry, keys in stored:
        lexicon.update(dict.fromkeys(keys, Entry(*entry)))
    return lexicon
