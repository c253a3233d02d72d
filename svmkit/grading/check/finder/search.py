"""The search for an edit that makes every problem pass. It runs beside the check.

What comes back from the bench has been near a student's code, so it may be anything. Whatever is
not as expected raises, and `findings.examine` then keeps what it has.
"""

import functools
import itertools
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from svmkit.grading import expect
from svmkit.grading.check.attempts import Attempt, attempt
from svmkit.grading.check.finder.closeness import closeness, gist, size
from svmkit.grading.check.finder.program import Line
from svmkit.grading.check.messages import Callback, Kind, Reply, Request, Respond
from svmkit.grading.tasks import Task

# Work is counted in units of about one line of NumPy on a small array.
FIRST_WORK = 30_000  # for single edits
LEAST_EDITS = 60  # if that pays for fewer, too few second edits could be tried to find one
LEADS = 2  # the edits that came closest, after each of which a second is tried
LEAST_GAIN = 0.12  # in closeness
SECOND_WORK = 24_000  # for that, times how much closer the first came, up to half
RIVALS_WORK = 2_500  # after a fix, for others
RIVALRY = 1.5  # an edit of another line is a rival if it is at most this much more surprising
MOST_FIXES = 3
FIRST_BATCH, LAST_BATCH = 1_500, 8_000  # between two looks at the outputs
CONFIRMING = 400_000  # more, for running a promising edit on the larger problems
SECONDS = 3.0  # only for code whose single lines are slow, since it makes feedback vary
_REQUEST, _VERDICT, _CALLBACK = 60, 30, 300  # the work that each is counted as


class GaveUpError(Exception):
    """The bench did not answer, or time ran out."""


@dataclass
class Trial:
    """An edit of a version of the answer, and how it fared."""

    version: int
    index: int
    surprise: float
    cost: float
    kind: str
    lines: list[Line]
    output: str
    fails: int  # the problem that gave it, or else one on which it is still wrong
    closeness: float = 0.0


class Search:
    """One search. `fixes` holds what it has found so far."""

    def __init__(
        self, task: Task, cases: Sequence[Any], attempts: Sequence[Attempt], respond: Respond
    ) -> None:
        self.task, self.cases, self.attempts, self.respond = task, cases, attempts, respond
        by_size = sorted(range(len(attempts)), key=lambda index: size(attempts[index]))
        self.failing = [index for index in by_size if attempts[index].failed]
        self.passing = [index for index in by_size if not attempts[index].failed]
        self._order = [*self.failing, *self.passing, *range(len(attempts), len(cases))]
        self.work = self.confirming = 0
        self.seconds = 0.0
        self.reached = 0  # how many edits of the latest version have been tried
        self._until = 0  # the work at which the present scan ends
        self._wanted: dict[str, Any] = {"surprise": math.inf, "skip": []}
        self.fixes: list[list[Trial]] = []  # each makes every problem pass
        self.verdict = functools.cache(self._verdict)

    def ask(self, problem: int, do: str, **options: Any) -> Any:
        """Send the bench a request about the arguments of a problem."""
        replies = []

        def relay(request: Request, callback: Callback) -> Reply:
            replies.append(self._send(request, callback, {"do": do, **options}))
            return Reply(Kind.STOPPED)

        attempt(self.task, self.cases[problem], relay)
        return replies[0]

    def progress(self, problem: int, output: str) -> tuple[Attempt, expect.Objective | None]:
        """Check an output, and return its objective too, if the task has one."""
        token = expect.objectives.set(found := list[expect.Objective]())
        try:
            return self._verdict(problem, output), found[-1] if found else None
        finally:
            expect.objectives.reset(token)

    def begin(self, *, will_edit: bool = True) -> tuple[str, list[Any], list[Any]] | None:
        """Watch the answer fail, if it can be edited. Return its output, oddities and steps."""
        problem = self.failing[0]
        if not self.attempts[problem].called or not self.ask(problem, "open"):
            return None
        output, seen, steps = self.ask(problem, "watch")
        if self.passing and (will_edit or seen):
            harmless = [found[:2] for found in self.ask(self.passing[0], "watch_passing")]
            seen = [found for found in seen if found[:2] not in harmless]
        self.work = 0
        return output, seen, steps

    def run(self, known: Sequence[Attempt]) -> None:
        """Try single edits, and then a second edit after each of the few that came closest."""
        fixes, others = self._scan(0, self.failing[0], FIRST_WORK)
        self.fixes += [[fix] for fix in fixes]
        if self.fixes:
            return
        if self.reached < LEAST_EDITS and self.work >= FIRST_WORK:
            return
        for lead, gain in self._leads(others, known):
            work = int(SECOND_WORK * min(gain, 0.5))
            version = self.ask(lead.fails, "branch", version=0, edit=lead.index)
            if seconds := self._scan(version, lead.fails, work)[0]:
                self.fixes += [[lead, second] for second in seconds]
                return

    def screened(self, version: int, problem: int, work: int) -> Iterator[Trial]:
        """Yield the edits that change the output, until so much work has been done."""
        self.reached, self._until, goes_on, batch = 0, self.work + work, True, FIRST_BATCH
        while goes_on and self.work < self._until:
            work, batch = min(self._until - self.work, batch), min(2 * batch, LAST_BATCH)
            wanted = {"version": version, "start": self.reached, "work": work, **self._wanted}
            self.reached, goes_on, results = self.ask(problem, "screen", **wanted)
            for index, surprise, cost, kind, lines, output in results:
                lines = [Line(*line) for line in lines]
                yield Trial(version, index, surprise, cost, kind, lines, output, problem)

    def is_fix(self, trial: Trial) -> bool:
        """Tell whether an edit makes every problem pass."""
        if self.verdict(trial.fails, trial.output).failed:
            return False
        for count, problem in enumerate(self._order):
            if not self._passes(trial, problem):
                trial.fails, trial.closeness = problem, 1 + count / len(self._order)
                # The problem that refuted one edit is the likeliest to refute the next.
                self._order.insert(0, self._order.pop(count))
                self.work += count * _REQUEST
                return False
        return True

    def _scan(self, version: int, problem: int, work: int) -> tuple[list[Trial], list[Trial]]:
        """Return the first edit that mends all with its rivals on other lines, and the others."""
        fixes, others = list[Trial](), list[Trial]()
        self._wanted = {"surprise": math.inf, "skip": []}
        wanted = self._wanted
        for trial in self.screened(version, problem, work):
            if trial.surprise > wanted["surprise"] or trial.lines[0] in wanted["skip"]:
                continue
            if not self.is_fix(trial):
                others.append(trial)
                continue
            if not fixes:
                wanted["surprise"], more = trial.surprise + RIVALRY, min(work, RIVALS_WORK)
                self._until = self.work + more
            fixes.append(trial)
            wanted["skip"].append(trial.lines[0])
            if len(fixes) == MOST_FIXES:
                break
        return fixes, others

    def _leads(self, trials: list[Trial], known: Sequence[Attempt]) -> list[tuple[Trial, float]]:
        """Return the edits, each of another line, that came closest, and how much each gained."""
        problem = self.failing[0]
        before = closeness(self.attempts[problem])
        nearness = functools.cache(lambda output: closeness(self.verdict(problem, output)))
        gains = [(t, (t.closeness or nearness(t.output)) - before) for t in trials]
        gains.sort(key=lambda pair: -round(pair[1], 2))
        # If what is left after an edit is one known mistake, the edit has mended all else.
        mistaken = {gist(record) for record in known} - {(), gist(self.attempts[problem])}
        sure = (t for t in trials if gist(self.verdict(problem, t.output)) in mistaken)
        by_line: dict[Line, tuple[Trial, float]] = {}
        for trial, gain in [*((t, 1.0) for t in itertools.islice(sure, 1)), *gains]:
            if gain > LEAST_GAIN and len(by_line) < LEADS:
                by_line.setdefault(trial.lines[0], (trial, gain))
        return [*by_line.values()]

    def _passes(self, trial: Trial, problem: int) -> bool:
        def relay(request: Request, callback: Callback) -> Reply:
            before, left = self.work, max(CONFIRMING - self.confirming, 0)
            probe = {"do": "call", "version": trial.version, "edit": trial.index, "work": left // 2}
            output = self._send(request, callback, probe)
            self.confirming += self.work - before
            self.work = before + _REQUEST
            return _reply(output)

        return not attempt(self.task, self.cases[problem], relay).failed

    def _verdict(self, problem: int, output: str) -> Attempt:
        """Check an output. A check that calls the answer again is given the same output again."""
        self.work += _VERDICT
        return attempt(self.task, self.cases[problem], lambda request, callback: _reply(output))

    def _send(self, request: Request, callback: Callback, probe: dict[str, Any]) -> Any:
        def counted(call: Any) -> Reply:
            self.work += _CALLBACK
            return callback(call)

        if self.seconds >= SECONDS:
            raise GaveUpError
        left = SECONDS - self.seconds
        reply = self.respond(replace(request, seconds=left, forbid=(), probe=probe), counted)
        if reply.kind is not Kind.VALUE:
            raise GaveUpError(reply.text)
        seconds, work, value = json.loads(reply.value)
        self.seconds += max(0.0, seconds)
        self.work += max(0, work) + _REQUEST
        return value


def _reply(output: str) -> Reply:
    return Reply(Kind.VALUE, value=json.loads(output)) if output else Reply(Kind.RAISED)
