"""Known mistakes in the exercise on handwriting, each written as the wrong answer that makes it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import ndarray as Array
from numpy.lib.stride_tricks import sliding_window_view

from svmkit.grading import mistake
from svmkit.grading.tasks import Mistake

Transform = Callable[[Array, int], Array]
Pair = tuple[Array, Array]


def _shift(images: Array, down: int, right: int) -> Array:
    return np.eye(images.shape[1], k=-down) @ images @ np.eye(images.shape[2], k=right)


@mistake("shift_images", "handwriting-virtual")
def wrapped(images: Array, down: int, right: int) -> Array:
    """Ink that leaves one edge comes back at the other.

    np.roll does that. The rows and columns that enter the image should be blank.
    """
    return np.roll(images, (down, right), axis=(1, 2))


@mistake("shift_images", "handwriting-virtual")
def backwards(images: Array, down: int, right: int) -> Array:
    """The images move the opposite way.

    The pixel at (r, c) goes to (r + down, c + right). So the new pixel at (r, c) is read from
    (r − down, c − right).
    """
    return _shift(images, -down, -right)


@mistake("shift_images", "handwriting-virtual")
def axes_swapped(images: Array, down: int, right: int) -> Array:
    """Down and right are exchanged.

    An image is indexed by row and then by column, so down acts on axis 1 and right on axis 2.
    """
    return _shift(images, right, down)


@mistake("shift_images", "handwriting-virtual")
def upside_down(images: Array, down: int, right: int) -> Array:
    """The images move up when they should move down.

    Row 0 is the top of an image, so moving down increases the row number.
    """
    return _shift(images, -down, right)


@mistake(
    "shift_images", "handwriting-virtual", raises=r"could not broadcast .*\b0[,)]", specific=True
)
def minus_zero(images: Array, down: int, right: int) -> Array:
    """A slice comes out empty.

    The slice [:-k] drops the last k entries, except that [:-0] drops them all. Write the end of
    the slice as height - k.
    """
    moved = np.zeros_like(images)
    to = [slice(k, None) if k >= 0 else slice(k) for k in (down, right)]
    source = [slice(-k) if k >= 0 else slice(-k, None) for k in (down, right)]
    moved[:, to[0], to[1]] = images[:, source[0], source[1]]
    return moved


@mistake("shift_images", "handwriting-virtual")
def negative_indices(images: Array, down: int, right: int) -> Array:
    """Ink that leaves by the top or the left comes back at the opposite edge.

    Python reads a negative index from the end, and raises no error. Test for it yourself.
    """
    if down < 0:
        images, down = np.roll(images, down, axis=1), 0
    if right < 0:
        images, right = np.roll(images, right, axis=2), 0
    return _shift(images, down, right)


@mistake("shift_images", "handwriting-virtual")
def old_ink_left(images: Array, down: int, right: int) -> Array:
    """The space left behind still holds its old ink.

    Write the moved pixels into an array of zeros, and not into a copy of the images.
    """
    return _shift(images, down, right) + images * (1 - _shift(np.ones_like(images), down, right))


@mistake("shift_images", "handwriting-virtual")
def first_row_lost(images: Array, down: int, right: int) -> Array:
    """Row 0 and column 0 are always blank.

    They are part of the image: a row r is inside it if 0 <= r < height.
    """
    moved = _shift(images, down, right)
    moved[:, 0] = moved[:, :, 0] = 0
    return moved


@mistake("shift_images", "handwriting-virtual", added=True)
def blank_without_a_shift(images: Array, down: int, right: int) -> Array:
    """The whole image is blank when one of the shifts is 0.

    For a negative k, the slice [k:] is a strip at the edge, but [0:] is everything. And [:-0] is
    empty. Check what your slices select when a shift is 0.
    """
    return _shift(images, down, right) * (down != 0 and right != 0)


def _copies(X: Array, y: Array, kept: Array, transform: Transform, m: int) -> Pair:
    copies = [X[kept], *(transform(X[kept], k) for k in range(m))]
    return np.vstack(copies), np.tile(y[kept], m + 1)


def _in_any_order(section: str) -> Callable[[Callable[..., Pair]], Mistake]:
    """Declare a mistake in `virtual_set` that is known by its rows, whatever their order."""

    def declare(wrong: Callable[..., Pair]) -> Mistake:
        def same_rows(returned: Pair, *args: Any) -> bool:
            got, known = (sorted(np.column_stack(s).tolist()) for s in (returned, wrong(*args)))
            return len(got) == len(known) and np.allclose(got, known)

        return mistake("virtual_set", section, sign=same_rows)(wrong)

    return declare


@_in_any_order("handwriting-virtual")
def everything_copied(X: Array, y: Array, alpha: Array, transform: Transform, m: int) -> Pair:
    """Every point is kept and copied.

    The saving comes from leaving out the points that are not support vectors.
    """
    return _copies(X, y, alpha >= 0, transform, m)


@_in_any_order("duality-support")
def no_threshold(X: Array, y: Array, alpha: Array, transform: Transform, m: int) -> Pair:
    """Any positive multiplier is taken to mark a support vector.

    A solver may return 1e-9 where the true value is 0. Compare with 1e-6.
    """
    return _copies(X, y, alpha > 0, transform, m)


@_in_any_order("handwriting-virtual")
def originals_dropped(X: Array, y: Array, alpha: Array, transform: Transform, m: int) -> Pair:
    """The support vectors themselves are left out.

    They are the only real examples that the second SVM sees. Keep them beside their copies.
    """
    points, labels = _copies(X, y, alpha > 1e-6, transform, m)
    return points[len(points) // (m + 1) :], labels[len(points) // (m + 1) :]


@_in_any_order("handwriting-virtual")
def all_originals(X: Array, y: Array, alpha: Array, transform: Transform, m: int) -> Pair:
    """The points that are not support vectors are kept too.

    That does no harm to the SVM, but this method drops them, to keep the second problem small.
    """
    points, labels = originals_dropped(X, y, alpha, transform, m)
    return np.vstack([X, points]), np.append(y, labels)


def _only_the_pairing_is_wrong(
    returned: Pair, X: Array, y: Array, alpha: Array, transform: Transform, m: int
) -> bool:
    """Whether the rows and the labels are both right, in whatever order, but do not match up."""
    got = np.column_stack(returned)
    right = np.column_stack(_copies(X, y, alpha > 1e-6, transform, m))
    return sorted(got.tolist()) != sorted(right.tolist()) and all(
        sorted(got[:, part].tolist()) == sorted(right[:, part].tolist())
        for part in (np.s_[:-1], -1)
    )


@mistake("virtual_set", "handwriting-virtual", sign=_only_the_pairing_is_wrong, specific=True)
def labels_out_of_step(X: Array, y: Array, alpha: Array, transform: Transform, m: int) -> Pair:
    """The labels are not in the order of the rows.

    Stacking whole blocks gives rows a, b, a′, b′, whose labels come from np.tile. np.repeat gives
    those of a, a′, b, b′.
    """
    return _copies(X, y, alpha > 1e-6, transform, m)[0], np.repeat(y[alpha > 1e-6], m + 1)


@_in_any_order("handwriting-virtual")
def compounded(X: Array, y: Array, alpha: Array, transform: Transform, m: int) -> Pair:
    """Each transformation is applied to the previous copy.

    Small changes then add up to large ones. Apply each to the original support vectors.
    """
    copies = [X[alpha > 1e-6]]
    for k in range(m):
        copies.append(transform(copies[-1], k))
    return np.vstack(copies), np.tile(y[alpha > 1e-6], m + 1)


@mistake("virtual_set", "handwriting-virtual", added=True)
def growing_set(X: Array, y: Array, alpha: Array, transform: Transform, m: int) -> Pair:
    """Each transformation is applied to the whole set built so far.

    The copies are then copied again, and the set doubles at every step. Keep the support vectors
    in an array of their own, and transform only that.
    """
    rows = X[alpha > 1e-6]
    for k in range(m):
        rows = np.vstack([rows, transform(rows, k)])
    return rows, np.tile(y[alpha > 1e-6], 2**m)


def _products(X: Array, Z: Array, size: int) -> Array:
    """The inner product in each window, indexed by x, z, the window's row and its column."""
    return sliding_window_view(X[:, None] * Z, (size, size), axis=(2, 3)).sum(axis=(4, 5))


def _mean(values: Array) -> Array:
    return values.mean(axis=(2, 3))


@mistake("local_kernel", "handwriting-local")
def last_window_missed(X: Array, Z: Array, size: int, p: int, q: int) -> Array:
    """The last row and column of windows are missed.

    A window can start at any row from 0 to height − size inclusive: range(height - size + 1).
    """
    return _mean((1 + _products(X, Z, size)[:, :, :-1, :-1]) ** p) ** q


@mistake("local_kernel", "handwriting-local")
def taken_as_square(X: Array, Z: Array, size: int, p: int, q: int) -> Array:
    """The images are taken to be square.

    A window has height − size + 1 places down the image, and width − size + 1 places across it.
    """
    height = X.shape[1]
    X, Z = (np.pad(A, [(0, 0), (0, 0), (0, height)])[:, :, :height] for A in (X, Z))
    return _mean((1 + _products(X, Z, size)) ** p) ** q


@mistake("local_kernel", "handwriting-local")
def tiles(X: Array, Z: Array, size: int, p: int, q: int) -> Array:
    """The windows do not overlap.

    Then two neighbours in adjacent windows are never multiplied. Step by one pixel.
    """
    return _mean((1 + _products(X, Z, size)[:, :, ::size, ::size]) ** p) ** q


@mistake("local_kernel", "handwriting-local")
def summed(X: Array, Z: Array, size: int, p: int, q: int) -> Array:
    """The windows are added and not averaged.

    Divide by their number before you raise to the power q.
    """
    return ((1 + _products(X, Z, size)) ** p).sum(axis=(2, 3)) ** q


@mistake("local_kernel", "handwriting-local")
def both_powers_outside(X: Array, Z: Array, size: int, p: int, q: int) -> Array:
    """The power p is taken after the average.

    That multiplies pixels from anywhere in the image, and nothing local is left. Raise each
    window's value to the power p first.
    """
    return _mean(1 + _products(X, Z, size)) ** (p * q)


@mistake("local_kernel", "handwriting-local")
def both_powers_inside(X: Array, Z: Array, size: int, p: int, q: int) -> Array:
    """The power q is taken before the average.

    Then no feature combines two different windows. Average first.
    """
    return _mean((1 + _products(X, Z, size)) ** (p * q))


@mistake("local_kernel", "handwriting-local")
def no_constant(X: Array, Z: Array, size: int, p: int, q: int) -> Array:
    """The 1 is missing from the kernel inside a window.

    It is what keeps the products of fewer than p pixels.
    """
    return _mean(_products(X, Z, size) ** p) ** q


@mistake("local_kernel", "handwriting-local")
def powers_exchanged(X: Array, Z: Array, size: int, p: int, q: int) -> Array:
    """The powers p and q are exchanged.

    p acts inside each window, and q on the average.
    """
    return _mean((1 + _products(X, Z, size)) ** q) ** p


@mistake("local_kernel", "handwriting-local")
def windows_overhang(X: Array, Z: Array, size: int, p: int, q: int) -> Array:
    """Some windows extend past the edge of the image.

    A slice that runs past the end is cut short, with no error. The last window starts at row
    height − size.
    """
    X, Z = (np.pad(A, [(0, 0), (0, size - 1), (0, size - 1)]) for A in (X, Z))
    return _mean((1 + _products(X, Z, size)) ** p) ** q


@mistake("local_kernel", "handwriting-local", added=True)
def counted_as_square(X: Array, Z: Array, size: int, p: int, q: int) -> Array:
    """The number of windows is found from the height alone.

    The sum is right, but it is divided by the number of windows in a square image. The width
    can differ from the height.
    """
    values = (1 + _products(X, Z, size)) ** p
    return (values.sum(axis=(2, 3)) / values.shape[2] ** 2) ** q


def _confusion(true: Array, predicted: Array, M: int) -> Array:
    return np.bincount(M * true + predicted, minlength=M * M).reshape(M, M)


@mistake("confusion_matrix", "handwriting-mistakes")
def transposed(true: Array, predicted: Array, M: int) -> Array:
    """The matrix is transposed.

    The row is the true class, and the column is the predicted one.
    """
    return _confusion(predicted, true, M)


@mistake("confusion_matrix", "handwriting-mistakes")
def counted_once(true: Array, predicted: Array, M: int) -> Array:
    """Each cell is counted at most once.

    matrix[true, predicted] += 1 adds 1 to a cell however often it is named. Use np.add.at or a
    loop.
    """
    return np.minimum(_confusion(true, predicted, M), 1)


@mistake("confusion_matrix", "handwriting-mistakes")
def size_from_the_labels(true: Array, predicted: Array, M: int) -> Array:
    """The size of the matrix is taken from the labels.

    A class may happen not to occur. It still has its row and its column, so use M.
    """
    return _confusion(true, predicted, max(true.max(), predicted.max()) + 1)


@mistake("confusion_matrix", "handwriting-mistakes")
def only_the_mistakes(true: Array, predicted: Array, M: int) -> Array:
    """The correct answers are left out.

    The chapter's figure hides the diagonal so that the mistakes stand out, but the matrix has it.
    """
    return _confusion(true, predicted, M) * (1 - np.eye(M))


@mistake("confusion_matrix", "handwriting-mistakes", added=True)
def bins_from_the_data(true: Array, predicted: Array, M: int) -> Array:
    """The rows and columns cover only the range of the labels that occur.

    A histogram spreads its bins from the smallest value to the largest, unless it is given a
    range. Row k must belong to class k, even when the first or the last class is absent.
    """
    return np.histogram2d(true, predicted, bins=M)[0].astype(int)


def _pieces(s: Array, c: Array) -> Pair:
    return np.append(0, np.cumsum(c * s)), c.sum() - np.append(0, np.cumsum(c))


@mistake("intersection_pieces", "handwriting-histograms")
def not_sorted(s: Array, c: Array) -> Pair:
    """The heights are taken in the order given.

    As t grows it passes the smallest height first, so the running sums must be in sorted order.
    """
    return _pieces(s, c)


@mistake("intersection_pieces", "handwriting-histograms")
def coefficients_left_behind(s: Array, c: Array) -> Pair:
    """The heights are sorted, but not their coefficients.

    Each coefficient belongs to one support vector. Reorder both arrays with np.argsort(s).
    """
    return _pieces(np.sort(s), c)


@mistake("intersection_pieces", "handwriting-histograms")
def maximum(s: Array, c: Array) -> Pair:
    """These are the pieces for max(s, t).

    With the minimum, a height below t contributes the constant cᵢsᵢ, and one above it cᵢt.
    """
    intercepts, slopes = _pieces(np.sort(s), c[np.argsort(s)])
    return c @ s - intercepts, c.sum() - slopes


@mistake("intersection_pieces", "handwriting-histograms")
def first_piece_missing(s: Array, c: Array) -> Pair:
    """The piece before the smallest height is missing.

    m heights cut the line into m + 1 pieces. On the first, every minimum is t.
    """
    intercepts, slopes = _pieces(np.sort(s), c[np.argsort(s)])
    return intercepts[1:], slopes[1:]


@mistake("intersection_pieces", "handwriting-histograms")
def sum_taken_as_zero(s: Array, c: Array) -> Pair:
    """The slopes start from 0.

    Before the smallest height every minimum is t, so the first slope is the sum of all the cᵢ.
    Here that need not be zero.
    """
    intercepts, slopes = _pieces(np.sort(s), c[np.argsort(s)])
    return intercepts, slopes - c.sum()


@mistake("intersection_pieces", "handwriting-histograms")
def heights_left_out(s: Array, c: Array) -> Pair:
    """The intercepts add up the coefficients alone.

    A support vector whose height is below t contributes cᵢsᵢ.
    """
    return _pieces(np.ones(len(s)), c[np.argsort(s)])


@mistake("intersection_pieces", "handwriting-histograms")
def largest_first(s: Array, c: Array) -> Pair:
    """The heights are sorted from the largest down.

    The r heights that are less than t are the r smallest.
    """
    return _pieces(np.sort(s)[::-1], c[np.argsort(-s)])


@mistake("intersection_pieces", "handwriting-histograms")
def slopes_first(s: Array, c: Array) -> Pair:
    """The two arrays are returned in the wrong order.

    Both are right. Return the intercepts first.
    """
    intercepts, slopes = _pieces(np.sort(s), c[np.argsort(s)])
    return slopes, intercepts
