"""The problems of the exercise on structures. Each list starts with small fixed ones."""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.random import Generator

from ..shared.case import Case
from . import reference

Graph = tuple[list[str], list[tuple[int, int]]]

RING: Graph = (list("CCCCNO"), [(0, 1), (2, 1), (2, 3), (3, 0), (4, 3), (4, 5)])
BRANCH: Graph = (list("ONCCCCC"), [(1, 0), (2, 3), (1, 2), (2, 4), (3, 5), (4, 6)])
PIECES: Graph = (list("COCCN"), [(1, 0), (2, 3)])
ATOM: Graph = (["C"], [])


def _string(rng: Generator, length: int, alphabet: str = "ACGT") -> str:
    return "".join(rng.choice(list(alphabet), length))


def spectra(rng: Generator, more: bool = False) -> list[Case]:
    calls = [(["GATTA", "AAAA"], ["ATATA", "AAA", "TA"], 2), (["", "AC", "ACG"], ["ACGT", ""], 3)]
    for k, alphabet in [(1, "ACGT"), (4, "AC"), (2, "no, 7")]:
        X, Z = (
            [_string(rng, int(rng.integers(8, 40)), alphabet) for _ in range(n)] for n in (3, 4)
        )
        calls.append((X, Z, k))
    if more:  # any characters: both cases, and some that are special in a regular expression
        calls.append((["a.b*", "Ab(a."], ["a.ab", "(ab*"], 2))
    return [Case(call, reference.spectrum(*call)) for call in calls]


def cosines(rng: Generator) -> list[Case]:
    sets = [(np.array([[3.0, 4], [0, 2]]), np.array([[1.0, 0], [5, 12]]))]
    sets += [(np.array([[0.3, 0.4], [2, 0]]), np.array([[0.6, 0], [1, 1], [0, 3]]))]
    sets += [(rng.normal(size=(n, 3)), 3 * rng.normal(size=(m, 3))) for n, m in [(3, 5), (6, 4)]]
    sets[-1][0][1] = sets[-1][1][2] = 0
    cases = []
    for F, G in sets:
        unit = [[row / (np.linalg.norm(row) or 1) for row in M] for M in (F, G)]
        cases.append(Case((F @ G.T, (F**2).sum(axis=1), (G**2).sum(axis=1)), np.inner(*unit)))
    return cases


def subsequences(rng: Generator, more: bool = False) -> list[Case]:
    calls = [("cat", "cart", 2, 0.5), ("banana", "ananas", 3, 0.7), ("noon", "on", 1, 0.4)]
    calls += [("at", "cat", 3, 0.5), ("", "cat", 1, 0.5)]
    # The longest has too many subsequences to list, and once is enough to show that.
    for n, m, k in (
        [(7, 5, 1), (6, 8, 2), (9, 7, 3), (10, 11, 4)] if more else [(9, 12, 3), (45, 40, 8)]
    ):
        calls.append((_string(rng, n), _string(rng, m), k, round(rng.uniform(0.6, 0.9), 2)))
    return [Case(call, reference.subsequence(*call)) for call in calls]


def _tree(rng: Generator, depth: int) -> Any:
    if depth == 0:
        return str(rng.choice(["a", "b"]))
    children = [_tree(rng, depth - 1) for _ in range(rng.integers(1, 3))]
    return (str(rng.choice(["S", "S", "NP"])), *children)


def trees(rng: Generator, more: bool = False) -> list[Case]:
    cat, dog = [("NP", ("D", "the"), ("N", noun)) for noun in ["cat", "dog"]]
    calls: list[tuple[Any, Any, float]] = [
        (cat, dog, 0.5),
        (("S", cat, ("VP", ("V", "saw"), cat)), ("S", dog, ("VP", ("V", "saw"), cat)), 0.8),
        (("NP", "D", ("N", "cat")), cat, 0.5),
        (("S", ("A", "up"), ("B", "us")), ("S", ("B", "us"), ("A", "ux")), 1.0),
        ("cat", cat, 0.5),
        (("S", ("A", "up"), ("B", "up")), ("S", ("B", "up"), ("B", "us")), 0.5),
    ]
    for depth in (2, 3):
        common = _tree(rng, depth)
        x, z = ("S", common, _tree(rng, depth)), ("S", _tree(rng, 2), ("NP", common))
        calls.append((x, z, round(rng.uniform(0.3, 0.9), 2)))
    if more:  # a third child, and different productions whose labels run together alike
        calls.append((("S", ("P", "a", "t"), "saw", cat), ("S", ("P", "at"), "saw", dog), 0.5))
    return [Case(call, reference.tree(*call)) for call in calls]


def _relatives(rng: Generator, n: int) -> tuple[Graph, Graph]:
    """A graph, and a renumbered copy of it with one more node."""
    labels = rng.choice(["C", "C", "C", "O", "Cl"], n).tolist()
    edges = [edge for edge in combinations(range(n), 2) if rng.random() < 2.4 / n]
    new = rng.permutation(n).tolist()
    moved = [(new[u], new[v]) for u, v in edges]
    return (labels, edges), ([labels[u] for u in np.argsort(new)] + ["C"], [*moved, (0, n)])


def relabellings(rng: Generator, more: bool = False) -> list[Case]:
    calls = [(RING, BRANCH, 1), (RING, BRANCH, 2), (PIECES, RING, 0), (ATOM, ATOM, 2)]
    calls += [((list("CON"), [(0, 1), (0, 2)]), (list("CNO"), [(0, 1), (0, 2)]), 2)]
    calls += [((list("CO"), [(0, 1)]), (list("OC"), [(0, 1)]), 1)]
    calls += [((["C", "HO", "N"], [(0, 1)]), (["CH", "O", "N"], [(0, 1)]), 1)]
    calls += [(*_relatives(rng, n), h) for n, h in [(7, 2), (11, 3)]]
    if more:  # neighbours that differ only in how often a label occurs, and many rounds
        calls += [((list("CON"), [(0, 1)]), (list("COO"), [(0, 1), (2, 0)]), 1)]
        calls += [(*_relatives(rng, n), h) for n, h in [(4, 1), (5, 0), (6, 5)]]
    return [Case(call, reference.weisfeiler_lehman(*call)) for call in calls]


def paths(rng: Generator) -> list[Case]:
    calls = [
        (RING, BRANCH),
        (PIECES, PIECES),
        (ATOM, RING),
        _relatives(rng, 6),
        _relatives(rng, 10),
    ]
    return [Case(call, reference.shortest_path(*call)) for call in calls]
