import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# No test may look for real credentials.
os.environ.update(
    AWS_EC2_METADATA_DISABLED="true",
    AWS_ACCESS_KEY_ID="dummy-key",
    AWS_SECRET_ACCESS_KEY="dummy-secret",
    OMP_NUM_THREADS="1",
)


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora; docs/development.md lists what it holds."""
    folder = os.environ.get("PRODROP_CORPORA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("the public corpora are absent: PRODROP_CORPORA names no folder")
    return Path(folder).resolve()


@pytest.fixture
def small_chunks(monkeypatch):
    """Makes a job in this process cut and pack at a hundredth of the usual sizes."""
    monkeypatch.setattr("transforms.reading.pieces.PIECE_WORDS", 500)
    monkeypatch.setattr("transforms.reading.planning.PACK_WORDS", 1_000)
    monkeypatch.setattr("transforms.storage.BLOCK_BYTES", 10_000)


@pytest.fixture(scope="session")
def store(tmp_path_factory):
    from servers import s3_server

    with s3_server(tmp_path_factory.mktemp("s3")) as store:
        yield store


@pytest.fixture(scope="session")
def gcs_store():
    from servers import gcs_server

    with gcs_server() as store:
        yield store


def _reached_by_variables(store, monkeypatch):
    from transforms.storage.stores import _connect

    for name, value in store.variables.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr("apache_beam.io.filesystems.FileSystems._pipeline_options", None)
    _connect.cache_clear()
    return store


@pytest.fixture
def s3(store, monkeypatch):
    """The S3 server, reached as the docs say: by the standard variables, with no flag."""
    return _reached_by_variables(store, monkeypatch)


@pytest.fixture
def gcs(gcs_store, monkeypatch):
    return _reached_by_variables(gcs_store, monkeypatch)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Under `.ci/run`, a test that skips for want of anything but the corpora has failed."""
    report = yield
    is_strict = os.environ.get("PRODROP_STRICT_SKIPS")
    if is_strict and report.skipped and "corpora are absent" not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"skipped: {report.longrepr}"
    return report
