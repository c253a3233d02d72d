"""The problems of each task, with their expected values. The small fixed ones come first."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import Generator

from svmkit.grading import committed

from ..shared.case import Case
from ..shared.mistakes import qp
from ..shared.problems import Classification, draw_until, gram, solved, well_determined

X7 = np.array([[0.0, 0], [1, 2], [3, 0], [0, 2], [2, 1], [1, 0], [3, 3]])
Y7 = np.array([0, 1, 2, 1, 0, 2, 0])
Z2 = np.array([[1.0, 1], [2, 3]])


def votes(rng: Generator, more: bool = False) -> Iterator[Case]:
    from svmkit.models.codes import pairs_code

    fixed = [
        [0.2, -0.9, 0.3, 0.4, 0.1, 0.5],  # classes 0, 1 and 2 tie, and 2 has the largest sum
        [0.1, 0.1, 0.1, 3.0, 3.0, 1.0],  # the outright winner does not have the largest sum
        [0.0, 0.5, 0.5, 2.0, 2.0, 1.0],  # a value of exactly 0 decides
        [0.5, -0.1, 0.1, 0.1, 0.1, -4.0],  # the largest sum is not among the tied classes
        [2.0, -3.0, 0.2, 0.5, 0.5, 0.2],  # defeats count in the sum as well as wins
        [0.1, -0.2, 0.1, 2.0, 0.3, 0.4],
        [-1.0, -1.0, -1.0, 0.5, -0.5, 0.5],  # the sums tie too
        [2.0, -1.5, 0.5, 0.25, 0.5, 0.5],  # the largest wins are not the largest sum
        [0.1, 0.1, 0.1, 0.3, 0.3, 0.1],  # the largest sum leads by less than a vote
    ]
    trials = [(np.array(fixed), 4), (_values(rng, 12, 3), 3), (_values(rng, 25, 15), 6)]
    if more:  # two classes, and whole numbers, which often tie
        trials += [(_values(rng, 3, 1), 2), (_values(rng, 8, 10).round(), 5)]
        # No sum, however large, makes up for a vote.
        trials.append((np.array([[1.0, 1, 5000]]), 3))
    for F, M in trials:
        S = pairs_code(M)
        wins, sums = (np.where(F >= 0, 1, -1)[:, None] == S).sum(axis=2), F @ S.T
        tied = wins == wins.max(axis=1, keepdims=True)
        yield Case((F, M), np.where(tied, sums, -np.inf).argmax(axis=1))


def walks(rng: Generator) -> Iterator[Case]:
    """Each case holds the value of every classifier, in the order of the pairs, and the list."""
    trials = [
        ([-1.0, 1, 1, -1, -1, 1], [0, 1, 2, 3]),
        ([0.5, -1, 2], [2, 0, 1]),
        ([0.0, 1, 1], [0, 1, 2]),
        ([0.0, 1, 1], [1, 2, 0]),
        ([1.0, -1, 1], [0, 1, 2]),
        ([1.0], [1, 0]),
    ]
    trials += [
        (rng.normal(size=M * (M - 1) // 2).round(2).tolist(), rng.permutation(M).tolist())
        for M in (2, 4, 5, 7, 9)
    ]
    for values, order in trials:
        f = dict(zip(combinations(range(len(order)), 2), values, strict=True))
        alive = list(order)
        while len(alive) > 1:
            r, s = sorted([alive[0], alive[-1]])
            alive.remove(s if f[r, s] >= 0 else r)
        yield Case((f, order), alive[0])


def codes(rng: Generator) -> Iterator[Case]:
    from svmkit.models.codes import exhaustive_code, pairs_code, rest_code

    uneven = np.array([[1.0, 1, 0, 1], [-1, 0, 1, 0], [0, -1, -1, -1]])
    trials = [(np.array([[2.0, -0.5, 0.25, -1.5], [-0.5, 0.5, 3, 0.75]]), uneven)]
    for S in (rest_code(3), pairs_code(4), exhaustive_code(4)):
        trials.append((_values(rng, 9, S.shape[1]), rng.permutation(S)))
    for F, S in trials:
        yield Case((F, S), np.maximum(0, 1 - F[:, None] * S).sum(axis=2))


@committed
def seven_points() -> dict[str, Any]:
    return {
        "rest": _scores(_machines(X7, Y7, 2.0, 0.3), Z2, 0.3),
        "summed": _summed_scores(gram(X7, X7, 0.3), Y7, 0.8),
    }


def rest(rng: Generator, more: bool = False) -> Iterator[Case]:
    yield Case((gram(X7, X7, 0.3), Y7, 2.0, gram(Z2, X7, 0.3)), seven_points()["rest"])
    n, M = (6, 3) if more else (10, 4)  # small ones are much quicker to find
    C, gamma = round(rng.uniform(1.5, 3), 2), rng.uniform(0.4, 0.8)

    def draw() -> tuple[np.ndarray, np.ndarray, list[Classification]]:
        X, y = _points(rng, n, M)
        return X, y, _machines(X, y, C, gamma)

    # Each bias must be determined, by free support vectors that no solver could mistake.
    X, y, machines = draw_until(
        draw, lambda d: all(well_determined(p.K, p.alpha, C, p.y * p.f - 1) for p in d[2])
    )
    Z = _points(rng, 5, M)[0]
    yield Case((machines[0].K, y, C, gram(Z, X, gamma)), _scores(machines, Z, gamma))


def summed(rng: Generator) -> Iterator[Case]:
    yield Case((gram(X7, X7, 0.3), Y7, 0.8), seven_points()["summed"])

    def draw() -> tuple[np.ndarray, np.ndarray]:
        X, y = _points(rng, 9, 4)
        return gram(X, X, rng.uniform(0.3, 0.6)), y

    # Two points that nearly coincide leave a flat valley, in which a general optimiser stops early.
    K, y = draw_until(draw, lambda drawn: np.linalg.eigvalsh(drawn[0])[0] > 0.15)
    C = round(rng.uniform(0.3, 0.8), 2)
    yield Case((K, y, C), _summed_scores(K, y, C))


def rival_directions(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each point and each of its rivals: the point, and +1 at its class, −1 at the rival."""
    classes = np.eye(y.max() + 1)
    point, rival = np.nonzero(1 - classes[y])
    return point, classes[y[point]] - classes[rival]


def _summed_scores(K: np.ndarray, y: np.ndarray, C: float) -> np.ndarray:
    point, V = rival_directions(y)
    alpha = qp(K[np.ix_(point, point)] * (V @ V.T), -np.ones(len(V)), C)
    return K[:, point] @ (alpha[:, None] * V)


def _values(rng: Generator, m: int, L: int) -> np.ndarray:
    """Draw multiples of 1/64, whose sums are exact in any order and any precision."""
    return np.round(64 * rng.normal(0, 1.2, (m, L))) / 64


def _points(rng: Generator, n: int, M: int) -> tuple[np.ndarray, np.ndarray]:
    y = rng.permutation(np.arange(n) % M)
    return rng.normal(size=(n, 3)) + 0.4 * y[:, None], y


def _machines(X: np.ndarray, y: np.ndarray, C: float, gamma: float) -> list[Classification]:
    return [solved(X, np.where(y == k, 1.0, -1.0), C, gamma) for k in range(y.max() + 1)]


def _scores(machines: list[Classification], Z: np.ndarray, gamma: float) -> np.ndarray:
    return np.column_stack([gram(Z, p.X, gamma) @ (p.alpha * p.y) + p.b for p in machines])
