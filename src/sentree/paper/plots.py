"""The report's plots. Each is None if nothing that it shows has been run."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.spatial.distance import pdist, squareform

from sentree.paper import intervals, published, systems
from sentree.paper.intervals import Interval
from sentree.paper.results import Results
from sentree.paper.systems import named, retagged
from sentree.paper.tables import FIGURES
from sentree.views.palette import BORDER, INK, LOOKS, MUTED

BLUE, ORANGE = LOOKS["very positive"].line, LOOKS["very negative"].line
_ACCURACY = "five-class accuracy (%)"


def accuracy(results: Results) -> Figure | None:
    """Table 1: every run, beside the published figure."""
    if not (shown := [system for system in systems.TABLE_1 if results.has(system)]):
        return None
    figure, (axes,) = _panels(1, height=1.3 + 0.3 * len(shown))
    for row, system in enumerate(shown):
        each = results.hits(system).mean(axis=1)
        marks = axes.plot(each, [row] * len(each), "o", color=BLUE, alpha=0.3, markersize=4, label="one seed")
        marks += axes.plot(
            each.mean(), row, "|", color=BLUE, markersize=13, markeredgewidth=2.5, label="mean"
        )
        theirs = FIGURES.get(system.name, [math.nan])[0]
        marks += axes.plot(theirs, row, "D", color=ORANGE, fillstyle="none", label="published")
    axes.set_yticks(range(len(shown)), [system.name for system in shown])
    axes.set(xlabel=f"Test {_ACCURACY}", ylim=(len(shown) - 0.5, -0.5))
    figure.legend(handles=marks, loc="outside upper center", ncols=3, frameon=False)
    return figure


def gains(results: Results) -> Figure | None:
    """What tags gain, beside what the paper says that they gain."""
    if not (names := [n for n, plain in systems.UNTAGGED.items() if results.has(named(n), named(plain))]):
        return None
    figure, (axes,) = _panels(1, height=1.4 + 0.55 * len(names))
    axes.axvline(0, color=MUTED, linewidth=1)
    for row, name in enumerate(names):
        plain, shuffled = systems.UNTAGGED[name], retagged(name, "shuffled")
        _whisker(axes, results.gain(named(name), named(plain)), row - 0.12, "o", BLUE, "over no tags")
        if results.has(shuffled):
            _whisker(axes, results.gain(named(name), shuffled), row + 0.12, "s", MUTED, "over shuffled tags")
        if name in published.ACCURACY:
            theirs = FIGURES[name][0] - FIGURES[plain][0]
            axes.plot(theirs, row - 0.12, "D", color=ORANGE, fillstyle="none", label="published")
    axes.set_yticks(range(len(names)), names)
    axes.set(xlabel="Gain in test accuracy (points), with 95% interval", ylim=(len(names) - 0.5, -0.5))
    _legend(figure)
    return figure


def sweeps(results: Results, symbol: str, names: Sequence[str]) -> Figure | None:
    """Figure 5 or 6."""
    if not (swept := {name: sweep for name in names if (sweep := results.swept(name))}):
        return None
    figure, panels = _panels(len(swept), height=3.6)
    for axes, (name, sweep) in zip(panels, swept.items(), strict=True):
        for split, colour, style in [("test", BLUE, "o-"), ("dev", MUTED, ".--")]:
            points = [intervals.mean(results.hits(system, f"{split} fine")) for system in sweep.values()]
            value, low, high = np.array(points).T
            axes.plot(list(sweep), value, style, color=colour, label=f"{split}, with 95% band")
            axes.fill_between(list(sweep), low, high, color=colour, alpha=0.15, linewidth=0)
        best = published.BEST_SETTING[name], FIGURES[name][0]
        axes.plot(*best, "D", color=ORANGE, fillstyle="none", label="published best")
        axes.set(title=name, xlabel=symbol, xticks=list(sweep))
    panels[0].set_ylabel(_ACCURACY.capitalize())
    _legend(figure)
    return figure


def tag_map(results: Results) -> Figure | None:
    """Classical scaling of the distances between tags. Seeds share no axes, but distances can be averaged."""
    names = [name for name in systems.EMBEDDING_MODELS if results.has(named(name))]
    if not (names := [name for name in names if len(results.runs(named(name))[0].tag_vectors) > 2]):
        return None
    figure, panels = _panels(len(names), height=4.6 * len(names), stacked=True)
    for axes, name in zip(panels, names, strict=True):
        runs = results.runs(named(name))
        tags = list(runs[0].tag_vectors)
        squares = squareform(np.mean([pdist([*run.tag_vectors.values()]) ** 2 for run in runs], axis=0))
        centring = np.eye(len(tags)) - 1 / len(tags)
        values, directions = np.linalg.eigh(-centring @ squares @ centring / 2)
        places = directions[:, [-1, -2]] * np.sqrt(np.abs(values[[-1, -2]]))
        colours = [ORANGE if tag in results.phrase_tags() else BLUE for tag in tags]
        axes.scatter(places[:, 0], places[:, 1], s=14, color=colours)
        kept = values[-2:].sum() / values.sum()
        axes.set(title=f"{name}: two axes hold {kept:.0%} of the variance", xticks=[], yticks=[])
        axes.margins(0.08)
        _label_apart(axes, places, [tag if tag[0].isalpha() else f"“{tag}”" for tag in tags], colours)
    return figure


def _label_apart(axes: Axes, places: np.ndarray, labels: list[str], colours: list[str]) -> None:
    """Put each label at the nearest spot that no other label or point takes."""
    low, size = places.min(axis=0), np.ptp(places, axis=0) + 1e-12
    taken = list((places - low) / size)
    label_size, turns = np.array([0.062, 0.05]), np.linspace(0, 2 * np.pi, 12, endpoint=False)
    steps = [
        label_size * ring * np.array([np.sin(t), np.cos(t)]) for ring in (0.8, 1.3, 2, 3, 4, 5) for t in turns
    ]
    for at, (label, colour) in enumerate(zip(labels, colours, strict=True)):
        room = np.where(np.arange(len(taken)) < len(labels), 0.55, 1)[:, None] * label_size
        spots = [taken[at] + step for step in steps]
        spot = next((s for s in spots if (np.abs(s - taken) >= room).any(axis=1).all()), spots[0])
        taken.append(spot)
        line = {"arrowstyle": "-", "color": colour, "linewidth": 0.4, "alpha": 0.5, "shrinkA": 0}
        style: dict[str, Any] = {"color": colour, "size": 8, "ha": "center", "va": "center"}
        axes.annotate(label, tuple(places[at]), tuple(low + spot * size), arrowprops=line, **style)


def _panels(count: int, *, height: float, stacked: bool = False) -> tuple[Figure, list[Axes]]:
    figure = Figure((7.5, height), dpi=130, layout="constrained")
    shape = (count, 1) if stacked else (1, count)
    panels = list(figure.subplots(*shape, sharey=not stacked, squeeze=False).flat)
    for axes in panels:
        axes.grid(color=BORDER)
        axes.set_axisbelow(True)
        axes.spines[:].set_color(BORDER)
        axes.tick_params(length=0, labelcolor=INK)
    return figure, panels


def _whisker(axes: Axes, found: Interval, row: float, marker: str, colour: str, label: str) -> None:
    axes.plot(found.value, row, marker, color=colour, label=label)
    if math.isfinite(found.low):
        axes.plot([found.low, found.high], [row, row], color=colour)


def _legend(figure: Figure) -> None:
    marks, labels = figure.axes[0].get_legend_handles_labels()
    once = dict(zip(labels, marks, strict=True))
    figure.legend(once.values(), once, loc="outside upper center", ncols=len(once), frameon=False)
