"""95% confidence intervals, and the verdicts that follow from them. Accuracies are in percent."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Hits = NDArray[np.float64]  # [seeds, sentences]: 100 where a run is right, and 0 where it is wrong.
HOLDS, FAILS, OPEN = "holds", "does not hold", "not settled"


class Interval(NamedTuple):
    """With too few seeds to tell, the ends are infinite."""

    value: float
    low: float
    high: float

    def above(self, threshold: float) -> str:
        """The verdict on a claim that the true value is over `threshold`."""
        return HOLDS if self.low > threshold else FAILS if self.high <= threshold else OPEN

    def show(self, sign: str = "") -> str:
        if math.isinf(self.low):
            return f"{self.value:{sign}.1f} (one seed: no interval)"
        return f"{self.value:{sign}.1f} ({self.low:{sign}.1f} to {self.high:{sign}.1f})"


def mean(hits: Hits) -> Interval:
    """Accuracy on these very sentences, as a published figure is, over all seeds that might be drawn."""
    accuracies = hits.mean(axis=1)
    if len(hits) < 2:
        return _around(accuracies[0], math.inf)
    return _around(accuracies.mean(), stats.t.ppf(0.975, len(hits) - 1) * stats.sem(accuracies))


def difference(ours: Hits, theirs: Hits, *, exact: tuple[bool, bool] = (False, False)) -> Interval:
    """How much better the first system is, over all seeds and all sentences that might be drawn.

    Seeds and sentences are crossed random effects, and sentences are paired. `exact` marks a system that
    draws no random numbers, of which one run tells all.
    """
    by_sentence = ours.mean(axis=0) - theirs.mean(axis=0)
    seeded = [hits for hits, fixed in zip((ours, theirs), exact, strict=True) if not fixed]
    if len(by_sentence) < 2 or any(len(hits) < 2 for hits in seeded):
        return _around(by_sentence.mean(), math.inf)
    terms = [(stats.sem(by_sentence) ** 2, len(by_sentence) - 1)]
    variance = terms[0][0]
    for hits in seeded:
        terms.append((stats.sem(hits.mean(axis=1)) ** 2, len(hits) - 1))
        variance += max(0, terms[-1][0] - _noise(hits))
    if not variance:
        return _around(by_sentence.mean(), 0)
    freedom = max(1, variance**2 / sum(term**2 / degrees for term, degrees in terms))  # Satterthwaite's.
    return _around(by_sentence.mean(), stats.t.ppf(0.975, freedom) * math.sqrt(variance))


def share(count: int, total: int) -> Interval:
    """Clopper and Pearson's interval."""
    low, high = stats.binomtest(count, total).proportion_ci()
    return Interval(100 * count / total, 100 * low, 100 * high)


def _noise(hits: Hits) -> float:
    """The variance of the mean that comes of runs differing sentence by sentence. Both terms hold it."""
    seeds, sentences = hits.shape
    residual = hits - hits.mean(axis=0) - hits.mean(axis=1, keepdims=True) + hits.mean()
    return np.square(residual).sum() / ((seeds - 1) * (sentences - 1)) / hits.size


def _around(value: float, reach: float) -> Interval:
    return Interval(float(value), float(value - reach), float(value + reach))
