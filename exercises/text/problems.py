"""The problems of each task, with their expected values. The small fixed ones come first."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

from ..shared._pure import pure
from ..shared.case import Case
from ..shared.problems import draw_until

# The first stem is in every story and the last in none.
CORPUS = np.array([[2.0, 2, 1, 0, 0], [1, 1, 0, 0, 0], [3, 0, 0, 1, 0], [1, 3, 0, 2, 0]])
X4 = np.array([[1.0, 0, 1], [1, 1, 0], [0, 2, 1], [3, 0, 2]])
ORDER = np.array([3, 1, 0, 2, 3, 1, 0, 2, 1, 3])


def lines(rng: Generator, more: bool = False) -> Iterator[Case]:
    yield Case(("1 2:0.5 3:4", 5), (1, [0, 0.5, 4, 0, 0]))
    yield Case(("-1 1:3 3:0.25 # not 2:7", 4), (-1, [3, 0, 0.25, 0]))
    yield Case(("+1\t1:-2  2:1e-1 \r\n", 3), (1, [-2, 0.1, 0]))
    yield Case(("-1\n", 2), (-1, [0, 0]))
    for d in (12, 25):
        x = np.zeros(d)
        x[[*rng.choice(d - 1, 4, replace=False), d - 1]] = rng.uniform(0.1, 3, 5).round(3)
        label = round(rng.uniform(-9, 9), 2)
        fields = " ".join(f"{j + 1}:{x[j]}" for j in np.flatnonzero(x))
        end = rng.choice(["", "#note", " # a # b\n", "\t"]) if more else ""
        yield Case((f"{label} {fields}{end}", d), (label, x))


def corpora(rng: Generator, more: bool = False) -> Iterator[Case]:
    pairs = [
        (CORPUS[:, :4], np.array([[1.0, 3, 1, 0], [0, 1, 2, 2], [2, 2, 0, 1]])),
        (CORPUS, np.array([[1.0, 1, 1, 0, 2], [0, 2, 0, 1, 0]])),
        (CORPUS[:, :4], np.array([[4.0, 0, 0, 0], [0, 1, 1, 1]])),
    ]
    pairs += [(rng.poisson(0.8, (n, d)), rng.poisson(1.2, (5, d))) for n, d in [(8, 6), (12, 9)]]
    if more:  # an empty story, whose counts cannot be divided by their sum
        pairs.append((CORPUS[:, :4], np.array([[0.0, 0, 0, 0], [1, 2, 0, 1]])))
    for training, counts in pairs:
        n_j = np.count_nonzero(training, axis=0)
        t = counts * np.log(len(training) / np.where(n_j > 0, n_j, len(training)))
        x = t / np.maximum(np.linalg.norm(t, axis=1, keepdims=True), 1e-12)
        yield Case((training.astype(float), counts.astype(float)), x)


def _sweeps(rng: Generator, n: int) -> Array:
    return np.concatenate([rng.permutation(n) for _ in range(3)])


def descents(rng: Generator) -> Iterator[Case]:
    trials = [(X4, np.array([1.0, -1, -1, 1]), 0.6, ORDER)]
    for n, d in [(7, 4), (12, 6)]:
        y = rng.permutation(np.where(np.arange(n) < n // 3, 1.0, -1.0))
        X = rng.uniform(0.1, 1, (n, d)) + 0.5 * np.outer(y, np.arange(d) % 2)
        trials.append((X, y, rng.uniform(0.6, 0.9), _sweeps(rng, n)))
    for X, y, C, order in trials:
        Q, alpha = np.outer(y, y) * (X @ X.T), np.zeros(len(y))
        for i in order:
            alpha[i] = np.clip(alpha[i] - (Q[i] @ alpha - 1) / Q[i, i], 0, C)
        yield Case((X, y, C, order), (alpha, X.T @ (alpha * y)))


def regressions(rng: Generator) -> Iterator[Case]:
    trials = [(X4, np.array([2.0, -1.5, 0.1, 3]), 0.9, 0.4, ORDER)]
    # The second point is inside the tube when its turn comes.
    trials.append((np.array([[2.0], [1.0]]), np.array([3.0, 1.5]), 1.0, 0.4, np.array([0, 1])))
    for n, d in [(7, 4), (12, 6)]:
        X = rng.uniform(-0.5, 1.5, (n, d))
        y = X @ rng.normal(size=d) + 0.5 * rng.normal(size=n)
        trials.append((X, y, rng.uniform(0.4, 0.8), rng.uniform(0.2, 0.5), _sweeps(rng, n)))
    for X, y, C, epsilon, order in trials:
        K, beta = X @ X.T, np.zeros(len(y))
        for i in order:
            # The best point is the better of the best on each side of the corner at 0.
            r = y[i] - K[i] @ beta + K[i, i] * beta[i]
            sides = np.clip((r - np.array([epsilon, -epsilon])) / K[i, i], [0, -C], [C, 0])
            beta[i] = sides[np.argmax(r * sides - epsilon * abs(sides) - K[i, i] * sides**2 / 2)]
        yield Case((X, y, C, epsilon, order), beta)


def subspaces(rng: Generator) -> Iterator[Case]:
    def fresh(n: int, d: int, k: int) -> tuple[Array, Array, Array, int]:
        def has_a_gap(X: Array) -> bool:  # without one, the subspace is not determined
            return -np.diff(np.linalg.svd(X, compute_uv=False))[k - 1] > 0.3

        X = draw_until(lambda: rng.poisson(1.0, (n, d)).astype(float), has_a_gap)
        return X, rng.uniform(size=(4, d)), rng.uniform(size=(5, d)), k

    for X, A, B, k in [(X4, np.eye(3)[:2], X4[1:], 2), fresh(6, 9, 3), fresh(11, 7, 2)]:
        V = np.linalg.eigh(X.T @ X)[1][:, -k:]
        yield Case((X, A, B, k), A @ V @ V.T @ B.T)


@pure
def train(K: Any, y: Any, C: float) -> tuple[Array, float]:
    """It returns (alpha, b) for a Gram matrix K, labels y and the parameter C."""
    from svmkit.kernels import check_mercer

    K, y = np.asarray(K, dtype=float), np.ravel(y).astype(float)
    if K.shape != (len(y), len(y)):
        raise ValueError(
            f"train needs the Gram matrix of the {len(y)} training stories, not shape {K.shape}."
        )
    if not check_mercer((K + K.T) / 2):
        raise ValueError("K has a negative eigenvalue. Compare your kernels with the table's.")
    alpha, b = _solved(((K + K.T) / 2).round(9).tobytes(), tuple(y), float(C))
    return alpha.copy(), b


@lru_cache(maxsize=256)
def _solved(K: bytes, y: tuple[float, ...], C: float) -> tuple[Array, float]:
    from svmkit.dual import soft_margin
    from svmkit.solvers import solve

    solution = solve(soft_margin(np.frombuffer(K).reshape(len(y), -1), y, C), solver="cvxopt")
    return solution.alpha, solution.b


def _study(rng: Generator, n: int, prices: list[float]) -> Case | None:
    """Stories on two topics, or None if one is so near a boundary that rounding could decide."""
    from svmkit.kernels import RBF, Linear, Polynomial

    y = np.where(np.arange(n + 25) % 5 < 2, 1.0, -1.0)
    rates = rng.uniform(0.1, 1.5, 18) * np.exp(0.4 * np.outer(y, rng.normal(size=18)))
    counts = rng.poisson(rates * rng.uniform(0.5, 4, (len(y), 1))).astype(float)
    counts[:, 0] += 1  # no story is empty
    counts[:n, -1] = 0  # one stem is unknown in training
    f = []
    spread = counts[:n].std(axis=0)
    for divisor in (1, spread + (spread == 0), np.linalg.norm(counts, axis=1)[:, None]):
        X = counts / divisor
        X = X / np.sqrt((X[:n] ** 2).sum() / n)
        for kernel in (Linear(), Polynomial(2), RBF(0.5)):
            K = kernel(X, X[:n])
            for alpha, b in (train(K[:n], y[:n], C) for C in prices):
                f.append(K[n:] @ (alpha * y[:n]) + b)
    if np.abs(f).min() < 2e-4:
        return None
    errors = (np.array(f) * y[n:] < 0).sum(axis=1).reshape(3, 3, len(prices))
    return Case((counts[:n], y[:n], counts[n:], y[n:], prices, train), errors)


def _clear_study(rng: Generator, n: int, prices: list[float]) -> Any:
    return draw_until(lambda: _study(rng, n, prices), lambda case: case is not None)


@cache
def _fixed_study() -> Case:
    return _clear_study(np.random.default_rng(0), 10, [0.8, 20.0])


def studies(rng: Generator) -> list[Case]:
    return [_fixed_study(), _clear_study(rng, 14, [round(rng.uniform(2, 6), 1)])]


def small_studies(rng: Generator) -> list[Case]:
    return [_clear_study(rng, 5, [round(rng.uniform(1, 20), 1)])]
