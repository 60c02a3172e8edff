"""`sentree.train`."""

import logging
from collections.abc import Iterable

from sentree.analysis.analyzer import Analyzer
from sentree.core.files import StrPath
from sentree.training.run import TrainingRun, describe
from sentree.trees.tree import Tree


def train(
    trees: Iterable[Tree],
    *,
    dev: Iterable[Tree] | None = None,
    arch: str = "te-rntn",
    vectors: StrPath | None = None,
    recipe: str = "tuned",
    seed: int = 0,
    epochs: int | None = None,
    dim: int | None = None,
    tag_dim: int | None = None,
    guided_tags: int | None = None,
) -> Analyzer:
    """Train a new model on labelled trees, as `sentree train` does.

    It keeps the epoch that is best on `dev`, or else the last. `vectors` is the path of a word2vec or GloVe
    file. Progress goes to the logger "sentree", at level INFO.
    """
    log = logging.getLogger("sentree").info
    run = TrainingRun(
        trees,
        dev=dev,
        arch=arch,
        vectors=vectors,
        recipe=recipe,
        seed=seed,
        epochs=epochs,
        dim=dim,
        tag_dim=tag_dim,
        guided_tags=guided_tags,
        notify=log,
    )
    for epoch in run.epochs():
        log(describe(epoch))
    return Analyzer(epoch.best)
