"""The problems of each task, with their expected values. The small fixed ones come first."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from svmkit.grading import committed

from ..shared.case import Case
from ..shared.problems import (
    Classification,
    as_a_solver_returns,
    draw_until,
    hard_margin_problem,
    labelled_points,
    solved,
    well_determined,
)

# The widest margin has w = (2, 1) and b = −6, and rests on points 1, 2 and 4.
X5 = np.array([[3.0, 3], [2, 1], [3, 1], [0, 2], [2, 3]])
Y5 = np.array([1.0, -1, 1, -1, 1])


@committed
def five_points() -> dict[str, Any]:
    p = solved(X5, Y5, np.inf)
    return {"alpha": p.alpha, "b": p.b}


def fixed() -> Classification:
    values = five_points()
    return Classification(X5, Y5, X5 @ X5.T, np.inf, None, values["alpha"], values["b"])


def grams(rng: Generator) -> Iterator[Case]:
    for X, y in [(X5, Y5), labelled_points(rng, 7, 3), labelled_points(rng, 4, 9)]:
        yield Case((X, y), np.outer(y, y) * (X @ X.T))


def objectives(rng: Generator) -> Iterator[Case]:
    trials = [(X5, Y5, np.array([0, 1.5, 1, 0, 0.5]))]
    for n, d in [(8, 3), (13, 5)]:
        X, y = labelled_points(rng, n, d)
        trials.append((X, y, _balanced(rng.uniform(0.1, 0.9, n), y)))
    for X, y, alpha in trials:
        Q = np.outer(y, y) * (X @ X.T)
        yield Case((Q, alpha), alpha.sum() - alpha @ Q @ alpha / 2)


def optimal(rng: Generator) -> list[Classification]:
    return [fixed(), hard_margin_problem(rng, 12, 3), hard_margin_problem(rng, 17, 5)]


def hyperplanes(rng: Generator, more: bool = False) -> Iterator[Case]:
    for p, exact in zip(optimal(rng), [True, True, False], strict=True):
        alpha = p.alpha if exact else as_a_solver_returns(rng, p.alpha, p.C)
        yield Case((p.X, p.y, alpha), (p.w, p.b))
    p = fixed()  # in other units, so that every multiplier is below 1e-4
    yield Case((200 * p.X, p.y, p.alpha / 200**2), (p.w / 200, p.b))
    if more:  # and in units that put a solver's zeros above 1e-4, so no fixed threshold suits both
        alpha = 500**2 * np.maximum(p.alpha, 1e-9)
        yield Case((p.X / 500, p.y, alpha), (500 * p.w, p.b))


def gaps(rng: Generator) -> Iterator[Case]:
    p, q, r = optimal(rng)
    trials = [(p, np.array([0, 1.5, 1, 0, 0.5])), (q, q.alpha), (r, _unfinished(rng, r))]
    too_long = p, 1.5 * p.alpha
    for s, alpha in [*trials, (q, _unfinished(rng, q)), too_long]:
        w = s.X.T @ (alpha * s.y)
        P = 2 * (w @ w) / clearance(s.X, s.y, w) ** 2
        yield Case((s.X, s.y, alpha), P - alpha.sum() + w @ w / 2)


def anchored(rng: Generator) -> Iterator[Case]:
    p, alpha = fixed(), np.array([0, 2, 1.5, 0, 0.5])
    yield Case((X5, Y5, p.w - X5.T @ (alpha * Y5)), (alpha, p.w))
    for n, d in [(11, 4), (16, 6)]:
        yield _anchored(rng, n, d)


def clearance(X: np.ndarray, y: np.ndarray, w: np.ndarray) -> float:
    """Return δ, by which the lowest positive point is above the highest negative one along w."""
    return float((X[y > 0] @ w).min() - (X[y < 0] @ w).max())


def _balanced(alpha: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Rescale the two classes' multipliers to the same total."""
    return alpha * alpha.sum() / 2 / np.where(y > 0, alpha[y > 0].sum(), alpha[y < 0].sum())


def _unfinished(rng: Generator, p: Classification) -> np.ndarray:
    """Draw a feasible α, well short of the optimum, whose w still separates the classes."""

    def draw() -> np.ndarray:
        spread = rng.uniform(0, 0.3, len(p.y)) * rng.uniform() * p.alpha.mean()
        return _balanced(rng.uniform(0.3, 0.6) * (p.alpha + spread), p.y)

    return draw_until(draw, lambda a: 0.3 < clearance(p.X, p.y, p.X.T @ (a * p.y)) < 1.6)


def _anchored(rng: Generator, n: int, d: int) -> Case:
    """Choose the solution first, then the points and the w0 that satisfy KKT with it."""

    def draw() -> tuple[Case, bool]:
        X, y = labelled_points(rng, n, d)
        w, b = rng.normal(size=d), rng.uniform(0.5, 2) * rng.choice([-1, 1])
        support = [*np.flatnonzero(y > 0)[:2], np.flatnonzero(y < 0)[0]]
        excess, alpha = rng.uniform(0.4, 2, n), np.zeros(n)
        excess[support], alpha[support] = 0, rng.uniform(0.5, 1.5, 3)
        alpha = _balanced(alpha, y)
        X += np.outer(y * (1 + excess) - X @ w - b, w) / (w @ w)
        fair = 1 < w @ w < 6 and well_determined(X @ X.T / 10, alpha, np.inf, excess)
        return Case((X, y, w - X.T @ (alpha * y)), (alpha, w)), bool(fair)

    return draw_until(draw, lambda drawn: drawn[1])[0]
