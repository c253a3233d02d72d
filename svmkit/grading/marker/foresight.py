"""A class shares its problems, so the calls that one student's answer got, the next will get too.

A worker that is told them in advance makes them in one go, with no round trip for each. A result
that has passed once need not be checked again when a classmate's is the same to the last bit.
"""

import functools
import json
from dataclasses import dataclass, field
from typing import Any

from svmkit.grading.check.attempts import Attempt, attempt
from svmkit.grading.check.judging import tried
from svmkit.grading.check.messages import Callback, Kind, Reply, Request, Respond
from svmkit.grading.marker.session import Session
from svmkit.grading.tasks import Task

MAX_BYTES = 4_000_000  # of one task's calls
#: So many passing results of each problem are remembered, each of at most so many characters.
MAX_RESULTS, MAX_CHARACTERS = 16, 10_000


@dataclass(frozen=True)
class _Call:
    """The one call that a problem's check makes."""

    request: Request
    passed: dict[str, Attempt] = field(default_factory=dict)  # by the result


def tried_ahead(
    task: Task, respond: Respond, session: Session, seed: int, rule: int
) -> list[Attempt]:
    """Do as `tried`, whose calls go through `respond` to `session`."""
    known = _known(task, seed, rule)
    session.expect([call.request for call in known])
    if known:
        calls = iter(known)
        return tried(task, respond, seed, rule, lambda *given: _attempt(next(calls), *given))
    made: list[Request] = []

    def recording(request: Request, callback: Callback) -> Reply:
        made.append(request)
        return respond(request, callback)

    attempts = tried(task, recording, seed, rule)
    # A check's second call may hold what the first returned, which no other student may see.
    if all(len(record.arguments) == 1 and not record.failed for record in attempts):
        text = json.dumps([request.args for request in made])
        if len(text) <= MAX_BYTES and '{"function":' not in text:  # each has its own callback
            known[:] = map(_Call, made)
    return attempts


def _attempt(call: _Call, task: Task, case: Any, respond: Respond, seconds: float) -> Attempt:
    if seconds != call.request.seconds:  # it has been stopped
        return attempt(task, case, respond, seconds)
    replies = [reply := respond(call.request, lambda asked: Reply(Kind.RAISED))]
    result = repr(reply.value) if reply.kind is Kind.VALUE else ""
    if result in call.passed:
        return call.passed[result]

    def replying(request: Request, callback: Callback) -> Reply:
        return replies.pop() if replies and request == call.request else respond(request, callback)

    record = attempt(task, case, replying, seconds)
    is_worth_keeping = 0 < len(result) <= MAX_CHARACTERS and len(call.passed) < MAX_RESULTS
    if is_worth_keeping and not record.failed and not replies and len(record.arguments) == 1:
        call.passed[result] = record
    return record


@functools.lru_cache(maxsize=32)
def _known(task: Task, seed: int, rule: int) -> list[_Call]:
    """Return the list of a task's calls, which is empty until some answer has had them all."""
    return []
