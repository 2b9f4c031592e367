"""Our Parquet shards as an input format. Arrow is slow to import, so it waits for the first one."""

import re
from collections.abc import Iterator
from operator import attrgetter

from schemas.document import Document
from schemas.errors import FormatError, Reject, excerpt
from transforms.formats.format import Format, StoredSources
from transforms.formats.source import Source

_SPLIT_FOLDER = re.compile(r"(?:^|(?<=/))split=([\w.-]+)/(?=[^/]*$)")


def _group(name: str) -> tuple[str, str]:
    """The shards of one chunk have the same name in each split's folder, and are read together."""
    return _SPLIT_FOLDER.sub("", name), name


def _table_folder(path: str) -> str:
    return _SPLIT_FOLDER.sub("", path).rpartition("/")[0]


def _stored_sources(data: bytes) -> list[str]:
    """Names the sources that a shard's documents came from, which become paths again."""
    from transforms.formats.tables.parquet import read_shard

    names = read_shard(data, ["source"])["source"].unique().to_pylist()
    for name in names:
        if not name or {"", ".", ".."} & set(re.split(r"[/\\]", name)) or "\0" in name:
            raise FormatError(f"the source {excerpt(name)} is not a path below a folder")
    return names


def read(source: Source) -> Iterator[Document | Reject]:
    from transforms.formats.tables.parquet import documents_of, read_shard

    documents = []
    for shard in (source, *source.siblings):
        split = _SPLIT_FOLDER.search(shard.path)
        try:
            documents += documents_of(read_shard(shard.data), split and split[1])
        except FormatError as error:
            yield shard.reject(error)
    yield from sorted(documents, key=attrgetter("source", "number", "part"))


FORMAT = Format(
    "parquet",
    (".parquet",),
    recognises=lambda opening: opening.text.startswith("PAR1"),
    read=read,
    bytes_per_word=15,
    group=_group,
    stored=StoredSources(_stored_sources, _table_folder),
)
