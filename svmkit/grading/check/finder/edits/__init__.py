"""The small edits to try, with the likeliest first."""

import ast
import heapq
import itertools
import operator
from collections import defaultdict
from collections.abc import Iterator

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
    """Return the likeliest edits of what a failing run reached. A right one got to `passing_rows`."""
    scene = Scene(watch, passing_rows)
    nodes = (node for node in watch.program.nodes if isinstance(node, ast.expr | ast.stmt))
    sites = [Site(scene, node) for node in nodes if scene.may_edit(node)]
    edits = [*_wrapped(sites, most)]
    for site in sites:
        for make in _OF_EXPRESSIONS if isinstance(site.node, ast.expr) else _OF_STATEMENTS:
            edits += make(site)
    edits = sorted(edits, key=_SURPRISE)[: 2 * most]
    unique: dict[object, Edit] = {}
    for edit in sorted([*edits, *_repeated(edits, watch.program.source)], key=_SURPRISE):
        unique.setdefault(edit.changes, edit)
    return list(unique.values())[:most]


def _wrapped(sites: list[Site], most: int) -> Iterator[Edit]:
    found = []
    for site in sites:
        if isinstance(site.node, ast.expr):
            place = site.place("wrapping")
            found += [
                (surprise(cost, kind, place), cost, kind, pattern, site, place)
                for cost, kind, pattern in missing.wrappings(site)
            ]
    for score, cost, kind, pattern, site, place in heapq.nsmallest(most, found, key=_SURPRISE):
        change = (*site.program.span(site.node), f"({pattern.replace('$', site.text(site.node))})")
        motif = pattern, site.form, type(site.node), type(site.parent)
        yield Edit(score, cost, kind, place, site.line, (change,), (), motif)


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
        for group in (whole, *by_line, *(a + b for a, b in itertools.pairwise(by_line))):
            changes = tuple(edit.changes[0] for edit in group)
            if 1 < len(group) <= 6 and all(a[1] <= b[0] for a, b in itertools.pairwise(changes)):
                line, *also = dict.fromkeys(edit.line for edit in group)
                _, cost, kind, place, *_ = max(group, key=_SURPRISE)
                extent = {"repeated": 1, "repeated in part": group is not whole}
                place = Place.of(place.features | extent | {"repeated on one line": not also})
                yield Edit(surprise(cost, kind, place), cost, kind, place, line, changes, (*also,))
