"""The small edits to try, with the likeliest first."""

import ast
import functools
import itertools
import math
import operator
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from svmkit.grading.check.finder.edits import (
    calls,
    loops,
    missing,
    operators,
    statements,
    stores,
    values,
)
from svmkit.grading.check.finder.edits.ranking import Place, surprise
from svmkit.grading.check.finder.edits.site import Edit, Scene, Site
from svmkit.grading.check.finder.watch import Watch

__all__ = ["Edit", "candidates"]

_OF_EXPRESSIONS = (operators.edits, values.edits, calls.edits, stores.edits)
_OF_STATEMENTS = (statements.edits, loops.edits)
_SURPRISE = operator.itemgetter(0)


def candidates(watch: Watch, passing_rows: set[int] | None, most: int) -> list[Edit]:
    """Return the likeliest edits of what a failing run reached. A right one saw `passing_rows`."""
    scene = Scene(watch, passing_rows)
    nodes = (node for node in watch.program.nodes if isinstance(node, ast.expr | ast.stmt))
    sites = [Site(scene, node) for node in nodes if scene.may_edit(node)]
    edits = list[Edit]()
    for site in sites:
        for make in _OF_EXPRESSIONS if isinstance(site.node, ast.expr) else _OF_STATEMENTS:
            edits += make(site)
    edits.sort(key=_SURPRISE)
    bound = edits[most].surprise if len(edits) > most else math.inf
    best: list[Any] = sorted([*edits[:most], *_wrappings(sites, bound)], key=_SURPRISE)[:most]
    edits = [edit if isinstance(edit, Edit) else _wrapped(*edit) for edit in best]
    unique: dict[object, Edit] = {}
    for edit in sorted([*edits, *_repeated(edits, watch.program.source)], key=_SURPRISE):
        unique.setdefault(edit.changes, edit)
    return list(unique.values())[:most]


def _wrappings(
    sites: list[Site], bound: float
) -> Iterator[tuple[float, float, str, str, Site, Place]]:
    for site in filter(missing.may_wrap, sites):
        place = site.place("wrapping")
        for cost, kind, way in missing.wrappings(site, place, bound):
            if (score := surprise(cost, kind, place)) < bound:
                yield score, cost, kind, way, site, place


def _wrapped(score: float, cost: float, kind: str, way: str, site: Site, place: Place) -> Edit:
    change = (*site.program.span(site.node), f"({way.replace('$', site.text(site.node))})")
    motif = way, site.form, type(site.node), type(site.parent)
    return Edit(score, cost, kind, place, site.line, (change,), (), motif)


def _repeated(edits: list[Edit], source: bytes) -> Iterator[Edit]:
    """A slip is often made again, so make each edit all over a line, two lines, and the program."""
    alike: dict[object, dict[int, Edit]] = defaultdict(dict)
    for edit in edits:
        if len(edit.changes) == 1:
            start, end, text = edit.changes[0]
            alike[edit.motif or (source[start:end], text)].setdefault(start, edit)
    for places in (places for places in alike.values() if len(places) > 1):
        whole = [places[start] for start in sorted(places)]
        by_line = [list(same) for _, same in itertools.groupby(whole, lambda edit: edit.line)]
        parts = [*by_line, *(a + b for a, b in itertools.pairwise(by_line))]
        for group in (whole, *(part for part in parts if 1 < len(part) < len(whole))):
            changes = tuple([edit.changes[0] for edit in group])
            if len(group) <= 6 and all(a[1] <= b[0] for a, b in itertools.pairwise(changes)):
                line, *also = dict.fromkeys(edit.line for edit in group)
                _, cost, kind, place, *_ = max(group, key=_SURPRISE)
                place = place.with_(_extent(group is whole, not also))
                yield Edit(surprise(cost, kind, place), cost, kind, place, line, changes, (*also,))


@functools.cache
def _extent(is_whole: bool, is_one_line: bool) -> Place:
    features = {"repeated in part": not is_whole, "repeated on one line": is_one_line}
    return Place.of({"repeated": 1, **features})
