"""What the Arrow schemas of all four tables share."""

import pyarrow as pa

from schemas.errors import FormatError

SHARD_VERSION = 2
TABLES = ("documents", "markers", "mentions", "candidates")
EXAMPLES = "examples"  # the table for training, which is written only on request


def column(name: str, kind: pa.DataType, description: str) -> pa.Field:
    return pa.field(name, kind, metadata={"description": description})


def table_schema(table: str, columns: list[pa.Field], **metadata: str) -> pa.Schema:
    """Puts the columns that name a document before a table's own, and adds the version."""
    key_columns = [
        column("source", pa.string(), "The input file below its folder, without the extension."),
        column("doc_id", pa.string(), "The document's id as the source gives it; it may repeat."),
        column("doc_key", pa.string(), "Unique in the output; it joins the tables."),
    ]
    versions = {"prodrop.table": table, "prodrop.format_version": str(SHARD_VERSION)}
    return pa.schema(key_columns + columns, metadata=versions | metadata)


def check_shard(schema: pa.Schema, table: str) -> None:
    """Refuses a file that is not the named table, in a version that this release knows."""
    metadata = schema.metadata or {}
    found = metadata.get(b"prodrop.table", b"").decode(errors="replace")
    if found != table:
        actual = f"the {found} table" if found else "a Parquet file that prodrop did not write"
        raise FormatError(f"expected a shard of the {table} table, found {actual}")
    version = metadata.get(b"prodrop.format_version", b"").decode(errors="replace")
    if version not in map(str, range(1, SHARD_VERSION + 1)):
        raise FormatError(
            f"the shard has format version {version}, and this release reads "
            f"up to {SHARD_VERSION}; upgrade prodrop"
        )
