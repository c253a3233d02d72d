"""How surprising it would be if an edit were the repair. The least surprising is tried first.

The surprise is a weighted sum: of the edit's own cost, its kind, and the features of its place.
None of them is particular to a task.
"""

from collections.abc import Iterable
from typing import NamedTuple

from svmkit.grading.check.finder.edits.weights import WEIGHTS


class Place(NamedTuple):
    """The features of an expression or a statement, and their weighted sum."""

    features: dict[str, float]
    surprise: float

    @classmethod
    def of(cls, features: dict[str, float]) -> "Place":
        return cls(features, sum([WEIGHTS.get(name, 0) * x for name, x in features.items()]))

    def with_(self, more: "Place") -> "Place":
        """Return the place with further features."""
        return Place(self.features | more.features, self.surprise + more.surprise)


def surprise(cost: float, kind: str, place: Place) -> float:
    """Return the surprise of an edit, in units of the logarithm of its odds."""
    return WEIGHTS["cost"] * cost + WEIGHTS.get(kind, 0) + place.surprise


def dearest(most: float, kinds: Iterable[str], place: Place) -> float:
    """Return the cost above which an edit of any of these kinds has more than `most` surprise."""
    return (most - min([surprise(0, kind, place) for kind in kinds])) / WEIGHTS["cost"]
