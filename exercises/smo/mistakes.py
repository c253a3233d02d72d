"""Known mistakes in the SMO exercise, each written as the wrong answer that makes it."""

from typing import Any

import numpy as np
from numpy import ndarray as Array

from svmkit.grading import mistake

from ..shared.mistakes import qp, signed
from . import steps
from .steps import clipped, ends, moved, unclipped

Ends = tuple[float, float]
Pair = tuple[int, int] | None


@mistake("segment_ends", "smo-segment")
def cases_swapped(a_i: float, a_j: float, y_i: float, y_j: float, C: float) -> Ends:
    """The formulas for equal and for different labels are swapped.

    It is yᵢαᵢ + yⱼαⱼ that stays fixed. So equal labels fix the sum of the two multipliers, and
    different labels fix their difference.
    """
    return ends(a_i, a_j, y_i != y_j, C)


@mistake("segment_ends", "smo-segment")
def ends_reversed(a_i: float, a_j: float, y_i: float, y_j: float, C: float) -> Ends:
    """The ends are returned in the wrong order.

    L is the least value that αⱼ can take and H the greatest, so L ≤ H.
    """
    return ends(a_i, a_j, y_i == y_j, C)[::-1]


@mistake("segment_ends", "smo-segment")
def ends_of_the_other(a_i: float, a_j: float, y_i: float, y_j: float, C: float) -> Ends:
    """These are the ends for αᵢ, not for αⱼ.

    When the labels differ, the new αⱼ is the new αᵢ plus the old αⱼ − αᵢ. Check the order of that
    subtraction.
    """
    return ends(a_j, a_i, y_i == y_j, C)


@mistake("segment_ends", "smo-segment")
def own_box_forgotten(a_i: float, a_j: float, y_i: float, y_j: float, C: float) -> Ends:
    """The ends keep αᵢ in the box, but not αⱼ itself.

    Both multipliers must lie in [0, C], so L is at least 0 and H is at most C.
    """
    return (a_i + a_j - C, a_i + a_j) if y_i == y_j else (a_j - a_i, C + a_j - a_i)


def _take(t: float, y: Array, alpha: Array, C: float, i: int, j: int) -> Array:
    return moved(clipped(t, y, alpha, C, i, j), y, alpha, i, j)


@mistake("smo_step", "smo-segment")
def step_reversed(K: Array, y: Array, alpha: Array, C: float, i: int, j: int) -> Array:
    """The step goes the wrong way.

    Weight should pass to the variable with the higher score, sₖ = −yₖGₖ. The usual cause is
    mixing conventions: Platt's error Eₖ is b − sₖ, and the CS229 handout's η is minus ours.
    """
    return _take(-unclipped(K, y, alpha, i, j), y, alpha, C, i, j)


@mistake("smo_step", "smo-segment")
def wrong_segment(K: Array, y: Array, alpha: Array, C: float, i: int, j: int) -> Array:
    """The step is clipped to the ends that belong to the other case of labels.

    Equal labels fix the sum of the two multipliers, and different labels fix their difference.
    With the cases swapped, L = H = 0 for every useful pair at α = 0, and SMO never starts.
    """
    target = alpha[j] - y[j] * unclipped(K, y, alpha, i, j)
    new = np.clip(target, *ends(alpha[i], alpha[j], y[i] != y[j], C))
    return moved(y[j] * (alpha[j] - new), y, alpha, i, j)


@mistake("smo_step", "smo-segment")
def low_and_high_swapped(K: Array, y: Array, alpha: Array, C: float, i: int, j: int) -> Array:
    """L and H are swapped in the clipping.

    Every step then lands on the lower end of the segment. The clipped value is
    min(max(value, L), H), or np.clip(value, L, H).
    """
    return moved(y[j] * (alpha[j] - ends(alpha[i], alpha[j], y[i] == y[j], C)[0]), y, alpha, i, j)


@mistake("smo_step", "smo-step")
def clipped_separately(K: Array, y: Array, alpha: Array, C: float, i: int, j: int) -> Array:
    """Each multiplier is clipped to the box by itself.

    That shortens one move more than the other, and changes Σ αₖyₖ. Clip the length of the step,
    then move both multipliers by that length.
    """
    return moved(unclipped(K, y, alpha, i, j), y, alpha, i, j).clip(0, C)


@mistake("smo_step", "smo-step")
def not_clipped(K: Array, y: Array, alpha: Array, C: float, i: int, j: int) -> Array:
    """The step is not clipped.

    The minimum of the parabola may lie outside the box. Stop at the first bound that either
    multiplier reaches.
    """
    flat = steps.curvature(K, i, j) == 0
    t = unclipped(K, y, alpha, i, j)
    return _take(t, y, alpha, C, i, j) if flat else moved(t, y, alpha, i, j)


@mistake("smo_step", "smo-step")
def curvature_from_q(K: Array, y: Array, alpha: Array, C: float, i: int, j: int) -> Array:
    """The curvature has labels in it.

    They cancel: η = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ, the squared distance between the two points, whatever
    their classes. In terms of Q the last term is −2yᵢyⱼQᵢⱼ.
    """
    return _take(
        unclipped(K, y, alpha, i, j, steps.curvature(signed(K, y), i, j)), y, alpha, C, i, j
    )


@mistake("smo_step", "smo-step")
def cross_term_once(K: Array, y: Array, alpha: Array, C: float, i: int, j: int) -> Array:
    """The curvature has lost its factor 2.

    It is a squared distance, η = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ, and so is 0 when the two points coincide.
    """
    eta = steps.curvature(K, i, j) + K[i, j]
    return _take(unclipped(K, y, alpha, i, j, eta), y, alpha, C, i, j)


@mistake("smo_step", "smo-step")
def unsigned_scores(K: Array, y: Array, alpha: Array, C: float, i: int, j: int) -> Array:
    """The scores are computed from α without the labels.

    The decision function's coefficients are yₖαₖ, so the scores are y - K @ (alpha * y).
    """
    return _take(unclipped(K, y, alpha * y, i, j), y, alpha, C, i, j)


@mistake("smo_step", "smo-step")
def unsigned_walls(K: Array, y: Array, alpha: Array, C: float, i: int, j: int) -> Array:
    """The labels are ignored in finding the bounds.

    The step raises yᵢαᵢ. If yᵢ = −1 then αᵢ falls, and its distance to its bound is αᵢ and not C −
    αᵢ. Likewise αⱼ rises if yⱼ = −1.
    """
    t = clipped(unclipped(K, y, alpha, i, j), np.ones(len(y)), alpha, C, i, j)
    return moved(t, y, alpha, i, j)


@mistake("smo_step", "smo-pairs")
def unsigned_move(K: Array, y: Array, alpha: Array, C: float, i: int, j: int) -> Array:
    """The labels are ignored in moving the multipliers.

    It is yᵢαᵢ that rises by t and yⱼαⱼ that falls. So add yᵢt to αᵢ, and subtract yⱼt from αⱼ.
    """
    t = clipped(unclipped(K, y, alpha, i, j), y, alpha, C, i, j)
    return moved(t, np.ones(len(y)), alpha, i, j)


@mistake("smo_step", "smo-step", raises=r"ZeroDivisionError", specific=True)
def flat_pair_skipped(K: Array, y: Array, alpha: Array, C: float, i: int, j: int) -> Array:
    """A pair with zero curvature is not handled.

    With η = 0 the objective is a straight line along the segment, so the best point is the end
    that lies downhill. Repeated points with opposite labels need this step.
    """
    return alpha if steps.curvature(K, i, j) <= 0 else steps.step(K, y, alpha, C, i, j)


@mistake("smo_step", "smo-pairs")
def forwards_only(K: Array, y: Array, alpha: Array, C: float, i: int, j: int) -> Array:
    """The pair is moved in one direction only.

    The chapter's step assumes that sᵢ > sⱼ. Here the pair comes in either order, so if sᵢ < sⱼ,
    exchange i and j first.
    """
    return _take(max(0, unclipped(K, y, alpha, i, j)), y, alpha, C, i, j)


@mistake("smo_step", "smo-step")
def backwards_unclipped(K: Array, y: Array, alpha: Array, C: float, i: int, j: int) -> Array:
    """When sᵢ < sⱼ the step is negative, and nothing clips it.

    The least of the parabola's minimum and the two distances to the bounds is the right step only
    if sᵢ > sⱼ. Here the pair comes in either order, so if sᵢ < sⱼ, exchange i and j first.
    """
    up, down = steps.room(y, alpha, C)
    t = unclipped(K, y, alpha, i, j) if steps.curvature(K, i, j) > 0 else np.inf
    return moved(min(t, up[i], down[j]), y, alpha, i, j)


@mistake("smo_step", "smo-step", added=True)
def partner_moved_first(K: Array, y: Array, alpha: Array, C: float, i: int, j: int) -> Array:
    """αⱼ is clipped, but αᵢ moves by the step as it was before clipping.

    The two moves then differ in length, and Σ αₖyₖ changes. Clip first, and find the change of
    αᵢ from the change that αⱼ really made.
    """
    t = unclipped(K, y, alpha, i, j)
    new = moved(t, y, alpha, i, j)
    new[j] = _take(t, y, alpha, C, i, j)[j]
    return new


@mistake("update_gradient", "smo-gradient")
def rows_of_k(G: Array, K: Array, y: Array, i: int, j: int, u_i: float, u_j: float) -> Array:
    """The update uses K in place of Q.

    The gradient is Qα − 1, so entry k changes by Qₖᵢuᵢ + Qₖⱼuⱼ, where Qₖᵢ = yₖyᵢKₖᵢ.
    """
    return G + K[i] * u_i + K[j] * u_j


@mistake("update_gradient", "smo-gradient")
def one_label(G: Array, K: Array, y: Array, i: int, j: int, u_i: float, u_j: float) -> Array:
    """The label of the entry being updated is missing.

    What you add is the change in f(xₖ). The gradient is Gₖ = yₖ(f(xₖ) − b) − 1, so multiply that
    change by yₖ.
    """
    return G + y[i] * K[i] * u_i + y[j] * K[j] * u_j


@mistake("update_gradient", "smo-gradient")
def other_label(G: Array, K: Array, y: Array, i: int, j: int, u_i: float, u_j: float) -> Array:
    """The labels of the pair are missing.

    uᵢ is the change in αᵢ and not in yᵢαᵢ, so it is multiplied by Qₖᵢ = yₖyᵢKₖᵢ, with both labels.
    """
    return G + y * (K[i] * u_i + K[j] * u_j)


@mistake("update_gradient", "smo-gradient")
def second_subtracted(
    G: Array, K: Array, y: Array, i: int, j: int, u_i: float, u_j: float
) -> Array:
    """The term for j has the wrong sign.

    uⱼ is the change in αⱼ, and carries its own sign, so add both terms. Check too that the term for
    j has the label yⱼ, and not yᵢ.
    """
    Q = signed(K, y)
    return G + Q[i] * u_i - Q[j] * u_j


@mistake("update_gradient", "smo-gradient")
def change_only(G: Array, K: Array, y: Array, i: int, j: int, u_i: float, u_j: float) -> Array:
    """It returns the change in the gradient.

    Add that to the old G.
    """
    Q = signed(K, y)
    return Q[i] * u_i + Q[j] * u_j


@mistake("update_gradient", "smo-gradient")
def pair_only(G: Array, K: Array, y: Array, i: int, j: int, u_i: float, u_j: float) -> Array:
    """Only entries i and j are updated, and the rest are out of date.

    The step moves the decision function everywhere, so all n entries of G change.
    """
    Q = signed(K, y)
    return G + np.isin(np.arange(len(y)), [i, j]) * (Q[i] * u_i + Q[j] * u_j)


@mistake("update_gradient", "smo-gradient")
def subtracted(G: Array, K: Array, y: Array, i: int, j: int, u_i: float, u_j: float) -> Array:
    """The change is subtracted.

    G is the gradient of the objective that is minimised, Qα − 1, so it changes by +Q times the
    change in α. It is the scores whose update has a minus sign.
    """
    Q = signed(K, y)
    return G - Q[i] * u_i - Q[j] * u_j


def _pair(s: Array, up: Array, down: Array, tol: float) -> Pair:
    i, j, violation = steps.extremes(s, up > 0, down > 0)
    return (i, j) if violation > tol else None


@mistake("select_pair", "smo-optimality")
def walls_ignored(G: Array, y: Array, alpha: Array, C: float, tol: float) -> Pair:
    """Variables that cannot move are chosen.

    Take i only among those whose yᵢαᵢ can go up, and j among those whose yⱼαⱼ can go down. A pair
    that a bound blocks takes a step of length 0, and would be chosen again for ever.
    """
    return _pair(-y * G, np.ones(len(y)), np.ones(len(y)), tol)


@mistake("select_pair", "smo-optimality")
def unsigned_room(G: Array, y: Array, alpha: Array, C: float, tol: float) -> Pair:
    """The labels are ignored in deciding which variables can move.

    It is yₖαₖ that goes up or down. For a negative point, going up means that αₖ falls, which
    needs αₖ > 0.
    """
    return _pair(-y * G, C - alpha, alpha, tol)


@mistake("select_pair", "smo-optimality")
def unsigned_up(G: Array, y: Array, alpha: Array, C: float, tol: float) -> Pair:
    """The labels are ignored in deciding which variables can go up.

    αₖ < C is the test for a positive point only. A negative one raises yₖαₖ by lowering αₖ, which
    needs αₖ > 0.
    """
    return _pair(-y * G, C - alpha, steps.room(y, alpha, C)[1], tol)


@mistake("select_pair", "smo-optimality")
def unsigned_down(G: Array, y: Array, alpha: Array, C: float, tol: float) -> Pair:
    """The labels are ignored in deciding which variables can go down.

    αₖ > 0 is the test for a positive point only. A negative one lowers yₖαₖ by raising αₖ, which
    needs αₖ < C.
    """
    return _pair(-y * G, steps.room(y, alpha, C)[0], alpha, tol)


@mistake("select_pair", "smo-step")
def unsigned_score(G: Array, y: Array, alpha: Array, C: float, tol: float) -> Pair:
    """The labels are left out of the scores.

    −Gₖ is the gain from raising αₖ. It is yₖαₖ that a step raises, so the score is −yₖGₖ.
    """
    return _pair(-G, *steps.room(y, alpha, C), tol)


@mistake("select_pair", "smo-optimality")
def masked_with_zeros(G: Array, y: Array, alpha: Array, C: float, tol: float) -> Pair:
    """Variables that cannot move are given the score 0, and can still be chosen.

    Scores have either sign, so 0 may be the highest or the lowest. Give them −∞ when you look for
    i, and +∞ when you look for j.
    """
    s, (up, down) = -y * G, steps.room(y, alpha, C)
    i, j = int((s * (up > 0)).argmax()), int((s * (down > 0)).argmin())
    return (i, j) if s[i] - s[j] > tol else None


@mistake("select_pair", "smo-optimality")
def size_of_the_violation(G: Array, y: Array, alpha: Array, C: float, tol: float) -> Pair:
    """The size of sᵢ − sⱼ is compared with tol, and its sign is ignored.

    At an optimum with no free variable, sᵢ can be well below sⱼ. That is no violation: every b
    between the two is optimal.
    """
    up, down = steps.room(y, alpha, C)
    i, j, violation = steps.extremes(-y * G, up > 0, down > 0)
    return (i, j) if abs(violation) > tol else None


@mistake("select_pair", "smo-step")
def score_negated(G: Array, y: Array, alpha: Array, C: float, tol: float) -> Pair:
    """The scores have the wrong sign.

    The score is −yₖGₖ. We are minimising, so the variable to raise is one along which the
    objective falls.
    """
    return _pair(y * G, *steps.room(y, alpha, C), tol)


@mistake("select_pair", "smo-stopping")
def tolerance_ignored(G: Array, y: Array, alpha: Array, C: float, tol: float) -> Pair:
    """The tolerance is ignored.

    SMO seldom reaches a violation of exactly 0. Return None once it is at most tol.
    """
    return _pair(-y * G, *steps.room(y, alpha, C), 0)


@mistake("select_pair", "smo-optimality")
def position_in_a_subset(G: Array, y: Array, alpha: Array, C: float, tol: float) -> Pair:
    """The indices are positions in a filtered array.

    s[mask].argmax() counts only the entries that the mask kept. Use
    np.where(mask, s, -np.inf).argmax(), which keeps every entry in its place.
    """
    s, (up, down) = -y * G, steps.room(y, alpha, C)
    return _pair(s, up, down, tol) and (int(s[up > 0].argmax()), int(s[down > 0].argmin()))


@mistake("select_pair", "smo-optimality", added=True)
def free_only_go_up(G: Array, y: Array, alpha: Array, C: float, tol: float) -> Pair:
    """A free variable is never chosen as j.

    A free variable can go both up and down, so it belongs to both sets. With if and elif, it
    enters only the first.
    """
    up, down = steps.room(y, alpha, C)
    return _pair(-y * G, up, down * (up <= 0), tol)


@mistake("select_pair", "smo-stopping", added=True)
def gradients_compared(G: Array, y: Array, alpha: Array, C: float, tol: float) -> Pair:
    """The stopping test compares Gᵢ − Gⱼ with tol.

    The violation is a difference of scores, which include the labels. Test the same values that
    you used to choose the pair.
    """
    i, j, _ = steps.worst_pair(-y * G, y, alpha, C, 0)
    return (i, j) if G[i] - G[j] > tol else None


@mistake(
    "smo", "smo-gradient", sign=lambda got, K, y, C, tol: np.size(got[0]) == len(y), specific=True
)
def with_the_bias(K: Array, y: Array, C: float, tol: float) -> tuple[Array, float]:
    """It returns more than α.

    The chapter's solver returns the bias too, but this task asks for α alone.
    """
    return steps.run(K, y, C, tol), 0.0


@mistake("smo", "smo-pairs")
def signed_multipliers(K: Array, y: Array, C: float, tol: float) -> Array:
    """It returns the signed multipliers yₖαₖ.

    They are right. Multiply them by the labels to get α.
    """
    return y * steps.run(K, y, C, tol)


# A wrong SMO's α depends on its rule for pairs, so each of these is also known by a symptom. The
# symptoms are tried in this order, and the last is the most general.


def _in_box(alpha: Any, C: float) -> bool:
    return bool(np.min(alpha) > -1e-3 * C and np.max(alpha) < 1.001 * C)


def _feasible(alpha: Any, y: Array, C: float) -> bool:
    return _in_box(alpha, C) and abs(np.ravel(alpha) @ y) < 1e-3 * C


def _kept_imbalance(alpha: Any, K: Array, y: Array, C: float, tol: float) -> bool:
    level = np.ravel(alpha) @ y / y.sum()
    return bool(np.isclose(level, [C, C / 2, C / 10, 1, 0.5, 0.1, 0.01, 1 / len(y)]).any())


def _overshot(alpha: Any, K: Array, y: Array, C: float, tol: float) -> bool:
    alpha = np.ravel(alpha)
    all_on_walls = np.minimum(alpha, C - alpha).max() < 1e-6 * C < alpha.max()
    return _feasible(alpha, y, C) and (all_on_walls or steps.dual_value(K, y, alpha) < 0)


@mistake("smo", "smo-segment", sign=lambda alpha, *args: np.abs(alpha).max() < 1e-9)
def never_starts(K: Array, y: Array, C: float, tol: float) -> Array:
    """α never leaves 0.

    At α = 0 the gradient is −1 and the scores are the labels; with the other sign, no pair seems
    to violate. If yours are right, every step is being clipped or rounded to nothing. The check of
    smo_step starts from inside the box, and can say why: try your step there.
    """
    return steps.run(K, y, C, tol, limit=3, move=step_reversed)


@mistake("smo", "smo-pairs", sign=_kept_imbalance)
def infeasible_start(K: Array, y: Array, C: float, tol: float) -> Array:
    """The starting point is not feasible.

    Every step preserves Σ αᵢyᵢ, so a sum that starts wrong stays wrong. With all the multipliers
    equal it is a multiple of the imbalance between the classes. Start from α = 0.
    """
    return steps.run(K, y, C, tol, start=C / 2)


@mistake("smo", "smo-step", sign=lambda alpha, K, y, C, tol: not _in_box(alpha, C))
def leaves_the_box(K: Array, y: Array, C: float, tol: float) -> Array:
    """A step leaves the box.

    Clip each step so that both of its multipliers stay in [0, C]. Which bound each is moving
    towards depends on its label, and the nearer of the two decides.
    """
    return steps.run(K, y, 1000 * C, tol)


@mistake("smo", "smo-pairs", sign=lambda alpha, K, y, C, tol: not _feasible(alpha, y, C))
def equality_drifts(K: Array, y: Array, C: float, tol: float) -> Array:
    """Σ αᵢyᵢ is not kept at 0.

    Start from α = 0, and make each step raise yᵢαᵢ by exactly as much as it lowers yⱼαⱼ. Clipping
    the two multipliers separately breaks this, as does leaving out a label.
    """
    return steps.run(K, y, C, tol, move=clipped_separately)


@mistake("smo", "smo-gradient", sign=_overshot)
def stale_gradient(K: Array, y: Array, C: float, tol: float) -> Array:
    """The gradient is out of date.

    Steps based on old scores go too far: the dual value falls, and many multipliers end at a bound.
    After each step update all n scores, using the step as it was after clipping. To find the fault,
    compare your cache with y - K @ (alpha * y) after every step.
    """
    alpha = np.zeros(len(y))
    for _ in range(300):
        i, j, violation = steps.worst_pair(y, y, alpha, C, steps.ON_BOUND)
        if violation <= tol:
            break
        alpha = _take(violation / steps.curvature(K, i, j), y, alpha, C, i, j)
    return alpha


@mistake("smo", "smo-stopping", sign=lambda alpha, K, y, C, tol: _feasible(alpha, y, C))
def stops_early(K: Array, y: Array, C: float, tol: float) -> Array:
    """It stops while a pair still violates the KKT conditions.

    The loop may end too soon, or its steps may be wrong. To tell which, print the dual value after
    each step, and compare your scores with y - K @ (alpha * y). The value must never fall, and the
    loop must go on until the largest violation is at most tol.
    """
    return steps.run(K, y, C, tol, limit=len(y) // 2)


def _uniform(y: Array) -> Array:
    return 1 / np.where(y > 0, np.sum(y > 0), np.sum(y < 0))


@mistake("nearest_points", "smo-pairs", sign=lambda u, *args: np.abs(u).max() < 1e-3)
def shrinks_to_nothing(K: Array, y: Array, tol: float) -> Array:
    """All the weights are 0.

    Either you started from u = 0, which is not feasible here, or your pairs mix the classes. Such
    a step keeps the two sums equal but lets both fall. Take both points from the same class.
    """
    return np.zeros(len(y))


@mistake("nearest_points", "smo-problem")
def hard_margin_alpha(K: Array, y: Array, tol: float) -> Array:
    """These are the hard margin's multipliers.

    They are proportional to the weights, but this problem has no linear term, and the weights of
    each class must sum to 1.
    """
    return qp(signed(K, y), -1, np.inf, y)


@mistake("nearest_points", "margins-hulls")
def nearest_training_points(K: Array, y: Array, tol: float) -> Array:
    """It returns the nearest pair of training points.

    That is a good start, but the nearest points of the hulls may lie on edges or faces, between
    training points.
    """
    distances = np.add.outer(K.diagonal(), K.diagonal()) - 2 * K
    across = np.where(np.outer(y > 0, y < 0), distances, np.inf)
    return np.isin(np.arange(len(y)), np.unravel_index(across.argmin(), K.shape)).astype(float)


@mistake(
    "nearest_points",
    "smo-stopping",
    sign=lambda u, K, y, tol: (
        np.min(u) > -1e-3 and np.allclose(np.ravel(u) @ np.c_[y > 0, y < 0], 1)
    ),
)
def one_class_unfinished(K: Array, y: Array, tol: float) -> Array:
    """It stops while one of the classes still has a violating pair.

    Each class has a violation of its own, and a step in one changes the scores of the other. Stop
    only when both are at most tol at the same time. If your loop believes that they are, compare
    its gradient with Q @ u: it has no linear term, and uses Q and not K. And take weight only from
    a point that has some, or the step has length 0.
    """
    u = _uniform(y)
    for _ in range(100):
        s = -K @ (u * y)
        i, j, violation = steps.extremes(s, y > 0, (y > 0) & (u > 0))
        if violation <= tol:
            break
        u = moved(min(violation / steps.curvature(K, i, j), u[j]), y, u, i, j)
    return u
