"""The problems of each task, with their expected values. The small fixed ones come first."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import Generator

from svmkit.grading import committed

from ..shared.case import Case
from ..shared.problems import (
    Classification,
    as_a_solver_returns,
    built_problem,
    draw_until,
    labelled_points,
    soft_margin_problem,
    solved,
)

# With C = 2 these have two points outside the margin, three on it, one inside and one error.
X7 = np.array([[1.0, 3], [2, 0], [1, 1], [2, 1], [2, 4], [4, 2], [1, 2]])
Y7 = np.array([-1.0, -1, -1, -1, 1, 1, 1])
PRICES = np.array([0.5, 2, 2, 3, 2, 2, 1.5])


@committed
def seven_points() -> dict[str, Any]:
    plain, weighted = solved(X7, Y7, 2.0), solved(X7, Y7, PRICES)
    return {"alpha": plain.alpha, "b": plain.b, "alpha_w": weighted.alpha, "b_w": weighted.b}


def fixed() -> Classification:
    values = seven_points()
    return Classification(X7, Y7, X7 @ X7.T, 2.0, None, values["alpha"], values["b"])


def _in_small_units() -> Classification:
    """Return the same machine on points 200 times as large, for which C is below 1e-4."""
    p = fixed()
    return replace(p, X=200 * p.X, K=200**2 * p.K, C=p.C / 200**2, alpha=p.alpha / 200**2)


def _near_the_bounds(p: Classification) -> np.ndarray:
    """Move α as far off its bounds as CVXOPT often leaves it, which `np.isclose` does not allow."""
    return p.alpha.clip(1e-7 * p.C, (1 - 1e-7) * p.C)


def primal(rng: Generator) -> Iterator[Case]:
    trials = [(X7, Y7, np.array([1.0, 0.5]), -3.5, 2.0)]
    for n, d in [(9, 3), (16, 5)]:
        X, y = labelled_points(rng, n, d)
        trials.append((X, y, rng.normal(size=d), rng.uniform(0.5, 2), rng.uniform(2, 5)))
    for X, y, w, b, C in trials:
        xi = np.maximum(0, 1 - y * (X @ w + b))
        yield Case((X, y, w, b, C), (xi, w @ w / 2 + C * xi.sum()))


def optimal(rng: Generator) -> list[Classification]:
    return [fixed(), soft_margin_problem(rng, 12, 3, rbf=False), soft_margin_problem(rng, 20, 2)]


def bias(rng: Generator) -> Iterator[Case]:
    for p in [*optimal(rng), _no_free_vector(rng), _in_small_units()]:
        yield Case((p.K, p.y, p.alpha, p.C), p.b)
    p = soft_margin_problem(rng, 14, 2)
    yield Case((p.K, p.y, as_a_solver_returns(rng, p.alpha, p.C), p.C), p.b)


def kinds(rng: Generator) -> Iterator[Case]:
    def fresh(n: int) -> Classification:
        # A point that is almost on the boundary could fall on either side of it in float32.
        return draw_until(lambda: soft_margin_problem(rng, n, 2), lambda p: abs(p.f).min() > 1e-3)

    # With the labels swapped, the point that is inside the margin is a positive one.
    swapped = replace(fixed(), y=-Y7, b=-fixed().b)
    trials = [(fixed(), True), (swapped, True), (fresh(12), True), (fresh(20), False)]
    for p, exact in [*trials, (_in_small_units(), True)]:
        alpha = p.alpha if exact else as_a_solver_returns(rng, p.alpha, p.C)
        yield Case((p.K, p.y, alpha, p.b, p.C), _kinds(p))
    # Here f(x) = x with no rounding, and a point of each class lies on the boundary, with ξ = 1.
    x, y = np.array([-1.0, 0, 0, 1]), np.array([-1.0, -1, 1, 1])
    yield Case(
        (np.outer(x, x), y, np.array([0.5, 1, 1, 0.5]), 0.0, 1.0),
        np.array(["margin", "inside", "inside", "margin"]),
    )


def violations(rng: Generator, more: bool = False) -> Iterator[Case]:
    p, q, small = fixed(), soft_margin_problem(rng, 14, 2), _in_small_units()
    trials = [
        (p, p.alpha, p.b + 1),
        (p, np.array([0, 2, 0.5, 0, 0, 2, 0.5]), -9.5),
        (q, q.alpha, q.b),
        (q, as_a_solver_returns(rng, q.alpha, q.C), q.b - rng.uniform(0.3, 0.6)),
        (small, small.alpha, small.b + 1),
    ]
    if more:
        trials.append((p, _near_the_bounds(p), p.b - 0.25))
    for r, alpha, b in trials:
        excess = r.y * (r.K @ (alpha * r.y) + b) - 1
        too_near = np.where(alpha < 0.999 * r.C, np.maximum(0, -excess), 0)
        too_far = np.where(alpha > 0.001 * r.C, np.maximum(0, excess), 0)
        yield Case((r.K, r.y, alpha, b, r.C), too_near + too_far)


def weighted(rng: Generator) -> list[Classification]:
    values = seven_points()
    return [
        replace(fixed(), C=PRICES, alpha=values["alpha_w"], b=values["b_w"]),
        soft_margin_problem(rng, 16, 3, per_point=True),
    ]


def built_weighted(rng: Generator) -> list[Classification]:
    """Any price above a multiplier leaves the solution as it is, unless it is at its bound."""
    return [
        replace(p, C=np.where(p.alpha == p.C, p.C, p.alpha + rng.uniform(0.3, 3, len(p.y))))
        for p in built(rng)
    ] + [soft_margin_problem(rng, 10, 2, per_point=True)]


def _no_free_vector(rng: Generator) -> Classification:
    """Draw a problem whose multipliers are all 0 or C, so that b has an interval to lie in."""

    def draw() -> Classification:
        return solved(*labelled_points(rng, 9, 2), round(rng.uniform(0.1, 0.3), 2))

    return draw_until(draw, lambda p: not p.free.any() and np.abs(p.y * p.f - 1).min() > 0.05)


def built(rng: Generator) -> list[Classification]:
    return [built_problem(rng, 7, 3, 2), built_problem(rng, 10, 4, 3)]


def built_kinds(rng: Generator) -> Iterator[Case]:
    for p in [*built(rng), soft_margin_problem(rng, 10, 2, rbf=False)]:
        if abs(p.f).min() > 1e-3:
            yield Case((p.K, p.y, as_a_solver_returns(rng, p.alpha, p.C), p.b, p.C), _kinds(p))
    p = fixed()
    yield Case((p.K, p.y, _near_the_bounds(p), p.b, p.C), _kinds(p))


def _kinds(p: Classification) -> np.ndarray:
    return np.select(
        [p.alpha == 0, p.free, p.y * p.f >= 0], ["outside", "margin", "inside"], "error"
    )


def more_bias(rng: Generator) -> Iterator[Case]:
    for p in [*built(rng), built_problem(rng, 6, 2, 2), _no_free_vector(rng)]:
        alpha = as_a_solver_returns(rng, p.alpha, p.C) if rng.integers(2) else p.alpha
        yield Case((p.K, p.y, alpha, p.C), p.b)
    # A zero as CVXOPT often leaves it. Its point is the origin, so it moves nothing.
    x, y = np.array([0.0, 1, 3]), np.array([-1.0, -1, 1])
    yield Case((np.outer(x, x), y, np.array([1e-7, 0.5, 0.5]), 1.0), -2.0)
