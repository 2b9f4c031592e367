import os

import pytest

from pipelines.runtime.pool import map_on_cores
from schemas.errors import ProdropError


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr("pipelines.runtime.capacity.cores", lambda: 2)
    monkeypatch.setattr("pipelines.runtime.capacity.free_bytes", lambda: 1 << 40)


def where(task):
    return task, os.getpid()


def test_one_task_stays_here_and_more_come_back_in_order_from_workers():
    assert list(map_on_cores(where, [0])) == [(0, os.getpid())]
    tasks, processes = zip(*map_on_cores(where, range(20)), strict=True)
    assert tasks == tuple(range(20))
    assert os.getpid() not in processes


def test_a_worker_that_dies_is_an_error():
    with pytest.raises(ProdropError, match="a worker process died"):
        list(map_on_cores(os._exit, [1, 1]))
