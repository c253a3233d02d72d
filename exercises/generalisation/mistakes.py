"""Known mistakes in the generalisation exercise, each written as the wrong answer that makes it."""

from itertools import product

import numpy as np
from cvxopt import matrix, solvers
from numpy import ndarray as Array
from numpy.linalg import matrix_rank

from svmkit.grading import mistake

from ..shared.mistakes import cvxopt_mistakes
from .problems import bounds, rectangle_labellings

BALL = cvxopt_mistakes("enclosing_ball", "generalisation-ball")


@mistake("empirical_risk", "generalisation-risk")
def count(f: Array, y: Array) -> float:
    """It returns the number of errors.

    The empirical risk is their fraction of the sample, so divide by n.
    """
    return np.sum((f >= 0) != (y > 0))


@mistake("empirical_risk", "generalisation-risk")
def accuracy(f: Array, y: Array) -> float:
    """It returns the accuracy.

    A risk counts the points that are wrong, not those that are right.
    """
    return np.mean((f >= 0) == (y > 0))


@mistake("empirical_risk", "generalisation-risk")
def booleans_for_labels(f: Array, y: Array) -> float:
    """True and False are compared with the labels +1 and −1.

    False is 0, so every negative point is counted as an error. Compare f >= 0 with y > 0.
    """
    return np.mean((f >= 0) != y)


@mistake("empirical_risk", "generalisation-risk")
def ties_all_wrong(f: Array, y: Array) -> float:
    """Every point with f = 0 is counted as an error.

    Such a point is predicted +1, which is right if its label is +1. Both np.sign(f) != y and
    y * f <= 0 miss this.
    """
    return np.mean(y * f <= 0)


@mistake("empirical_risk", "generalisation-risk")
def ties_all_right(f: Array, y: Array) -> float:
    """No point with f = 0 is counted as an error.

    Such a point is predicted +1, which is wrong if its label is −1. The test y * f < 0 misses it.
    """
    return np.mean(y * f < 0)


@mistake("empirical_risk", "generalisation-risk")
def ties_negative(f: Array, y: Array) -> float:
    """A point with f = 0 is predicted −1.

    In this book the positive class is f ≥ 0.
    """
    return np.mean((f > 0) != (y > 0))


@mistake("empirical_risk", "generalisation-risk")
def margin_errors(f: Array, y: Array) -> float:
    """Points inside the margin are counted as errors.

    They have a hinge loss, but the risk looks only at the sign of f.
    """
    return np.mean(y * f < 1)


@mistake("empirical_risk", "generalisation-risk", added=True)
def negatives_never_wrong(f: Array, y: Array) -> float:
    """Errors on the negative points are not counted.

    The negative label is −1, so a test for the label 0 finds nothing. Both classes can have errors.
    """
    return float(np.mean((f < 0) & (y > 0)))


@mistake("shatters", "generalisation-shattering")
def counts_only(X: Array) -> bool:
    """It only compares the number of points with d + 1.

    The VC dimension says that some set of d + 1 points is shattered, not that every set is. Three
    points in a row are not.
    """
    return len(X) <= X.shape[1] + 1


@mistake("shatters", "generalisation-shattering")
def no_bias(X: Array) -> bool:
    """The hyperplanes are made to pass through the origin.

    They have a bias, which acts as the weight of one more feature that is always 1. Append that
    column to X.
    """
    return bool(matrix_rank(X) == len(X))


@mistake("shatters", "generalisation-shattering")
def rank_against_columns(X: Array) -> bool:
    """The rank is compared with the dimension.

    It is the points that must be independent, so the rank of the rows (xᵢ, 1) must equal their
    number, n.
    """
    return bool(matrix_rank(np.c_[X, np.ones(len(X))]) == X.shape[1] + 1)


@mistake("shatters", "generalisation-shattering")
def no_negative_weights(X: Array) -> bool:
    """w and b are not allowed to be negative.

    That is the default of scipy.optimize.linprog. Pass bounds=(None, None).
    """
    from scipy.optimize import linprog

    A = np.c_[X, np.ones(len(X))]
    return all(
        linprog(np.zeros(A.shape[1]), -np.diag(y) @ A, -np.ones(len(X))).success
        for y in product([-1, 1], repeat=len(X))
    )


@mistake("shatters", "generalisation-shattering")
def some_labelling(X: Array) -> bool:
    """It says True of every set.

    One separable labelling is not enough, and a solver also returns when it has failed. All 2ⁿ
    labellings must be separable, so return False at the first that is not.
    """
    return True


@mistake("vc_confidence", "generalisation-vc")
def no_root(h: int, n: int, delta: float) -> float:
    """The square root is missing.

    The tail bound has ε² in its exponent, so solving for ε leaves a square root over the whole
    fraction.
    """
    return (h * (np.log(2 * n / h) + 1) + np.log(4 / delta)) / n


@mistake("vc_confidence", "generalisation-vc")
def base_two(h: int, n: int, delta: float) -> float:
    """The logarithms are to base 2.

    They undo an exponential, so they are natural logarithms: np.log.
    """
    return np.sqrt((h * (np.log2(2 * n / h) + 1) + np.log2(4 / delta)) / n)


@mistake("vc_confidence", "generalisation-vc")
def base_ten(h: int, n: int, delta: float) -> float:
    """The logarithms are to base 10.

    They undo an exponential, so they are natural logarithms: np.log.
    """
    return np.sqrt((h * (np.log10(2 * n / h) + 1) + np.log10(4 / delta)) / n)


@mistake("vc_confidence", "generalisation-vc")
def one_inside(h: int, n: int, delta: float) -> float:
    """The + 1 is missing, or is inside the logarithm.

    It is the logarithm of the e in Sauer's bound (2en/h)ʰ, so the factor is log(2n/h) + 1.
    """
    return np.sqrt((h * np.log(2 * n / h + 1) + np.log(4 / delta)) / n)


@mistake("vc_confidence", "generalisation-vc")
def one_outside(h: int, n: int, delta: float) -> float:
    """The + 1 is not multiplied by h.

    The e is inside the bracket that is raised to the power h, which gives h (log(2n/h) + 1).
    """
    return np.sqrt((h * np.log(2 * n / h) + 1 + np.log(4 / delta)) / n)


@mistake("vc_confidence", "generalisation-vc", raises=r"OverflowError", specific=True)
def power_formed(h: int, n: int, delta: float) -> float:
    """The power (2en/h)ʰ overflows.

    No float exceeds about 1e308. Take the logarithm on paper, where the power becomes a factor h.
    """
    with np.errstate(over="ignore"):
        return np.sqrt(np.log(4 * np.power(2 * np.exp(1) * n / h, h) / delta) / n)


@mistake("vc_confidence", "generalisation-vc")
def delta_sign(h: int, n: int, delta: float) -> float:
    """The term in δ has the wrong sign.

    Asking for a smaller chance of failure must widen the bound. Add log(4/δ), which some books
    write as −log(δ/4).
    """
    return np.sqrt((h * (np.log(2 * n / h) + 1) - np.log(4 / delta)) / n)


def _on_simplex(P: Array, q: Array) -> Array:
    """Minimise ½ αᵀPα + qᵀα over weights that sum to 1."""
    n = len(q)
    parts = [P, q, -np.eye(n), np.zeros(n), np.ones((1, n)), 1.0]
    return np.ravel(solvers.qp(*map(matrix, parts), options={"show_progress": False})["x"])


def _farthest(K: Array, alpha: Array) -> tuple[Array, float]:
    return alpha, np.sqrt((K.diagonal() - 2 * K @ alpha).max() + alpha @ K @ alpha)


def _centred_at(alpha: Array | float, returned: tuple[Array, float]) -> bool:
    return bool(np.abs(np.ravel(returned[0]) - alpha).max() < 0.02)


@mistake("enclosing_ball", "generalisation-ball")
def squared_radius(K: Array) -> tuple[Array, float]:
    """It returns R² in place of R.

    The optimal value of the dual is the squared radius. Take its square root.
    """
    alpha, R = _farthest(K, _on_simplex(2 * K, -K.diagonal()))
    return alpha, R**2


@mistake("enclosing_ball", "generalisation-ball")
def halved_value(K: Array) -> tuple[Array, float]:
    """R comes from the halved objective.

    Halving the objective does not move α, but it does halve the optimal value. Compute
    R² = Σ αᵢKᵢᵢ − αᵀKα from α itself.
    """
    alpha, R = _farthest(K, _on_simplex(2 * K, -K.diagonal()))
    return alpha, R / np.sqrt(2)


@mistake(
    "enclosing_ball",
    "generalisation-ball",
    sign=lambda got, K: _centred_at(1 / len(K), got),
    specific=True,
)
def mean_as_centre(K: Array) -> tuple[Array, float]:
    """The ball is centred on the mean of the points.

    The mean is pulled towards where the points are dense. The smallest ball depends only on the
    few points on its surface, and the dual finds them.
    """
    return _farthest(K, np.full(len(K), 1 / len(K)))


@mistake(
    "enclosing_ball",
    "generalisation-ball",
    sign=lambda got, K: _centred_at(_on_simplex(K, -K.diagonal()), got),
    specific=True,
)
def factor_of_two(K: Array) -> tuple[Array, float]:
    """The quadratic term is half what it should be.

    This dual has αᵀKα with no ½, and CVXOPT supplies a ½ of its own. Pass P = 2K, or else halve
    the linear term too. The RBF kernel hides this, because its linear term is constant.
    """
    return _farthest(K, _on_simplex(K, -K.diagonal()))


@mistake(
    "enclosing_ball",
    "generalisation-ball",
    sign=lambda got, K: _centred_at(_on_simplex(2 * K, -np.ones(len(K))), got),
    specific=True,
)
def constant_diagonal(K: Array) -> tuple[Array, float]:
    """The linear term ignores the diagonal of K.

    It is Σ αᵢKᵢᵢ. That is constant for the RBF kernel, but in general leaving it out finds the
    point of the hull that is nearest to the origin.
    """
    return _farthest(K, _on_simplex(2 * K, -np.ones(len(K))))


@mistake("enclosing_ball", "generalisation-ball", added=True)
def mean_distance(K: Array) -> tuple[Array, float]:
    """R is the mean distance of all the points from the centre.

    The ball must contain every point. Only the support vectors lie on its surface, and the other
    points are nearer to the centre.
    """
    alpha = _on_simplex(2 * K, -K.diagonal())
    return alpha, np.sqrt(abs(K.diagonal() - 2 * K @ alpha + alpha @ K @ alpha)).mean()


def _least(values: Array) -> tuple[int, float]:
    return int(values.argmin()), values.min()


@mistake("select_model", "generalisation-srm")
def delta_not_shared(errors: Array, h: Array, n: int, delta: float) -> tuple[int, float]:
    """Each model is given the whole of δ.

    The winner's bound holds only if all J bounds hold together. By the union bound, each may then
    fail with probability δ/J.
    """
    return _least(bounds(errors, h, n, delta))


@mistake("select_model", "generalisation-srm")
def delta_multiplied(errors: Array, h: Array, n: int, delta: float) -> tuple[int, float]:
    """δ is multiplied by J, and not divided.

    The J chances of failure must add up to δ. So each is δ/J, and the logarithm is log(4J/δ).
    """
    return _least(bounds(errors, h, n, delta * len(h)))


@mistake("select_model", "generalisation-srm")
def counted_from_one(errors: Array, h: Array, n: int, delta: float) -> tuple[int, float]:
    """The models are counted from 1.

    The bound is right. Return the model's index in the arrays, which starts at 0.
    """
    index, bound = _least(bounds(errors, h, n, delta / len(h)))
    return index + 1, bound


@mistake("select_model", "generalisation-srm")
def confidence_returned(errors: Array, h: Array, n: int, delta: float) -> tuple[int, float]:
    """It returns the chosen model's confidence in place of its bound.

    The bound on the risk is the empirical risk plus the square root.
    """
    index, bound = _least(bounds(errors, h, n, delta / len(h)))
    return index, bound - errors[index] / n


@mistake("select_model", "generalisation-srm")
def counts_for_risks(errors: Array, h: Array, n: int, delta: float) -> tuple[int, float]:
    """The numbers of errors are not divided by n.

    The bound adds the confidence to the empirical risk, which is a fraction. A count is far larger
    than the confidence, so the model with the most capacity always wins.
    """
    return _least(bounds(errors * n, h, n, delta / len(h)))


@mistake("select_model", "generalisation-srm")
def best_fit(errors: Array, h: Array, n: int, delta: float) -> tuple[int, float]:
    """It chooses the model with the fewest training errors.

    That is empirical risk minimisation, which favours the largest class. Choose by the sum of the
    empirical risk and the confidence.
    """
    return int(errors.argmin()), bounds(errors, h, n, delta / len(h))[errors.argmin()]


@mistake("select_model", "generalisation-srm")
def confidence_alone(errors: Array, h: Array, n: int, delta: float) -> tuple[int, float]:
    """The empirical risk is left out of the bound.

    The confidence bounds only the gap between the two risks. By itself it always favours the
    smallest class.
    """
    return _least(bounds(0 * errors, h, n, delta / len(h)))


@mistake("count_rectangle_labellings", "generalisation-shattering")
def no_empty_rectangle(X: Array) -> int:
    """The labelling with no positive point is missed.

    A rectangle placed away from all the points produces it.
    """
    return len(rectangle_labellings(X)) - 1


@mistake("count_rectangle_labellings", "generalisation-shattering")
def either_side(X: Array) -> int:
    """The outside of the rectangle is allowed to be the positive class.

    The two sides of a hyperplane can be exchanged, so their labellings come in opposite pairs.
    These classifiers cannot: the inside is always +1.
    """
    held = rectangle_labellings(X)
    return len(held | {tuple(not label for label in row) for row in held})


@mistake("count_rectangle_labellings", "generalisation-shattering")
def corners_at_points(X: Array) -> int:
    """Only rectangles with two points as opposite corners are tried.

    Each of the four sides may be fixed by a different point, as when the points form a diamond.
    """
    boxes = [(np.minimum(a, b), np.maximum(a, b)) for a, b in product(X, X)]
    return 1 + len({tuple(((low <= X) & (high >= X)).all(axis=1)) for low, high in boxes})


@mistake("count_rectangle_labellings", "generalisation-shattering")
def open_rectangle(X: Array) -> int:
    """A negative point on the edge of the rectangle is taken to be outside.

    The edge belongs to the rectangle. Test with ≤ and ≥: it matters when points share a coordinate.
    """
    chosen = [np.array(row) for row in product([False, True], repeat=len(X))][1:]
    inside = [((X[c].min(axis=0) < X[~c]) & (X[c].max(axis=0) > X[~c])).all(axis=1) for c in chosen]
    return 1 + sum(not intruders.any() for intruders in inside)


@mistake("count_rectangle_labellings", "generalisation-shattering")
def either_coordinate(X: Array) -> int:
    """A point is taken to be inside when just one of its coordinates is in range.

    That is a cross and not a rectangle. Both coordinates must lie between their limits.
    """
    chosen = [np.array(row) for row in product([False, True], repeat=len(X))][1:]
    in_range = [(X[c].min(axis=0) <= X[~c]) & (X[c].max(axis=0) >= X[~c]) for c in chosen]
    return 1 + sum(not coordinates.any() for coordinates in in_range)


@mistake("count_rectangle_labellings", "generalisation-shattering", added=True)
def no_thin_rectangles(X: Array) -> int:
    """Only rectangles whose opposite sides pass through different coordinates are tried.

    A rectangle can be so thin that it holds just one point, or points on one line. Let two
    opposite sides have the same coordinate.
    """
    strips = [[(low <= x) & (x <= high) for low, high in product(x, x) if low < high] for x in X.T]
    return len({(False,) * len(X)} | {tuple(a & b) for a, b in product(*strips)})
