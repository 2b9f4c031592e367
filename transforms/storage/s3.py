"""Objects in S3, through boto3.

Beam's S3 filesystem lists no ETags, makes a client for each call, takes three requests to write,
cannot write an empty file, and retries missing credentials for ten minutes.
"""

import errno
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import boto3
from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError

from transforms.storage.paths import bucket_and_key
from transforms.storage.store import Entry, Opened, gathered

_SINGLE_PUT_BYTES = 64 << 20
_ERRNOS = {403: errno.EACCES, 404: errno.ENOENT}
_CONFIG = Config(
    retries={"mode": "standard", "max_attempts": 4},
    connect_timeout=10,
    max_pool_connections=32,
    # Other makers' servers do not all take the trailing checksums that boto3 would add.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


def _at(path: str) -> dict[str, str]:
    return dict(zip(("Bucket", "Key"), bucket_and_key(path), strict=True))


@contextmanager
def _errors(path: str) -> Iterator[None]:
    try:
        yield
    except NoCredentialsError:
        advice = "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE"
        raise OSError(f"{path}: no AWS credentials were found; {advice}") from None
    except ClientError as error:
        number = _ERRNOS.get(error.response.get("ResponseMetadata", {}).get("HTTPStatusCode"))
        raise OSError(number or errno.EIO, str(error), path) from error
    except (BotoCoreError, Boto3Error) as error:
        raise OSError(f"{path}: {error}") from error


class _Download(io.RawIOBase):
    """Streams an object, and asks again from where it is after a seek or a broken connection."""

    def __init__(self, client: Any, path: str) -> None:
        self._client, self._path, self._position = client, path, 0
        self._body: Any = None
        self.response = client.get_object(**_at(path))
        self._body = self.response["Body"]

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        offset += (0, self._position, self.response["ContentLength"])[whence]
        if offset != self._position:
            self._hang_up()
            self._position = offset
        return offset

    def _read(self, size: int) -> bytes:
        if self._body is None:
            rest = {"Range": f"bytes={self._position}-", "IfMatch": self.response["ETag"]}
            self._body = self._client.get_object(**_at(self._path), **rest)["Body"]
        return self._body.read(size)

    def readinto(self, buffer: Any) -> int:
        if self._position >= self.response["ContentLength"]:
            return 0
        with _errors(self._path):
            try:
                data = self._read(len(buffer))
            except BotoCoreError:
                self._hang_up()
                data = self._read(len(buffer))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def _hang_up(self) -> None:
        if self._body is not None:
            self._body.close()
        self._body = None

    def close(self) -> None:
        self._hang_up()
        super().close()


class S3:
    def __init__(self, options: Any) -> None:
        settings: dict[str, Any] = {}
        if options is not None:
            from apache_beam.io.aws.clients.client_options import get_client_kwargs
            from apache_beam.options.pipeline_options import S3Options

            settings = get_client_kwargs(options, S3Options)
        settings["region_name"] = settings.get("region_name") or os.getenv("AWS_REGION")
        with _errors("s3://"):
            self._client = boto3.Session().client("s3", config=_CONFIG, **settings)

    @contextmanager
    def _finding(self, path: str) -> Iterator[None]:
        """S3 refuses, rather than misses, an absent key unless the whole bucket may be listed."""
        bucket, key = bucket_and_key(path)
        if not key:
            raise FileNotFoundError(errno.ENOENT, "a bucket is no object", path)
        try:
            with _errors(path):
                yield
        except PermissionError:
            with _errors(path):
                near = self._client.list_objects_v2(Bucket=bucket, Prefix=key, MaxKeys=1)
            if any(each["Key"] == key for each in near.get("Contents", ())):
                raise
            raise FileNotFoundError(errno.ENOENT, "no such object", path) from None

    def stat(self, path: str) -> Entry:
        with self._finding(path):
            head = self._client.head_object(**_at(path))
        return Entry(path, head["ContentLength"], head["ETag"].strip('"'))

    def list(self, prefix: str) -> Iterator[Entry]:
        bucket, key = bucket_and_key(prefix)
        pages = self._client.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=key)
        with _errors(prefix):
            for page in pages:
                for each in page.get("Contents", ()):
                    path = f"s3://{bucket}/{each['Key']}"
                    yield Entry(path, each["Size"], each["ETag"].strip('"'))

    @contextmanager
    def open(self, path: str) -> Iterator[Opened]:
        with self._finding(path):
            download = _Download(self._client, path)
        with io.BufferedReader(download) as file:
            yield Opened(file, "gzip" in download.response.get("ContentEncoding", ""))

    def write(self, path: str, blocks: Iterable[bytes], tag: str) -> str:
        with gathered(blocks) as (file, size), _errors(path):
            if size <= _SINGLE_PUT_BYTES:
                return self._client.put_object(**_at(path), Body=file.read())["ETag"].strip('"')
            self._client.upload_fileobj(file, **_at(path))
        return self.stat(path).stamp

    def delete(self, path: str) -> None:
        with _errors(path):
            self._client.delete_object(**_at(path))
