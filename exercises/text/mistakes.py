"""Known mistakes in the exercise on text, each written as the wrong answer that makes it."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray as Array

from svmkit.grading import mistake


def _parse(fields: list[str], d: int, first: int = 1) -> tuple[float, Array]:
    x = np.zeros(d)
    for field in fields[1:]:
        index, value = field.split(":")
        x[int(index) - first] = float(value)
    return float(fields[0]), x


def _one_place_late(returned: Any, line: str, d: int) -> bool:
    return np.allclose(np.ravel(returned[1]), _parse(line.partition("#")[0].split(), d, first=0)[1])


@mistake(
    "parse_line",
    "text-sparse",
    raises="out of bounds for axis|assignment index out of",
    sign=_one_place_late,
    specific=True,
)
def counted_from_zero(line: str, d: int) -> tuple[float, Array]:
    """The index is used as it stands.

    The file counts features from 1 and Python counts from 0, so index j belongs in x[j - 1].
    """
    return _parse(line.partition("#")[0].split(), d, first=0)


@mistake("parse_line", "text-sparse")
def comment_read(line: str, d: int) -> tuple[float, Array]:
    """The comment is read as data.

    Cut the line at its first # before you split it. What follows may even look like a feature.
    """
    return _parse(
        [f for k, f in enumerate(line.replace("#", " ").split()) if k == 0 or ":" in f], d
    )


@mistake("parse_line", "text-sparse", raises=r"values to unpack \(expected 2, got 1", specific=True)
def not_a_feature(line: str, d: int) -> tuple[float, Array]:
    """Something with no colon in it is taken for a feature.

    It may be part of a comment: cut the line at its first # before you split it. Or it may be the
    empty text between two spaces: split() with no argument takes any run of white space as one gap.
    """
    return _parse(line.split(" "), d)


@mistake(
    "parse_line",
    "text-sparse",
    raises=r"invalid literal for int\(\).*'[-+]?\d+\.\d+'",
    specific=True,
)
def whole_label(line: str, d: int) -> tuple[float, Array]:
    """A label or a value is read with int.

    Only the indices are sure to be whole numbers. In a file for regression the label is real.
    """
    return int(line.split()[0]), _parse(line.partition("#")[0].split(), d)[1]


@mistake("parse_line", "text-sparse")
def array_of_integers(line: str, d: int) -> tuple[float, Array]:
    """The values lose their fractions.

    An array that is made from integers holds only integers. Start from np.zeros(d).
    """
    label, x = _parse(line.partition("#")[0].split(), d)
    return label, np.trunc(x)


@mistake("parse_line", "text-sparse", added=True)
def only_digits_matched(line: str, d: int) -> tuple[float, Array]:
    """A value is read only as far as it has digits and points.

    A value may have a minus sign or an exponent. Split the field at its colon, and let float read
    the rest.
    """
    label, _, rest = line.partition("#")[0].strip().replace("\t", " ").partition(" ")
    return _parse([label, *re.findall(r"\d+:[\d.]+", rest)], d)


def _idf(n: int, n_j: Array) -> Array:
    return np.log(n / np.where(n_j > 0, n_j, n))


def _weights(training: Array) -> Array:
    return _idf(len(training), (training > 0).sum(axis=0))


def _unit(t: Array, order: int = 2) -> Array:
    return t / np.maximum(np.linalg.norm(t, order, axis=1, keepdims=True), 1e-12)


@mistake("tfidf", "text-tfidf")
def weights_from_new_stories(training: Array, counts: Array) -> Array:
    """The weights are taken from the stories being transformed.

    Both n and nⱼ belong to the training stories. Otherwise a story's vector would depend on the
    others that came with it.
    """
    return _unit(counts * _weights(counts))


@mistake("tfidf", "text-tfidf")
def occurrences_not_stories(training: Array, counts: Array) -> Array:
    """nⱼ counts occurrences and not stories.

    A story that uses a stem five times adds 1 to nⱼ. Sum training > 0, and not training.
    """
    return _unit(counts * _idf(len(training), training.sum(axis=0)))


@mistake("tfidf", "text-tfidf")
def smoothed(training: Array, counts: Array) -> Array:
    """This is scikit-learn's formula.

    It uses 1 + log((1 + n)/(1 + nⱼ)). Ours is log(n/nⱼ), which is 0 for a stem in every story.
    """
    return _unit(counts * (1 + np.log((1 + len(training)) / (1 + (training > 0).sum(axis=0)))))


@mistake("tfidf", "text-tfidf")
def not_normalised(training: Array, counts: Array) -> Array:
    """The rows are not scaled to length 1.

    Without that step a long story has a large inner product with everything.
    """
    return counts * _weights(training)


@mistake("tfidf", "text-tfidf")
def normalised_first(training: Array, counts: Array) -> Array:
    """The rows are scaled before they are weighted.

    Weighting changes their lengths again. Divide by the length last.
    """
    return _unit(counts) * _weights(training)


@mistake("tfidf", "text-tfidf")
def divided_by_the_sum(training: Array, counts: Array) -> Array:
    """Each row is divided by its sum.

    Inner products are cosines only if we divide by the Euclidean length, √(Σ tⱼ²).
    """
    return _unit(counts * _weights(training), order=1)


@mistake("tfidf", "text-tfidf", sign=lambda x, *_: not np.isfinite(x).all())
def divided_by_zero(training: Array, counts: Array) -> Array:
    """Something is divided by zero.

    A stem in no training story has nⱼ = 0, and should get weight 0. A story with no weighted stem
    has length 0, and should stay as it is.
    """
    with np.errstate(all="ignore"):
        t = counts * np.log(len(training) / (training > 0).sum(axis=0))
        return t / np.linalg.norm(t, axis=1, keepdims=True)


@mistake("tfidf", "text-tfidf")
def n_from_new_stories(training: Array, counts: Array) -> Array:
    """n is taken to be the number of stories being transformed.

    It is the number of training stories, so that nⱼ/n is a fraction of them.
    """
    return _unit(counts * _idf(len(counts), (training > 0).sum(axis=0)))


@mistake("tfidf", "text-tfidf")
def unseen_stem_counted_once(training: Array, counts: Array) -> Array:
    """A stem in no training story is given nⱼ = 1.

    That avoids the division by zero, but gives the stem the greatest weight. It should have none.
    """
    return _unit(counts * _idf(len(training), np.maximum((training > 0).sum(axis=0), 1)))


@mistake("tfidf", "text-tfidf")
def no_logarithm(training: Array, counts: Array) -> Array:
    """The logarithm is missing.

    The weight is log(n/nⱼ), which is 0 for a stem in every story.
    """
    return _unit(counts * np.exp(_weights(training)) * training.any(axis=0))


def _descend(X: Array, y: Array, C: float, order: Array, *, fault: str) -> tuple[Array, Array]:
    alpha, w = np.zeros(len(y)), np.zeros(X.shape[1])
    for i in order:
        G = (1 if fault == "gradient" else y[i]) * (w @ X[i]) - 1
        if fault == "downhill":
            G = -G
        peak = alpha[i] - G / (X[i] @ X[i]) ** {"one": 0, "norm": 0.5}.get(fault, 1)
        new = np.clip(peak, 0, np.inf if fault == "ceiling" else C)
        change = {"whole": new, "unclipped": peak - alpha[i], "stale": 0}.get(fault, new - alpha[i])
        alpha[i] = new
        w += change * (1 if fault == "label" else y[i]) * X[i]
    return alpha, w


@mistake("coordinate_descent", "text-descent")
def no_ceiling(*args: Any) -> tuple[Array, Array]:
    """The step is not clipped at C.

    The box constraint is 0 ≤ αᵢ ≤ C. Without the upper bound this solves the hard-margin problem.
    """
    return _descend(*args, fault="ceiling")


@mistake("coordinate_descent", "text-descent")
def no_curvature(*args: Any) -> tuple[Array, Array]:
    """The gradient is not divided by the curvature.

    The maximum of the parabola is at δ = −Gᵢ/‖xᵢ‖². These rows do not have length 1.
    """
    return _descend(*args, fault="one")


@mistake("coordinate_descent", "text-descent")
def curvature_not_squared(*args: Any) -> tuple[Array, Array]:
    """The gradient is divided by the length of xᵢ, and not by its square.

    The curvature is Qᵢᵢ = xᵢᵀxᵢ.
    """
    return _descend(*args, fault="norm")


@mistake("coordinate_descent", "text-descent")
def whole_multiplier_added(*args: Any) -> tuple[Array, Array]:
    """w gains the whole new multiplier, and not its change.

    w already holds the old αᵢyᵢxᵢ. The two agree only on the first visit to a point.
    """
    return _descend(*args, fault="whole")


@mistake("coordinate_descent", "text-descent")
def unclipped_change(*args: Any) -> tuple[Array, Array]:
    """w moves by the step as it was before clipping.

    Then w is no longer Σ αᵢyᵢxᵢ. Use the change that αᵢ really made.
    """
    return _descend(*args, fault="unclipped")


@mistake("coordinate_descent", "text-descent")
def w_never_moves(*args: Any) -> tuple[Array, Array]:
    """w never moves.

    If αᵢ is overwritten before its change is worked out, that change is always 0.
    """
    return _descend(*args, fault="stale")


@mistake("coordinate_descent", "text-descent")
def no_label_in_w(*args: Any) -> tuple[Array, Array]:
    """The label is missing from the update of w.

    Since w = Σ αᵢyᵢxᵢ, a negative story must be subtracted.
    """
    return _descend(*args, fault="label")


@mistake("coordinate_descent", "text-descent")
def no_label_in_the_gradient(*args: Any) -> tuple[Array, Array]:
    """The label is missing from the gradient.

    Gᵢ = yᵢwᵀxᵢ − 1 is the amount by which the point's functional margin exceeds 1.
    """
    return _descend(*args, fault="gradient")


@mistake("coordinate_descent", "text-descent")
def downhill(*args: Any) -> tuple[Array, Array]:
    """The step has the wrong sign, so α never leaves 0.

    G is the gradient of −D. The maximum is at αᵢ − Gᵢ/‖xᵢ‖², where Gᵢ = yᵢwᵀxᵢ − 1.
    """
    return _descend(*args, fault="downhill")


@mistake("coordinate_descent", "text-descent", added=True)
def curvature_of_squared_hinge(X: Array, y: Array, C: float, order: Array) -> tuple[Array, Array]:
    """The curvature has an extra term 1/(2C).

    That term belongs to the squared hinge loss. With the ordinary hinge loss, it makes each step
    stop before the best value.
    """
    alpha = np.zeros(len(y))
    for i in order:
        G = y[i] * (alpha * y) @ X @ X[i] - 1
        alpha[i] = np.clip(alpha[i] - G / (X[i] @ X[i] + 0.5 / C), 0, C)
    return alpha, (alpha * y) @ X


@mistake("coordinate_descent", "text-descent", added=True)
def change_is_clipped(X: Array, y: Array, C: float, order: Array) -> tuple[Array, Array]:
    """The change in αᵢ is clipped to [0, C], and not its new value.

    A multiplier can then never fall, and may rise above C. Add the step first, and clip the sum.
    """
    alpha = np.zeros(len(y))
    for i in order:
        G = y[i] * (alpha * y) @ X @ X[i] - 1
        alpha[i] += np.clip(-G / (X[i] @ X[i]), 0, C)
    return alpha, (alpha * y) @ X


def _study(
    A: Array,
    y: Array,
    B: Array,
    y_B: Array,
    prices: list[float],
    train: Callable[..., Any],
    *,
    fault: str = "",
) -> Array:
    def spread(M: Array) -> Array:
        return M.std(axis=0) + (M.std(axis=0) == 0)

    def size(M: Array) -> float:
        lengths = np.linalg.norm(M, axis=1)
        if fault == "root":
            return np.mean(lengths**2)
        return lengths.mean() if fault == "mean" else np.sqrt(np.mean(lengths**2))

    def grams(P: Array, R: Array) -> list[Array]:
        gamma = 1 if fault == "half" else 0.5
        squared = ((P[:, None] - R) ** 2).sum(axis=2)
        return [P @ R.T, (1 + P @ R.T) ** 2, np.exp(-gamma * squared)]

    errors = []
    standard = A / spread(A), B / spread(B if fault == "spread" else A)
    for P, R in [(A, B), standard, (_unit(A), _unit(B))]:
        if fault != "unscaled":
            P, R = P / size(P), R / size(R if fault == "size" else P)
        for K, K_B in zip(grams(P, P), grams(R, P), strict=True):
            for alpha, b in (train(K, y, C) for C in prices):
                f = K_B @ (alpha if fault == "labels" else alpha * y) + (fault != "bias") * b
                errors.append(np.sum(np.where(f >= 0, 1, -1) != y_B))
    return np.reshape(errors, (3, 3, -1))


@mistake("study", "text-study")
def own_spread(*args: Any) -> Array:
    """The validation stories are scaled by their own standard deviations.

    A scaling is part of the model. Learn it from the training stories, and apply it to both.
    """
    return _study(*args, fault="spread")


@mistake("study", "text-study")
def own_size(*args: Any) -> Array:
    """The validation stories are divided by their own typical length.

    The number s comes from the training stories, and both sets are divided by that same s.
    """
    return _study(*args, fault="size")


@mistake("study", "text-study")
def not_rescaled(*args: Any) -> Array:
    """The last step of each scaling, the division by s, is missing.

    Without it the same C and the same kernel mean something different for each scaling.
    """
    return _study(*args, fault="unscaled")


@mistake("study", "text-study")
def mean_length(*args: Any) -> Array:
    """s is the mean length of the rows.

    Average the squared lengths first, and take the square root last.
    """
    return _study(*args, fault="mean")


@mistake("study", "text-study")
def training_errors(A: Array, y: Array, B: Array, y_B: Array, *rest: Any) -> Array:
    """These are the errors on the training stories.

    With more stems than stories, almost any SVM fits those. Count on the validation stories.
    """
    return _study(A, y, A, y, *rest)


@mistake("study", "text-study")
def rates(*args: Any) -> Array:
    """These are error rates.

    The task asks for the number of errors: take the sum where you took the mean.
    """
    return _study(*args) / len(args[3])


@mistake("study", "kernels-trick")
def no_labels(*args: Any) -> Array:
    """The labels are missing from the decision function.

    The multipliers are never negative, and f(x) = Σ αᵢyᵢK(xᵢ, x) + b.
    """
    return _study(*args, fault="labels")


@mistake("study", "kernels-trick")
def no_bias(*args: Any) -> Array:
    """The bias is missing from the decision function.

    train returns b as well as α, and f(x) = Σ αᵢyᵢK(xᵢ, x) + b.
    """
    return _study(*args, fault="bias")


@mistake("study", "text-study")
def no_root(*args: Any) -> Array:
    """The rows are divided by s², and not by s.

    Take the square root of the mean squared length.
    """
    return _study(*args, fault="root")


@mistake("study", "text-study")
def no_half(*args: Any) -> Array:
    """The ½ is missing from the RBF kernel.

    The table's kernel has γ = ½.
    """
    return _study(*args, fault="half")


def _semantic(X: Array, A: Array, B: Array, kept: slice, power: int = 0) -> Array:
    _, sigma, Vt = np.linalg.svd(X, full_matrices=False)
    V = Vt[kept].T * sigma[kept] ** power
    return A @ V @ V.T @ B.T


@mistake("semantic_kernel", "text-lsa")
def centred(X: Array, A: Array, B: Array, k: int) -> Array:
    """The corpus is centred.

    That is principal component analysis. Latent semantic analysis decomposes X as it is.
    """
    return _semantic(X - X.mean(axis=0), A, B, slice(k))


@mistake("semantic_kernel", "text-lsa")
def smallest_directions(X: Array, A: Array, B: Array, k: int) -> Array:
    """The k least important directions are kept.

    np.linalg.svd lists the largest first, but np.linalg.eigh lists the smallest first.
    """
    V = np.linalg.eigh(X.T @ X)[1][:, :k]
    return A @ V @ V.T @ B.T


@mistake("semantic_kernel", "text-lsa")
def columns_of_vt(X: Array, A: Array, B: Array, k: int) -> Array:
    """The directions are read from the columns of Vᵀ.

    np.linalg.svd returns V already transposed, so the singular vectors are its rows: Vt[:k].
    """
    V = np.linalg.svd(X)[2][:, :k]
    return A @ V @ V.T @ B.T


@mistake("semantic_kernel", "text-lsa")
def multiplied_by_sigma(X: Array, A: Array, B: Array, k: int) -> Array:
    """The coordinates are multiplied by the singular values.

    The feature map is the plain projection Vₖᵀx. If you work from the Gram matrix, uₘᵀXx must be
    divided by σₘ.
    """
    return _semantic(X, A, B, slice(k), power=1)


@mistake("semantic_kernel", "text-lsa")
def divided_by_sigma(X: Array, A: Array, B: Array, k: int) -> Array:
    """The coordinates are divided by the singular values.

    That makes every direction equally important. The feature map is the plain projection Vₖᵀx.
    """
    return _semantic(X, A, B, slice(k), power=-1)


def _regress(
    X: Array, y: Array, C: float, epsilon: float, order: Array, *, fault: str = ""
) -> Array:
    K, beta = X @ X.T, np.zeros(len(y))
    for i in order:
        peak = (fault != "own") * beta[i] + (y[i] - K[i] @ beta) / K[i, i]
        pull = epsilon if fault == "curvature" else epsilon / K[i, i]
        new = np.sign(peak) * max(abs(peak) - pull, 0)
        if fault == "overshoot":
            new = peak - np.sign(peak) * pull
        if fault == "flat":
            new *= K[i, i]
        if fault == "corner":
            new = peak - np.sign(beta[i]) * pull
        beta[i] = np.clip(new, 0 if fault == "box" else -C, C)
    return beta


@mistake("regression_descent", "regression-dual")
def no_tube(X: Array, y: Array, C: float, epsilon: float, order: Array) -> Array:
    """ε is ignored.

    The term −ε|βᵢ| moves the maximum towards 0. It is what makes the solution sparse.
    """
    return _regress(X, y, C, 0, order)


@mistake("regression_descent", "regression-dual")
def no_box(X: Array, y: Array, C: float, epsilon: float, order: Array) -> Array:
    """The step is not clipped.

    As in classification, a maximum outside the box is replaced by the nearer bound, here −C or C.
    """
    return _regress(X, y, np.inf, epsilon, order)


@mistake("regression_descent", "regression-dual")
def never_negative(*args: Any) -> Array:
    """β is not allowed to be negative.

    βᵢ = αᵢ − αᵢ* lies between −C and C. A point below the tube pulls the function down.
    """
    return _regress(*args, fault="box")


@mistake("regression_descent", "text-descent")
def pull_not_scaled(*args: Any) -> Array:
    """ε is not divided by the curvature.

    It is part of the slope, so it moves the maximum by ε/‖xᵢ‖².
    """
    return _regress(*args, fault="curvature")


@mistake("regression_descent", "text-descent")
def own_term_left_in(*args: Any) -> Array:
    """The residual still includes the point's own term.

    w holds the old βᵢxᵢ, so the residual with βᵢ = 0 is yᵢ − wᵀxᵢ + βᵢ‖xᵢ‖². Without the last term,
    only the first visit to a point is right.
    """
    return _regress(*args, fault="own")


@mistake("regression_descent", "text-descent")
def corner_ignored(*args: Any) -> Array:
    """The slope of |βᵢ| is taken from the old βᵢ.

    That slope changes if the step leaves 0 or crosses it. Treat each side of 0 as its own
    parabola; the best point may be the corner between them.
    """
    return _regress(*args, fault="corner")


@mistake("regression_descent", "text-descent")
def pulled_past_zero(*args: Any) -> Array:
    """ε pulls βᵢ past 0.

    If the residual is smaller in size than ε, each parabola has its maximum on the other's side,
    and the best point is the corner, βᵢ = 0.
    """
    return _regress(*args, fault="overshoot")


@mistake("regression_descent", "text-descent")
def curvature_left_out(*args: Any) -> Array:
    """The new βᵢ is not divided by the curvature.

    For βᵢ > 0 the maximum is at (r − ε)/‖xᵢ‖². These rows do not have length 1.
    """
    return _regress(*args, fault="flat")


@mistake("regression_descent", "text-descent", added=True)
def whole_coefficient_added(X: Array, y: Array, C: float, epsilon: float, order: Array) -> Array:
    """w gains the whole new coefficient, and not its change.

    w already includes the old βᵢ. From the second visit to a point, that part is counted again.
    """
    beta, w = np.zeros(len(y)), np.zeros(X.shape[1])
    for i in order:
        curvature = X[i] @ X[i]
        peak = beta[i] + (y[i] - w @ X[i]) / curvature
        beta[i] = np.sign(peak) * np.clip(abs(peak) - epsilon / curvature, 0, C)
        w += beta[i] * X[i]
    return beta
