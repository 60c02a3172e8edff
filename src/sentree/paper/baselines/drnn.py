"""DRNN (Irsoy and Cardie 2014): layer l reads the children at layer l, and its own node at layer l - 1."""

import torch
from torch import Tensor, nn

from sentree.paper.baselines.walker import Composition, train_composition
from sentree.paper.task import Outcome, Task

LAYERS, UNITS = 4, 174
DROPOUT = 0.1


class DeepRecursive(Composition):
    """Words and phrases differ in width at layer 1, so a state holds what that layer sends to the parent.

    That is L h and R h, and then the states of the upper layers. L and R of phrases are stored less I / 2,
    so L2 pulls them back there.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.from_word = nn.Linear(width, 3 * UNITS, bias=False)  # L, R and the V of layer 2.
        self.from_phrase = nn.Linear(UNITS, 3 * UNITS, bias=False)
        self.from_below = nn.ModuleList(nn.Linear(UNITS, UNITS, bias=False) for _ in range(LAYERS - 2))
        self.from_children = nn.ModuleList(nn.Linear(2 * UNITS, UNITS, bias=False) for _ in range(LAYERS - 1))
        self.biases = nn.ParameterList(torch.zeros(UNITS) for _ in range(LAYERS))
        with torch.no_grad():
            for weight in (self.from_phrase.weight[: 2 * UNITS], *self.from_children.parameters()):
                weight.uniform_(-0.01, 0.01)

    def leaf(self, words: Tensor) -> Tensor:
        as_left, as_right, upward = self.from_word(words).chunk(3, dim=1)
        return torch.cat([as_left, as_right, *self._upper_layers(upward, [0] * (LAYERS - 1))], dim=1)

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        (from_left, _, *lefts), (_, from_right, *rights) = left.split(UNITS, 1), right.split(UNITS, 1)
        first = self._fire(from_left + from_right, 0)
        as_left, as_right, upward = self.from_phrase(first).chunk(3, dim=1)
        sideways = [
            torch.add(matrix(torch.cat([a, b], dim=1)), a + b, alpha=0.5)
            for matrix, a, b in zip(self.from_children, lefts, rights, strict=True)
        ]
        half = first / 2
        return torch.cat([as_left + half, as_right + half, *self._upper_layers(upward, sideways)], dim=1)

    def features(self, states: Tensor) -> Tensor:
        return states[:, -UNITS:]

    def _upper_layers(self, upward: Tensor, sideways: list[Tensor]) -> list[Tensor]:
        layers = [self._fire(upward + sideways[0], 1)]
        for matrix, side in zip(self.from_below, sideways[1:], strict=True):
            layers.append(self._fire(matrix(layers[-1]) + side, len(layers) + 1))
        return layers

    def _fire(self, summed: Tensor, layer: int) -> Tensor:
        return nn.functional.dropout(torch.relu(summed + self.biases[layer]), DROPOUT, self.training)


def train(task: Task) -> Outcome:
    return train_composition(task, DeepRecursive, rate=0.01, word_rate=0, batch_size=20, rescale=False)
