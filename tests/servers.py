"""Servers on loopback: SeaweedFS for S3, an emulator for GCS, and Dask with two workers."""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from jobs import ROOT, is_result, wait_for

KEY, SECRET = "test-key", "not-a-real-secret"
READER = "test-reader"  # a key that may read objects, but not list them


def _free_ports(count):
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [each.getsockname()[1] for each in sockets]


@contextmanager
def _running(command, log, **options):
    with open(log, "ab") as file:
        process = subprocess.Popen(command, stdout=file, stderr=file, **options)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


class Store:
    """The bucket `corpus` of an S3 server."""

    url = "s3://corpus"

    def __init__(self, process, port):
        self.process = process
        endpoint = f"http://127.0.0.1:{port}"
        self.variables = {
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_REGION": "us-east-1",
        }
        self.flags = [
            f"--s3_endpoint_url={endpoint}",
            f"--s3_access_key_id={KEY}",
            f"--s3_secret_access_key={SECRET}",
            "--s3_region_name=us-east-1",
        ]
        self.client = boto3.client(
            "s3",
            "us-east-1",
            endpoint_url=endpoint,
            aws_access_key_id=KEY,
            aws_secret_access_key=SECRET,
            config=Config(retries={"max_attempts": 0}),
        )

    def is_ready(self):
        assert self.process.poll() is None, "SeaweedFS has stopped"
        with suppress(BotoCoreError, ClientError):
            self.client.create_bucket(Bucket="corpus")
        with suppress(BotoCoreError, ClientError):
            return self.put("ready", b"x" * 5_000)

    def put(self, key, data, encoding=None):
        headers = {"ContentEncoding": encoding} if encoding else {}
        self.client.put_object(Bucket="corpus", Key=key, Body=data, **headers)
        return f"s3://corpus/{key}"

    def get(self, key):
        return self.client.get_object(Bucket="corpus", Key=key)["Body"].read()

    def names(self, folder):
        found = self.client.list_objects_v2(Bucket="corpus", Prefix=f"{folder}/").get(
            "Contents", []
        )
        return [each["Key"].removeprefix(f"{folder}/") for each in found]

    def results(self, folder):
        return {
            name: self.get(f"{folder}/{name}") for name in filter(is_result, self.names(folder))
        }


@contextmanager
def s3_server(folder):
    weed = shutil.which("weed")
    if not weed:
        pytest.skip("SeaweedFS is absent: there is no `weed` on PATH")
    credentials = [{"accessKey": KEY, "secretKey": SECRET}]
    identity = {"name": "test", "credentials": credentials, "actions": ["Admin", "Read", "Write"]}
    reader = {"name": "reader", "credentials": [{"accessKey": READER, "secretKey": SECRET}]}
    identities = [identity, reader | {"actions": ["Read"]}]
    (folder / "s3.json").write_text(json.dumps({"identities": identities}))
    services = ("master", "volume", "filer", "s3")
    names = [f"{service}.port{kind}" for service in services for kind in ("", ".grpc")]
    ports = dict(zip(names, _free_ports(len(names)), strict=True))
    command = [
        weed,
        "server",
        "-s3",
        f"-dir={folder}",
        f"-s3.config={folder / 's3.json'}",
        "-s3.port.iceberg=0",
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        "-master.telemetry=false",
        "-master.volumeSizeLimitMB=64",
        "-volume.max=100",
        "-volume.minFreeSpace=0",
        *(f"-{name}={port}" for name, port in ports.items()),
    ]
    with _running(command, folder / "log", cwd=folder) as process:
        store = Store(process, ports["s3.port"])
        wait_for(store.is_ready)
        yield store


class GcsStore(Store):
    """The bucket `corpus` of the emulator."""

    url = "gs://corpus"

    def __init__(self, port):
        from google.auth.credentials import AnonymousCredentials
        from google.cloud.storage import Client

        endpoint = f"http://127.0.0.1:{port}"
        self.variables = {"STORAGE_EMULATOR_HOST": endpoint}
        client = Client("test", AnonymousCredentials(), client_options={"api_endpoint": endpoint})
        self.bucket = client.bucket("corpus")

    def put(self, key, data, encoding=None):
        blob = self.bucket.blob(key)
        blob.content_encoding = encoding
        blob.upload_from_string(data)
        return f"{self.url}/{key}"

    def get(self, key):
        return self.bucket.blob(key).download_as_bytes()

    def names(self, folder):
        blobs = self.bucket.list_blobs(prefix=f"{folder}/")
        return [blob.name.removeprefix(f"{folder}/") for blob in blobs]


@contextmanager
def gcs_server():
    from gcp_storage_emulator.server import create_server

    (port,) = _free_ports(1)
    server = create_server("127.0.0.1", port, in_memory=True, default_bucket="corpus")
    server.start()
    try:
        yield GcsStore(port)
    finally:
        server.stop()


@contextmanager
def dask_cluster(folder):
    """Yields the flags that send a job there, and the two workers."""
    from distributed import Client

    address = f"tcp://127.0.0.1:{_free_ports(1)[0]}"
    dask = [sys.executable, "-m", "dask"]
    local = ["--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    worker = [*dask, "worker", address, *local, "--host=127.0.0.1", "--nthreads=1", "--no-nanny"]
    options = {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(ROOT)}}
    with ExitStack() as stack:
        _, *workers = (
            stack.enter_context(_running(command, folder / "log", **options))
            for command in ([*dask, "scheduler", f"--host={address}", *local], worker, worker)
        )
        with Client(address, timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield ["--runner=DaskRunner", f"--dask_client_address={address}"], workers
