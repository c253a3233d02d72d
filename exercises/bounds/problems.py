"""The problems of each task, with their expected values. The small fixed ones come first."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.random import Generator

from ..shared.case import Case

LOSSES = {
    "hinge": lambda t: np.maximum(0, 1 - t),
    "squared hinge": lambda t: np.maximum(0, 1 - t) ** 2,
    "logistic": lambda t: np.log1p(np.exp(-t)),
}


def between(rng: Generator, low: int, high: int) -> int:
    return int(rng.integers(low, high))


def all_signs(n: int) -> np.ndarray:
    return np.array(list(product([-1.0, 1.0], repeat=n)))


def some_signs(rng: Generator, n: int) -> np.ndarray:
    """These are integers, as in the notebook's examples."""
    return rng.choice([-1, 1], (rng.integers(3, 12), n))


def mean_of_best(values: np.ndarray, signs: np.ndarray) -> float:
    """Follow the definition, one sign vector and one function at a time."""
    return float(np.mean([max(np.mean(sigma * f) for f in values) for sigma in signs]))


def finite_classes(rng: Generator, more: bool = False) -> Iterator[Case]:
    trials = [(np.array([[2.0, 1], [-1, 3], [0, -1]]), all_signs(2))]
    for count, n in [(between(rng, 1, 4), 5), (between(rng, 3, 7), between(rng, 3, 9)), (4, 4)]:
        trials.append((rng.normal(size=(count, n)).round(2), some_signs(rng, n)))
    if more:  # the sheet says that the estimate can be negative, which is rare by chance
        trials.append((np.array([[2.0, 1, 0], [1, 3, -1]]), np.array([[-1, -1, 1], [-1, -1, -1]])))
    return (Case(args, mean_of_best(*args)) for args in trials)


def balls(rng: Generator) -> Iterator[Case]:
    """Features in whole numbers, so that σᵀKσ is exact and never rounds below zero."""
    trials = [(np.array([[1.0, 0], [1, 2], [-3, 1]]), 2.0, all_signs(3))]
    for n, d in [(between(rng, 3, 7), 2), (between(rng, 5, 10), 6)]:
        features = rng.choice([-3.0, -2, -1, 1, 2, 3, 4], (n, d))
        trials.append(
            (features, round(rng.uniform(1.2, 6) ** rng.choice([-1, 1]), 2), some_signs(rng, n))
        )
    for features, B, signs in trials:
        lengths = np.linalg.norm(signs @ features, axis=1)
        expected = B * lengths.mean() / len(features), B * np.linalg.norm(features) / len(features)
        yield Case((features @ features.T, B, signs), expected)


def ramps(rng: Generator) -> Iterator[Case]:
    trials = [(np.array([3.0, 0.5, 0, -1, -1.5, 2]), np.array([1.0, 1, -1, 1, -1, 1]), 2.0)]
    for rho in (rng.uniform(0.2, 0.8), rng.uniform(1.2, 3)):
        # One point is misclassified, one is on the slope and one is beyond it.
        t = np.r_[
            rng.uniform([-1, 0.2, 1.2], [-0.2, 0.8, 2]), rng.normal(0.5, 1, rng.integers(1, 7))
        ]
        y = rng.permutation(np.resize([1, -1], len(t)))
        trials.append(((y * rng.permutation(t) * rho).round(2), y, round(rho, 2)))
    for f, y, rho in trials:
        yield Case((f, y, rho), np.interp(y * f, [0, rho], [1, 0]))


def norms(rng: Generator) -> Iterator[Case]:
    trials = [(np.array([-0.5, 0.5, 1, 2, 3]), 2.0, 1.5, np.array([1.0, 3, 4]), 0.05)]
    for n, count in [(between(rng, 8, 20), between(rng, 1, 4)), (between(rng, 20, 60), 4)]:
        norm, R = (
            round(rng.uniform(1.5, 4), 2),
            round(rng.uniform(1.2, 2) ** rng.choice([-1, 1]), 2),
        )
        margins = (norm * R * np.r_[-0.2, rng.uniform(-0.2, 0.9, n - 1)]).round(2)
        limits = np.cumsum(rng.uniform(0.6, 2, count)).round(1)
        trials.append((margins, norm, R, limits, round(rng.uniform(0.01, 0.2), 2)))
    for margins, norm, R, limits, delta in trials:
        n, bounds = len(margins), []
        for j, B in enumerate(limits, 1):
            ramp = np.interp(margins, [0, norm / B], [1, 0]).mean()
            bounds.append(ramp + (2 * B * R + np.sqrt(np.log(j * (j + 1) / delta) / 2)) / n**0.5)
        yield Case((margins, norm, R, limits, delta), np.array(bounds))


def conditionals(rng: Generator) -> Iterator[Case]:
    """The expected values come from a search, and not from the formulas."""
    t = np.linspace(-4, 4, 8001)
    trials = [(np.array([0.2, 0.5, 0.9]), loss) for loss in LOSSES]
    for loss in LOSSES:
        distances = rng.uniform(0.05, 0.45, rng.integers(2, 6)).round(2)
        eta = 0.5 + distances * rng.permutation(np.resize([1, -1], len(distances)))
        trials.append((eta.round(2), loss))
    for eta, loss in trials:
        risks = np.outer(eta, LOSSES[loss](t)) + np.outer(1 - eta, LOSSES[loss](-t))
        yield Case((eta, loss), t[risks.argmin(axis=1)].round(3))


def sparse_classes(rng: Generator) -> Iterator[Case]:
    """A linear function is largest at a corner, so the class may be replaced by its corners."""
    trials = [(np.array([[1.0, -2], [3, 1], [-1, 2]]), 2.0, all_signs(3))]
    for n, d in [(between(rng, 4, 9), between(rng, 2, 4)), (between(rng, 3, 6), 7), (4, 4)]:
        B = round(rng.uniform(1.2, 4) ** rng.choice([-1, 1]), 2)
        trials.append((rng.normal(size=(n, d)).round(2), B, some_signs(rng, n)))
    for X, B, signs in trials:
        yield Case((X, B, signs), mean_of_best(B * np.vstack([X.T, -X.T]), signs))
