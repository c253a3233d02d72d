"""Recognising the catalogue's mistakes in a wrong answer: one, or two at once."""

import functools
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from svmkit.grading.check.attempts import Attempt
from svmkit.grading.check.likeness import difference, is_constant, leaves, mistaken_attempt, shows
from svmkit.grading.result import Claim, Outcome
from svmkit.grading.tasks import Mistake, Task

#: A mistake is tried on every problem only if it fits one of this many failures.
_SAMPLE = 4
#: Equal fractions on this many problems are no coincidence.
_ENOUGH = 3

Known = Callable[[Mistake, int], Attempt]


@dataclass(frozen=True)
class _Match:
    """How one mistake compares with the answer. Each set holds indices of problems."""

    mistake: Mistake
    wrong: set[int]  # where the mistake fails
    same: set[int]  # where the answer fails in the same way
    fitted: set[int]  # those, and where it has a symptom that is specific to the mistake
    fractions: int  # how many of the equal results were not just whole numbers
    refuted: int  # on how many problems the mistake fails and the answer is right
    distance: float

    def covers(self, failed: set[int]) -> bool:
        """Tell whether the mistake accounts for all of these failures."""
        # A variant of a mistake, such as another threshold, may escape on a few problems.
        firm = self.fractions >= _ENOUGH or self.fitted != self.same
        return failed <= self.fitted and self.refuted <= (len(self.wrong) / 3 if firm else 0)

    @property
    def stands_alone(self) -> bool:
        """Tell whether the mistake is there, whatever else is wrong."""
        return self.fractions >= _ENOUGH and len(self.fitted) >= 0.6 * len(self.wrong)


def recognise(
    task: Task, mistakes: Sequence[Mistake], seed: int, rule: int, attempts: Sequence[Attempt]
) -> dict[Mistake, Claim]:
    """Return the mistakes that the answer seems to make, and how sure that is."""

    def known(mistake: Mistake, index: int) -> Attempt:
        return mistaken_attempt(task, mistake, seed, rule, index)

    failed = {i for i, r in enumerate(attempts) if r.failed and r.outcome is not Outcome.STOPPED}
    if not failed:
        return {}
    match = functools.cache(lambda mistake: _match(mistake, known, attempts))

    def candidates(among: set[int]) -> list[_Match]:
        sample = sorted(among)[:_SAMPLE]
        found = [
            match(m) for m in mistakes if any(_fits(m, known(m, i), attempts[i]) for i in sample)
        ]
        return sorted(found, key=lambda m: (-len(m.fitted), -len(m.same), m.refuted, m.distance))

    matches = candidates(failed)
    if whole := next((m for m in matches if m.covers(failed)), None):
        sure = whole.mistake.specific or _is_telling(attempts)
        return {whole.mistake: Claim.LIKELY if sure else Claim.POSSIBLE}
    for first in matches:
        if rest := failed - first.fitted:
            second = next((m for m in candidates(rest) if m.covers(rest)), None)
            if second and (first.stands_alone or first.wrong <= first.same):
                sure = second.mistake.specific or second.fractions > 1 or not first.stands_alone
                claim = Claim.LIKELY if sure else Claim.POSSIBLE
                return {first.mistake: Claim.LIKELY, second.mistake: claim}
        if first.stands_alone:
            return {first.mistake: Claim.LIKELY}
    if pair := _combined(mistakes, known, attempts):
        return dict.fromkeys(pair, Claim.LIKELY)
    symptom = next((m for m in mistakes if all(shows(m, attempts[i]) for i in failed)), None)
    return {symptom: Claim.POSSIBLE} if symptom else {}


def results(
    task: Task, mistakes: Sequence[Mistake], seed: int, rule: int, index: int
) -> list[Attempt]:
    """Return how each mistake that fails on one problem does so."""
    attempts = (mistaken_attempt(task, mistake, seed, rule, index) for mistake in mistakes)
    return [record for record in attempts if record.failed]


def _match(mistake: Mistake, known: Known, attempts: Sequence[Attempt]) -> _Match:
    pairs = {i: (known(mistake, i), theirs) for i, theirs in enumerate(attempts)}
    wrong = {i for i, (its, _) in pairs.items() if its.failed}
    distances = {i: distance for i in wrong if (distance := _distance(*pairs[i])) <= 1}
    return _Match(
        mistake,
        wrong,
        set(distances),
        {i for i, pair in pairs.items() if _fits(mistake, *pair)},
        sum(_has_fractions(attempts[i]) for i in distances),
        sum(not attempts[i].failed for i in wrong),
        max(distances.values(), default=1),
    )


def _fits(mistake: Mistake, its: Attempt, theirs: Attempt) -> bool:
    if not theirs.failed:
        return False
    return (mistake.specific and shows(mistake, theirs)) or _distance(its, theirs) <= 1


def _distance(its: Attempt, theirs: Attempt) -> float:
    """Return how far apart two failures are. Up to 1, they count as the same."""
    if not (its.failed and theirs.failed) or its.error != theirs.error:
        return np.inf
    whole = difference(theirs.returned, its.returned)
    if not (its.compared and theirs.compared and its.compared.what == theirs.compared.what):
        return whole
    # The part that failed may be the same although another part, or the form, is not.
    part = difference(theirs.compared.got, its.compared.got)
    # Two small errors are near each other merely because both are near the right value.
    if part > difference(theirs.compared.expected, its.compared.got) / 4:
        return np.inf
    return part + min(whole, 1) / 1000


def _has_fractions(record: Attempt) -> bool:
    values = leaves(record.compared.got if record.compared else record.returned)
    return any(isinstance(value, float) and 1e-3 < value % 1 < 1 - 1e-3 for value in values)


def _is_telling(attempts: Sequence[Attempt]) -> bool:
    """Many slips give only zeros, only NaN or only errors, so equal results then prove little."""
    values = leaves([record.returned for record in attempts])
    return not is_constant(attempts) and any(value == value for value in values)


def _combined(
    mistakes: Sequence[Mistake], known: Known, attempts: Sequence[Attempt]
) -> tuple[Mistake, ...]:
    """Find the one pair of mistakes whose errors, added or multiplied, make the answer's."""
    indices = [i for i, r in enumerate(attempts) if r.compared and _has_fractions(r)][:_SAMPLE]
    if len(indices) < _ENOUGH:
        return ()

    def value(mistake: Mistake, index: int) -> np.ndarray | None:
        its, theirs = known(mistake, index).compared, attempts[index].compared
        if its and theirs and its.what == theirs.what and np.shape(its.got) == np.shape(theirs.got):
            return np.asarray(its.got)
        return None

    def makes(pair: tuple[Mistake, Mistake], index: int) -> bool:
        a, b, theirs = value(pair[0], index), value(pair[1], index), attempts[index].compared
        if a is None or b is None or theirs is None or a.dtype.kind != "f":
            return False
        _, got, right = theirs
        # A check may have chosen signs to suit each answer, as for an eigenvector.
        signs_differ = any(
            its and not np.array_equal(its.expected, right)
            for its in (known(mistake, index).compared for mistake in pair)
        )
        ways = [(got + right, a + b), (got * right, a * b)]
        ways += [(abs(got * right), abs(a * b))] if signs_differ else []
        return any(np.abs(x - y).max() < 1e-3 * np.abs(y).max() for x, y in ways)

    pairs = [p for p in itertools.combinations(mistakes, 2) if all(makes(p, i) for i in indices)]
    return pairs[0] if len(pairs) == 1 else ()
