"""Draw accuracy against speed, for every system that both files name.

    python -m benchmarks.chart speed.json accuracy.json

The first file is from `benchmarks.speed`. The second is {system: {"suite_polarity": 0.8, ...}}.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from sentree import SentreeError
from sentree.core.errors import InputError
from sentree.core.extras import require
from sentree.core.files import read_lines, replacing

_AXES = {"suite_polarity": "Polarity accuracy, cross-domain suite (%)"}
_OURS, _OTHERS, _INK = "#0b62a4", "#7b848c", "#24292f"


def points(speed: dict, accuracy: dict, measure: str) -> dict[str, tuple[float, float]]:
    """Each system's sentences a second and its accuracy in per cent."""
    rates, found = speed.get("figures", {}).get("text", {}), {}
    for system, figures in accuracy.items():
        if system in rates and figures.get(measure) is not None:
            found[system] = rates[system]["median"], 100 * figures[measure]
        else:
            print(f"left out {system}: it lacks a speed or {measure}", file=sys.stderr)
    if not found:
        raise InputError(
            f"no system has both a speed and {measure}; use the names of the speed file's text part"
        )
    return found


def draw(systems: dict[str, tuple[float, float]], axis: str, processor: str, path: Path) -> None:
    matplotlib = require("matplotlib", "benchmarks")
    from matplotlib.figure import Figure

    style = {"svg.hashsalt": "sentree", "font.size": 10.5, "text.color": _INK, "axes.edgecolor": _OTHERS}
    with matplotlib.rc_context(style):
        figure = Figure(figsize=(7.2, 4.2), layout="constrained")
        axes = figure.subplots()
        rates, accuracies = zip(*systems.values(), strict=True)
        axes.set(xscale="log", xlim=(min(rates) / 2.5, max(rates) * 3), ylabel=axis)
        axes.set(ylim=(min(accuracies) - 3, max(accuracies) + 3))
        axes.set_xlabel(f"Sentences a second, one thread of {processor} (log scale)")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.tick_params(which="both", length=0, labelcolor=_INK)
        axes.tick_params(which="minor", labelbottom=False)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="#e6e9ec")
        labels = []
        for system, place in sorted(systems.items(), key=lambda item: item[0] != "sentree"):
            colour = _OURS if system.startswith("sentree") else _OTHERS
            axes.plot(*place, "o", color=colour, markersize=9)
            weight = "bold" if system == "sentree" else "normal"
            labels.append(axes.annotate(system, place, (0, 0), textcoords="offset points", weight=weight))
        _spread_out(figure, labels)
        with replacing(path) as draft:
            figure.savefig(draft, format=path.suffix[1:], metadata={"Date": None})


def _spread_out(figure: Any, labels: list[Any]) -> None:
    """Put each label on the first side of its point where it covers no other label or point."""
    sides = [
        (0, 8, "center", "bottom"),
        (0, -9, "center", "top"),
        (9, 0, "left", "center"),
        (-9, 0, "right", "center"),
    ]
    figure.draw_without_rendering()
    taken = [line.get_window_extent() for line in figure.axes[0].lines]
    for label in labels:
        for x, y, horizontal, vertical in sides:
            label.set(position=(x, y), ha=horizontal, va=vertical)
            if not label.get_window_extent().count_overlaps(taken):
                break
        taken.append(label.get_window_extent())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("speed", type=Path)
    parser.add_argument("accuracy", type=Path)
    parser.add_argument("--measure", default="suite_polarity", help="which accuracy to draw")
    parser.add_argument("-o", "--output", type=Path, default=Path("docs/accuracy-speed.svg"))
    options = parser.parse_args()
    try:
        speed, accuracy = (
            json.loads("".join(read_lines(path))) for path in (options.speed, options.accuracy)
        )
        if speed.get("quick"):
            print(f"{options.speed} is from a --quick run, whose rates mean little", file=sys.stderr)
        systems, axis = points(speed, accuracy, options.measure), _AXES.get(options.measure)
        draw(systems, axis or f"{options.measure} (%)", speed["hardware"]["processor"], options.output)
    except (SentreeError, json.JSONDecodeError) as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
