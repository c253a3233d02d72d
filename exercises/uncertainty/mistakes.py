"""Known mistakes in the uncertainty exercise, each written as the wrong answer that makes it."""

import math

import numpy as np
from numpy import ndarray as Array

from svmkit.grading import mistake

Pair = tuple[Array, Array]


def inverse(K: Array, noise: float) -> Array:
    return np.linalg.inv(K + noise * np.eye(len(K)))


def moments(B: Array, y: Array, K_new: Array, prior: Array | float) -> Pair:
    """Return the posterior mean and variance, given B = A⁻¹."""
    return K_new @ B @ y, prior - (K_new @ B * K_new).sum(axis=1)


def terms(K: Array, y: Array, noise: float) -> Array:
    """Return the three terms of the log marginal likelihood."""
    B = inverse(K, noise)
    return np.array([-y @ B @ y, np.linalg.slogdet(B)[1], -len(y) * np.log(2 * np.pi)]) / 2


def slopes(K: Array, y: Array, C: float, beta: Array) -> Pair:
    """Return the diagonal of C W, and the right side of Newton's equation."""
    p = 1 / (1 + np.exp(-K @ beta))
    return C * p * (1 - p), C * ((1 + y) / 2 - p) - beta


def solved(product: Array, right: Array) -> Array:
    return np.linalg.solve(np.eye(len(right)) + product, right)


def smallest(scores: Array, j: int) -> float:
    """Return the j-th smallest score, or infinity."""
    return np.sort(scores)[j - 1] if j <= len(scores) else np.inf


def quantile(scores: Array, delta: float) -> float:
    return smallest(scores, math.ceil((len(scores) + 1) * (1 - delta)))


def around(f: Array, half: Array | float) -> Pair:
    return f - half, f + half


@mistake("posterior", "uncertainty-posterior")
def no_noise(K: Array, y: Array, noise: float, K_new: Array, prior: Array) -> Pair:
    """The noise is missing from the matrix.

    The targets have the covariance A = K + σ²I. With K alone, the fit passes through every target.
    """
    return moments(inverse(K, 0), y, K_new, prior)


@mistake("posterior", "uncertainty-posterior")
def noise_squared(K: Array, y: Array, noise: float, K_new: Array, prior: Array) -> Pair:
    """The noise is squared.

    The argument noise is already the variance σ². Add it to the diagonal as it is.
    """
    return moments(inverse(K, noise**2), y, K_new, prior)


@mistake("posterior", "uncertainty-posterior")
def noise_everywhere(K: Array, y: Array, noise: float, K_new: Array, prior: Array) -> Pair:
    """The noise is added to every entry of K.

    The noise at different points is independent, so it belongs only on the diagonal. Use np.eye.
    """
    return moments(inverse(K + noise, 0), y, K_new, prior)


@mistake("posterior", "uncertainty-posterior")
def variance_of_target(K: Array, y: Array, noise: float, K_new: Array, prior: Array) -> Pair:
    """The variance includes the noise.

    That is the variance of a new target. The task asks for the variance of f(x), without σ².
    """
    return moments(inverse(K, noise), y, K_new, prior + noise)


@mistake("posterior", "uncertainty-posterior")
def unit_prior(K: Array, y: Array, noise: float, K_new: Array, prior: Array) -> Pair:
    """The prior variance is taken to be 1.

    That is true for the RBF kernel only. The argument prior holds K(x, x) for each new point.
    """
    return moments(inverse(K, noise), y, K_new, 1)


@mistake("posterior", "uncertainty-posterior")
def standard_deviation(K: Array, y: Array, noise: float, K_new: Array, prior: Array) -> Pair:
    """It returns the standard deviation.

    The task asks for the variance, so take no square root.
    """
    mean, variance = moments(inverse(K, noise), y, K_new, prior)
    return mean, np.sqrt(variance)


@mistake("posterior", "uncertainty-posterior", added=True)
def one_triangular_solve(K: Array, y: Array, noise: float, K_new: Array, prior: Array) -> Pair:
    """The mean uses only one of the two triangular solves.

    With the Cholesky factor L, the matrix is LLᵀ. Solving with L undoes only half of it, and a
    solve with Lᵀ must follow.
    """
    L = np.linalg.cholesky(K + noise * np.eye(len(K)))
    return K_new @ np.linalg.solve(L, y), moments(inverse(K, noise), y, K_new, prior)[1]


@mistake("posterior", "uncertainty-posterior", added=True)
def inverted_twice(K: Array, y: Array, noise: float, K_new: Array, prior: Array) -> Pair:
    """The variance applies the inverse matrix twice.

    If you solve with the whole matrix and then square the result, the inverse is in both factors.
    A sum of squares is right only after a single solve with the Cholesky factor.
    """
    weights = K_new @ inverse(K, noise)
    return weights @ y, prior - (weights**2).sum(axis=1)


@mistake("log_evidence", "uncertainty-evidence")
def no_constant(K: Array, y: Array, noise: float) -> float:
    """The constant term is missing.

    The term −(n/2) log 2π does not affect the best hyperparameters, but it is part of the density.
    """
    return terms(K, y, noise) @ [1, 1, 0]


@mistake("log_evidence", "uncertainty-evidence")
def constant_once(K: Array, y: Array, noise: float) -> float:
    """The constant is not multiplied by n.

    Each of the n targets contributes −½ log 2π.
    """
    return terms(K, y, noise) @ [1, 1, 1 / len(y)]


@mistake("log_evidence", "uncertainty-evidence")
def whole_determinant(K: Array, y: Array, noise: float) -> float:
    """The log determinant is not halved.

    The density is divided by the square root of det A, which gives −½ log det A.
    """
    return terms(K, y, noise) @ [1, 2, 1]


@mistake("log_evidence", "uncertainty-evidence")
def half_twice(K: Array, y: Array, noise: float) -> float:
    """The log determinant is halved twice.

    If A = LLᵀ, the sum of log Lᵢᵢ is already ½ log det A. Do not halve it again.
    """
    return terms(K, y, noise) @ [1, 0.5, 1]


@mistake("log_evidence", "uncertainty-evidence")
def negated(K: Array, y: Array, noise: float) -> float:
    """It returns minus the log marginal likelihood.

    An optimiser minimises that, but the task asks for log p(y) itself.
    """
    return -terms(K, y, noise).sum()


@mistake("log_evidence", "uncertainty-evidence")
def determinant_underflows(K: Array, y: Array, noise: float) -> float:
    """The determinant is too small for a float, and becomes 0.

    It is a product of n eigenvalues. np.linalg.slogdet adds their logarithms instead.
    """
    size = np.log(np.linalg.det(K + noise * np.eye(len(y))))
    return terms(K, y, noise) @ [1, 0, 1] - size / 2


@mistake("leave_one_out", "uncertainty-loo")
def residuals(K: Array, y: Array, noise: float) -> Pair:
    """It returns the residuals in place of the predictions.

    βᵢ / Bᵢᵢ is the target minus its prediction. Subtract it from yᵢ.
    """
    B = inverse(K, noise)
    return B @ y / B.diagonal(), 1 / B.diagonal()


@mistake("leave_one_out", "uncertainty-loo")
def variance_of_f(K: Array, y: Array, noise: float) -> Pair:
    """The variance leaves out the noise.

    The task predicts the target yᵢ, whose variance is that of f(xᵢ) plus σ².
    """
    B = inverse(K, noise)
    return y - B @ y / B.diagonal(), 1 / B.diagonal() - noise


@mistake("leave_one_out", "uncertainty-loo")
def diagonal_of_a(K: Array, y: Array, noise: float) -> Pair:
    """It uses 1 / Aᵢᵢ for Bᵢᵢ.

    The diagonal of the inverse is not the inverse of the diagonal. Invert the whole matrix first.
    """
    diagonal = K.diagonal() + noise
    return y - inverse(K, noise) @ y * diagonal, diagonal


@mistake("leave_one_out", "uncertainty-loo")
def nothing_left_out(K: Array, y: Array, noise: float) -> Pair:
    """Each point is predicted from all the targets, its own included.

    That is the fit on the training set. Prediction i must not depend on yᵢ.
    """
    return moments(inverse(K, noise), y, K, K.diagonal() + noise)


@mistake("newton_step", "uncertainty-logistic")
def step_only(K: Array, y: Array, C: float, beta: Array) -> Array:
    """It returns the step, and not the new β.

    Add the step to β.
    """
    w, right = slopes(K, y, C, beta)
    return solved(w[:, None] * K, right)


@mistake("newton_step", "uncertainty-logistic")
def uphill(K: Array, y: Array, C: float, beta: Array) -> Array:
    """The step is subtracted from β.

    The right side C (t − p) − β already points downhill, so add the step.
    """
    w, right = slopes(K, y, C, beta)
    return beta - solved(w[:, None] * K, right)


@mistake("newton_step", "uncertainty-logistic")
def columns_scaled(K: Array, y: Array, C: float, beta: Array) -> Array:
    """It forms K W in place of W K.

    W K multiplies row i of K by Wᵢᵢ. In NumPy, w * K multiplies the columns; use w[:, None] * K.
    """
    w, right = slopes(K, y, C, beta)
    return beta + solved(w * K, right)


@mistake("newton_step", "uncertainty-logistic")
def signed_labels(K: Array, y: Array, C: float, beta: Array) -> Array:
    """The labels ±1 are compared with the probabilities.

    The slope of the loss is pᵢ − tᵢ, where tᵢ = (1 + yᵢ)/2 is 0 or 1.
    """
    w, right = slopes(K, 2 * y - 1, C, beta)
    return beta + solved(w[:, None] * K, right)


@mistake("newton_step", "uncertainty-logistic")
def no_penalty_gradient(K: Array, y: Array, C: float, beta: Array) -> Array:
    """The gradient of the penalty is missing.

    The right side is C (t − p) − β. Without −β, the step is right only at β = 0.
    """
    w, right = slopes(K, y, C, beta)
    return beta + solved(w[:, None] * K, right + beta)


@mistake("newton_step", "uncertainty-logistic")
def no_c_in_hessian(K: Array, y: Array, C: float, beta: Array) -> Array:
    """C is missing from the matrix.

    C multiplies the loss, so it appears in the Hessian as well as in the gradient.
    """
    w, right = slopes(K, y, C, beta)
    return beta + solved(w[:, None] * K / C, right)


@mistake("conformal_quantile", "uncertainty-conformal")
def m_for_m_plus_one(scores: Array, delta: float) -> float:
    """The rank is computed from m, and not from m + 1.

    The new point's score is one of m + 1. With m, the coverage can fall below 1 − δ.
    """
    return smallest(scores, math.ceil(len(scores) * (1 - delta)))


@mistake("conformal_quantile", "uncertainty-conformal")
def index_from_one(scores: Array, delta: float) -> float:
    """The rank j is used as a Python index.

    The j-th smallest score has the index j − 1. np.quantile at the level j/m with the method
    "higher" is one place too far as well, since it spreads its levels over m − 1 steps.
    """
    return smallest(scores, math.ceil((len(scores) + 1) * (1 - delta)) + 1)


@mistake("conformal_quantile", "uncertainty-conformal")
def interpolated(scores: Array, delta: float) -> float:
    """It interpolates between two scores, as np.quantile does by default.

    The guarantee is for one of the scores themselves. Sort them and take number j.
    """
    return float(np.quantile(scores, 1 - delta))


@mistake("conformal_quantile", "uncertainty-conformal")
def never_infinite(scores: Array, delta: float) -> float:
    """With too few scores, it returns the largest.

    The largest score covers only m / (m + 1). If that is below 1 − δ, return np.inf.
    """
    return min(quantile(scores, delta), scores.max())


@mistake("scaled_intervals", "uncertainty-limits")
def one_width(residuals: Array, spread: Array, delta: float, f: Array, new_spread: Array) -> Pair:
    """Every interval has the same width.

    Divide each absolute residual by its spread to get the score. Then multiply q by each new
    spread.
    """
    return around(f, quantile(abs(residuals), delta))


@mistake("scaled_intervals", "uncertainty-limits")
def signed_scores(
    residuals: Array, spread: Array, delta: float, f: Array, new_spread: Array
) -> Pair:
    """The scores keep the signs of the residuals.

    A large error below the prediction is as bad as one above it. Take the absolute value.
    """
    return around(f, quantile(residuals / spread, delta) * new_spread)


@mistake("scaled_intervals", "uncertainty-limits")
def not_scaled_back(
    residuals: Array, spread: Array, delta: float, f: Array, new_spread: Array
) -> Pair:
    """q is not multiplied by the new point's spread.

    q is measured in units of the spread. Solve |y − f| / s ≤ q for y.
    """
    return around(f, quantile(abs(residuals) / spread, delta))


@mistake("scaled_intervals", "uncertainty-limits")
def scores_not_scaled(
    residuals: Array, spread: Array, delta: float, f: Array, new_spread: Array
) -> Pair:
    """The residuals are not divided by their spreads.

    The calibration points and the new points must have the same kind of score, |y − f| / s.
    """
    return around(f, quantile(abs(residuals), delta) * new_spread)


@mistake("scaled_intervals", "uncertainty-limits")
def ordinary_quantile(
    residuals: Array, spread: Array, delta: float, f: Array, new_spread: Array
) -> Pair:
    """q is the ordinary quantile of the scores.

    np.quantile interpolates, and ignores the new point. Take score number ⌈(m + 1)(1 − δ)⌉.
    """
    return around(f, np.quantile(abs(residuals) / spread, 1 - delta) * new_spread)


@mistake("scaled_intervals", "uncertainty-limits", added=True)
def ranked_before_scaling(
    residuals: Array, spread: Array, delta: float, f: Array, new_spread: Array
) -> Pair:
    """The residuals are ranked before they are divided by their spreads.

    Dividing changes their order. Compute all the scores first, and then choose q among them.
    """
    chosen = abs(abs(residuals) - quantile(abs(residuals), delta)).argmin()
    return around(f, abs(residuals[chosen]) / spread[chosen] * new_spread)
