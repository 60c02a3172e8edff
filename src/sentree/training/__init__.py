"""The training loop, optimisers, word vectors and metrics."""
