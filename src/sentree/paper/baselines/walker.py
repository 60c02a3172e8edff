"""One tree walker for every recursive baseline. It composes all nodes of one height in a single call."""

from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from sentree.paper.baselines.fitting import Indices, Network, Words, adagrad, fit, unit_length
from sentree.paper.task import Outcome, Task
from sentree.trees.forest import N_CLASSES, NONE, Forest


class Composition(nn.Module):
    """A composition function. A node's state is one row of numbers, and by default a word's is its vector."""

    word_extras = 0  # Numbers that each word owns after its vector. They start at zero.

    def leaf(self, words: Tensor) -> Tensor:
        return words

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        """The states of parents, from those of their children."""
        raise NotImplementedError

    def features(self, states: Tensor) -> Tensor:
        """What the classifier reads."""
        return states


def train_composition(
    task: Task,
    composition: Callable[[int], Composition],
    *,
    rate: float = 0.05,
    word_rate: float = 0.05,
    l2: float = 1e-4,
    batch_size: int = 30,
    rescale: bool = True,
) -> Outcome:
    """Train `composition(width)` by AdaGrad, with a loss summed over a tree's nodes."""

    def build() -> Network:
        table = unit_length(task.vectors()) if rescale else task.vectors()
        function = composition(table.shape[1])
        table = np.pad(table, [(0, 0), (0, function.word_extras)])
        return _TreeNetwork(task.splits.train, function, Words(table, rate=word_rate, l2=l2))

    return fit(task, build, adagrad(rate, l2), batch_size=batch_size)


def walk(composition: Composition, words: Callable[[Indices], Tensor], forest: Forest) -> Tensor:
    """Every node's features, in the forest's order.

    A state is read once, by its parent. So each height's states are cut up by the height that will read
    them, and no step, forwards or backwards, touches a table of all states.
    """
    height = _heights(forest)
    top, inner = int(height.max()), np.flatnonzero(height)
    reader = np.full(len(height), top + 1)
    reader[forest.left[inner]] = reader[forest.right[inner]] = height[inner]
    made, read = np.lexsort((reader, height)), np.lexsort((height, reader))
    sizes = np.zeros((top + 1, top + 2), np.intp)
    np.add.at(sizes, (height, reader), 1)
    # Where each state lies among those that its reader receives.
    place = np.argsort(read) - np.concatenate([[0], sizes.sum(axis=0).cumsum()])[reader]

    waiting: list[list[Tensor]] = [[] for _ in range(top + 2)]
    features = []
    for level, nodes in enumerate(np.split(made, sizes.sum(axis=1).cumsum()[:-1])):
        if level:
            children = torch.from_numpy(place[np.concatenate([forest.left[nodes], forest.right[nodes]])])
            states = composition(*torch.cat(waiting[level]).index_select(0, children).chunk(2))
        else:
            states = composition.leaf(words(forest.word[nodes]))
        features.append(composition.features(states))
        readers = np.flatnonzero(sizes[level])
        for later, piece in zip(readers, states.split(sizes[level, readers].tolist()), strict=True):
            waiting[later].append(piece)
    return torch.cat(features).index_select(0, torch.from_numpy(np.argsort(made)))


def _heights(forest: Forest) -> NDArray[np.intp]:
    heights: list[int] = []
    for left, right in zip(forest.left.tolist(), forest.right.tolist(), strict=True):
        heights.append(0 if left == NONE else 1 + max(heights[left], heights[right]))
    return np.array(heights)


class _TreeNetwork(Network):
    def __init__(self, train: Forest, composition: Composition, words: Words) -> None:
        super().__init__()
        self._train, self.n_examples, self.composition, self.words = train, len(train), composition, words
        self.classifier = nn.Linear(
            composition.features(composition.leaf(words.table[:1])).shape[1], N_CLASSES
        )

    def forward(self, forest: Forest) -> Tensor:
        return self.classifier(walk(self.composition, self.words, forest))

    def loss(self, examples: Indices) -> Tensor:
        forest = self._train.take(examples)
        labels = torch.from_numpy(forest.label).long()
        summed = nn.functional.cross_entropy(self(forest), labels, ignore_index=NONE, reduction="sum")
        return summed / len(forest)

    def root_scores(self, forest: Forest) -> Tensor:
        return self(forest)[forest.roots]
