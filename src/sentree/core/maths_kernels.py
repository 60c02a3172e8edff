"""The maths that every kernel shares: a matrix product and the two squashing functions.

The product is ours and not BLAS's because kernels call it on a few rows at a time, on the thread that they
were given, and because each sum must run in one order whatever else is in the batch.
"""

from typing import Any

from sentree.core.kernels import Matrix, helper, kernel, processor_features
from sentree.core.lane_kernels import LANES, at_least, at_most, cell, load, load_like, store, width, zeros

# Six rows of this many columns fill the vector registers and leave a few for the operands.
_TILE = 64 if "+avx512f" in processor_features() else 16
_HALF_TILE = max(LANES, _TILE // 2)
_DEPTH = 256  # So many rows of the right-hand matrix stay in cache while every row of the left passes.


@helper
def tanh(x: Any) -> Any:
    """tanh of lanes to within 1e-6: a ratio of polynomials, fitted on the range where tanh is not yet 1."""
    x = at_least(at_most(x, 7.6), -7.6)
    square = x * x
    above = (
        ((square * 1.60073283e-08 + 2.23923897e-05) * square + 3.59998321e-03) * square + 0.13467945
    ) * square + 1
    below = (
        ((square * 8.81998984e-07 + 3.45888976e-04) * square + 2.62709598e-02) * square + 0.46801275
    ) * square + 1
    return x * above / below


@helper
def logistic(x: Any) -> Any:
    """1 / (1 + exp(-x)) of lanes."""
    return tanh(x * 0.5) * 0.5 + 0.5


@helper
def copy_row(target: Matrix, row: int, column: int, source: Matrix, source_row: int) -> None:
    """target[row, column:] = source[source_row]. It zeroes up to 15 cells more, so fill a row left to right."""
    for j in range(0, source.shape[1], LANES):
        store(target, (row, column + j), load(source, (source_row, j)))


@helper
def add_row(target: Matrix, row: int, source: Matrix, source_row: int, column: int) -> None:
    """target[row] += source[source_row, column:], as far as the target's row reaches."""
    for j in range(0, target.shape[1], LANES):
        store(target, (row, j), load(target, (row, j)) + load(source, (source_row, column + j)))


@helper
def _start(base: Matrix, i: int, j: int, like: Any) -> Any:
    return load_like(base, (min(i, base.shape[0] - 1), j), like) if base.shape[0] else like


@helper
def _panel(out: Matrix, a: Matrix, b: Matrix, base: Matrix, j: int, first: int, last: int, like: Any) -> int:
    """One band of columns from `j`, summed over b's rows `first` to `last`. Returns the next column."""
    rows, i = out.shape[0], 0
    while rows - i >= 3:  # A short last tile repeats its last row.
        i1, i2, i3, i4, i5 = i + 1, i + 2, min(i + 3, rows - 1), min(i + 4, rows - 1), min(i + 5, rows - 1)
        sum0 = _start(base, i, j, like)
        sum1 = _start(base, i1, j, like)
        sum2 = _start(base, i2, j, like)
        sum3 = _start(base, i3, j, like)
        sum4 = _start(base, i4, j, like)
        sum5 = _start(base, i5, j, like)
        for k in range(first, last):
            row = load_like(b, (k, j), like)
            sum0 += cell(a, i, k) * row
            sum1 += cell(a, i1, k) * row
            sum2 += cell(a, i2, k) * row
            sum3 += cell(a, i3, k) * row
            sum4 += cell(a, i4, k) * row
            sum5 += cell(a, i5, k) * row
        store(out, (i, j), sum0)
        store(out, (i1, j), sum1)
        store(out, (i2, j), sum2)
        store(out, (i3, j), sum3)
        store(out, (i4, j), sum4)
        store(out, (i5, j), sum5)
        i += 6
    while i < rows:
        sum0 = _start(base, i, j, like)
        for k in range(first, last):
            sum0 += cell(a, i, k) * load_like(b, (k, j), like)
        store(out, (i, j), sum0)
        i += 1
    return j + width(like)


@helper
def product(out: Matrix, a: Matrix, b: Matrix, base: Matrix) -> None:
    """out = base + a @ b.

    out [m, n]; a [m, k], which may be transposed; b [k, n]; base is `out` itself, one row [1, n], or
    no rows for zero. `a` may have more columns than k, and more rows than m.
    """
    depth, columns = b.shape
    for first in range(0, max(depth, 1), _DEPTH):
        last = min(first + _DEPTH, depth)
        j = 0
        while j < columns:
            if columns - j > _TILE - LANES:
                j = _panel(out, a, b, base, j, first, last, zeros(_TILE))
            elif columns - j > LANES:
                j = _panel(out, a, b, base, j, first, last, zeros(_HALF_TILE))
            else:
                j = _panel(out, a, b, base, j, first, last, zeros(LANES))
        base = out


@kernel
def affine(out: Matrix, a: Matrix, b: Matrix, base: Matrix) -> None:
    """`product`, for callers in Python."""
    product(out, a, b, base)


@kernel
def add_outer(out: Matrix, a: Matrix, b: Matrix) -> None:
    """out += a.T @ b: the gradient of a weight matrix [m, n] from inputs a [k, m] and gradients b [k, n]."""
    product(out, a.T, b, out)
