"""The Assemble stage."""

import os
from typing import Any

import apache_beam as beam

from schemas.manifest import FileEntry, Part, Receipt
from transforms.stages.common import map_stage
from transforms.writing.parts import assemble


def _parts_by_target(receipt: Receipt) -> list[tuple[str, Part]]:
    return [(part.target, part) for part in receipt.parts]


class Assemble(beam.PTransform):
    """Joins the parts of each source that was cut, and gives an entry for each such file."""

    def __init__(self, output: str | os.PathLike[str]) -> None:
        super().__init__()
        self._folder = os.fspath(output)

    def expand(self, receipts: Any) -> Any:
        folder = self._folder
        files = receipts | beam.FlatMap(_parts_by_target) | beam.GroupByKey()
        return map_stage(files, lambda file: assemble(file[0], file[1], folder), FileEntry)
