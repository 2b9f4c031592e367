"""Tells one job from another by its options and by the code and models that would run it."""

import os
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pipelines.job.settings import Settings
from transforms import storage
from transforms.writing.resuming import fingerprint_of

_ROOT = Path(__file__).parents[2]
_LIBRARIES = ("pyarrow", "numpy")


def _packaged_files(root: Path) -> Iterator[str]:
    for package in ("schemas", "transforms", "pipelines/job"):
        for folder, folders, names in os.walk(root / package):
            folders[:] = set(folders) - {"__pycache__"}
            yield from (f"{folder}/{name}" for name in names if name[0] != ".")


def job_fingerprint(options: dict[str, Any], root: Path = _ROOT) -> str:
    """Hashes the options and every packaged file, code or data.

    A version number would miss an install from git between two releases.
    """
    from importlib.metadata import version

    digests = sorted(
        (path.removeprefix(str(root)), storage.checksum(storage.read_blocks(path)))
        for path in _packaged_files(root)
    )
    return fingerprint_of([options, digests, list(map(version, _LIBRARIES))])


def setup_stamp(settings: Settings, root: Path = _ROOT) -> str:
    """Is an earlier run's only if the `job_fingerprint` would be too, and opens no file.

    It is empty where that cannot be told without loading a model.
    """
    if not settings.needs_only_the_package:
        return ""
    libraries = (spec.origin for spec in map(find_spec, _LIBRARIES) if spec and spec.origin)
    files = list(map(storage.stat, sorted([*_packaged_files(root), *libraries])))
    return fingerprint_of([replace(settings, inputs=[], output="", beam_flags=[]), files])
