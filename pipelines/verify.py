"""Check an output folder against its manifest."""

import sys
from collections.abc import Sequence

from pipelines.job.inventory import Inventory
from pipelines.runtime import cli
from schemas.errors import ProdropError
from schemas.manifest import MANIFEST, FileEntry, manifest_files
from transforms import storage
from transforms.reading.names import readable
from transforms.storage.scratch import in_groups


def _fault(folder: str, file: FileEntry, found: storage.Entry | None) -> str | None:
    if not found or found.kind != "file":
        return f"missing: {file.path}"
    if found.size != file.size:
        return f"changed: {file.path} has {found.size:,} bytes, not {file.size:,}"
    if storage.checksum(storage.read_blocks(storage.join(folder, file.path))) != file.sha256:
        return f"changed: {file.path} has another checksum"
    return None


def _verify(folder: str) -> int:
    present, path = Inventory(folder, follow_links=True), storage.join(folder, MANIFEST)
    if not present.get(MANIFEST):
        is_there = any(present.below())
        reason = "a run is under way, or did not finish" if is_there else "there is no such folder"
        raise ProdropError(f"{path} is missing: {reason}")
    faults: list[str] = []
    count = size = 0
    for files in in_groups(manifest_files(path, storage.open_bytes)):
        pairs = [(file, present.get(file.path)) for file in files]
        faults += filter(
            None, storage.map_files(lambda pair: _fault(folder, *pair), pairs, [folder])
        )
        present.strike_off(file.path for file in files)
        count, size = count + len(files), size + sum(file.size for file in files)
    for other in (readable(entry.path) for entry in present.results()):
        # Whoever reads a table's folder would take such a file for one of its shards.
        if other.startswith("parquet/") and other.endswith(".parquet"):
            faults.append(f"not in the manifest: {other}")
        else:
            print(f"note: {other} is not prodrop's, and was not checked")
    if faults:
        raise ProdropError(f"{folder} does not match its manifest\n" + "\n".join(faults))
    print(f"{folder} is whole: {count:,} files, {size:,} bytes.")
    return cli.DONE


def main(argv: Sequence[str] | None = None) -> int:
    parser = cli.new_parser("verify", __doc__)
    parser.add_argument("folder", metavar="DIR")
    return cli.run_command(lambda: _verify(cli.parse_arguments(parser, argv).folder))


if __name__ == "__main__":
    sys.exit(main())
