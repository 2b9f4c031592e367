"""Check an output folder against its manifest."""

import sys
from collections.abc import Sequence

from pipelines.job.output_folder import list_folder
from pipelines.runtime import cli
from schemas.errors import ProdropError
from schemas.manifest import MANIFEST, RUN, STATE, FileEntry, Manifest
from transforms import storage


def _fault(folder: str, file: FileEntry, size: int | None) -> str | None:
    if size is None:
        return f"missing: {file.path}"
    if size != file.size:
        return f"changed: {file.path} has {size:,} bytes, not {file.size:,}"
    if storage.checksum(storage.read_blocks(storage.join(folder, file.path))) != file.sha256:
        return f"changed: {file.path} has another checksum"
    return None


def _verify(folder: str) -> int:
    present, path = list_folder(folder), storage.join(folder, MANIFEST)
    if MANIFEST not in present:
        reason = "a run is under way, or did not finish" if present else "there is no such folder"
        raise ProdropError(f"{path} is missing: {reason}")
    files = Manifest.from_json(storage.read_bytes(path), path).files
    results = storage.map_files(lambda f: _fault(folder, f, present.get(f.path)), files, [folder])
    faults = [fault for fault in results if fault]
    listed = {MANIFEST, RUN, *(file.path for file in files)}
    for other in sorted(present.keys() - listed):
        # Whoever reads a table's folder would take such a file for one of its shards.
        if other.startswith("parquet/") and other.endswith(".parquet"):
            faults.append(f"not in the manifest: {other}")
        elif not other.startswith(f"{STATE}/"):
            print(f"note: {other} is not prodrop's, and was not checked")
    if faults:
        raise ProdropError(f"{folder} does not match its manifest\n" + "\n".join(faults))
    print(f"{folder} is whole: {len(files):,} files, {sum(f.size for f in files):,} bytes.")
    return cli.DONE


def main(argv: Sequence[str] | None = None) -> int:
    parser = cli.new_parser("verify", __doc__)
    parser.add_argument("folder", metavar="DIR")
    return cli.run_command(lambda: _verify(cli.parse_arguments(parser, argv).folder))


if __name__ == "__main__":
    sys.exit(main())
