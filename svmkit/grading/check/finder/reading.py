"""What is odd about a program as a whole: its arguments, its loops and what it keeps."""

import ast
from collections.abc import Iterator, Sequence
from types import ModuleType
from typing import Any

import numpy as np

from svmkit.grading.check.finder import traps
from svmkit.grading.check.finder.program import LOOPS, Program, assignments, names_in
from svmkit.grading.check.finder.running import seed
from svmkit.grading.check.finder.tracing import Meter
from svmkit.grading.check.finder.watch import Observation, Watch

_CONTAINERS = (list, dict, set)
_NEVER_IN_PLACE = ("append", "delete", "insert", "reshape", "where")  # whatever their arguments


def observations(watch: Watch, args: Sequence[Any]) -> Iterator[Observation]:
    """Yield all that is odd about a run, with the surest signs of a cause first."""
    program, seen = watch.program, watch.seen
    yield from (seen[kind] for kind in ("cut number", "cut text", "alias") if kind in seen)
    yield from (seen[kind] for kind in traps.KINDS if kind in seen)
    yield from _kept_state(watch, args)
    yield from _bound_late(watch)
    yield from _half_swaps(watch)
    yield from _flags_from_the_last_round(watch)
    yield from _loops_that_never_repeat(watch)
    yield from _discarded_results(watch)
    yield from _compared_with_itself(watch)
    yield from _kept_from_the_last_round(watch)
    yield from _unused_arguments(program, len(args))
    yield from (seen[kind] for kind in ("broadcast", "not finite") if kind in seen)
    yield from _loops_at_their_limit(watch)


def _kept_state(watch: Watch, args: Sequence[Any]) -> Iterator[Observation]:
    """Find a default or a global that outlives a call, if a second call gives another result."""
    program = watch.program
    holders: list[tuple[str, ast.AST]] = [
        (parameter.arg, default)
        for node in program.nodes
        if isinstance(node, ast.arguments)
        for parameter, default in zip(node.args[::-1], node.defaults[::-1], strict=False)
        if isinstance(default, ast.List | ast.Dict | ast.Call)
    ]
    shared = {name for name, value in program.names.items() if isinstance(value, _CONTAINERS)}
    shared |= {name for n in program.nodes if isinstance(n, ast.Global) for name in n.names}
    uses = [n for n in program.nodes if isinstance(n, ast.Name) and n.id in shared]
    holders += [(n.id, n) for n in sorted(uses, key=lambda n: n.lineno)]
    if not holders:
        return
    names = program.define(program.source)
    for name in shared:  # earlier calls have filled it already
        if _is_filled(program, name) and isinstance(names.get(name), _CONTAINERS):
            names[name].clear()
    outputs = {watch.output}
    for _ in range(2):
        seed()
        outputs.add(Meter(watch.limit).call(names[program.name], args))
    name, node = holders[0]
    yield Observation("state" if len(outputs) > 1 else "holder", program.line(node), (name,))


def _bound_late(watch: Watch) -> Iterator[Observation]:
    """Find a lambda that a loop puts in a list, and that reads one of the loop's variables."""
    program = watch.program
    for node in program.nodes:
        if not isinstance(node, ast.Lambda) or not watch.visits[node.lineno]:
            continue
        around = [*program.around(node)]
        match next(outer for outer in around if not isinstance(outer, ast.Dict | ast.Tuple)):
            case ast.Call(ast.Attribute(attr="append")) | ast.ListComp() | ast.DictComp():
                loops = (*LOOPS, ast.ListComp, ast.DictComp)
                loop = next((outer for outer in around if isinstance(outer, loops)), node)
                free = names_in(node.body, ast.Load) - {a.arg for a in node.args.args}
                if changing := sorted(free & names_in(loop, ast.Store) - names_in(node, ast.Store)):
                    yield Observation("late", program.line(node), (changing[0],))


def _half_swaps(watch: Watch) -> Iterator[Observation]:
    """Find ``a = b`` followed by ``b = a``."""
    program = watch.program
    stores = {n.lineno: n for n in program.nodes if isinstance(n, ast.Assign)}
    for row, first in stores.items():
        if (second := stores.get(row + 1)) and watch.visits[row + 1]:
            sides = first.targets[0], first.value, second.value, second.targets[0]
            a, b, *again = map(program.text, sides)
            if [a, b] == again and first.col_offset == second.col_offset:
                yield Observation("half swap", program.line(first), (a, b))


def _flags_from_the_last_round(watch: Watch) -> Iterator[Observation]:
    """Find the test of a while loop that each round of a loop inside it sets afresh."""
    for outer in (node for node in watch.program.nodes if isinstance(node, ast.While)):
        for loop in (node for node in outer.body if isinstance(node, ast.For)):
            if any(isinstance(node, ast.Break | ast.Return) for node in ast.walk(loop)):
                continue
            for node in loop.body:
                match node:
                    case ast.Assign([ast.Name(name)], ast.Compare() as value):
                        if name in names_in(outer.test, ast.Load) - names_in(value, ast.Load):
                            yield Observation("last flag", watch.program.line(node), (name,))


def _is_filled(program: Program, name: str) -> bool:
    for node in program.nodes:
        match node:
            case ast.Subscript(ast.Name(id=found), ctx=ast.Store()) if found == name:
                return True
            case ast.Attribute(ast.Name(id=found), "append" | "add" | "setdefault" | "update"):
                if found == name:
                    return True
    return False


def _loops_that_never_repeat(watch: Watch) -> Iterator[Observation]:
    for loop in watch.program.nodes:
        if isinstance(loop, ast.For) and isinstance(last := loop.body[-1], ast.Return):
            skips = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
            if watch.visits[last.lineno] and not skips:
                yield Observation("early return", watch.program.line(last))


def _discarded_results(watch: Watch) -> Iterator[Observation]:
    """Find a line such as ``np.sort(scores)``, written as if it changed its argument."""
    for node in watch.program.nodes:
        match node:
            case ast.Expr(ast.UnaryOp() | ast.BinOp()) if watch.visits[node.lineno]:
                yield Observation("idle", watch.program.line(node))
                continue
            case ast.Expr(ast.Call(ast.Name("sorted" as name)) as call):
                pass
            case ast.Expr(ast.Call(ast.Attribute(owner, name), keywords=[]) as call):
                is_pure = isinstance(watch.values.get(owner), ModuleType | np.ndarray)
                if not is_pure or (len(call.args) > 1 and name not in _NEVER_IN_PLACE):
                    continue
            case _:
                continue
        if isinstance(watch.values.get(call), list | np.ndarray):
            yield Observation("discarded", watch.program.line(node), (name,))


def _compared_with_itself(watch: Watch) -> Iterator[Observation]:
    """Find an old value and a new one that can never differ, since one was set to the other."""
    program = watch.program
    copies = {
        frozenset(map(program.text, pair)): node
        for node in program.nodes
        if isinstance(node, ast.Assign) and watch.visits[node.lineno]
        for pair in assignments(node)
    }
    for node, pair in watch.alike.items():
        if pair and (copy := copies.get(frozenset(map(program.text, pair)))):
            in_loop = any(isinstance(outer, LOOPS) for outer in program.around(copy))
            is_next = 0 < getattr(node, "lineno", 0) - copy.lineno <= 2
            is_one_array = watch.values[pair[0]] is watch.values[pair[1]]
            if in_loop and (is_next or (is_one_array and np.ndim(watch.values[pair[0]]))):
                details = (*map(program.text, pair), str(program.line(node).number))
                yield Observation("itself", program.line(copy), details)


def _kept_from_the_last_round(watch: Watch) -> Iterator[Observation]:
    """Find a result that each round of a loop replaces, and that only the code after it reads."""
    program = watch.program
    for loop in (node for node in program.nodes if isinstance(node, ast.For)):
        inside = [*ast.walk(loop)]
        is_outermost = isinstance(program.parent[loop], ast.FunctionDef)
        if not is_outermost or any(isinstance(node, ast.Break | ast.Return) for node in inside):
            continue
        for node in loop.body:
            match node:
                case ast.Assign([ast.Name(name)]) if watch.visits[node.lineno] > 1:
                    uses = [n for n in program.nodes if getattr(n, "id", "") == name]
                    later = [n for n in uses if n.lineno > (loop.end_lineno or 0)]
                    is_read = any(isinstance(n.ctx, ast.Load) for n in later)
                    if is_read and sum(n in inside for n in uses) == 1:
                        yield Observation("last round", program.line(node), (name,))


def _unused_arguments(program: Program, count: int) -> Iterator[Observation]:
    answer = program.tree.body[-1]
    if not isinstance(answer, ast.FunctionDef):
        return
    names = [node for node in ast.walk(answer) if isinstance(node, ast.Name)]
    own = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    own |= {node.arg for node in ast.walk(answer) if isinstance(node, ast.arg)}
    outside = [
        node
        for node in names
        if node.id in program.names.keys() - own
        and not (callable(value := program.names[node.id]) or isinstance(value, ModuleType))
    ]
    for parameter in answer.args.args[:count]:
        name = parameter.arg
        if any(node.id == name for node in names):
            continue
        alike = [node for node in outside if node.id.lower().startswith(name.lower())]
        if alike:
            yield Observation("global", program.line(alike[0]), (name, alike[0].id))
        else:
            # A right solver may stop by a rule of its own, and ignore the tolerance.
            kind = "unused tolerance" if name.startswith("tol") else "unused"
            yield Observation(kind, None, (name,))


def _loops_at_their_limit(watch: Watch) -> Iterator[Observation]:
    for loop in watch.program.nodes:
        if not isinstance(loop, ast.For | ast.While) or not watch.visits[loop.lineno]:
            continue
        rounds, number = watch.visits[loop.lineno] - 1, str(watch.program.line(loop).number)
        exits = [node for node in ast.walk(loop) if isinstance(node, ast.Break | ast.Return)]
        if isinstance(loop, ast.While):
            if watch.spent:
                yield Observation("endless", None, (number, str(rounds)))
        elif exits and isinstance(limit := watch.values.get(loop.iter), range):
            counter = getattr(loop.target, "id", "")
            uses = [node for node in ast.walk(loop) if getattr(node, "id", None) == counter]
            if len(uses) == 1 and watch.spent:
                yield Observation("endless", None, (number, str(rounds)))
            elif len(uses) == 1 and rounds == len(limit):
                yield Observation("limit", None, (number, str(rounds)))
