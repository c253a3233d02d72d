"""Known mistakes in the exercise on multi-class SVMs, each written as the answer that makes it."""

from collections.abc import Callable
from itertools import combinations

import numpy as np
from numpy import ndarray as Array

from svmkit.grading import mistake

from ..shared.mistakes import cvxopt_mistakes, qp, signed
from .problems import rival_directions

Machine = Callable[[int, int], float]

REST = cvxopt_mistakes("one_vs_rest", "multiclass-rest")
RIVALS = cvxopt_mistakes("every_rival", "multiclass-dual")


def _pairs_code(M: int) -> np.ndarray:
    first, second = np.triu_indices(M, 1)
    return np.eye(M)[:, first] - np.eye(M)[:, second]


def _wins(first_wins: Array, M: int) -> Array:
    return (np.where(first_wins, 1, -1)[:, None] == _pairs_code(M)).sum(axis=2)


def _elect(wins: Array, sums: Array) -> Array:
    return np.where(wins == wins.max(axis=1, keepdims=True), sums, -np.inf).argmax(axis=1)


@mistake("vote", "multiclass-ties")
def ties_to_the_first(F: Array, M: int) -> Array:
    """A tied vote goes to the first class.

    That is what argmax does by itself. Among the tied classes, choose the largest sum sₖ.
    """
    return _wins(F >= 0, M).argmax(axis=1)


@mistake("vote", "multiclass-ties")
def sums_alone(F: Array, M: int) -> Array:
    """The sums decide the winner, and not only the ties.

    Count the votes first. One classifier with a large value must not outweigh a class that has more
    votes.
    """
    return (F @ _pairs_code(M).T).argmax(axis=1)


@mistake("vote", "multiclass-ties")
def tie_opened_to_all(F: Array, M: int) -> Array:
    """A tie is given to the largest sum among all the classes.

    Only the classes that share the most votes can win.
    """
    wins, sums = _wins(F >= 0, M), F @ _pairs_code(M).T
    top = np.sort(wins)
    return np.where(top[:, -1] > top[:, -2], wins.argmax(axis=1), sums.argmax(axis=1))


@mistake("vote", "multiclass-pairs")
def zero_votes_for_the_second(F: Array, M: int) -> Array:
    """A value of exactly 0 votes for the second class.

    The positive class is predicted where f ≥ 0, and that is the first class of the pair.
    """
    return _elect(_wins(F > 0, M), F @ _pairs_code(M).T)


@mistake("vote", "multiclass-pairs")
def votes_reversed(F: Array, M: int) -> Array:
    """A positive value votes for the second class of the pair.

    The classifier for k < ℓ has k as its positive class.
    """
    return _elect(_wins(F < 0, M), -F @ _pairs_code(M).T)


@mistake("vote", "multiclass-ties")
def unsigned_sums(F: Array, M: int) -> Array:
    """Each value is added to the sums of both its classes.

    What is in favour of k counts against ℓ: add f to sₖ and subtract it from the other.
    """
    return _elect(_wins(F >= 0, M), F @ np.abs(_pairs_code(M)).T)


@mistake("vote", "multiclass-ties")
def defeats_not_counted(F: Array, M: int) -> Array:
    """Each value is added to the sum of its winner alone.

    The loser's sum changes too. Whatever its sign, add f to the sum of k and subtract it from that
    of ℓ.
    """
    return _elect(_wins(F >= 0, M), np.maximum(0, F[:, None] * _pairs_code(M)).sum(axis=2))


@mistake("vote", "multiclass-ties")
def second_sum_missing(F: Array, M: int) -> Array:
    """Only the first class of each pair has its sum updated.

    The last class then always has the sum 0. Subtract f from the sum of ℓ as well.
    """
    return _elect(_wins(F >= 0, M), F @ np.maximum(0, _pairs_code(M)).T)


@mistake("vote", "multiclass-ties")
def sums_added_to_votes(F: Array, M: int) -> Array:
    """The sums are added to the votes.

    A large sum can then outweigh a lost vote. Use the sums only among the tied classes.
    """
    return (_wins(F >= 0, M) + F @ _pairs_code(M).T).argmax(axis=1)


@mistake("vote", "multiclass-ties")
def equal_sums_to_the_last(F: Array, M: int) -> Array:
    """When the sums tie too, the class with the highest number wins.

    It should be the lowest. Replace the best so far only by one that is strictly better.
    """
    return M - 1 - _elect(_wins(F >= 0, M)[:, ::-1], F @ _pairs_code(M)[::-1].T)


@mistake("vote", "multiclass-ties", added=True)
def losers_masked_with_zero(F: Array, M: int) -> Array:
    """A class with fewer votes wins when the leaders' sums are negative.

    Multiplying by a mask gives the other classes a sum of 0, which beats any negative sum. They
    need a value that can never be the largest.
    """
    wins = _wins(F >= 0, M)
    return (F @ _pairs_code(M).T * (wins == wins.max(axis=1, keepdims=True))).argmax(axis=1)


def _walk(order: list[int], loser: Callable[[int, int], int], rival: int = -1) -> int:
    alive = list(order)
    while len(alive) > 1:
        alive.remove(loser(alive[0], alive[rival]))
    return alive[0]


def _loser(machine: Machine, a: int, b: int) -> int:
    return max(a, b) if machine(min(a, b), max(a, b)) >= 0 else min(a, b)


@mistake("dag_walk", "multiclass-dag")
def winner_struck_off(machine: Machine, order: list[int]) -> int:
    """The winner of each comparison is removed.

    machine(k, ℓ) ≥ 0 is a win for k, so it is ℓ that leaves the list.
    """
    return _walk(order, lambda a, b: a + b - _loser(machine, a, b))


@mistake("dag_walk", "multiclass-dag")
def order_ignored(machine: Machine, order: list[int]) -> int:
    """The classes are taken in numerical order.

    The first and last entries of the given list are compared, whatever their numbers.
    """
    return _walk(sorted(order), lambda a, b: _loser(machine, a, b))


@mistake("dag_walk", "multiclass-dag")
def sign_by_position(machine: Machine, order: list[int]) -> int:
    """A positive value is read as a win for the first class in the list.

    It is a win for the class with the smaller number, which may be at either end.
    """
    return _walk(order, lambda a, b: b if machine(min(a, b), max(a, b)) >= 0 else a)


@mistake("dag_walk", "multiclass-dag")
def neighbours_meet(machine: Machine, order: list[int]) -> int:
    """The first two classes of the list are compared.

    That also removes one class at a time, but the DAG compares the first with the last.
    """
    return _walk(order, lambda a, b: _loser(machine, a, b), rival=1)


@mistake("dag_walk", "multiclass-dag")
def zero_loses(machine: Machine, order: list[int]) -> int:
    """A value of exactly 0 is a win for the larger class.

    The positive class, which is the smaller one, wins where f ≥ 0.
    """
    return _walk(order, lambda a, b: max(a, b) if machine(*sorted([a, b])) > 0 else min(a, b))


@mistake("dag_walk", "multiclass-dag")
def zero_wins_for_the_head(machine: Machine, order: list[int]) -> int:
    """A value of exactly 0 is a win for the first class in the list.

    Negating the value for a reversed pair leaves 0 as it is. Decide the comparison first: the
    smaller class wins where f ≥ 0, at whichever end it stands.
    """
    return _walk(order, lambda a, b: _loser(machine, a, b) if machine(*sorted([a, b])) else b)


@mistake("dag_walk", "multiclass-dag")
def pair_not_sorted(machine: Machine, order: list[int]) -> int:
    """The first and last classes of the list are passed in that order.

    machine(k, ℓ) exists only for k < ℓ, and the first class may be the larger. Sort the two first.
    """
    return _walk(order, lambda a, b: b if machine(a, b) >= 0 else a)


@mistake("dag_walk", "multiclass-dag")
def whole_tournament(machine: Machine, order: list[int]) -> int:
    """Every pair is compared, and the votes are counted.

    The DAG evaluates only M − 1 classifiers, and the class that remains need not have the most
    votes.
    """
    losers = [_loser(machine, a, b) for a, b in combinations(order, 2)]
    return min(sorted(order), key=losers.count)


@mistake("code_losses", "multiclass-codes")
def hamming(F: Array, S: Array) -> Array:
    """The signs are compared, and the sizes thrown away.

    That is the Hamming distance. The hinge loss takes the value fⱼ itself.
    """
    return ((1 - np.sign(F[:, None] * S)) / 2).sum(axis=2)


@mistake("code_losses", "multiclass-codes")
def zeros_are_free(F: Array, S: Array) -> Array:
    """The zeros of the code are skipped.

    By the formula a zero costs max(0, 1 − 0) = 1. If it cost 0, the class that takes part in the
    fewest classifiers would have an advantage everywhere.
    """
    return (np.maximum(0, 1 - F[:, None] * S) * np.abs(S)).sum(axis=2)


@mistake("code_losses", "multiclass-codes")
def not_clipped(F: Array, S: Array) -> Array:
    """The losses are not clipped at zero.

    A classifier that agrees strongly with the code word has loss 0, never a negative loss.
    """
    return S.shape[1] - F @ S.T


@mistake("code_losses", "multiclass-codes")
def clipped_after_summing(F: Array, S: Array) -> Array:
    """The hinge is applied to the sum of the margins.

    Each classifier has its own loss. Take the hinge first, and add up afterwards.
    """
    return np.maximum(0, 1 - F @ S.T)


@mistake("code_losses", "multiclass-codes")
def hinge_of_the_signs(F: Array, S: Array) -> Array:
    """The hinge is applied to the signs of the values.

    A value near 0 then counts as much as a large one. Use fⱼ itself.
    """
    return np.maximum(0, 1 - np.sign(F)[:, None] * S).sum(axis=2)


@mistake("code_losses", "multiclass-codes")
def agreement_charged(F: Array, S: Array) -> Array:
    """The loss grows when a classifier agrees with the code word.

    The loss falls as the margin Sₖⱼfⱼ grows, so the margin is subtracted from 1.
    """
    return np.maximum(0, 1 + F[:, None] * S).sum(axis=2)


@mistake("code_losses", "multiclass-codes")
def averaged(F: Array, S: Array) -> Array:
    """The losses are averaged over the classifiers.

    That picks the same class, but the task asks for their sum.
    """
    return np.maximum(0, 1 - F[:, None] * S).mean(axis=2)


def _rest(
    K: Array, y: Array, C: float, K_test: Array, top: float = 1.0, unsigned: str = ""
) -> tuple[Array, Array]:
    """Return the classifiers' values without their biases, and the biases.

    Each bias is averaged over the points with 0 < α < top · C. `unsigned` names the sum,
    "f" or "b", from which the labels are left out.
    """
    values, biases = [], []
    for k in range(y.max() + 1):
        signs = np.where(y == k, 1.0, -1.0)
        alpha = qp(signed(K, signs), -np.ones(len(y)), C, signs)
        used = (alpha > 1e-4 * C) & (alpha < (top - 1e-4) * C)
        values.append(K_test @ (alpha if unsigned == "f" else alpha * signs))
        biases.append((signs - K @ (alpha if unsigned == "b" else alpha * signs))[used].mean())
    return np.transpose(values), np.array(biases)


@mistake("one_vs_rest", "multiclass-rest")
def no_bias(K: Array, y: Array, C: float, K_test: Array) -> Array:
    """The biases are left out.

    Each classifier has its own b, so they do not cancel when the values are compared.
    """
    return _rest(K, y, C, K_test)[0]


@mistake("one_vs_rest", "multiclass-rest")
def signs_only(K: Array, y: Array, C: float, K_test: Array) -> Array:
    """The signs are returned in place of the values.

    Signs give no answer where no classifier, or more than one, is positive.
    """
    return np.sign(np.add(*_rest(K, y, C, K_test)))


@mistake("one_vs_rest", "multiclass-rest")
def rest_is_positive(K: Array, y: Array, C: float, K_test: Array) -> Array:
    """The rest is the positive class.

    Label class k with +1, so that a large fₖ is evidence for it.
    """
    return -np.add(*_rest(K, y, C, K_test))


@mistake("one_vs_rest", "slack-bias")
def bounded_vectors_too(K: Array, y: Array, C: float, K_test: Array) -> Array:
    """The biases are averaged over the bounded support vectors too.

    Only a point with 0 < αᵢ < C is known to lie on the margin.
    """
    return np.add(*_rest(K, y, C, K_test, top=2))


@mistake("one_vs_rest", "slack-bias")
def bias_negated(K: Array, y: Array, C: float, K_test: Array) -> Array:
    """The biases have the wrong sign.

    At a free support vector b = tᵢ − Σⱼ αⱼtⱼKᵢⱼ, and b is added to the sum.
    """
    return np.subtract(*_rest(K, y, C, K_test))


@mistake("one_vs_rest", "kernels-trick")
def no_labels_in_f(K: Array, y: Array, C: float, K_test: Array) -> Array:
    """The labels are missing from the sum for fₖ.

    The multipliers are never negative. The coefficient of point i is αᵢtᵢ.
    """
    return np.add(*_rest(K, y, C, K_test, unsigned="f"))


@mistake("one_vs_rest", "slack-bias")
def no_labels_in_b(K: Array, y: Array, C: float, K_test: Array) -> Array:
    """The labels are missing from the sum for the bias.

    It is the same sum as in fₖ, so b = tᵢ − Σⱼ αⱼtⱼKᵢⱼ.
    """
    return np.add(*_rest(K, y, C, K_test, unsigned="b"))


def _binary(K: Array, signs: Array, C: float) -> tuple[Array, Array]:
    """Return the coefficients αᵢyᵢ of one classifier, and which of them are free."""
    alpha = qp(signed(K, signs), -1, C, signs)
    return alpha * signs, (alpha > 1e-4 * C) & (alpha < (1 - 1e-4) * C)


@mistake("one_vs_rest", "multiclass-rest", added=True)
def recoded_in_place(K: Array, y: Array, C: float, K_test: Array) -> Array:
    """Class 1 is on the positive side of every classifier.

    If you first change class k to 1 and then everything else to −1, the points that already had
    the label 1 stay positive. Make the new labels in one step, from the original y.
    """
    columns = []
    for k in range(y.max() + 1):
        signs = np.where((y == k) | (y == 1), 1.0, -1.0)
        beta, free = _binary(K, signs, C)
        columns.append(K_test @ beta + (signs - K @ beta)[free].mean())
    return np.transpose(columns)


@mistake("one_vs_rest", "slack-bias", added=True)
def class_numbers_in_b(K: Array, y: Array, C: float, K_test: Array) -> Array:
    """The biases are computed from the class numbers.

    A free support vector has fₖ = +1 or −1. The bias needs the same two labels that this
    classifier was trained with, and not the original y.
    """
    fits = [_binary(K, np.where(y == k, 1.0, -1.0), C) for k in range(y.max() + 1)]
    return np.transpose([K_test @ beta + (y - K @ beta)[free].mean() for beta, free in fits])


@mistake("one_vs_rest", "slack-bias", added=True)
def free_vectors_only_in_b(K: Array, y: Array, C: float, K_test: Array) -> Array:
    """The sum for the bias leaves out the bounded support vectors.

    The bias is averaged over the free support vectors. But the decision value at each of them
    is a sum over all the support vectors, including those with α = C.
    """
    columns = []
    for k in range(y.max() + 1):
        signs = np.where(y == k, 1.0, -1.0)
        beta, free = _binary(K, signs, C)
        columns.append(K_test @ beta + (signs - K @ (beta * free))[free].mean())
    return np.transpose(columns)


@mistake("one_vs_rest", "multiclass-rest", added=True)
def reshaped(K: Array, y: Array, C: float, K_test: Array) -> Array:
    """The table of values is reshaped where it should be transposed.

    reshape keeps the numbers in the same order, so a row mixes values of different inputs. Each
    classifier's values must become one column.
    """
    values, biases = _rest(K, y, C, K_test)
    return (values + biases).T.reshape(values.shape)


def _coefficients(K: Array, y: Array, C: float) -> tuple[Array, Array]:
    """Return the columns of K that belong to the constraints, and each constraint's part of β."""
    point, V = rival_directions(y)
    Q = K[np.ix_(point, point)] * (V @ V.T)
    return K[:, point], qp(Q, -np.ones(len(V)), C)[:, None] * V


@mistake("every_rival", "multiclass-dual")
def no_ceiling(K: Array, y: Array, C: float) -> Array:
    """The multipliers have no upper bound.

    The derivative of the Lagrangian in ξᵢₖ bounds each αᵢₖ by C, as for two classes.
    """
    return np.matmul(*_coefficients(K, y, np.inf))


@mistake("every_rival", "multiclass-dual")
def half_dropped(K: Array, y: Array, C: float) -> Array:
    """The quadratic term is twice as large as it should be.

    The dual has ½ Σₖ ‖wₖ‖², and CVXOPT supplies that ½ itself.
    """
    return np.matmul(*_coefficients(2 * K, y, C)) / 2


@mistake("every_rival", "multiclass-dual")
def scores_negated(K: Array, y: Array, C: float) -> Array:
    """The scores have the wrong sign.

    A multiplier αᵢₖ adds φ(xᵢ) to the weights of the point's own class, and takes it from those of
    the rival k.
    """
    return -np.matmul(*_coefficients(K, y, C))


@mistake("every_rival", "multiclass-dual")
def own_class_forgotten(K: Array, y: Array, C: float) -> Array:
    """A point's own class gets no coefficient.

    Its score appears in every one of the point's constraints, so its β is the sum of all the
    point's multipliers. Each row of β then sums to zero.
    """
    columns, parts = _coefficients(K, y, C)
    return columns @ np.minimum(parts, 0)


@mistake("every_rival", "multiclass-dual")
def classes_ignored(K: Array, y: Array, C: float) -> Array:
    """The quadratic term holds the kernel values alone.

    Two constraints interact only through the classes that they share. Multiply each kernel value by
    the inner product of their two vectors, which have +1 at the own class and −1 at the rival.
    """
    point, V = rival_directions(y)
    alpha = qp(K[np.ix_(point, point)], -np.ones(len(V)), C)
    return K[:, point] @ (alpha[:, None] * V)


@mistake("every_rival", "multiclass-dual")
def coefficients_returned(K: Array, y: Array, C: float) -> Array:
    """These are the coefficients β, and not the scores.

    They are right. One step remains: gₖ(xᵢ) = Σⱼ βⱼₖKᵢⱼ.
    """
    return np.eye(len(y))[:, rival_directions(y)[0]] @ _coefficients(K, y, C)[1]


@mistake("every_rival", "multiclass-dual")
def last_rival_only(K: Array, y: Array, C: float) -> Array:
    """Each row of β holds only its point's last multiplier.

    beta[points] += ... counts a row once however often it is named. Use a loop or np.add.at.
    """
    parts = _coefficients(K, y, C)[1]
    return K @ parts.reshape(len(y), y.max(), -1)[:, -1]


@mistake("every_rival", "multiclass-dual")
def constant_added(K: Array, y: Array, C: float) -> Array:
    """1 is added to the kernel.

    That gives each score a bias, as in the chapter. This SVM has none: use K as it is.
    """
    return np.matmul(*_coefficients(K + 1, y, C))


@mistake("every_rival", "multiclass-dual", added=True)
def ceiling_divided(K: Array, y: Array, C: float) -> Array:
    """The upper bound is C/n and not C.

    That bound belongs to an objective with the mean of the losses. Ours has their sum.
    """
    return np.matmul(*_coefficients(K, y, C / len(y)))
