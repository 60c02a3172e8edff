"""The student, which is the default model: a gated cell trained on the teacher's labels and the gold ones."""

import logging
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from recipes.distillation import Labelled, parse
from recipes.labelled import Example
from sentree.core.arrays import aligned
from sentree.models.model import Model, new_cell
from sentree.models.settings import ARCHITECTURES
from sentree.models.tag_scheme import TagScheme
from sentree.parser.parser import Parser
from sentree.training.recipe import Recipe
from sentree.training.trainer import Targets, Trainer
from sentree.trees.forest import NONE, Forest

SETTINGS = ARCHITECTURES["te-lstm"]
RECIPE = Recipe(
    "adam",
    rate=2e-3,
    epochs=6,
    batch_size=96,
    l2=0.03,
    word_rate=2e-3,
    dropout=0.15,
    average=0.5,
    anneal=True,
)
log = logging.getLogger(__name__)


class Part(NamedTuple):
    """Trees with weighted targets, and how often each is drawn in an epoch."""

    forest: Forest
    targets: Targets
    draws: float


def from_teacher(
    labelled: Labelled,
    draws: float,
    root: float,
    phrase: float,
    gold: Sequence[Example] = (),
    gold_share: float = 0.6,
) -> Part:
    """The teacher's labels, with weights for roots and other nodes. `gold` has a share in the roots that it labels."""
    forest, probabilities = labelled.forest, labelled.probabilities.astype(np.float32)
    known = {example.text: example.target for example in gold}
    for text, node in zip(labelled.texts, forest.roots, strict=True):
        if text in known:
            probabilities[node] += gold_share * (known[text] - probabilities[node])
    weights = np.full(len(probabilities), phrase, np.float32)
    # The teacher cannot read emoji, and a sentence less its full stop is the sentence itself.
    weights[np.isin(forest.word, [at for at, word in enumerate(forest.words) if ord(word[0]) > 0x2100])] = 0
    closed = forest.roots[forest.word[forest.right[forest.roots]] == forest.words.index(".")]
    weights[forest.left[closed[forest.left[closed] != NONE]]] = 0
    weights[forest.roots] = root
    return Part(forest, Targets(probabilities * weights[:, None], np.zeros_like(forest.label)), draws)


def from_roots(examples: Sequence[Example], parser: Parser, draws: float, root: float) -> Part:
    """Texts with one label each."""
    forest, _ = parse([example.text for example in examples], parser)
    targets = Targets.from_labels(forest)
    targets.probabilities[forest.roots] = root * np.stack([example.target for example in examples])
    targets.coarse[forest.roots] = [example.coarse for example in examples]
    return Part(forest, targets, draws)


def from_treebank(forest: Forest, draws: float, root: float, phrase: float) -> Part:
    targets = Targets.from_labels(forest, root / phrase)
    return Part(forest, targets._replace(probabilities=targets.probabilities * np.float32(phrase)), draws)


def starting_table(word2vec: np.ndarray, encoder: np.ndarray) -> np.ndarray:
    """Both kinds of word vector on their main axes. The encoder's know more of sentiment, and weigh more."""
    joined = np.hstack([0.7 * word2vec, encoder])
    axes = np.linalg.svd(joined[:15_000], full_matrices=False)[2][: SETTINGS.word_dim]
    table = joined @ axes.T
    table[0] = 0
    return aligned(0.4 * table / table[:15_000].std())


def train_student(
    parts: Sequence[Part],
    parser: Parser,
    table: np.ndarray,
    recipe: Recipe,
    measure: Callable[[Model], object],
) -> Model:
    """Train from `table`, logging `measure` after each epoch. The rate anneals, so the last epoch is kept."""
    random = np.random.default_rng(0)
    forest = Forest.concatenate([part.forest for part in parts])
    targets = Targets(*map(np.concatenate, zip(*[part.targets for part in parts], strict=True)))
    draws = np.concatenate([np.full(len(part.forest), part.draws) for part in parts])
    tags = TagScheme.from_forest(forest, 0)
    cell = new_cell(SETTINGS, tags)
    cell.randomise(random)
    model = Model(
        parser.vocabulary,
        table,
        tags,
        cell,
        {"arch": "te-lstm", "recipe": "distilled", "parser": parser.name},
    )
    trainer = Trainer(model, forest, targets, recipe, random, trees_per_epoch=int(draws.sum()))
    for epoch in range(1, recipe.epochs + 1):
        started = time.process_time()
        loss = trainer.epoch(
            np.repeat(np.arange(len(forest)), (draws + random.random(len(draws))).astype(int))
        )
        model = trainer.model()
        log.info(
            "student epoch %d (%.0f s): loss %.3f %s",
            epoch,
            time.process_time() - started,
            loss,
            measure(model),
        )
    return model
