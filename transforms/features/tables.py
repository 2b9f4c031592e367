"""Builds the `mentions` and `candidates` tables."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from schemas.batch import DocumentBatch, homes_in
from schemas.document import Document
from schemas.feature_tables import CANDIDATES, MENTIONS
from transforms.features.pairs import RELATIONS, pair_features, profile_arrays
from transforms.features.profiles import codes, columns_of, profile_mentions
from transforms.wording.columns import wording_columns

# Pairs that are compared at once; this bounds the memory that a long document takes.
_BLOCK_PAIRS = 1 << 16
_AS_THEY_ARE = ("entity", "owner", "tag", "predicted", "link_predicted", "confidence")


def feature_tables(documents: list[Document], window: int) -> dict[str, pa.Table]:
    """Gives a row in each table for every mention, with up to `window` antecedents."""
    batch = DocumentBatch.of(documents)
    mentions, homes = batch.mentions, homes_in(batch.mention_bounds)
    places = (np.arange(len(mentions)) - batch.mention_bounds[homes]).astype(np.int32)
    keys = {
        "source": _strings([each.source for each in documents], homes),
        "doc_id": _strings([each.id for each in documents], homes),
        "doc_key": _strings([each.key for each in documents], homes),
        "mention": pa.array(places),
    }
    profiles = columns_of([p for each in documents for p in profile_mentions(each, each.mentions)])
    values: dict[str, Sequence] = (
        profiles
        | wording_columns(documents)
        | {name: batch.of_mentions(name) for name in _AS_THEY_ARE}
        | {
            "start": [each.words[0] if each.words else None for each in mentions],
            "end": [each.words[-1] if each.words else None for each in mentions],
            "text": [each.text_of(mention) for each in documents for mention in each.mentions],
        }
    )
    columns = [
        keys[field.name] if field.name in keys else pa.array(values[field.name], field.type)
        for field in MENTIONS
    ]
    entities = codes(zip(homes.tolist(), values["entity"], strict=True))
    return {
        "mentions": pa.Table.from_arrays(columns, schema=MENTIONS),
        "candidates": _candidates(keys, profile_arrays(profiles), entities, places, window),
    }


def _candidates(
    keys: dict[str, pa.Array],
    arrays: dict[str, np.ndarray],
    entities: np.ndarray,
    places: np.ndarray,
    window: int,
) -> pa.Table:
    # Entities are numbered as they first appear, so a new one is a new maximum.
    anaphoric = np.diff(np.maximum.accumulate(entities), prepend=0) == 0
    window = min(window, len(places))
    step = max(_BLOCK_PAIRS // max(min(window, int(places.max(initial=0))), 1), 1)
    batches = []
    for start in range(0, len(places), step):
        counts = np.minimum(places[start : start + step], window)
        offsets = np.concatenate([[0], np.cumsum(counts)]).astype(np.int32)
        rows = np.repeat(np.arange(start, start + len(counts)), counts)
        earlier = rows - 1 - (np.arange(len(rows)) - offsets[rows - start])
        pairs = pair_features(arrays, rows, earlier)
        pairs |= {"antecedents": places[earlier], "labels": entities[rows] == entities[earlier]}
        pairs["mention_distance"] = pairs["mention_distance"].astype(np.int32)
        flat = {name: pa.array(values) for name, values in pairs.items()}
        flat["relation"] = _strings(RELATIONS, pairs["relation"])
        columns = {name: values.slice(start, len(counts)) for name, values in keys.items()}
        columns["anaphoric"] = pa.array(anaphoric[start : start + step])
        columns |= {
            name: pa.ListArray.from_arrays(offsets, values, CANDIDATES.field(name).type)
            for name, values in flat.items()
        }
        batches.append(pa.record_batch([columns[n] for n in CANDIDATES.names], schema=CANDIDATES))
    return pa.Table.from_batches(batches, CANDIDATES)


def _strings(choices: Sequence[str], indices: np.ndarray) -> pa.Array:
    return pa.array(choices, pa.string()).take(indices)
