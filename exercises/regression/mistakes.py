"""Known mistakes in the exercise on regression, each written as the wrong answer that makes it."""

from typing import Any

import numpy as np
from cvxopt import matrix, solvers
from numpy import ndarray as Array

from svmkit.grading import mistake

from ..shared.mistakes import cvxopt_mistakes, qp
from ..shared.problems import gram

Blocks = tuple[Array, Array, Array]


@mistake("tube_loss", "regression-loss")
def one_side(y: Array, f: Array, epsilon: float) -> Array:
    """Only points above the tube have a loss.

    The loss depends on the size of the residual, |y − f|, whichever its sign.
    """
    return np.maximum(0, y - f - epsilon)


@mistake("tube_loss", "regression-loss")
def bars_misplaced(y: Array, f: Array, epsilon: float) -> Array:
    """ε is subtracted inside the absolute value.

    That measures from the upper edge, wherever the point is. Take |y − f| first, then subtract ε.
    """
    return abs(y - f - epsilon)


@mistake("tube_loss", "regression-loss")
def whole_error(y: Array, f: Array, epsilon: float) -> Array:
    """The loss of a point outside the tube is its whole error.

    Subtract ε from every error, so that the loss rises from zero at the edge without a jump.
    """
    return np.where(abs(y - f) > epsilon, abs(y - f), 0)


@mistake("tube_loss", "regression-loss")
def not_clipped(y: Array, f: Array, epsilon: float) -> Array:
    """The loss is not clipped at zero.

    A point inside the tube has loss 0, never a negative loss: max(0, |y − f| − ε).
    """
    return abs(y - f) - epsilon


@mistake("tube_loss", "regression-tube")
def half_the_tube(y: Array, f: Array, epsilon: float) -> Array:
    """ε is taken as the full height of the tube.

    The tube reaches ε to each side of f, so its height is 2ε.
    """
    return np.maximum(0, abs(y - f) - epsilon / 2)


def _blocks(K: Array, y: Array, epsilon: float) -> Blocks:
    p = np.concatenate([epsilon - y, epsilon + y])
    return np.block([[K, -K], [-K, K]]), p, np.repeat([1.0, -1.0], len(y))


@mistake("svr_matrices", "regression-same")
def no_cross_terms(K: Array, y: Array, epsilon: float) -> Blocks:
    """The off-diagonal blocks of Q are zero.

    Multiplying out (α − α*)ᵀK(α − α*) gives cross terms, so those blocks are −K.
    """
    return np.kron(np.eye(2), K), *_blocks(K, y, epsilon)[1:]


@mistake("svr_matrices", "regression-same")
def half_included(K: Array, y: Array, epsilon: float) -> Blocks:
    """The factor ½ is included in Q.

    The objective is ½ aᵀQa + pᵀa, so the ½ is there already.
    """
    return _blocks(K / 2, y, epsilon)


@mistake("svr_matrices", "regression-same")
def epsilon_negated(K: Array, y: Array, epsilon: float) -> Blocks:
    """ε has the wrong sign.

    D contains −ε Σ(αᵢ + αᵢ*), and we minimise −D, so ε enters both halves of p with a plus.
    """
    return _blocks(K, y, -epsilon)


@mistake("svr_matrices", "regression-same")
def halves_swapped(K: Array, y: Array, epsilon: float) -> Blocks:
    """The two halves of p are swapped.

    α comes first, and −D contains −yᵀ(α − α*). So the first half is ε − y and the second ε + y.
    """
    return _blocks(K, -y, epsilon)


@mistake("svr_matrices", "regression-same")
def still_a_maximum(K: Array, y: Array, epsilon: float) -> Blocks:
    """p is the linear term of D and not of −D.

    Turning the maximum into a minimum changes the sign of every term.
    """
    return _blocks(K, -y, -epsilon)


def _beta(Q: Array, p: Array, s: Array | None, upper: Any) -> Array:
    alpha, alpha_star = np.split(qp(Q, p, upper, s), 2)
    return alpha - alpha_star


@mistake("solve_svr_dual", "regression-same", raises=r"'[Gh]' must be", specific=True)
def box_of_the_wrong_size(K: Array, y: Array, C: float, epsilon: float) -> Any:
    """The box constraint is not built for 2n variables.

    Each of the 2n multipliers has two bounds, so G has shape (4n, 2n) and h has 4n entries, all
    of them floats. The classifier's box, for n variables, is half the size each way.
    """
    Q, p, _ = _blocks(K, y, epsilon)
    G = np.vstack([-np.eye(len(y)), np.eye(len(y))])
    return solvers.qp(*map(matrix, (Q, p, G, np.repeat([0.0, C], len(y)))))


SVR_DUAL = cvxopt_mistakes("solve_svr_dual", "regression-same")


@mistake(
    "solve_svr_dual",
    "regression-same",
    sign=lambda beta, K, y, C, epsilon: np.size(beta) == len(y) and np.abs(beta).max() > 1.01 * C,
)
def box_for_half(K: Array, y: Array, C: float, epsilon: float) -> Array:
    """Some multipliers have no upper bound.

    The box constraint applies to all 2n variables, α* as well as α, so that −C ≤ βᵢ ≤ C.
    """
    return _beta(*_blocks(K, y, epsilon), np.repeat([C, 100 * C], len(y)))


@mistake("solve_svr_dual", "regression-same")
def negative_multipliers(K: Array, y: Array, C: float, epsilon: float) -> Array:
    """The box is twice as wide as it should be.

    It is β that lies between −C and C. The solver's variables, α and α*, lie between 0 and C.
    """
    return _beta(*_blocks(K, y, epsilon), 2 * C)


@mistake("solve_svr_dual", "regression-same")
def epsilon_cancels(K: Array, y: Array, C: float, epsilon: float) -> Array:
    """ε is missing, or has the wrong sign in one half of p.

    Your β is the solution for no tube at all: its free residuals are 0 and not ±ε. The halves of p
    are ε − y and ε + y. One is not the negative of the other.
    """
    return _beta(*_blocks(K, y, 0), C)


@mistake("solve_svr_dual", "regression-dual")
def beta_negated(K: Array, y: Array, C: float, epsilon: float) -> Array:
    """β has the wrong sign.

    A point above the tube pulls f up, so it has βᵢ > 0. Either the halves of p are swapped, or
    you return α* − α.
    """
    return -_beta(*_blocks(K, y, epsilon), C)


@mistake("solve_svr_dual", "regression-dual")
def added(K: Array, y: Array, C: float, epsilon: float) -> Array:
    """It returns α + α*.

    That is |β|. The two multipliers pull in opposite directions, so subtract them.
    """
    return abs(_beta(*_blocks(K, y, epsilon), C))


@mistake("solve_svr_dual", "regression-dual")
def upper_only(K: Array, y: Array, C: float, epsilon: float) -> Array:
    """It returns α alone.

    The second half of the solver's answer is α*, which holds the points on the lower side.
    Subtract it.
    """
    return np.maximum(_beta(*_blocks(K, y, epsilon), C), 0)


@mistake("solve_svr_dual", "regression-dual")
def all_multipliers(K: Array, y: Array, C: float, epsilon: float) -> Array:
    """It returns all 2n multipliers.

    Split the solver's answer into α and α*, and return their difference.
    """
    Q, p, s = _blocks(K, y, epsilon)
    return qp(Q, p, C, s)


@mistake("solve_svr_dual", "regression-dual")
def no_equality(K: Array, y: Array, C: float, epsilon: float) -> Array:
    """The constraint Σ βᵢ = 0 is not enforced.

    It comes from the bias. Give the solver one row, of n ones followed by n minus ones.
    """
    return _beta(*_blocks(K, y, epsilon)[:2], None, C)


@mistake("solve_svr_dual", "regression-same")
def half_twice(K: Array, y: Array, C: float, epsilon: float) -> Array:
    """The factor ½ is applied twice.

    CVXOPT supplies the ½ in front of the quadratic term. Pass Q and not Q/2.
    """
    return _beta(*_blocks(K / 2, y, epsilon), C)


@mistake("solve_svr_dual", "regression-same", added=True)
def read_in_pairs(K: Array, y: Array, C: float, epsilon: float) -> Array:
    """The solution is read as if α and α* alternated.

    The programme has all n values of α first, and then all n of α*. reshape(n, 2) pairs
    neighbouring entries, which belong to different points.
    """
    Q, p, s = _blocks(K, y, epsilon)
    both = qp(Q, p, C, s)
    return both[::2] - both[1::2]


@mistake("solve_svr_dual", "regression-same", added=True)
def equality_of_ones(K: Array, y: Array, C: float, epsilon: float) -> Array:
    """Every βᵢ is zero, as when the equality has a row of ones.

    Multipliers that are never negative can sum to 0 only if all are 0. The constraint is on
    β = α − α*, so the two halves of the row need opposite signs. If they have, check p and h.
    """
    return np.zeros(len(y))


def _free(beta: Array, C: float) -> Array:
    return (abs(beta) > 1e-4 * C) & (abs(beta) < C - 1e-4 * C)


def _bias(e: Array, beta: Array, C: float, epsilon: float, used: Array, shift: float) -> float:
    """Average e − shift·sign(β) over the points `used`, or take the midpoint if there are none."""
    if used.any():
        return (e - shift * np.sign(beta))[used].mean()
    above, below = beta > C / 2, beta < -C / 2
    low = np.where(below, e + epsilon, e - epsilon)[~above].max()
    return (low + np.where(above, e - epsilon, e + epsilon)[~below].min()) / 2


@mistake("svr_bias", "regression-bias")
def wrong_edge(K: Array, y: Array, beta: Array, C: float, epsilon: float) -> float:
    """ε has the wrong sign.

    With your b the free residuals are not ±ε. A point with βᵢ > 0 is on the upper edge, so f
    passes ε below it: b = yᵢ − Σⱼ βⱼKᵢⱼ − ε.
    """
    return _bias(y - K @ beta, beta, C, epsilon, _free(beta, C), -epsilon)


@mistake("svr_bias", "regression-bias")
def on_the_curve(K: Array, y: Array, beta: Array, C: float, epsilon: float) -> float:
    """The free support vectors are put on the curve.

    They lie on the edges of the tube. Their residuals are +ε where βᵢ > 0 and −ε where βᵢ < 0.
    """
    return _bias(y - K @ beta, beta, C, epsilon, _free(beta, C), 0)


@mistake("svr_bias", "regression-bias")
def bounded_too(K: Array, y: Array, beta: Array, C: float, epsilon: float) -> float:
    """b is averaged over the bounded support vectors too.

    A point with |βᵢ| = C can be any distance outside the tube. Only the free ones are on its edge.
    """
    return _bias(y - K @ beta, beta, C, epsilon, abs(beta) > 1e-4 * C, epsilon)


@mistake("svr_bias", "regression-bias")
def upper_edge_only(K: Array, y: Array, beta: Array, C: float, epsilon: float) -> float:
    """Every free support vector is put on the upper edge.

    One with βᵢ < 0 is on the lower edge, and gives b = eᵢ + ε.
    """
    e, free = y - K @ beta, _free(beta, C)
    return e[free].mean() - epsilon if free.any() else _bias(e, beta, C, epsilon, free, epsilon)


@mistake("svr_bias", "regression-bias")
def lower_bound_missed(K: Array, y: Array, beta: Array, C: float, epsilon: float) -> float:
    """Points with βᵢ = −C are counted as free.

    The box constraint has two bounds, −C and C. Compare |βᵢ| with C, and not βᵢ.
    """
    return _bias(y - K @ beta, beta, C, epsilon, _free(beta, C) | (beta < -C / 2), epsilon)


@mistake("svr_bias", "regression-bias")
def inside_ignored(K: Array, y: Array, beta: Array, C: float, epsilon: float) -> float:
    """The points with βᵢ = 0 are left out of the interval.

    They must stay in the tube, so each requires eᵢ − ε ≤ b ≤ eᵢ + ε.
    """
    kept = abs(beta) > 1e-4 * C
    e, beta = (y - K @ beta)[kept], beta[kept]
    return _bias(e, beta, C, epsilon, _free(beta, C), epsilon)


@mistake("svr_bias", "regression-bias")
def exact_comparison(K: Array, y: Array, beta: Array, C: float, epsilon: float) -> float:
    """β is compared with 0 and ±C exactly.

    An interior-point solver never reaches a bound, so by that test every point is free. Compare
    with a tolerance.
    """
    return _bias(y - K @ beta, beta, C, epsilon, (beta != 0) & (abs(beta) < C), epsilon)


@mistake(
    "svr_bias", "regression-bias", sign=lambda got, K, y, beta, C, epsilon: C < 1e-4, specific=True
)
def fixed_tolerance(K: Array, y: Array, beta: Array, C: float, epsilon: float) -> float:
    """It goes wrong when C is small, as it will if the tolerance is a fixed number.

    No coefficient exceeds C in size, so with a small C they all look like zero. A coefficient is
    at 0 or ±C if it is within 1e-4 * C of it, and not within 1e-4.
    """
    kept = np.where(abs(beta) < 1e-4, 0, beta)
    return _bias(y - K @ beta, kept, C, epsilon, (kept != 0) & (abs(kept) < C - 1e-4), epsilon)


@mistake(
    "svr_bias",
    "regression-bias",
    raises=r"ZeroDivisionError|index 0 is out of bounds",
    specific=True,
)
def average_of_nothing(K: Array, y: Array, beta: Array, C: float, epsilon: float) -> float:
    """The case with no free support vector is not handled.

    There is then nothing to average. Each point limits b from one side or from both, and the
    answer is the midpoint of the interval that is left.
    """
    return (y - K @ beta - epsilon * np.sign(beta))[_free(beta, C)].mean()


@mistake("svr_predict", "regression-dual")
def no_bias(X: Array, beta: Array, b: float, gamma: float, Z: Array) -> Array:
    """The bias is left out.

    The coefficients sum to zero, so it is b that carries the general level of the targets.
    """
    return gram(Z, X, gamma) @ beta


@mistake("svr_predict", "regression-kinds")
def positive_only(X: Array, beta: Array, b: float, gamma: float, Z: Array) -> Array:
    """The negative coefficients are dropped.

    In regression a support vector has βᵢ ≠ 0. Those on the lower side have βᵢ < 0.
    """
    return gram(Z, X, gamma) @ np.maximum(beta, 0) + b


@mistake("svr_predict", "kernels-rbf")
def not_squared(X: Array, beta: Array, b: float, gamma: float, Z: Array) -> Array:
    """The distance in the kernel is not squared.

    The RBF kernel is exp(−γ‖x − z‖²), and np.linalg.norm gives ‖x − z‖ without the square.
    """
    return np.exp(-gamma * np.linalg.norm(Z[:, None] - X, axis=2)) @ beta + b


@mistake("svr_predict", "kernels-trick", raises=r"core dimension|not aligned|not be broadcast")
def new_by_new(X: Array, beta: Array, b: float, gamma: float, Z: Array) -> Array:
    """The kernel matrix has the wrong shape.

    It needs a row for each new point and a column for each training point: K(Z, X), not K(Z, Z).
    """
    return gram(Z, Z, gamma) @ beta + b


@mistake("svr_predict", "kernels-rbf", added=True)
def summed_before_squaring(X: Array, beta: Array, b: float, gamma: float, Z: Array) -> Array:
    """The differences of the coordinates are added before they are squared.

    Positive and negative differences then cancel. A squared distance is a sum of squares.
    """
    return np.exp(-gamma * (Z[:, None] - X).sum(axis=2) ** 2) @ beta + b


def _solves_shifted(beta: Any, K: Array, y: Array, lam: float) -> bool:
    """K + λ may be singular, and β then huge and arbitrary, so test the equations and not β."""
    rounding = 1e-12 * np.linalg.norm(K + lam) * np.linalg.norm(beta)
    return np.allclose((K + lam) @ np.ravel(beta), y, atol=1e-3 + rounding)


@mistake("kernel_ridge", "regression-ridge", sign=_solves_shifted, specific=True)
def added_everywhere(K: Array, y: Array, lam: float) -> Array:
    """λ is added to every entry of K.

    It belongs on the diagonal only: K + lam * np.eye(n).
    """
    return np.linalg.lstsq(K + lam, y)[0]


@mistake("kernel_ridge", "regression-ridge")
def mean_loss(K: Array, y: Array, lam: float) -> Array:
    """λ is multiplied by n.

    That is the solution when the squared errors are averaged. Here they are summed.
    """
    return np.linalg.solve(K + len(y) * lam * np.eye(len(y)), y)


@mistake("kernel_ridge", "regression-ridge")
def centred(K: Array, y: Array, lam: float) -> Array:
    """The mean of the targets is subtracted.

    That is good practice, but it is left to the caller, who must add the mean back to predict.
    """
    return np.linalg.solve(K + lam * np.eye(len(y)), y - y.mean())


@mistake("kernel_ridge", "regression-ridge")
def penalty_on_beta(K: Array, y: Array, lam: float) -> Array:
    """The penalty is on ‖β‖² and not on ‖w‖².

    You have run ordinary ridge regression with the columns of K as features. But ‖w‖² = βᵀKβ, and
    with that penalty one factor of K cancels from the equations.
    """
    return np.linalg.solve(K @ K + lam * np.eye(len(y)), K @ y)


@mistake("kernel_ridge", "regression-ridge")
def fitted_values(K: Array, y: Array, lam: float) -> Array:
    """It returns the fitted values Kβ.

    The task asks for the coefficients β.
    """
    return K @ np.linalg.solve(K + lam * np.eye(len(y)), y)


QUANTILE = cvxopt_mistakes("solve_quantile_dual", "regression-same")


def _quantile(K: Array, y: Array, above: float, below: float) -> Array:
    return _beta(*_blocks(K, y, 0), np.repeat([above, below], len(y)))


@mistake("solve_quantile_dual", "regression-dual")
def prices_swapped(K: Array, y: Array, C: float, tau: float) -> Array:
    """The two bounds are swapped, which gives the quantile 1 − τ.

    The upper bound of a multiplier is the weight of its slack in the objective. α belongs to points
    above the curve, whose weight is Cτ.
    """
    return _quantile(K, y, C * (1 - tau), C * tau)


@mistake("solve_quantile_dual", "regression-dual")
def symmetric_box(K: Array, y: Array, C: float, tau: float) -> Array:
    """The box is still [−C, C], which gives the median whatever τ is.

    Set the Lagrangian's derivatives in ξᵢ and ξᵢ* to zero. The two slacks now have different
    weights, and so the two multipliers have different bounds.
    """
    return _quantile(K, y, C, C)


@mistake("solve_quantile_dual", "regression-same")
def targets_negated(K: Array, y: Array, C: float, tau: float) -> Array:
    """The linear term has the wrong sign.

    The dual maximises yᵀβ − ½ βᵀKβ and CVXOPT minimises, so the coefficient of β is −y.
    """
    return _quantile(K, -y, C * tau, C * (1 - tau))


@mistake("solve_quantile_dual", "regression-same", raises=r"domain error")
def lower_bound_negated(K: Array, y: Array, C: float, tau: float) -> Array:
    """No β meets your constraints, probably because the lower bound has the wrong sign.

    CVXOPT takes Gβ ≤ h. A bound βᵢ ≥ −c becomes −βᵢ ≤ c, so its entry of h is positive.
    """
    n = len(y)
    box = np.vstack([-np.eye(n), np.eye(n)]), np.repeat([C * (tau - 1), C * tau], n)
    parts = map(matrix, (K, -y, *box, np.ones((1, n)), 0.0))
    return np.ravel(solvers.qp(*parts, options={"show_progress": False})["x"])


@mistake("solve_quantile_dual", "regression-dual")
def price_left_out(K: Array, y: Array, C: float, tau: float) -> Array:
    """C is missing from the bounds.

    The slacks have the weights Cτ and C(1 − τ), and those products are the bounds.
    """
    return _quantile(K, y, tau, 1 - tau)
