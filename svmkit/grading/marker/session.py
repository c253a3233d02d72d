"""One submission, running: its statements first, then calls of its answers.

A statement or a call that has to be stopped takes its worker with it, and so does a task that
leaves something behind. A new worker then replays the statements that ran before, so that the
fault costs only itself.
"""

import itertools
import re
from collections import deque
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import psutil

from svmkit.grading.check.calls import out_of_time
from svmkit.grading.check.messages import Callback, Kind, Reply, Request
from svmkit.grading.result import Cause, Skipped
from svmkit.grading.sandbox import folder
from svmkit.grading.sandbox.connection import Connection
from svmkit.grading.sandbox.launch import SandboxError
from svmkit.grading.sandbox.view import View
from svmkit.grading.submission.statements import Statement

STATEMENT_SECONDS = 5.0
IMPORT_SECONDS = 30.0
#: When the cells have taken this long, only what an answer could depend on is still run.
CELLS_SECONDS = 20.0
HURRIED_SECONDS = 0.5
SUBMISSION_SECONDS = 300.0
RESTART_SECONDS = 1.0  # charged for each new worker, so that replays come to an end
#: With fewer bytes than this to spare, it is the machine that has run out of memory.
LEAST_MEMORY = 150_000_000
MAX_BATCH = 50

_NO_ROOM = re.compile(r"No space left|[Dd]isk quota|not enough space|requested and \d+ written")


@dataclass(frozen=True)
class Work:
    """What a worker is given."""

    statements: Sequence[Statement]
    files: Mapping[str, bytes]  # by their paths from the notebook's folder
    preload: Collection[str]
    keep: Collection[str]  # names whose function or module a scratch line cannot take away
    script: str = ""  # the name for ``__file__``


class Session:
    """Runs the statements in a worker when the first call comes. Close it afterwards."""

    def __init__(
        self, work: Work, seen: View, layers: tuple[str, ...], *, memory: int, seconds: float
    ) -> None:
        self._work, self._seen, self._layers = work, seen, layers
        self._memory, self._seconds = memory, seconds
        self._worker: Connection | None = None
        self._task = ""  # the last that this worker served
        self._spent_before = 0.0  # by the workers that have ended
        self._took: dict[int, float] = {}  # by each statement that has run to its end
        self._dropped: set[int] = set()
        self._doubted: set[str] = set()
        self._notes: dict[int, Skipped] = {}
        self._expected: deque[Request] = deque()
        self._replies: deque[Reply] = deque()  # to the first of those
        #: What the machine lacked while the code ran, if anything. No failure then counts.
        self.shortage = ""

    @property
    def skipped(self) -> list[Skipped]:
        """The statements that failed or were left out."""
        return list(self._notes.values())

    @property
    def exhausted(self) -> bool:
        """Whether the submission has used all of its time."""
        return self._spent >= self._seconds

    def expect(self, requests: Sequence[Request]) -> None:
        """Announce the calls that will probably come next, so that they can be made in one go."""
        self._expected, self._replies = deque(requests), deque()

    def respond(self, request: Request, callback: Callback) -> Reply:
        """Call one of the student's functions."""
        if not self._expected or self._expected[0] != request:
            self.expect([request])
        while not self._replies:
            self._replies += self._call([*self._expected][:MAX_BATCH], callback)
        self._expected.popleft()
        return self._replies.popleft()

    def close(self) -> None:
        """End the worker, if there is one."""
        if worker := self._worker:
            self._spent_before, self._worker, self._task = self._spent + RESTART_SECONDS, None, ""
            if folder.lacks_room(worker.folder):
                self.shortage = "the disk for temporary files is full"
            worker.close()

    @property
    def _spent(self) -> float:
        return self._spent_before + (self._worker.meter.seconds if self._worker else 0)

    def _call(self, requests: list[Request], callback: Callback) -> list[Reply]:
        """Make as many of these calls of one answer as a worker will in one go."""
        name, seconds = requests[0].name, [request.seconds for request in requests]
        while self._worker is None and not self.exhausted:
            try:
                self._replay()
            except OSError as fault:  # no room on the disk, or for another process or open file
                raise SandboxError(f"a worker could not be set up ({fault})") from fault
        if self._worker is None or self.exhausted:
            late = f"came after the notebook's {self._seconds:g} seconds ran out"
            return [Reply(Kind.STOPPED, late)]
        # A worker that has served another task is first asked whether that left it clean.
        doubts: list[Any] = [{}] * (self._task not in ("", name))
        self._task, limits = name, [STATEMENT_SECONDS] * len(doubts) + seconds
        replies = [*self._worker.ask_many([*doubts, *requests], limits, callback)]
        if doubts and replies.pop(0).value is not True:
            self.close()
            return []
        for done, reply in enumerate(replies):
            if self._deserves_another_try(reply, seconds[done], name):
                self.close()
                return replies[:done]
        if replies and replies[-1].kind is Kind.STOPPED:
            self.close()
        return replies

    def _deserves_another_try(self, reply: Reply, seconds: float, subject: str) -> bool:
        """Tell whether the machine, or what an earlier task left, may be at fault. Once each."""
        if reply.kind is Kind.VALUE:
            return False
        no_room = reply.kind is Kind.RAISED and _NO_ROOM.search(reply.text) is not None
        cut_short = reply.kind is Kind.STOPPED and reply.text != out_of_time(seconds)
        if not (no_room or cut_short):
            return False
        if subject not in self._doubted:
            self._doubted.add(subject)
            return True
        # A student can raise any error, so only the marker's own look can blame the machine.
        if no_room and self._worker and folder.lacks_room(self._worker.folder, folder.MAX_BYTES):
            self.shortage = "the disk for temporary files is nearly full"
        if cut_short and psutil.virtual_memory().available < LEAST_MEMORY:
            self.shortage = "this machine is out of memory"
        return False

    def _start(self) -> Connection:
        work = self._work
        self._worker = worker = Connection(
            self._seen,
            self._layers,
            memory=self._memory,
            seconds=self._seconds,
            preload=work.preload,
        )
        if worker.layers != self._layers:
            raise SandboxError(f"of {self._layers}, only {worker.layers} took hold")
        start = folder.fill(worker.folder, work.files)
        opening = {"start": start, "keep": [*work.keep], "script": work.script}
        if (reply := worker.ask(opening, IMPORT_SECONDS)).kind is not Kind.VALUE:
            raise SandboxError(f"a worker {reply.text} before it was given any code")
        return worker

    def _replay(self) -> None:
        """Start a worker and run the statements, as far as the first that has to be stopped."""
        worker, statements = self._start(), self._work.statements
        waiting = deque(index for index in range(len(statements)) if index not in self._dropped)
        sent = None
        while waiting and not self.exhausted:
            messages: list[dict[str, Any]] = []
            limits, previous = [], sent
            for index in itertools.islice(waiting, MAX_BATCH):
                if not (seconds := self._allowance(statements[index], self._took.get(index))):
                    break
                messages.append(_message(statements[index], previous))
                limits.append(seconds)
                previous = statements[index]
            if not messages:
                reason = "It was not run, since other cells had taken too long."
                self._notes.setdefault(index, statements[index].skipped(reason, Cause.LIMIT))
                waiting.popleft()
                continue
            before = self._spent
            for reply, seconds in zip(worker.ask_many(messages, limits), limits, strict=False):
                sent = statements[index := waiting.popleft()]
                if self._deserves_another_try(reply, seconds, "the cells"):
                    return self.close()
                if reply.kind is Kind.STOPPED:
                    self._notes[index] = sent.skipped(f"It {reply.text}.", Cause.LIMIT)
                    self._dropped.add(index)
                    return self.close()
                self._took[index], before = self._spent - before, self._spent
                if reply.kind is Kind.RAISED:
                    self._notes.setdefault(index, sent.skipped(reply.text))

    def _allowance(self, statement: Statement, took: float | None) -> float:
        if statement.kind == "import":
            return IMPORT_SECONDS
        if statement.kind == "definition" or self._spent < CELLS_SECONDS:
            return STATEMENT_SECONDS
        if took is None:
            in_time = self._spent < 3 * CELLS_SECONDS
            return HURRIED_SECONDS if statement.may_define and in_time else 0
        # It has run before, and the time that a task has since lost must not cost the next one.
        needed = statement.may_define and self._spent < self._seconds / 2
        return STATEMENT_SECONDS if took <= HURRIED_SECONDS or needed else 0


def _message(statement: Statement, previous: Statement | None) -> dict[str, Any]:
    known = previous is not None and previous.listing is statement.listing
    return {
        "source": statement.source,
        "line": statement.line,
        "is_output": statement.is_output,
        "listing": None if known else [*vars(statement.listing).values()],
    }
