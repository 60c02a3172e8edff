"""A treebank as flat examples, for the systems that do not read trees."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sentree.trees.forest import NONE, Forest, ranges


class Phrases(NamedTuple):
    """Phrase i is `tokens[starts[i] : ends[i]]`."""

    tokens: NDArray[np.int32]
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    labels: NDArray[np.int32]

    @property
    def lengths(self) -> NDArray[np.int32]:
        return self.ends - self.starts

    def take(self, chosen: NDArray[np.integer]) -> "Phrases":
        return Phrases(self.tokens, self.starts[chosen], self.ends[chosen], self.labels[chosen])

    def joined(self) -> NDArray[np.int32]:
        """The phrases' words, end to end."""
        return self.tokens[ranges(self.starts, self.ends)]

    def lists(self) -> list[list[int]]:
        tokens = self.tokens.tolist()
        return [
            tokens[start:end] for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        ]


def sentences(forest: Forest) -> Phrases:
    return _nodes(forest).take(forest.roots)


def all_phrases(forest: Forest) -> Phrases:
    """Every labelled node, however often its words recur."""
    return _nodes(forest).take(np.flatnonzero(forest.label != NONE))


def distinct_phrases(forest: Forest) -> Phrases:
    phrases = all_phrases(forest)
    keys = zip(map(tuple, phrases.lists()), phrases.labels.tolist(), strict=True)
    return phrases.take(np.array(list({key: at for at, key in enumerate(keys)}.values())))


def _nodes(forest: Forest) -> Phrases:
    return Phrases(forest.word[forest.left == NONE], forest.spans[:, 0], forest.spans[:, 1], forest.label)
