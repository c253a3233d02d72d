"""From an answer to a mark and its reasons. Every way of checking ends here, so all agree."""

import contextlib
import functools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from svmkit.grading.check import first_rule, rules
from svmkit.grading.check.attempts import Attempt, attempt, problems
from svmkit.grading.check.diagnosis import catalogue, errors, forms, inputs, relations
from svmkit.grading.check.finder.findings import examine, watched
from svmkit.grading.check.messages import Respond
from svmkit.grading.exercise import Exercise
from svmkit.grading.result import RULE, Claim, Finding, Outcome, TaskResult
from svmkit.grading.tasks import Task
from svmkit.grading.values import excerpt, show_arguments

MAX_FINDINGS = 3
_NO_ANSWER = (Outcome.BORROWED, Outcome.UNANSWERED)


def judge(
    exercise: Exercise,
    task: Task,
    respond: Respond,
    seed: int,
    rule: int = RULE,
    *,
    explain: bool = True,
) -> TaskResult:
    """Try an answer on all of a task's problems, mark it, and look for what is wrong."""
    attempts = tried(task, respond, seed, rule)
    result = score(exercise, task, attempts, seed, rule)
    return explained(result, exercise, attempts, respond, seed, rule) if explain else result


def tried(
    task: Task,
    respond: Respond,
    seed: int,
    rule: int = RULE,
    attempt: Callable[[Task, Any, Respond, float], Attempt] = attempt,
) -> list[Attempt]:
    """Try an answer on the problems in order, for as long as the rule says."""
    attempts, stops = [], 0
    for case in problems(task, seed, rule):
        seconds = task.seconds * (rules.AFTER_A_STOP if stops else 1)
        attempts.append(last := attempt(task, case, respond, seconds))
        stops += last.outcome is Outcome.STOPPED
        if last.outcome is Outcome.BORROWED or stops == rules.MAX_STOPS:
            break
        if rule == 1 and last.outcome in (Outcome.UNANSWERED, Outcome.STOPPED):
            break
    if rule > 1 and any(record.returned for record in attempts):
        # Only a branch is still blank, and that is an error like any other.
        for record in attempts:
            if record.outcome is Outcome.UNANSWERED:
                record.outcome = Outcome.RAISED
    return attempts


def score(
    exercise: Exercise, task: Task, attempts: Sequence[Attempt], seed: int, rule: int = RULE
) -> TaskResult:
    """Turn the attempts at a task's problems into points and the evidence for them."""
    cases = problems(task, seed, rule)
    failures = [record for record in attempts if record.failed]
    if not failures:
        plot = next((record.plots[-1] for record in reversed(attempts) if record.plots), None)
        feedback = f"Right on all {len(cases)} problems."
        return TaskResult(task.name, task.points, task.points, Outcome.PASSED, feedback, plot=plot)
    shown = _to_show(failures, rule)
    if shown.outcome in _NO_ANSWER or not shown.called:
        return TaskResult(task.name, 0.0, task.points, shown.outcome, excerpt(shown.message))

    mistake, reason = None, ""
    if rule == 1:
        known = [mistake for mistake in exercise.mistakes[task.name] if not mistake.added]
        mistake = first_rule.recognise(task, known, seed, attempts)
        share = first_rule.share(attempts, mistake)
    else:
        share, reason = rules.share(task, cases, attempts)
    tally = f"It failed on {len(failures)} of {len(cases)} problems, among them this one:"
    if len(attempts) < len(cases):
        tally = "The input was:"
    arguments = show_arguments(exercise.parameters.get(task.name, ()), shown.arguments[-1])
    return TaskResult(
        task.name,
        int(100 * task.points * share + 1e-9) / 100,  # rounded down, so never above half
        task.points,
        shown.outcome,
        "\n".join(filter(None, [excerpt(shown.message, 4000), tally, arguments, reason])),
        mistake.named if mistake else None,
        shown.plots[-1] if shown.plots else None,
    )


def explained(
    result: TaskResult,
    exercise: Exercise,
    attempts: Sequence[Attempt],
    respond: Respond,
    seed: int,
    rule: int = RULE,
) -> TaskResult:
    """Add what can be found out about a wrong answer. The mark is settled, and stays as it is."""
    if result.outcome in (Outcome.PASSED, *_NO_ANSWER) or not attempts[-1].called:
        return result
    task = exercise.tasks[result.name]
    cases, names = problems(task, seed, rule), exercise.parameters.get(task.name, ())
    mistakes = exercise.mistakes[task.name]
    recognised = catalogue.recognise(task, mistakes, seed, rule, attempts)
    claims = {mistake.named: claim for mistake, claim in recognised.items()}
    if result.mistake:  # under rule 1 it bears on the mark, so it is shown
        claims.setdefault(result.mistake, Claim.POSSIBLE)
    findings = [named.finding(claim) for named, claim in claims.items()]
    if Claim.LIKELY in claims.values():  # trying edits takes most of a class's time
        findings += watched(task, cases, attempts, respond)
    else:
        known = functools.partial(catalogue.results, task, mistakes, seed, rule)
        findings += examine(task, cases, attempts, respond, names, known)
    findings += errors.in_words(attempts)
    # An answer may return anything. If it defeats these, a finding is lost, and not the mark.
    with contextlib.suppress(Exception), np.errstate(all="ignore"):
        form = [*forms.wrong_form(task, cases, attempts)]
        findings += form or relations.relation(names, cases, attempts)
        findings += inputs.kind_of_problem(names, attempts)
    likely = next((named for named, claim in claims.items() if claim is Claim.LIKELY), None)
    return replace(
        result, mistake=result.mistake if rule == 1 else likely, findings=ranked(findings)
    )


def ranked(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Return the few most useful findings: the surest first, and of those, one with a line."""
    order = sorted(dict.fromkeys(findings), key=lambda f: (list(Claim).index(f.claim), not f.code))
    if order and order[0].claim in (Claim.CAUSE, Claim.LIKELY):  # a guess would only distract
        order = [finding for finding in order if finding.claim is not Claim.POSSIBLE]
        order = [order[0], *(f for f in order[1:] if not _is_an_effect(f, order[0]))]
    if order and order[0].claim is Claim.CAUSE:  # and so would a line where the fault only shows
        order = [finding for finding in order if finding.line in (None, order[0].line)]
    return tuple(order[:MAX_FINDINGS])


def _is_an_effect(finding: Finding, cause: Finding) -> bool:
    """Once a cause is known, the advice that goes with an error further on can only mislead."""
    is_elsewhere = bool(finding.line and cause.line and finding.line != cause.line)
    return finding.source == "error" and (finding.claim is Claim.SYMPTOM or is_elsewhere)


def _to_show(failures: Sequence[Attempt], rule: int) -> Attempt:
    """Return the smallest failure of the commonest kind or, under rule 1, of the worst."""
    for outcome in (*_NO_ANSWER, Outcome.STOPPED):
        if first := next((record for record in failures if record.outcome is outcome), None):
            return first
    if rule == 1:
        return min(failures, key=lambda record: (record.outcome is Outcome.WRONG, _size(record)))
    counts = Counter(record.outcome for record in failures)
    return min(failures, key=lambda record: (-counts[record.outcome], _size(record)))


def _size(record: Attempt) -> int:
    """Measure an input by how much there is to read, so that whole numbers come first."""
    return sum(
        value.size + int(np.count_nonzero(value % 0.25))
        if isinstance(value, np.ndarray) and value.dtype.kind in "iuf"
        else len(repr(value)) // 20
        for value in record.arguments[-1]
    )
