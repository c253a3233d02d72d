"""The class in numbers, gathered one student at a time so that no feedback is held in memory."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from svmkit.grading.grade import Grade
from svmkit.grading.result import NamedMistake, Status

BANDS = 10
#: A task is worth teaching again if fewer than this share of the class had it right.
RETEACH = 0.6


@dataclass(frozen=True, slots=True)
class Row:
    """One student's line in the tables."""

    student: str
    status: Status
    marks: tuple[float | None, ...]
    total: float | None
    page: str
    file: str
    late: bool | None
    submitted: str
    attempts: int
    overridden: bool
    review: tuple[str, ...]
    group: str = ""
    section: str = ""
    days_late: int | None = None
    earned: float | None = None
    unread: int = 0


class Summary:
    """The distribution, each task's outcomes and the mistakes made."""

    def __init__(self, points: Mapping[str, float]) -> None:
        self.points = points
        self.rows: list[Row] = []
        #: For each task, how many had "full", "part" or "none" of its marks, or left it "blank".
        self.outcomes: dict[str, Counter[str]] = {task: Counter() for task in points}
        self.layers: set[tuple[str, ...]] = set()
        self._made_by: dict[tuple[str, str], list[Row]] = defaultdict(list)
        self._mistakes: dict[tuple[str, str], NamedMistake] = {}
        self._written: set[str] = set()
        #: The same for each section, if this is the whole class.
        self.sections: dict[str, Summary] = {}

    def add(self, grade: Grade, page: str) -> None:
        self._add(grade, page)
        if grade.section:
            self.sections.setdefault(grade.section, Summary(self.points))._add(grade, page)

    def _add(self, grade: Grade, page: str) -> None:
        record = grade.record
        row = Row(
            record.student,
            grade.status,
            tuple(task.mark for task in grade.tasks),
            grade.total,
            page,
            record.file,
            grade.late,
            record.submitted,
            record.attempts,
            grade.overridden,
            grade.review,
            grade.group,
            grade.section,
            grade.lateness.days if grade.lateness else None,
            grade.earned,
            grade.unread,
        )
        self.rows.append(row)
        if record.result.status == Status.GRADED:
            self.layers.add(record.result.layers)
        for task in grade.tasks:
            if task.hand:
                self._written.add(task.name)
            if task.mark is not None:
                self.outcomes[task.name][task.standing] += 1
            if task.result and task.result.mistake:
                key = task.name, task.result.mistake.name
                self._made_by[key].append(row)
                self._mistakes.setdefault(key, task.result.mistake)

    @property
    def totals(self) -> list[float]:
        """The totals of the work that could be marked: the rest must not drag an average down."""
        return [row.total for row in self.rows if row.total is not None]

    @property
    def unread(self) -> int:
        """How many written answers have no mark. A group's count once."""
        return sum({row.file or row.student: row.unread for row in self.rows}.values())

    @property
    def median(self) -> float:
        return statistics.median(self.totals)

    @property
    def mean(self) -> float:
        return statistics.fmean(self.totals)

    @property
    def to_review(self) -> list[Row]:
        """Those who need a look by hand: doubtful overrides, then the unmarked, and zeros last."""
        return sorted(
            (row for row in self.rows if row.review),
            key=lambda row: (not row.overridden, row.total is not None, row.total == 0),
        )

    def histogram(self) -> list[int]:
        """Count the totals in each tenth of the maximum. The last includes full marks."""
        maximum = sum(self.points.values())
        bands = Counter(min(int(BANDS * t / maximum + 1e-9), BANDS - 1) for t in self.totals)
        return [bands[band] for band in range(BANDS)]

    def task_mean(self, task: str) -> float:
        column = list(self.points).index(task)
        return statistics.fmean(m for row in self.rows if (m := row.marks[column]) is not None)

    def to_reteach(self) -> list[tuple[str, int, NamedMistake | None]]:
        """Return the hardest tasks, each with how many had it right and its commonest mistake."""
        tasks = [t for t, seen in self.outcomes.items() if seen["full"] < RETEACH * seen.total()]
        # Few written answers earn every point, so those go by their mean.
        tasks = [
            t
            for t in tasks
            if t not in self._written or self.task_mean(t) < RETEACH * self.points[t]
        ]
        tasks.sort(key=lambda task: self.outcomes[task]["full"] / self.outcomes[task].total())
        shared = [(task, mistake) for task, mistake, rows in self.commonest(None) if len(rows) > 1]
        usual = dict(reversed(shared))
        return [(task, self.outcomes[task]["full"], usual.get(task)) for task in tasks]

    def commonest(self, limit: int | None = 10) -> list[tuple[str, NamedMistake, list[Row]]]:
        """Return the most frequent mistakes, each with its task and those who made it."""
        keys = sorted(self._made_by, key=lambda key: -len(self._made_by[key]))[:limit]
        return [(key[0], self._mistakes[key], self._made_by[key]) for key in keys]
