"""Kernels for images: one that knows which pixels are neighbours, and one for histograms."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import product
from typing import Any

import numpy as np
from scipy import sparse

from svmkit._checks import Floats, require_integer
from svmkit._images import as_images, require_image_shape
from svmkit.kernels.base import Kernel
from svmkit.kernels.items import Items, as_vectors

#: How many kernel values to sum at once, so that they stay in the processor's cache.
BLOCK = 2**16


@dataclass
class LocalImage(Kernel):
    """K(x, z) = (mean of K₀(x_W, z_W) over windows W)^q, where x_W is the part of x in W.

    K₀ combines only pixels that share a window, and the power q then combines q windows.

    Parameters
    ----------
    kernel : Kernel
        K₀, which compares two patches as vectors of ``size ** 2`` pixels.
    shape : (int, int)
        The height and width of an image. A row of X is an image read line by line.
    size : int, default=7
        The side of each square window.
    stride : int, default=3
        The step between windows, at most ``size``. Where the steps miss the bottom or the right
        edge, one more window is placed against it, so that every pixel is seen.
    degree : int, default=1
        The power q.

    Examples
    --------
    >>> from svmkit.kernels import Polynomial
    >>> kernel = LocalImage(Polynomial(degree=2), shape=(2, 3), size=2, stride=1)
    >>> kernel([[1, 1, 0, 1, 1, 0]])  # ((1 + 4)² + (1 + 2)²) / 2
    array([[17.]])
    """

    kernel: Kernel
    shape: tuple[int, int]
    _: KW_ONLY
    size: int = 7
    stride: int = 3
    degree: int = 1

    def __post_init__(self) -> None:
        if not isinstance(self.kernel, Kernel):
            raise ValueError(
                f"kernel must be a kernel object, such as Polynomial(2), got {self.kernel!r}."
            )
        require_image_shape(self.shape)
        for name in ("size", "stride", "degree"):
            require_integer(getattr(self, name), name, at_least=1)
        if self.size > min(self.shape):
            raise ValueError(f"A window of size {self.size} does not fit in shape {self.shape}.")

    def prepare(self, X: Any) -> Items:
        # Checked here and not above, since a grid search changes one parameter at a time.
        if self.stride > self.size:
            raise ValueError(
                f"stride={self.stride} would skip pixels. Make it at most size={self.size}."
            )
        X = as_vectors(X)
        return as_images(X, self.shape).reshape(X.shape)

    def evaluate(self, X: Items, Z: Items) -> Floats:
        total = np.zeros((len(X), len(Z)))
        step = max(BLOCK // max(len(Z), 1), 1)
        windows = 0
        for X_W, Z_W in zip(self._patches(X), self._patches(Z), strict=True):
            windows += 1
            for at in range(0, len(X), step):
                total[at : at + step] += self.kernel.evaluate(X_W[at : at + step], Z_W)
        return (total / windows) ** self.degree

    def diagonal(self, X: Items) -> Floats:
        values = [self.kernel.diagonal(X_W) for X_W in self._patches(X)]
        return np.mean(values, axis=0) ** self.degree

    @property
    def is_mercer(self) -> bool:
        return self.kernel.is_mercer

    def _patches(self, X: Items) -> Iterator[Items]:
        """For each window, yield the pixels that each image has in it."""
        images, s = as_images(X, self.shape), self.size
        tops, lefts = ([*range(0, side - s, self.stride), side - s] for side in self.shape)
        for top, left in product(tops, lefts):
            yield self.kernel.prepare(images[:, top : top + s, left : left + s].reshape(-1, s * s))


@dataclass
class HistogramIntersection(Kernel):
    """K(x, z) = Σⱼ min(xⱼ, zⱼ): how much two histograms have in common. No entry may be negative.

    Examples
    --------
    >>> HistogramIntersection()([[3, 0, 1]], [[2, 1, 1]])
    array([[3.]])
    """

    def prepare(self, X: Any) -> Items:
        X = as_vectors(X)
        X = X.toarray() if sparse.issparse(X) else X
        if (X < 0).any():
            row, column = np.argwhere(X < 0)[0]
            raise ValueError(
                f"A histogram cannot be negative, but X is {X[row, column]:g} at row {row}, "
                f"column {column}. Do not centre or standardise the inputs of this kernel."
            )
        return X

    def evaluate(self, X: Items, Z: Items) -> Floats:
        from scipy.spatial.distance import cdist

        # min(a, b) = (a + b − |a − b|) / 2, which needs no array of shape (n, m, d).
        twice = X.sum(axis=1)[:, None] + Z.sum(axis=1) - cdist(X, Z, "cityblock")
        return np.maximum(twice / 2, 0)

    def diagonal(self, X: Items) -> Floats:
        return X.sum(axis=1)

    @property
    def is_mercer(self) -> bool:
        return True
