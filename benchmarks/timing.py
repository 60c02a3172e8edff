"""What the parts of `benchmarks.speed` share: the inputs, the clock and the figures."""

import functools
import gc
import re
import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from sentree import Analyzer, Tree, read_trees

WARM_UP = ["Loads the kernels, and builds the speller's tabels.", "It isn't one of the timed texts!"] * 20
_ESCAPES = {"-LRB- ": "(", " -RRB-": ")", "`` ": '"', " ''": '"', "` ": "'", "\\": ""}


class Setup(NamedTuple):
    """`sst` is the folder of the treebank's three files. `quick` only shows that everything runs."""

    sst: Path
    quick: bool

    def rounds(self, full: int) -> int:
        return 1 if self.quick else full

    def trees(self) -> list[Tree]:
        return read_trees(self.sst / "dev.txt")[:300] if self.quick else read_trees(self.sst / "train.txt")

    def texts(self) -> list[str]:
        """SST's sentences as people would type them."""
        others = [] if self.quick else [*read_trees(self.sst / "dev.txt"), *read_trees(self.sst / "test.txt")]
        return [_untokenised(tree.words()) for tree in self.trees() + others]


class Figure(NamedTuple):
    """One measure, with a value for each round."""

    name: str
    values: Sequence[float]
    unit: str
    note: str = ""

    @property
    def median(self) -> float:
        return statistics.median(self.values)


def ratio(name: str, above: Figure, below: Figure, at_least: float | None = None) -> Figure:
    """Round by round, so that a slow spell of the machine falls on both sides."""
    figure = Figure(name, [a / b for a, b in zip(above.values, below.values, strict=True)], "times")
    if at_least is None:
        return figure
    return figure._replace(note=f"aim {at_least:.3g}: {'met' if figure.median >= at_least else 'MISSED'}")


def side_by_side(works: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, list[float]]:
    """Each work's seconds in each round. The works take turns, and none finds our word caches warm."""
    seconds: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(rounds):
        for name, work in works.items():
            forget_words()
            start = time.perf_counter()
            work()
            seconds[name].append(time.perf_counter() - start)
    return seconds


def forget_words() -> None:
    """Empty every cache of tokens. Those that hold a loaded model stay."""
    gc.collect()
    cached = type(functools.cache(int))
    for found in gc.get_objects():
        if type(found) is cached and found.__module__.startswith("sentree."):
            bound = found.cache_parameters()["maxsize"]
            if (bound and bound > 100) or found.__name__ == "_find":
                found.cache_clear()


def score_all(analyzer: Analyzer, texts: Iterable[str], threads: int = 1) -> float:
    """Run `pipe`, which parses and scores every phrase, and read each text's score."""
    return sum(document.score for document in analyzer.pipe(texts, threads=threads))


def _untokenised(words: Sequence[str]) -> str:
    text = " ".join(words)
    for escape, meaning in _ESCAPES.items():
        text = text.replace(escape, meaning)
    return re.sub(r" (?=[.,;:!?%]|n't\b|'(?:s|m|d|re|ve|ll)?(?!\w))|(?<=\$) ", "", text)
