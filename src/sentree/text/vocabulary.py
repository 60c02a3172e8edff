"""Which row of a table of word vectors each token reads."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sentree.text.spelling import Speller, normalise

UNKNOWN = "<unk>"


class Vocabulary:
    """`words[i]` owns row i, and row 0 is `UNKNOWN`. An alias reads another word's row.

    Words are normalised, and ordered from the most common.
    """

    def __init__(self, words: Sequence[str], aliases: Mapping[str, str] | None = None) -> None:
        if not words or words[0] != UNKNOWN:
            raise ValueError(f"a vocabulary starts with {UNKNOWN}")
        self.words = list(words)
        self.aliases = dict(aliases or {})
        self.index = dict(zip(self.words, range(len(self.words)), strict=True))
        self.index.update({alias: self.index[word] for alias, word in self.aliases.items()})
        self._speller = Speller(self.index, self.words)
        self.rows = lru_cache(maxsize=1 << 16)(self._rows)

    def __len__(self) -> int:
        return len(self.words)

    def __reduce__(self) -> tuple[Any, ...]:
        return Vocabulary, (self.words, self.aliases)

    def _rows(self, token: str) -> tuple[int, ...]:
        """The token's own row, or else those of its pieces."""
        pieces = self._speller.pieces(normalise(token))
        return tuple(self.index[piece] for piece in pieces if piece in self.index) or (0,)

    def vectors(self, table: NDArray[np.float32], tokens: Sequence[str]) -> NDArray[np.float32]:
        """One vector for each token: the mean of its rows of `table`."""
        rows = list(map(self.rows, tokens))
        vectors = table[np.array([pieces[0] for pieces in rows], dtype=np.intp)]
        for at in [at for at, pieces in enumerate(rows) if len(pieces) > 1]:
            vector = vectors[at]
            for row in rows[at][1:]:
                vector += table[row]
            vector /= len(rows[at])
        return vectors

    def to_json(self) -> dict[str, Any]:
        grouped: dict[str, list[str]] = {}
        for alias, word in self.aliases.items():
            grouped.setdefault(word, []).append(alias)
        return {"words": self.words, "aliases": grouped}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Vocabulary":
        return cls(
            stored["words"], {alias: word for word, group in stored["aliases"].items() for alias in group}
        )
