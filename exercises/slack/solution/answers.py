"""More right answers, named ``<task>__<style>`` and written as different students would."""

from typing import Any

import cvxopt
import numpy as np
from scipy.optimize import minimize


def primal_objective__loops(X: Any, y: Any, w: Any, b: float, C: float) -> Any:
    xi = []
    for x, label in zip(X, y, strict=True):
        xi.append(max(0, 1 - label * (sum(x * w) + b)))
    return [xi, 0.5 * sum(w**2) + C * sum(xi)]


def primal_objective__float32_column(X: Any, y: Any, w: Any, b: float, C: float) -> Any:
    f = X.astype("float32") @ w.astype("float32")[:, None] + np.float32(b)
    xi = (1 - y.astype("float32")[:, None] * f).clip(min=0)
    return xi, np.linalg.norm(w) ** 2 / 2 + C * xi.sum(axis=0)


def solve_soft_dual__cvxopt_defaults(K: Any, y: Any, C: Any) -> Any:
    """Default tolerances, progress printed, K overwritten and CVXOPT's own matrix returned."""
    n = len(y)
    K *= y
    K *= y[:, None]
    G, h = np.r_[np.eye(n), -np.eye(n)], np.r_[C * np.ones(n), np.zeros(n)]
    matrices = map(cvxopt.matrix, (K, -np.ones(n), G, h, y[None, :], 0.0))
    return cvxopt.solvers.qp(*matrices, options={})["x"]


def solve_soft_dual__scipy(K: Any, y: Any, C: Any) -> Any:
    Q = np.diag(y) @ K @ np.diag(y)
    return minimize(
        lambda a: a @ Q @ a / 2 - a.sum(),
        np.zeros(len(y)),
        jac=lambda a: Q @ a - 1,
        bounds=[(0, c) for c in np.broadcast_to(C, len(y))],
        constraints={"type": "eq", "fun": lambda a: a @ y, "jac": lambda a: y},
        method="SLSQP",
    ).x.astype("float32")


def bias__one_free_vector(K: Any, y: Any, alpha: Any, C: float) -> Any:
    low, high = -np.inf, np.inf
    for i in range(len(y)):
        b = y[i] - sum(alpha[j] * y[j] * K[i][j] for j in range(len(y)))
        if 1e-6 < alpha[i] < C - 1e-6:
            return b
        if (alpha[i] <= 1e-6) == (y[i] == 1):
            low = max(low, b)
        else:
            high = min(high, b)
    return (low + high) / 2


def bias__always_the_midpoint(K: Any, y: Any, alpha: Any, C: float) -> Any:
    K, y, alpha = (array.astype("float32") for array in (K, y, alpha))
    b = y - (alpha * y) @ K
    can_rise, can_fall = alpha < 0.999 * C, alpha > 0.001 * C
    below, above = np.where(y > 0, can_rise, can_fall), np.where(y > 0, can_fall, can_rise)
    return np.array([b[below].max() + b[above].min()]) / 2


def point_kinds__from_the_margins(K: Any, y: Any, alpha: Any, b: float, C: float) -> Any:
    names = np.array(["error", "inside", "margin", "outside"])
    return names[np.digitize(y * (K @ (alpha * y) + b), [0, 1 - 1e-5, 1 + 1e-5])]


def kkt_violations__loops(K: Any, y: Any, alpha: Any, b: float, C: float) -> Any:
    v = []
    for row, label, a in zip(K, y, alpha, strict=True):
        m = label * (np.dot(row, alpha * y) + b)
        if np.isclose(a, 0, atol=1e-5 * C):
            v.append(max(0, 1 - m))
        elif np.isclose(a, C):
            v.append(max(0, m - 1))
        else:
            v.append(abs(m - 1))
    return v


solve_weighted_dual__cvxopt_defaults = solve_soft_dual__cvxopt_defaults
solve_weighted_dual__scipy = solve_soft_dual__scipy
