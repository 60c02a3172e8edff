"""The word vectors that training starts from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sentree.core.errors import InputError
from sentree.core.kernels import Matrix
from sentree.models.model import Model
from sentree.text.spelling import normalise
from sentree.text.vocabulary import UNKNOWN, Vocabulary


class WordVectors(NamedTuple):
    vocabulary: Vocabulary
    table: Matrix


def from_words(words: Sequence[str], table: Matrix) -> WordVectors:
    """Vectors under normalised words. Of several spellings, a normal one wins, and else the first."""
    rows: dict[str, int] = {}
    for row, word in enumerate(words):
        if word == (normal := normalise(word)) or normal not in rows:
            rows[normal] = row
    rows.pop(UNKNOWN, None)
    unknown = np.zeros((1, table.shape[1]), np.float32)
    return WordVectors(Vocabulary([UNKNOWN, *rows]), np.vstack([unknown, table[list(rows.values())]]))


def bundled_vectors(width: int) -> WordVectors:
    """The default model's word vectors, on their `width` main axes."""
    model = Model.load("default")
    if width > model.table.shape[1]:
        raise InputError(
            f"the bundled word vectors are {model.table.shape[1]} wide; for {width}, give --vectors"
        )
    return WordVectors(model.vocabulary, np.ascontiguousarray(model.table[:, :width]))
