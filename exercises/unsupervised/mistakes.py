"""Known mistakes in the exercise on unsupervised methods, each written as a wrong answer."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray as Array

from svmkit.grading import mistake
from svmkit.grading.tasks import Mistake


def _centre(K: Array, K_new: Array | None = None) -> Array:
    K_new = K if K_new is None else K_new
    return K_new - K_new.mean(axis=1, keepdims=True) - K.mean(axis=0) + K.mean()


@mistake("centre_new", "unsupervised-centring")
def own_means(K: Array, K_new: Array) -> Array:
    """The new points are centred on their own mean.

    μ is the mean of the training points. The column means and the overall mean must come from K,
    or a point's values would depend on which others arrived with it.
    """
    return _centre(K_new)


@mistake("centre_new", "unsupervised-centring")
def column_means_of_new(K: Array, K_new: Array) -> Array:
    """The column means are taken from K_new.

    The term μᵀφ(xᵢ) involves no new point. It is the mean of column i of K.
    """
    return _centre(K, K_new) + K.mean(axis=0) - K_new.mean(axis=0)


@mistake("centre_new", "unsupervised-centring")
def no_overall_mean(K: Array, K_new: Array) -> Array:
    """The overall mean is not added back.

    Multiplying out (φ(z) − μ)ᵀ(φ(x) − μ) gives four terms. The last is +‖μ‖², the mean of K.
    """
    return _centre(K, K_new) - K.mean()


@mistake("centre_new", "unsupervised-centring")
def overall_mean_subtracted(K: Array, K_new: Array) -> Array:
    """The overall mean is subtracted.

    It comes from (−μ)ᵀ(−μ), so its sign is plus.
    """
    return _centre(K, K_new) - 2 * K.mean()


@mistake("centre_new", "unsupervised-centring")
def overall_mean_of_new(K: Array, K_new: Array) -> Array:
    """The overall mean is taken from K_new.

    The last term is ‖μ‖², which involves the training points alone: it is K.mean().
    """
    return _centre(K, K_new) - K.mean() + K_new.mean()


@mistake("centre_new", "unsupervised-centring")
def columns_only(K: Array, K_new: Array) -> Array:
    """Only the column means are removed.

    That centres a table of features. A kernel value has two points in it, and μ must be taken
    from both.
    """
    return K_new - K.mean(axis=0)


@mistake("centre_new", "unsupervised-centring")
def rows_only(K: Array, K_new: Array) -> Array:
    """Only the row means are removed.

    K_new @ J takes μ from the training point alone. Take it from the new point too, by subtracting
    the column means of K first.
    """
    return K_new - K_new.mean(axis=1, keepdims=True)


@mistake("centre_new", "unsupervised-centring", raises="could not be broadcast")
def row_means_as_a_row(K: Array, K_new: Array) -> Array:
    """A vector of means is lined up with the wrong axis.

    NumPy treats a vector as a row. The row means of K_new, one for each new point, must be a
    column: use keepdims=True.
    """
    return K_new - K_new.mean(axis=1) - K.mean(axis=0) + K.mean()


def _leading(K: Array, m: int) -> tuple[Array, Array]:
    lam, U = np.linalg.eigh(K)
    return lam[::-1][:m], U[:, ::-1][:, :m]


def _project(K: Array, K_new: Array, m: int, power: float = -0.5) -> Array:
    lam, U = _leading(K, m)
    return K_new @ U * lam**power


def _pca_mistake(function: Callable[..., Array]) -> Mistake:
    """Enter a mistake in kernel PCA, to be recognised whatever the signs of its columns."""

    def alike(F: Any, *args: Any) -> bool:
        wrong = function(*args)
        return np.allclose(np.abs(np.reshape(F, wrong.shape)), np.abs(wrong), 1e-3, 1e-4)

    return mistake("kernel_pca", "unsupervised-pca", sign=alike)(function)


@_pca_mistake
def uncentred_axes(K: Array, K_new: Array, m: int) -> Array:
    """Nothing is centred.

    The leading eigenvector of K itself mostly points at the mean. Take those of JKJ.
    """
    return _project(K, K_new, m)


@_pca_mistake
def no_bias(K: Array, K_new: Array, m: int) -> Array:
    """The new points are not centred.

    Your axes are right, but coordinates are measured from the origin and not from μ, so each column
    is wrong by a constant. Centre K_new with the training means, or add the bias b.
    """
    return _project(_centre(K), K_new, m)


@_pca_mistake
def batch_centred(K: Array, K_new: Array, m: int) -> Array:
    """The new points are centred on their own mean.

    Measure them from the mean of the training points: the column means must be those of K.
    """
    return _project(_centre(K), _centre(K_new), m)


@_pca_mistake
def unit_coefficients(K: Array, K_new: Array, m: int) -> Array:
    """The eigenvectors are not divided by √λ.

    It is the axis w that must have length 1. With coefficients u, its length is √λ.
    """
    return _project(_centre(K), _centre(K, K_new), m, 0)


@_pca_mistake
def divided_by_lambda(K: Array, K_new: Array, m: int) -> Array:
    """The eigenvectors are divided by λ and not by √λ.

    With coefficients u, the squared length of the axis is λ. Its length is the square root.
    """
    return _project(_centre(K), _centre(K, K_new), m, -1)


@_pca_mistake
def multiplied_by_root(K: Array, K_new: Array, m: int) -> Array:
    """The eigenvectors are multiplied by √λ.

    √λ u holds the coordinates of the training points. The coefficients of the axis are u/√λ.
    """
    return _project(_centre(K), _centre(K, K_new), m, 0.5)


@_pca_mistake
def ascending(K: Array, K_new: Array, m: int) -> Array:
    """The components are in ascending order.

    np.linalg.eigh puts the largest eigenvalue last. Reverse the eigenvalues and the columns.
    """
    return _project(_centre(K), _centre(K, K_new), m)[:, ::-1]


@_pca_mistake
def divided_by_deviation(K: Array, K_new: Array, m: int) -> Array:
    """The eigenvectors are divided by √(λ/n).

    λ/n is the variance along the axis. The length to divide by is √λ, with λ an eigenvalue of JKJ
    itself.
    """
    return _project(_centre(K), _centre(K, K_new), m) * np.sqrt(len(K))


@_pca_mistake
def eigenvalues_alone_reversed(K: Array, K_new: Array, m: int) -> Array:
    """The eigenvalues are put in descending order, but their eigenvectors are not.

    Each eigenvector is then divided by the root of another's eigenvalue. Reverse the columns too,
    with U[:, ::-1].
    """
    lam, U = _leading(_centre(K), m)
    return _centre(K, K_new) @ U[:, ::-1] / np.sqrt(lam)


def _lloyd(K: Array, labels: Array, cost: Callable[..., Array], rounds: int = 50) -> Array:
    """Iterate with cost(mean similarity to a cluster, ‖μ‖², size), skipping empty clusters."""
    for _ in range(rounds):
        clusters, sizes = np.unique(labels, return_counts=True)
        weights = (labels[:, None] == clusters) / sizes
        products = K @ weights
        labels = clusters[cost(products, (weights * products).sum(axis=0), sizes).argmin(axis=1)]
    return labels


def _kmeans_mistake(function: Callable[..., Array]) -> Mistake:
    """Enter a mistake in k-means, to be recognised even if an empty cluster's number is reused."""

    def alike(labels: Any, *args: Any) -> bool:
        theirs, wrong = np.ravel(labels), function(*args)
        return np.array_equal(theirs[:, None] == theirs, wrong[:, None] == wrong)

    return mistake("kernel_kmeans", "unsupervised-kmeans", sign=alike)(function)


@_kmeans_mistake
def no_centre_length(K: Array, labels: Array) -> Array:
    """The term ‖μₖ‖² is left out of the distance.

    K(x, x) is the same for every cluster and can go, but ‖μₖ‖² is not. Without it, a centre
    attracts points by being far from the origin.
    """
    return _lloyd(K, labels, lambda products, lengths, sizes: -products)


@_kmeans_mistake
def no_two(K: Array, labels: Array) -> Array:
    """The factor 2 is missing from the distance.

    ‖φ − μ‖² = ‖φ‖² − 2φᵀμ + ‖μ‖².
    """
    return _lloyd(K, labels, lambda products, lengths, sizes: lengths - products)


@_kmeans_mistake
def size_not_squared(K: Array, labels: Array) -> Array:
    """The double sum is divided by nₖ and not by nₖ².

    ‖μₖ‖² is the mean of a block of K, and that block has nₖ² entries.
    """
    return _lloyd(K, labels, lambda products, lengths, sizes: sizes * lengths - 2 * products)


@_kmeans_mistake
def one_round(K: Array, labels: Array) -> Array:
    """It stops after one iteration.

    Moving the points moves the centres. Repeat until no label changes, and make sure that the old
    labels and the new are not the same array when you compare them.
    """
    return _lloyd(K, labels, lambda products, lengths, sizes: lengths - 2 * products, rounds=1)


@_kmeans_mistake
def ten_rounds(K: Array, labels: Array) -> Array:
    """It stops after ten iterations, while points are still moving.

    A boundary between clusters can move by one point at a time. Repeat until no label changes,
    which must happen, since every move lowers the objective.
    """
    return _lloyd(K, labels, lambda products, lengths, sizes: lengths - 2 * products, rounds=10)


@_kmeans_mistake
def diagonal_of_block(K: Array, labels: Array) -> Array:
    """‖μₖ‖² is taken from the diagonal of the block alone.

    K[S, S] pairs each index with itself, and gives only the entries Kⱼⱼ. The whole block is
    K[np.ix_(S, S)].
    """
    for _ in range(50):
        clusters = np.unique(labels)
        costs = [K[S, S].mean() - 2 * K[:, S].mean(axis=1) for S in labels == clusters[:, None]]
        labels = clusters[np.argmin(costs, axis=0)]
    return labels


def _correlations(K: Array, L: Array, ridge: float, m: int, power: float = 0.5) -> Array:
    def basis(G: Array) -> Array:
        lam, U = np.linalg.eigh(G)
        real = lam > 1e-9
        return U[:, real] * (lam[real] / (lam[real] + ridge)) ** power

    return np.linalg.svd(basis(K).T @ basis(L), compute_uv=False)[:m]


@mistake("kernel_cca", "unsupervised-regularise")
def no_penalty(K: Array, L: Array, kappa: float, m: int) -> Array:
    """κ is not used.

    These are the unregularised correlations, which are all 1 once the features outnumber the
    points. Shrink each eigenvector by √(λ/(λ + nκ)).
    """
    return _correlations(_centre(K), _centre(L), 0, m)


@mistake("kernel_cca", "unsupervised-regularise")
def penalty_without_n(K: Array, L: Array, kappa: float, m: int) -> Array:
    """κ is added to the eigenvalues without a factor n.

    The penalty is added to a variance, which is λ/n. Beside λ itself it is nκ.
    """
    return _correlations(_centre(K), _centre(L), kappa, m)


@mistake("kernel_cca", "unsupervised-regularise")
def uncentred_views(K: Array, L: Array, kappa: float, m: int) -> Array:
    """The Gram matrices are not centred.

    Covariance is measured about the mean. Without centring, two nearly constant functions look like
    a highly correlated pair.
    """
    return _correlations(K, L, len(K) * kappa, m)


@mistake("kernel_cca", "unsupervised-regularise")
def squared_correlations(K: Array, L: Array, kappa: float, m: int) -> Array:
    """These are the squares of the correlations.

    The eigenvalues of a product such as GᵀG are the squared singular values of G. Take the root.
    """
    return _correlations(_centre(K), _centre(L), len(K) * kappa, m) ** 2


@mistake("kernel_cca", "unsupervised-regularise")
def shrunk_twice(K: Array, L: Array, kappa: float, m: int) -> Array:
    """The eigenvectors are shrunk by λ/(λ + nκ), with no square root.

    Some papers regularise in that way, but it maximises another ratio. In ours the penalised
    variance stands under a square root, and so does the factor.
    """
    return _correlations(_centre(K), _centre(L), len(K) * kappa, m, power=1)


@mistake("kernel_cca", "unsupervised-regularise", raises="SVD did not converge")
def negative_root(K: Array, L: Array, kappa: float, m: int) -> Array:
    """The matrix given to the SVD holds NaN, probably from the root of a negative eigenvalue.

    A centred Gram matrix has eigenvalues of 0, which rounding can make slightly negative. Clip them
    with np.maximum(lam, 0).
    """
    raise np.linalg.LinAlgError("SVD did not converge")


@mistake("kernel_cca", "unsupervised-regularise", added=True)
def second_view_uncentred(K: Array, L: Array, kappa: float, m: int) -> Array:
    """K is centred, but L is not.

    A correlation compares differences from the mean in both views, so both need centring.
    """
    return _correlations(_centre(K), L, len(K) * kappa, m)


@mistake("hsic", "unsupervised-dependence")
def raw_moments(K: Array, L: Array) -> float:
    """The Gram matrices are not centred.

    This sums the squared means of products, which are large even for independent views.
    Covariances need the means removed.
    """
    return np.mean(K * L)


@mistake("hsic", "unsupervised-dependence")
def n_minus_one(K: Array, L: Array) -> float:
    """The sum is divided by (n − 1)².

    Many papers do so. Here every covariance is a mean over n objects, so the divisor is n².
    """
    return np.sum(_centre(K) * L) / (len(K) - 1) ** 2


@mistake("hsic", "unsupervised-dependence")
def divided_by_n(K: Array, L: Array) -> float:
    """The sum is divided by n and not by n².

    Each covariance has a factor 1/n, and it is squared.
    """
    return np.sum(_centre(K) * L) / len(K)


@mistake("hsic", "unsupervised-dependence")
def trace_of_entries(K: Array, L: Array) -> float:
    """The trace is taken of the entrywise product.

    That keeps the diagonals alone. Use np.trace(A @ B) or np.sum(A * B), but not a mixture.
    """
    return np.trace(_centre(K) * _centre(L)) / len(K) ** 2


@mistake("hsic", "unsupervised-dependence")
def centred_on_one_side(K: Array, L: Array) -> float:
    """Only one J stands in the trace.

    Centring a Gram matrix takes a J on each side, so the trace is that of JKJL.
    """
    return np.trace((K - K.mean(axis=0)) @ L) / len(K) ** 2


def _explained(K: Array, K_new: Array, m: int) -> Array:
    return (_project(_centre(K), _centre(K, K_new), m) ** 2).sum(axis=1)


def _from_mean(K: Array, K_new: Array, diagonal: Array) -> Array:
    return diagonal - 2 * K_new.mean(axis=1) + K.mean()


@mistake("reconstruction_error", "unsupervised-centring")
def length_uncentred(K: Array, K_new: Array, diagonal: Array, m: int) -> Array:
    """K(z, z) is not centred.

    The components are measured from μ, so the hypotenuse must be too: it is ‖φ(z) − μ‖.
    """
    return diagonal - _explained(K, K_new, m)


@mistake("reconstruction_error", "unsupervised-pca")
def distance_to_mean(K: Array, K_new: Array, diagonal: Array, m: int) -> Array:
    """This is the squared distance to the mean.

    The part of φ(z) − μ that lies along the m axes is reconstructed exactly. Subtract it.
    """
    return _from_mean(K, K_new, diagonal)


@mistake("reconstruction_error", "unsupervised-pca")
def not_squared(K: Array, K_new: Array, diagonal: Array, m: int) -> Array:
    """This is the distance, and not its square.

    The geometry is right. Leave out the square root.
    """
    return np.sqrt(np.abs(_from_mean(K, K_new, diagonal) - _explained(K, K_new, m)))


@mistake("reconstruction_error", "unsupervised-kmeans")
def unit_diagonal(K: Array, K_new: Array, diagonal: Array, m: int) -> Array:
    """K(z, z) is taken to be 1.

    That holds for the RBF kernel, but not for every kernel. Use the diagonal that is passed in.
    """
    return _from_mean(K, K_new, np.ones(len(K_new))) - _explained(K, K_new, m)


@mistake("reconstruction_error", "unsupervised-kmeans")
def mean_length_left_out(K: Array, K_new: Array, diagonal: Array, m: int) -> Array:
    """The term ‖μ‖² is left out of ‖φ(z) − μ‖².

    Expanding the square gives three terms. The last is the mean of all of K.
    """
    return _from_mean(K, K_new, diagonal) - K.mean() - _explained(K, K_new, m)


@mistake("reconstruction_error", "unsupervised-kmeans")
def cross_term_once(K: Array, K_new: Array, diagonal: Array, m: int) -> Array:
    """The factor 2 is missing from ‖φ(z) − μ‖².

    It is K(z, z) − 2φ(z)ᵀμ + ‖μ‖².
    """
    return _from_mean(K, K_new, diagonal) + K_new.mean(axis=1) - _explained(K, K_new, m)


@mistake("reconstruction_error", "unsupervised-new")
def components_uncentred(K: Array, K_new: Array, diagonal: Array, m: int) -> Array:
    """The components of the new points are measured from the origin.

    Both sides of the triangle start at μ. Centre K_new with the training means before you project
    it.
    """
    return _from_mean(K, K_new, diagonal) - (_project(_centre(K), K_new, m) ** 2).sum(axis=1)


@mistake("reconstruction_error", "unsupervised-pca")
def axes_not_unit(K: Array, K_new: Array, diagonal: Array, m: int) -> Array:
    """The axes are not of length 1.

    Squared coordinates add up to a squared length only along unit axes. Divide each eigenvector by
    √λ.
    """
    F = _project(_centre(K), _centre(K, K_new), m, 0)
    return _from_mean(K, K_new, diagonal) - (F**2).sum(axis=1)
