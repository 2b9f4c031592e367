"""Takes an output folder from what earlier runs left to what this run should leave."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from pipelines.job.inventory import Inventory, listing_sum
from pipelines.job.ownership import Ownership, is_marked
from pipelines.job.results import Finished, Results
from pipelines.job.state import seal_path
from schemas.errors import ProdropError
from schemas.manifest import MANIFEST, REJECTS, RUN, STATE, Assembly, BatchRecord, Receipt
from transforms import storage
from transforms.storage.scratch import in_groups
from transforms.writing import layout
from transforms.writing.destination import Destination
from transforms.writing.resuming import parts_by_target

_FOREIGN = (
    "is in the way, and prodrop did not write it; "
    "move it, choose another --output, or pass --force to replace it"
)
_LINK = "is a link, and prodrop writes through none; remove it, or choose another --output"
_INPUT = "is an input, and would be replaced or removed; choose another --output"


def load_batch(output: Destination, key: str, fingerprint: str) -> Finished | None:
    """Reads the records of a batch, if they are all there and belong to this job and input."""
    path = output.state_path(layout.BATCHES, key)
    record = output.load(path, BatchRecord.from_json)
    if not record or record.fingerprint != fingerprint:
        return None
    paths = [output.state_path(layout.RECEIPTS, chunk) for chunk in record.chunks]
    found = storage.map_files(lambda at: output.load(at, Receipt.from_json), paths, [output.folder])
    receipts = [each for each in found if each and each.fingerprint == record.chunks.get(each.key)]
    if len(receipts) < len(found):
        return None
    assemblies = []
    for target, parts in parts_by_target(receipts).items():
        paths.append(output.state_path(layout.ASSEMBLIES, layout.assembly_name(target)))
        assembly = output.load(paths[-1], Assembly.from_json)
        if not assembly or [each for each, _ in assembly.offsets] != [p.sha256 for p in parts]:
            return None
        assemblies.append(assembly)
    return Finished(record, receipts, assemblies, [path, *paths])


class OutputFolder:
    """While holding the folder's lease: `keep` each batch, then `survey`, `begin` and `sweep`."""

    def __init__(self, output: Destination) -> None:
        self.output = output
        self._present = Inventory(output.folder)
        self._claims: list[str] = []

    def keep(self, key: str, fingerprint: str) -> Finished | None:
        """Gives a batch's records if the listing shows that all its files are as they were left."""
        if not self._present.get(self.output.state_path(layout.BATCHES, key)):
            return None
        batch = load_batch(self.output, key, fingerprint)
        stamps = {file.path: stamp for file, stamp in batch.files} if batch else {}
        if not batch or not all(self._present.has(*each) for each in stamps.items()):
            return None
        self._present.strike_off([*stamps, *batch.records])
        return batch

    def survey(
        self,
        outputs: Sequence[str],
        inputs: Iterable[tuple[str, str]],
        kept: Results,
        *,
        force: bool,
    ) -> None:
        """Finds what the run must not replace. `inputs` are those that lie in the folder."""
        output, present = self.output, self._present
        self._owned = Ownership(output, present, is_sealed=bool(present.get(seal_path(output))))
        places = {*outputs, MANIFEST, RUN, REJECTS}
        obstacles = {}
        for entry in present.below():
            top = entry.path.partition("/")[0]
            if entry.kind != "file" and top in (*places, STATE):
                obstacles[entry.path] = _LINK
            elif top in places and not force and not self._owned.may_replace(entry):
                obstacles[entry.path] = _FOREIGN
        for path, place in inputs:
            found = present.get(place)
            if kept.has(place) or (found and self._owned.may_replace(found)):
                raise ProdropError(f"{path} {_INPUT}")
            if place.partition("/")[0] in places:
                obstacles[place] = _INPUT
        if obstacles.get(MANIFEST) == _FOREIGN and (fault := self._owned.manifest_fault):
            raise ProdropError(f"{fault}; pass --force to replace it")
        self.output = replace(output, obstacles=obstacles)
        for place in (*sorted(places), *[layout.INDEX_PAGE] * ("html" in outputs)):
            self.output.check(place)

    def begin(self) -> None:
        """Withdraws the manifest, once what it and the receipts vouch for is noted elsewhere."""
        self.output.claim(self._owned)
        self._delete([seal_path(self.output)])
        if (manifest := self._present.get(MANIFEST)) and self._owned.may_replace(manifest):
            self._delete([MANIFEST])

    def sweep(self, results: Results) -> tuple[list[str], int]:
        """Removes what earlier runs wrote and this one did not.

        Gives those files, and the `listing_sum` of the strangers' that stay.
        """
        present = Inventory(self.output.folder)
        present.strike_off(path for path, _ in results.stamps())
        removed: list[str] = []
        spent: list[str] = []  # records and temporary files

        def strangers() -> Iterator[tuple[str, str]]:
            for entry in present.below():
                if entry.kind == "file" and is_marked(entry.path, self.output.token):
                    spent.append(entry.path)
                elif self._owned.may_remove(entry):
                    (spent if entry.path.startswith(f"{STATE}/") else removed).append(entry.path)
                elif entry.path != MANIFEST:
                    yield entry.path, entry.stamp

        total = listing_sum(strangers())
        self._delete(removed)
        # The claims go last: until the manifest is back, some files have no other record.
        self._claims = [path for path in spent if path.startswith(layout.CLAIMS)]
        self._delete([path for path in spent if not path.startswith(layout.CLAIMS)])
        return removed, total

    def drop_claims(self) -> None:
        self._delete(self._claims)

    def _delete(self, paths: list[str]) -> None:
        output = self.output
        for group in in_groups(paths):
            storage.map_files(
                lambda path: storage.delete([output.path(path)]), group, [output.folder]
            )
        if storage.is_remote(output.folder):
            return
        for folder in {os.path.dirname(path) for path in paths} - {""}:
            with suppress(OSError):  # It stops at the first folder that is not empty.
                os.removedirs(output.path(folder))
