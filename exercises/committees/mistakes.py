"""Known mistakes in the exercise on committees, each written as the wrong answer that makes it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray as Array

from svmkit.grading import mistake

from .problems import sign

Learner = Callable[..., Any]


def _sweeps(
    K: Array,
    y: Array,
    order: Any,
    passes: int = 500,
    wrong: Learner = lambda label, f: label * f <= 0,
) -> Array:
    alpha = np.zeros(len(y))
    for _ in range(passes):
        before = alpha.sum()
        for i in order:
            alpha[i] += wrong(y[i], K[i] @ (alpha * y))
        if alpha.sum() == before:
            break
    return alpha


@mistake("kernel_perceptron", "committees-perceptron")
def strict_test(K: Array, y: Array, order: Array) -> Array:
    """A point with f = 0 is not counted as a mistake.

    At the start f is 0 everywhere, so the test yᵢf(xᵢ) < 0 is never true. Use ≤.
    """
    return _sweeps(K, y, order, wrong=lambda label, f: label * f < 0)


@mistake("kernel_perceptron", "committees-perceptron")
def compares_predictions(K: Array, y: Array, order: Array) -> Array:
    """A positive point with f = 0 is counted as right.

    Predicting sends a tie to +1, but training must go on until every point is strictly on its
    own side. Update whenever yᵢf(xᵢ) ≤ 0.
    """
    return _sweeps(K, y, order, wrong=lambda label, f: sign(f) != label)


@mistake("kernel_perceptron", "committees-perceptron")
def one_pass(K: Array, y: Array, order: Array) -> Array:
    """It stops after one pass.

    An update can make an earlier point wrong again. Repeat until a whole pass changes nothing.
    """
    return _sweeps(K, y, order, passes=1)


@mistake("kernel_perceptron", "committees-perceptron")
def ignores_order(K: Array, y: Array, order: Array) -> Array:
    """The points are visited as 0, 1, 2, … and not in the order given.

    The order is what makes one perceptron differ from the next. Loop with `for i in order`.
    """
    return _sweeps(K, y, range(len(y)))


@mistake("kernel_perceptron", "committees-perceptron")
def signed_counts(K: Array, y: Array, order: Array) -> Array:
    """It returns αᵢyᵢ and not αᵢ.

    αᵢ counts the updates at point i, so it is never negative. The label enters when f is computed.
    """
    return _sweeps(K, y, order) * y


@mistake("kernel_perceptron", "committees-perceptron")
def left_shuffled(K: Array, y: Array, order: Array) -> Array:
    """α is listed in the order of the visits.

    Entry i must belong to row i of K, whenever that point was visited.
    """
    return _sweeps(K, y, order)[order]


@mistake("kernel_perceptron", "committees-perceptron")
def starts_again(K: Array, y: Array, order: Array) -> Array:
    """The pass starts again after every update.

    That also ends in version space, but at another point. Go on to the next point of the order.
    """
    alpha = np.zeros(len(y))
    while (wrong := (y * (K @ (alpha * y)) <= 0)[order]).any():
        alpha[order[wrong.argmax()]] += 1
    return alpha


@mistake("kernel_perceptron", "committees-perceptron", added=True)
def shuffled_twice(K: Array, y: Array, order: Array) -> Array:
    """The order is applied to α a second time, and not undone.

    Indexing with order goes from rows to visits. To go back you need the inverse: the count of
    visit k belongs to row order[k].
    """
    return _sweeps(K, y, order)[order][order]


def _unit(alphas: Array, K: Array, y: Array) -> Array:
    c = alphas * y
    return alphas / np.sqrt((c @ K * c).sum(axis=-1, keepdims=True))


@mistake("bayes_point", "committees-perceptron")
def long_members_dominate(K: Array, y: Array, alphas: Array) -> Array:
    """The members are averaged before they are scaled to unit length.

    A long w is the same classifier as a short one, and must not count for more. Scale each first.
    """
    return _unit(alphas.mean(axis=0), K, y)


@mistake("bayes_point", "committees-centre")
def inside_the_sphere(K: Array, y: Array, alphas: Array) -> Array:
    """The mean is not scaled back to unit length.

    The mean of different unit vectors lies inside the sphere. Divide it by its own length.
    """
    return _unit(alphas, K, y).mean(axis=0)


@mistake("bayes_point", "committees-perceptron")
def length_of_alpha(K: Array, y: Array, alphas: Array) -> Array:
    """The length of α is used in place of the length of w.

    The φ(xᵢ) are not orthonormal, so ‖w‖² is αᵀQα and not αᵀα.
    """
    return _unit(_unit(alphas, np.eye(len(y)), y).mean(axis=0), np.eye(len(y)), y)


@mistake("bayes_point", "committees-perceptron")
def length_without_labels(K: Array, y: Array, alphas: Array) -> Array:
    """The labels are missing from the length of w.

    Since w = Σ αᵢyᵢφ(xᵢ), its squared length is αᵀQα with Qᵢⱼ = yᵢyⱼKᵢⱼ, and not αᵀKα.
    """
    return _unit(_unit(alphas, K, y * y).mean(axis=0), K, y * y)


@mistake("bayes_point", "committees-perceptron")
def no_square_root(K: Array, y: Array, alphas: Array) -> Array:
    """It divides by ‖w‖² and not by ‖w‖.

    αᵀQα is the squared length. Take its square root.
    """
    Q = K * np.outer(y, y)
    mean = np.mean([alpha / (alpha @ Q @ alpha) for alpha in alphas], axis=0)
    return mean / (mean @ Q @ mean)


@mistake("bayes_point", "committees-perceptron")
def signed_centre(K: Array, y: Array, alphas: Array) -> Array:
    """It returns αᵢyᵢ and not αᵢ.

    The labels are needed for the lengths, but the result has the form of a row of `alphas`.
    """
    return y * _unit(_unit(alphas, K, y).mean(axis=0), K, y)


def _tally(weights: Array, H: Array) -> Array:
    return (weights @ H).round(9)


@mistake("weighted_vote", "committees-voting")
def equal_votes(H: Array, errors: Array) -> Array:
    """Every member has the same weight.

    A majority is the best rule only if the members are equally good. Weight by log((1 − e)/e).
    """
    return sign(H.sum(axis=0))


@mistake("weighted_vote", "committees-voting")
def weighted_by_accuracy(H: Array, errors: Array) -> Array:
    """The weights are the accuracies.

    That gives a random guess half the weight of a perfect one. Independent evidence multiplies the
    odds, so the weight is log((1 − e)/e).
    """
    return sign(_tally(1 - errors, H))


@mistake("weighted_vote", "committees-voting")
def no_logarithm(H: Array, errors: Array) -> Array:
    """The weights are the odds, without the logarithm.

    Odds are multiplied together. It is their logarithms that can be added.
    """
    return sign(_tally((1 - errors) / errors, H))


@mistake("weighted_vote", "committees-voting")
def odds_upside_down(H: Array, errors: Array) -> Array:
    """The odds are inverted.

    `errors` holds the chance of being wrong. A good member needs a positive weight, log((1 − e)/e).
    """
    return sign(_tally(np.log(errors / (1 - errors)), H))


@mistake("weighted_vote", "committees-voting")
def tied_vote_is_zero(H: Array, errors: Array) -> Array:
    """A tie gives 0, which is not a label.

    np.sign(0) is 0. A tie goes to +1: use np.where(total >= 0, 1, -1).
    """
    return np.sign(_tally(np.log((1 - errors) / errors), H))


@mistake("weighted_vote", "committees-voting")
def tied_vote_is_negative(H: Array, errors: Array) -> Array:
    """A tie goes to −1.

    It should go to +1, so test total >= 0 and not total > 0.
    """
    return -sign(-_tally(np.log((1 - errors) / errors), H))


def _scores(learner: Learner, X: Array, y: Array, bags: Any, Z: Array) -> Array:
    return np.array([learner(X[rows], y[rows], Z) for rows in bags])


@mistake("bagging", "committees-bagging")
def averages_scores(learner: Learner, X: Array, y: Array, bags: Array, Z: Array) -> Array:
    """The decision values are averaged, and not the votes.

    That is a valid ensemble too, but one confident member can outweigh the rest. Here each has
    one vote: turn its f into ±1 before you add.
    """
    return sign(_scores(learner, X, y, bags, Z).sum(axis=0))


@mistake("bagging", "committees-bagging")
def drops_repeats(learner: Learner, X: Array, y: Array, bags: Array, Z: Array) -> Array:
    """A row that was drawn twice is used only once.

    A bootstrap sample keeps its repeats. Index with the row numbers, not with a mask or a set.
    """
    return sign(sign(_scores(learner, X, y, map(np.unique, bags), Z)).sum(axis=0))


@mistake("bagging", "committees-bagging")
def labels_not_resampled(learner: Learner, X: Array, y: Array, bags: Array, Z: Array) -> Array:
    """The inputs are resampled but their labels are not.

    Each label must stay with its point: pass X[rows] and y[rows].
    """
    return sign(sum(sign(learner(X[rows], y, Z)) for rows in bags) + np.zeros(len(Z)))


@mistake("bagging", "committees-bagging")
def same_data(learner: Learner, X: Array, y: Array, bags: Array, Z: Array) -> Array:
    """Every member is trained on the whole training set.

    They are then all the same classifier. Member t must see only the rows bags[t].
    """
    return sign(learner(X, y, Z))


@mistake("bagging", "committees-bagging")
def tied_bag_is_zero(learner: Learner, X: Array, y: Array, bags: Array, Z: Array) -> Array:
    """A tie gives 0, which is not a label.

    An even number of members can split equally, and np.sign(0) is 0. A tie goes to +1.
    """
    return np.sign(sign(_scores(learner, X, y, bags, Z)).sum(axis=0))


@mistake("bagging", "committees-bagging")
def tied_bag_is_negative(learner: Learner, X: Array, y: Array, bags: Array, Z: Array) -> Array:
    """A tie goes to −1.

    It should go to +1, so test total >= 0 and not total > 0.
    """
    return -sign(-sign(_scores(learner, X, y, bags, Z)).sum(axis=0))


@mistake("bagging", "committees-bagging")
def member_abstains(learner: Learner, X: Array, y: Array, bags: Array, Z: Array) -> Array:
    """A member with f = 0 casts no vote.

    np.sign(0) is 0, but that member should vote +1. Use np.where(f >= 0, 1, -1).
    """
    return sign(np.sign(_scores(learner, X, y, bags, Z)).sum(axis=0))


@mistake("bagging", "committees-bagging", added=True)
def half_rounded_down(learner: Learner, X: Array, y: Array, bags: Array, Z: Array) -> Array:
    """With an odd number of members, +1 wins when it is one vote behind.

    The operator // rounds down: 5 // 2 is 2, but 2 votes of 5 are not a majority.
    """
    return sign(sign(_scores(learner, X, y, bags, Z)).sum(axis=0) + 1)


def _unseen(bags: Array) -> Array:
    return ~(bags[:, :, None] == np.arange(bags.shape[1])).any(axis=1)


@mistake("out_of_bag_error", "committees-bagging")
def everyone_votes(H: Array, y: Array, bags: Array) -> float:
    """Every member votes on every point.

    That is the training error. A member that was trained on a point must not vote on it.
    """
    return float(np.mean(sign(H.sum(axis=0)) != y))


@mistake("out_of_bag_error", "committees-bagging")
def members_not_committee(H: Array, y: Array, bags: Array) -> float:
    """It counts the errors of single members, and takes no vote.

    That estimates how good one member is. Take the majority at each point, then count errors.
    """
    return float((y != H)[_unseen(bags)].mean())


@mistake("out_of_bag_error", "committees-bagging")
def counts_the_unjudged(H: Array, y: Array, bags: Array) -> float:
    """A point that is in every bag is treated as a tie.

    Nobody may vote on it, so it says nothing about the error. Leave it out of the count and out
    of the denominator.
    """
    return float(np.mean(sign((H * _unseen(bags)).sum(axis=0)) != y))


@mistake("out_of_bag_error", "committees-bagging")
def ties_are_errors(H: Array, y: Array, bags: Array) -> float:
    """Every tie is counted as an error.

    np.sign(0) equals neither label. A tie predicts +1, which is right for a positive point.
    """
    unseen = _unseen(bags)
    return float((np.sign((H * unseen).sum(axis=0)) != y)[unseen.any(axis=0)].mean())


@mistake("out_of_bag_error", "committees-bagging")
def ties_are_dropped(H: Array, y: Array, bags: Array) -> float:
    """A point with a tied vote is left out.

    A total of 0 can mean no voters or an equal split. Count the voters to tell which.
    """
    total = (H * _unseen(bags)).sum(axis=0)
    return float((sign(total) != y)[total != 0].mean())


@mistake("out_of_bag_error", "committees-bagging")
def divided_by_all(H: Array, y: Array, bags: Array) -> float:
    """The errors are divided by the number of all the points.

    A point that is in every bag was not judged. Leave it out of the denominator too.
    """
    unseen = _unseen(bags)
    return float(np.mean((sign((H * unseen).sum(axis=0)) != y) & unseen.any(axis=0)))


@mistake("out_of_bag_error", "committees-bagging")
def in_the_bag(H: Array, y: Array, bags: Array) -> float:
    """Each point is judged by the members that were trained on it.

    The mask is inverted. Member t may vote on point i only if i is not in bags[t].
    """
    seen = ~_unseen(bags)
    return float((sign((H * seen).sum(axis=0)) != y)[seen.any(axis=0)].mean())


@mistake("out_of_bag_error", "committees-bagging")
def accuracy(H: Array, y: Array, bags: Array) -> float:
    """This is the accuracy and not the error.

    Count the judged points whose prediction differs from their label.
    """
    unseen = _unseen(bags)
    return float((sign((H * unseen).sum(axis=0)) == y)[unseen.any(axis=0)].mean())


@mistake("out_of_bag_error", "committees-bagging", added=True)
def mean_of_the_members(H: Array, y: Array, bags: Array) -> float:
    """It averages the members' own error rates, and takes no vote.

    A committee is usually better than its members. At each point, take the majority of the
    members that did not see it, and then count the errors.
    """
    pairs = zip(y != H, _unseen(bags), strict=True)
    return float(np.mean([wrong[unseen].mean() for wrong, unseen in pairs if unseen.any()]))
