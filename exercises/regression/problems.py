"""The problems of each task, with their expected values. The small fixed ones come first."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from svmkit.grading import committed

from ..shared.case import Case
from ..shared.problems import (
    Regression,
    draw_until,
    gram,
    labelled_points,
    regression_problem,
    well_determined,
)

# These have points above, below and inside the tube, and unequal numbers on its two edges.
X7 = np.array([[0.0], [1], [2], [3], [4], [5], [6]])
Y7 = np.array([4.5, 2.5, 2.5, 4.5, 2.5, 1, 1.5])
C7, EPSILON7, GAMMA7, TAU7 = 0.8, 0.4, 0.3, 0.7
K7 = gram(X7, X7, GAMMA7)


@committed
def seven_points() -> dict[str, Any]:
    from svmkit.dual import epsilon_svr
    from svmkit.solvers import solve

    tube = solve(epsilon_svr(K7, Y7, C7, EPSILON7), solver="cvxopt")
    return {"beta": tube.coefficients, "b": tube.b, "quantile": _quantile(K7, Y7, 3.0, TAU7)[0]}


def losses(rng: Generator) -> Iterator[Case]:
    trials = [(np.array([1.0, 2, 3, 4]), np.array([1.25, 4, 2.5, 2.25]), 0.5)]
    for n, epsilon in [(9, round(rng.uniform(0.2, 0.8), 2)), (6, 0.0)]:
        trials.append((rng.normal(2, 1, n), rng.normal(2, 1, n), epsilon))
    for y, f, epsilon in trials:
        yield Case((y, f, epsilon), np.maximum(0, abs(y - f) - epsilon))


def matrices(rng: Generator, more: bool = False) -> Iterator[Case]:
    from svmkit.dual import epsilon_svr

    X, y = _sample(rng, 5, 2)
    trials = [(np.array([[2.0, 1], [1, 3]]), np.array([1.0, 4]), 0.5)]
    trials.append((gram(X, X, 0.4), y, round(rng.uniform(0.4, 0.8), 2)))
    if more:  # with entries of both signs
        trials.append((X[:3] @ X[:3].T, y[:3] - 2, round(rng.uniform(0.1, 0.4), 2)))
    for K, y, epsilon in trials:
        problem = epsilon_svr(K, y, 1.0, epsilon)
        yield Case((K, y, epsilon), (problem.Q.dense(), problem.p, problem.y))


def optimal(rng: Generator) -> list[Regression]:
    values = seven_points()
    fixed = Regression(X7, Y7, K7, C7, EPSILON7, GAMMA7, values["beta"], values["b"])
    return [fixed, regression_problem(rng, 12, 3), regression_problem(rng, 16, 2)]


def bias(rng: Generator) -> Iterator[Case]:
    *exact, rough = optimal(rng)
    for p in [*exact, _no_free_vector(rng)]:
        yield Case((p.K, p.y, p.beta, p.C, p.epsilon), p.b)
    # The chapter's three points, where the one inside the tube sets an end of the interval.
    x = np.array([0.0, 1, 4])
    yield Case((np.outer(x, x), x + 1, np.array([-1, 0, 1]) / 16, 1 / 16, 1.0), 2.375)
    # The same with a larger C, which leaves a free support vector on each edge.
    yield Case((np.outer(x, x), x + 1, np.array([-1, 0, 1]) / 8, 1.0, 1.0), 2.0)
    # The seven points with a kernel 40,000 times as large: the same f, but C is below 1e-4.
    p = exact[0]
    yield Case((4e4 * p.K, p.y, p.beta / 4e4, p.C / 4e4, p.epsilon), p.b)
    # As an interior-point method leaves it: nothing is exactly 0 or ±C.
    beta = rough.beta * (1 - 1e-9) + 1e-10 * rough.C * rng.uniform(0.1, 1, len(rough.y))
    yield Case((rough.K, rough.y, beta, rough.C, rough.epsilon), rough.b)


def predictions(rng: Generator, more: bool = False) -> Iterator[Case]:
    values = seven_points()
    trials = [(X7, values["beta"], values["b"], GAMMA7, np.array([[1.5], [4.0], [9.0]]))]
    for n, m, d in [(9, 5, 2), (6, 8, 3)]:
        X, beta = _sample(rng, n + m, d)[0], rng.normal(size=n)
        gamma = round(rng.uniform(0.15, 0.4), 2)
        trials.append((X[:n], beta - beta.mean(), rng.uniform(1, 3), gamma, X[n:]))
    if more:  # one new point, and a negative bias
        trials.append((X[:n], beta - beta.mean(), -rng.uniform(1, 3), gamma, X[-1:]))
    for X, beta, b, gamma, Z in trials:
        yield Case((X, beta, b, gamma, Z), gram(Z, X, gamma) @ beta + b)


def ridge(rng: Generator) -> Iterator[Case]:
    trials = [(np.array([[2.0, 1], [1, 3]]), np.array([1.0, 4]), 0.5)]
    for n, d, gamma in [(8, 2, None), (13, 3, 0.3)]:
        X, y = _sample(rng, n, d)
        trials.append((gram(X, X, gamma), y, round(rng.uniform(0.2, 0.6), 2)))
    for K, y, lam in trials:
        yield Case((K, y, lam), np.linalg.solve(K + lam * np.eye(len(y)), y))


def quantiles(rng: Generator, more: bool = False) -> Iterator[Case]:
    yield Case((K7, Y7, 3.0, TAU7), seven_points()["quantile"])
    yield _fair_quantile(rng, 11, round(rng.uniform(0.2, 0.35), 2))
    high = _fair_quantile(rng, 14, round(rng.uniform(0.65, 0.8), 2))
    K, y, C, tau = high.args
    yield Case((K, y - 2, C, tau), high.expected) if more else high  # a shift changes only b


def _sample(rng: Generator, n: int, d: int) -> tuple[np.ndarray, np.ndarray]:
    X, _ = labelled_points(rng, n, d)
    return X, np.sin(X @ rng.normal(size=d)) + rng.normal(2, 0.6, n)


def _no_free_vector(rng: Generator) -> Regression:
    """Draw a problem whose coefficients are all 0 or ±C, so that b has an interval to lie in."""
    from svmkit.dual import epsilon_svr
    from svmkit.solvers import solve

    def draw() -> Regression:
        X, y = _sample(rng, 8, 2)
        K, C, epsilon = gram(X, X, 0.4), round(rng.uniform(0.05, 0.15), 2), 0.3
        solution = solve(epsilon_svr(K, y, C, epsilon), solver="cvxopt")
        return Regression(X, y, K, C, epsilon, 0.4, solution.coefficients, solution.b)

    return draw_until(draw, lambda p: abs(abs(p.y - p.f) - p.epsilon).min() > 0.03)


def _quantile(K: np.ndarray, y: np.ndarray, C: float, tau: float) -> tuple[np.ndarray, bool]:
    """Return the β of quantile regression, and whether it is well determined.

    Measured from its lower bound, β lies in [0, C] and has a fixed sum, which is the general dual
    problem with every sign +1.
    """
    from svmkit.dual import DualProblem, one_class
    from svmkit.solvers import solve

    lowest = np.full(len(y), C * (tau - 1))
    Q = one_class(K, nu=1.0).Q
    solution = solve(DualProblem(Q, K @ lowest - y, np.full(len(y), C), -lowest), solver="cvxopt")
    beta = solution.alpha + lowest
    both_bounds = (solution.alpha == 0).any() and (solution.alpha == C).any()
    return beta, both_bounds and well_determined(K, solution.alpha, C, y - K @ beta - solution.b)


def _fair_quantile(rng: Generator, n: int, tau: float) -> Case:
    def draw() -> tuple[Case, bool]:
        X, y = _sample(rng, n, 2)
        args = gram(X, X, 0.5), y, round(rng.uniform(1.3, 2), 2), tau
        beta, fair = _quantile(*args)
        return Case(args, beta), fair

    return draw_until(draw, lambda drawn: drawn[1])[0]


def built(rng: Generator) -> list[Regression]:
    """Choose β and b, and then the targets that they fit. K and y have entries of both signs."""
    return [
        _built(rng, [-1, -0.5, 0, 0.5, 0.5, 0.5, 0, -1, 1, 0]),
        _built(rng, [1, -1, -0.5, 0.5, 0, 0]),
    ]


def built_bias(rng: Generator) -> Iterator[Case]:
    for p in [*built(rng), _built(rng, [1, -1, 0, 0, 1, -1])]:
        # With no free support vector, b is the middle of the interval that the residuals allow.
        r, free = p.y - p.f, (p.beta != 0) & (abs(p.beta) < p.C)
        low = np.where(p.beta == 0, r - p.epsilon, r + p.epsilon)[p.beta <= 0].max()
        high = np.where(p.beta == 0, r + p.epsilon, r - p.epsilon)[p.beta >= 0].min()
        beta = p.beta * (1 - 1e-9) + 1e-10 * rng.integers(2)
        yield Case((p.K, p.y, beta, p.C, p.epsilon), p.b if free.any() else p.b + (low + high) / 2)
    # A zero as CVXOPT often leaves it. Its point is the origin, so it moves nothing.
    x = np.array([-1.0, 0, 3])
    yield Case((np.outer(x, x), x + 2, np.array([-0.125, 1e-7, 0.125]), 1.0, 1.0), 2.5)


def _built(rng: Generator, shares: list[float]) -> Regression:
    """Return a problem whose β is near these shares of C, which must sum to 0."""
    kinds, n = rng.permutation(shares), len(shares)
    free = abs(kinds) == 0.5
    C, epsilon = round(rng.uniform(0.4, 2), 2), round(rng.uniform(0.2, 0.4), 2)
    moves = free * rng.uniform(-0.15, 0.15, n)
    beta = C * (kinds + moves - free * moves.sum() / max(free.sum(), 1))
    r = np.sign(kinds) * (epsilon + ~free * rng.uniform(0.1, 0.8, n))
    r += (kinds == 0) * epsilon * rng.uniform(-0.7, 0.7, n)
    X = np.hstack([0.5 * rng.normal(size=(n, 3)), 0.6 * np.eye(n)])
    b = rng.uniform(0.5, 3) * rng.choice([-1, 1])
    return Regression(X, X @ X.T @ beta + b + r, X @ X.T, C, epsilon, None, beta, float(b))
