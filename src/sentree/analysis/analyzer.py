"""Texts in, Documents out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any

import numpy as np

from sentree.analysis.document import Document
from sentree.analysis.phrase import END, SIZE, START, TAG, Nodes
from sentree.core.errors import InputError, InputTypeError
from sentree.core.files import StrPath
from sentree.core.threads import ordered_map, thread_count
from sentree.models.classes import pool
from sentree.models.model import BUNDLED_MODELS, Model
from sentree.parser.parser import bundled_parser
from sentree.text.segments import Segmented, check_text, from_tokens, segment
from sentree.trees.tree import Tree

_BATCH_CHARACTERS = 24_000


class Analyzer:
    """A model with the parser. It never changes, so threads may share it, and it can be pickled."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def __call__(self, text: str, *, split_sentences: bool = True) -> Document:
        """Analyse one text; without `split_sentences`, as a single sentence."""
        return self._analyze([check_text(text)], split_sentences)[0]

    def analyze_tokens(self, tokens: Sequence[str]) -> Document:
        """Analyse one sentence that is already tokenised. Its text is the tokens joined by spaces."""
        if isinstance(tokens, str | bytes) or not isinstance(tokens, Iterable):
            raise InputTypeError(
                "analyze_tokens takes a list of tokens; for a string, call the analyzer itself"
            )
        tokens = [check_text(token) for token in tokens]
        if not all(token.strip() for token in tokens):
            raise InputError("a token is empty; leave it out")
        return self._documents([check_text(" ".join(tokens))], from_tokens(tokens))[0]

    def pipe(
        self, texts: Iterable[str], *, threads: int | None = None, split_sentences: bool = True
    ) -> Iterator[Document]:
        """Analyse many texts: lazily, in order and in batches. `threads=None` uses the cores that we may."""
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            raise InputTypeError("pipe takes many texts; for one, call the analyzer itself")
        analyze = partial(self._analyze, split_sentences=split_sentences)
        results = ordered_map(analyze, _batches(texts), thread_count(threads))
        return (document for batch in results for document in batch)

    def evaluate(self, trees: Iterable[Tree]) -> dict[str, Any]:
        """The figures that `sentree evaluate` prints."""
        from sentree.training.metrics import evaluate_trees
        from sentree.training.treebank import labelled_forest

        return evaluate_trees(self._model, labelled_forest(trees, tagged=self._model.uses_tags))

    def save(self, path: StrPath) -> None:
        """Write the model as one safetensors file, for `sentree.load`."""
        self._model.save(path)

    def _analyze(self, texts: Sequence[str], split_sentences: bool) -> list[Document]:
        return self._documents(texts, segment(texts, split_sentences=split_sentences))

    def _documents(self, texts: Sequence[str], segmented: Segmented) -> list[Document]:
        forest, spelled_tag = bundled_parser().parse(segmented.sentences)
        probabilities = self._model.probabilities(forest)
        first, end = forest.spans.T
        table = np.empty((len(first), 4), np.int32)
        table[:, START], table[:, END] = segmented.starts[first], segmented.ends[end - 1]
        table[:, SIZE], table[:, TAG] = end - first, spelled_tag
        pooled = pool(probabilities[forest.roots], segmented.bounds).tolist()
        bounds = forest.bounds[segmented.bounds].tolist()
        # Copies, so that keeping one document does not keep its whole batch.
        return [
            Document(Nodes(text, table[lo:hi].copy(), probabilities[lo:hi].copy(), forest.tags), overall)
            for text, lo, hi, overall in zip(texts, bounds, bounds[1:], pooled, strict=False)
        ]

    def __repr__(self) -> str:
        return f"<Analyzer {self._model.about.get('arch', 'custom')}, {len(self._model.vocabulary):,} words>"


def load(model: StrPath = "default") -> Analyzer:
    """The analyzer for "default", "te-rntn", or a model file's path."""
    return Analyzer(_bundled_model(model) if model in BUNDLED_MODELS else Model.load(model))


def analyze(text: str, *, split_sentences: bool = True) -> Document:
    """Analyse one text with the default model."""
    return load()(text, split_sentences=split_sentences)


_bundled_model = cache(Model.load)


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Lists of about `_BATCH_CHARACTERS`. If a text is bad, those before it come out first."""
    batch: list[str] = []
    characters = 0
    try:
        for text in texts:
            batch.append(check_text(text))
            characters += len(text) + 20
            if characters >= _BATCH_CHARACTERS:
                yield batch
                batch, characters = [], 0
    except Exception:
        yield batch
        raise
    if batch:
        yield batch
