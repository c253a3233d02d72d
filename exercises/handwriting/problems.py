"""The problems of each task, with their expected values. The small fixed ones come first."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from ..shared._pure import pure
from ..shared.case import Case


def shifts(rng: Generator, more: bool = False) -> Iterator[Case]:
    small = np.arange(1.0, 13).reshape(1, 3, 4)
    trials = [(small, 1, 2), (small, 0, -1), (small, -2, 0), (small, 0, 0)]
    for shape, signs in [((2, 5, 7), (-1, 1)), ((3, 6, 4), (1, -1))]:
        down, right = (rng.integers(1, 4, 2) * signs).tolist()
        trials.append((rng.uniform(0.1, 1, shape), down, right))
    if more:  # any shift that is allowed, with pixels of either sign
        down, right = rng.integers((-2, -3), (3, 4)).tolist()
        trials += [(rng.normal(size=(2, 3, 4)).round(1), down, right)]
        trials += [(rng.normal(size=(2, 3, 3)).round(1), -1, -2)]
    for images, down, right in trials:
        _, height, width = images.shape
        moved = np.eye(height, k=-down) @ images @ np.eye(width, k=right)
        yield Case((images, down, right), moved)


@pure
def transform(X: Any, k: int) -> Array:
    """It applies transformation k to each row of X."""
    return np.roll(np.asarray(X, dtype=float), int(k) + 1, axis=-1)


@pure
def transform_matrix(X: Any, k: int) -> Array:
    """It applies transformation k to each row of X."""
    if np.ndim(X) == 1 and len(X):
        raise ValueError("transform takes a matrix, with a point in each row, and not one point.")
    return transform(X, k)


def virtual(rng: Generator, more: bool = False) -> Iterator[Case]:
    X = np.arange(1.0, 21).reshape(5, 4)
    trials = [(X, np.array([1.0, 1, -1, -1, -1]), np.array([2, 0, 0.5, 3e-9, 1.5]), 2)]
    for n, d, m in [(7, 5, 3), (9, 6, 1)]:
        alpha = np.where(np.arange(n) < 4, rng.uniform(0.01, 3, n), rng.uniform(0, 1e-8, n))
        y, order = np.where(np.arange(n) % 2, 1.0, -1.0), rng.permutation(n)
        X = rng.permutation(n * d).reshape(n, d) / 10
        trials.append((X, y[order], alpha[order], m))
    if more:  # multipliers just above the threshold, and just below it
        trials.append((X[:4] - 2, y[:4], rng.permutation([4e-6, 3e-7, 0, 800]), 2))
    for count, (X, y, alpha, m) in enumerate(trials):
        kept, given = alpha > 1e-6, transform_matrix if count == 3 else transform
        points = np.vstack([X[kept], *(transform(X[kept], k) for k in range(m))])
        yield Case((X, y, alpha, given, m), (points, np.tile(y[kept], m + 1)))


def windows(rng: Generator, more: bool = False) -> Iterator[Case]:
    from svmkit.kernels import LocalImage, Polynomial

    small = (np.arange(36).reshape(3, 3, 4) ** 2 % 7) / 4
    trials = [(small[:2], small, 2, 3, 2)]
    for shape, size, p, q in [((5, 6), 3, 2, 3), ((7, 4), 2, 4, 1)]:
        trials.append((rng.uniform(size=(3, *shape)), rng.uniform(size=(2, *shape)), size, p, q))
    if more:  # windows of one pixel, and of the whole height
        for size in (1, 3):
            trials.append((rng.normal(size=(2, 3, 5)), rng.normal(size=(2, 3, 5)), size, 3, 1))
    for X, Z, size, p, q in trials:
        kernel = LocalImage(Polynomial(p), X.shape[1:], size=size, stride=1, degree=q)
        yield Case((X, Z, size, p, q), kernel(X.reshape(len(X), -1), Z.reshape(len(Z), -1)))


def predictions(rng: Generator) -> Iterator[Case]:
    trials = [
        (np.array([0, 0, 0, 1, 2, 2]), np.array([0, 1, 1, 1, 2, 0]), 3),
        (np.array([0, 2, 2, 2]), np.array([2, 2, 2, 0]), 4),
    ]
    for n, M in [(30, 4), (60, 7)]:
        true = rng.integers(M, size=n)
        trials.append((true, np.where(rng.random(n) < 0.6, true, rng.integers(M, size=n)), M))
    for true, predicted, M in trials:
        yield Case((true, predicted, M), np.eye(M)[true].T @ np.eye(M)[predicted])


def bins(rng: Generator) -> Iterator[Case]:
    trials = [(np.array([3.0, 1, 4]), np.array([2.0, -1.5, 0.5]))]
    trials += [
        (rng.permutation(rng.uniform(0.1, 1, m).cumsum()), rng.normal(size=m)) for m in (5, 9)
    ]
    for s, c in trials:
        # Each piece is the straight line through the values of h at its two ends.
        t = np.concatenate([[0], np.sort(s), [s.max() + 1]])
        h = np.minimum.outer(t, s) @ c
        slopes = np.diff(h) / np.diff(t)
        yield Case((s, c), (h[:-1] - slopes * t[:-1], slopes))
