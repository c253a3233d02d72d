"""The problems of each task, with their expected values. The small fixed ones come first."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from ..shared._pure import pure
from ..shared.case import Case
from ..shared.problems import draw_until


def sign(f: Array) -> Array:
    return np.where(f >= 0, 1.0, -1.0)


def _separable(rng: Generator, n: int) -> tuple[Array, Array]:
    """Whole numbers keep every sum exact, and the diagonal makes any labelling separable."""
    X = rng.integers(-2, 3, (n, 3))
    return X @ X.T + np.diag(rng.integers(3, 7, n)) + 0.0, rng.permutation(np.resize([1.0, -1], n))


def _updates(K: Array, y: Array, order: Array) -> Array:
    alpha = np.zeros(len(y))
    while (y * (K @ (alpha * y)) <= 0).any():
        for i in order:
            alpha[i] += y[i] * (K[i] @ (alpha * y)) <= 0
    return alpha


def perceptrons(rng: Generator, more: bool = False) -> Iterator[Case]:
    x, y = np.array([-2.0, -1, 0, 1, 2]), np.array([1.0, -1, 1, -1, 1])
    trials = [(np.outer(x, x) + 1 + np.eye(5), y, np.array([3, 0, 4, 2, 1]))]
    for seed, n in [(np.random.default_rng(0), 9), (rng, 8), (rng, 14)]:
        trials.append((*_separable(seed, n), seed.permutation(n)))
    if more:  # three points that are close together take dozens of passes
        x = rng.integers(2, 5) + np.arange(3.0)
        trials.append((np.outer(x, x) + 1, np.array([-1.0, 1, 1]), rng.permutation(3)))
    for args in trials:
        yield Case(args, _updates(*args))


def samples(rng: Generator) -> Iterator[Case]:
    for source, n, T in [(np.random.default_rng(1), 4, 3), (rng, 8, 5), (rng, 6, 6)]:
        K, y = _separable(source, n)
        alphas = np.array([_updates(K, y, source.permutation(n)) for _ in range(T)])
        alphas = alphas + source.integers(0, 2, alphas.shape) / 64
        alphas *= source.permutation(T)[:, None] + 1
        signed = np.linalg.cholesky(K) * y[:, None]  # row i is yᵢφ(xᵢ)
        total = (1 / np.linalg.norm(alphas @ signed, axis=1)) @ alphas
        yield Case((K, y, alphas), total / np.linalg.norm(total @ signed))


def votes(rng: Generator) -> Iterator[Case]:
    def every_ballot(T: int) -> Array:
        return 1.0 - 2 * (np.arange(2**T) >> np.arange(T)[:, None] & 1)

    def odds(H: Array, errors: Array) -> Array:
        """The chance of each ballot if the label is +1, over its chance if the label is −1."""
        e = errors[:, None]
        return np.where(H > 0, 1 - e, e).prod(axis=0) / np.where(H > 0, e, 1 - e).prod(axis=0)

    H = every_ballot(5)
    fixed = [[0.1, 0.3, 0.4], [0.2, 0.2], [0.12, 0.3, 0.25, 0.35], [0.3, 0.9, 0.35]]
    trials = [(every_ballot(len(errors)), np.array(errors)) for errors in fixed]
    errors = draw_until(
        lambda: rng.uniform(0.05, 0.7, 5), lambda e: np.abs(odds(H, e) - 1).min() > 0.01
    )
    trials.append((rng.permutation(H, axis=1)[:, :12], errors))
    for ballots, errors in trials:
        yield Case((ballots, errors), sign(odds(ballots, errors) - 1 + 1e-9))


@pure
def train_and_score(X_train: Any, y_train: Any, Z: Any) -> Array:
    """Train on (X_train, y_train) and return f at each row of Z."""
    X_train, Z = np.asarray(X_train, dtype=float), np.asarray(Z, dtype=float)
    return np.exp(-np.square(Z[:, None] - X_train).sum(axis=2) / 2) @ np.ravel(y_train)


def bags(rng: Generator) -> Iterator[Case]:
    def draw(source: Generator, n: int, T: int, m: int) -> tuple[tuple[Array, ...], Array]:
        X, y, Z = source.normal(size=(n, 2)), np.resize([1.0, -1], n), source.normal(size=(m, 2))
        rows = source.integers(n, size=(T, n))
        return (X, y, rows, Z), np.array([train_and_score(X[r], y[r], Z) for r in rows])

    for size in [(np.random.default_rng(0), 10, 4, 40), (rng, 12, 5, 20)]:
        # An f that is almost 0 could take either sign in float32.
        args, F = draw_until(partial(draw, *size), lambda d: np.abs(d[1]).min() > 1e-4)
        yield Case(args, sign(sign(F).sum(axis=0)))
    # These points are so far apart that a member has f = 0 exactly at any that it has not seen.
    X, rows = np.array([[0.0, 0], [50, 0], [0, 50]]), np.array([[0, 1, 2], [0, 0, 2], [0, 2, 2]])
    yield Case((X, np.array([1.0, -1, -1]), rows, X), np.array([1.0, 1, -1]))


def _out_of_bag(H: Array, y: Array, rows: Array) -> float:
    wrong = []
    for i, label in enumerate(y):
        ballots = [h[i] for h, bag in zip(H, rows, strict=True) if i not in bag]
        if ballots:
            wrong.append((1 if sum(ballots) >= 0 else -1) != label)
    return float(np.mean(wrong)) if wrong else 0.0


def left_out(rng: Generator) -> Iterator[Case]:
    def draw(source: Generator, n: int, T: int) -> tuple[Array, Array, Array]:
        y, rows = source.choice([-1.0, 1], n), source.integers(n, size=(T, n))
        seen = (rows[:, :, None] == np.arange(n)).any(axis=1)
        return y * sign(np.where(seen, 0.9, 0.6) - source.random((T, n))), y, rows

    fixed = np.random.default_rng(2)
    for size in [(fixed, 11, 3), (fixed, 41, 4), (rng, 30, 7)]:
        args = draw_until(partial(draw, *size), lambda a: 0 < _out_of_bag(*a) < 1)
        yield Case(args, _out_of_bag(*args))
