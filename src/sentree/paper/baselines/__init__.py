"""The systems that the paper compares itself with. Each file has a `train(task)` or a few like it."""
