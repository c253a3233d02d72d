"""Known mistakes in the exercise on margins, each written as the wrong answer that makes it."""

from typing import Any

import numpy as np
from cvxopt import matrix, solvers
from numpy import ndarray as Array

from svmkit.grading import mistake

from .problems import least_l1, programme

Hyperplane = tuple[Array, float]


def _functional(X: Array, y: Array, w: Array, b: float) -> Array:
    return y * (X @ w + b)


@mistake("geometric_margin", "margins-measuring")
def functional_margin(X: Array, y: Array, w: Array, b: float) -> float:
    """It returns the functional margin.

    That grows when w and b are scaled up, though the hyperplane does not move. Divide by ‖w‖.
    """
    return _functional(X, y, w, b).min()


@mistake("geometric_margin", "margins-canonical")
def assumes_canonical(X: Array, y: Array, w: Array, b: float) -> Any:
    """It returns 1/‖w‖.

    That is the margin only in canonical form. For any other w and b, look at the points.
    """
    return 1 / np.linalg.norm(w)


@mistake("geometric_margin", "margins-measuring")
def labels_ignored(X: Array, y: Array, w: Array, b: float) -> float:
    """It uses |f(x)| in place of y·f(x).

    A point on the wrong side then looks as safe as one on the correct side. Its margin should be
    negative.
    """
    return np.abs(X @ w + b).min() / np.linalg.norm(w)


@mistake("geometric_margin", "margins-measuring")
def signed_distance(X: Array, y: Array, w: Array, b: float) -> float:
    """The signed distance is not multiplied by the label.

    A negative point has f < 0 when it is on its own side. Its margin is y·f(x)/‖w‖.
    """
    return (X @ w + b).min() / np.linalg.norm(w)


@mistake("geometric_margin", "margins-measuring")
def bias_outside_the_bracket(X: Array, y: Array, w: Array, b: float) -> float:
    """The label multiplies wᵀx but not b.

    The functional margin is y * (X @ w + b), with the bias inside the brackets.
    """
    return (y * (X @ w) + b).min() / np.linalg.norm(w)


@mistake("geometric_margin", "margins-measuring")
def width(X: Array, y: Array, w: Array, b: float) -> float:
    """It returns the width, which is twice the margin.

    The margin is the distance from the hyperplane to the nearest point, on one side only.
    """
    return 2 * _functional(X, y, w, b).min() / np.linalg.norm(w)


@mistake("geometric_margin", "margins-measuring")
def squared_norm(X: Array, y: Array, w: Array, b: float) -> float:
    """It divides by ‖w‖² and not by ‖w‖.

    w @ w is the squared length. Take its square root, or use np.linalg.norm(w).
    """
    return _functional(X, y, w, b).min() / (w @ w)


@mistake("geometric_margin", "margins-measuring")
def bias_in_the_norm(X: Array, y: Array, w: Array, b: float) -> float:
    """The bias is counted in the norm.

    The normal to the hyperplane is w alone, so the divisor is ‖w‖ and not the length of (w, b).
    """
    return _functional(X, y, w, b).min() / np.sqrt(w @ w + b**2)


@mistake("canonical_form", "margins-canonical")
def unit_length(X: Array, y: Array, w: Array, b: float) -> Any:
    """w is scaled to length 1.

    Canonical form fixes the smallest functional margin at 1, not ‖w‖.
    """
    return w / np.linalg.norm(w), b / np.linalg.norm(w)


@mistake("canonical_form", "margins-canonical")
def bias_not_scaled(X: Array, y: Array, w: Array, b: float) -> Hyperplane:
    """w is rescaled, but b is not.

    That moves the hyperplane. Divide both by the same number.
    """
    return w / _functional(X, y, w, b).min(), b


@mistake("canonical_form", "margins-canonical")
def by_the_geometric_margin(X: Array, y: Array, w: Array, b: float) -> Hyperplane:
    """It divides by the geometric margin.

    The quantity that must become 1 is the smallest functional margin, so divide by that.
    """
    m = _functional(X, y, w, b).min() / np.linalg.norm(w)
    return w / m, b / m


@mistake("canonical_form", "margins-canonical")
def multiplied(X: Array, y: Array, w: Array, b: float) -> Hyperplane:
    """It multiplies by the smallest functional margin.

    That margin scales with w and b, so it takes a division to make it 1.
    """
    smallest = _functional(X, y, w, b).min()
    return w * smallest, b * smallest


@mistake("canonical_form", "margins-canonical")
def by_the_least_f(X: Array, y: Array, w: Array, b: float) -> Hyperplane:
    """It divides by the smallest f(x), without the labels.

    That is negative, and exchanges the classes. The functional margin is y·f(x).
    """
    return w / (X @ w + b).min(), b / (X @ w + b).min()


@mistake("canonical_form", "margins-canonical")
def recentred(X: Array, y: Array, w: Array, b: float) -> Hyperplane:
    """The hyperplane is moved to the middle of the gap.

    Canonical form only rescales. Unless the hyperplane is already centred, just one of the
    classes ends up with a point on the margin.
    """
    top, bottom = (X @ w)[y > 0].min(), (X @ w)[y < 0].max()
    return 2 * w / (top - bottom), -(top + bottom) / (top - bottom)


@mistake("primal_matrices", "margins-cvxopt")
def bias_in_P(X: Array, y: Array) -> Any:
    """P is the whole identity.

    That adds ½b² to the objective and pulls the hyperplane towards the origin. The last diagonal
    entry must be 0.
    """
    P, q, G, h = programme(X, y)
    return np.eye(len(P)), q, G, h


@mistake("primal_matrices", "margins-cvxopt")
def half_in_P(X: Array, y: Array) -> Any:
    """The factor ½ is put into P.

    The standard form ½vᵀPv supplies it already, so the entries for w are 1.
    """
    P, q, G, h = programme(X, y)
    return P / 2, q, G, h


@mistake("primal_matrices", "margins-cvxopt")
def not_reversed(X: Array, y: Array) -> Any:
    """The inequalities point the wrong way.

    The margin constraints say ≥ and the standard form says Gv ≤ h. Multiply both sides by −1.
    """
    P, q, G, h = programme(X, y)
    return P, q, -G, -h


@mistake("primal_matrices", "margins-cvxopt")
def h_not_negated(X: Array, y: Array) -> Any:
    """G is negated, but h is not.

    Multiplying yᵢf(xᵢ) ≥ 1 by −1 gives −yᵢf(xᵢ) ≤ −1. With h = +1, w = 0 would be feasible.
    """
    P, q, G, h = programme(X, y)
    return P, q, G, -h


@mistake("primal_matrices", "margins-cvxopt")
def G_not_negated(X: Array, y: Array) -> Any:
    """h is negated, but G is not.

    Multiplying yᵢf(xᵢ) ≥ 1 by −1 changes both sides, so row i of G is −yᵢ(xᵢ, 1).
    """
    return programme(X, -y)


@mistake("primal_matrices", "margins-cvxopt")
def bias_without_label(X: Array, y: Array) -> Any:
    """The last column of G lacks the labels.

    In yᵢ(wᵀxᵢ + b) the label multiplies b as well, so that column is −y.
    """
    P, q, G, h = programme(X, y)
    G[:, -1] = -1
    return P, q, G, h


@mistake("primal_matrices", "margins-cvxopt", added=True)
def zero_comes_first(X: Array, y: Array) -> Any:
    """The zero on the diagonal of P is first and not last.

    The unknowns are v = (w, b). Your P leaves the first weight out of the objective, and
    penalises the bias in its place.
    """
    P, q, G, h = programme(X, y)
    return np.flip(P), q, G, h


def _solve(*arrays: Array) -> Hyperplane:
    v = np.ravel(solvers.qp(*map(matrix, arrays), options={"show_progress": False})["x"])
    return v[:-1], v[-1]


@mistake("fit_hard_margin", "margins-cvxopt")
def bias_penalised(X: Array, y: Array) -> Hyperplane:
    """The bias is included in the objective.

    The margin depends on w alone. With ½b² added, the solver accepts a smaller margin to bring the
    hyperplane nearer the origin. Set the last diagonal entry of P to 0.
    """
    return _solve(*bias_in_P(X, y))


@mistake("fit_hard_margin", "margins-cvxopt", sign=lambda got, X, y: np.abs(got[0]).max() < 1e-2)
def zero_is_feasible(X: Array, y: Array) -> Hyperplane:
    """The constraints allow w = 0.

    The objective then has nothing to stop it. Each constraint is −yᵢ(wᵀxᵢ + b) ≤ −1, so every
    entry of h is −1, and not 0 or +1, and the last column of G is −y, and not a constant.
    """
    return _solve(*h_not_negated(X, y))


@mistake("fit_hard_margin", "margins-cvxopt")
def sides_swapped(X: Array, y: Array) -> Hyperplane:
    """The classes are on the wrong sides.

    h is negated but G is not, so the constraints say yᵢf(xᵢ) ≤ −1. Row i of G is −yᵢ(xᵢ, 1).
    """
    return _solve(*programme(X, -y))


@mistake("fit_hard_margin", "margins-cvxopt")
def bias_read_first(X: Array, y: Array) -> Hyperplane:
    """The bias is read from the wrong end of the solution.

    With the column of ones last in G, the unknowns are v = (w, b): w is v[:-1] and b is v[-1].
    """
    v = np.append(*_solve(*programme(X, y)))
    return v[1:], v[0]


@mistake("fit_hard_margin", "margins-canonical")
def normalised(X: Array, y: Array) -> Any:
    """The solution is rescaled so that ‖w‖ = 1.

    It is the right hyperplane, but no longer in canonical form. Return it as the solver finds it.
    """
    return unit_length(X, y, *_solve(*programme(X, y)))


@mistake(
    "fit_hard_margin",
    "margins-cvxopt",
    raises=r"'d' matrix|must be a .*'d'|buffer format",
    specific=True,
)
def not_a_float_matrix(X: Array, y: Array) -> Any:
    """CVXOPT was given integers, a NumPy array, or a matrix of the wrong shape.

    Its "'d' matrix" is a cvxopt.matrix of floats, so wrap each argument in matrix(). P has d + 1
    rows and columns, q has d + 1 entries, G is n by d + 1, and h has n entries.
    """
    return solvers.qp(matrix(1.0), matrix(1))


@mistake("fit_hard_margin", "margins-cvxopt", added=True)
def bias_read_last(X: Array, y: Array) -> Hyperplane:
    """The bias is first in the solution, but it is read from the end.

    The unknowns have the order of the columns of G. If the column of ones comes first, so does
    b. Use one order both to build the programme and to read its solution.
    """
    w, b = _solve(*programme(X, y))
    return np.append(b, w[:-1]), w[-1]


@mistake("margin_points", "margins-cvxopt", sign=lambda got, *args: np.size(got) == 0)
def exact_comparison(X: Array, y: Array, w: Array, b: float, tol: float) -> Array:
    """No point is found, as when the functional margin is compared with 1 too strictly.

    A solver stops when it is close enough, so hardly any point has exactly 1. Test whether y·f(x),
    not divided by ‖w‖, is within the tol that you are given, and not a tolerance of your own.
    """
    return np.flatnonzero(_functional(X, y, w, b) == 1)


@mistake("margin_points", "margins-canonical")
def positives_only(X: Array, y: Array, w: Array, b: float, tol: float) -> Array:
    """Only the positive class is found.

    A negative point on the margin has f = −1. Compare y·f(x) with 1, and not f(x).
    """
    return np.flatnonzero(np.abs(X @ w + b - 1) <= tol)


@mistake("margin_points", "margins-cvxopt")
def a_mask(X: Array, y: Array, w: Array, b: float, tol: float) -> Array:
    """It returns True or False for every point, and not indices.

    np.flatnonzero turns such a mask into the positions at which it is True.
    """
    return np.abs(_functional(X, y, w, b) - 1) <= tol


@mistake("margin_points", "margins-cvxopt", added=True)
def positions_within_classes(X: Array, y: Array, w: Array, b: float, tol: float) -> Array:
    """The indices are positions within each class, and not rows of X.

    Selecting one class numbers its points from 0 again. Find the indices in an array that still
    has all n points.
    """
    on_margin = abs(_functional(X, y, w, b) - 1) <= tol
    return np.sort(np.concatenate([np.flatnonzero(on_margin[y == k]) for k in (1, -1)]))


@mistake("fit_box_margin", "margins-robust")
def round_noise(X: Array, y: Array) -> Hyperplane:
    """This is the ordinary hard margin.

    Minimising the Euclidean length of w protects against errors that lie in a ball. The corners of
    a box reach further. Work out the most that such an error can change wᵀx, and minimise that.
    """
    return _solve(*programme(X, y))


@mistake("fit_box_margin", "margins-robust")
def largest_weight(X: Array, y: Array) -> Hyperplane:
    """It minimises the largest |wⱼ|.

    The largest entry is the right measure of the error, but not of w. All the features can be
    wrong at once, each in its worst direction, and their effects on f add up.
    """
    from scipy.optimize import linprog

    n, d = X.shape
    _, _, G, h = programme(X, y)
    signs = np.vstack([np.eye(d, d + 1), -np.eye(d, d + 1)])
    G = np.block([[G, np.zeros((n, 1))], [signs, -np.ones((2 * d, 1))]])
    v = linprog(np.eye(d + 2)[-1], G, np.append(h, np.zeros(2 * d)), bounds=(None, None)).x
    return v[:d], v[d]


@mistake(
    "fit_box_margin",
    "margins-inseparable",
    sign=lambda got, X, y: got[1] == 0,
    raises=r"'NoneType' object is not subscriptable",
    specific=True,
)
def default_bounds(X: Array, y: Array) -> Any:
    """The linear programme missed the solution, probably because of its default bounds.

    Unless told otherwise, linprog keeps every unknown at or above 0, and its x is None when that
    is infeasible. The weights and the bias may be negative: give them the bounds (None, None).
    If you have, check that the objective has no term in w or b that can fall for ever.
    """
    from scipy.optimize import linprog

    _, q, G, h = programme(X, y)
    v = linprog(q + 1, G, h).x
    return v[:-1], v[-1]


@mistake("fit_box_margin", "margins-cvxopt")
def facing_backwards(X: Array, y: Array) -> Hyperplane:
    """The classes are on the wrong sides.

    The solver wants inequalities that say ≤, so the constraints are −yᵢ(wᵀxᵢ + b) ≤ −1, with a
    minus sign on both sides.
    """
    return least_l1(X, -y)


@mistake(
    "fit_box_margin",
    "margins-cvxopt",
    sign=lambda got, X, y: np.allclose(got[0], np.abs(got[0])) and least_l1(X, y)[0].min() < -1e-6,
)
def sizes_for_weights(X: Array, y: Array) -> Hyperplane:
    """No weight is ever negative, though the best hyperplane needs some that are.

    Return the unknowns wⱼ, and not the tⱼ that stand for their sizes. Check also that the solver
    lets w be negative.
    """
    w, b = least_l1(X, y)
    return np.abs(w), b
