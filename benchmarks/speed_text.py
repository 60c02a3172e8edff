"""Raw text in, sentiment out: beside the peers, one sentence at a time, and stage by stage."""

import multiprocessing
import pkgutil
import random
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import Any
from unittest.mock import patch

import sentree
from benchmarks import peers
from benchmarks.timing import WARM_UP, Figure, Setup, forget_words, ratio, score_all, side_by_side

_AIMS = {"VADER": 1 / 3, "DistilBERT": 100}


def text(setup: Setup) -> Iterator[Figure]:
    texts = setup.texts()
    sample = random.Random(0).sample(texts, 16 if setup.quick else 192)
    systems: dict[str, Callable[[list[str]], object]] = {
        "sentree": partial(score_all, sentree.load()),
        "sentree te-rntn": partial(score_all, sentree.load("te-rntn")),
        **{name: peers.load(name) for name in peers.PEERS},
    }
    rows = {name: sample if name.startswith("DistilBERT") else texts for name in systems}
    for run in systems.values():
        run(WARM_UP)
    works = {name: partial(run, rows[name]) for name, run in systems.items()}
    rates = {}
    for name, seconds in side_by_side(works, setup.rounds(5)).items():
        words = statistics.mean(len(row.split()) for row in rows[name])
        note = f"{'a random ' * (rows[name] is sample)}{len(rows[name]):,} sentences of {words:.1f} words"
        rates[name] = Figure(name, [len(rows[name]) / one for one in seconds], "sentences/s", note)
    yield from rates.values()
    for name in peers.PEERS:
        yield ratio(f"sentree / {name}", rates["sentree"], rates[name], _AIMS.get(name))


def threads(setup: Setup) -> Iterator[Figure]:
    """Two processes share nothing, so they show the most that this machine's two cores give."""
    texts = setup.texts()
    rates: dict[str, list[float]] = {"one thread": [], "two threads": [], "two processes": []}
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        for _ in range(1 + setup.rounds(15)):
            rates["one thread"].append(_rate(texts))
            rates["two threads"].append(_rate(texts, threads=2))
            rates["two processes"].append(sum(pool.map(_rate, [texts, texts])))
    one, two, apart = (Figure(name, values[1:], "sentences/s") for name, values in rates.items())
    yield from (one, two, apart)
    yield ratio("two threads / one", two, one, 1.7)
    yield ratio("two processes / one", apart, one)


def _rate(texts: list[str], threads: int = 1) -> float:
    analyzer = sentree.load()
    forget_words()
    start = time.perf_counter()
    score_all(analyzer, texts, threads)
    return len(texts) / (time.perf_counter() - start)


def latency(setup: Setup) -> Iterator[Figure]:
    analyzer, texts = sentree.load(), setup.texts()[:1000]
    score_all(analyzer, WARM_UP)
    percentiles = []
    for _ in range(setup.rounds(5)):
        forget_words()
        milliseconds = []
        for sentence in texts:
            start = time.perf_counter()
            analyzer(sentence)
            milliseconds.append(1000 * (time.perf_counter() - start))
        percentiles.append(statistics.quantiles(milliseconds, n=100))
    yield Figure("one sentence, median", [cuts[49] for cuts in percentiles], "ms", "aim: under 1")
    yield Figure("one sentence, 99th percentile", [cuts[98] for cuts in percentiles], "ms")


def stages(setup: Setup) -> Iterator[Figure]:
    homes = {
        "tokens and sentences": "analysis.analyzer.segment",
        "word vectors and spelling": "text.vocabulary.Vocabulary.vectors",
        "parser's kernel": "parser.kernels.parse",
        "rest of the parser": "parser.parser.Parser.prepare",
        "cell's kernel": "models.gated_kernels.forward models.paper_kernels.forward",
        "batches and softmax": "models.model.Model.probabilities",
    }
    analyzer, texts, clock = sentree.load(), setup.texts(), StageClock()
    score_all(analyzer, WARM_UP)
    rounds = []
    with ExitStack() as stack:
        for stage, names in homes.items():
            for name in names.split():
                stack.enter_context(clock.watch(stage, f"sentree.{name}"))
        for _ in range(setup.rounds(3)):
            forget_words()
            clock.seconds.clear()
            clock.timed("documents, and the rest", score_all)(analyzer, texts)
            rounds.append(
                {stage: 100 * part / clock.seconds.total() for stage, part in clock.seconds.items()}
            )
    for stage in [*homes, "documents, and the rest"]:
        yield Figure(stage, [shares[stage] for shares in rounds], "% of pipe's time")


class StageClock:
    """The time spent in each watched function, less that in the watched functions that it calls."""

    def __init__(self) -> None:
        self.seconds: Counter[str] = Counter()

    def watch(self, stage: str, name: str) -> Any:
        """A context in which the function of this dotted name is timed."""
        return patch(name, self.timed(stage, pkgutil.resolve_name(name)))

    def timed(self, stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **options: Any) -> Any:
            counted, start = self.seconds.total(), time.perf_counter()
            result = function(*arguments, **options)
            self.seconds[stage] += time.perf_counter() - start - (self.seconds.total() - counted)
            return result

        return call
