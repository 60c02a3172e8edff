"""Run jobs one a core, each on one thread, and tell how long is left."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from sentree.core.errors import SentreeError, TrainingError


class Job(NamedTuple):
    name: str
    seconds: float  # Expected, on one core.
    work: Callable[[], str | None]  # Picklable. It saves its own result, and may say a few words about it.


class Finished(NamedTuple):
    job: Job
    seconds: float
    words: str
    failed: bool


def run_jobs(jobs: Sequence[Job], workers: int) -> Iterator[Finished]:
    """Yield each job as it ends. The longest start first, so that the cores finish together."""
    jobs = sorted(jobs, key=lambda job: -job.seconds)
    if min(workers, len(jobs)) <= 1:
        yield from map(_do, jobs)
        return
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(min(workers, len(jobs)), multiprocessing.get_context("spawn"), _start_worker)
    try:
        running: set[Future[Finished]] = {pool.submit(_do, job) for job in jobs}
        while running:
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)
    except BrokenProcessPool:
        raise TrainingError(
            "a worker was killed, perhaps for lack of memory; run the command again with fewer --threads"
        ) from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()
        pool.shutdown(cancel_futures=True)


class Forecast:
    """The time left: what the jobs were expected to take, scaled by how those that ended compare."""

    _DOUBT = 20.0  # Seconds of evidence that the expectations are worth.

    def __init__(self, jobs: Sequence[Job], workers: int) -> None:
        self._total, self._workers, self._jobs = sum(job.seconds for job in jobs), workers, len(jobs)
        self._expected = self._taken = 0.0

    def record(self, finished: Finished) -> None:
        self._jobs -= 1
        if finished.failed:  # It tells nothing of this machine's pace.
            self._total -= finished.job.seconds
        else:
            self._expected += finished.job.seconds
            self._taken += finished.seconds

    def seconds_left(self, elapsed: float) -> float:
        """`elapsed` is the time since the first job began, so running jobs get credit too."""
        pace = (self._taken + self._DOUBT) / (self._expected + self._DOUBT)
        waiting = (self._total - self._expected) * pace
        under_way = min(max(elapsed * self._workers - self._taken, 0), waiting / 2)
        return max(0, waiting - under_way) / max(1, min(self._workers, self._jobs))


def _do(job: Job) -> Finished:
    start = time.monotonic()
    try:
        with threadpool_limits(1):
            words, failed = job.work() or "", False
    except Exception as error:  # Hours of other jobs should not end with this one.
        words = str(error) if isinstance(error, SentreeError) else f"{type(error).__name__}: {error}"
        failed = True
    return Finished(job, time.monotonic() - start, words, failed)


def _start_worker() -> None:
    """The parent hears Ctrl-C and stops its workers. If it is killed instead, they follow it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    parent = multiprocessing.parent_process()
    assert parent

    def follow() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=follow, daemon=True).start()
