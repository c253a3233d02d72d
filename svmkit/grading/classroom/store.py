"""The folder of results: locked while in use, written atomically, and safe to kill."""

import hashlib
import json
import os
import re
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from svmkit._files import PARTIAL, write_atomically
from svmkit.grading import outputs
from svmkit.grading.errors import InputError
from svmkit.grading.grade import Listing, Record
from svmkit.grading.result import FORMAT_VERSION as RESULT_VERSION
from svmkit.grading.result import RULE, Result

FORMAT_VERSION = 2
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


@dataclass(frozen=True)
class Run:
    """What is kept for the whole class."""

    exercise: str
    seed: int
    #: The course file, from the folder of results, so that the two can be moved together.
    course: str = ""
    column: str = ""
    #: Hashes of the last two versions of grades.csv, by which an edit to it is noticed.
    grades: tuple[str, ...] = ()
    #: As the instructor gave it. One that was recognised is recognised again.
    layout: str = ""
    #: The rule for marks under which the folder was begun.
    rule: int = RULE
    #: From the folder of results: the file of students, and an exercise of the instructor's own.
    students: str = ""
    own: str = ""


def file_stem(student: str) -> str:
    """Name a student's files: safe on any system, and distinct even where case is ignored."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,79}", student) and not _DEVICES.fullmatch(student):
        return student
    bare = "".join(
        c for c in unicodedata.normalize("NFKD", student) if not unicodedata.combining(c)
    )
    readable = re.sub(r"\W+", "-", bare)[:50].strip("-") or "student"
    return f"{readable}~{hashlib.sha256(student.encode()).hexdigest()[:10]}"


def _refuse_newer(path: Path, version: int, known: int) -> None:
    if version > known:
        raise InputError(
            f"{path} has format version {version}, and this svmkit reads up to version {known}. "
            "Upgrade svmkit, or choose another folder with --out."
        )


def versioned(data: dict[str, Any]) -> bytes:
    """Return the bytes of one of the folder's JSON files."""
    return json.dumps({"version": FORMAT_VERSION, **data}, indent=1).encode() + b"\n"


def read_versioned(path: Path) -> dict[str, Any] | None:
    """Read a file that a command can write again. If it is absent or damaged, return None."""
    try:
        data = json.loads(path.read_bytes())
        version = int(data.pop("version"))
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        return None
    _refuse_newer(path, version, FORMAT_VERSION)
    return dict(data)


def read_run(folder: Path) -> Run | None:
    """Return what is kept for the whole class, or None if nothing is."""
    path = folder / outputs.RUN
    if not path.exists():
        return None
    try:
        data = json.loads(path.read_bytes())
        _refuse_newer(path, data.pop("version"), FORMAT_VERSION)
        if data.setdefault("rule", 1) not in range(1, RULE + 1):
            raise InputError(f"{path} asks for an unknown rule for marks. Upgrade svmkit.")
        return Run(**{**data, "seed": int(data["seed"]), "grades": tuple(data["grades"])})
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError) as fault:
        raise InputError(
            f"{path} is damaged. Restore it, or delete it to mark everyone again with a new "
            "seed; your overrides will stay."
        ) from fault


class Store:
    """A folder of results. Get one from `open_store`."""

    def __init__(self, folder: Path, exercise: str) -> None:
        self.folder = folder
        self.results = folder / outputs.RESULTS
        self.reports = folder / outputs.REPORTS
        self._stored = read_run(folder)
        self.run = self._stored or Run(exercise, secrets.randbits(63))
        if self.run.exercise != exercise:
            raise InputError(
                f"{folder} holds the results of '{self.run.exercise}'. Give each exercise its own "
                "folder with --out."
            )

    def update(self, **changes: Any) -> None:
        """Change what is kept for the whole class."""
        self.run = replace(self.run, **changes)
        if self.run != self._stored:
            write_atomically(self.folder / outputs.RUN, versioned(asdict(self.run)), private=True)
            self._stored = self.run

    def remembered(self, way: str, option: str) -> Path | None:
        """Return a file that the last run was given: forgetting an option must change no mark."""
        if way and not (path := (self.folder / way).resolve()).exists():
            raise InputError(
                f"These results were made with {path}, which is gone. Give it, or an empty file "
                f"to do without, to svmkit grade with {option}."
            )
        return path if way else None

    def report(self, student: str) -> Path:
        """Return where a student's page goes."""
        return self.reports / f"{file_stem(student)}.html"

    def _path(self, student: str) -> Path:
        return self.results / f"{file_stem(student)}.json"

    def load(self, student: str) -> Record | None:
        """Return a student's record, or None if it is absent or damaged and so must be redone."""
        return self._load(self._path(student))

    def _load(self, path: Path) -> Record | None:
        try:
            data = json.loads(path.read_bytes())
            _refuse_newer(path, data.pop("version"), FORMAT_VERSION)
            _refuse_newer(path, data["result"]["version"], RESULT_VERSION)
            lists = {
                key: tuple(data.get(key, ()))
                for key in ("notes", "older_overrides", "former", "photographs")
            }
            maxima = {row: float(top) for row, top in data.get("override_maxima", {}).items()}
            result = Result.from_dict(data["result"])
            lists["listings"] = tuple(Listing(**entry) for entry in data.get("listings", ()))
            return Record(**{**data, **lists, "override_maxima": maxima, "result": result})
        except InputError:
            raise
        except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
            return None

    def save(self, record: Record) -> None:
        result = {"version": RESULT_VERSION, **vars(record.result)}
        data = {"version": FORMAT_VERSION, **vars(record), "result": result}
        # A value to a line, but not indented, which would take five times as long.
        text = json.dumps(data, default=vars, separators=(",\n", ": "))
        write_atomically(self._path(record.student), f"{text}\n".encode(), private=True)

    def records(self) -> Iterator[Record]:
        """Yield every record that can be read, the most recently written first."""
        paths = sorted(self.results.glob("*.json"), key=lambda path: -path.stat().st_mtime_ns)
        return (record for path in paths if (record := self._load(path)))

    def forget(self, name: str) -> None:
        """Remove what was kept under a name, once it is kept under another."""
        self.report(name).unlink(missing_ok=True)
        self._path(name).unlink(missing_ok=True)

    def write_grades(self, data: bytes) -> Path | None:
        """Write grades.csv. If the last one was edited, keep it, and return where."""
        path, kept = self.folder / outputs.GRADES, None
        if path.exists():
            before = path.read_bytes()
            digest = hashlib.sha256(before).hexdigest()
            if digest not in self.run.grades and before != data:
                kept = self.folder / f"grades-edited-{digest[:8]}.csv"
                write_atomically(kept, before)
        else:
            digest = ""
        # The hash goes first, so a kill between the two writes is not mistaken for an edit.
        self.update(grades=(digest, hashlib.sha256(data).hexdigest()))
        write_atomically(path, data)
        return kept


@contextmanager
def open_store(folder: Path, exercise: str) -> Iterator[Store]:
    """Hold `folder` for one run. The system releases the lock if the run is killed."""
    for place in (folder, *folder.parents):
        if place.is_file():
            raise InputError(f"{place} is a file. Give --out a folder.")
    taken = [name for name in outputs.REPLACED if (folder / name).exists()]
    if taken and not any((folder / name).exists() for name in (outputs.RUN, outputs.RESULTS)):
        raise InputError(f"Marking would replace your {folder / taken[0]}. Choose another --out.")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / outputs.LOCK).acquire(blocking=False)
    except Timeout:
        raise InputError(
            f"Another run is marking into {folder}. Wait for it to end, or choose another --out."
        ) from None
    with lock:
        store = Store(folder, exercise)
        for place in (folder, store.results, store.reports):
            place.mkdir(exist_ok=True)
            for unfinished in place.glob(f".*{PARTIAL}"):
                os.remove(unfinished)
        yield store
