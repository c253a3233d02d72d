"""Whether a hard margin or tube exists, decided before a solver chases a missing maximum."""

import numpy as np
import scipy  # which loads scipy.optimize, slowly, only when it is used

from svmkit._checks import Floats, Mask
from svmkit.kernels import Gram
from svmkit.kernels.mercer import require_mercer

#: Convex hulls nearer than this, in units of the data's radius, touch as far as a kernel can
#: tell: it holds squared lengths, to sixteen digits.
TOUCHING = 1e-7
#: The most feature-matrix entries to build. Beyond it, the solver's step limit ends the fit.
BUDGET = 4_000_000


class NotSeparableError(ValueError):
    """A hard margin was asked for, and no hyperplane separates the classes."""

    def __init__(self, message: str = "") -> None:
        super().__init__(
            message
            or "The classes are not separable with this kernel: their convex hulls meet, or come "
            "within rounding error, so no hard margin exists. Use a finite C to allow slack."
        )


def require_separable(K: Gram, y: Floats, strict: Mask) -> None:
    """Raise if the points that are allowed no slack cannot be separated in feature space."""
    y = y[strict]
    if not ((y > 0).any() and (y < 0).any()):
        return
    features = _features(K.subset(np.flatnonzero(strict)))
    if features is not None and hulls_meet(features, y):
        raise NotSeparableError


def require_tube(K: Gram, y: Floats, epsilon: float, strict: Mask) -> None:
    """Raise if no f comes within ε of every target that is allowed no slack.

    That is so exactly when the dual has a direction in which w and Σβᵢ stay 0 and the value rises.
    """
    y = y[strict]
    if not len(y) or np.ptp(y) <= 2 * epsilon:
        return
    X = _features(K.subset(np.flatnonzero(strict)))
    if X is None:
        return
    X, y = X - X.mean(axis=0), y - y.mean()
    still = np.vstack([X.T / (np.linalg.norm(X, axis=1).max() or 1.0), np.ones(len(y))])
    rise = np.concatenate([y - epsilon, -y - epsilon]) / np.ptp(y)
    system = np.vstack([np.hstack([still, -still]), rise])
    _, residual = scipy.optimize.nnls(system, np.eye(len(system))[-1], maxiter=60 * len(y))
    if residual < TOUCHING:
        raise NotSeparableError(
            f"No function with this kernel comes within epsilon={epsilon:g} of every target, so "
            "no tube holds them all. Use a finite C to allow slack, or raise epsilon."
        )


def hulls_meet(X: Floats, y: Floats) -> bool:
    """Say whether the convex hulls of the two classes share a point.

    They do exactly when some u ≥ 0 has Σuᵢyᵢxᵢ = 0 and sums to 1 over each class. That is a
    non-negative least-squares problem, whose residual is about the distance between the hulls.
    """
    X = X - X.mean(axis=0)
    radius = np.linalg.norm(X, axis=1).max() or 1.0
    system = np.vstack([X.T * y / radius, y > 0, y < 0])
    target = np.concatenate([np.zeros(X.shape[1]), [1, 1]])
    _, residual = scipy.optimize.nnls(system, target, maxiter=30 * len(y))
    return bool(residual < TOUCHING)


def _features(K: Gram) -> Floats | None:
    """Return Φ with ΦΦᵀ = K by pivoted Cholesky, or None if it would exceed the budget."""
    if K.is_positive_semidefinite is False:
        require_mercer(K.dense(), "It has no feature space to hold a hard margin. Use a finite C.")
    n = len(K)
    features = np.zeros((min(n, BUDGET // n), n))
    unexplained = K.diagonal.copy()
    floor = TOUCHING**2 * unexplained.max()
    for rank in range(len(features)):
        i = unexplained.argmax()
        if unexplained[i] <= floor:
            return features[:rank].T
        row = K.rows(np.array([i]))[0] - features[:rank, i] @ features[:rank]
        features[rank] = row / np.sqrt(unexplained[i])
        unexplained -= features[rank] ** 2
        unexplained[i] = 0
    return features.T if unexplained.max() <= floor else None
