import numpy as np


def logistic(x):
    return 1 / (1 + np.exp(-x))


def softmax(x):
    exps = np.exp(x - np.max(x))
    return exps / exps.sum()


def cross_entropy(logits, target, coarse=False):
    """Equation 9 at one node. A coarse target is met by any class on its side."""
    p = softmax(logits)
    if coarse:
        p = np.array([p[0] + p[1], p[0] + p[1], p[2], p[3] + p[4], p[3] + p[4]])
    return -np.sum(target * np.log(p))


def slope(function, array, direction, step=1e-6):
    """The central difference of `function()` as the float64 `array` moves along `direction`."""
    before = array.copy()
    array[...] = before + step * direction
    above = function()
    array[...] = before - step * direction
    below = function()
    array[...] = before
    return (above - below) / (2 * step)


def gradient(function, array):
    """Finite differences for every element of `array`."""
    units = np.eye(array.size).reshape(array.size, *array.shape)
    return np.reshape([slope(function, array, unit) for unit in units], array.shape)
