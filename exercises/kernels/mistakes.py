"""Known mistakes in the exercise on kernels, each written as the wrong answer that makes it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray as Array

from svmkit.grading import mistake
from svmkit.grading.tasks import Mistake

from ..shared.mistakes import box_mistakes, dual_mistakes, not_convex, qp, signed
from ..shared.problems import gram

ROOT2 = np.sqrt(2)
MISMATCH = r"mismatch in its core dimension|not aligned|could not be broadcast"


def _monomials(X: Array, linear: float = ROOT2, mixed: float = ROOT2) -> Array:
    k, m = np.triu_indices(X.shape[1], 1)
    return np.column_stack([np.ones(len(X)), linear * X, X**2, mixed * X[:, k] * X[:, m]])


def _map_mistake(wrong: Callable[[Array], Array]) -> Mistake:
    """Know a wrong map by its inner products, so that the order of its columns does not matter."""

    def same_kernel(F: Any, X: Array) -> bool:
        F, known = np.asarray(F), wrong(X)
        return F.shape == known.shape and np.allclose(F @ F.T, known @ known.T, 1e-4, 1e-4)

    return mistake("explicit_map", "kernels-trick", sign=same_kernel)(wrong)


@_map_mistake
def plain_monomials(X: Array) -> Array:
    """The monomials have no weights.

    They allow the same boundaries, but give another inner product and so another margin. In
    (1 + xᵀz)² the terms xₖzₖ and xₖxₗzₖzₗ each occur twice, so their features need a factor √2.
    """
    return _monomials(X, 1, 1)


@_map_mistake
def plain_products(X: Array) -> Array:
    """The products of different coordinates have no weight.

    In (xᵀz)² the term xₖxₗzₖzₗ occurs twice, once for each order of k and l. Listed once, its
    feature needs a factor √2.
    """
    return _monomials(X, mixed=1)


@_map_mistake
def plain_coordinates(X: Array) -> Array:
    """The features of degree one have no weight.

    Expanding (1 + xᵀz)² gives the term 2xᵀz, so each coordinate needs a factor √2.
    """
    return _monomials(X, linear=1)


@_map_mistake
def weighted_squares(X: Array) -> Array:
    """The squares have the weight √2.

    In (xᵀz)² the term xₖ²zₖ² occurs only once. It is the products with k < l that occur twice.
    """
    d, F = X.shape[1], _monomials(X)
    F[:, 1 + d : 1 + 2 * d] *= ROOT2
    return F


@_map_mistake
def two_for_its_root(X: Array) -> Array:
    """The weight is 2 where it should be √2.

    A weight appears in both φ(x) and φ(z), so the inner product contains its square.
    """
    return _monomials(X, 2, 2)


@_map_mistake
def no_constant(X: Array) -> Array:
    """The constant feature is missing.

    Expanding (1 + xᵀz)² gives a term 1, which needs a feature of its own: a column of ones.
    """
    return _monomials(X)[:, 1:]


@_map_mistake
def no_products(X: Array) -> Array:
    """The products of different coordinates are missing.

    (xᵀz)² contains xₖxₗzₖzₗ for every pair k < l, and not only the squares. These are the
    features that solve XOR.
    """
    return _monomials(X)[:, : 1 + 2 * X.shape[1]]


@_map_mistake
def repeated_products(X: Array) -> Array:
    """Each product is listed twice.

    The inner products are right, but xₖxₗ and xₗxₖ are the same feature. List it once, for k < l,
    with the weight √2.
    """
    products = (X[:, :, None] * X[:, None, :]).reshape(len(X), -1)
    return np.column_stack([np.ones(len(X)), ROOT2 * X, products])


@mistake("polynomial_gram", "kernels-standard")
def gamma_outside(X: Array, Z: Array, gamma: float, coef0: float, degree: int) -> Array:
    """γ multiplies the constant too.

    It scales the inner product alone: (γ xᵀz + c)ᵖ.
    """
    return (gamma * (X @ Z.T + coef0)) ** degree


@mistake("polynomial_gram", "kernels-standard")
def gamma_is_one(X: Array, Z: Array, gamma: float, coef0: float, degree: int) -> Array:
    """γ is left out.

    The chapter's examples have γ = 1, but in general it scales the inner product: (γ xᵀz + c)ᵖ.
    """
    return (X @ Z.T + coef0) ** degree


@mistake("polynomial_gram", "kernels-standard")
def constant_outside(X: Array, Z: Array, gamma: float, coef0: float, degree: int) -> Array:
    """The constant is added after the power is taken.

    It belongs inside the bracket, where it produces the monomials of lower degree.
    """
    return (gamma * X @ Z.T) ** degree + coef0


@mistake("polynomial_gram", "kernels-standard")
def constant_is_one(X: Array, Z: Array, gamma: float, coef0: float, degree: int) -> Array:
    """The constant is always 1.

    The chapter's examples have c = 1, but here c is the argument coef0.
    """
    return (gamma * X @ Z.T + 1) ** degree


@mistake("polynomial_gram", "kernels-trick")
def transposed(X: Array, Z: Array, gamma: float, coef0: float, degree: int) -> Array:
    """The matrix is transposed.

    It needs a row for each point of X and a column for each point of Z, as X @ Z.T has.
    """
    return (gamma * Z @ X.T + coef0) ** degree


@mistake("polynomial_gram", "kernels-standard", added=True)
def gamma_twice(X: Array, Z: Array, gamma: float, coef0: float, degree: int) -> Array:
    """The inner product is multiplied by γ² and not by γ.

    If you scale both X and Z by γ, their product has the factor twice.
    """
    return (gamma**2 * X @ Z.T + coef0) ** degree


def _squared(X: Array, Z: Array) -> Array:
    return ((X[:, None] - Z) ** 2).sum(axis=2)


def _expanded(X: Array, Z: Array) -> Array:
    return (X**2).sum(axis=1)[:, None] + (Z**2).sum(axis=1) - 2 * X @ Z.T


def _rbf_mistakes(task: str, answer: Callable[..., Array]) -> list[Mistake]:
    """Return the wrong RBF kernels, for a task that `answer(kernel, *args)` does with each."""

    @mistake(task, "kernels-rbf")
    def not_squared(*args: Any) -> Array:
        """The distance is not squared.

        Your log K falls in proportion to the distance. The RBF kernel is exp(−γ‖x − z‖²), and
        np.linalg.norm gives ‖x − z‖ without the square.
        """
        return answer(lambda X, Z, gamma: np.exp(-gamma * np.sqrt(_squared(X, Z))), *args)

    @mistake(task, "kernels-rbf")
    def sigma_for_gamma(*args: Any) -> Array:
        """γ is used as if it were the width σ.

        You have exp(−‖x − z‖² / (2γ²)). Our γ multiplies the squared distance: γ = 1/(2σ²).
        """
        return answer(lambda X, Z, gamma: gram(X, Z, 1 / (2 * gamma**2)), *args)

    @mistake(task, "kernels-rbf")
    def divided_by_gamma(*args: Any) -> Array:
        """The squared distance is divided by γ.

        It should be multiplied: a larger γ makes a narrower kernel.
        """
        return answer(lambda X, Z, gamma: gram(X, Z, 1 / gamma), *args)

    @mistake(task, "kernels-rbf")
    def stray_half(*args: Any) -> Array:
        """The exponent has a factor ½ that does not belong.

        The 2 in exp(−‖x − z‖² / (2σ²)) is already part of γ.
        """
        return answer(lambda X, Z, gamma: gram(X, Z, gamma / 2), *args)

    return [not_squared, sigma_for_gamma, divided_by_gamma, stray_half]


RBF_GRAM = _rbf_mistakes("rbf_gram", lambda kernel, *args: kernel(*args))


@mistake("rbf_gram", "kernels-rbf", sign=lambda K, *args: 1 < np.max(K) < 1.05, specific=True)
def negative_squared_distance(X: Array, Z: Array, gamma: float) -> Array:
    """Rounding makes some squared distances negative.

    For equal points far from the origin, ‖x‖² + ‖z‖² − 2xᵀz subtracts large numbers and can come
    out just below zero, so that K exceeds 1. Clip it with np.maximum(..., 0).
    """
    return np.exp(-gamma * _expanded(X, Z))


@mistake(
    "rbf_gram", "kernels-rbf", sign=lambda K, *args: 0 < np.isnan(K).mean() < 0.1, specific=True
)
def root_of_a_negative(X: Array, Z: Array, gamma: float) -> Array:
    """The square root of a rounding error gives NaN.

    For equal points, ‖x‖² + ‖z‖² − 2xᵀz can come out just below zero. Clip it at zero, and leave
    out the root: the kernel needs only the squared distance.
    """
    return np.exp(-gamma * np.sqrt(_expanded(X, Z)) ** 2)


@mistake("rbf_gram", "kernels-rbf")
def growing(X: Array, Z: Array, gamma: float) -> Array:
    """The exponent has lost its minus sign.

    Similarity falls with distance, and γ is positive: K = exp(−γ‖x − z‖²).
    """
    return np.exp(gamma * _squared(X, Z))


@mistake("rbf_gram", "kernels-rbf")
def inner_product_once(X: Array, Z: Array, gamma: float) -> Array:
    """The inner product has lost its factor 2.

    The squared distance is ‖x‖² + ‖z‖² − 2xᵀz, which is zero when x = z.
    """
    return np.exp(-gamma * (_squared(X, Z) + X @ Z.T))


@mistake("rbf_gram", "kernels-rbf", raises=r"could not be broadcast")
def norms_not_a_column(X: Array, Z: Array, gamma: float) -> Array:
    """The shapes do not broadcast to one row for each x and one column for each z.

    X and Z have different numbers of points. Give whatever comes from X a new axis, with
    [:, None], before you combine it with what comes from Z.
    """
    return np.exp(-gamma * ((X**2).sum(axis=1) + (Z**2).sum(axis=1) - 2 * X @ Z.T))


def _passes(K: Array, floor: float) -> bool:
    return bool(abs(K - K.T).max() <= 1e-8 * abs(K).max() and np.linalg.eigvalsh(K)[0] >= floor)


def _with_allclose(floor: float) -> Callable[..., bool]:
    """Recognise a wrong floor for the eigenvalues even if symmetry is tested loosely too."""
    return lambda got, K: bool(got) == (np.allclose(K, K.T) and np.linalg.eigvalsh(K)[0] >= floor)


@mistake("is_mercer", "kernels-mercer", sign=_with_allclose(0), specific=True)
def no_tolerance(K: Array) -> bool:
    """No allowance is made for rounding.

    An eigenvalue that should be zero is computed as a tiny number of either sign, so a test
    against 0 rejects most true Gram matrices of low rank.
    """
    return _passes(K, 0)


@mistake("is_mercer", "kernels-mercer", sign=_with_allclose(-1e-8), specific=True)
def absolute_tolerance(K: Array) -> bool:
    """The tolerance does not scale with the matrix.

    A positive multiple of a kernel is a kernel, so the answer must not depend on the size of the
    entries. Compare the smallest eigenvalue with −1e-8 times the largest.
    """
    return _passes(K, -1e-8)


@mistake("is_mercer", "kernels-mercer", sign=_with_allclose(1e-300), specific=True)
def definite(K: Array) -> bool:
    """Eigenvalues of zero are rejected.

    The condition is positive semidefinite. Whenever there are more points than features, the Gram
    matrix has eigenvalues of zero.
    """
    return _passes(K, 1e-300)


@mistake("is_mercer", "kernels-mercer")
def symmetry_not_tested(K: Array) -> bool:
    """Symmetry is not tested.

    An inner product is symmetric. np.linalg.eigvalsh assumes that and reads only one
    triangle of the matrix, so you have to compare K with its transpose yourself.
    """
    eigenvalues = np.linalg.eigvalsh(K)
    return bool(eigenvalues[0] >= -1e-8 * eigenvalues[-1])


@mistake("is_mercer", "kernels-mercer")
def exact_symmetry(K: Array) -> bool:
    """The test of symmetry does not allow for rounding.

    K(x, z) and K(z, x) may be rounded differently. Compare the largest entry of |K − Kᵀ| with
    1e-8 times the largest of |K|.
    """
    return np.array_equal(K, K.T) and symmetry_not_tested.function(K)


@mistake("is_mercer", "kernels-mercer")
def loose_symmetry(K: Array) -> bool:
    """The test of symmetry does not scale with the matrix.

    np.allclose allows a fixed 1e-8 by default, so it finds any matrix of tiny entries symmetric.
    Compare the largest entry of |K − Kᵀ| with 1e-8 times the largest of |K|.
    """
    return np.allclose(K, K.T) and symmetry_not_tested.function(K)


@mistake("is_mercer", "kernels-mercer")
def entries_tested(K: Array) -> bool:
    """The entries are tested in place of the eigenvalues.

    An inner product may be negative, and a matrix of positive entries may have a negative
    eigenvalue. The condition is that cᵀKc ≥ 0 for every c.
    """
    return _passes(K, -np.inf) and bool(K.min() >= 0)


def _train(kernel: Callable[..., Array], X: Array, y: Array, C: float, gamma: float) -> Array:
    return qp(signed(kernel(X, X, gamma), y), -1, C, y)


def _problem(X: Array, y: Array, C: float, gamma: float) -> tuple[Array, Array, float]:
    return gram(X, X, gamma), y, C


KERNEL_DUAL = [
    *_rbf_mistakes("solve_kernel_dual", _train),
    *dual_mistakes("solve_kernel_dual", "kernels-trick", _problem),
    *box_mistakes("solve_kernel_dual", "kernels-trick", _problem),
    not_convex("solve_kernel_dual", "kernels-trick", _problem),
]


@mistake("solve_kernel_dual", "kernels-trick")
def still_linear(X: Array, y: Array, C: float, gamma: float) -> Array:
    """The kernel is still the linear one.

    Your α solves the dual for X @ X.T. Replace each inner product by exp(−γ‖xᵢ − xⱼ‖²).
    """
    return qp(signed(X @ X.T, y), -1, C, y)


def _predict(
    kernel: Callable[..., Array], X: Array, y: Array, alpha: Array, b: float, gamma: float, Z: Array
) -> Array:
    return kernel(Z, X, gamma) @ (alpha * y) + b


DECISION = _rbf_mistakes("decision_function", _predict)


@mistake("decision_function", "kernels-trick", raises=MISMATCH)
def new_by_new(X: Array, y: Array, alpha: Array, b: float, gamma: float, Z: Array) -> Array:
    """The kernel matrix has the wrong shape.

    Prediction compares each new point with each training point, so it needs K(Z, X), of shape
    (m, n). The Gram matrix of the new points with one another plays no part.
    """
    return gram(Z, Z, gamma) @ (alpha * y) + b


@mistake("decision_function", "kernels-trick")
def labels_left_out(X: Array, y: Array, alpha: Array, b: float, gamma: float, Z: Array) -> Array:
    """The labels are left out of the sum.

    The multipliers are never negative. It is yᵢ that makes a negative point's term negative.
    """
    return gram(Z, X, gamma) @ alpha + b


@mistake("decision_function", "kernels-trick")
def no_bias(X: Array, y: Array, alpha: Array, b: float, gamma: float, Z: Array) -> Array:
    """The bias is left out.

    Add b once, after the sum. It is the value of f far from all the support vectors.
    """
    return _predict(gram, X, y, alpha, 0, gamma, Z)


@mistake("decision_function", "kernels-trick")
def bias_in_the_sum(X: Array, y: Array, alpha: Array, b: float, gamma: float, Z: Array) -> Array:
    """The bias is added once for each training point.

    It stands outside the sum over i.
    """
    return _predict(gram, X, y, alpha, len(y) * b, gamma, Z)


@mistake("decision_function", "kernels-trick")
def bias_subtracted(X: Array, y: Array, alpha: Array, b: float, gamma: float, Z: Array) -> Array:
    """The bias is subtracted.

    Platt and LIBSVM subtract a threshold. Our b is its negative, and is added.
    """
    return _predict(gram, X, y, alpha, -b, gamma, Z)


@mistake("decision_function", "kernels-trick")
def only_the_sign(X: Array, y: Array, alpha: Array, b: float, gamma: float, Z: Array) -> Array:
    """It returns the predicted labels.

    The task asks for the values of f, before their sign is taken.
    """
    return np.sign(_predict(gram, X, y, alpha, b, gamma, Z))


@mistake("decision_function", "kernels-trick")
def w_in_input_space(X: Array, y: Array, alpha: Array, b: float, gamma: float, Z: Array) -> Array:
    """w is formed from the inputs.

    Σ αᵢyᵢxᵢ is the weight vector of the linear kernel only. Here w = Σ αᵢyᵢφ(xᵢ) cannot be written
    down, and f has to be a sum of kernel values.
    """
    return Z @ X.T @ (alpha * y) + b


@mistake("distances_to_mean", "kernels-representer")
def mean_of_distances(K: Array, K_new: Array, k_self: Array) -> Array:
    """It is the mean of the squared distances, and not the squared distance to the mean.

    The squared length of the mean is a double sum over all pairs of training points, so it uses
    the whole of K and not only the diagonal.
    """
    return k_self - 2 * K_new.mean(axis=1) + K.diagonal().mean()


@mistake("distances_to_mean", "kernels-representer")
def no_length_of_mean(K: Array, K_new: Array, k_self: Array) -> Array:
    """The squared length of the mean is missing.

    ‖φ(z) − μ‖² has three terms. The last, ‖μ‖², is the same for every z, but it differs between
    classes, so it cannot be dropped.
    """
    return k_self - 2 * K_new.mean(axis=1)


@mistake("distances_to_mean", "kernels-representer")
def divided_once(K: Array, K_new: Array, k_self: Array) -> Array:
    """The double sum is divided by n and not by n².

    In μᵀμ each of the two means brings a factor 1/n.
    """
    return k_self - 2 * K_new.mean(axis=1) + K.sum() / len(K)


@mistake("distances_to_mean", "kernels-representer")
def cross_term_once(K: Array, K_new: Array, k_self: Array) -> Array:
    """The cross term has lost its factor 2.

    As for any two vectors, ‖φ(z) − μ‖² = ‖φ(z)‖² − 2φ(z)ᵀμ + ‖μ‖².
    """
    return k_self - K_new.mean(axis=1) + K.mean()


@mistake("distances_to_mean", "kernels-representer")
def cross_term_summed(K: Array, K_new: Array, k_self: Array) -> Array:
    """The cross term is not divided by n.

    φ(z)ᵀμ is the mean of K(z, xᵢ) over the training points, and not their sum.
    """
    return k_self - 2 * K_new.sum(axis=1) + K.mean()


@mistake("distances_to_mean", "kernels-representer")
def cross_term_shared(K: Array, K_new: Array, k_self: Array) -> Array:
    """The cross term is averaged over the new points too.

    Each new point has its own, the mean of its row of K_new. Pass axis=1.
    """
    return k_self - 2 * K_new.mean() + K.mean()


@mistake("distances_to_mean", "kernels-representer")
def unit_length(K: Array, K_new: Array, k_self: Array) -> Array:
    """K(z, z) is taken to be 1.

    It is for the RBF kernel, but the kernel here may be any. Use k_self.
    """
    return 1 - 2 * K_new.mean(axis=1) + K.mean()


@mistake("distances_to_mean", "kernels-representer")
def root_taken(K: Array, K_new: Array, k_self: Array) -> Array:
    """It returns the distance and not its square.

    Leave out the square root. It does not change which mean is nearer.
    """
    return np.sqrt(k_self - 2 * K_new.mean(axis=1) + K.mean())


@mistake("distances_to_mean", "kernels-representer", added=True)
def diagonal_only(K: Array, K_new: Array, k_self: Array) -> Array:
    """The double sum runs over the diagonal of K only.

    The squared length of the mean needs every pair (i, j), so the two sums need two indices.
    """
    return k_self - 2 * K_new.mean(axis=1) + np.trace(K) / K.size
