"""Known mistakes in the novelty exercise, each written as the wrong answer that makes it."""

from typing import Any

import numpy as np
from cvxopt import matrix, solvers
from numpy import ndarray as Array

from svmkit.grading import mistake

from ..shared.mistakes import cvxopt_mistakes, signed

NU_SVC = cvxopt_mistakes("solve_nu_svc", "novelty-svc")
ONE_CLASS = cvxopt_mistakes("solve_one_class", "novelty-one-class")
OPPONENT = cvxopt_mistakes("solve_with_opponent", "novelty-one-class")

Bounds = tuple[float, float, float]


def _bounds(y: Array, errors: Array, support: Array) -> Bounds:
    return errors.mean(), support.mean(), 2 * min((y > 0).mean(), (y < 0).mean())


@mistake("nu_bounds", "novelty-svc")
def misclassified_only(y: Array, f: Array, alpha: Array, rho: float) -> Bounds:
    """Only the misclassified points are counted as margin errors.

    A margin error is any point with slack, yᵢf(xᵢ) < ρ, even one on the correct side.
    """
    return _bounds(y, y * f < 0, alpha > 1e-6)


@mistake("nu_bounds", "novelty-svc")
def margin_at_one(y: Array, f: Array, alpha: Array, rho: float) -> Bounds:
    """The margin is taken to be at 1.

    In the ν-SVC its height is the variable ρ. Compare yᵢf(xᵢ) with that.
    """
    return _bounds(y, y * f < 1 - 1e-6, alpha > 1e-6)


@mistake("nu_bounds", "novelty-svc")
def margin_counted(y: Array, f: Array, alpha: Array, rho: float) -> Bounds:
    """Points on the margin are counted as margin errors.

    A solver leaves a free support vector very slightly to one side of ρ. Test yᵢf(xᵢ) < ρ − 1e-6.
    """
    return _bounds(y, y * f < rho, alpha > 1e-6)


@mistake("nu_bounds", "novelty-svc")
def exact_zero(y: Array, f: Array, alpha: Array, rho: float) -> Bounds:
    """α is compared with 0 exactly.

    An interior-point solver returns 1e-9 for 0, so every point counts as a support vector.
    """
    return _bounds(y, y * f < rho - 1e-6, alpha > 0)


@mistake("nu_bounds", "novelty-feasible")
def not_doubled(y: Array, f: Array, alpha: Array, rho: float) -> Bounds:
    """The largest ν lacks its factor of 2.

    Each class carries half of the total νn, so it is νn/2 that must not exceed the smaller class.
    """
    lower, upper, largest = _bounds(y, y * f < rho - 1e-6, alpha > 1e-6)
    return lower, upper, largest / 2


@mistake("nu_bounds", "novelty-feasible")
def positive_class(y: Array, f: Array, alpha: Array, rho: float) -> Bounds:
    """The largest ν is taken from the positive class.

    Both classes must reach νn/2, so the smaller one sets the limit, whichever its label.
    """
    return (y * f < rho - 1e-6).mean(), (alpha > 1e-6).mean(), 2 * (y > 0).mean()


@mistake("nu_bounds", "novelty-svc")
def label_ignored(y: Array, f: Array, alpha: Array, rho: float) -> Bounds:
    """Only the points between the two margins are counted as margin errors.

    A point beyond the other class's margin has slack too. Test yᵢf(xᵢ), and not |f(xᵢ)|.
    """
    return _bounds(y, np.abs(f) < rho - 1e-6, alpha > 1e-6)


@mistake("nu_bounds", "novelty-svc")
def bounded_counted(y: Array, f: Array, alpha: Array, rho: float) -> Bounds:
    """Every point with α = 1 is counted as a margin error.

    A margin error has α = 1, but a point with α = 1 may lie exactly on the margin. Test yᵢf(xᵢ).
    """
    return _bounds(y, alpha > 1 - 1e-6, alpha > 1e-6)


@mistake("nu_bounds", "novelty-svc")
def counts_for_shares(y: Array, f: Array, alpha: Array, rho: float) -> Bounds:
    """These are counts and not fractions.

    ν is a fraction of the points, so divide each count by n.
    """
    lower, upper, largest = _bounds(y, y * f < rho - 1e-6, alpha > 1e-6)
    return lower * len(y), upper * len(y), largest


def _qp(P: Array, total: float, q: Any = 0, y: Array | None = None, top: float = 1) -> Array:
    """Minimise ½ aᵀPa + qᵀa subject to Σa = total, 0 ≤ a ≤ top and, given labels, yᵀa = 0."""
    n = len(P)
    A, b = ([np.ones(n)], [total]) if y is None else ([np.ones(n), y], [total, 0])
    parts = [P, q * np.ones(n), np.vstack([-np.eye(n), np.eye(n)]), np.repeat([0, top], n), A, b]
    matrices = [matrix(np.array(part, dtype=float)) for part in parts]
    return np.ravel(solvers.qp(*matrices, options={"show_progress": False})["x"])


def _sums_to_nu(alpha: Any, *args: Any) -> bool:
    return bool(np.isclose(np.sum(alpha), args[-1], atol=1e-3))


@mistake("solve_nu_svc", "novelty-svc", sign=_sums_to_nu, specific=True)
def sum_is_nu(K: Array, y: Array, nu: float) -> Array:
    """The multipliers sum to ν and not to νn.

    Some books divide α by n, and bound it by 1/n. Here the bound is 1 and the sum is νn.
    """
    return _qp(signed(K, y), nu, y=y, top=1 / len(y))


@mistake("solve_nu_svc", "novelty-svc")
def labels_left_out(K: Array, y: Array, nu: float) -> Array:
    """The quadratic term uses K in place of Q.

    ‖w‖² is αᵀQα with Qᵢⱼ = yᵢyⱼKᵢⱼ. Without the signs the two classes are added, not subtracted.
    """
    return _qp(K, nu * len(y), y=y)


@mistake("solve_nu_svc", "novelty-svc")
def one_equality(K: Array, y: Array, nu: float) -> Array:
    """The constraint Σ αᵢyᵢ = 0 is missing.

    The new equality joins the old one, which comes from b. A needs two rows.
    """
    return _qp(signed(K, y), nu * len(y))


@mistake("solve_nu_svc", "novelty-feasible")
def no_ceiling(K: Array, y: Array, nu: float) -> Array:
    """The upper bound αᵢ ≤ 1 is missing.

    Without it the hulls are not reduced, and ν only rescales the hard-margin solution.
    """
    return _qp(signed(K, y), nu * len(y), y=y, top=len(y))


@mistake(
    "solve_one_class",
    "novelty-one-class",
    sign=lambda a, *_: abs(np.sum(a) - 1) < 1e-3,
    specific=True,
)
def sum_is_one(K: Array, nu: float) -> Array:
    """The multipliers sum to 1 and not to νn.

    That is the scale of the ball, whose bound is 1/(νn). Multiply by νn to get ours.
    """
    return _qp(K, 1, top=1 / (nu * len(K)))


@mistake("solve_one_class", "novelty-one-class", sign=_sums_to_nu, specific=True)
def total_is_nu(K: Array, nu: float) -> Array:
    """The multipliers sum to ν and not to νn.

    ν is a fraction of the points, and the sum counts points: each one outside contributes 1.
    """
    return _qp(K, nu)


@mistake("solve_one_class", "novelty-one-class")
def unbounded(K: Array, nu: float) -> Array:
    """The upper bound αᵢ ≤ 1 is missing.

    It is the bound that lets a point be left outside. Without it the boundary holds them all.
    """
    return _qp(K, nu * len(K), top=len(K))


@mistake("solve_one_class", "novelty-ball")
def the_ball(K: Array, nu: float) -> Array:
    """This is the dual of the enclosing ball.

    Its linear term in Kᵢᵢ makes no difference when the diagonal is constant, but it does for
    other kernels. The hyperplane's dual has no linear term.
    """
    return _qp(K, nu * len(K), -nu * len(K) * np.diag(K) / 2)


@mistake("solve_one_class", "novelty-one-class", added=True)
def sum_is_n(K: Array, nu: float) -> Array:
    """The multipliers are too large by a factor 1/ν: they sum to n and not to νn.

    Some books scale the multipliers to sum to 1. To convert from that scale, choose the factor
    that makes the upper bound 1.
    """
    return _qp(K, nu * len(K)) / nu


def _squared(X: Array, Z: Array) -> Array:
    return ((Z[:, None] - X) ** 2).sum(axis=2)


def _log_p(X: Array, Z: Array, h: float) -> Array:
    log_sum = np.logaddexp.reduce(-_squared(X, Z) / (2 * h * h), axis=1)
    return log_sum - np.log(len(X)) - X.shape[1] / 2 * np.log(2 * np.pi * h * h)


@mistake("log_density", "novelty-density")
def one_dimensional_constant(X: Array, Z: Array, h: float) -> Array:
    """The normalising constant is that of one dimension.

    Each term is a product of d Gaussians, each with its own factor, so the power is d/2.
    """
    return _log_p(X, Z, h) + (X.shape[1] - 1) / 2 * np.log(2 * np.pi * h * h)


@mistake("log_density", "novelty-density")
def not_averaged(X: Array, Z: Array, h: float) -> Array:
    """The Gaussians are summed and not averaged.

    Each integrates to 1, so their sum integrates to n. Subtract log n.
    """
    return _log_p(X, Z, h) + np.log(len(X))


@mistake("log_density", "novelty-density")
def two_left_out(X: Array, Z: Array, h: float) -> Array:
    """The exponent is divided by h² and not by 2h².

    A Gaussian of standard deviation h has 2h² there, which is the RBF kernel with γ = 1/(2h²).
    """
    return _log_p(np.sqrt(2) * X, np.sqrt(2) * Z, h)


@mistake("log_density", "novelty-density")
def no_logarithm(X: Array, Z: Array, h: float) -> Array:
    """It returns the density and not its logarithm.

    Far from the data the density rounds to 0, and only its logarithm can still rank the points.
    """
    return np.exp(_log_p(X, Z, h))


@mistake("log_density", "novelty-density")
def bandwidth_as_variance(X: Array, Z: Array, h: float) -> Array:
    """h is used where the formula has h².

    The bandwidth is a standard deviation. Square it in the exponent and in the constant.
    """
    return _log_p(X, Z, np.sqrt(h))


def _underflows(got: Any, X: Array, Z: Array, h: float) -> bool:
    right = _log_p(X, Z, h)
    return bool(right.min() < -750 and not np.allclose(np.ravel(got), right))


@mistake("log_density", "novelty-density", sign=_underflows, specific=True)
def underflow(X: Array, Z: Array, h: float) -> Array:
    """The terms underflow before the logarithm is taken.

    Far from the data every exponential rounds to 0, and adding a small number only hides that.
    Take the largest exponent out of the sum first, for each z separately, as
    scipy.special.logsumexp does.
    """
    return np.log(np.exp(_log_p(X, Z, h)) + 1e-300)


@mistake("log_density", "novelty-density", added=True)
def shift_not_restored(X: Array, Z: Array, h: float) -> Array:
    """The largest exponent is subtracted, and never added back.

    Subtracting it prevents underflow, but it also divides the sum by a factor. Undo that after
    you take the logarithm.
    """
    return _log_p(X, Z, h) + _squared(X, Z).min(axis=1) / (2 * h * h)


@mistake("log_density", "novelty-density", added=True)
def divided_by_queries(X: Array, Z: Array, h: float) -> Array:
    """The sum is divided by the number of rows of Z.

    The density is a mean of one Gaussian for each training point. It must not depend on how many
    new points you ask about.
    """
    return _log_p(X, Z, h) + np.log(len(X) / len(Z))


def _opposed(K: Array, L: Array, nu: float, factor: float) -> Array:
    return _qp(K, nu * len(K), -factor * L.mean(axis=1))


@mistake("solve_with_opponent", "novelty-one-class")
def still_the_origin(K: Array, L: Array, nu: float) -> Array:
    """The known novelties have no effect.

    Now w = Σ αᵢ(φ(xᵢ) − m), and ‖w‖² has a cross term between the points and m.
    """
    return _opposed(K, L, nu, 0)


@mistake("solve_with_opponent", "novelty-one-class")
def cross_term_sign(K: Array, L: Array, nu: float) -> Array:
    """The cross term has the wrong sign.

    m is subtracted from each point, so the term is negative. The points most like the novelties
    should get more weight, since they are the ones that are nearest to the boundary.
    """
    return _opposed(K, L, nu, -nu * len(K))


@mistake("solve_with_opponent", "novelty-one-class")
def total_left_out(K: Array, L: Array, nu: float) -> Array:
    """The cross term lacks the factor νn.

    m is subtracted once for each unit of α, so w = Σ αᵢφ(xᵢ) − νn m.
    """
    return _opposed(K, L, nu, 1)


@mistake("solve_with_opponent", "novelty-one-class")
def novelties_summed(K: Array, L: Array, nu: float) -> Array:
    """The novelties are summed and not averaged.

    m is their mean, so φ(xᵢ)ᵀm is the mean of row i of L.
    """
    return _opposed(K, L, nu, nu * len(K) * L.shape[1])


@mistake("solve_with_opponent", "novelty-one-class")
def cross_term_doubled(K: Array, L: Array, nu: float) -> Array:
    """The cross term is twice too large, beside the quadratic one.

    The 2 from expanding the square cancels the ½ in ½‖w‖², and CVXOPT supplies the ½ of ½ αᵀKα
    itself.
    """
    return _opposed(K, L, nu, 2 * nu * len(K))


@mistake("solve_with_opponent", "novelty-one-class")
def cross_term_halved(K: Array, L: Array, nu: float) -> Array:
    """The cross term is half what it should be, beside the quadratic one.

    Expanding the square gives it twice, which cancels the ½ in ½‖w‖². Pass P = K, not 2K.
    """
    return _opposed(K, L, nu, nu * len(K) / 2)


@mistake("solve_with_opponent", "novelty-one-class")
def indefinite(K: Array, L: Array, nu: float) -> Array:
    """The cross terms are put into P, which is then not positive semidefinite.

    Your dual is right on paper, but CVXOPT fails on such a P and returns its last iterate.
    Since Σ αᵢ is known, the cross terms are linear in α: move them to q, and keep P = K.
    """
    means = L.mean(axis=1)
    return _qp(K - means[:, None] - means, nu * len(K))
