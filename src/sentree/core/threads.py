"""How many threads we may use, and running work on them. No pool outlives a call, so forking is safe."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from numbers import Integral
from pathlib import Path
from typing import TypeVar

from sentree.core.errors import InputError

T = TypeVar("T")
R = TypeVar("R")
_CGROUP = Path("/sys/fs/cgroup")


def thread_count(threads: int | None) -> int:
    """`threads`, checked; or for None, the least of the affinity, the container's quota and OMP_NUM_THREADS."""
    if threads is not None:
        if not isinstance(threads, Integral) or threads < 1:
            raise InputError(f"threads must be a whole number of at least 1, not {threads!r}")
        return int(threads)
    limits = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    with suppress(ValueError):
        limits.append(int(os.environ.get("OMP_NUM_THREADS", "").split(",")[0]))
    for files in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):
            quota, period = " ".join((_CGROUP / name).read_text() for name in files).split()
            limits.append(math.ceil(int(quota) / int(period)))
    return min(limit for limit in limits if limit > 0)


def ordered_map(function: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    """`map` on several threads: in order, and reading only a few items ahead.

    If `items` fails, the results for all that it gave before come out first.
    """
    items = iter(items)
    if threads == 1:
        yield from map(function, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads, thread_name_prefix="sentree")
    running: deque[Future[R]] = deque()
    try:
        while True:
            try:
                running.append(pool.submit(function, next(items)))
            except Exception as error:
                while running:
                    yield running.popleft().result()
                if isinstance(error, StopIteration):
                    return
                raise
            if len(running) > 2 * threads:
                yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
