"""Fine-tuning on finance news, from 50 to 2,000 rows, beside TF-IDF with logistic regression.

    python benchmarks/finetune.py DATA [--seeds 3] [--sizes 50 2000] [--plot curve.png]

DATA holds adaptation/finance_train.csv, adaptation/finance_test.csv and sst/trees/test.txt. Each seed draws
its own rows, and figures are means over the seeds. Needs scikit-learn, and Matplotlib for the plot.
"""

import argparse
import csv
import time
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score
from sklearn.pipeline import make_pipeline

import sentree

COLUMNS = (
    "accuracy",
    "macro-F1",
    "TF-IDF accuracy",
    "TF-IDF macro-F1",
    "SST all nodes",
    "SST roots",
    "seconds",
)


def read_rows(path: Path) -> np.ndarray:
    with path.open(encoding="utf-8", newline="") as file:
        return np.array([(row["text"], row["label"]) for row in csv.DictReader(file)], object)


def baseline(train: np.ndarray, test: np.ndarray) -> list[float]:
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    model = make_pipeline(words, LogisticRegression(C=10, class_weight="balanced", max_iter=1000))
    predicted = model.fit(*train.T).predict(test[:, 0])
    return [accuracy_score(test[:, 1], predicted), f1_score(test[:, 1], predicted, average="macro")]


def measure(
    analyzer: sentree.Analyzer, train: np.ndarray, test: np.ndarray, trees: list[sentree.Tree], seed: int
) -> list[float]:
    """One value for each of `COLUMNS`."""
    start = time.perf_counter()
    if len(train):
        analyzer = analyzer.finetune(*train.T, seed=seed)
    seconds = time.perf_counter() - start
    ours, sst = analyzer.evaluate(*test.T), analyzer.evaluate(trees)
    theirs = baseline(train, test) if len(train) else [np.nan, np.nan]
    shares = [ours["accuracy"], ours["macro_f1"], *theirs, sst["all_fine"], sst["root_fine"]]
    return [*(100 * share for share in shares), seconds]


def plot(sizes: list[int], figures: np.ndarray, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.2), layout="constrained")
    for column, axes in enumerate(figure.subplots(1, 2, sharey=True)):
        axes.plot(sizes, figures[1:, column], "o-", color="#0072b2", label="sentree, tuned")
        axes.axhline(figures[0, column], color="#0072b2", linestyle=":", label="sentree, untuned")
        axes.plot(sizes, figures[1:, column + 2], "s--", color="#d55e00", label="TF-IDF")
        axes.set(xscale="log", xlabel="labelled rows", title=COLUMNS[column])
        axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
        axes.minorticks_off()
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(*axes.get_legend_handles_labels(), frameon=False, loc="outside lower center", ncols=3)
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="default")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--sizes", type=int, nargs="+", default=[50, 100, 200, 500, 1000, 2000])
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()

    train, test = (read_rows(options.data / f"adaptation/finance_{part}.csv") for part in ("train", "test"))
    analyzer, trees = sentree.load(options.model), sentree.read_trees(options.data / "sst/trees/test.txt")
    print("| rows |", " | ".join(COLUMNS), "|\n" + "|---:" * (len(COLUMNS) + 1) + "|")
    figures = []
    for size in [0, *options.sizes]:
        runs = [
            measure(analyzer, np.random.default_rng(seed).permutation(train)[:size], test, trees, seed)
            for seed in range(options.seeds if size else 1)
        ]
        figures.append(np.mean(runs, axis=0))
        cells = ["" if np.isnan(value) else f"{value:.1f}" for value in figures[-1]]
        print(f"| {size:,} |", " | ".join(cells), "|", flush=True)
    if options.plot:
        plot(options.sizes, np.array(figures), options.plot)


if __name__ == "__main__":
    main()
