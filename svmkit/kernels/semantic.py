"""The latent semantic kernel, under which documents can be alike without sharing a word."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from svmkit._checks import Floats, require_integer
from svmkit._memory import require_memory
from svmkit.kernels.base import Kernel
from svmkit.kernels.items import Items, as_vectors
from svmkit.kernels.vector import squared_norms


@dataclass(eq=False, repr=False)
class LatentSemantic(Kernel):
    """K(x, z) = xᵀ Vₖ Vₖᵀ z: the inner product of projections onto k directions.

    :meth:`from_corpus` finds the directions. Every call projects its inputs afresh, so on many
    documents it is quicker to give :meth:`features` to a linear SVM.

    Parameters
    ----------
    V : array of shape (d, r)
        A direction in each column, the most important first.
    k : int, optional
        How many of them to use; by default, all. A search over ``kernel__k`` thus needs only
        one decomposition.

    Examples
    --------
    The corpus uses the first two terms together, so each becomes similar to the other.

    >>> kernel = LatentSemantic.from_corpus([[1, 1, 0], [2, 2, 0], [0, 0, 1]], k=2)
    >>> kernel([[1, 0, 0]], [[0, 1, 0]]).round(3)
    array([[0.5]])
    """

    V: Floats
    k: int | None = None

    def __post_init__(self) -> None:
        self.V = as_vectors(self.V, "V")
        if self.k is not None:
            require_integer(self.k, "k", at_least=1)
            if self.k > self.V.shape[1]:
                raise ValueError(f"k is {self.k}, but V has only {self.V.shape[1]} directions.")

    @classmethod
    def from_corpus(cls, X: Any, k: int) -> Self:
        """Take the k leading right singular vectors of X, which has a document in each row.

        X is not centred. It may be sparse, and its documents need no labels. Each direction is
        given the sign that makes its largest entry positive.
        """
        X = as_vectors(X)
        require_integer(k, "k", at_least=1)
        if k > min(X.shape):
            raise ValueError(
                f"k is {k}, but a corpus of shape {X.shape} has at most {min(X.shape)} directions."
            )
        if 4 * k < min(X.shape) and abs(X).max() > 0:
            # Lanczos iteration needs only products with X, which therefore stays sparse.
            start = np.random.default_rng(0).normal(size=min(X.shape))
            from scipy.sparse.linalg import svds

            _, sigma, Vt = svds(X, k, v0=start)
        else:
            job = f"Finding {k:,} directions of a {X.shape[0]:,} × {X.shape[1]:,} corpus"
            way_out = f"Choose k below {min(X.shape) // 4:,}, so that it need not be made dense."
            require_memory(8 * 4 * X.shape[0] * X.shape[1], job, way_out)
            dense = X.toarray() if sparse.issparse(X) else X
            _, sigma, Vt = np.linalg.svd(dense, full_matrices=False)
        # Beyond the rank of X the singular vectors are arbitrary, and the kernel would be too.
        rank = np.count_nonzero(sigma > sigma.max() * max(X.shape) * np.finfo(float).eps)
        if k > rank:
            raise ValueError(f"k is {k}, but the corpus has rank {rank}. Choose k no larger.")
        V = Vt[np.argsort(-sigma)[:k]].T
        return cls(np.ascontiguousarray(V * np.sign(V[np.abs(V).argmax(axis=0), np.arange(k)])))

    def features(self, X: Any) -> Floats:
        """Return φ(x) = Vₖᵀx for each row of X, in an array of shape (n, k)."""
        return self.prepare(X) @ self.V[:, : self.k]

    def prepare(self, X: Any) -> Items:
        X = as_vectors(X)
        if X.shape[1] != len(self.V):
            raise ValueError(
                f"X has {X.shape[1]} terms, but the kernel's corpus had {len(self.V)}. "
                "Count every document with the same vocabulary."
            )
        return X

    def evaluate(self, X: Items, Z: Items) -> Floats:
        V = self.V[:, : self.k]
        if X.shape[0] < V.shape[1]:  # for a few rows, it is cheaper not to project Z at all
            return (Z @ (V @ (X @ V).T)).T
        return (X @ V) @ (Z @ V).T

    def diagonal(self, X: Items) -> Floats:
        return squared_norms(self.features(X))

    @property
    def is_mercer(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"LatentSemantic(<{len(self.V)} terms>, k={self.k or self.V.shape[1]})"
