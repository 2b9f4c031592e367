"""The Assemble stage."""

import os
from typing import Any

import apache_beam as beam

from schemas.manifest import FileEntry, Part, Receipt
from transforms.stages.common import destination_of, map_stage
from transforms.writing.assembly import assemble
from transforms.writing.destination import Destination


def _parts_by_target(receipt: Receipt) -> list[tuple[str, Part]]:
    return [(part.target, part) for part in receipt.parts]


class Assemble(beam.PTransform):
    """Joins the parts of each source that was cut, and gives an entry for each such file."""

    def __init__(self, output: str | os.PathLike[str] | Destination) -> None:
        super().__init__()
        self._output = destination_of(output)

    def expand(self, receipts: Any) -> Any:
        output = self._output
        files = receipts | beam.FlatMap(_parts_by_target) | beam.GroupByKey()
        return map_stage(files, lambda file: assemble(file[0], file[1], output), FileEntry)
