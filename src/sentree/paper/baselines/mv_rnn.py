"""MV-RNN (Socher et al. 2012): p = tanh(W [B a; A b] + w) and P = W_M [A; B]."""

import torch
from torch import Tensor, nn

from sentree.paper.baselines.walker import Composition, train_composition
from sentree.paper.task import Outcome, Task


class MatrixVector(Composition):
    """A state is a vector and a matrix. Matrices are stored less their starts, so L2 pulls them there."""

    def __init__(self, d: int) -> None:
        super().__init__()
        self.d, self.word_extras = d, d * d
        self.vector = nn.Linear(2 * d, d)
        self.matrix = nn.Parameter(torch.zeros(d, 2 * d))
        self._mean = torch.eye(d).repeat(1, 2) / 2
        self._identity = torch.cat([torch.zeros(d), torch.eye(d).flatten()])

    def leaf(self, words: Tensor) -> Tensor:
        return words + self._identity

    def forward(self, left: Tensor, right: Tensor) -> Tensor:
        # Row 0 is the vector. The other rows hold the matrix, transposed.
        (a, a_matrix), (b, b_matrix) = (
            state.view(-1, self.d + 1, self.d).split([1, self.d], dim=1) for state in (left, right)
        )
        vector = torch.tanh(self.vector(torch.cat([a @ b_matrix, b @ a_matrix], dim=2)))
        matrix = nn.functional.linear(torch.cat([a_matrix, b_matrix], dim=2), self._mean + self.matrix)
        return torch.cat([vector, matrix], dim=1).flatten(1)

    def features(self, states: Tensor) -> Tensor:
        return states[:, : self.d]


def train(task: Task) -> Outcome:
    return train_composition(task, MatrixVector, rate=0.02)
