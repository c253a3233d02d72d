"""The problems of each task, with their expected values. The small fixed ones come first."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from ..shared.case import Case

SMALL = np.array([[2.0, 1, 0.5], [1, 3, 1], [0.5, 1, 1.5]])


def gram(rng: Generator, n: int) -> np.ndarray:
    """Return a positive definite matrix whose diagonal is not constant."""
    features = rng.normal(0.4, 0.8, (n, 3))
    return (features @ features.T + 0.3 * np.eye(n)).round(2)


def observed(rng: Generator) -> Iterator[tuple[np.ndarray, np.ndarray, float]]:
    """Yield K, y and σ², which is never near 1, where it would equal σ."""
    yield SMALL, np.array([1.0, -2, 3]), 0.5
    for n, noise in [(int(rng.integers(3, 5)), rng.uniform(0.2, 0.6)), (6, rng.uniform(1.6, 3))]:
        yield gram(rng, n), rng.normal(0.5, 2, n).round(1), round(noise, 2)


def given(covariance: np.ndarray, known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Condition a Gaussian on its first entries, one at a time. Return the others' moments."""
    mean = np.zeros(len(covariance))
    for i, value in enumerate(known):
        gain = covariance[i] / covariance[i, i]
        mean = mean + gain * (value - mean[i])
        covariance = covariance - np.outer(gain, covariance[i])
    return mean[len(known) :], covariance.diagonal()[len(known) :]


def posteriors(rng: Generator) -> Iterator[Case]:
    trials, few = [(SMALL, np.array([1.0, -2]), 0.5)], int(rng.integers(2, 5))
    for n, m, noise in [(few, 5, 0.4), (3, 3, 2.0), (5, few - 1, 0.3)]:
        y = rng.normal(0.5, 2, n).round(1)
        trials.append((gram(rng, n + m), y, round(noise * rng.uniform(0.8, 1.3), 2)))
    for K, y, noise in trials:
        n = len(y)
        expected = given(K + noise * np.diag(np.arange(len(K)) < n), y)
        yield Case((K[:n, :n], y, noise, K[n:, :n], K.diagonal()[n:].copy()), expected)


def evidences(rng: Generator) -> Iterator[Case]:
    """The last determinant is too small for a float, as it often is with real data."""
    trials = [*observed(rng)]
    trials.insert(1, (np.full((120, 120), 1e-4), np.resize([0.02, -0.03, 0.04], 120), 0.001))
    for K, y, noise in trials:
        values, vectors = np.linalg.eigh(K)
        terms = (y @ vectors) ** 2 / (values + noise) + np.log(2 * np.pi * (values + noise))
        yield Case((K, y, noise), float(-terms.sum() / 2))


def left_out(rng: Generator) -> Iterator[Case]:
    for K, y, noise in observed(rng):
        A, orders = (
            K + noise * np.eye(len(y)),
            [np.roll(range(len(y)), -1 - i) for i in range(len(y))],
        )
        moments = [given(A[np.ix_(order, order)], y[order[:-1]]) for order in orders]
        yield Case((K, y, noise), tuple(np.hstack(moments)))


def newton_steps(rng: Generator) -> Iterator[Case]:
    """The expected step comes from the whole Hessian, with no factor of K removed."""
    trials = [(SMALL, np.array([1.0, -1, 1]), 2.0, np.array([0.5, -1, 0.25]))]
    for n, C in [(int(rng.integers(3, 5)), rng.uniform(2, 6)), (6, rng.uniform(0.3, 0.7))]:
        y = rng.permutation(np.resize([1.0, -1.0], n))
        trials.append((gram(rng, n), y, round(C, 1), rng.normal(0, 0.4, n).round(2)))
    for K, y, C, beta in trials:
        wrong = 1 / (1 + np.exp(y * (K @ beta)))
        gradient, hessian = K @ (beta - C * y * wrong), K + C * (K * wrong * (1 - wrong)) @ K
        yield Case((K, y, C, beta), beta - np.linalg.solve(hessian, gradient))


def least_covering(scores: np.ndarray, delta: float) -> float:
    """Return the least score with a share of 1 − δ at or below it, counting one more at ∞."""
    enough = [q for q in scores if (scores <= q).sum() >= (len(scores) + 1) * (1 - delta)]
    return float(min(enough, default=np.inf))


def quantiles(rng: Generator, more: bool = False) -> Iterator[Case]:
    """Where (m + 1)(1 − δ) is whole, δ is exact in binary, so no answer fails by rounding."""
    trials = [(np.array([4.0, 1, 9, 2, 7, 5, 3, 12]), 0.25), (np.array([3.0, 1, 2]), 0.125)]
    sizes: list[tuple[Any, float]] = [
        (4 * rng.integers(2, 6), 0.25),
        (8 * rng.integers(2, 4) - 1, 0.125),
    ]
    sizes += [(10 * rng.integers(2, 4) + 1, 0.1), (rng.integers(3, 15), 0.0625), (12, 0.2)]
    for m, delta in sizes:
        trials.append((rng.choice(np.arange(1, 200), m, replace=False) / 10, delta))
    if more:  # tied scores, and j = m: just enough of them for a finite q
        trials.append((np.array([2.0, 5, 1, 2]), 0.25))
        trials.append((np.array([1.0, 6, 1, 2, 1, 9, 1]), 0.375))  # each repeat counts in the rank
    return (Case(args, least_covering(*args)) for args in trials)


def intervals(rng: Generator, more: bool = False) -> Iterator[Case]:
    residuals, spread = np.array([1.0, -6, 2, -0.5, 4, -3]), np.array([1.0, 2, 4, 2, 0.5, 2])
    trials = [(residuals, spread, 0.3, np.array([10.0, 20]), np.array([0.5, 3]))]
    for m, delta in [(4 * rng.integers(2, 5), 0.25), (10 * rng.integers(2, 4) + 1, 0.1)]:
        spread, new_spread = np.split(rng.uniform(0.3, 3, m + 3).round(2), [m])
        residuals = (spread * rng.normal(0, 2, m)).round(2)
        trials.append((residuals, spread, delta, rng.normal(0, 3, 3).round(1), new_spread))
    if more:  # tied scores, each of which counts in the rank
        residuals, spread = np.array([1.0, -2, 6, -1, 4, 9, 2]), np.array([1.0, 2, 1, 1, 2, 1, 2])
        trials.append((residuals, spread, 0.375, np.array([3.0]), np.array([2.0])))
    for residuals, spread, delta, f, new_spread in trials:
        half = least_covering(np.abs(residuals / spread), delta) * new_spread
        yield Case((residuals, spread, delta, f, new_spread), (f - half, f + half))
