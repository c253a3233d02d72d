"""Known mistakes in the exercise on neural networks, each written as the wrong answer."""

import numpy as np
from numpy import ndarray as Array
from numpy.linalg import norm, pinv

from svmkit.grading import mistake


@mistake("normalised_margins", "networks-margin")
def not_normalised(W: Array, X: Array, y: Array) -> Array:
    """The margin is not divided by ‖w‖.

    That is the functional margin, which grows with w even when the boundary stays where it is.
    """
    return (W @ X.T * y).min(axis=1)


@mistake("normalised_margins", "networks-margin")
def squared_norm(W: Array, X: Array, y: Array) -> Array:
    """The margin is divided by ‖w‖² and not by ‖w‖.

    Doubling w must leave the normalised margin unchanged.
    """
    return (W @ X.T * y).min(axis=1) / (W**2).sum(axis=1)


@mistake("normalised_margins", "networks-margin")
def norm_of_all_rows(W: Array, X: Array, y: Array) -> Array:
    """Every row is divided by the norm of the whole matrix W.

    Without axis=1, np.linalg.norm returns one number. Each weight vector has its own length.
    """
    return (W @ X.T * y).min(axis=1) / norm(W)


@mistake("normalised_margins", "networks-margin")
def distance_without_sign(W: Array, X: Array, y: Array) -> Array:
    """The absolute value is used in place of the label.

    A misclassified point has a negative margin. Multiply wᵀx by y.
    """
    return abs(W @ X.T).min(axis=1) / norm(W, axis=1)


@mistake("normalised_margins", "networks-margin")
def labels_left_out(W: Array, X: Array, y: Array) -> Array:
    """The labels are not used.

    A negative point is on its correct side when wᵀx < 0, so multiply wᵀx by y.
    """
    return (W @ X.T).min(axis=1) / norm(W, axis=1)


@mistake("normalised_margins", "networks-margin")
def mean_margin(W: Array, X: Array, y: Array) -> Array:
    """The margins of the points are averaged.

    The margin of a classifier is that of its worst point: take the minimum.
    """
    return (W @ X.T * y).mean(axis=1) / norm(W, axis=1)


@mistake("normalised_margins", "networks-margin")
def one_over_norm(W: Array, X: Array, y: Array) -> Array:
    """The margin is taken to be 1/‖w‖.

    That holds only in canonical form, when the smallest y wᵀx is 1. Gradient descent does not keep
    w in that form.
    """
    return 1 / norm(W, axis=1)


@mistake("least_norm_fit", "networks-interpolation")
def start_ignored(X: Array, y: Array, w0: Array) -> Array:
    """The starting point is ignored.

    This is the limit from w = 0. Gradient descent never changes the part of w0 that is orthogonal
    to all the rows of X.
    """
    return pinv(X) @ y


@mistake("least_norm_fit", "networks-interpolation")
def start_added(X: Array, y: Array, w0: Array) -> Array:
    """w0 is added to the fit of y.

    Then Xw = y + X w0. The change in w has to fit only the residual that w0 leaves.
    """
    return w0 + pinv(X) @ y


@mistake("least_norm_fit", "networks-interpolation")
def change_only(X: Array, y: Array, w0: Array) -> Array:
    """The change w − w0 is returned.

    Add the starting point to it.
    """
    return pinv(X) @ (y - X @ w0)


@mistake("least_norm_fit", "networks-interpolation")
def residual_reversed(X: Array, y: Array, w0: Array) -> Array:
    """The residual has the wrong sign.

    The change v must satisfy Xv = y − X w0, so that X(w0 + v) = y.
    """
    return w0 + pinv(X) @ (X @ w0 - y)


@mistake("least_norm_fit", "networks-interpolation")
def gram_not_inverted(X: Array, y: Array, w0: Array) -> Array:
    """The residual is multiplied by Xᵀ alone.

    That is one step of gradient descent, with step size 1. For the limit, first solve XXᵀβ = y − X
    w0.
    """
    return w0 + X.T @ (y - X @ w0)


@mistake("least_norm_fit", "networks-interpolation", added=True)
def wrong_part_kept(X: Array, y: Array, w0: Array) -> Array:
    """The wrong part of w0 is kept.

    You keep its projection on the rows of X, but gradient descent replaces that part. The part
    that never changes is orthogonal to every row.
    """
    return pinv(X) @ (y + X @ w0)


def _part_of_the_way(w: Array, X: Array, y: Array, w0: Array) -> bool:
    change = np.ravel(w) - w0
    is_along_rows = norm(change - pinv(X) @ X @ change) < 1e-6 * norm(change)
    return bool(is_along_rows and norm(X @ np.ravel(w) - y) < norm(X @ w0 - y))


@mistake("least_norm_fit", "networks-interpolation", sign=_part_of_the_way, added=True)
def descent_cut_short(X: Array, y: Array, w0: Array) -> Array:
    """Gradient descent is stopped before it has converged.

    Your w has moved in the right directions, but it does not yet fit y. A fixed number of small
    steps is not enough. The limit has a formula, which needs no loop.
    """
    w = w0.astype(float)
    for _ in range(3):
        w -= 0.2 * X.T @ (X @ w - y) / norm(X, 2) ** 2
    return w


def _polar(X: Array, Z: Array) -> tuple[Array, Array]:
    lengths = np.outer(norm(X, axis=1), norm(Z, axis=1))
    return lengths, np.arccos(np.clip(X @ Z.T / lengths, -1, 1))


def _shape(theta: Array) -> Array:
    return (np.sin(theta) + (np.pi - theta) * np.cos(theta)) / np.pi


def _relu_kernel(X: Array, Z: Array) -> Array:
    lengths, theta = _polar(X, Z)
    return lengths * _shape(theta)


def _nan_where_parallel(returned: Array, X: Array, Z: Array) -> bool:
    missing = np.isnan(returned)
    return bool(missing.any() and (np.sin(_polar(X, Z)[1])[missing] < 1e-6).all())


@mistake("arc_cosine", "networks-arccos", sign=_nan_where_parallel, specific=True)
def cosine_not_clipped(X: Array, Z: Array) -> Array:
    """Rounding takes a cosine outside [−1, 1].

    For parallel vectors the quotient can be 1.0000000000000002, and its arccos is NaN. Use np.clip
    first.
    """
    lengths = _polar(X, Z)[0]
    with np.errstate(invalid="ignore"):
        return lengths * _shape(np.arccos(X @ Z.T / lengths))


@mistake("arc_cosine", "networks-arccos")
def lengths_left_out(X: Array, Z: Array) -> Array:
    """The factor ‖x‖ ‖z‖ is missing.

    Doubling x doubles the output of every ReLU unit, and so doubles the kernel.
    """
    return _shape(_polar(X, Z)[1])


@mistake("arc_cosine", "networks-arccos")
def half_the_kernel(X: Array, Z: Array) -> Array:
    """The result is half of the kernel.

    The kernel is twice the expectation, so that K(x, x) = ‖x‖². Divide by π and not by 2π.
    """
    return _relu_kernel(X, Z) / 2


@mistake("arc_cosine", "networks-arccos")
def pi_left_out(X: Array, Z: Array) -> Array:
    """The division by π is missing.

    At θ = 0 the bracket equals π, and K(x, x) must be ‖x‖².
    """
    return np.pi * _relu_kernel(X, Z)


@mistake("arc_cosine", "networks-arccos")
def angle_for_supplement(X: Array, Z: Array) -> Array:
    """cos θ is multiplied by θ and not by π − θ.

    Both units are active on an arc of length π − θ, which is longest when x and z are parallel.
    """
    lengths, theta = _polar(X, Z)
    return lengths * (np.sin(theta) + theta * np.cos(theta)) / np.pi


@mistake("arc_cosine", "networks-arccos")
def step_units(X: Array, Z: Array) -> Array:
    """This is the kernel of step units, 1 − θ/π.

    The task asks for the kernel of order 1, whose units are ReLUs.
    """
    return 1 - _polar(X, Z)[1] / np.pi


@mistake("arc_cosine", "networks-arccos")
def product_for_cosine(X: Array, Z: Array) -> Array:
    """The angle is taken from xᵀz without dividing by the lengths.

    The cosine is xᵀz / (‖x‖ ‖z‖). Clipping is only for rounding errors, and here it hides the
    fault.
    """
    return _polar(X, Z)[0] * _shape(np.arccos(np.clip(X @ Z.T, -1, 1)))


@mistake("arc_cosine", "networks-arccos", added=True)
def angle_from_sine(X: Array, Z: Array) -> Array:
    """An obtuse angle θ is replaced by π − θ.

    The two angles have the same sine, so arcsin cannot tell them apart. Find θ from its cosine.
    """
    lengths, theta = _polar(X, Z)
    acute = np.minimum(theta, np.pi - theta)
    return lengths * (np.sin(theta) + (np.pi - acute) * np.cos(theta)) / np.pi


def _tangent(X: Array, U: Array, a: Array, slopes: Array) -> Array:
    H = np.maximum(X @ U.T, 0)
    return 2 / len(a) * (H @ H.T + (X @ X.T) * (slopes @ slopes.T))


@mistake("tangent_gram", "networks-tangent")
def output_weights_only(X: Array, U: Array, a: Array) -> Array:
    """Only the derivatives in the output weights a are used.

    The hidden weights U are trained too, and their derivatives add a second term.
    """
    return _tangent(X, U, a, 0 * X @ U.T)


@mistake("tangent_gram", "networks-tangent")
def hidden_weights_only(X: Array, U: Array, a: Array) -> Array:
    """Only the derivatives in the hidden weights U are used.

    The output weights a are trained too. Their derivatives are the outputs of the units.
    """
    slopes = a * (X @ U.T > 0)
    return 2 / len(a) * (X @ X.T) * (slopes @ slopes.T)


@mistake("tangent_gram", "networks-tangent")
def chain_rule_without_a(X: Array, U: Array, a: Array) -> Array:
    """The derivative in a hidden weight lacks the factor aⱼ.

    The output of unit j is multiplied by aⱼ, and so is its derivative. Only on average is aⱼ² equal
    to 1.
    """
    return _tangent(X, U, a, 1.0 * (X @ U.T > 0))


@mistake("tangent_gram", "networks-tangent")
def inactive_units_count(X: Array, U: Array, a: Array) -> Array:
    """Inactive units contribute to the derivative in U.

    Where uᵀx < 0 the ReLU is flat, so its derivative is 0.
    """
    return _tangent(X, U, a, np.tile(a, (len(X), 1)))


@mistake("tangent_gram", "networks-tangent")
def relu_for_its_slope(X: Array, U: Array, a: Array) -> Array:
    """The ReLU is used in place of its derivative.

    The derivative of max(0, t) is 1 for t > 0 and 0 for t < 0.
    """
    return _tangent(X, U, a, a * np.maximum(X @ U.T, 0))


@mistake("tangent_gram", "networks-tangent")
def scale_left_out(X: Array, U: Array, a: Array) -> Array:
    """The factor √(2/p) of the network is missing.

    It multiplies every derivative, so the Gram matrix has the factor 2/p.
    """
    return len(a) / 2 * _tangent(X, U, a, a * (X @ U.T > 0))


@mistake("tangent_gram", "networks-tangent")
def scale_not_squared(X: Array, U: Array, a: Array) -> Array:
    """The Gram matrix has the factor √(2/p) and not 2/p.

    Each entry is a product of two gradients, and each of them has the factor √(2/p).
    """
    return np.sqrt(len(a) / 2) * _tangent(X, U, a, a * (X @ U.T > 0))


@mistake("tangent_gram", "networks-tangent")
def infinite_width(X: Array, U: Array, a: Array) -> Array:
    """This is the limit of infinite width.

    The task asks for the kernel of this one network, which depends on U and a.
    """
    return _relu_kernel(X, X) + X @ X.T * (1 - _polar(X, X)[1] / np.pi)


@mistake("tangent_gram", "networks-tangent", added=True)
def a_not_squared(X: Array, U: Array, a: Array) -> Array:
    """The term for the hidden weights has aⱼ where it needs aⱼ².

    Each entry is a product of two gradients, and each of them has a factor aⱼ.
    """
    active = 1.0 * (X @ U.T > 0)
    return _tangent(X, U, a, 0 * active) + 2 / len(a) * (X @ X.T) * (active * a @ active.T)


@mistake("tangent_gram", "networks-tangent", added=True)
def dimension_for_width(X: Array, U: Array, a: Array) -> Array:
    """The Gram matrix has the factor 2/d and not 2/p.

    p is the number of hidden units. U has one row for each unit, and one column for each input.
    """
    return _tangent(X, U, a, a * (X @ U.T > 0)) * len(a) / X.shape[1]


def _softmax(scores: Array, axis: int | None = None) -> Array:
    K = np.exp(scores - scores.max(axis=axis, keepdims=True))
    return K / K.sum(axis=axis, keepdims=True)


def _scores(queries: Array, keys: Array) -> Array:
    return queries @ keys.T / np.sqrt(keys.shape[1])


def _nan_where_large(returned: Array, queries: Array, keys: Array, values: Array) -> bool:
    large = abs(_scores(queries, keys)).max(axis=1) > 700
    return bool(large.any() and np.isnan(returned).any())


@mistake("attention", "networks-attention")
def scores_not_scaled(queries: Array, keys: Array, values: Array) -> Array:
    """The scores are not divided by √d.

    Divide each inner product by the square root of the length of a key before taking exponentials.
    """
    return _softmax(queries @ keys.T, axis=1) @ values


@mistake("attention", "networks-attention")
def divided_by_d(queries: Array, keys: Array, values: Array) -> Array:
    """The scores are divided by d and not by √d.

    A sum of d independent terms has a standard deviation proportional to √d.
    """
    return _softmax(queries @ keys.T / keys.shape[1], axis=1) @ values


@mistake("attention", "networks-attention")
def number_of_keys(queries: Array, keys: Array, values: Array) -> Array:
    """The scores are divided by the square root of the number of keys.

    d is the number of entries in one key, keys.shape[1].
    """
    return _softmax(queries @ keys.T / np.sqrt(len(keys)), axis=1) @ values


@mistake("attention", "networks-attention")
def normalised_over_queries(queries: Array, keys: Array, values: Array) -> Array:
    """The weights sum to 1 over the queries.

    Each query takes an average of the values, so its weights must sum to 1 over the keys: axis=1.
    """
    return _softmax(_scores(queries, keys), axis=0) @ values


@mistake("attention", "networks-attention")
def normalised_over_all(queries: Array, keys: Array, values: Array) -> Array:
    """The weights of all the queries together sum to 1.

    Each query needs its own total. Sum with axis=1 and keepdims=True.
    """
    return _softmax(_scores(queries, keys)) @ values


@mistake("attention", "networks-attention", sign=_nan_where_large, specific=True)
def exponential_overflows(queries: Array, keys: Array, values: Array) -> Array:
    """The exponentials overflow, or all round to zero.

    Subtract each query's own largest score from its scores first. The weights do not change, and
    the largest exponential is then 1.
    """
    with np.errstate(all="ignore"):
        K = np.exp(_scores(queries, keys))
        return K / K.sum(axis=1, keepdims=True) @ values


@mistake("attention", "networks-attention", added=True)
def scores_clipped(queries: Array, keys: Array, values: Array) -> Array:
    """Large scores are clipped, where they should be shifted.

    Clipping prevents an overflow, but it makes different scores equal. Subtracting each query's
    largest score prevents it too, and changes no weight.
    """
    K = np.exp(_scores(queries, keys).clip(-500, 500))
    return K / K.sum(axis=1, keepdims=True) @ values


@mistake("leaky_kernel", "networks-arccos")
def cross_terms_left_out(X: Array, Z: Array, slope: float) -> Array:
    """The two cross terms are missing.

    A unit can be on its positive side for x and on its negative side for z. Multiplying out h(uᵀx)
    h(uᵀz) gives four terms.
    """
    return (1 + slope**2) * _relu_kernel(X, Z)


@mistake("leaky_kernel", "networks-arccos")
def cross_terms_added(X: Array, Z: Array, slope: float) -> Array:
    """The cross terms have the wrong sign.

    For t < 0, max(0, −t) is positive, while h(t) is the slope times t. So that term of h is
    subtracted.
    """
    return (1 + slope**2) * _relu_kernel(X, Z) + 2 * slope * _relu_kernel(X, -Z)


@mistake("leaky_kernel", "networks-arccos")
def one_cross_term(X: Array, Z: Array, slope: float) -> Array:
    """Only one of the two cross terms is counted.

    Either x or z can be the input on the negative side, and the two cases contribute equally.
    """
    return (1 + slope**2) * _relu_kernel(X, Z) - slope * _relu_kernel(X, -Z)


@mistake("leaky_kernel", "networks-arccos")
def cross_terms_at_same_angle(X: Array, Z: Array, slope: float) -> Array:
    """The cross terms use the angle between x and z.

    max(0, −uᵀz) is a ReLU unit applied to −z, and the angle between x and −z is π − θ.
    """
    return (1 - slope) ** 2 * _relu_kernel(X, Z)


@mistake("leaky_kernel", "networks-arccos")
def both_negative_left_out(X: Array, Z: Array, slope: float) -> Array:
    """The term in which both inputs are on the negative side is missing.

    It has the factor slope², and since −u has the same distribution as u, its expectation is that
    of the ReLU.
    """
    return _relu_kernel(X, Z) - 2 * slope * _relu_kernel(X, -Z)


@mistake("leaky_kernel", "networks-arccos")
def kernels_mixed(X: Array, Z: Array, slope: float) -> Array:
    """The ReLU kernel and the linear kernel are mixed in the proportions of h.

    The kernel is the mean of a product of two values of h, so it is quadratic in the slope.
    Multiply out before taking the mean.
    """
    return (1 - slope) * _relu_kernel(X, Z) + 2 * slope * X @ Z.T
