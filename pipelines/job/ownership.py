"""Which files of an output folder prodrop wrote. Only its own records say so, by exact name.

A file may be replaced if the manifest names it, or if it is still as a record describes it. It may
be removed only in the second case, so a file that was edited is never removed.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from pipelines.job.inventory import Inventory
from schemas.errors import ProdropError
from schemas.manifest import MANIFEST, RUN, STATE, Assembly, Claim, Receipt, manifest_files
from transforms import storage
from transforms.storage import Entry
from transforms.storage.scratch import scratch_database
from transforms.writing import layout
from transforms.writing.destination import Destination

_RUN_OPENING = b'{\n "started": '
_RECORD = re.compile(
    rf"{STATE}/(\w+/)?[\w-]+\.(?P<token>[0-9a-f]{{16}})(\.jsonl?|\.todo)?"
).fullmatch
_JOURNAL_V1 = f"{STATE}/claims.json"


def is_marked(path: str, token: str) -> bool:
    """Tells a record or a temporary file by the folder's token in its name."""
    record = _RECORD(path)
    return record["token"] == token if record else storage.is_temporary(path, token)


class Ownership:
    def __init__(self, output: Destination, present: Inventory, *, is_sealed: bool) -> None:
        """`present` holds what is not accounted for yet. Use it before anything is written."""
        self._output, self._present = output, present
        self._database = scratch_database(
            "CREATE TABLE claims (path, size, sha256, stamp, listed, "
            "PRIMARY KEY (path, sha256, stamp, listed)) WITHOUT ROWID"
        )
        self._add(self._claims_of_workers())
        self.manifest_fault: str | None = None
        manifest, run = present.get(MANIFEST), present.get(RUN)
        has_strangers = any(not self._is_as_stamped(each) for each in present.results())
        if manifest and manifest.kind == "file" and (has_strangers or not is_sealed):
            self._read_manifest()
        if manifest and (is_sealed or not self.manifest_fault):
            self._add([Claim(MANIFEST, 0, "", listed=manifest.stamp)])
        if run and run.kind == "file":
            opening = b"".join(storage.read_blocks(output.path(RUN), 0, len(_RUN_OPENING)))
            self._add([Claim(RUN, 0, "", listed=run.stamp)] if opening == _RUN_OPENING else [])

    def _add(self, claims: Iterable[Claim]) -> None:
        rows = (claim for claim in claims if self._present.get(claim.path))
        self._database.executemany("INSERT OR IGNORE INTO claims VALUES (?, ?, ?, ?, ?)", rows)

    def _read_manifest(self) -> None:
        try:
            self._add(
                Claim(file.path, file.size, file.sha256, listed=entry.stamp)
                for file in manifest_files(self._output.path(MANIFEST), storage.open_bytes)
                if (entry := self._present.get(file.path))
            )
        except ProdropError as error:
            self.manifest_fault = str(error)

    def _claims_of_workers(self) -> Iterator[Claim]:
        output = self._output
        for entry in self._present.below(f"{STATE}/"):
            kind, _, name = entry.path.rpartition("/")
            if entry.kind != "file":
                continue
            if kind == layout.CLAIMS and is_marked(entry.path, output.token):
                with (
                    storage.open_bytes(output.path(entry.path)) as lines,
                    suppress(ValueError, TypeError),
                ):
                    yield from (Claim(*json.loads(line)) for line in lines)
            elif kind == layout.RECEIPTS and (
                receipt := output.load(entry.path, Receipt.from_json)
            ):
                for file in receipt.files:
                    yield Claim(**vars(file), stamp=receipt.stamps.get(file.path, ""))
                # A record without a token is the first release's, or a pipeline's of a user's own.
                if name == f"{receipt.key}.json":
                    yield _as_it_is(entry)
                    for part in receipt.parts:
                        yield Claim(f"{layout.PARTS}/{part.sha256}", part.size, part.sha256)
            elif kind == layout.ASSEMBLIES and (
                joined := output.load(entry.path, Assembly.from_json)
            ):
                yield Claim(**vars(joined.file), stamp=joined.stamp)
                if name == f"{layout.assembly_name(joined.file.path)}.json":
                    yield _as_it_is(entry)
            elif entry.path == _JOURNAL_V1 and output.load(entry.path, _is_journal):
                yield _as_it_is(entry)

    def _on(self, entry: Entry) -> list[Claim]:
        if entry.kind != "file":
            return []
        with suppress(UnicodeEncodeError):  # No name of ours is other than UTF-8.
            query = "SELECT * FROM claims WHERE path = ?"
            return list(map(Claim._make, self._database.execute(query, (entry.path,))))
        return []

    def _is_as_stamped(self, entry: Entry) -> bool:
        return any(claim.stamp == entry.stamp for claim in self._on(entry))

    def may_remove(self, entry: Entry) -> bool:
        if self._is_as_stamped(entry):
            return True
        known = {claim.sha256 for claim in self._on(entry) if claim.size == entry.size} - {""}
        path = self._output.path(entry.path)
        return bool(known) and storage.checksum(storage.read_blocks(path)) in known

    def may_replace(self, entry: Entry) -> bool:
        return any(claim.listed == entry.stamp for claim in self._on(entry)) or self.may_remove(
            entry
        )

    def __iter__(self) -> Iterator[Claim]:
        return map(Claim._make, self._database.execute("SELECT * FROM claims"))


def _as_it_is(entry: Entry) -> Claim:
    return Claim(entry.path, entry.size, "", entry.stamp)


def _is_journal(data: bytes) -> bool:
    patterns = json.loads(data)
    return isinstance(patterns, list) and RUN in patterns
