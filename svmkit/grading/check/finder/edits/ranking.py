"""How surprising it would be if an edit were the repair. The least surprising is tried first.

The surprise is a weighted sum: of the edit's own cost, its kind, and the features of its place.
None of them is particular to a task.
"""

import ast
import math
from typing import NamedTuple

from svmkit.grading.check.finder.edits.weights import WEIGHTS
from svmkit.grading.check.finder.program import Program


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


def features(
    program: Program, around: list[ast.AST], value: tuple[str, int], family: str
) -> dict[str, float]:
    """Describe the first node of `around`, which the rest contain. `value` is a type and rank."""
    node, parent = around[:2]
    statement = next(outer for outer in around if isinstance(outer, ast.stmt))
    depth = sum(isinstance(outer, ast.expr) for outer in around[1:])
    loops = sum(isinstance(outer, ast.For | ast.While) for outer in around[1:])
    row = getattr(node, "lineno", 1)
    return {
        f"{family} {type(node).__name__}": 1,
        f"{family} under {_sort(parent)}": 1,
        f"{family} in {_sort(statement)}": 1,
        f"{family} a {value[0]}": 1,
        f"{family} of rank {min(value[1], 2)}": 1,
        f"{family} at depth {min(depth, 4)}": 1,
        f"in {min(loops, 2)} loops": 1,
        "lateness": row / len(program.rows),
        "length of the line": math.log(len(program.rows[row - 1].strip()) / 40),
    }


def _sort(node: ast.AST) -> str:
    """A formula is as likely to be wrong whether it is stored or returned."""
    return "Assign" if isinstance(node, ast.Return) else type(node).__name__
