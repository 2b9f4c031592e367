"""How many worker processes this machine, or this container, can carry."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

_CGROUP = Path("/sys/fs/cgroup")
# A worker takes a few seconds to start, and must have several times that to do.
_SECONDS_A_WORKER = 5


def _limit(*files: str) -> list[int]:
    """Reads a cgroup's numbers, of version 2 or 1; there are none where it sets no limit."""
    with suppress(OSError, ValueError):
        numbers = [int(word) for file in files for word in (_CGROUP / file).read_text().split()]
        return numbers if min(numbers) > 0 else []
    return []


def cores() -> int:
    count = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    quota = _limit("cpu.max") or _limit("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us")
    if quota:
        allowed, period = quota
        count = min(count, max(allowed // period, 1))
    return count


def free_bytes() -> int:
    own = psutil.Process().memory_info().rss
    limits = _limit("memory.max") or _limit("memory/memory.limit_in_bytes")
    return min([psutil.virtual_memory().available, *(limit - own for limit in limits)])


def workers_for(seconds: float, bytes_a_worker: int) -> int:
    """Gives the workers for so many seconds of work. With 1, the job stays in its own process."""
    return max(min(cores(), free_bytes() // bytes_a_worker, int(seconds / _SECONDS_A_WORKER)), 1)
