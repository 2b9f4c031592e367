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
