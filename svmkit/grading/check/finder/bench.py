"""Where the student's code runs: it serves the requests of `search`, and is told no verdict."""

import ast
import contextlib
import functools
import gc
import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from svmkit.grading import host
from svmkit.grading.check.finder.edits import Edit, candidates
from svmkit.grading.check.finder.fuel import Fuel, Prices
from svmkit.grading.check.finder.partners import partners
from svmkit.grading.check.finder.program import Line, Program
from svmkit.grading.check.finder.reading import observations
from svmkit.grading.check.finder.running import Memory, as_output, from_output, run, seed
from svmkit.grading.check.finder.shrink import shrink
from svmkit.grading.check.finder.tracing import Meter
from svmkit.grading.check.finder.watch import Watch

MOST_EDITS = 250  # of one version
MAX_CHARACTERS = 150_000  # of the outputs in one reply
WATCH_WORK, PRICING_WORK = 6_000, 3_000
TRIAL_FACTOR = 2  # an edit may take this many times the work of the answer as it stands
LEAST_WORK, OPEN_WORK = 500, 4_000
HASTY_EDITS = 25


class Version:
    """The answer, or the answer with an edit, as it behaves on one problem that it fails."""

    def __init__(self, program: Program, args: Sequence[Any]) -> None:
        self.program, self.args = program, args
        self.passing: set[int] | None = None  # the rows that run on a problem that it gets right
        self.hasty = 0  # so many of the edits get only the least work
        self._remembered: dict[str, str] = {}
        self.watch = Watch(program, self.remembering(args), WATCH_WORK)
        self.memory = Memory(self.watch.visits)
        self.limit = max(TRIAL_FACTOR * self.watch.whole_work, LEAST_WORK)
        # If it raised, or a test ends its loop, this run does not tell how long a right one takes.
        self.is_open_ended = self.watch.spent or any(
            isinstance(node, ast.While | ast.Break) for node in program.nodes
        )
        if self.is_open_ended or not self.watch.output:
            self.limit = OPEN_WORK

    @functools.cached_property
    def prices(self) -> Prices:
        """How much work each round stands for, from a run that is both traced and fuelled."""
        program, meter, fuel = self.program, Meter(PRICING_WORK), Fuel(PRICING_WORK)
        seed()
        function = program.define(program.source, burns=True, **fuel.names)[program.name]
        meter.call(function, self.remembering(self.args))
        return Prices.of(meter.work, fuel.burnt)

    @functools.cached_property
    def edits(self) -> list[Edit]:
        edits = candidates(self.watch, self.passing, MOST_EDITS)
        if not (self.watch.is_long and self.is_open_ended):
            return edits
        # Most edits of a loop that does not end will not end either, so first give each a moment.
        hasty = edits[:HASTY_EDITS]
        self.hasty = len(hasty)
        return hasty + edits

    def remembering(self, args: Sequence[Any]) -> list[Any]:
        """Return the arguments, with any function among them asked each question only once."""

        def remembered(index: int, *given: Any, **keywords: Any) -> Any:
            key = as_output([index, given, keywords])
            if not key or key not in self._remembered:
                self._remembered[key] = as_output(args[index](*given, **keywords))
            return from_output(self._remembered[key])

        return [functools.partial(remembered, i) if callable(a) else a for i, a in enumerate(args)]


class Bench:
    """The versions of one answer. Each method is a request, and returns its work and its reply."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.versions: list[Version] = []

    def watch(self, args: Sequence[Any]) -> tuple[int, Any]:
        """Make version 0, and report what is odd about its run."""
        self.versions = [version := Version(self.program, args)]
        seen = [*observations(version.watch, version.remembering(args))]
        return version.watch.work, [version.watch.output, seen, version.watch.steps]

    def watch_passing(self, args: Sequence[Any]) -> tuple[int, Any]:
        """Note the rows that run on a problem that the answer gets right, and report oddities."""
        version, seen = self.versions[0], []
        if version.watch.seen:
            meter: Meter = (watch := Watch(self.program, args, WATCH_WORK))
            seen = [*watch.seen.values()]
        else:  # there is nothing to compare, and looking at values is slow
            meter = Meter(2 * WATCH_WORK)
            seed()
            meter.call(self.program.define(self.program.source)[self.program.name], args)
        version.passing = set(+meter.visits)
        return meter.work, seen

    def branch(self, args: Sequence[Any], version: int, edit: int) -> tuple[int, Any]:
        """Make a new version that has an edit."""
        old = self.versions[version].program
        source = old.changed(self.versions[version].edits[edit].changes)
        program = Program(source, old.name, old.names, old.lines)
        self.versions.append(Version(program, args))
        return self.versions[-1].watch.work + 4 * len(program.source), len(self.versions) - 1

    def screen(
        self,
        args: Sequence[Any],
        version: int,
        start: int,
        work: int,
        surprise: float,
        skip: list[Any],
    ) -> tuple[int, Any]:
        """Run the next few edits up to a surprise, but none of a line in `skip`.

        Return the next one's index, whether it is worth going on, and the outputs that changed.
        """
        base, spent, size = self.versions[version], 0, 0
        skipped = {Line(*line) for line in skip}
        args, results = base.remembering(args), list[Any]()
        for index, edit in enumerate(base.edits[start:], start):
            if edit.surprise > surprise or spent >= work or size > MAX_CHARACTERS:
                return spent, [index, edit.surprise <= surprise, results]
            if edit.line not in skipped:
                limit = LEAST_WORK if index < base.hasty else base.limit
                # A copy has the same value, and a run that was cut short shows nothing.
                is_plain = edit.kind != "copy" and index >= base.hasty
                memory = base.memory if is_plain else None
                trial = run(base.program, edit.changes, args, limit, base.prices, memory)
                spent, size = spent + trial.work, size + len(trial.output)
                # With a function among the arguments, the same output may be reached more rightly.
                if trial.output and (trial.output != base.watch.output or any(map(callable, args))):
                    lines = [edit.line, *edit.also]
                    results.append(
                        [index, edit.surprise, edit.cost, edit.kind, lines, trial.output]
                    )
        return spent, [len(base.edits), False, results]

    def call(self, args: Sequence[Any], version: int, edit: int, work: int) -> tuple[int, Any]:
        """Run one edit on any problem."""
        base = self.versions[version]
        trial = run(base.program, base.edits[edit].changes, args, work, base.prices)
        return trial.work, trial.output

    def partners(self, args: Sequence[Any], version: int, edit: int) -> tuple[int, Any]:
        """Name the other lines whose slip an edit could be making up for."""
        base = self.versions[version]
        return 0, partners(base.program, base.edits[edit])

    def shrink(self, args: Sequence[Any], version: int, edit: int) -> tuple[int, Any]:
        """Find a small input on which an edit matters."""
        base = self.versions[version]
        return 0, shrink(self.program, base.program, base.edits[edit].changes, args, base.prices)


current: Bench | None = None


@contextlib.contextmanager
def _no_collection() -> Iterator[None]:
    """Thousands of edits are made at once, and searching them for garbage would find none."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def serve(function: Callable[..., Any], name: str, probe: dict[str, Any], args: Any) -> str:
    """Answer one request, in JSON, with the seconds and the work that it took and its reply."""
    global current
    began, options = host.clock(), dict(probe)
    if (action := options.pop("do")) == "open":
        program = Program.of(function, name)
        current = Bench(program) if program else None
        work, reply = 0, current is not None
    else:
        with _no_collection():
            work, reply = getattr(current, action)(args, **options)
    return json.dumps([host.clock() - began, work, reply])
