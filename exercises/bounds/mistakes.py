"""Known mistakes in the bounds exercise, each written as the wrong answer that makes it."""

import numpy as np
from numpy import ndarray as Array

from svmkit.grading import mistake

from .problems import LOSSES

Pair = tuple[float, float]


def forms(K: Array, signs: Array) -> Array:
    """Return σᵀKσ for each row σ."""
    return ((signs @ K) * signs).sum(axis=1)


def shares(limits: Array, delta: float) -> Array:
    j = np.arange(1, len(limits) + 1)
    return delta / (j * (j + 1))


def bounds(margins: Array, BR: Array | float, delta: Array | float) -> Array:
    """Return the margin bound for each row of margins."""
    ramp, n = np.clip(1 - margins, 0, 1).mean(axis=1), margins.shape[1]
    return ramp + 2 * BR / np.sqrt(n) + np.sqrt(np.log(1 / delta) / (2 * n))


def minimiser(eta: Array, loss: str) -> Array:
    if loss == "logistic":
        return np.log(eta / (1 - eta))
    return np.sign(2 * eta - 1) if loss == "hinge" else 2 * eta - 1


@mistake("rademacher_estimate", "bounds-rademacher")
def no_division(values: Array, signs: Array) -> float:
    """The sum over the points is not divided by n.

    The complexity is built from the mean of σᵢf(xᵢ) over the n points, and not from their sum.
    """
    return (signs @ values.T).max(axis=1).mean()


@mistake("rademacher_estimate", "bounds-rademacher")
def absolute_value(values: Array, signs: Array) -> float:
    """An absolute value is taken before the maximum.

    Some authors define it so, but this book does not. It would add −f to the class for every f.
    """
    return abs(signs @ values.T).max(axis=1).mean() / values.shape[1]


@mistake("rademacher_estimate", "bounds-rademacher")
def mean_before_maximum(values: Array, signs: Array) -> float:
    """It averages over the sign vectors first, and takes the maximum afterwards.

    The function is chosen after the signs are seen, so each sign vector has its own best function.
    Take the maximum first.
    """
    return (signs @ values.T).mean(axis=0).max() / values.shape[1]


@mistake("rademacher_estimate", "bounds-rademacher")
def best_signs(values: Array, signs: Array) -> float:
    """It finds the best sign vector for each function.

    It should find the best function for each sign vector. Take the maximum along the other axis.
    """
    return (signs @ values.T).max(axis=0).mean() / values.shape[1]


@mistake("rademacher_estimate", "bounds-rademacher")
def overall_maximum(values: Array, signs: Array) -> float:
    """It returns the largest value over all the sign vectors.

    The maximum is over the functions only. Over the sign vectors, take the mean.
    """
    return (signs @ values.T).max() / values.shape[1]


@mistake("rademacher_estimate", "bounds-rademacher")
def divides_by_functions(values: Array, signs: Array) -> float:
    """It divides by the number of functions.

    len(values) counts the rows, which are functions. The number of points is values.shape[1].
    """
    return (signs @ values.T).max(axis=1).mean() / len(values)


@mistake("rademacher_estimate", "bounds-rademacher")
def sums_over_draws(values: Array, signs: Array) -> float:
    """The results for the sign vectors are added up.

    An expectation is estimated by their mean, so divide by the number of sign vectors too.
    """
    return (signs @ values.T).max(axis=1).sum() / values.shape[1]


@mistake("trace_bound", "bounds-ball")
def root_of_mean(K: Array, B: float, signs: Array) -> Pair:
    """The square root is taken after the mean over the sign vectors.

    That is the step which turns the complexity into its upper bound. The estimate needs the root of
    each σᵀKσ first, and then the mean.
    """
    return B * np.sqrt(forms(K, signs).mean()) / len(K), B * np.sqrt(K.trace()) / len(K)


@mistake("trace_bound", "bounds-ball")
def squared_length(K: Array, B: float, signs: Array) -> Pair:
    """The estimate has no square root.

    σᵀKσ is the squared length of Σ σᵢφ(xᵢ), and the Cauchy–Schwarz inequality gives its length.
    """
    return B * forms(K, signs).mean() / len(K), B * np.sqrt(K.trace()) / len(K)


@mistake("trace_bound", "bounds-ball")
def rows_as_features(K: Array, B: float, signs: Array) -> Pair:
    """The rows of K are used as the feature vectors.

    The squared length of Kσ is σᵀK²σ. That of Σ σᵢφ(xᵢ) is σᵀKσ.
    """
    return B * np.sqrt(forms(K @ K, signs)).mean() / len(K), B * np.sqrt(K.trace()) / len(K)


@mistake("trace_bound", "bounds-ball")
def unit_ball(K: Array, B: float, signs: Array) -> Pair:
    """The limit B is left out.

    The best w has length B, so both numbers are proportional to B.
    """
    return np.sqrt(forms(K, signs)).mean() / len(K), np.sqrt(K.trace()) / len(K)


@mistake("trace_bound", "bounds-ball")
def n_under_the_root(K: Array, B: float, signs: Array) -> Pair:
    """In the bound, n is under the square root.

    The bound is B √(tr K) / n. It falls like 1/√n only because the trace grows like n.
    """
    return B * np.sqrt(forms(K, signs)).mean() / len(K), B * np.sqrt(K.trace() / len(K))


@mistake("trace_bound", "bounds-ball")
def sum_of_all_entries(K: Array, B: float, signs: Array) -> Pair:
    """The bound adds up every entry of K.

    For i ≠ j the mean of σᵢσⱼ is zero, so only the diagonal remains.
    """
    return B * np.sqrt(forms(K, signs)).mean() / len(K), B * np.sqrt(K.sum()) / len(K)


@mistake("trace_bound", "bounds-ball")
def unit_diagonal(K: Array, B: float, signs: Array) -> Pair:
    """The bound assumes that K(x, x) = 1.

    That gives B/√n, which is right for the RBF kernel only. In general, use the trace.
    """
    return B * np.sqrt(forms(K, signs)).mean() / len(K), B / np.sqrt(len(K))


@mistake("trace_bound", "bounds-ball")
def largest_diagonal(K: Array, B: float, signs: Array) -> Pair:
    """The bound uses the largest entry of the diagonal.

    BR/√n is a true bound, but a weaker one. The task asks for the one with the trace.
    """
    estimate = B * np.sqrt(forms(K, signs)).mean() / len(K)
    return estimate, B * np.sqrt(K.diagonal().max() / len(K))


@mistake("trace_bound", "bounds-ball", added=True)
def divided_by_draws(K: Array, B: float, signs: Array) -> Pair:
    """The estimate is divided by the number of sign vectors, and not by n.

    The mean already allows for the number of sign vectors. n is the number of points, which is
    the length of one row of signs.
    """
    return B * np.sqrt(forms(K, signs)).mean() / len(signs), B * np.sqrt(K.trace()) / len(K)


@mistake("trace_bound", "bounds-ball", added=True)
def limit_under_the_root(K: Array, B: float, signs: Array) -> Pair:
    """In the bound, B is under the square root.

    B limits ‖w‖, and not its square. Doubling B doubles every f, and so doubles the bound.
    """
    return B * np.sqrt(forms(K, signs)).mean() / len(K), np.sqrt(B * K.trace()) / len(K)


@mistake("trace_bound", "bounds-ball", added=True)
def different_draws_paired(K: Array, B: float, signs: Array) -> Pair:
    """The estimate pairs each sign vector with all the others.

    A squared length has the same σ on both sides of K. In signs @ K @ signs.T, only the
    diagonal has that form.
    """
    return B * np.sqrt(abs(signs @ K @ signs.T)).mean() / len(K), B * np.sqrt(K.trace()) / len(K)


@mistake("trace_bound", "bounds-ball", added=True)
def half_of_the_pairs(K: Array, B: float, signs: Array) -> Pair:
    """The sum for σᵀKσ covers only one triangle of K.

    Each pair of different points occurs twice in that sum, as (i, j) and as (j, i).
    """
    lengths = np.sqrt(np.maximum(forms(np.tril(K), signs), 0))
    return B * lengths.mean() / len(K), B * np.sqrt(K.trace()) / len(K)


@mistake("ramp_loss", "bounds-ramp")
def hinge(f: Array, y: Array, rho: float) -> Array:
    """The loss is not limited to 1.

    That is the hinge loss. The ramp loss is 1 for every negative margin, however large the error
    is.
    """
    return np.maximum(0, 1 - y * f / rho)


@mistake("ramp_loss", "bounds-ramp")
def negative_loss(f: Array, y: Array, rho: float) -> Array:
    """The loss goes below zero.

    A point whose margin is above ρ has a loss of exactly 0.
    """
    return np.minimum(1, 1 - y * f / rho)


@mistake("ramp_loss", "bounds-ramp")
def no_labels(f: Array, y: Array, rho: float) -> Array:
    """The labels are not used.

    The loss is a function of the margin y f(x), and not of f(x).
    """
    return np.clip(1 - f / rho, 0, 1)


@mistake("ramp_loss", "bounds-ramp")
def no_threshold(f: Array, y: Array, rho: float) -> Array:
    """The threshold ρ is not used.

    The loss reaches 0 at the margin ρ, so divide the margin by ρ.
    """
    return np.clip(1 - y * f, 0, 1)


@mistake("ramp_loss", "bounds-ramp")
def times_threshold(f: Array, y: Array, rho: float) -> Array:
    """The margin is multiplied by ρ.

    The loss must reach 0 when the margin equals ρ, so divide by ρ.
    """
    return np.clip(1 - y * f * rho, 0, 1)


@mistake("ramp_loss", "bounds-ramp")
def shifted_ramp(f: Array, y: Array, rho: float) -> Array:
    """The ramp is moved to ρ, and keeps a slope of −1.

    It must fall from 1 at the margin 0 to 0 at the margin ρ, so its slope is −1/ρ.
    """
    return np.clip(rho - y * f, 0, 1)


@mistake("ramp_loss", "bounds-ramp")
def step(f: Array, y: Array, rho: float) -> Array:
    """Every point with a margin below ρ has a loss of 1.

    That counts the margin violations. Between 0 and ρ the ramp loss falls along a straight line.
    """
    return 1.0 * (y * f < rho)


@mistake("ramp_loss", "bounds-ramp", added=True)
def overwritten_margins(f: Array, y: Array, rho: float) -> Array:
    """A misclassified point gets the loss that belongs to a margin of 1 or more.

    This happens when margins and losses share one array: a loss that was set to 1 is then read
    as a large margin. Make every test on the original margins.
    """
    margins = np.where(y * f <= 0, 1, y * f)
    return np.where(margins >= rho, 0, np.minimum(1, 1 - y * f / rho))


@mistake("ramp_loss", "bounds-ramp", added=True)
def slope_not_scaled(f: Array, y: Array, rho: float) -> Array:
    """Between 0 and ρ the loss is 1 minus the margin.

    The ramp must reach 0 exactly at ρ, so its slope depends on ρ.
    """
    return np.select([y * f <= 0, y * f >= rho], [1, 0], 1 - y * f)


@mistake("ramp_loss", "bounds-ramp", added=True)
def distance_to_rho(f: Array, y: Array, rho: float) -> Array:
    """Between 0 and ρ the loss is ρ minus the margin.

    That is ρ times too large: the ramp must start from 1 where the margin is 0.
    """
    return np.select([y * f <= 0, y * f >= rho], [1, 0], rho - y * f)


@mistake("union_over_norms", "bounds-norms")
def whole_delta(margins: Array, norm: float, R: float, limits: Array, delta: float) -> Array:
    """Every bound is given the whole of δ.

    Then each holds with probability 1 − δ, but they need not hold together. Bound j gets δ/(j(j +
    1)).
    """
    return bounds(np.outer(limits / norm, margins), limits * R, delta)


@mistake("union_over_norms", "bounds-norms")
def equal_shares(margins: Array, norm: float, R: float, limits: Array, delta: float) -> Array:
    """δ is shared equally among the limits.

    That is valid for a finite list, but the task asks for δ/(j(j + 1)), which also works for an
    infinite one.
    """
    return bounds(np.outer(limits / norm, margins), limits * R, delta / len(limits))


@mistake("union_over_norms", "bounds-norms")
def shares_by_limit(margins: Array, norm: float, R: float, limits: Array, delta: float) -> Array:
    """The share of δ is computed from the limit, and not from its position j.

    The shares δ/(j(j + 1)) add up to at most δ because j runs through 1, 2, 3 and so on.
    """
    return bounds(np.outer(limits / norm, margins), limits * R, delta / limits / (limits + 1))


@mistake("union_over_norms", "bounds-norms")
def not_rescaled(margins: Array, norm: float, R: float, limits: Array, delta: float) -> Array:
    """The margins are not rescaled.

    When w is rescaled to length B, every margin is multiplied by B/‖w‖.
    """
    return bounds(np.array([margins]), limits * R, shares(limits, delta))


@mistake("union_over_norms", "bounds-norms")
def not_normalised(margins: Array, norm: float, R: float, limits: Array, delta: float) -> Array:
    """The margins are multiplied by B, but not divided by ‖w‖.

    That gives w the length B‖w‖. The factor that gives it the length B is B/‖w‖.
    """
    return bounds(np.outer(limits, margins), limits * R, shares(limits, delta))


@mistake("union_over_norms", "bounds-norms")
def rescaled_backwards(margins: Array, norm: float, R: float, limits: Array, delta: float) -> Array:
    """The margins are multiplied by ‖w‖/B.

    A longer w has larger functional margins, so the factor is B/‖w‖.
    """
    return bounds(np.outer(norm / limits, margins), limits * R, shares(limits, delta))


@mistake("union_over_norms", "bounds-norms")
def measured_norm(margins: Array, norm: float, R: float, limits: Array, delta: float) -> Array:
    """The complexity term uses ‖w‖ in place of the limit.

    The complexity belongs to the class, which was fixed in advance. It is 2BR/√n.
    """
    return bounds(np.outer(limits / norm, margins), norm * R, shares(limits, delta))


@mistake("union_over_norms", "bounds-norms")
def no_radius(margins: Array, norm: float, R: float, limits: Array, delta: float) -> Array:
    """The radius R is left out.

    The complexity term is 2BR/√n. A norm means nothing without the scale of the inputs.
    """
    return bounds(np.outer(limits / norm, margins), limits, shares(limits, delta))


@mistake("union_over_norms", "bounds-norms")
def no_two(margins: Array, norm: float, R: float, limits: Array, delta: float) -> Array:
    """The complexity term lacks its factor 2.

    Symmetrisation gives one Rademacher complexity for the sample and one for the ghost sample.
    """
    return bounds(np.outer(limits / norm, margins), limits * R / 2, shares(limits, delta))


@mistake("conditional_minimiser", "bounds-hinge")
def classes_swapped(eta: Array, loss: str) -> Array:
    """η is taken as the probability of the label −1.

    It is the probability of +1, so it multiplies ℓ(t), and 1 − η multiplies ℓ(−t).
    """
    return minimiser(1 - eta, loss)


@mistake("conditional_minimiser", "bounds-hinge")
def least_value(eta: Array, loss: str) -> Array:
    """It returns the least conditional risk.

    The task asks for the value of t at which that least risk is reached.
    """
    t = minimiser(eta, loss)
    return eta * LOSSES[loss](t) + (1 - eta) * LOSSES[loss](-t)


@mistake("conditional_minimiser", "bounds-hinge")
def hinge_as_mean(eta: Array, loss: str) -> Array:
    """For the hinge loss it returns 2η − 1.

    Between −1 and 1 the conditional hinge risk is a straight line, so it is least at one end.
    """
    return 2 * eta - 1 if loss == "hinge" else minimiser(eta, loss)


@mistake("conditional_minimiser", "bounds-hinge")
def hinge_as_boolean(eta: Array, loss: str) -> Array:
    """For the hinge loss it returns 0 where −1 is right.

    A comparison gives True or False, which count as 1 and 0. The labels are +1 and −1.
    """
    return 1.0 * (eta > 0.5) if loss == "hinge" else minimiser(eta, loss)


@mistake("conditional_minimiser", "bounds-hinge")
def squared_as_sign(eta: Array, loss: str) -> Array:
    """The squared hinge loss is given the minimiser of the hinge loss.

    Between −1 and 1 its conditional risk is a parabola. Set the derivative to zero.
    """
    return minimiser(eta, "hinge" if loss == "squared hinge" else loss)


@mistake("conditional_minimiser", "bounds-hinge")
def half_log_odds(eta: Array, loss: str) -> Array:
    """For the logistic loss it returns half the log odds.

    That is the minimiser for the exponential loss. Differentiate log(1 + exp(−t)) again.
    """
    return minimiser(eta, loss) / (2 if loss == "logistic" else 1)


@mistake("conditional_minimiser", "bounds-hinge")
def only_between_the_margins(eta: Array, loss: str) -> Array:
    """It looks for t only between −1 and 1.

    The logistic loss keeps falling beyond 1, so its minimiser can lie outside that interval.
    """
    return np.clip(minimiser(eta, loss), -1, 1)


@mistake("conditional_minimiser", "bounds-hinge", added=True)
def only_up_to_two(eta: Array, loss: str) -> Array:
    """The result is limited to the range from −2 to 2.

    The minimiser of the logistic loss grows without limit as η approaches 0 or 1. A search in
    such a short range misses it.
    """
    return minimiser(eta, loss).clip(-2, 2)


@mistake("l1_rademacher", "bounds-ball")
def euclidean_ball(X: Array, B: float, signs: Array) -> float:
    """It finds the complexity of the Euclidean ball.

    The Cauchy–Schwarz inequality is not tight here, because the w that attains it is outside this
    smaller class.
    """
    return B * np.linalg.norm(signs @ X, axis=1).mean() / len(X)


@mistake("l1_rademacher", "bounds-ball")
def same_norm(X: Array, B: float, signs: Array) -> float:
    """It adds up the absolute values of the entries of Σ σᵢxᵢ.

    That needs every weight to be ±B. Here B limits the total of the absolute weights, so ask which
    feature should get it.
    """
    return B * abs(signs @ X).sum(axis=1).mean() / len(X)


@mistake("l1_rademacher", "bounds-ball")
def positive_weights(X: Array, B: float, signs: Array) -> float:
    """The weights are never negative.

    A large negative entry of Σ σᵢxᵢ is as useful as a large positive one, since its weight can be
    −B. Take the absolute values first, and then the largest of them.
    """
    return B * (signs @ X).max(axis=1).mean() / len(X)


@mistake("l1_rademacher", "bounds-ball")
def one_feature_for_all(X: Array, B: float, signs: Array) -> float:
    """One feature is chosen for all the sign vectors.

    w is chosen after the signs are seen, so take the maximum before the mean.
    """
    return B * abs(signs @ X).mean(axis=0).max() / len(X)


@mistake("l1_rademacher", "bounds-ball")
def maximum_over_signs(X: Array, B: float, signs: Array) -> float:
    """It finds the best sign vector for each feature.

    It should find the best feature for each sign vector. Take the maximum along the other axis.
    """
    return B * abs(signs @ X).max(axis=0).mean() / len(X)


@mistake("l1_rademacher", "bounds-ball")
def limit_of_one(X: Array, B: float, signs: Array) -> float:
    """The limit B is left out.

    The absolute values of the best weights add up to B, so the result is proportional to B.
    """
    return abs(signs @ X).max(axis=1).mean() / len(X)


@mistake("l1_rademacher", "bounds-ball")
def sum_over_points(X: Array, B: float, signs: Array) -> float:
    """The sum over the points is not divided by n.

    The complexity is built from the mean of σᵢf(xᵢ) over the n points.
    """
    return B * abs(signs @ X).max(axis=1).mean()
