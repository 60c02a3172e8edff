"""CNN (Kim 2014), with fine-tuned word vectors: each filter's largest response, dropout, and a softmax."""

import numpy as np
import torch
from torch import Tensor, nn

from sentree.paper.baselines.fitting import PhraseNetwork, Words, fit
from sentree.paper.baselines.phrases import Phrases
from sentree.paper.task import Outcome, Task
from sentree.trees.forest import N_CLASSES, offsets

WIDTHS, FILTERS = (3, 4, 5), 100
_GAP = max(WIDTHS) - 1


class Convolutional(PhraseNetwork):
    def __init__(self, task: Task) -> None:
        super().__init__(task, Words(task.vectors(), rate=0.02))
        # A column of `filters` for each word of each filter, so that padding costs no multiplication.
        self.filters = nn.Linear(self.words.table.shape[1], sum(WIDTHS) * FILTERS, bias=False)
        self.bias = nn.Parameter(torch.zeros(len(WIDTHS) * FILTERS))
        self.classifier = nn.Linear(len(WIDTHS) * FILTERS, N_CLASSES)
        nn.init.uniform_(self.filters.weight, -0.01, 0.01)

    def forward(self, phrases: Phrases) -> Tensor:
        """The phrases lie end to end, with a gap of zeros before each."""
        lengths = phrases.lengths
        numbers = np.arange(len(lengths))
        places = torch.from_numpy(np.arange(lengths.sum()) + _GAP * (np.repeat(numbers, lengths) + 1))
        terms = iter(self.filters(self.words(phrases.joined())).split(FILTERS, dim=1))
        responses = []
        for width in WIDTHS:
            windows = torch.zeros(int(offsets(lengths + _GAP)[-1]), FILTERS)
            for shift in range(width):
                windows.index_add_(0, places - shift, next(terms))
            responses.append(windows)
        sizes = torch.from_numpy(lengths + _GAP).long()
        largest = torch.segment_reduce(torch.cat(responses, dim=1), "max", lengths=sizes)
        return self.classifier(nn.functional.dropout(torch.relu(largest + self.bias), 0.5, self.training))

    def constrain(self) -> None:
        self.classifier.weight.renorm_(2, 0, 3)


def train(task: Task) -> Outcome:
    return fit(
        task,
        lambda: Convolutional(task),
        lambda network: torch.optim.Adadelta(network.parameters(), rho=0.95, eps=1e-6),
        batch_size=50,
        checks=4,
    )
