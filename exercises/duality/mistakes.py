"""Known mistakes in the duality exercise, each written as the wrong answer that makes it."""

import numpy as np
from numpy import ndarray as Array

from svmkit.grading import mistake

from ..shared.mistakes import cvxopt_mistakes, dual_mistakes, not_convex, qp, signed
from .problems import clearance

HARD_DUAL = dual_mistakes("solve_hard_dual", "duality-dual", lambda K, y: (K, y, np.inf))
ANCHORED_DUAL = cvxopt_mistakes("solve_anchored_dual", "duality-dual")
NOT_CONVEX = [
    not_convex("solve_hard_dual", "duality-dual", lambda K, y: (K, y, np.inf)),
    not_convex("solve_anchored_dual", "duality-dual", lambda X, y, w0: (X @ X.T, y, np.inf)),
]


@mistake("signed_gram", "duality-dual")
def no_labels(X: Array, y: Array) -> Array:
    """The labels have no effect on Q.

    This is the plain Gram matrix. Each entry needs the factor yᵢyⱼ. For a one-dimensional y,
    y * y.T is a vector of ones; the matrix of products is np.outer(y, y).
    """
    return X @ X.T


@mistake("signed_gram", "duality-dual")
def column_labels(X: Array, y: Array) -> Array:
    """Each entry has only the label of its column.

    Multiplying a matrix by the vector y scales its columns. Qᵢⱼ needs both yᵢ and yⱼ, which makes
    Q symmetric.
    """
    return y * (X @ X.T)


@mistake("signed_gram", "duality-dual")
def row_labels(X: Array, y: Array) -> Array:
    """Each entry has only the label of its row.

    Qᵢⱼ needs both yᵢ and yⱼ, which makes Q symmetric.
    """
    return y[:, None] * (X @ X.T)


@mistake("signed_gram", "duality-dual")
def labels_inner_product(X: Array, y: Array) -> Array:
    """The labels enter as an inner product.

    For a one-dimensional y, y @ y.T is the single number n. The matrix of products yᵢyⱼ is
    np.outer(y, y).
    """
    return (y @ y) * (X @ X.T)


@mistake("signed_gram", "duality-dual")
def matrix_product(X: Array, y: Array) -> Array:
    """The signs are applied by a matrix product.

    Entry (i, j) of the Gram matrix is multiplied by entry (i, j) of the signs. That is *, not @.
    """
    return np.outer(y, y) @ (X @ X.T)


@mistake("signed_gram", "duality-size")
def features_by_features(X: Array, y: Array) -> Array:
    """The matrix is d × d and not n × n.

    The points are the rows of X, so their inner products are X @ X.T. The other order, X.T @ X,
    compares features.
    """
    return X.T @ X


@mistake("signed_gram", "duality-dual", added=True)
def upper_triangle(X: Array, y: Array) -> Array:
    """The entries below the diagonal are left at 0.

    Q is symmetric. If your loop visits each pair once, it must fill both Q[i, j] and Q[j, i].
    """
    return np.triu(signed(X @ X.T, y))


@mistake("dual_objective", "duality-dual")
def plus_quadratic(Q: Array, alpha: Array) -> float:
    """The quadratic term is added.

    The Lagrangian holds ½‖w‖² once and −‖w‖² once, which leaves −½ αᵀQα.
    """
    return alpha.sum() + alpha @ Q @ alpha / 2


@mistake("dual_objective", "duality-dual")
def solvers_sign(Q: Array, alpha: Array) -> float:
    """It returns −D.

    That is the function which a solver minimises. D itself is Σ αᵢ − ½ αᵀQα, and is maximised.
    """
    return alpha @ Q @ alpha / 2 - alpha.sum()


@mistake("dual_objective", "duality-dual")
def no_half(Q: Array, alpha: Array) -> float:
    """The ½ before αᵀQα is missing.

    Since αᵀQα is ‖w‖², the term is the primal objective ½‖w‖² with its sign changed.
    """
    return alpha.sum() - alpha @ Q @ alpha


@mistake("dual_objective", "duality-dual")
def entrywise(Q: Array, alpha: Array) -> float:
    """αᵀQα is computed entry by entry.

    In alpha * Q * alpha both factors scale the columns, which gives αⱼ²Qᵢⱼ and not αᵢαⱼQᵢⱼ.
    Write alpha @ Q @ alpha.
    """
    return alpha.sum() - (alpha * Q * alpha).sum() / 2


def _unbounded(alpha: Array, K: Array, y: Array) -> bool:
    """Tell whether α has run away along a direction that K, without signs, cannot see."""
    alpha = np.ravel(alpha)
    return bool(alpha.max() > 1e3 and abs(alpha @ K @ alpha) < 1e-6 * alpha @ alpha)


@mistake("solve_hard_dual", "duality-dual", sign=_unbounded, raises=r"domain error")
def labels_left_out(K: Array, y: Array) -> Array:
    """The labels are left out of Q.

    Your α solves the problem with Q = K, which may have no maximum at all. Since w = Σ αᵢyᵢxᵢ,
    each entry of the quadratic term carries both labels: Q = np.outer(y, y) * K.
    """
    return qp(K, -1, A=y)


def _hyperplane(X: Array, y: Array, w: Array, used: Array) -> tuple[Array, float]:
    return w, (y - X @ w)[used].mean()


def _support(alpha: Array) -> Array:
    return alpha > 1e-5 * alpha.max()


@mistake("recover_hyperplane", "duality-recover")
def unsigned_weights(X: Array, y: Array, alpha: Array) -> tuple[Array, float]:
    """The labels are left out of w.

    The multipliers are never negative, so the sign must come from the label: w = Σ αᵢyᵢxᵢ.
    """
    return _hyperplane(X, y, X.T @ alpha, _support(alpha))


@mistake("recover_hyperplane", "duality-recover")
def every_point(X: Array, y: Array, alpha: Array) -> tuple[Array, float]:
    """b is averaged over all the points.

    Only a support vector is known to lie on the margin, so only there does b = yᵢ − wᵀxᵢ hold.
    """
    return _hyperplane(X, y, X.T @ (alpha * y), np.ones(len(y), bool))


@mistake("recover_hyperplane", "duality-recover")
def exact_zero(X: Array, y: Array, alpha: Array) -> tuple[Array, float]:
    """The support vectors are taken to be the points with α > 0 exactly.

    An interior-point solver returns about 1e-9 for zero, so every point passes that test. Compare
    with a small fraction of the largest multiplier.
    """
    return _hyperplane(X, y, X.T @ (alpha * y), alpha > 0)


@mistake(
    "recover_hyperplane",
    "duality-recover",
    sign=lambda got, X, y, alpha: alpha.max() < 1e-4,
    raises=r"ZeroDivisionError|index 0 is out of bounds",
    specific=True,
)
def fixed_threshold(X: Array, y: Array, alpha: Array) -> tuple[Array, float]:
    """No support vector is found when all the multipliers are small.

    Measuring the points in smaller units shrinks every multiplier. Compare each with 1e-4 times
    the largest, and not with a fixed number.
    """
    return _hyperplane(X, y, X.T @ (alpha * y), alpha > 1e-4)


@mistake("recover_hyperplane", "duality-recover")
def summed_bias(X: Array, y: Array, alpha: Array) -> tuple[Array, float]:
    """The support vectors' values of b are added up and not averaged.

    Each of them gives the whole of b, so divide the sum by their number.
    """
    w, b = _hyperplane(X, y, X.T @ (alpha * y), _support(alpha))
    return w, b * _support(alpha).sum()


@mistake("recover_hyperplane", "duality-recover")
def negated_bias(X: Array, y: Array, alpha: Array) -> tuple[Array, float]:
    """b has the wrong sign.

    Some authors subtract a threshold. We write f(x) = wᵀx + b, so on the margin b = yᵢ − wᵀxᵢ.
    """
    w, b = _hyperplane(X, y, X.T @ (alpha * y), _support(alpha))
    return w, -b


@mistake("recover_hyperplane", "duality-recover")
def all_at_plus_one(X: Array, y: Array, alpha: Array) -> tuple[Array, float]:
    """Every support vector is put on the positive margin.

    The condition is yᵢf(xᵢ) = 1, so f(xᵢ) = yᵢ. For a negative support vector that is −1.
    """
    return _hyperplane(X, np.ones(len(y)), X.T @ (alpha * y), _support(alpha))


@mistake("recover_hyperplane", "duality-recover", added=True)
def divided_by_every_point(X: Array, y: Array, alpha: Array) -> tuple[Array, float]:
    """The sum for b is divided by the number of all the points.

    Only the support vectors give a value of b, so the mean must count only them.
    """
    w, b = _hyperplane(X, y, X.T @ (alpha * y), _support(alpha))
    return w, b * _support(alpha).mean()


@mistake("recover_hyperplane", "duality-recover", added=True)
def label_times_bias(X: Array, y: Array, alpha: Array) -> tuple[Array, float]:
    """It averages yᵢb in place of b.

    A support vector has yᵢ(w·xᵢ + b) = 1, so 1 − yᵢw·xᵢ is yᵢb. Its sign differs between the
    classes. Solve for b itself.
    """
    w = X.T @ (alpha * y)
    return w, (1 - y * (X @ w))[_support(alpha)].mean()


def _gap(X: Array, y: Array, alpha: Array, stretch: float, power: float = 1) -> float:
    """Return the gap if the primal point is w times (stretch/δ) to this power."""
    w = X.T @ (alpha * y)
    scale = (stretch / clearance(X, y, w)) ** power
    return scale**2 * (w @ w) / 2 - (alpha.sum() - w @ w / 2)


@mistake("duality_gap", "duality-gap")
def not_rescaled(X: Array, y: Array, alpha: Array) -> float:
    """P is taken at w itself, which is not feasible.

    Unless α is optimal, Σ αᵢyᵢxᵢ may violate the constraints, and then ½‖w‖² is not an upper bound.
    Rescale w until the classes are exactly 2 apart along it.
    """
    return _gap(X, y, alpha, 2, power=0)


@mistake("duality_gap", "duality-gap")
def clearance_of_one(X: Array, y: Array, alpha: Array) -> float:
    """w is rescaled so that the classes are 1 apart, and not 2.

    The positive points need f ≥ 1 and the negative ones f ≤ −1, so the classes must be 2 apart.
    """
    return _gap(X, y, alpha, 1)


@mistake("duality_gap", "duality-gap")
def upside_down(X: Array, y: Array, alpha: Array) -> float:
    """w is multiplied by δ/2 and not 2/δ.

    If the distance δ between the classes along w is too small, w has to grow.
    """
    return _gap(X, y, alpha, 2, power=-1)


@mistake("duality_gap", "duality-gap")
def scale_not_squared(X: Array, y: Array, alpha: Array) -> float:
    """P is multiplied by t and not by t².

    The factor is inside the square: ½‖tw‖² = ½t²‖w‖².
    """
    return _gap(X, y, alpha, 2, power=0.5)


@mistake("duality_gap", "duality-gap")
def reversed_gap(X: Array, y: Array, alpha: Array) -> float:
    """It returns D − P.

    The primal value is the upper bound and the dual value the lower, so the gap is P − D.
    """
    return -_gap(X, y, alpha, 2)


@mistake("duality_gap", "duality-gap")
def rescaled_in_the_dual(X: Array, y: Array, alpha: Array) -> float:
    """The rescaled w is used in D as well.

    D belongs to the α that you were given, so its quadratic term is ½‖Σ αᵢyᵢxᵢ‖². Only P uses the
    rescaled vector.
    """
    w = X.T @ (alpha * y)
    return 4 * (w @ w) / clearance(X, y, w) ** 2 - alpha.sum()


@mistake("duality_gap", "duality-gap")
def never_shortened(X: Array, y: Array, alpha: Array) -> float:
    """A w that is longer than it need be is left as it is.

    That P is an upper bound, but not the best in this direction. The factor t may be less than 1.
    """
    return _gap(X, y, alpha, max(2, clearance(X, y, X.T @ (alpha * y))))


@mistake("duality_gap", "duality-gap")
def no_bias(X: Array, y: Array, alpha: Array) -> float:
    """t is found with the bias held at 0.

    You are free to choose the bias, so only the distance between the classes along w matters: the
    least wᵀxᵢ of the positive points minus the greatest of the negative ones.
    """
    w = X.T @ (alpha * y)
    return _gap(X, y, alpha, clearance(X, y, w) / (y * (X @ w)).min())


@mistake("duality_gap", "duality-gap")
def brackets_dropped(X: Array, y: Array, alpha: Array) -> float:
    """The ½‖w‖² of D enters the gap with the wrong sign.

    D is Σ αᵢ − ½‖w‖², and the whole of it is subtracted: P − D = P − Σ αᵢ + ½‖w‖².
    """
    w = X.T @ (alpha * y)
    return _gap(X, y, alpha, 2) - w @ w


def _anchored(X: Array, y: Array, q: Array | float, start: Array) -> tuple[Array, Array]:
    alpha = qp(signed(X @ X.T, y), q, A=y)
    return alpha, start + X.T @ (alpha * y)


@mistake("solve_anchored_dual", "duality-dual")
def plain_dual(X: Array, y: Array, w0: Array) -> tuple[Array, Array]:
    """The dual objective is the ordinary one, with no w0 in it.

    When you substitute w into the Lagrangian, the constraints' term −Σ αᵢyᵢwᵀxᵢ has a part that
    comes from w0. It is linear in α, and it does not cancel.
    """
    return _anchored(X, y, -1, w0)


@mistake("solve_anchored_dual", "duality-dual")
def anchor_ignored(X: Array, y: Array, w0: Array) -> tuple[Array, Array]:
    """This is the ordinary hard-margin SVM, and w0 is not used.

    The gradient of ½‖w − w0‖² is w − w0. That changes the formula for w, and through it the dual.
    """
    return _anchored(X, y, -1, 0 * w0)


@mistake("solve_anchored_dual", "duality-dual")
def anchor_term_sign(X: Array, y: Array, w0: Array) -> tuple[Array, Array]:
    """The term in w0 has the wrong sign.

    A point that w0 already puts far on its own side has less need of a multiplier, so a large
    yᵢw0ᵀxᵢ should lower the coefficient of αᵢ in D. Remember that the solver is given −D.
    """
    return _anchored(X, y, -1 - y * (X @ w0), w0)


@mistake("solve_anchored_dual", "duality-recover")
def correction_only(X: Array, y: Array, w0: Array) -> tuple[Array, Array]:
    """It returns the change in w and not w itself.

    Stationarity now says that Σ αᵢyᵢxᵢ is w − w0.
    """
    return _anchored(X, y, y * (X @ w0) - 1, 0 * w0)


@mistake("solve_anchored_dual", "duality-dual")
def anchor_term_unsigned(X: Array, y: Array, w0: Array) -> tuple[Array, Array]:
    """The term in w0 lacks the labels.

    It comes from the constraint yᵢ(wᵀxᵢ + b) ≥ 1, in which the label multiplies all of wᵀxᵢ, and
    so w0ᵀxᵢ too.
    """
    return _anchored(X, y, X @ w0 - 1, w0)


@mistake("solve_anchored_dual", "duality-dual")
def reward_not_negated(X: Array, y: Array, w0: Array) -> tuple[Array, Array]:
    """The whole linear term has the wrong sign.

    Your coefficients of α are those of D. CVXOPT minimises, so its q must be those of −D.
    """
    return _anchored(X, y, 1 - y * (X @ w0), w0)


@mistake(
    "solve_anchored_dual",
    "duality-dual",
    sign=lambda got, X, y, w0: (
        np.min(got[0]) > -1e-4 and abs(np.ravel(got[0]) @ y) > 1e-3 * np.max(got[0]) > 1e-6
    ),
)
def anchored_without_equality(X: Array, y: Array, w0: Array) -> tuple[Array, Array]:
    """The constraint Σ αᵢyᵢ = 0 is not enforced.

    The bias may change at no cost, so it enters the Lagrangian just as in the chapter, and its
    derivative gives the same equality.
    """
    alpha = qp(signed(X @ X.T, y), y * (X @ w0) - 1)
    return alpha, w0 + X.T @ (alpha * y)
