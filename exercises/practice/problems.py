"""The problems of each task, with their expected values. The small fixed ones come first."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from ..shared._pure import pure
from ..shared.case import Case
from ..shared.problems import gram, labelled_points


def tables(rng: Generator) -> Iterator[Case]:
    trials = [
        (np.array([[1.0, 10], [3, 40], [8, 10]]), np.array([[4.0, 50], [0, 30]])),
        (np.array([[1.0, 2], [3, 2], [4, 2], [8, 2]]), np.array([[2.0, 2], [0, 5]])),
    ]
    spreads = 10 ** rng.uniform(-1, 3, 4)
    trials.append((rng.normal(2, 1, (9, 4)) * spreads, rng.normal(3, 2, (5, 4)) * spreads))
    for X, X_test in trials:
        mean, spread = X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
        yield Case((X, X_test), ((X - mean) / spread, (X_test - mean) / spread))


def labels(rng: Generator, more: bool = False) -> list[tuple[np.ndarray, int]]:
    mixed = rng.permutation(np.repeat([2, 5, 7, 9], rng.integers(3, 14, 4)))
    if more:  # classes with fewer points than there are folds, and labels of any sign
        few = rng.permutation(np.repeat([-3, 0, 4, 11], rng.integers(1, 6, 4)))
        return [(mixed, int(rng.integers(2, 7))), (few, 4)]
    return [
        (np.array([1, -1, -1, 1, -1, -1, 1, -1]), 3),
        (np.array([0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2]), 3),
        (mixed, 5),
        (labelled_points(rng, 23, 1)[1].astype(int), 4),
    ]


def searches(rng: Generator, more: bool = False) -> Iterator[Case]:
    """The expected value is the table of errors. Uneven folds make its weighting matter."""
    trials = [(np.random.default_rng(0), 19, (2, 3)), (rng, 23, (3, 2))]
    for source, n, sizes in [(rng, 16, (2, 2))] if more else trials:
        X, y = labelled_points(source, n, 2)
        fold = source.permutation(np.digitize(np.arange(n), [4, 10]))
        Cs, gammas = [0.1, 3.0, 90.0][: sizes[0]], [0.05, 0.7, 9.0][: sizes[1]]
        table = [[held_out(X, y, fold, C, gamma).mean() for gamma in gammas] for C in Cs]
        yield Case((X, y, fold, Cs, gammas), np.array(table))
    # Two tight clusters, on which every setting is perfect.
    y, fold = np.tile([1.0, -1.0], 4), np.arange(8) // 4
    X = y[:, None] + rng.normal(0, 0.05, (8, 2))
    yield Case((X, y, fold, [1.0, 10.0], [0.5, 1.0]), np.zeros((2, 2)))
    if more:  # a tie in which the smallest C and the smallest γ belong to different entries
        X, y = np.array([2.0, 7.0, 6.0, 1.0, 3.0, 4.0])[:, None], np.repeat([1.0, -1.0], 3)
        fold, Cs, gammas = np.arange(6) % 2, [0.1, 90.0], [0.05, 0.7]
        table = [[held_out(X, y, fold, C, gamma).mean() for gamma in gammas] for C in Cs]
        yield Case((X, y, fold, Cs, gammas), np.array(table))


@pure
def fit_predict(X: np.ndarray, y: np.ndarray, Z: np.ndarray, C: float, gamma: float) -> np.ndarray:
    """Trains a classifier on X and y, and predicts the rows of Z"""
    # Least squares stands in for the SVM: it has the same two parameters, and is quicker.
    X, Z = np.asarray(X, dtype=float), np.asarray(Z, dtype=float)
    beta = np.linalg.solve(gram(X, X, gamma) + np.eye(len(X)) / C, np.ravel(y))
    return np.where(gram(Z, X, gamma) @ beta >= 0, 1.0, -1.0)


def held_out(X: np.ndarray, y: np.ndarray, fold: np.ndarray, C: float, gamma: float) -> np.ndarray:
    """Return whether each point is misclassified when its fold is left out."""
    wrong = np.zeros(len(y), dtype=bool)
    for j in np.unique(fold):
        out = fold == j
        wrong[out] = fit_predict(X[~out], y[~out], X[out], C, gamma) != y[out]
    return wrong


def values(rng: Generator) -> Iterator[Case]:
    f = np.array([1.5, 0.5, -0.5, 0.25, -1, -0.25, -1.5, -0.75])
    y = np.array([1.0, 1, 1, -1, -1, -1, -1, -1])
    trials = [(f, y, np.array([1, 0.5, 0.5, 1.5, 2, 2.5, 1, 3]))]
    for n, noise in [(14, 0.2), (40, 1.0)]:  # the first is separable
        y = labelled_points(rng, n, 1)[1]
        trials.append((0.9 * y + rng.normal(0.3, noise, n), y, rng.uniform(0.5, 2, n).round(2)))
    for f, y, weight in trials:
        yield Case((f, y, weight), _sigmoid(f, y, weight))


def targets(y: np.ndarray, weight: np.ndarray) -> tuple[float, float]:
    """Return Platt's target for the positive points, and for the negative ones."""
    return 1 - 1 / (weight[y > 0].sum() + 2), 1 / (weight[y < 0].sum() + 2)


def _sigmoid(f: np.ndarray, y: np.ndarray, weight: np.ndarray) -> np.ndarray:
    from scipy.optimize import minimize

    t = np.where(y > 0, *targets(y, weight))

    def entropy(theta: np.ndarray) -> float:
        z = theta[0] * f + theta[1]
        return weight @ (np.logaddexp(0, z) - (1 - t) * z)

    return minimize(entropy, np.zeros(2)).x


def kernels(rng: Generator) -> Iterator[Case]:
    from svmkit.kernels import alignment

    trials = [(np.array([[1.0, 2], [2, 4], [3, 1], [5, 2], [1, 3]]), np.array([1.0, 1, -1, -1, 1]))]
    trials += [labelled_points(rng, 11, 3), labelled_points(rng, 17, 2)]
    for (X, y), gamma in zip(trials, [None, rng.uniform(0.1, 0.5), None], strict=True):
        K = gram(X, X, gamma)
        yield Case((K, y), alignment(K, y))


def populations(rng: Generator) -> Iterator[Case]:
    """Each is made from likelihoods, so that the expected value is Bayes' rule itself."""
    trials = [(np.array([[1.0, 2], [3, 1], [1, 1]]), np.array([0.7, 0.3]), np.array([0.95, 0.05]))]
    for m, M in [(6, 3), (5, 4)]:
        old, new = rng.dirichlet(np.full(M, 3), 2)
        trials.append((rng.uniform(0.05, 1, (m, M)), old, new))
    for likelihood, old, new in trials:
        yield Case((normalised(likelihood * old), old, new), normalised(likelihood * new))


def normalised(P: np.ndarray) -> np.ndarray:
    return P / P.sum(axis=1, keepdims=True)
