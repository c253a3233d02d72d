"""Known mistakes in the exercise on practice, each written as the wrong answer that makes it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray as Array

from svmkit.grading import mistake

from .problems import normalised
from .sigmoid import expit

Pair = tuple[Array, Array]
Search = tuple[Array, float, float]
Fit = Callable[..., Array]


def _scale(X: Array, by: Array, spread: Array | None = None) -> Array:
    spread = by.std(axis=0) if spread is None else spread
    return (X - by.mean(axis=0)) / np.where(spread > 0, spread, 1)


@mistake("standardise", "practice-scaling")
def own_statistics(X: Array, X_test: Array) -> Pair:
    """The test set is scaled by its own mean and standard deviation.

    The same input would then be a different point in each test set. Use the training set's.
    """
    return _scale(X, X), _scale(X_test, X_test)


@mistake("standardise", "practice-scaling")
def own_mean(X: Array, X_test: Array) -> Pair:
    """The test set is centred on its own mean.

    The mean is part of the model, as the standard deviation is. Subtract the training set's.
    """
    return _scale(X, X), _scale(X_test, X_test, X.std(axis=0))


@mistake("standardise", "practice-leakage")
def pooled_statistics(X: Array, X_test: Array) -> Pair:
    """The mean and standard deviation are taken from both sets together.

    That is data leakage from the test set. They must come from the training points alone.
    """
    both = np.vstack([X, X_test])
    return _scale(X, both), _scale(X_test, both)


@mistake("standardise", "practice-scaling")
def by_the_variance(X: Array, X_test: Array) -> Pair:
    """The features are divided by their variances.

    Divide by the standard deviation, which is in the same units as the feature.
    """
    return _scale(X, X, X.var(axis=0)), _scale(X_test, X, X.var(axis=0))


@mistake("standardise", "practice-scaling")
def sample_deviation(X: Array, X_test: Array) -> Pair:
    """The variance is computed with n − 1.

    That is pandas' default, and does no harm in practice. The task asks for n, which is NumPy's.
    """
    return _scale(X, X, X.std(axis=0, ddof=1)), _scale(X_test, X, X.std(axis=0, ddof=1))


@mistake("standardise", "practice-scaling")
def one_scale_for_all(X: Array, X_test: Array) -> Pair:
    """One mean and one standard deviation are used for the whole matrix.

    The largest feature then dominates as it did before. Pass axis=0, to treat each column alone.
    """
    return (X - X.mean()) / X.std(), (X_test - X.mean()) / X.std()


@mistake("standardise", "practice-scaling")
def divides_by_zero(X: Array, X_test: Array) -> Pair:
    """A constant feature is divided by its standard deviation of zero.

    Subtract its mean, and divide by 1.
    """
    return (X - X.mean(axis=0)) / X.std(axis=0), (X_test - X.mean(axis=0)) / X.std(axis=0)


@mistake(
    "standardise",
    "practice-scaling",
    sign=lambda Z, *_: 1e3 < np.abs(Z[1]).max() < np.inf,
    specific=True,
)
def tiny_divisor(X: Array, X_test: Array) -> Pair:
    """A constant feature is divided by a tiny number.

    That avoids 0/0 in training, but a test point with any other value is sent far away. Divide
    such a feature by 1.
    """
    return _scale(X, X, X.std(axis=0) + 1e-8), _scale(X_test, X, X.std(axis=0) + 1e-8)


@mistake("stratified_folds", "practice-folds")
def dealt_in_order(y: Array, k: int) -> Array:
    """The points are assigned to folds without regard to their classes.

    A fold can then get all of a rare class, or none. Sort the points by class first.
    """
    return np.arange(len(y)) % k


@mistake("stratified_folds", "practice-folds")
def cut_into_blocks(y: Array, k: int) -> Array:
    """The data are cut into consecutive blocks.

    If the file is sorted by class, each fold then tests on a class that was hardly seen in
    training. Divide every class among the folds.
    """
    return np.repeat(np.arange(k), [len(block) for block in np.array_split(y, k)])


@mistake("stratified_folds", "practice-folds")
def order_taken_for_rank(y: Array, k: int) -> Array:
    """The result of argsort is read as each point's place in the sorted order.

    It is the reverse: entry j names the point in place j. That point should get fold j % k.
    """
    return np.argsort(y) % k


def _each_class_is_even(fold: Any, y: Array, k: int) -> bool:
    fold = np.ravel(fold).astype(int)
    return all(np.ptp(np.bincount(fold[y == c], minlength=k)) <= 1 for c in np.unique(y))


@mistake("stratified_folds", "practice-folds", sign=_each_class_is_even, specific=True)
def restarts_for_each_class(y: Array, k: int) -> Array:
    """Each class is divided evenly, but the extra points always go to the same folds.

    Do not start again at fold 0 for each class. Continue from the fold where the last one stopped.
    """
    return np.tril(y[:, None] == y, -1).sum(axis=1) % k


def _table(error: Callable[[float, float], Any], Cs: list[float], gammas: list[float]) -> Array:
    return np.array([[error(C, gamma) for gamma in gammas] for C in Cs])


def _choose(table: Array, Cs: list[float], gammas: list[float], cell: Any = None) -> Search:
    row, column = divmod(table.argmin() if cell is None else cell, len(gammas))
    return table, Cs[row], gammas[column]


def _pooled(fit: Fit, X: Array, y: Array, parts: list[Pair], grid: Any) -> Array:
    def error(C: float, gamma: float) -> Any:
        return np.concatenate([fit(X[a], y[a], X[b], C, gamma) != y[b] for a, b in parts]).mean()

    return _table(error, *grid)


def _parts(fold: Array) -> list[Pair]:
    return [(fold != j, fold == j) for j in np.unique(fold)]


@mistake("grid_search", "practice-folds")
def trains_on_everything(fit: Fit, X: Array, y: Array, fold: Array, *grid: Any) -> Search:
    """The classifier is tested on points that it was trained on.

    That is the training error, and it favours the setting that memorises best. Leave the fold out.
    """
    return _choose(_pooled(fit, X, y, [(fold >= 0, fold >= 0)], grid), *grid)


@mistake("grid_search", "practice-folds")
def trains_on_one_fold(fit: Fit, X: Array, y: Array, fold: Array, *grid: Any) -> Search:
    """The classifier is trained on one fold and tested on the others.

    Do the opposite: train on all the folds but one.
    """
    return _choose(_pooled(fit, X, y, [(b, a) for a, b in _parts(fold)], grid), *grid)


@mistake("grid_search", "practice-folds")
def mean_of_the_folds(fit: Fit, X: Array, y: Array, fold: Array, *grid: Any) -> Search:
    """The folds' error rates are averaged.

    That is the same only if the folds are equal. Count the errors, and divide by n once.
    """
    tables = [_pooled(fit, X, y, [part], grid) for part in _parts(fold)]
    return _choose(np.mean(tables, axis=0), *grid)


@mistake("grid_search", "practice-grid")
def accuracy(fit: Fit, X: Array, y: Array, fold: Array, *grid: Any) -> Search:
    """The table holds accuracies.

    scikit-learn's scores do, but the task asks for the fraction of points that are wrong.
    """
    table, C, gamma = _choose(_pooled(fit, X, y, _parts(fold), grid), *grid)
    return 1 - table, C, gamma


@mistake("grid_search", "practice-grid")
def last_of_a_tie(fit: Fit, X: Array, y: Array, fold: Array, *grid: Any) -> Search:
    """A tie goes to the last setting.

    Prefer the smallest C, and then the smallest γ, which give the smoother model. Replace the
    best so far only when the error is strictly less.
    """
    table = _pooled(fit, X, y, _parts(fold), grid)
    return _choose(table, grid[0], grid[1], np.flatnonzero(table == table.min())[-1])


@mistake("grid_search", "practice-folds")
def counts_of_errors(fit: Fit, X: Array, y: Array, fold: Array, *grid: Any) -> Search:
    """The table holds numbers of errors.

    Divide them by n at the end.
    """
    return _choose(len(y) * _pooled(fit, X, y, _parts(fold), grid), *grid)


@mistake("grid_search", "practice-folds")
def last_fold_missed(fit: Fit, X: Array, y: Array, fold: Array, *grid: Any) -> Search:
    """The last fold is never tested.

    The folds are numbered from 0, so there are fold.max() + 1 of them.
    """
    return _choose(_pooled(fit, X, y, _parts(fold)[:-1], grid) * np.mean(fold < max(fold)), *grid)


@mistake("grid_search", "practice-grid")
def places_returned(fit: Fit, X: Array, y: Array, fold: Array, *grid: Any) -> Search:
    """The best row and column are returned in place of C and γ.

    Look them up: Cs[row] and gammas[column].
    """
    table = _pooled(fit, X, y, _parts(fold), grid)
    return _choose(table, list(range(len(table))), list(range(len(table.T))))


@mistake("grid_search", "practice-grid", added=True)
def errors_carried_over(fit: Fit, X: Array, y: Array, fold: Array, *grid: Any) -> Search:
    """The errors add up along each row of the table.

    Each entry includes the errors of the earlier values of γ. Start the count again from zero
    for every pair of C and γ.
    """
    return _choose(_pooled(fit, X, y, _parts(fold), grid).cumsum(axis=1), *grid)


@mistake("grid_search", "practice-grid", added=True)
def last_gamma(fit: Fit, X: Array, y: Array, fold: Array, *grid: Any) -> Search:
    """The last γ of the grid is returned, and not the best.

    After a loop, its variable holds the last value. Take both C and γ from the best entry.
    """
    table, C, _ = _choose(_pooled(fit, X, y, _parts(fold), grid), *grid)
    return table, C, grid[1][-1]


@mistake("grid_search", "practice-folds", added=True)
def indices_inverted(fit: Fit, X: Array, y: Array, fold: Array, *grid: Any) -> Search:
    """The training rows are the test indices, counted from the end.

    On integers, ~i is −i − 1. It means "all the others" only on an array of True and False.
    """
    tests = [np.flatnonzero(test) for _, test in _parts(fold)]
    return _choose(_pooled(fit, X, y, [(~test, test) for test in tests], grid), *grid)


def _sizes(y: Array, weight: Array) -> tuple[float, float]:
    return weight[y > 0].sum(), weight[y < 0].sum()


def _targets(y: Array, positives: float, negatives: float) -> Array:
    return np.where(y > 0, (positives + 1) / (positives + 2), 1 / (negatives + 2))


def _newton(f: Array, t: Array, weight: Array, steps: int = 12) -> Array:
    U, theta = np.column_stack([f, np.ones(len(f))]), np.zeros(2)
    for _ in range(steps):
        p = expit(-U @ theta)
        theta -= np.linalg.solve((U.T * weight * p * (1 - p)) @ U, U.T @ (weight * (t - p)))
    return theta


def _fits_hard_targets(returned: Any, f: Array, y: Array, weight: Array) -> bool:
    """On separable values there is no minimum, so test the gradient and not A and B."""
    A, B = np.ravel(returned)
    residual = weight * ((y > 0) - expit(-(A * f + B)))
    return bool(max(abs(residual.sum()), abs(residual @ f)) < 0.02)


@mistake("platt", "practice-platt", sign=_fits_hard_targets, specific=True)
def hard_targets(f: Array, y: Array, weight: Array) -> Array:
    """The targets are 0 and 1.

    The sigmoid is then overconfident, and if f separates the classes A has no finite best
    value. Use Platt's smoothed targets.
    """
    return _newton(f, 1.0 * (y > 0), weight)


@mistake("platt", "practice-platt")
def weights_ignored(f: Array, y: Array, weight: Array) -> Array:
    """The weights are ignored.

    This is the chapter's sigmoid. A point of weight 2 must count as two points would, both in E
    and in the sizes of the classes.
    """
    ones = np.ones(len(y))
    return _newton(f, _targets(y, *_sizes(y, ones)), ones)


@mistake("platt", "practice-platt")
def points_counted(f: Array, y: Array, weight: Array) -> Array:
    """E is weighted, but the targets are made from the numbers of points.

    Each point stands for as many cases as its weight, so n₊ and n₋ are sums of weights.
    """
    return _newton(f, _targets(y, *_sizes(y, np.ones(len(y)))), weight)


@mistake("platt", "practice-platt")
def entropy_not_weighted(f: Array, y: Array, weight: Array) -> Array:
    """The targets allow for the weights, but E does not.

    Each term of E is multiplied by its point's weight, and so is each term of its derivatives.
    """
    return _newton(f, _targets(y, *_sizes(y, weight)), np.ones(len(y)))


@mistake("platt", "practice-platt")
def usual_sigmoid(f: Array, y: Array, weight: Array) -> Array:
    """A and B have the wrong signs.

    Platt writes 1 / (1 + exp(Af + B)), with no minus sign, so that A comes out negative.
    """
    return -_newton(f, _targets(y, *_sizes(y, weight)), weight)


@mistake("platt", "practice-platt")
def counts_swapped(f: Array, y: Array, weight: Array) -> Array:
    """Each class's target is made from the size of the other class.

    The target of a positive point depends on n₊, and that of a negative point on n₋.
    """
    return _newton(f, _targets(y, *_sizes(-y, weight)), weight)


@mistake("platt", "practice-platt")
def one_count_for_both(f: Array, y: Array, weight: Array) -> Array:
    """Both targets are made from the size of the whole sample.

    Each class has its own evidence: use n₊ for the positive target and n₋ for the negative one.
    """
    return _newton(f, _targets(y, weight.sum(), weight.sum()), weight)


@mistake("platt", "practice-platt")
def no_negatives_found(f: Array, y: Array, weight: Array) -> Array:
    """The negative points have the target ½, as if n₋ were 0.

    Their label is −1, so y == 0 finds none of them.
    """
    return _newton(f, _targets(y, _sizes(y, weight)[0], 0), weight)


@mistake("platt", "practice-platt")
def both_targets_high(f: Array, y: Array, weight: Array) -> Array:
    """The negative points have the target (n₋ + 1)/(n₋ + 2).

    A target is always a probability of the positive class, so theirs is small: 1/(n₋ + 2).
    """
    t = _targets(y, *_sizes(y, weight))
    return _newton(f, np.where(y > 0, t, 1 - t), weight)


@mistake("platt", "practice-platt")
def one_step(f: Array, y: Array, weight: Array) -> Array:
    """Only one Newton step is taken.

    The cross-entropy is not quadratic. Recompute p and step again, until nothing changes.
    """
    return _newton(f, _targets(y, *_sizes(y, weight)), weight, steps=1)


@mistake("platt", "practice-platt", added=True)
def negatives_by_subtraction(f: Array, y: Array, weight: Array) -> Array:
    """n₋ is taken to be the number of points minus n₊.

    A point can stand for several cases, and n₊ counts cases. Find n₋ from the weights too.
    """
    positives = _sizes(y, weight)[0]
    return _newton(f, _targets(y, positives, len(y) - positives), weight)


@mistake("platt", "practice-platt", added=True)
def weights_normalised(f: Array, y: Array, weight: Array) -> Array:
    """The targets are made from weights that sum to 1.

    Scaling the weights does not move the minimum of E, but n₊ and n₋ must count cases. Find them
    before you normalise.
    """
    return _newton(f, _targets(y, *_sizes(y, weight / weight.sum())), weight)


def _cosine(K: Array, u: Array) -> float:
    return u @ K @ u / (np.linalg.norm(K) * (u @ u))


def _centre(K: Array) -> Array:
    return K - K.mean(axis=0) - K.mean(axis=1, keepdims=True) + K.mean()


@mistake("centred_alignment", "practice-alignment")
def not_centred(K: Array, y: Array) -> float:
    """Nothing is centred.

    The score then depends on the origin of feature space, and can be high for a constant kernel.
    """
    return _cosine(K, y)


@mistake("centred_alignment", "practice-alignment")
def labels_not_centred(K: Array, y: Array) -> float:
    """K is centred, but the labels are not.

    With unequal classes ‖Jy‖² is less than n, and even the ideal kernel would score below 1.
    """
    return _cosine(_centre(K), y)


@mistake("centred_alignment", "practice-alignment")
def grand_mean(K: Array, y: Array) -> float:
    """One overall mean is subtracted from K.

    Centring the points removes the mean of each row and of each column: it is JKJ.
    """
    return _cosine(K - K.mean(), y - y.mean())


@mistake("centred_alignment", "practice-alignment")
def one_side(K: Array, y: Array) -> float:
    """K is centred on one side only.

    Both points of each inner product must be moved, so J multiplies K from the left and the right.
    """
    return _cosine(K - K.mean(axis=0), y - y.mean())


@mistake("centred_alignment", "practice-alignment")
def spectral_norm(K: Array, y: Array) -> float:
    """The length of K is taken to be its largest eigenvalue.

    For a matrix that is what norm(K, 2) means. Plain norm(K) is the root of the sum of squares.
    """
    Kc = _centre(K)
    return _cosine(Kc, y - y.mean()) * float(np.linalg.norm(Kc) / np.linalg.norm(Kc, 2))


@mistake("centred_alignment", "practice-alignment")
def entry_by_entry(K: Array, y: Array) -> float:
    """K is multiplied by J entry by entry.

    That is what * does. JKJ is a product of matrices, J @ K @ J.
    """
    return _cosine((np.eye(len(y)) - 1 / len(y)) ** 2 * K, y - y.mean())


@mistake("centred_alignment", "practice-alignment")
def squared_lengths(K: Array, y: Array) -> float:
    """The inner product is divided by the squared lengths.

    The length of a matrix is the square root of the sum of its squared entries.
    """
    Kc, u = _centre(K), y - y.mean()
    return _cosine(Kc, u) / float(np.linalg.norm(Kc) * (u @ u))


@mistake("shift_priors", "discriminants-bayes")
def not_normalised(P: Array, old: Array, new: Array) -> Array:
    """The rows no longer sum to 1.

    The denominator of Bayes' rule, the density of x, changes with the priors too.
    """
    return P * new / old


@mistake("shift_priors", "discriminants-bayes")
def old_prior_kept(P: Array, old: Array, new: Array) -> Array:
    """The new prior is multiplied in, but the old one is not divided out.

    P is a posterior and not a likelihood: it already contains the training set's prior.
    """
    return normalised(P * new)


@mistake("shift_priors", "discriminants-bayes")
def ratio_inverted(P: Array, old: Array, new: Array) -> Array:
    """The ratio of the priors is inverted.

    A class that has become rarer must become less probable.
    """
    return normalised(P * old / new)


@mistake("shift_priors", "discriminants-bayes")
def added(P: Array, old: Array, new: Array) -> Array:
    """The change in the priors is added to the probabilities.

    Bayes' rule multiplies. Adding can even make a probability negative.
    """
    return P + new - old


@mistake("shift_priors", "discriminants-bayes")
def columns_normalised(P: Array, old: Array, new: Array) -> Array:
    """The columns are made to sum to 1.

    It is each input's probabilities that must: sum with axis=1 and keepdims=True.
    """
    return normalised((P * new / old).T).T


@mistake("shift_priors", "discriminants-bayes")
def table_normalised(P: Array, old: Array, new: Array) -> Array:
    """The whole table is made to sum to 1.

    Each input has its own denominator: sum with axis=1 and keepdims=True.
    """
    return P * new / old / np.sum(P * new / old)


@mistake("shift_priors", "discriminants-bayes", added=True)
def odds_against_the_rest(P: Array, old: Array, new: Array) -> Array:
    """Each class is corrected as if all the others were one class.

    The rule for odds holds for two classes only. With more, the other classes' priors change by
    different factors. Correct the probabilities themselves, and not their odds.
    """
    own = P * new / old
    return normalised(own / (own + (1 - P) * (1 - new) / (1 - old)))
