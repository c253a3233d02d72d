"""Kernels on undirected graphs with labelled nodes, each written as ``(labels, edges)``."""

from collections.abc import Hashable, Iterator
from dataclasses import KW_ONLY, dataclass
from numbers import Integral
from typing import Any

import numpy as np
from scipy import sparse

from svmkit._checks import Floats, Indices, Mask, require_integer, require_number
from svmkit.kernels.items import Items
from svmkit.kernels.structured import CountingKernel, StructuredKernel, count, describe


class _GraphKernel(StructuredKernel):
    _expects = "graphs written as (labels, edges), such as [(['C', 'O'], [(0, 1)])]"

    def _fault(self, x: Any) -> str | None:
        if not (isinstance(x, tuple | list) and len(x) == 2 and all(map(_is_listing, x))):
            return f"is {describe(x)}"
        labels, edges = x
        for label in labels:
            if not isinstance(label, str | Integral):
                return f"has {describe(label)} as a label, where a string or an integer should be"
        for edge in edges:
            if not (_is_listing(edge) and len(edge) == 2) or not all(
                isinstance(node, Integral) and 0 <= int(node) < len(labels) for node in edge
            ):
                return (
                    f"has {describe(edge)} as an edge, where two of its {len(labels)} nodes should "
                    "be, numbered from 0"
                )
        return None


@dataclass
class WeisfeilerLehman(_GraphKernel, CountingKernel):
    """The number of pairs of nodes with equal labels, summed over rounds 0 to h of relabelling.

    In a round, each node's new label stands for its old one together with the sorted labels of
    its neighbours. The time is linear in h and, but for the sorting, in the number of edges.
    From Shervashidze, Schweitzer, van Leeuwen, Mehlhorn and Borgwardt (2011).

    A graph is a pair ``(labels, edges)``: a string or integer for each node, and a list of pairs
    of node numbers, counted from 0. Edges have no direction, and a repeated one counts once. If
    the nodes have no labels, give them all the same one.

    Parameters
    ----------
    h : int
        The number of rounds. With 0, only the original labels are counted.

    Examples
    --------
    >>> ethanol, ether = ("CCO", [(0, 1), (1, 2)]), ("COC", [(0, 1), (1, 2)])
    >>> WeisfeilerLehman(h=1)([ethanol, ether])
    array([[ 8.,  5.],
           [ 5., 10.]])
    """

    h: int = 3

    def __post_init__(self) -> None:
        require_integer(self.h, "h", at_least=0)

    def _features(self, X: Items) -> sparse.csr_array:
        names: dict[Hashable, int] = {}  # one dictionary for all the graphs
        return count(self._labels(graph, names) for graph in X)[0]

    def _labels(self, graph: Any, names: dict[Hashable, int]) -> Iterator[int]:
        """Yield each node's label in each round."""
        neighbours = _neighbours(graph)
        labels = [names.setdefault(label, len(names)) for label in graph[0]]
        yield from labels
        for _ in range(self.h):
            labels = [
                names.setdefault((own, *sorted([labels[v] for v in around])), len(names))
                for own, around in zip(labels, neighbours, strict=True)
            ]
            yield from labels


@dataclass
class RandomWalk(_GraphKernel):
    """K(x, z) = Σₗ λˡ Wₗ, where Wₗ counts the pairs of walks of l steps that read the same labels.

    The sum starts at l = 0. Each pair of walks is one walk in the product graph, whose adjacency
    matrix A× is never formed: a product with it takes time O(nodes × edges). The infinite sum is
    1ᵀ(I − λA×)⁻¹1, found by conjugate gradients. From Gärtner, Flach and Wrobel (2003), computed
    as by Vishwanathan, Schraudolph, Kondor and Borgwardt (2010).

    Graphs are written as for :class:`WeisfeilerLehman`.

    Parameters
    ----------
    lam : float
        The decay λ > 0. The infinite sum needs λρ² < 1, where ρ is the largest eigenvalue of any
        graph's adjacency matrix. It is enough that λ is below 1/(largest degree)².
    steps : int or None
        The longest walk counted. None counts them all.

    Examples
    --------
    >>> bond = ("CO", [(0, 1)])  # two pairs of walks of every length
    >>> RandomWalk(lam=0.5)([bond]), RandomWalk(lam=0.5, steps=1)([bond])
    (array([[4.]]), array([[3.]]))
    """

    lam: float = 0.01
    _: KW_ONLY
    steps: int | None = None

    def __post_init__(self) -> None:
        require_number(self.lam, "lam", above=0)
        if self.steps is not None:
            require_integer(self.steps, "steps", at_least=0)

    def evaluate(self, X: Items, Z: Items) -> Floats:
        names: dict[Hashable, int] = {}
        left = [self._arrays(graph, names) for graph in X]
        right = left if X is Z else [self._arrays(graph, names) for graph in Z]
        K = np.zeros((len(X), len(Z)))
        if not K.size:
            return K
        # Side by side, the graphs of Z are one large graph, and a row of K is one calculation.
        B = sparse.block_diag([adjacency for _, adjacency in right], format="csr")
        labels = np.concatenate([labels for labels, _ in right])
        owner = np.repeat(np.arange(len(Z)), [len(labels) for labels, _ in right])
        for i, (own, A) in enumerate(left):
            n = np.searchsorted(owner, i, "right") if X is Z else len(owner)
            walks = self._walks(A, B[:n, :n], labels[:n, None] == own)
            K[i] = np.bincount(owner[:n], walks.sum(axis=1), len(Z))
        return K + np.tril(K, -1).T if X is Z else K

    def _walks(self, A: Any, B: Any, same: Mask) -> Floats:
        """Return Σₗ λˡ A×ˡ 1, as a table with an entry for each pair of nodes."""
        A = self.lam * (A.toarray() if A.shape[0] < 100 else A)

        def step(V: Floats) -> Floats:
            return same * (B @ V.reshape(same.shape) @ A)

        total = ones = same.astype(float)
        if self.steps is None and same.any():
            from scipy.sparse.linalg import LinearOperator, cg

            system = LinearOperator((same.size,) * 2, lambda v: v - step(v).ravel(), dtype=float)
            return cg(system, ones.ravel(), rtol=1e-13)[0].reshape(same.shape)
        for _ in range(self.steps or 0):
            total = ones + step(total)
        return total

    def _arrays(self, graph: Any, names: dict[Hashable, int]) -> tuple[Indices, sparse.csr_array]:
        """Return a graph's labels as numbers, and its adjacency matrix."""
        neighbours = _neighbours(graph)
        degrees, n = [len(around) for around in neighbours], len(neighbours)
        columns = [v for around in neighbours for v in around]
        A = sparse.csr_array((np.ones(len(columns)), columns, np.cumsum([0, *degrees])), (n, n))
        if self.steps is None and self.lam * max(degrees, default=0) ** 2 >= 1:
            limit = np.linalg.eigvalsh(A.toarray())[-1] ** -2
            if self.lam >= limit * (1 - 1e-9):
                raise ValueError(
                    f"With lam={self.lam:g} the sum over all walks may diverge: one of the graphs "
                    f"needs lam below {limit:.4g}. Lower lam, or limit the walks with steps=."
                )
        return np.array([names.setdefault(label, len(names)) for label in graph[0]], np.intp), A


def _is_listing(value: Any) -> bool:
    return isinstance(value, str | tuple | list | range) or (
        isinstance(value, np.ndarray) and value.ndim > 0
    )


def _neighbours(graph: Any) -> list[set[int]]:
    labels, edges = graph
    neighbours: list[set[int]] = [set() for _ in labels]
    for u, v in edges:
        neighbours[u].add(v)
        neighbours[v].add(u)
    return neighbours
