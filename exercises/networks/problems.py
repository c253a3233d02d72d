"""The problems of each task, with their expected values. The small fixed ones come first."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ..shared.case import Case
from ..shared.problems import draw_until

X3 = np.array([[2.0, 1], [-1, 2], [0.5, -3]])


def paths(rng: Generator) -> Iterator[Case]:
    trials = [(np.array([[3.0, 4], [1, -2], [4, -1], [-2, 0.5]]), X3, np.array([1.0, -1, 1]))]
    for steps, n, d in [(5, 8, 3), (3, 3, 3), (1, 6, 2)]:
        X, w = rng.normal(size=(n, d)), rng.normal(size=d)
        W = np.arange(2, steps + 2)[:, None] * w + rng.normal(size=(steps, d))
        trials.append((W, X, np.where(X @ w >= 0, 1.0, -1.0)))
    for W, X, y in trials:
        least = [min(t * (w @ x) for x, t in zip(X, y, strict=True)) / np.sqrt(w @ w) for w in W]
        yield Case((W, X, y), np.array(least))


def systems(rng: Generator) -> Iterator[Case]:
    def wide(n: int, d: int) -> np.ndarray:
        return draw_until(lambda: rng.normal(size=(n, d)), lambda X: np.linalg.cond(X) < 4)

    small = np.array([[1.0, 2, 0], [0, 1, -1]])
    trials = [(small, np.array([3.0, 1]), np.array([1.0, -1, 2]))]
    trials += [(wide(n, d), rng.normal(size=n), rng.normal(size=d)) for n, d in [(3, 7), (1, 4)]]
    trials.append((wide(4, 6), rng.normal(size=4), np.zeros(6)))
    for X, y, w0 in trials:
        # Any solution, with the part that the data cannot see replaced by that of w0.
        w, unseen = np.linalg.lstsq(X, y)[0], np.linalg.svd(X).Vh[len(X) :].T
        yield Case((X, y, w0), w + unseen @ unseen.T @ (w0 - w))


def _by_integration(X: np.ndarray, Z: np.ndarray, slope: float) -> np.ndarray:
    """Return 2 E[h(uᵀx) h(uᵀz)], by averaging over the directions of u in the plane of x and z."""
    psi = np.linspace(0, 2 * np.pi, 4000, endpoint=False)
    circle = np.array([np.cos(psi), np.sin(psi)])
    K = np.zeros((len(X), len(Z)))
    for i, j in np.ndindex(K.shape):
        inputs = np.linalg.qr(np.column_stack([X[i], Z[j]])).R.T @ circle
        K[i, j] = 4 * np.where(inputs > 0, inputs, slope * inputs).prod(axis=0).mean()
    return K


def pairs(rng: Generator) -> Iterator[Case]:
    trials = [(X3, np.array([[1.0, 1], [-2, 0.5]]))]
    trials += [
        (rng.normal(size=(n, d)), rng.normal(size=(m, d))) for n, m, d in [(4, 3, 5), (1, 4, 2)]
    ]
    trials.append((rng.normal(size=(3, 3)), rng.normal(size=(3, 3))))
    # Among so many parallel pairs, rounding takes some cosine past ±1 however it is computed.
    line = np.outer(rng.uniform(0.3, 2, 9) * (-1) ** np.arange(9), rng.normal(size=3))
    trials.append((line, line.copy()))
    for X, Z in trials:
        yield Case((X, Z), _by_integration(X, Z, 0))


def _network(rng: Generator, n: int, d: int, p: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Draw inputs and weights, with no unit so near its corner that finite differences fail."""
    X = rng.normal(size=(n, d))
    U = draw_until(
        lambda: rng.normal(size=(p, d)), lambda U: abs(X @ U.T).min() > 0.01 and (X @ U.T).max() > 1
    )
    return X, U, rng.normal(size=p)


def networks(rng: Generator) -> Iterator[Case]:
    trials = [(X3, np.array([[1.0, -1], [0.5, 2], [-1, 0.5], [2, 3]]), np.array([2, -1, 0.5, -3]))]
    trials += [_network(rng, *sizes) for sizes in [(5, 3, 8), (4, 4, 4), (2, 5, 11)]]
    for X, U, a in trials:
        J = [
            np.concatenate([(u @ x > 0) * np.append(u @ x, a[j] * x) for j, u in enumerate(U)])
            for x in X
        ]
        yield Case((X, U, a), 2 / len(a) * np.inner(J, J))


def tokens(rng: Generator) -> Iterator[Case]:
    values = np.array([[1.0, 0, 2, -1], [0, 3, 1, 1], [-2, 1, 0, 4]])
    trials = [(np.array([[1.0, 0], [0.5, -1]]), X3, values)]
    for m, n, d, e in [(3, 5, 4, 2), (4, 4, 3, 5), (1, 6, 2, 3)]:
        trials.append((rng.normal(size=(m, d)), rng.normal(size=(n, d)), rng.normal(size=(n, e))))
    # The first query's scores are all near 1000, and the second's near −1000.
    queries, keys = rng.normal(size=(3, 4)), rng.normal(size=(5, 4))
    queries[:, 0], keys[:, 0] = [50, -50, 0], 40
    trials.append((queries, keys, rng.normal(size=(5, 2))))
    for queries, keys, values in trials:
        scores = queries @ keys.T / np.sqrt(keys.shape[1])
        weights = 1 / np.exp(scores[:, None, :] - scores[:, :, None]).sum(axis=2)
        yield Case((queries, keys, values), weights @ values)


def leaks(rng: Generator, more: bool = False) -> Iterator[Case]:
    trials = [(X3, np.array([[1.0, 1], [-2, 0.5]]), 0.25)]
    for n, m, d, sign in [(4, 3, 3, 1), (3, 3, 2, -1), (2, 4, 5, 1)]:
        slope = sign * round(rng.uniform(0.2, 0.8), 2)
        trials.append((rng.normal(size=(n, d)), rng.normal(size=(m, d)), slope))
    if more:  # parallel rows, so that rounding takes some cosine past ±1
        line = np.outer(rng.uniform(0.3, 2, 6) * (-1) ** np.arange(6), rng.normal(size=3))
        trials.append((line, line.copy(), 0.5))
    for X, Z, slope in trials:
        yield Case((X, Z, slope), _by_integration(X, Z, slope))
