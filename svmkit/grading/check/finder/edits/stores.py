"""Edits of what the lines after ``a[i] = ...`` take the entry to hold."""

import ast
from collections.abc import Iterator

from svmkit.grading.check.finder.edits.site import Edit, Form, Site


def edits(site: Site) -> Iterator[Edit]:
    """Yield the edits of a number that is read just after an entry of an array was replaced."""
    if site.form != Form("float") or not isinstance(site.node, ast.Name | ast.Subscript):
        return
    program = site.program
    for row in range(site.node.lineno - 1, max(site.node.lineno - 5, 0), -1):
        match site.scene.rows[row]:
            case [ast.Assign([ast.Subscript() as target], value) as store, *_]:
                entry, kept = program.text(target), f"_old = {program.text(target)}"
                is_entry = site.source == entry
                if is_entry:
                    now = (*program.span(site.node), "_old")
                    yield site.splice(2.4, "overwritten", program.added(store, kept), now)
                if is_entry or site.source == program.text(value):
                    change = (*program.span(site.node), f"({entry} - _old)")
                    yield site.splice(2.4, "change", program.added(store, kept), change)
                elif any(getattr(part, "id", "") == site.source for part in ast.walk(value)):
                    yield site.becomes(2, "earlier value", entry)
    for row in range(site.node.lineno + 1, site.node.lineno + 4):
        match site.scene.rows[row]:
            case [ast.Assign([ast.Subscript() as target], ast.Name(id=new)), *_]:
                if new == site.source:
                    yield site.becomes(2.4, "change", f"{new} - {program.text(target)}")
