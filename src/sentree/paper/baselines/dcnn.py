"""DCNN (Kalchbrenner et al. 2014): twice a wide convolution of each row, folding, k-max pooling and tanh."""

import numpy as np
import torch
from torch import Tensor, nn

from sentree.paper.baselines.fitting import PhraseNetwork, Words, adagrad, fit, unit_length
from sentree.paper.baselines.phrases import Phrases
from sentree.paper.task import Outcome, Task
from sentree.trees.forest import N_CLASSES

K_TOP = 5
_SHORT = 10  # Most phrases are this short. They are padded apart from the rest.


class Block(nn.Module):
    """Channels are rows, and within a row maps. Folding is part of the convolution: a group is two rows."""

    def __init__(self, rows: int, maps_in: int, maps_out: int, width: int) -> None:
        super().__init__()
        self.width, folded = width, rows // 2
        self.convolve = nn.Conv1d(rows * maps_in, folded * maps_out, width, padding=width - 1, groups=folded)

    def forward(self, x: Tensor, lengths: Tensor, k: Tensor) -> Tensor:
        return torch.tanh(k_max(self.convolve(x), lengths + self.width - 1, k))


def k_max(x: Tensor, lengths: Tensor, k: Tensor) -> Tensor:
    """Of each row's first `lengths[i]` values in x[i], the `k[i]` largest, in their order; and then zeros."""
    size, most = x.shape[2], int(k.max())
    unwanted = (torch.arange(most) >= k[:, None])[:, None]
    real = x.detach().masked_fill((torch.arange(size) >= lengths[:, None])[:, None], -torch.inf)
    # NumPy sorts short rows several times faster than PyTorch.
    ranked = np.argsort(-real.numpy(), axis=2)[:, :, :most]
    places = np.sort(np.where(unwanted.numpy(), size - 1, ranked), axis=2)
    return x.gather(2, torch.from_numpy(places)).masked_fill(unwanted, 0)


class DynamicConvolutional(PhraseNetwork):
    def __init__(self, task: Task) -> None:
        super().__init__(task, Words(unit_length(task.vectors()), rate=0.1, l2=1e-4))
        rows = self.words.table.shape[1]
        self.first, self.second = Block(rows, 1, 6, width=10), Block(rows // 2, 6, 12, width=7)
        self.classifier = nn.Linear(rows // 4 * 12 * K_TOP, N_CLASSES)

    def forward(self, phrases: Phrases) -> Tensor:
        order = np.argsort(phrases.lengths)
        phrases = phrases.take(order)
        texts = self.words(phrases.joined()).split(phrases.lengths.tolist())
        cut = int(np.sum(phrases.lengths <= _SHORT))
        features = torch.cat([self._features(group) for group in (texts[:cut], texts[cut:]) if group])
        return self.classifier(nn.functional.dropout(features, 0.5, self.training))[np.argsort(order)]

    def _features(self, texts: tuple[Tensor, ...]) -> Tensor:
        lengths = torch.tensor([len(text) for text in texts])
        k = ((lengths + 1) // 2).clamp(min=K_TOP)
        x = self.first(nn.utils.rnn.pad_sequence(list(texts), batch_first=True).mT, lengths, k)
        return self.second(x, k, torch.full_like(k, K_TOP)).flatten(1)


def train(task: Task) -> Outcome:
    return fit(task, lambda: DynamicConvolutional(task), adagrad(0.05, 3e-5), batch_size=64, checks=4)
