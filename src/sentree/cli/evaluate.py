"""`sentree evaluate`: how well a model matches labels."""

import json
from collections.abc import Sequence
from typing import Annotated, Any

import typer

from sentree.cli.options import ModelOption, notice

_MEANINGS = {
    "root_fine": "five classes, whole sentences",
    "root_binary": "negative or positive, sentences that are not neutral",
    "all_fine": "five classes, every labelled phrase",
}


def evaluate(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A bracket file, or sst for the public test split.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    model: ModelOption = "default",
) -> None:
    """Measure a model on labelled trees."""
    from sentree.analysis.analyzer import load
    from sentree.training.tree_sources import load_trees

    figures = load(model).evaluate(load_trees(file, notice, split="test"))
    print(json.dumps(figures) if as_json else _tree_report(figures))


def _tree_report(figures: dict[str, Any]) -> str:
    from sentree.models.classes import LABELS

    lines = [f"{figures['roots']:,} labelled sentences, {figures['nodes']:,} labelled phrases", ""]
    for name, meaning in _MEANINGS.items():
        lines.append(f"{name:<12} {'none' if figures[name] is None else f'{figures[name]:.4f}':<7} {meaning}")
    return "\n".join([*lines, "", *_matrix(LABELS, figures["confusion"])])


def _matrix(classes: Sequence[str], counts: Sequence[Sequence[int]]) -> list[str]:
    rows = [["true \\ predicted", *classes]]
    rows += [[name, *(f"{count:,}" for count in row)] for name, row in zip(classes, counts, strict=True)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]) for first, *rest in rows]
