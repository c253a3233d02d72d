"""Known mistakes in the exercise on large problems, each written as the wrong answer."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray as Array

from svmkit.grading import mistake


def _cache(requests: list[int], capacity: int, refresh: bool = True, evict: int = 0) -> list[int]:
    held: list[int] = []
    computed = []
    for row in requests:
        if row not in held:
            if len(held) == capacity:
                held.pop(evict)
            held.append(row)
            computed.append(row)
        elif refresh:
            held.append(held.pop(held.index(row)))
    return computed


@mistake("computed_rows", "scale-cache")
def first_in_first_out(requests: list[int], capacity: int) -> list[int]:
    """A hit does not count as a use.

    This evicts the row that was loaded first, however often it was used since. Move a row to the
    back of the queue every time that it is requested.
    """
    return _cache(requests, capacity, refresh=False)


@mistake("computed_rows", "scale-cache")
def newest_evicted(requests: list[int], capacity: int) -> list[int]:
    """The most recently used row is evicted.

    pop() and popitem() take from the end. The row that has waited longest is at the front.
    """
    return _cache(requests, capacity, evict=-1)


@mistake("computed_rows", "scale-cache")
def one_too_many(requests: list[int], capacity: int) -> list[int]:
    """The cache holds one row too many.

    If you test its size before adding the new row, evict when it already equals the capacity.
    """
    return _cache(requests, capacity + 1)


@mistake("computed_rows", "scale-cache")
def one_too_few(requests: list[int], capacity: int) -> list[int]:
    """The cache holds one row too few.

    If you test its size after adding the new row, evict only when it exceeds the capacity.
    """
    return _cache(requests, capacity - 1) if capacity > 1 else list(requests)


@mistake("computed_rows", "scale-cache")
def never_evicts(requests: list[int], capacity: int) -> list[int]:
    """No row is ever computed twice.

    A row that has been evicted is gone, and the next request for it is a miss again.
    """
    return list(dict.fromkeys(requests))


@mistake("computed_rows", "scale-cache", added=True)
def hit_held_twice(requests: list[int], capacity: int) -> list[int]:
    """A hit adds the row to the cache a second time.

    The copies take up room, so other rows are evicted too early. When a row moves to the back of
    the queue, remove it from its old place.
    """
    return [row for t, row in enumerate(requests) if row not in requests[max(0, t - capacity) : t]]


def _directions(alpha: Array, y: Array, C: float) -> tuple[Array, Array]:
    return np.where(y > 0, alpha < C, alpha > 0), np.where(y > 0, alpha > 0, alpha < C)


def _settled(up: Array, down: Array, s: Array) -> Array:
    return (~down & (s < s[down].min())) | (~up & (s > s[up].max()))


@mistake("settled", "scale-shrinking")
def every_bound(alpha: Array, y: Array, s: Array, C: float) -> Array:
    """Every variable at a bound is called settled.

    At the start that is all of them. A variable at a bound stays in the problem while its score
    gives it a partner.
    """
    return (alpha == 0) | (alpha == C)


@mistake("settled", "smo-optimality")
def labels_ignored(alpha: Array, y: Array, s: Array, C: float) -> Array:
    """Up and down are taken to refer to α.

    They refer to yᵢαᵢ. A negative point goes up when its α falls, so it can do so if α > 0.
    """
    return _settled(alpha < C, alpha > 0, s)


@mistake("settled", "scale-shrinking")
def thresholds_swapped(alpha: Array, y: Array, s: Array, C: float) -> Array:
    """Each variable is compared with the extreme of its own kind.

    One that can only go up needs a partner that can go down, so compare it with s_down.
    """
    up, down = _directions(alpha, y, C)
    return (~down & (s < s[up].max())) | (~up & (s > s[down].min()))


@mistake("settled", "scale-shrinking")
def zeros_only(alpha: Array, y: Array, s: Array, C: float) -> Array:
    """Only variables at 0 are settled.

    One at C can settle as well. On noisy data those are most of the support vectors.
    """
    return _settled(*_directions(alpha, y, C), s) & (alpha == 0)


@mistake("settled", "scale-shrinking")
def ties_settled(alpha: Array, y: Array, s: Array, C: float) -> Array:
    """A score equal to the threshold counts as settled.

    The inequalities are strict. The least change in the scores could give such a variable a
    partner.
    """
    up, down = _directions(alpha, y, C)
    return (~down & (s <= s[down].min())) | (~up & (s >= s[up].max()))


@mistake("settled", "scale-shrinking")
def free_left_out(alpha: Array, y: Array, s: Array, C: float) -> Array:
    """The free variables are left out of s_up and s_down.

    A free variable can go either way, so it can be anyone's partner, and its score counts in both.
    """
    up, down = _directions(alpha, y, C)
    lowest, highest = s[~up].min(initial=np.inf), s[~down].max(initial=-np.inf)
    return (~down & (s < lowest)) | (~up & (s > highest))


def _power(W: Array, exponent: float) -> Array:
    lam, U = np.linalg.eigh(W)
    keep = lam > 1e-10 * lam.max()
    return (U[:, keep] * lam[keep] ** exponent) @ U[:, keep].T


def _like(wrong: Callable[..., Array]) -> Callable[..., bool]:
    """Features are known only up to a rotation, so recognise them by their inner products."""

    def sign(got: Any, *args: Any) -> bool:
        Z, theirs = np.asarray(got, dtype=float), wrong(*args)
        return len(Z) == len(theirs) and np.allclose(Z @ Z.T, theirs @ theirs.T, atol=1e-4)

    return sign


@mistake("nystrom_features", "scale-nystrom")
def not_whitened(L: Array, W: Array) -> Array:
    """The kernel values are returned as they are.

    The φ of the landmarks are not orthonormal, so inner products with them are not coordinates.
    Multiply by W^(−1/2).
    """
    return L


@mistake(
    "nystrom_features", "scale-nystrom", sign=_like(lambda L, W: L @ _power(W, -1)), specific=True
)
def whole_inverse(L: Array, W: Array) -> Array:
    """W⁻¹ is used in place of W^(−1/2).

    The matrix appears once on each side of Z Zᵀ, so each side must carry half of the inverse.
    """
    return L @ _power(W, -1)


@mistake(
    "nystrom_features", "scale-nystrom", sign=_like(lambda L, W: L @ _power(W, 0.5)), specific=True
)
def root_not_inverted(L: Array, W: Array) -> Array:
    """W^(1/2) is used in place of W^(−1/2).

    Z Zᵀ must hold the inverse of W, so divide by the roots of the eigenvalues.
    """
    return L @ _power(W, 0.5)


@mistake("nystrom_features", "scale-nystrom")
def entry_by_entry(L: Array, W: Array) -> Array:
    """The power is taken entry by entry.

    W ** -0.5 is not a power of the matrix. Raise its eigenvalues to that power.
    """
    return L @ W**-0.5


@mistake(
    "nystrom_features",
    "scale-nystrom",
    sign=lambda got, L, W: np.linalg.matrix_rank(W) < len(W),
    raises=r"LinAlgError",
    specific=True,
)
def singular(L: Array, W: Array) -> Array:
    """A singular W is not handled.

    A repeated landmark gives an eigenvalue that is zero but for rounding, and may be negative.
    Leave out its direction before you take roots and divide.
    """
    if np.linalg.matrix_rank(W) < len(W):
        raise np.linalg.LinAlgError("Singular matrix")
    return L @ _power(W, -0.5)


def _waves(X: Array, U: Array, deviation: float, factor: float = 1) -> Array:
    angles = deviation * X @ U
    return factor * np.hstack([np.cos(angles), np.sin(angles)]) / np.sqrt(U.shape[1])


def _wrong_waves(deviation: Callable[[float], float], factor: float = 1) -> Callable[..., bool]:
    return _like(lambda X, U, gamma: _waves(X, U, deviation(gamma), factor))


@mistake("fourier_features", "scale-fourier", sign=_wrong_waves(lambda g: 2 * g), specific=True)
def variance_for_deviation(X: Array, U: Array, gamma: float) -> Array:
    """The draws are multiplied by the variance.

    To give a standard Gaussian the variance 2γ, multiply it by √(2γ).
    """
    return _waves(X, U, 2 * gamma)


@mistake("fourier_features", "scale-fourier", sign=_wrong_waves(np.sqrt), specific=True)
def half_the_variance(X: Array, U: Array, gamma: float) -> Array:
    """The frequencies have variance γ and not 2γ.

    The mean of cos(tu) is exp(−t²/2), so these features approximate the kernel with half the γ.
    """
    return _waves(X, U, np.sqrt(gamma))


@mistake(
    "fourier_features", "scale-fourier", sign=_wrong_waves(lambda g: (2 * g) ** -0.5), specific=True
)
def width_for_frequency(X: Array, U: Array, gamma: float) -> Array:
    """The frequencies are given the kernel's width.

    They need its reciprocal, √(2γ): a narrow kernel needs high frequencies.
    """
    return _waves(X, U, (2 * gamma) ** -0.5)


@mistake(
    "fourier_features",
    "scale-fourier",
    sign=_wrong_waves(lambda g: (2 * g) ** 0.5, 2**0.5),
    specific=True,
)
def twice_the_kernel(X: Array, U: Array, gamma: float) -> Array:
    """The inner products are twice too large.

    In √(2/m), m counts the features, two for each frequency. Every row should have length 1.
    """
    return _waves(X, U, np.sqrt(2 * gamma), np.sqrt(2))


def _wrong_length(got: Any, X: Array, U: Array, gamma: float) -> bool:
    Z, right = np.asarray(got, dtype=float), _waves(X, U, np.sqrt(2 * gamma))
    return bool(np.allclose(Z @ Z.T / (Z[0] @ Z[0]), right @ right.T, atol=1e-4))


@mistake("fourier_features", "scale-fourier", sign=_wrong_length, specific=True)
def wrong_constant(X: Array, U: Array, gamma: float) -> Array:
    """The cosines and sines are right, but the constant in front of them is not.

    Each of the k frequencies adds cos² + sin² = 1 to the squared length of a row, which should come
    to K(x, x) = 1.
    """
    return _waves(X, U, np.sqrt(2 * gamma), np.sqrt(0.5))


def _greedy(K: Array, m: int, distance: Callable[[list[int]], Array]) -> list[int]:
    chosen = [int(K.diagonal().argmax())]
    while len(chosen) < m:
        left = distance(chosen).copy()
        left[chosen] = -np.inf
        chosen.append(int(left.argmax()))
    return chosen


@mistake("greedy_landmarks", "scale-nystrom")
def never_updated(K: Array, m: int) -> list[int]:
    """The distances are not updated after each choice.

    Kᵢᵢ is the squared distance from the empty span. A point close to a landmark has little left.
    """
    return _greedy(K, m, lambda chosen: K.diagonal())


@mistake("greedy_landmarks", "scale-nystrom")
def as_if_orthogonal(K: Array, m: int) -> list[int]:
    """The projections on the landmarks are subtracted one by one.

    That counts twice whatever two landmarks share. Use k(x)ᵀW⁻¹k(x), or subtract each new
    direction from the whole matrix and not from its diagonal alone.
    """
    return _greedy(K, m, lambda S: K.diagonal() - (K[:, S] ** 2 / K.diagonal()[S]).sum(axis=1))


@mistake("greedy_landmarks", "scale-nystrom")
def nearest_landmark(K: Array, m: int) -> list[int]:
    """Distance is measured to the nearest landmark and not to their span.

    A point between two landmarks may be far from each, and yet nearly a combination of the two.
    """
    squared = K.diagonal() + K.diagonal()[:, None] - 2 * K
    return _greedy(K, m, lambda chosen: squared[:, chosen].min(axis=1))


@mistake("greedy_landmarks", "scale-nystrom")
def in_index_order(K: Array, m: int) -> list[int]:
    """The landmarks are right, but they are listed by index.

    Return them in the order in which they were chosen. A set or a mask forgets it.
    """

    def left(S: list[int]) -> Array:
        return (K - K[:, S] @ np.linalg.solve(K[np.ix_(S, S)], K[S])).diagonal()

    return sorted(_greedy(K, m, left))
