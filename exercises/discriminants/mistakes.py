"""Known mistakes in the exercise on discriminants, each written as the answer that makes it."""

from typing import Any

import numpy as np
from numpy import ndarray as Array

from svmkit.grading import mistake

from .problems import count_wins, expand, upper

Hyperplane = tuple[Array, float]


@mistake("signed_distance", "discriminants-geometry")
def not_divided(X: Array, w: Array, b: float) -> Array:
    """It returns f(x), without dividing by ‖w‖.

    Doubling w and b doubles f and leaves the hyperplane where it was, so f alone is not a distance.
    """
    return X @ w + b


@mistake("signed_distance", "discriminants-geometry")
def squared_norm(X: Array, w: Array, b: float) -> Array:
    """It divides by ‖w‖² and not by ‖w‖.

    w @ w is the squared length. Take its square root, or use np.linalg.norm(w).
    """
    return (X @ w + b) / (w @ w)


@mistake("signed_distance", "discriminants-geometry")
def unsigned(X: Array, w: Array, b: float) -> Array:
    """The sign is lost.

    The distance is negative on the side away from w, so take no absolute value.
    """
    return np.abs(X @ w + b) / np.linalg.norm(w)


@mistake("signed_distance", "discriminants-geometry")
def bias_not_divided(X: Array, w: Array, b: float) -> Array:
    """w is scaled to unit length, but b is left as it was.

    That moves the hyperplane. Divide the whole of wᵀx + b by ‖w‖.
    """
    return X @ w / np.linalg.norm(w) + b


@mistake("signed_distance", "discriminants-geometry")
def only_the_bias_divided(X: Array, w: Array, b: float) -> Array:
    """Only b is divided by ‖w‖.

    Division is done before addition, so put brackets around X @ w + b.
    """
    return X @ w + b / np.linalg.norm(w)


@mistake("signed_distance", "discriminants-geometry")
def bias_in_the_norm(X: Array, w: Array, b: float) -> Array:
    """The bias is counted in the norm.

    The normal to the hyperplane is w alone, so the divisor is ‖w‖ and not the length of (w, b).
    """
    return (X @ w + b) / np.sqrt(w @ w + b**2)


def _within(X: Array, y: Array, bias: bool = True) -> Array:
    return np.sum([np.mean(y == k) * np.cov(X[y == k].T, bias=bias) for k in (-1, 1)], axis=0)


def _lda(X: Array, y: Array, Sigma: Array, prior_weight: float = 1) -> Hyperplane:
    plus, minus = X[y > 0].mean(axis=0), X[y < 0].mean(axis=0)
    w = np.linalg.solve(Sigma, plus - minus)
    return w, -w @ (plus + minus) / 2 + prior_weight * np.log(np.sum(y > 0) / np.sum(y < 0))


@mistake("gaussian_weights", "discriminants-gaussian")
def total_covariance(X: Array, y: Array) -> Hyperplane:
    """The covariance is taken about the mean of all the points.

    That counts the gap between the classes as spread. Subtract from each point the mean of its
    own class.
    """
    return _lda(X, y, np.cov(X.T, bias=True))


@mistake("gaussian_weights", "discriminants-gaussian")
def numpy_covariance(X: Array, y: Array) -> Hyperplane:
    """Σ is np.cov of the whole training set.

    That measures every point from the overall mean, and divides by n − 1. Subtract from each
    point the mean of its own class, and divide by n.
    """
    return _lda(X, y, np.cov(X.T))


@mistake("gaussian_weights", "discriminants-gaussian")
def one_fewer(X: Array, y: Array) -> Hyperplane:
    """The sum in Σ is divided by n − 1.

    That is what np.cov does unless you pass bias=True. This task divides by n.
    """
    return _lda(X, y, _within(X, y) * len(y) / (len(y) - 1))


@mistake("gaussian_weights", "discriminants-gaussian")
def two_fewer(X: Array, y: Array) -> Hyperplane:
    """The sum in Σ is divided by n − 2.

    That is the unbiased estimate of statistics books. This task divides by n.
    """
    return _lda(X, y, _within(X, y) * len(y) / (len(y) - 2))


@mistake("gaussian_weights", "discriminants-gaussian")
def one_fewer_in_each_class(X: Array, y: Array) -> Hyperplane:
    """Each class's covariance is divided by one less than its number of points.

    That is what np.cov does unless you pass bias=True. With it, the average of the two
    covariances, weighted by the classes' sizes, is the Σ of this task.
    """
    return _lda(X, y, _within(X, y, bias=False))


@mistake("gaussian_weights", "discriminants-gaussian")
def overall_mean(X: Array, y: Array) -> Hyperplane:
    """b is measured from the mean of all the points.

    That lies nearer to the larger class. The likelihoods are equal at (μ₊ + μ₋)/2, whatever the
    sizes of the classes.
    """
    w, _ = _lda(X, y, _within(X, y))
    return w, -w @ X.mean(axis=0) + np.log(np.sum(y > 0) / np.sum(y < 0))


@mistake("gaussian_weights", "discriminants-gaussian")
def classes_weighted_equally(X: Array, y: Array) -> Hyperplane:
    """The two classes' covariances are averaged with equal weights.

    Σ is an average over points, so the larger class counts for more.
    """
    return _lda(X, y, np.mean([np.cov(X[y == k].T, bias=True) for k in (-1, 1)], axis=0))


@mistake("gaussian_weights", "discriminants-gaussian")
def nearer_mean(X: Array, y: Array) -> Hyperplane:
    """The covariance is ignored.

    w = μ₊ − μ₋ is right only when Σ = I. In general, solve Σw = μ₊ − μ₋.
    """
    return _lda(X, y, np.eye(X.shape[1]))


@mistake("gaussian_weights", "discriminants-gaussian")
def no_priors(X: Array, y: Array) -> Hyperplane:
    """The priors are missing from b.

    The boundary passes through the midpoint of the means only when the classes are equally
    common. Add log(π₊/π₋).
    """
    return _lda(X, y, _within(X, y), 0)


@mistake("gaussian_weights", "discriminants-gaussian")
def priors_inverted(X: Array, y: Array) -> Hyperplane:
    """The ratio of the priors is upside down.

    The more common the positive class, the larger f should be: add log(π₊/π₋).
    """
    return _lda(X, y, _within(X, y), -1)


@mistake("gaussian_weights", "discriminants-gaussian")
def sum_not_averaged(X: Array, y: Array) -> Hyperplane:
    """The sum in Σ is not divided by n.

    Σ is an average over the points. Without the division, w is n times too short.
    """
    return _lda(X, y, _within(X, y) * len(y))


@mistake("gaussian_weights", "discriminants-gaussian")
def not_inverted(X: Array, y: Array) -> Hyperplane:
    """The difference of the means is multiplied by Σ and not by its inverse.

    A direction in which the classes vary widely should count for less. Solve Σw = μ₊ − μ₋.
    """
    return _lda(X, y, np.linalg.inv(_within(X, y)))


@mistake("gaussian_weights", "discriminants-gaussian")
def means_swapped(X: Array, y: Array) -> Hyperplane:
    """w points towards the negative class.

    The log odds grow towards the positive mean, so the difference is μ₊ − μ₋, in that order.
    """
    return _lda(X, y, -_within(X, y))


@mistake("gaussian_weights", "discriminants-gaussian")
def midpoint_not_halved(X: Array, y: Array) -> Hyperplane:
    """The ½ is missing from b.

    The likelihoods are equal halfway between the means, so the first term is −½wᵀ(μ₊ + μ₋).
    """
    w, b = _lda(X, y, _within(X, y))
    return w, b + _lda(X, y, _within(X, y), 0)[1]


@mistake("gaussian_weights", "discriminants-gaussian", added=True)
def one_mean_for_both(X: Array, y: Array) -> Hyperplane:
    """In Σ, both classes are measured from the mean of the positive class.

    Σ describes the spread within a class, so each point is measured from its own class's mean.
    """
    centred = X - X[y > 0].mean(axis=0)
    return _lda(X, y, centred.T @ centred / len(X))


@mistake("predict_argmax", "discriminants-many")
def no_biases(X: Array, W: Array, b: Array) -> Array:
    """The biases are left out.

    Each class has its own, so they do not cancel from the comparison.
    """
    return np.argmax(X @ W.T, axis=1)


@mistake("predict_argmax", "discriminants-many")
def wrong_axis(X: Array, W: Array, b: Array) -> Array:
    """The maximum is taken over the points and not over the classes.

    X @ W.T + b has a row for each point and a column for each class, so use axis=1.
    """
    return np.argmax(X @ W.T + b, axis=0)


@mistake("predict_argmax", "discriminants-many")
def last_of_a_tie(X: Array, W: Array, b: Array) -> Array:
    """A tie goes to the last class and not to the first.

    In a loop, replace the best so far only when the new value is strictly larger.
    """
    return len(W) - 1 - np.argmax((X @ W.T + b)[:, ::-1], axis=1)


@mistake("predict_argmax", "discriminants-many")
def largest_value(X: Array, W: Array, b: Array) -> Array:
    """It returns the largest discriminant and not its class.

    np.max gives the value, and np.argmax the place where it occurs.
    """
    return np.max(X @ W.T + b, axis=1)


@mistake("predict_argmax", "discriminants-many")
def best_starts_at_zero(X: Array, W: Array, b: Array) -> Array:
    """Class 0 is chosen whenever no discriminant is positive.

    All the discriminants may be negative. Start the best value so far at −∞, and not at 0.
    """
    return np.argmax(np.maximum(X @ W.T + b, 0), axis=1)


def _unbeaten(wins: Array) -> Array:
    return np.where(wins.max(axis=1) == wins.shape[1] - 1, wins.argmax(axis=1), -1)


@mistake("predict_pairwise", "discriminants-many")
def most_votes(X: Array, W: Array, b: Array, M: int) -> Array:
    """The class with the most wins is chosen, even when it has lost a contest.

    A class must win all M − 1 of its contests. Where none does, return −1.
    """
    return count_wins(X @ W.T + b >= 0, M).argmax(axis=1)


@mistake("predict_pairwise", "discriminants-many")
def winners_swapped(X: Array, W: Array, b: Array, M: int) -> Array:
    """Each contest is awarded to the wrong class.

    In the pair (k, l) with k < l, the positive class is k: it wins where f ≥ 0.
    """
    return _unbeaten(count_wins(X @ W.T + b < 0, M))


@mistake("predict_pairwise", "discriminants-many")
def tie_to_the_second(X: Array, W: Array, b: Array, M: int) -> Array:
    """A contest with f = 0 is awarded to the second class.

    A point on the boundary belongs to the positive class, so test f ≥ 0 and not f > 0.
    """
    return _unbeaten(count_wins(X @ W.T + b > 0, M))


@mistake("predict_pairwise", "discriminants-many")
def two_wins(X: Array, W: Array, b: Array, M: int) -> Array:
    """The winner is required to have exactly two wins.

    That is right for the chapter's three classes. In general a class has M − 1 contests.
    """
    wins = count_wins(X @ W.T + b >= 0, M)
    return np.where(wins.max(axis=1) == 2, wins.argmax(axis=1), -1)


@mistake("predict_pairwise", "discriminants-many")
def clear_lead(X: Array, W: Array, b: Array, M: int) -> Array:
    """A class is chosen when it has more wins than any other, even if it lost a contest.

    With five classes or more, that class may have lost one. Require all M − 1 wins.
    """
    wins = count_wins(X @ W.T + b >= 0, M)
    leaders = (wins == wins.max(axis=1, keepdims=True)).sum(axis=1)
    return np.where(leaders == 1, wins.argmax(axis=1), -1)


@mistake("predict_pairwise", "discriminants-many")
def one_win_too_many(X: Array, W: Array, b: Array, M: int) -> Array:
    """No class ever wins.

    A class has no contest with itself, so it needs M − 1 wins and not M.
    """
    return np.full(len(X), -1)


@mistake("predict_pairwise", "discriminants-many", added=True)
def row_from_the_sum(X: Array, W: Array, b: Array, M: int) -> Array:
    """The row of the pair (k, l) is taken to be k + l − 1.

    That fails with more than three classes: (0, 3) and (1, 2) get the same row. Count the pairs
    as you visit them.
    """
    rows = np.add(*np.triu_indices(M, 1)) - 1
    return _unbeaten(count_wins((X @ W.T + b >= 0)[:, rows], M))


@mistake("predict_pairwise", "discriminants-many", added=True)
def pairs_by_second_class(X: Array, W: Array, b: Array, M: int) -> Array:
    """The pairs are visited in the order (0, 1), (0, 2), (1, 2), (0, 3).

    The rows of W have all the pairs of class 0 first, so (0, 3) comes before (1, 2). Let the outer
    loop run over the smaller class.
    """
    first, second = np.triu_indices(M, 1)
    rows = second * (second - 1) // 2 + first
    return _unbeaten(count_wins((X @ W.T + b >= 0)[:, rows], M))


def _products(X: Array) -> Array:
    return X[:, :, None] * X[:, None, :]


@mistake("quadratic_features", "discriminants-basis")
def squares_only(X: Array) -> Array:
    """The products of different features are missing.

    Squares alone cannot solve XOR, which needs x₁x₂. Include xⱼxₖ for every j ≤ k.
    """
    return np.hstack([X, X**2])


@mistake("quadratic_features", "discriminants-basis")
def products_twice(X: Array) -> Array:
    """Each product of two different features appears twice.

    x₁x₂ and x₂x₁ are the same feature. Start the inner loop at j and not at 0.
    """
    return np.hstack([X, _products(X).reshape(len(X), -1)])


@mistake("quadratic_features", "discriminants-basis")
def no_squares(X: Array) -> Array:
    """The squares are missing.

    The pairs are j ≤ k, so start the inner loop at j and not at j + 1.
    """
    return np.hstack([X, _products(X)[:, *np.triu_indices(X.shape[1], 1)]])


@mistake("quadratic_features", "discriminants-basis")
def other_order(X: Array) -> Array:
    """The products are in the wrong order.

    All those that begin with x₁ come first. With three features the order is x₁², x₁x₂, x₁x₃,
    x₂², x₂x₃, x₃².
    """
    return np.hstack([X, _products(X)[:, *np.tril_indices(X.shape[1])]])


@mistake("quadratic_features", "discriminants-basis")
def products_only(X: Array) -> Array:
    """The original features are missing.

    The first d columns are X itself, and the products follow them.
    """
    return _products(X)[:, *np.triu_indices(X.shape[1])]


@mistake("quadratic_features", "discriminants-basis")
def constant_feature(X: Array) -> Array:
    """There is a column of ones.

    The bias b supplies the constant term, so this feature map has none.
    """
    return np.column_stack([np.ones(len(X)), X, products_only(X)])


def _train(
    X: Array, y: Array, passes: int, mistaken: Any = np.less_equal, bias_step: float = 1
) -> tuple[Array, float, int]:
    w, b, updates = np.zeros(X.shape[1]), 0.0, 0
    for _ in range(passes):
        before = updates
        for x, label in zip(X, y, strict=True):
            if mistaken(label * (w @ x + b), 0):
                w, b, updates = w + label * x, b + bias_step * label, updates + 1
        if updates == before:
            break
    return w, b, updates


@mistake("perceptron", "discriminants-perceptron")
def never_starts(X: Array, y: Array, max_passes: int) -> Any:
    """A point with f = 0 is not counted as a mistake.

    At the start f is 0 everywhere, so with a strict test nothing is ever updated. Use ≤ 0.
    """
    return _train(X, y, max_passes, mistaken=np.less)


@mistake("perceptron", "discriminants-perceptron")
def compares_predictions(X: Array, y: Array, max_passes: int) -> Any:
    """A positive point with f = 0 is accepted.

    It would be predicted correctly, but in training a point on the boundary is a mistake whatever
    its label. Test y·f ≤ 0, and do not compare the prediction with the label.
    """
    w, b, updates = np.zeros(X.shape[1]), 0.0, 0
    for i in list(range(len(X))) * max_passes:
        if (w @ X[i] + b >= 0) != (y[i] > 0):
            w, b, updates = w + y[i] * X[i], b + y[i], updates + 1
    return w, b, updates


@mistake("perceptron", "discriminants-perceptron")
def bias_stays_zero(X: Array, y: Array, max_passes: int) -> Any:
    """The bias is never updated.

    The hyperplane then always passes through the origin. Add yᵢ to b whenever you add yᵢxᵢ to w.
    """
    return _train(X, y, max_passes, bias_step=0)


@mistake("perceptron", "discriminants-perceptron")
def one_pass(X: Array, y: Array, max_passes: int) -> Any:
    """It stops after one pass.

    An update can misclassify a point that was right, so keep going until a whole pass makes none.
    """
    return _train(X, y, 1)


@mistake("perceptron", "discriminants-perceptron")
def one_pass_too_many(X: Array, y: Array, max_passes: int) -> Any:
    """It makes one pass more than max_passes allows.

    Count the passes with range(max_passes).
    """
    return _train(X, y, max_passes + 1)


@mistake("perceptron", "discriminants-perceptron")
def one_pass_too_few(X: Array, y: Array, max_passes: int) -> Any:
    """It makes one pass fewer than max_passes allows.

    range(1, max_passes) stops one too early. Count the passes with range(max_passes).
    """
    return _train(X, y, max_passes - 1)


@mistake("perceptron", "discriminants-perceptron")
def starts_again(X: Array, y: Array, max_passes: int) -> Any:
    """A pass ends at its first update.

    After an update, go on to the next point. A pass visits every point, and may update many times.
    """
    w, b, updates = np.zeros(X.shape[1]), 0.0, 0
    for _ in range(max_passes):
        for i in np.flatnonzero(y * (X @ w + b) <= 0)[:1]:
            w, b, updates = w + y[i] * X[i], b + y[i], updates + 1
    return w, b, updates


@mistake("perceptron", "discriminants-perceptron", added=True)
def last_point_decides(X: Array, y: Array, max_passes: int) -> Any:
    """It stops as soon as the last point of a pass needs no update.

    One correct point must not clear the record of earlier updates. Stop only when a whole pass
    makes none.
    """
    w, b, updates = np.zeros(X.shape[1]), 0.0, 0
    for _ in range(max_passes):
        for x, label in zip(X, y, strict=True):
            if wrong := label * (w @ x + b) <= 0:
                w, b, updates = w + label * x, b + label, updates + 1
        if not wrong:
            break
    return w, b, updates


def _quadric(args: tuple[Any, ...], cross: float = 2, scale: float = 1) -> Hyperplane:
    plus, minus = expand(args[0], args[1], args[4]), expand(args[2], args[3], 1 - args[4])
    A, linear, constant = plus[0] - minus[0], plus[1] - minus[1], plus[2] - minus[2]
    return np.append(linear, scale * upper(A * np.where(np.eye(len(A)), 1, cross))), constant


@mistake("quadratic_weights", "discriminants-basis")
def cross_terms_once(*args: Any) -> Hyperplane:
    """The weights of the mixed products are half what they should be.

    In xᵀAx the product x₁x₂ occurs twice, with A₁₂ and with A₂₁. The feature map lists it once,
    so its weight is their sum.
    """
    return _quadric(args, cross=1)


@mistake("quadratic_weights", "discriminants-quadratic")
def no_half(*args: Any) -> Hyperplane:
    """The ½ is missing from the quadratic term.

    The matrix of that term is −½(Σ₊⁻¹ − Σ₋⁻¹).
    """
    return _quadric(args, scale=2)


@mistake("quadratic_weights", "discriminants-quadratic")
def quadratic_sign(*args: Any) -> Hyperplane:
    """The quadratic term has the wrong sign.

    A log density falls away from its mean, so the matrix of that term is −½(Σ₊⁻¹ − Σ₋⁻¹).
    """
    return _quadric(args, scale=-1)


@mistake("quadratic_weights", "discriminants-quadratic")
def no_determinants(*args: Any) -> Hyperplane:
    """The determinants are missing from b.

    A wider Gaussian has a lower peak. The terms −½ log det Σ cancel only when the classes share
    their covariance.
    """
    w, b = _quadric(args)
    return w, b + np.log(np.linalg.det(args[1]) / np.linalg.det(args[3])) / 2


@mistake("quadratic_weights", "discriminants-quadratic")
def determinants_swapped(*args: Any) -> Hyperplane:
    """The determinants enter b with the wrong sign.

    A wider Gaussian has a lower peak, so b holds −½ log det Σ₊ + ½ log det Σ₋.
    """
    w, b = _quadric(args)
    return w, b + np.log(np.linalg.det(args[1]) / np.linalg.det(args[3]))


@mistake("quadratic_weights", "discriminants-quadratic")
def determinants_not_halved(*args: Any) -> Hyperplane:
    """The ½ before log det Σ is missing.

    The density is divided by the square root of the determinant, whose logarithm is ½ log det Σ.
    """
    w, b = _quadric(args)
    return w, b - np.log(np.linalg.det(args[1]) / np.linalg.det(args[3])) / 2


@mistake("quadratic_weights", "discriminants-gaussian")
def linear_terms_halved(*args: Any) -> Hyperplane:
    """The weights of the original features are half what they should be.

    Multiplying out (x − μ)ᵀΣ⁻¹(x − μ) gives two equal cross terms, and that 2 cancels the ½.
    """
    w, b = _quadric(args)
    w[: len(args[0])] /= 2
    return w, b


@mistake("quadratic_weights", "discriminants-bayes")
def priors_left_out(*args: Any) -> Hyperplane:
    """The priors are missing from b.

    The log odds are the log ratio of the likelihoods plus log(π₊/π₋), where π₋ = 1 − π₊.
    """
    return _quadric((*args[:4], 0.5))


@mistake("quadratic_weights", "discriminants-bayes")
def one_prior(*args: Any) -> Hyperplane:
    """b has log π₊ but not log π₋.

    Each discriminant has its own prior, so their difference has log(π₊/π₋), where π₋ = 1 − π₊.
    """
    w, b = _quadric(args)
    return w, b + np.log(1 - args[4])
