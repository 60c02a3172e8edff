import itertools
import os
import threading

import pytest

from sentree import SentreeError
from sentree.core import threads
from sentree.core.threads import ordered_map, thread_count


@pytest.mark.parametrize(
    ("omp", "files", "expected"),
    [
        ("", {}, 8),
        ("3", {}, 3),
        ("2,4", {}, 2),
        ("64", {}, 8),
        ("0", {}, 8),
        ("many", {}, 8),
        ("", {"cpu.max": "250000 100000\n"}, 3),
        ("", {"cpu.max": "max 100000\n"}, 8),
        ("", {"cpu/cpu.cfs_quota_us": "50000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 1),
        ("", {"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 8),
    ],
)
def test_the_default_is_the_least_of_affinity_quota_and_environment(
    tmp_path, monkeypatch, omp, files, expected
):
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(threads, "_CGROUP", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(8), raising=False)
    monkeypatch.setenv("OMP_NUM_THREADS", omp)
    assert thread_count(None) == expected
    assert thread_count(12) == 12


@pytest.mark.parametrize("bad", [0, -1, 1.5, "2"])
def test_a_bad_count_is_refused(bad):
    with pytest.raises(SentreeError, match="whole number"):
        thread_count(bad)


def test_results_keep_their_order_when_a_later_item_finishes_first():
    second_done = threading.Event()

    def work(item):
        assert item or second_done.wait(60)
        second_done.set()
        return item

    assert list(ordered_map(work, range(20), 2)) == list(range(20))


@pytest.mark.parametrize("count", [1, 3])
def test_it_reads_little_ahead_and_keeps_to_its_threads_and_leaves_none(count):
    before, items = set(threading.enumerate()), itertools.count()
    results = ordered_map(lambda _: threading.get_ident(), items, count)
    assert len(set(itertools.islice(results, 50))) <= count
    results.close()
    assert next(items) <= 50 + 4 * count + 1
    assert set(threading.enumerate()) <= before


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("in_items", [True, False])
def test_all_before_a_failure_comes_out(count, in_items):
    def fragile(item):
        return item + 0 // (item - 10)

    function, items = (int, map(fragile, range(20))) if in_items else (fragile, range(20))
    found = []
    with pytest.raises(ZeroDivisionError):
        found.extend(ordered_map(function, items, count))
    assert found == list(range(10))


def test_two_items_run_at_once_on_two_threads():
    both = threading.Barrier(2, timeout=60)
    assert sorted(ordered_map(lambda _: both.wait(), range(2), 2)) == [0, 1]
