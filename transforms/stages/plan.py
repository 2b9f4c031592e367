"""The Plan stage."""

import os
import pickle
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import apache_beam as beam

from schemas.errors import ProdropError
from transforms import storage
from transforms.reading import planning
from transforms.reading.batches import Batch, batches_of
from transforms.reading.chunk import ChunkPlan
from transforms.reading.inputs import ReadOptions, require_a_source
from transforms.reading.listing import Listing
from transforms.stages.common import is_dask, storage_setup

_MOST_DASK_PARTITIONS = 4_096


def plan(batch: Batch) -> list[ChunkPlan]:
    """Cuts and packs a batch. A file that cannot be read at all is an error."""
    planned = planning.plan_chunks(batch)
    if planned.rejects:
        raise ProdropError(str(planned.rejects[0]))
    return planned.chunks


class Plan(beam.PTransform):
    """Lists files, folders or globs as the pipeline is built; the workers cut them into chunks.

    A document of up to `whole_words` words is never cut into parts, at which chains would end.
    """

    def __init__(
        self,
        inputs: str | os.PathLike[str] | Sequence[str],
        *,
        format: str | None = None,
        encoding: str | None = None,
        treebank: str | None = None,
        layer: str | None = None,
        text_column: str | None = None,
        id_column: str | None = None,
        speaker_column: str | None = None,
        whole_words: int = 0,
    ) -> None:
        super().__init__()
        patterns = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
        self._inputs = list(map(str, patterns))
        self._options = ReadOptions(
            format,
            encoding,
            treebank,
            layer,
            whole_words=whole_words,
            text_column=text_column,
            id_column=id_column,
            speaker_column=speaker_column,
        )
        self._batches: Sequence[bytes | str] = ()
        self._words = 0
        self._plan: Callable[[Batch], list[ChunkPlan]] = plan

    @classmethod
    def of_batches(
        cls, batches: Sequence[bytes | str], words: int, plan: Callable[[Batch], list[ChunkPlan]]
    ) -> "Plan":
        """Is for `convert`, which has listed already. A batch is its JSON, or a path to that."""
        stage = cls([])
        stage._batches, stage._words, stage._plan = batches, words, plan
        return stage

    def _list(self) -> tuple[Sequence[bytes | str], int]:
        listing = Listing(self._inputs, self._options.treebank)
        require_a_source(listing, self._inputs, self._options)
        sized = [(each.to_json(), sum(each.words)) for each in batches_of(listing, self._options)]
        return [batch for batch, _ in sized], sum(words for _, words in sized)

    def expand(self, begin: Any) -> Any:
        batches, words = (self._batches, self._words) if self._batches else self._list()
        setup, plan_batch = storage_setup(begin.pipeline), self._plan

        def cut(batch: bytes | str | None) -> Iterator[tuple[str, bytes]]:
            if batch is None:
                return
            setup()
            data = storage.read_bytes(batch) if isinstance(batch, str) else batch
            plans = plan_batch(Batch.from_json(data))
            # The largest first, so that the workers finish together.
            for each in sorted(plans, key=lambda each: -sum(piece.words for piece in each.pieces)):
                yield each.key, zlib.compress(pickle.dumps(each), 1)  # A runner holds them all.

        if is_dask(begin.pipeline):
            # Dask keeps to the partitions of the first Create, and holds each in memory whole.
            chunks = min(words // planning.PACK_WORDS * 2 + 2, _MOST_DASK_PARTITIONS)
            dealt = begin | beam.Create(
                [*batches, *[None] * (chunks - len(batches))], reshuffle=False
            )
        else:
            dealt = begin | beam.Create(batches)
        keyed = dealt | "Cut" >> beam.FlatMap(cut).with_output_types(tuple[str, bytes])
        opened = beam.MapTuple(lambda _, plans: pickle.loads(zlib.decompress(next(iter(plans)))))
        return keyed | beam.GroupByKey() | "Open" >> opened.with_output_types(ChunkPlan)
