"""From a wrong answer to findings about its code."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from svmkit.grading import values
from svmkit.grading.check.attempts import Attempt
from svmkit.grading.check.finder.closeness import size
from svmkit.grading.check.finder.program import Line
from svmkit.grading.check.finder.running import from_output
from svmkit.grading.check.finder.search import GaveUpError, Search, Trial
from svmkit.grading.check.finder.words import OBSERVATIONS, SLIPS
from svmkit.grading.check.messages import Respond
from svmkit.grading.result import Claim, Finding, Outcome
from svmkit.grading.tasks import Task

BY_HAND = 12  # an input of this many numbers is not worth shrinking
#: Feedback is a courtesy: no failure here, of ours or of the edited code, may cost the mark.
_TOLERATED: tuple[type[Exception], ...] = (Exception,)
#: The observations that say more exactly what an edit of each kind mends.
_EXPLAINS = {
    "cut number": ("dtype",),
    "cut text": ("dtype",),
    "alias": ("copy",),
    "shared": ("copy",),
    "identity": ("comparison",),
    "saturated": ("dtype",),
    "truth": ("labels", "missing step"),
    "axis": ("function",),
    "masked": ("selection",),
    "early return": ("indent",),
    "discarded": ("discarded",),
    "last round": ("accumulation",),
    "global": ("outside name",),
    "broadcast": ("shape", "extra step"),
}
_DISABLING = ("exit", "extra condition", "extra statement")


def examine(
    task: Task,
    cases: Sequence[Any],
    attempts: Sequence[Attempt],
    respond: Respond,
    parameters: Sequence[str],
    known: Callable[[int], Sequence[Attempt]] = lambda problem: (),
) -> list[Finding]:
    """Watch a wrong answer run, and search for the line at fault. Settle all marks first.

    `known` tells how the catalogue's mistakes fail on a problem.
    """
    search, seen, shrunk = Search(task, cases, attempts, respond), {}, []
    problem, edited = search.failing[0], []
    with contextlib.suppress(*_TOLERATED), values.unshown():
        if not (begun := search.begin()):
            return []
        output, observations, steps = begun
        seen = dict(_observed(observations, attempts[problem]))
        kept = {"holder": seen.pop("holder")} if "holder" in seen else {}
        seen |= dict(_first_bad_step(search, steps))
        if not search.verdict(problem, output).failed and not _takes_functions(attempts[problem]):
            seen |= kept  # a fresh copy of the code is right, so no edit of it can show anything
        else:
            search.run(known(problem))
    with contextlib.suppress(*_TOLERATED):
        edited = list(_edited(search, seen))
        if search.fixes and size(attempts[problem]) > BY_HAND:
            shrunk = list(_shrunk(search, parameters))
    return [*edited, *seen.values(), *shrunk]


def watched(
    task: Task, cases: Sequence[Any], attempts: Sequence[Attempt], respond: Respond
) -> list[Finding]:
    """Watch an answer whose mistake is known, in case that shows the line. No edit is tried."""
    search = Search(task, cases, attempts, respond)
    with contextlib.suppress(*_TOLERATED):
        if begun := search.begin(will_edit=False):
            found = dict(_observed(begun[1], attempts[search.failing[0]]))
            found.pop("holder", None)
            return [f for f in found.values() if f.line and f.claim is Claim.LIKELY][:1]
    return []


def _takes_functions(record: Attempt) -> bool:
    """A check that passes a function may judge how it was called, which no output shows."""
    return any(map(callable, record.arguments[0]))


def _at(line: Line | None, claim: Claim, source: str, title: str, explanation: str) -> Finding:
    number, code = (int(line.number), values.excerpt(line.code, 200)) if line else (None, "")
    return Finding(claim, source, values.excerpt(title), values.excerpt(explanation), number, code)


def _observed(observations: list[Any], record: Attempt) -> Iterator[tuple[str, Finding]]:
    for kind, line, details in observations:
        if kind == "not finite" and record.outcome is Outcome.WRONG:
            continue  # it did not reach the result
        claim, *texts = OBSERVATIONS[kind]
        title, explanation = (text.format(*details) for text in texts)
        yield kind, _at(line and Line(*line), claim, "watch", title, explanation)


def _first_bad_step(search: Search, steps: list[Any]) -> Iterator[tuple[str, Finding]]:
    """Put the result after each round of a loop to the check, as if the loop had ended there."""
    problem, before = search.failing[0], None
    ends_invalid = search.attempts[problem].outcome is Outcome.INVALID
    for step, (line, output) in enumerate(steps):
        record, objective = search.progress(problem, output)
        if record.outcome not in (Outcome.WRONG, Outcome.PASSED):
            if ends_invalid and before:
                title = f"Step {step} of your loop is the first to break a constraint."
                yield "step", _at(Line(*line), Claim.SYMPTOM, "watch", title, record.message)
            return
        if objective and before and objective.is_worse_than(before):
            title = f"Step {step} of your loop is the first to make {objective.what} worse."
            change = f"It goes from {before.value:.6g} to {objective.value:.6g}."
            yield "step", _at(Line(*line), Claim.SYMPTOM, "watch", title, change)
            return
        before = objective


def _edited(search: Search, seen: dict[str, Finding]) -> Iterator[Finding]:
    """Word the best edit, and empty `seen`, all of which it explains or shows to be harmless."""
    if not search.fixes:
        return
    # Beside one of the commonest slips, a much rarer edit only makes up for it.
    least = min(fix[-1].cost for fix in search.fixes)
    fixes = [fix for fix in search.fixes if least > 1 or fix[-1].cost < least + 1]
    if all((fix[-1].kind, fix[-1].cost) == ("factor", least) for fix in fixes):
        # All else being equal, it is the last step that is forgotten.
        fixes.sort(key=lambda fix: -fix[-1].lines[0].number)
    best, *rivals = fixes
    if "itself" in seen and best[0].kind in _DISABLING:
        return  # it only switches off the test that can never work
    lines = list(dict.fromkeys(line for trial in best for line in trial.lines))
    others = [fix[-1].lines[0] for fix in rivals if fix[-1].lines[0] not in lines]
    exact = [found.title for kind, found in seen.items() if best[0].kind in _EXPLAINS.get(kind, ())]
    seen.clear()
    changes = "One small change to {} makes"
    if len(best) > 1 or len(lines) > 1:
        changes = "Small changes to {} make"
    elif best[0].kind == "no last line":
        changes = "One more line after {} makes"
    title = f"{changes.format(_places(search, lines, 'and'))} every problem pass."
    explanation = exact or [_suggestion(search, trial, len(best) > 1) for trial in best]
    if others:
        places = _places(search, others, "or")
        explanation.append(f"A change to {places} would do as well, so the slip may be there.")
    elif others := [line for line in _partners(search, best) if line not in lines]:
        places = _places(search, others, "or")
        explanation.append(f"If you meant what you wrote there, look at {places}.")
    yield _at(
        lines[0], Claim.LIKELY if others else Claim.CAUSE, "edit", title, " ".join(explanation)
    )


def _partners(search: Search, fix: list[Trial]) -> Iterator[Line]:
    for trial in fix:
        with contextlib.suppress(GaveUpError):
            lines = search.ask(trial.fails, "partners", version=trial.version, edit=trial.index)
            yield from (Line(*line) for line in lines)


def _suggestion(search: Search, trial: Trial, with_place: bool) -> str:
    place = f"on {_places(search, trial.lines, 'and')}, " * with_place
    return f"It suggests that {place}{SLIPS[trial.kind]}."


def _places(search: Search, lines: list[Line], joint: str) -> str:
    return f" {joint} ".join(
        f"line {line.number}" + (f" (in {line.function})" * (line.function != search.task.name))
        for line in lines
    )


def _shrunk(search: Search, parameters: Sequence[str]) -> Iterator[Finding]:
    problem, fix = search.failing[0], search.fixes[0][-1]
    record = search.attempts[problem]
    if not record.returned or _takes_functions(record):
        return
    if found := search.ask(problem, "shrink", version=fix.version, edit=fix.index):
        args, wrong, right = map(from_output, found)
        lines = [
            values.show_arguments(parameters, args),
            values.show(wrong, "your function gives   "),
            values.show(right, "once mended, it gives "),
        ]
        title = "The slip shows on this smaller input, which you can follow by hand."
        yield Finding(Claim.SYMPTOM, "shrink", title, values.excerpt("\n".join(lines), 2000))
