"""The Arrow columns that the `examples` table has beside those of `documents`."""

import pyarrow as pa

from schemas.tables import column

_ARRAY = pa.struct([("name", pa.string()), ("width", pa.int32()), ("values", pa.list_(pa.int64()))])
EXAMPLE_COLUMNS = [
    column("form", pa.int8(), "0 for a passage as it stands; 1 for the same without its layout."),
    column("labels_objects", pa.bool_(), "Whether the passage's document labels dropped objects."),
    column(
        "arrays",
        pa.list_(_ARRAY),
        "The ranker's word features, n-grams and pieces, row by row; a width of 0 is a vector.",
    ),
    column(
        "states",
        pa.large_binary(),
        "With --encoder, each piece's float16 state after the frozen layers; null in form 1.",
    ),
]
