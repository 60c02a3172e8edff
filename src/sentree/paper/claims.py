"""The paper's claims, each judged from the results. A claim whose runs are missing is left out."""

from collections.abc import Iterator
from typing import NamedTuple

from sentree.paper import intervals, published
from sentree.paper.intervals import FAILS, HOLDS, OPEN
from sentree.paper.results import Results
from sentree.paper.systems import EMBEDDING_MODELS, TAGGED_MODELS, named, retagged

# Section 5.2: who beats whom, and whether it names the margin too.
_WINS = [
    ("TG-RNN", "RNN", True),
    ("TE-RNN", "RNN", True),
    ("TE-RNTN", "RNTN", True),
    ("TE-RNN", "TG-RNN", False),
    ("TG-RNN", "RNTN", False),
    ("TG-RNN", "MV-RNN", False),
    ("TG-RNN", "AdaMC-RNN", True),
    ("TG-RNN", "AdaMC-RNTN", False),
    ("TE-RNTN", "AdaMC-RNTN", True),
    ("TE-RNTN", "CNN", False),
    ("TE-RNTN", "DCNN", False),
    ("TE-RNTN", "Para-Vec", False),
    ("DRNN", "TE-RNTN", False),
]
# Section 5.3.
_SMALLER = [
    *((ours, theirs) for ours in ("TG-RNN", "TE-RNN") for theirs in ("RNTN", "AdaMC-RNN", "AdaMC-RNTN")),
    ("TE-RNTN", "DRNN"),
]


class Claim(NamedTuple):
    claim: str
    measured: str
    verdict: str


def judge(results: Results) -> list[Claim]:
    kinds = _levels, _wins, _rank, _syntax, _settings, _sizes, _tags
    return [claim for kind in kinds for claim in kind(results)]


def _levels(results: Results) -> Iterator[Claim]:
    for name in TAGGED_MODELS:
        if results.has(named(name)):
            measures = {"five": "test fine", "two": "test binary"}
            for (classes, measure), figure in zip(measures.items(), published.ACCURACY[name], strict=True):
                found = intervals.mean(results.hits(named(name), measure))
                yield Claim(
                    f"{name} reaches {figure} in {classes} classes", found.show(), found.above(figure)
                )


def _wins(results: Results) -> Iterator[Claim]:
    for winner, loser, by_margin in _WINS:
        if results.has(named(winner), named(loser)):
            gain = results.gain(named(winner), named(loser))
            yield Claim(f"{winner} beats {loser}", gain.show("+"), gain.above(0))
            if by_margin:
                margin = published.ACCURACY[winner][0] - published.ACCURACY[loser][0]
                yield Claim(f"{winner} beats {loser} by {margin:.1f}", gain.show("+"), gain.above(margin))


def _rank(results: Results) -> Iterator[Claim]:
    ours, others = named("TE-RNTN"), [named(name) for name in published.ACCURACY if name != "TE-RNTN"]
    if results.has(ours, *others):
        verdicts = [results.gain(ours, other).above(0) for other in others]
        ahead, behind = verdicts.count(FAILS), verdicts.count(HOLDS)
        yield Claim(
            "At most one of the other systems beats TE-RNTN",
            f"{ahead} clearly ahead, {behind} clearly behind, {verdicts.count(OPEN)} too close to tell",
            FAILS if ahead > 1 else HOLDS if behind >= len(others) - 1 else OPEN,
        )


def _syntax(results: Results) -> Iterator[Claim]:
    for name in TAGGED_MODELS:
        if results.has(named(name), shuffled := retagged(name, "shuffled")):
            gain = results.gain(named(name), shuffled)
            yield Claim(f"Syntax helps {name}: true tags beat shuffled ones", gain.show("+"), gain.above(0))


def _settings(results: Results) -> Iterator[Claim]:
    for name, best in published.BEST_SETTING.items():
        if not (sweep := results.swept(name)):
            continue
        symbol, others = "k" if name == "TG-RNN" else "d_e", [value for value in sweep if value != best]
        rival = max(others, key=lambda value: results.hits(sweep[value], "dev fine").mean())
        gain = results.gain(sweep[best], sweep[rival])
        # To be the best it must beat every other setting. It fails only against the one that dev chose.
        beats_all = all(results.gain(sweep[best], sweep[value]).above(0) == HOLDS for value in others)
        yield Claim(
            f"{name} is best at {symbol} = {best}",
            f"{gain.show('+')} against {rival}, the best of the rest on dev",
            HOLDS if beats_all else FAILS if gain.above(0) == FAILS else OPEN,
        )
        if symbol == "d_e":
            gain = results.gain(sweep[best], sweep[max(sweep)])
            yield Claim(
                f"Wide tags harm {name}: d_e = {best} beats {max(sweep)}", gain.show("+"), gain.above(0)
            )


def _sizes(results: Results) -> Iterator[Claim]:
    for pair in _SMALLER:
        if results.has(*map(named, pair)):
            ours, theirs = (results.runs(named(name))[0].parameters or 0 for name in pair)
            verdict = HOLDS if ours < theirs else FAILS
            yield Claim(
                "{} is smaller than {}".format(*pair), f"{ours:,} against {theirs:,} weights", verdict
            )


def _tags(results: Results) -> Iterator[Claim]:
    counts = list(results.phrase_tags().values())
    covered = sum(counts[:6]) / max(1, sum(counts))
    yield Claim("Six tags cover over 95% of phrases", f"{covered:.1%}", HOLDS if covered > 0.95 else FAILS)
    for name in EMBEDDING_MODELS:  # The paper does not say which.
        seeds = len(results.runs(named(name)))
        for tag, neighbours in published.NEIGHBOURS.items():
            if found := results.neighbours(named(name), tag):
                place = "the nearest tag" if len(neighbours) == 1 else "one of the two nearest tags"
                for other in neighbours:
                    often = intervals.share(found[other], seeds)
                    yield Claim(
                        f"In most seeds of {name}, `{other}` is {place} to `{tag}`",
                        f"{found[other]} of {seeds} seeds ({often.low:.0f}% to {often.high:.0f}%)",
                        often.above(50),
                    )
