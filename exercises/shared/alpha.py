"""Checking multipliers: that they are feasible, and near those of the reference."""

from typing import Any

import numpy as np

from svmkit.grading import expect

from .problems import Classification, Regression

# Both are fractions of the largest reference multiplier, which is C when any is at its bound.
TOLERANCE = 1e-2
FEASIBILITY = 1e-3


def expect_feasible(got: Any, y: np.ndarray, C: float | np.ndarray, scale: float) -> np.ndarray:
    """Require 0 ≤ α ≤ C and yᵀα = 0, to a tolerance relative to `scale`, and return α."""
    alpha = expect.array(got, y.shape, "α")
    bounds, slack = np.broadcast_to(C, y.shape), FEASIBILITY * scale
    low, high = alpha.argmin(), (alpha - bounds).argmax()
    expect.feasible(
        alpha[low] >= -slack, f"A multiplier cannot be negative, but α[{low}] = {alpha[low]:.4g}."
    )
    expect.feasible(
        alpha[high] <= bounds[high] + slack,
        f"α[{high}] = {alpha[high]:.4g} is above its upper bound, {bounds[high]:.4g}.",
    )
    _expect_no_sum("Σ αᵢyᵢ", y @ alpha, slack, alpha)
    return alpha


def expect_alpha(got: Any, p: Classification) -> None:
    """Require a feasible α near the reference, and plot the two for the student's report."""
    levels = {"C": float(p.C)} if np.ndim(p.C) == 0 and np.isfinite(p.C) else {}
    _plot(got, p.alpha, "α", levels)
    alpha = expect_feasible(got, p.y, p.C, p.alpha.max())
    expect.close(alpha, p.alpha, "α", rtol=TOLERANCE, atol=0)


def expect_beta(got: Any, p: Regression) -> None:
    """Require a feasible β = α − α* near the reference, and plot the two."""
    _plot(got, p.beta, "β", {"C": p.C, "−C": -p.C})
    beta = expect.array(got, p.y.shape, "β")
    worst, slack = np.abs(beta).argmax(), FEASIBILITY * np.abs(p.beta).max()
    expect.feasible(
        abs(beta[worst]) <= p.C + slack,
        f"β[{worst}] = {beta[worst]:.4g} lies outside [−C, C], where C = {p.C:.4g}.",
    )
    _expect_no_sum("Σ βᵢ", beta.sum(), slack, beta)
    expect.close(beta, p.beta, "β", rtol=TOLERANCE, atol=0)


def _expect_no_sum(what: str, total: float, slack: float, values: np.ndarray) -> None:
    if abs(total) <= slack:
        return
    message = f"The dual requires {what} = 0, but the sum is {total:.4g}."
    inner = np.unique(np.abs(values))[1:-1]  # a bound is a round number anyway
    if inner.size and (inner == inner.round(3)).all():
        message += " Your values look rounded, and rounding can break this."
    raise expect.InvalidAnswerError(message)


def _plot(got: Any, reference: np.ndarray, symbol: str, levels: dict[str, float]) -> None:
    title = f"Your {symbol} and the reference"
    expect.plot(got, reference, title=title, x_label="point", y_label=symbol, levels=levels)
