"""Known mistakes in the soft-margin exercise, each written as the wrong answer that makes it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray as Array

from svmkit.grading import mistake
from svmkit.grading.tasks import Mistake

from ..shared.mistakes import box_mistakes, dual_mistakes, not_convex, qp, signed

SOFT_DUAL = dual_mistakes("solve_soft_dual", "slack-dual") + box_mistakes(
    "solve_soft_dual", "slack-dual"
)
WEIGHTED_DUAL = dual_mistakes("solve_weighted_dual", "slack-dual") + box_mistakes(
    "solve_weighted_dual", "slack-dual"
)
NOT_CONVEX = [not_convex(task, "slack-dual") for task in ("solve_soft_dual", "solve_weighted_dual")]


def _primal(xi: Array, penalty: float, C: float) -> tuple[Array, float]:
    return xi, penalty + C * xi.sum()


def _hinge(X: Array, y: Array, w: Array, b: float) -> Array:
    return np.maximum(0, 1 - y * (X @ w + b))


def _margins(K: Array, y: Array, alpha: Array, b: float) -> Array:
    return y * (K @ (alpha * y) + b)


def _bounds(alpha: Array, C: float) -> tuple[Array, Array]:
    return alpha < 1e-4 * C, alpha > (1 - 1e-4) * C


@mistake("primal_objective", "slack-primal")
def negative_slack(X: Array, y: Array, w: Array, b: float, C: float) -> tuple[Array, float]:
    """The slacks are not clipped at zero.

    A point beyond its margin has zero slack, never a negative one: ξᵢ = max(0, 1 − yᵢf(xᵢ)).
    """
    return _primal(1 - y * (X @ w + b), w @ w / 2, C)


@mistake("primal_objective", "slack-primal")
def from_the_boundary(X: Array, y: Array, w: Array, b: float, C: float) -> tuple[Array, float]:
    """Slack is measured from the boundary and not from the margin.

    The constraint asks for yᵢf(xᵢ) ≥ 1, so a point has slack as soon as it enters the margin, even
    while it is still on the correct side.
    """
    return _primal(np.maximum(0, -y * (X @ w + b)), w @ w / 2, C)


@mistake("primal_objective", "slack-primal")
def norm_not_squared(X: Array, y: Array, w: Array, b: float, C: float) -> tuple[Array, float]:
    """The norm of w is not squared.

    The first term of the objective is ½‖w‖², which is w @ w / 2.
    """
    return _primal(_hinge(X, y, w, b), float(np.linalg.norm(w)) / 2, C)


@mistake("primal_objective", "slack-primal")
def no_half(X: Array, y: Array, w: Array, b: float, C: float) -> tuple[Array, float]:
    """The ½ before ‖w‖² is missing.

    Here it is more than a convenience: without it slack costs half as much relative to the
    margin, and C means something else.
    """
    return _primal(_hinge(X, y, w, b), w @ w, C)


@mistake("primal_objective", "slack-primal")
def mean_slack(X: Array, y: Array, w: Array, b: float, C: float) -> tuple[Array, float]:
    """The slacks are averaged and not summed.

    Some books divide by n. In ours C multiplies each slack, so the term is C Σ ξᵢ.
    """
    return _primal(_hinge(X, y, w, b), w @ w / 2, C / len(y))


@mistake("primal_objective", "slack-primal")
def no_price(X: Array, y: Array, w: Array, b: float, C: float) -> tuple[Array, float]:
    """The slacks are not multiplied by C.

    Each unit of slack costs C, so the second term of the objective is C Σ ξᵢ.
    """
    return _primal(_hinge(X, y, w, b), w @ w / 2, 1)


@mistake("primal_objective", "slack-primal")
def all_positive(X: Array, y: Array, w: Array, b: float, C: float) -> tuple[Array, float]:
    """The labels are left out of the slacks.

    A negative point needs f ≤ −1, so it is yᵢf(xᵢ), and not f(xᵢ), that is compared with 1.
    """
    return _primal(_hinge(X, np.ones(len(y)), w, b), w @ w / 2, C)


@mistake("solve_soft_dual", "slack-dual")
def ceiling_of_one(K: Array, y: Array, C: float) -> Array:
    """The upper bound is 1 and not C.

    The rows of G that say αᵢ ≤ C hold ones, but their entries of h are C: use np.full(n, C).
    """
    return qp(signed(K, y), -1, 1, y)


@mistake("solve_soft_dual", "slack-dual", added=True)
def clipped_afterwards(K: Array, y: Array, C: float) -> Array:
    """The dual is solved without the upper bound, and α is clipped afterwards.

    When one multiplier is held at C, the best values of the others change too. Clipping also
    breaks Σ αᵢyᵢ = 0. The solver must be given the bound as a constraint.
    """
    return qp(signed(K, y), -1, 1e6 * C, y).clip(0, C)  # with no bound the solver may diverge


def _bias(K: Array, y: Array, alpha: Array, C: float, used: Array | None = None) -> float:
    """Average over the points `used`, which should be the free ones, or take the midpoint."""
    return _choose(y - K @ (alpha * y), y, *_bounds(alpha, C), used)


def _choose(
    wanted: Array, y: Array, at_zero: Array, at_C: Array, used: Array | None = None
) -> float:
    """Return b, given the bias that each point wants and which points are at each bound."""
    used = ~at_zero & ~at_C if used is None else used
    below = at_zero == (y > 0)
    return wanted[used].mean() if used.any() else (wanted[below].max() + wanted[~below].min()) / 2


def _averages_every_support_vector(b: float, K: Array, y: Array, alpha: Array, C: float) -> bool:
    return bool(np.isclose(b, _bias(K, y, alpha, C, alpha > 1e-4 * C), atol=1e-4))


def _has_no_free_vector(b: float, K: Array, y: Array, alpha: Array, C: float) -> bool:
    return bool(np.logical_or(*_bounds(alpha, C)).all())


@mistake("bias", "slack-bias", sign=_averages_every_support_vector, specific=True)
def bounded_vectors_too(K: Array, y: Array, alpha: Array, C: float) -> float:
    """b is averaged over the bounded support vectors too.

    Only a free support vector, with 0 < αᵢ < C, is known to lie on the margin. One with αᵢ = C
    may be anywhere inside it, and pulls the average away.
    """
    return _bias(K, y, alpha, C, alpha > 1e-4 * C)


@mistake("bias", "slack-bias")
def exact_comparison(K: Array, y: Array, alpha: Array, C: float) -> float:
    """α is compared with 0 and C exactly.

    An interior-point solver never reaches a bound: it returns 1e-9 for 0. Tested with α > 0 and
    α < C, every point looks like a free support vector. Compare with a tolerance.
    """
    return _bias(K, y, alpha, C, (alpha > 0) & (alpha < C))


@mistake(
    "bias",
    "slack-bias",
    sign=_has_no_free_vector,
    raises=r"ZeroDivisionError|index 0 is out of bounds",
    specific=True,
)
def average_of_nothing(K: Array, y: Array, alpha: Array, C: float) -> float:
    """The case with no free support vector is missing or wrong.

    When every αᵢ is 0 or C there is nothing to average. Each point then bounds b from one side,
    and the answer is the midpoint of the interval that is left. It runs from the greatest
    of the lower limits to the least of the upper ones.
    """
    at_zero, at_C = _bounds(alpha, C)
    return (y - K @ (alpha * y))[~at_zero & ~at_C].mean()


@mistake(
    "bias",
    "slack-bias",
    sign=lambda b, *args: np.isclose(b, -_bias(*args), atol=1e-4) or _has_no_free_vector(b, *args),
)
def negated(K: Array, y: Array, alpha: Array, C: float) -> float:
    """b has the wrong sign.

    Platt and LIBSVM subtract a threshold from the sum. We add b, so on the margin
    b = yᵢ − Σⱼ αⱼyⱼKᵢⱼ.
    """
    return -_bias(K, y, alpha, C)


@mistake("bias", "slack-bias")
def unsigned_sum(K: Array, y: Array, alpha: Array, C: float) -> float:
    """The labels are left out of the sum.

    The decision function is f(xᵢ) = Σⱼ αⱼyⱼKᵢⱼ + b. The multipliers carry no sign of their own.
    """
    return _bias(K * y, y, alpha, C)


@mistake("bias", "slack-bias")
def every_point(K: Array, y: Array, alpha: Array, C: float) -> float:
    """b is averaged over all the points.

    Only a free support vector, with 0 < αᵢ < C, is known to lie on the margin.
    """
    return _bias(K, y, alpha, C, np.ones(len(y), bool))


@mistake("bias", "slack-bias")
def all_at_plus_one(K: Array, y: Array, alpha: Array, C: float) -> float:
    """Every free support vector is put on the positive margin.

    The condition yᵢf(xᵢ) = 1 says that f(xᵢ) = yᵢ, so bᵢ is yᵢ minus the sum, and not 1 minus it.
    """
    return _choose(1 - K @ (alpha * y), y, *_bounds(alpha, C))


@mistake("bias", "slack-bias", added=True)
def own_label_in_the_sum(K: Array, y: Array, alpha: Array, C: float) -> float:
    """The sum over j uses the label yᵢ in place of yⱼ.

    In the decision value at xᵢ, each multiplier αⱼ goes with the label of its own point.
    """
    return _choose(y - y * (K @ alpha), y, *_bounds(alpha, C))


def _kinds(at_zero: Array, at_C: Array, right: Array) -> Array:
    return np.select([at_zero, ~at_C, right], ["outside", "margin", "inside"], "error")


@mistake("point_kinds", "slack-kinds")
def bounded_means_wrong(K: Array, y: Array, alpha: Array, b: float, C: float) -> Array:
    """Every bounded support vector is counted as an error.

    αᵢ = C says only that yᵢf(xᵢ) ≤ 1. The point is misclassified if yᵢf(xᵢ) < 0, that is ξᵢ > 1.
    """
    return _kinds(*_bounds(alpha, C), np.zeros(len(y), bool))


@mistake("point_kinds", "slack-kinds")
def label_ignored(K: Array, y: Array, alpha: Array, b: float, C: float) -> Array:
    """The sign of f is tested without the label.

    A negative point is classified correctly when f is negative. Test yᵢf(xᵢ).
    """
    return _kinds(*_bounds(alpha, C), y * _margins(K, y, alpha, b) >= 0)


@mistake("point_kinds", "slack-kinds")
def tie_is_an_error(K: Array, y: Array, alpha: Array, b: float, C: float) -> Array:
    """A point exactly on the boundary is counted as an error.

    There ξᵢ = 1, and the name "error" is kept for ξᵢ > 1. Test yᵢf(xᵢ) < 0, and not ≤ 0.
    """
    return _kinds(*_bounds(alpha, C), _margins(K, y, alpha, b) > 0)


@mistake("point_kinds", "slack-kinds")
def tie_goes_by_prediction(K: Array, y: Array, alpha: Array, b: float, C: float) -> Array:
    """A negative point exactly on the boundary is counted as an error.

    It is predicted to be positive, but the name depends on the slack: ξᵢ = 1 is "inside".
    """
    return _kinds(*_bounds(alpha, C), (y * _margins(K, y, alpha, b) >= 0) == (y > 0))


@mistake("point_kinds", "slack-kinds")
def exact_bounds(K: Array, y: Array, alpha: Array, b: float, C: float) -> Array:
    """α is compared with 0 and C exactly.

    An interior-point solver never reaches a bound, so by that test every point is on the margin.
    Compare with a tolerance.
    """
    return _kinds(alpha <= 0, alpha >= C, _margins(K, y, alpha, b) >= 0)


@mistake("point_kinds", "slack-kinds")
def kinds_without_bias(K: Array, y: Array, alpha: Array, b: float, C: float) -> Array:
    """The bias is left out of f.

    The side on which a point lies is the sign of f(xᵢ) = Σⱼ αⱼyⱼKᵢⱼ + b.
    """
    return _kinds(*_bounds(alpha, C), _margins(K, y, alpha, 0) >= 0)


def _violations(excess: Array, at_zero: Array, at_C: Array) -> Array:
    return np.select([at_zero, at_C], [np.maximum(0, -excess), np.maximum(0, excess)], abs(excess))


@mistake("kkt_violations", "slack-kinds")
def all_on_the_margin(K: Array, y: Array, alpha: Array, b: float, C: float) -> Array:
    """Every point is required to lie on the margin.

    That holds for free support vectors alone. At αᵢ = 0 or αᵢ = C the condition is an
    inequality, and a point that satisfies it has no violation.
    """
    return abs(_margins(K, y, alpha, b) - 1)


@mistake("kkt_violations", "slack-kinds")
def swapped(K: Array, y: Array, alpha: Array, b: float, C: float) -> Array:
    """The two inequalities are swapped.

    A point with αᵢ = 0 must be on or outside the margin, yᵢf(xᵢ) ≥ 1. A point with αᵢ = C must be
    on or inside it, yᵢf(xᵢ) ≤ 1.
    """
    return _violations(1 - _margins(K, y, alpha, b), *_bounds(alpha, C))


@mistake("kkt_violations", "slack-kinds")
def hard_margin_conditions(K: Array, y: Array, alpha: Array, b: float, C: float) -> Array:
    """Bounded support vectors are required to lie on the margin.

    That is the hard margin's condition. A point with αᵢ = C may have slack, so it violates
    nothing unless yᵢf(xᵢ) > 1.
    """
    return _violations(_margins(K, y, alpha, b) - 1, _bounds(alpha, C)[0], np.zeros(len(y), bool))


@mistake("kkt_violations", "slack-kinds")
def signed_violation(K: Array, y: Array, alpha: Array, b: float, C: float) -> Array:
    """The violation of a free support vector keeps its sign.

    A violation is a distance. A free support vector can miss the margin on either side, so take
    |yᵢf(xᵢ) − 1|.
    """
    excess, (at_zero, at_C) = _margins(K, y, alpha, b) - 1, _bounds(alpha, C)
    return np.where(at_zero | at_C, _violations(excess, at_zero, at_C), excess)


@mistake("kkt_violations", "slack-kinds")
def exactly_at_a_bound(K: Array, y: Array, alpha: Array, b: float, C: float) -> Array:
    """α is compared with 0 and C exactly.

    An interior-point solver never reaches a bound, so by that test every point is free and ought
    to be on the margin. Compare with a tolerance.
    """
    return _violations(_margins(K, y, alpha, b) - 1, alpha <= 0, alpha >= C)


@mistake("kkt_violations", "slack-kinds")
def violations_without_bias(K: Array, y: Array, alpha: Array, b: float, C: float) -> Array:
    """The bias is left out of f.

    The conditions are on yᵢf(xᵢ), where f(xᵢ) = Σⱼ αⱼyⱼKᵢⱼ + b.
    """
    return _violations(_margins(K, y, alpha, 0) - 1, *_bounds(alpha, C))


@mistake("kkt_violations", "slack-kinds")
def f_for_the_margin(K: Array, y: Array, alpha: Array, b: float, C: float) -> Array:
    """f(xᵢ) is compared with 1, without the label.

    A negative point is on its margin when f(xᵢ) = −1. Compare yᵢf(xᵢ) with 1.
    """
    return _violations(y * _margins(K, y, alpha, b) - 1, *_bounds(alpha, C))


@mistake("kkt_violations", "slack-kinds")
def unsigned_expansion(K: Array, y: Array, alpha: Array, b: float, C: float) -> Array:
    """The labels are left out of the sum in f.

    The decision function is f(xᵢ) = Σⱼ αⱼyⱼKᵢⱼ + b. The multipliers carry no sign of their own.
    """
    return _violations(_margins(K * y, y, alpha, b) - 1, *_bounds(alpha, C))


@mistake("kkt_violations", "slack-kinds")
def bounded_never_violates(K: Array, y: Array, alpha: Array, b: float, C: float) -> Array:
    """A bounded support vector is never counted as a violation.

    It may have any amount of slack, but it may not lie outside its margin: yᵢf(xᵢ) ≤ 1.
    """
    at_zero, at_C = _bounds(alpha, C)
    return _violations(_margins(K, y, alpha, b) - 1, at_zero, at_C) * ~at_C


def _fixed_tolerance(task: str, answer: Callable[..., object]) -> Mistake:
    """Return the mistake of a tolerance that ignores C, which is the task's last argument."""

    @mistake(task, "slack-kinds", sign=lambda got, *args: args[-1] < 1e-4, specific=True)
    def fixed_tolerance(*args: Any) -> object:
        """It goes wrong when C is small, as it will if the tolerance is a fixed number.

        No multiplier exceeds C, so with a small C they all look like zero. A multiplier is at a
        bound if it is within 1e-4 * C of it, and not within 1e-4.
        """
        alpha, C = args[2], args[-1]
        return answer(*args, alpha < 1e-4, alpha > C - 1e-4)

    return fixed_tolerance


FIXED_TOLERANCE = [
    _fixed_tolerance("bias", lambda K, y, alpha, C, *at: _choose(y - K @ (alpha * y), y, *at)),
    _fixed_tolerance(
        "point_kinds", lambda *args: _kinds(args[5], args[6], _margins(*args[:4]) >= 0)
    ),
    _fixed_tolerance(
        "kkt_violations", lambda *args: _violations(_margins(*args[:4]) - 1, *args[5:])
    ),
]


@mistake("solve_weighted_dual", "slack-dual")
def one_price(K: Array, y: Array, C: Array) -> Array:
    """One bound, the mean of the Cᵢ, is used for every point.

    The derivative of the Lagrangian in ξᵢ involves Cᵢ alone, so each
    multiplier has a bound of its own.
    """
    return qp(signed(K, y), -1, C.mean(), y)


@mistake("solve_weighted_dual", "slack-dual")
def prices_in_the_objective(K: Array, y: Array, C: Array) -> Array:
    """The Cᵢ appear in the dual objective.

    The terms in ξᵢ cancel from the Lagrangian, and Cᵢ goes with them. The objective is the same
    as before; only the constraints change.
    """
    return qp(signed(K, y), -C, C, y)


@mistake("solve_weighted_dual", "slack-dual")
def prices_ignored(K: Array, y: Array, C: Array) -> Array:
    """The upper bound is 1 for every point, and the Cᵢ are not used.

    The derivative of the Lagrangian in ξᵢ gives αᵢ + μᵢ = Cᵢ, so the Cᵢ belong in h.
    """
    return qp(signed(K, y), -1, 1, y)
