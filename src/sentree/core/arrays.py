"""Arrays that start on a cache line, which the kernels' wide loads are quicker on."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

LINE = 16  # Floats in a cache line.


def empty(*shape: int) -> NDArray[np.float32]:
    size = math.prod(shape)
    if size < 4096:  # Finding the address would cost more than it saves.
        return np.empty(shape, np.float32)
    buffer = np.empty(size + LINE, np.float32)
    start = -buffer.__array_interface__["data"][0] % (4 * LINE) // 4
    return buffer[start : start + size].reshape(shape)


def aligned(values: ArrayLike) -> NDArray[np.float32]:
    """A float32 copy."""
    copy = empty(*np.shape(values))
    copy[...] = values
    return copy
