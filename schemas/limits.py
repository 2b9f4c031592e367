"""The sizes past which input is refused. docs/limits.md lists them for users."""

MAX_LINE_BYTES = 16 * 2**20
MAX_DOCUMENT_BYTES = 128 * 2**20
MAX_DECOMPRESSED_BYTES = 16 * 2**30
MAX_SHARD_BYTES = 2**30
MAX_SENTENCE_WORDS = 10_000
MAX_DOCUMENT_WORDS = 3_000_000
MAX_NESTING = 200
MAX_ANCHOR_MENTIONS = 100_000  # a dialog's anchors times its layers
