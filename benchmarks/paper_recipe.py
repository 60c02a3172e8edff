"""Train one of the paper's models with several seeds, and report the mean on SST's test split.

python -m benchmarks.paper_recipe --data DATA [--arch te-rntn] [--recipe paper] [--vectors FILE]
"""

import argparse
from pathlib import Path

import numpy as np

import sentree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--arch", default="te-rntn")
    parser.add_argument("--recipe", default="paper")
    parser.add_argument("--vectors", type=Path)
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    train, dev, test = (
        sentree.read_trees(options.data / f"sst/tagged/{s}.txt") for s in ("train", "dev", "test")
    )
    names, rows = ("root_fine", "root_binary", "all_fine"), []
    for seed in range(options.seeds):
        analyzer = sentree.train(
            train, dev=dev, arch=options.arch, recipe=options.recipe, vectors=options.vectors, seed=seed
        )
        figures = analyzer.evaluate(test)
        rows.append([100 * figures[name] for name in names])
        print(f"seed {seed}:", *(f"{value:.1f}" for value in rows[-1]), flush=True)
    for name, values in zip(names, np.transpose(rows), strict=True):
        print(f"{name}: {values.mean():.1f} ± {values.std(ddof=1):.1f}")


if __name__ == "__main__":
    main()
