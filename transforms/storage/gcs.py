"""Objects in Google Cloud Storage, through Google's client with Beam's credentials.

Beam's GCS filesystem lists no generations, makes a client for each call, and deletes by pattern.
"""

import errno
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from google.api_core.exceptions import GoogleAPIError
from google.auth.exceptions import GoogleAuthError
from google.cloud.storage import Client
from google.cloud.storage.retry import DEFAULT_RETRY

from transforms.storage.paths import bucket_and_key
from transforms.storage.store import Entry, Opened, gathered

_READ_BYTES = 4 << 20
_ERRNOS = {401: errno.EACCES, 403: errno.EACCES, 404: errno.ENOENT}


@contextmanager
def _errors(path: str) -> Iterator[None]:
    try:
        yield
    except (GoogleAPIError, GoogleAuthError) as error:
        number = _ERRNOS.get(getattr(error, "code", 0), errno.EIO)
        raise OSError(number, str(error), path) from error


def _entry(blob: Any) -> Entry:
    path = f"gs://{blob.bucket.name}/{blob.name}"
    return Entry(path, blob.size, f"{blob.generation}-{blob.crc32c}")


class Gcs:
    def __init__(self, options: Any) -> None:
        if os.getenv("STORAGE_EMULATOR_HOST"):
            self._client = Client.create_anonymous_client()
            return
        from apache_beam.io.gcp.gcsio import create_storage_client
        from apache_beam.options.pipeline_options import GoogleCloudOptions, PipelineOptions

        options = PipelineOptions([]) if options is None else options
        self._client = create_storage_client(
            options, not options.view_as(GoogleCloudOptions).no_auth
        )

    def _blob(self, path: str) -> Any:
        bucket, key = bucket_and_key(path)
        if not key:
            raise FileNotFoundError(errno.ENOENT, "a bucket is no object", path)
        return self._client.bucket(bucket).blob(key)

    def _loaded(self, path: str) -> Any:
        blob = self._blob(path)
        with _errors(path):
            blob.reload()
        return blob

    def stat(self, path: str) -> Entry:
        return _entry(self._loaded(path))

    def list(self, prefix: str) -> Iterator[Entry]:
        bucket, key = bucket_and_key(prefix)
        with _errors(prefix):
            yield from map(_entry, self._client.list_blobs(bucket, prefix=key))

    @contextmanager
    def open(self, path: str) -> Iterator[Opened]:
        blob = self._loaded(path)
        is_encoded = blob.content_encoding == "gzip"
        with _errors(path):
            # Raw, because the server would unpack an encoded object and then ignore any range.
            if blob.size <= _READ_BYTES:
                yield Opened(io.BytesIO(blob.download_as_bytes(raw_download=True)), is_encoded)
            else:
                with blob.open("rb", chunk_size=_READ_BYTES, raw_download=True) as file:
                    yield Opened(file, is_encoded)

    def write(self, path: str, blocks: Iterable[bytes], tag: str) -> str:
        blob = self._blob(path)
        with gathered(blocks) as (file, size), _errors(path):
            blob.upload_from_file(file, size=size, retry=DEFAULT_RETRY)
        return _entry(blob).stamp

    def delete(self, path: str) -> None:
        with _errors(path):
            self._blob(path).delete()
