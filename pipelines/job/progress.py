"""Tells how far the workers are from the records that they leave, which works on any runner."""

from collections.abc import Mapping

from schemas.manifest import BatchRecord
from transforms import storage
from transforms.writing import layout
from transforms.writing.destination import Destination


class Progress:
    def __init__(self, output: Destination, batches: Mapping[str, str], kept: int) -> None:
        self._output, self._unplanned = output, dict(batches)
        self._chunks = kept
        self._waiting: set[str] = set()
        self._earlier = self._receipts()

    def _receipts(self) -> dict[str, str]:
        return {each.path: each.stamp for each in storage.walk(self._output.path(layout.RECEIPTS))}

    def count(self) -> tuple[int, int]:
        """Gives the chunks that are done, and those that are known so far."""
        output = self._output
        planned = {each.path for each in storage.walk(output.path(layout.BATCHES))}
        for key, fingerprint in list(self._unplanned.items()):
            path = output.state_path(layout.BATCHES, key)
            record = (
                output.load(path, BatchRecord.from_json) if output.path(path) in planned else None
            )
            if record and record.fingerprint == fingerprint:
                del self._unplanned[key]
                self._chunks += len(record.chunks)
                paths = (output.state_path(layout.RECEIPTS, chunk) for chunk in record.redone)
                self._waiting.update(map(output.path, paths))
        self._waiting -= {path for path, _ in self._receipts().items() - self._earlier.items()}
        return self._chunks - len(self._waiting), self._chunks
